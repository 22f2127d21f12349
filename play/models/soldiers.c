// Soldiers made of cardboard boxes, and painted in their teams' colours.
#include "models/costume.h"

#define TAPE 0xead9b0ffU

static void box_arm(Mesh *mesh) {
    mesh_box(mesh, V3(0, -0.24f, 0), V3(0.18f, 0.56f, 0.18f), TINT);
}

static void box_leg(Mesh *mesh) {
    mesh_box(mesh, V3(0, -0.5f, 0), V3(0.26f, 1, 0.24f), TINT);
}

static void drawn_eye(Mesh *mesh) {
    mesh_box(mesh, V3(0.28f, 1.42f, 0.14f), V3(0.02f, 0.11f, 0.09f), CHARCOAL);
}

static void add_boxes(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.84f, 0), V3(0.42f, 0.64f, 0.58f), TINT);
    mesh_box(mesh, V3(0, 0.84f, 0), V3(0.43f, 0.65f, 0.1f), TAPE);
    mesh_box(mesh, V3(0, 1.42f, 0), V3(0.56f, 0.48f, 0.66f), CARDBOARD);
    add_pair(mesh, drawn_eye);
    mesh_box(mesh, V3(0.28f, 1.28f, 0), V3(0.02f, 0.035f, 0.16f), CHARCOAL);
}

static void rifleman_body(Mesh *mesh) {
    add_boxes(mesh);
    mesh_taper(mesh, V3(0, 1.56f, 0), V2(0.74f, 0.82f), V3(0, 1.82f, 0), V2(0.5f, 0.58f), TINT);
    mesh_box(mesh, V3(-0.3f, 0.9f, 0), V3(0.2f, 0.4f, 0.42f), CARDBOARD);
}

// In a hat of folded paper.
static void marksman_body(Mesh *mesh) {
    add_boxes(mesh);
    mesh_taper(mesh, V3(0, 1.62f, 0), V2(0.95f, 0.7f), V3(0, 2.1f, 0), V2(0, 0), TINT);
}

// The flaps of its box stand open.
static void flap(Mesh *mesh) {
    const vec3s corners[] = {V3(-0.28f, 1.67f, 0.33f), V3(0.28f, 1.67f, 0.33f), V3(0.28f, 1.86f, 0.58f),
                             V3(-0.28f, 1.86f, 0.58f)};
    mesh_sheet(mesh, corners, 4, TINT);
}

static void rocketeer_body(Mesh *mesh) {
    add_boxes(mesh);
    add_pair(mesh, flap);
    mesh_box(mesh, V3(0, 1.66f, 0), V3(0.58f, 0.06f, 0.68f), TINT);
}

static void golem_shoulder(Mesh *mesh) {
    mesh_box(mesh, V3(0, 1.32f, 0.56f), V3(0.48f, 0.34f, 0.36f), TINT);
}

static void golem_body(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.62f, 0), V3(0.46f, 0.3f, 0.62f), shaded(CARDBOARD, 0.85f));
    mesh_box(mesh, V3(0, 1.1f, 0), V3(0.66f, 0.68f, 0.86f), CARDBOARD);
    mesh_box(mesh, V3(0, 1.1f, 0), V3(0.67f, 0.69f, 0.3f), TINT);
    add_pair(mesh, golem_shoulder);
    mesh_box(mesh, V3(0.06f, 1.61f, 0), V3(0.42f, 0.34f, 0.44f), TINT);
    mesh_box(mesh, V3(0.27f, 1.63f, 0), V3(0.02f, 0.08f, 0.32f), GLOWING(GOLD));
}

static void golem_arm(Mesh *mesh) {
    mesh_box(mesh, V3(0, -0.36f, 0), V3(0.3f, 0.66f, 0.28f), TINT);
}

static void rifle(Mesh *mesh) {
    mesh_box(mesh, V3(0.02f, 0.1f, -0.1f), V3(0.6f, 0.15f, 0.1f), DARK_WOOD);
    mesh_box(mesh, V3(0.5f, 0.13f, -0.1f), V3(0.45f, 0.07f, 0.07f), CHARCOAL);
}

static void long_rifle(Mesh *mesh) {
    rifle(mesh);
    mesh_box(mesh, V3(0.9f, 0.13f, -0.1f), V3(0.45f, 0.05f, 0.05f), CHARCOAL);
    mesh_box(mesh, V3(0.15f, 0.24f, -0.1f), V3(0.3f, 0.09f, 0.09f), STEEL);
}

static void rocket_tube(Mesh *mesh) {
    mesh_cylinder(mesh, V3(-0.95f, 0.24f, 0.04f), V3(0.4f, 0.24f, 0.04f), 0.15f, 0.15f, 6, TAPE);
    mesh_cone(mesh, V3(0.4f, 0.24f, 0.04f), V3(0.72f, 0.24f, 0.04f), 0.17f, 6, TINT);
}

static void cannon(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0, 0), V3(0.55f, 0, 0), 0.12f, 0.17f, 6, CHARCOAL);
}

#define OF_CARDBOARD .leg = box_leg, .sleeves = CARDBOARD, .trousers = 0xb98a56ffU, .carry = 1.4f
#define INFANTRY OF_CARDBOARD, .arm = box_arm, .hip = {{0.54f, 0.15f}}, .shoulder = {{1.08f, 0.39f}}

const Costume rifleman = {rifleman_body, INFANTRY, .held = rifle};
const Costume marksman = {marksman_body, INFANTRY, .held = long_rifle};
const Costume rocketeer = {rocketeer_body, INFANTRY, .held = rocket_tube};
const Costume golem = {golem_body,     OF_CARDBOARD,          .arm = golem_arm,
                       .held = cannon, .hip = {{0.5f, 0.2f}}, .shoulder = {{1.2f, 0.6f}}};

// People: townsfolk, the clergy and those who guard them.
#include "models/costume.h"

#define HEAD V3(0, 1.5f, 0)
#define HEAD_RADIUS 0.27f
#define HABIT 0xd98a3dffU
#define CASSOCK 0xfaf6ecffU

static void add_torso(Mesh *mesh, Colour colour) {
    mesh_taper(mesh, V3(0, 0.66f, 0), V2(0.32f, 0.44f), V3(0, 1.26f, 0), V2(0.3f, 0.52f), colour);
}

static void add_robe(Mesh *mesh, Colour colour) {
    static const vec2s profile[] = {{{0, 0.1f}}, {{0.42f, 0.1f}}, {{0.29f, 0.8f}}, {{0.29f, 1.16f}}, {{0.1f, 1.32f}}};
    mesh_lathe(mesh, V3(0, 0, 0), profile, COUNT_OF(profile), 8, colour);
}

static void add_hair(Mesh *mesh, Colour colour) {
    mesh_sphere(mesh, V3(-0.06f, 1.58f, 0), V3(0.28f, 0.24f, 0.3f), 7, colour);
}

static void townsman_body(Mesh *mesh) {
    add_torso(mesh, TINT);
    add_head(mesh, HEAD, HEAD_RADIUS, SKIN, CHARCOAL);
    add_hair(mesh, DARK_WOOD);
}

static void townswoman_body(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0.4f, 0), V3(0, 0.92f, 0), 0.38f, 0.2f, 7, TINT);
    mesh_taper(mesh, V3(0, 0.9f, 0), V2(0.26f, 0.34f), V3(0, 1.26f, 0), V2(0.28f, 0.48f), TINT);
    add_head(mesh, HEAD, HEAD_RADIUS, SKIN, CHARCOAL);
    add_hair(mesh, STRAW);
    mesh_sphere(mesh, V3(-0.33f, 1.62f, 0), V3(0.13f, 0.13f, 0.13f), 5, STRAW);
}

static void farmhand_body(Mesh *mesh) {
    add_torso(mesh, TINT);
    add_head(mesh, HEAD, HEAD_RADIUS, 0xb9805bffU, CHARCOAL);
    mesh_cylinder(mesh, V3(0, 1.64f, 0), V3(0, 1.7f, 0), 0.42f, 0.24f, 8, STRAW);
    mesh_cylinder(mesh, V3(0, 1.7f, 0), V3(0, 1.84f, 0), 0.23f, 0.18f, 8, STRAW);
}

static void stole(Mesh *mesh) {
    const vec2s side_view[] = {V2(0.27f, 0.42f), V2(0.385f, 0.42f), V2(0.31f, 0.8f),
                               V2(0.3f, 1.18f),  V2(0.1f, 1.32f),   V2(-0.12f, 1.3f)};
    mesh_extrude(mesh, side_view, COUNT_OF(side_view), 0.08f, 0.18f, TINT);
}

static void add_cross(Mesh *mesh, vec3s centre, float height) {
    mesh_box(mesh, centre, V3(0.05f, height, 0.2f * height), GOLD);
    mesh_box(mesh, raised(centre, 0.15f * height), V3(0.05f, 0.2f * height, 0.66f * height), GOLD);
}

static void priest_body(Mesh *mesh) {
    add_robe(mesh, CASSOCK);
    add_pair(mesh, stole);
    add_head(mesh, HEAD, HEAD_RADIUS, SKIN, CHARCOAL);
    mesh_cone(mesh, V3(0.14f, 1.38f, 0), V3(0.32f, 1.08f, 0), 0.16f, 5, STEEL); // his beard
    // A mitre.
    mesh_cylinder(mesh, V3(0, 1.62f, 0), V3(0, 1.7f, 0), 0.26f, 0.26f, 8, GOLD);
    mesh_taper(mesh, V3(0, 1.7f, 0), V2(0.36f, 0.42f), V3(0, 1.9f, 0), V2(0.34f, 0.48f), CASSOCK);
    mesh_taper(mesh, V3(0, 1.9f, 0), V2(0.34f, 0.48f), V3(0, 2.2f, 0), V2(0.2f, 0), CASSOCK);
    add_cross(mesh, V3(0.17f, 1.88f, 0), 0.26f);
}

static void processional_cross(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, -0.75f, 0), V3(0, 0.8f, 0), 0.028f, 0.028f, 4, DARK_WOOD);
    add_cross(mesh, V3(0, 0.95f, 0), 0.42f);
}

static void monk_body(Mesh *mesh) {
    add_robe(mesh, HABIT);
    mesh_cylinder(mesh, V3(0, 0.76f, 0), V3(0, 0.84f, 0), 0.32f, 0.31f, 8, CREAM);
    mesh_sphere(mesh, V3(-0.18f, 1.27f, 0), V3(0.24f, 0.16f, 0.3f), 6, shaded(HABIT, 0.8f)); // his hood, thrown back
    add_head(mesh, HEAD, HEAD_RADIUS, SKIN, CHARCOAL);
    mesh_cylinder(mesh, V3(-0.03f, 1.57f, 0), V3(-0.02f, 1.67f, 0), 0.28f, 0.25f, 8, DARK_WOOD); // a tonsure
}

static void thief_body(Mesh *mesh) {
    add_torso(mesh, TINT);
    mesh_taper(mesh, V3(-0.26f, 0.5f, 0), V2(0.1f, 0.72f), V3(-0.1f, 1.3f, 0), V2(0.2f, 0.5f),
               TINTED(STONE)); // a cloak
    mesh_box(mesh, V3(0, 0.74f, 0), V3(0.35f, 0.09f, 0.48f), DARK_WOOD);
    add_head(mesh, HEAD, HEAD_RADIUS, SKIN, CHARCOAL);
    mesh_sphere(mesh, V3(-0.09f, 1.55f, 0), V3(0.31f, 0.32f, 0.33f), 7, TINT);
    mesh_cone(mesh, V3(-0.2f, 1.64f, 0), V3(-0.62f, 1.72f, 0), 0.2f, 5, TINT);
    mesh_cylinder(mesh, V3(0, 1.22f, 0), V3(0, 1.35f, 0), 0.27f, 0.24f, 7, RED);
}

static void guardian_body(Mesh *mesh) {
    add_robe(mesh, TINT);
    mesh_cylinder(mesh, V3(0, 1.12f, 0), V3(0, 1.32f, 0), 0.42f, 0.18f, 8, GOLD);
    add_head(mesh, HEAD, HEAD_RADIUS, SKIN, CHARCOAL);
    mesh_cone(mesh, V3(0.16f, 1.4f, 0), V3(0.42f, 0.9f, 0), 0.18f, 5, WHITE);
    mesh_cylinder(mesh, V3(0, 1.63f, 0), V3(0, 1.72f, 0), 0.48f, 0.26f, 8, TINT);
    mesh_cone(mesh, V3(0, 1.7f, 0), V3(-0.16f, 2.3f, 0), 0.26f, 8, TINT);
}

static void fire_staff(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, -0.8f, 0), V3(0, 0.8f, 0), 0.03f, 0.05f, 5, DARK_WOOD);
    mesh_sphere(mesh, V3(0, 0.92f, 0), V3(0.14f, 0.18f, 0.14f), 5, GLOWING(ORANGE));
}

static void pauldron(Mesh *mesh) {
    mesh_sphere(mesh, V3(0, 1.22f, 0.32f), V3(0.17f, 0.12f, 0.16f), 5, STEEL);
}

static void sentry_body(Mesh *mesh) {
    mesh_taper(mesh, V3(0, 0.5f, 0), V2(0.4f, 0.52f), V3(0, 1.26f, 0), V2(0.34f, 0.52f), TINT);
    mesh_box(mesh, V3(0, 0.78f, 0), V3(0.41f, 0.09f, 0.55f), DARK_WOOD);
    add_pair(mesh, pauldron);
    add_head(mesh, HEAD, HEAD_RADIUS, SKIN, CHARCOAL);
    static const vec2s helmet[] = {{{0, 1.58f}}, {{0.4f, 1.58f}}, {{0.27f, 1.66f}}, {{0.2f, 1.8f}}, {{0, 1.88f}}};
    mesh_lathe(mesh, V3(0, 0, 0), helmet, COUNT_OF(helmet), 8, STEEL);
    mesh_sphere(mesh, V3(-0.08f, 1.93f, 0), V3(0.22f, 0.11f, 0.05f), 5, TINT);
}

static void crossbow(Mesh *mesh) {
    mesh_box(mesh, V3(0.15f, 0.06f, -0.1f), V3(0.75f, 0.08f, 0.08f), WOOD);
    const vec2s bow[] = {V2(0.52f, -0.1f), V2(0.3f, 0.3f), V2(0.42f, -0.1f), V2(0.3f, -0.5f)};
    mesh_prism(mesh, bow, COUNT_OF(bow), 0.05f, 0.11f, STEEL);
}

#define IN_TROUSERS .arm = sleeved_arm, .leg = booted_leg, .hip = {{0.7f, 0.12f}}, .shoulder = {{1.18f, 0.33f}}
#define IN_A_ROBE .arm = sleeved_arm, .leg = booted_leg, .hip = {{0.45f, 0.13f}}, .shoulder = {{1.16f, 0.33f}}

const Costume townsman = {townsman_body, IN_TROUSERS, .trousers = SLATE};
const Costume townswoman = {townswoman_body, IN_TROUSERS, .trousers = SKIN};
const Costume farmhand = {farmhand_body, IN_TROUSERS, .trousers = DARK_WOOD};
const Costume thief = {thief_body, IN_TROUSERS, .trousers = CHARCOAL};
const Costume sentry = {sentry_body,       IN_TROUSERS,      .held = crossbow,
                        .trousers = SLATE, .sleeves = STEEL, .carry = 1.25f};
const Costume priest = {priest_body, IN_A_ROBE, .held = processional_cross, .sleeves = CASSOCK, .carry = 0.8f};
const Costume monk = {monk_body, IN_A_ROBE, .sleeves = HABIT, .trousers = HABIT};
const Costume guardian = {guardian_body, IN_A_ROBE, .held = fire_staff, .carry = 0.8f};

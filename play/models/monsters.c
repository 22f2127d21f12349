// Devils, the demon and goblins.
#include "models/costume.h"

#define GOBLIN_SKIN 0x6fb83cffU
#define WING 0x5a2340ffU

static void horn(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0.04f, 1.62f, 0.17f), V3(0.05f, 1.8f, 0.34f), 0.085f, 0.065f, 5, CREAM);
    mesh_cone(mesh, V3(0.05f, 1.78f, 0.34f), V3(0.1f, 2.06f, 0.27f), 0.07f, 5, CREAM);
}

static void add_tail(Mesh *mesh) {
    mesh_cylinder(mesh, V3(-0.1f, 0.72f, 0), V3(-0.5f, 0.5f, -0.16f), 0.05f, 0.04f, 4, TINT);
    mesh_cylinder(mesh, V3(-0.49f, 0.49f, -0.16f), V3(-0.7f, 0.9f, -0.36f), 0.04f, 0.03f, 4, TINT);
    mesh_cone(mesh, V3(-0.69f, 0.87f, -0.35f), V3(-0.78f, 1.14f, -0.43f), 0.11f, 4, CHARCOAL);
}

static void add_fiend(Mesh *mesh, float chest_width) {
    mesh_taper(mesh, V3(0, 0.72f, 0), V2(0.28f, 0.38f), V3(0.02f, 1.26f, 0), V2(0.38f, chest_width), TINT);
    mesh_taper(mesh, V3(0, 0.52f, 0), V2(0.36f, 0.5f), V3(0, 0.78f, 0), V2(0.32f, 0.42f), CHARCOAL);
    add_head(mesh, V3(0.02f, 1.48f, 0), 0.28f, TINT, GLOWING(GOLD));
    mesh_box(mesh, V3(0.24f, 1.36f, 0), V3(0.06f, 0.04f, 0.2f), WHITE);          // a grin
    mesh_cone(mesh, V3(0.17f, 1.3f, 0), V3(0.3f, 1.08f, 0), 0.08f, 4, CHARCOAL); // a goatee
    add_pair(mesh, horn);
    add_tail(mesh);
}

// Scalloped between three fingers.
static void add_wing(Mesh *mesh, float span) {
    vec3s root = V3(-0.18f, 1.05f, 0.08f), wrist = stepped(root, V3(-0.25f, 0.7f, 0.55f), span);
    const vec3s edge[] = {V3(-0.6f, 0.35f, 1.1f), V3(-0.45f, 0.2f, 0.75f), V3(-0.55f, -0.15f, 0.7f),
                          V3(-0.3f, 0, 0.4f),     V3(-0.3f, -0.3f, 0.25f), V3(0, 0, 0)};
    for (uint32_t i = 1; i < COUNT_OF(edge); i++) {
        mesh_sheet(mesh, (vec3s[]){wrist, stepped(root, edge[i - 1], span), stepped(root, edge[i], span)}, 3, WING);
    }
    mesh_cylinder(mesh, root, wrist, 0.05f, 0.035f, 4, TINT);
    mesh_cone(mesh, wrist, stepped(root, edge[0], span), 0.04f, 4, TINT);
}

static void small_wing(Mesh *mesh) {
    add_wing(mesh, 0.55f);
}

static void great_wing(Mesh *mesh) {
    add_wing(mesh, 0.95f);
}

static void devil_body(Mesh *mesh) {
    add_fiend(mesh, 0.52f);
    add_pair(mesh, small_wing);
}

static void demon_body(Mesh *mesh) {
    add_fiend(mesh, 0.7f);
    add_pair(mesh, great_wing);
}

static void trident(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, -0.75f, 0), V3(0, 0.72f, 0), 0.028f, 0.028f, 4, CHARCOAL);
    mesh_box(mesh, V3(0, 0.72f, 0), V3(0.05f, 0.06f, 0.36f), STEEL);
    for (int prong = -1; prong <= 1; prong++) {
        float z = 0.15f * (float)prong;
        mesh_cone(mesh, V3(0, 0.72f, z), V3(0, prong ? 1.08f : 1.18f, z), 0.045f, 4, STEEL);
    }
}

static void claws(Mesh *mesh) {
    for (int claw = -1; claw <= 1; claw++) {
        float z = 0.06f * (float)claw;
        mesh_cone(mesh, V3(0.02f, -0.04f, z), V3(0.12f, -0.34f, 1.5f * z), 0.035f, 3, CREAM);
    }
}

static void goblin_ear(Mesh *mesh) {
    mesh_cone(mesh, V3(0.04f, 1.42f, 0.28f), V3(-0.12f, 1.62f, 0.88f), 0.16f, 4, GOBLIN_SKIN);
}

static void goblin_body(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0.42f, 0), V3(0, 1.12f, 0), 0.37f, 0.26f, 7, TINT);
    mesh_cylinder(mesh, V3(0, 0.62f, 0), V3(0, 0.72f, 0), 0.36f, 0.345f, 7, CHARCOAL);
    add_head(mesh, V3(0.06f, 1.4f, 0), 0.38f, GOBLIN_SKIN, GLOWING(GOLD));
    mesh_cone(mesh, V3(0.36f, 1.34f, 0), V3(0.68f, 1.24f, 0), 0.1f, 4, shaded(GOBLIN_SKIN, 0.85f));
    add_pair(mesh, goblin_ear);
    mesh_cone(mesh, V3(0, 1.68f, 0), V3(-0.22f, 2.02f, 0), 0.2f, 5, TINT);
}

static void club(Mesh *mesh) {
    mesh_cylinder(mesh, V3(-0.06f, -0.1f, 0), V3(0.36f, 0.6f, 0), 0.04f, 0.13f, 5, WOOD);
}

const Costume devil = {
    devil_body, bare_arm, booted_leg, trident, .hip = {{0.6f, 0.13f}}, .shoulder = {{1.18f, 0.33f}}, .carry = 0.8f};
const Costume demon = {demon_body,    bare_arm, booted_leg, claws, .hip = {{0.6f, 0.15f}}, .shoulder = {{1.18f, 0.42f}},
                       .stoop = 0.12f};
const Costume goblin = {goblin_body,
                        bare_arm,
                        booted_leg,
                        club,
                        GOBLIN_SKIN,
                        GOBLIN_SKIN,
                        .hip = {{0.48f, 0.16f}},
                        .shoulder = {{1.02f, 0.36f}},
                        .carry = 0.7f,
                        .stoop = 0.15f};

// The valley that the river winds down: banks that are level where the passengers stand, hills, woods and a chapel.
#include "scenery/props.h"
#include "view.h"

enum { ROWS = 34, COLUMNS = 12, TREES = 150 };

static float river_middle(float z) {
    float upstream = fmaxf(-z - 7, 0);
    return 9 * (1 - cosf(upstream / 9)) * cosf(upstream / 40);
}

// Metres from the river's middle to the top of a bank.
static float shore_at(float z, float side) {
    return SHORE + 0.7f * fminf(fmaxf(fabsf(z) - 6.5f, 0) / 3, 1) * sinf(0.7f * z + side);
}

static float land_height(float inland, float z) {
    float wildness = fminf(fmaxf(inland - 9, 0) / 14 + fminf(inland / 8, 1) * fmaxf(-z - 14, 0) / 30, 2);
    return BANK_HEIGHT + wildness * (2.2f + 1.3f * sinf(0.19f * z + 0.11f * inland) + cosf(0.23f * inland));
}

static vec3s on_land(float side, float inland, float z) {
    return V3(river_middle(z) + side * (shore_at(z, side) + inland), land_height(inland, z), z);
}

// The grid is finest near the boat. Its first column is under the water.
static vec3s grid_point(float side, int row, int column) {
    static const float inlands[COLUMNS + 1] = {0, 0, 0.5f, 3, 6, 9, 13, 18, 25, 34, 48, 80, 200};
    float step = (float)row - 12, z = -2 * step - step * step * step * fabsf(step) / 900;
    vec3s point = on_land(side, inlands[column], z);
    return column > 0 ? point : V3(point.x - side * 0.7f, -0.3f, z);
}

static void add_facet(Mesh *mesh, float side, vec3s a, vec3s b, vec3s c, Colour colour) {
    float tone = 0.97f + 0.06f * scatter(mesh->indices.count);
    mesh_face(mesh, (vec3s[]){a, side > 0 ? b : c, side > 0 ? c : b}, 3, shaded(colour, tone));
}

void build_banks(Mesh *mesh) {
    for (int i = 0; i < 2 * ROWS * COLUMNS; i++) {
        int row = i / 2 / COLUMNS, column = i / 2 % COLUMNS;
        float side = i % 2 ? 1 : -1;
        const Colour colours[] = {blended(EARTH, SAND, 0.45f), SAND, GRASS};
        Colour colour = colours[column < 2 ? column : 2];
        vec3s near = grid_point(side, row, column), far = grid_point(side, row + 1, column + 1);
        add_facet(mesh, side, near, grid_point(side, row, column + 1), far, colour);
        add_facet(mesh, side, near, far, grid_point(side, row + 1, column), colour);
    }
}

// It is paler in the shallows.
void build_river(Mesh *mesh) {
    static const float shares[] = {0, 0.07f, 0.16f, 0.84f, 0.93f, 1};
    static const float pallor[] = {0.3f, 0.13f, 0, 0.13f, 0.3f};
    for (int i = 0; i < 5 * ROWS; i++) {
        int band = i % 5;
        vec3s corners[4];
        for (int corner = 0; corner < 4; corner++) {
            int row = i / 5 + corner / 2;
            float share = shares[band + (corner == 1 || corner == 2)];
            corners[corner] = glms_vec3_lerp(grid_point(-1, row, 1), grid_point(1, row, 1), share);
            corners[corner].y = 0;
        }
        mesh_face(mesh, corners, 4, blended(WATER, 0xc8f5e6ffU, pallor[band]));
    }
}

// It runs inland from the top of the bank, along +X.
static void jetty(Mesh *mesh) {
    for (int plank = 0; plank < 5; plank++) {
        mesh_box(mesh, V3(0.42f * (float)plank - 0.25f, 0.03f, 0), V3(0.38f, 0.1f, 1.7f),
                 shaded(WOOD, 1.05f + 0.2f * scatter((uint32_t)plank)));
    }
    for (int side = -1; side <= 1; side += 2) {
        mesh_cylinder(mesh, V3(-0.4f, -1, 0.9f * (float)side), V3(-0.4f, 0.4f, 0.9f * (float)side), 0.12f, 0.11f, 6,
                      DARK_WOOD);
    }
}

static void chapel(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.8f, 0), V3(5, 3.6f, 3.4f), CREAM);
    mesh_taper(mesh, V3(0.1f, 2.6f, 0), V2(5.3f, 4), V3(0.1f, 4.2f, 0), V2(5.3f, 0), TERRACOTTA);
    mesh_box(mesh, V3(-3, 1.7f, 0), V3(1.9f, 5.4f, 1.9f), CREAM);
    mesh_taper(mesh, V3(-3, 4.4f, 0), V2(2.3f, 2.3f), V3(-3, 6.2f, 0), V2(0, 0), TERRACOTTA);
    mesh_box(mesh, V3(-3, 6.55f, 0), V3(0.12f, 0.9f, 0.12f), GOLD);
    mesh_box(mesh, V3(-3, 6.7f, 0), V3(0.12f, 0.12f, 0.55f), GOLD);
    mesh_box(mesh, V3(-3.05f, 0.85f, 0), V3(1.9f, 1.7f, 0.95f), DARK_WOOD);
    mesh_box(mesh, V3(-3, 3.6f, 0), V3(1.96f, 0.8f, 0.55f), SLATE);
    mesh_box(mesh, V3(-3, 3.6f, 0), V3(0.55f, 0.8f, 1.96f), SLATE);
    for (int i = -1; i <= 1; i++) mesh_box(mesh, V3(0.3f + 1.4f * (float)i, 1.5f, 0), V3(0.55f, 1.1f, 3.46f), GLASS);
}

static void reeds(Mesh *mesh) {
    for (uint32_t i = 0; i < 6; i++) {
        vec3s root = V3(0.5f * scatter(i), 0, 0.8f * scatter(i + 9));
        vec3s tip = V3(root.x + 0.5f * scatter(i + 20) - 0.25f, 0.9f + 0.6f * scatter(i + 30), root.z);
        mesh_cone(mesh, root, tip, 0.06f, 3, PINE);
        if (i % 2)
            mesh_cylinder(mesh, glms_vec3_lerp(root, tip, 0.7f), glms_vec3_lerp(root, tip, 0.9f), 0.06f, 0.06f, 4,
                          DARK_WOOD);
    }
}

static void flower(Mesh *mesh) {
    mesh_cone(mesh, V3(0, 0, 0), V3(0.05f, 0.3f, 0), 0.07f, 3, LEAF);
    mesh_cone(mesh, V3(0.03f, 0.3f, 0), V3(0.03f, 0.18f, 0), 0.1f, 5, TINT);
}

static Place scattered(vec3s at, uint32_t seed, float size) {
    return place_scaled(place_yawed(place_at(at), TURN * scatter(seed + 500)),
                        size * (0.7f + 0.6f * scatter(seed + 900)));
}

static void add_undergrowth(Mesh *mesh) {
    static const Colour petals[] = {WHITE, GOLD, PINK};
    for (uint32_t i = 0; i < 70; i++) {
        float side = i % 2 ? 1 : -1, z = 11 - 26 * scatter(i + 2000);
        mesh_add(mesh, flower, scattered(on_land(side, 0.8f + 8 * scatter(i + 3000), z), i, 1), petals[i % 3]);
        if (i >= 26 || fabsf(z) < 3.5f) continue;
        vec3s waterside = on_land(side, -0.7f, z);
        waterside.y = -0.05f;
        mesh_add(mesh, i % 3 ? reeds : boulder, scattered(waterside, i, i % 3 ? 1 : 0.6f), STONE);
    }
}

void add_woods_and_buildings(Mesh *mesh) {
    vec3s chapel_at = on_land(1, 6.5f, -9.5f);
    mesh_add(mesh, chapel, place_yawed(place_scaled(place_at(chapel_at), 0.85f), 0.45f), WHITE);
    mesh_add(mesh, jetty, place_at(V3(SHORE, BANK_HEIGHT, 0)), WHITE);
    mesh_add(mesh, jetty, place_yawed(place_at(V3(-SHORE, BANK_HEIGHT, 0)), TURN / 2), WHITE);
    add_undergrowth(mesh);
    for (uint32_t i = 0; i < TREES; i++) {
        float inland = 1.5f + 30 * scatter(i), z = 10 - 62 * scatter(i + 1000);
        vec3s at = raised(on_land(i % 2 ? 1 : -1, inland, z), -0.25f);
        if ((inland < 9 && z > -7.5f) || glms_vec3_distance(at, chapel_at) < 5.5f) continue;
        mesh_add(mesh, i % 3 ? pine_tree : leafy_tree, scattered(at, i, 0.65f), blended(PINE, LEAF, scatter(i + 4000)));
    }
}

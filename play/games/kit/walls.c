#include "games/kit/walls.h"

#include <string.h>

#include "models/vehicles.h"

static Bounds bounds_of(const WallShape *wall) {
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < wall->count; i++)
        bounds_add(&bounds, V3(wall->outline[i].x, wall->base, wall->outline[i].y));
    return bounds;
}

vec2s enter_wall(Mesh *mesh, const WallShape *wall) {
    vec3s size = bounds_size(bounds_of(wall));
    mesh->place = place_yawed(place_moved(mesh->place, bounds_centre(bounds_of(wall))), size.z > size.x ? TURN / 4 : 0);
    return V2(fmaxf(size.x, size.z), fminf(size.x, size.z));
}

bool dress_wall(Mesh *mesh, const WallShape *wall, const Dressing *table, size_t count) {
    vec3s middle = bounds_centre(bounds_of(wall));
    for (const Dressing *dressing = table; dressing < table + count; dressing++) {
        if (wall->count != 4 || glms_vec2_distance(dressing->middle, V2(middle.x, middle.z)) > 1) continue;
        Place whole = mesh->place;
        vec2s size = enter_wall(mesh, wall);
        dressing->build(mesh, V3(size.x, wall->height, size.y));
        mesh->place = whole;
        return true;
    }
    return false;
}

// Each wing runs from the outer corner, which is opposite the inner one, to one of the L's ends.
bool split_into_wings(const WallShape *wall, vec2s corners[2][4], WallShape wings[2]) {
    Bounds bounds = bounds_of(wall);
    for (uint32_t i = 0; i < wall->count && wall->count == 6; i++) {
        vec2s inner = wall->outline[i], outer = wall->outline[(i + 3) % 6];
        bool is_inner =
            inner.x > bounds.low.x && inner.x < bounds.high.x && inner.y > bounds.low.z && inner.y < bounds.high.z;
        if (!is_inner || glms_vec2_distance(inner, outer) < 4) continue;
        for (uint32_t side = 0; side < 2; side++) {
            vec2s end = wall->outline[(i + (side ? 1 : 5)) % 6];
            memcpy(corners[side], (vec2s[]){outer, V2(end.x, outer.y), end, V2(outer.x, end.y)}, sizeof corners[side]);
            wings[side] = (WallShape){wall->index, corners[side], 4, wall->base, wall->height + 0.5f * (float)side};
        }
        return true;
    }
    return false;
}

// The middle of one of `count` equal parts of a length, from the middle of the whole.
static float part_along(float length, int index, int count) {
    return length * (((float)index + 0.5f) / (float)count - 0.5f);
}

static void add_legs(Mesh *mesh, vec3s size, float thickness) {
    for (int side = -1; side <= 1; side += 2) {
        add_row(mesh, V3(0, size.y / 2, (float)side * (size.z - thickness) / 2), V3(thickness, size.y, thickness), 2,
                size.x - thickness, DARK_WOOD);
    }
}

void build_altar(Mesh *mesh, vec3s size) {
    mesh_box(mesh, V3(0, size.y / 2, 0), size, CREAM);
    mesh_box(mesh, V3(0, size.y / 2 + 0.03f, 0), V3(size.x / 3, size.y, size.z + 0.06f), RED);
    add_row(mesh, V3(0, size.y + 0.25f, 0), V3(0.14f, 0.5f, 0.14f), 2, 0.7f * size.x, GLOWING(GOLD));
    mesh_box(mesh, V3(0, size.y + 0.7f, 0), V3(0.16f, 1.4f, 0.16f), GOLD);
    mesh_box(mesh, V3(0, size.y + 1, 0), V3(0.8f, 0.16f, 0.16f), GOLD);
}

void build_cart(Mesh *mesh, vec3s size) {
    mesh_taper(mesh, V3(0, 0.45f, 0), V2(size.x - 0.3f, size.z - 0.6f), V3(0, 1, 0), V2(size.x, size.z - 0.4f), WOOD);
    mesh_sphere(mesh, V3(0, 1, 0), V3(size.x / 2.3f, 0.4f, size.z / 2.8f), 6, STRAW);
    for (int side = -1; side <= 1; side += 2) {
        float z = (float)side * size.z / 2;
        mesh_cylinder(mesh, V3(0, 0.6f, 0.84f * z), V3(0, 0.6f, z), 0.6f, 0.6f, 10, DARK_WOOD);
    }
}

void build_chest(Mesh *mesh, vec3s size) {
    mesh_box(mesh, V3(0, 0.1f, 0), V3(size.x, 0.2f, size.z), DARK_STONE);
    mesh_box(mesh, V3(0, 0.45f, 0), V3(size.x - 0.2f, 0.6f, 1.2f), WOOD);
    mesh_taper(mesh, V3(0, 0.75f, 0), V2(size.x - 0.2f, 1.2f), V3(0, 1.05f, 0), V2(size.x - 0.2f, 0.6f), DARK_WOOD);
    add_row(mesh, V3(0, 0.62f, 0), V3(0.16f, 0.9f, 1.26f), 2, 1.1f, GOLD);
}

void build_column(Mesh *mesh, vec3s size) {
    mesh_box(mesh, V3(0, 0.2f, 0), V3(size.x, 0.4f, size.z), DARK_STONE);
    mesh_cylinder(mesh, V3(0, 0.4f, 0), V3(0, size.y - 0.3f, 0), 0.45f * size.z, 0.4f * size.z, 8, CREAM);
    mesh_taper(mesh, V3(0, size.y - 0.4f, 0), V2(0.8f * size.x, 0.8f * size.z), V3(0, size.y, 0), V2(size.x, size.z),
               STONE);
}

void build_crates(Mesh *mesh, vec3s size) {
    int along = (int)roundf(size.x / 1.25f), across = (int)roundf(size.z / 1.25f);
    vec3s crate = V3(size.x / (float)along - 0.08f, size.y / 2 - 0.02f, size.z / (float)across - 0.08f);
    for (int i = 0; i < 2 * along * across; i++) {
        vec3s at = V3(part_along(size.x, i / 2 % along, along), size.y * (i % 2 ? 0.75f : 0.25f),
                      part_along(size.z, i / 2 / along, across));
        mesh_box(mesh, at, crate, shaded(WOOD, 0.95f + 0.35f * scatter((uint32_t)i)));
        mesh_box(mesh, at, V3(0.16f, crate.y + 0.04f, crate.z + 0.04f), DARK_WOOD);
    }
}

void build_haystack(Mesh *mesh, vec3s size) {
    mesh_taper(mesh, V3(0, 0, 0), V2(size.x, size.z), V3(0, 0.75f * size.y, 0), V2(size.x - 0.2f, size.z - 0.2f),
               MOTTLED(STRAW));
    mesh_taper(mesh, V3(0, 0.75f * size.y, 0), V2(size.x + 0.2f, size.z + 0.2f), V3(0, 1.25f * size.y, 0),
               V2(size.x - 2, 0.3f), shaded(STRAW, 1.08f));
}

void build_hedge(Mesh *mesh, vec3s size) {
    mesh_box(mesh, V3(0, 0.4f * size.y, 0), V3(size.x, 0.8f * size.y, size.z), PINE);
    int count = (int)(size.x / 0.9f);
    for (int i = 0; i < count; i++) {
        float chance = scatter((uint32_t)i + (uint32_t)size.x);
        mesh_sphere(mesh, V3(part_along(size.x, i, count), (0.66f + 0.08f * chance) * size.y, 0),
                    V3(0.72f, 0.36f * size.y, 0.7f * size.z), 5, blended(PINE, LEAF, chance));
    }
}

void build_herb_bed(Mesh *mesh, vec3s size) {
    static const Colour flowers[] = {LEAF, VIOLET, LEAF, PINK, LEAF, GOLD};
    mesh_box(mesh, V3(0, 0.18f, 0), V3(size.x, 0.36f, size.z), DARK_WOOD);
    int count = (int)(size.x / 0.7f);
    for (int i = 0; i < count; i++) {
        mesh_sphere(mesh, V3(part_along(size.x, i, count), 0.48f, 0), V3(0.33f, 0.28f, 0.36f), 5, flowers[i % 6]);
    }
}

void build_stall(Mesh *mesh, vec3s size) {
    add_legs(mesh, size, 0.14f);
    mesh_box(mesh, V3(0, 0.45f, 0), V3(size.x, 0.9f, size.z), WOOD);
    mesh_box(mesh, V3(0, size.y / 2, 0), V3(size.x, size.y, 0.08f), SAND);
    for (int i = 0; i < 7; i++) {
        float x = part_along(size.x + 0.2f, i, 7), stripe = (size.x + 0.2f) / 7;
        mesh_taper(mesh, V3(x, size.y, 0), V2(stripe, size.z + 0.7f), V3(x, size.y + 0.6f, 0), V2(stripe, 0),
                   i % 2 ? CREAM : RED);
    }
}

void build_table(Mesh *mesh, vec3s size) {
    add_legs(mesh, size, 0.2f);
    mesh_box(mesh, V3(0, size.y, 0), V3(size.x, 0.12f, size.z), WOOD);
    for (int i = 0; i < 4; i++) {
        vec3s at = V3(part_along(size.x, i, 4), size.y, i % 2 ? 0.3f : -0.3f);
        mesh_cylinder(mesh, at, raised(at, 0.14f), 0.2f, 0.3f, 7, CREAM);
    }
}

void build_well(Mesh *mesh, vec3s size) {
    float radius = 0.42f * size.x;
    const vec2s profile[] = {V2(radius, 0), V2(radius, size.y), V2(radius - 0.3f, size.y), V2(radius - 0.3f, 0.6f)};
    mesh_lathe(mesh, V3(0, 0, 0), profile, COUNT_OF(profile), 8, STONE);
    mesh_cylinder(mesh, V3(0, 0.5f, 0), V3(0, 0.7f, 0), radius - 0.2f, radius - 0.2f, 8, WATER);
    add_row(mesh, V3(0, 1.7f, 0), V3(0.16f, 1.6f, 0.16f), 2, 2 * radius - 0.3f, DARK_WOOD);
    mesh_taper(mesh, V3(0, 2.5f, 0), V2(2 * radius + 0.2f, 1.3f), V3(0, 3.1f, 0), V2(2 * radius + 0.2f, 0), TERRACOTTA);
}

void build_woodpile(Mesh *mesh, vec3s size) {
    float radius = size.y / 7;
    for (int layer = 0; layer < 4; layer++) {
        int count = (int)(size.x / (2 * radius)) - layer % 2;
        for (int i = 0; i < count; i++) {
            float x = part_along(2 * radius * (float)count, i, count), y = radius * (1 + 1.7f * (float)layer);
            mesh_cylinder(mesh, V3(x, y, -size.z / 2), V3(x, y, size.z / 2), radius, radius, 5,
                          shaded(WOOD, 0.85f + 0.4f * scatter((uint32_t)(8 * layer + i))));
        }
    }
}

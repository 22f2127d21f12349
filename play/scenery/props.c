#include "scenery/props.h"

#define STOREY 2.9f // metres
#define BAY 2.6f    // of wall for each window
#define PANE 0x56749affU
#define PROUD 0.04f // of the wall, for what is painted on it

void leafy_tree(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0, 0), V3(0, 2.2f, 0), 0.28f, 0.18f, 4, WOOD);
    mesh_sphere(mesh, V3(0, 3.3f, 0), V3(1.75f, 1.65f, 1.75f), 6, TINT);
    mesh_sphere(mesh, V3(1.05f, 2.5f, 0.5f), V3(1.05f, 0.9f, 1.05f), 5, TINTED(0xe4ece0ffU));
}

void far_leafy_tree(Mesh *mesh) {
    mesh_lathe(mesh, V3(0, 0, 0), (vec2s[]){V2(0, 0.5f), V2(2, 3.2f), V2(0, 5)}, 3, 5, TINT);
}

void pine_tree(Mesh *mesh) {
    mesh_cone(mesh, V3(0, 0, 0), V3(0, 3, 0), 0.28f, 4, DARK_WOOD);
    mesh_cone(mesh, V3(0, 1, 0), V3(0, 3.8f, 0), 1.7f, 6, TINTED(0xe4e4e4ffU));
    mesh_cone(mesh, V3(0, 2.3f, 0), V3(0, 4.8f, 0), 1.3f, 6, TINTED(0xf2f2f2ffU));
    mesh_cone(mesh, V3(0, 3.6f, 0), V3(0, 5.8f, 0), 0.9f, 6, TINT);
}

void far_pine_tree(Mesh *mesh) {
    mesh_cone(mesh, V3(0, 0.6f, 0), V3(0, 5.8f, 0), 1.8f, 5, TINT);
}

void bush(Mesh *mesh) {
    mesh_lathe(mesh, V3(0, 0, 0), (vec2s[]){V2(0.7f, 0), V2(0.95f, 0.55f), V2(0.55f, 1.1f), V2(0, 1.25f)}, 4, 5, TINT);
}

void boulder(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, -0.2f, 0), V3(0.2f, 0.75f, 0.1f), 1, 0.5f, 5, TINT);
}

void slab(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.5f, 0), V3(1, 1, 1), TINT);
}

void slatted_crate(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.49f, 0), V3(0.94f, 0.96f, 0.94f), TINT);
    Place outer = mesh->place;
    for (int side = 0; side < 4; side++) {
        mesh->place = place_yawed(outer, TURN * (float)side / 4);
        mesh_box(mesh, V3(0.44f, 0.5f, 0.44f), V3(0.125f, 1.004f, 0.125f), TINTED(STONE));
        mesh_box(mesh, V3(0.44f, 0.94f, 0), V3(0.12f, 0.12f, 0.8f), TINTED(STONE));
        mesh_box(mesh, V3(0.44f, 0.06f, 0), V3(0.12f, 0.12f, 0.8f), TINTED(STONE));
        mesh_cylinder(mesh, V3(0.45f, 0.1f, -0.4f), V3(0.45f, 0.9f, 0.4f), 0.06f, 0.06f, 4, TINTED(STONE));
    }
    mesh->place = outer;
}

static void add_walls(Mesh *mesh, vec3s size, float bottom, float top, Colour colour) {
    float x = size.x / 2, z = size.z / 2;
    mesh_sides(mesh, (vec2s[]){V2(-x, -z), V2(x, -z), V2(x, z), V2(-x, z)}, 4, bottom, top, colour);
}

void add_block(Mesh *mesh, vec3s size, Colour colour) {
    add_walls(mesh, size, 0, size.y, colour);
}

// An upright rectangle that faces +Z.
static void add_panel(Mesh *mesh, vec3s base, vec2s size, Colour colour) {
    vec3s left = V3(base.x - size.x / 2, base.y, base.z), right = V3(base.x + size.x / 2, base.y, base.z);
    mesh_face(mesh, (vec3s[]){left, right, raised(right, size.y), raised(left, size.y)}, 4, colour);
}

void add_windows(Mesh *mesh, vec3s size) {
    Place outer = mesh->place;
    int storeys = (int)fmaxf(size.y / STOREY, 1);
    for (int side = 0; side < 4; side++) {
        mesh->place = place_yawed(outer, TURN * (float)side / 4);
        float width = side % 2 ? size.z : size.x, out = (side % 2 ? size.x : size.z) / 2 + PROUD;
        int bays = (int)(width / BAY);
        for (int i = 0; i < bays * storeys; i++) {
            int bay = i % bays, storey = i / bays;
            vec3s base = V3(width * (((float)bay + 0.5f) / (float)bays - 0.5f), STOREY * (float)storey, out);
            if (side == 0 && i == bays / 2) {
                add_panel(mesh, base, V2(1.2f, 2.2f), DARK_WOOD);
            } else {
                add_panel(mesh, raised(base, 1.1f), V2(1.1f, 1.25f), PANE);
            }
        }
    }
    mesh->place = outer;
}

void add_gabled_roof(Mesh *mesh, vec3s size, Colour gables, Colour tiles) {
    float rise = fminf(0.32f * size.z, 3), eaves = 0.35f, drop = eaves * rise / (size.z / 2);
    Place outer = mesh->place;
    for (int side = 0; side < 2; side++) {
        mesh->place = place_yawed(place_moved(outer, V3(0, size.y, 0)), TURN * (float)side / 2);
        float x = size.x / 2, z = size.z / 2;
        mesh_face(mesh, (vec3s[]){V3(x, 0, z), V3(x, 0, -z), V3(x, rise, 0)}, 3, gables);
        const vec3s slope[] = {V3(-x - eaves, -drop, z + eaves), V3(x + eaves, -drop, z + eaves),
                               V3(x + eaves, rise, 0), V3(-x - eaves, rise, 0)};
        mesh_sheet(mesh, slope, 4, tiles);
    }
    mesh->place = outer;
}

static void add_flat_roof(Mesh *mesh, vec3s size, Colour colour) {
    mesh_box(mesh, V3(0, size.y + 0.25f, 0), V3(size.x + 0.4f, 0.5f, size.z + 0.4f), colour);
}

static const vec3s COTTAGE = {{9.5f, 3.3f, 7}}, TOWNHOUSE = {{10.5f, 6.2f, 8}}, SHOP = {{11, 6.4f, 10}},
                   TENEMENT = {{11, 12, 9}}, TOWER = {{10.6f, 21, 10.6f}};

void far_cottage(Mesh *mesh) {
    add_block(mesh, COTTAGE, TINT);
    add_gabled_roof(mesh, COTTAGE, TINT, TERRACOTTA);
}

void cottage(Mesh *mesh) {
    far_cottage(mesh);
    add_windows(mesh, COTTAGE);
    mesh_box(mesh, V3(2.5f, 5.3f, -1), V3(0.8f, 1.6f, 0.8f), STONE);
}

void far_townhouse(Mesh *mesh) {
    add_block(mesh, TOWNHOUSE, TINT);
    add_gabled_roof(mesh, TOWNHOUSE, TINT, 0xb9563fffU);
}

void townhouse(Mesh *mesh) {
    far_townhouse(mesh);
    add_windows(mesh, TOWNHOUSE);
    mesh_box(mesh, V3(-3, 8.6f, 1), V3(0.9f, 1.6f, 0.9f), STONE);
}

void far_shop(Mesh *mesh) {
    add_block(mesh, SHOP, TINT);
    add_flat_roof(mesh, SHOP, DARK_STONE);
}

void shop(Mesh *mesh) {
    far_shop(mesh);
    add_windows(mesh, SHOP);
    for (int i = 0; i < 7; i++) {
        float x = 1.4f * (float)i - 4.9f, z = SHOP.z / 2;
        const vec3s stripe[] = {V3(x, 2.6f, z + 1.3f), V3(x + 1.4f, 2.6f, z + 1.3f), V3(x + 1.4f, 3.3f, z),
                                V3(x, 3.3f, z)};
        mesh_sheet(mesh, stripe, 4, i % 2 ? CREAM : RED);
    }
    mesh_box(mesh, V3(2, SHOP.y + 1, -2), V3(2.4f, 1, 1.8f), STEEL);
}

void far_tenement(Mesh *mesh) {
    add_block(mesh, TENEMENT, TINT);
    mesh_taper(mesh, V3(0, TENEMENT.y, 0), V2(11.6f, 9.6f), V3(0, TENEMENT.y + 2.2f, 0), V2(8, 5), SLATE);
}

void tenement(Mesh *mesh) {
    far_tenement(mesh);
    add_windows(mesh, TENEMENT);
}

void far_office_tower(Mesh *mesh) {
    for (int storey = 0; storey < 6; storey++) {
        float floor = TOWER.y * (float)storey / 6;
        add_walls(mesh, TOWER, floor, floor + 1.9f, storey ? GLASS : PANE);
        add_walls(mesh, TOWER, floor + 1.9f, floor + TOWER.y / 6, TINT);
    }
    add_flat_roof(mesh, TOWER, STONE);
}

void office_tower(Mesh *mesh) {
    far_office_tower(mesh);
    for (int i = 0; i < 4; i++) {
        vec3s corner = V3(i & 1 ? 5.1f : -5.1f, TOWER.y / 2, i & 2 ? 5.1f : -5.1f);
        mesh_box(mesh, corner, V3(0.7f, TOWER.y, 0.7f), TINT);
    }
    mesh_box(mesh, V3(-1, TOWER.y + 1.4f, 1), V3(4, 1.8f, 3), STEEL);
}

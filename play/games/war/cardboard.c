// The town of Cardboard War, cut from boxes: houses with painted windows and paper roofs, and walls held up by tape.
#include "games/kit/walls.h"
#include "page.h"

#define TAPE 0xead9b0ffU

// Things stuck on one side of a wall, evenly. The wall's thickness hides the half of each that faces inwards.
static void add_along(Mesh *mesh, vec2s from, vec2s to, float spacing, Model *model) {
    int count = (int)(glms_vec2_distance(from, to) / spacing);
    for (int i = 0; i < count; i++) {
        vec2s at = glms_vec2_lerp(from, to, ((float)i + 0.5f) / (float)count);
        mesh_add(mesh, model, place_facing(V3(at.x, 0, at.y), V3(to.x - from.x, 0, to.y - from.y)), WHITE);
    }
}

static void painted_window(Mesh *mesh) {
    mesh_box(mesh, V3(0, 1.7f, 0), V3(1.3f, 1.3f, 0.06f), CREAM);
    mesh_box(mesh, V3(0, 1.7f, 0), V3(1, 1, 0.1f), GLASS);
}

static void strip_of_tape(Mesh *mesh) {
    mesh_box(mesh, V3(0, 1.1f, 0), V3(0.5f, 2.2f, 0.06f), TAPE);
}

static void add_paper_roof(Mesh *mesh, const WallShape *wall) {
    static const Colour papers[] = {TERRACOTTA, TEAL, STRAW, CREAM};
    Place whole = mesh->place;
    vec2s size = enter_wall(mesh, wall);
    mesh_taper(mesh, V3(0, wall->height, 0), size, V3(0, wall->height + 2.2f, 0), V2(size.x, 0), shaded(CARDBOARD, 0.95f));
    const vec2s fold[] = {V2(-size.y / 2 - 0.4f, -0.2f), V2(0, 2.2f), V2(size.y / 2 + 0.4f, -0.2f),
                          V2(size.y / 2 + 0.4f, -0.05f), V2(0, 2.4f), V2(-size.y / 2 - 0.4f, -0.05f)};
    mesh->place = place_yawed(place_moved(mesh->place, V3(0, wall->height, 0)), TURN / 4);
    mesh_extrude(mesh, fold, COUNT_OF(fold), -size.x / 2 - 0.3f, size.x / 2 + 0.3f, papers[wall->index % COUNT_OF(papers)]);
    mesh_cylinder(mesh, V3(1.4f, 1, 1.5f), V3(1.4f, 3.1f, 1.5f), 0.5f, 0.5f, 8, CARDBOARD);
    mesh->place = whole;
}

// A row of parcels, each a little askew.
static void add_parcels(Mesh *mesh, const WallShape *wall) {
    Place whole = mesh->place;
    vec2s size = enter_wall(mesh, wall);
    Place middle = mesh->place;
    int count = (int)(size.x / 1.7f);
    for (int i = 0; i < count; i++) {
        float length = size.x / (float)count, chance = scatter(wall->index * 16 + (uint32_t)i);
        vec3s box = V3(length - 0.1f, wall->height * (1 + 0.1f * chance), size.y);
        mesh->place = place_yawed(place_moved(middle, V3(((float)i + 0.5f) * length - size.x / 2, box.y / 2, 0)), 0.16f * chance - 0.08f);
        mesh_box(mesh, V3(0, 0, 0), box, shaded(CARDBOARD, 0.88f + 0.2f * chance));
        mesh_box(mesh, V3(0, 0, 0), V3(0.3f, box.y + 0.04f, box.z + 0.04f), TAPE);
    }
    mesh->place = whole;
}

// The mean thickness of a long wall, and about half the width of a square one.
static float thickness_of(const WallShape *wall) {
    float twice_area = 0, perimeter = 0;
    for (uint32_t i = 0; i < wall->count; i++) {
        vec2s from = wall->outline[i], to = wall->outline[(i + 1) % wall->count];
        twice_area += glms_vec2_cross(from, to);
        perimeter += glms_vec2_distance(from, to);
    }
    return fabsf(twice_area) / perimeter;
}

bool build_cardboard_wall(Mesh *mesh, const WallShape *wall) {
    if (wall->height == 0) return false;
    if (wall->height < 2.5f) {
        add_parcels(mesh, wall);
        return true;
    }
    bool is_house = thickness_of(wall) > 2;
    mesh_prism(mesh, wall->outline, wall->count, 0, wall->height, CARDBOARD);
    mesh_floor(mesh, wall->outline, wall->count, wall->height + 0.03f, is_house ? TERRACOTTA : shaded(CARDBOARD, 0.8f));
    for (uint32_t i = 0; i < wall->count; i++) {
        add_along(mesh, wall->outline[i], wall->outline[(i + 1) % wall->count], is_house ? 2.6f : 3.5f, is_house ? painted_window : strip_of_tape);
    }
    if (is_house && wall->count == 4) add_paper_roof(mesh, wall);
    return true;
}

// The town of Cardboard War, cut from boxes: houses with painted windows and paper roofs, and walls held up by tape.
#include "games/kit/decor.h"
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
    mesh_taper(mesh, V3(0, wall->height, 0), size, V3(0, wall->height + 2.2f, 0), V2(size.x, 0),
               shaded(CARDBOARD, 0.95f));
    const vec2s fold[] = {V2(-size.y / 2 - 0.4f, -0.2f), V2(0, 2.2f), V2(size.y / 2 + 0.4f, -0.2f),
                          V2(size.y / 2 + 0.4f, -0.05f), V2(0, 2.4f), V2(-size.y / 2 - 0.4f, -0.05f)};
    mesh->place = place_yawed(place_moved(mesh->place, V3(0, wall->height, 0)), TURN / 4);
    mesh_extrude(mesh, fold, COUNT_OF(fold), -size.x / 2 - 0.3f, size.x / 2 + 0.3f,
                 papers[wall->index % COUNT_OF(papers)]);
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
        mesh->place = place_yawed(place_moved(middle, V3(((float)i + 0.5f) * length - size.x / 2, box.y / 2, 0)),
                                  0.16f * chance - 0.08f);
        mesh_box(mesh, V3(0, 0, 0), box, shaded(CARDBOARD, 0.88f + 0.2f * chance));
        mesh_box(mesh, V3(0, 0, 0), V3(0.3f, box.y + 0.04f, box.z + 0.04f), TAPE);
    }
    mesh->place = whole;
}

static void add_sides(Mesh *mesh, const WallShape *wall, float spacing, Model *trim) {
    mesh_prism(mesh, wall->outline, wall->count, 0, wall->height, CARDBOARD);
    for (uint32_t i = 0; i < wall->count; i++)
        add_along(mesh, wall->outline[i], wall->outline[(i + 1) % wall->count], spacing, trim);
}

static void add_house(Mesh *mesh, const WallShape *wall) {
    add_sides(mesh, wall, 2.6f, painted_window);
    add_paper_roof(mesh, wall);
}

static bool is_broad(const WallShape *wall) {
    const vec2s *corners = wall->outline;
    return wall->count == 4 &&
           fminf(glms_vec2_distance(corners[0], corners[1]), glms_vec2_distance(corners[1], corners[2])) > 4;
}

bool build_cardboard_wall(Mesh *mesh, const WallShape *wall) {
    vec2s corners[2][4];
    WallShape wings[2];
    if (wall->height == 0) return false;
    if (wall->height < 2.5f) {
        add_parcels(mesh, wall);
    } else if (split_into_wings(wall, corners, wings)) {
        for (int i = 0; i < 2; i++) add_house(mesh, &wings[i]);
    } else if (is_broad(wall)) {
        add_house(mesh, wall);
    } else {
        add_sides(mesh, wall, 3.5f, strip_of_tape);
        mesh_floor(mesh, wall->outline, wall->count, wall->height + 0.03f, shaded(CARDBOARD, 0.8f));
    }
    return true;
}

static void pencil(Mesh *mesh) {
    mesh_cylinder(mesh, V3(-10, 0.8f, 0), V3(9, 0.8f, 0), 0.9f, 0.9f, 6, TINT);
    mesh_cone(mesh, V3(9, 0.8f, 0), V3(12.5f, 0.8f, 0), 0.9f, 6, SAND);
    mesh_cone(mesh, V3(11.4f, 0.8f, 0), V3(12.7f, 0.8f, 0), 0.32f, 6, CHARCOAL);
    mesh_cylinder(mesh, V3(-11.2f, 0.8f, 0), V3(-10, 0.8f, 0), 0.95f, 0.95f, 8, STEEL);
    mesh_cylinder(mesh, V3(-12.6f, 0.8f, 0), V3(-11.2f, 0.8f, 0), 0.85f, 0.85f, 8, PINK);
}

static void roll_of_tape(Mesh *mesh) {
    const vec2s profile[] = {V2(5, 0), V2(5, 3), V2(3.4f, 3), V2(3.4f, 0)};
    mesh_lathe(mesh, V3(0, 0, 0), profile, COUNT_OF(profile), 16, TAPE);
}

static void ruler(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.2f, 0), V3(31, 0.4f, 4), STRAW);
    for (int i = -15; i <= 15; i++) {
        float length = i % 5 ? 0.8f : 1.6f;
        mesh_box(mesh, V3((float)i, 0.4f, length / 2 - 2), V3(0.14f, 0.06f, length), CHARCOAL);
    }
}

static void paint_pot(Mesh *mesh) {
    const vec2s profile[] = {V2(2.8f, 0), V2(3.2f, 5), V2(2.8f, 5), V2(2.8f, 4.2f)};
    mesh_lathe(mesh, V3(0, 0, 0), profile, COUNT_OF(profile), 12, WHITE);
    mesh_cylinder(mesh, V3(0, 1.2f, 0), V3(0, 4.3f, 0), 2.95f, 3.2f, 12, TINT);
    mesh_cylinder(mesh, V3(0.5f, 4, 0), V3(4, 11, 1), 0.4f, 0.25f, 6, WOOD);
}

// From a base to each zone, as if in crayon.
static void roads(Mesh *mesh) {
    const vec2s to_the_mill[] = {V2(-45, 0), V2(-44, -10), V2(-37, -18), V2(-31, -18)};
    const vec2s to_the_market[] = {V2(-45, 0), V2(-43, 10), V2(-34, 8), V2(-21, 6.5f), V2(-11, 5.5f), V2(-5, 2.5f)};
    const vec2s between_them[] = {V2(-25, -14), V2(-22, -8.5f), V2(-11, -7.5f), V2(-4.5f, -3.5f)};
    add_track(mesh, to_the_mill, COUNT_OF(to_the_mill), 2.6f, SAND);
    add_track(mesh, to_the_market, COUNT_OF(to_the_market), 2.6f, SAND);
    add_track(mesh, between_them, COUNT_OF(between_them), 2.2f, SAND);
    add_track(mesh, &V2(-25, -19.5f), 1, 11, SAND);
    add_track(mesh, &V2(0, 0), 1, 14, SAND);
    add_paving(mesh, V2(-49.5f, -6), V2(-42, 6), PAINT_LEVEL + 0.015f, TINT);
}

// Each is a half turn from its twin, as the town is.
void draw_stationery(Draw *draw) {
    for (uint32_t team = 1; team <= 2; team++) {
        Place side = place_yawed(place_at(V3(0, 0, 0)), team == 1 ? 0 : TURN / 2);
        draw_model(draw, roads, side, blended(team_colour(team), WHITE, 0.5f));
        draw_model(draw, paint_pot, place_moved(side, V3(-56, 0, -8)), team_colour(team));
        draw_model(draw, pencil, place_yawed(place_moved(side, V3(-55, 0, 14)), 1.4f), team_colour(team));
        draw_model(draw, pencil, place_yawed(place_moved(side, V3(-30, 0, -34.5f)), 0.12f), team == 1 ? GOLD : GREEN);
        draw_model(draw, roll_of_tape, place_moved(side, V3(-6, 0, -37)), WHITE);
        draw_model(draw, ruler, place_yawed(place_moved(side, V3(26, 0, -35)), -0.08f), WHITE);
    }
}

#include "abbey.h"

#include "games/kit/decor.h"
#include "games/kit/walls.h"
#include "scenery/props.h"

#define LANE 0xa88f72ffU
#define FLAGSTONES 0x8590a8ffU

static void build_farmhouse(Mesh *mesh, const WallShape *wing) {
    Place whole = mesh->place;
    vec2s plan = enter_wall(mesh, wing);
    vec3s size = V3(plan.x, wing->height, plan.y);
    add_block(mesh, size, CREAM);
    add_windows(mesh, size);
    add_gabled_roof(mesh, size, CREAM, STRAW);
    mesh->place = whole;
}

bool build_abbey_wall(Mesh *mesh, const WallShape *wall) {
    static const Dressing village[] = {
        {{{70, 11}}, build_altar},        {{{66, 24.5f}}, build_herb_bed},  {{{66, 29.5f}}, build_herb_bed},
        {{{40, 11}}, build_woodpile},     {{{21, 22}}, build_well},         {{{28, 21}}, build_stall},
        {{{33, 41.5f}}, build_hedge},     {{{46, 40.5f}}, build_hedge},     {{{64, 42}}, build_haystack},
        {{{46.5f, 14.5f}}, build_column}, {{{55.5f, 14.5f}}, build_column}, {{{46.5f, 25.5f}}, build_column},
        {{{55.5f, 25.5f}}, build_column},
    };
    vec2s corners[2][4];
    WallShape wings[2];
    if (split_into_wings(wall, corners, wings)) {
        for (int i = 0; i < 2; i++) build_farmhouse(mesh, &wings[i]);
        return true;
    }
    return dress_wall(mesh, wall, village, COUNT_OF(village));
}

static void add_fence(Mesh *mesh, vec3s from, vec3s to) {
    int posts = (int)(glms_vec3_distance(from, to) / 2.4f);
    for (int i = 0; i <= posts; i++) {
        mesh_box(mesh, raised(glms_vec3_lerp(from, to, (float)i / (float)posts), 0.5f), V3(0.2f, 1.2f, 0.2f), WOOD);
    }
    for (int rail = 1; rail <= 2; rail++) {
        mesh_cylinder(mesh, raised(from, 0.42f * (float)rail), raised(to, 0.42f * (float)rail), 0.07f, 0.07f, 4, SAND);
    }
}

// A fence along the floor's edge, and a turret on each corner of the abbey.
static void add_boundary(Mesh *mesh) {
    const vec3s posts[] = {V3(72, 0, 5), V3(72, 0, 0), V3(0, 0, 0), V3(0, 0, 48), V3(72, 0, 48), V3(72, 0, 36)};
    for (uint32_t i = 1; i < COUNT_OF(posts); i++) add_fence(mesh, posts[i - 1], posts[i]);
    const vec3s towers[] = {V3(36, 0, 5), V3(36, 0, 36), V3(72.8f, 0, 5), V3(72.8f, 0, 36)};
    for (uint32_t i = 0; i < COUNT_OF(towers); i++) {
        vec3s base = raised(towers[i], 3.2f);
        const vec2s turret[] = {V2(0.3f, 0), V2(1.2f, 0.9f), V2(1.2f, 2.4f)};
        mesh_lathe(mesh, base, turret, COUNT_OF(turret), 8, ABBEY_STONE);
        mesh_cone(mesh, raised(base, 2.4f), raised(base, 4.6f), 1.5f, 8, BLUE);
    }
}

static void grounds(Mesh *mesh) {
    const vec2s high_street[] = {V2(1, 46),        V2(9, 41),  V2(11.5f, 31.5f), V2(17, 27),
                                 V2(24.5f, 25.5f), V2(31, 25), V2(35.5f, 20)};
    const vec2s to_the_inn[] = {V2(17, 27), V2(16, 19), V2(22.5f, 16.5f)};
    const vec2s to_the_south_gate[] = {V2(24.5f, 25.5f), V2(23, 36),    V2(27, 38.5f),
                                       V2(40, 38),       V2(53, 38.5f), V2(55, 36.5f)};
    add_track(mesh, high_street, COUNT_OF(high_street), 3, LANE);
    add_track(mesh, to_the_inn, COUNT_OF(to_the_inn), 2.2f, LANE);
    add_track(mesh, to_the_south_gate, COUNT_OF(to_the_south_gate), 2.4f, LANE);
    add_paving(mesh, V2(17.5f, 6.5f), V2(28.5f, 14.5f), PAINT_LEVEL, MOTTLED(WOOD)); // the inn
    // The cloister is paved round a lawn, in which the pond lies.
    const float level = PAINT_LEVEL + 0.008f;
    add_paving(mesh, V2(36.5f, 5.5f), V2(47.5f, 35.5f), level, MOTTLED(FLAGSTONES));
    add_paving(mesh, V2(55, 5.5f), V2(72, 35.5f), level, MOTTLED(FLAGSTONES));
    add_paving(mesh, V2(47.5f, 5.5f), V2(55, 15.5f), level, MOTTLED(FLAGSTONES));
    add_paving(mesh, V2(47.5f, 25), V2(55, 35.5f), level, MOTTLED(FLAGSTONES));
    add_paving(mesh, V2(62, 10.4f), V2(69, 12.6f), level + 0.012f, 0xb5404affU); // the chapel's carpet
    add_boundary(mesh);
    add_tufts(mesh, V2(0.5f, 0.5f), V2(35, 47.5f), 70);
    add_tufts(mesh, V2(36, 40), V2(71.5f, 47.5f), 20);
}

void draw_abbey(Draw *draw, float time) {
    static const vec2s torches[] = {{{35.8f, 17.7f}}, {{35.8f, 22.3f}}, {{52.7f, 36.2f}}, {{57.3f, 36.2f}},
                                    {{60.8f, 9.7f}},  {{60.8f, 13.3f}}, {{20.7f, 15.2f}}, {{24.3f, 15.2f}}};
    Weather *weather = draw_weather(draw);
    weather->sun = glms_vec3_normalize(V3(-0.5f, 0.64f, 0.58f));
    weather->sunlight = blended(weather->sunlight, ORANGE, 0.18f);
    weather->shade = blended(weather->shade, 0x5a4f9affU, 0.35f);
    draw_model(draw, grounds, place_at(V3(0, 0, 0)), WHITE);
    draw_torches(draw, torches, COUNT_OF(torches), time);
}

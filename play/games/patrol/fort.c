#include "fort.h"

#include "games/kit/decor.h"
#include "games/kit/walls.h"
#include "rules.h"

#define FORT V2(52, 34) // its far corner

bool build_fort_wall(Mesh *mesh, const WallShape *wall) {
    static const Dressing fort[] = {
        {{{26, 17}}, build_chest},       {{{5.5f, 5}}, build_crates}, {{{46.5f, 28}}, build_table},
        {{{26, 8}}, build_cart},         {{{4, 28}}, build_crates},   {{{21.5f, 30.5f}}, build_hedge},
        {{{30.5f, 30.5f}}, build_hedge},
    };
    return dress_wall(mesh, wall, fort, COUNT_OF(fort));
}

static void add_stakes(Mesh *mesh, vec2s from, vec2s to, float height) {
    uint32_t count = (uint32_t)(glms_vec2_distance(from, to) / 0.62f);
    for (uint32_t i = 0; i <= count; i++) {
        vec2s at = glms_vec2_lerp(from, to, (float)i / (float)count);
        float chance = scatter(i + count), top = height * (0.85f + 0.3f * chance);
        const vec2s profile[] = {V2(0.33f, -0.2f), V2(0.33f, top - 0.5f), V2(0, top)};
        mesh_lathe(mesh, V3(at.x, 0, at.y), profile, COUNT_OF(profile), 4, shaded(WOOD, 0.85f + 0.3f * chance));
    }
}

// The palisade is low on the camera's side.
static void grounds(Mesh *mesh) {
    vec2s low = V2(-0.35f, -0.35f), high = V2(FORT.x + 0.35f, FORT.y + 0.35f);
    add_stakes(mesh, low, V2(EXIT.x - 2.2f, low.y), 2.6f);
    add_stakes(mesh, low, V2(low.x, high.y), 2.2f);
    add_stakes(mesh, V2(high.x, low.y), high, 2.2f);
    add_stakes(mesh, V2(low.x, high.y), high, 1);
    add_tufts(mesh, V2(0.5f, 24), V2(39, 33.5f), 30);
    add_tufts(mesh, V2(13, 0.5f), V2(39, 7), 16);
    add_paving(mesh, V2(20.5f, 11.5f), V2(31.5f, 22.5f), PAINT_LEVEL, MOTTLED(0x8a4a56ffU)); // the keep
    add_paving(mesh, V2(0, 0), V2(11.5f, 11.5f), PAINT_LEVEL, MOTTLED(0x8a6a50ffU));         // the store
    add_paving(mesh, V2(40.5f, 22.5f), FORT, PAINT_LEVEL, MOTTLED(0x8a6a50ffU));             // the barracks
    add_paving(mesh, V2(39.6f, 4), V2(42.4f, 7), PAINT_LEVEL, WOOD);                         // the bridges
    add_paving(mesh, V2(46, 12.6f), V2(49, 15.4f), PAINT_LEVEL, WOOD);
    const vec2s way_out[] = {V2(EXIT.x, -2), V2(EXIT.x + 1, -12)};
    add_track(mesh, way_out, COUNT_OF(way_out), 2.6f, SAND);
}

static void gateway(Mesh *mesh) {
    for (int side = -1; side <= 1; side += 2) {
        mesh_box(mesh, V3(1.6f * (float)side, 1.7f, 0), V3(0.8f, 3.4f, 0.9f), MOTTLED(STONE));
        mesh_taper(mesh, V3(1.6f * (float)side, 3.4f, 0), V2(1.1f, 1.2f), V3(1.6f * (float)side, 4.2f, 0), V2(0, 0),
                   TINT);
    }
    mesh_box(mesh, V3(0, 3, 0), V3(2.4f, 0.5f, 0.7f), DARK_STONE);
}

static void portcullis(Mesh *mesh) {
    for (int i = -2; i <= 2; i++) mesh_box(mesh, V3(0.46f * (float)i, 1.4f, 0), V3(0.12f, 2.8f, 0.12f), CHARCOAL);
    for (int i = 1; i <= 3; i++) mesh_box(mesh, V3(0, 0.7f * (float)i, 0), V3(2.4f, 0.12f, 0.1f), CHARCOAL);
}

void draw_fort(Draw *draw, bool is_open, float time) {
    static const vec2s torches[] = {{{19.8f, 15.2f}}, {{19.8f, 18.8f}}, {{32.2f, 15.2f}}, {{32.2f, 18.8f}},
                                    {{3.7f, 12.2f}},  {{7.3f, 12.2f}},  {{39.8f, 27.7f}}, {{39.8f, 31.3f}}};
    draw_model(draw, grounds, place_at(V3(0, 0, 0)), WHITE);
    draw_torches(draw, torches, COUNT_OF(torches), time);
    Place gate = place_at(V3(EXIT.x, 0, -0.45f));
    draw_model(draw, gateway, gate, is_open ? GREEN : RED);
    if (!is_open) draw_model(draw, portcullis, gate, WHITE);
    if (is_open) draw_ring(draw, raised(EXIT, GROUND_LIFT), 1.2f + 0.1f * sinf(5 * time), 0.2f, 1, GREEN);
}

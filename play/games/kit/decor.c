#include "games/kit/decor.h"

// A disc at every point rounds its bends and ends.
void add_track(Mesh *mesh, const vec2s *points, uint32_t count, float width, Colour colour) {
    for (uint32_t i = 0; i < count; i++) {
        Place place = place_at(V3(points[i].x, PAINT_LEVEL, points[i].y));
        vec3s disc[16];
        for (int j = 0; j < 16; j++)
            disc[j] = place_point(place_yawed(place, TURN * (float)j / 16), V3(width / 2, 0, 0));
        mesh_face(mesh, disc, COUNT_OF(disc), colour);
        if (i == 0) continue;
        vec3s from = V3(points[i - 1].x, PAINT_LEVEL, points[i - 1].y), right = right_hand(heading_to(from, place.at));
        const vec3s strip[] = {stepped(from, right, width / 2), stepped(place.at, right, width / 2),
                               stepped(place.at, right, -width / 2), stepped(from, right, -width / 2)};
        mesh_face(mesh, strip, COUNT_OF(strip), colour);
    }
}

void add_paving(Mesh *mesh, vec2s low, vec2s high, float level, Colour colour) {
    const vec2s corners[] = {low, V2(low.x, high.y), high, V2(high.x, low.y)};
    mesh_floor(mesh, corners, COUNT_OF(corners), level, colour);
}

void add_tufts(Mesh *mesh, vec2s low, vec2s high, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        vec3s root = V3(glm_lerp(low.x, high.x, scatter(2 * i)), 0, glm_lerp(low.y, high.y, scatter(2 * i + 1)));
        for (int blade = -1; blade <= 1; blade++) {
            vec3s tip = glms_vec3_add(root, V3(0.26f * (float)blade, blade ? 0.3f : 0.45f, -0.1f));
            mesh_cone(mesh, root, tip, 0.1f, 3, blended(LEAF, GRASS, scatter(i + 777)));
        }
    }
}

static void torch(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0, 0), V3(0, 2, 0), 0.08f, 0.08f, 4, DARK_WOOD);
    mesh_cylinder(mesh, V3(0, 1.9f, 0), V3(0, 2.2f, 0), 0.12f, 0.3f, 6, CHARCOAL);
}

static void flame(Mesh *mesh) {
    const vec2s profile[] = {V2(0.18f, 0), V2(0.27f, 0.2f), V2(0.16f, 0.45f)};
    mesh_lathe(mesh, V3(0, 0, 0), profile, COUNT_OF(profile), 5, GLOWING(ORANGE));
    mesh_cone(mesh, V3(0, 0.4f, 0), V3(0.05f, 0.85f, 0), 0.19f, 5, GLOWING(GOLD));
}

void draw_torches(Draw *draw, const vec2s *points, uint32_t count, float time) {
    for (uint32_t i = 0; i < count; i++) {
        vec3s foot = V3(points[i].x, 0, points[i].y);
        float flicker = 1 + 0.12f * sinf(11 * time + foot.x) + 0.08f * sinf(17 * time + foot.z);
        draw_model(draw, torch, place_at(foot), WHITE);
        draw_model(draw, flame, place_stretched(place_yawed(place_at(raised(foot, 2.2f)), 3 * time), V3(1, flicker, 1)),
                   WHITE);
        draw_glow(draw, raised(foot, 2.5f), 1.1f * flicker, faded(ORANGE, 0.5f));
    }
}

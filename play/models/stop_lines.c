#include "models/stop_lines.h"

#include "stage/stage.h"

#define BARRIER_SECONDS 2.5f // to drop or rise
#define LEAST_DETAIL 2.5f    // points a metre
#define HEAD V3(0, 4.9f, -2.2f)

// These face the way that traffic goes, with the road on their left.
static void signal_post(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0, 0), V3(0, 5.3f, 0), 0.13f, 0.1f, 5, SLATE);
    mesh_box(mesh, V3(0, 5.2f, -1.1f), V3(0.14f, 0.14f, 2.2f), SLATE);
    mesh_box(mesh, HEAD, V3(0.36f, 1.6f, 0.6f), CHARCOAL);
}

static void crossing_post(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.6f, 0), V3(0.5f, 1.2f, 0.5f), STEEL);
    mesh_cylinder(mesh, V3(-0.4f, 0, 0.4f), V3(-0.4f, 3.8f, 0.4f), 0.08f, 0.08f, 4, WHITE);
    mesh_box(mesh, V3(-0.45f, 2.4f, 0.4f), V3(0.16f, 0.55f, 1.3f), CHARCOAL);
    Place whole = mesh->place;
    for (int side = -1; side <= 1; side += 2) {
        mesh->place = place_rolled(place_moved(whole, V3(-0.5f, 3.4f, 0.4f)), 0.6f * (float)side);
        mesh_box(mesh, V3(0, 0, 0), V3(0.06f, 0.22f, 1.6f), side < 0 ? WHITE : RED);
    }
    mesh->place = whole;
}

// A metre long, towards -Z.
static void boom(Mesh *mesh) {
    for (int i = 0; i < 6; i++) {
        mesh_box(mesh, V3(0, 0, -((float)i + 0.5f) / 6), V3(0.16f, 0.26f, 1.0f / 6), i % 2 ? WHITE : RED);
    }
}

static void lamp(Mesh *mesh) {
    mesh_cylinder(mesh, V3(-0.23f, 0, 0), V3(0.23f, 0, 0), 0.21f, 0.21f, 6, GLOWING_TINT);
}

static void draw_lamp(Draw *draw, Place place, Colour colour, bool is_lit) {
    draw_model(draw, lamp, place, is_lit ? colour : blended(CHARCOAL, colour, 0.15f));
    if (is_lit) draw_glow(draw, place.at, 0.9f, faded(colour, 0.8f));
}

static void draw_signal(Draw *draw, Place post, uint32_t light) {
    static const Colour colours[] = {0xff4035ffU, 0xffc230ffU, 0x35f07affU};
    bool is_lit[] = {light == 'r' || light == 'u', light == 'y' || light == 'u' || light == 'o',
                     light == 'G' || light == 'g' || light == 's'};
    draw_model(draw, signal_post, post, WHITE);
    for (int i = 0; i < 3; i++) {
        draw_lamp(draw, place_moved(post, raised(HEAD, 0.5f * (float)(1 - i))), colours[i], is_lit[i]);
    }
}

static void draw_barrier(Draw *draw, Place post, float length, float lowered, double time) {
    draw_model(draw, crossing_post, post, WHITE);
    Place hinge = place_rolled(place_moved(post, V3(0, 1.05f, 0)), 1.45f * (1 - glm_smooth(lowered)));
    draw_model(draw, boom, place_stretched(hinge, V3(1, 1, length)), WHITE);
    for (int i = 0; i < 2; i++) {
        bool is_lit = lowered > 0 && (int)(2 * time) % 2 == i;
        draw_lamp(draw, place_moved(post, V3(-0.45f, 2.4f, 0.05f + 0.7f * (float)i)), 0xff4035ffU, is_lit);
    }
}

// After a rewind or a load, barriers are at once where they should be.
static void follow_the_world(StopLines *stops, const Stage *stage) {
    uint32_t count = nfk_stop_line_list(stage->world, stops->lines.items, stops->lines.count, sizeof(nfk_stop_line));
    bool is_new = count != stops->lines.count;
    if (is_new) {
        LIST_RESIZE(&stops->lines, count);
        LIST_RESIZE(&stops->lowered, count);
        nfk_stop_line_list(stage->world, stops->lines.items, count, sizeof(nfk_stop_line));
    }
    float change = (float)(stage->time - stops->time) / BARRIER_SECONDS;
    stops->time = stage->time;
    for (uint32_t i = 0; i < count; i++) {
        float wanted = stops->lines.items[i].light == 'r' ? 1 : 0, *lowered = &stops->lowered.items[i];
        *lowered = is_new || change < 0 ? wanted : *lowered + glm_clamp(wanted - *lowered, -change, change);
    }
}

void draw_stop_lines(Stage *stage, Draw *draw) {
    StopLines *stops = &stage->stop_lines;
    follow_the_world(stops, stage);
    for (uint32_t i = 0; i < stops->lines.count; i++) {
        const nfk_stop_line *line = &stops->lines.items[i];
        vec3s kerb = stage_point(stage, line->kerb), inner = stage_point(stage, line->inner);
        if (draw_detail(draw, kerb, 8) < LEAST_DETAIL) continue;
        // Where traffic keeps left, the post is turned about.
        vec3s outwards = heading_to(inner, kerb);
        Place post = place_facing(stepped(kerb, outwards, 0.4f), glms_vec3_negate(right_hand(outwards)));
        if (line->is_level_crossing) {
            draw_barrier(draw, post, glms_vec3_distance(post.at, inner), stops->lowered.items[i], stage->time);
        } else {
            draw_signal(draw, post, line->light);
        }
    }
}

void stop_lines_free(StopLines *stop_lines) {
    LIST_FREE(&stop_lines->lines);
    LIST_FREE(&stop_lines->lowered);
}

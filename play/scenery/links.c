// Links as pads, arcs and ladders.
#include "scenery/fixtures.h"
#include "scenery/props.h"

#define ARC_PIECES 14
#define RUNG_SPACING 0.35f // metres

static void draw_ladder(Draw *draw, vec3s foot, vec3s head, Colour colour) {
    Place place = place_moved(place_facing(foot, heading_to(foot, head)), V3(0.4f, 0, 0));
    float height = head.y - foot.y + 0.6f;
    for (int side = -1; side <= 1; side += 2) {
        draw_model(draw, slab,
                   place_stretched(place_moved(place, V3(0, 0, 0.3f * (float)side)), V3(0.08f, height, 0.08f)), colour);
    }
    for (int rung = 1; rung < (int)fminf(height / RUNG_SPACING, 200); rung++) {
        Place at = place_moved(place, V3(0, RUNG_SPACING * (float)rung, 0));
        draw_model(draw, slab, place_stretched(at, V3(0.06f, 0.06f, 0.6f)), colour);
    }
}

// A pad at each end, and dashes that run from one to the other while it is on.
void draw_link(const Stage *stage, Draw *draw, const nfk_link_def *def) {
    static const Colour colours[] = {ORANGE, STRAW, TEAL, VIOLET};
    Colour colour = def->enabled ? colours[def->type % COUNT_OF(colours)] : DARK_STONE;
    vec3s ends[] = {stage_point(stage, def->from), stage_point(stage, def->to)};
    for (int i = 0; i < 2; i++) {
        draw_disc(draw, raised(ends[i], GROUND_LIFT), 0.8f, faded(colour, i == 0 || def->two_way ? 0.55f : 0.15f));
        draw_ring(draw, raised(ends[i], GROUND_LIFT), 0.8f, 0.14f, 1, colour);
        if (def->type == NFK_LINK_TELEPORTER && def->enabled)
            draw_glow(draw, raised(ends[i], 0.9f), 1.1f, faded(colour, 0.7f));
    }
    int lower = ends[1].y < ends[0].y;
    if (def->type == NFK_LINK_LADDER) draw_ladder(draw, ends[lower], ends[!lower], colour);
    float rise = def->type == NFK_LINK_JUMP ? 1.2f + 0.22f * glms_vec3_distance(ends[0], ends[1]) : 0.1f;
    float drift = def->enabled ? (float)fmod(1.5 * stage->time, 1) : 0;
    for (int i = 0; def->type != NFK_LINK_LADDER && i < ARC_PIECES; i++) {
        vec3s dash[2];
        for (int k = 0; k < 2; k++) {
            float share = fminf(((float)i + drift + 0.55f * (float)k) / ARC_PIECES, 1);
            dash[k] = raised(glms_vec3_lerp(ends[0], ends[1], share), GROUND_LIFT + 4 * rise * share * (1 - share));
        }
        draw_line(draw, dash[0], dash[1], 3, faded(colour, def->type == NFK_LINK_TELEPORTER ? 0.4f : 1));
    }
}

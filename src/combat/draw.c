// Debug drawing of zones and shots.
#include "combat/combat.h"

#define RING_SIDES 48

// The rim fills with the taker's colour as the capture goes on.
static void draw_zone(Canvas *canvas, const Zone *zone, double progress) {
    Vec2 turn = nf_direction(2 * PI / RING_SIDES);
    Vec2 spoke = {zone->radius, 0};
    for (int i = 0; i < RING_SIDES; i++, spoke = rotate(spoke, turn)) {
        Vec3 a = add3(zone->position, at_height(spoke, 0));
        Vec3 b = add3(zone->position, at_height(rotate(spoke, turn), 0));
        nf_draw_triangle(canvas, zone->position, a, b, team_colour(zone->team, 0x40));
        nf_draw_line(canvas, a, b, team_colour(i < progress * RING_SIDES ? zone->taker : zone->team, 0xff));
    }
}

void nf_combat_draw(Canvas *canvas, nfk_world *world) {
    if (!begin_layer(canvas, NFK_DRAW_COMBAT)) return;
    const Combat *combat = nf_combat_of(world);
    double step_seconds = nf_step_context(world).seconds;
    for (uint32_t i = 0; i < combat->zones.count; i++) {
        const Zone *zone = &combat->zones.items[i];
        draw_zone(canvas, zone, zone_progress(zone, step_seconds));
    }
    for (uint32_t i = 0; i < combat->shots.count; i++) {
        const Shot *shot = &combat->shots.items[i];
        nf_draw_line(canvas, shot->from, shot->to, team_colour(shot->team, 0xff));
        if (shot->range_left == 0 && shot->splash > 0)
            nf_draw_disc(canvas, shot->to, shot->splash, team_colour(shot->team, 0x50));
    }
}

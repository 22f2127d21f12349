// Debug drawing of agents, their paths, and whom they wait for.
#include "crowd/crowd.h"
#include "crowd/detail.h"

#define FACING_COLOUR 0x1b2430ffU
#define VELOCITY_COLOUR 0x1f9d55ffU
#define PATH_COLOUR 0xe07b22ffU
#define WAITING_COLOUR 0xd93a8cffU
#define DUTY_COLOUR 0x8b4fd9ffU
#define LANE_COLOUR 0x27b3c9ffU
#define REST_COLOUR 0x8a94a0ffU
#define STRANDED_COLOUR 0x7a4a21ffU
#define CORPSE_COLOUR 0x40404060U
#define LOW_DETAIL_MASK 0xffffff80U // half transparent
#define PLAYER_COLOUR 0x9b59d0ffU

static void draw_agent(Canvas *canvas, const Body *body, const Walker *walker) {
    static const uint32_t activity_colours[] = {
        [NFK_ACTIVITY_IDLE] = 0x8a94a0ffU,  [NFK_ACTIVITY_PLANNING] = 0xe5c037ffU, [NFK_ACTIVITY_WALKING] = 0x2f7fe0ffU,
        [NFK_ACTIVITY_STUCK] = 0xf0762affU, [NFK_ACTIVITY_ARRIVED] = 0x36b26bffU,  [NFK_ACTIVITY_NO_PATH] = 0xd93a3affU,
    };
    Vec3 feet = body->pose.position;
    bool is_player = walker->mover == NFK_MOVER_PLAYER;
    uint32_t colour = is_player ? PLAYER_COLOUR : activity_colours[walker->activity];
    if (is_waiting(&walker->claim) && walker->activity == NFK_ACTIVITY_WALKING) colour = WAITING_COLOUR;
    if (is_stranded(walker)) colour = STRANDED_COLOUR;
    if (body->turn) colour &= LOW_DETAIL_MASK;
    nf_draw_disc(canvas, feet, body->radius, body->dead ? CORPSE_COLOUR : colour);
    if (body->dead) return;
    nf_draw_line(canvas, feet, moved(feet, scale(widen(body->velocity), 0.5)), VELOCITY_COLOUR);
    nf_draw_line(canvas, feet, moved(feet, scale(body->pose.facing, body->radius)), FACING_COLOUR);
}

// Draws the mouth of the passage that an agent claims, and a line to the agent it waits for or to its rest place.
static void draw_giving_way(Canvas *canvas, const Entities *entities, const Body *body, const Walker *walker) {
    const PassageClaim *claim = &walker->claim;
    Vec3 feet = body->pose.position;
    uint32_t awaited = awaited_slot(entities, walker);
    if (awaited != NONE) nf_draw_line(canvas, feet, entities->bodies.items[awaited].pose.position, WAITING_COLOUR);
    if (is_off_route(walker))
        nf_draw_line(canvas, feet, at_height(metres_of(walker->duty.target), feet.y), DUTY_COLOUR);
    if (has_lane(walker))
        nf_draw_line(canvas, feet, moved(feet, scale(unit_of(walker->flow.lane), 4 * body->radius)), LANE_COLOUR);
    if (walker->rest.status == REST_DISPLACED || walker->rest.status == REST_RETURNING)
        nf_draw_line(canvas, feet, metres_of3(point3_at(walker->rest.place)), REST_COLOUR);
    if (claim->status == CLAIM_NONE || !is_under_way(walker)) return;
    Vec3 mouth = metres_of3(claim->mouth);
    Vec2 half = scale(left_of(inward_of(claim)), claim->gap / 2);
    Vec3 tip = moved(mouth, scale(inward_of(claim), body->radius));
    uint32_t colour = is_opposed(claim) ? WAITING_COLOUR : VELOCITY_COLOUR;
    nf_draw_line(canvas, moved(mouth, half), tip, colour);
    nf_draw_line(canvas, moved(mouth, scale(half, -1)), tip, colour);
}

static void draw_route(Canvas *canvas, const Routes *routes, Route route, Vec3 from) {
    for (uint32_t i = route.ahead; i != NONE; i = routes->points.items[i].next) {
        Vec3 to = metres_of3(routes->points.items[i].place);
        nf_draw_line(canvas, from, to, PATH_COLOUR);
        from = to;
    }
}

void nf_crowd_draw(Canvas *canvas, nfk_world *world) {
    CrowdStep step = nf_crowd_step(world);
    for (uint32_t slot = 0; slot < step.context.entities->bodies.count; slot++) {
        const Body *body = &step.context.entities->bodies.items[slot];
        const Walker *walker = &step.crowd->walkers.items[slot];
        if (!body->exists) continue;
        if (begin_layer(canvas, NFK_DRAW_PATHS)) {
            draw_route(canvas, &step.crowd->routes, walker->route, body->pose.position);
            draw_giving_way(canvas, step.context.entities, body, walker);
        }
        if (begin_layer(canvas, NFK_DRAW_AGENTS)) draw_agent(canvas, body, walker);
    }
    if (begin_layer(canvas, NFK_DRAW_INTERESTS)) nf_interests_draw(canvas, &step);
}

// How agents give way: they wait beside a passage, back away from a shove, and return to where they stood.
#include "crowd/passage/passage.h"

#define EASING_SECONDS 0.7      // in which a waiting agent closes on its place
#define SLACK 0.3               // radii from its place that are near enough
#define EXIT_STRIP_FORECOURTS 3 // the length of the strip that is left free for agents coming out
#define KEEP_RIGHT 1.0          // radii past the middle, within which an agent still waits on its own side
#define RETREAT_RADII 3         // that a shoved agent looks behind it
#define CALM_SECONDS 1.5        // since the last shove, before an agent returns
#define DISPLACED 0.25          // metres from its rest place that are worth walking back
#define FAR_RADII 3             // from its rest place, beyond which an agent returns even if the place is taken
#define PASSER_RADII 6          // a moving agent this near a rest place may still need the room

// The shortest move out of the forecourt and the exit strip in front of a mouth.
static Vec2 way_out_of_exit_strip(const PassageClaim *claim, Vec2 here, double radius) {
    Vec2 from_mouth = sub(here, metres_of(claim->mouth.at));
    Vec2 sideways = left_of(inward_of(claim));
    double back = -dot(from_mouth, inward_of(claim));
    double aside = dot(from_mouth, sideways);
    double forecourt = forecourt_of(claim, radius);
    if (back < -radius) return (Vec2){0};
    if (aside < -KEEP_RIGHT * radius) sideways = scale(sideways, -1);
    double fading = clamp(EXIT_STRIP_FORECOURTS - back / forecourt, 0, 1);
    double across = max_of(fading * (claim->gap / 2 + 2 * radius) - dot(from_mouth, sideways), 0) * fading;
    double outward = max_of(0.8 * forecourt - length(from_mouth), 0);
    return add(scale(sideways, across), scale(unit_or(from_mouth, sideways), outward));
}

Vec2 nf_crowd_wait(const Walker *walker, const Body *body, const Aim *aim, double pace) {
    const PassageClaim *claim = &walker->claim;
    NF_ASSERT(is_waiting(claim));
    double away = aim->left - claim->entry;
    if (away < -body->radius) return (Vec2){0}; // inside the passage, it backs out only when shoved
    Vec2 move = scale(aim->direction, clamp((away - claim->hold_off) / EASING_SECONDS, 0,
                                            pace + SLACK * body->radius / EASING_SECONDS));
    if (is_opposed(claim) && away < 2 * EXIT_STRIP_FORECOURTS * forecourt_of(claim, body->radius))
        move = add(move, scale(way_out_of_exit_strip(claim, metres_of(walker->location.at), body->radius),
                               1 / EASING_SECONDS));
    double speed = length(move) - SLACK * body->radius / EASING_SECONDS;
    return scale(unit_or(move, (Vec2){0}), clamp(speed, 0, walker->speed));
}

// The move that the walls allow an agent that tries to move by `way`.
static Vec2 room_towards(const Mesh *mesh, NavLocation from, Vec2 way) {
    Point to = point_of(add(metres_of(from.at), way));
    NavLocation end = from;
    if (!nf_walk(mesh, &end, to)) end = nf_slide(mesh, end, to);
    return metres_of(offset(from.at, end.at));
}

// With a wall behind it, the agent takes the most open direction, so that it backs round a bend and not into the
// corner.
Vec2 nf_crowd_retreat(const CrowdStep *step, const Walker *walker, const Body *body) {
    static const Vec2 turns[] = {{0.7071, 0.7071}, {0.7071, -0.7071}, {0, 1}, {0, -1}};
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Vec2 shove = widen(walker->avoidance.shove);
    Vec2 away = unit_or(shove, (Vec2){0});
    double stride = RETREAT_RADII * body->radius;
    Vec2 best = room_towards(mesh, walker->location, scale(away, stride));
    bool is_open = length(best) >= 0.9 * stride;
    for (size_t i = 0; i < COUNT_OF(turns) && !is_open; i++) {
        Vec2 way = room_towards(mesh, walker->location, scale(rotate(away, turns[i]), stride));
        if (length(way) + dot(way, away) / 2 > length(best) + dot(best, away) / 2) best = way;
    }
    return scale(unit_or(best, (Vec2){0}), min_of(length(shove), 1));
}

// An agent that was moved far goes back as near as it can, even if another agent now rests there.
static bool is_place_free(const CrowdStep *step, const Body *body, Vec2 place, bool is_far) {
    double reach = PASSER_RADII * body->radius + step->context.spatial->largest_radius;
    SpatialScan scan = scan_box(step->context.spatial, box_around(place, reach));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        const Body *other = &step->context.entities->bodies.items[step->context.spatial->slots.items[sorted]];
        if (other == body || other->dead || !share_storey(body, other)) continue;
        if (is_far && is_at_rest(other)) continue;
        double room = (is_at_rest(other) ? 0.9 : PASSER_RADII) * body->radius + other->radius;
        if (distance(place, ground_of(other->pose.position)) < room) return false;
    }
    return true;
}

// Among agents that were sent to the same goal, one place is as good as another, and returning would keep them all
// moving.
static bool shares_goal(const CrowdStep *step, const Walker *walker, double radius) {
    if (walker->activity != NFK_ACTIVITY_ARRIVED) return false;
    Vec2 place = metres_of(point3_at(walker->rest.place).at);
    SpatialScan scan = scan_box(step->context.spatial, box_around(place, PASSER_RADII * radius));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        const Walker *other = &step->crowd->walkers.items[step->context.spatial->slots.items[sorted]];
        if (other == walker || other->order.leader.id) continue; // another thread may be moving a follower's goal
        if (same_point3(other->order.goal, walker->order.goal)) return true;
    }
    return false;
}

void nf_crowd_keep_rest_place(const CrowdStep *step, uint32_t slot, Walker *walker) {
    NF_ASSERT(walker->route.ahead == NONE && walker->mesh != NONE);
    RestPlace *rest = &walker->rest;
    const Body *body = &step->context.entities->bodies.items[slot];
    if (walker->avoidance.shove_authority > 0 && rest->status == REST_NONE && walker->activity != NFK_ACTIVITY_PLANNING)
        *rest = (RestPlace){.place = whereabouts_of(point3_of(body->pose.position)), .status = REST_DISPLACED};
    if (rest->status != REST_DISPLACED || is_fixed(walker) || body->dead) return;
    if (walker->avoidance.calm_steps * step->context.seconds < CALM_SECONDS || !is_due_to_check(step, slot)) return;
    double away = distance(metres_of(point3_at(rest->place).at), metres_of(walker->location.at));
    if (away < DISPLACED || rest->tries == MAX_RETURNS || shares_goal(step, walker, body->radius)) {
        rest->status = REST_NONE;
    } else if (is_place_free(step, body, metres_of(point3_at(rest->place).at), away > FAR_RADII * body->radius)) {
        rest->status = REST_RETURNING;
        rest->tries++;
        walker->planning.need = NEED_PATH;
    }
}

uint32_t nf_crowd_delay(const Walker *walker, double step_seconds) {
    const PassageClaim *claim = &walker->claim;
    bool was_shoved = walker->avoidance.calm_steps * step_seconds < 0.5;
    if (is_fixed(walker)) return NFK_DELAY_NONE;
    if (walker->progress.is_blocked) return NFK_DELAY_BLOCKED;
    if (is_opposed(claim)) return NFK_DELAY_TURN;
    if (is_waiting(claim)) return NFK_DELAY_QUEUE;
    if (is_returning(walker)) return NFK_DELAY_RETURNING;
    if (was_shoved || walker->rest.status == REST_DISPLACED) return NFK_DELAY_GIVING_WAY;
    if (keeps_side(claim)) return NFK_DELAY_LANE;
    return is_under_way(walker) && walker->avoidance.frustration > HINDERED ? NFK_DELAY_CROWD : NFK_DELAY_NONE;
}

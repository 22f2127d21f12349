#include "crowd/follow/rest.h"

#include "crowd/follow/progress.h"
#include "nav/query/walk.h"

#define CALM_SECONDS 1.5 // since the last shove, before an agent returns; longer after each try
#define DISPLACED 0.25   // metres from its place that are worth walking back
#define MOVED_AWAY 0.5   // metres: an agent that is this far from its place without a shove was moved by the game
#define FAR_RADII 3      // from its place, beyond which an agent returns even if the place is taken
#define PASSER_RADII 6   // an agent with an order that is this near a place may still need the room
#define SHARING_RADII 6  // within which agents with one goal count as a cluster
#define ROOM_RADII 2     // of free ground towards its goal, into which an agent closes up

void nf_rest_note_shove(Walker *walker, const Body *body) {
    RestPlace *rest = &walker->rest;
    if (rest->status > REST_HOME || walker->order.is_crowded_out || walker->activity == NFK_ACTIVITY_PLANNING) return;
    if (rest->status == REST_NONE || distance3(rest_position(walker), body->pose.position) > MOVED_AWAY)
        rest->place = whereabouts_of(point3_of(body->pose.position));
    rest->status = REST_DISPLACED;
}

void nf_rest_forget_place(Walker *walker) {
    if (walker->activity != NFK_ACTIVITY_IDLE || is_returning(walker)) return;
    walker->rest = (RestPlace){0};
    walker->avoidance.calm_steps = 1; // so that this shove makes no new one
}

RestPlace nf_rest_after_walk(const Walker *walker, bool short_of_end) {
    uint8_t tries = (uint8_t)min_of(walker->rest.tries + 1, MAX_RETURN_TRIES);
    if (walker->rest.status == REST_RETURNING) return (RestPlace){walker->rest.place, tries, REST_DISPLACED};
    if (walker->rest.status == REST_CLOSING && short_of_end) return (RestPlace){.tries = tries};
    double left = distance_left(walker);
    bool is_on_goal =
        !short_of_end && !walker->order.leader.id && walker->route.point.next == NONE && left <= NEAR_GOAL;
    if (!is_on_goal) return (RestPlace){0};
    return (RestPlace){whereabouts_of(walker->route.point.place),
                       .status = left < DISPLACED ? REST_HOME : REST_DISPLACED};
}

static bool covers(const AvoidanceInput *other, Point3 place, const AvoidanceInput *own, double reach) {
    double y = to_metres(place.y);
    return other != own && y < other->top && y + (own->top - own->bottom) > other->bottom &&
           to_metres(units_between(place.at, (Point){other->x, other->z})) < reach + other->radius;
}

bool nf_rest_is_taken(const CrowdStep *step, uint32_t slot, Point3 place) {
    const SpatialIndex *spatial = step->context.spatial;
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    const Walker *walker = &step->crowd->walkers.items[slot];
    SpatialScan scan = scan_bodies(spatial, metres_of(place.at), own->radius);
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        const AvoidanceInput *other = &step->scratch->avoidance.inputs[sorted];
        uint32_t other_slot = spatial->slots.items[sorted];
        if (!covers(other, place, own, 0.95 * own->radius)) continue;
        if (is_unyielding(step, other_slot, walker)
                ? stands_firm(step, other_slot, walker)
                : !input_has_order(other) &&
                      (!input_is_displaced(other) || have_same_goal(walker, &step->crowd->walkers.items[other_slot])))
            return true;
    }
    return false;
}

// Whether an agent with an order is about to pass the place, or this agent.
static bool is_in_traffic(const CrowdStep *step, const AvoidanceInput *own, Point3 place) {
    double reach = PASSER_RADII * own->radius;
    SpatialScan scan = scan_bodies(step->context.spatial, metres_of(place.at), reach);
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        const AvoidanceInput *other = &step->scratch->avoidance.inputs[sorted];
        if (input_has_order(other) && role_of(other) >= ROLE_WALKS && covers(other, place, own, reach)) return true;
    }
    return false;
}

static bool shares_goal(const CrowdStep *step, const Walker *walker, double radius) {
    if (walker->activity != NFK_ACTIVITY_ARRIVED) return false;
    SpatialScan scan =
        scan_box(step->context.spatial, box_around(ground_of(rest_position(walker)), SHARING_RADII * radius));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        const Walker *other = &step->crowd->walkers.items[step->context.spatial->slots.items[sorted]];
        if (other != walker && have_same_goal(walker, other)) return true;
    }
    return false;
}

static void set_off(Walker *walker, RestStatus status) {
    if (walker->rest.tries == MAX_RETURN_TRIES) return;
    walker->rest.status = (uint8_t)status;
    walker->planning.need = NEED_PATH;
}

static void consider_returning(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    Point3 place = point3_at(walker->rest.place);
    double away = distance3(metres_of3(place), step->context.entities->bodies.items[slot].pose.position);
    if (away < DISPLACED) {
        walker->rest.status = REST_HOME;
    } else if (shares_goal(step, walker, own->radius)) {
        walker->rest = (RestPlace){0};
        walker->order.is_crowded_out = true;
    } else if (!is_in_traffic(step, own, place) &&
               (away > FAR_RADII * own->radius || !nf_rest_is_taken(step, slot, place))) {
        set_off(walker, REST_RETURNING);
    }
}

static bool is_stretch_free(const CrowdStep *step, const AvoidanceInput *own, Vec2 way) {
    Vec2 here = metres_of((Point){own->x, own->z});
    SpatialScan scan = scan_bodies(step->context.spatial, here, length(way) + own->radius);
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        const AvoidanceInput *other = &step->scratch->avoidance.inputs[sorted];
        Vec2 at = offset_between(own, other);
        double share = nearest_share(at, (Vec2){0}, way);
        if (share > 0 && distance(at, scale(way, share)) < own->radius + other->radius && can_touch(own, other))
            return false;
    }
    return true;
}

// Behind a wall there may be no free stretch to look at, so the agent then sets off only if its goal is free.
static void consider_closing_in(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const Body *bodies = step->context.entities->bodies.items;
    uint32_t leader = walker->order.leader.id ? slot_of(step->context.entities, walker->order.leader) : NONE;
    Vec2 way = metres_of(offset(walker->location.at, walker->order.goal.at));
    double room = length(way) - max_of(walker->planning.snap,
                                       stop_distance_of(move_settings_of(step->crowd, walker), walker, &bodies[slot],
                                                        leader == NONE ? NULL : &bodies[leader]));
    if (room <= max_of(NEAR_GOAL, bodies[slot].radius)) return;
    way = shorten_to(way, min_of(room, ROOM_RADII * bodies[slot].radius));
    NavLocation end = walker->location;
    if (!is_stretch_free(step, avoidance_input_of(step, slot), way)) return;
    if (nf_walk(&step->meshes->items[walker->mesh], &end, point_of(add(metres_of(end.at), way))) ||
        !nf_rest_is_taken(step, slot, walker->order.goal))
        set_off(walker, REST_CLOSING);
}

bool nf_rest_has_calmed(const CrowdStep *step, const Walker *walker) {
    return walker->avoidance.calm_steps * step->context.seconds >= CALM_SECONDS * (1 + walker->rest.tries);
}

bool nf_rest_awaits_room(const Walker *walker) {
    bool would_close_in =
        walker->order.is_crowded_out && walker->rest.status == REST_NONE && walker->activity == NFK_ACTIVITY_ARRIVED;
    return walker->speed > 0 && (walker->rest.status == REST_DISPLACED || would_close_in);
}

// Agents that go back to their places may displace each other, round and round. So each has only so many tries, until
// an agent with an order comes by.
void nf_rest_review(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    RestPlace *rest = &walker->rest;
    NF_ASSERT(walker->route.ahead == NONE && walker->mesh != NONE);
    bool is_shoved = !is_zero(walker->avoidance.shove);
    Point3 here = point3_of(step->context.entities->bodies.items[slot].pose.position);
    if (rest->tries > 0 && walker->avoidance.calm_steps <= step->check_period && is_in_traffic(step, own, here))
        rest->tries = 0;
    bool is_swept = rest->status == REST_DISPLACED && is_shoved && rest->tries == 0 &&
                    distance3(metres_of3(here), rest_position(walker)) > SWEPT_RADII * own->radius;
    if (is_swept && !shares_goal(step, walker, own->radius)) set_off(walker, REST_RETURNING);
    if (!nf_rest_has_calmed(step, walker) || !nf_rest_awaits_room(walker)) return;
    if (rest->status == REST_DISPLACED) {
        consider_returning(step, slot);
    } else {
        consider_closing_in(step, slot);
    }
}

// Where cars and pedestrians go: random destinations, checkpoints, a goal, a quarry, and the end of a trip.
#include "traffic/obstacles/obstacles.h"

#define GOAL_SEARCHES 4
#define GOAL_DRAWS 16
// Metres.
#define GOAL_MARGIN 2.0 // before a lane's end that count as reaching it, since a car may stop there
#define MIN_GOAL_LANE 6.0
#define MAX_STROLL 250.0
#define ONE_SIDE 1.0  // by which a point must be nearer to one side of a street to belong to it
#define OVERSHOOT 2.0 // by which a car may miss its stop, rather than go round again

static void fail_job(TrafficContext *context, Vehicle *vehicle, uint8_t cause) {
    if (!vehicle->has_failed) nf_post_traffic_event(context, vehicle, NFK_EVENT_NO_PATH, cause, vehicle->next);
    vehicle->has_failed = true;
}

static uint32_t last_road(const TrafficContext *context, const Vehicle *vehicle) {
    return route_at(context, vehicle, vehicle->route.count - 1);
}

static const Lane *kerb_lane(const TrafficContext *context, uint32_t road) {
    return lane_of(context, context->network->roads.items[road].lanes.first);
}

static RouteSearch search_between(const Vehicle *vehicle, uint32_t from, uint32_t to) {
    return (RouteSearch){.from = from, .to = to, .also_to = NONE, .users = vehicle->users};
}

// A pedestrian first looks within walking distance, so that its search costs the same in a town of any size.
static uint32_t draw_lane(const TrafficContext *context, const Indices *lanes, const Vehicle *vehicle, Vec3 here,
                          uint32_t draw) {
    if (draw >= GOAL_DRAWS) return lanes->items[draw - GOAL_DRAWS];
    if (vehicle->type == NFK_VEHICLE_CAR || draw >= GOAL_DRAWS / 2)
        return lanes->items[random_below(context->step.random, lanes->count)];
    // The two draws are separate statements, since compilers evaluate arguments in different orders.
    Vec2 way = nf_direction(random_between(context->step.random, -PI, PI));
    Vec2 away = scale(way, random_between(context->step.random, MIN_JOURNEY, MAX_STROLL));
    uint32_t lane = nf_lane_nearest(
        context->network, (LaneSearch){.point = moved(here, away), .users = vehicle->users, .reach = LANE_REACH});
    return lane != NONE && nf_lane_is_roamed(context->network, lane) ? lane : NONE;
}

// Draws lanes at random, and then goes through them all, so that a goal is found even if few lanes will do.
static bool find_roaming_goal(TrafficContext *context, const Vehicle *vehicle, uint32_t from, double min_distance) {
    const Indices *lanes =
        vehicle->type == NFK_VEHICLE_CAR ? &context->network->roaming_lanes : &context->network->roaming_pavements;
    uint32_t own = vehicle->driver.destination_lane;
    Vec3 here = nf_lane_point(context->network, own == NONE ? kerb_lane(context, from) : lane_of(context, own), 0);
    for (uint32_t i = 0, searches = 0; lanes->count && i < GOAL_DRAWS + lanes->count && searches < GOAL_SEARCHES; i++) {
        uint32_t index = draw_lane(context, lanes, vehicle, here, i);
        if (index == NONE) continue;
        const Lane *lane = lane_of(context, index);
        bool is_far = ground_distance(here, nf_lane_point(context->network, lane, 0)) >= min_distance;
        if (!is_far || lane_state(context, index)->closed || lane->road == from || is_barred(context, index)) continue;
        if (nf_route_search(context, search_between(vehicle, from, lane->road))) return true;
        searches++;
    }
    return false;
}

static bool roams(const TrafficContext *context, const Vehicle *vehicle) {
    return vehicle->job == NFK_JOB_ROAM || nf_awaits_quarry(context, vehicle);
}

bool nf_stops_at_goal(const TrafficContext *context, const Vehicle *vehicle) {
    if (!has_checkpoints(vehicle)) return false;
    if (vehicle->job == NFK_JOB_PURSUE)
        return !nf_quarry_in_traffic(context, vehicle) && !nf_awaits_quarry(context, vehicle);
    return vehicle->job == NFK_JOB_GOAL || is_stop(checkpoint_at(context, vehicle, vehicle->next));
}

// A car stops with its middle at the point, but clear of the junctions at both ends of the road.
double nf_goal_along(const TrafficContext *context, const Vehicle *vehicle, uint32_t road) {
    const Lane *lane = kerb_lane(context, road);
    double along = nf_lane_project(context->network, lane, point_at(context, vehicle, vehicle->next)).along;
    if (vehicle->type != NFK_VEHICLE_CAR || !nf_stops_at_goal(context, vehicle))
        return max_of(min_of(along, lane->length - GOAL_MARGIN), 0);
    return max_of(min_of(along + vehicle->length / 2, lane->length - 2 * STOP_SHORT), vehicle->length + STOP_SHORT);
}

static bool is_too_late(const TrafficContext *context, const Vehicle *vehicle, RouteStart start) {
    double goal = nf_goal_along(context, vehicle, start.road);
    if (vehicle->type != NFK_VEHICLE_CAR || !nf_stops_at_goal(context, vehicle))
        return goal < start.at - vehicle->length;
    if (!is_driving_car(vehicle) || start.road != route_at(context, vehicle, vehicle->leg))
        return goal + OVERSHOOT < start.at;
    double metres = nf_to_stop_line(context, vehicle) - destination_length(context, vehicle) + goal;
    return metres + OVERSHOOT < stopping_distance(vehicle->speed, vehicle->braking);
}

// The roads beside the vehicle's next point, one each way. Either may be NONE.
typedef struct {
    uint32_t near, far;
    bool wants_near; // the vehicle takes the far side only if it cannot reach the near one
} Sides;

static bool is_cut_off_by_obstacle(const TrafficContext *context, const Vehicle *vehicle, uint32_t road) {
    return road != NONE && nf_road_barred_at(context, road) < nf_goal_along(context, vehicle, road);
}

// A checkpoint is reached from either direction of its road, but an address and a trip's stop have a side.
static Sides sides_of_goal(const TrafficContext *context, const Vehicle *vehicle) {
    const Network *network = context->network;
    bool must_fit = vehicle->type == NFK_VEHICLE_CAR && nf_stops_at_goal(context, vehicle);
    LaneSearch near = {.point = point_at(context, vehicle, vehicle->next),
                       .users = vehicle->users,
                       .reach = LANE_REACH,
                       .min_length = must_fit ? vehicle->length + 4 * STOP_SHORT : MIN_GOAL_LANE};
    uint32_t lane = nf_lane_nearest(network, near);
    if (lane == NONE) return (Sides){NONE, NONE, false};
    const Lane *nearest = lane_of(context, lane);
    Projection foot = nf_lane_project(network, nearest, near.point);
    near.facing = scale(nf_lane_direction(network, nearest, foot.along), -1);
    near.reach = foot.distance + nearest->width * (network->roads.items[nearest->road].lanes.count + 0.5);
    uint32_t opposite = nf_lane_nearest(network, near);
    if (opposite == NONE) return (Sides){nearest->road, NONE, false};

    Sides sides = {nearest->road, lane_of(context, opposite)->road, false};
    bool has_side =
        vehicle->job != NFK_JOB_SHUTTLE && vehicle->job != NFK_JOB_CIRCUIT && !vehicle->orders.quarry_is_agent;
    sides.wants_near = has_side && nf_lane_project(network, lane_of(context, opposite), near.point).distance >
                                       foot.distance + ONE_SIDE;
    return sides;
}

// A point beyond a barricade may be reached from the street's other end.
static bool search_to_free_side(TrafficContext *context, const Vehicle *vehicle, RouteStart start, RouteSearch search,
                                Sides sides) {
    bool is_near_cut = is_cut_off_by_obstacle(context, vehicle, sides.near);
    if (sides.far == NONE || is_near_cut == is_cut_off_by_obstacle(context, vehicle, sides.far)) return false;
    search.to = is_near_cut ? sides.far : sides.near;
    double barred_at = nf_road_barred_at(context, start.road);
    return nf_route_search(context, search) && nf_found_route_is_free(context, vehicle) &&
           (context->scratch->found.count == 1 || barred_at < start.at || barred_at == INFINITY);
}

static uint8_t search_to_point(TrafficContext *context, const Vehicle *vehicle, RouteStart start) {
    Sides sides = sides_of_goal(context, vehicle);
    if (sides.near == NONE) return NFK_CAUSE_OFF_MESH;
    RouteSearch search = search_between(vehicle, start.road, sides.near);
    search.must_move = is_too_late(context, vehicle, start);
    if (search_to_free_side(context, vehicle, start, search, sides)) return NFK_CAUSE_NONE;
    if (sides.wants_near && nf_route_search(context, search)) return NFK_CAUSE_NONE;
    search.also_to = sides.far;
    return nf_route_search(context, search) ? NFK_CAUSE_NONE : NFK_CAUSE_UNREACHABLE;
}

RouteStart nf_route_start(const TrafficContext *context, const Vehicle *vehicle) {
    bool is_on_it = vehicle->stage == STAGE_PARKED || vehicle->lane == vehicle->driver.destination_lane;
    return (RouteStart){route_at(context, vehicle, vehicle->leg), is_on_it ? vehicle->at : 0};
}

// A bus whose stops all lie on lanes that must drain would otherwise never leave them, nor would two cars that
// pursue each other there.
static bool leads_into_works(const TrafficContext *context) {
    const Indices *found = &context->scratch->found;
    uint32_t lane = context->network->roads.items[found->items[found->count - 1]].lanes.first;
    return found->count > 1 && lane_state(context, lane)->closed & CLOSED_FOR_WORKS;
}

uint8_t nf_job_search(TrafficContext *context, const Vehicle *vehicle, RouteStart start) {
    if (roams(context, vehicle))
        return find_roaming_goal(context, vehicle, start.road, MIN_JOURNEY) ? NFK_CAUSE_NONE : NFK_CAUSE_NO_DESTINATION;
    const Vehicle *quarry = nf_quarry_in_traffic(context, vehicle);
    uint32_t end = vehicle->orders.last_road != NONE ? vehicle->orders.last_road : last_road(context, vehicle);
    RouteSearch search = search_between(vehicle, start.road, quarry ? route_at(context, quarry, quarry->leg) : end);
    search.must_move = quarry && nf_route_start(context, quarry).at < start.at - vehicle->length;
    if (quarry || !has_checkpoints(vehicle)) {
        bool is_found = nf_route_search(context, search) && !(quarry && leads_into_works(context));
        return is_found ? NFK_CAUSE_NONE : NFK_CAUSE_UNREACHABLE;
    }
    uint8_t cause = search_to_point(context, vehicle, start);
    return cause == NFK_CAUSE_NONE && leads_into_works(context) ? NFK_CAUSE_UNREACHABLE : cause;
}

static void note_route_end(const TrafficContext *context, Vehicle *vehicle) {
    if (has_checkpoints(vehicle)) {
        vehicle->driver.goal_at = nf_goal_along(context, vehicle, last_road(context, vehicle));
    } else {
        vehicle->orders.last_road = NONE;
    }
}

void nf_job_adopt(TrafficContext *context, Vehicle *vehicle) {
    nf_route_adopt(context, vehicle);
    note_route_end(context, vehicle);
}

// Lengthens a fixed route to its next stop, or to its end. Returns false if the stop is not on it.
static bool extend_fixed_route(TrafficContext *context, Vehicle *car) {
    uint32_t more = car->orders.roads_beyond;
    if (more == 0 || car->driver.goal_at >= 0) return false;
    if (has_checkpoints(car)) {
        const uint32_t *roads = &context->traffic->route_pool.items[car->route.first + car->route.count - 1];
        uint32_t road = sides_of_goal(context, car).near;
        more = is_too_late(context, car, nf_route_start(context, car));
        while (more <= car->orders.roads_beyond && roads[more] != road) more++;
        if (more > car->orders.roads_beyond) return false;
    }
    car->route.count += more;
    car->orders.roads_beyond -= more;
    note_route_end(context, car);
    nf_choose_lane_and_exit(context, car);
    return true;
}

// A roaming vehicle whose route is cut off keeps its goal if it can. If it drew a new one each time, it could circle
// for good among lanes that have to drain.
static bool keeps_roaming_goal(TrafficContext *context, const Vehicle *vehicle, uint32_t from) {
    if (!roams(context, vehicle) || vehicle->leg + 1 == vehicle->route.count) return false;
    uint32_t goal = last_road(context, vehicle);
    return goal != from && !lane_state(context, context->network->roads.items[goal].lanes.first)->closed &&
           nf_route_search(context, search_between(vehicle, from, goal));
}

bool nf_job_search_nearby(TrafficContext *context, const Vehicle *vehicle, uint32_t from) {
    if (!roams(context, vehicle)) return false;
    RouteSearch round_trip = search_between(vehicle, from, from);
    round_trip.must_move = true;
    return find_roaming_goal(context, vehicle, from, 0) ||
           (!lane_state(context, context->network->roads.items[from].lanes.first)->closed &&
            nf_route_search(context, round_trip));
}

// If no goal is far enough away, a roaming vehicle reports that and takes a near one, so as not to block the road.
void nf_job_plan(TrafficContext *context, Vehicle *vehicle) {
    if (extend_fixed_route(context, vehicle)) return;
    RouteStart start = nf_route_start(context, vehicle);
    uint8_t cause =
        keeps_roaming_goal(context, vehicle, start.road) ? NFK_CAUSE_NONE : nf_job_search(context, vehicle, start);
    if (cause == NFK_CAUSE_NONE) {
        nf_job_adopt(context, vehicle);
        return;
    }
    fail_job(context, vehicle, cause);
    if (nf_job_search_nearby(context, vehicle, start.road)) nf_route_adopt(context, vehicle);
    vehicle->has_failed = true;
}

void nf_route_cut(const TrafficContext *context, Vehicle *vehicle) {
    if (is_trip(vehicle) && vehicle->orders.last_road == NONE) vehicle->orders.last_road = last_road(context, vehicle);
    vehicle->route.count = vehicle->leg + 1;
    vehicle->orders.roads_beyond = 0;
    vehicle->driver.goal_at = -1;
    vehicle->driver.exit = NONE;
    if (is_on_lane(vehicle)) nf_choose_lane_and_exit(context, vehicle);
    note_duties(vehicle);
}

void nf_route_hold_back(const TrafficContext *context, Vehicle *car) {
    uint32_t beyond = car->route.count - car->leg - 1;
    nf_route_cut(context, car);
    if (car->job == NFK_JOB_ROUTE) car->orders.roads_beyond = beyond;
}

void nf_job_reach(TrafficContext *context, Vehicle *vehicle) {
    NF_ASSERT(has_checkpoints(vehicle));
    if (vehicle->job >= NFK_JOB_GOAL) {
        nf_post_traffic_event(context, vehicle, NFK_EVENT_ARRIVED, NFK_CAUSE_NONE, 0);
        vehicle->orders.leave_at = FOR_GOOD;
        return;
    }
    uint32_t last = vehicle->points.count - 1;
    nf_post_traffic_event(context, vehicle, NFK_EVENT_CHECKPOINT, NFK_CAUSE_NONE, vehicle->next);
    nf_begin_rest(context, vehicle, checkpoint_at(context, vehicle, vehicle->next));
    if (vehicle->job == NFK_JOB_SHUTTLE && vehicle->next == (vehicle->returning ? 0 : last))
        vehicle->returning = !vehicle->returning;
    vehicle->next = vehicle->returning ? vehicle->next - 1 : vehicle->next + 1;
    if (vehicle->job == NFK_JOB_CIRCUIT) vehicle->next %= last + 1;
    vehicle->driver.goal_at = -1;
}

static bool is_closed_ahead(const TrafficContext *context, const Vehicle *vehicle) {
    for (uint32_t leg = vehicle->leg + 1; leg < vehicle->route.count; leg++) {
        Span lanes = context->network->roads.items[route_at(context, vehicle, leg)].lanes;
        bool is_open = false;
        for (uint32_t i = lanes.first; i < lanes.first + lanes.count; i++) {
            is_open = is_open || (lane_of(context, i)->users & vehicle->users && !lane_state(context, i)->closed);
        }
        if (!is_open) return true;
    }
    return false;
}

// A car that stops at its point reaches it in duties.c, once it stands. A pedestrian first gets out of the road.
static bool passes_point(const TrafficContext *context, const Vehicle *vehicle) {
    const Driver *driver = &vehicle->driver;
    if (!has_checkpoints(vehicle) || vehicle->job == NFK_JOB_PURSUE || vehicle->leg + 1 < vehicle->route.count ||
        vehicle->lane != driver->destination_lane || driver->goal_at < 0)
        return false;
    if (nf_stops_at_goal(context, vehicle) &&
        (vehicle->type == NFK_VEHICLE_CAR || vehicle->claims != NONE || !is_on_footway(context, vehicle)))
        return false;
    return vehicle->at >= min_of(driver->goal_at, lane_of(context, vehicle->lane)->length - GOAL_MARGIN);
}

// A negative `goal_at` means that the route to the next checkpoint has yet to be found.
static bool needs_goal(const Vehicle *vehicle) {
    if (has_checkpoints(vehicle)) return vehicle->driver.goal_at < 0;
    return vehicle->job == NFK_JOB_ROAM ? vehicle->leg + 1 == vehicle->route.count : vehicle->orders.last_road != NONE;
}

void nf_job_step(TrafficContext *context, Vehicle *vehicle) {
    NF_ASSERT(is_on_lane(vehicle));
    Driver *driver = &vehicle->driver;
    if (vehicle->job == NFK_JOB_PURSUE && nf_pursuit_aim(context, vehicle)) driver->goal_at = -1;
    if (passes_point(context, vehicle)) nf_job_reach(context, vehicle);
    bool is_due = falls_due(context, vehicle->slot, JOB_RETRY), is_last_leg = vehicle->leg + 1 == vehicle->route.count;
    bool is_cut_off = !is_last_leg && (driver->exit == NONE || (is_due && is_closed_ahead(context, vehicle)));
    if (!is_cut_off && !needs_goal(vehicle)) return;
    if (!(vehicle->has_failed ? is_due && spend_retry(context) : nf_route_spend_search(context))) return;
    bool is_detour = is_cut_off && is_closed_ahead(context, vehicle);
    nf_job_plan(context, vehicle);
    if (is_cut_off && !vehicle->has_failed) {
        if (is_detour && !is_closed_ahead(context, vehicle))
            nf_post_traffic_event(context, vehicle, NFK_EVENT_REROUTED, NFK_CAUSE_CLOSED, 0);
        vehicle->has_failed = driver->exit == NONE && vehicle->leg + 1 < vehicle->route.count; // it must change lane
    }
    note_duties(vehicle);
}

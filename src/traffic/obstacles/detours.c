// What the cars before an obstacle do about it, and which lanes routes should avoid.
#include "traffic/obstacles/obstacles.h"
#include "traffic/pedestrian/pedestrian.h"

// Seconds.
#define HESITATION 2.0 // before a car passes someone who stands still, or turns away from what cannot be passed
#define GIVING_UP 20.0 // of standing, after which a car takes it that the way will stay shut
#define INTERVAL 1.0
#define PASSING_COST 10.0
#define BARRED_COST 1e4 // more than any way round

#define APPROACH 10.0 // metres before it must brake, from which a car looks for a way past

// Another lane of the same road that is clear from one place to another, or NONE. It is the nearest inwards, if any.
static uint32_t clear_lane(const TrafficContext *context, const Vehicle *car, uint32_t lane, LaneStretch stretch) {
    Span lanes = context->network->roads.items[lane_of(context, lane)->road].lanes;
    for (uint32_t i = 1; i < 2 * lanes.count; i++) {
        uint32_t other = i % 2 ? lane + (i + 1) / 2 : lane - i / 2;
        if (other - lanes.first >= lanes.count || !(lane_of(context, other)->users & car->users)) continue;
        if (!lane_state(context, other)->closed &&
            !nf_mark_within(context, other, stretch, car->width, OBSTACLE_STANDING))
            return other;
    }
    return NONE;
}

static bool can_be_passed(const TrafficContext *context, const Vehicle *car, const LaneObstacle *obstacle) {
    const Lane *lane = lane_of(context, obstacle->lane);
    if (is_connector(lane)) return false;
    Span lanes = context->network->roads.items[lane->road].lanes;
    LaneStretch row = {obstacle->along - STAND_OFF - car->length, nf_end_of_row(context, car, obstacle, 0)};
    if (clear_lane(context, car, obstacle->lane, row) != NONE) return true;
    uint32_t inner = lanes.first + lanes.count - 1;
    double side = inward_side(context);
    LaneStretch crossing = {row.begin, obstacle->along - STAND_OFF + OBSTACLE_GAP};
    return row.begin >= 0 && !nf_mark_on_line(context, inner, crossing, car->width, OBSTACLE_STANDING, side) &&
           nf_road_allows_pass(context, car, inner, row.begin, nf_end_of_row(context, car, obstacle, side));
}

// What only stands there counts once a car has waited long for it.
static bool is_lasting(const TrafficContext *context, const LaneObstacle *obstacle) {
    if (obstacle->kind == OBSTACLE_FIXED) return true;
    const Lane *lane = lane_of(context, obstacle->lane);
    uint32_t behind = is_connector(lane) ? lane_state(context, lane->from)->first
                                         : nf_lane_gap(context, obstacle->lane, obstacle->along).behind;
    return behind != NONE && seconds_stood(context, node_car(context, behind)) > GIVING_UP;
}

// `passable` is the last row that was found to be no bar, whose obstacles need no second look.
static bool bars_lane(const TrafficContext *context, const Vehicle *car, const LaneObstacle *obstacle,
                      LaneStretch *passable) {
    if (obstacle->kind < OBSTACLE_STANDING || within(obstacle->along, passable->begin, passable->end)) return false;
    if (is_footway(lane_of(context, obstacle->lane))) return nf_bars_footway(context, obstacle);
    if (!is_in_way(obstacle, car->width) || !is_lasting(context, obstacle)) return false;
    if (!can_be_passed(context, car, obstacle)) return true;
    *passable = (LaneStretch){obstacle->along, nf_end_of_row(context, car, obstacle, 0)};
    return false;
}

// The answer is for a car or pedestrian of the usual size, so that it can be kept for the step.
double nf_lane_barred_at(const TrafficContext *context, uint32_t lane) {
    if (!context->has_obstructions || !has_marks(context, lane)) return INFINITY;
    LaneScratch *note = &context->scratch->lanes.items[lane];
    if (note->barred_stamp == context->scratch->stamp) return note->barred_at;
    Vehicle car = nf_default_vehicle(NFK_VEHICLE_CAR);
    car.users = lane_of(context, lane)->users;
    note->barred_stamp = context->scratch->stamp;
    note->barred_at = INFINITY;
    LaneStretch passable = {INFINITY, INFINITY};
    for (const LaneObstacle *obstacle = first_mark(context, lane); obstacle; obstacle = next_mark(context, obstacle)) {
        if (obstacle->along < note->barred_at && bars_lane(context, &car, obstacle, &passable))
            note->barred_at = (float)obstacle->along;
    }
    return note->barred_at;
}

// A lane that is closed is no way past.
double nf_road_barred_at(const TrafficContext *context, uint32_t road) {
    Span lanes = context->network->roads.items[road].lanes;
    double farthest = -INFINITY;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count && farthest < INFINITY; lane++) {
        double along = nf_lane_barred_at(context, lane);
        if (along < INFINITY || !lane_state(context, lane)->closed) farthest = max_of(farthest, along);
    }
    return farthest == -INFINITY ? INFINITY : farthest;
}

double nf_obstacle_cost(const TrafficContext *context, uint32_t connector) {
    uint32_t to = lane_of(context, connector)->to;
    if (is_barred(context, connector) || is_barred(context, to)) return BARRED_COST;
    bool must_pass = nf_mark_within(context, to, (LaneStretch){0, INFINITY}, 0, OBSTACLE_FIXED) != NULL;
    return must_pass && !is_footway(lane_of(context, to)) ? PASSING_COST : 0;
}

static bool is_turn_barred(const TrafficContext *context, uint32_t from, uint32_t to) {
    Span lanes = context->network->roads.items[from].lanes;
    bool is_any_barred = false;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        Span exits = lane_of(context, lane)->exits;
        for (uint32_t i = 0; i < exits.count; i++) {
            uint32_t connector = connector_in(context->network, exits, i);
            if (road_after(context->network, connector) != to) continue;
            if (!is_barred(context, connector)) return false;
            is_any_barred = true;
        }
    }
    return is_any_barred;
}

// A car whose goal is just beyond an obstacle stops behind that.
static bool are_free(const TrafficContext *context, const Vehicle *car, const uint32_t *roads, uint32_t count) {
    double near_enough = car->type == NFK_VEHICLE_CAR ? car->length + STAND_OFF : 0;
    for (uint32_t i = 1; i < count; i++) {
        double barred_at = nf_road_barred_at(context, roads[i]);
        bool ends_before = barred_at < INFINITY && i + 1 == count && has_checkpoints(car) &&
                           nf_goal_along(context, car, roads[i]) < barred_at + near_enough;
        if ((barred_at < INFINITY && !ends_before) || is_turn_barred(context, roads[i - 1], roads[i])) return false;
    }
    return true;
}

bool nf_found_route_is_free(const TrafficContext *context, const Vehicle *car) {
    return are_free(context, car, context->scratch->found.items, context->scratch->found.count);
}

static void note_reroute(TrafficContext *context, const Vehicle *car) {
    nf_post_traffic_event(context, car, NFK_EVENT_REROUTED, NFK_CAUSE_BLOCKED, 0);
}

static bool can_reroute(const Vehicle *vehicle) {
    if (!is_on_lane(vehicle)) return false;
    if (vehicle->type == NFK_VEHICLE_CAR) return !vehicle->driver.finishing;
    return vehicle->claims == NONE && !is_away(vehicle) && vehicle->wait != NFK_WAIT_DEAD;
}

// Each car and pedestrian looks along its route once in a while. It keeps a barred route if there is no better.
void nf_reroute_early(TrafficContext *context) {
    if (!context->has_obstructions) return;
    Fleet fleet = fleet_of(context);
    uint32_t period = steps_in(context, JOB_RETRY);
    for (uint32_t place = (uint32_t)(context->step.number % period); place < fleet.count; place += period) {
        Vehicle *car = moving_at(fleet, place);
        if (!can_reroute(car)) continue;
        const uint32_t *ahead = &context->traffic->route_pool.items[car->route.first + car->leg];
        if (are_free(context, car, ahead, car->route.count - car->leg) || !nf_route_spend_search(context)) continue;
        if (nf_job_search(context, car, nf_route_start(context, car)) != NFK_CAUSE_NONE ||
            !nf_found_route_is_free(context, car))
            continue;
        nf_job_adopt(context, car);
        note_reroute(context, car);
    }
}

static bool may_manoeuvre(const Vehicle *car) {
    return car->claims == NONE && car->driver.aside == 0 && !is_passing(car) && !car->driver.finishing && !car->is_new;
}

// A car that cannot turn into an obstructed lane takes any other turn, even if it must come back. Otherwise it would
// hold up cars that are not going that way. If there is none, it turns round in the end, and this returns true.
static bool divert(TrafficContext *context, uint32_t connector) {
    uint32_t first = lane_state(context, lane_of(context, connector)->from)->first;
    Vehicle *car = first == NONE || first % 2 ? NULL : node_car(context, first);
    if (!car || car->driver.exit != connector || car->refusal != NFK_WAIT_NO_ROOM ||
        seconds_stood(context, car) < GIVING_UP || !falls_due(context, car->slot, INTERVAL))
        return false;
    RouteSearch search = nf_other_way(context, car);
    if (!nf_route_spend_search(context)) return false;
    if (nf_route_search(context, search) && !is_turn_barred(context, search.from, context->scratch->found.items[1])) {
        nf_route_adopt(context, car);
        note_reroute(context, car);
        return false;
    }
    return seconds_stood(context, car) > 2 * GIVING_UP && may_manoeuvre(car) &&
           !nf_fits_before_obstacles(context, car, connector) && nf_try_turning(context, car);
}

// Returns whether the car has begun to pass or turn.
static bool get_past(TrafficContext *context, Vehicle *car, const LaneObstacle *obstacle) {
    double stood = seconds_stood(context, car);
    bool is_near = obstacle->along - car->at < asking_distance(context, car) + APPROACH;
    bool stays = obstacle->kind == OBSTACLE_FIXED || (obstacle->kind == OBSTACLE_STANDING && stood > HESITATION);
    bool is_quarry = car->job == NFK_JOB_PURSUE && obstacle->who == car->orders.quarry &&
                     obstacle->is_agent == car->orders.quarry_is_agent;
    if (is_quarry || (car->at + nf_to_stop(context, car) < far_side(obstacle) + car->length)) return false;
    LaneStretch row = {car->at - car->length, nf_end_of_row(context, car, obstacle, 0)};
    uint32_t clear = clear_lane(context, car, car->lane, row);
    if (clear != NONE || nf_lane_beside(context, car, 1) != NONE) {
        int shift = clear < car->lane ? -1 : 1;
        if (is_near && !nf_try_changing_lane(context, car, shift))
            ask_to_merge(context, merging_of(car, nf_lane_beside(context, car, shift)));
        return false;
    }
    if (is_near && (stays || car->is_emergency) && nf_try_passing(context, car, obstacle)) return true;
    if (!stays || car->speed >= AT_REST || stood < HESITATION || !falls_due(context, car->slot, INTERVAL)) return false;
    bool is_hopeless = obstacle->kind == OBSTACLE_FIXED && !can_be_passed(context, car, obstacle);
    return (is_hopeless || stood > 2 * GIVING_UP) && nf_try_turning(context, car);
}

// One car of a lane may begin a manoeuvre in a step, since the marks have room for no more.
static void serve_lane(TrafficContext *context, uint32_t index) {
    const Lane *lane = lane_of(context, index);
    if (is_connector(lane) && divert(context, index)) return;
    for (uint32_t i = 0; i < lane->entries.count; i++) {
        if (divert(context, connector_in(context->network, lane->entries, i))) return;
    }
    for (const LaneObstacle *mark = first_mark(context, index); mark; mark = next_mark(context, mark)) {
        if (mark->kind >= OBSTACLE_STANDING && is_in_way(mark, LANE_WIDTH / 2)) nf_keep_clear(context, mark);
    }
    for (uint32_t node = lane_state(context, index)->first, behind; node != NONE; node = behind) {
        Vehicle *car = node_car(context, node);
        behind = neighbours_of(context, node)->behind;
        if (node % 2 || !may_manoeuvre(car)) continue;
        const LaneObstacle *obstacle = nf_obstacle_ahead(context, car, index, car->at);
        if (obstacle && may_stay(obstacle) && get_past(context, car, obstacle)) return;
    }
}

void nf_detours_step(TrafficContext *context) {
    if (!context->has_obstructions) return;
    const Indices *obstructed = &context->scratch->obstructed;
    for (uint32_t i = 0; i < obstructed->count; i++) serve_lane(context, obstructed->items[i]);
}

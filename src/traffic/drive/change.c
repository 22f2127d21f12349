// Lane changes, to follow the route and to overtake. A car belongs to its new lane at once and drifts across to it.
// Until it is across, its shadow keeps its place in the old lane.
#include "traffic/obstacles/obstacles.h"

// Seconds.
#define URGENT_INTERVAL 0.15
#define MIN_DRIFT_TIME 1.2
#define BRAKING_ASKED 0.4 // the share of a car's braking that a change may force on it or on the car behind

#define WORTH_PASSING 2.0   // metres a second that overtaking must gain
#define WORTH_QUEUEING 14.0 // metres by which another lane's queue must be shorter
#define SLOWEST_DRIFT 0.7   // metres a second sideways
#define FASTEST_DRIFT 1.3

static bool can_follow(const TrafficContext *context, const Vehicle *car, const Vehicle *leader, double gap) {
    double slowed = car->speed - BRAKING_ASKED * car->braking;
    return gap >= min_of(car->gap, 1) + 0.2 * car->speed &&
           following_speed(context, car, leader, gap, max_of(slowed, 0)) >= slowed;
}

// Checks the cars that have claimed a turn into this lane, which will come up behind. A car without a claim can stop at
// its own line.
static bool is_clear_of_arrivals(const TrafficContext *context, const Vehicle *car, const Lane *lane, double along) {
    for (uint32_t i = 0; i < lane->entries.count; i++) {
        uint32_t index = connector_in(context->network, lane->entries, i);
        const Lane *connector = lane_of(context, index);
        for (const Claim *claim = claim_at(context, lane_state(context, index)->claims); claim;
             claim = claim_at(context, claim->next_on_lane)) {
            const Vehicle *other = vehicle_at(context, claim->slot);
            double front = progress_of(context, claim) - connector->length;
            if (front > 0 || other->type != NFK_VEHICLE_CAR) continue;
            bool passes_through = other->driver.destination_lane != connector->to || other->driver.finishing;
            if (passes_through || !can_follow(context, other, car, along - car->length - front)) return false;
        }
        if (along >= car->length) continue;
        // The car's tail would stand in the junction.
        uint32_t waiting = lane_state(context, connector->from)->first;
        double behind = along + connector->length + lane_of(context, connector->from)->length - car->length;
        if (waiting != NONE &&
            !can_follow(context, node_car(context, waiting), car, behind - node_at(context, waiting)))
            return false;
        for (uint32_t j = 0; j < connector->conflicts.count; j++) {
            if (lane_state(context, context->network->conflicts.items[connector->conflicts.first + j].foe)->claims !=
                NONE)
                return false;
        }
    }
    return true;
}

static bool is_clear_of_leaving_tails(const TrafficContext *context, const Vehicle *car, const Lane *lane,
                                      double along) {
    for (uint32_t i = 0; i < lane->exits.count; i++) {
        const Claim *claim =
            claim_at(context, lane_state(context, connector_in(context->network, lane->exits, i))->claims);
        for (; claim; claim = claim_at(context, claim->next_on_lane)) {
            const Vehicle *other = vehicle_at(context, claim->slot);
            double progress = progress_of(context, claim), gap = lane->length + progress - other->length - along;
            if (other->type == NFK_VEHICLE_CAR && progress > 0 && !can_follow(context, car, other, gap)) return false;
        }
    }
    return true;
}

bool nf_gap_is_safe(const TrafficContext *context, const Vehicle *car, uint32_t lane, double along) {
    NF_ASSERT(!is_connector(lane_of(context, lane)));
    if (!nf_is_clear_of_obstacles(context, car, lane, along)) return false;
    Neighbours gap = nf_lane_gap(context, lane, along);
    if (gap.ahead == NONE) {
        if (!is_clear_of_leaving_tails(context, car, lane_of(context, lane), along)) return false;
    } else {
        const Vehicle *leader = node_car(context, gap.ahead);
        if (!can_follow(context, car, leader, node_at(context, gap.ahead) - leader->length - along)) return false;
    }
    if (gap.behind != NONE &&
        !can_follow(context, node_car(context, gap.behind), car, along - car->length - node_at(context, gap.behind)))
        return false;
    // No car may get in front of a car that already has its claim on the next junction.
    while (gap.behind != NONE && gap.behind % 2) gap.behind = neighbours_of(context, gap.behind)->behind;
    if (gap.behind == NONE) return is_clear_of_arrivals(context, car, lane_of(context, lane), along);
    const Driver *follower = &node_car(context, gap.behind)->driver;
    return follower->destination_lane == lane && !follower->finishing;
}

// The lane on one side of `own`, if the car is allowed to use it; otherwise NONE.
static uint32_t usable_beside(const TrafficContext *context, const Vehicle *car, uint32_t own, int shift) {
    uint32_t lane = shift > 0 ? own + 1 : own - 1;
    if (lane >= context->network->lanes.count || lane_of(context, lane)->road != lane_of(context, own)->road)
        return NONE;
    return lane_of(context, lane)->users & car->users ? lane : NONE;
}

uint32_t nf_lane_beside(const TrafficContext *context, const Vehicle *car, int shift) {
    uint32_t lane = usable_beside(context, car, car->lane, shift);
    return lane != NONE && !lane_state(context, lane)->closed ? lane : NONE;
}

// Most attempts to change lane fail because another car is alongside, and this test needs no geometry. Distances along
// two lanes of a road agree to within the difference in their lengths.
static bool is_alongside_another(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    double doubt = fabs(lane_of(context, lane)->length - car->driver.lane_length) + 0.01;
    Neighbours gap = nf_lane_gap(context, lane, car->at);
    if (gap.behind != NONE && node_at(context, gap.behind) > car->at - car->length + doubt) return true;
    return gap.ahead != NONE && node_at(context, gap.ahead) - node_car(context, gap.ahead)->length < car->at - doubt;
}

// Metres of its lane that a car needs ahead of it to change lane.
static double room_needed(const Vehicle *car) {
    return max_of(stopping_distance(car->speed, car->braking), car->speed * MIN_DRIFT_TIME) + STOP_SHORT / 2;
}

static bool is_worth_trying(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    return car->driver.lane_length - car->at >= room_needed(car) && nf_has_room(context, car, lane) &&
           !is_alongside_another(context, car, lane);
}

static Projection place_beside(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    Vec3 front = nf_lane_point(context->network, lane_of(context, car->lane), car->at);
    return nf_lane_project(context->network, lane_of(context, lane), front);
}

static bool has_gap(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    const Lane *old = lane_of(context, car->lane), *next = lane_of(context, lane);
    Projection foot = place_beside(context, car, lane);
    if (foot.along < car->length || next->length - foot.along < room_needed(car) ||
        foot.distance > old->width + next->width ||
        nf_mark_on_line(context, car->lane, crossing_stretch(car), car->width, OBSTACLE_MOVING, -foot.aside))
        return false;
    return nf_gap_is_safe(context, car, lane, foot.along) && !nf_would_fill_ring(context, car, lane);
}

static void change_to(TrafficContext *context, Vehicle *car, uint32_t lane) {
    NF_ASSERT(car->claims == NONE && lane_of(context, lane)->road == lane_of(context, car->lane)->road);
    Projection foot = place_beside(context, car, lane);
    uint32_t node = 2 * car->slot;
    nf_lane_leave(context, car->lane, node);
    car->driver.shadow_lane = car->lane;
    car->driver.shadow_lead = car->at - foot.along;
    car->driver.aside = foot.aside;
    car->at = foot.along;
    car->refusal = NFK_WAIT_NONE;
    nf_car_join(context, car, lane);
    nf_lane_enter(context, car->driver.shadow_lane, node + 1);
    nf_set_destination_lane(context, car, lane, false);
    nf_choose_lane_and_exit(context, car);
}

bool nf_try_changing_lane(TrafficContext *context, Vehicle *car, int shift) {
    if (car->claims != NONE || car->driver.aside != 0 || car->driver.finishing || is_passing(car) ||
        car->at < car->length)
        return false;
    uint32_t lane = nf_lane_beside(context, car, shift);
    if (lane == NONE || !is_worth_trying(context, car, lane) || !has_gap(context, car, lane)) return false;
    change_to(context, car, lane);
    return true;
}

// Whether the car would soon have to change back. What stands beyond its stop does not count.
static bool has_obstacle(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    const LaneObstacle *obstacle = nf_obstacle_ahead(context, car, lane, car->at);
    return obstacle &&
           obstacle->along - car->at < min_of(asking_distance(context, car) + MERGING, nf_to_stop(context, car));
}

// Whether the lane beside would let the car go faster, or has a shorter queue.
static bool is_better(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    if (has_obstacle(context, car, lane)) return false;
    if (car->wait == NFK_WAIT_OBSTACLE) return true;
    uint32_t own = car->driver.nodes[0].ahead, beside = nf_lane_gap(context, lane, car->at).ahead;
    if (own == NONE) return false;
    if (beside == NONE) return true;
    const Vehicle *leader = node_car(context, own), *other = node_car(context, beside);
    double further = node_at(context, beside) - node_at(context, own);
    return further + WORTH_QUEUEING / WORTH_PASSING * (other->speed - leader->speed) > WORTH_QUEUEING;
}

static uint32_t lane_to_overtake_by(const TrafficContext *context, const Vehicle *car) {
    bool is_held = car->wait == NFK_WAIT_FOLLOWING || car->wait == NFK_WAIT_OBSTACLE;
    if (!is_held || car->speed > min_of(car->top_speed, lane_of(context, car->lane)->speed) - WORTH_PASSING)
        return NONE;
    bool has_time = car->driver.lane_length - car->at > 150 || car->wait == NFK_WAIT_OBSTACLE;
    for (int shift = 1; shift >= -1; shift -= 2) {
        uint32_t lane = nf_lane_beside(context, car, shift);
        if (lane == NONE || !is_better(context, car, lane) || !is_worth_trying(context, car, lane)) continue;
        if ((has_time || nf_lane_suits_route(context, car, lane)) && has_gap(context, car, lane)) return lane;
    }
    return NONE;
}

void nf_note_merge_lane(const TrafficContext *context, Vehicle *car) {
    const Driver *driver = &car->driver;
    bool would_swerve =
        driver->shift && driver->exit != NONE && lane_of(context, driver->exit)->kind == CONNECTOR_SWERVE;
    car->merge_lane = would_swerve ? usable_beside(context, car, driver->destination_lane, driver->shift) : NONE;
}

uint32_t nf_lane_to_change_to(const TrafficContext *context, const Vehicle *car) {
    const Driver *driver = &car->driver;
    if (car->claims != NONE || driver->aside != 0 || driver->finishing || car->at < car->length ||
        !falls_due(context, car->slot, driver->shift ? URGENT_INTERVAL : OVERTAKING_INTERVAL))
        return NONE;
    if (!driver->shift) return lane_to_overtake_by(context, car);
    uint32_t lane = nf_lane_beside(context, car, driver->shift);
    if (lane == NONE || has_obstacle(context, car, lane) || !is_worth_trying(context, car, lane)) return NONE;
    // Far from the junction, a car does not pull back in behind the vehicle that it is overtaking.
    uint32_t ahead = lane_of(context, lane)->length - car->at < 100 ? NONE : nf_lane_gap(context, lane, car->at).ahead;
    bool is_passing =
        ahead != NONE && node_at(context, ahead) - car->at < 50 && node_car(context, ahead)->top_speed < car->speed;
    return !is_passing && has_gap(context, car, lane) ? lane : NONE;
}

void nf_lane_change(TrafficContext *context, Vehicle *car) {
    uint32_t lane = nf_lane_to_change_to(context, car);
    if (lane != NONE) change_to(context, car, lane);
}

// A car moves more sharply if it must, to be across by the lane's end.
void nf_drift(const TrafficContext *context, Vehicle *car) {
    if (is_passing(car) || nf_agent_is_at_flank(context, car, car->lane, -car->driver.aside)) return;
    Driver *driver = &car->driver;
    double left = max_of(driver->lane_length - car->at, 1), away = fabs(driver->aside);
    double speed = max_of(clamp(0.3 * car->speed, SLOWEST_DRIFT, FASTEST_DRIFT), away * car->speed / left);
    away -= speed * context->step.seconds;
    driver->aside = away <= 0 ? 0 : copysign(away, driver->aside);
}

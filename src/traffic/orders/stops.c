// Standing at a stop, and setting off again.
#include "traffic/obstacles/obstacles.h"

void nf_begin_rest(const TrafficContext *context, Vehicle *vehicle, const Checkpoint *checkpoint) {
    if (is_stop(checkpoint)) vehicle->orders.leave_at = max_of(context->time + checkpoint->wait, checkpoint->until);
}

static bool is_resting(const TrafficContext *context, const Vehicle *vehicle) {
    return context->time + SOON < vehicle->orders.leave_at;
}

bool nf_keeps_resting(const TrafficContext *context, Vehicle *vehicle) {
    if (!is_resting(context, vehicle)) {
        if (vehicle->orders.leave_at > 0) vehicle->steps_stood = 0; // a rest does not count towards being stuck
        vehicle->orders.leave_at = 0;
        return false;
    }
    set_wait(vehicle, vehicle->orders.leave_at == FOR_GOOD ? NFK_WAIT_PARKED : NFK_WAIT_CHECKPOINT, 0);
    vehicle->speed = 0;
    return true;
}

double nf_first_stopping_place(const TrafficContext *context, const Vehicle *car) {
    if (car->lane != car->driver.destination_lane) return 0;
    double along = nf_booked_up_to(context, car->lane, car->at) - car->gap + STOP_SHORT, between = car->length;
    for (uint32_t node = car->driver.nodes[0].behind; node != NONE && context->traffic->may_have_passers;
         node = neighbours_of(context, node)->behind) {
        const Vehicle *other = node_car(context, node);
        if (is_passing(other)) along = max_of(along, other->manoeuvre.until + between);
        between += other->length + other->gap;
    }
    return min_of(along, car->driver.lane_length - 2 * STOP_SHORT);
}

double nf_to_stop(const TrafficContext *context, const Vehicle *car) {
    if (car->leg + 1 < car->route.count || car->driver.goal_at < 0 || !nf_stops_at_goal(context, car)) return INFINITY;
    double along = max_of(car->driver.goal_at, nf_first_stopping_place(context, car));
    return nf_to_stop_line(context, car) - max_of(destination_length(context, car) - along, 2 * STOP_SHORT);
}

void nf_announce_stop(TrafficContext *context, const Vehicle *car) {
    if (nf_to_stop(context, car) == INFINITY) return;
    LaneScratch *note = &context->scratch->lanes.items[car->driver.destination_lane];
    double along = max_of(car->driver.goal_at, nf_first_stopping_place(context, car));
    if (note->stop_stamp == context->scratch->stamp && note->stop_at < along) return;
    note->stop_stamp = context->scratch->stamp;
    note->stop_at = (float)along;
}

bool nf_reserve_parking(TrafficContext *context) {
    bool has_room = nf_reserve_free_pose(context);
    context->step.out_of_memory |= !has_room;
    return has_room;
}

bool nf_may_park(TrafficContext *context, const Vehicle *car) {
    return car->claims == NONE && car->driver.aside == 0 && !car->driver.finishing &&
           !nf_passer_over(context, car->lane, (LaneStretch){car->at - car->length, car->at}) &&
           nf_reserve_parking(context);
}

void nf_car_park(TrafficContext *context, Vehicle *car, uint8_t wait) {
    NF_ASSERT(is_driving_car(car) && car->claims == NONE && car->driver.aside == 0);
    VehiclePose pose = nf_vehicle_pose(context, car, 0, 0);
    nf_take_off_network(context, car);
    nf_free_pose_add(context, car, (FreePose){.position = pose.position, .facing = pose.facing, .pitch = pose.pitch});
    car->stage = STAGE_PARKED;
    car->speed = 0;
    car->has_hit = false;
    refuse(car, NFK_WAIT_NONE, NULL);
    set_wait(car, wait, 0);
}

// Cars behind have been stopping for it as an obstacle, so it needs no gap, and its room was never theirs to book.
void nf_car_unpark(TrafficContext *context, Vehicle *car, uint32_t lane, double along) {
    NF_ASSERT(car->stage == STAGE_PARKED);
    if (lane_of(context, lane)->road != route_at(context, car, car->leg)) {
        nf_route_cut(context, car);
        context->traffic->route_pool.items[car->route.first + car->leg] = lane_of(context, lane)->road;
    }
    nf_free_pose_drop(context, car);
    car->stage = STAGE_DRIVING;
    car->speed = 0;
    car->steps_stood = 0;
    car->orders.leave_at = 0;
    car->manoeuvre = (Manoeuvre){.oncoming = NONE};
    set_wait(car, NFK_WAIT_NONE, 0);
    nf_car_place(context, car, lane, along);
}

// Inverts the easing of pose.c, by bisection.
double nf_aside_for(const Lane *lane, double metres) {
    double width = max_of(lane->width, 1), low = 0, high = 1;
    if (fabs(metres) >= width) return metres;
    for (int i = 0; i < 12; i++) {
        double share = (low + high) / 2;
        *(width * share * share * (3 - 2 * share) < fabs(metres) ? &low : &high) = share;
    }
    return copysign(low * width, metres);
}

static bool finds_route(TrafficContext *context, const Vehicle *car) {
    if (!falls_due(context, car->slot, JOB_RETRY) || !spend_retry(context)) return false;
    RouteStart start = nf_route_start(context, car);
    return nf_job_search(context, car, start) == NFK_CAUSE_NONE || nf_job_search_nearby(context, car, start.road);
}

void nf_parked_step(TrafficContext *context, Vehicle *car) {
    car->steps_stood++;
    if (car->job == NFK_JOB_PURSUE && nf_pursuit_aim(context, car)) {
        if (is_resting(context, car)) car->steps_stood = 0;
        car->orders.leave_at = 0;
        car->driver.goal_at = -1;
    }
    if (car->wait == NFK_WAIT_MAKING_WAY && !nf_siren_is_behind(context, car)) car->orders.leave_at = 0;
    if (is_resting(context, car)) return;
    if (car->lane == NONE) {
        nf_rejoin(context, car);
        return;
    }
    if (car->wait == NFK_WAIT_NO_ROUTE && !finds_route(context, car)) return;
    car->has_failed = false;
    const Vehicle *passer = nf_passer_to_await(context, car);
    if (passer) {
        set_wait(car, NFK_WAIT_GIVING_WAY, id_of(passer));
    } else {
        nf_car_unpark(context, car, car->lane, car->at);
    }
}

// Standing at a stop, and setting off again.
#include "traffic/obstacles/obstacles.h"

#define REJOIN_REACH 5.0 // metres within which a parked car whose road has changed finds a lane

void nf_begin_rest(const TrafficContext *context, Vehicle *vehicle, const Checkpoint *checkpoint) {
    if (is_stop(checkpoint)) vehicle->orders.leave_at = max_of(context->time + checkpoint->wait, checkpoint->until);
}

static bool is_resting(const TrafficContext *context, const Vehicle *vehicle) {
    return context->time + SOON < vehicle->orders.leave_at;
}

bool nf_keeps_resting(const TrafficContext *context, Vehicle *vehicle) {
    if (!is_resting(context, vehicle)) return false;
    set_wait(vehicle, vehicle->orders.leave_at == FOR_GOOD ? NFK_WAIT_PARKED : NFK_WAIT_CHECKPOINT, 0);
    vehicle->speed = 0;
    return true;
}

double nf_to_stop(const TrafficContext *context, const Vehicle *car) {
    if (car->leg + 1 < car->route.count || car->driver.goal_at < 0 || !nf_stops_at_goal(context, car)) return INFINITY;
    return nf_to_stop_line(context, car) -
           max_of(destination_length(context, car) - car->driver.goal_at, 2 * STOP_SHORT);
}

bool nf_reserve_parking(TrafficContext *context) {
    bool has_room = nf_reserve_free_pose(context);
    context->step.out_of_memory |= !has_room;
    return has_room;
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

// The car's lane went in a change of the roads, so it needs a gap on whichever lane now runs under it.
static void rejoin(TrafficContext *context, Vehicle *car) {
    const FreePose *pose = free_pose_of(context, car);
    LaneSearch near = {pose->position, pose->facing, car->users, REJOIN_REACH, car->length + 1};
    uint32_t index = nf_lane_nearest(context->network, near);
    const Lane *lane = index == NONE ? NULL : lane_of(context, index);
    Projection foot = lane ? nf_lane_project(context->network, lane, pose->position) : (Projection){0};
    double along = foot.along + car->length / 2;
    if (!lane || along < car->length || along > lane->length) {
        if (!car->has_failed) nf_post_traffic_event(context, car, NFK_EVENT_NO_PATH, NFK_CAUSE_OFF_MESH, car->next);
        car->has_failed = true;
        set_wait(car, NFK_WAIT_NO_ROUTE, 0);
    } else if (nf_gap_is_safe(context, car, index, along)) {
        car->driver.aside = nf_aside_for(lane, foot.aside);
        nf_car_unpark(context, car, index, along);
    }
}

static bool finds_route(TrafficContext *context, const Vehicle *car) {
    return falls_due(context, car->slot, JOB_RETRY) && nf_route_spend_search(context) &&
           nf_job_search(context, car, nf_route_start(context, car)) == NFK_CAUSE_NONE;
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
        if (falls_due(context, car->slot, JOB_RETRY)) rejoin(context, car);
        return;
    }
    if (car->wait == NFK_WAIT_NO_ROUTE && !finds_route(context, car)) return;
    car->has_failed = false;
    const Vehicle *passer = nf_passer_over(context, car->lane, (LaneStretch){car->at - car->length, car->at});
    if (passer) {
        set_wait(car, NFK_WAIT_GIVING_WAY, id_of(passer));
    } else {
        nf_car_unpark(context, car, car->lane, car->at);
    }
}

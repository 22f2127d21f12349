// The API by which a game steers traffic: closing lanes, holding signals, driving cars and keeping a density.
#include "base/tasks.h"
#include "traffic/api/checks.h"
#include "traffic/obstacles/obstacles.h"

#define RELEASE_REACH 5.0 // metres
#define ALIGNED 0.97      // the cosine between a car and a lane that it can drive straight off along

nfk_status nfk_lane_near(nfk_world *world, nfk_vec3 point, uint32_t users, uint32_t *lane) {
    REQUIRE_WORLD(world);
    REQUIRE_GIVEN(nf_error_of(world), lane);
    LaneSearch near = {.users = users, .reach = LANE_REACH};
    TRY(nf_take_road_point(nf_api(world), "the point", point, &near.point));
    *lane = nf_lane_nearest(nf_network_of(world), near);
    return *lane != NONE ? NFK_OK
                         : FAIL(nf_error_of(world), NFK_NOT_FOUND, "there is no such lane within %d m", LANE_REACH);
}

nfk_status nfk_lane_close(nfk_world *world, uint32_t lane, uint32_t closed) {
    REQUIRE_WORLD(world);
    TrafficContext context = nf_traffic_context(world);
    if (lane >= context.network->lanes.count)
        return FAIL(nf_error_of(world), NFK_NOT_FOUND, "there is no lane %u", lane);
    set_closed(&context, lane, (lane_state(&context, lane)->closed & CLOSED_FOR_WORKS) | (closed ? CLOSED_BY_GAME : 0));
    fenv_t hosts = enter_standard_math();
    for (uint32_t i = 0; i < context.traffic->present.count; i++) {
        Vehicle *vehicle = vehicle_at(&context, context.traffic->present.items[i]);
        if (is_on_lane(vehicle)) nf_choose_lane_and_exit(&context, vehicle);
    }
    leave_standard_math(&hosts);
    return NFK_OK;
}

nfk_status nfk_signal_hold(nfk_world *world, uint32_t signal, int32_t phase) {
    TRY(nfk_signal_get(world, signal, NULL, NULL));
    TrafficContext context = nf_traffic_context(world);
    TRY(nf_check_range(nf_error_of(world), "phase", phase, -1,
                       context.network->signals.items[signal - 1].phases.count - 1));
    context.traffic->signals.items[signal - 1] = phase < 0 ? nf_planned_state(context.network, signal - 1, context.time)
                                                           : (SignalState){.phase = (uint32_t)phase, .held = true};
    return NFK_OK;
}

nfk_status nfk_vehicle_drive(nfk_world *world, nfk_vehicle car, nfk_vec3 position, nfk_vec3 facing, double speed) {
    Vehicle *found;
    TRY(nf_take_vehicle(world, car, &found));
    TrafficContext context = nf_traffic_context(world);
    if (found->type != NFK_VEHICLE_CAR || found->stage == STAGE_WAITING) {
        return FAIL(nf_error_of(world), NFK_INVALID, "the host can drive only a car that is in the world");
    }
    FreePose pose = {.facing = nf_vehicle_pose(&context, found, 0, 0).facing};
    TRY(nf_take_road_point(nf_api(world), "the position", position, &pose.position));
    TRY(nf_take_facing(nf_api(world), facing, &pose.facing));
    TRY(nf_take_length(nf_api(world), "speed", speed, NFK_MAX_SPEED, &speed));
    if (found->stage == STAGE_DRIVING) {
        if (!nf_reserve_free_pose(&context)) return FAIL_NO_MEMORY(nf_error_of(world));
        nf_take_off_network(&context, found);
        nf_free_pose_add(&context, found, pose);
    }
    found->stage = STAGE_HOSTED;
    found->steps_stood = 0;
    found->orders.leave_at = 0;
    found->manoeuvre = (Manoeuvre){.oncoming = NONE};
    set_wait(found, NFK_WAIT_HOST, 0);
    *free_pose_of(&context, found) = pose;
    found->speed = speed;
    note_moves(context.step.entities, ENTITY_VEHICLE);
    return NFK_OK;
}

// Whether a car would spin on the spot, or stand in other cars' way unseen, if it were put into the lane's list.
static bool is_askew(const TrafficContext *context, const Vehicle *car, const Lane *lane, Projection foot) {
    return dot(free_pose_of(context, car)->facing, nf_lane_direction(context->network, lane, foot.along)) < ALIGNED ||
           foot.aside * inward_side(context) > max_of(lane->width - car->width, SIDE_ROOM) / 2;
}

// Cuts the car's route down to the road that it is on. The next step plans the rest.
static nfk_status put_back(nfk_world *world, Vehicle *car) {
    TrafficContext context = nf_traffic_context(world);
    const FreePose *pose = free_pose_of(&context, car);
    LaneSearch near = {pose->position, pose->facing, car->users, RELEASE_REACH, car->length + 1};
    uint32_t lane = nf_lane_nearest(context.network, near);
    if (lane == NONE)
        return FAIL(nf_error_of(world), NFK_OFF_MESH, "the car is not within %g m of a lane that runs its way",
                    RELEASE_REACH);
    if (!nf_route_pool_reserve(&context, 1)) return FAIL_NO_MEMORY(nf_error_of(world));
    Projection foot = nf_lane_project(context.network, lane_of(&context, lane), pose->position);
    if (car->speed < STANDING && is_askew(&context, car, lane_of(&context, lane), foot)) {
        nf_car_leave_lanes(&context, car);
        return NFK_OK;
    }
    double along = foot.along + car->length / 2, left = lane_of(&context, lane)->length - along;
    if (along < car->length || left < stopping_distance(car->speed, car->braking) + STOP_SHORT ||
        !nf_gap_is_safe(&context, car, lane, along) || !nf_has_room(&context, car, lane) ||
        lane_state(&context, lane)->closed) {
        return FAIL(nf_error_of(world), NFK_BLOCKED, "there is no gap for the car on road \"%s\"",
                    road_name(context.network, lane_of(&context, lane)->road));
    }
    nf_route_cut(&context, car);
    car->route = nf_route_pool_append(&context, &lane_of(&context, lane)->road, 1);
    car->leg = 0;
    car->driver.aside = nf_aside_for(lane_of(&context, lane), foot.aside);
    car->stage = STAGE_DRIVING;
    nf_free_pose_drop(&context, car);
    nf_car_place(&context, car, lane, along);
    return NFK_OK;
}

nfk_status nfk_vehicle_release(nfk_world *world, nfk_vehicle car) {
    Vehicle *found;
    TRY(nf_take_vehicle(world, car, &found));
    if (found->stage != STAGE_HOSTED)
        return FAIL(nf_error_of(world), NFK_INVALID, "the host does not drive vehicle %u", car.id);
    fenv_t hosts = enter_standard_math();
    nfk_status status = put_back(world, found);
    note_moves(nf_entities_of(world), ENTITY_VEHICLE);
    leave_standard_math(&hosts);
    return status;
}

nfk_status nfk_traffic_keep_density(nfk_world *world, nfk_vec3 centre, double inner, double outer, uint32_t count) {
    REQUIRE_WORLD(world);
    Density density = {.count = count};
    TRY(nf_take_road_point(nf_api(world), "the centre", centre, &density.centre));
    TRY(nf_take_length(nf_api(world), "inner", inner, NFK_MAX_ROAD_COORDINATE, &density.inner));
    TRY(nf_take_length(nf_api(world), "outer", outer, NFK_MAX_ROAD_COORDINATE, &density.outer));
    TRY(nf_check_range(nf_error_of(world), "count", count, 0, NFK_MAX_VEHICLES));
    if (outer <= inner) return FAIL(nf_error_of(world), NFK_INVALID, "outer must be greater than inner");
    nf_traffic_context(world).traffic->density = density;
    return NFK_OK;
}

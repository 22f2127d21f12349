// A pedestrian's step along its footpaths, and the body that goes with it.
#include "traffic/pedestrian/pedestrian.h"

#define START_ASIDE 0.3 // metres at the most

static void advance(const TrafficContext *context, Vehicle *pedestrian, double metres) {
    NF_ASSERT(metres >= 0);
    LaneAhead ahead = lane_underfoot(pedestrian);
    pedestrian->odometer += metres;
    pedestrian->at += metres;
    while (pedestrian->at > lane_of(context, pedestrian->lane)->length &&
           next_lane_ahead(context, pedestrian, &ahead)) {
        pedestrian->at -= lane_of(context, pedestrian->lane)->length;
        bool has_turned = is_turnabout(context, lane_of(context, pedestrian->lane));
        if (has_turned) pedestrian->driver.aside = -pedestrian->driver.aside;
        pedestrian->driver.shadow_lane = has_turned ? NONE : pedestrian->lane;
        pedestrian->lane = ahead.lane;
        pedestrian->leg = ahead.leg;
        pedestrian->driver.destination_lane =
            is_connector(lane_of(context, ahead.lane)) ? lane_of(context, ahead.lane)->to : ahead.lane;
        nf_choose_lane_and_exit(context, pedestrian);
    }
}

void nf_pedestrian_enter(TrafficContext *context, Vehicle *pedestrian, uint32_t lane, double along) {
    NF_ASSERT(is_footway(lane_of(context, lane)));
    pedestrian->lane = pedestrian->driver.destination_lane = lane;
    pedestrian->at = along;
    pedestrian->driver.aside = random_between(context->step.random, 0.1, START_ASIDE);
    nf_vehicle_appear(context, pedestrian);
}

static void walk(TrafficContext *context, Vehicle *pedestrian) {
    double speed = min_of(pedestrian->speed + pedestrian->acceleration * context->step.seconds, pedestrian->top_speed);
    double reach = speed * context->step.seconds;
    nf_turn_from_blocks(context, pedestrian);
    set_wait(pedestrian, NFK_WAIT_NONE, 0);
    if (!nf_keeps_resting(context, pedestrian)) nf_job_step(context, pedestrian);
    if (nf_keeps_resting(context, pedestrian)) return;
    double room = nf_room_to_cross(context, pedestrian, reach);
    if (room >= reach) set_wait(pedestrian, NFK_WAIT_NONE, 0);
    pedestrian->speed = nf_avoid_others(context, pedestrian, clamp(room / context->step.seconds, 0, speed), room);
    advance(context, pedestrian, pedestrian->speed * context->step.seconds);
}

// A pavement by the world's edge may lie beyond the range in which a body's position can be saved.
static Vec3 within_reach(Vec3 at) {
    return (Vec3){clamp(at.x, -LATTICE_REACH, LATTICE_REACH), clamp(at.y, -LATTICE_REACH, LATTICE_REACH),
                  clamp(at.z, -LATTICE_REACH, LATTICE_REACH)};
}

void nf_pedestrian_step(TrafficContext *context, Vehicle *pedestrian) {
    uint32_t slot = slot_of(context->step.entities, pedestrian->body);
    if (pedestrian->body.id && slot == NONE) {
        nf_post_traffic_event(context, pedestrian, NFK_EVENT_VANISHED, NFK_CAUSE_NONE, 0);
        nf_vehicle_retire(context, pedestrian);
        return;
    }
    Body *body = slot == NONE ? NULL : &context->step.entities->bodies.items[slot];
    if (body && body->dead) {
        nf_take_off_network(context, pedestrian);
        set_wait(pedestrian, NFK_WAIT_DEAD, 0);
        pedestrian->speed = 0;
        if (!is_away(pedestrian)) body->velocity = (Vec2f){0};
        return;
    }
    if (body) nf_note_if_away(context, pedestrian);
    if (body && is_away(pedestrian)) {
        set_wait(pedestrian, NFK_WAIT_AWAY, 0);
        pedestrian->speed = min_of(length(widen(body->velocity)), NFK_MAX_SPEED);
        context->has_returners |= pedestrian->stroll.state >= STROLL_RETURNING;
        return;
    }
    walk(context, pedestrian);
    if (!body) return;
    VehiclePose pose = nf_vehicle_pose(context, pedestrian, 0, 0);
    Pose body_pose = {within_reach(pose.position), pose.facing};
    body->stride = stride_between(body->pose, body_pose);
    body->pose = body_pose;
    body->velocity = narrow(scale(pose.facing, pedestrian->speed));
}

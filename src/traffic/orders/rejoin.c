// A parked car that a change of the roads has left on no lane. It needs a gap on whichever lane now runs under it. If
// it stands in a junction, or beside an obstacle, it first edges forwards out of that.
#include "traffic/obstacles/obstacles.h"

// Metres.
#define SIDE_REACH 5.0
#define IN_LANE 1.2 // from a lane's middle, within which a car is clear of those in the next lane
#define JUNCTION_REACH 60.0
#define CLEARANCE 1.0
#define TURNING_RADIUS 4.0

#define ALIGNED 0.95     // the cosine between the car and a lane
#define EDGING_SPEED 0.8 // metres a second
#define NOTICE 3.0       // seconds for which no moving vehicle may come near the nose of a car that edges forwards

void nf_car_leave_lanes(TrafficContext *context, Vehicle *car) {
    VehiclePose pose = nf_vehicle_pose(context, car, 0, 0);
    nf_take_off_network(context, car);
    nf_free_pose_drop(context, car);
    nf_free_pose_add(context, car, (FreePose){.position = pose.position, .facing = pose.facing, .pitch = pose.pitch});
    car->stage = STAGE_PARKED;
    car->lane = NONE;
    car->speed = car->driver.aside = 0;
    car->manoeuvre = (Manoeuvre){.oncoming = NONE};
    car->has_hit = false;
    nf_route_cut(context, car);
    refuse(car, NFK_WAIT_NONE, NULL);
    set_wait(car, NFK_WAIT_NO_ROUTE, 0);
}

// The nearest lane that runs roughly the car's way, where it would be if it moved forwards; or NONE.
static uint32_t lane_near(const TrafficContext *context, const Vehicle *car, double ahead, double reach,
                          Projection *foot) {
    const FreePose *pose = free_pose_of(context, car);
    LaneSearch near = {moved(pose->position, scale(pose->facing, ahead)), pose->facing, car->users, reach,
                       car->length + 1};
    uint32_t index = nf_lane_nearest(context->network, near);
    if (index != NONE) *foot = nf_lane_project(context->network, lane_of(context, index), near.point);
    return index;
}

// The same, if the car would be wholly on that lane, and in line with it.
static uint32_t lane_under(const TrafficContext *context, const Vehicle *car, double ahead, Projection *foot) {
    uint32_t index = lane_near(context, car, ahead, SIDE_REACH, foot);
    if (index == NONE) return NONE;
    const Lane *lane = lane_of(context, index);
    Vec2 way = nf_lane_direction(context->network, lane, foot->along);
    bool fits = within(foot->along, car->length / 2, lane->length - car->length / 2) &&
                dot(free_pose_of(context, car)->facing, way) > ALIGNED;
    return fits ? index : NONE;
}

// A car that has no lane ahead turns towards one that is close by, whichever way that runs.
static bool aim_at_nearest_lane(const TrafficContext *context, const Vehicle *car, Vec2 *way) {
    Vec3 here = free_pose_of(context, car)->position;
    LaneSearch near = {.point = here, .users = car->users, .reach = 3 * SIDE_REACH, .min_length = car->length + 1};
    uint32_t index = nf_lane_nearest(context->network, near);
    if (index == NONE) return false;
    const Lane *lane = lane_of(context, index);
    *way = heading(
        here, nf_lane_point(context->network, lane, nf_lane_project(context->network, lane, here).along + SIDE_REACH));
    return true;
}

// The direction to a lane that the car can join: straight on if that leads into one. Returns false if there is none.
static bool find_way(const TrafficContext *context, const Vehicle *car, Vec2 *way) {
    const FreePose *pose = free_pose_of(context, car);
    Projection foot;
    *way = pose->facing;
    for (uint32_t i = 0; i * SIDE_REACH <= JUNCTION_REACH; i++) {
        if (lane_under(context, car, i * SIDE_REACH, &foot) == NONE) continue;
        if (foot.distance <= IN_LANE) return true;
        break;
    }
    for (uint32_t i = 1; i * SIDE_REACH <= JUNCTION_REACH; i++) {
        uint32_t index = lane_near(context, car, i * SIDE_REACH, 2 * SIDE_REACH, &foot);
        if (index == NONE || foot.along + 2 * car->length > lane_of(context, index)->length) continue;
        *way =
            heading(pose->position, nf_lane_point(context->network, lane_of(context, index), foot.along + CLEARANCE));
        return true;
    }
    return aim_at_nearest_lane(context, car, way);
}

typedef struct {
    Vec3 nose;
    double reach;
    uint32_t own, other;
} Lookout;

static void look_at(void *argument, const Hull *hull) {
    Lookout *lookout = argument;
    Vec3 seen = seen_from_hull(hull, lookout->nose);
    double reach = hull->half_length + lookout->reach, travel = NOTICE * dot(hull->velocity, hull->facing);
    bool is_near = within(seen.x, min_of(travel, 0) - reach, max_of(travel, 0) + reach) &&
                   fabs(seen.z) < hull->half_width + lookout->reach;
    if (is_near && hull->vehicle != lookout->own && hull->vehicle > lookout->other) lookout->other = hull->vehicle;
}

// The handle of a living agent that is at the car's nose, or that its flank would press against; or 0.
static uint32_t agent_in_way(const TrafficContext *context, const Vehicle *car, const FreePose *next,
                             const Lookout *lookout) {
    const Entities *entities = context->step.entities;
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        const Body *body = &entities->bodies.items[slot];
        Vec3 at = body->pose.position;
        if (!body->exists || body->dead || fabs(at.y - next->position.y) > HEADROOM) continue;
        double gap = gap_to_car(car, next, at);
        bool is_pressed =
            gap < body->radius + SIDE_ROOM && gap < gap_to_car(car, free_pose_of(context, car), at) - 1e-6;
        if (is_pressed || ground_distance(at, lookout->nose) < lookout->reach + body->radius)
            return handle_of(entities, slot).id;
    }
    return 0;
}

// A car that turns round sweeps more than its hull shows.
static void look_for_turning(const TrafficContext *context, Lookout *lookout) {
    for (uint32_t i = 0; i < context->traffic->free_poses.count; i++) {
        const Vehicle *other = vehicle_at(context, context->traffic->free_pose_slots.items[i]);
        double away = distance3(free_pose_of(context, other)->position, lookout->nose);
        if (is_turning(other) && other->blocker != lookout->own && away < other->length + 2 * TURNING_RADIUS &&
            id_of(other) > lookout->other)
            lookout->other = id_of(other);
    }
}

// Sets the car's wait to whatever keeps it from moving in a direction, to its next pose.
static void look_out(const TrafficContext *context, Vehicle *car, const FreePose *next, Vec2 direction) {
    Lookout lookout = {moved(next->position, scale(direction, car->length / 2 + CLEARANCE)), car->width / 2 + SIDE_ROOM,
                       id_of(car), 0};
    HullSearch search = {lookout.nose, lookout.nose, 2 * lookout.reach, NOTICE};
    nf_traffic_visit_hulls(context, search, look_at, &lookout);
    look_for_turning(context, &lookout);
    const Vehicle *train = nf_train_bearing_on(context, lookout.nose);
    if (train && train->blocker != id_of(car)) lookout.other = id_of(train);
    set_wait(car, lookout.other ? NFK_WAIT_GIVING_WAY : NFK_WAIT_NONE, lookout.other);
    uint32_t agent = agent_in_way(context, car, next, &lookout);
    if (!agent && !nf_obstacle_is_at(context, lookout.nose, direction, (Vec2){CLEARANCE, lookout.reach})) return;
    set_wait(car, NFK_WAIT_OBSTACLE, agent);
    car->blocker_is_agent = agent != 0;
}

// The car backs away from one before it that waits for it and cannot go round: one that holds a claim, or a free car
// with a lower handle.
static bool must_back_away(const TrafficContext *context, const Vehicle *car) {
    const FreePose *own = free_pose_of(context, car);
    for (uint32_t i = 0; i < context->traffic->present.count; i++) {
        const Vehicle *other = vehicle_at(context, context->traffic->present.items[i]);
        if (other->type != NFK_VEHICLE_CAR || other->blocker_is_agent || other->blocker != id_of(car)) continue;
        if (is_free_car(other) ? id_of(other) > id_of(car) : other->claims == NONE || other->speed >= STANDING)
            continue;
        VehiclePose pose = nf_vehicle_pose(context, other, 0, 0);
        Vec2 nose = add(ground_of(pose.position), scale(pose.facing, other->length / 2));
        if (dot(sub(nose, ground_of(own->position)), own->facing) > 0) return true;
    }
    return false;
}

// Moves the car a little, if nothing is in the way, and turns it towards `way`. `gear` is 1 forwards and -1 backwards.
static void edge(TrafficContext *context, Vehicle *car, Vec2 way, double gear) {
    FreePose next = *free_pose_of(context, car);
    double metres = EDGING_SPEED * context->step.seconds, most = metres / TURNING_RADIUS;
    double turn = clamp(turn_between(next.facing, way), -most, most);
    if (turn != 0) next.facing = unit_or(rotate(next.facing, nf_direction(turn)), way);
    next.position = moved(next.position, scale(next.facing, gear * metres));
    look_out(context, car, &next, scale(next.facing, gear));
    if (car->wait != NFK_WAIT_NONE) return;
    *free_pose_of(context, car) = next;
    car->speed = EDGING_SPEED;
    car->steps_stood = 0;
}

// Whether something stands in the lane where the car would steer into it.
static bool is_beside_obstacle(const TrafficContext *context, const Vehicle *car, uint32_t lane, Projection foot) {
    LaneStretch stretch = {foot.along - car->length / 2, foot.along + car->length / 2 + SIDE_REACH};
    for (const LaneObstacle *mark = first_mark(context, lane); mark; mark = next_mark(context, mark)) {
        bool is_own = !mark->is_agent && mark->who == id_of(car);
        if (!is_own && may_stay(mark) && is_in_way(mark, car->width) && overlaps(mark, stretch)) return true;
    }
    return false;
}

void nf_rejoin(TrafficContext *context, Vehicle *car) {
    car->speed = 0;
    if (car->has_failed && !falls_due(context, car->slot, JOB_RETRY)) return;
    Projection foot;
    Vec2 way;
    if (!find_way(context, car, &way)) {
        if (!car->has_failed) nf_post_traffic_event(context, car, NFK_EVENT_NO_PATH, NFK_CAUSE_OFF_MESH, car->next);
        car->has_failed = true;
        set_wait(car, NFK_WAIT_NO_ROUTE, 0);
        return;
    }
    car->has_failed = false;
    uint32_t lane = lane_under(context, car, 0, &foot);
    if (lane == NONE || foot.distance > IN_LANE) {
        if (lane != NONE && is_beside_obstacle(context, car, lane, foot)) way = free_pose_of(context, car)->facing;
        if (must_back_away(context, car)) edge(context, car, free_pose_of(context, car)->facing, -1);
        if (car->speed == 0) edge(context, car, way, 1);
        if (car->speed == 0) edge(context, car, free_pose_of(context, car)->facing, 1);
    } else if (nf_gap_is_safe(context, car, lane, foot.along + car->length / 2)) {
        car->driver.aside = nf_aside_for(lane_of(context, lane), foot.aside);
        nf_car_unpark(context, car, lane, foot.along + car->length / 2);
    } else {
        set_wait(car, NFK_WAIT_GIVING_WAY, 0);
    }
}

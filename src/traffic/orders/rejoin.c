// A parked car whose lane went in a change of the roads. It needs a gap on whichever lane now runs under it. If it
// stands in a new junction, it first edges forwards out of that.
#include "traffic/orders/orders.h"

// Metres.
#define SIDE_REACH 5.0
#define JUNCTION_REACH 60.0
#define CLEARANCE 1.0

#define ALIGNED 0.95     // the cosine between the car and a lane
#define EDGING_SPEED 0.8 // metres a second

// The lane that runs under the car if that is moved forwards, or NONE.
static uint32_t lane_under(const TrafficContext *context, const Vehicle *car, double ahead, Projection *foot) {
    const FreePose *pose = free_pose_of(context, car);
    LaneSearch near = {moved(pose->position, scale(pose->facing, ahead)), pose->facing, car->users, SIDE_REACH,
                       car->length + 1};
    uint32_t index = nf_lane_nearest(context->network, near);
    if (index == NONE) return NONE;
    const Lane *lane = lane_of(context, index);
    *foot = nf_lane_project(context->network, lane, near.point);
    bool fits = within(foot->along, car->length / 2, lane->length - car->length / 2) &&
                dot(pose->facing, nf_lane_direction(context->network, lane, foot->along)) > ALIGNED;
    return fits ? index : NONE;
}

static bool has_lane_ahead(const TrafficContext *context, const Vehicle *car) {
    Projection foot;
    for (uint32_t i = 1; i * SIDE_REACH <= JUNCTION_REACH; i++) {
        if (lane_under(context, car, i * SIDE_REACH, &foot) != NONE) return true;
    }
    return false;
}

typedef struct {
    Vec3 nose;
    double reach;
    uint32_t own, other;
} Lookout;

static void look_at(void *argument, const Hull *hull) {
    Lookout *lookout = argument;
    Vec3 seen = seen_from_hull(hull, lookout->nose);
    bool is_near =
        fabs(seen.x) < hull->half_length + lookout->reach && fabs(seen.z) < hull->half_width + lookout->reach;
    if (is_near && hull->vehicle != lookout->own && hull->vehicle > lookout->other) lookout->other = hull->vehicle;
}

static void edge_forwards(TrafficContext *context, Vehicle *car) {
    FreePose *pose = free_pose_of(context, car);
    Lookout lookout = {moved(pose->position, scale(pose->facing, car->length / 2 + CLEARANCE)),
                       car->width / 2 + CLEARANCE / 2, id_of(car), 0};
    nf_traffic_visit_hulls(context, (HullSearch){lookout.nose, lookout.nose, 2 * lookout.reach, 0}, look_at, &lookout);
    set_wait(car, lookout.other ? NFK_WAIT_GIVING_WAY : NFK_WAIT_NONE, lookout.other);
    if (lookout.other) return;
    car->speed = EDGING_SPEED;
    car->steps_stood = 0;
    pose->position = moved(pose->position, scale(pose->facing, EDGING_SPEED * context->step.seconds));
}

void nf_rejoin(TrafficContext *context, Vehicle *car) {
    car->speed = 0;
    if (car->has_failed && !falls_due(context, car->slot, JOB_RETRY)) return;
    Projection foot;
    uint32_t lane = lane_under(context, car, 0, &foot);
    if (lane == NONE && !has_lane_ahead(context, car)) {
        if (!car->has_failed) nf_post_traffic_event(context, car, NFK_EVENT_NO_PATH, NFK_CAUSE_OFF_MESH, car->next);
        car->has_failed = true;
        set_wait(car, NFK_WAIT_NO_ROUTE, 0);
        return;
    }
    car->has_failed = false;
    if (lane == NONE) {
        edge_forwards(context, car);
    } else if (nf_gap_is_safe(context, car, lane, foot.along + car->length / 2)) {
        car->driver.aside = nf_aside_for(lane_of(context, lane), foot.aside);
        nf_car_unpark(context, car, lane, foot.along + car->length / 2);
    }
}

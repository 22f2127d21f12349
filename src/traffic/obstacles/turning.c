// Turning round in the street, in three points: forwards through 60°, back through 60°, and forwards again. The car is
// off the lanes' lists meanwhile, and holds the stretch of both lanes that it sweeps.
#include "traffic/obstacles/obstacles.h"

#define SECONDS 7.5
#define MARGIN 0.45     // metres round the car; less than it leaves before a stop line
#define MAX_ADVANCE 3.6 // metres by which its middle moves forwards, if there is room
#define MAX_BACKING 1.5 // metres across the road, on the second leg
#define SIN_60 0.8660254037844386

static double diagonal_of(const Vehicle *car) {
    return length((Vec2){car->length, car->width});
}

LaneStretch nf_turning_stretch(const Vehicle *car) {
    return (LaneStretch){car->at - car->length - MARGIN, car->manoeuvre.until};
}

// Each leg starts and ends at rest.
static double angle_at(double share) {
    double leg = min_of(floor(3 * share), 2), part = 3 * share - leg;
    return (leg + part * part * (3 - 2 * part)) * PI / 3;
}

VehiclePose nf_turning_pose(const TrafficContext *context, const Vehicle *car, double ago) {
    const Manoeuvre *turn = &car->manoeuvre;
    const Lane *lane = lane_of(context, car->lane);
    double share = clamp(turn->turned - ago / SECONDS, 0, 1), width = fabs((double)turn->offset),
           side = copysign(1, turn->offset);
    double backing = clamp(0.6 * (2 * width - diagonal_of(car)), 0, MAX_BACKING), radius = width + backing;
    Vec2 way = nf_direction(angle_at(share));
    bool is_backing = fabs(way.x) < 0.5;
    double across =
        is_backing ? radius / 2 - backing * (0.5 - way.x) : radius * (1 - way.x) - (way.x < 0 ? radius + backing : 0);
    double ahead = (turn->until - car->at - MARGIN) * min_of(way.z / SIN_60, 1);
    double middle = car->at - car->length / 2 + ahead;
    Vec3 rear = nf_lane_point(context->network, lane, middle - 0.3 * car->length);
    Vec3 front = nf_lane_point(context->network, lane, middle + 0.3 * car->length);
    Vec2 along = heading(rear, front);
    return (VehiclePose){
        .position = moved(nf_lane_point(context->network, lane, middle), scale(right_of(along), side * across)),
        .facing = rotate(along, (Vec2){way.x, side * way.z}),
        .pitch = way.x * nf_angle((Vec2){ground_distance(rear, front), front.y - rear.y}),
        .steering = 0.7 * (is_backing ? -side : side),
        .length = car->length,
        .lights = side < 0 ? NFK_LIGHT_LEFT : NFK_LIGHT_RIGHT,
    };
}

// Metres from the car's front to whatever is next in its lane.
static double room_ahead(const TrafficContext *context, const Vehicle *car) {
    double end = lane_state(context, car->lane)->tails ? car->at : car->driver.lane_length;
    const LaneObstacle *obstacle = nf_obstacle_ahead(context, car, car->lane, car->at);
    uint32_t ahead = car->driver.nodes[0].ahead;
    if (obstacle) end = min_of(end, obstacle->along);
    if (ahead != NONE) end = min_of(end, node_at(context, ahead) - node_car(context, ahead)->length);
    return end - car->at;
}

// A car turns only if that gives it a way with no obstacle, and only if the street is wide enough for it.
bool nf_try_turning(TrafficContext *context, Vehicle *car) {
    double room = min_of(room_ahead(context, car), MAX_ADVANCE + MARGIN);
    LaneStretch own = {car->at - car->length - MARGIN, car->at + room};
    Oncoming oncoming = nf_oncoming_beside(context, car->lane, own, car->users);
    if (room < MARGIN || own.begin < 0 || oncoming.lane == NONE || diagonal_of(car) > 2 * fabs(oncoming.offset))
        return false;
    if (lane_state(context, oncoming.lane)->closed & CLOSED_BY_GAME || !nf_has_room(context, car, oncoming.lane) ||
        nf_mark_within(context, car->lane, (LaneStretch){own.begin, car->at}, car->width, OBSTACLE_MOVING) ||
        nf_mark_within(context, oncoming.lane, oncoming.stretch, car->width, OBSTACLE_MOVING) ||
        nf_mark_on_line(context, car->lane, own, car->width, OBSTACLE_MOVING, oncoming.offset) ||
        nf_intruder_within(context, car->lane, own) || nf_intruder_within(context, oncoming.lane, oncoming.stretch) ||
        !nf_reserve_parking(context) || !nf_oncoming_is_free(context, car, oncoming, 0))
        return false;
    RouteStart start = {lane_of(context, oncoming.lane)->road, oncoming.stretch.end};
    double barred_at = nf_lane_barred_at(context, oncoming.lane);
    if ((barred_at > start.at && barred_at < INFINITY) || !nf_route_spend_search(context) ||
        nf_job_search(context, car, start) != NFK_CAUSE_NONE || !nf_found_route_is_free(context, car))
        return false;
    nf_car_park(context, car, NFK_WAIT_TURNING);
    nf_job_adopt(context, car);
    car->driver.exit = NONE;
    car->manoeuvre = (Manoeuvre){.oncoming = oncoming.lane, .offset = (float)oncoming.offset, .until = (float)own.end};
    nf_mark_parked_car(context, car);
    note_duties(car);
    nf_post_traffic_event(context, car, NFK_EVENT_REROUTED, NFK_CAUSE_BLOCKED, 0);
    return true;
}

// It waits for whatever comes into the stretch that it sweeps.
void nf_turning_step(TrafficContext *context, Vehicle *car) {
    Manoeuvre *turn = &car->manoeuvre;
    LaneObstacle held = nf_oncoming_mark(context, car);
    const LaneObstacle *intruder = nf_intruder_within(context, car->lane, nf_turning_stretch(car));
    if (!intruder) intruder = nf_intruder_within(context, held.lane, (LaneStretch){held.along, far_side(&held)});
    set_wait(car, NFK_WAIT_TURNING, 0);
    if (intruder) wait_for_obstacle(car, intruder);
    if (!intruder) turn->turned = (float)min_of(turn->turned + context->step.seconds / SECONDS, 1);
    VehiclePose pose = nf_turning_pose(context, car, 0);
    FreePose *stored = free_pose_of(context, car);
    car->speed = min_of(ground_distance(stored->position, pose.position) / context->step.seconds, NFK_MAX_SPEED);
    car->steps_stood = intruder ? car->steps_stood + 1 : 0;
    *stored = (FreePose){.position = pose.position, .facing = pose.facing};
    if (turn->turned < 1) return;
    const Lane *lane = lane_of(context, turn->oncoming);
    double along = nf_lane_project(context->network, lane, pose.position).along + car->length / 2;
    nf_car_unpark(context, car, turn->oncoming, min_of(along, lane->length));
}

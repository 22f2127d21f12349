// Vehicles' poses. A step keeps only distances along lanes, and a pose is worked out when something asks for it.
#include "traffic/context.h"

#define AXLE_INSET 0.2        // the share of a vehicle's length from each end to its axle
#define PEDESTRIAN_STRIDE 0.5 // metres to each side over which a pedestrian's direction is taken
#define INDICATING 40.0       // metres before a turn
#define BODY_ROLL 0.01        // radians for each m/s² sideways
#define MAX_BODY_ROLL 0.06    // radians
#define MAX_STEERING 0.7      // radians
#define DRIFT_YAW 0.12        // radians, in the middle of a lane change
#define PASSING_YAW 2.5       // times that, as a car swings round an obstacle

// The claimed lane that leads onto `lane`, or NONE.
static uint32_t lane_before(const TrafficContext *context, const Vehicle *vehicle, uint32_t lane) {
    if (is_connector(lane_of(context, lane))) return lane_of(context, lane)->from;
    for (const Claim *claim = claim_at(context, vehicle->claims); claim; claim = claim_at(context, claim->next)) {
        if (claim->start <= vehicle->odometer && lane_of(context, claim->lane)->to == lane) return claim->lane;
    }
    return NONE;
}

// The point of a car's way that lies some metres behind its front.
static Vec3 point_behind(const TrafficContext *context, const Vehicle *car, double metres) {
    uint32_t lane = car->lane;
    double along = car->at - metres;
    for (int i = 0; along < 0 && i < 2 * MAX_CLAIMS; i++) {
        uint32_t before = lane_before(context, car, lane);
        if (before == NONE) break;
        lane = before;
        along += lane_of(context, lane)->length;
    }
    return nf_lane_point(context->network, lane_of(context, lane), along);
}

static VehiclePose pose_on_axles(Vec3 rear, Vec3 front, double length) {
    return (VehiclePose){
        .position = mix3(rear, front, 0.5),
        .facing = heading(rear, front),
        .pitch = nf_angle((Vec2){ground_distance(rear, front), front.y - rear.y}),
        .length = length,
    };
}

// The side to which the car indicates: -1 left, 1 right, or 0.
static int indicated_side(const TrafficContext *context, const Vehicle *car) {
    if (is_passing(car)) return (car->manoeuvre.offset < 0) == car->manoeuvre.is_returning ? 1 : -1;
    if (car->driver.shadow_lane != NONE) return car->driver.aside > 0 ? -1 : 1;
    const Lane *lane = lane_of(context, car->lane);
    if (is_connector(lane)) return lane->side;
    if (lane->length - car->at > INDICATING) return 0;
    for (const Claim *claim = claim_at(context, car->claims); claim; claim = claim_at(context, claim->next)) {
        if (claim->start > car->odometer) return lane_of(context, claim->lane)->side;
    }
    return car->driver.exit == NONE ? 0 : lane_of(context, car->driver.exit)->side;
}

static VehiclePose car_pose(const TrafficContext *context, const Vehicle *car, double lag) {
    double inset = AXLE_INSET * car->length;
    Vec3 rear = point_behind(context, car, lag + car->length - inset), front = point_behind(context, car, lag + inset);
    VehiclePose pose = pose_on_axles(rear, front, car->length);
    // A driver swings wide in a bend, so that the middle of a long vehicle cuts the corner less.
    pose.position = mix3(pose.position, point_behind(context, car, lag + car->length / 2), 0.5);
    Vec2 wheels = heading(point_behind(context, car, lag + 2 * inset), point_behind(context, car, lag));
    pose.steering = clamp(2 * turn_between(pose.facing, wheels), -MAX_STEERING, MAX_STEERING);
    double sideways = car->speed * car->speed * pose.steering / (car->length - 2 * inset);
    pose.roll = clamp(-BODY_ROLL * sideways, -MAX_BODY_ROLL, MAX_BODY_ROLL);
    if (car->driver.aside != 0) {
        // The car eases out of one lane and into the other, with its nose leading.
        double width = max_of(lane_of(context, car->lane)->width, 1), left = min_of(fabs(car->driver.aside) / width, 1);
        double eased = left < 1 ? car->driver.aside * left * (3 - 2 * left) : car->driver.aside;
        double yaw = 4 * left * (1 - left) * DRIFT_YAW * min_of(5 / car->length, 1) * min_of(15 / (car->speed + 1), 1);
        if (is_passing(car)) yaw *= (2 * car->manoeuvre.turned - 1) * PASSING_YAW;
        pose.position = moved(pose.position, scale(right_of(pose.facing), eased));
        pose.facing = rotate(pose.facing, nf_direction(car->driver.aside > 0 ? -yaw : yaw));
    }
    int side = indicated_side(context, car);
    pose.lights = (side < 0 ? NFK_LIGHT_LEFT : 0U) | (side > 0 ? NFK_LIGHT_RIGHT : 0U);
    return pose;
}

// A pedestrian keeps the lane that it came from as its `shadow_lane`.
static Vec3 pedestrian_point(const TrafficContext *context, const Vehicle *pedestrian, double behind) {
    double along = pedestrian->at - behind;
    if (along >= 0 || pedestrian->driver.shadow_lane == NONE)
        return nf_lane_point(context->network, lane_of(context, pedestrian->lane), along);
    const Lane *before = lane_of(context, pedestrian->driver.shadow_lane);
    return nf_lane_point(context->network, before, before->length + along);
}

static VehiclePose pedestrian_pose(const TrafficContext *context, const Vehicle *pedestrian, double ago) {
    uint32_t slot = is_away(pedestrian) ? slot_of(context->step.entities, pedestrian->body) : NONE;
    if (slot != NONE) {
        const Body *body = &context->step.entities->bodies.items[slot];
        Pose pose = ago > 0 ? pose_before(body, ago / context->step.seconds) : body->pose;
        return (VehiclePose){.position = pose.position, .facing = pose.facing, .length = pedestrian->length};
    }
    double lag = pedestrian->speed * ago;
    Vec3 feet = pedestrian_point(context, pedestrian, lag),
         before = pedestrian_point(context, pedestrian, lag + 2 * PEDESTRIAN_STRIDE);
    Vec2 stride = scale(sub(ground_of(feet), ground_of(before)), 1 / (2 * PEDESTRIAN_STRIDE));
    Vec2 facing =
        unit_or(stride, nf_lane_direction(context->network, lane_of(context, pedestrian->lane), pedestrian->at));
    Vec3 position = moved(feet, scale(right_of(stride), pedestrian->driver.aside));
    return (VehiclePose){.position = position, .facing = facing, .length = pedestrian->length};
}

Vec3 nf_track_point(const TrafficContext *context, const Vehicle *train, double along) {
    NF_ASSERT(train->type == NFK_VEHICLE_TRAIN);
    uint32_t leg = 0;
    for (; leg + 1 < train->route.count && along > lane_of(context, route_at(context, train, leg))->length; leg++) {
        along -= lane_of(context, route_at(context, train, leg))->length;
    }
    return nf_lane_point(context->network, lane_of(context, route_at(context, train, leg)), along);
}

static VehiclePose train_pose(const TrafficContext *context, const Vehicle *train, uint32_t part, double lag) {
    double front = train->at - (train->returning ? -lag : lag), length = train->length;
    for (uint32_t i = 0; i < part; i++) {
        front -= length + train->gap;
        length = train_measure(context, train, i);
    }
    double inset = AXLE_INSET * length;
    return pose_on_axles(nf_track_point(context, train, front - length + inset),
                         nf_track_point(context, train, front - inset), length);
}

static VehiclePose pose_off_network(const TrafficContext *context, const Vehicle *vehicle, double ago) {
    const FreePose *stored = free_pose_of(context, vehicle);
    if (vehicle->stage == STAGE_HOSTED) ago = 0;
    Vec3 position = moved(stored->position, scale(stored->facing, -vehicle->speed * ago));
    position.y -= stored->climb * ago;
    Vec2 facing = ago > 0 ? rotate(stored->facing, nf_direction(-stored->turn * ago)) : stored->facing;
    return (VehiclePose){position, facing, stored->pitch, stored->roll, .length = vehicle->length};
}

VehiclePose nf_vehicle_pose(const TrafficContext *context, const Vehicle *vehicle, uint32_t part, double ago) {
    NF_ASSERT(part <= wagon_count(vehicle) && ago >= 0);
    uint32_t siren = vehicle->is_emergency ? NFK_LIGHT_SIREN : 0U;
    if (vehicle->free_pose != NONE) {
        VehiclePose pose =
            is_turning(vehicle) ? nf_turning_pose(context, vehicle, ago) : pose_off_network(context, vehicle, ago);
        pose.lights |= siren;
        return pose;
    }
    double lag = vehicle->speed * ago;
    if (vehicle->type == NFK_VEHICLE_PEDESTRIAN) return pedestrian_pose(context, vehicle, ago);
    VehiclePose pose =
        vehicle->type == NFK_VEHICLE_TRAIN ? train_pose(context, vehicle, part, lag) : car_pose(context, vehicle, lag);
    pose.lights |= siren | (vehicle->is_braking ? NFK_LIGHT_BRAKE : 0U);
    return pose;
}

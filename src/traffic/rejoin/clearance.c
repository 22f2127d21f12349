// What is round a car that is on no lane, and whether the car's whole footprint stays clear of it.
#include "traffic/rejoin/rejoin.h"

// Metres.
#define RIGHT_OF_WAY 3.0 // left to a car that is turning round, or is shunting and goes first
#define SAMPLE 0.4       // that any part of the car moves between two tests

// Seconds.
#define NOTICE 3.0   // of a moving vehicle's way that count as taken
#define STRAYING 0.1 // of its speed, by which it may leave that way

#define SHORT_CAR 5.0 // metres
#define SWING 0.3     // the share of any further length by which a car's ends may swing out in a turn

typedef struct {
    const TrafficContext *context;
    const Vehicle *car;
    Vec3 position;
    double reach;
    HindranceVisit *visit;
    void *argument;
} Lookout;

static void report(const Lookout *lookout, Hindrance *hindrance) {
    const Outline *outline = &hindrance->outline;
    for (uint32_t i = 0; i < outline->count; i++)
        hindrance->centre = add(hindrance->centre, scale(outline->corners[i], 1.0 / outline->count));
    for (uint32_t i = 0; i < outline->count; i++)
        hindrance->radius = max_of(hindrance->radius, distance(outline->corners[i], hindrance->centre));
    double away = distance(hindrance->centre, ground_of(lookout->position));
    if (away < lookout->reach + hindrance->radius + hindrance->berth) lookout->visit(lookout->argument, hindrance);
}

static bool is_at_height(const Lookout *lookout, double base, double height) {
    return within(lookout->position.y, base - HEADROOM, base + height + KERB_DEPTH);
}

static bool has_right_of_way(const Lookout *lookout, const Vehicle *other) {
    if (is_turning(other)) return other->steps_stood == 0;
    return other->stage == STAGE_PARKED && id_of(other) < id_of(lookout->car) &&
           free_pose_of(lookout->context, other)->shunt.count > 0;
}

// A vehicle's box takes in the way ahead of it, and the lane that it is drifting into.
static void look_at_hull(void *argument, const Hull *hull) {
    const Lookout *lookout = argument;
    const Vehicle *other = vehicle_by_id(lookout->context, hull->vehicle);
    if (other == lookout->car || !is_at_height(lookout, hull->position.y, hull->height)) return;
    double speed = other->stage == STAGE_PARKED ? 0 : dot(hull->velocity, hull->facing);
    double drift = is_driving_car(other) && !is_passing(other) ? -other->driver.aside : 0;
    Vec2 stretch = {NOTICE * speed / 2, drift / 2};
    Vec2 half = {hull->half_length + fabs(stretch.x), hull->half_width + fabs(stretch.z)};
    double swing = is_driving_car(other) ? SWING * max_of(other->length - SHORT_CAR, 0) : 0;
    bool goes_first = has_right_of_way(lookout, other);
    report(
        lookout,
        &(Hindrance){
            .outline = box_outline(add(ground_of(hull->position), rotate(stretch, hull->facing)), hull->facing, half),
            .berth = goes_first ? RIGHT_OF_WAY : min_of(swing + min_of(STRAYING * fabs(speed), 1), RIGHT_OF_WAY),
            .who = hull->vehicle,
            .moves = goes_first || fabs(speed) >= STANDING,
        });
}

static void look_at_agents(const Lookout *lookout) {
    const Entities *entities = lookout->context->step.entities;
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        const Body *body = &entities->bodies.items[slot];
        Vec3 at = body->pose.position;
        if (!body->exists || body->dead || fabs(at.y - lookout->position.y) > HEADROOM ||
            ground_distance(at, lookout->position) > lookout->reach + 2 * body->radius)
            continue;
        report(lookout, &(Hindrance){
                            .outline = box_outline(ground_of(at), (Vec2){1, 0}, (Vec2){body->radius, body->radius}),
                            .who = handle_of(entities, slot).id,
                            .is_agent = true,
                            .moves = length(widen(body->velocity)) >= STANDING,
                        });
    }
}

static void look_at_obstacles(const Lookout *lookout) {
    const Obstacles *obstacles = lookout->context->obstacles;
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = &obstacles->items[i];
        if (stops_traffic_near(obstacle, lookout->position, lookout->reach) &&
            is_at_height(lookout, obstacle->position.y, obstacle->height))
            report(lookout, &(Hindrance){.outline = nf_obstacle_outline(obstacle)});
    }
}

void nf_visit_hindrances(const TrafficContext *context, const Vehicle *car, double reach, HindranceVisit *visit,
                         void *argument) {
    Lookout lookout = {context, car, free_pose_of(context, car)->position, reach, visit, argument};
    HullSearch search = {lookout.position, lookout.position, reach + RIGHT_OF_WAY, NOTICE};
    nf_traffic_visit_hulls(context, search, look_at_hull, &lookout);
    look_at_agents(&lookout);
    look_at_obstacles(&lookout);
}

// Metres between the two along the axis that parts them most, which is negative if they overlap.
static double separation(const Vehicle *car, Pose pose, const Hindrance *hindrance) {
    const Outline *outline = &hindrance->outline;
    Vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    double widest = -INFINITY;
    for (uint32_t i = 0; i < outline->count; i++) {
        Vec2 corner = outline->corners[i], offset = sub(corner, ground_of(pose.position));
        Vec2 seen = {dot(offset, pose.facing), cross(pose.facing, offset)};
        low = (Vec2){min_of(low.x, seen.x), min_of(low.z, seen.z)};
        high = (Vec2){max_of(high.x, seen.x), max_of(high.z, seen.z)};
        Vec2 inward = left_of(unit_or(sub(outline->corners[(i + 1) % outline->count], corner), pose.facing));
        if (dot(inward, sub(hindrance->centre, corner)) < 0) inward = scale(inward, -1);
        double extent = fabs(dot(inward, pose.facing)) * car->length + fabs(cross(inward, pose.facing)) * car->width;
        widest = max_of(widest, dot(inward, offset) - extent / 2);
    }
    return max_of(widest, max_of(max_of(low.x, -high.x) - car->length / 2, max_of(low.z, -high.z) - car->width / 2));
}

bool nf_keeps_clear(const Vehicle *car, Pose from, Pose to, const Hindrance *hindrance, double room) {
    double way = ground_distance(from.position, to.position), radius = (car->length + car->width) / 2;
    room += hindrance->berth;
    if (distance(ground_of(from.position), hindrance->centre) > way + radius + room + hindrance->radius) return true;
    double least = min_of(room, separation(car, from, hindrance) - 1e-9);
    uint32_t samples = (uint32_t)((way + distance(from.facing, to.facing) * radius) / SAMPLE) + 1;
    for (uint32_t i = samples; i > 0; i--) {
        double share = (double)i / samples;
        Pose pose = {mix3(from.position, to.position, share), unit_or(mix(from.facing, to.facing, share), to.facing)};
        if (separation(car, pose, hindrance) < least) return false;
    }
    return true;
}

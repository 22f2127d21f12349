// Cars entering the world: trips that fall due, roaming cars, and the density kept round a point.
#include "traffic/obstacles/obstacles.h"

#define RETRY 0.45 // seconds between tries of a car that found no gap
#define DENSITY_INTERVAL 0.2
#define DENSITY_TRIES 8
#define MAX_FULL 0.6 // the booked share of a lane's length above which no new car enters it

Vehicle nf_default_vehicle(uint32_t type) {
    NF_ASSERT(type <= NFK_VEHICLE_PLANE);
    static const struct {
        float length, width, speed, acceleration, braking, gap, degrees;
        uint32_t users;
    } defaults[] = {
        [NFK_VEHICLE_CAR] = {4.5F, 1.8F, 50, 2.6F, 4.5F, 2, 0, NFK_USER_CAR},
        [NFK_VEHICLE_PEDESTRIAN] = {PEDESTRIAN_WIDTH, PEDESTRIAN_WIDTH, 1.4F, 4, 4, 0, 0, NFK_USER_PEDESTRIAN},
        [NFK_VEHICLE_TRAIN] = {18, 3, 25, 0.6F, 0.8F, 1, 0, NFK_USER_TRAIN},
        [NFK_VEHICLE_SHIP] = {40, 10, 8, 0.3F, 0.3F, 0, 8, 0},
        [NFK_VEHICLE_PLANE] = {30, 28, 70, 2.5F, 2.5F, 0, 30, 0},
    };
    return (Vehicle){
        .type = (uint8_t)type,
        .length = defaults[type].length,
        .width = defaults[type].width,
        .top_speed = defaults[type].speed,
        .acceleration = defaults[type].acceleration,
        .braking = defaults[type].braking,
        .gap = defaults[type].gap,
        .tilt = (float)(defaults[type].degrees * PI / 180),
        .users = defaults[type].users,
        .lane = NONE,
        .at = -1,
        .driver.goal_at = -1,
        .manoeuvre.oncoming = NONE,
        .orders.last_road = NONE,
    };
}

void nf_car_place(TrafficContext *context, Vehicle *car, uint32_t lane, double along) {
    NF_ASSERT(car->claims == NONE && car->driver.destination_lane == NONE);
    car->at = along;
    car->refusal = NFK_WAIT_NONE;
    nf_car_join(context, car, lane);
    nf_set_destination_lane(context, car, lane, false);
    nf_choose_lane_and_exit(context, car);
}

bool nf_car_enter(TrafficContext *context, Vehicle *car, uint32_t lane, double along) {
    if (lane_state(context, lane)->closed || !nf_has_room(context, car, lane) ||
        !nf_gap_is_safe(context, car, lane, along))
        return false;
    nf_car_place(context, car, lane, along);
    return true;
}

// A lane that is filling up keeps its room for the cars that are already driving.
static bool is_crowded(const TrafficContext *context, uint32_t lane) {
    const Lane *street = lane_of(context, lane);
    return street->entries.count > 0 && lane_state(context, lane)->booked / 100.0 > MAX_FULL * street->length;
}

// The farthest that a car's front may be along a lane, for it to keep its speed behind the last car or the stop line.
static double behind_last(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    uint32_t node = lane_state(context, lane)->last;
    double along = lane_of(context, lane)->length - asking_distance(context, car);
    if (node == NONE) return along;
    const Vehicle *leader = node_car(context, node);
    double closing = stopping_distance(car->speed, car->braking) -
                     stopping_distance(leader->speed, max_of(car->braking, leader->braking));
    return min_of(along,
                  node_at(context, node) - leader->length - car->gap - HEADWAY * car->speed - max_of(closing, 0));
}

// A car would wait for good for a clear run at its starting speed, so it starts slowly enough to stop.
static double starting_speed(const TrafficContext *context, const Vehicle *car, uint32_t lane, double along) {
    const LaneObstacle *obstacle = context->is_stepping ? nf_mark_within(context, lane, (LaneStretch){along, INFINITY},
                                                                         car->width, OBSTACLE_STANDING)
                                                        : NULL;
    if (!obstacle) return car->speed;
    return min_of(car->speed, safe_speed(obstacle->along - along - STAND_OFF, car->braking, context->step.seconds));
}

static bool try_lane(TrafficContext *context, Vehicle *car, uint32_t lane) {
    double last = max_of(lane_of(context, lane)->length - STOP_SHORT, 0);
    double wanted = car->at == NFK_BEHIND_LAST ? behind_last(context, car, lane) : car->at;
    double along = min_of(wanted < 0 ? car->length + 0.1 : max_of(wanted, car->length), last);
    if (is_crowded(context, lane) || nf_would_block_junction(context, car, lane) ||
        nf_oncoming_on_track(context, car, 0, 0))
        return false;
    double given = car->speed;
    car->speed = starting_speed(context, car, lane, along);
    if (nf_car_enter(context, car, lane, along)) return true;
    car->speed = given;
    return false;
}

// Tries the lane that suits the car's route best and, of equal lanes, the emptiest.
static bool try_best_lane(TrafficContext *context, Vehicle *car, Span lanes) {
    double costs[NFK_MAX_ROAD_LANES], best_cost = INFINITY;
    uint32_t best = NONE;
    nf_lane_costs(context, car, 0, costs);
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        uint32_t last = lane_state(context, lane)->last;
        double cost = costs[lane - lanes.first] + (last == NONE ? 0 : 1 / (node_at(context, last) + 1));
        if (cost >= best_cost || !(lane_of(context, lane)->users & car->users)) continue;
        best_cost = cost;
        best = lane;
    }
    return best != NONE && try_lane(context, car, best);
}

static bool try_anywhere(TrafficContext *context, Vehicle *car) {
    const Indices *roaming_lanes = &context->network->roaming_lanes;
    uint32_t lane = roaming_lanes->items[random_below(context->step.random, roaming_lanes->count)];
    double room = lane_of(context, lane)->length - car->length - 2 * STOP_SHORT;
    if (room < 0 || !(lane_of(context, lane)->users & car->users) || is_crowded(context, lane)) return false;
    context->traffic->route_pool.items[car->route.first] = lane_of(context, lane)->road;
    return !nf_oncoming_on_track(context, car, 0, 0) &&
           nf_car_enter(context, car, lane, car->length + room * random_share(context->step.random));
}

// While a car waits to depart, `lane` and `at` hold the lane and position that its definition gave, if any.
bool nf_car_try_depart(TrafficContext *context, Vehicle *car) {
    NF_ASSERT(car->stage == STAGE_WAITING);
    bool entered;
    if (car->lane != NONE) {
        entered = try_lane(context, car, car->lane);
    } else if (is_trip(car)) {
        entered = try_best_lane(context, car, context->network->roads.items[route_at(context, car, 0)].lanes);
    } else {
        entered = context->network->roaming_lanes.count > 0 && try_anywhere(context, car);
    }
    if (!entered) return false;
    double to_line = car->driver.lane_length - car->at - STOP_SHORT;
    car->speed = min_of(car->speed, safe_speed(to_line, car->braking, context->step.seconds));
    nf_vehicle_appear(context, car);
    return true;
}

// A trip is routed when it falls due, and `goal_at` is negative until then. Returns whether the car has its route.
static bool route_trip(TrafficContext *context, Vehicle *car) {
    if (has_lost_start(car)) {
        nf_post_traffic_event(context, car, NFK_EVENT_NO_PATH, NFK_CAUSE_ROADS_CHANGED, 0);
        nf_vehicle_retire(context, car);
        return false;
    }
    if (car->job != NFK_JOB_TRIP || car->driver.goal_at >= 0 || has_checkpoints(car)) return true;
    if (!nf_route_spend_search(context)) return false;
    nf_job_plan(context, car);
    car->driver.goal_at = 0;
    if (car->has_failed) nf_vehicle_retire(context, car);
    return !car->has_failed;
}

// Cars that start from the same spot depart in the order that they fell due.
static bool is_next_at_its_start(TrafficContext *context, const Vehicle *car) {
    if (!is_trip(car) || car->at > car->length || has_lost_start(car)) return true;
    uint32_t lane =
        car->lane != NONE ? car->lane : context->network->roads.items[route_at(context, car, 0)].lanes.first;
    LaneScratch *note = &context->scratch->lanes.items[lane];
    if (note->entry_stamp == context->scratch->stamp) return false;
    note->entry_stamp = context->scratch->stamp;
    return true;
}

void nf_departures_step(TrafficContext *context) {
    Traffic *traffic = context->traffic;
    Departure *waiting = traffic->waiting.items;
    double now = context->time + context->step.seconds;
    bool is_retry = falls_due(context, 0, RETRY);
    uint32_t kept = 0, next = 0;
    for (; next < traffic->waiting.count && waiting[next].time <= now; next++) {
        Vehicle *car = vehicle_at(context, waiting[next].slot);
        bool tries = is_retry || waiting[next].time >= context->time;
        if (tries && is_next_at_its_start(context, car) && route_trip(context, car) && nf_car_try_depart(context, car))
            continue;
        if (!tries || car->stage == STAGE_WAITING) waiting[kept++] = waiting[next];
    }
    if (kept == next) return;
    while (next < traffic->waiting.count) waiting[kept++] = waiting[next++];
    traffic->waiting.count = kept;
}

static double distance_from_centre(const TrafficContext *context, const Vehicle *car) {
    return ground_distance(nf_vehicle_pose(context, car, 0, 0).position, context->traffic->density.centre);
}

// Removes the density's cars that are too far from its centre. Returns how many are left.
static uint32_t thin_out(TrafficContext *context) {
    const Density *density = &context->traffic->density;
    uint32_t count = 0;
    for (uint32_t i = 0; i < context->traffic->present.count; i++) {
        Vehicle *car = vehicle_at(context, context->traffic->present.items[i]);
        if (!car->is_ambient || (car->stage != STAGE_DRIVING && car->stage != STAGE_PARKED)) continue;
        if (distance_from_centre(context, car) <=
            (count < density->count ? density->outer : density->inner) + car->length) {
            count++;
            continue;
        }
        nf_post_traffic_event(context, car, NFK_EVENT_VANISHED, NFK_CAUSE_NONE, 0);
        nf_vehicle_retire(context, car);
    }
    return count;
}

static bool add_ambient_car(TrafficContext *context) {
    const Density *density = &context->traffic->density;
    Vehicle model = nf_default_vehicle(NFK_VEHICLE_CAR);
    // The two draws are separate statements, since compilers evaluate arguments in different orders.
    Vec2 way = nf_direction(random_between(context->step.random, -PI, PI));
    Vec2 away = scale(way, random_between(context->step.random, density->inner, density->outer));
    LaneSearch search = {.point = moved(density->centre, away),
                         .users = model.users,
                         .reach = LANE_REACH,
                         .min_length = 3 * model.length};
    uint32_t index = nf_lane_nearest(context->network, search);
    if (index == NONE || is_crowded(context, index) || lane_state(context, index)->closed) return false;
    const Lane *lane = lane_of(context, index);
    if (opposite_road(context->network, lane->road) != NONE) return false;
    double along =
        clamp(nf_lane_project(context->network, lane, search.point).along, model.length, lane->length - 2 * STOP_SHORT);
    double from_centre = ground_distance(nf_lane_point(context->network, lane, along), density->centre);
    if (!within(from_centre, density->inner + model.length, density->outer) || !nf_has_free_slot(context)) return false;
    if (!nf_has_room(context, &model, index) || !nf_gap_is_safe(context, &model, index, along)) return false;

    model.is_ambient = true;
    model.route = nf_route_pool_append(context, &lane->road, 1);
    Vehicle *car = nf_vehicle_add(context, &model, "", 0, NULL);
    nf_car_place(context, car, index, along);
    nf_vehicle_appear(context, car);
    return true;
}

void nf_density_step(TrafficContext *context) {
    const Density *density = &context->traffic->density;
    if (density->outer == 0 || !falls_due(context, 0, DENSITY_INTERVAL) || thin_out(context) >= density->count) return;
    for (int i = 0; i < DENSITY_TRIES; i++) {
        if (add_ambient_car(context)) return;
    }
}

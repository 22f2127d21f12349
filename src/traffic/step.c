// Traffic's step. Cars decide, choose their speeds and move in three parallel loops. What one car changes for others
// is left to the calling thread, which does it in a fixed order, as it does all that other vehicles do.
#include "base/tasks.h"
#include "traffic/obstacles/obstacles.h"
#include "traffic/pedestrian/pedestrian.h"
#include "traffic/works/works.h"

#define CLAIMS_A_STEP 256 // and one for every four vehicles
#define BRAKE_LIGHTS 0.5  // m/s²
#define USUAL_LEAVERS 16  // vehicles leaving in one call that there is room to record from the start
#define GRAZE 0.02        // metres of overlap that are no collision, since an agent may slide along a car
#define TOUCHING 0.5      // metres a second at which meeting an obstacle is a collision

static uint32_t claims_allowed(const Traffic *traffic) {
    return CLAIMS_A_STEP + traffic->present.count / 4;
}

bool nf_traffic_reserve_search(TrafficContext *context) {
    const Network *network = context->network;
    TrafficScratch *scratch = context->scratch;
    const Memory *memory = context->step.memory;
    if (scratch->stamp > NONE / 2 || scratch->search_stamp > NONE / 2) {
        scratch->stamp = scratch->search_stamp = scratch->lanes.count = scratch->mergers.count = scratch->roads.count =
            0;
    }
    return ARRAY_RESIZE(memory, &scratch->lanes, network->lanes.count) &&
           ARRAY_RESIZE(memory, &scratch->mergers, network->lanes.count) &&
           ARRAY_RESIZE(memory, &scratch->roads, network->roads.count) &&
           ARRAY_RESERVE(memory, &scratch->open, network->connectors.count + 1) &&
           ARRAY_RESERVE(memory, &scratch->found, network->roads.count + 2) &&
           nf_route_pool_reserve(context, (uint64_t)SEARCHES_A_STEP * (network->roads.count + 2 + MAX_CLAIMS) + 1);
}

// The most vehicles that can be present in this step: every car that falls due may enter, and the density may add one.
static uint32_t max_present(const TrafficContext *context) {
    const Traffic *traffic = context->traffic;
    uint32_t due = 0;
    for (uint32_t high = traffic->waiting.count; due < high;) {
        uint32_t middle = due + (high - due) / 2;
        bool is_due = traffic->waiting.items[middle].time <= context->time + context->step.seconds;
        due = is_due ? middle + 1 : due;
        high = is_due ? high : middle;
    }
    return traffic->present.count + due + 1;
}

static bool is_unused(const TrafficContext *context) {
    return context->traffic->vehicles.count == 0 && context->network->lanes.count == 0 &&
           context->traffic->signals.count == 0 && context->traffic->schedule.changes.count == 0;
}

uint64_t nf_traffic_scratch_bytes(const nfk_world *world) {
    TrafficContext context = nf_traffic_context(world);
    if (is_unused(&context)) return 0;
    uint32_t present = max_present(&context);
    uint64_t driving = arena_bytes(present, sizeof *context.speeds) + arena_bytes(present, sizeof *context.requests) +
                       arena_bytes(present, sizeof *context.on_duty);
    uint64_t moving = arena_bytes(present, sizeof(uint32_t)) + nf_people_scratch_bytes(&context, present);
    uint64_t gathering = arena_bytes(context.step.entities->bodies.count, sizeof(bool));
    return larger(driving + larger(nf_deciding_scratch_bytes(present), moving), gathering); // sorting takes less
}

bool nf_traffic_prepare(nfk_world *world) {
    TrafficContext context = nf_traffic_context(world);
    Traffic *traffic = context.traffic;
    const Memory *memory = context.step.memory;
    if (is_unused(&context)) return true;
    if (!nf_schedule_step(world) || !nf_works_step(world)) return false;
    uint32_t claims_held = traffic->claims.count - traffic->free_claims;
    bool has_room = nf_traffic_reserve_search(&context) &&
                    ARRAY_RESERVE(memory, &traffic->present, max_present(&context)) &&
                    ARRAY_RESERVE(memory, &traffic->claims, claims_held + claims_allowed(traffic)) &&
                    ARRAY_RESERVE(memory, &context.published->vehicles, USUAL_LEAVERS) &&
                    ARRAY_RESERVE(memory, &context.published->texts, USUAL_LEAVERS * (NFK_MAX_NAME + 1)) &&
                    (traffic->density.count == 0 || nf_reserve_vehicle(&context, 0));
    context.scratch->stamp++;
    return has_room && nf_obstacles_gather(&context);
}

static uint32_t claimed_exit(const TrafficContext *context, const Vehicle *car) {
    for (const Claim *claim = claim_at(context, car->claims); claim; claim = claim_at(context, claim->next)) {
        bool is_ahead = claim->start > car->odometer - car->at + lane_of(context, car->lane)->length / 2 - 1e-6;
        if (lane_of(context, claim->lane)->from == car->lane && is_ahead) return claim->lane;
    }
    return NONE;
}

// Moves a car whose front has passed its lane's end onto the next. Returns false if there is none.
static bool cross_lane_end(TrafficContext *context, Vehicle *car) {
    const Lane *lane = lane_of(context, car->lane);
    uint32_t next = is_connector(lane) ? lane->to : claimed_exit(context, car), node = 2 * car->slot;
    if (next == NONE) return false;
    nf_drop_shadow(context, car);
    if (!is_connector(lane)) nf_lane_leave(context, car->lane, node);
    car->at -= lane->length;
    nf_car_join(context, car, next);
    return true;
}

static void end_at_line(TrafficContext *context, Vehicle *car) {
    NF_ASSERT(car->at > car->driver.lane_length);
    double over = car->at - car->driver.lane_length;
    car->at -= over;
    car->odometer -= over;
    if (!car->driver.finishing || car->is_new) return;
    nf_post_traffic_event(context, car, NFK_EVENT_ARRIVED, NFK_CAUSE_NONE, 0);
    nf_vehicle_retire(context, car);
}

static bool touches_blocker(const TrafficContext *context, const Vehicle *car) {
    NF_ASSERT(car->wait == NFK_WAIT_OBSTACLE);
    if (car->blocker == 0) {
        LaneStretch body = {car->at - car->length, car->at};
        return !is_passing(car) && nf_mark_within(context, car->lane, body, car->width - 2 * SIDE_ROOM, OBSTACLE_FIXED);
    }
    Vec3 centre;
    double radius;
    if (car->blocker_is_agent) {
        const Body *body =
            &context->step.entities->bodies.items[slot_of(context->step.entities, (nfk_agent){car->blocker})];
        centre = body->pose.position;
        radius = body->radius;
    } else {
        const Vehicle *other = vehicle_by_id(context, car->blocker);
        VehiclePose pose = nf_vehicle_pose(context, other, 0, 0);
        Vec2 half = scale(pose.facing, max_of(other->length - other->width, 0) / 2);
        Vec3 rear = moved(pose.position, scale(half, -1)), front = moved(pose.position, half);
        centre = mix3(
            rear, front,
            nearest_share(ground_of(nf_vehicle_pose(context, car, 0, 0).position), ground_of(rear), ground_of(front)));
        radius = other->width / 2;
    }
    VehiclePose own = nf_vehicle_pose(context, car, 0, 0);
    return gap_to_car(car, &(FreePose){.position = own.position, .facing = own.facing}, centre) < radius - GRAZE;
}

static void report_collision(TrafficContext *context, Vehicle *car) {
    bool hits =
        car->wait == NFK_WAIT_OBSTACLE && (car->has_hit || car->speed > TOUCHING) && touches_blocker(context, car);
    if (hits && !car->has_hit) nf_post_traffic_event(context, car, NFK_EVENT_COLLISION, NFK_CAUSE_NONE, 0);
    car->has_hit = hits;
}

static inline void count_standing(Vehicle *vehicle) {
    vehicle->steps_stood = (vehicle->steps_stood + 1) * (vehicle->speed < STANDING); // with no branch to mispredict
}

static inline bool is_across(const Vehicle *car) {
    return car->driver.shadow_lane != NONE && car->driver.aside == 0 && !is_passing(car);
}

// Moves a car along its lane. Returns true if its move needs nothing more, as is mostly so.
static inline bool move_along_lane(const TrafficContext *context, Vehicle *car, double speed, double seconds) {
    const Driver *driver = &car->driver;
    car->is_braking = speed < max_of(car->speed - BRAKE_LIGHTS * seconds, STANDING);
    car->speed = speed;
    car->at += speed * seconds;
    car->odometer += speed * seconds;
    count_standing(car);
    if (driver->aside != 0) nf_drift(context, car);
    bool keeps_lane = car->odometer < car->claims_due && !is_across(car) && car->at <= driver->lane_length;
    return keeps_lane && car->wait != NFK_WAIT_OBSTACLE && !car->has_hit && !car->is_new;
}

// The odometer's reading when the car's front or tail next passes the start of a claim, or its tail passes the end. The
// result is a little early, to allow for rounding.
static double claims_due(const TrafficContext *context, const Vehicle *car) {
    double due = INFINITY;
    for (const Claim *claim = claim_at(context, car->claims); claim; claim = claim_at(context, claim->next)) {
        double progress = car->odometer - claim->start;
        double ahead = progress <= 0 ? 0 : car->length + (claim->has_tail ? 0 : claim->length);
        due = min_of(due, claim->start + ahead - 1e-12 * (fabs(claim->start) + ahead));
    }
    return due;
}

static void finish_move(TrafficContext *context, Vehicle *car) {
    if (is_across(car)) nf_drop_shadow(context, car);
    bool is_at_line = false;
    while (car->at > car->driver.lane_length && !is_at_line) is_at_line = !cross_lane_end(context, car);
    if (is_at_line) end_at_line(context, car);
    for (Claim *claim = claim_at(context, car->claims); claim; claim = claim_at(context, claim->next))
        update_tail(context, car, claim);
    if (is_at_line) return;
    while (car->claims != NONE) {
        const Claim *claim = claim_at(context, car->claims);
        if (car->odometer - claim->start < claim->length + car->length) break;
        nf_claim_drop(context, &car->claims);
    }
    car->claims_due = claims_due(context, car);
    if (!car->is_new) report_collision(context, car);
}

static void move(TrafficContext *context, Vehicle *vehicle) {
    if (vehicle->stage != STAGE_DRIVING) return;
    if (vehicle->is_new) nf_post_traffic_event(context, vehicle, NFK_EVENT_DEPARTED, NFK_CAUSE_NONE, 0);
    switch (vehicle->type) {
    case NFK_VEHICLE_CAR: finish_move(context, vehicle); break;
    case NFK_VEHICLE_PEDESTRIAN: nf_pedestrian_step(context, vehicle); break;
    case NFK_VEHICLE_TRAIN: nf_train_step(context, vehicle); break;
    default: nf_craft_step(context, vehicle);
    }
    vehicle->is_new = false;
    if (vehicle->type != NFK_VEHICLE_CAR) count_standing(vehicle);
}

// Keeps the places of the vehicles whose moves are not done. It writes only to cars, and no car reads another.
static uint32_t move_cars(void *argument, uint32_t begin, uint32_t end, uint32_t *kept) {
    const TrafficContext *context = argument;
    Fleet fleet = fleet_of(context);
    const double *speeds = context->speeds;
    double seconds = context->step.seconds;
    uint32_t count = 0;
    for (uint32_t place = begin; place < end; place++) {
        Vehicle *vehicle = moving_at(fleet, place);
        if (!is_driving_car(vehicle) || !move_along_lane(context, vehicle, speeds[place], seconds))
            kept[count++] = place;
    }
    return count;
}

// Cars finish their moves first, since pedestrians and trains go by their claims and poses.
static void move_all(TrafficContext *context) {
    Fleet fleet = fleet_of(context);
    uint32_t *places = ARENA_TAKE(context->step.arena, uint32_t, fleet.count);
    uint32_t count = nf_parallel_select(context->step.tasks, fleet.count, CARS_A_TASK, move_cars, context, places);
    uint32_t others = 0;
    for (uint32_t i = 0; i < count; i++) {
        Vehicle *vehicle = moving_at(fleet, places[i]);
        if (vehicle->type == NFK_VEHICLE_CAR) {
            move(context, vehicle);
        } else {
            places[others++] = places[i];
        }
    }
    for (uint32_t i = 0; i < others; i++) move(context, moving_at(fleet, places[i]));
}

void nf_locate_events(TrafficContext *context, uint32_t first) {
    EventQueue *events = context->step.events;
    for (uint32_t i = first; i < events->count; i++) {
        const Vehicle *vehicle = vehicle_by_id(context, events->items[i].vehicle.id);
        bool has_place =
            vehicle && (vehicle->lane != NONE || vehicle->free_pose != NONE || vehicle->type >= NFK_VEHICLE_TRAIN);
        if (has_place) events->items[i].position = nf_vehicle_pose(context, vehicle, 0, 0).position;
    }
}

static void drive(TrafficContext *context) {
    uint32_t count = context->traffic->present.count;
    context->speeds = ARENA_TAKE(context->step.arena, double, count);
    context->requests = ARENA_TAKE(context->step.arena, Keyed, count);
    context->on_duty = ARENA_TAKE(context->step.arena, uint32_t, count);
    nf_detours_step(context);
    nf_decide(context);
    nf_junction_grant(context);
    nf_parallel_for(context->step.tasks, count, CARS_A_TASK, nf_choose_speeds, context);
    nf_duties_limit_speeds(context);
    move_all(context);
    nf_duties_finish(context);
    nf_arena_give_back(context->step.arena, context->speeds);
}

void nf_traffic_step(nfk_world *world, StepContext *step) {
    TrafficContext context = nf_traffic_context(world);
    if (is_unused(&context)) return;
    uint32_t first_event = step->events->count;
    context.step = *step;
    context.is_stepping = true;
    context.has_obstructions = context.scratch->has_obstructions;
    context.searches_left = SEARCHES_A_STEP;
    context.claims_left = claims_allowed(context.traffic);

    nf_signals_step(&context);
    nf_departures_step(&context);
    nf_density_step(&context);
    nf_order_by_lane(&context);
    drive(&context);
    nf_waits_step(&context);
    nf_reroute_early(&context);
    nf_pedestrians_come_back(world, &context);
    nf_works_strand_pedestrians(world, &context);
    nf_locate_events(&context, first_event);
    nf_free_gone(&context);
    step->out_of_memory = context.step.out_of_memory;
}

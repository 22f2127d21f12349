// Accessors for traffic's state, and the functions that all parts of traffic share.
#pragma once

#include "entity/hull.h"
#include "traffic/traffic.h"

static inline Vehicle *vehicle_at(const TrafficContext *context, uint32_t slot) {
    NF_ASSERT(slot < context->traffic->vehicles.count);
    return &context->traffic->vehicles.items[context->traffic->index_by_slot.items[slot]];
}

static inline uint32_t id_of(const Vehicle *vehicle) {
    return (uint32_t)vehicle->generation << SLOT_BITS | vehicle->slot;
}

// Null if the handle is null or stale. A vehicle that leaves the world is still found until the end of that step.
static inline Vehicle *vehicle_by_id(const TrafficContext *context, uint32_t id) {
    uint32_t slot = entity_slot(context->step.entities, ENTITY_VEHICLE, id);
    return slot == NONE ? NULL : vehicle_at(context, slot);
}

static inline uint64_t user_of(const TrafficContext *context, const Vehicle *vehicle) {
    return entity_at(context->step.entities, ENTITY_VEHICLE, vehicle->slot)->user;
}

static inline const Lane *lane_of(const TrafficContext *context, uint32_t lane) {
    return lane_at(context->network, lane);
}

static inline LaneState *lane_state(const TrafficContext *context, uint32_t lane) {
    NF_ASSERT(lane < context->traffic->lanes.count);
    return &context->traffic->lanes.items[lane];
}

static inline Claim *claim_at(const TrafficContext *context, uint32_t claim) {
    NF_ASSERT(claim == NONE || claim < context->traffic->claims.count);
    return claim == NONE ? NULL : &context->traffic->claims.items[claim];
}

static inline uint32_t route_at(const TrafficContext *context, const Vehicle *vehicle, uint32_t leg) {
    NF_ASSERT(leg < vehicle->route.count);
    return context->traffic->route_pool.items[vehicle->route.first + leg];
}

static inline const Checkpoint *checkpoint_at(const TrafficContext *context, const Vehicle *vehicle, uint32_t index) {
    NF_ASSERT(index < vehicle->points.count);
    return &context->traffic->point_pool.items[vehicle->points.first + index];
}

static inline Vec3 point_at(const TrafficContext *context, const Vehicle *vehicle, uint32_t index) {
    return checkpoint_at(context, vehicle, index)->at;
}

static inline bool is_stop(const Checkpoint *checkpoint) {
    return checkpoint->wait > 0 || checkpoint->until > 0;
}

static inline FreePose *free_pose_of(const TrafficContext *context, const Vehicle *vehicle) {
    NF_ASSERT(vehicle->free_pose < context->traffic->free_poses.count);
    return &context->traffic->free_poses.items[vehicle->free_pose];
}

static inline double seconds_stood(const TrafficContext *context, const Vehicle *vehicle) {
    return vehicle->steps_stood * context->step.seconds;
}

static inline uint32_t steps_in(const TrafficContext *context, double interval) {
    return (uint32_t)(interval / context->step.seconds) + 1;
}

// Spreads periodic work over the steps: true once in every `interval` seconds, at a step that the slot picks.
static inline bool falls_due(const TrafficContext *context, uint32_t slot, double interval) {
    return ((uint32_t)context->step.number + slot) % steps_in(context, interval) == 0;
}

// Whether the vehicle is heading for one of its points. A trip is not, once it is past its last stop.
static inline bool has_checkpoints(const Vehicle *vehicle) {
    return vehicle->next < vehicle->points.count;
}

static inline double hull_height(const Vehicle *vehicle) {
    return vehicle->height > 0 ? vehicle->height : vehicle->width;
}

static inline bool is_trip(const Vehicle *vehicle) {
    return vehicle->job == NFK_JOB_TRIP || vehicle->job == NFK_JOB_ROUTE;
}

static inline bool is_passing(const Vehicle *car) {
    return car->stage == STAGE_DRIVING && car->manoeuvre.oncoming != NONE;
}

static inline bool is_turning(const Vehicle *car) {
    return car->stage == STAGE_PARKED && car->manoeuvre.oncoming != NONE;
}

static inline bool needs_duty(const Vehicle *car) {
    return car->type == NFK_VEHICLE_CAR &&
           (has_checkpoints(car) || car->stage == STAGE_PARKED || is_passing(car) || car->is_emergency ||
            car->has_failed || car->orders.siren || car->orders.set_speed > 0 || car->orders.last_road != NONE);
}

// To be called when a car may have gained a duty. A step attends to it only while `has_duty` is set.
static inline void note_duties(Vehicle *car) {
    car->has_duty = needs_duty(car);
}

static inline bool is_on_network(const Vehicle *vehicle) {
    return vehicle->type <= NFK_VEHICLE_TRAIN;
}

// Whether the vehicle is in the world, and so in `present`.
static inline bool is_present(const Vehicle *vehicle) {
    return vehicle->stage == STAGE_DRIVING || vehicle->stage == STAGE_HOSTED || vehicle->stage == STAGE_PARKED;
}

// Whether a change of the roads has taken away the place from which a car was to depart.
static inline bool has_lost_start(const Vehicle *car) {
    return car->stage == STAGE_WAITING && car->wait == NFK_WAIT_NO_ROUTE;
}

static inline bool is_driving_car(const Vehicle *vehicle) {
    return vehicle->type == NFK_VEHICLE_CAR && vehicle->stage == STAGE_DRIVING;
}

// Whether `lane` and `at` say where the vehicle is. They do for a pedestrian, and for a car that traffic drives.
static inline bool is_on_lane(const Vehicle *vehicle) {
    return vehicle->type <= NFK_VEHICLE_PEDESTRIAN && vehicle->stage == STAGE_DRIVING;
}

// Whether a pedestrian has left the pavement. Its lane then says only where it was.
static inline bool is_away(const Vehicle *vehicle) {
    return vehicle->stroll.state != STROLL_ON_PAVEMENT;
}

// One that has just come back from the navmesh may still be beside its footway, and so in the road.
static inline bool is_on_footway(const TrafficContext *context, const Vehicle *pedestrian) {
    return !is_away(pedestrian) &&
           fabs(pedestrian->driver.aside) <= (lane_of(context, pedestrian->lane)->width + pedestrian->width) / 2;
}

static inline bool needs_free_pose(const Vehicle *vehicle) {
    return vehicle->stage == STAGE_HOSTED || vehicle->stage == STAGE_PARKED || !is_on_network(vehicle);
}

static inline void set_closed(const TrafficContext *context, uint32_t lane, uint8_t closed) {
    context->traffic->closed_lanes -= lane_state(context, lane)->closed != 0;
    context->traffic->closed_lanes += closed != 0;
    lane_state(context, lane)->closed = closed;
}

static inline void set_wait(Vehicle *vehicle, uint8_t wait, uint32_t blocker) {
    vehicle->wait = wait;
    vehicle->blocker = blocker;
    vehicle->blocker_is_agent = false;
}

// store.c. The functions that reserve room return false without memory, and then change nothing.

// Makes room for a step's or a call's routes, so that nf_route_pool_append cannot fail.
bool nf_route_pool_reserve(TrafficContext *context, uint64_t count);
bool nf_point_pool_reserve(TrafficContext *context, uint32_t count);
Span nf_route_pool_append(TrafficContext *context, const uint32_t *route_pool, uint32_t count);

// Makes room for one more vehicle, with its name and points, so that nf_vehicle_add cannot fail.
bool nf_reserve_vehicle(TrafficContext *context, uint32_t point_count);
bool nf_has_free_slot(TrafficContext *context);

// Ties a vehicle to the entity in its slot. The vehicle has not departed and holds nothing.
void nf_vehicle_init(const TrafficContext *context, Vehicle *vehicle, uint32_t slot);

// Copies the model into the next free slot. `points` has model->points.count items.
Vehicle *nf_vehicle_add(TrafficContext *context, const Vehicle *model, const char *name, uint64_t user,
                        const Checkpoint *points);
void nf_vehicle_appear(TrafficContext *context, Vehicle *vehicle);
void nf_vehicle_await(TrafficContext *context, Vehicle *vehicle, double time);
bool nf_reserve_free_pose(TrafficContext *context);
void nf_free_pose_add(TrafficContext *context, Vehicle *vehicle, FreePose free_pose);
void nf_free_pose_drop(TrafficContext *context, Vehicle *vehicle);

// Takes a vehicle off the network and marks it as gone. It keeps its slot until nf_free_gone, so that the rest of the
// step can still refer to it.
void nf_vehicle_retire(TrafficContext *context, Vehicle *vehicle);
void nf_free_gone(TrafficContext *context);

nfk_vehicle_info nf_vehicle_info(const TrafficContext *context, const Vehicle *vehicle);
void nf_post_traffic_event(TrafficContext *context, const Vehicle *vehicle, uint8_t type, uint8_t cause,
                           uint32_t index);

// Sizes the lanes' and signals' state for a new network.
bool nf_traffic_fit_network(const Memory *memory, Traffic *traffic, const Network *network, double time);

// step.c

// Gives the events from `first` on the places where their vehicles now are.
void nf_locate_events(TrafficContext *context, uint32_t first);

// hulls.c
void nf_traffic_visit_hulls(const TrafficContext *context, HullSearch search, HullVisit *visit, void *argument);

// signals.c

// The state in which its plan and offset put a signal at that time.
SignalState nf_planned_state(const Network *network, uint32_t signal, double time);
void nf_signals_step(TrafficContext *context);

// The letter that a lane's light shows; 'O' without one.
static inline char light_of(const TrafficContext *context, const Lane *lane) {
    if (lane->signal == NONE) return 'O';
    const Network *network = context->network;
    uint32_t phase =
        network->signals.items[lane->signal].phases.first + context->traffic->signals.items[lane->signal].phase;
    return network->texts.items[network->phases.items[phase].lights + lane->light];
}

static inline bool is_red(char light) {
    return light == 'r' || light == 'u';
}

static inline bool is_stop_light(char light) {
    return is_red(light) || light == 'y';
}

// pose.c

typedef struct {
    Vec3 position;
    Vec2 facing;
    double pitch, roll, steering, length;
    uint32_t lights;
} VehiclePose;

// The vehicle's pose `ago` seconds before the last step ended. Part 0 is the vehicle itself, and 1 to wagon_count are
// its wagons. The vehicle must have departed.
VehiclePose nf_vehicle_pose(const TrafficContext *context, const Vehicle *vehicle, uint32_t part, double ago);

// turning.c has this part of it.
VehiclePose nf_turning_pose(const TrafficContext *context, const Vehicle *car, double ago);

static inline uint32_t wagon_count(const Vehicle *vehicle) {
    return vehicle->type == NFK_VEHICLE_TRAIN ? vehicle->train_measures.count - vehicle->points.count : 0;
}

static inline double train_measure(const TrafficContext *context, const Vehicle *vehicle, uint32_t index) {
    NF_ASSERT(index < vehicle->train_measures.count);
    return context->traffic->route_pool.items[vehicle->train_measures.first + index] / 100.0;
}

Vec3 nf_track_point(const TrafficContext *context, const Vehicle *train, double along);

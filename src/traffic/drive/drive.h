// The parts of traffic's step, and what they ask of each other.
#pragma once

#include "traffic/drive/lanes.h"

#define HEADWAY 1.0             // seconds that a driver keeps to the car ahead
#define STOP_SHORT 0.5          // metres before a stop line
#define OBSTACLE_GAP 1.5        // metres before an obstacle
#define OVERTAKING_INTERVAL 1.5 // seconds between a slowed car's looks at the lanes beside it
#define MERGING 50.0            // metres before its stop line from which a car in the wrong lane asks to be let in
#define MERGING_TIME 6.0        // and seconds
#define CAREFUL_SPEED 6.0       // metres a second
#define PEDESTRIAN_WIDTH 0.5F   // metres, by default
#define CARS_A_TASK 512
#define MIN_JOURNEY 90.0 // metres to a roaming destination

static inline double reaction_of(const TrafficContext *context) {
    return max_of(HEADWAY, context->step.seconds);
}

// The highest speed, up to `max`, at which a car can safely follow another (Gipps, 1981; Krauss, 1998). `gap` is the
// metres from bumper to bumper.
static inline double following_speed(const TrafficContext *context, const Vehicle *car, const Vehicle *leader,
                                     double gap, double max) {
    double braking = car->braking, delay = braking * reaction_of(context);
    double leader_stop =
        leader->speed * leader->speed; // the leader's stopping distance, times twice this car's braking
    if (leader->braking > car->braking) leader_stop *= braking / leader->braking;
    double room = max_of(2 * braking * (gap - car->gap) + leader_stop, 0);
    return room < max * (max + 2 * delay) ? sqrt(delay * delay + room) - delay : max;
}

// Metres before its stop line at which a car asks for a claim: a little before it would have to brake.
static inline double asking_distance(const TrafficContext *context, const Vehicle *car) {
    return stopping_distance(car->speed, car->braking) + car->speed * (HEADWAY + context->step.seconds) + 4;
}

// Metres that a car takes up to each side of a turn. A long one swings out, and cuts the corner.
static inline double half_sweep(const Vehicle *car) {
    return car->width / 2.0 + 0.05 * car->length;
}

// Whether two turns are far enough apart for these two cars to pass each other. Zones are sized for buses.
static inline bool pass_clear(const Conflict *conflict, const Vehicle *car, const Vehicle *other) {
    return conflict->nearest > 0 && other->type == NFK_VEHICLE_CAR &&
           100 * (half_sweep(car) + half_sweep(other)) < conflict->nearest;
}

// The vehicles in the world, for the loops that run over them all. It is good until a vehicle is added. Unlike pointers
// read through the context, these stay in registers while vehicles are written to.
typedef struct {
    Vehicle *vehicles;
    const uint32_t *index_by_slot, *present;
    uint32_t count;
} Fleet;

static inline Fleet fleet_of(const TrafficContext *context) {
    const Traffic *traffic = context->traffic;
    return (Fleet){traffic->vehicles.items, traffic->index_by_slot.items, traffic->present.items,
                   traffic->present.count};
}

static inline Vehicle *in_slot(Fleet fleet, uint32_t slot) {
    return &fleet.vehicles[fleet.index_by_slot[slot]];
}

static inline Vehicle *moving_at(Fleet fleet, uint32_t place) {
    return in_slot(fleet, fleet.present[place]);
}

// decide.c
void nf_decide(TrafficContext *context);

// The bytes of the arena that it needs with so many vehicles.
uint64_t nf_deciding_scratch_bytes(uint32_t present);

// route.c

typedef struct {
    uint32_t from, to; // roads
    uint32_t also_to;  // another road that will do as the goal, or NONE
    uint32_t users;
    bool must_move;        // the route must leave its first road, even if that is the goal
    bool first_needs_room; // the route must take another second road than `car` now has, with room for it
    bool takes_full_lane;  // that other road will do even without room
    const Vehicle *car;
} RouteSearch;

// Leaves the quickest route in the scratch's `found`. Returns false if there is none.
bool nf_route_search(TrafficContext *context, RouteSearch search);

#define SEARCHES_A_STEP 8

// Takes one search from the step's budget. Returns false if none is left.
bool nf_route_spend_search(TrafficContext *context);

// The same for a search that is likely to fail again. Those leave half of the budget to others, however many they are.
static inline bool spend_retry(TrafficContext *context) {
    return context->searches_left > SEARCHES_A_STEP / 2 && nf_route_spend_search(context);
}

// Gives a car or pedestrian the route that was just found. The route starts on the road of its destination lane.
void nf_route_adopt(TrafficContext *context, Vehicle *vehicle);

bool nf_connector_is_open(const TrafficContext *context, uint32_t connector, uint32_t users);

// choice.c

// Gives, for each lane of the route's road at `leg`, the cost in later lane changes of leaving the road by that lane.
void nf_lane_costs(const TrafficContext *context, const Vehicle *car, uint32_t leg, double costs[NFK_MAX_ROAD_LANES]);
uint32_t nf_choose_exit(const TrafficContext *context, const Vehicle *car, uint32_t lane, uint32_t leg);

// Whether the car could change to a lane beside it, and lose no more on later roads than it gains on this one.
bool nf_lane_suits_route(const TrafficContext *context, const Vehicle *car, uint32_t lane);

// Sets the `exit` and `shift` of a car or pedestrian, for its destination lane.
void nf_choose_lane_and_exit(const TrafficContext *context, Vehicle *car);

// orders/jobs.c

// Plans a route for a car or pedestrian: to its next goal, or a new one to the goal that it has.
void nf_job_plan(TrafficContext *context, Vehicle *vehicle);
void nf_job_step(TrafficContext *context, Vehicle *vehicle);

// waits.c

// The search for a route that leaves the car's lane by another road than it now means to take.
RouteSearch nf_other_way(const TrafficContext *context, const Vehicle *car);
bool nf_suspects_gridlock(const TrafficContext *context, const Vehicle *car);
void nf_gridlock_break(TrafficContext *context, Vehicle *car);
bool nf_waits_in_closed_ring(TrafficContext *context, const Vehicle *car);
void nf_waits_step(TrafficContext *context);

// follow.c

// A task that chooses this step's speeds for a range of `present`. Its argument is the TrafficContext. Tasks run in
// parallel, so it writes only each car's own wait and hints, which no other car reads.
void nf_choose_speeds(void *argument, uint32_t begin, uint32_t end);

// The earliest vehicle that must clear a conflict before a claim with this sequence number may enter it, or null.
const Vehicle *nf_conflict_blocker(const TrafficContext *context, const Conflict *conflict, uint64_t sequence);
uint8_t nf_wait_for(const Vehicle *other);

// room.c

// The turns that a car claims together, under one sequence number. They lead to the next lane that can hold the car.
typedef struct {
    uint32_t connectors[MAX_CHAIN_TURNS];
    uint32_t count;
    uint32_t destination_lane;
    double metres; // from the car's front to its stop line
} TurnChain;

TurnChain nf_next_chain(const TrafficContext *context, const Vehicle *car);
bool nf_has_room(const TrafficContext *context, const Vehicle *car, uint32_t lane);

// The car that must move before there is room beyond the junction, or null if there is room.
const Vehicle *nf_room_blocker(const TrafficContext *context, const Vehicle *car);

// Whether a car that started on this lane would have to wait there, with its tail in the junction behind.
bool nf_would_block_junction(const TrafficContext *context, const Vehicle *car, uint32_t lane);

// Whether the car would take the last gap in a ring of full lanes, if it changed to this lane.
bool nf_would_fill_ring(const TrafficContext *context, const Vehicle *car, uint32_t lane);

// Whether the car may book room at the chain's end. If not, this sets the car's refusal.
bool nf_check_room(TrafficContext *context, Vehicle *car, const TurnChain *chain);

static inline void refuse(Vehicle *car, uint8_t why, const Vehicle *other) {
    car->refusal = why;
    car->refusal_blocker = other ? id_of(other) : 0;
}

// single_track.c

// A car that keeps this one from going onto the legs of its route from `first` to `last`, or null.
const Vehicle *nf_oncoming_on_track(TrafficContext *context, const Vehicle *car, uint32_t first, uint32_t last);

// junction.c

// The first of the car's claims that a signal has turned against, while it can still stop; or null.
const Claim *nf_claim_to_withdraw(const TrafficContext *context, const Vehicle *car);

// Withdraws those claims, and those of the cars behind.
void nf_heed_signals(TrafficContext *context, const Vehicle *car);

// What a car does about the next junction in this step.
typedef struct {
    uint32_t exit; // the connector on which others see it coming, or NONE
    float arrival; // seconds until it gets there
    uint32_t steps_stood;
    bool asks;     // for a claim
    bool finishes; // its trip ends before the junction
} Approach;

static inline bool says_nothing(const Approach *approach) {
    return approach->exit == NONE && !approach->asks && !approach->finishes;
}

// The first changes only the car's refusal. The second makes the approach known.
Approach nf_junction_approach(const TrafficContext *context, Vehicle *car);
void nf_junction_file(TrafficContext *context, uint32_t slot, Approach approach);
void nf_junction_grant(TrafficContext *context);

// change.c

// Whether a car could be put on a lane with its front at `along`, at its speed, with no car having to brake hard.
bool nf_gap_is_safe(const TrafficContext *context, const Vehicle *car, uint32_t lane, double along);

// Derives `merge_lane` from the car's destination lane, exit and shift.
void nf_note_merge_lane(const TrafficContext *context, Vehicle *car);

// The lane beside the car that it must soon be in for its route, or NONE.
static inline uint32_t lane_needed(const TrafficContext *context, const Vehicle *car) {
    if (car->merge_lane == NONE || car->claims != NONE) return NONE;
    bool is_near = car->driver.lane_length - car->at < MERGING + MERGING_TIME * car->speed;
    return is_near && !(context->traffic->closed_lanes && lane_state(context, car->merge_lane)->closed)
               ? car->merge_lane
               : NONE;
}

// The lane on one side of the car, if the car is allowed to use it and it is open; otherwise NONE.
uint32_t nf_lane_beside(const TrafficContext *context, const Vehicle *car, int shift);

// A car's wish to be let into a lane, which may be NONE.
typedef struct {
    uint32_t lane, slot;
    float at;
} Merging;

static inline Merging merging_of(const Vehicle *car, uint32_t lane) {
    return (Merging){lane, car->slot, (float)car->at};
}

// Asks the cars in that lane to let the car in. It holds for this step.
static inline void ask_to_merge(TrafficContext *context, Merging merging) {
    if (merging.lane == NONE) return;
    Merger *merger = &context->scratch->mergers.items[merging.lane];
    if (merger->stamp != context->scratch->stamp || merger->at <= merging.at)
        *merger = (Merger){context->scratch->stamp, merging.slot, merging.at};
}

bool nf_try_changing_lane(TrafficContext *context, Vehicle *car, int shift);

// The lane that the car wants to change to and has a gap on, or NONE.
uint32_t nf_lane_to_change_to(const TrafficContext *context, const Vehicle *car);
void nf_lane_change(TrafficContext *context, Vehicle *car);

// Moves a car sideways onto its lane, and changes nothing else.
void nf_drift(const TrafficContext *context, Vehicle *car);

// depart.c

// Puts a car on a lane. Its route must be at that lane's road.
void nf_car_place(TrafficContext *context, Vehicle *car, uint32_t lane, double along);

// The same, if there is a safe gap.
bool nf_car_enter(TrafficContext *context, Vehicle *car, uint32_t lane, double along);
bool nf_car_try_depart(TrafficContext *context, Vehicle *car);
void nf_departures_step(TrafficContext *context);
void nf_density_step(TrafficContext *context);
Vehicle nf_default_vehicle(uint32_t type);

// obstacles/marks.c
bool nf_obstacles_gather(TrafficContext *context);

const LaneObstacle *nf_obstacle_search(const TrafficContext *context, const Vehicle *car, uint32_t lane, double along);

// The nearest obstacle that would stop a car whose front is at `along` on a lane, or null. Only within a step.
static inline const LaneObstacle *nf_obstacle_ahead(const TrafficContext *context, const Vehicle *car, uint32_t lane,
                                                    double along) {
    return context->scratch->obstacles.count ? nf_obstacle_search(context, car, lane, along) : NULL;
}

// The highest speed at which a car may come up to an obstacle that is so many metres ahead.
double nf_obstacle_speed(const TrafficContext *context, const Vehicle *car, const LaneObstacle *obstacle,
                         double metres);

static inline void wait_for_obstacle(Vehicle *car, const LaneObstacle *obstacle) {
    set_wait(car, obstacle->kind == OBSTACLE_RESERVED ? NFK_WAIT_GIVING_WAY : NFK_WAIT_OBSTACLE, obstacle->who);
    car->blocker_is_agent = obstacle->is_agent;
}

// Whether a car that took this turn could get right through it, and stop beyond it for any obstacle there.
bool nf_fits_before_obstacles(const TrafficContext *context, const Vehicle *car, uint32_t connector);

// Whether a car could be put on a lane without being on an obstacle, or too near one to stop.
bool nf_is_clear_of_obstacles(const TrafficContext *context, const Vehicle *car, uint32_t lane, double along);

// orders/stops.c

// Whether a pedestrian or train is still resting at a stop. If so, this sets its wait.
bool nf_keeps_resting(const TrafficContext *context, Vehicle *vehicle);

// Whether the vehicle will stand at the place that it is heading for.
bool nf_stops_at_goal(const TrafficContext *context, const Vehicle *vehicle);

// An emergency vehicle crosses on red once it has slowed down, and so does a car that is in its way.
static inline bool may_cross_on_red(const Vehicle *car) {
    return car->has_duty && (car->is_emergency || car->orders.siren) && car->speed < CAREFUL_SPEED;
}

// walk.c
void nf_pedestrian_enter(TrafficContext *context, Vehicle *pedestrian, uint32_t lane, double along);
void nf_pedestrian_step(TrafficContext *context, Vehicle *pedestrian);

// track.c

typedef struct {
    const Checkpoint *checkpoints;
    uint32_t count;
    double length;        // of the whole train
    Indices lanes, marks; // the result: the track, and each checkpoint's distance along it in centimetres
    uint32_t failed;      // the checkpoint that a failure is about
} TrackPlan;

// Lays a train's track through its checkpoints. Returns NFK_OFF_MESH for a checkpoint off the rails, NFK_UNREACHABLE if
// no track leads to one, or NFK_BLOCKED if the train does not fit behind the first.
nfk_status nf_track_plan(TrafficContext *context, TrackPlan *plan);

// Lays a new track for a train in play. It begins with the lanes of the old one, up to `plan->length` metres along it.
nfk_status nf_track_replan(TrafficContext *context, const Vehicle *train, TrackPlan *plan);

// train.c

// Metres from the front of the locomotive to the back of the last wagon.
double nf_train_length(const TrafficContext *context, const Vehicle *train);

// A train that is at a point beside its track, or could not stop short of it; or null.
const Vehicle *nf_train_bearing_on(const TrafficContext *context, Vec3 point);
bool nf_train_touches_another(const TrafficContext *context, const Vehicle *train);
bool nf_train_covers_used_crossing(const TrafficContext *context, const Vehicle *train);

// Gives up the claims on lanes that are no longer on its track.
void nf_train_drop_stray_claims(TrafficContext *context, Vehicle *train);
void nf_train_step(TrafficContext *context, Vehicle *train);

// craft.c
void nf_craft_step(TrafficContext *context, Vehicle *craft);

// order.c
void nf_order_by_lane(TrafficContext *context);

// step.c

// Makes room for route searches and for storing their routes. A call between steps uses it too.
bool nf_traffic_reserve_search(TrafficContext *context);

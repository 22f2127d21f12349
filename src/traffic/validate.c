// Traffic's invariants: what the step takes for granted beyond the range of each field.
//
// The validator may not allocate, so it compares two lists of the same things by their checksums.
#include "traffic/drive/lanes.h"

#define SLACK 0.05 // metres by which two sums of the same distances may differ

// What the vehicles say that they hold. The lanes and lists must add up to the same.
typedef struct {
    uint32_t nodes, claims, free_poses, trains; // counts
    uint32_t bookings, tails;                   // checksums by lane
    uint32_t present, waiting;                  // checksums by slot
} Holdings;

// An index's weight in a checksum. It is odd, so a change to any one term changes the sum.
static uint32_t weight_of(uint32_t index) {
    return (uint32_t)scramble(index) | 1;
}

static bool is_road_lane(const TrafficContext *context, uint32_t lane) {
    return lane != NONE && !is_connector(lane_of(context, lane));
}

// Whether the car is on the claimed turn or on a lane at either end of it, at the distance that the claim implies.
static bool places_car(const TrafficContext *context, const Vehicle *car, const Claim *claim) {
    const Lane *turn = lane_of(context, claim->lane);
    double to_turn = claim->start - (car->odometer - car->at); // from the start of the car's lane
    return (car->lane == turn->from && fabs(to_turn - lane_of(context, turn->from)->length) < SLACK) ||
           (car->lane == claim->lane && fabs(to_turn) < SLACK) ||
           (car->lane == turn->to && fabs(to_turn + turn->length) < SLACK);
}

// A car's claims are one unbroken way from where it is to its destination lane, with a leg of its route for each.
static Flaw validate_claimed_way(const TrafficContext *context, const Vehicle *car) {
    uint32_t count = 0;
    bool is_placed = false;
    for (const Claim *claim = claim_at(context, car->claims); claim; claim = claim_at(context, claim->next)) {
        const Lane *turn = lane_of(context, claim->lane);
        const Claim *next = claim_at(context, claim->next);
        NF_EXPECT(is_connector(turn));
        NF_EXPECT(turn->to == (next ? lane_of(context, next->lane)->from : car->driver.destination_lane));
        NF_EXPECT(!next ||
                  fabs(next->start - claim->start - turn->length - lane_of(context, turn->to)->length) < SLACK);
        NF_EXPECT(!next || next->sequence >= claim->sequence);
        is_placed = is_placed || places_car(context, car, claim);
        count++;
    }
    NF_EXPECT(count ? is_placed : car->lane == car->driver.destination_lane);
    NF_EXPECT(count <= MAX_CLAIMS && count <= car->leg);
    return NULL;
}

static Flaw validate_driving_car(const TrafficContext *context, const Vehicle *car) {
    const Driver *driver = &car->driver;
    NF_EXPECT(is_road_lane(context, driver->destination_lane));
    NF_EXPECT(driver->shadow_lane == NONE || is_road_lane(context, driver->shadow_lane));
    NF_EXPECT(driver->lane_length == lane_of(context, car->lane)->length);
    NF_EXPECT(within(car->at, -SLACK, driver->lane_length + NFK_MAX_VEHICLE_SIZE));
    if (driver->exit != NONE) {
        NF_EXPECT(lane_of(context, driver->exit)->from == driver->destination_lane);
        NF_EXPECT(car->leg + 1 < car->route.count);
    }
    return validate_claimed_way(context, car);
}

static Flaw validate_car(const TrafficContext *context, const Vehicle *car) {
    NF_EXPECT(car->refusal != NFK_WAIT_OBSTACLE); // a refusal becomes the car's wait, and an obstacle must exist
    NF_EXPECT(car->has_duty || !needs_duty(car));
    if (car->manoeuvre.oncoming != NONE) {
        NF_EXPECT(is_turning(car) || (is_passing(car) && context->traffic->may_have_passers && car->claims == NONE));
        NF_EXPECT(is_road_lane(context, car->lane) && is_road_lane(context, car->manoeuvre.oncoming));
    }
    if (car->stage == STAGE_DRIVING) return validate_driving_car(context, car);
    NF_EXPECT(car->claims == NONE && car->driver.destination_lane == NONE && car->driver.shadow_lane == NONE);
    NF_EXPECT(car->stage != STAGE_WAITING || car->leg == 0);
    NF_EXPECT(car->stage == STAGE_HOSTED || car->lane == NONE || is_road_lane(context, car->lane));
    NF_EXPECT(car->stage != STAGE_PARKED ||
              (car->driver.aside == 0 && within(car->at, -SLACK, NFK_MAX_NETWORK_LENGTH)));
    return NULL;
}

static Flaw validate_train(const TrafficContext *context, const Vehicle *train) {
    NF_EXPECT(train->train_measures.count >= train->points.count && wagon_count(train) <= NFK_MAX_WAGONS);
    NF_EXPECT(fabs(train->at) <= NFK_MAX_NETWORK_LENGTH);
    for (uint32_t i = 0; i < wagon_count(train); i++)
        NF_EXPECT(train_measure(context, train, i) <= NFK_MAX_VEHICLE_SIZE);
    return NULL;
}

static bool lies_in(Span span, uint32_t pool_count) {
    return span.count == 0 || (uint64_t)span.first + span.count <= pool_count;
}

static Flaw validate_job(const Traffic *traffic, const Vehicle *vehicle) {
    NF_EXPECT(lies_in(vehicle->route, traffic->route_pool.count) &&
              lies_in(vehicle->points, traffic->point_pool.count));
    NF_EXPECT(lies_in(vehicle->train_measures, traffic->route_pool.count));
    NF_EXPECT(!is_on_network(vehicle) || vehicle->leg < vehicle->route.count);
    NF_EXPECT(lies_in((Span){vehicle->route.first + vehicle->route.count, vehicle->orders.roads_beyond},
                      traffic->route_pool.count));
    NF_EXPECT(vehicle->orders.roads_beyond == 0 || vehicle->job == NFK_JOB_ROUTE);
    NF_EXPECT(vehicle->type == NFK_VEHICLE_CAR ||
              (vehicle->job != NFK_JOB_PURSUE && !is_trip(vehicle) && vehicle->manoeuvre.oncoming == NONE));
    NF_EXPECT(vehicle->orders.last_road != NONE ? is_trip(vehicle) : !is_trip(vehicle) || !has_checkpoints(vehicle));
    NF_EXPECT(vehicle->job < NFK_JOB_GOAL || (vehicle->points.count == 1 && vehicle->next == 0));
    NF_EXPECT(vehicle->type >= NFK_VEHICLE_TRAIN || vehicle->job != NFK_JOB_ROAM || vehicle->points.count == 0);
    if (vehicle->type >= NFK_VEHICLE_TRAIN || vehicle->job == NFK_JOB_SHUTTLE || vehicle->job == NFK_JOB_CIRCUIT) {
        NF_EXPECT(vehicle->points.count >= 2 && vehicle->next < vehicle->points.count);
    }
    NF_EXPECT(vehicle->type >= NFK_VEHICLE_TRAIN || vehicle->job == NFK_JOB_SHUTTLE || !vehicle->returning);
    return NULL;
}

static Flaw validate_vehicle(const TrafficContext *context, const Vehicle *vehicle) {
    NF_EXPECT(vehicle->stage == STAGE_DRIVING || (vehicle->type == NFK_VEHICLE_CAR && vehicle->stage != STAGE_GONE));
    NF_EXPECT(isfinite(vehicle->at + vehicle->odometer + vehicle->speed + vehicle->driver.aside) &&
              vehicle->speed >= 0);
    NF_EXPECT(needs_free_pose(vehicle) ? vehicle->free_pose < context->traffic->free_poses.count
                                       : vehicle->free_pose == NONE);
    NF_EXPECT(vehicle->free_pose == NONE ||
              context->traffic->free_pose_slots.items[vehicle->free_pose] == vehicle->slot);
    NF_EXPECT(!is_away(vehicle) ||
              (vehicle->type == NFK_VEHICLE_PEDESTRIAN && vehicle->body.id && vehicle->claims == NONE));
    NF_EXPECT_VALID(validate_job(context->traffic, vehicle));
    if (vehicle->type == NFK_VEHICLE_CAR) return validate_car(context, vehicle);
    if (vehicle->type == NFK_VEHICLE_TRAIN) return validate_train(context, vehicle);
    NF_EXPECT(is_on_network(vehicle) ? is_road_lane(context, vehicle->driver.destination_lane)
                                     : vehicle->claims == NONE);
    return NULL;
}

// It also proves that the vehicle's list of claims ends.
static Flaw add_claims(const TrafficContext *context, const Vehicle *vehicle, Holdings *held) {
    for (const Claim *claim = claim_at(context, vehicle->claims); claim; claim = claim_at(context, claim->next)) {
        held->claims++;
        NF_EXPECT(held->claims <= context->traffic->claims.count && claim->slot == vehicle->slot);
        NF_EXPECT(claim->sequence > 0 && claim->sequence <= context->traffic->last_sequence);
        if (claim->has_tail) held->tails += weight_of(lane_of(context, claim->lane)->from);
    }
    return NULL;
}

static void add_holdings(const TrafficContext *context, const Vehicle *vehicle, Holdings *held) {
    const Driver *driver = &vehicle->driver;
    *(is_present(vehicle) ? &held->present : &held->waiting) += weight_of(vehicle->slot);
    held->free_poses += vehicle->free_pose != NONE;
    held->trains += vehicle->type == NFK_VEHICLE_TRAIN;
    if (!is_driving_car(vehicle)) return;
    held->nodes += !is_connector(lane_of(context, vehicle->lane));
    held->nodes += driver->shadow_lane != NONE;
    if (!driver->finishing) held->bookings += room_for(vehicle) * weight_of(driver->destination_lane);
}

static Flaw validate_slot(const TrafficContext *context, uint32_t slot, Holdings *held) {
    NF_EXPECT(context->traffic->index_by_slot.items[slot] < context->traffic->vehicles.count);
    const Vehicle *vehicle = vehicle_at(context, slot);
    const Entity *entity = entity_at(context->step.entities, ENTITY_VEHICLE, slot);
    NF_EXPECT(vehicle->slot == slot && entity->exists == (vehicle->stage != STAGE_FREE));
    if (!entity->exists) return NULL;
    NF_EXPECT(vehicle->generation == entity->generation);
    NF_EXPECT_VALID(add_claims(context, vehicle, held));
    NF_EXPECT_VALID(validate_vehicle(context, vehicle));
    add_holdings(context, vehicle, held);
    return NULL;
}

// Each node names the one ahead as its own list does, so the walk cannot come round to a node again.
static Flaw validate_lane_list(const TrafficContext *context, uint32_t lane, Holdings *found) {
    uint32_t ahead = NONE;
    for (uint32_t node = lane_state(context, lane)->first; node != NONE; node = neighbours_of(context, node)->behind) {
        NF_EXPECT(node / 2 < context->traffic->vehicles.count);
        const Vehicle *car = node_car(context, node);
        NF_EXPECT(is_driving_car(car) && (node % 2 ? car->driver.shadow_lane : car->lane) == lane);
        NF_EXPECT(neighbours_of(context, node)->ahead == ahead);
        ahead = node;
        found->nodes++;
    }
    NF_EXPECT(lane_state(context, lane)->last == ahead);
    return NULL;
}

static Flaw validate_lane_claims(const TrafficContext *context, uint32_t lane, Holdings *found) {
    uint64_t earlier = 1;
    const Claim *claim = claim_at(context, lane_state(context, lane)->claims);
    for (; claim; claim = claim_at(context, claim->next_on_lane)) {
        found->claims++;
        NF_EXPECT(found->claims <= context->traffic->claims.count);
        NF_EXPECT(claim->lane == lane && claim->sequence >= earlier);
        earlier = claim->sequence;
    }
    return NULL;
}

static Flaw validate_lanes(const TrafficContext *context, const Holdings *held) {
    const Traffic *traffic = context->traffic;
    Holdings found = {0};
    uint32_t closed = 0;
    for (uint32_t lane = 0; lane < traffic->lanes.count; lane++) {
        const LaneState *state = lane_state(context, lane);
        NF_EXPECT_VALID(validate_lane_list(context, lane, &found));
        NF_EXPECT_VALID(validate_lane_claims(context, lane, &found));
        if (state->booked) found.bookings += state->booked * weight_of(lane);
        if (state->tails) found.tails += state->tails * weight_of(lane);
        closed += state->closed != 0;
    }
    NF_EXPECT(found.nodes == held->nodes);
    NF_EXPECT(found.claims == held->claims && held->claims + traffic->free_claims == traffic->claims.count);
    NF_EXPECT(found.bookings == held->bookings);
    NF_EXPECT(found.tails == held->tails);
    NF_EXPECT(closed == traffic->closed_lanes);
    return NULL;
}

// Each vehicle is listed once, as present or as waiting. Waiting cars are in order of time.
static Flaw validate_lists(const TrafficContext *context, const Holdings *held) {
    const Traffic *traffic = context->traffic;
    Holdings found = {0};
    for (uint32_t i = 0; i < traffic->present.count; i++) {
        uint32_t slot = traffic->present.items[i];
        NF_EXPECT(slot < traffic->vehicles.count && is_present(vehicle_at(context, slot)));
        found.present += weight_of(slot);
    }
    for (uint32_t i = 0; i < traffic->waiting.count; i++) {
        const Departure *departure = &traffic->waiting.items[i];
        NF_EXPECT(departure->slot < traffic->vehicles.count &&
                  vehicle_at(context, departure->slot)->stage == STAGE_WAITING);
        NF_EXPECT(i == 0 || departure[-1].time <= departure->time);
        found.waiting += weight_of(departure->slot);
    }
    NF_EXPECT(traffic->present.count + traffic->waiting.count == context->step.entities->rosters[ENTITY_VEHICLE].count);
    NF_EXPECT(found.present == held->present && found.waiting == held->waiting);
    return NULL;
}

Flaw nf_traffic_validate(const nfk_world *world) {
    TrafficContext context = nf_traffic_context(world);
    const Traffic *traffic = context.traffic;
    const Network *network = context.network;
    uint32_t slot_count = context.step.entities->rosters[ENTITY_VEHICLE].slots.count;
    NF_EXPECT(traffic->vehicles.count == slot_count && traffic->index_by_slot.count == slot_count);
    NF_EXPECT(traffic->lanes.count == network->lanes.count && traffic->signals.count == network->signals.count);
    NF_EXPECT(traffic->gone == 0 && traffic->last_sequence < INT64_MAX);
    for (uint32_t i = 0; i < traffic->signals.count; i++) {
        NF_EXPECT(traffic->signals.items[i].phase < network->signals.items[i].phases.count);
    }
    Holdings held = {0};
    for (uint32_t slot = 0; slot < slot_count; slot++) NF_EXPECT_VALID(validate_slot(&context, slot, &held));
    NF_EXPECT(held.free_poses == traffic->free_poses.count && held.trains == traffic->trains.count);
    NF_EXPECT_VALID(validate_lists(&context, &held));
    return validate_lanes(&context, &held);
}

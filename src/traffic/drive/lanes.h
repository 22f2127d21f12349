// The order of cars on each lane, the room that they book, and the lists of claims.
#pragma once

#include "traffic/context.h"

static inline Vehicle *node_car(const TrafficContext *context, uint32_t node) {
    return vehicle_at(context, node / 2);
}

static inline Neighbours *neighbours_of(const TrafficContext *context, uint32_t node) {
    return &node_car(context, node)->driver.nodes[node % 2];
}

// Metres from the start of the node's lane to the car's front.
static inline double node_at(const TrafficContext *context, uint32_t node) {
    const Vehicle *car = node_car(context, node);
    return node % 2 ? car->at + car->driver.shadow_lead : car->at;
}

// The room that a car books, in whole centimetres so that sums do not depend on their order.
static inline uint32_t room_for(const Vehicle *car) {
    return (uint32_t)(100.0 * (car->length + car->gap));
}

// Metres that the holder's front is into the claimed lane; negative before it gets there.
static inline double progress_of(const TrafficContext *context, const Claim *claim) {
    return vehicle_at(context, claim->slot)->odometer - claim->start;
}

static inline uint32_t claim_count(const TrafficContext *context, const Vehicle *vehicle) {
    uint32_t count = 0;
    for (const Claim *claim = claim_at(context, vehicle->claims); claim; claim = claim_at(context, claim->next))
        count++;
    return count;
}

// Null if the vehicle has no claim.
static inline const Claim *last_claim(const TrafficContext *context, const Vehicle *vehicle) {
    const Claim *last = claim_at(context, vehicle->claims);
    while (last && last->next != NONE) last = claim_at(context, last->next);
    return last;
}

// Works out destination lanes, bookings and the lanes' lists for vehicles that have just been loaded. Returns false
// without memory.
bool nf_lanes_rebuild(TrafficContext *context);

// The nodes between which a front bumper at `along` would lie.
Neighbours nf_lane_gap(const TrafficContext *context, uint32_t lane, double along);
void nf_lane_enter(TrafficContext *context, uint32_t lane, uint32_t node);
void nf_lane_leave(TrafficContext *context, uint32_t lane, uint32_t node);

// Derives what a car keeps of its lane: the length and the speed limit.
void nf_note_lane(const TrafficContext *context, Vehicle *car);

// Metres that are booked on a lane, less those of the cars whose fronts are beyond `along`.
double nf_booked_up_to(const TrafficContext *context, uint32_t lane, double along);

// Makes `lane` the car's lane, at `car->at`. The car enters the lane's list, unless the lane is a connector.
void nf_car_join(TrafficContext *context, Vehicle *car, uint32_t lane);
void nf_drop_shadow(TrafficContext *context, Vehicle *car);

// Moves the car's booking to a new destination lane, which may be NONE.
void nf_set_destination_lane(TrafficContext *context, Vehicle *car, uint32_t destination_lane, bool finishing);

// Adds the claim to the end of the vehicle's list. The pool of claims must have room for it.
void nf_claim_add(TrafficContext *context, Vehicle *vehicle, Claim claim);

// Brings `has_tail` up to date with how far the car has driven.
static inline void update_tail(TrafficContext *context, const Vehicle *car, Claim *claim) {
    double progress = car->odometer - claim->start;
    if (claim->has_tail == (progress > 0 && progress < car->length)) return;
    claim->has_tail = !claim->has_tail;
    LaneState *state = lane_state(context, lane_of(context, claim->lane)->from);
    state->tails = (uint16_t)(claim->has_tail ? state->tails + 1 : state->tails - 1);
}

// Frees the claim that `cursor` points to in a vehicle's list. The cursor then points to the next.
void nf_claim_drop(TrafficContext *context, uint32_t *cursor);

// Gives up a vehicle's claims, its booking and its place in the lanes' lists.
void nf_take_off_network(TrafficContext *context, Vehicle *vehicle);

static inline double destination_length(const TrafficContext *context, const Vehicle *car) {
    return car->driver.destination_lane == car->lane ? car->driver.lane_length
                                                     : lane_of(context, car->driver.destination_lane)->length;
}

// Metres from a car's front to the end of its destination lane.
double nf_to_stop_line(const TrafficContext *context, const Vehicle *car);

// The highest speed from which a vehicle can stop within a distance, after driving on for its reaction time.
static inline double safe_speed(double metres, double braking, double reaction) {
    NF_ASSERT(braking > 0 && reaction >= 0);
    double delay = braking * reaction;
    return sqrt(delay * delay + 2 * braking * max_of(metres, 0)) - delay;
}

static inline double stopping_distance(double speed, double braking) {
    return speed * speed / (2 * braking);
}

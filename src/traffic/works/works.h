// Changing the network while traffic runs.
//
// A change builds a new network beside the old one, mostly out of it. It takes over as soon as every vehicle has a seat
// on it: the same place, heading and speed, and the same claims. That is mostly at once. Until then the old network
// serves, and after a few seconds the lanes that go, and those of the vehicles that have no seat, are closed to new
// traffic. Those lanes then drain. A car that stands for long, for whatever reason, parks where it is, which needs no
// lane, and a pedestrian leaves the pavement as soon as it can. A train waits only for a new crossing to be empty. So
// no vehicle jumps, and the change takes over in time.
#pragma once

#include "traffic/orders/orders.h"

typedef struct {
    TrafficContext *context; // with the old network
    const Network *next;
    Indices track; // scratch
} Works;

// A place on the new network.
typedef struct {
    uint32_t lane; // NONE if there is none
    double at;
} Seat;

static inline uint32_t successor_of(const Works *works, uint32_t lane) {
    return lane == NONE ? NONE : works->next->successors.items[lane];
}

// seats.c

// Where the new network has a stretch of an old lane that ends at `at`.
Seat nf_seat_at(const Works *works, uint32_t lane, double at, double length);

// For a car or pedestrian.
bool nf_has_seat(const Works *works, const Vehicle *vehicle);

// Renumbers all that a car or pedestrian holds. Its place in the lanes' lists and its booking are left to the caller.
void nf_take_seat(const Works *works, Vehicle *vehicle);

// tracks.c. The first two leave the train's new track in `works->track`, which must have room for it.

// Whether the new rails run all along the train's old ones.
bool nf_has_track(Works *works, const Vehicle *train);
bool nf_train_has_seat(Works *works, const Vehicle *train);

// These three seat a train, in this order. The route pool and the claims must have room for each lane of the track. The
// last is called when the new network has become the context's.
void nf_train_drop_lost_claims(Works *works, Vehicle *train);
void nf_train_take_seat(Works *works, Vehicle *train);
void nf_train_claim_new_crossings(TrafficContext *context, Vehicle *train);

// The most lanes that a train's new track can have.
static inline uint32_t max_track(const Works *works, const Vehicle *train) {
    return train->route.count * 8 + works->next->lanes.count;
}

// works.c

// Makes `next` the network that is to take over, and takes it from the caller. It fails, and changes nothing, without
// memory or if some vehicle could never be seated.
nfk_status nf_works_begin(nfk_world *world, Network *next);

// Refuses a train's new run if a change that is waiting would take away its rails, and so could never take over.
nfk_status nf_works_check_track(nfk_world *world, TrafficContext *context, const Vehicle *train);

// Lets the change take over if it is time. Returns false without memory.
bool nf_works_step(nfk_world *world);

// Takes off the pavement those pedestrians that hold a change up. It changes agents, so it comes last in the step.
void nf_works_strand_pedestrians(nfk_world *world, TrafficContext *context);

// schedule.c

// Refuses a network that was not laid out from centre lines.
nfk_status nf_works_check_plan(nfk_world *world);

// Begins a change, whose names and points are in the schedule's pools.
nfk_status nf_works_change_plan(nfk_world *world, const Schedule *schedule, const PlanChange *change);

// These return false without memory. The second begins the changes that are due.
bool nf_schedule_add(const Memory *memory, Schedule *schedule, PlanChange change);
bool nf_schedule_step(nfk_world *world);

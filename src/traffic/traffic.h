// Traffic's entry points for the world, and what it needs from the world. To learn how traffic works, read state.h and
// then step.c.
#pragma once

#include "base/canvas.h"
#include "nav/carve/dynamic_level.h"
#include "traffic/state.h"

typedef struct Crowd Crowd;
typedef struct Person Person;

// Everyone on foot, hashed by place: see pedestrian/avoid.c.
typedef struct {
    Person *items; // null until a pedestrian needs them
    uint32_t *buckets;
    uint32_t mask;
} People;

// What every part of traffic works with.
typedef struct {
    StepContext step;
    const Network *network;
    Traffic *traffic;
    TrafficScratch *scratch;
    PublishedEvents *published; // keeps the names of vehicles that have just left
    double time;                // at the start of the step
    Crowd *crowd;
    const Obstacles *obstacles;
    uint64_t obstacle_revision; // rises whenever one of those is made or changed

    // These hold only within a step. The arrays are from the arena.
    uint32_t searches_left, claims_left;
    double *speeds;    // that cars have chosen, in the order of `present`
    Keyed *requests;   // for claims: a slot, keyed by how long its car has stood
    uint32_t *on_duty; // places in `present`
    uint32_t request_count, duty_count;
    People people;
    bool has_returners;    // some pedestrian is on its way back to the pavement
    bool is_stepping;      // and so the lanes' marks are good
    bool has_obstructions; // some of those marks may stay
} TrafficContext;

// The world defines these four. The next network is one that waits to take over; see works/works.h.
TrafficContext nf_traffic_context(const nfk_world *world);
Network *nf_network_of(const nfk_world *world);
Network *nf_next_network_of(const nfk_world *world);
void nf_network_replaced(nfk_world *world);

uint64_t nf_traffic_scratch_bytes(const nfk_world *world);

// To be called when the network or the state has been replaced.
static inline void forget_fixtures(TrafficScratch *scratch) {
    scratch->fixtures_revision = 0;
}

void nf_traffic_scratch_free(const Memory *memory, TrafficScratch *scratch);

// Finds the memory for a step, and notes what obstructs the lanes. The arena must already have its room. Returns false
// without memory.
bool nf_traffic_prepare(nfk_world *world);
void nf_traffic_step(nfk_world *world, StepContext *step);

// As nf_entity_position, for a slot that is in use.
bool nf_vehicle_position(const nfk_world *world, uint32_t slot, Vec3 *position);

void nf_network_serialise(Archive *archive, nfk_world *world);
void nf_traffic_serialise(Archive *archive, nfk_world *world);
void nf_traffic_resume(Archive *archive, nfk_world *world);
nfk_status nf_traffic_restart(nfk_world *world);

Flaw nf_traffic_validate(const nfk_world *world);

void nf_traffic_draw(Canvas *canvas, nfk_world *world);

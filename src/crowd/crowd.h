// The crowd: walkers, their routes, and the phases of a step that move them.
#pragma once

#include "body/nearby.h"
#include "crowd/fields.h"
#include "crowd/walker.h"
#include "navfolk/tasks.h"

// The one search that may run on over several steps.
typedef struct {
    bool active;
    bool is_detour; // it ends on the walker's route, not at its goal
    uint32_t slot;  // whose it is; when none is active, where to look for the next need
    Spot start, goal;
    uint64_t work; // spent so far: enough to rebuild the search after a load or a restore
} Request;

// What is saved and rolled back.
typedef struct {
    ARRAY(Walker) walkers; // by slot
    Routes routes;
    Request request;
} Crowd;

// What is rebuilt as needed.
typedef struct {
    Fields fields;
    Search search;
    bool search_is_current; // it is the request's, and has done that much work
    uint32_t lanes;         // the SIMD width of avoidance
} CrowdScratch;

// All that the crowd's phases see of the world.
typedef struct {
    Crowd *crowd;
    CrowdScratch *scratch;
    Bodies *bodies;
    const Nearby *nearby;
    const Meshes *meshes;
    const Memory *memory;
    const nfk_tasks *tasks;
    double seconds;  // of one step
    uint64_t number; // of this step, from 0
} CrowdStep;

// The phases, in order. Planning adds what it did to `work`; without memory it leaves the need for the next step.
nfk_status nf_crowd_plan(const CrowdStep *step, uint64_t budget, uint64_t *work);
void nf_crowd_steer(CrowdStep *step);
void nf_crowd_avoid(CrowdStep *step);
void nf_crowd_move(CrowdStep *step);
void nf_crowd_judge(CrowdStep *step);

// Acts on a walker's news and clears it. Returns whether it is an event for the host.
bool nf_crowd_settle_news(Crowd *crowd, uint32_t slot);

// Metres from the walker to where it should stop, by its route. Negative once it is past that.
double nf_crowd_room_left(const CrowdStep *step, uint32_t slot);

// Whether the walker can walk straight towards its next point, as far as `reach` metres.
bool nf_crowd_sees_way(const CrowdStep *step, const Walker *walker, double reach);

// The widest SIMD that this processor runs: 8, 4 or 1.
uint32_t nf_crowd_widest_lanes(void);

// Orders. `leader` is null to go to a point.
void nf_crowd_order(Crowd *crowd, uint32_t slot, Vec3 goal, nfk_agent leader);
void nf_crowd_stop(Crowd *crowd, uint32_t slot);

// Moves a walker to another spot, perhaps of another mesh, and plans its order afresh.
void nf_crowd_relocate(Crowd *crowd, uint32_t slot, uint32_t mesh, Spot spot);

void nf_crowd_code(Codec *codec, Crowd *crowd, const Bodies *bodies, const Meshes *meshes, double step_seconds);

// Walkers are stored by slot and visited by rank, an order that the processor cannot foresee.
static inline void prefetch_rank(const CrowdStep *step, uint32_t rank) {
#ifdef __GNUC__
    uint32_t slot = step->nearby->slots.items[rank];
    const char *body = (const char *)&step->bodies->slots.items[slot];
    const char *walker = (const char *)&step->crowd->walkers.items[slot];
    for (size_t at = 0; at < sizeof(Body); at += 64) __builtin_prefetch(body + at);
    for (size_t at = 0; at < sizeof(Walker); at += 64) __builtin_prefetch(walker + at);
#else
    (void)step;
    (void)rank;
#endif
}

#define RANKS_A_TASK 256

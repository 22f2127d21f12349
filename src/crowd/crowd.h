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
    Crossings crossings;
} Crowd;

// What is rebuilt as needed.
typedef struct {
    Fields fields;
    Comers comers;
    Journey journey;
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
    Links *links;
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

typedef struct {
    Vec2 velocity;
    double left; // metres of its route
} Wish;

// Where a walker stands to its route, in metres.
typedef struct {
    Vec2 direction;     // to the next point
    double ahead, left; // to that point, and to the end
    double room;        // to where it should stop; negative once it is past that
    const Body *leader; // null unless it follows one that it can reach
} Aim;

// Parts of steering: moving on along the route, and noticing that it has arrived or is stuck.
Wish nf_crowd_follow(const CrowdStep *step, uint32_t slot);
void nf_crowd_judge(const CrowdStep *step, Walker *walker, const Body *body, const Aim *aim);

// Acts on a walker's news and clears it. Returns whether it is an event for the host.
bool nf_crowd_settle_news(Crowd *crowd, uint32_t slot);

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

#define AGENTS_A_TASK 256

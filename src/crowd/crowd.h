// The crowd moves agents over the navmesh. It keeps a Walker (walker.h) for each agent, and each step runs the phases
// that are declared below:
//   resolve/  untangles agents that can no longer get past each other;
//   passage/  decides whose turn it is where two agents cannot pass;
//   plan/     finds routes for orders, within a budget;
//   flow/     leads agents round queues: by another door (choice.c), or in another lane (lane.c);
//   links/    queues agents at off-mesh links, and takes them across;
//   follow/   turns each route into a preferred velocity, and later moves the body;
//   avoid/    picks the velocity nearest the preferred one that keeps some space and hits nobody.
// They pass over the agents that are asleep: see sleep.h.
//
// Jostling, lanes and turns make crowds quick, but promise nothing. The argument for progress is in resolve/resolver.c.
#pragma once

#include "base/canvas.h"
#include "crowd/avoid/buffers.h"
#include "crowd/commands.h"
#include "crowd/passage/reservations.h"
#include "crowd/plan/bypass.h"
#include "crowd/plan/planner.h"
#include "crowd/resolve/escort.h"
#include "entity/step_context.h"
#include "nav/level/level.h"
#include "navfolk/detail.h"

#define CHECK_SECONDS 0.4 // between an agent's checks of the way ahead
#define NAPPERS_CHECKS 3  // times as long, for one that naps
#define AGENTS_A_TASK 128

// As nfk_interest, in metres.
typedef struct {
    Vec3 position;
    double radius;
    nfk_agent agent;
} Interest;

// The crowd's state, which is saved, hashed and rolled back.
struct Crowd {
    ARRAY(Walker) walkers;      // by slot
    ARRAY(uint8_t) wakefulness; // likewise: see sleep.h
    SharedMoveSettings shared_move_settings;
    Routes routes;
    PathRequest request;       // of the long search; while that is idle, `slot` is where its round goes on
    uint32_t next_in_round[2]; // the slots at which the planners' rounds of needs and of doubts go on
    KnownBlockers blockers;
    Crossings crossings;
    Escorts escorts;
    uint32_t next_to_choose; // the slot at which the round of route choices goes on
    ARRAY(Interest) interests;
    bool uses_detail; // some agent may have low detail, now or soon. This only saves work, and is not saved
};

#define CROWD_ARRAYS(EACH) \
    EACH(crowd.walkers) \
    EACH(crowd.wakefulness) \
    EACH(crowd.interests) \
    SHARED_ARRAYS(EACH, crowd.shared_move_settings) \
    EACH(crowd.routes.points) \
    EACH(crowd.crossings)

static inline const MoveSettings *move_settings_of(const Crowd *crowd, const Walker *walker) {
    return &crowd->shared_move_settings.records.items[walker->move_settings];
}

// Whether the long search is at work for an agent.
static inline bool is_searched_for(const Crowd *crowd, uint32_t slot) {
    return crowd->request.active && crowd->request.slot == slot;
}

typedef struct Kernels Kernels;

// Working memory, which is rebuilt as needed.
typedef struct {
    AvoidanceBuffers avoidance;
    LinkApproaches approaches;
    Tracks tracks, tracks_near;
    Reservations reservations;
    WorkerMemory planners_memory;
    Planner planners[MAX_WORKERS];
    bool has_coarse_graph;  // every tile has its share
    PathQuery path_query;   // of the long search
    bool search_is_current; // path_query holds the request's search, with all its work done
    const Kernels *kernels;
    bool cruises; // agents may; a test turns this off: see follow/cruise_kernel.h
} CrowdScratch;

// The agents that are steered and moved in a step. The lists are in the arena from steering until events are posted.
typedef struct {
    uint32_t *slots;        // in the order in which they are steered
    bool *is_due;           // to be reviewed, by sorted index; steering sets it
    uint32_t *sorted;       // rising
    uint32_t *sorted_slots; // likewise
    uint32_t *eventful;     // the slots of those that press on others, or have an event; moving lists them
    uint32_t count, eventful_count;
} AwakeAgents;

// All that the crowd's phases see of the world.
struct CrowdStep {
    StepContext context; // a copy, so that hot loops follow no further pointer
    Crowd *crowd;
    CrowdScratch *scratch;
    const Meshes *meshes;
    Links *links;
    const Level *level;
    const DynamicLevel *dynamic;
    AwakeAgents awake;
    uint32_t check_period;          // steps between an agent's checks of the way ahead
    uint64_t *work;                 // polygons that planning has searched in this step
    const nfk_world *with_vehicles; // the world, or null if it has no vehicles
};

Crowd *nf_crowd_of(const nfk_world *world);
CrowdStep nf_crowd_step(nfk_world *world);

static inline AvoidanceInput *avoidance_input_of(const CrowdStep *step, uint32_t slot) {
    NF_ASSERT(step->context.spatial->sorted_indices.items[slot] < step->context.spatial->count);
    return &step->scratch->avoidance.inputs[step->context.spatial->sorted_indices.items[slot]];
}

// The steps that an agent's present stride covers. There are several if it has napped: see detail.h.
static inline uint32_t stride_steps(const Walker *walker) {
    return 1U + walker->nap.steps;
}

static inline double stride_seconds(const CrowdStep *step, const Walker *walker) {
    return stride_steps(walker) * step->context.seconds;
}

// Step numbers are kept in 32 bits, and wrap round.
static inline double seconds_since(const CrowdStep *step, uint32_t number) {
    return ((uint32_t)step->context.number - number) * step->context.seconds;
}

// Checks that need not run in every step are spread over the steps by slot.
static inline bool is_due_to_check(const CrowdStep *step, uint32_t slot) {
    uint32_t steps = stride_steps(&step->crowd->walkers.items[slot]);
    uint32_t period = steps > 1 ? NAPPERS_CHECKS * step->check_period : step->check_period;
    return ((uint32_t)step->context.number % period + slot) % period < steps;
}

// Whether others keep clear of an agent.
static inline bool is_solid(const CrowdStep *step, uint32_t slot) {
    return !step->context.entities->bodies.items[slot].dead &&
           move_settings_of(step->crowd, &step->crowd->walkers.items[slot])->avoids;
}

// An agent's team as far as giving way goes: 0 if it gives way to enemies too.
static inline uint8_t rival_team_of(const Crowd *crowd, const Walker *walker) {
    return walker->access.team && !move_settings_of(crowd, walker)->yields_to_enemies ? walker->access.team : 0;
}

static inline bool are_enemies(const Crowd *crowd, const Walker *a, const Walker *b) {
    return are_rivals(rival_team_of(crowd, a), rival_team_of(crowd, b));
}

// Whether `slot` never steps aside for `walker`, nor waits for it.
static inline bool is_unyielding(const CrowdStep *step, uint32_t slot, const Walker *walker) {
    const Walker *other = &step->crowd->walkers.items[slot];
    return is_fixed(other) || other->mover == NFK_MOVER_PLAYER || other->speed == 0 ||
           are_enemies(step->crowd, walker, other);
}

// Whether `slot` stands still, and will not move for `walker`.
static inline bool stands_firm(const CrowdStep *step, uint32_t slot, const Walker *walker) {
    return is_at_rest(&step->context.entities->bodies.items[slot]) && is_unyielding(step, slot, walker) &&
           is_solid(step, slot) && step->crowd->walkers.items[slot].link_state != LINK_STATE_CROSSING;
}

// Where followers head for. An agent on a link has no ground under it, so they head for its landing.
static inline Vec3 place_to_follow(const CrowdStep *step, uint32_t leader) {
    const Walker *walker = &step->crowd->walkers.items[leader];
    if (walker->link_state != LINK_STATE_CROSSING || walker->mesh == NONE)
        return step->context.entities->bodies.items[leader].pose.position;
    return position_of(&step->meshes->items[walker->mesh], walker->location);
}

// The phases of a step, in order. A phase that runs out of memory notes that in the context, and leaves its work for
// the next step.
void nf_crowd_sort(CrowdStep *step, SpatialIndex *spatial);
void nf_crowd_resolve(CrowdStep *step);
void nf_crowd_take_turns(CrowdStep *step);
void nf_crowd_plan(CrowdStep *step, uint64_t budget);
void nf_crowd_choose_routes(CrowdStep *step, uint64_t budget);
bool nf_crowd_serve_links(CrowdStep *step); // true if it moved any body, so the spatial index must be sorted again
void nf_crowd_steer(CrowdStep *step);
void nf_crowd_avoid_and_move(CrowdStep *step);
void nf_crowd_advance_crossings(CrowdStep *step);
void nf_crowd_post_events(CrowdStep *step);

// The bytes of the arena that the phases need.
uint64_t nf_crowd_scratch_bytes(uint32_t slot_count);

void nf_crowd_scratch_init(const Memory *memory, CrowdScratch *scratch);
bool nf_crowd_scratch_reserve(const Memory *memory, CrowdScratch *scratch, uint32_t slot_count);

// Builds what the coarse graph lacks, so that no order has to wait for that. Returns false without memory.
bool nf_crowd_prepare_planning(nfk_world *world);

void nf_crowd_scratch_free(const Memory *memory, CrowdScratch *scratch);

// Drop what the scratch remembers: after a load or a restore, and after any mesh has changed.
void nf_crowd_forget_search(CrowdScratch *scratch);
void nf_crowd_forget_meshes(CrowdScratch *scratch);

void nf_crowd_serialise(Archive *archive, nfk_world *world);
void nf_crowd_resume(Archive *archive, nfk_world *world);
nfk_status nf_crowd_restart(nfk_world *world);

Flaw nf_crowd_validate(const CrowdStep *step);
void nf_crowd_draw(Canvas *canvas, nfk_world *world);

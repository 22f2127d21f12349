// The world: the one place that knows every area.
#pragma once

#include "base/random.h"
#include "crowd/crowd.h"
#include "nav/level.h"
#include "navfolk/navfolk.h"
#include "traffic/state.h"
#include "world/arguments.h"

// What an agent definition says, apart from who and where it is.
typedef struct {
    double radius, height;
    Gait gait;
} Traits;

typedef struct {
    char name[NFK_MAX_NAME + 1];
    Traits traits;
} Kind;

typedef struct {
    char tag[NFK_MAX_NAME + 1];
    uint32_t size; // its bytes follow those of the blobs before it
} Blob;

// All that a step or an order can change. It holds no pointers but those of the arrays that STATE_ARRAYS lists, so a
// checkpoint is a plain copy.
typedef struct {
    uint64_t steps;
    Random random;
    Bodies bodies;
    Crowd crowd;
    Traffic traffic;
    ARRAY(Kind) kinds;
    ARRAY(Blob) blobs;
    Bytes blob_bytes;
} State;

#define STATE_ARRAYS(EACH) \
    EACH(bodies.slots) \
    EACH(bodies.names) \
    EACH(crowd.walkers) \
    EACH(crowd.routes.points) \
    TRAFFIC_ARRAYS(EACH) \
    EACH(kinds) \
    EACH(blobs) \
    EACH(blob_bytes)

typedef struct {
    Frame frame;
    double step_rate;
    uint64_t seed;
    uint32_t path_budget;
} Settings;

// What a save holds.
typedef struct {
    Settings settings;
    Level level;
    Meshes meshes;
    Network network;
    State state;
} Content;

typedef enum {
    PHASE_PLAN,
    PHASE_SORT,
    PHASE_STEER,
    PHASE_AVOID,
    PHASE_MOVE,
    PHASE_DRIVE,
    PHASE_PUBLISH,
    PHASE_COUNT
} Phase;

struct nfk_world {
    Content content;
    uint64_t level_revision; // counts changes to the level and its meshes
    uint64_t level_hash;     // of both; kept only while there is a mesh

    Memory memory;
    nfk_tasks tasks;
    nfk_clock clock;
    uint32_t catch_up_steps;
    double steps_owed; // the part of a step that nfk_world_advance carries over

    Nearby nearby;
    CrowdScratch crowd_scratch;
    TrafficScratch traffic_scratch;
    ARRAY(nfk_event) events;
    nfk_phase phases[PHASE_COUNT];
    ARRAY(nfk_line) lines;
    ARRAY(nfk_triangle) triangles;
    nfk_drawing drawing;
    nfk_error error;
};

static inline Frame frame_of(const nfk_world *world) {
    return world ? world->content.settings.frame : (Frame){NFK_AXES_Y_UP, 1};
}

static inline Gate gate_of(nfk_world *world) {
    return (Gate){frame_of(world), &world->error};
}

static inline double step_seconds(const Settings *settings) {
    return 1 / settings->step_rate;
}

#define LEAST_UNITS_PER_METRE 1e-3
#define MOST_UNITS_PER_METRE 1e5
#define MOST_STEP_RATE 1000
#define DEFAULT_RADIUS 0.5 // metres
#define DEFAULT_HEIGHT 1.8

void nf_state_free(const Memory *memory, State *state);
void nf_meshes_free(const Memory *memory, Meshes *meshes);
void nf_content_free(const Memory *memory, Content *content);

// To be called when the state has been replaced, and when the level or its meshes have changed.
void nf_world_state_replaced(nfk_world *world);
void nf_world_level_changed(nfk_world *world);

uint64_t nf_level_hash(const Content *content);

nfk_status nf_take_agent(nfk_world *world, nfk_agent agent, uint32_t *slot);
nfk_status nf_take_mesh(Gate gate, const Meshes *meshes, double radius, double height, uint32_t *mesh);
nfk_status nf_take_traits(nfk_world *world, const nfk_agent_def *def, Traits *traits);
nfk_agent_def nf_def_of_traits(Frame frame, const Traits *traits);

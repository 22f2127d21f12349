// The world: the one place that knows every area.
#pragma once

#include "agent/components.h"
#include "agent/kinds.h"
#include "base/canvas.h"
#include "brain/brains.h"
#include "crowd/groups/groups.h"
#include "crowd/plan/reproject.h"
#include "entity/api.h"
#include "entity/locator.h"
#include "nav/edit.h"
#include "navfolk/navfolk.h"
#include "traffic/traffic.h"

typedef struct {
    char tag[NFK_MAX_NAME + 1];
    uint32_t size; // its bytes follow those of the blobs before it
} Blob;

// All that a step or an order can change. It holds no pointers but those of the arrays that STATE_ARRAYS lists, so a
// checkpoint is a plain copy.
typedef struct {
    uint64_t steps;
    Random random;
    DynamicLevel dynamic;
    Entities entities;
    Links links;
    Crowd crowd;
    Groups groups;
    Senses senses;
    Combat combat;
    Brains brains;
    Traffic traffic;
    Symbols symbols;
    EventQueue events;
    Kinds kinds;
    ARRAY(Blob) blobs;
    Bytes blob_bytes;
} State;

#define STATE_ARRAYS(EACH) \
    DYNAMIC_LEVEL_ARRAYS(EACH) \
    ENTITY_ARRAYS(EACH) \
    CROWD_ARRAYS(EACH) \
    GROUP_ARRAYS(EACH) \
    LINK_ARRAYS(EACH) \
    SENSE_ARRAYS(EACH) \
    COMBAT_ARRAYS(EACH) \
    BRAIN_ARRAYS(EACH) \
    TRAFFIC_ARRAYS(EACH) \
    SYMBOL_ARRAYS(EACH) \
    EACH(events) \
    EACH(kinds) \
    EACH(blobs) \
    EACH(blob_bytes)

typedef struct {
    double step_rate;
    uint64_t seed;
    uint32_t path_budget;
} Settings;

// What a save holds.
typedef struct {
    Settings settings;
    Level level;
    Meshes meshes;
    Network network, next_network;
    State state;
} Content;

typedef enum {
    PHASE_SORT,
    PHASE_SENSE,
    PHASE_THINK,
    PHASE_FIGHT,
    PHASE_PLAN,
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
    uint64_t network_hash;   // of the roads, or 0 until nfk_world_hash needs it
    uint64_t edits;          // rises with each change to the dynamic level or the live meshes, and is never rolled back

    Frame frame;
    Memory memory;
    nfk_tasks tasks;
    nfk_clock clock;
    uint32_t catch_up_steps;
    double steps_owed; // the part of a step that nfk_world_advance carries over

    Arena arena;
    NavScratch nav_scratch;
    Reprojections reprojections;
    SpatialIndex spatial;
    Locator locators[ENTITY_KINDS];
    CrowdScratch crowd_scratch;
    GroupScratch *group_scratch;
    SenseScratch sense_scratch;
    BrainScratch brain_scratch;
    TrafficScratch traffic_scratch;
    PublishedEvents published;
    nfk_phase phases[PHASE_COUNT];
    Canvas canvas;
    nfk_drawing drawing;
    nfk_error error;
};

static inline double step_seconds(const Settings *settings) {
    return 1 / settings->step_rate;
}

#define MIN_UNITS_PER_METRE 1e-3
#define MAX_UNITS_PER_METRE 1e5
#define MAX_STEP_RATE 1000

void nf_state_free(const Memory *memory, State *state);

// To be called when the state has been replaced, and when live tiles have changed.
void nf_world_state_replaced(nfk_world *world);
void nf_world_meshes_changed(nfk_world *world);

void nf_blobs_serialise(Archive *archive, nfk_world *world);

// The first checks what a step can change. The second checks the level and its navmeshes too.
Flaw nf_world_validate_state(nfk_world *world);
Flaw nf_world_validate(nfk_world *world);

uint64_t nf_path_budget(const Content *content); // polygons a step

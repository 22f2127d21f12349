// Brains as the rest of the library sees them: their state, their phases, and giving an agent one.
//
// A brain is a definition, which compile/ turns into states and behaviour trees. Each agent that runs it has an
// instance (instance.h), and think.c advances every instance once a step. Brains read the senses, give orders to the
// crowd and set combat's targets. None of those areas knows about brains.
#pragma once

#include "base/canvas.h"
#include "brain/instance.h"
#include "brain/tactics/claims.h"
#include "brain/tactics/waypoints.h"
#include "combat/combat.h"
#include "crowd/crowd.h"
#include "sense/sense.h"

typedef struct {
    nfk_symbol squad;
    uint32_t slot;
} SquadMember;

// What is saved and rolled back.
typedef struct Brains {
    BrainLibrary library;
    ARRAY(BrainInstance) instances; // by slot, as far as the last agent that has had a brain
    Indices cells;                  // a pool, with one block for each instance
    uint32_t dead_cells;            // in blocks that no instance uses any more
    Patrols patrols;
    Spots spots;
    ARRAY(PlaceClaim) claims;   // by rising slot
    ARRAY(SquadMember) members; // derived from the instances: by rising squad, and then slot
    uint32_t first_searcher;    // the lowest slot that may search in the next step: see nf_may_search
} Brains;

#define BRAIN_ARRAYS(EACH) \
    LIBRARY_ARRAYS(EACH) \
    EACH(brains.instances) \
    EACH(brains.cells) \
    PATROL_ARRAYS(EACH) EACH(brains.spots.all) EACH(brains.spots.by_place) EACH(brains.claims) EACH(brains.members)

// Buffers that grow as searches need. They are neither saved nor rolled back, and no result depends on them.
typedef struct {
    PathQuery path_query;
    uint32_t first_denied; // the first slot that the budget has kept from searching in this step, or NONE
} BrainScratch;

// All that brains see of the world, within a step or between steps.
typedef struct {
    StepContext *context;
    CombatStep combat;
    Senses *senses;
    Crowd *crowd;
    const Meshes *meshes;
    Brains *brains;
    const Links *links;
    const DynamicLevel *dynamic;
    BrainScratch *scratch;
    const Symbols *names;       // of the definition that is running; the world's, except in a pick that the game makes
    bool is_thinking;           // within nf_brains_think, where the spatial index is good and nodes may change things
    uint32_t *objective_counts; // agents bound for each zone, by zone and then team; only while thinking
    uint64_t *work;             // polygons that brains have searched in this step
    uint64_t budget;            // polygons, after which brains start no more searches in this step
} BrainStep;

Brains *nf_brains_of(const nfk_world *world);
BrainStep nf_brain_step(nfk_world *world, StepContext *context);

// Null if the slot has no brain.
static inline BrainInstance *instance_at(const Brains *brains, uint32_t slot) {
    bool has_one = slot < brains->instances.count && brains->instances.items[slot].active;
    return has_one ? &brains->instances.items[slot] : NULL;
}

static inline const Brain *brain_of(const Brains *brains, const BrainInstance *instance) {
    NF_ASSERT(instance->active && instance->brain < brains->library.brains.count);
    return &brains->library.brains.items[instance->brain];
}

static inline uint32_t *cells_of(const Brains *brains, const BrainInstance *instance) {
    return &brains->cells.items[instance->first_cell];
}

// Null if the brain listens for no signal.
static inline nfk_symbol *signals_of(const Brains *brains, const BrainInstance *instance) {
    uint32_t cell = brain_of(brains, instance)->signal_cell;
    return cell == NONE ? NULL : &cells_of(brains, instance)[cell];
}

// Replaces the signals that wait for an instance. A brain that listens for none drops them.
void nf_set_signals(const Brains *brains, BrainInstance *instance, const nfk_symbol signals[MAX_SIGNALS]);
void nf_get_signals(const Brains *brains, const BrainInstance *instance, nfk_symbol signals[MAX_SIGNALS]);

static inline uint32_t *leg_cells(const Brains *brains, const BrainInstance *instance, uint32_t leg) {
    NF_ASSERT(leg < instance->leg_count);
    return cells_of(brains, instance) + brain_of(brains, instance)->cell_count + (size_t)LEG_CELLS * leg;
}

// The number of cells that an instance has.
static inline uint32_t block_size(const Brains *brains, const BrainInstance *instance) {
    return instance->active ? brain_of(brains, instance)->cell_count + LEG_CELLS * instance->leg_count : 0;
}

// The phases. Thinking comes between sensing and fighting. The second comes after fighting, and stops the brains of
// the agents that died in it.
void nf_brains_think(BrainStep *step);
void nf_brains_stop_dead(const BrainStep *step);

uint64_t nf_brain_scratch_bytes(uint32_t slot_count, uint32_t zone_count); // of the arena
void nf_brain_scratch_init(const Memory *memory, BrainScratch *scratch);
void nf_brain_scratch_free(BrainScratch *scratch);

// Gives the symbol of the brain that a game names, or 0 for a null or empty name. It may add a stock brain to the
// world, so call it after every check that could refuse the game's call.
nfk_status nf_take_brain(nfk_world *world, const char *name, nfk_symbol *symbol);

// Makes room, so that nf_instance_assign with the same slot and brain cannot fail. Returns false without memory.
bool nf_instance_reserve(const Memory *memory, Brains *brains, uint32_t slot, nfk_symbol brain);

// Gives an agent a brain and a patrol group, or takes its brain away if `brain` is 0. A different brain starts afresh,
// and keeps only the route, the squad and the pause. This may cancel running nodes, so the agent must still have its
// weapon.
void nf_instance_assign(const BrainStep *step, uint32_t slot, nfk_symbol brain, nfk_symbol group);

// The section BRAN. All of a brain's state is durable. Only whose turn it is to search is not.
void nf_brains_serialise(Archive *archive, nfk_world *world);
void nf_brains_resume(Archive *archive, nfk_world *world);

void nf_brain_draw(Canvas *canvas, nfk_world *world);
Flaw nf_brains_validate(nfk_world *world);

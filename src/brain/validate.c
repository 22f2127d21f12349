// The invariants of brains, patrol groups, claims and squads. The compiler has checked the definitions, also those from
// a save.
#include "brain/tactics/squads.h"

// A running node's progress must agree with which of its children are running.
static Flaw validate_progress(const BrainLibrary *library, const Node *node, const uint32_t *cells) {
    ProgressKind kind = node->type->progress;
    uint32_t progress = cells[node->cell];
    const Node *nodes = library->nodes.items;
    uint32_t number = 0;
    for (const Node *child = node + 1; child < &nodes[node->end]; child = &nodes[child->end]) {
        number++;
        bool runs = is_running(child, cells);
        if (kind == PROGRESS_CHILD) NF_EXPECT(runs == (progress == number));
        if (kind == PROGRESS_SUCCEEDED) NF_EXPECT(runs != (progress >> number & 1));
    }
    NF_EXPECT(kind != PROGRESS_NONE || progress == 1);
    NF_EXPECT(kind != PROGRESS_CHILD || progress <= number);
    NF_EXPECT(kind != PROGRESS_SUCCEEDED || (progress & 1 && progress >> number <= 1));
    NF_EXPECT(kind != PROGRESS_STAGE || progress <= CLAIM_THERE);
    NF_EXPECT(kind != PROGRESS_TICKET || (progress >> ANSWER_BITS != 0 && progress % (1 << ANSWER_BITS) <= FAILED));
    return NULL;
}

static Flaw validate_tree(const Brains *brains, const BrainInstance *instance) {
    const BrainLibrary *library = &brains->library;
    const Brain *brain = brain_of(brains, instance);
    const uint32_t *cells = cells_of(brains, instance);
    uint32_t in_use = 0;
    FOR_EACH_STATE_ROUND(state, library, instance->state) {
        FOR_EACH_RUNNING(i, library->nodes.items, cells, state) {
            NF_EXPECT_VALID(validate_progress(library, &library->nodes.items[i], cells));
            in_use++;
        }
        bool runs = state->root != NONE && is_running(&library->nodes.items[state->root], cells);
        NF_EXPECT(!runs || (!instance->paused && !instance->stopped_by_death));
        NF_EXPECT(!runs || state->start != NONE || instance->outcome == RUNNING);
    }
    // The cells are shared, so one that is left set would start another node half way.
    for (uint32_t cell = brain->first_tree_cell; cell < brain->cell_count; cell++) in_use -= cells[cell] != 0;
    NF_EXPECT(in_use == 0);
    return NULL;
}

static Flaw validate_history(const BrainLibrary *library, const Brain *brain, const BrainInstance *instance) {
    NF_EXPECT(instance->failure <= brain->node_count && instance->last_pick <= brain->node_count);
    NF_EXPECT(!instance->last_pick ||
              is_picker(library->nodes.items[brain->first_node + instance->last_pick - 1].type));
    for (int i = 0; i < NFK_MAX_TRANSITIONS; i++) {
        TransitionRecord record = instance->history[i];
        NF_EXPECT(i == 0 || cause_of(record) == TRANSITION_NONE ||
                  cause_of(instance->history[i - 1]) != TRANSITION_NONE);
        if (cause_of(record) != TRANSITION_BY_CONDITION) continue;
        uint32_t condition = condition_of(record);
        NF_EXPECT(condition < brain->node_count && state_left_by(record) < brain->state_count);
        NF_EXPECT(library->nodes.items[brain->first_node + condition].type->test);
    }
    return NULL;
}

static Flaw validate_route(const BrainInstance *instance) {
    bool may_end = instance->route_mode == NFK_ROUTE_ONCE || instance->leg_count == 0;
    NF_EXPECT(instance->leg < instance->leg_count || (may_end && instance->leg == instance->leg_count));
    NF_EXPECT(!instance->goes_back || (instance->route_mode == NFK_ROUTE_BACK_AND_FORTH && instance->leg_count > 1));
    return NULL;
}

static Flaw validate_instance(const BrainStep *step, uint32_t slot) {
    const Brains *brains = step->brains;
    const BrainInstance *instance = &brains->instances.items[slot];
    NF_EXPECT(instance->objective <= (instance->active ? step->combat.combat->zones.count : 0));
    if (!instance->active) return NULL;
    NF_EXPECT(observer_at(step->senses, slot));
    NF_EXPECT(instance->brain < brains->library.brains.count);
    const Brain *brain = brain_of(brains, instance);
    NF_EXPECT(instance->state >= brain->first_state && instance->state < brain->first_state + brain->state_count);
    NF_EXPECT(brains->library.states.items[instance->state].start == NONE);
    NF_EXPECT(instance->target_source == TARGET_AUTOMATIC || (instance->target.id && instance->has_seen));
    NF_EXPECT((uint64_t)instance->first_cell + block_size(brains, instance) <= brains->cells.count);
    NF_EXPECT(!instance->target.id || (!instance->paused && !instance->stopped_by_death));
    const nfk_symbol *signals = signals_of(brains, instance);
    NF_EXPECT(instance->has_signals == (signals && signals[0]));
    for (int i = 1; signals && i < MAX_SIGNALS; i++) NF_EXPECT(!signals[i] || signals[i - 1]);
    NF_EXPECT_VALID(validate_route(instance));
    NF_EXPECT_VALID(validate_history(&brains->library, brain, instance));
    return validate_tree(brains, instance);
}

static Flaw validate_patrol_groups(const Patrols *patrols) {
    uint64_t used = 0;
    for (uint32_t i = 0; i < patrols->groups.count; i++) {
        const PatrolGroup *group = &patrols->groups.items[i];
        NF_EXPECT(i == 0 || group[-1].name < group->name);
        NF_EXPECT(group->first == used && group->count <= NFK_MAX_GROUP_WAYPOINTS);
        used += group->count;
    }
    NF_EXPECT(used == patrols->waypoints.count);
    return NULL;
}

// A node's claim lasts only while that node runs.
static Flaw validate_claim(const BrainStep *step, const PlaceClaim *claim) {
    const Brains *brains = step->brains;
    const Entities *entities = step->context->entities;
    NF_EXPECT(claim->slot < entities->bodies.count);
    NF_EXPECT(entities->bodies.items[claim->slot].exists && !entities->bodies.items[claim->slot].dead);
    const Spot *spot = nf_find_spot(&brains->spots, claim->spot);
    NF_EXPECT(claim->spot.id ? spot && spot->holder == claim->slot : claim->node != NONE);
    if (claim->node == NONE) return NULL;
    const BrainInstance *instance = instance_at(brains, claim->slot);
    NF_EXPECT(instance && claim->node < brain_of(brains, instance)->node_count);
    const Node *node = &brains->library.nodes.items[brain_of(brains, instance)->first_node + claim->node];
    NF_EXPECT(node->type->uses & USES_CLAIM && is_within_state(&brains->library, instance->state, node->state));
    bool runs = false;
    FOR_EACH_RUNNING(i, brains->library.nodes.items, cells_of(brains, instance),
                     &brains->library.states.items[node->state])
    runs |= &brains->library.nodes.items[i] == node;
    NF_EXPECT(runs);
    return NULL;
}

static Flaw validate_claims(const BrainStep *step) {
    const Brains *brains = step->brains;
    uint32_t held = 0;
    for (uint32_t i = 0; i < brains->spots.all.count; i++) {
        const Spot *spot = &brains->spots.all.items[i];
        NF_EXPECT(spot->id > (i ? spot[-1].id : 0) && spot->id <= brains->spots.last_id);
        held += spot->holder != NONE;
    }
    for (uint32_t i = 0; i < brains->claims.count; i++) {
        const PlaceClaim *claim = &brains->claims.items[i];
        NF_EXPECT(i == 0 || claim[-1].slot < claim->slot);
        NF_EXPECT_VALID(validate_claim(step, claim));
        held -= claim->spot.id != 0;
    }
    NF_EXPECT(held == 0);
    NF_EXPECT(nf_spots_are_indexed(&brains->spots));
    return NULL;
}

static Flaw validate_squads(const Brains *brains, uint32_t member_count) {
    const SquadMember *members = brains->members.items;
    NF_EXPECT(brains->members.count == member_count);
    for (uint32_t i = 0; i < member_count; i++) {
        const BrainInstance *instance = instance_at(brains, members[i].slot);
        NF_EXPECT(instance && instance->squad == members[i].squad);
        NF_EXPECT(i == 0 || compare_members(&members[i - 1], &members[i]) < 0);
        NF_EXPECT(i < NFK_MAX_SQUAD_SIZE || members[i - NFK_MAX_SQUAD_SIZE].squad != members[i].squad);
    }
    return NULL;
}

Flaw nf_brains_validate(nfk_world *world) {
    StepContext context = nf_step_context(world);
    BrainStep step = nf_brain_step(world, &context);
    const Brains *brains = step.brains;
    uint64_t cells_in_use = 0;
    uint32_t member_count = 0;
    for (uint32_t slot = 0; slot < brains->instances.count; slot++) {
        NF_EXPECT_VALID(validate_instance(&step, slot));
        cells_in_use += block_size(brains, &brains->instances.items[slot]);
        member_count += brains->instances.items[slot].squad != 0;
    }
    NF_EXPECT_VALID(validate_claims(&step));
    NF_EXPECT_VALID(validate_squads(brains, member_count));
    NF_EXPECT(cells_in_use + brains->dead_cells == brains->cells.count);
    return validate_patrol_groups(&step.brains->patrols);
}

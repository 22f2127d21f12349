// Saves one agent's brain instance. A time is a Tick: the number of a step, counted from 1.
#include "brain/save/save.h"

// Appends zeroed cells to the pool. The block of the agent that is being read is the last, so this extends it.
static bool extend_pool(Archive *archive, Brains *brains, uint32_t count) {
    uint64_t total = (uint64_t)brains->cells.count + count;
    return archive->status == NFK_OK &&
           nf_archive_allocated(archive, ARRAY_RESERVE(archive->memory, &brains->cells, total + 1) &&
                                             ARRAY_RESIZE(archive->memory, &brains->cells, total));
}

// Returns whether the agent has a brain. Reading gives the instance its cells.
static bool serialise_brain_and_state(Archive *archive, Brains *brains, BrainInstance *instance) {
    const BrainLibrary *library = &brains->library;
    nfk_symbol brain = instance->active ? brain_of(brains, instance)->name : 0;
    nfk_symbol state = instance->active ? library->states.items[instance->state].name : 0;
    nf_named_u32(archive, "brain", &brain, UINT32_MAX);
    if (!brain) return false;
    nf_named_u32(archive, "state", &state, UINT32_MAX);
    if (!is_reading(archive)) return true;

    uint32_t index = nf_find_brain(library, brain);
    if (!nf_archive_require(archive, index != NONE)) return false;
    *instance = (BrainInstance){.active = true, .brain = (uint8_t)index, .first_cell = brains->cells.count};
    instance->state = nf_find_state(library, brain_of(brains, instance), state);
    if (!nf_archive_require(archive, instance->state != NONE && library->states.items[instance->state].start == NONE))
        instance->state = brain_of(brains, instance)->start;
    if (!extend_pool(archive, brains, brain_of(brains, instance)->cell_count)) return false;
    nf_reset_variables(cells_of(brains, instance), library, brain_of(brains, instance));
    return true;
}

static void serialise_status(Archive *archive, BrainInstance *instance) {
    bool paused = instance->paused;
    nf_named_bool(archive, "paused", &paused);
    if (is_reading(archive)) instance->paused = paused;
    nf_named_bool(archive, "stopped_by_death", &instance->stopped_by_death);
    nf_named_u32(archive, "since", &instance->since, UINT32_MAX);
    nf_named_u8(archive, "outcome", &instance->outcome, FAILED);
    nf_named_u32(archive, "last_ticket", &instance->last_ticket, MAX_TICKET);
}

// The zone and the waypoint are counted from 1, and 0 is none.
static void serialise_goals(Archive *archive, BrainInstance *instance, uint32_t zone_count) {
    nf_named_u32(archive, "target", &instance->target.id, UINT32_MAX);
    bool target_dead = instance->target_dead;
    nf_named_bool(archive, "target_dead", &target_dead);
    if (is_reading(archive)) instance->target_dead = target_dead;
    nf_named_u8(archive, "target_source", &instance->target_source, TARGET_GIVEN);
    nf_named_u32(archive, "squad", &instance->squad, UINT32_MAX);
    nf_named_bool(archive, "has_seen", &instance->has_seen);
    if (instance->has_seen) named_whereabouts(archive, "last_seen", &instance->last_seen);
    nf_named_u16(archive, "zone", &instance->objective, (uint16_t)zone_count);
    nf_named_u32(archive, "patrol_group", &instance->group, UINT32_MAX);
    nf_named_u16(archive, "waypoint", &instance->waypoint, NFK_MAX_GROUP_WAYPOINTS);
}

// When the agent entered each named state round its innermost, from the inside out.
static void serialise_outer_states(Archive *archive, const Brains *brains, const BrainInstance *instance) {
    const BrainState *states = brains->library.states.items;
    const BrainState *state = &states[instance->state];
    uint32_t count = state->depth - 1;
    nf_begin_list(archive, "outer_states", &count, count);
    while (nf_next_record(archive)) {
        state = &states[state->parent];
        nf_named_u32(archive, "since", &cells_of(brains, instance)[since_cell(brain_of(brains, instance), state)],
                     UINT32_MAX);
    }
}

static void serialise_signals(Archive *archive, const Brains *brains, BrainInstance *instance) {
    nfk_symbol signals[MAX_SIGNALS];
    uint32_t count = 0;
    nf_get_signals(brains, instance, signals);
    while (count < MAX_SIGNALS && signals[count]) count++;
    nf_begin_list(archive, "signals", &count, MAX_SIGNALS);
    for (uint32_t i = 0; nf_next_record(archive); i++) nf_named_u32(archive, "name", &signals[i], UINT32_MAX);
    if (is_reading(archive)) nf_set_signals(brains, instance, signals);
}

static void serialise_value(Archive *archive, nfk_value *value) {
    bool is_set = value->is_set;
    if (value->type == NFK_VALUE_NUMBER) {
        nf_named_double(archive, "number", &value->number, -MAX_NUMBER, MAX_NUMBER);
        return;
    }
    nf_named_bool(archive, "is_set", &is_set);
    value->is_set = is_set;
    if (is_set && value->type == NFK_VALUE_POINT) nf_named_vec3(archive, "point", &value->point, LATTICE_REACH);
    if (is_set && value->type == NFK_VALUE_AGENT) nf_named_u32(archive, "agent", &value->agent.id, UINT32_MAX);
}

static void serialise_variables(Archive *archive, const Brains *brains, const BrainInstance *instance) {
    const BrainLibrary *library = &brains->library;
    const Brain *brain = brain_of(brains, instance);
    uint32_t count = brain->variable_count;
    nf_begin_list(archive, "variables", &count, count);
    for (uint32_t next = brain->first_variable; nf_next_record(archive); next++) {
        nfk_symbol name = library->variables.items[next].name;
        nf_named_u32(archive, "name", &name, UINT32_MAX);
        uint32_t index = name == library->variables.items[next].name ? next : nf_find_variable(library, brain, name);
        if (!nf_archive_require(archive, index != NONE)) continue;
        nfk_value value = nf_read_variable(cells_of(brains, instance), &library->variables.items[index]);
        serialise_value(archive, &value);
        if (is_reading(archive))
            nf_write_variable(cells_of(brains, instance), &library->variables.items[index], &value);
    }
}

// `number` is a node counted from 1 at the brain's first, or 0 for none.
static void serialise_last_node(Archive *archive, const char *name, const BrainLibrary *library, const Brain *brain,
                                uint16_t *number) {
    if (!nf_begin_field(archive, name, *number != 0)) return;
    uint32_t node = brain->first_node + *number - 1;
    if (serialise_node(archive, library, brain, &node) && is_reading(archive))
        *number = (uint16_t)(node - brain->first_node + 1);
    nf_end_field(archive);
}

// Returns the record's subject. Without a "from", the agent left the state whose transition it took.
static uint32_t serialise_condition(Archive *archive, const BrainLibrary *library, const Brain *brain,
                                    TransitionRecord record) {
    uint32_t node = brain->first_node + condition_of(record);
    if (!serialise_node(archive, library, brain, &node)) return 0;
    uint32_t left = is_reading(archive) ? library->nodes.items[node].state : brain->first_state + state_left_by(record);
    nfk_symbol from = library->states.items[left].name;
    nf_named_u32(archive, "from", &from, UINT32_MAX);
    if (from != library->states.items[left].name) left = nf_find_state(library, brain, from);
    if (!nf_archive_require(archive, left != NONE && from != 0)) return 0;
    return (left - brain->first_state) << NODE_BITS | (node - brain->first_node);
}

// The line of the condition that held tells where the transition led. Any other cause leads to the start state.
static void serialise_transition(Archive *archive, const BrainLibrary *library, const Brain *brain,
                                 TransitionRecord *record) {
    uint32_t cause = cause_of(*record);
    uint32_t subject = record->what >> CAUSE_BITS;
    nf_named_u32(archive, "time", &record->when, UINT32_MAX);
    nf_named_u32(archive, "cause", &cause, TRANSITION_BY_NEW_BRAIN);
    nf_archive_require(archive, cause != TRANSITION_NONE);
    if (cause == TRANSITION_BY_CONDITION) {
        subject = serialise_condition(archive, library, brain, *record);
    } else {
        nf_named_u32(archive, "from", &subject, UINT32_MAX >> CAUSE_BITS);
    }
    if (is_reading(archive)) record->what = subject << CAUSE_BITS | cause;
}

static void serialise_history(Archive *archive, const Brains *brains, BrainInstance *instance) {
    serialise_last_node(archive, "failed", &brains->library, brain_of(brains, instance), &instance->failure);
    serialise_last_node(archive, "picked", &brains->library, brain_of(brains, instance), &instance->last_pick);
    uint32_t count = 0;
    while (count < NFK_MAX_TRANSITIONS && cause_of(instance->history[count]) != TRANSITION_NONE) count++;
    nf_begin_list(archive, "transitions", &count, NFK_MAX_TRANSITIONS);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        serialise_transition(archive, &brains->library, brain_of(brains, instance), &instance->history[i]);
    }
}

// A route that begins with a direction has one leg more than the game gave it.
static void serialise_route(Archive *archive, Brains *brains, BrainInstance *instance) {
    if (!nf_begin_field(archive, "route", instance->leg_count > 0)) return;
    uint32_t count = instance->leg_count;
    nf_begin_list(archive, "legs", &count, NFK_MAX_LEGS + 1);
    if (is_reading(archive) && extend_pool(archive, brains, LEG_CELLS * count)) instance->leg_count = (uint16_t)count;
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        nfk_leg leg = nf_read_leg(leg_cells(brains, instance, i));
        nf_named_vec3(archive, "point", &leg.point, LATTICE_REACH);
        nf_named_double(archive, "wait", &leg.wait, 0, MAX_LEG_SECONDS);
        if (is_reading(archive)) nf_write_leg(leg_cells(brains, instance, i), leg);
    }
    nf_named_u8(archive, "mode", &instance->route_mode, NFK_ROUTE_ONCE);
    nf_named_u16(archive, "leg", &instance->leg, instance->leg_count);
    nf_named_bool(archive, "goes_back", &instance->goes_back);
    nf_end_field(archive);
}

void nf_instance_serialise(Archive *archive, const BrainStep *step, BrainInstance *instance) {
    Brains *brains = step->brains;
    if (!serialise_brain_and_state(archive, brains, instance)) return;
    serialise_status(archive, instance);
    serialise_goals(archive, instance, step->combat.combat->zones.count);
    serialise_outer_states(archive, brains, instance);
    serialise_signals(archive, brains, instance);
    serialise_history(archive, brains, instance);
    serialise_variables(archive, brains, instance);
    nf_cooldowns_serialise(archive, brains, instance);
    nf_running_nodes_serialise(archive, brains, instance);
    serialise_route(archive, brains, instance);
}

// Gives agents brains, and replaces them. An instance whose block must change size takes a new one at the end of the
// pool, which is compacted when half of it is dead.
#include "brain/instances.h"

#include <string.h>

#include "brain/tactics/squads.h"

// Without memory, this does nothing, and the dead cells wait for the next try.
static void compact_cells(const Memory *memory, Brains *brains) {
    Indices fresh = {0};
    if (!ARRAY_RESERVE(memory, &fresh, brains->cells.count + 1)) return;
    for (uint32_t slot = 0; slot < brains->instances.count; slot++) {
        BrainInstance *instance = &brains->instances.items[slot];
        if (!instance->active) continue;
        uint32_t first = fresh.count;
        ARRAY_APPEND(memory, &fresh, cells_of(brains, instance), block_size(brains, instance));
        instance->first_cell = first;
    }
    NF_ASSERT(fresh.count + brains->dead_cells == brains->cells.count);
    ARRAY_FREE(memory, &brains->cells);
    brains->cells = fresh;
    brains->dead_cells = 0;
}

// Makes room for an instance in `slot`, and for new blocks of so many cells. One more keeps the pool from being null.
static bool reserve_cells(const Memory *memory, Brains *brains, uint32_t slot, uint64_t cells) {
    if (brains->dead_cells > brains->cells.count / 2 + brains->instances.count) compact_cells(memory, brains);
    return (slot < brains->instances.count || ARRAY_RESIZE(memory, &brains->instances, slot + 1)) &&
           ARRAY_MAKE_ROOM(memory, &brains->cells, cells + 1);
}

// Gives an instance a new block of zeros. Returns the old block, which stays readable until the next reserve_cells.
static const uint32_t *take_block(Brains *brains, BrainInstance *instance, uint32_t old_size, uint32_t size) {
    NF_ASSERT(size <= brains->cells.capacity - brains->cells.count);
    const uint32_t *old = cells_of(brains, instance);
    brains->dead_cells += old_size;
    instance->first_cell = brains->cells.count;
    brains->cells.count += size;
    memset(cells_of(brains, instance), 0, size * sizeof *old);
    return old;
}

static void cancel_tree(const BrainStep *step, uint32_t slot) {
    if (!instance_at(step->brains, slot)) return;
    AgentContext agent = nf_agent_context(step, slot);
    nf_cancel_state(&agent);
}

bool nf_instance_resize_route(const BrainStep *step, uint32_t slot, uint32_t leg_count) {
    Brains *brains = step->brains;
    BrainInstance *instance = &brains->instances.items[slot];
    NF_ASSERT(leg_count <= NFK_MAX_LEGS + 1);
    uint32_t kept = brain_of(brains, instance)->cell_count;
    if (!reserve_cells(step->context->memory, brains, slot, kept + LEG_CELLS * leg_count)) return false;
    cancel_tree(step, slot);
    const uint32_t *old = take_block(brains, instance, block_size(brains, instance), kept + LEG_CELLS * leg_count);
    memcpy(cells_of(brains, instance), old, kept * sizeof *old);
    instance->leg_count = (uint16_t)leg_count;
    instance->leg = 0;
    instance->goes_back = false;
    return true;
}

// Gives an instance a new block for a brain of `library`, with the same route. Returns the old block.
static const uint32_t *lay_out_cells(Brains *brains, BrainInstance *instance, const BrainLibrary *library,
                                     const Brain *brain) {
    uint32_t old_size = block_size(brains, instance);
    uint32_t route_size = LEG_CELLS * instance->leg_count;
    const uint32_t *old = take_block(brains, instance, old_size, brain->cell_count + route_size);
    uint32_t *cells = cells_of(brains, instance);
    memcpy(cells + brain->cell_count, old + old_size - route_size, route_size * sizeof *old);
    nf_reset_variables(cells, library, brain);
    return old;
}

// Has the states round the innermost count as entered when that was.
static void enter_outer_states(uint32_t *cells, const BrainLibrary *library, const BrainInstance *instance) {
    FOR_EACH_STATE_ROUND(state, library, instance->state) {
        if (state->start != NONE && state->depth > 0)
            cells[since_cell(&library->brains.items[instance->brain], state)] = instance->since;
    }
}

// Tickets go on counting, so that a late answer to the old brain's action cannot end one of the new brain's.
static void start_brain(const BrainStep *step, uint32_t slot, uint32_t brain) {
    NF_ASSERT(slot < step->brains->instances.count && brain < step->brains->library.brains.count);
    Brains *brains = step->brains;
    BrainInstance *instance = &brains->instances.items[slot];
    cancel_tree(step, slot);
    lay_out_cells(brains, instance, &brains->library, &brains->library.brains.items[brain]);
    *instance = (BrainInstance){.active = true,
                                .paused = instance->paused,
                                .brain = (uint8_t)brain,
                                .state = brains->library.brains.items[brain].start,
                                .first_cell = instance->first_cell,
                                .leg_count = instance->leg_count,
                                .route_mode = instance->route_mode,
                                .last_ticket = instance->last_ticket,
                                .squad = instance->squad,
                                .since = step->context->tick};
    enter_outer_states(cells_of(brains, instance), &brains->library, instance);
    nf_squad_take_variables(brains, slot);
}

void nf_instance_pause(const BrainStep *step, uint32_t slot, bool paused) {
    BrainInstance *instance = &step->brains->instances.items[slot];
    if (paused) {
        cancel_tree(step, slot);
        instance->target = (nfk_agent){0};
        instance->target_source = TARGET_AUTOMATIC;
    }
    instance->paused = paused;
}

static void remove_brain(const BrainStep *step, uint32_t slot) {
    BrainInstance *instance = instance_at(step->brains, slot);
    if (!instance) return;
    cancel_tree(step, slot);
    nf_squad_leave(step->brains, slot);
    step->brains->dead_cells += block_size(step->brains, instance);
    *instance = (BrainInstance){0};
}

bool nf_instance_reserve(const Memory *memory, Brains *brains, uint32_t slot, nfk_symbol brain) {
    if (!brain) return true;
    const BrainInstance *instance = instance_at(brains, slot);
    uint32_t index = nf_find_brain(&brains->library, brain);
    NF_ASSERT(index != NONE);
    uint32_t cells = brains->library.brains.items[index].cell_count;
    return reserve_cells(memory, brains, slot, cells + (instance ? LEG_CELLS * instance->leg_count : 0));
}

void nf_instance_assign(const BrainStep *step, uint32_t slot, nfk_symbol brain, nfk_symbol group) {
    Brains *brains = step->brains;
    if (!brain) {
        remove_brain(step, slot);
        return;
    }
    uint32_t index = nf_find_brain(&brains->library, brain);
    if (!instance_at(brains, slot) || instance_at(brains, slot)->brain != index) start_brain(step, slot, index);
    brains->instances.items[slot].group = group;
}

// Copies each variable that has the same name and type in both brains.
static void carry_variables(const BrainLibrary *old, const Brain *old_brain, const uint32_t *old_cells,
                            const BrainLibrary *library, const Brain *brain, uint32_t *cells) {
    for (uint32_t i = 0; i < brain->variable_count; i++) {
        const Variable *variable = &library->variables.items[brain->first_variable + i];
        uint32_t known = nf_find_variable(old, old_brain, variable->name);
        if (known == NONE || old->variables.items[known].type != variable->type) continue;
        nfk_value value = nf_read_variable(old_cells, &old->variables.items[known]);
        nf_write_variable(cells, variable, &value);
    }
}

// A new library numbers all states afresh, so even an instance whose brain has not `changed` must find its state again.
static void move_to_library(const BrainStep *step, uint32_t slot, const BrainLibrary *library, bool changed) {
    Brains *brains = step->brains;
    BrainInstance *instance = &brains->instances.items[slot];
    const Brain *brain = &library->brains.items[instance->brain];
    NF_ASSERT(brain->name == brain_of(brains, instance)->name);
    nfk_symbol name = brains->library.states.items[instance->state].name;
    if (changed) {
        cancel_tree(step, slot);
        const uint32_t *old_cells = lay_out_cells(brains, instance, library, brain);
        carry_variables(&brains->library, brain_of(brains, instance), old_cells, library, brain,
                        cells_of(brains, instance));
        instance->has_signals = instance->has_signals && brain->signal_cell != NONE;
        for (uint32_t i = 0; instance->has_signals && i < MAX_SIGNALS; i++)
            cells_of(brains, instance)[brain->signal_cell + i] = old_cells[brain_of(brains, instance)->signal_cell + i];
        memset(instance->history, 0, sizeof instance->history);
        instance->failure = instance->last_pick = 0;
    }
    uint32_t state = nf_find_state(library, brain, name);
    NF_ASSERT(changed || state != NONE);
    instance->state = state == NONE ? brain->start : innermost_of(library, state);
    if (instance->state != state) {
        instance->since = step->context->tick;
        if (state == NONE) instance->history[0] = make_record(step->context, TRANSITION_BY_NEW_BRAIN, name);
        nfk_symbol now = library->states.items[instance->state].name;
        nf_post_event(step->context, slot, (Event){.type = NFK_EVENT_STATE, .name = now, .former = name});
    }
    if (changed) enter_outer_states(cells_of(brains, instance), library, instance);
}

bool nf_brains_take_library(const BrainStep *step, BrainLibrary *library, uint32_t brain) {
    Brains *brains = step->brains;
    const Memory *memory = step->context->memory;
    uint64_t cells = 0;
    for (uint32_t slot = 0; slot < brains->instances.count; slot++) {
        const BrainInstance *instance = instance_at(brains, slot);
        if (instance && instance->brain == brain)
            cells += library->brains.items[brain].cell_count + LEG_CELLS * instance->leg_count;
    }
    if (brains->instances.count > 0 && !reserve_cells(memory, brains, 0, cells)) return false;
    for (uint32_t slot = 0; slot < brains->instances.count; slot++) {
        const BrainInstance *instance = instance_at(brains, slot);
        if (instance) move_to_library(step, slot, library, instance->brain == brain);
    }
    nf_library_free(memory, &brains->library);
    brains->library = *library;
    for (uint32_t i = 0; i < brains->members.count; i++) {
        uint32_t slot = brains->members.items[i].slot;
        if (brains->instances.items[slot].brain == brain) nf_squad_take_variables(brains, slot);
    }
    return true;
}

void nf_set_signals(const Brains *brains, BrainInstance *instance, const nfk_symbol signals[MAX_SIGNALS]) {
    nfk_symbol *own = signals_of(brains, instance);
    if (own) memcpy(own, signals, MAX_SIGNALS * sizeof *own);
    instance->has_signals = own && own[0];
}

void nf_get_signals(const Brains *brains, const BrainInstance *instance, nfk_symbol signals[MAX_SIGNALS]) {
    const nfk_symbol *own = signals_of(brains, instance);
    for (int i = 0; i < MAX_SIGNALS; i++) signals[i] = own ? own[i] : 0;
}

bool nf_add_signal(nfk_symbol signals[MAX_SIGNALS], nfk_symbol name) {
    NF_ASSERT(name != 0);
    for (int i = 0; i < MAX_SIGNALS; i++) {
        if (signals[i] && signals[i] != name) continue;
        signals[i] = name;
        return true;
    }
    return false;
}

bool nf_instance_finish_action(const Brains *brains, const BrainInstance *instance, uint32_t ticket, bool succeeded) {
    const Node *nodes = brains->library.nodes.items;
    uint32_t *cells = cells_of(brains, instance);
    FOR_EACH_STATE_ROUND(state, &brains->library, instance->state) {
        FOR_EACH_RUNNING(i, nodes, cells, state) {
            uint32_t *progress = &cells[nodes[i].cell];
            if (!(nodes[i].type->uses & USES_TICKET) || *progress != (uint64_t)ticket << ANSWER_BITS) continue;
            *progress |= succeeded ? SUCCEEDED : FAILED;
            return true;
        }
    }
    return false;
}

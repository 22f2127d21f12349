// The API for one agent's brain: its variables, signals and actions, and asking what it is doing and why.
#include "brain/instances.h"
#include "brain/nodes/describe.h"
#include "brain/tactics/squads.h"
#include "entity/api.h"

nfk_status nf_take_instance(nfk_world *world, nfk_agent agent, uint32_t *slot, BrainInstance **instance) {
    TRY(nf_take_agent(world, agent, slot));
    *instance = instance_at(nf_brains_of(world), *slot);
    return *instance ? NFK_OK : FAIL(nf_error_of(world), NFK_INVALID, "the agent has no brain");
}

static nfk_status take_variable(nfk_world *world, nfk_agent agent, const char *name, uint32_t **cells,
                                const Variable **variable) {
    uint32_t slot;
    BrainInstance *instance;
    TRY(nf_take_instance(world, agent, &slot, &instance));
    REQUIRE_GIVEN(nf_error_of(world), name);
    const Brains *brains = nf_brains_of(world);
    const Brain *brain = brain_of(brains, instance);
    uint32_t index = nf_find_variable(&brains->library, brain, nf_symbol_find(nf_symbols_of(world), name));
    if (index == NONE) {
        return FAIL(nf_error_of(world), NFK_NOT_FOUND, "the brain \"%s\" has no variable \"%s\"",
                    nfk_symbol_text(world, brain->name), name);
    }
    *cells = cells_of(brains, instance);
    *variable = &brains->library.variables.items[index];
    return NFK_OK;
}

nfk_status nfk_agent_get_variable(nfk_world *world, nfk_agent agent, const char *name, nfk_value *value) {
    uint32_t *cells;
    const Variable *variable;
    TRY(take_variable(world, agent, name, &cells, &variable));
    REQUIRE_GIVEN(nf_error_of(world), value);
    *value = nf_read_variable(cells, variable);
    value->point = point_out(nf_frame_of(world), value->point);
    return NFK_OK;
}

nfk_status nfk_agent_set_variable(nfk_world *world, nfk_agent agent, const char *name, const nfk_value *value) {
    uint32_t *cells;
    uint32_t slot;
    const Variable *variable;
    TRY(take_variable(world, agent, name, &cells, &variable));
    REQUIRE_GIVEN(nf_error_of(world), value);
    nfk_value taken = *value;
    if (taken.type != variable->type)
        return FAIL(nf_error_of(world), NFK_INVALID, "the variable \"%s\" is of another type", name);
    if (taken.type == NFK_VALUE_NUMBER)
        TRY(nf_check_range(nf_error_of(world), name, taken.number, -MAX_NUMBER, MAX_NUMBER));
    if (taken.type == NFK_VALUE_POINT && taken.is_set)
        TRY(nf_take_point(nf_api(world), name, taken.point, &taken.point));
    if (taken.type == NFK_VALUE_AGENT && taken.is_set) TRY(nf_take_agent(world, taken.agent, &slot));
    nf_write_variable(cells, variable, &taken);
    if (variable->is_shared)
        nf_squad_share_variable(nf_brains_of(world), slot_of(nf_entities_of(world), agent), variable);
    return NFK_OK;
}

nfk_status nfk_agent_signal(nfk_world *world, nfk_agent agent, const char *name) {
    uint32_t slot;
    BrainInstance *instance;
    TRY(nf_take_instance(world, agent, &slot, &instance));
    REQUIRE_GIVEN(nf_error_of(world), name);
    nfk_symbol symbol = nf_symbol_find(nf_symbols_of(world), name);
    if (!symbol) return FAIL(nf_error_of(world), NFK_NOT_FOUND, "no brain knows the signal \"%s\"", name);
    if (instance->stopped_by_death) return NFK_OK;
    nfk_symbol signals[MAX_SIGNALS];
    nf_get_signals(nf_brains_of(world), instance, signals);
    if (!nf_add_signal(signals, symbol))
        return FAIL(nf_error_of(world), NFK_LIMIT, "an agent takes at most %d signals between two thoughts",
                    MAX_SIGNALS);
    nf_set_signals(nf_brains_of(world), instance, signals);
    return NFK_OK;
}

nfk_status nfk_agent_finish_action(nfk_world *world, nfk_agent agent, uint32_t ticket, uint32_t succeeded) {
    uint32_t slot;
    BrainInstance *instance;
    TRY(nf_take_instance(world, agent, &slot, &instance));
    if (nf_instance_finish_action(nf_brains_of(world), instance, ticket, succeeded)) return NFK_OK;
    return FAIL(nf_error_of(world), NFK_STALE, "action %u is not running", ticket);
}

nfk_status nfk_agent_pause_brain(nfk_world *world, nfk_agent agent, uint32_t paused) {
    uint32_t slot;
    BrainInstance *instance;
    TRY(nf_take_instance(world, agent, &slot, &instance));
    StepContext context = nf_step_context(world);
    BrainStep step = nf_brain_step(world, &context);
    nf_instance_pause(&step, slot, paused != 0);
    return NFK_OK;
}

nfk_status nfk_agent_set_target(nfk_world *world, nfk_agent agent, nfk_agent target) {
    uint32_t slot;
    uint32_t other;
    BrainInstance *instance;
    TRY(nf_take_instance(world, agent, &slot, &instance));
    if (!target.id) {
        instance->target_source = TARGET_AUTOMATIC;
        return NFK_OK;
    }
    TRY(nf_take_agent(world, target, &other));
    TRY(nf_check_alive(world, slot));
    StepContext context = nf_step_context(world);
    if (instance->paused || instance->stopped_by_death)
        return FAIL(nf_error_of(world), NFK_INVALID, "the agent's brain is not running");
    if (!is_threat(context.entities, slot, other))
        return FAIL(nf_error_of(world), NFK_INVALID, "the target is no living enemy of the agent");
    instance->target = target;
    instance->target_source = TARGET_GIVEN;
    instance->target_dead = false;
    instance->last_seen = whereabouts_of(point3_of(context.entities->bodies.items[other].pose.position));
    instance->has_seen = true;
    nf_observer_learn(&context, observer_at(nf_senses_of(world), slot), target, instance->last_seen);
    return NFK_OK;
}

nfk_status nfk_agent_get_thought(nfk_world *world, nfk_agent agent, nfk_thought *thought, uint32_t size) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    TRY(CHECK_OUTPUT(nf_error_of(world), thought, size));
    const Brains *brains = nf_brains_of(world);
    const BrainInstance *instance = instance_at(brains, slot);
    nfk_thought whole = {0};
    if (instance) {
        whole.brain = brain_of(brains, instance)->name;
        whole.state = brains->library.states.items[instance->state].name;
        whole.paused = instance->paused;
        whole.squad = instance->squad;
        whole.target = instance->target;
        whole.since = nf_time_of(world, instance->since);
        if (instance->objective) whole.zone = nf_combat_of(world)->zones.items[instance->objective - 1].name;
        nf_describe_running(brains, instance, nf_symbols_of(world), whole.running, sizeof whole.running);
        nf_describe_failure(brains, instance, nf_symbols_of(world), whole.failed, sizeof whole.failed);
    }
    *thought = whole;
    return NFK_OK;
}

nfk_status nfk_agent_get_transitions(nfk_world *world, nfk_agent agent, nfk_transition *transitions, uint32_t capacity,
                                     uint32_t stride, uint32_t *count) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    REQUIRE_GIVEN(nf_error_of(world), count);
    TRY(CHECK_STRIDE(nf_error_of(world), transitions, stride));
    const Brains *brains = nf_brains_of(world);
    const BrainInstance *instance = instance_at(brains, slot);
    for (*count = 0; instance && *count < NFK_MAX_TRANSITIONS && cause_of(instance->history[*count]) != TRANSITION_NONE;
         ++*count) {
        if (!transitions || *count >= capacity) continue;
        nfk_transition whole = {.time = nf_time_of(world, instance->history[*count].when)};
        nf_describe_transition(brains, instance, instance->history[*count], nf_symbols_of(world), &whole);
        transitions[*count] = whole;
    }
    return NFK_OK;
}

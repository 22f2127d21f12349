// Runs every brain for a step. Each agent picks a target, takes at most one transition, and ticks its state's tree
// once. No node loops within a step, so the cost is bounded by the size of the tree.
#include <string.h>

#include "base/prefetch.h"
#include "brain/tactics/tactics.h"

#define SLOTS_AHEAD 4 // by which each stage of prefetching leads the next

static inline AgentContext agent_context_at(const BrainStep *step, uint32_t slot) {
    NF_ASSERT(instance_at(step->brains, slot) && observer_at(step->senses, slot));
    const CombatStep *combat = &step->combat;
    BrainInstance *instance = &step->brains->instances.items[slot];
    Fighter *fighter = fighter_at(combat->combat, slot);
    return (AgentContext){
        .step = step,
        .context = step->context,
        .nodes = step->brains->library.nodes.items,
        .slot = slot,
        .instance = instance,
        .cells = cells_of(step->brains, instance),
        .body = &step->context->entities->bodies.items[slot],
        .walker = &step->crowd->walkers.items[slot],
        .observer = &step->senses->observers.items[slot],
        .fighter = fighter,
        .weapon = fighter ? weapon_of(combat->combat, fighter) : NULL,
    };
}

AgentContext nf_agent_context(const BrainStep *step, uint32_t slot) {
    return agent_context_at(step, slot);
}

static void cancel(AgentContext *agent, const Node *node);

// NOLINTBEGIN(misc-no-recursion): no deeper than NFK_MAX_TREE_DEPTH
// Cancels a node's children, and gives back what the node controls.
static void release(AgentContext *agent, const Node *node) {
    uint8_t uses = nf_node_type(node->type)->uses;
    FOR_EACH_CHILD(child, agent, node) cancel(agent, child);
    if (uses & USES_ORDER) nf_crowd_stop(agent->step->crowd, agent->slot);
    if (uses & USES_LOOK) nf_crowd_look(agent->step->crowd, agent->slot, (Vec2){0});
    if (uses & USES_ROOTING) nf_crowd_root(agent->step->crowd, agent->slot, false);
    if (uses & USES_WEAPON && agent->fighter && nf_fighter_set_target(agent->fighter, (nfk_agent){0}))
        nf_crowd_look(agent->step->crowd, agent->slot, (Vec2){0});
    agent->cells[node->cell] = 0;
}

static void cancel(AgentContext *agent, const Node *node) {
    if (!is_running(node, agent->cells)) return;
    uint32_t progress = agent->cells[node->cell];
    if (nf_node_type(node->type)->uses & USES_TICKET && progress % (1 << ANSWER_BITS) == RUNNING) {
        Event event = {
            .type = NFK_EVENT_CANCELLED, .name = node->arguments[0].index, .ticket = progress >> ANSWER_BITS};
        nf_post_event(agent->context, agent->slot, event);
    }
    release(agent, node);
}
// NOLINTEND(misc-no-recursion)

Outcome nf_tick(AgentContext *agent, const Node *node) {
    const NodeType *type = nf_node_type(node->type);
    if (type->test) return type->test(agent, node) ? SUCCEEDED : FAILED;
    uint32_t *progress = &agent->cells[node->cell];
    Outcome outcome = type->run(agent, node, progress);
    if (outcome == FAILED && type->max_children == 0) {
        agent->instance->failure =
            (uint32_t)(node - agent->nodes) - brain_of(agent->step->brains, agent->instance)->first_node + 1;
    }
    if (outcome == RUNNING && *progress == 0) *progress = 1;
    // A node that ends in its first step has taken nothing, and must not release what a parallel node controls.
    if (outcome != RUNNING && *progress != 0) release(agent, node);
    return outcome;
}

static const BrainState *state_of(const AgentContext *agent) {
    return &agent->step->brains->library.states.items[agent->instance->state];
}

void nf_cancel_state(AgentContext *agent) {
    if (state_of(agent)->root != NONE) cancel(agent, &agent->nodes[state_of(agent)->root]);
    agent->instance->outcome = RUNNING;
}

static void change_state(AgentContext *agent, uint32_t state, TransitionRecord record) {
    BrainInstance *instance = agent->instance;
    NF_ASSERT(cause_of(record) != TRANSITION_NONE);
    nfk_symbol former = state_of(agent)->name;
    nf_cancel_state(agent);
    instance->state = state;
    instance->since = record.when;
    if (state_of(agent)->name == former) return; // restarting a state is not reported
    memmove(&instance->history[1], &instance->history[0], sizeof instance->history - sizeof record);
    instance->history[0] = record;
    nf_post_event(agent->context, agent->slot,
                  (Event){.type = NFK_EVENT_STATE, .name = state_of(agent)->name, .former = former});
}

// For an `any` condition, returns the alternative that held, since that explains a transition better.
static const Node *deciding_node(AgentContext *agent, const Node *condition) {
    if (strcmp(nf_node_type(condition->type)->name, "any") != 0) return condition;
    FOR_EACH_CHILD(child, agent, condition) {
        if (nf_tick(agent, child) == SUCCEEDED) return child;
    }
    return condition;
}

// Signals and fresh stimuli last for one step. A transition clears them too, so that the next state does not react to
// the same ones.
static void clear_triggers(AgentContext *agent) {
    memset(agent->instance->signals, 0, sizeof agent->instance->signals);
    agent->observer->fresh = 0;
}

static void take_transition(AgentContext *agent) {
    const Brains *brains = agent->step->brains;
    const BrainState *state = state_of(agent);
    for (uint32_t i = 0; i < state->transition_count; i++) {
        const Transition *transition = &brains->library.transitions.items[state->first_transition + i];
        const Node *condition = &agent->nodes[transition->condition];
        if (nf_tick(agent, condition) != SUCCEEDED) continue;
        uint32_t cause =
            (uint32_t)(deciding_node(agent, condition) - agent->nodes) - brain_of(brains, agent->instance)->first_node;
        change_state(agent, transition->to, make_record(agent->context, TRANSITION_BY_CONDITION, cause));
        clear_triggers(agent);
        return;
    }
}

// The variables, the cooldowns and the route outlast a death.
static void stop_for_death(AgentContext *agent) {
    BrainInstance *instance = agent->instance;
    nf_cancel_state(agent);
    clear_triggers(agent);
    instance->stopped_by_death = true;
    instance->target_dead = instance->has_seen = instance->goes_back = false;
    instance->target = (nfk_agent){0};
    instance->objective = instance->waypoint = instance->leg = 0;
}

static void restart_after_respawn(AgentContext *agent) {
    uint32_t start = brain_of(agent->step->brains, agent->instance)->start;
    agent->instance->stopped_by_death = false;
    agent->instance->since = agent->context->tick;
    if (agent->instance->state == start) return;
    change_state(agent, start, make_record(agent->context, TRANSITION_BY_RESPAWN, state_of(agent)->name));
}

static void think(AgentContext *agent) {
    BrainInstance *instance = agent->instance;
    if (instance->stopped_by_death) restart_after_respawn(agent);
    if (instance->paused || agent->walker->stranded_by == NFK_CAUSE_UNLOADED) {
        clear_triggers(agent);
        return;
    }
    nf_pick_target(agent);
    take_transition(agent);
    uint32_t root = state_of(agent)->root;
    memset(agent->raised, 0, sizeof agent->raised);
    instance->outcome = (uint8_t)(root == NONE ? SUCCEEDED : nf_tick(agent, &agent->nodes[root]));
    clear_triggers(agent);
    memcpy(instance->signals, agent->raised, sizeof instance->signals);
}

// Thinking reads a little from each of several large records, so it waits mostly for memory. An agent's target is known
// only once its instance is in the cache, so the target is fetched in a second stage.
static void prefetch_agents(const BrainStep *step, uint32_t slot) {
    const Entities *entities = step->context->entities;
    uint32_t soon = slot + SLOTS_AHEAD;
    uint32_t later = soon + SLOTS_AHEAD;
    if (later >= step->brains->instances.count || later >= step->senses->observers.count) return;
    prefetch(&step->brains->instances.items[later], offsetof(BrainInstance, group));
    prefetch(&step->senses->observers.items[later], offsetof(Observer, disturbance));
    prefetch(&step->crowd->walkers.items[later], offsetof(Walker, mesh));
    PREFETCH(&entities->bodies.items[later]);
    uint32_t target = step->brains->instances.items[soon].target.id & ((1U << SLOT_BITS) - 1);
    if (target == 0 || target >= entities->bodies.count) return;
    PREFETCH(&step->senses->observers.items[soon].contacts);
    PREFETCH(&entities->bodies.items[target]);
}

void nf_brain_scratch_init(const Memory *memory, BrainScratch *scratch) {
    *scratch = (BrainScratch){.search.memory = memory, .connectivity.memory = memory};
}

void nf_brain_scratch_free(BrainScratch *scratch) {
    nf_search_free(&scratch->search);
    nf_connectivity_free(&scratch->connectivity);
}

void nf_brains_think(BrainStep *step) {
    step->objective_counts = nf_count_objectives(step);
    for (uint32_t slot = 0; slot < step->brains->instances.count; slot++) {
        prefetch_agents(step, slot);
        if (instance_at(step->brains, slot) && !step->context->entities->bodies.items[slot].dead) {
            AgentContext agent = agent_context_at(step, slot);
            think(&agent);
        }
    }
    nf_arena_give_back(step->context->arena, step->objective_counts);
    step->objective_counts = NULL;
}

void nf_brains_stop_dead(const BrainStep *step) {
    const Combat *combat = step->combat.combat;
    for (uint32_t i = 0; i < combat->fallen.count; i++) {
        uint32_t slot = slot_of(step->context->entities, combat->fallen.items[i]);
        const BrainInstance *instance = instance_at(step->brains, slot);
        if (!instance || instance->stopped_by_death) continue;
        AgentContext agent = nf_agent_context(step, slot);
        stop_for_death(&agent);
    }
}

// Runs every brain for a step. Each agent picks a target, takes at most one transition, and ticks its states' trees
// once. No node loops within a step, so the cost is bounded by the size of the trees.
//
// Most thoughts change only their own agent's records, so all are first tried side by side. One that turns out to need
// more is undone, and runs again on the calling thread, in the order of the slots. That covers events, noises, searches
// and their budget, crouching, claims (tactics/claims.h), shared variables and tokens (tactics/squads.h), objectives
// and visits to waypoints. It is the same with one thread, so the results are too.
#include <string.h>

#include "base/prefetch.h"
#include "base/tasks.h"
#include "brain/tactics/squads.h"
#include "brain/tactics/tactics.h"

#define SLOTS_AHEAD 4 // by which each stage of prefetching leads the next
#define SLOTS_A_TASK 256
#define MAX_TRIED_CELLS 1024 // that a trial can copy to the stack; a larger brain always runs on the calling thread

static inline AgentContext gather_agent(const BrainStep *step, uint32_t slot, BrainInstance *instance, uint32_t *cells,
                                        Observer *observer) {
    const CombatStep *combat = &step->combat;
    Fighter *fighter = fighter_at(combat->combat, slot);
    return (AgentContext){
        .step = step,
        .context = step->context,
        .nodes = step->brains->library.nodes.items,
        .slot = slot,
        .steps = 1,
        .instance = instance,
        .cells = cells,
        .body = &step->context->entities->bodies.items[slot],
        .walker = &step->crowd->walkers.items[slot],
        .observer = observer,
        .fighter = fighter,
        .weapon = fighter ? weapon_of(combat->combat, fighter) : NULL,
        .random = {step->context->random->state ^ ((uint64_t)slot << 32 | step->context->tick)},
    };
}

static inline AgentContext agent_context_at(const BrainStep *step, uint32_t slot) {
    NF_ASSERT(instance_at(step->brains, slot) && observer_at(step->senses, slot));
    BrainInstance *instance = &step->brains->instances.items[slot];
    return gather_agent(step, slot, instance, cells_of(step->brains, instance), &step->senses->observers.items[slot]);
}

AgentContext nf_agent_context(const BrainStep *step, uint32_t slot) {
    return agent_context_at(step, slot);
}

AgentContext nf_any_agent_context(const BrainStep *step, uint32_t slot, BrainInstance *instance, Observer *no_senses) {
    const BrainInstance *own = instance_at(step->brains, slot);
    Observer *observer = observer_at(step->senses, slot);
    if (own) *instance = *own;
    return gather_agent(step, slot, instance, own ? cells_of(step->brains, own) : NULL,
                        observer ? observer : no_senses);
}

void nf_post_own_event(const AgentContext *agent, Event event) {
    if (may_share(agent)) nf_post_event(agent->context, agent->slot, event);
}

void nf_drop_own_claim(const AgentContext *agent) {
    if (may_share(agent)) nf_place_claim_drop(agent->step->brains, agent->slot);
}

// Others' rays read the stance.
void nf_set_stance(const AgentContext *agent, bool crouches) {
    Entities *entities = agent->context->entities;
    float stoop = crouches ? crouched_stoop(entities, agent->slot) : 0;
    if (agent->body->stoop != stoop && may_share(agent)) set_crouched(entities, agent->slot, crouches);
}

Crowd *nf_crowd_to_command(const AgentContext *agent) {
    Trial *trial = agent->trial;
    if (trial && !trial->has_walker) {
        trial->has_walker = true;
        trial->walker = *agent->walker;
        trial->wakefulness = agent->step->crowd->wakefulness.items[agent->slot];
    }
    return agent->step->crowd;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than NFK_MAX_TREE_DEPTH
// Cancels a node's children, and gives back what the node controls.
static void release(AgentContext *agent, const Node *node) {
    uint16_t uses = node->type->uses;
    FOR_EACH_CHILD(child, agent, node) nf_cancel(agent, child);
    agent->cells[node->cell] = 0;
    if (!uses) return;
    Crowd *crowd = nf_crowd_to_command(agent);
    if (uses & USES_ORDER) nf_crowd_stop(crowd, agent->slot);
    if (uses & USES_LOOK) nf_crowd_look(crowd, agent->slot, (Vec2){0});
    if (uses & USES_ROOTING) nf_crowd_root(crowd, agent->slot, false);
    if (uses & USES_WEAPON && agent->fighter && nf_fighter_set_target(agent->fighter, (nfk_agent){0}))
        nf_crowd_look(crowd, agent->slot, (Vec2){0});
    if (uses & USES_TOKEN && agent->instance->squad) may_share(agent); // so that it passes to the next slot that asks
    if (uses & USES_STANCE) nf_set_stance(agent, false);
    if (uses & USES_CLAIM && nf_place_claim_by(agent, node)) nf_drop_own_claim(agent);
}

void nf_cancel(AgentContext *agent, const Node *node) {
    if (!is_running(node, agent->cells)) return;
    uint32_t progress = agent->cells[node->cell];
    if (node->type->uses & USES_TICKET && progress % (1 << ANSWER_BITS) == RUNNING) {
        Event event = {
            .type = NFK_EVENT_CANCELLED, .name = node->arguments[0].index, .ticket = progress >> ANSWER_BITS};
        nf_post_own_event(agent, event);
    }
    release(agent, node);
}
// NOLINTEND(misc-no-recursion)

void nf_end_node(AgentContext *agent, const Node *node, Outcome outcome) {
    const NodeType *type = node->type;
    const uint32_t *progress = &agent->cells[node->cell];
    if (outcome == FAILED && (type->max_children == 0 || (is_picker(type) && *progress != CLAIM_THERE)))
        agent->instance->failure = (uint16_t)(number_of(agent, node) + 1);
    // A node that ends in its first step has taken nothing, and must not release what a parallel node controls.
    if (*progress != 0) release(agent, node);
}

// When the budget runs out, the next step starts from the first agent that was denied. So every agent gets its turn.
bool nf_may_search(const AgentContext *agent) {
    const BrainStep *step = agent->step;
    if (agent->slot < step->brains->first_searcher || !may_share(agent)) return false;
    if (*step->work < step->budget) return true;
    if (step->scratch->first_denied == NONE) step->scratch->first_denied = agent->slot;
    return false;
}

static const BrainState *states_of(const AgentContext *agent) {
    return agent->step->brains->library.states.items;
}

static const BrainState *state_of(const AgentContext *agent) {
    return &states_of(agent)[agent->instance->state];
}

// Cancels the trees of the agent's states that are inside `kept`, the innermost first.
static void leave_states(AgentContext *agent, uint32_t kept) {
    const BrainState *states = states_of(agent);
    for (uint32_t state = agent->instance->state; state != kept; state = states[state].parent) {
        if (states[state].root != NONE) nf_cancel(agent, &agent->nodes[states[state].root]);
    }
    agent->instance->outcome = RUNNING;
}

void nf_cancel_state(AgentContext *agent) {
    leave_states(agent, NONE);
}

// The states that are round both the present one and `state` go on undisturbed.
static void change_state(AgentContext *agent, uint32_t state, TransitionRecord record) {
    BrainInstance *instance = agent->instance;
    const Brains *brains = agent->step->brains;
    const BrainState *states = states_of(agent);
    NF_ASSERT(cause_of(record) != TRANSITION_NONE);
    nfk_symbol former = state_of(agent)->name;
    uint32_t kept = states[state].parent;
    while (!is_within_state(&brains->library, instance->state, kept)) kept = states[kept].parent;
    leave_states(agent, kept);
    instance->state = innermost_of(&brains->library, state);
    instance->since = record.when;
    for (uint32_t outer = state_of(agent)->parent; outer != kept; outer = states[outer].parent)
        agent->cells[since_cell(brain_of(brains, instance), &states[outer])] = record.when;
    if (state_of(agent)->name == former) return; // restarting a state is not reported
    memmove(&instance->history[1], &instance->history[0], sizeof instance->history - sizeof record);
    instance->history[0] = record;
    nf_post_own_event(agent, (Event){.type = NFK_EVENT_STATE, .name = state_of(agent)->name, .former = former});
}

// For an `any` condition, returns the alternative that held, since that explains a transition better.
static const Node *deciding_node(AgentContext *agent, const Node *condition) {
    if (condition->label || strcmp(condition->type->name, "any") != 0) return condition;
    FOR_EACH_CHILD(child, agent, condition) {
        if (nf_tick(agent, child) == SUCCEEDED) return child;
    }
    return condition;
}

// Signals and fresh stimuli last for one thought. A transition clears them too, so that the next state does not react
// to the same ones.
static void clear_triggers(AgentContext *agent) {
    if (agent->instance->has_signals)
        nf_set_signals(agent->step->brains, agent->instance, (nfk_symbol[MAX_SIGNALS]){0});
    agent->observer->fresh = 0;
}

static void follow(AgentContext *agent, const Transition *transition) {
    uint32_t cause = number_of(agent, deciding_node(agent, &agent->nodes[transition->condition]));
    uint32_t left = agent->instance->state - brain_of(agent->step->brains, agent->instance)->first_state;
    change_state(agent, transition->to,
                 make_record(agent->context, TRANSITION_BY_CONDITION, left << NODE_BITS | cause));
    clear_triggers(agent);
}

// Takes the first of a state's transitions whose condition holds, and returns whether it did. One that leads inward to
// where the agent already is keeps it there, so a list of them ranks the substates. The last has nothing to outrank.
static inline bool take_transition_of(AgentContext *agent, const BrainState *state) {
    const BrainLibrary *library = &agent->step->brains->library;
    for (uint32_t i = 0; i < state->transition_count; i++) {
        const Transition *transition = &library->transitions.items[state->first_transition + i];
        bool is_there = transition->leads_inward && is_within_state(library, agent->instance->state, transition->to);
        if (is_there && i + 1 == state->transition_count) break;
        const Node *condition = &agent->nodes[transition->condition];
        if (!condition->type->test(agent, condition)) continue;
        if (!is_there) follow(agent, transition);
        return !is_there;
    }
    return false;
}

// Lists the agent's states, the outermost first, and returns the end of the list.
static inline const BrainState **list_states(const AgentContext *agent, const BrainState **list) {
    const BrainState *state = state_of(agent);
    const BrainState **end = &list[state->depth + 1];
    for (const BrainState **at = end; --at > list; state = &states_of(agent)[state->parent]) *at = state;
    *list = state;
    return end;
}

// Outer states go first, both in their transitions and in their trees.
static void run_states(AgentContext *agent) {
    const BrainState *list[NFK_MAX_STATE_DEPTH + 1];
    const BrainState **end = list_states(agent, list);
    for (const BrainState **state = list; state < end; state++) {
        if (!take_transition_of(agent, *state)) continue;
        if (agent->trial && agent->trial->is_void) return;
        end = list_states(agent, list);
        break;
    }
    Outcome outcome = SUCCEEDED;
    for (const BrainState **state = list; state < end; state++)
        outcome = (*state)->root == NONE ? SUCCEEDED : nf_tick(agent, &agent->nodes[(*state)->root]);
    agent->instance->outcome = (uint8_t)outcome;
}

// The variables, the cooldowns and the route outlast a death.
static void stop_for_death(AgentContext *agent) {
    BrainInstance *instance = agent->instance;
    nf_cancel_state(agent);
    clear_triggers(agent);
    instance->stopped_by_death = true;
    instance->target_dead = instance->has_seen = instance->goes_back = false;
    instance->target = (nfk_agent){0};
    instance->target_source = TARGET_AUTOMATIC;
    instance->objective = instance->waypoint = instance->leg = 0;
}

static void restart_after_respawn(AgentContext *agent) {
    uint32_t start = states_of(agent)[brain_of(agent->step->brains, agent->instance)->first_state].start;
    agent->instance->stopped_by_death = false;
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
    run_states(agent);
    clear_triggers(agent);
    if (agent->raised[0]) nf_set_signals(agent->step->brains, instance, agent->raised);
}

// Thinking reads a little from each of several large records, so it waits mostly for memory. An agent's target is known
// only once its instance is in the cache, so the target is fetched in a second stage.
static void prefetch_agents(const BrainStep *step, uint32_t slot, uint32_t end) {
    const Entities *entities = step->context->entities;
    uint32_t soon = slot + SLOTS_AHEAD;
    uint32_t later = soon + SLOTS_AHEAD;
    if (later >= end || later >= step->senses->observers.count) return;
    PREFETCH(&step->brains->instances.items[later]);
    prefetch(&step->senses->observers.items[later], offsetof(Observer, disturbance));
    prefetch(&step->crowd->walkers.items[later], offsetof(Walker, mesh));
    PREFETCH(&entities->bodies.items[later]);
    uint32_t target = step->brains->instances.items[soon].target.id & ((1U << SLOT_BITS) - 1);
    if (target == 0 || target >= entities->bodies.count) return;
    PREFETCH(&step->senses->observers.items[soon].contacts);
    PREFETCH(&entities->bodies.items[target]);
    PREFETCH(&step->crowd->walkers.items[soon].avoidance); // a chase reads these two
    PREFETCH(&step->crowd->walkers.items[soon].order);
}

void nf_brain_scratch_init(const Memory *memory, BrainScratch *scratch) {
    *scratch = (BrainScratch){0};
    nf_path_query_init(&scratch->path_query, memory);
}

void nf_brain_scratch_free(BrainScratch *scratch) {
    nf_path_query_free(&scratch->path_query);
}

// The steps that an agent's thought in this step stands for; 0 if it does not think.
static uint32_t steps_of_thought(const BrainStep *step, uint32_t slot, uint32_t period, uint32_t turn) {
    const Body *body = &step->context->entities->bodies.items[slot];
    bool was_denied = slot > 0 && slot == step->brains->first_searcher;
    if (body->turn && body->turn != turn && !was_denied) return 0;
    if (!instance_at(step->brains, slot) || body->dead) return 0;
    return body->turn == turn ? period : 1;
}

static uint32_t turn_of_step(const StepContext *context, uint32_t period) {
    return 1 + (uint32_t)(context->number % period);
}

// Returns false, with the agent as it was, if the thought must run on the calling thread.
static bool try_thought(AgentContext *agent) {
    Crowd *crowd = agent->step->crowd;
    size_t size = brain_of(agent->step->brains, agent->instance)->cell_count * sizeof *agent->cells;
    uint32_t cells[MAX_TRIED_CELLS];
    if (size > sizeof cells || (crowd->request.slot == agent->slot && crowd->request.active)) return false;
    if (size > 0) memcpy(cells, agent->cells, size);
    BrainInstance instance = *agent->instance;
    Fighter fighter = agent->fighter ? *agent->fighter : (Fighter){0};
    uint8_t fresh = agent->observer->fresh;
    Trial *trial = agent->trial;
    trial->is_void = trial->has_walker = false;
    think(agent);
    if (!trial->is_void) return true;
    if (size > 0) memcpy(agent->cells, cells, size);
    *agent->instance = instance;
    if (agent->fighter) *agent->fighter = fighter;
    agent->observer->fresh = fresh;
    if (trial->has_walker) {
        crowd->walkers.items[agent->slot] = trial->walker;
        crowd->wakefulness.items[agent->slot] = trial->wakefulness;
    }
    return false;
}

// Keeps the slots that must think on the calling thread. A trial's conditions count work, which no budget pays for.
static uint32_t try_thoughts(void *data, uint32_t begin, uint32_t end, uint32_t *kept) {
    BrainStep step = *(const BrainStep *)data;
    uint64_t work = 0;
    step.work = &work;
    step.scratch = NULL;
    uint32_t period = turn_period(step.context);
    uint32_t turn = turn_of_step(step.context, period);
    Trial trial;
    uint32_t count = 0;
    for (uint32_t slot = begin; slot < end; slot++) {
        uint32_t steps = steps_of_thought(&step, slot, period, turn);
        if (steps == 0) continue;
        prefetch_agents(&step, slot, end);
        AgentContext agent = agent_context_at(&step, slot);
        agent.steps = steps;
        agent.trial = &trial;
        if (!try_thought(&agent)) kept[count++] = slot;
    }
    return count;
}

uint64_t nf_brain_scratch_bytes(uint32_t slot_count, uint32_t zone_count) {
    return nf_objective_scratch_bytes(zone_count) + arena_bytes(slot_count, sizeof(uint32_t));
}

void nf_brains_think(BrainStep *step) {
    const StepContext *context = step->context;
    step->is_thinking = true;
    step->scratch->first_denied = NONE;
    step->objective_counts = nf_count_objectives(step);
    nf_squads_share_sightings(step);
    uint32_t slot_count = step->brains->instances.count;
    uint32_t *slots = ARENA_TAKE(context->arena, uint32_t, slot_count);
    uint32_t count = nf_parallel_select(context->tasks, slot_count, SLOTS_A_TASK, try_thoughts, step, slots);
    uint32_t period = turn_period(context);
    for (uint32_t i = 0; i < count; i++) {
        AgentContext agent = agent_context_at(step, slots[i]);
        agent.steps = steps_of_thought(step, slots[i], period, turn_of_step(context, period));
        think(&agent);
    }
    nf_arena_give_back(step->context->arena, step->objective_counts);
    step->objective_counts = NULL;
    step->is_thinking = false;
    step->brains->first_searcher = step->scratch->first_denied == NONE ? 0 : step->scratch->first_denied;
}

void nf_brains_stop_dead(const BrainStep *step) {
    const Combat *combat = step->combat.combat;
    for (uint32_t i = 0; i < combat->fallen.count; i++) {
        uint32_t slot = slot_of(step->context->entities, combat->fallen.items[i]);
        const BrainInstance *instance = instance_at(step->brains, slot);
        nf_place_claim_drop(step->brains, slot);
        if (!instance || instance->stopped_by_death) continue;
        AgentContext agent = nf_agent_context(step, slot);
        stop_for_death(&agent);
    }
}

// The API that lists the parts of an agent's brain, for drawing it as a graph. Conditions and scores are worked out as
// things are now, which changes nothing.
#include "brain/instances.h"
#include "brain/nodes/describe.h"
#include "brain/tactics/pick.h"
#include "entity/api.h"

typedef struct {
    AgentContext agent;
    nfk_brain_part *parts;
    uint32_t capacity, count;
} PartList;

static void add_part(PartList *list, nfk_brain_part part, const Node *described) {
    const AgentContext *agent = &list->agent;
    if (list->count++ >= list->capacity) return;
    part.is_condition = described && described->type->test;
    if (described)
        nf_describe_node(agent->step->brains, agent->instance, agent->step->names, described, part.text,
                         sizeof part.text);
    list->parts[list->count - 1] = part;
}

// A condition is one part, whatever it combines. A pick's measures are of its candidates, so they are not tested.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than NFK_MAX_TREE_DEPTH
static void add_nodes(PartList *list, const Node *node, const Node *parent, uint32_t depth, bool may_run) {
    AgentContext *agent = &list->agent;
    nfk_brain_part part = {NFK_LINE_NODE, depth, .active = may_run && is_running(node, agent->cells)};
    bool is_of_a_pick = parent && is_picker(parent->type);
    if (parent && is_option(node->type)) {
        part.is_option = true;
        part.has_score = nf_score_option(agent, parent, node, &part.score);
    } else if (parent && is_option(parent->type) && node->type->measure) {
        part.active = nf_measure_self(agent, node, &part.score);
        part.has_score = part.active && part.score != 0;
    } else if (node->type->test && !is_of_a_pick) {
        part.active = node->type->test(agent, node);
    }
    add_part(list, part, node);
    if (node->type->test) return;
    FOR_EACH_CHILD(child, agent, node) add_nodes(list, child, node, depth + 1, part.active);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than NFK_MAX_STATE_DEPTH
static void add_state(PartList *list, uint32_t index) {
    AgentContext *agent = &list->agent;
    const BrainLibrary *library = &agent->step->brains->library;
    const Brain *brain = brain_of(agent->step->brains, agent->instance);
    const BrainState *state = &library->states.items[index];
    bool is_in = is_within_state(library, agent->instance->state, index);
    add_part(list, (nfk_brain_part){NFK_LINE_STATE, state->depth, state->name, .active = is_in}, NULL);
    if (is_in && state->root != NONE) add_nodes(list, &agent->nodes[state->root], NULL, 0, true);
    for (uint32_t i = 0; i < state->transition_count; i++) {
        const Transition *transition = &library->transitions.items[state->first_transition + i];
        const Node *condition = &agent->nodes[transition->condition];
        nfk_brain_part part = {NFK_LINE_GO, .state = library->states.items[transition->to].name,
                               .active = is_in && condition->type->test(agent, condition)};
        add_part(list, part, condition);
    }
    for (uint32_t i = index + 1; state->start != NONE && i < brain->first_state + brain->state_count; i++) {
        if (library->states.items[i].parent == index) add_state(list, i);
    }
}

nfk_status nfk_agent_get_brain_parts(nfk_world *world, nfk_agent agent, nfk_brain_part *parts, uint32_t capacity,
                                     uint32_t stride, uint32_t *count) {
    uint32_t slot;
    BrainInstance *instance;
    TRY(nf_take_instance(world, agent, &slot, &instance));
    REQUIRE_GIVEN(nf_error_of(world), count);
    TRY(CHECK_STRIDE(nf_error_of(world), parts, stride));
    StepContext context = nf_step_context(world);
    BrainStep step = nf_brain_step(world, &context);
    uint64_t work = 0;
    step.work = &work;
    PartList list = {nf_agent_context(&step, slot), parts, .capacity = parts ? capacity : 0};
    add_state(&list, brain_of(step.brains, instance)->first_state);
    *count = list.count;
    return NFK_OK;
}

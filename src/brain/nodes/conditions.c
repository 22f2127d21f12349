// Conditions: the nodes that succeed or fail at once. docs/brains.md says when each holds.
#include "brain/tactics/tactics.h"

#define SAME_POINT 0.01 // metres

// A `within` of 0 means any distance.
static bool sees_enemy(AgentContext *agent, const Node *node) {
    const Entities *entities = agent->context->entities;
    double reach = nf_number(agent, node, 0);
    for (int i = 0; agent->observer->spotted >> i; i++) {
        const Contact *contact = &agent->observer->contacts[i];
        uint32_t slot = contact->spotted ? slot_of(entities, contact->who) : NONE;
        if (slot == NONE || !is_threat(entities, agent->slot, slot)) continue;
        if (reach == 0 || distance3(agent->body->pose.position, entities->bodies.items[slot].pose.position) <= reach)
            return true;
    }
    return false;
}

static bool knows_enemy(AgentContext *agent, const Node *node) {
    double seconds = nf_number(agent, node, 0);
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) {
        if (known_enemy(agent, &agent->observer->contacts[i], seconds) != NONE) return true;
    }
    return false;
}

static bool sees_target(AgentContext *agent, const Node *node) {
    (void)node;
    const Contact *contact = contact_with(agent->observer, agent->instance->target);
    return contact && contact->spotted;
}

static bool has_target(AgentContext *agent, const Node *node) {
    (void)node;
    uint32_t slot = target_slot(agent);
    return slot != NONE &&
           (!agent->weapon || is_in_range(agent->weapon, agent->body, &agent->context->entities->bodies.items[slot]));
}

static bool target_dead(AgentContext *agent, const Node *node) {
    (void)node;
    return agent->instance->target_dead;
}

static bool shot_blocked(AgentContext *agent, const Node *node) {
    (void)node;
    return agent->fighter && agent->fighter->blocked;
}

// Holds for a stimulus that the brain has not yet reacted to, or one within the node's `seconds`.
static bool has_stimulus(const AgentContext *agent, const Node *node, StimulusKind kind) {
    double age = age_of(agent->context, agent->observer->stimuli[kind].when);
    return agent->observer->fresh >> kind & 1 || age + SOON < nf_number(agent, node, 0);
}

static bool heard_noise(AgentContext *agent, const Node *node) {
    return has_stimulus(agent, node, STIMULUS_NOISE);
}

static bool was_hit(AgentContext *agent, const Node *node) {
    return has_stimulus(agent, node, STIMULUS_HIT);
}

static bool noticed(AgentContext *agent, const Node *node) {
    return has_stimulus(agent, node, STIMULUS_FIND);
}

static bool in_zone(AgentContext *agent, const Node *node) {
    (void)node;
    const Zone *zone = nf_objective(agent);
    return zone && is_in_zone(zone, agent->body);
}

static bool is_near(AgentContext *agent, const Node *node) {
    Vec3 place;
    return nf_place(agent, node, 0, &place) &&
           distance3(place, agent->body->pose.position) <= nf_number(agent, node, 1);
}

// The distance is to the nearest waypoint of the agent's patrol group, or to its home if the group has none.
static bool strayed(AgentContext *agent, const Node *node) {
    const Patrols *patrols = &agent->step->brains->patrols;
    const PatrolGroup *group = patrol_group_by_hint(patrols, agent->instance->group, &agent->instance->group_hint);
    Vec3 here = agent->body->pose.position;
    double reach = nf_number(agent, node, 0);
    if (!group || group->count == 0)
        return distance3(here, metres_of3(agent->context->entities->lives.items[agent->slot].home)) > reach;
    for (uint32_t i = 0; i < group->count; i++) {
        if (distance3(here, metres_of3(patrols->waypoints.items[group->first + i].place)) <= reach) return false;
    }
    return true;
}

static bool health_below(AgentContext *agent, const Node *node) {
    const Life *life = &agent->context->entities->lives.items[agent->slot];
    return life->health < nf_number(agent, node, 0) * presence_of(agent->context->entities, agent->slot)->full_health;
}

// An agent variable counts as set only while that agent lives.
static bool is_set(AgentContext *agent, const Node *node) {
    nfk_value value = nf_read_variable(agent->cells, variable_of(agent, &node->arguments[0]));
    if (value.type != NFK_VALUE_AGENT) return value.is_set;
    uint32_t slot = slot_of(agent->context->entities, value.agent);
    return slot != NONE && !agent->context->entities->bodies.items[slot].dead;
}

static bool is_below(AgentContext *agent, const Node *node) {
    return nf_number(agent, node, 0) < nf_number(agent, node, 1);
}

static bool is_above(AgentContext *agent, const Node *node) {
    return nf_number(agent, node, 0) > nf_number(agent, node, 1);
}

// Points are equal within a centimetre, and two that are not set are equal.
static bool is_equal(AgentContext *agent, const Node *node) {
    nfk_value own = nf_read_variable(agent->cells, variable_of(agent, &node->arguments[0]));
    nfk_value other = nf_value_for_variable(agent, node);
    if (own.type == NFK_VALUE_NUMBER) return own.number == other.number;
    if (!own.is_set || !other.is_set) return own.is_set == other.is_set;
    return own.agent.id == other.agent.id && distance3(own.point, other.point) <= SAME_POINT;
}

// The time counts from entering the state whose tree or transition has the node. For the brain's own, that is the
// innermost.
static bool is_after(AgentContext *agent, const Node *node) {
    const Brains *brains = agent->step->brains;
    const BrainState *state = &brains->library.states.items[node->state];
    Tick since = agent->instance->since;
    if (state->start != NONE && state->depth > 0)
        since = agent->cells[since_cell(brain_of(brains, agent->instance), state)];
    return age_of(agent->context, since) + SOON >= nf_number(agent, node, 0);
}

static bool has_signal(AgentContext *agent, const Node *node) {
    if (!agent->instance->has_signals) return false;
    const nfk_symbol *signals = signals_of(agent->step->brains, agent->instance);
    bool raised = false;
    for (int i = 0; i < MAX_SIGNALS; i++) raised |= signals[i] == node->arguments[0].index;
    return raised;
}

static bool is_done(AgentContext *agent, const Node *node) {
    (void)node;
    return agent->instance->outcome == SUCCEEDED;
}

static bool has_failed(AgentContext *agent, const Node *node) {
    (void)node;
    return agent->instance->outcome == FAILED;
}

const NodeType nf_condition_nodes[] = {
    {"sees_enemy", .test = sees_enemy, .parameters = {{"within", TAKES_AMOUNT, 0}}},
    {"knows_enemy", .test = knows_enemy, .parameters = {{"seconds", TAKES_AMOUNT, USUAL_RECALL}}},
    {"sees_target", .test = sees_target},
    {"has_target", .test = has_target},
    {"target_dead", .test = target_dead},
    {"shot_blocked", .test = shot_blocked},
    {"heard_noise", .test = heard_noise, .parameters = {{"seconds", TAKES_AMOUNT, 0}}},
    {"was_hit", .test = was_hit, .parameters = {{"seconds", TAKES_AMOUNT, 0}}},
    {"noticed", .test = noticed, .parameters = {{"seconds", TAKES_AMOUNT, 0}}},
    {"in_zone", .test = in_zone},
    {"near", .test = is_near, .parameters = {{"place", TAKES_PLACE, REQUIRED}, {"within", TAKES_AMOUNT, 1}}},
    {"strayed", .test = strayed, .parameters = {{"distance", TAKES_AMOUNT, REQUIRED}}},
    {"health_below", .test = health_below, .parameters = {{"share", TAKES_SHARE, REQUIRED}}},
    {"is_set", .test = is_set, .parameters = {{"variable", TAKES_VARIABLE, REQUIRED}}},
    {"below", .test = is_below,
     .parameters = {{"variable", TAKES_COUNTER, REQUIRED}, {"value", TAKES_NUMBER, REQUIRED}}},
    {"above", .test = is_above,
     .parameters = {{"variable", TAKES_COUNTER, REQUIRED}, {"value", TAKES_NUMBER, REQUIRED}}},
    {"equals", .test = is_equal,
     .parameters = {{"variable", TAKES_VARIABLE, REQUIRED}, {"value", TAKES_VALUE, REQUIRED}}},
    {"after", .test = is_after, .parameters = {{"seconds", TAKES_AMOUNT, REQUIRED}}},
    {"signal", .test = has_signal, .uses = USES_SIGNALS, .parameters = {{"name", TAKES_NAME, REQUIRED}}},
    {"done", .test = is_done},
    {"failed", .test = has_failed},
    {0},
};

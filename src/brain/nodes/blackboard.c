// Reads and writes the values in an instance's cells, and works out nodes' arguments.
//
// A flag takes one cell, and an agent one for its handle. A number takes two, for the halves of a double. A point takes
// four: whether it is set, and its x, y and z in lattice units.
#include <string.h>

#include "brain/tactics/squads.h"
#include "brain/tactics/tactics.h"

static Vec3 read_point(const uint32_t *cells) {
    return metres_of3((Point3){{(int32_t)cells[0], (int32_t)cells[2]}, (int32_t)cells[1]});
}

static void write_point(uint32_t *cells, Vec3 point) {
    cells[0] = (uint32_t)to_units(point.x);
    cells[1] = (uint32_t)to_units(point.y);
    cells[2] = (uint32_t)to_units(point.z);
}

static double read_number(const uint32_t *cells) {
    uint64_t bits = (uint64_t)cells[1] << 32 | cells[0];
    double number;
    memcpy(&number, &bits, sizeof bits);
    NF_ASSERT(within(number, -MAX_NUMBER, MAX_NUMBER));
    return number;
}

nfk_leg nf_read_leg(const uint32_t *cells) {
    return (nfk_leg){.point = read_point(cells), .wait = cells[3] / 1000.0};
}

void nf_write_leg(uint32_t *cells, nfk_leg leg) {
    NF_ASSERT(within(leg.wait, 0, MAX_LEG_SECONDS));
    write_point(cells, leg.point);
    cells[3] = (uint32_t)(leg.wait * 1000 + 0.5);
}

nfk_value nf_read_variable(const uint32_t *cells, const Variable *variable) {
    cells += variable->cell;
    nfk_value value = {.type = variable->type, .is_set = cells[0] != 0};
    if (variable->type == NFK_VALUE_AGENT) value.agent.id = cells[0];
    if (variable->type == NFK_VALUE_POINT && value.is_set) value.point = read_point(cells + 1);
    if (variable->type != NFK_VALUE_NUMBER) return value;
    value.number = read_number(cells);
    value.is_set = value.number != 0;
    return value;
}

void nf_write_variable(uint32_t *cells, const Variable *variable, const nfk_value *value) {
    cells += variable->cell;
    cells[0] = value->is_set != 0;
    if (variable->type == NFK_VALUE_AGENT && value->is_set) cells[0] = value->agent.id;
    if (variable->type == NFK_VALUE_POINT) write_point(cells + 1, value->is_set ? value->point : (Vec3){0});
    if (variable->type != NFK_VALUE_NUMBER) return;
    uint64_t bits;
    double number = clamp(value->number, -MAX_NUMBER, MAX_NUMBER);
    memcpy(&bits, &number, sizeof bits);
    cells[0] = (uint32_t)bits;
    cells[1] = (uint32_t)(bits >> 32);
}

void nf_reset_variables(uint32_t *cells, const BrainLibrary *library, const Brain *brain) {
    for (uint32_t i = 0; i < brain->variable_count; i++) {
        const Variable *variable = &library->variables.items[brain->first_variable + i];
        bool is_flag = variable->type == NFK_VALUE_FLAG;
        nfk_value value = {.number = variable->initial_value, .is_set = is_flag && variable->initial_value != 0};
        nf_write_variable(cells, variable, &value);
    }
}

double nf_number_in_variable(const AgentContext *agent, const Node *node, int parameter) {
    const Variable *variable = variable_of(agent, &node->arguments[parameter]);
    NF_ASSERT(variable->type == NFK_VALUE_NUMBER);
    double number = read_number(&agent->cells[variable->cell]);
    return node->type->parameters[parameter].takes == TAKES_AMOUNT ? max_of(number, 0) : number;
}

bool nf_flag(const AgentContext *agent, const Node *node, int parameter) {
    const Argument *argument = &node->arguments[parameter];
    return argument->kind == ARGUMENT_VARIABLE ? agent->cells[variable_of(agent, argument)->cell]
                                               : argument->number != 0;
}

static bool place_of_body(const AgentContext *agent, nfk_agent who, Vec3 *place) {
    uint32_t slot = slot_of(agent->context->entities, who);
    if (slot != NONE) *place = agent->context->entities->bodies.items[slot].pose.position;
    return slot != NONE;
}

// Whether the agent has ever heard, been hit by or noticed anything.
static bool was_disturbed(const Observer *observer) {
    bool disturbed = false;
    for (int i = 0; i < STIMULUS_KINDS; i++) disturbed |= observer->stimuli[i].when != 0;
    return disturbed;
}

// A target that was picked or given stays the target out of sight, and the agent then knows only where it was.
static bool place_of_target(const AgentContext *agent, Vec3 *place) {
    const BrainInstance *instance = agent->instance;
    if (instance->target_source == TARGET_AUTOMATIC) return place_of_body(agent, instance->target, place);
    const Contact *contact = contact_with(agent->observer, instance->target);
    if (contact && contact->spotted) return place_of_body(agent, instance->target, place);
    *place = metres_of3(point3_at(instance->last_seen));
    return true;
}

static bool place_of_claim(const AgentContext *agent, Vec3 *place) {
    const PlaceClaim *claim = nf_place_claim_of(agent->step->brains, agent->slot);
    if (claim) *place = metres_of3(claim->at);
    return claim != NULL;
}

bool nf_named_place(AgentContext *agent, Place name, Vec3 *place) {
    const Zone *zone = name == PLACE_ZONE ? nf_objective(agent) : NULL;
    *place = agent->body->pose.position;
    switch (name) {
    case PLACE_HOME: *place = metres_of3(agent->context->entities->lives.items[agent->slot].home); return true;
    case PLACE_TARGET: return place_of_target(agent, place);
    case PLACE_SPOT: return place_of_claim(agent, place);
    case PLACE_ALLY: return place_of_body(agent, nf_nearest_ally(agent), place);
    case PLACE_LAST_SEEN: *place = metres_of3(point3_at(agent->instance->last_seen)); return agent->instance->has_seen;
    case PLACE_NOISE:
        *place = metres_of3(point3_at(agent->observer->disturbance));
        return was_disturbed(agent->observer);
    case PLACE_ZONE:
        if (zone) *place = zone->position;
        return zone != NULL;
    default: return true;
    }
}

bool nf_place(AgentContext *agent, const Node *node, int parameter, Vec3 *place) {
    const Argument *argument = &node->arguments[parameter];
    if (argument->kind == ARGUMENT_PLACE) return nf_named_place(agent, (Place)argument->index, place);
    nfk_value value = nf_read_variable(agent->cells, variable_of(agent, argument));
    *place = value.point;
    return value.type == NFK_VALUE_AGENT ? place_of_body(agent, value.agent, place) : value.is_set != 0;
}

nfk_agent nf_agent_at_place(AgentContext *agent, const Node *node, int parameter) {
    const Argument *argument = &node->arguments[parameter];
    if (argument->kind == ARGUMENT_VARIABLE) return nf_read_variable(agent->cells, variable_of(agent, argument)).agent;
    if (argument->kind != ARGUMENT_PLACE) return (nfk_agent){0};
    if (argument->index == PLACE_ALLY) return nf_nearest_ally(agent);
    return argument->index == PLACE_TARGET ? agent->instance->target : (nfk_agent){0};
}

nfk_value nf_value_for_variable(AgentContext *agent, const Node *node) {
    nfk_value value = {.type = variable_of(agent, &node->arguments[0])->type};
    switch (value.type) {
    case NFK_VALUE_NUMBER: value.number = nf_number(agent, node, 1); break;
    case NFK_VALUE_FLAG: value.is_set = nf_flag(agent, node, 1); break;
    case NFK_VALUE_POINT: value.is_set = nf_place(agent, node, 1, &value.point); break;
    default: value.agent = nf_agent_at_place(agent, node, 1); value.is_set = value.agent.id != 0;
    }
    return value;
}

void nf_set_variable(AgentContext *agent, const Variable *variable, const nfk_value *value) {
    nf_write_variable(agent->cells, variable, value);
    if (variable->is_shared && agent->instance->squad && may_share(agent))
        nf_squad_share_variable(agent->step->brains, agent->slot, variable);
}

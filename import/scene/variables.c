#include "scene/variables.h"

#include "navfolk/brain.h"
#include "scene/brain_nodes.h"
#include "scene/ground.h"
#include "text/suggestion.h"

typedef struct Blackboard {
    Scene *scene;
    nfk_agent handle;
    const Lookup *agents;
    const char *brain; // or null
} Blackboard;

static nfk_status refuse_name(const Blackboard *board, Field field) {
    if (!board->brain) return FAIL_FIELD(field, "an agent needs a brain to have the variable \"%.60s\"", field.name);
    nfk_brain_line *lines = calloc(NFK_MAX_BRAIN_LINES, sizeof *lines);
    if (!lines) return FAIL_NO_MEMORY(field.source);
    uint32_t count = nfk_brain_get(board->scene->world, board->brain, lines, NFK_MAX_BRAIN_LINES, sizeof *lines);
    Suggestion suggestion = {.unknown = field.name};
    for (uint32_t i = 0; i < count; i++) {
        if (lines[i].type == NFK_LINE_VARIABLE || lines[i].type == NFK_LINE_SHARED)
            nf_suggestion_offer(&suggestion, lines[i].name);
    }
    free(lines);
    return FAIL_FIELD(field, "the brain \"%s\" has no variable \"%.60s\"%s", board->brain, field.name,
                      nf_suggestion_advice(&suggestion));
}

static nfk_status read_value(const Blackboard *board, Field field, nfk_value *value) {
    value->is_set = 1;
    if (value->type == NFK_VALUE_NUMBER) return nf_brain_read_number(field, &value->number);
    if (value->type == NFK_VALUE_FLAG) return nf_field_flag(field, &value->is_set);
    if (value->type == NFK_VALUE_POINT) return nf_scene_read_landmark(board->scene, field, &value->point);
    const void *agent = NULL;
    TRY(nf_field_reference(field, board->agents, "agent", &agent));
    if (agent) value->agent = *(const nfk_agent *)agent;
    return NFK_OK;
}

// The field's name is the variable's, and the brain says what type it has.
static nfk_status set_variable(const Blackboard *board, Field field, bool may_be_unknown) {
    nfk_world *world = board->scene->world;
    nfk_value value = {0};
    if (nfk_agent_get_variable(world, board->handle, field.name, &value) != NFK_OK) {
        return may_be_unknown ? NFK_OK : refuse_name(board, field);
    }
    TRY(read_value(board, field, &value));
    return nf_scene_blame(board->scene, field, nfk_agent_set_variable(world, board->handle, field.name, &value));
}

static nfk_status set_variables(const Blackboard *board, Field owner, bool may_be_unknown) {
    Field variables = nf_field_get(owner, "variables");
    for (uint32_t i = 0; i < nf_field_count(variables); i++) {
        TRY(set_variable(board, nf_field_pair(variables, i), may_be_unknown));
    }
    return NFK_OK;
}

nfk_status nf_scene_read_variables(Scene *scene, Field agent, const Kind *kind, nfk_agent handle,
                                   const Lookup *agents) {
    Field own_brain = nf_field_get(agent, "brain"), ward = nf_field_get(agent, "ward");
    Blackboard board = {scene, handle, agents, kind ? kind->def.brain : NULL};
    TRY(nf_field_name(own_brain, &board.brain));
    // An agent with a brain of its own takes only those of its kind's variables that this brain has too.
    if (kind) TRY(set_variables(&board, kind->field, own_brain.node != NULL));
    TRY(set_variables(&board, agent, false));
    return ward.node ? set_variable(&board, ward, false) : NFK_OK;
}

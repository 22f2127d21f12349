// The section `brains`.
#include "navfolk/world.h"
#include "scene/brain_nodes.h"
#include "scene/mentions.h"
#include "scene/scene.h"
#include "text/suggestion.h"

static nfk_status add_declaration(Outline *outline, Field variable, uint32_t type) {
    static const char *const types[] = {"number", "flag", "point", "agent", NULL};
    nfk_brain_line line = {type, .name = variable.name, .word = "number"};
    if (!nf_field_is(variable, NODE_TEXT)) {
        return FAIL_FIELD(variable,
                          "the variable \"%.60s\" needs a type (number, flag, point or agent), a number or a flag",
                          variable.name);
    }
    uint32_t choice = 0;
    if (nf_field_is_flag(variable)) {
        TRY(nf_field_flag(variable, &choice));
        line.word = "flag";
        line.number = choice;
    } else if (strchr("+-.0123456789", variable.node->text[0])) {
        TRY(nf_brain_read_number(variable, &line.number));
    } else {
        variable.name = "type";
        TRY(nf_field_choice(variable, types, &choice));
        line.word = types[choice];
    }
    return nf_outline_add(outline, variable, line);
}

static nfk_status add_variable(void *outline, Field variable) {
    return add_declaration(outline, variable, NFK_LINE_VARIABLE);
}

static nfk_status add_shared_variable(void *outline, Field variable) {
    return add_declaration(outline, variable, NFK_LINE_SHARED);
}

static nfk_status add_subtree_parameter(Outline *outline, Field parameter) {
    if (nf_field_is(parameter, NODE_MAP) && nf_field_count(parameter) == 1)
        return nf_outline_add_parameter(outline, nf_field_pair(parameter, 0).name, nf_field_pair(parameter, 0));
    if (nf_field_is(parameter, NODE_TEXT)) return nf_outline_add_parameter(outline, NULL, parameter);
    return FAIL_FIELD(parameter, "a parameter is a name, or a name with its default, such as {seconds: 3}");
}

static nfk_status add_subtree(void *context, Field subtree) {
    static const char *const keys[] = {"parameters", "do", NULL};
    Outline *outline = context;
    TRY(nf_field_record(subtree, keys, NULL));
    TRY(nf_field_require(nf_field_get(subtree, "do")));
    TRY(nf_outline_add(outline, subtree, (nfk_brain_line)NFK_BRAIN_SUBTREE(subtree.name)));
    outline->parameters = nf_field_get(subtree, "parameters");
    TRY(nf_field_list(outline->parameters));
    for (uint32_t i = 0; i < nf_field_count(outline->parameters); i++)
        TRY(add_subtree_parameter(outline, nf_field_item(outline->parameters, i, "a parameter")));
    TRY(nf_outline_add_tree(outline, nf_field_get(subtree, "do")));
    outline->parameters = (Field){0};
    return NFK_OK;
}

static nfk_status add_transition(Outline *outline, Field transition) {
    static const char *const keys[] = {"to", "when", NULL};
    TRY(nf_field_record(transition, keys, NULL));
    Field to = nf_field_get(transition, "to"), when = nf_field_get(transition, "when");
    TRY(nf_field_require(to));
    TRY(nf_field_require(when));
    nfk_brain_line line = NFK_BRAIN_GO(NULL);
    TRY(nf_field_name(to, &line.name));
    TRY(nf_outline_add(outline, to, line));
    return nf_outline_add_tree(outline, when);
}

// The tree and the transitions of a state, or of the brain itself.
static nfk_status add_behaviour(Outline *outline, Field state) {
    TRY(nf_outline_add_tree(outline, nf_field_get(state, "do")));
    Field transitions = nf_field_get(state, "transitions");
    TRY(nf_field_list(transitions));
    for (uint32_t i = 0; i < nf_field_count(transitions); i++) {
        TRY(add_transition(outline, nf_field_item(transitions, i, "a transition")));
    }
    return NFK_OK;
}

static bool has_state_within(Field owner, const char *name) { // NOLINT(misc-no-recursion): as deep as the document
    Field states = nf_field_get(owner, "states");
    for (uint32_t i = 0; nf_field_is(states, NODE_MAP) && i < nf_field_count(states); i++) {
        Field state = nf_field_pair(states, i);
        if (strcmp(state.name, name) == 0 || has_state_within(state, name)) return true;
    }
    return false;
}

// `noun` says whether the owner of the states is a brain or a state. The core reports a start that is no state at all.
static nfk_status add_start(Outline *outline, Field owner, const char *noun) {
    Field start = nf_field_get(owner, "start"), states = nf_field_get(owner, "states");
    TRY(nf_field_map(states));
    if (nf_field_count(states) == 0) return FAIL_FIELD(states, "the %s \"%.60s\" has no \"states\"", noun, owner.name);
    if (!start.node) {
        return FAIL_FIELD(owner, "the %s \"%.60s\" has no start state; did you mean to add \"start: %.60s\"?", noun,
                          owner.name, nf_field_pair(states, 0).name);
    }
    nfk_brain_line line = NFK_BRAIN_START(NULL);
    TRY(nf_field_name(start, &line.name));
    if (!nf_field_get(states, line.name).node && has_state_within(outline->brain, line.name))
        return FAIL_FIELD(start, "the %s \"%.60s\" must start in one of its own \"states\"", noun, owner.name);
    return nf_outline_add(outline, start, line);
}

typedef struct Parent {
    Outline *outline;
    const char *name; // null for the brain itself
} Parent;

static nfk_status add_state(void *context, Field state) {
    static const char *const keys[] = {"do", "transitions", "start", "states", NULL};
    const Parent *parent = context;
    TRY(nf_field_record(state, keys, NULL));
    nfk_brain_line line = {parent->name ? NFK_LINE_SUBSTATE : NFK_LINE_STATE, .name = state.name, .word = parent->name};
    TRY(nf_outline_add(parent->outline, state, line));
    TRY(add_behaviour(parent->outline, state));
    Field states = nf_field_get(state, "states");
    if (!states.node && !nf_field_get(state, "start").node) return NFK_OK;
    TRY(add_start(parent->outline, state, "state"));
    return nf_field_each_sorted(states, add_state, &(Parent){parent->outline, state.name});
}

static nfk_status flatten(Outline *outline, Field brain) {
    static const char *const keys[] = {"start", "variables", "shared", "subtrees", "do", "transitions", "states", NULL};
    TRY(nf_field_record(brain, keys, NULL));
    TRY(add_start(outline, brain, "brain"));
    TRY(nf_field_each_sorted(nf_field_get(brain, "variables"), add_variable, outline));
    TRY(nf_field_each_sorted(nf_field_get(brain, "shared"), add_shared_variable, outline));
    TRY(add_behaviour(outline, brain));
    TRY(nf_field_each_sorted(nf_field_get(brain, "subtrees"), add_subtree, outline));
    return nf_field_each_sorted(nf_field_get(brain, "states"), add_state, &(Parent){outline, NULL});
}

// It cuts the fault's choices into words, which the suggestion borrows.
static const char *advise(Suggestion *suggestion, nfk_brain_fault *fault) {
    if (!fault->unknown[0]) return "";
    suggestion->unknown = fault->unknown;
    char *word = fault->choices;
    for (char *end = strchr(word, '\n'); end; word = end + 1, end = strchr(word, '\n')) {
        *end = '\0';
        nf_suggestion_offer(suggestion, word);
    }
    return nf_suggestion_advice(suggestion);
}

static nfk_status define(const Scene *scene, Field brain, const Outline *outline) {
    nfk_brain_fault fault = {.line = UINT32_MAX};
    uint32_t count = (uint32_t)outline->lines.count;
    nfk_status status =
        nfk_brain_set(scene->world, brain.name, outline->lines.items, count, sizeof(nfk_brain_line), &fault);
    if (status == NFK_OK) return NFK_OK;
    const uint32_t *scene_lines = outline->scene_lines.items;
    uint32_t line = fault.line < count ? scene_lines[fault.line] : brain.line;
    Suggestion suggestion = {0};
    return FAIL_AT(scene->source, line, status, "%s%s", nfk_world_error(scene->world), advise(&suggestion, &fault));
}

static void free_outline(Outline *outline) {
    free(outline->lines.items);
    free(outline->scene_lines.items);
}

static nfk_status read_brain(void *scene, Field brain) {
    Outline outline = {.brain = brain};
    nfk_status status = flatten(&outline, brain);
    if (status == NFK_OK) status = define(scene, brain, &outline);
    free_outline(&outline);
    return status;
}

nfk_status nf_scene_read_brains(Scene *scene, Field brains) {
    return nf_field_each_sorted(brains, read_brain, scene);
}

nfk_status nf_scene_check_brains(const Scene *scene) {
    if (!scene->import->check_places || !scene->source->listener.warn || scene->import->level_only) return NFK_OK;
    Field brains = nf_field_get(scene->root, "brains");
    Vocabulary vocabulary = {0};
    nfk_status status = nf_vocabulary_gather(scene, &vocabulary);
    for (uint32_t i = 0; status == NFK_OK && i < nf_field_count(brains); i++) {
        Outline outline = {.brain = nf_field_pair(brains, i)};
        status = flatten(&outline, outline.brain);
        if (status == NFK_OK) status = nf_scene_check_mentions(scene, &vocabulary, &outline);
        free_outline(&outline);
    }
    nf_lookup_free(&vocabulary.tags);
    nf_lookup_free(&vocabulary.terrains);
    return status;
}

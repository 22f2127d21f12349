// The section `brains`.
#include "navfolk/world.h"
#include "scene/brain_nodes.h"
#include "scene/scene.h"
#include "text/suggestion.h"

static nfk_status add_variable(void *outline, Field variable) {
    static const char *const types[] = {"number", "flag", "point", "agent", NULL};
    nfk_brain_line line = NFK_BRAIN_VARIABLE(variable.name, "number", 0);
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

static nfk_status add_state(void *outline, Field state) {
    static const char *const keys[] = {"do", "transitions", NULL};
    TRY(nf_field_record(state, keys, NULL));
    TRY(nf_outline_add(outline, state, (nfk_brain_line)NFK_BRAIN_STATE(state.name)));
    TRY(nf_outline_add_tree(outline, nf_field_get(state, "do")));
    Field transitions = nf_field_get(state, "transitions");
    TRY(nf_field_list(transitions));
    for (uint32_t i = 0; i < nf_field_count(transitions); i++) {
        TRY(add_transition(outline, nf_field_item(transitions, i, "a transition")));
    }
    return NFK_OK;
}

static nfk_status flatten(Outline *outline, Field brain) {
    static const char *const keys[] = {"start", "variables", "states", NULL};
    TRY(nf_field_record(brain, keys, NULL));
    Field start = nf_field_get(brain, "start"), states = nf_field_get(brain, "states");
    TRY(nf_field_map(states));
    if (nf_field_count(states) == 0) return FAIL_FIELD(states, "the brain \"%.60s\" has no \"states\"", brain.name);
    if (!start.node) {
        return FAIL_FIELD(brain, "the brain \"%.60s\" has no start state; did you mean to add \"start: %.60s\"?",
                          brain.name, nf_field_pair(states, 0).name);
    }
    nfk_brain_line line = NFK_BRAIN_START(NULL);
    TRY(nf_field_name(start, &line.name));
    TRY(nf_outline_add(outline, start, line));
    TRY(nf_field_each_sorted(nf_field_get(brain, "variables"), add_variable, outline));
    return nf_field_each_sorted(states, add_state, outline);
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

static nfk_status read_brain(void *scene, Field brain) {
    Outline outline = {0};
    nfk_status status = flatten(&outline, brain);
    if (status == NFK_OK) status = define(scene, brain, &outline);
    free(outline.lines.items);
    free(outline.scene_lines.items);
    return status;
}

nfk_status nf_scene_read_brains(Scene *scene, Field brains) {
    return nf_field_each_sorted(brains, read_brain, scene);
}

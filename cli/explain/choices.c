#include "explain/choices.h"

#include <stdlib.h>

#include "bodies.h"
#include "events.h"
#include "fail.h"
#include "json.h"

#define DECIMALS 4

static void read_variables(Choices *choices, nfk_symbol brain) {
    nfk_world *world = choices->stage->world;
    const char *name = nfk_symbol_text(world, brain);
    uint32_t count = nfk_brain_get(world, name, NULL, 0, 0);
    nfk_brain_line *lines = allocate(count, sizeof *lines);
    nfk_brain_get(world, name, lines, count, sizeof *lines);
    choices->variables = allocate(count, sizeof *choices->variables);
    for (const nfk_brain_line *line = lines; line < lines + count; line++) {
        if (line->type != NFK_LINE_VARIABLE && line->type != NFK_LINE_SHARED) continue;
        NamedValue *variable = &choices->variables[choices->variable_count++];
        variable->name = line->name;
        stage_require(choices->stage, nfk_agent_get_variable(world, choices->agent, line->name, &variable->value));
        variable->value.point = nfk_world_to_metres(world, variable->value.point);
    }
    free(lines);
}

// An option is known by its tree, which is its last child.
static void read_options(Choices *choices) {
    const Stage *stage = choices->stage;
    uint32_t count;
    stage_require(stage, nfk_agent_get_brain_parts(stage->world, choices->agent, NULL, 0, 0, &count));
    nfk_brain_part *parts = allocate(count, sizeof *parts);
    stage_require(stage, nfk_agent_get_brain_parts(stage->world, choices->agent, parts, count, sizeof *parts, &count));
    choices->options = allocate(count, sizeof *choices->options);
    for (uint32_t i = 0; i < count; i++) {
        if (!parts[i].is_option) continue;
        nfk_brain_part *option = &choices->options[choices->option_count++];
        *option = parts[i];
        for (uint32_t k = i + 1; k < count && parts[k].type == NFK_LINE_NODE && parts[k].depth > option->depth; k++) {
            if (parts[k].depth == option->depth + 1) snprintf(option->text, sizeof option->text, "%s", parts[k].text);
        }
    }
    free(parts);
}

Choices choices_read(const Stage *stage, nfk_agent agent, const nfk_thought *thought) {
    nfk_world *world = stage->world;
    Choices choices = {.stage = stage, .agent = agent, .squad = thought->squad};
    stage_require(stage, nfk_agent_get_claim(world, agent, &choices.claim, sizeof choices.claim));
    choices.claim.position = nfk_world_to_metres(world, choices.claim.position);
    if (!thought->brain) return choices;
    read_variables(&choices, thought->brain);
    read_options(&choices);
    choices.candidates = allocate(NFK_MAX_CANDIDATES, sizeof *choices.candidates);
    stage_require(stage, nfk_agent_get_candidates(world, agent, NULL, choices.candidates, NFK_MAX_CANDIDATES,
                                                  sizeof *choices.candidates, &choices.candidate_count));
    for (uint32_t i = 0; i < choices.candidate_count; i++)
        choices.candidates[i].position = nfk_world_to_metres(world, choices.candidates[i].position);
    return choices;
}

void choices_free(Choices *choices) {
    free(choices->variables);
    free(choices->options);
    free(choices->candidates);
}

// Its name, or else its tags; empty for a null spot.
static const char *spot_label(const Choices *choices, nfk_spot spot) {
    nfk_spot_def def;
    if (!spot.id || nfk_spot_get_def(choices->stage->world, spot, &def, sizeof def) != NFK_OK) return "";
    return def.name[0] ? def.name : def.tags;
}

static void print_place(const Choices *choices, nfk_vec3 point, nfk_spot spot, nfk_agent agent, FILE *stream) {
    char label[LABEL_SIZE];
    if (agent.id)
        fprintf(stream, "%s at ", name_or_label(nfk_agent_name(choices->stage->world, agent), agent.id, label));
    if (spot.id) fprintf(stream, "%s at ", spot_label(choices, spot));
    print_point(point, stream);
}

static void print_value(const Choices *choices, const nfk_value *value, FILE *stream) {
    char label[LABEL_SIZE];
    if (value->type == NFK_VALUE_NUMBER) {
        fprintf(stream, "%g", value->number);
    } else if (value->type == NFK_VALUE_FLAG) {
        fputs(value->is_set ? "true" : "false", stream);
    } else if (!value->is_set) {
        fputs("not set", stream);
    } else if (value->type == NFK_VALUE_POINT) {
        print_point(value->point, stream);
    } else {
        fputs(name_or_label(nfk_agent_name(choices->stage->world, value->agent), value->agent.id, label), stream);
    }
}

static void print_candidates(const Choices *choices, FILE *stream) {
    if (choices->candidate_count > 0) fputs("  pick     its last, as things are now:\n", stream);
    for (const nfk_candidate *each = choices->candidates; each < choices->candidates + choices->candidate_count;
         each++) {
        fputs("           ", stream);
        print_place(choices, each->position, each->spot, each->agent, stream);
        if (each->rejected_by) {
            fprintf(stream, ": rejected (%s)\n", each->rejected_by);
        } else {
            fprintf(stream, ": %.2f\n", each->score);
        }
    }
}

void choices_print(const Choices *choices, FILE *stream) {
    if (choices->squad) fprintf(stream, "  squad    %s\n", nfk_symbol_text(choices->stage->world, choices->squad));
    for (uint32_t i = 0; i < choices->variable_count; i++) {
        fprintf(stream, "%s%s ", i ? ", " : "  values   ", choices->variables[i].name);
        print_value(choices, &choices->variables[i].value, stream);
        if (i + 1 == choices->variable_count) fputc('\n', stream);
    }
    for (const nfk_brain_part *each = choices->options; each < choices->options + choices->option_count; each++) {
        fprintf(stream, "  %-8s %s: ", each == choices->options ? "options" : "", each->text);
        if (each->has_score) fprintf(stream, "%.2f", each->score);
        fprintf(stream, "%s%s\n", each->has_score ? "" : "ruled out", each->active ? ", running" : "");
    }
    if (choices->claim.is_held) {
        fputs("  claim    ", stream);
        print_place(choices, choices->claim.position, choices->claim.spot, (nfk_agent){0}, stream);
        fputc('\n', stream);
    }
    print_candidates(choices, stream);
}

static json_t *place_to_json(const Choices *choices, nfk_vec3 point, nfk_spot spot) {
    json_t *object = json_object();
    set_point(object, "position", point);
    if (spot.id) set_text(object, "spot", spot_label(choices, spot));
    return object;
}

static void set_variable(json_t *object, const Choices *choices, const NamedValue *variable) {
    const nfk_value *value = &variable->value;
    if (value->type == NFK_VALUE_NUMBER) {
        set_rounded(object, variable->name, value->number, DECIMALS);
    } else if (value->type == NFK_VALUE_FLAG) {
        set_value(object, variable->name, json_boolean(value->is_set));
    } else if (!value->is_set) {
        set_value(object, variable->name, json_null());
    } else if (value->type == NFK_VALUE_POINT) {
        set_point(object, variable->name, value->point);
    } else {
        set_agent(object, variable->name, choices->stage, value->agent);
    }
}

void choices_describe(json_t *object, const Choices *choices) {
    json_t *variables = json_object(), *options = json_array(), *candidates = json_array();
    if (choices->squad) set_text(object, "squad", nfk_symbol_text(choices->stage->world, choices->squad));
    if (choices->claim.is_held)
        set_value(object, "claim", place_to_json(choices, choices->claim.position, choices->claim.spot));
    for (uint32_t i = 0; i < choices->variable_count; i++) set_variable(variables, choices, &choices->variables[i]);
    for (const nfk_brain_part *each = choices->options; each < choices->options + choices->option_count; each++) {
        json_t *option = json_object();
        set_text(option, "do", each->text);
        if (each->has_score) set_rounded(option, "score", each->score, DECIMALS);
        set_value(option, "running", json_boolean(each->active));
        append_value(options, option);
    }
    for (const nfk_candidate *each = choices->candidates; each < choices->candidates + choices->candidate_count;
         each++) {
        json_t *candidate = place_to_json(choices, each->position, each->spot);
        if (each->agent.id) set_agent(candidate, "agent", choices->stage, each->agent);
        if (each->rejected_by) set_text(candidate, "rejected_by", each->rejected_by);
        if (!each->rejected_by) set_rounded(candidate, "score", each->score, DECIMALS);
        append_value(candidates, candidate);
    }
    set_value(object, "variables", variables);
    set_value(object, "options", options);
    set_value(object, "candidates", candidates);
}

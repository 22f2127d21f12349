// What an agent chooses among: its variables, the options of its utilities, and the candidates of its last pick.
#pragma once

#include <jansson.h>

#include "stage.h"

typedef struct {
    const char *name;
    nfk_value value;
} NamedValue;

// Points are in metres with Y up, whatever the world's units.
typedef struct {
    const Stage *stage;
    nfk_agent agent;
    nfk_symbol squad;
    nfk_claim claim;
    NamedValue *variables;
    nfk_brain_part *options; // each with the text of its tree
    nfk_candidate *candidates;
    uint32_t variable_count, option_count, candidate_count;
} Choices;

Choices choices_read(const Stage *stage, nfk_agent agent, const nfk_thought *thought);
void choices_free(Choices *choices);

void choices_print(const Choices *choices, FILE *stream);
void choices_describe(json_t *object, const Choices *choices);

// How every part of an explanation writes a point.
void print_point(nfk_vec3 point, FILE *stream);
void set_point(json_t *object, const char *key, nfk_vec3 point);

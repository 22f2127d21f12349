// run --explain: what one agent is doing, what led to that, and why it does or does not see the others.
#pragma once

#include <jansson.h>

#include "explain/choices.h"

#define DEGREES_A_RADIAN (180 / 3.14159265358979323846)

// In metres with Y up, whatever the world's units.
typedef struct {
    nfk_sighting sighting;
    double range; // of the observer's sight, at the target's visibility
} Sight;

typedef struct {
    const Stage *stage;
    nfk_agent agent, only_target; // the latter may be null
    nfk_group group;              // in place of the agent, if the name is a group's

    // From explanation_read.
    nfk_agent_def def;
    nfk_vitals vitals;
    nfk_thought thought;
    nfk_steering steering;
    uint32_t activity;
    nfk_crossing crossing;
    const char *state; // the brain's, or else its activity
    nfk_transition transitions[NFK_MAX_TRANSITIONS];
    uint32_t transition_count;
    Sight *sights; // the nearest first
    size_t sight_count;
    Choices choices;
} Explanation;

// Finds the agents that --explain and --target name, so that a wrong name fails before the run.
Explanation explanation_begin(const Stage *stage, const Options *options);

// Call it once, when the run has ended.
void explanation_read(Explanation *explanation);
void explanation_free(Explanation *explanation);

void explanation_print(const Explanation *explanation, FILE *stream);
json_t *explanation_to_json(const Explanation *explanation);

// These add nothing unless the subject is a group, or a member of one.
void explanation_print_group(const Explanation *explanation, FILE *stream);
void explanation_set_group(json_t *object, const Explanation *explanation);

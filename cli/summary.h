// What `run` prints when it ends, for people or as JSON.
#pragma once

#include "bodies.h"
#include "events.h"
#include "explain/explanation.h"

#define CENSUS_SIZE 256

typedef struct {
    const Stage *stage;
    const Bodies *bodies; // at the end
    const EventLog *events;
    const Explanation *explanation; // null unless asked for
    uint64_t steps;                 // of this run
    double stepping_seconds;        // by the wall clock, without the writing of outputs
} Summary;

void summary_print(const Summary *summary, const Options *options, FILE *stream);
void summary_print_json(const Summary *summary);

// How many are in each state, such as "60 agents: 12 walking, 48 arrived".
void write_census(const Bodies *bodies, char text[CENSUS_SIZE]);

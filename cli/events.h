// A run's events: counted for the summary, and written as JSON Lines.
#pragma once

#include <jansson.h>

#include "stage.h"

#define EVENT_TYPES 256 // more than the library has

typedef struct {
    Output *output; // null if they are only counted
    uint64_t counts[EVENT_TYPES];
} EventLog;

// Takes the events of the step that has just run.
void event_log_add(EventLog *log, const Stage *stage);

// Sets a key to the name of an agent.
void set_agent(json_t *object, const char *key, const Stage *stage, nfk_agent agent);

// Sending an agent somewhere. A brain would overrule the order, so it is set aside until the agent gets there.
#pragma once

#include <navfolk/navfolk.h>

#include "base/space.h"

#define MOST_ERRANDS 4
#define MOST_KEPT_VARIABLES 16

typedef struct Stage Stage;

typedef struct {
    nfk_agent agent; // null in a free slot
    char brain[NFK_MAX_NAME + 1];
    nfk_value variables[MOST_KEPT_VARIABLES];
} Errand;

// Plain data, which rewinds. One errand too many ends the oldest.
typedef struct {
    Errand items[MOST_ERRANDS];
    uint32_t next;
} Errands;

// If it cannot go, the stage says why.
bool errand_send(Stage *stage, nfk_agent agent, vec3s goal);

// After a step: gives their brains back to those who have finished.
void errands_follow(Stage *stage);

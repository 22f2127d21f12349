// Sending an agent somewhere. A brain would overrule the order, so it is paused until the agent gets there.
#pragma once

#include <navfolk/navfolk.h>

#include "base/space.h"

#define MOST_ERRANDS 16

typedef struct Stage Stage;

// Plain data, which rewinds. One errand too many ends the oldest.
typedef struct {
    nfk_agent agents[MOST_ERRANDS]; // null in a free slot
    uint32_t next;
    nfk_agent last_agent;     // that was sent, with or without a brain, until its errand ends
    nfk_vehicle last_vehicle; // that was sent
} Errands;

// If it cannot go, the stage says why, now or once the search has failed.
bool errand_send(Stage *stage, nfk_agent agent, vec3s goal);
void errand_send_vehicle(Stage *stage, nfk_vehicle vehicle, vec3s goal);

// After a step: lets those who have finished think again.
void errands_follow(Stage *stage);

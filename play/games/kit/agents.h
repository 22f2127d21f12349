// Short ways to ask about the agents of a game's scene, which has a few dozen at most.
#pragma once

#include "stage/stage.h"

#define GROUP_MOST 64

typedef struct {
    nfk_agent agents[GROUP_MOST];
    uint32_t count;
} Group;

// The living, but for one; and of those, its enemies.
Group others_of(const Stage *stage, nfk_agent agent);
Group enemies_of(const Stage *stage, nfk_agent agent);

// As the last step left them. All are zeros for an agent that is gone.
nfk_agent_def def_of(const Stage *stage, nfk_agent agent);
nfk_vitals vitals_of(const Stage *stage, nfk_agent agent);
nfk_pose pose_of(const Stage *stage, nfk_agent agent);
nfk_sighting sighting_of(const Stage *stage, nfk_agent observer, nfk_agent target);
vec3s feet_of(const Stage *stage, nfk_agent agent);
float distance_between(const Stage *stage, nfk_agent a, nfk_agent b);

bool is_named(const Stage *stage, nfk_agent agent, const char *name);
bool is_in_state(const Stage *stage, nfk_agent agent, const char *state);

static inline const Figure *figure_of(const Stage *stage, nfk_agent agent) {
    return stage_figure(stage, (Subject){.agent = agent});
}

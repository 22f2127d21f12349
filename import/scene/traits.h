// The keys that a kind and an agent share.
#pragma once

#include "scene/scene.h"

#define MAX_SECONDS 1e6 // of any wait or interval

extern const char *const nf_scene_trait_keys[];

// Changes only what the map sets. `variables` is left to variables.h, since it needs an agent.
nfk_status nf_scene_read_traits(const Scene *scene, Field map, nfk_agent_def *def);

nfk_status nf_scene_read_team(Field field, uint32_t *team);
nfk_status nf_scene_read_detail(Field field, uint32_t *detail);

// A list of teams, as a bit for each.
nfk_status nf_scene_read_teams(Field field, uint64_t *teams);

// A kind's costs become a profile of its name. For an agent, `kind` is null, and agents with equal costs share one.
nfk_status nf_scene_read_costs(const Scene *scene, Field field, const char *kind, nfk_agent_def *def);

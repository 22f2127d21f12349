// The navmeshes that a scene's characters need, and points on them.
#pragma once

#include "scene/scene.h"

// Bakes for an agent's size, once. `cause` is the entry that asks for it.
nfk_status nf_scene_bake_for(Scene *scene, Field cause, const nfk_agent_def *agent);

// A point in the world's units and axes. One of two numbers goes on the ground where such an agent walks.
nfk_status nf_scene_read_place(Scene *scene, Field field, const nfk_agent_def *agent, nfk_vec3 *place);

void nf_scene_free_sizes(Scene *scene);

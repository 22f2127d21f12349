// The first values on an agent's blackboard: the keys `variables` and `ward`.
#pragma once

#include "scene/scene.h"

// `kind` may be null. `agents` leads from a name to an nfk_agent.
nfk_status nf_scene_read_variables(Scene *scene, Field agent, const Kind *kind, nfk_agent handle, const Lookup *agents);

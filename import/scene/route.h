// An agent's keys `route` and `route_mode`.
#pragma once

#include "scene/scene.h"

nfk_status nf_scene_read_route(Scene *scene, Field agent, const nfk_agent_def *def, nfk_agent handle);

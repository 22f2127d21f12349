// Checks of the agents' handles that a game passes in, for every area's entry points.
#pragma once

#include "base/api.h"
#include "entity/step_context.h"

// Gives the agent's slot. A null world is refused too.
nfk_status nf_take_agent(nfk_world *world, nfk_agent agent, uint32_t *slot);
nfk_status nf_check_alive(nfk_world *world, uint32_t slot);

// For a bulk call: every handle must be live, and `items` given.
nfk_status nf_check_batch(nfk_world *world, const nfk_agent *agents, uint32_t count, const void *items);

// Takes a pedestrian off the pavement if this agent is its body, so that the agent can obey an order. Traffic defines
// it.
nfk_status nf_leave_pavement(nfk_world *world, uint32_t slot);

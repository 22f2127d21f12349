// What the nodes that walk share. A speed of 0 means the agent's top speed.
#pragma once

#include "brain/nodes/node.h"

#define RANGE_SHARE 0.8 // of a weapon's range: the greatest distance that an attacker keeps

// clang-format off
#define SPEED {"speed", TAKES_AMOUNT, 0}
// clang-format on

// `passes` says that another goal will follow, so the agent need not slow down for this one.
void nf_start_walking(AgentContext *agent, Vec3 goal, double speed, bool passes);

// How the agent's order has ended, if it has.
Outcome nf_order_outcome(const AgentContext *agent);

// These keep walking to a place that may move, and to within `keep` metres of the target. `progress` is 0 at first.
Outcome nf_pursue(AgentContext *agent, Vec3 place, double speed, uint32_t *progress);
Outcome nf_chase(AgentContext *agent, double keep, double pace, uint32_t *progress);

// A place behind a wall does not count, however near it is.
bool nf_is_within(const AgentContext *agent, Vec3 place, double reach);

Outcome nf_run_surround(AgentContext *agent, const Node *node, uint32_t *progress);

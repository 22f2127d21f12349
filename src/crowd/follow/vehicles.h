// Walking among vehicles. They are on no navmesh and yield to no shove, so an agent minds them before and after
// avoidance: it aims round those that stand, waits for those that are coming, and never moves into one.
#pragma once

#include "crowd/crowd.h"

// The velocity that an agent prefers, given the vehicles near it. `left` is the metres of its route.
Vec2 nf_crowd_mind_vehicles(const CrowdStep *step, const Walker *walker, const Body *body, Vec2 preferred, double left);

// Takes out of a move whatever would carry a body into a vehicle. Returns whether it changed the move.
bool nf_crowd_keep_off_vehicles(const CrowdStep *step, const Body *body, Vec2 *move);

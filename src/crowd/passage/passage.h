// Giving way at narrow passages. turns.c says how the parts fit together.
#pragma once

#include "crowd/follow/progress.h"

// Looks along the route for the next narrow passage, and makes or gives up the agent's claim.
void nf_crowd_scout(const CrowdStep *step, Walker *walker, const Body *body);

// The metres of route ahead that an agent keeps scouted.
double nf_crowd_scout_range(const Walker *walker, double radius);

// Tells an agent of a long queue nearby. For a few seconds it then scouts farther, so as to join that at its end.
void nf_crowd_alert(PassageClaim *claim);

// The preferred velocity of an agent that waits for its turn, and would otherwise walk at `pace` m/s.
Vec2 nf_crowd_wait(const Walker *walker, const Body *body, const Aim *aim, double pace);

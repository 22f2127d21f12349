// Steering: writes each agent's avoidance input, which holds its preferred velocity, its shape, and how hard it pushes.
// steer.c does that for any agent. cruise_kernel.h does it in SIMD for those that just walk on.
#pragma once

#include "crowd/follow/progress.h"

#define HORIZON_SECONDS 1.2 // for which a course is kept clear
#define SHORTEST_HORIZON 0.25
#define PUSHING 0.14                // the frustration at which an agent starts to push
#define PUSH_RANGE 0.25             // of frustration, over which the push grows to its full force
#define FAINT_PUSH 5e-5             // times the preferred velocity: moves nobody, but shows neighbours its direction
#define AGE_MERIT 0.05              // metres for each second since an agent's order
#define NEARNESS_MERIT 0.3          // metres for each that it is nearer to its goal,
#define NEAR_METRES 30              // from so far away
#define MERIT_STEPS 16              // in a metre
#define MERIT_BIAS (MERIT_MASK + 1) // a whole wrap, which makes merit negative, so that it always rounds one way
#define COMFORT_RADII 4             // from its goal, within which an agent gives up its personal space

// Begins the stride of an agent that may have napped.
static inline void end_nap(const CrowdStep *step, Nap *nap) {
    *nap = (Nap){.steps = nap->has_begun ? (uint8_t)(step->context.number - nap->moved_at - 1) : 0};
}

// It changes only the given agent.
void nf_crowd_steer_one(const CrowdStep *step, uint32_t slot);

// Path following: the velocity that an agent would take if it were alone. This runs on any thread, and changes only the
// walker that it is given.
#pragma once

#include "crowd/crowd.h"

#define FOLLOWING_GAP 0.3 // metres that a follower leaves, besides its stopping distance

typedef struct {
    Vec2 velocity;
    double left; // metres of route
    bool defers; // it gives way to every agent that walks with an order
} PreferredVelocity;

// Where an agent is along its route, in metres.
typedef struct {
    Vec2 direction;     // to the next point
    double ahead, left; // to that point, and to the end
    double room;        // to where the agent should stop; negative once it is past that
    const Body *leader; // null unless it follows a leader that it can reach
} Aim;

// `is_due` is whether it checks the way ahead in this step.
PreferredVelocity nf_crowd_follow(const CrowdStep *step, uint32_t slot, bool is_due);

// Metres from its goal, or from the centre of its leader, at which an agent stops.
static inline double stop_distance_of(const MoveSettings *settings, const Walker *walker, const Body *body,
                                      const Body *leader) {
    double own = walker->order.is_quiet ? 0 : settings->stop_distance;
    return own + (leader ? leader->radius + body->radius + FOLLOWING_GAP : 0);
}

// Whether the agent can walk straight towards its next point, as far as `reach` metres.
bool nf_crowd_sees_way(const CrowdStep *step, const Walker *walker, double reach);

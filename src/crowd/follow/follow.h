// Path following: the velocity that an agent would take if it were alone. This runs on any thread, and changes only the
// walker that it is given.
#pragma once

#include "crowd/crowd.h"

#define FOLLOWING_GAP 0.3  // metres that a follower leaves, besides its stopping distance
#define BRAKING_SHARE 0.8  // of the acceleration, leaving some for steering
#define LEADER_DRIFT 0.5   // metres that a leader may move before its follower takes notice
#define STALE_SHARE 0.1    // of the way that is left: a goal that has moved farther needs a new path at once
#define FACING_SHARE 0.5   // of its pace, that an agent has while it faces across its way,
#define FACING_GAIN 0.6    // which rises by this much times the cosine,
#define BACKWARD_SHARE 0.1 // and falls no lower than this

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

PreferredVelocity nf_crowd_follow(const CrowdStep *step, uint32_t slot);

// For the review of an agent that is under way. It scouts for passages, and asks for a detour if it needs one.
void nf_crowd_check_way(const CrowdStep *step, Walker *walker, const Body *body);

// Metres from its goal, or from the centre of its leader, at which an agent stops.
static inline double stop_distance_of(const MoveSettings *settings, const Walker *walker, const Body *body,
                                      const Body *leader) {
    double own = walker->order.is_quiet ? 0 : settings->stop_distance;
    return own + (leader ? leader->radius + body->radius + FOLLOWING_GAP : 0);
}

// Whether the agent can walk straight towards its next point, as far as `reach` metres.
bool nf_crowd_sees_way(const CrowdStep *step, const Walker *walker, double reach);

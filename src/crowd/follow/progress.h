// Whether an agent gets on, and if not, why.
//
// progress.c runs for each walking agent in every step, and sees only that agent. review.c runs a few times a second
// for each, once all have been steered, and looks at its neighbours: whom it waits for, whether its jam is clearing,
// and whether others have taken its goal.
#pragma once

#include "crowd/follow/follow.h"

#define BORROWING_SECONDS 30 // without progress, after which an agent borrows priority
#define NEAR_GOAL 0.45       // metres: near enough for an agent that is hindered
#define STUCK_SECONDS 5      // without progress, when a blocker or the host is the cause
#define HOPELESS_SECONDS 20  // in which nobody in its jam has got on
#define CONFINED_RADII 4     // an agent that stays within this distance is getting nowhere
#define MIN_PROGRESS 0.25    // metres nearer that count as progress, or a second's walk if that is less,
#define LEAST_PROGRESS 0.01  // down to this
#define FREE 0.2             // the frustration below which a walking agent is in no jam

// Notices that an agent has arrived or is stuck.
void nf_crowd_check_progress(const CrowdStep *step, uint32_t slot, const Aim *aim);

void nf_crowd_review(CrowdStep *step);

static inline double seconds_stalled(const CrowdStep *step, const Walker *walker) {
    return walker->progress.stalled_steps * step->context.seconds;
}

// Whether an agent has got no nearer for this long, or for as many steps as can be counted. No wait is excused.
static inline bool has_waited(const CrowdStep *step, const Walker *walker, double seconds) {
    return walker->progress.overdue_steps >= min_of(seconds / step->context.seconds, UINT16_MAX);
}

// An agent that has got no nearer for long takes on the priority of those who hold it up, until its order ends. So
// priority decides who goes first, but starves nobody.
static inline void borrow_priority(const CrowdStep *step, Walker *walker, int32_t priority) {
    if (priority > priority_of(walker) && has_waited(step, walker, BORROWING_SECONDS))
        walker->progress.borrowed_priority = (uint16_t)(priority - walker->priority);
}

// The metres by which an agent has been pushed back from the nearest that it has come.
static inline double lost_ground(const Walker *walker) {
    return distance_left(walker) - walker->progress.least_left;
}

static inline double seconds_jammed(const CrowdStep *step, const Walker *walker) {
    return walker->progress.jammed_steps * step->context.seconds;
}

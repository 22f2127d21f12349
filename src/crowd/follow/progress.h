// Whether an agent gets on, and if not, why.
//
// progress.c runs for each walking agent in every step, and sees only that agent. review.c runs a few times a second
// for each, once all have been steered, and looks at its neighbours: whom it waits for, whether its jam is clearing,
// and whether others have taken its goal.
#pragma once

#include "crowd/follow/follow.h"

#define BORROWING_SECONDS 30 // without progress, after which an agent borrows priority
#define NEAR_GOAL 0.45       // metres: near enough for an agent that is hindered

// Notices that an agent has arrived or is stuck.
void nf_crowd_check_progress(const CrowdStep *step, uint32_t slot, const Aim *aim);

void nf_crowd_review(CrowdStep *step);

static inline double seconds_stalled(const CrowdStep *step, const Walker *walker) {
    return walker->progress.stalled_steps * step->context.seconds;
}

// An agent that has got no nearer for long takes on the priority of those who hold it up, until its order ends. So
// priority decides who goes first, but starves nobody.
static inline void borrow_priority(const CrowdStep *step, Walker *walker, int32_t priority) {
    if (priority > priority_of(walker) && walker->progress.overdue_steps * step->context.seconds >= BORROWING_SECONDS)
        walker->progress.borrowed_priority = (uint16_t)(priority - walker->priority);
}

// The metres by which an agent has been pushed back from the nearest that it has come.
static inline double lost_ground(const Walker *walker) {
    return distance_left(walker) - walker->progress.least_left;
}

static inline double seconds_jammed(const CrowdStep *step, const Walker *walker) {
    return walker->progress.jammed_steps * step->context.seconds;
}

// Level of detail. An agent with low detail has a turn once in a few steps, in which it thinks, and covers all of those
// steps in one stride. In between it naps: it sleeps (sleep.h) with its route and velocity, until its turn or an order.
//
// Agents keep apart as ever, since no stride uses more than half of a gap. They arrive as ever, since an agent that is
// held up, or has a part in a passage, a link or an escort, stays awake.
#pragma once

#include "crowd/crowd.h"

// Wakes the agents whose turn it is.
void nf_crowd_wake_nappers(const CrowdStep *step);

// Decides the detail of a share of the agents. They must have been sorted.
void nf_crowd_assign_detail(const CrowdStep *step);

// For an agent with low detail that has just moved. It changes only that agent.
void nf_crowd_consider_nap(const CrowdStep *step, uint32_t slot);

// An agent's pose for drawing, when this share of a step has been carried over.
Pose nf_crowd_smooth_pose(const CrowdStep *step, uint32_t slot, double share);

void nf_interests_serialise(Archive *archive, Crowd *crowd);
void nf_interests_draw(Canvas *canvas, const CrowdStep *step);

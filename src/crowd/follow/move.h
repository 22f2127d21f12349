// Moving: each agent takes the velocity that avoidance chose. It turns and, unless the host moves it, walks the mesh.
// move_kernel.h does that in SIMD, and leaves to move.c the strides that need a closer look.
#pragma once

#include "crowd/crowd.h"

static inline void stride_to(Body *body, Vec3 position) {
    Vec3 way = sub3(position, body->pose.position);
    body->stride.way = narrow(ground_of(way));
    body->stride.rise = (float)way.y;
    body->pose.position = position;
}

// Walks an agent at its velocity for one stride, as far as walls, vehicles and other bodies allow. Avoidance has
// kept it clear of every body within `checked_gap` metres.
void nf_crowd_walk(const CrowdStep *step, uint32_t slot, double checked_gap);

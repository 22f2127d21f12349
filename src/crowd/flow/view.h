// The part of looking ahead that goes through every neighbour in sight, at each SIMD width. All give the same bits.
#pragma once

#include "crowd/flow/outlook.h"

// A way to go: along a ray to a bend, and then on towards the route's next point. It is in the outlook's frame.
typedef struct {
    Vec2f ray, onward; // unit vectors
    float length;      // of the ray, in metres
} Course;

typedef struct {
    // Fills in what an agent sees of its neighbours.
    void (*see)(const CrowdStep *step, const AvoidanceInput *own, Outlook *outlook);

    // The metres of walking that the neighbours cost it on a course.
    double (*delay_on)(const Outlook *outlook, Course course);
} ViewKernel;

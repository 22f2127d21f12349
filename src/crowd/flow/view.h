// The part of looking ahead that goes through every neighbour in sight, at each SIMD width. All give the same bits.
#pragma once

#include "crowd/flow/outlook.h"

// A way to go: along a ray to a bend, and then on towards the route's next point. It is in the outlook's frame.
typedef struct {
    Vec2f ray, onward; // unit vectors
    float length;      // of the ray, in metres
} Course;

typedef struct {
    // Fills in what an agent sees of the `seen.count` neighbours with these sorted indices. The list must be padded
    // with good ones, to a whole number of vectors.
    void (*see)(Outlook *outlook, const AvoidanceInput *inputs, const AvoidanceInput *own, const int32_t *sorted);

    // The metres of walking that the neighbours cost it on a course.
    double (*delay_on)(const Outlook *outlook, Course course);
} ViewKernel;

ViewKernel nf_view_1(void);
ViewKernel nf_view_4(void); // with GCC's or Clang's vector extensions
ViewKernel nf_view_8(void); // with AVX2

static inline ViewKernel view_kernel_of(const CrowdStep *step) {
#ifdef NFK_HAS_AVX2
    if (step->scratch->simd_lanes == 8) return nf_view_8();
#endif
#ifdef __GNUC__
    if (step->scratch->simd_lanes == 4) return nf_view_4();
#endif
    (void)step;
    return nf_view_1();
}

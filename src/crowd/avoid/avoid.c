// Runs avoidance with the widest kernel that the processor has.
#include "crowd/avoid/avoid.h"

#include "base/tasks.h"
#include "crowd/crowd.h"

uint32_t nf_avoid_widest_simd(void) {
#ifdef NFK_HAS_AVX2
    if (__builtin_cpu_supports("avx2")) return 8;
#endif
#ifdef __GNUC__
    return 4;
#else
    return 1;
#endif
}

static RangeTask *kernel_for(uint32_t simd_lanes) {
#ifdef NFK_HAS_AVX2
    if (simd_lanes == 8) return nf_avoid_8;
#endif
#ifdef __GNUC__
    if (simd_lanes == 4) return nf_avoid_4;
#endif
    (void)simd_lanes;
    return nf_avoid_1;
}

void nf_crowd_avoid(CrowdStep *step) {
    nf_parallel_for(step->context.tasks, step->awake.count, AGENTS_A_TASK, kernel_for(step->scratch->simd_lanes), step);
}

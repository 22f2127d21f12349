// The crowd's SIMD code. It is compiled once for each width, in kernels_1.c, kernels_4.c and kernels_8.c, and all give
// the same bits.
#pragma once

#include "base/tasks.h"
#include "crowd/flow/view.h"

struct Kernels {
    uint32_t lanes;
    const Kernels *(*narrower)(void); // the next width down, for tests; null if this build has none
    RangeTask *steer;                 // these two take the CrowdStep, and a range of the agents that are awake
    SelectTask *avoid_and_move;
    ViewKernel view;
};

const Kernels *nf_kernels_1(void);
const Kernels *nf_kernels_4(void); // with GCC's or Clang's vector extensions
const Kernels *nf_kernels_8(void); // with AVX2

// The widest that this processor runs.
static inline const Kernels *widest_kernels(void) {
#ifdef NFK_HAS_AVX2
    if (__builtin_cpu_supports("avx2")) return nf_kernels_8();
#endif
#ifdef __GNUC__
    return nf_kernels_4();
#else
    return nf_kernels_1();
#endif
}

// The avoidance kernel with eight SIMD lanes. The build turns on AVX2 for this file.
#include "crowd/avoid/avoid.h"

#ifdef __AVX2__
#define LANES 8
#include "crowd/avoid/kernel.h"

void nf_avoid_8(void *step, uint32_t begin, uint32_t end) {
    avoid_range(step, begin, end);
}
#endif

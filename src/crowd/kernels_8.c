// The kernels with eight SIMD lanes. The build turns on AVX2 for this file.
#include "crowd/kernels.h"

#ifdef __AVX2__
#define LANES 8
#define NARROWER nf_kernels_4
#include "crowd/kernel_table.h"

const Kernels *nf_kernels_8(void) {
    return &KERNELS;
}
#endif

// The kernels with four SIMD lanes.
#include "crowd/kernels.h"

#ifdef __GNUC__
#define LANES 4
#include "crowd/kernel_table.h"

const Kernels *nf_kernels_4(void) {
    return &KERNELS;
}
#endif

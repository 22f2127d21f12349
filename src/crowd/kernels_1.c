// The kernels without SIMD.
#include "crowd/kernels.h"

#define LANES 1
#define NARROWER NULL
#include "crowd/kernel_table.h"

const Kernels *nf_kernels_1(void) {
    return &KERNELS;
}

// The kernels with four SIMD lanes.
#include "crowd/kernels.h"

#ifdef __GNUC__
#define LANES 4
#ifdef __EMSCRIPTEN__
#define NARROWER NULL // so that a page need not download it
#else
#define NARROWER nf_kernels_1
#endif
#include "crowd/kernel_table.h"

const Kernels *nf_kernels_4(void) {
    return &KERNELS;
}
#endif

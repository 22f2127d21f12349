// The view kernel with eight SIMD lanes. The build turns on AVX2 for this file.
#include "crowd/flow/view.h"

#ifdef __AVX2__
#define LANES 8
#include "crowd/flow/view_kernel.h"

ViewKernel nf_view_8(void) {
    return (ViewKernel){see, delay_on};
}
#endif

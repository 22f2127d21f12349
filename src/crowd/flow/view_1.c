// The view kernel without SIMD.
#include "crowd/flow/view.h"

#define LANES 1
#include "crowd/flow/view_kernel.h"

ViewKernel nf_view_1(void) {
    return (ViewKernel){see, delay_on};
}

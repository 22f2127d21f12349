// The view kernel with four SIMD lanes.
#include "crowd/flow/view.h"

#ifdef __GNUC__
#define LANES 4
#include "crowd/flow/view_kernel.h"

ViewKernel nf_view_4(void) {
    return (ViewKernel){see, delay_on};
}
#endif

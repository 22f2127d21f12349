// Splitting a loop across the host's threads, under known floating-point modes.
#pragma once

#include <fenv.h>

#include "navfolk/tasks.h"

// Hosts leave threads rounding oddly or flushing tiny numbers to zero, which would change our bits.
static inline fenv_t enter_standard_math(void) {
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    return hosts;
}

static inline void leave_standard_math(const fenv_t *hosts) {
    fesetenv(hosts);
}

typedef void RangeTask(void *data, uint32_t begin, uint32_t end);

// Runs `task` over [0, count) in ranges of `grain`. No range may depend on another.
void nf_parallel_for(const nfk_tasks *tasks, uint32_t count, uint32_t grain, RangeTask *task, void *data);

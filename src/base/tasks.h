// Splitting a loop across the host's threads, under known floating-point modes.
#pragma once

#include <fenv.h>

#include "navfolk/tasks.h"

// Hosts leave threads rounding oddly or flushing tiny numbers to zero, which would change our bits.
#if defined(__MINGW32__) && defined(__x86_64__)

// MinGW's fesetenv resets only the x87 unit, so this sets SSE's register itself, and keeps the host's in the fenv_t.
#define STANDARD_MXCSR 0x1f80 // round to nearest, keep tiny numbers, and trap nothing

static inline fenv_t enter_standard_math(void) {
    fenv_t hosts = {0};
    __asm__ volatile("stmxcsr %0; ldmxcsr %1" : "+m"(hosts) : "m"((uint32_t){STANDARD_MXCSR}) : "memory");
    return hosts;
}

static inline void leave_standard_math(const fenv_t *hosts) {
    __asm__ volatile("ldmxcsr %0" : : "m"(*hosts) : "memory");
}

#else

static inline fenv_t enter_standard_math(void) {
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    return hosts;
}

static inline void leave_standard_math(const fenv_t *hosts) {
    fesetenv(hosts);
}

#endif

typedef void RangeTask(void *data, uint32_t begin, uint32_t end);

// Runs `task` over [0, count) in ranges of `grain`. No range may depend on another.
void nf_parallel_for(const nfk_tasks *tasks, uint32_t count, uint32_t grain, RangeTask *task, void *data);

// Writes to `kept` at most one number for each index of its range, and returns how many. None may be UINT32_MAX.
typedef uint32_t SelectTask(void *data, uint32_t begin, uint32_t end, uint32_t *kept);

// As nf_parallel_for, and joins what the ranges keep, in order. `kept` needs room for `count`. Returns its length. A
// phase lists in this way what it leaves for the calling thread.
uint32_t nf_parallel_select(const nfk_tasks *tasks, uint32_t count, uint32_t grain, SelectTask *task, void *data,
                            uint32_t *kept);

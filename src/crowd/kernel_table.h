// Gathers the kernels of one SIMD width. Define LANES and NARROWER before including this.
#pragma once

// Masks are joined with & and |, which with one lane looks like a slip.
#if defined(__clang__) && __clang_major__ >= 14
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#endif

#include "crowd/avoid/kernel.h"
#include "crowd/flow/view_kernel.h"
#include "crowd/follow/cruise_kernel.h"
#include "crowd/kernels.h"

static const Kernels KERNELS = {LANES, NARROWER, steer_range, avoid_and_move, {see, delay_on}};

// Gathers the kernels of one SIMD width. Define LANES before including this.
#pragma once

#include "crowd/avoid/kernel.h"
#include "crowd/flow/view_kernel.h"
#include "crowd/follow/cruise_kernel.h"
#include "crowd/kernels.h"

static const Kernels KERNELS = {LANES, steer_range, avoid_and_move, {see, delay_on}};

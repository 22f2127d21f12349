// Angles at a pivot, and the test of whether a path is taut round it.
#pragma once

#include <stdlib.h>

#include "base/lattice.h"

// Angles are measured round a diamond, not a circle. That needs no trigonometry, and keeps their order and opposites.
#define FULL_TURN (1U << 31)
#define HALF_TURN (1U << 30)

// Lines and labels hold coarse angles. A path counts as taut until it bends half a degree the wrong way, so that
// rounding cannot hide a path whose length nearly ties with the shortest.
#define COARSE_BITS 18
#define COARSE_HALF_TURN (HALF_TURN >> COARSE_BITS)
#define TAUT_TURN ((int)COARSE_HALF_TURN - 16)
#define COARSE_TURNS (2 * COARSE_HALF_TURN + 1)

// The angle of a direction, modulo FULL_TURN. The direction may be zero.
static inline uint32_t angle_of(Point direction) {
    double span = fabs((double)direction.x) + fabs((double)direction.z) + 0x1p-60; // changes only a span of 0
    uint32_t rise = (uint32_t)(int32_t)(direction.z / span * (0.5 * HALF_TURN));
    uint32_t west = 0U - (direction.x < 0); // a mask, since a branch here is seldom predicted
    return (rise ^ west) - west + (HALF_TURN & west);
}

// Whether a path whose two legs have these coarse turns at a pivot is pulled tight round it.
static inline bool is_taut(uint32_t one, uint32_t other) {
    return abs((int)one - (int)other) >= TAUT_TURN;
}

static inline Point opposite(Point direction) {
    return (Point){-direction.x, -direction.z};
}

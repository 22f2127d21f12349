// Piles: many agents that a game has put down on one spot. Avoidance could part them only slowly, from the rim inwards,
// and at a cost that grows with the square of their number. So an agent that is buried walks out in a direction of its
// own, and nobody avoids it until it is nearly clear.
#pragma once

#include "crowd/crowd.h"

#define PILE_LOOK 16      // agents before this one in the spatial index, among which it looks
#define PILE_DEPTH 2      // of those, that must be nearer to it
#define BURIED_SHARE 0.75 // than this share of the two radii

bool nf_crowd_is_buried(const CrowdStep *step, uint32_t slot);

// The index orders agents by x, so one subtraction clears most of them.
static inline bool is_in_pile(const CrowdStep *step, uint32_t slot) {
    const SpatialIndex *spatial = step->context.spatial;
    uint32_t sorted = spatial->sorted_indices.items[slot];
    if (sorted < PILE_DEPTH) return false;
    double apart = to_metres(spatial->x.items[sorted] - spatial->x.items[sorted - PILE_DEPTH]);
    return fabs(apart) < 2 * BURIED_SHARE * step->context.entities->bodies.items[slot].radius &&
           nf_crowd_is_buried(step, slot);
}

// The velocity that takes a buried agent out, and on along its route if it has one.
Vec2 nf_crowd_leave_pile(const CrowdStep *step, uint32_t slot, Vec2 preferred);

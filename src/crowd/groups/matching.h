// Matching members to slots. Two members that walk straight to their slots, and take equally long, never meet if their
// offset from each other does not point against their slots' (Turpin, Michael and Kumar, 2014). Exchanging the slots of
// a pair that breaks that rule lowers the sum of the squared distances, so such exchanges come to an end.
#pragma once

#include "base/memory.h"
#include "base/vector.h"

#define CROSSING_SLACK 0.2 // of a pitch squared, so that two members side by side do not exchange slots back and forth

typedef struct {
    Vec2 at;
    uint32_t index; // the caller's
} Matched;

// Orders both arrays so that each source goes to the target at the same position.
void nf_match(Matched *sources, Matched *targets, uint32_t count);

static inline bool ways_cross(Vec2 from, Vec2 other_from, Vec2 to, Vec2 other_to, double pitch) {
    return dot(sub(from, other_from), sub(to, other_to)) < -CROSSING_SLACK * pitch * pitch;
}

// Visits pairs of positions in an array: all those that are near each other in it, and a share of the others that
// depends on `round`. So a round takes linear time, and every pair has its turn.
typedef struct {
    uint32_t count, round;
    uint32_t stride_count; // begun so far
    uint32_t first, second;
} PairScan;

static inline PairScan scan_pairs(uint32_t count, uint32_t round) {
    return (PairScan){count, round, .second = count};
}

bool nf_next_stride(PairScan *scan);

// Returns false after the last pair.
static inline bool next_pair(PairScan *scan) {
    scan->first++;
    return ++scan->second < scan->count || nf_next_stride(scan);
}

// Finds the nearest neighbours of each agent in a batch. Part of the avoidance kernel, so it is compiled once for each
// SIMD width.
#pragma once

#include "crowd/follow/lineup.h"

#define NEIGHBOURS 8
#define MAX_CANDIDATES 64 // that wait to be sorted

// A candidate's key has its gap in the high bits, and its sorted index in the low bits. The gap is counted in GAP_STEPS
// from an overlap of the agent's diameter up to its range. Keys keep their order when read as floats, so min and max
// can sort them, and ties fall the same way whichever agents share a batch.
#define GAP_STEPS 2000
#define MIN_STEP 16 // keeps a key a normal float
#define NO_KEY ((MIN_STEP + GAP_STEPS) << SLOT_BITS)

#define RANGE_SECONDS 1.5F // of walking, within which other agents are considered
#define LONGEST_RANGE 8    // metres

// Agents that are close together in one row of the spatial index.
typedef struct {
    Ints sorted, x, z;
    Floats bottom, top, radius;
    Floats seconds; // of its stride, at most
    Floats range;   // the gap within which the agent considers another
    Floats words[INPUT_WORDS];
} Batch;

typedef struct {
    Ints sorted;
    Ints present;
    Ints is_aligned;   // both walk, and want to go much the same way
    Ints is_ahead;     // its front is, along the mean of the two directions; so of two aligned agents one is
    Vectors direction; // towards it
    Floats distance, gap;
    Vectors velocity, push;
    Ints authority;
} Neighbour;

typedef struct {
    Batch batch;
    Vectors velocity;
    Ints authority;
    Floats speed, inverse_horizon, aligned_inverse_horizon, checked_gap;
    Floats lag; // seconds by which its body may trail the velocity that it is given
    Neighbour neighbours[NEIGHBOURS];
    int neighbour_count; // the most that any SIMD lane has
} Agents;

#define OWN(agents, field) WORD((agents)->batch.words, field)

static inline Ints stands(Ints authority) {
    return authority >> ROLE_SHIFT == ROLE_STANDS;
}

static inline void load_batch(const CrowdStep *step, Ints sorted, Batch *batch) {
    batch->sorted = sorted;
    Records inputs = RECORDS_OF(step->scratch->avoidance.inputs, batch->sorted);
    load_words(&inputs, 0, sizeof(AvoidanceInput), batch->words);
    batch->x = as_ints(WORD(batch->words, x));
    batch->z = as_ints(WORD(batch->words, z));
    batch->bottom = WORD(batch->words, bottom);
    batch->top = WORD(batch->words, top);
    batch->radius = WORD(batch->words, radius);
    Floats longest = all((float)(turn_period(&step->context) * step->context.seconds));
    batch->seconds = choose(as_ints(WORD(batch->words, news)) < 0, longest, all((float)step->context.seconds));
    Vectors velocity = {WORD(batch->words, velocity_x), WORD(batch->words, velocity_z)};
    Floats speed = WORD(batch->words, speed);
    speed = choose(speed > 0.0F, speed, lengths(velocity)); // a player looks for those that it will wake
    Floats walked = min(max(speed * RANGE_SECONDS, all(1)), all(LONGEST_RANGE));
    batch->range = max(walked, speed * 2.1F * batch->seconds);
}

static inline Box box_in_range(const SpatialIndex *spatial, const Batch *batch) {
    Box box = empty_box();
    double reach = 0;
    for (int i = 0; i < LANES; i++) {
        if (LANE(batch->bottom, i) > LANE(batch->top, i)) continue; // it has no neighbours
        box = box_with(box, (Point){LANE(batch->x, i), LANE(batch->z, i)});
        reach = max_of(reach, LANE(batch->range, i) + LANE(batch->radius, i));
    }
    if (reach == 0) return box;
    if (spatial->has_large) return box_grown(box, reach + largest_radius_in(spatial, box_grown(box, reach)) + 0.01);
    return box_grown(box, reach + spatial->usual_radius + 0.01);
}

// NO_KEY or more if the candidate is out of range, is on another storey, or is the agent itself.
static inline Floats key_of(const AvoidanceBuffers *buffers, const Batch *batch, uint32_t sorted, Floats steps) {
    const AvoidanceInput *other = &buffers->inputs[sorted];
    Vectors away = {to_floats(other->x - batch->x), to_floats(other->z - batch->z)};
    Floats raised_gap = root(dots(away, away)) * (float)to_metres(1) + batch->radius - other->radius;
    Ints is_ignored =
        (batch->sorted == (int32_t)sorted) | (batch->bottom >= other->top) | (batch->top <= other->bottom);
    Ints step = rounded(min(max(raised_gap * steps, choose(is_ignored, all(GAP_STEPS), all(0))), all(GAP_STEPS)));
    return as_floats((step << SLOT_BITS) + (int32_t)((MIN_STEP << SLOT_BITS) + sorted));
}

static INLINED void put_in_order(Floats *lower, Floats *higher) {
    Floats least = min(*lower, *higher);
    *higher = max(*lower, *higher);
    *lower = least;
}

// Sorts four keys, and lets them displace the farthest. The list then rises and falls, which Batcher's bitonic merge
// (1968) puts in order.
static INLINED void merge_four(Floats keys[NEIGHBOURS], const Floats *candidates) {
    Floats four[] = {candidates[0], candidates[1], candidates[2], candidates[3]};
    put_in_order(&four[0], &four[1]);
    put_in_order(&four[2], &four[3]);
    put_in_order(&four[0], &four[2]);
    put_in_order(&four[1], &four[3]);
    put_in_order(&four[1], &four[2]);
    UNROLLED
    for (int i = 0; i < 4; i++) keys[NEIGHBOURS - 1 - i] = min(keys[NEIGHBOURS - 1 - i], four[i]);
    UNROLLED
    for (int apart = NEIGHBOURS / 2; apart > 0; apart /= 2) {
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++) {
            if (!(k & apart)) put_in_order(&keys[k], &keys[k + apart]);
        }
    }
}

// `candidates` has room for three more.
static void keep_nearest(Floats nearest[NEIGHBOURS], Floats *candidates, uint32_t count) {
    Floats keys[NEIGHBOURS];
    memcpy(keys, nearest, sizeof keys);
    for (uint32_t i = 0; i < 3; i++) candidates[count + i] = as_floats(all_ints(NO_KEY));
    for (uint32_t i = 0; i < count; i += 4) merge_four(keys, &candidates[i]);
    memcpy(nearest, keys, sizeof keys);
}

// Sorted from the nearest. Keys are made in one loop and sorted in another, since a processor's registers do not hold
// what both need.
static inline void find_nearest_keys(const SpatialIndex *spatial, const AvoidanceBuffers *buffers, const Batch *batch,
                                     Floats nearest[NEIGHBOURS]) {
    Floats candidates[MAX_CANDIDATES + 3];
    uint32_t count = 0;
    for (int k = 0; k < NEIGHBOURS; k++) nearest[k] = as_floats(all_ints(NO_KEY));
    Floats steps = (float)GAP_STEPS / (batch->range + 2.0F * batch->radius);
    Box box = box_in_range(spatial, batch);
    SortedRange rows = box.low.x <= box.high.x ? rows_in(spatial, box) : (SortedRange){0};
    for (; rows.begin < rows.end; rows.begin++) {
        for (SortedRange run = range_in(spatial, rows.begin, box); run.begin < run.end;) {
            uint32_t end = run.end - run.begin < MAX_CANDIDATES - count ? run.end : run.begin + MAX_CANDIDATES - count;
            while (run.begin < end) candidates[count++] = key_of(buffers, batch, run.begin++, steps);
            if (count < MAX_CANDIDATES) break;
            keep_nearest(nearest, candidates, count);
            count = 0;
        }
    }
    keep_nearest(nearest, candidates, count);
}

// The gap below which no body was left out.
static inline Floats checked_gap_of(const Batch *batch, Floats last_key) {
    Floats step = to_floats((as_ints(last_key) >> SLOT_BITS) - MIN_STEP) - 0.5F;
    Floats diameter = 2.0F * batch->radius;
    return max(min(step * (1.0F / GAP_STEPS), all(1)) * (batch->range + diameter) - diameter, all(0));
}

static inline void load_neighbour(const AvoidanceBuffers *buffers, const Batch *batch, Floats key, Neighbour *other) {
    Floats words[INPUT_WORDS];
    other->sorted = as_ints(key) & ((1 << SLOT_BITS) - 1);
    Records inputs = RECORDS_OF(buffers->inputs, other->sorted);
    load_words(&inputs, 0, offsetof(AvoidanceInput, bottom), words);
    Vectors away = metres_between(batch->x, batch->z, as_ints(WORD(words, x)), as_ints(WORD(words, z)));
    // Two agents at the same point part along x, in opposite directions.
    Vectors apart = {choose(other->sorted > batch->sorted, all(1), all(-1)), all(0)};
    other->present = as_ints(key) != NO_KEY;
    other->distance = lengths(away);
    other->direction = choose_vectors(other->distance > 1e-5F, times(away, 1.0F / other->distance), apart);
    other->gap = other->distance - batch->radius - WORD(words, radius);
    other->velocity = (Vectors){WORD(words, velocity_x), WORD(words, velocity_z)};
    other->push = (Vectors){WORD(words, push_x), WORD(words, push_z)};
    other->authority = as_ints(WORD(words, authority));
}

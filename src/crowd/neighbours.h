// Finds each lane's nearest neighbours. Part of the avoidance kernel: it is compiled once for each SIMD width.
#pragma once

#include "base/lanes.h"
#include "crowd/crowd.h"

#define NEIGHBOURS 8

// A candidate's key is its gap, in steps of 1/GAP_STEPS of the range, above its rank. Read as a float it keeps its
// order, so minimum and maximum sort keys, and ties fall the same way whichever agents share a batch.
#define GAP_STEPS 2000
#define LEAST_STEP 16 // keeps a key a normal float
#define NO_KEY ((LEAST_STEP + GAP_STEPS + 1) << SLOT_BITS)

// Agents of consecutive ranks in one row. Lanes past `count` hold others, whose results are dropped.
typedef struct {
    uint32_t first, count;
    Ints rank, x, z;
    Floats bottom, top, radius, range;
} Batch;

typedef struct {
    Ints present;
    Ints is_fellow;    // it wants to go much the same way
    Vectors direction; // towards it
    Floats distance, gap;
    Vectors velocity, urge;
    Floats standing;
    Ints authority;
} Neighbour;

static inline Batch load_batch(const Nearby *nearby, const Fields *fields, uint32_t first, uint32_t count) {
    static const int32_t lane_numbers[WIDEST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return (Batch){
        .first = first,
        .count = count,
        .rank = load_ints(lane_numbers) + (int32_t)first,
        .x = load_ints(&nearby->x.items[first]),
        .z = load_ints(&nearby->z.items[first]),
        .bottom = load_floats(&fields->bottom[first]),
        .top = load_floats(&fields->top[first]),
        .radius = load_floats(&fields->radius[first]),
        .range = most(load_floats(&fields->range[first]), all(1)),
    };
}

static inline Box box_in_range(const Nearby *nearby, const Fields *fields, const Batch *batch) {
    Box box = empty_box();
    double reach = 0;
    for (uint32_t rank = batch->first; rank < batch->first + batch->count; rank++) {
        box = box_with(box, point_at_rank(nearby, rank));
        reach = greater(reach, fields->range[rank] + fields->radius[rank]);
    }
    reach += nearby->largest_radius + 0.01;
    return (Box){box_around(metres_of(box.low), reach).low, box_around(metres_of(box.high), reach).high};
}

static inline Vectors offset_to(const Batch *batch, Ints x, Ints z) {
    return times((Vectors){to_floats(x - batch->x), to_floats(z - batch->z)}, all((float)to_metres(1)));
}

static inline Floats key_of(const Nearby *nearby, const Fields *fields, const Batch *batch, uint32_t rank,
                            Floats steps) {
    Vectors away = offset_to(batch, (Ints){0} + nearby->x.items[rank], (Ints){0} + nearby->z.items[rank]);
    Floats gap = root(dots(away, away)) - batch->radius - fields->radius[rank];
    Ints counts = (gap < batch->range) & (batch->rank != (int32_t)rank) & (batch->bottom < fields->top[rank]) &
                  (batch->top > fields->bottom[rank]);
    Ints step = truncated(least(most(gap * steps, all(0)), all(GAP_STEPS))) + LEAST_STEP;
    return choose(counts, as_floats(step << SLOT_BITS | (int32_t)rank), as_floats((Ints){0} + NO_KEY));
}

// Sorted from the nearest.
static inline void find_nearest_keys(const Nearby *nearby, const Fields *fields, const Batch *batch, Floats *nearest) {
    Floats keys[NEIGHBOURS];
    for (int k = 0; k < NEIGHBOURS; k++) keys[k] = as_floats((Ints){0} + NO_KEY);
    Floats steps = (float)GAP_STEPS / batch->range;
    Box box = box_in_range(nearby, fields, batch);
    for (Ranks rows = rows_in(nearby, box); rows.begin < rows.end; rows.begin++) {
        Ranks ranks = ranks_in(nearby, rows.begin, box);
        for (uint32_t rank = ranks.begin; rank < ranks.end; rank++) {
            Floats key = key_of(nearby, fields, batch, rank, steps);
            UNROLLED
            for (int k = 0; k < NEIGHBOURS; k++) {
                Floats farther = most(keys[k], key);
                keys[k] = least(keys[k], key);
                key = farther;
            }
        }
    }
    memcpy(nearest, keys, sizeof keys);
}

// The gap below which no body was left out.
static inline Floats gap_heeded(const Batch *batch, Floats last_key) {
    Floats step = to_floats((as_ints(last_key) >> SLOT_BITS) - LEAST_STEP);
    return least(step * (1.0F / GAP_STEPS), all(1)) * batch->range;
}

static inline Neighbour gather_neighbour(const Nearby *nearby, const Fields *fields, const Batch *batch, Floats key) {
    Ints rank = as_ints(key) & ((1 << SLOT_BITS) - 1);
    Vectors away = offset_to(batch, gather_ints(nearby->x.items, rank), gather_ints(nearby->z.items, rank));
    Floats distance = lengths(away);
    // Two on one spot part along x, each its own way.
    Vectors apart = {choose(rank > batch->rank, all(1), all(-1)), all(0)};
    return (Neighbour){
        .present = as_ints(key) != NO_KEY,
        .direction = choose_vectors(distance > 1e-5F, times(away, 1.0F / distance), apart),
        .distance = distance,
        .gap = distance - batch->radius - gather_floats(fields->radius, rank),
        .velocity = {gather_floats(fields->velocity_x, rank), gather_floats(fields->velocity_z, rank)},
        .urge = {gather_floats(fields->urge_x, rank), gather_floats(fields->urge_z, rank)},
        .standing = gather_floats(fields->standing, rank),
        .authority = gather_ints(fields->authority.items, rank),
    };
}

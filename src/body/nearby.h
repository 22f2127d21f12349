// Who is near whom. Each step sorts the bodies into rows, and by x within a row; a body's place in that order is its
// rank. Bodies in any box are then a few runs of ranks, however large or empty the level is.
#pragma once

#include "body/body.h"

#define ROW_BITS 18    // a row is 4 m deep
#define COLUMN_BITS 12 // and is ordered to 1/16 m
#define KEY_COLUMN_BITS (31 - COLUMN_BITS)
#define WIDEST_LANES 8 // arrays by rank have this much room past their end, for SIMD loads

typedef struct {
    uint32_t count;
    Indices slots; // by rank
    Indices keys;  // by rank: the row, then the column
    ARRAY(int32_t) x;
    ARRAY(int32_t) z;
    uint32_t first_row, last_row;
    Indices row_starts; // the first rank of each row from `first_row`, and then `count`
    double largest_radius;
    ARRAY(uint64_t) sorting;
    Points points; // by slot
    Indices ranks; // by slot
} Nearby;

typedef struct {
    uint32_t begin, end;
} Ranks;

bool nf_nearby_reserve(const Memory *memory, Nearby *nearby, uint32_t slot_count);
void nf_nearby_sort(Nearby *nearby, const Bodies *bodies);
void nf_nearby_free(const Memory *memory, Nearby *nearby);

static inline uint32_t row_at(int32_t z) {
    return (uint32_t)(z + (1 << 30)) >> ROW_BITS;
}

static inline uint32_t key_at(uint32_t row, int32_t x) {
    return row << KEY_COLUMN_BITS | (uint32_t)(x + (1 << 30)) >> COLUMN_BITS;
}

static inline Point point_at_rank(const Nearby *nearby, uint32_t rank) {
    return (Point){nearby->x.items[rank], nearby->z.items[rank]};
}

// The rows that a box reaches and that may hold a body.
static inline Ranks rows_in(const Nearby *nearby, Box box) {
    uint32_t first = row_at(box.low.z);
    uint32_t last = row_at(box.high.z);
    return (Ranks){first > nearby->first_row ? first : nearby->first_row,
                   (last < nearby->last_row ? last : nearby->last_row) + 1};
}

static inline Ranks whole_row(const Nearby *nearby, uint32_t row) {
    const uint32_t *start = &nearby->row_starts.items[row - nearby->first_row];
    return (Ranks){start[0], start[1]};
}

// A binary search without branches, which no predictor could learn.
static inline uint32_t first_rank_from(const Nearby *nearby, Ranks ranks, uint32_t key) {
    const uint32_t *keys = nearby->keys.items;
    uint32_t at = ranks.begin;
    uint32_t size = ranks.end - ranks.begin;
    for (; size > 1; size -= size / 2) at += keys[at + size / 2 - 1] < key ? size / 2 : 0;
    return at + (size == 1 && keys[at] < key);
}

// At least the bodies of one row that are within the box's span of x.
static inline Ranks ranks_in(const Nearby *nearby, uint32_t row, Box box) {
    Ranks all = whole_row(nearby, row);
    return (Ranks){first_rank_from(nearby, all, key_at(row, box.low.x)),
                   first_rank_from(nearby, all, key_at(row, box.high.x) + 1)};
}

// Visits at least the bodies in a box.
typedef struct {
    const Nearby *nearby;
    Box box;
    Ranks rows, ranks;
} NearbyScan;

static inline NearbyScan scan_nearby(const Nearby *nearby, Box box) {
    return (NearbyScan){.nearby = nearby, .box = box, .rows = rows_in(nearby, box)};
}

// NONE after the last.
static inline uint32_t next_rank(NearbyScan *scan) {
    while (scan->ranks.begin == scan->ranks.end) {
        if (scan->rows.begin >= scan->rows.end) return NONE;
        scan->ranks = ranks_in(scan->nearby, scan->rows.begin++, scan->box);
    }
    return scan->ranks.begin++;
}

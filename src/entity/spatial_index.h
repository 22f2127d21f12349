// Who is near whom. Entities are sorted into rows, and by x within a row; an entity's place in that order is its sorted
// index. The entities in any box are then a few runs of sorted indices, however large or empty the level is.
//
// Each step moves the agents that are awake to their new places in the order. Between steps, entity/locator.h sorts
// agents or vehicles when a game asks about them.
#pragma once

#include "base/arena.h"
#include "entity/entities.h"
#include "navfolk/tasks.h"

#define ROW_BITS 18    // a row is 4 m deep
#define COLUMN_BITS 12 // and is ordered to 1/16 m
#define KEY_COLUMN_BITS (31 - COLUMN_BITS)
#define WIDEST_LANES 8 // sorted arrays have this much room past their end, for SIMD loads

// A search for bodies must reach as far as the largest that it could meet. So that a giant costs only where it is,
// those above LARGE_RADIUS are noted in the rows that they cover.
#define LARGE_RADIUS 2 // metres
#define LARGE_BANDS 64 // rows share them in turn

typedef struct {
    float radius;          // of the largest; 0 if the band has none
    int32_t low_x, high_x; // that they cover
} LargeBand;

typedef struct {
    uint32_t count;
    Indices slots; // sorted
    Indices keys;  // sorted: the row, then the column; all ones past the end
    ARRAY(int32_t) x;
    ARRAY(int32_t) z;
    uint32_t first_row, last_row;
    uint32_t first_column, last_column;
    uint32_t cell_bits, row_cells; // rows are cut into cells of 2^cell_bits columns
    Indices cell_starts;           // the first sorted index of each cell, row by row, and then `count`
    Indices sorted_indices;        // by slot

    // Only nf_spatial_update keeps these.
    ARRAY(float) radii; // sorted
    float usual_radius; // the largest that is not large
    bool has_large;
    LargeBand bands[LARGE_BANDS];
} SpatialIndex;

typedef struct {
    uint32_t begin, end;
} SortedRange;

bool nf_spatial_reserve(const Memory *memory, SpatialIndex *spatial, uint32_t slot_count);

// The bytes of the arena that sorting needs.
uint64_t nf_spatial_scratch_bytes(uint32_t slot_count);

// Records that stand in sorted order, and so must move with the agents.
typedef struct {
    void *items;
    size_t item_size;
} SortedRecords;

// Puts the bodies in these slots, which are in rising order, where they now belong, or takes them out if they are gone.
// No other may have changed. The order is the same however it came about, and setting `count` to 0 empties the index.
// The records of the listed bodies are left undefined.
void nf_spatial_update(SpatialIndex *spatial, const Entities *entities, const uint32_t *slots, uint32_t count,
                       SortedRecords records, Arena *arena, const nfk_tasks *tasks);

// A sort of any entities: begin it, add each one, and finish it.
typedef struct {
    Point *points;     // by slot
    uint64_t *entries; // a key above a slot, with as much room again for the sort
    uint32_t count;
} SpatialSort;

SpatialSort nf_spatial_begin(Arena *arena, uint32_t slot_count);
void nf_spatial_finish(SpatialIndex *spatial, SpatialSort sort, Arena *arena);

// Renews the cells, once the keys are in order.
void nf_spatial_index_cells(SpatialIndex *spatial);

// Makes `part` hold the entities of `whole` whose marks, in sorted order, are wanted. It has no `sorted_indices`.
// Returns false without memory.
bool nf_spatial_select(const Memory *memory, SpatialIndex *part, const SpatialIndex *whole, const uint8_t *marks,
                       const bool *is_wanted);
void nf_spatial_free(const Memory *memory, SpatialIndex *spatial);

static inline uint32_t row_at(int32_t z) {
    return (uint32_t)(z + (1 << 30)) >> ROW_BITS;
}

static inline uint32_t column_at(int32_t x) {
    return (uint32_t)(x + (1 << 30)) >> COLUMN_BITS;
}

static inline void spatial_add(SpatialSort *sort, uint32_t slot, Point at) {
    sort->points[slot] = at;
    sort->entries[sort->count++] = (uint64_t)(row_at(at.z) << KEY_COLUMN_BITS | column_at(at.x)) << 32 | slot;
}

static inline Point sorted_point(const SpatialIndex *spatial, uint32_t sorted) {
    return (Point){spatial->x.items[sorted], spatial->z.items[sorted]};
}

// The rows that a box reaches and that may hold an entity.
static inline SortedRange rows_in(const SpatialIndex *spatial, Box box) {
    uint32_t first = row_at(box.low.z);
    uint32_t last = row_at(box.high.z);
    return (SortedRange){first > spatial->first_row ? first : spatial->first_row,
                         (last < spatial->last_row ? last : spatial->last_row) + 1};
}

static inline const uint32_t *cells_of_row(const SpatialIndex *spatial, uint32_t row) {
    return &spatial->cell_starts.items[(size_t)(row - spatial->first_row) * spatial->row_cells];
}

static inline SortedRange whole_row(const SpatialIndex *spatial, uint32_t row) {
    return (SortedRange){cells_of_row(spatial, row)[0], cells_of_row(spatial, row)[spatial->row_cells]};
}

// The first sorted index at or after a column of a row. Only a crowded cell needs a branch, which no predictor could
// learn.
static inline uint32_t first_sorted_from(const SpatialIndex *spatial, uint32_t row, uint32_t column) {
    uint32_t inside = column < spatial->first_column ? spatial->first_column : column;
    inside = inside > spatial->last_column ? spatial->last_column : inside;
    const uint32_t *cell = &cells_of_row(spatial, row)[(inside - spatial->first_column) >> spatial->cell_bits];
    const uint32_t *keys = spatial->keys.items;
    uint32_t key = (row << KEY_COLUMN_BITS) + column;
    uint32_t at = cell[0];
    for (uint32_t size = cell[1] - at; size > WIDEST_LANES; size -= size / 2)
        at += keys[at + size / 2 - 1] < key ? size / 2 : 0;
    uint32_t before = 0;
    for (size_t i = 0; i < WIDEST_LANES; i++) before += keys[at + i] < key;
    return at + before;
}

// A run of one row that includes every entity within the box's span of x.
static inline SortedRange range_in(const SpatialIndex *spatial, uint32_t row, Box box) {
    return (SortedRange){first_sorted_from(spatial, row, column_at(box.low.x)),
                         first_sorted_from(spatial, row, column_at(box.high.x) + 1)};
}

// Visits the entities in a box, and any that are up to a column beside it.
typedef struct {
    const SpatialIndex *spatial;
    Box box;
    SortedRange rows, sorted_indices;
} SpatialScan;

static inline SpatialScan scan_box(const SpatialIndex *spatial, Box box) {
    return (SpatialScan){.spatial = spatial, .box = box, .rows = rows_in(spatial, box)};
}

double nf_spatial_large_radius(const SpatialIndex *spatial, Box box);

// No body that touches the box has a larger radius, in metres.
static inline double largest_radius_in(const SpatialIndex *spatial, Box box) {
    return spatial->has_large ? nf_spatial_large_radius(spatial, box) : spatial->usual_radius;
}

// Visits at least the bodies that come within `reach` metres of a place.
static inline SpatialScan scan_bodies(const SpatialIndex *spatial, Vec2 place, double reach) {
    double largest = spatial->has_large ? largest_radius_in(spatial, box_around(place, reach)) : spatial->usual_radius;
    return scan_box(spatial, box_around(place, reach + largest + 1e-3));
}

static inline bool is_in_span_of_z(const SpatialScan *scan, uint32_t sorted) {
    return (uint32_t)(scan->spatial->z.items[sorted] - scan->box.low.z) <=
           (uint32_t)(scan->box.high.z - scan->box.low.z);
}

// The next sorted index, or NONE after the last.
static inline uint32_t next_in_scan(SpatialScan *scan) {
    for (;;) {
        for (; scan->sorted_indices.begin < scan->sorted_indices.end; scan->sorted_indices.begin++) {
            if (is_in_span_of_z(scan, scan->sorted_indices.begin)) return scan->sorted_indices.begin++;
        }
        if (scan->rows.begin >= scan->rows.end) return NONE;
        scan->sorted_indices = range_in(scan->spatial, scan->rows.begin++, scan->box);
    }
}

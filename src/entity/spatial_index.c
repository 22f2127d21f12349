#include "entity/spatial_index.h"

#include <string.h>

#include "base/sort.h"

#define CELL_ENTITIES 2 // in a cell, on average and at least
#define MAX_ROWS (1U << (31 - ROW_BITS))

// The arrays are resized, and not only reserved, since the index must outlast their growth.
static bool reserve_sorted(const Memory *memory, SpatialIndex *spatial, uint32_t count) {
    uint32_t padded = count + WIDEST_LANES;
    uint32_t cells = count / CELL_ENTITIES;
    return ARRAY_RESIZE(memory, &spatial->slots, padded) && ARRAY_RESIZE(memory, &spatial->keys, padded) &&
           ARRAY_RESIZE(memory, &spatial->x, padded) && ARRAY_RESIZE(memory, &spatial->z, padded) &&
           ARRAY_RESIZE(memory, &spatial->cell_starts, (cells > MAX_ROWS ? cells : MAX_ROWS) + 1);
}

bool nf_spatial_reserve(const Memory *memory, SpatialIndex *spatial, uint32_t slot_count) {
    return reserve_sorted(memory, spatial, slot_count) && ARRAY_RESIZE(memory, &spatial->radii, slot_count) &&
           ARRAY_RESIZE(memory, &spatial->sorted_indices, slot_count);
}

static uint32_t column_of(uint32_t key) {
    return key % (1U << KEY_COLUMN_BITS);
}

// Picks the smallest cells that hold CELL_ENTITIES, or one a row. Returns how many there are.
static uint32_t lay_out_cells(SpatialIndex *spatial) {
    const uint32_t *keys = spatial->keys.items;
    int32_t low = spatial->count ? (int32_t)column_of(keys[0]) : 0; // signed, which every SIMD unit can compare
    int32_t high = low;
    for (const uint32_t *key = keys, *end = keys + spatial->count; key < end; key++) {
        int32_t column = (int32_t)column_of(*key);
        low = column < low ? column : low;
        high = column > high ? column : high;
    }
    uint32_t first = spatial->first_column = (uint32_t)low;
    uint32_t last = spatial->last_column = (uint32_t)high;
    spatial->first_row = spatial->count ? keys[0] >> KEY_COLUMN_BITS : 0;
    spatial->last_row = spatial->count ? keys[spatial->count - 1] >> KEY_COLUMN_BITS : 0;
    uint32_t rows = spatial->last_row - spatial->first_row + 1;
    uint32_t max_in_row = spatial->count > CELL_ENTITIES * rows ? spatial->count / (CELL_ENTITIES * rows) : 1;
    spatial->cell_bits = 0;
    while ((last - first) >> spatial->cell_bits >= max_in_row) spatial->cell_bits++;
    spatial->row_cells = ((last - first) >> spatial->cell_bits) + 1;
    return rows * spatial->row_cells;
}

void nf_spatial_index_cells(SpatialIndex *spatial) {
    uint32_t cells = lay_out_cells(spatial);
    uint32_t *starts = spatial->cell_starts.items;
    memset(starts, 0, (cells + 1) * sizeof *starts);
    memset(&spatial->keys.items[spatial->count], 0xff, WIDEST_LANES * sizeof *spatial->keys.items);
    const SpatialIndex layout = *spatial; // a copy, so that the compiler knows that writing a start cannot change it
    for (uint32_t sorted = 0; sorted < layout.count; sorted++) {
        uint32_t key = layout.keys.items[sorted];
        uint32_t row = (key >> KEY_COLUMN_BITS) - layout.first_row;
        starts[row * layout.row_cells + ((column_of(key) - layout.first_column) >> layout.cell_bits) + 1] = sorted + 1;
    }
    for (uint32_t cell = 1, end = 0; cell <= cells; cell++)
        starts[cell] = end = starts[cell] > end ? starts[cell] : end;
}

SpatialSort nf_spatial_begin(Arena *arena, uint32_t slot_count) {
    Point *points = ARENA_TAKE(arena, Point, slot_count);
    return (SpatialSort){points, ARENA_TAKE(arena, uint64_t, 2 * (uint64_t)slot_count), 0};
}

void nf_spatial_finish(SpatialIndex *spatial, SpatialSort sort, Arena *arena) {
    NF_ASSERT(sort.count + WIDEST_LANES <= spatial->keys.capacity);
    const uint64_t *in_order = nf_sort_by_upper_half(sort.entries, sort.entries + sort.count, sort.count);
    for (uint32_t sorted = 0; sorted < sort.count; sorted++) {
        uint32_t slot = (uint32_t)in_order[sorted];
        spatial->slots.items[sorted] = slot;
        spatial->sorted_indices.items[slot] = sorted;
        spatial->keys.items[sorted] = (uint32_t)(in_order[sorted] >> 32);
        spatial->x.items[sorted] = sort.points[slot].x;
        spatial->z.items[sorted] = sort.points[slot].z;
    }
    spatial->count = sort.count;
    nf_spatial_index_cells(spatial);
    nf_arena_give_back(arena, sort.points);
}

bool nf_spatial_select(const Memory *memory, SpatialIndex *part, const SpatialIndex *whole, const uint8_t *marks,
                       const bool *is_wanted) {
    uint32_t count = 0;
    for (uint32_t sorted = 0; sorted < whole->count; sorted++) count += is_wanted[marks[sorted]];
    if (!reserve_sorted(memory, part, count)) return false;
    uint32_t *chosen = part->slots.items; // at first, sorted indices of the whole
    for (uint32_t sorted = 0, found = 0; sorted < whole->count; sorted++) {
        chosen[found] = sorted;
        found += is_wanted[marks[sorted]];
    }
    for (uint32_t i = 0; i < count; i++) {
        part->keys.items[i] = whole->keys.items[chosen[i]];
        part->x.items[i] = whole->x.items[chosen[i]];
        part->z.items[i] = whole->z.items[chosen[i]];
        part->slots.items[i] = whole->slots.items[chosen[i]];
    }
    part->count = count;
    nf_spatial_index_cells(part);
    return true;
}

void nf_spatial_free(const Memory *memory, SpatialIndex *spatial) {
    ARRAY_FREE(memory, &spatial->slots);
    ARRAY_FREE(memory, &spatial->keys);
    ARRAY_FREE(memory, &spatial->x);
    ARRAY_FREE(memory, &spatial->z);
    ARRAY_FREE(memory, &spatial->radii);
    ARRAY_FREE(memory, &spatial->cell_starts);
    ARRAY_FREE(memory, &spatial->sorted_indices);
}

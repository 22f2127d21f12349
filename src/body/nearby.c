#include "body/nearby.h"

#include "base/sort.h"

#define MOST_ROWS (1U << (31 - ROW_BITS))

bool nf_nearby_reserve(const Memory *memory, Nearby *nearby, uint32_t slot_count) {
    uint32_t padded = slot_count + WIDEST_LANES;
    return ARRAY_RESIZE(memory, &nearby->slots, padded) && ARRAY_RESIZE(memory, &nearby->keys, padded) &&
           ARRAY_RESIZE(memory, &nearby->x, padded) && ARRAY_RESIZE(memory, &nearby->z, padded) &&
           ARRAY_RESIZE(memory, &nearby->sorting, 2 * padded) && ARRAY_RESIZE(memory, &nearby->points, padded) &&
           ARRAY_RESIZE(memory, &nearby->ranks, padded) && ARRAY_RESIZE(memory, &nearby->row_starts, MOST_ROWS + 1);
}

static void index_rows(Nearby *nearby) {
    const uint32_t *keys = nearby->keys.items;
    nearby->first_row = nearby->count ? keys[0] >> KEY_COLUMN_BITS : 0;
    nearby->last_row = nearby->count ? keys[nearby->count - 1] >> KEY_COLUMN_BITS : 0;
    for (uint32_t row = nearby->first_row, rank = 0; row <= nearby->last_row + 1; row++) {
        while (rank < nearby->count && keys[rank] >> KEY_COLUMN_BITS < row) rank++;
        nearby->row_starts.items[row - nearby->first_row] = rank;
    }
}

void nf_nearby_sort(Nearby *nearby, const Bodies *bodies) {
    uint64_t *entries = nearby->sorting.items;
    uint32_t count = 0;
    double largest_radius = 0;
    for (uint32_t slot = 0; slot < bodies->slots.count; slot++) {
        const Body *body = &bodies->slots.items[slot];
        if (!body->exists) continue;
        Point at = point_of(ground_of(body->pose.position));
        nearby->points.items[slot] = at;
        entries[count++] = (uint64_t)key_at(row_at(at.z), at.x) << 32 | slot;
        largest_radius = greater(largest_radius, body->radius);
    }
    const uint64_t *sorted = nf_sort_by_upper_half(entries, entries + count, count);
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t slot = (uint32_t)sorted[rank];
        nearby->slots.items[rank] = slot;
        nearby->ranks.items[slot] = rank;
        nearby->keys.items[rank] = (uint32_t)(sorted[rank] >> 32);
        nearby->x.items[rank] = nearby->points.items[slot].x;
        nearby->z.items[rank] = nearby->points.items[slot].z;
    }
    nearby->count = count;
    nearby->largest_radius = largest_radius;
    index_rows(nearby);
}

void nf_nearby_free(const Memory *memory, Nearby *nearby) {
    ARRAY_FREE(memory, &nearby->slots);
    ARRAY_FREE(memory, &nearby->keys);
    ARRAY_FREE(memory, &nearby->x);
    ARRAY_FREE(memory, &nearby->z);
    ARRAY_FREE(memory, &nearby->row_starts);
    ARRAY_FREE(memory, &nearby->sorting);
    ARRAY_FREE(memory, &nearby->points);
    ARRAY_FREE(memory, &nearby->ranks);
}

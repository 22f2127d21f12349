#include "brain/tactics/spots.h"

#include <string.h>

#define ROW_BITS (LATTICE_BITS + 4) // rows are 16 m wide

Spot *nf_find_spot(const Spots *spots, nfk_spot handle) {
    uint32_t low = 0;
    for (uint32_t high = spots->all.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (spots->all.items[middle].id == handle.id) return &spots->all.items[middle];
        if (spots->all.items[middle].id < handle.id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

static uint32_t row_of(int32_t z) {
    return ((uint32_t)z + LATTICE_LIMIT) >> ROW_BITS;
}

static uint64_t key_of(uint32_t row, int32_t x) {
    return (uint64_t)row << 32 | ((uint32_t)x + LATTICE_LIMIT);
}

static uint64_t key_of_spot(const Spot *spot) {
    return key_of(row_of(spot->at.at.z), spot->at.at.x);
}

static bool comes_before(const Spot *spot, uint64_t key, uint32_t id) {
    return key_of_spot(spot) != key ? key_of_spot(spot) < key : spot->id < id;
}

static uint32_t count_before(const Spots *spots, uint64_t key, uint32_t id) {
    uint32_t low = 0;
    for (uint32_t high = spots->by_place.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (comes_before(&spots->all.items[spots->by_place.items[middle]], key, id)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void nf_spot_index(Spots *spots, const Spot *spot) {
    NF_ASSERT(spots->by_place.count < spots->by_place.capacity);
    uint32_t at = count_before(spots, key_of_spot(spot), spot->id);
    uint32_t *entry = &spots->by_place.items[at];
    memmove(entry + 1, entry, (spots->by_place.count++ - at) * sizeof *entry);
    *entry = (uint32_t)(spot - spots->all.items);
}

void nf_spot_unindex(Spots *spots, const Spot *spot) {
    uint32_t at = count_before(spots, key_of_spot(spot), spot->id);
    uint32_t *entry = &spots->by_place.items[at];
    NF_ASSERT(&spots->all.items[*entry] == spot);
    memmove(entry, entry + 1, (--spots->by_place.count - at) * sizeof *entry);
}

void nf_spot_remove(Spots *spots, Spot *spot) {
    NF_ASSERT(spot->holder == NONE);
    uint32_t index = (uint32_t)(spot - spots->all.items);
    nf_spot_unindex(spots, spot);
    memmove(spot, spot + 1, (--spots->all.count - index) * sizeof *spot);
    uint32_t *entries = spots->by_place.items;
    for (uint32_t i = 0, count = spots->by_place.count; i < count; i++) entries[i] -= entries[i] > index;
}

const Spot *nf_next_spot_in(const Spots *spots, Box box, uint32_t *next) {
    while (*next < spots->by_place.count) {
        const Spot *spot = &spots->all.items[spots->by_place.items[*next]];
        uint32_t row = row_of(spot->at.at.z);
        if (row > row_of(box.high.z)) break;
        if (row < row_of(box.low.z)) {
            row = row_of(box.low.z);
        } else if (spot->at.at.x > box.high.x) {
            row++;
        } else if (spot->at.at.x >= box.low.x) {
            ++*next;
            return spot;
        }
        *next = count_before(spots, key_of(row, box.low.x), 0);
    }
    return NULL;
}

bool nf_spots_are_indexed(const Spots *spots) {
    const Spot *last = NULL;
    for (uint32_t i = 0; i < spots->by_place.count; i++) {
        if (spots->by_place.items[i] >= spots->all.count) return false;
        const Spot *spot = &spots->all.items[spots->by_place.items[i]];
        if (last && !comes_before(last, key_of_spot(spot), spot->id)) return false;
        last = spot;
    }
    return spots->by_place.count == spots->all.count;
}

#include "crowd/fields.h"

#include "body/nearby.h"

#define FLOATS_A_CACHE_LINE 16

bool nf_fields_reserve(const Memory *memory, Fields *fields, uint32_t slot_count) {
    // An odd number of cache lines apart, so that the columns do not compete for the same cache sets.
    size_t stride = (size_t)(((slot_count + WIDEST_LANES) / FLOATS_A_CACHE_LINE + 1) | 1) * FLOATS_A_CACHE_LINE;
    if (!ARRAY_RESIZE(memory, &fields->columns, stride * (sizeof(Stance) / sizeof(float)))) return false;
    float *column = fields->columns.items;
#define PLACE(name) fields->name = column += stride;
    STANCE_FIELDS(PLACE)
#undef PLACE
    return ARRAY_RESIZE(memory, &fields->authority, stride) && ARRAY_RESIZE(memory, &fields->stances, slot_count) &&
           ARRAY_RESIZE(memory, &fields->choices, slot_count);
}

void nf_fields_free(const Memory *memory, Fields *fields) {
    ARRAY_FREE(memory, &fields->authority);
    ARRAY_FREE(memory, &fields->columns);
    ARRAY_FREE(memory, &fields->stances);
    ARRAY_FREE(memory, &fields->choices);
}

void nf_fields_gather(const Fields *fields, const uint32_t *slots, uint32_t begin, uint32_t end) {
    for (uint32_t rank = begin; rank < end; rank++) {
        const Stance *stance = &fields->stances.items[slots[rank]];
#define COPY(name) fields->name[rank] = stance->name;
        STANCE_FIELDS(COPY)
#undef COPY
        fields->authority.items[rank] = stance->authority;
    }
}

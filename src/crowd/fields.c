#include "crowd/fields.h"

#include "body/nearby.h"

bool nf_fields_reserve(const Memory *memory, Fields *fields, uint32_t count) {
    _Static_assert(NEAR_WALLS == 2, "list each wall's fields below");
    float **const columns[] = {
        &fields->bottom,    &fields->top,           &fields->radius,    &fields->velocity_x, &fields->velocity_z,
        &fields->wish_x,    &fields->wish_z,        &fields->urge_x,    &fields->urge_z,     &fields->speed,
        &fields->agility,   &fields->range,         &fields->sidestep,  &fields->standing,   &fields->wall_x[0],
        &fields->wall_z[0], &fields->wall_limit[0], &fields->wall_x[1], &fields->wall_z[1],  &fields->wall_limit[1],
        &fields->chosen_x,  &fields->chosen_z,      &fields->headway,   &fields->heeded,     &fields->shove_x,
        &fields->shove_z,
    };
    // An odd number of cache lines apart, so that the columns do not compete for the same cache sets.
    size_t stride = (size_t)(((count + WIDEST_LANES) / 16 + 1) | 1) * 16;
    if (!ARRAY_RESIZE(memory, &fields->floats, stride * COUNT_OF(columns))) return false;
    if (!ARRAY_RESIZE(memory, &fields->ints, stride * 2)) return false;
    for (size_t i = 0; i < COUNT_OF(columns); i++) *columns[i] = fields->floats.items + i * stride;
    fields->authority = fields->ints.items;
    fields->shove_authority = fields->ints.items + stride;
    return true;
}

void nf_fields_free(const Memory *memory, Fields *fields) {
    ARRAY_FREE(memory, &fields->floats);
    ARRAY_FREE(memory, &fields->ints);
}

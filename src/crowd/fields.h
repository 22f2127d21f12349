// What avoidance reads and writes: an array for each field, by rank, so that SIMD lanes load neighbouring agents.
// Lengths are metres and speeds metres a second.
#pragma once

#include "base/memory.h"
#include "nav/walk.h"

typedef struct {
    // Written by steering.
    float *bottom, *top, *radius;
    float *velocity_x, *velocity_z;
    float *wish_x, *wish_z; // the velocity that its route asks for
    float *urge_x, *urge_z; // how it presses on those in its way; length 1 is full force
    float *speed;           // its top speed; 0 if it will not move for anyone
    float *agility;         // the change of velocity that its acceleration allows in a step
    float *range;           // the gap within which it heeds another
    float *sidestep;        // the tangent of the angle by which it bears right when hindered
    float *standing;        // who gives way to whom: the lower to the higher
    int32_t *authority;     // who may shove whom: the higher the lower
    float *wall_x[NEAR_WALLS], *wall_z[NEAR_WALLS], *wall_limit[NEAR_WALLS]; // velocity . wall <= limit

    // Written by avoidance.
    float *chosen_x, *chosen_z;
    float *headway; // the part of the wished speed that others leave it
    float *heeded;  // every body with a smaller gap than this was taken into account
    float *shove_x, *shove_z;
    int32_t *shove_authority;

    ARRAY(float) floats;
    ARRAY(int32_t) ints;
} Fields;

bool nf_fields_reserve(const Memory *memory, Fields *fields, uint32_t count);
void nf_fields_free(const Memory *memory, Fields *fields);

static inline bool share_storey(const Fields *fields, uint32_t a, uint32_t b) {
    return fields->bottom[a] < fields->top[b] && fields->bottom[b] < fields->top[a];
}

// Checking what crosses the API, and turning it into metres. `what` names the argument in the message.
#pragma once

#include "base/error.h"
#include "world/first_sizes.h"
#include "world/frame.h"

typedef struct {
    Frame frame;
    nfk_error *error;
} Gate;

#define REQUIRE_GIVEN(error, pointer) \
    do { \
        if (!(pointer)) return FAIL(error, NFK_INVALID, #pointer " is null"); \
    } while (0)

#define REQUIRE_WORLD(world) \
    do { \
        if (!(world)) return NFK_INVALID; \
    } while (0)

// A point that must lie within the level's limits.
nfk_status nf_take_point(Gate gate, const char *what, nfk_vec3 given, Vec3 *point);

// A point that may lie anywhere. One beyond the limits is moved to just outside them, where no mesh is.
nfk_status nf_take_any_point(Gate gate, const char *what, nfk_vec3 given, Vec3 *point);

// A length, or a rate of change of one, from 0 to `most`.
nfk_status nf_take_length(Gate gate, const char *what, double given, double most, double *metres);

// A direction along the ground. Zero leaves `facing` as it is.
nfk_status nf_take_facing(Gate gate, nfk_vec3 given, Vec2 *facing);

nfk_status nf_check_range(nfk_error *error, const char *what, double value, double least, double most);
nfk_status nf_check_name(nfk_error *error, const char *what, const char *name);

// Lays as much of a definition as the caller's program knows over `whole`, which holds the defaults.
// A null definition leaves those.
nfk_status nf_take_def(nfk_error *error, const void *given, void *whole, uint32_t first_size, uint32_t whole_size);
#define TAKE_DEF(error, given, whole) nf_take_def(error, given, whole, FIRST_SIZE(whole), sizeof *(whole))

// A stride is the item's size in some release up to this one. A longer one would let a program keep its own data
// between items, which a later release would overwrite. An array that is null needs none.
#define HAS_STRIDE(items, stride) (!(items) || ((stride) >= FIRST_SIZE(items) && (stride) <= sizeof *(items)))
#define CHECK_STRIDE(error, items, stride) nf_check_stride(error, HAS_STRIDE(items, stride), stride, sizeof *(items))
nfk_status nf_check_stride(nfk_error *error, bool is_right, uint32_t stride, uint32_t item_size);

// Gives `whole` as much of an array's item as the caller's program knows, and zeros for the rest.
void nf_take_item(const void *items, uint32_t index, uint32_t stride, void *whole, uint32_t whole_size);

// Writes as much of a struct as the caller's program knows; a definition also gets that size.
void nf_give(void *to, uint32_t size, const void *whole, uint32_t whole_size);
void nf_give_def(void *to, uint32_t size, const void *whole, uint32_t whole_size);

static inline void *item_at(const void *items, uint32_t index, uint32_t stride) {
    return (char *)items + (uint64_t)index * stride;
}

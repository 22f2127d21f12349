// What every file of the baker shares. Lengths are metres with Y up, unless a comment says otherwise.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "navfolk/base.h"

#define LATTICE_PER_METRE 65536.0 // the core snaps vertices to this lattice

// Returns from the calling function unless the call succeeds.
#define TRY(call) \
    do { \
        nfk_status tried = (call); \
        if (tried != NFK_OK) return tried; \
    } while (0)

#ifdef __GNUC__
__attribute__((format(printf, 3, 4)))
#endif
void nf_bake_error(nfk_world *world, nfk_status status, const char *format, ...);

// Records the failure and evaluates to its status.
#define FAIL(world, status, ...) (nf_bake_error(world, status, __VA_ARGS__), (status))
#define FAIL_NO_MEMORY(world) FAIL(world, NFK_NO_MEMORY, "out of memory")

static inline double on_lattice(double metres) {
    return round(metres * LATTICE_PER_METRE) / LATTICE_PER_METRE;
}

// A growing array of items of one size. It starts zeroed, and its owner frees `items`.
typedef struct List {
    void *items;
    size_t count, capacity;
} List;

// Room for one more item, or null if memory has run out.
static inline void *list_push(List *list, size_t item_size) {
    if (list->count == list->capacity) {
        size_t capacity = list->capacity + list->capacity / 2 + 64;
        void *items = capacity <= SIZE_MAX / item_size ? realloc(list->items, capacity * item_size) : NULL;
        if (!items) return NULL;
        list->items = items;
        list->capacity = capacity;
    }
    return (char *)list->items + item_size * list->count++;
}

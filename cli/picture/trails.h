// Where everyone has been during a run, in bounded memory however long it is.
#pragma once

#include "bodies.h"

typedef struct {
    uint32_t id; // of the body
    uint32_t team;
    uint32_t order; // in time: how often footprints had been added before
    nfk_vec3 position;
} Footprint;

// All zeros is empty.
typedef struct {
    Footprint *items;
    size_t count, capacity;
    uint32_t instants;
    size_t crowd_size; // when footprints were last added
} Trails;

// Whether footprints should be added at this step of a run of `steps`.
bool trails_are_due(const Trails *trails, uint64_t step, uint64_t steps);

void trails_add(Trails *trails, const Bodies *bodies);

// Takes back a body's footprint from the last instant, so that its trail starts afresh.
void trails_break(Trails *trails, uint32_t id);

// Puts each body's footprints together, oldest first.
void trails_sort(Trails *trails);

// The first footprint of a body in sorted trails, or null.
const Footprint *trails_find(const Trails *trails, uint32_t id);

void trails_free(Trails *trails);

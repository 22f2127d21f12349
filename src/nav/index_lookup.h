// Asking the path index.
#pragma once

#include "nav/index.h"

// The labels of a pivot that suit a path from one end.
typedef struct {
    uint32_t own;        // the label that leads to the pivot itself
    uint32_t first, end; // the others
    uint32_t paces;      // from the end to the pivot
} LabelRun;

typedef ARRAY(LabelRun) LabelRuns;
typedef ARRAY(Spot) Spots;

typedef struct {
    Indices polygons; // that it touches
    LabelRuns runs;
} End;

// Working memory, kept from one lookup to the next. All zeros is ready to use.
typedef struct {
    End start, goal;
    ARRAY(uint64_t) to_hubs; // by hub: paces above, and the label below; NO_WAY between lookups
    uint64_t reads;          // of windows and labels, in the last lookup
} Lookup;

// Of the paths that bend, the shortest: its ends and the pivots between. The caller lists the ends' polygons.
// Returns NFK_OK, NFK_UNREACHABLE or NFK_NO_MEMORY.
nfk_status nf_index_look_up(const Memory *memory, Lookup *lookup, const Mesh *baked, Spot start, Spot goal,
                            Spots *path);
void nf_index_lookup_free(const Memory *memory, Lookup *lookup);

// Asking the path index.
#pragma once

#include "nav/mesh.h"

typedef ARRAY(Spot) Spots;

// A pivot that a path from one end could brush past.
typedef struct {
    uint32_t pivot;
    uint32_t turn;  // coarse, towards the end
    uint32_t paces; // to the end
} PivotView;

// The labels of that pivot which keep such a path taut.
typedef struct {
    uint32_t view;
    uint32_t first, end;
} LabelRun;

typedef struct {
    Indices polygons; // that it touches
    ARRAY(PivotView) views;
    ARRAY(LabelRun) runs;
} LookupEnd;

// Working memory, kept from one lookup to the next. All zeros is ready to use.
typedef struct {
    LookupEnd start, goal;
    ARRAY(uint64_t) to_hubs; // by hub: paces above, and the label below; NO_WAY between lookups
    uint64_t reads;          // of windows and labels, in the last lookup
} IndexLookup;

// Of the paths that bend, the shortest: its ends and the pivots between. The caller lists the ends' polygons.
// Returns NFK_OK, NFK_UNREACHABLE or NFK_NO_MEMORY.
nfk_status nf_index_look_up(const Memory *memory, IndexLookup *lookup, const Mesh *baked, Spot start, Spot goal,
                            Spots *path);
void nf_index_lookup_free(const Memory *memory, IndexLookup *lookup);

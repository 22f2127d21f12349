// The path index finds shortest paths on the baked mesh by lookup.
//
// A shortest path that is not straight bends only at pivots, and is taut round each. So a lookup needs the pivots at
// which a path from either end could first bend, and the shortest path between those two sets.
//   - Each polygon has a window on every such pivot: the range of angles, at the pivot, in which the polygon is seen.
//     Angles from which a path could only end behind the pivot are left out, since the other end's window covers them.
//   - Each pivot has labels: the lengths of its paths to a few hubs, such that the shortest path between any two pivots
//     passes a hub of both (Cohen, Halperin, Kaplan and Zwick, 2003; for navmeshes, Du, Shen and Cheema, 2023). Labels
//     are sorted by the angle at which their paths leave, so a lookup reads only those that keep its path taut.
//
//   windows.c finds the windows
//   hubs.c    chooses the hubs, and has trees.c grow the tree of shortest paths to each over the tangent graph
//   labels.c  turns the trees into labels
//   index.c   builds and saves the index
//   lookup.c  answers lookups
//   search.c  tries an answer on the live mesh, or uses it to bound a search
#pragma once

#include "nav/index/lookup.h"

_Static_assert(NFK_MAX_INDEX_CORNERS <= MAX_PIVOTS, "a pivot's number must fit its field");

// A span holds the coarse turns between its ends.
typedef struct {
    int16_t after, before;
} TurnSpan;

typedef struct {
    uint32_t first_label; // this label leads to the pivot itself; the rest follow by turn
    TurnSpan unlabelled;  // a path that arrives within this span has no label to go on by
    TurnSpan windowless;  // a path that arrives within this span goes on to no pivot, so it needs no windows
} IndexedPivot;

typedef struct {
    unsigned pivot : PIVOT_BITS;
    unsigned reach : 32 - PIVOT_BITS; // of any path from the polygon that first bends in this window
    uint32_t turn, width;
} Window;

// A node of a hub's tree. It is stored after its parent, and the hub's node is its own parent.
typedef struct {
    unsigned pivot : PIVOT_BITS;
    unsigned turn : 32 - PIVOT_BITS; // coarse, towards the parent
    uint32_t parent;
} HubTreeNode;

typedef ARRAY(HubTreeNode) HubTreeNodes;

typedef struct {
    unsigned hub : PIVOT_BITS;
    unsigned turn : 32 - PIVOT_BITS; // coarse
    uint32_t quanta;
} Label;

// Only the trees' nodes are saved. The rest is derived from them and the mesh.
struct PathIndex {
    const TangentGraph *graph;
    ARRAY(IndexedPivot) pivots; // as in the graph, with one more to end the last one's labels
    Indices first_window;       // of each polygon, and then their count
    ARRAY(Window) windows;      // each polygon's are sorted by reach, greatest first
    HubTreeNodes nodes;
    ARRAY(Label) labels;
    Indices label_nodes;
    double quanta_per_unit;
};

// These return NFK_OK, NFK_LIMIT, NFK_NO_MEMORY, or NFK_INVALID if the mesh spirals round a vertex.
nfk_status nf_index_build(const Memory *memory, Mesh *baked);
nfk_status nf_index_choose_hubs(const Memory *memory, PathIndex *index);
nfk_status nf_index_find_windows(const Memory *memory, const Mesh *baked);

// Derives the labels, and the pivots' spans, from the trees. Returns false without memory.
bool nf_index_derive_labels(const Memory *memory, const Mesh *baked);

// Passes the trees of a mesh that has an index. Reading derives the rest.
void nf_index_serialise(Archive *archive, Mesh *baked);
void nf_index_free(const Memory *memory, Mesh *baked);
uint64_t nf_index_bytes(const PathIndex *index);

static inline HubTreeNode make_node(uint32_t pivot, uint32_t coarse_turn, uint32_t parent) {
    return (HubTreeNode){pivot % (1U << PIVOT_BITS), coarse_turn % (1U << (32 - PIVOT_BITS)), parent};
}

static inline bool span_holds(TurnSpan span, uint32_t coarse_turn) {
    return ((int)coarse_turn > span.after) & ((int)coarse_turn < span.before);
}

static inline NavLocation location_of_node(const PathIndex *index, uint32_t node) {
    return index->graph->pivots.items[index->nodes.items[node].pivot].location;
}

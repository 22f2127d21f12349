// Grows the tree of the shortest paths from a pivot that no hub serves so far. This is pruned labelling (Akiba, Iwata
// and Yoshida, 2013).
#pragma once

#include "base/heap.h"
#include "nav/index/index.h"

typedef struct {
    uint32_t hub;
    double length;
} HubWay;

// What the tree being grown knows of a pivot.
typedef struct {
    double length;
    uint32_t tree;   // the last tree to reach the pivot; for any other tree, the rest is stale
    uint32_t parent; // a node; NONE if the path here is not taut, and so is no part of any shortest path
    uint16_t turn;   // coarse, towards the parent
} Arrival;

typedef struct {
    ARRAY(HubWay) ways;
    bool is_hub;
} Served;

typedef struct {
    const Memory *memory;
    const TangentGraph *graph;
    ARRAY(double) lengths; // of its lines: whole numbers of a tiny unit, so that sums in any order agree
    ARRAY(Served) pivots;
    ARRAY(double) from_root; // by pivot, if it is one of the root's hubs; otherwise infinite
    ARRAY(Arrival) arrivals;
    Heap open;
    uint32_t tree;
    uint32_t taut_open; // pivots in the queue whose paths are taut
} TreeBuilder;

bool nf_tree_builder_start(TreeBuilder *builder, const Memory *memory, const TangentGraph *graph);
void nf_tree_builder_free(TreeBuilder *builder);

// Appends the root's tree. If the root is to be a hub, later trees leave out what it serves.
bool nf_grow_tree(TreeBuilder *builder, uint32_t root, bool as_hub, HubTreeNodes *nodes);

// The shortest path on a mesh, at any angle: Polyanya (Cui, Harabor and Grastien, 2017).
//
// The search shines cones of light from the start across the polygons. Where a cone's side touches a jutting corner,
// that corner becomes a new root and lights the shadow behind it. Unlike the paper, a cone is kept as two directions
// to vertices, not as the points where they meet an edge, so every test of a side is exact.
#pragma once

#include "nav/mesh.h"

// Where a path starts or bends.
typedef struct {
    Spot spot;
    uint32_t parent; // NONE at the start
    uint32_t pivot;  // NONE at the start
    double cost;     // from the start, in lattice units
} Root;

typedef struct {
    Point right, left; // the directions of its sides from the root
    uint32_t entry;    // the edge by which it enters a polygon; NONE if the root shines all round
    uint32_t root;
} Cone;

typedef struct {
    double estimate; // of the whole path through it; never too high
    Cone cone;
} OpenCone;

typedef ARRAY(Spot) Spots;

// All zeros, with `memory` set, is ready to use. Its arrays are kept from one search to the next.
typedef struct {
    const Memory *memory;
    const Mesh *mesh;
    Point goal;
    Indices goal_polygons; // several, if the goal is on an edge
    Indices touched;
    ARRAY(Root) roots;
    Indices best_root;    // by pivot; an entry counts only if that root names the pivot back
    ARRAY(OpenCone) open; // a binary heap
    Cone only_child;      // of the last cone; it goes next, without the cost of the heap
    uint32_t children;
    uint32_t last_root; // of the best path so far, or NONE
    double best_cost;
    uint64_t work; // polygons visited
    bool out_of_memory;
    Spots path; // when found: the start, each bend and the goal
} Search;

// Both spots must be on one island.
void nf_search_begin(Search *search, const Mesh *mesh, Spot start, Spot goal);

// After beginning: a path longer than this many metres is of no interest, and counts as unreachable.
static inline void nf_search_give_up_at(Search *search, double metres) {
    search->best_cost = metres * UNITS_PER_METRE;
}

// Works until `work` reaches `work_limit`. Returns NFK_OK, NFK_OUT_OF_BUDGET, NFK_UNREACHABLE or NFK_NO_MEMORY.
// How the work is divided among calls changes nothing. Give the mesh again, in case it has moved in memory.
nfk_status nf_search_run(Search *search, const Mesh *mesh, uint64_t work_limit);

void nf_search_free(Search *search);

// The exact search: the shortest any-angle path on a mesh. It first asks the cached mesh, by its path index or else its
// tangent graph. If it has neither, or that path is blocked, polyanya.c searches, guided by the landmarks and the
// index.
#pragma once

#include "base/heap.h"
#include "nav/index/lookup.h"
#include "nav/search/barrier.h"
#include "nav/search/openings.h"

// Where a path starts or bends.
typedef struct {
    Point at;
    uint32_t edge;     // NONE at the start
    uint32_t parent;   // NONE at the start
    uint32_t pivot;    // NONE at the start; a half-edge, or its number if the search follows the tangent graph
    uint16_t arrives;  // then the coarse turn towards the parent
    bool outdone;      // a shorter path to this pivot has been found since
    bool is_looked_up; // in the index, which gave `way_on`
    Meeting way_on;
    double cost;     // from the start, in lattice units
    double bound;    // no path through this root is shorter
    double straight; // the length of a path that went on from here straight to the goal
} Root;

typedef struct {
    Point right, left; // the directions of its sides from the root
    uint32_t entry;    // the edge by which it enters a polygon
    uint32_t root;
} Cone;

typedef enum { CROSS_POLYGON, BEND_RIGHT, BEND_LEFT, EXPAND_ALL_ROUND, FOLLOW_TANGENTS } Expansion;

#define SAME_COST 1e-4        // lattice units: two routes this close in length are a tie
#define ROOT_NODE 0x80000000U // in the queue, this plus a root's index stands for following its tangents

// A node in the queue. For a bend, `cone` has the sides of the cone that touched the root, and its `entry` is the edge
// by which that cone left the root's polygon.
typedef struct {
    Cone cone;
    Expansion expansion;
} OpenNode;

// The links that a search may take: see nav/links/link_search.h.
typedef struct LinkSearch LinkSearch;

// All zeros, with `memory` set, is ready to use. Its arrays are kept from one search to the next.
typedef struct {
    const Memory *memory;
    const Mesh *mesh;
    NavLocation start;
    Point goal;
    Indices goal_polygons; // several, if the goal is on an edge
    Indices touched;
    const Barrier *barriers; // may be set after beginning
    uint32_t barrier_count;
    Indices goal_entrances;  // the edges by which cones enter the dead ends that hold the goal
    Range checked_entrances; // of half-edges: a dead end whose entrance is outside it holds nothing
    bool has_goal_bounds, has_tight_bounds;
    bool is_in_doubt;    // the landmarks and the index are used as if there were no openings, for now
    bool asks_caches;    // the cached mesh is asked before any search of the live one
    bool consults_index; // the index's path was blocked, so it is asked about each root
    bool out_of_memory;
    LandmarkBounds goal_bounds;
    Landmarks landmarks; // a copy of the cached mesh's, to be nearer at hand, if there are goal bounds
    SearchDoubt doubt;
    double *reached;         // by half-edge, when flooding
    LinkSearch *link_search; // null unless the search may take links

    ARRAY(Root) roots;
    Indices best_root; // by pivot; an entry counts only if that root names the pivot back
    ARRAY(OpenNode) open_nodes;
    Heap open;           // of `open_nodes`, by their lower bounds
    double level;        // the greatest key taken from `open`
    ARRAY(Cone) ready;   // a stack of cones whose bounds are within `level`, and so skip the queue
    uint32_t ready_root; // likewise a root that is to follow its tangents next, or NONE
    uint32_t last_root;  // of the best path so far, or NONE
    double best_cost;

    const TangentGraph *tangents; // null unless it is being followed; `mesh` and the ends are then the cached ones
    ARRAY(Tangent) lines;         // that a root is about to follow
    NavLocation live_start, live_goal;
    double live_limit; // what `best_cost` was before that

    IndexLookup lookup;
    double baked_length;            // of the path of the index that was blocked, rounded down; otherwise 0
    NavLocations trial;             // the last path on the cached mesh, unless that was clear
    Point blocked_from, blocked_to; // the leg last found blocked

    uint64_t work; // in polygons visited; other work counts by the time that it takes
    // Once a path is found, this has the start, each bend and the goal. Until then, it has the rest of the path from
    // `last_root`, if the index gave that.
    NavLocations path;
} Search;

// Both locations must be on one island.
void nf_search_begin(Search *search, const Mesh *mesh, NavLocation start, NavLocation goal);

// The same search, which can use the landmarks and the index on a mesh with new ground too.
void nf_search_begin_among(Search *search, const Mesh *mesh, NavLocation start, NavLocation goal,
                           const Openings *openings);

// Begins a search that may take links, which may join islands. Its path keeps a point for every root, straight or not.
void nf_search_begin_linked(Search *search, const Mesh *mesh, NavLocation start, NavLocation goal,
                            LinkSearch *link_search);

// Begins a search of a cached mesh with no goal, which ends as unreachable. It lowers `reached`, by half-edge, to the
// lengths of the paths that it finds. At least one of the half-edges at each vertex gets the shortest length, but if
// the mesh has a tangent graph, that holds only for what the start sees, and for pivots at which shortest paths bend.
void nf_search_begin_flood(Search *search, const Mesh *mesh, NavLocation start, double *reached);

// Works until `work` reaches `work_limit`. Returns NFK_OK, NFK_OUT_OF_BUDGET, NFK_UNREACHABLE or NFK_NO_MEMORY.
// How the work is divided among calls changes nothing. Give the mesh again, in case it has moved in memory.
nfk_status nf_search_run(Search *search, const Mesh *mesh, uint64_t work_limit);

void nf_search_free(Search *search);

// Lists a location's polygon, and the others that share an edge or a vertex on which the location lies.
bool nf_polygons_at(const Memory *memory, const Mesh *mesh, NavLocation location, Indices *polygons);

static inline void nf_find_touched(Search *search, NavLocation location, Indices *polygons) {
    search->out_of_memory |= !nf_polygons_at(search->memory, search->mesh, location, polygons);
}

// In lattice units.
double nf_path_length(const NavLocations *path);

// Whether a bend is so slight that it can only come from rounding.
bool nf_is_straight(Point before, Point at, Point after);

// For search.c. nf_polyanya_run returns false when it is out of budget, and otherwise leaves its answer in `last_root`.
void nf_polyanya_begin(Search *search);
bool nf_polyanya_run(Search *search, uint64_t work_limit);

// For link_search.c. The first is the length of the shortest line from a cone's root through its entry to a target. The
// second queues a root to be expanded all round. The third tells whether a barrier stands between a root and a
// location.
double nf_length_through(const Search *search, Cone cone, Point target);
void nf_polyanya_queue_root(Search *search, uint32_t root);
bool nf_is_barred(const Search *search, uint32_t root, NavLocation to);

static inline bool lists_index(const Indices *list, uint32_t index) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i] == index) return true;
    }
    return false;
}

static inline NavLocation goal_location(const Search *search) {
    return (NavLocation){search->goal, search->goal_polygons.items[0]};
}

static inline NavLocation root_location(const Search *search, uint32_t root) {
    const Root *at = &search->roots.items[root];
    return root == 0 ? search->start : (NavLocation){at->at, search->mesh->edges.items[at->edge].polygon};
}

static inline bool holds_goal(const Search *search, uint32_t polygon) {
    return lists_index(&search->goal_polygons, polygon);
}

// Whether a path to a pivot is shorter than that of the root which may be the pivot's best. That root is then outdone.
static inline bool outdoes(Search *search, uint32_t best, uint32_t pivot, double cost) {
    if (best >= search->roots.count || search->roots.items[best].pivot != pivot) return true;
    if (search->roots.items[best].cost <= cost + SAME_COST) return false;
    search->roots.items[best].outdone = true;
    return true;
}

// For polyanya.c: follows the tangent graph from a root whose turn has come.
void nf_tangents_expand(Search *search, uint32_t root);

// Turns `trial`, whose bends are on the cached mesh, into a path on the live one. If it is clear, it is moved to
// `path`. Returns whether it was clear.
bool nf_carry_trial_over(Search *search);

// Fills `path` from the index. Returns what nf_search_run does, or NFK_BLOCKED if a search is needed after all.
nfk_status nf_search_by_index(Search *search);

typedef enum {
    GO_ON,
    WAIT,    // the root's bound has risen above the level
    SETTLED, // the best path through the root is known, and has been kept if it is the best so far
} Advice;

// For polyanya.c: asks the index what to do with a root whose turn has come.
Advice nf_search_consult_index(Search *search, uint32_t root);

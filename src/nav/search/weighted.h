// The weighted search finds a cheap path over ground of unequal costs. It is not exact.
//
// A* runs over samples: the mesh's vertices, and points spaced along its edges (Lanthier, Maheshwari and Sack, 1997).
// The spacing is closer on a border, which is an edge at which the cost changes. A sample on any other edge keeps the
// cone in which its last bend is seen, so that paths can pass it straight, at any angle. refine.h then moves the bends
// to where they refract.
#pragma once

#include "nav/links/link_search.h"
#include "nav/search/hops.h"

typedef enum {
    SAMPLE_FIXED, // the start, the goal, or an end of a link
    SAMPLE_VERTEX,
    SAMPLE_BORDER, // on an edge at which the cost changes
    SAMPLE_OPEN    // on another edge
} SampleKind;

// A point where a path may bend. Lengths are in lattice units, and costs count the cheapest ground as 1.
typedef struct {
    Vec2 at;
    Vec2 right, left; // for SAMPLE_OPEN: the cone from its parent through its edge, which may be empty
    double cost;
    double rest;     // a lower bound on the cost from it to the goal, once `cost` is finite
    uint32_t parent; // the last bend before it
    uint32_t edge;   // the one that starts at it, or that it was reached on; if it is fixed, any of its polygon's
    uint32_t arc;    // the link that starts here, or NONE
    uint8_t kind;
    bool is_queued;
} PathSample;

// The samples at the start of a half-edge and along it. They are valid only in the search whose number is `search`.
typedef struct {
    uint64_t search;
    uint32_t vertex, first, count;
} EdgeSamples;

// How hard a search looks.
typedef struct {
    double limit; // a path that cannot cost less than this counts as unreachable
    double greed; // the bounds are multiplied by this; above 1 the search is quicker, and may miss a better path
    bool knows_shortcuts; // a path under the limit can take none but the targets, so the landmarks can guide the search
    uint32_t target_count;
    const HopTarget *targets;
} WeightedAim;

// All zeros, with `memory` set, is ready to use.
typedef struct {
    const Memory *memory;
    const Mesh *mesh;
    LinkSearch *link_search;          // null without links
    double weights[NFK_MAX_TERRAINS]; // the least is 1
    const Barrier *barriers;          // as in a Search
    uint32_t barrier_count;
    NavLocation goal;
    WeightedAim aim;
    bool has_goal_bounds;
    LandmarkBounds goal_bounds;
    Indices goal_polygons, goal_entrances, touched;
    uint64_t number;
    ARRAY(EdgeSamples) edges;
    ARRAY(PathSample) samples; // the start, the goal, and the rest as they are met
    Heap open;
    uint64_t work;
    bool out_of_memory;
} WeightedSearch;

enum { START_SAMPLE, GOAL_SAMPLE };

// Set `weights` first.
void nf_weighted_begin(WeightedSearch *search, const Mesh *mesh, NavLocation start, NavLocation goal,
                       LinkSearch *link_search, WeightedAim aim);

// As nf_search_run. The path is the chain of parents from GOAL_SAMPLE.
nfk_status nf_weighted_run(WeightedSearch *search, const Mesh *mesh, uint64_t work_limit);

// Whether a barrier stands between two locations.
bool nf_weighted_bars(const WeightedSearch *search, NavLocation from, NavLocation to);

void nf_weighted_free(WeightedSearch *search);

static inline double weight_of(const WeightedSearch *search, uint32_t polygon) {
    return search->weights[search->mesh->polygons.items[polygon].terrain];
}

static inline bool is_border(const WeightedSearch *search, const HalfEdge *edge) {
    return edge->twin != NONE &&
           weight_of(search, edge->polygon) != weight_of(search, polygon_across(search->mesh, edge));
}

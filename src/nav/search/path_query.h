// A path query finds the cheapest path between two locations, on foot and over links. nfk_query and the crowd both plan
// through it.
//
// It first finds the shortest path as if all the ground cost as little as the cheapest (shortest.c). No path can cost
// less than that one would, so if it crosses only the cheapest ground, it is the answer. Otherwise the weighted search
// looks for detours (detours.c). So links and terrain slow down only the paths that they concern.
#pragma once

#include "nav/search/hops.h"
#include "nav/search/refine.h"

// What leads from a point of a path to the next.
typedef struct {
    nfk_link link;   // null for a walk
    double cost;     // in metres
    uint16_t dearer; // of a walk: the terrains that cost more than any it crosses, a bit each
    uint32_t span;   // of a link: as in its arc
} Leg;

typedef ARRAY(Leg) PathLegs;

static inline Leg leg_of_arc(const Arc *arc) {
    return (Leg){.link = arc->link, .cost = to_metres(arc->cost), .span = arc->span};
}

typedef enum {
    STAGE_OPENING,
    STAGE_ON_FOOT, // the plain search, from the start to the goal
    STAGE_HOP,     // the plain search, for one walk of a chain of links
    STAGE_LINKED,  // the search that takes links
    STAGE_DETOUR,  // the weighted search, for a stretch of the path or all of it
    STAGE_FOUND,
    STAGE_ENDED
} QueryStage;

// A stretch of the kept path, by its first and last points.
typedef struct {
    uint32_t first, last;
} Stretch;

typedef struct {
    LinkConnectivity connectivity;
    Surveys surveys;
    Search search; // its `path` holds the result, whichever search found it
    PathLegs legs; // by point of that path
    LinkSearch link_search;
    Hops hops;
    ARRAY(HopTarget) targets; // of the weighted search
    WeightedSearch weighted;
    Refinement refinement;

    NavLocation start, goal;
    const Barrier *barriers;
    uint32_t barrier_count;
    double max_cost;  // in lattice units of the cheapest ground, as are the other costs here
    HopGround ground; // its map is null if the query takes no links; renewed by each run
    uint32_t dear;    // the mesh's terrains that cost more than the cheapest, a bit each
    bool has_shortcuts;

    QueryStage stage;
    nfk_status status; // once it has ended
    NavLocations kept; // the best path so far, while a search looks for a better one
    PathLegs kept_legs;
    double cost_to_beat;           // the kept path's, or else `max_cost`
    double least_cost;             // of any path
    double spare_cost;             // what detours may still add to that; below 0 while the whole trip is searched
    uint32_t hop_entry, hop_count; // where the walk being searched ends, and how many have been searched
    Stretch stretch;
    bool is_refining;
    bool is_exact;           // the result is surely the cheapest path
    uint64_t work, old_work; // all the work so far, and the part of it done before the present search
} PathQuery;

void nf_path_query_init(PathQuery *path_query, const Memory *memory);

// The goal must be reachable: see nf_connectivity_reaches.
void nf_path_query_begin(PathQuery *path_query, const QueryFilter *filter, NavLocation start, NavLocation goal);

// Sets discs that the path must keep out of. Call it after nf_path_query_begin.
void nf_path_query_bar(PathQuery *path_query, const Barrier *barriers, uint32_t count);

// Makes a path that costs more than this many metres count as unreachable. Call it after nf_path_query_begin.
// It does nothing once the query has run.
void nf_path_query_give_up_at(PathQuery *path_query, double metres);

// As nf_search_run. The links and the mesh must not have changed since the query began.
nfk_status nf_path_query_run(PathQuery *path_query, const QueryFilter *filter, uint64_t work_limit);

// The longest trip, in metres of straight line, that the tangent graph is likely to answer as cheaply as the coarse
// graph.
double nf_quick_trip(const Mesh *mesh);

// The leg of a walk that was priced with the query's weights.
Leg nf_walked_leg(const PathQuery *path_query, const WalkCost *walked);

void nf_path_query_free(PathQuery *path_query);

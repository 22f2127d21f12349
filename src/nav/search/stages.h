// The stages of a path query. Each function that returns a status returns NFK_OK when it has set the next stage.
#pragma once

#include "base/error.h"
#include "nav/search/path_query.h"

// shortest.c: these leave a path and its links in the query, and then call nf_price_path.
nfk_status nf_shortest_begin(PathQuery *path_query, const QueryFilter *filter);
nfk_status nf_shortest_run(PathQuery *path_query, const QueryFilter *filter, uint64_t work_limit);

// detours.c: gives the shortest path's walks their costs, and begins a detour if it crosses dear ground. The kept
// path must be the shortest on foot, or empty.
nfk_status nf_price_path(PathQuery *path_query, const QueryFilter *filter);

// Begins the weighted search for the whole trip, with no path to improve on.
nfk_status nf_detour_begin_whole(PathQuery *path_query, const QueryFilter *filter);
nfk_status nf_detour_run(PathQuery *path_query, const QueryFilter *filter, uint64_t work_limit);

// Opens the links for a search. `opened` is null if none can be of use.
nfk_status nf_open_links(PathQuery *path_query, const QueryFilter *filter, NavLocation start, NavLocation goal,
                         LinkSearch **opened);

static inline nfk_status status_of_memory(bool has_memory) {
    return has_memory ? NFK_OK : NFK_NO_MEMORY;
}

// The limit for the present search, which counts its work from 0.
static inline uint64_t limit_for_search(const PathQuery *path_query, uint64_t work_limit) {
    return work_limit > path_query->old_work ? work_limit - path_query->old_work : 0;
}

static inline void enter_search(PathQuery *path_query, QueryStage stage) {
    path_query->stage = stage;
    path_query->old_work = path_query->work;
}

static inline Leg leg_over(const PathQuery *path_query, uint32_t index) {
    return leg_of_arc(&path_query->ground.map->laid.arcs.items[index]);
}

// A leg's cost in lattice units of the cheapest ground.
static inline double units_of_leg(const PathQuery *path_query, Leg leg) {
    return leg.cost * UNITS_PER_METRE / path_query->ground.cheapest;
}

// Exchanges the kept path with the result.
static inline void swap_with_kept(PathQuery *path_query) {
    NavLocations points = path_query->kept;
    PathLegs legs = path_query->kept_legs;
    path_query->kept = path_query->search.path;
    path_query->kept_legs = path_query->legs;
    path_query->search.path = points;
    path_query->legs = legs;
}

// Off-mesh links within one search. When a cone reaches a link's entry, the link's exit becomes a root.
//
// A link that costs less than the straight line between its ends is a shortcut. With shortcuts, the distance to the
// goal is no longer a lower bound. So the shortcuts that could lead to the goal most cheaply become targets, which the
// search aims at as it does at the goal. One figure bounds the paths through all the other shortcuts.
#pragma once

#include "nav/links/connectivity.h"
#include "nav/search/search.h"

#define MAX_TARGETS 96

// A shortcut that the search aims at. Costs here are in lattice units of the cheapest ground.
typedef struct {
    Point at;    // a shortcut's entry
    double rest; // a lower bound on the cost from there to the goal, by this shortcut
} ShortcutTarget;

typedef struct {
    Vec2 entry, exit;
    double cost;
    double rest, otherwise; // bounds from its entry to the goal, with it and without, by the targets so far
} Shortcut;

// A link that the search has taken: its entry is this root, and its exit the next.
typedef struct {
    uint32_t root, arc;
} Hop;

struct LinkSearch {
    const LinkMap *map;
    Point goal;
    double cheapest;       // the least that a metre of ground costs
    ARRAY(double) reached; // by arc: the least cost at its exit so far; negative if the search cannot use it
    uint32_t useful;       // how many arcs the search can use
    ARRAY(Shortcut) shortcuts;
    ShortcutTarget targets[MAX_TARGETS];
    uint32_t target_count;
    double others_bound;   // a lower bound on any path by a shortcut that is not a target
    double min_cost_ratio; // no path costs less than this share of the straight line
    ARRAY(Hop) hops;
};

static inline double arc_cost(const LinkSearch *link_search, const Arc *arc) {
    return arc->cost / link_search->cheapest;
}

// Finds the links that the filter admits and that lead towards the goal. Adds to `work`. False without memory.
bool nf_link_search_open(LinkSearch *link_search, LinkConnectivity *connectivity, const QueryFilter *filter,
                         NavLocation goal, uint64_t *work);

// Chooses the targets, for ground on which a metre costs at least `cheapest`.
void nf_link_search_aim(LinkSearch *link_search, Point start, Point goal, double cheapest, uint64_t *work);

// Lower bounds on the cost to the goal: from a point, and from a cone's root through the cone. `direct` is the latter's
// bound without links.
double nf_link_search_bound(const LinkSearch *link_search, Point from);
double nf_link_search_bound_cone(const Search *search, Cone cone, double direct);

// Takes the links whose entries lie in a polygon and within a cone. A cone whose sides are zero holds them all.
void nf_link_search_expand(Search *search, Cone cone, uint32_t polygon);

// Whether the dead end that is entered by a half-edge holds a link's entry. The search may be null.
static inline bool leads_to_link(const LinkSearch *link_search, uint32_t entrance) {
    return link_search && first_arc_at(&link_search->map->by_entrance, entrance);
}

void nf_link_search_free(const Memory *memory, LinkSearch *link_search);

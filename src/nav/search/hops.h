// Finds the shortest path over a few links with plain searches alone, so that the landmarks and the index still serve.
//
// Such a path is a chain of walks, from the start or a link's exit to a link's entry or the goal. Each walk starts out
// with only a lower bound on its length. The best chain by those figures has one of its walks searched, and that is
// repeated until the best chain has only true lengths (Dellin and Srinivasa, 2016). So a link that cannot beat the
// path on foot costs no search.
//
// Lengths and costs are in lattice units of the cheapest ground.
#pragma once

#include "nav/search/search.h"
#include "nav/search/survey.h"

#define MAX_HOPS 32 // among more arcs than this, one search that takes links is quicker than many plain ones

// The place in a chain of the start, as where a walk begins, and of the goal, as where it ends. The arcs follow.
#define TRIP_END 0

typedef struct {
    double length;         // negative until it is first needed
    uint32_t first, count; // of its points; none unless it has been searched
} HopWalk;

typedef struct {
    uint32_t arc;
    double cost;
    double rest; // a lower bound from its exit to the goal
} HopArc;

typedef struct {
    const Mesh *mesh;
    const LinkMap *map;
    Survey *survey;
    uint32_t team;
    double cheapest; // the least that a metre of ground costs
} HopGround;

// All zeros, with `memory` set, is ready to use.
typedef struct {
    const Memory *memory;
    double min_cost_ratio; // no path costs less than this share of the straight line
    uint32_t count;        // of `arcs`, with TRIP_END
    HopArc arcs[MAX_HOPS + 1];
    Endpoint entries[MAX_HOPS + 1], exits[MAX_HOPS + 1];
    ARRAY(HopWalk) walks; // from each exit to each entry
    NavLocations points;
    uint8_t before[MAX_HOPS + 1]; // in the best chain, which is read backwards from the goal
    double cost;                  // of that chain
} Hops;

// Sets `min_cost_ratio`. Returns whether any arc is a shortcut: one that the team may take, and that does not merely
// cross ground which it is as cheap to walk.
bool nf_hops_find_shortcuts(Hops *hops, const HopGround *ground, uint64_t *work);

// Lists the shortcuts that could be on a path cheaper than `limit`. Returns false if there are over MAX_HOPS.
bool nf_hops_choose(Hops *hops, const HopGround *ground, Point start, Point goal, double limit, uint64_t *work);

// Prepares to chain the listed shortcuts. Returns false without memory.
bool nf_hops_begin(Hops *hops, const HopGround *ground, NavLocation start, NavLocation goal);

// Finds the best chain that takes a link. Returns false if none can be cheaper than `limit`.
bool nf_hops_chain(Hops *hops, const Mesh *mesh, double limit, uint64_t *work);

// The entry of a shortcut, at which another search aims as it does at its goal.
typedef struct {
    Endpoint entry;
    double rest; // a lower bound from there to the goal, by this shortcut
} HopTarget;

// Lists the shortcuts that are on any chain cheaper than `limit`, by their rest. Returns how many there are.
uint32_t nf_hops_list_targets(Hops *hops, const Mesh *mesh, double limit, HopTarget targets[MAX_HOPS], uint64_t *work);

// The entry at which the chain's longest walk that has not been searched ends, or NONE if the chain is a path.
uint32_t nf_hops_next_walk(const Hops *hops);

// Keeps the path that a search found for the chain's walk to an entry. Returns false without memory.
bool nf_hops_keep(Hops *hops, uint32_t entry, const NavLocations *path);

static inline HopWalk *walk_to(const Hops *hops, uint32_t entry) {
    return &hops->walks.items[hops->before[entry] * hops->count + entry];
}

// Whether a path cheaper than `limit` could cross a wide link anywhere along its width.
bool nf_hops_may_cross_wide_link(const Hops *hops, const HopGround *ground, Point start, Point goal, double limit);

void nf_hops_free(Hops *hops);

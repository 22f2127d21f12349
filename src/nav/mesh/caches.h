// The tangent graph, the landmarks and the path index are caches of the baked tiles. They belong to the navmesh's
// `cached` mesh, which keeps the tiles that they were made for. While the baked mesh has those same tiles, it has the
// caches too. While a few tiles differ, searches allow for that (nav/search/openings.h), and while many do, searches
// do without the caches. So how they are used depends only on which tiles there are now.
#pragma once

#include "nav/mesh/navmesh.h"

static inline bool has_caches(const Navmesh *navmesh) {
    return navmesh->cached.landmarks || navmesh->cached.index;
}

// Drops any caches, and gives the cached mesh the baked mesh's tiles. Returns false without memory.
bool nf_caches_begin(const Memory *memory, Navmesh *navmesh);

// Call this once the cached mesh has been given its landmarks or index. If it has neither, it lets its tiles go.
void nf_caches_finish(const Memory *memory, Navmesh *navmesh);

// Both of those, with new landmarks between them. Returns false without memory, and may then have dropped the caches.
bool nf_caches_renew(const Memory *memory, Navmesh *navmesh);

// Builds a path index for the present tiles, first renewing the landmarks if they were made for others. Returns what
// nf_index_build does.
nfk_status nf_caches_add_index(const Memory *memory, Navmesh *navmesh);

// Lends the caches to the baked mesh if they hold, and takes them back if they do not.
void nf_caches_review(Navmesh *navmesh);

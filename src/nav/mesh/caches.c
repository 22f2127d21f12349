#include "nav/mesh/caches.h"

#include "nav/index/index.h"
#include "nav/search/landmarks.h"

#define MIN_POLYGONS 64    // a smaller mesh is searched in a microsecond or two anyway
#define MAX_VIEWS 15000000 // of a polygon from a pivot, for the tangent graph: about a second

void nf_caches_review(Navmesh *navmesh) {
    bool hold = navmesh->stale_places == 0;
    navmesh->baked.landmarks = hold ? navmesh->cached.landmarks : NULL;
    navmesh->baked.index = hold ? navmesh->cached.index : NULL;
}

static void drop_caches(const Memory *memory, Navmesh *navmesh) {
    nf_index_free(memory, &navmesh->cached);
    nf_landmarks_free(memory, &navmesh->cached);
    nf_tangents_free(memory, &navmesh->cached);
    nf_mesh_empty(memory, &navmesh->cached);
    navmesh->cached_hash = 0;
    navmesh->stale_places = 0;
    for (uint32_t slot = 0; slot < navmesh->places.slots.count; slot++)
        navmesh->stale_places += navmesh->baked.tiles.items[slot] != NULL;
    nf_caches_review(navmesh);
}

bool nf_caches_begin(const Memory *memory, Navmesh *navmesh) {
    Mesh copy;
    if (!nf_mesh_copy(memory, &navmesh->baked, &copy)) return false;
    drop_caches(memory, navmesh);
#define FREE(array) ARRAY_FREE(memory, &navmesh->cached.array);
    MESH_ARRAYS(FREE)
#undef FREE
    navmesh->cached = copy;
    navmesh->cached_hash = navmesh->hash;
    navmesh->stale_places = 0;
    return true;
}

void nf_caches_finish(const Memory *memory, Navmesh *navmesh) {
    if (!has_caches(navmesh)) drop_caches(memory, navmesh);
    for (uint32_t slot = 0; slot < navmesh->places.slots.count; slot++) {
        for (LiveTile *tile = navmesh->places.slots.items[slot].tiles; tile; tile = tile->next)
            nf_landmarks_match_tile(navmesh, tile);
    }
    nf_caches_review(navmesh);
}

// The tangent graph comes first, since it makes the landmarks quicker to measure. Returns false without memory.
static bool make_search_caches(const Memory *memory, Mesh *cached) {
    if (cached->live_polygons < MIN_POLYGONS) return true;
    return nf_tangents_build(memory, cached, (GraphLimits){MAX_PIVOTS, MAX_VIEWS, .head_start = 0.25}) !=
               NFK_NO_MEMORY &&
           nf_landmarks_place(memory, cached);
}

bool nf_caches_renew(const Memory *memory, Navmesh *navmesh) {
    if (!nf_caches_begin(memory, navmesh)) return false;
    bool placed = make_search_caches(memory, &navmesh->cached);
    nf_caches_finish(memory, navmesh);
    return placed;
}

nfk_status nf_caches_add_index(const Memory *memory, Navmesh *navmesh) {
    NF_ASSERT(!navmesh->baked.index);
    bool is_ready = navmesh->stale_places == 0 ||
                    (nf_caches_begin(memory, navmesh) && make_search_caches(memory, &navmesh->cached));
    nfk_status status = is_ready ? nf_index_build(memory, &navmesh->cached) : NFK_NO_MEMORY;
    nf_caches_finish(memory, navmesh);
    return status;
}

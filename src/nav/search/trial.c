// Carries a path from the cached mesh over to the live one. Obstacles only lengthen paths, so one that is still clear
// is still the shortest.
#include "nav/carve/carve.h"
#include "nav/query/walk.h"
#include "nav/search/search.h"

#define MAX_TILES 16 // round a leg; walking a longer leg is quicker than checking all its tiles

// The polygon that a walk ends in tells storeys apart.
static bool walks_to(const Mesh *mesh, NavLocation from, Point to, const Indices *polygons) {
    return nf_walk(mesh, &from, to) && lists_index(polygons, from.polygon);
}

// Whether a leg may cross a changed tile, and so must be walked to be sure that it is clear. On a 3D level every leg is
// walked, since a walk can stray to the wrong side of a ledge, which only later legs would show.
static bool must_be_walked(const Mesh *mesh, NavLocation from, NavLocation to) {
    if (mesh->carved_tiles == 0 && mesh->navmesh->stale_places == 0) return false;
    if (mesh->navmesh->uneven_tiles > 0) return true;
    uint32_t own = tile_of(mesh, from.polygon)->slot;
    if (own == tile_of(mesh, to.polygon)->slot) return differs_from_cached(mesh, own);
    Box tiles = nf_tiles_near(mesh, box_with((Box){from.at, from.at}, to.at));
    if ((tiles.high.x - tiles.low.x + 1) * (tiles.high.z - tiles.low.z + 1) > MAX_TILES) return true;
    for (int32_t row = tiles.low.z; row <= tiles.high.z; row++) {
        for (int32_t column = tiles.low.x; column <= tiles.high.x; column++) {
            uint32_t slot = find_place(&mesh->navmesh->places, (Point){column, row});
            if (slot != NONE && differs_from_cached(mesh, slot)) return true;
        }
    }
    return false;
}

// Whether the trial's leg to one of its points is clear. If that point is a bend, it is moved to the live mesh.
static bool carry_leg_over(Search *search, uint32_t point) {
    const Mesh *mesh = search->mesh;
    NavLocation from = search->trial.items[point - 1];
    NavLocation *to = &search->trial.items[point];
    bool must_walk = must_be_walked(mesh, from, *to);
    if (point + 1 == search->trial.count) return !must_walk || walks_to(mesh, from, to->at, &search->goal_polygons);
    if (must_walk && !nf_walk(mesh, &from, to->at)) return false;
    to->polygon = must_walk ? from.polygon : same_polygon_in(mesh, to->polygon);
    return true;
}

bool nf_carry_trial_over(Search *search) {
    NavLocations trial = search->trial;
    for (uint32_t i = 1; i < trial.count; i++) {
        if (carry_leg_over(search, i)) continue;
        search->blocked_from = trial.items[i - 1].at;
        search->blocked_to = trial.items[i].at;
        return false;
    }
    search->path.count = search->trial.count = 0;
    search->out_of_memory |= !ARRAY_APPEND(search->memory, &search->path, trial.items, trial.count);
    return true;
}

// The index within a search. It knows only the baked mesh; but obstacles only lengthen paths, so a path of its that is
// still clear is still the shortest.
#include "nav/search.h"
#include "nav/walk.h"

#define READS_PER_WORK 16 // windows and labels that take about as long to read as a polygon does to search

// The polygon that a walk ends in tells storeys apart.
static bool walks_to(const Mesh *mesh, Spot from, Point to, const Indices *polygons) {
    return nf_walk(mesh, &from, to) && lists_index(polygons, from.polygon);
}

static nfk_status find_baked_path(Search *search, Spot start, Spot goal) {
    const Mesh *baked = baked_mesh(search->mesh);
    IndexLookup *lookup = &search->lookup;
    if (!nf_polygons_at(search->memory, baked, goal, &lookup->goal.polygons)) return NFK_NO_MEMORY;
    if (walks_to(baked, start, goal.at, &lookup->goal.polygons)) {
        return ARRAY_APPEND(search->memory, &search->path, ((Spot[]){start, goal}), 2) ? NFK_OK : NFK_NO_MEMORY;
    }
    if (!nf_polygons_at(search->memory, baked, start, &lookup->start.polygons)) return NFK_NO_MEMORY;
    nfk_status status = nf_index_look_up(search->memory, lookup, baked, start, goal, &search->path);
    search->work += lookup->reads / READS_PER_WORK;
    return status;
}

static double length_of(const Spots *path) {
    double units = 0;
    for (uint32_t i = 1; i < path->count; i++) units += units_between(path->items[i - 1].at, path->items[i].at);
    return units;
}

// Turns a path on the baked mesh into one on the live mesh, if it is clear.
static bool carry_over(Search *search) {
    const Mesh *mesh = search->mesh;
    Spot *last = &search->path.items[search->path.count - 1];
    search->path.items[0] = search->start;
    for (Spot *spot = search->path.items + 1; spot < last; spot++) {
        if (mesh->carved_tiles > 0) {
            Point corner = spot->at;
            *spot = spot[-1];
            if (!nf_walk(mesh, spot, corner)) return false;
        } else if (mesh->baked) {
            spot->polygon = polygon_at_home(mesh, mesh->baked->homes.items[spot->polygon]);
        }
    }
    *last = goal_spot(search);
    return mesh->carved_tiles == 0 || walks_to(mesh, last[-1], last->at, &search->goal_polygons);
}

nfk_status nf_search_by_index(Search *search) {
    Spot start;
    Spot goal = goal_spot(search);
    search->work++;
    if (!nf_baked_spot(search->mesh, search->start, &start) || !nf_baked_spot(search->mesh, goal, &goal)) {
        return NFK_BLOCKED;
    }
    nfk_status status = find_baked_path(search, start, goal);
    if (status != NFK_OK) return status == NFK_NO_MEMORY ? status : NFK_BLOCKED;
    if (search->best_cost < HUGE_VAL && length_of(&search->path) >= search->best_cost) return NFK_UNREACHABLE;
    return carry_over(search) ? NFK_OK : NFK_BLOCKED;
}

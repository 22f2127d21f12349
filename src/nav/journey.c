#include "nav/journey.h"

void nf_journey_init(Journey *journey, const Memory *memory) {
    *journey = (Journey){.atlas.memory = memory, .search.memory = memory};
}

void nf_journey_begin(Journey *journey, const Ways *ways, Spot start, Spot goal) {
    Portals *portals = &journey->portals;
    journey->opening_work = 0;
    journey->legs.count = portals->useful = 0;
    journey->out_of_memory =
        ways->links->count > 0 && !nf_portals_open(portals, &journey->atlas, ways, goal, &journey->opening_work);
    if (portals->useful > 0) {
        nf_portals_aim(portals, goal.at, 1, &journey->opening_work);
        nf_search_begin_linked(&journey->search, ways->mesh, start, goal, portals);
    } else {
        nf_search_begin(&journey->search, ways->mesh, start, goal);
    }
    journey->work = journey->opening_work;
}

// The path has a point for each root, and then the goal. A root's parent is always an earlier one.
static bool mark_legs(Journey *journey) {
    const Search *search = &journey->search;
    const Portals *portals = &journey->portals;
    if (!ARRAY_RESIZE(search->memory, &journey->legs, search->path.count)) return false;
    uint32_t point = search->path.count - 2;
    uint32_t hop = portals->hops.count;
    for (uint32_t root = search->last_root; root != 0; root = search->roots.items[root].parent, point--) {
        while (hop > 0 && portals->hops.items[hop - 1].root > root) hop--;
        if (hop == 0 || portals->hops.items[hop - 1].root != root) continue;
        const Arc *arc = &portals->map->arcs.items[portals->hops.items[hop - 1].arc];
        journey->legs.items[point] = (Leg){arc->link, to_metres(arc->cost)};
    }
    return true;
}

static void drop_straight_bends(Journey *journey) {
    Spot *spots = journey->search.path.items;
    Leg *legs = journey->legs.items;
    uint32_t count = journey->search.path.count;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        bool is_walked = i + 1 < count && !legs[kept - 1].link.id && !legs[i].link.id;
        if (is_walked && nf_is_straight(spots[kept - 1].at, spots[i].at, spots[i + 1].at)) continue;
        spots[kept] = spots[i];
        legs[kept++] = legs[i];
    }
    journey->search.path.count = journey->legs.count = kept;
}

nfk_status nf_journey_run(Journey *journey, const Ways *ways, uint64_t work_limit) {
    Search *search = &journey->search;
    if (journey->out_of_memory) return NFK_NO_MEMORY;
    if (search->portals) search->portals->map = nf_atlas_map(&journey->atlas, ways); // it may have moved in memory
    uint64_t opening = journey->opening_work;
    nfk_status status = nf_search_run(search, ways->mesh, work_limit > opening ? work_limit - opening : 0);
    journey->work = opening + search->work;
    if (status != NFK_OK || !search->portals) return status;
    if (!mark_legs(journey)) return NFK_NO_MEMORY;
    drop_straight_bends(journey);
    return NFK_OK;
}

void nf_journey_free(Journey *journey) {
    nf_portals_free(journey->search.memory, &journey->portals);
    ARRAY_FREE(journey->search.memory, &journey->legs);
    nf_search_free(&journey->search);
    nf_atlas_free(&journey->atlas);
}

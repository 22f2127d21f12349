#include "nav/portals.h"

#define NO_USE (-1.0)
#define ROUNDING 1e-3 // lattice units: a link that saves less than this is no shortcut, and a way no better

// The least that the ground between two points could cost.
static double least_between(const Portals *portals, Point a, Point b) {
    return portals->cheapest * units_between(a, b);
}

bool nf_portals_open(Portals *portals, Atlas *atlas, const Ways *ways, Spot goal, uint64_t *work) {
    if (!nf_atlas_flood(atlas, ways, goal, FLOOD_TO, work)) return false;
    const LinkMap *map = portals->map = nf_atlas_map(atlas, ways);
    if (!ARRAY_RESIZE(atlas->memory, &portals->reached, map->arcs.count) ||
        !ARRAY_RESERVE(atlas->memory, &portals->shortcuts, map->arcs.count)) {
        return false;
    }
    portals->useful = portals->hops.count = 0;
    for (uint32_t i = 0; i < map->arcs.count; i++) {
        const Arc *arc = &map->arcs.items[i];
        bool is_useful = arc_admits(arc, ways->team) && atlas->islands.items[island_of(ways->mesh, arc->ends[1])];
        portals->reached.items[i] = is_useful ? HUGE_VAL : NO_USE;
        portals->useful += is_useful;
    }
    return true;
}

static void list_shortcuts(Portals *portals) {
    portals->shortcuts.count = 0;
    portals->thrift = 1;
    for (uint32_t i = 0; i < portals->map->arcs.count; i++) {
        const Arc *arc = &portals->map->arcs.items[i];
        double straight = least_between(portals, arc->ends[0].at, arc->ends[1].at);
        if (portals->reached.items[i] == NO_USE || arc->cost + ROUNDING >= straight) continue;
        portals->thrift = lesser(portals->thrift, arc->cost / straight);
        double rest = arc->cost + least_between(portals, arc->ends[1].at, portals->goal);
        portals->shortcuts.items[portals->shortcuts.count++] = (Shortcut){i, rest};
    }
}

// As if there were no walls: straight to the goal, or straight to a beacon.
static double by_beacons(const Portals *portals, Point from) {
    double least = least_between(portals, from, portals->goal);
    for (const Beacon *beacon = portals->beacons; beacon < portals->beacons + portals->beacon_count; beacon++) {
        least = lesser(least, least_between(portals, from, beacon->at) + beacon->rest);
    }
    return least;
}

// Takes the shortcut with the least rest off the list, among those that improve on the beacons.
static bool take_beacon(Portals *portals, Beacon *beacon) {
    Shortcut *shortcuts = portals->shortcuts.items;
    uint32_t best = NONE;
    beacon->rest = HUGE_VAL;
    for (uint32_t i = 0; i < portals->shortcuts.count; i++) {
        Point entry = portals->map->arcs.items[shortcuts[i].arc].ends[0].at;
        if (shortcuts[i].rest >= beacon->rest || shortcuts[i].rest >= by_beacons(portals, entry)) continue;
        *beacon = (Beacon){entry, shortcuts[i].rest};
        best = i;
    }
    if (best != NONE) shortcuts[best] = shortcuts[--portals->shortcuts.count];
    return best != NONE;
}

// The first rounds of Dijkstra's algorithm, backwards from the goal over the shortcuts.
void nf_portals_aim(Portals *portals, Point goal, double cheapest, uint64_t *work) {
    portals->goal = goal;
    portals->cheapest = cheapest;
    list_shortcuts(portals);
    portals->beacon_count = 0;
    Beacon beacon;
    while (take_beacon(portals, &beacon) && portals->beacon_count < MOST_BEACONS) {
        portals->beacons[portals->beacon_count++] = beacon;
        for (uint32_t i = 0; i < portals->shortcuts.count; i++) {
            Shortcut *shortcut = &portals->shortcuts.items[i];
            const Arc *arc = &portals->map->arcs.items[shortcut->arc];
            double rest = arc->cost + least_between(portals, arc->ends[1].at, beacon.at) + beacon.rest;
            shortcut->rest = lesser(shortcut->rest, rest);
        }
        *work += portals->shortcuts.count / ARCS_A_WORK;
    }
    portals->floor = beacon.rest;
}

double nf_portals_bound(const Portals *portals, Point from) {
    return greater(lesser(by_beacons(portals, from), portals->floor),
                   portals->thrift * least_between(portals, from, portals->goal));
}

double nf_portals_bound_cone(const Search *search, Cone cone, double direct) {
    const Portals *portals = search->portals;
    Point from = search->roots.items[cone.root].at;
    double least = lesser(direct, portals->floor);
    for (const Beacon *beacon = portals->beacons; beacon < portals->beacons + portals->beacon_count; beacon++) {
        if (units_between(from, beacon->at) + beacon->rest >= least) continue;
        least = lesser(least, nf_length_through(search, cone, beacon->at) + beacon->rest);
    }
    return greater(least, portals->thrift * direct);
}

static bool add_end(Search *search, Spot end, uint32_t parent, double cost) {
    Root root = {
        .at = end.at,
        .corner = search->mesh->polygons.items[end.polygon].first_corner, // only its polygon is asked for
        .parent = parent,
        .pivot = NONE,
        .cost = cost,
        .least = cost + nf_portals_bound(search->portals, end.at),
        .straight = cost + units_between(end.at, search->goal),
    };
    return ARRAY_PUSH(search->memory, &search->roots, root);
}

static void take_link(Search *search, uint32_t root, uint32_t index) {
    Portals *portals = search->portals;
    const Arc *arc = &portals->map->arcs.items[index];
    double cost = search->roots.items[root].cost + units_between(search->roots.items[root].at, arc->ends[0].at);
    if (cost + arc->cost + ROUNDING >= portals->reached.items[index]) return;
    portals->reached.items[index] = cost + arc->cost;
    uint32_t entry = search->roots.count;
    if (ARRAY_PUSH(search->memory, &portals->hops, (Hop){entry, index}) && add_end(search, arc->ends[0], root, cost) &&
        add_end(search, arc->ends[1], entry, cost + arc->cost)) {
        nf_polyanya_shine(search, entry + 1);
    } else {
        search->out_of_memory = true;
    }
}

void nf_portals_light(Search *search, Cone cone, uint32_t polygon) {
    const LinkMap *map = search->portals->map;
    Point from = search->roots.items[cone.root].at;
    uint32_t looked = 0;
    const ArcEntry *entry = first_arc_at(&map->by_polygon, polygon);
    for (; entry; entry = next_arc_at(&map->by_polygon, entry), looked++) {
        Point way = offset(from, map->arcs.items[entry->arc].ends[0].at);
        bool is_lit = exact_cross(cone.right, way) >= 0 && exact_cross(cone.left, way) <= 0;
        if (is_lit) take_link(search, cone.root, entry->arc);
    }
    search->work += looked / ARCS_A_WORK;
}

void nf_portals_free(const Memory *memory, Portals *portals) {
    ARRAY_FREE(memory, &portals->reached);
    ARRAY_FREE(memory, &portals->shortcuts);
    ARRAY_FREE(memory, &portals->hops);
}

#include "nav/search/hops.h"

#define ROUNDING 1e-3 // lattice units: a smaller saving makes neither a shortcut nor a better path
#define UNKNOWN (-1.0)

static bool is_shortcut(const HopGround *ground, uint32_t index) {
    const Arc *arc = &ground->map->laid.arcs.items[index];
    const ArcSurvey *survey = &ground->survey->arcs.items[index];
    return (!survey->is_walkable || arc->cost + ROUNDING < survey->span * ground->cheapest) &&
           arc_admits(arc, ground->team);
}

bool nf_hops_find_shortcuts(Hops *hops, const HopGround *ground, uint64_t *work) {
    bool has_any = false;
    hops->min_cost_ratio = 1;
    for (uint32_t i = 0; i < ground->map->laid.arcs.count; i++) {
        if (!is_shortcut(ground, i)) continue;
        double cost = ground->map->laid.arcs.items[i].cost;
        double on_foot = ground->survey->arcs.items[i].span * ground->cheapest;
        if (cost < hops->min_cost_ratio * on_foot) hops->min_cost_ratio = cost / on_foot;
        has_any = true;
    }
    *work += ground->map->laid.arcs.count / ARCS_PER_WORK;
    return has_any;
}

bool nf_hops_choose(Hops *hops, const HopGround *ground, Point start, Point goal, double limit, uint64_t *work) {
    hops->count = TRIP_END + 1;
    *work += ground->map->laid.arcs.count / ARCS_PER_WORK;
    for (uint32_t i = 0; i < ground->map->laid.arcs.count; i++) {
        if (!is_shortcut(ground, i)) continue;
        const Arc *arc = &ground->map->laid.arcs.items[i];
        HopArc hop = {i, arc->cost / ground->cheapest, hops->min_cost_ratio * units_between(arc->ends[1].at, goal)};
        if (hops->min_cost_ratio * units_between(start, arc->ends[0].at) + hop.cost + hop.rest >= limit) continue;
        if (hops->count > MAX_HOPS) return false;
        hops->arcs[hops->count++] = hop;
    }
    return true;
}

bool nf_hops_begin(Hops *hops, const HopGround *ground, NavLocation start, NavLocation goal) {
    if (!ARRAY_RESERVE(hops->memory, &hops->walks, (MAX_HOPS + 1) * (MAX_HOPS + 1))) return false;
    hops->points.count = 0;
    hops->walks.count = hops->count * hops->count;
    for (uint32_t i = 0; i < hops->walks.count; i++) hops->walks.items[i] = (HopWalk){.length = UNKNOWN};
    hops->walks.items[TRIP_END].length = HUGE_VAL; // a chain takes a link
    hops->arcs[TRIP_END] = (HopArc){.arc = NONE};
    hops->exits[TRIP_END] = nf_endpoint_at(ground->mesh, start);
    hops->entries[TRIP_END] = nf_endpoint_at(ground->mesh, goal);
    for (uint32_t i = TRIP_END + 1; i < hops->count; i++) {
        const Endpoint *ends = nf_survey_ends(ground->survey, ground->mesh, ground->map, hops->arcs[i].arc);
        hops->entries[i] = ends[0];
        hops->exits[i] = ends[1];
    }
    return true;
}

static double length_of_walk(Hops *hops, const Mesh *mesh, uint32_t exit, uint32_t entry) {
    HopWalk *walk = &hops->walks.items[exit * hops->count + entry];
    if (walk->length < 0) walk->length = nf_walk_bound(mesh, &hops->exits[exit], &hops->entries[entry]);
    return walk->length;
}

// A* over the arcs. They are so few that a scan serves as its queue.
bool nf_hops_chain(Hops *hops, const Mesh *mesh, double limit, uint64_t *work) {
    double costs[MAX_HOPS + 1]; // at each exit, and at the goal
    uint8_t open[MAX_HOPS + 1];
    uint32_t open_count = hops->count;
    for (uint32_t i = 0; i < hops->count; i++) {
        costs[i] = HUGE_VAL;
        open[i] = (uint8_t)i;
    }
    uint32_t from = TRIP_END;
    hops->cost = 0;
    do {
        uint32_t best = NONE;
        double least = limit - ROUNDING;
        for (uint32_t i = 0; i < open_count; i++) {
            uint32_t to = open[i];
            double cost = hops->cost + length_of_walk(hops, mesh, from, to) + hops->arcs[to].cost;
            if (cost < costs[to]) {
                costs[to] = cost;
                hops->before[to] = (uint8_t)from;
            }
            if (costs[to] + hops->arcs[to].rest >= least) continue;
            least = costs[to] + hops->arcs[to].rest;
            best = i;
        }
        *work += 1 + open_count / ARCS_PER_WORK;
        if (best == NONE) return false;
        from = open[best];
        hops->cost = costs[from];
        open[best] = open[--open_count];
    } while (from != TRIP_END);
    return true;
}

// Dijkstra's algorithm: bounds the cost from the start to each arc's exit, or backwards from each entry to the goal.
// Fills `order` with the arcs from the cheapest on.
static void spread_costs(Hops *hops, const Mesh *mesh, bool backwards, double *costs, uint8_t *order) {
    for (uint32_t i = 0; i < hops->count; i++) {
        costs[i] = i == TRIP_END ? 0 : HUGE_VAL;
        order[i] = (uint8_t)i;
    }
    for (uint32_t next = 1; next < hops->count; next++) {
        uint32_t last = order[next - 1];
        for (uint32_t i = next; i < hops->count; i++) {
            uint8_t arc = order[i];
            double walk = backwards ? length_of_walk(hops, mesh, arc, last) : length_of_walk(hops, mesh, last, arc);
            costs[arc] = min_of(costs[arc], costs[last] + walk + hops->arcs[arc].cost);
            if (costs[arc] >= costs[order[next]]) continue;
            order[i] = order[next];
            order[next] = arc;
        }
    }
}

uint32_t nf_hops_list_targets(Hops *hops, const Mesh *mesh, double limit, HopTarget targets[MAX_HOPS], uint64_t *work) {
    double from_start[MAX_HOPS + 1];
    double to_goal[MAX_HOPS + 1];
    uint8_t order[MAX_HOPS + 1];
    uint32_t count = 0;
    spread_costs(hops, mesh, false, from_start, order);
    spread_costs(hops, mesh, true, to_goal, order);
    for (uint32_t i = TRIP_END + 1; i < hops->count; i++) {
        uint32_t arc = order[i];
        if (from_start[arc] + to_goal[arc] - hops->arcs[arc].cost < limit)
            targets[count++] = (HopTarget){hops->entries[arc], to_goal[arc]};
    }
    *work += hops->count * hops->count / ARCS_PER_WORK;
    return count;
}

uint32_t nf_hops_next_walk(const Hops *hops) {
    uint32_t longest = NONE;
    uint32_t entry = TRIP_END;
    do {
        const HopWalk *walk = walk_to(hops, entry);
        if (walk->count == 0 && (longest == NONE || walk->length > walk_to(hops, longest)->length)) longest = entry;
        entry = hops->before[entry];
    } while (entry != TRIP_END);
    return longest;
}

bool nf_hops_keep(Hops *hops, uint32_t entry, const NavLocations *path) {
    *walk_to(hops, entry) = (HopWalk){nf_path_length(path), hops->points.count, path->count};
    return ARRAY_APPEND(hops->memory, &hops->points, path->items, path->count);
}

// Anywhere along the width is within ARC_SPACING of an arc, at each end.
bool nf_hops_may_cross_wide_link(const Hops *hops, const HopGround *ground, Point start, Point goal, double limit) {
    for (uint32_t i = 0; ground->map->laid.spans.count > 0 && i < ground->map->laid.arcs.count; i++) {
        const Arc *arc = &ground->map->laid.arcs.items[i];
        if (arc->span == NONE || !arc_admits(arc, ground->team)) continue;
        double around = units_between(start, arc->ends[0].at) + units_between(arc->ends[1].at, goal);
        double least = hops->min_cost_ratio * around + arc->cost / ground->cheapest;
        if (least < limit + 2 * ARC_SPACING * UNITS_PER_METRE) return true;
    }
    return false;
}

void nf_hops_free(Hops *hops) {
    ARRAY_FREE(hops->memory, &hops->walks);
    ARRAY_FREE(hops->memory, &hops->points);
}

// The first part of a path query: the shortest path, on foot and over links, as if all the ground cost the same.
//
// The path on foot comes first, since its length rules out most links. If few are left, hops.h chains them. If many
// are, or the chains take many searches, one search takes them all.
#include "nav/query/walk.h"
#include "nav/search/stages.h"

#define MAX_HOP_SEARCHES 24
#define STRAIGHT_WORK 2 // polygons that trying a straight walk counts for

static bool clear_legs(PathQuery *path_query) {
    path_query->legs.count = 0;
    return ARRAY_RESIZE(path_query->search.memory, &path_query->legs, path_query->search.path.count);
}

static void begin_on_foot(PathQuery *path_query, NavLocation start, NavLocation goal) {
    const HopGround *ground = &path_query->ground;
    const Openings *openings = ground->survey ? &ground->survey->openings : NULL;
    nf_search_begin_among(&path_query->search, ground->mesh, start, goal, openings);
    path_query->search.best_cost = path_query->cost_to_beat;
}

static nfk_status settle_for_kept(PathQuery *path_query, const QueryFilter *filter) {
    if (path_query->kept.count == 0) return NFK_UNREACHABLE;
    swap_with_kept(path_query);
    path_query->kept.count = 0;
    return nf_price_path(path_query, filter);
}

static nfk_status begin_linked(PathQuery *path_query, const QueryFilter *filter) {
    Search *search = &path_query->search;
    LinkSearch *link_search;
    TRY(nf_open_links(path_query, filter, path_query->start, path_query->goal, &link_search));
    enter_search(path_query, STAGE_LINKED);
    if (link_search) {
        nf_search_begin_linked(search, filter->mesh, path_query->start, path_query->goal, link_search);
    } else {
        begin_on_foot(path_query, path_query->start, path_query->goal);
    }
    search->best_cost = path_query->cost_to_beat;
    return NFK_OK;
}

// Marks the legs that are links. The path has a point for each root, and then the goal. A root's parent is always an
// earlier root, so the hops can be read backwards.
static void mark_links(PathQuery *path_query) {
    const Search *search = &path_query->search;
    const LinkSearch *link_search = &path_query->link_search;
    uint32_t point = search->path.count - 2;
    uint32_t hop = link_search->hops.count;
    for (uint32_t root = search->last_root; root != 0; root = search->roots.items[root].parent, point--) {
        while (hop > 0 && link_search->hops.items[hop - 1].root > root) hop--;
        if (hop == 0 || link_search->hops.items[hop - 1].root != root) continue;
        path_query->legs.items[point] = leg_over(path_query, link_search->hops.items[hop - 1].arc);
    }
}

static void drop_straight_bends(PathQuery *path_query) {
    NavLocation *locations = path_query->search.path.items;
    Leg *legs = path_query->legs.items;
    uint32_t count = path_query->search.path.count;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        bool is_walked = i + 1 < count && !legs[kept - 1].link.id && !legs[i].link.id;
        if (is_walked && nf_is_straight(locations[kept - 1].at, locations[i].at, locations[i + 1].at)) continue;
        locations[kept] = locations[i];
        legs[kept++] = legs[i];
    }
    path_query->search.path.count = path_query->legs.count = kept;
}

static nfk_status end_linked(PathQuery *path_query, const QueryFilter *filter) {
    if (!clear_legs(path_query)) return NFK_NO_MEMORY;
    if (path_query->search.link_search) {
        mark_links(path_query);
        drop_straight_bends(path_query);
    }
    return nf_price_path(path_query, filter);
}

// Joins the walks of the best chain into the result.
static nfk_status take_chain(PathQuery *path_query, const QueryFilter *filter) {
    const Hops *hops = &path_query->hops;
    NavLocations *path = &path_query->search.path;
    uint32_t entries[MAX_HOPS + 1] = {TRIP_END};
    uint32_t count = 1;
    for (uint32_t entry = hops->before[TRIP_END]; entry != TRIP_END; entry = hops->before[entry])
        entries[count++] = entry;
    path->count = path_query->legs.count = 0;
    while (count-- > 0) {
        const HopWalk *walk = walk_to(hops, entries[count]);
        if (!ARRAY_APPEND(hops->memory, path, &hops->points.items[walk->first], walk->count) ||
            !ARRAY_RESIZE(hops->memory, &path_query->legs, path->count)) {
            return NFK_NO_MEMORY;
        }
        if (count > 0) path_query->legs.items[path->count - 1] = leg_over(path_query, hops->arcs[entries[count]].arc);
    }
    return nf_price_path(path_query, filter);
}

static nfk_status begin_next_hop(PathQuery *path_query, const QueryFilter *filter) {
    Hops *hops = &path_query->hops;
    if (!nf_hops_chain(hops, filter->mesh, path_query->cost_to_beat, &path_query->work))
        return settle_for_kept(path_query, filter);
    uint32_t entry = path_query->hop_entry = nf_hops_next_walk(hops);
    if (entry == NONE) return take_chain(path_query, filter);
    if (path_query->hop_count++ == MAX_HOP_SEARCHES) return begin_linked(path_query, filter);
    enter_search(path_query, STAGE_HOP);
    begin_on_foot(path_query, hops->exits[hops->before[entry]].location, hops->entries[entry].location);
    return NFK_OK;
}

static bool choose_hops(PathQuery *path_query, double limit) {
    return nf_hops_choose(&path_query->hops, &path_query->ground, path_query->start.at, path_query->goal.at, limit,
                          &path_query->work);
}

// Looks for a path over links that beats the kept one.
static nfk_status try_links(PathQuery *path_query, const QueryFilter *filter) {
    if (!choose_hops(path_query, path_query->cost_to_beat)) return begin_linked(path_query, filter);
    if (path_query->hops.count == TRIP_END + 1) return settle_for_kept(path_query, filter);
    if (!nf_hops_begin(&path_query->hops, &path_query->ground, path_query->start, path_query->goal))
        return NFK_NO_MEMORY;
    path_query->hop_count = 0;
    return begin_next_hop(path_query, filter);
}

static nfk_status end_on_foot(PathQuery *path_query, const QueryFilter *filter) {
    if (!clear_legs(path_query)) return NFK_NO_MEMORY;
    if (!path_query->has_shortcuts) return nf_price_path(path_query, filter);
    path_query->cost_to_beat = nf_path_length(&path_query->search.path);
    swap_with_kept(path_query);
    return try_links(path_query, filter);
}

// The search found nothing under the cost to beat.
static nfk_status go_on_without_path(PathQuery *path_query, const QueryFilter *filter) {
    if (path_query->stage == STAGE_ON_FOOT && path_query->has_shortcuts) return try_links(path_query, filter);
    if (path_query->stage != STAGE_HOP) return settle_for_kept(path_query, filter);
    walk_to(&path_query->hops, path_query->hop_entry)->length = HUGE_VAL;
    return begin_next_hop(path_query, filter);
}

static bool walks_straight(PathQuery *path_query, const QueryFilter *filter) {
    if (!filter->may_be_straight || path_query->barrier_count > 0) return false;
    NavLocation end = path_query->start;
    path_query->work += STRAIGHT_WORK;
    return units_between(end.at, path_query->goal.at) < path_query->cost_to_beat &&
           nf_walk(filter->mesh, &end, path_query->goal.at) && end.polygon == path_query->goal.polygon;
}

static nfk_status take_straight_walk(PathQuery *path_query, const QueryFilter *filter) {
    const NavLocation ends[] = {path_query->start, path_query->goal};
    if (!ARRAY_APPEND(path_query->search.memory, &path_query->search.path, ends, COUNT_OF(ends))) return NFK_NO_MEMORY;
    return end_on_foot(path_query, filter);
}

nfk_status nf_shortest_begin(PathQuery *path_query, const QueryFilter *filter) {
    NavLocation start = path_query->start;
    NavLocation goal = path_query->goal;
    if (path_query->ground.map) {
        path_query->has_shortcuts = nf_hops_find_shortcuts(&path_query->hops, &path_query->ground, &path_query->work);
        if (path_query->barrier_count > 0) return begin_linked(path_query, filter); // any link may pass a barrier
        if (island_of(filter->mesh, start) != island_of(filter->mesh, goal)) return try_links(path_query, filter);
        // If even a straight path on foot would leave too many links, then finding that path gains nothing.
        bool has_many = path_query->has_shortcuts && path_query->ground.map->laid.arcs.count > MAX_HOPS;
        if (has_many && !choose_hops(path_query, units_between(start.at, goal.at)))
            return begin_linked(path_query, filter);
    }
    if (walks_straight(path_query, filter)) return take_straight_walk(path_query, filter);
    enter_search(path_query, STAGE_ON_FOOT);
    begin_on_foot(path_query, start, goal);
    return NFK_OK;
}

nfk_status nf_shortest_run(PathQuery *path_query, const QueryFilter *filter, uint64_t work_limit) {
    Search *search = &path_query->search;
    search->barriers = path_query->barriers;
    search->barrier_count = path_query->barrier_count;
    nfk_status status = nf_search_run(search, filter->mesh, limit_for_search(path_query, work_limit));
    path_query->work = path_query->old_work + search->work;
    if (status == NFK_UNREACHABLE) return go_on_without_path(path_query, filter);
    if (status != NFK_OK) return status;
    if (path_query->stage == STAGE_ON_FOOT) return end_on_foot(path_query, filter);
    if (path_query->stage == STAGE_LINKED) return end_linked(path_query, filter);
    if (!nf_hops_keep(&path_query->hops, path_query->hop_entry, &search->path)) return NFK_NO_MEMORY;
    return begin_next_hop(path_query, filter);
}

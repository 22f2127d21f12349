#include "nav/search/search.h"

#include <string.h>

#define STRAIGHT_UNITS 3.0 // a smaller bend is only rounding, as where a slanted wall crosses the seam of a tile

bool nf_polygons_at(const Memory *memory, const Mesh *mesh, NavLocation location, Indices *polygons) {
    polygons->count = 0;
    bool stored = ARRAY_PUSH(memory, polygons, location.polygon);
    for (uint32_t i = 0; i < polygons->count; i++) {
        const HalfEdge *end = edges_end(mesh, polygons->items[i]);
        for (const HalfEdge *edge = edges_of(mesh, polygons->items[i]); edge < end; edge++) {
            if (edge->twin == NONE || side(edge->at, edge_end(mesh, edge), location.at) != 0) continue;
            if (!is_between(edge->at, edge_end(mesh, edge), location.at)) continue;
            uint32_t across = polygon_across(mesh, edge);
            if (!lists_index(polygons, across)) stored &= ARRAY_PUSH(memory, polygons, across);
        }
    }
    return stored;
}

bool nf_is_straight(Point before, Point at, Point after) {
    return is_between(before, after, at) &&
           fabs((double)side(before, after, at)) <= STRAIGHT_UNITS * units_between(before, after);
}

double nf_path_length(const NavLocations *path) {
    double units = 0;
    for (uint32_t i = 1; i < path->count; i++) units += units_between(path->items[i - 1].at, path->items[i].at);
    return units;
}

static void drop_straight_bends(NavLocations *path) {
    NF_ASSERT(path->count >= 2);
    NavLocation *locations = path->items;
    uint32_t kept = 1;
    for (uint32_t i = 1; i + 1 < path->count; i++) {
        if (!nf_is_straight(locations[kept - 1].at, locations[i].at, locations[i + 1].at))
            locations[kept++] = locations[i];
    }
    locations[kept] = locations[path->count - 1];
    path->count = kept + 1;
}

// Completes `path`: puts the start and the roots before any rest that the index gave, and the goal at the end.
static bool trace_roots(Search *search) {
    const Root *roots = search->roots.items;
    NavLocations *path = &search->path;
    if (path->count == 0 && !ARRAY_RESIZE(search->memory, path, 2)) return false;
    uint32_t rest = path->count - 1;
    uint32_t before = 1;
    for (uint32_t root = search->last_root; root != 0; root = roots[root].parent) before++;
    if (!ARRAY_RESIZE(search->memory, path, before + rest)) return false;
    NavLocation *location = memmove(&path->items[before], &path->items[1], rest * sizeof *location);
    location[rest - 1] = goal_location(search);
    for (uint32_t root = search->last_root; root != 0; root = roots[root].parent)
        *--location = root_location(search, root);
    *--location = search->start;
    return true;
}

static void reset(Search *search, const Mesh *mesh, NavLocation start) {
    NF_ASSERT(has_polygon(mesh, start.polygon));
    search->mesh = mesh;
    search->start = start;
    search->goal_polygons.count = search->path.count = 0;
    search->has_goal_bounds = search->has_tight_bounds = search->is_in_doubt = false;
    search->asks_caches = search->consults_index = search->out_of_memory = false;
    search->tangents = NULL;
    search->reached = NULL;
    search->link_search = NULL;
    search->barrier_count = 0;
    search->best_cost = HUGE_VAL;
    search->baked_length = 0;
    search->work = 0;
}

static bool may_use_caches(const Search *search) {
    return search->is_in_doubt || !has_new_ground(search->mesh);
}

static void find_goal_bounds(Search *search, NavLocation goal) {
    search->has_goal_bounds = nf_cached_bounds(search->mesh, goal, &search->goal_bounds);
    if (search->has_goal_bounds) search->landmarks = *cached_mesh(search->mesh)->landmarks;
}

static void begin_searching(Search *search, NavLocation goal) {
    if (may_use_caches(search)) find_goal_bounds(search, goal);
    search->is_in_doubt &= search->has_goal_bounds;
    nf_polyanya_begin(search);
}

void nf_search_begin_among(Search *search, const Mesh *mesh, NavLocation start, NavLocation goal,
                           const Openings *openings) {
    reset(search, mesh, start);
    search->goal = goal.at;
    nf_find_touched(search, goal, &search->goal_polygons);
    search->is_in_doubt = has_new_ground(mesh) && openings && openings->are_known;
    if (search->is_in_doubt) search->doubt = nf_doubt_between(openings, mesh, start, goal);
    const Mesh *cached = cached_mesh(mesh);
    search->asks_caches =
        (cached->index || (cached->tangents && cached->landmarks)) && may_use_caches(search) && !search->out_of_memory;
    if (!search->asks_caches) begin_searching(search, goal);
}

void nf_search_begin(Search *search, const Mesh *mesh, NavLocation start, NavLocation goal) {
    nf_search_begin_among(search, mesh, start, goal, NULL);
}

void nf_search_begin_linked(Search *search, const Mesh *mesh, NavLocation start, NavLocation goal,
                            LinkSearch *link_search) {
    reset(search, mesh, start);
    search->goal = goal.at;
    search->link_search = link_search;
    nf_find_touched(search, goal, &search->goal_polygons);
    nf_polyanya_begin(search);
}

void nf_search_begin_flood(Search *search, const Mesh *mesh, NavLocation start, double *reached) {
    reset(search, mesh, start);
    search->goal = start.at;
    search->reached = reached;
    search->tangents = mesh->tangents;
    nf_polyanya_begin(search);
}

static nfk_status run_polyanya(Search *search, uint64_t work_limit) {
    if (!nf_polyanya_run(search, work_limit)) return NFK_OUT_OF_BUDGET;
    if (search->out_of_memory) return NFK_NO_MEMORY;
    if (search->last_root == NONE) return NFK_UNREACHABLE;
    return trace_roots(search) ? NFK_OK : NFK_NO_MEMORY;
}

static void move_to(Search *search, const Mesh *mesh, NavLocation start, NavLocation goal) {
    search->mesh = mesh;
    search->start = start;
    search->goal = goal.at;
    nf_find_touched(search, goal, &search->goal_polygons);
}

// Returns false if the cached mesh has no path between the ends.
static bool begin_on_tangents(Search *search) {
    const Mesh *cached = cached_mesh(search->mesh);
    NavLocation start;
    NavLocation goal;
    search->live_start = search->start;
    search->live_goal = goal_location(search);
    search->live_limit = search->best_cost;
    if (!nf_cached_location(search->mesh, search->live_start, &start) ||
        !nf_cached_location(search->mesh, search->live_goal, &goal) ||
        island_of(cached, start) != island_of(cached, goal)) {
        return false;
    }
    move_to(search, cached, start, goal);
    search->tangents = cached->tangents;
    find_goal_bounds(search, goal);
    nf_polyanya_begin(search);
    return true;
}

// Comes back to the live mesh with the graph's answer.
static nfk_status end_on_tangents(Search *search, const Mesh *live, nfk_status status) {
    NavLocations found = search->path;
    search->path = search->trial;
    search->trial = found;
    search->path.count = 0;
    search->tangents = NULL;
    search->has_goal_bounds = search->has_tight_bounds = false;
    search->best_cost = search->live_limit;
    move_to(search, live, search->live_start, search->live_goal);
    if (status == NFK_OK) {
        found.items[0] = search->live_start;
        found.items[found.count - 1] = search->live_goal;
        if (!nf_carry_trial_over(search)) status = NFK_BLOCKED;
    }
    if (search->out_of_memory) return NFK_NO_MEMORY;
    return status == NFK_UNREACHABLE && search->best_cost == HUGE_VAL ? NFK_BLOCKED : status;
}

// Returns NFK_BLOCKED if the live mesh must be searched after all.
static nfk_status ask_caches(Search *search, uint64_t work_limit) {
    const Mesh *live = search->mesh;
    if (!search->tangents) {
        if (search->work >= work_limit) return NFK_OUT_OF_BUDGET;
        if (search->barrier_count > 0) return NFK_BLOCKED;
        if (cached_mesh(live)->index) return nf_search_by_index(search);
        if (!begin_on_tangents(search)) return NFK_BLOCKED;
    }
    search->mesh = cached_mesh(live);
    nfk_status status = run_polyanya(search, work_limit);
    return status == NFK_OUT_OF_BUDGET ? status : end_on_tangents(search, live, status);
}

static nfk_status find_path(Search *search, uint64_t work_limit) {
    nfk_status status = NFK_BLOCKED;
    if (search->asks_caches) {
        status = ask_caches(search, work_limit);
        search->asks_caches = status == NFK_OUT_OF_BUDGET;
        if (status == NFK_BLOCKED) begin_searching(search, goal_location(search));
    }
    if (status == NFK_BLOCKED) status = run_polyanya(search, work_limit);
    if (status == NFK_OK && !search->link_search) drop_straight_bends(&search->path);
    return status;
}

// Searches again for a path that beats the one found, if any, with bounds that hold through the openings.
static void allow_for_openings(Search *search, bool has_path) {
    NavLocation goal = goal_location(search);
    search->is_in_doubt = false;
    search->has_tight_bounds = true;
    find_goal_bounds(search, goal);
    search->work += nf_tighten_landmark_bounds(search->mesh, goal, &search->goal_bounds);
    nf_allow_for_openings(&search->goal_bounds, &search->doubt.slack);
    nf_polyanya_begin(search);
    if (has_path) search->last_root = 0;
}

nfk_status nf_search_run(Search *search, const Mesh *mesh, uint64_t work_limit) {
    search->mesh = mesh;
    nfk_status status = find_path(search, work_limit);
    if (!search->is_in_doubt || (status != NFK_OK && status != NFK_UNREACHABLE)) return status;
    if (status == NFK_OK) search->best_cost = nf_path_length(&search->path);
    if (search->best_cost <= search->doubt.sure_length) return status;
    allow_for_openings(search, status == NFK_OK);
    return find_path(search, work_limit);
}

void nf_search_free(Search *search) {
    ARRAY_FREE(search->memory, &search->goal_polygons);
    ARRAY_FREE(search->memory, &search->goal_entrances);
    ARRAY_FREE(search->memory, &search->touched);
    ARRAY_FREE(search->memory, &search->lines);
    ARRAY_FREE(search->memory, &search->roots);
    ARRAY_FREE(search->memory, &search->best_root);
    ARRAY_FREE(search->memory, &search->open_nodes);
    ARRAY_FREE(search->memory, &search->open);
    ARRAY_FREE(search->memory, &search->ready);
    ARRAY_FREE(search->memory, &search->trial);
    ARRAY_FREE(search->memory, &search->path);
    nf_index_lookup_free(search->memory, &search->lookup);
}

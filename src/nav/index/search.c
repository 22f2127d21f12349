// How a search uses the path index. The index knows only the baked mesh, but obstacles only lengthen paths. So a path
// from the index that is still clear is still the shortest, and a blocked one is a lower bound. That holds from the
// start, and from each root of the search that follows.
//
// A root needs a whole lookup, not just its pivot's labels. Labels hold only the paths that are tangent to the pivot,
// and where an obstacle has pushed a path against a pivot, the baked mesh may have a shorter path that is not.
#include "nav/search/search.h"
#include "nav/query/walk.h"

#define READS_PER_WORK 16 // windows and labels that take about as long to read as a polygon does to search
#define ROUNDING 16.0     // lattice units: more than carving can shorten a path by

static bool sees_goal(const Search *search, NavLocation baked) {
    const LookupEnd *goal = &search->lookup.goal;
    return nf_walk(cached_mesh(search->mesh), &baked, goal->location.at) && lists_index(&goal->polygons, baked.polygon);
}

// Adds a lookup's reads to the search's work. Returns whether the lookup found a path.
static bool pay_for_lookup(Search *search, nfk_status status) {
    search->work += search->lookup.reads / READS_PER_WORK;
    search->out_of_memory |= status == NFK_NO_MEMORY;
    return status == NFK_OK;
}

// Fills `trial` with a meeting's path. Its ends are on the live mesh, and its bends on the baked one. Returns false
// without memory.
static bool trace_trial(Search *search, NavLocation from, Meeting meeting) {
    NavLocations *trial = &search->trial;
    if (!nf_index_trace(search->memory, cached_mesh(search->mesh), meeting, from, goal_location(search), trial)) {
        search->out_of_memory = true;
    }
    return !search->out_of_memory;
}

// False without memory.
static bool list_polygons(Search *search, LookupEnd *end) {
    search->out_of_memory |= !nf_polygons_at(search->memory, cached_mesh(search->mesh), end->location, &end->polygons);
    return !search->out_of_memory;
}

static bool find_first_trial(Search *search) {
    const Mesh *mesh = search->mesh;
    IndexLookup *lookup = &search->lookup;
    if (!nf_cached_location(mesh, search->start, &lookup->start.location) ||
        !nf_cached_location(mesh, goal_location(search), &lookup->goal.location) ||
        !list_polygons(search, &lookup->goal)) {
        return false;
    }
    nf_index_forget_goal(lookup);
    if (sees_goal(search, lookup->start.location)) return trace_trial(search, search->start, NO_MEETING);
    return list_polygons(search, &lookup->start) &&
           pay_for_lookup(search, nf_index_look_up(search->memory, lookup, cached_mesh(mesh))) &&
           trace_trial(search, search->start, lookup->meeting);
}

nfk_status nf_search_by_index(Search *search) {
    NF_ASSERT(cached_mesh(search->mesh)->index);
    search->work++;
    if (!find_first_trial(search)) return search->out_of_memory ? NFK_NO_MEMORY : NFK_BLOCKED;
    if (search->best_cost < HUGE_VAL && nf_path_length(&search->trial) >= search->best_cost) return NFK_UNREACHABLE;
    if (nf_carry_trial_over(search)) return search->out_of_memory ? NFK_NO_MEMORY : NFK_OK;
    if (has_new_ground(search->mesh)) return NFK_BLOCKED; // the index gives no bounds then
    search->baked_length = nf_path_length(&search->trial) - ROUNDING;
    search->consults_index = true;
    return NFK_BLOCKED;
}

// The next two only save work, so it does no harm that they cannot tell storeys apart.

static bool trial_passes(const Search *search, Point at) {
    for (uint32_t i = 0; i < search->trial.count; i++) {
        if (same_point(search->trial.items[i].at, at)) return true;
    }
    return false;
}

static bool trial_has_blocked_leg(const Search *search) {
    const NavLocation *locations = search->trial.items;
    for (uint32_t i = 1; i < search->trial.count; i++) {
        if (same_point(locations[i - 1].at, search->blocked_from) && same_point(locations[i].at, search->blocked_to))
            return true;
    }
    return false;
}

// Finds a root on the baked mesh. At a baked vertex, it takes the polygon from which a lookup is quickest.
static bool find_baked_root(const Search *search, uint32_t root, NavLocation *location) {
    const Mesh *baked = cached_mesh(search->mesh);
    uint32_t vertex = search->mesh->edges.items[search->roots.items[root].edge].vertex;
    if (!baked->landmarks || vertex == NONE)
        return nf_cached_location(search->mesh, root_location(search, root), location);
    *location = nf_index_quickest_location(baked, baked->landmarks->first_edges.items[vertex]);
    return true;
}

// Looks up a root's path to the goal on the baked mesh, and raises the root's bound to match. False if there is none.
static bool look_up_root(Search *search, uint32_t index) {
    Root *root = &search->roots.items[index];
    const Mesh *baked = cached_mesh(search->mesh);
    const LandmarkBounds *bounds = search->has_goal_bounds ? &search->goal_bounds : NULL;
    IndexLookup *lookup = &search->lookup;
    NavLocation from;
    search->work++;
    if (!find_baked_root(search, index, &from)) return false;
    root->way_on = NO_MEETING;
    if (root->bound <= root->straight + ROUNDING && sees_goal(search, from)) return true;
    if (!pay_for_lookup(search, nf_index_look_up_again(search->memory, lookup, baked, from, bounds))) return false;
    root->way_on = lookup->meeting;
    root->bound = max_of(root->bound, root->cost + nf_index_length_bound(baked, root->way_on) - ROUNDING);
    return true;
}

// Whether a root is settled: if its path on the baked mesh is clear, no other path through the root is shorter.
static bool finishes_from(Search *search, uint32_t index) {
    const Root *root = &search->roots.items[index];
    if (!trace_trial(search, root_location(search, index), root->way_on) || trial_has_blocked_leg(search)) return false;
    double whole = root->cost + nf_path_length(&search->trial);
    if (whole >= search->best_cost) return true;
    if (!nf_carry_trial_over(search)) return false;
    search->best_cost = whole;
    search->last_root = index;
    return true;
}

// Whether a root only follows the path last found blocked, so that a lookup would give the rest of that path.
static bool follows_trial(const Search *search, const Root *root) {
    return trial_passes(search, root->at) && trial_passes(search, search->roots.items[root->parent].at);
}

Advice nf_search_consult_index(Search *search, uint32_t root) {
    NF_ASSERT(search->consults_index && root > 0);
    Root *due = &search->roots.items[root];
    due->is_looked_up = due->is_looked_up || (!follows_trial(search, due) && look_up_root(search, root));
    if (!due->is_looked_up) return GO_ON;
    if (due->bound > search->level + ROUNDING) return WAIT;
    return finishes_from(search, root) ? SETTLED : GO_ON;
}

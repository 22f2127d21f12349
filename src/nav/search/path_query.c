#include "nav/search/path_query.h"

#include "nav/links/slide.h"
#include "nav/search/stages.h"

#define QUICK_TRIP 400 // metres; over longer trips the tangent graph takes more work than the coarse one

void nf_path_query_init(PathQuery *path_query, const Memory *memory) {
    *path_query = (PathQuery){
        .connectivity.memory = memory, .search.memory = memory, .hops.memory = memory, .weighted.memory = memory};
}

static double cost_to(const QueryFilter *filter, uint32_t terrain) {
    return filter->ignores_terrain ? 1 : terrain_cost(filter->dynamic, filter->profile, terrain);
}

// Finds the cheapest terrain on the mesh, and the weights of the others.
static void weigh_terrains(PathQuery *path_query, const QueryFilter *filter) {
    uint32_t terrains = filter->mesh->terrains;
    double cheapest = NFK_MAX_COST;
    for (uint32_t i = 0; terrains >> i; i++) {
        if (terrains >> i & 1) cheapest = min_of(cheapest, cost_to(filter, i));
    }
    path_query->ground.cheapest = cheapest;
    path_query->dear = 0;
    for (uint32_t i = 0; terrains >> i; i++) {
        if (!(terrains >> i & 1)) continue;
        path_query->weighted.weights[i] = cost_to(filter, i) / cheapest;
        if (path_query->weighted.weights[i] > 1) path_query->dear |= 1U << i;
    }
}

void nf_path_query_begin(PathQuery *path_query, const QueryFilter *filter, NavLocation start, NavLocation goal) {
    NF_ASSERT(filter->dynamic && filter->links && filter->team <= NFK_MAX_TEAM);
    weigh_terrains(path_query, filter);
    path_query->start = start;
    path_query->goal = goal;
    path_query->stage = STAGE_OPENING;
    path_query->cost_to_beat = path_query->max_cost = HUGE_VAL;
    path_query->kept.count = 0;
    path_query->work = 0;
    path_query->barrier_count = path_query->search.path.count = path_query->legs.count = 0;
    path_query->is_exact = path_query->has_shortcuts = false;
}

void nf_path_query_bar(PathQuery *path_query, const Barrier *barriers, uint32_t count) {
    path_query->barriers = barriers;
    path_query->barrier_count = count;
}

void nf_path_query_give_up_at(PathQuery *path_query, double metres) {
    if (path_query->stage != STAGE_OPENING) return;
    path_query->cost_to_beat = path_query->max_cost = metres * UNITS_PER_METRE / path_query->ground.cheapest;
}

// A change spoils the cached paths that pass it, so a trip should be short enough to meet one only every other time.
double nf_quick_trip(const Mesh *mesh) {
    const Mesh *cached = cached_mesh(mesh);
    if (!cached->tangents || !cached->landmarks) return 0;
    uint32_t changed = mesh->carved_tiles + mesh->navmesh->stale_places;
    uint32_t tiles = changed;
    for (uint32_t i = 0; i < NFK_MAX_TERRAINS; i++)
        tiles = mesh->terrain_tiles[i] > tiles ? mesh->terrain_tiles[i] : tiles;
    double tile_width = to_metres(1U << mesh->navmesh->settings.tile_bits);
    return changed == 0 ? QUICK_TRIP : min_of(QUICK_TRIP, tile_width / 2 * tiles / changed);
}

Leg nf_walked_leg(const PathQuery *path_query, const WalkCost *walked) {
    Leg leg = {.cost = path_query->ground.cheapest * to_metres(walked->cost)};
    for (uint32_t i = 0; path_query->dear >> i; i++) {
        if (path_query->dear >> i & 1 && path_query->weighted.weights[i] > walked->max_weight)
            leg.dearer |= (uint16_t)(1U << i);
    }
    return leg;
}

nfk_status nf_open_links(PathQuery *path_query, const QueryFilter *filter, NavLocation start, NavLocation goal,
                         LinkSearch **opened) {
    LinkSearch *link_search = &path_query->link_search;
    *opened = NULL;
    if (!path_query->ground.map) return NFK_OK;
    if (!nf_link_search_open(link_search, &path_query->connectivity, filter, goal, &path_query->work))
        return NFK_NO_MEMORY;
    if (link_search->useful == 0) return NFK_OK;
    nf_link_search_aim(link_search, start.at, goal.at, path_query->ground.cheapest, &path_query->work);
    *opened = link_search;
    return NFK_OK;
}

// The mesh, the map and the survey may have moved in memory since the last run. Returns false without memory.
static bool find_ground(PathQuery *path_query, const QueryFilter *filter) {
    HopGround *ground = &path_query->ground;
    *ground = (HopGround){.mesh = filter->mesh, .team = filter->team, .cheapest = ground->cheapest};
    bool has_openings = has_new_ground(filter->mesh) && cached_mesh(filter->mesh)->landmarks;
    bool is_linked = has_links(filter->links, filter->mesh);
    if (!is_linked && !path_query->dear && !has_openings) return true;
    const LinkMap *map = is_linked ? nf_connectivity_map(&path_query->connectivity, filter) : NULL;
    if (is_linked && !map) return false;
    ground->survey = nf_survey_of(path_query->search.memory, &path_query->surveys, filter, map);
    ground->map = path_query->link_search.map = filter->on_foot ? NULL : map;
    return ground->survey;
}

// A wide link is searched only at its arcs, so a path that could take one is only near the cheapest.
static void allow_for_wide_links(PathQuery *path_query, const QueryFilter *filter) {
    path_query->is_exact = path_query->is_exact &&
                           !nf_hops_may_cross_wide_link(&path_query->hops, &path_query->ground, path_query->start.at,
                                                        path_query->goal.at, path_query->least_cost);
    if (path_query->barrier_count == 0) nf_slide_crossings(path_query, filter);
}

static nfk_status finish(PathQuery *path_query, const QueryFilter *filter) {
    path_query->stage = STAGE_ENDED;
    if (path_query->ground.map && path_query->ground.map->laid.spans.count > 0)
        allow_for_wide_links(path_query, filter);
    if (path_query->max_cost == HUGE_VAL) return NFK_OK;
    double cost = 0;
    for (uint32_t i = 0; i < path_query->legs.count; i++) cost += units_of_leg(path_query, path_query->legs.items[i]);
    return cost <= path_query->max_cost ? NFK_OK : NFK_UNREACHABLE;
}

static nfk_status run_stage(PathQuery *path_query, const QueryFilter *filter, uint64_t work_limit) {
    switch (path_query->stage) {
    case STAGE_OPENING:
        if (path_query->barrier_count > 0 && path_query->dear) return nf_detour_begin_whole(path_query, filter);
        return nf_shortest_begin(path_query, filter);
    case STAGE_DETOUR: return nf_detour_run(path_query, filter, work_limit);
    case STAGE_FOUND: return finish(path_query, filter);
    default: return nf_shortest_run(path_query, filter, work_limit);
    }
}

nfk_status nf_path_query_run(PathQuery *path_query, const QueryFilter *filter, uint64_t work_limit) {
    if (path_query->stage == STAGE_ENDED) return path_query->status;
    nfk_status status = status_of_memory(find_ground(path_query, filter));
    while (status == NFK_OK && path_query->stage != STAGE_ENDED) status = run_stage(path_query, filter, work_limit);
    if (status != NFK_OUT_OF_BUDGET) path_query->stage = STAGE_ENDED;
    path_query->status = status;
    return status;
}

void nf_path_query_free(PathQuery *path_query) {
    const Memory *memory = path_query->search.memory;
    nf_link_search_free(memory, &path_query->link_search);
    nf_surveys_free(memory, &path_query->surveys);
    ARRAY_FREE(memory, &path_query->legs);
    ARRAY_FREE(memory, &path_query->targets);
    ARRAY_FREE(memory, &path_query->kept);
    ARRAY_FREE(memory, &path_query->kept_legs);
    ARRAY_FREE(memory, &path_query->refinement.bends);
    nf_hops_free(&path_query->hops);
    nf_weighted_free(&path_query->weighted);
    nf_search_free(&path_query->search);
    nf_connectivity_free(&path_query->connectivity);
}

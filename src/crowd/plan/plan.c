// The long search: the one exact search that may run on over several steps. It takes the requests that are too hard for
// the planners, and those that must keep clear of blockers.
#include "crowd/plan/plan.h"

#include "base/error.h"
#include "crowd/plan/request.h"

#define DETOUR_METRES 25 // that a way round blockers may add to twice the present one, before any bypass has failed

// Leads the agent past the end of the row that blocks it, and back to its route. That does not count as progress yet.
static nfk_status take_bypass(const CrowdStep *step, uint32_t slot) {
    static const Leg walks[BYPASS_POINTS] = {0};
    Walker *walker = &step->crowd->walkers.items[slot];
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Routes *routes = &step->crowd->routes;
    NavLocation path[BYPASS_POINTS] = {walker->location};
    NavLocation *end = &path[BYPASS_POINTS - 1];
    if (!nf_find_rejoining_location(routes, walker, mesh, end) || !nf_crowd_find_bypass(step, slot, path))
        return NFK_UNREACHABLE;
    uint32_t rejoin = nf_route_find(routes, &walker->route, point3_of(position_of(mesh, *end)));
    if (!nf_route_replace(step->context.memory, routes, &walker->route, mesh,
                          (Path){path, walks, .count = BYPASS_POINTS}, rejoin))
        return NFK_NO_MEMORY;
    walker->claim.scouted = UNSCOUTED;
    walker->progress.confined_steps = 0;
    walker->planning.need = NEED_NOTHING;
    return NFK_OK;
}

// Gives the request back to its walker, to ask again.
static void drop_request(Crowd *crowd) {
    Walker *walker = &crowd->walkers.items[crowd->request.slot];
    crowd->request.active = false;
    if (crowd->request.doubt == DOUBT_NONE) {
        walker->planning.need = NEED_PATH;
    } else {
        raise_doubt(walker, crowd->request.doubt);
    }
}

// Where there is no way round, an unbounded search would go through the whole level to learn that. The bound grows as
// the time between an agent's tries does, so it finds any way in a small part of the time that walking it takes.
static float longest_way_round(const Walker *walker, const PathRequest *request) {
    double present = max_of(distance_left(walker), to_metres(units_between(request->start.at, request->goal.at)));
    return (float)(2 * present + DETOUR_METRES * (1 + walker->progress.bypasses * walker->progress.bypasses));
}

nfk_status nf_crowd_open_search(const CrowdStep *step, uint32_t slot, uint64_t *work) {
    Crowd *crowd = step->crowd;
    const Walker *walker = &crowd->walkers.items[slot];
    NF_ASSERT(!crowd->request.active || crowd->request.doubt != DOUBT_NONE);
    if (crowd->request.active) drop_request(crowd);
    crowd->request.slot = slot;
    if (walker->planning.need == NEED_BYPASS && walker->progress.bypasses % 2 && !is_returning(walker)) {
        nfk_status status = take_bypass(step, slot);
        *work += status == NFK_OK ? REQUEST_WORK : 0;
        if (status != NFK_UNREACHABLE) return status;
    }
    RequestDraft draft;
    if (!nf_request_draft(step, &step->scratch->path_query.connectivity, slot, &draft, work)) return NFK_NO_MEMORY;
    if (draft.request.is_barred) {
        nf_crowd_raise_barriers(step, slot);
        draft.request.longest = longest_way_round(walker, &draft.request);
    }
    nf_request_accept(step, &draft);
    crowd->request = draft.request;
    step->scratch->search_is_current = false;
    return NFK_OK;
}

// Of a metre, on any terrain of the mesh.
static double dearest_cost(const QueryFilter *filter) {
    double dearest = 1;
    for (uint32_t i = 0; filter->mesh->terrains >> i; i++) {
        if (filter->mesh->terrains >> i & 1)
            dearest = max_of(dearest, terrain_cost(filter->dynamic, filter->profile, i));
    }
    return dearest;
}

nfk_status nf_crowd_advance_search(const CrowdStep *step, uint64_t allowance, uint64_t *work) {
    PathRequest *request = &step->crowd->request;
    NF_ASSERT(request->active && allowance > 0);
    PathQuery *path_query = &step->scratch->path_query;
    QueryFilter filter = nf_request_filter(step, request);
    if (!step->scratch->search_is_current) nf_path_query_begin(path_query, &filter, request->start, request->goal);
    nf_path_query_bar(path_query, step->crowd->blockers.barriers, request->is_barred ? step->crowd->blockers.count : 0);
    if (request->is_barred) nf_path_query_give_up_at(path_query, request->longest * dearest_cost(&filter));
    nfk_status status = nf_path_query_run(path_query, &filter, request->work + allowance);
    if (status == NFK_OK && !nf_request_take_path(step, request, path_found_by(path_query))) status = NFK_NO_MEMORY;
    step->scratch->search_is_current = status == NFK_OUT_OF_BUDGET;
    if (status == NFK_NO_MEMORY) return status;
    if (path_query->work > request->work) *work += path_query->work - request->work;
    request->work = path_query->work;
    request->active = status == NFK_OUT_OF_BUDGET;
    if (status == NFK_UNREACHABLE) nf_request_fail(step, request);
    return NFK_OK;
}

// The search keeps the budget that it has been given so far, so that an edit in every step cannot keep it from ending.
void nf_crowd_restart_search(const CrowdStep *step, bool has_ends) {
    const PathRequest *request = &step->crowd->request;
    NF_ASSERT(request->active);
    QueryFilter filter = nf_request_filter(step, request);
    uint64_t work = 0;
    step->scratch->search_is_current = false;
    if (!has_ends || nf_connectivity_reaches(&step->scratch->path_query.connectivity, &filter, request->start,
                                             request->goal, &work) != NFK_OK) {
        drop_request(step->crowd);
    }
}

nfk_status nf_crowd_plan_now(const CrowdStep *step, uint32_t slot) {
    uint64_t work = 0;
    NF_ASSERT(!step->crowd->request.active);
    step->crowd->walkers.items[slot].planning.need = NEED_PATH;
    TRY(nf_crowd_open_search(step, slot, &work));
    while (step->crowd->request.active) TRY(nf_crowd_advance_search(step, UINT32_MAX, &work));
    return NFK_OK;
}

// Serves walkers' needs for paths in turn, one search at a time, until the step's budget is spent.
#include "crowd/crowd.h"
#include "nav/locate.h"

#define REQUEST_WORK 8  // what finding the ends and storing the route count for, so that refusals are capped too
#define DETOUR_LENGTH 3 // metres past the hidden point at which a detour rejoins, so that it has no kink

static void report_no_path(Walker *walker, uint8_t cause) {
    if (!walker->falls_short) announce(walker, NFK_EVENT_NO_PATH, cause);
    walker->falls_short = true;
}

static void give_up(Crowd *crowd, Walker *walker) {
    nf_route_clear(&crowd->routes, &walker->route);
    walker->activity = NFK_ACTIVITY_NO_PATH;
}

static bool find_rejoining_spot(const Routes *routes, const Walker *walker, const Mesh *mesh, Spot *spot) {
    if (walker->route.ahead == NONE) return false;
    const Waypoint *point = &routes->points.items[walker->route.ahead];
    for (float from = point->left; point->next != NONE && from - point->left < DETOUR_LENGTH;) {
        point = &routes->points.items[point->next];
    }
    return nf_locate(mesh, metres_of3(point->place), 0.01, spot) && same_point(spot->at, point->place.at) &&
           island_of(mesh, *spot) == island_of(mesh, walker->spot);
}

static bool find_goal_spot(Walker *walker, const Mesh *mesh, double reach, Spot *spot, uint64_t *work) {
    bool on_mesh = nf_locate(mesh, walker->goal, reach, spot);
    if (on_mesh && island_of(mesh, *spot) == island_of(mesh, walker->spot)) {
        walker->falls_short = false;
        return true;
    }
    report_no_path(walker, on_mesh ? NFK_CAUSE_UNREACHABLE : NFK_CAUSE_OFF_MESH);
    bool goes_near = walker->gait.or_nearest || walker->errand.active;
    if (goes_near) *spot = nf_locate_reachable(mesh, walker->spot, walker->goal, work);
    return goes_near;
}

// Turns the need of the request's walker into a search, or answers it at once.
static void open_request(const CrowdStep *step, uint64_t *work) {
    Request *request = &step->crowd->request;
    Walker *walker = &step->crowd->walkers.items[request->slot];
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    *work += REQUEST_WORK;
    *request = (Request){.slot = request->slot, .start = walker->spot};
    request->is_detour =
        walker->need == NEED_DETOUR && find_rejoining_spot(&step->crowd->routes, walker, mesh, &request->goal);
    request->active =
        request->is_detour || find_goal_spot(walker, mesh, snap_reach(mesh->radius), &request->goal, work);
    walker->need = NEED_NOTHING;
    step->scratch->search_is_current = false;
    if (!request->active) give_up(step->crowd, walker);
}

static uint32_t find_on_route(const Routes *routes, Route route, Point3 place) {
    uint32_t index = route.ahead;
    for (; index != NONE; index = routes->points.items[index].next) {
        Point3 other = routes->points.items[index].place;
        if (same_point(other.at, place.at) && fabs(to_metres(other.y - place.y)) < 1) break;
    }
    return index;
}

static bool take_path(const CrowdStep *step, Walker *walker, const Mesh *mesh) {
    const Request *request = &step->crowd->request;
    Routes *routes = &step->crowd->routes;
    uint32_t rejoin = NONE;
    if (request->is_detour) {
        rejoin = find_on_route(routes, walker->route, point3_of(position_of(mesh, request->goal)));
        if (rejoin == NONE) return true; // it has passed that point meanwhile
    }
    Vec2 here = metres_of(walker->spot.at);
    double was_left = route_left(&walker->route, here);
    if (!nf_route_replace(step->memory, routes, &walker->route, mesh, &step->scratch->search.path, rejoin))
        return false;
    double left = route_left(&walker->route, here);
    walker->least_left = request->is_detour ? walker->least_left + left - was_left : left;
    walker->lost_sight = !same_point(request->start.at, walker->spot.at);
    bool is_for_this_order = !request->is_detour && walker->need != NEED_PATH;
    if (is_for_this_order && walker->activity != NFK_ACTIVITY_STUCK) walker->activity = NFK_ACTIVITY_WALKING;
    return true;
}

static nfk_status advance_request(const CrowdStep *step, uint64_t allowance, uint64_t *work) {
    Request *request = &step->crowd->request;
    Walker *walker = &step->crowd->walkers.items[request->slot];
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Search *search = &step->scratch->search;
    if (!step->scratch->search_is_current) nf_search_begin(search, mesh, request->start, request->goal);
    nfk_status status = nf_search_run(search, mesh, request->work + allowance);
    if (status == NFK_OK && !take_path(step, walker, mesh)) status = NFK_NO_MEMORY;
    step->scratch->search_is_current = status == NFK_OUT_OF_BUDGET;
    if (status == NFK_NO_MEMORY) return status;
    if (search->work > request->work) *work += search->work - request->work;
    request->work = search->work;
    request->active = status == NFK_OUT_OF_BUDGET;
    if (status == NFK_UNREACHABLE) {
        report_no_path(walker, NFK_CAUSE_UNREACHABLE);
        give_up(step->crowd, walker);
    }
    return NFK_OK;
}

nfk_status nf_crowd_plan(const CrowdStep *step, uint64_t budget, uint64_t *work) {
    Request *request = &step->crowd->request;
    const Walker *walkers = step->crowd->walkers.items;
    uint32_t count = step->crowd->walkers.count;
    for (uint32_t unseen = count; *work < budget && (request->active || unseen > 0);) {
        if (request->active) {
            nfk_status status = advance_request(step, budget - *work, work);
            if (status != NFK_OK || request->active) return status;
            continue;
        }
        request->slot = request->slot + 1 < count ? request->slot + 1 : 0;
        unseen--;
        if (walkers[request->slot].need != NEED_NOTHING) open_request(step, work);
    }
    return NFK_OK;
}

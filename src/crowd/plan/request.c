#include "crowd/plan/request.h"

#include "crowd/follow/rest.h"
#include "nav/query/locate.h"
#include "nav/query/walk.h"
#include "nav/stream/frontier.h"

#define CORNER_RADII 3     // by which a sharp corner may keep a follower farther from its leader
#define LONG_DETOUR 1.0    // metres: an agent that was pushed so far behind a wall may have a better way from there
#define FRESH_SECONDS 1    // without progress, within which a detour's length is not held against an agent
#define ON_GOAL 0.01       // metres
#define DETOUR_LENGTH 3.0F // metres past the hidden point at which a detour rejoins, so that it has no kink
#define BEARING_LENGTH 4   // metres along a path, at which its bearing is taken
#define WORTH_TURNING 0.8  // a path of less than this share of the route's length is taken even if it leads back

static void report_no_path(Walker *walker, uint8_t cause) {
    if (walker->order.falls_short != SHORT_OF_GOAL) set_pending_event(walker, NFK_EVENT_NO_PATH, cause);
    walker->order.falls_short = SHORT_OF_GOAL;
}

static void give_up(Crowd *crowd, Walker *walker) {
    nf_route_clear(&crowd->routes, &walker->route);
    walker->claim = (PassageClaim){0};
    walker->progress = (Progress){0};
    walker->flow = (Flow){0};
    walker->activity = NFK_ACTIVITY_NO_PATH;
    walker->planning.doubt = DOUBT_NONE;
    walker->planning.sketch_left = 0;
}

bool nf_find_rejoining_location(const Routes *routes, const Walker *walker, const Mesh *mesh, NavLocation *location) {
    if (walker->route.ahead == NONE) return false;
    const RoutePoint *point = &routes->points.items[walker->route.ahead];
    // A route that is not the shortest is rejoined at once, or the detour might go by the way that it shuns.
    bool is_roundabout = walker->planning.is_chosen || (walker->planning.avoids_blockers && !is_blocked(walker));
    double until = point->left - (is_roundabout ? 0.0F : DETOUR_LENGTH);
    if (nears_sketch(walker)) {
        double left = distance_left(walker);
        until = min_of(until, left - TRACED_LENGTH - walker->speed);
    }
    while (!ends_walk(point) && point->left > until) point = &routes->points.items[point->next];
    return nf_locate_route_point(mesh, point, location) &&
           island_of(mesh, *location) == island_of(mesh, walker->location);
}

QueryFilter nf_request_filter(const CrowdStep *step, const PathRequest *request) {
    const Walker *walker = &step->crowd->walkers.items[request->slot];
    return (QueryFilter){
        .mesh = &step->meshes->items[walker->mesh],
        .mesh_index = walker->mesh,
        .links = step->links,
        .team = walker->access.team,
        .dynamic = step->dynamic,
        .profile = walker->access.profile,
        .on_foot = request->is_detour || is_returning(walker),
    };
}

// An agent need not be able to stand on a goal that it only has to come near. A leader may be smaller than its
// follower, and stand in a corner.
static double goal_reach(const CrowdStep *step, const Walker *walker, const Mesh *mesh) {
    double stop_distance = walker->order.is_quiet ? 0 : move_settings_of(step->crowd, walker)->stop_distance;
    return max_of(snap_reach(mesh->radius), stop_distance) +
           (walker->order.leader.id ? CORNER_RADII * mesh->radius : 0);
}

static bool find_goal(const CrowdStep *step, LinkConnectivity *connectivity, RequestDraft *draft, uint64_t *work) {
    const Walker *walker = &step->crowd->walkers.items[draft->request.slot];
    QueryFilter filter = nf_request_filter(step, &draft->request);
    NavLocation *goal = &draft->request.goal;
    bool on_mesh = nf_locate(filter.mesh, goal_of(walker), snap_reach(filter.mesh->radius), goal) ||
                   nf_locate(filter.mesh, goal_of(walker), goal_reach(step, walker, filter.mesh), goal);
    nfk_status status =
        on_mesh ? nf_connectivity_reaches(connectivity, &filter, walker->location, *goal, work) : NFK_OFF_MESH;
    draft->request.active = status == NFK_OK;
    if (status == NFK_OK || status == NFK_NO_MEMORY) return status == NFK_OK;
    draft->shortfall = on_mesh ? NFK_CAUSE_UNREACHABLE : NFK_CAUSE_OFF_MESH;
    if (walker->order.falls_short != SHORT_OF_GOAL) {
        status = nf_way_may_come(connectivity, &filter, walker->location, walker->order.goal.at, on_mesh ? goal : NULL,
                                 work);
        if (status == NFK_NO_MEMORY) return false;
        draft->awaits_tiles = status == NFK_OK;
    }
    draft->request.active =
        draft->awaits_tiles || move_settings_of(step->crowd, walker)->or_nearest || walker->order.is_quiet;
    if (draft->awaits_tiles)
        return nf_find_waiting_place(connectivity, &filter, walker->location, metres_of3(walker->order.goal), goal,
                                     work);
    return !draft->request.active ||
           nf_connectivity_nearest(connectivity, &filter, walker->location, metres_of3(walker->order.goal), goal, work);
}

bool nf_request_draft(const CrowdStep *step, LinkConnectivity *connectivity, uint32_t slot, RequestDraft *draft,
                      uint64_t *work) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    NF_ASSERT(walker->mesh != NONE && (walker->planning.need != NEED_NOTHING || walker->planning.doubt != DOUBT_NONE));
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    PathRequest *request = &draft->request;
    *draft = (RequestDraft){.request = {.slot = slot, .start = walker->location}};
    *work += REQUEST_WORK;
    if (walker->planning.need == NEED_NOTHING) request->doubt = walker->planning.doubt;
    if (is_returning(walker)) {
        Vec3 place = walker->rest.status == REST_CLOSING ? goal_of(walker) : rest_position(walker);
        request->active = nf_locate(mesh, place, goal_reach(step, walker, mesh), &request->goal) &&
                          island_of(mesh, request->goal) == island_of(mesh, walker->location);
        return true;
    }
    request->active = request->is_detour =
        walker->planning.need == NEED_DETOUR &&
        nf_find_rejoining_location(&step->crowd->routes, walker, mesh, &request->goal);
    request->is_barred =
        !request->is_detour && (walker->planning.need == NEED_BYPASS || walker->planning.avoids_blockers);
    return request->is_detour || find_goal(step, connectivity, draft, work);
}

void nf_request_accept(const CrowdStep *step, const RequestDraft *draft) {
    Walker *walker = &step->crowd->walkers.items[draft->request.slot];
    if (walker->planning.need == NEED_BYPASS) walker->planning.avoids_blockers = false;
    walker->planning.need = NEED_NOTHING;
    walker->planning.need_is_hard = false;
    if (draft->request.is_detour) return;
    walker->planning.doubt = DOUBT_NONE;
    walker->planning.doubt_is_hard = false;
    walker->planning.drift = 0;
    if (is_returning(walker)) { // that is no order, so a failure just ends the return
        if (!draft->request.active) set_pending_event(walker, NFK_EVENT_ARRIVED, NFK_CAUSE_CROWD);
        return;
    }
    double snap = to_metres(units_between(draft->request.goal.at, walker->order.goal.at));
    walker->planning.snap = draft->request.active && snap > ON_GOAL ? (float)snap : 0;
    if (draft->shortfall && !draft->awaits_tiles) {
        report_no_path(walker, draft->shortfall);
    } else {
        walker->order.falls_short = draft->awaits_tiles ? SHORT_OF_TILES : SHORT_OF_NOTHING;
    }
    if (!draft->request.active) give_up(step->crowd, walker);
}

void nf_request_fail(const CrowdStep *step, const PathRequest *request) {
    Walker *walker = &step->crowd->walkers.items[request->slot];
    if (request->is_barred) {
        if (walker->planning.avoids_blockers)
            walker->planning.need = NEED_PATH; // for an order, any path is better than none
        walker->planning.avoids_blockers = false;
    } else {
        report_no_path(walker, NFK_CAUSE_UNREACHABLE);
        give_up(step->crowd, walker);
    }
}

static bool can_walk_to(const Mesh *mesh, NavLocation from, NavLocation to) {
    return nf_walk(mesh, &from, to.at) && is_on_storey(mesh, from, height_of(mesh, to));
}

// Leaves out the corners that the walker has gone by while the search ran.
static Path catch_up(const Mesh *mesh, const Walker *walker, Path path) {
    double gone = units_between(path.locations[0].at, walker->location.at);
    for (; path.count > 2 && !path.legs[1].link.id;
         path = (Path){path.locations + 1, path.legs + 1, .count = path.count - 1}) {
        gone -= units_between(path.locations[0].at, path.locations[1].at);
        if (gone <= 0 || !can_walk_to(mesh, walker->location, path.locations[2])) break;
    }
    return path;
}

// Follows a line of points for BEARING_LENGTH, or up to a link, and measures all of it that is walked.
typedef struct {
    Vec2 last, ahead;
    double length;
    bool has_met_link;
} Bearing;

static void extend_bearing(Bearing *bearing, Point point, bool is_link) {
    Vec2 leg = sub(metres_of(point), bearing->last);
    bearing->has_met_link |= is_link;
    if (!bearing->has_met_link && bearing->length < BEARING_LENGTH)
        bearing->ahead = add(bearing->ahead, shorten_to(leg, BEARING_LENGTH - bearing->length));
    bearing->length += is_link ? 0 : length(leg);
    bearing->last = metres_of(point);
}

// Whether a walker should keep its rough route for now, because the best path would turn it round for a small gain. As
// it walks on, the gain dwindles, until the best path leads its way.
static bool would_turn_back(const Routes *routes, const Mesh *mesh, const Walker *walker, Path path) {
    Bearing now = {.last = metres_of(walker->location.at)};
    Bearing best = now;
    bool by_link = false;
    for (uint32_t i = walker->route.ahead; i != NONE; i = routes->points.items[i].next) {
        extend_bearing(&now, routes->points.items[i].place.at, by_link);
        by_link = is_link_entry(&routes->points.items[i]);
    }
    for (uint32_t i = 1; i < path.count; i++) extend_bearing(&best, path.locations[i].at, path.legs[i - 1].link.id);
    if (best.length < WORTH_TURNING * now.length) return false;
    bool has_moved = !same_point(path.locations[0].at, walker->location.at);
    return dot(now.ahead, best.ahead) < 0 || (has_moved && !can_walk_to(mesh, walker->location, path.locations[1]));
}

// A new route for the same order leaves the agent as far behind its best as it was, so planning is never progress. A
// detour of a traced route is as long as the way that the agent has lost, and changes nothing.
static void take_up_route(const CrowdStep *step, const PathRequest *request, Walker *walker, double was_left) {
    double left = distance_left(walker);
    bool is_new = walker->activity == NFK_ACTIVITY_PLANNING || was_left == 0;
    if (is_new) {
        walker->progress.least_left = (float)left;
        walker->order.since = (uint32_t)step->context.number;
    } else if (!request->is_detour || walker->progress.stalled_steps * step->context.seconds < FRESH_SECONDS) {
        walker->progress.least_left += (float)(left - was_left);
    }
    walker->claim.scouted = UNSCOUTED;
    if (request->is_detour || is_returning(walker) || needs_path(walker)) return;
    walker->rest = (RestPlace){0};
    if (walker->activity != NFK_ACTIVITY_STUCK) walker->activity = NFK_ACTIVITY_WALKING;
}

// Metres from the last traced point of a path to the end, once the path is the whole route.
static float sketch_length(const Routes *routes, const Route *route, Path path) {
    if (path.sketched == 0) return 0;
    const RoutePoint *point = &route->point;
    for (uint32_t i = 2; i < path.count - path.sketched; i++) point = &routes->points.items[point->next];
    return point->left;
}

bool nf_request_take_path(const CrowdStep *step, const PathRequest *request, Path path) {
    Walker *walker = &step->crowd->walkers.items[request->slot];
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Routes *routes = &step->crowd->routes;
    uint32_t rejoin = NONE;
    if (request->is_detour) {
        rejoin = nf_route_find(routes, &walker->route, point3_of(position_of(mesh, request->goal)));
        if (rejoin == NONE) return true; // it has passed that point meanwhile
    }
    if (request->doubt != DOUBT_NONE) path = catch_up(mesh, walker, path);
    if (request->doubt == DOUBT_ROUGH && would_turn_back(routes, mesh, walker, path)) {
        raise_doubt(walker, DOUBT_ROUGH);
        return true;
    }
    double was_left = distance_left(walker);
    float rejoin_left = rejoin == NONE ? 0 : routes->points.items[rejoin].left;
    if (!nf_route_replace(step->context.memory, routes, &walker->route, mesh, path, rejoin)) return false;
    walker->planning.sketch_left = request->is_detour ? (float)min_of(walker->planning.sketch_left, rejoin_left)
                                                      : sketch_length(routes, &walker->route, path);
    walker->lost_sight = !same_point(request->start.at, walker->location.at);
    walker->planning.is_chosen &= request->is_detour;
    if (request->is_detour && walker->planning.sketch_left == 0 && !is_returning(walker) &&
        distance_left(walker) > was_left + LONG_DETOUR)
        raise_doubt(walker, DOUBT_OUTDATED);
    if (request->is_barred) walker->planning.avoids_blockers = step->crowd->blockers.count > 0;
    if (request->is_barred && walker->activity == NFK_ACTIVITY_STUCK)
        walker->progress.confined_steps = 0; // it has a way round to try, so it is at no dead end
    take_up_route(step, request, walker, was_left);
    return true;
}

bool nf_request_take_ending(const CrowdStep *step, const PathRequest *request, uint32_t from, Path path) {
    Walker *walker = &step->crowd->walkers.items[request->slot];
    double was_left = distance_left(walker);
    float from_left = step->crowd->routes.points.items[from].left;
    if (!nf_route_replace_ending(step->context.memory, &step->crowd->routes, &walker->route,
                                 &step->meshes->items[walker->mesh], path, from, walker->location.at)) {
        return false;
    }
    float growth = step->crowd->routes.points.items[from].left - from_left;
    walker->planning.sketch_left =
        walker->planning.sketch_left > from_left ? (float)max_of(walker->planning.sketch_left + growth, 0) : 0;
    take_up_route(step, request, walker, was_left);
    return true;
}

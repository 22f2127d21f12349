#include "crowd/plan/reproject.h"

#include "crowd/links/links.h"
#include "crowd/plan/plan.h"
#include "crowd/sleep.h"
#include "nav/mesh/variants.h"
#include "nav/query/locate.h"
#include "nav/query/walk.h"

#define MIN_GAIN 0.001 // metres

// Null for an empty slot or a player.
static Walker *walker_on_mesh(const Crowd *crowd, const Entities *entities, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    return entities->bodies.items[slot].exists && walker->mesh != NONE ? walker : NULL;
}

// Copies the ground of one mesh near those of its agents that the edit may cover. A change of profile may take an
// agent's ground anywhere.
static bool keep_former_ground(const CrowdStep *step, uint32_t index, Box blocked, Reprojections *reprojections) {
    const Mesh *mesh = &step->meshes->items[index];
    Box changed = blocked.low.x <= blocked.high.x ? box_grown(blocked, mesh->radius + 0.1) : blocked;
    Box wanted = empty_box();
    for (uint32_t i = 0; i < reprojections->walkers.count; i++) {
        const Reprojection *agent = &reprojections->walkers.items[i];
        const Walker *walker = &step->crowd->walkers.items[agent->slot];
        bool changes_profile = step->meshes->items[agent->mesh].forbidden != mesh->forbidden;
        if (walker->mesh != index ||
            !(changes_profile || box_holds(changed, (Box){walker->location.at, walker->location.at})))
            continue;
        Box near = box_around(ground_of(agent->place), FARTHEST_WAY_OUT);
        if (!changes_profile) near = box_overlap(near, changed);
        wanted = box_with(box_with(wanted, near.low), near.high);
    }
    return wanted.low.x > wanted.high.x ||
           nf_former_ground_add(step->context.memory, &reprojections->former_ground, step->meshes, index, wanted);
}

static bool prepare_footing(const CrowdStep *step, const LevelChanges *changes, uint32_t stranded,
                            Reprojections *reprojections) {
    Box blocked = empty_box();
    for (uint32_t i = 0; i < changes->count; i++) {
        if (changes->items[i].blocked)
            blocked = box_with(box_with(blocked, changes->items[i].box.low), changes->items[i].box.high);
    }
    FormerGround *former = &reprojections->former_ground;
    former->polygons.count = former->edges.count = former->floods = 0;
    for (uint32_t i = 0; i < step->meshes->count; i++) {
        if (!keep_former_ground(step, i, blocked, reprojections)) return false;
    }
    uint64_t events = reprojections->walkers.count + MAX_FOOTING_EVENTS * (uint64_t)stranded;
    return ARRAY_MAKE_ROOM(step->context.memory, step->context.events, events);
}

bool nf_crowd_list_reprojections(const CrowdStep *step, const LevelChanges *changes, Reprojections *reprojections) {
    const DynamicLevel *dynamic = step->dynamic;
    uint32_t stranded = 0;
    const PathRequest *request = &step->crowd->request;
    uint32_t forbidden[NFK_MAX_COST_PROFILES + 1];
    for (uint32_t i = 0; i <= dynamic->profiles.count; i++) forbidden[i] = nf_forbidden_to(dynamic, i);
    reprojections->walkers.count = 0;
    for (uint32_t slot = 0; slot < step->crowd->walkers.count; slot++) {
        const Walker *walker = walker_on_mesh(step->crowd, step->context.entities, slot);
        stranded += !walker && is_stranded(&step->crowd->walkers.items[slot]);
        if (!walker) continue;
        const Mesh *mesh = &step->meshes->items[walker->mesh];
        uint32_t wanted = forbidden[walker->access.profile];
        bool serves = mesh->forbidden == wanted && mesh->teams >> walker->access.team & 1;
        uint32_t serving =
            serves ? walker->mesh : nf_mesh_serving(step->meshes, mesh->original, walker->access.team, wanted);
        if (mesh->forbidden == wanted && keeps_polygon(&step->meshes->items[serving], walker->location.polygon))
            continue;
        if (!ARRAY_PUSH(step->context.memory, &reprojections->walkers,
                        (Reprojection){slot, serving, position_of(mesh, walker->location),
                                       former_key(walker->mesh, walker->location.polygon)}))
            return false;
    }
    reprojections->holds_request = request->active;
    if (request->active) {
        const Mesh *mesh = &step->meshes->items[step->crowd->walkers.items[request->slot].mesh];
        reprojections->start = position_of(mesh, request->start);
        reprojections->goal = position_of(mesh, request->goal);
    }
    return prepare_footing(step, changes, stranded, reprojections);
}

static void reproject_request(const CrowdStep *step, const Reprojections *reprojections) {
    PathRequest *request = &step->crowd->request;
    NF_ASSERT(request->active);
    const Mesh *mesh = &step->meshes->items[step->crowd->walkers.items[request->slot].mesh];
    nf_crowd_restart_search(step, nf_locate(mesh, reprojections->start, UNMOVED, &request->start) &&
                                      nf_locate(mesh, reprojections->goal, UNMOVED, &request->goal));
}

void nf_crowd_reproject(CrowdStep *step, Reprojections *reprojections) {
    for (uint32_t slot = 0; slot < step->crowd->walkers.count; slot++) {
        Walker *walker = &step->crowd->walkers.items[slot];
        if (!step->context.entities->bodies.items[slot].exists) continue;
        if (is_stranded(walker)) nf_regain_footing(step, slot, reprojections->rebakes);
        if (awaits_ground(walker) && walker->mesh != NONE && reprojections->rebakes)
            nf_walker_reconsider(step->crowd, walker);
    }
    for (uint32_t i = 0; i < reprojections->walkers.count; i++) {
        const Reprojection *agent = &reprojections->walkers.items[i];
        Walker *walker = &step->crowd->walkers.items[agent->slot];
        walker->mesh = agent->mesh;
        if (!nf_locate(&step->meshes->items[agent->mesh], agent->place, UNMOVED, &walker->location))
            nf_find_footing(step, &reprojections->former_ground, agent, reprojections->rebakes);
    }
    if (reprojections->holds_request && step->crowd->request.active) reproject_request(step, reprojections);
}

void nf_reprojections_free(const Memory *memory, Reprojections *reprojections) {
    ARRAY_FREE(memory, &reprojections->walkers);
    nf_former_ground_free(memory, &reprojections->former_ground);
}

static bool is_leg_clear(const Mesh *mesh, Vec3 from, Point3 to) {
    NavLocation location;
    return nf_locate(mesh, from, UNMOVED, &location) && nf_walk(mesh, &location, to.at) &&
           is_on_storey(mesh, location, to_metres(to.y));
}

static bool is_route_cut(const Routes *routes, const Walker *walker, const Mesh *mesh, Box box) {
    Point3 from = {walker->location.at, 0};
    bool by_link = false;
    bool by_jump = false; // one that the bake found, which may have gone or be obstructed
    for (uint32_t i = walker->route.ahead; i != NONE; i = routes->points.items[i].next) {
        Point3 to = routes->points.items[i].place;
        if (by_jump && boxes_touch(box, box_with((Box){from.at, from.at}, to.at))) return true;
        if (by_link) from = to; // only its landing can be blocked
        by_link = is_link_entry(&routes->points.items[i]);
        by_jump = by_link && names_jumps(routes->points.items[i].link);
        if (boxes_touch(box, box_with((Box){from.at, from.at}, to.at))) {
            Vec3 start = i == walker->route.ahead ? position_of(mesh, walker->location) : metres_of3(from);
            if (!is_leg_clear(mesh, start, to)) return true;
        }
        from = to;
    }
    return false;
}

// The links that can cost less than a walk of their span, and so bring far places near a change.
typedef struct {
    Box ends;   // empty if there are none
    double gap; // metres from the change to the nearest end
} Shortcuts;

static Shortcuts find_shortcuts(const Links *links, const DynamicLevel *dynamic, Box box) {
    bool walks_cost_length = dynamic->areas.count == 0 && !dynamic->terrains[1] && dynamic->profiles.count == 0 &&
                             dynamic->usual_costs.of[0] == 0;
    Shortcuts shortcuts = {empty_box(), HUGE_VAL};
    for (uint32_t i = 0; i < 2 * links->slots.count; i++) {
        const Link *link = &links->slots.items[i / 2];
        Vec3 end = metres_of3(link->ends[i % 2]);
        Vec3 other = metres_of3(link->ends[1 - i % 2]);
        if (!link->exists || !link->enabled ||
            (walks_cost_length && link_cost(link, end, other) >= distance3(end, other)))
            continue;
        shortcuts.ends = box_with(shortcuts.ends, link->ends[i % 2].at);
        shortcuts.gap = min_of(shortcuts.gap, distance_to_box(ground_of(end), box) - link->width);
    }
    return shortcuts;
}

// A lower bound on the way from a point to the box. `slack` is how far a link's end may snap, and how far the box was
// grown.
static double least_way(Vec2 point, Box box, const Shortcuts *shortcuts, double slack) {
    double by_link = distance_to_box(point, shortcuts->ends) + shortcuts->gap - 3 * slack;
    return min_of(distance_to_box(point, box), by_link);
}

// Whether a way through the box could beat the route. A route with a link always could be beaten, since its length does
// not tell its cost.
static bool could_gain(const Walker *walker, Box box, double ratio, const Shortcuts *shortcuts, double slack) {
    Vec2 here = metres_of(walker->location.at);
    Vec2 goal = metres_of(walker->order.goal.at);
    double left = route_left(&walker->route, here);
    if (walker->route.point.link.id) return true;
    if (ratio == 1 && shortcuts->gap == HUGE_VAL && fabs(left - distance(here, goal)) < MIN_GAIN) return false;
    return least_way(here, box, shortcuts, slack) + least_way(goal, box, shortcuts, slack) < ratio * left + slack;
}

void nf_walker_reconsider(Crowd *crowd, Walker *walker) {
    bool gave_up = walker->activity == NFK_ACTIVITY_NO_PATH && !walker->order.is_quiet;
    if (gave_up) walker->rest = (RestPlace){0};
    if (walker->route.ahead != NONE && !walker->order.falls_short) {
        raise_doubt(walker, DOUBT_OUTDATED);
    } else if (walker->route.ahead != NONE || gave_up || awaits_ground(walker)) {
        wake(crowd, (uint32_t)(walker - crowd->walkers.items));
        walker->planning.need = NEED_PATH;
    }
}

static void review_route(const CrowdStep *step, const DynamicLevel *dynamic, Walker *walker, const LevelChange *change,
                         const Shortcuts *shortcuts) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    bool frees = change->freed >> walker->access.team & 1;
    bool blocks = change->blocked >> walker->access.team & 1;
    if (walker->route.ahead == NONE || (frees && walker->order.falls_short)) {
        if (frees) nf_walker_reconsider(step->crowd, walker);
        return;
    }
    Box box = box_grown(change->box, mesh->radius + UNMOVED);
    double ratio = nf_cost_ratio(dynamic, walker->access.profile);
    if (change->reprices && ratio == 1 && !mesh->forbidden) return;
    if (frees && could_gain(walker, box, ratio, shortcuts, snap_reach(mesh->radius)))
        nf_walker_reconsider(step->crowd, walker);
    if (blocks && is_route_cut(&step->crowd->routes, walker, mesh, box)) walker->planning.need = NEED_PATH;
}

void nf_crowd_review_routes(const CrowdStep *step, const DynamicLevel *dynamic, const LevelChanges *changes) {
    nf_crowd_release_queues(step);
    for (uint32_t i = 0; i < changes->count; i++) {
        const LevelChange *change = &changes->items[i];
        Shortcuts shortcuts = find_shortcuts(step->links, dynamic, change->box);
        for (uint32_t slot = 0; slot < step->crowd->walkers.count; slot++) {
            Walker *walker = walker_on_mesh(step->crowd, step->context.entities, slot);
            if (!walker || walker->planning.need == NEED_PATH) continue;
            review_route(step, dynamic, walker, change, &shortcuts);
        }
    }
}

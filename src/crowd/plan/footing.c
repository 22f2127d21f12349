#include "crowd/plan/footing.h"

#include "crowd/sleep.h"
#include "nav/mesh/variants.h"
#include "nav/query/locate.h"
#include "nav/query/occluders.h"

#define NOTICED 0.01     // metres: a smaller move raises no event
#define EDGE_SLACK 0.03  // metres by which a bake may miss an agent's radius
#define FARTHEST_ASIDE 4 // metres that a falling agent goes aside, to miss something that it cannot stand on

static void post(CrowdStep *step, uint32_t slot, uint32_t type, uint32_t cause) {
    if (!step->context.entities->bodies.items[slot].dead)
        nf_post_event(&step->context, slot, (Event){.type = type, .cause = cause});
}

static void move_body(const CrowdStep *step, uint32_t slot, Vec3 position) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    Body *body = &step->context.entities->bodies.items[slot];
    if (walker->mover == NFK_MOVER_NAVFOLK && walker->link_state != LINK_STATE_CROSSING) body->pose.position = position;
}

// Puts the agent at a location. `type` is the event that it raises if it has moved.
static void set_down(CrowdStep *step, const Reprojection *agent, NavLocation location, uint32_t type) {
    Walker *walker = &step->crowd->walkers.items[agent->slot];
    Vec3 position = position_of(&step->meshes->items[agent->mesh], location);
    bool was_stranded = is_stranded(walker);
    if (was_stranded) nf_crowd_relocate(step->crowd, agent->slot, agent->mesh, location);
    wake(step->crowd, agent->slot);
    walker->location = location;
    walker->lost_sight = true;
    if (walker->route.ahead != NONE) walker->planning.need = NEED_PATH;
    move_body(step, agent->slot, position);
    if (was_stranded) post(step, agent->slot, NFK_EVENT_RECOVERED, NFK_CAUSE_NONE);
    if (distance3(position, agent->place) > NOTICED && (!was_stranded || type == NFK_EVENT_FELL))
        post(step, agent->slot, type, NFK_CAUSE_NONE);
}

// An agent that was crossing a link is left where it would have landed.
static void strand(CrowdStep *step, const Reprojection *agent, uint8_t cause) {
    Walker *walker = &step->crowd->walkers.items[agent->slot];
    Body *body = &step->context.entities->bodies.items[agent->slot];
    if (walker->stranded_by == cause) return;
    bool was_crossing = walker->link_state == LINK_STATE_CROSSING;
    nf_crowd_relocate(step->crowd, agent->slot, NONE, walker->location);
    if (was_crossing) move_body(step, agent->slot, agent->place);
    walker->stranded_by = cause;
    walker->location = (NavLocation){0};
    walker->avoidance.velocity = (Vec2f){0};
    if (walker->mover == NFK_MOVER_NAVFOLK) body->velocity = (Vec2f){0};
    post(step, agent->slot, NFK_EVENT_STRANDED, cause);
}

// Ground is a radius from every wall, so none can stand between a place and ground that is this near it.
static bool find_at_feet(const Mesh *mesh, Vec3 place, NavLocation *location) {
    double reach = mesh->radius + EDGE_SLACK;
    return nf_locate(mesh, place, reach + mesh->step, location) &&
           distance(ground_of(place), metres_of(location->at)) <= reach &&
           fabs(height_of(mesh, *location) - place.y) <= mesh->step + EDGE_SLACK;
}

// The height of the first part that a fall from a place meets; far below any level if it meets none.
static double floor_under(const Level *level, Vec3 place) {
    Vec3 from = {place.x, place.y + NOTICED, place.z};
    Vec3 to = {place.x, -2.0 * LATTICE_REACH, place.z};
    return from.y + (to.y - from.y) * nf_cast_at_parts(level, RAY_FALL, from, to);
}

// Finds ground that cuts through an agent's body. It had headroom before the edit, so this is no storey above it.
static bool find_risen_ground(const Mesh *mesh, Vec3 place, double height, NavLocation *location) {
    Vec3 waist = {place.x, place.y + height / 2, place.z};
    return nf_locate_ground(mesh, waist, UNMOVED, location) &&
           distance(ground_of(place), metres_of(location->at)) <= NOTICED &&
           within(height_of(mesh, *location) - place.y, mesh->step, height - EDGE_SLACK);
}

// An agent rises with a hill, but is not lifted onto a crate that it could not leave, if it can step out instead.
static bool find_uncovered(const CrowdStep *step, FormerGround *former, const Reprojection *agent, bool rebakes,
                           NavLocation *location) {
    const Mesh *mesh = &step->meshes->items[agent->mesh];
    double height = step->context.entities->bodies.items[agent->slot].height;
    bool has_way_out = (former && nf_find_way_out(former, agent->former_key, agent->place, mesh, location)) ||
                       find_at_feet(mesh, agent->place, location);
    NavLocation above;
    if (!rebakes || !find_risen_ground(mesh, agent->place, height, &above)) return has_way_out;
    if (!has_way_out ||
        (island_of(mesh, above) == island_of(mesh, *location) &&
         height_of(mesh, above) - agent->place.y < distance3(agent->place, position_of(mesh, *location))))
        *location = above;
    return true;
}

// Finds the nearest ground that an agent can fall to by first going aside, to miss a crate, a wall or a steep bank.
static bool find_landing_aside(const CrowdStep *step, const Mesh *mesh, Vec3 place, NavLocation *location) {
    Obstructions obstructions = {step->level, &step->dynamic->obstacles, NULL};
    Vec3 from = {place.x, place.y + NOTICED, place.z};
    double nearest = FARTHEST_ASIDE;
    PolygonScan scan = nf_scan_polygons(mesh, box_around(ground_of(place), FARTHEST_ASIDE));
    for (uint32_t id = nf_next_polygon(&scan); id != NONE; id = nf_next_polygon(&scan)) {
        NavLocation candidate = {nf_nearest_in_polygon(mesh, id, point_of(ground_of(place))), id};
        Vec3 landing = position_of(mesh, candidate);
        Vec3 over = {landing.x, from.y, landing.z};
        if (distance3(from, over) >= nearest || landing.y >= place.y - mesh->step ||
            nf_cast_ray(obstructions, RAY_FALL, from, over).share < 1 ||
            floor_under(step->level, over) > landing.y + mesh->step) {
            continue;
        }
        nearest = distance3(from, over);
        *location = candidate;
    }
    return nearest < FARTHEST_ASIDE;
}

// `former` is null for an agent that is stranded already.
static void settle(CrowdStep *step, FormerGround *former, const Reprojection *agent, bool rebakes) {
    const Mesh *mesh = &step->meshes->items[agent->mesh];
    const Streaming *streaming = &step->dynamic->streaming;
    Point at = point_of(ground_of(agent->place));
    NavLocation location;
    rebakes = rebakes && mesh->navmesh->settings.follows_parts && !nf_is_on_tile_in(&streaming->bare, at);
    bool was_unloaded = step->crowd->walkers.items[agent->slot].stranded_by == NFK_CAUSE_UNLOADED;
    bool is_unloaded = mesh->navmesh->settings.follows_parts && !nf_locate(mesh, agent->place, UNMOVED, &location) &&
                       (was_unloaded ? nf_awaits_tile(streaming, at) : nf_is_on_tile_in(&streaming->unloaded, at));
    if (is_unloaded) {
        strand(step, agent, NFK_CAUSE_UNLOADED);
        return;
    }
    double floor = rebakes ? floor_under(step->level, agent->place) : agent->place.y;
    bool has_floor = agent->place.y - floor <= mesh->step + EDGE_SLACK;
    if (find_uncovered(step, has_floor ? former : NULL, agent, rebakes, &location)) {
        set_down(step, agent, location, NFK_EVENT_DISPLACED);
    } else if (!has_floor && floor > -LATTICE_REACH &&
               (find_at_feet(mesh, at_height(ground_of(agent->place), floor), &location) ||
                find_landing_aside(step, mesh, agent->place, &location))) {
        set_down(step, agent, location, NFK_EVENT_FELL);
    } else if (former || rebakes || was_unloaded) {
        strand(step, agent, has_floor ? NFK_CAUSE_COVERED : NFK_CAUSE_NO_FLOOR);
    }
}

void nf_find_footing(CrowdStep *step, FormerGround *former, const Reprojection *agent, bool rebakes) {
    NF_ASSERT(step->crowd->walkers.items[agent->slot].mesh == agent->mesh);
    settle(step, former, agent, rebakes);
}

// Its size may have been changed meanwhile to one that no navmesh serves.
void nf_regain_footing(CrowdStep *step, uint32_t slot, bool rebakes) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    const Body *body = &step->context.entities->bodies.items[slot];
    NF_ASSERT(is_stranded(walker));
    uint32_t original = nf_mesh_for(step->meshes, body->radius, body->height);
    if (original == NONE) return;
    uint32_t forbidden = nf_forbidden_to(step->dynamic, walker->access.profile);
    uint32_t mesh = nf_mesh_serving(step->meshes, original, walker->access.team, forbidden);
    settle(step, NULL, &(Reprojection){slot, mesh, body->pose.position, 0}, rebakes);
}

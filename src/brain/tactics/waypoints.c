#include "brain/tactics/waypoints.h"

#include <string.h>

#include "nav/mesh/variants.h"
#include "nav/query/locate.h"
#include "nav/query/walk.h"

#define MIN_CAPSULE 0.25 // metres: the least radius for which edges are tested
#define WAYPOINT_WORK 4  // polygons that testing the way to one counts for

// A binary search, without branches that are hard to predict.
static uint32_t groups_before(const Patrols *patrols, nfk_symbol name) {
    const PatrolGroup *groups = patrols->groups.items;
    uint32_t at = 0;
    uint32_t size = patrols->groups.count;
    for (; size > 1; size -= size / 2) at += groups[at + size / 2 - 1].name < name ? size / 2 : 0;
    return at + (size == 1 && groups[at].name < name);
}

PatrolGroup *nf_patrol_group(const Patrols *patrols, nfk_symbol name) {
    uint32_t at = groups_before(patrols, name);
    return at < patrols->groups.count && patrols->groups.items[at].name == name ? &patrols->groups.items[at] : NULL;
}

static PatrolGroup *add_group(Patrols *patrols, nfk_symbol name) {
    NF_ASSERT(patrols->groups.count < patrols->groups.capacity);
    uint32_t at = groups_before(patrols, name);
    PatrolGroup *group = &patrols->groups.items[at];
    uint32_t first = at < patrols->groups.count ? group->first : patrols->waypoints.count;
    memmove(group + 1, group, (patrols->groups.count++ - at) * sizeof *group);
    *group = (PatrolGroup){.name = name, .first = first};
    return group;
}

bool nf_waypoints_set(const Memory *memory, Patrols *patrols, nfk_symbol name, const PatrolWaypoint *waypoints,
                      uint32_t count) {
    if (!ARRAY_MAKE_ROOM(memory, &patrols->groups, 1) || !ARRAY_MAKE_ROOM(memory, &patrols->waypoints, count + 1))
        return false;
    PatrolGroup *group = nf_patrol_group(patrols, name);
    if (!group) group = add_group(patrols, name);
    PatrolWaypoint *first = &patrols->waypoints.items[group->first];
    memmove(first + count, first + group->count,
            (patrols->waypoints.count - group->first - group->count) * sizeof *first);
    for (uint32_t i = 0; i < count; i++) first[i] = waypoints[i];
    for (PatrolGroup *later = group + 1; later < patrols->groups.items + patrols->groups.count; later++) {
        later->first += count - group->count;
    }
    patrols->waypoints.count += count - group->count;
    group->count = count;
    group->visits = 0;
    return true;
}

// The size is chosen among the originals, so that the result cannot depend on which variants exist.
const Mesh *nf_edge_mesh(const Meshes *meshes, const Mesh *mesh, uint32_t team) {
    if (mesh->radius >= MIN_CAPSULE) return mesh;
    const Mesh *best = NULL;
    for (uint32_t i = 0, count = nf_original_count(meshes); i < count; i++) {
        const Mesh *other = &meshes->items[i];
        if (other->radius >= MIN_CAPSULE && (!best || other->radius < best->radius)) best = other;
    }
    if (!best) return mesh;
    uint32_t variant = nf_mesh_serving(meshes, best->original, team, mesh->forbidden);
    NF_ASSERT(variant != NONE);
    return &meshes->items[variant];
}

static bool locate_waypoint(const Mesh *mesh, Point3 place, NavLocation *location) {
    return nf_locate(mesh, metres_of3(place), snap_reach(mesh->radius), location);
}

static bool walks_straight_to(const Mesh *mesh, NavLocation from, Point3 place) {
    NavLocation to;
    return locate_waypoint(mesh, place, &to) && nf_walk(mesh, &from, to.at) &&
           is_on_storey(mesh, from, height_of(mesh, to));
}

bool nf_has_edge(const Mesh *edge_mesh, Point3 a, Point3 b) {
    NavLocation from;
    return locate_waypoint(edge_mesh, a, &from) && walks_straight_to(edge_mesh, from, b);
}

static bool can_reach(const Patroller *patroller, const PatrolWaypoint *waypoint) {
    NavLocation location;
    uint64_t work = 0;
    if (!locate_waypoint(patroller->filter.mesh, waypoint->place, &location)) return false;
    nfk_status status =
        nf_connectivity_reaches(patroller->connectivity, &patroller->filter, patroller->location, location, &work);
    *patroller->out_of_memory |= status == NFK_NO_MEMORY;
    return status == NFK_OK;
}

// A waypoint behind a wall is farther than it looks, so its distance counts double.
uint32_t nf_nearest_waypoint(const Patrols *patrols, const PatrolGroup *group, const Patroller *patroller,
                             uint64_t *work) {
    uint32_t nearest = NONE;
    double least_cost = HUGE_VAL;
    for (uint32_t i = 0; i < group->count; i++) {
        const PatrolWaypoint *waypoint = &patrols->waypoints.items[group->first + i];
        double away = distance3(position_of(patroller->filter.mesh, patroller->location), metres_of3(waypoint->place));
        if (away >= least_cost) continue;
        *work += WAYPOINT_WORK;
        if (!can_reach(patroller, waypoint)) continue;
        if (!walks_straight_to(patroller->filter.mesh, patroller->location, waypoint->place)) away *= 2;
        if (away >= least_cost) continue;
        least_cost = away;
        nearest = i;
    }
    return nearest;
}

static uint32_t longest_unvisited(const PatrolWaypoint *waypoints, const PatrolGroup *group, const Patroller *patroller,
                                  uint32_t reached) {
    uint32_t oldest = NONE;
    for (uint32_t i = 0; i < group->count; i++) {
        bool older = oldest == NONE || waypoints[i].last_visit < waypoints[oldest].last_visit;
        if (i != reached && older && can_reach(patroller, &waypoints[i])) oldest = i;
    }
    return oldest;
}

// In a group of N waypoints, the choice depends on how many visits the most neglected one has waited. Below N, the
// patroller takes the edge that goes most nearly straight on. From N, it takes the edge to its most neglected
// neighbour. From 2N, it goes to the most neglected waypoint by any path, so no waypoint that it can reach waits for
// ever.
uint32_t nf_next_waypoint(Patrols *patrols, PatrolGroup *group, const Patroller *patroller, uint32_t reached) {
    PatrolWaypoint *waypoints = &patrols->waypoints.items[group->first];
    NF_ASSERT(reached < group->count);
    waypoints[reached].last_visit = ++group->visits;
    uint32_t best = longest_unvisited(waypoints, group, patroller, reached);
    NavLocation from;
    if (best == NONE || !locate_waypoint(patroller->edge_mesh, waypoints[reached].place, &from)) return best;
    uint32_t wait = group->visits - waypoints[best].last_visit;
    double best_score = -HUGE_VAL;
    for (uint32_t i = 0; i < group->count && wait < 2 * group->count; i++) {
        Vec2 way = metres_of(offset(waypoints[reached].place.at, waypoints[i].place.at));
        // The length breaks a tie between two waypoints in line, in favour of the nearer.
        double score = dot(patroller->heading, unit_or(way, (Vec2){0})) - 1e-4 * length(way);
        if (wait >= group->count) score += 4.0 * (group->visits - waypoints[i].last_visit);
        if (i == reached || score <= best_score || !walks_straight_to(patroller->edge_mesh, from, waypoints[i].place))
            continue;
        best = i;
        best_score = score;
    }
    return best;
}

// Patrol groups, and the order in which their waypoints are visited.
//
// A group is a graph whose edges are not stored. An edge joins two waypoints wherever a straight walk between them is
// clear, so the graph suits agents of every size, and follows changes to the navmesh.
#pragma once

#include "nav/links/connectivity.h"
#include "navfolk/patrol.h"
#include "navfolk/symbol.h"

typedef struct {
    Point3 place;
    uint32_t last_visit; // the group's `visits` when a patroller last reached this waypoint
} PatrolWaypoint;

typedef struct {
    nfk_symbol name;
    uint32_t first, count; // of its waypoints
    uint32_t visits;       // to any of its waypoints, by any agent
} PatrolGroup;

typedef struct {
    ARRAY(PatrolGroup) groups;       // in the order of their symbols
    ARRAY(PatrolWaypoint) waypoints; // group after group
} Patrols;

#define PATROL_ARRAYS(EACH) EACH(brains.patrols.groups) EACH(brains.patrols.waypoints)

// An agent that walks the graph.
typedef struct {
    QueryFilter filter;
    LinkConnectivity *connectivity;
    const Mesh *edge_mesh; // see nf_edge_mesh
    NavLocation location;
    Vec2 heading;
    bool *out_of_memory;
} Patroller;

// Null if there is no such group. The default group's name is 0.
PatrolGroup *nf_patrol_group(const Patrols *patrols, nfk_symbol name);

// The same, but at once if `hint` is still the index at which the group was last found. Any hint gives the same result.
static inline PatrolGroup *patrol_group_by_hint(const Patrols *patrols, nfk_symbol name, uint32_t *hint) {
    if (*hint < patrols->groups.count && patrols->groups.items[*hint].name == name)
        return &patrols->groups.items[*hint];
    PatrolGroup *group = nf_patrol_group(patrols, name);
    if (group) *hint = (uint32_t)(group - patrols->groups.items);
    return group;
}

// Adds a group, or replaces its waypoints. Without memory, returns false and changes nothing.
bool nf_waypoints_set(const Memory *memory, Patrols *patrols, nfk_symbol name, const PatrolWaypoint *waypoints,
                      uint32_t count);

// The navmesh on which edges are tested for a team's agents that walk on `mesh`. Very small agents use a larger one, so
// that their edges do not pass through cracks.
const Mesh *nf_edge_mesh(const Meshes *meshes, const Mesh *mesh, uint32_t team);

bool nf_has_edge(const Mesh *edge_mesh, Point3 a, Point3 b);

// These return an index in the group, or NONE if the patroller can reach no waypoint. The first adds to `work`. The
// second records a visit to `reached`, and never returns that waypoint.
uint32_t nf_nearest_waypoint(const Patrols *patrols, const PatrolGroup *group, const Patroller *patroller,
                             uint64_t *work);
uint32_t nf_next_waypoint(Patrols *patrols, PatrolGroup *group, const Patroller *patroller, uint32_t reached);

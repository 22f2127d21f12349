#include "crowd/groups/clearance.h"

#include "nav/query/locate.h"
#include "nav/query/walk.h"

#define LEAST_GIRTH 8 // metres round a pillar that any formation flows round
#define MOST_GIRTH 40 // and round the largest that a wide one does
#define BEHIND 0.01   // metres past a pillar at which a walk goes on

// A hole in a mesh is larger than its pillar by the mesh's radius on every side.
Ground nf_ground_for(const Mesh *mesh, double formation_width) {
    return (Ground){mesh, clamp(formation_width, LEAST_GIRTH, MOST_GIRTH) + 8 * mesh->radius};
}

// The wall of a location's polygon that is nearest to it, or NONE.
static uint32_t nearest_wall(const Mesh *mesh, NavLocation location) {
    uint32_t nearest = NONE;
    double least = HUGE_VAL;
    Vec2 at = metres_of(location.at);
    for (const HalfEdge *edge = edges_of(mesh, location.polygon); edge < edges_end(mesh, location.polygon); edge++) {
        if (edge->twin != NONE) continue;
        Vec2 start = metres_of(edge->at);
        Vec2 end = metres_of(edge_end(mesh, edge));
        double away = distance(at, mix(start, end, nearest_share(at, start, end)));
        if (away >= least) continue;
        least = away;
        nearest = (uint32_t)(edge - mesh->edges.items);
    }
    return nearest;
}

// Goes round the wall at which a walk has stopped. If that is a pillar, returns how many metres it reaches on in a unit
// direction, and otherwise a negative number. The ground is on a wall's left, so a hole's area is negative.
static double pillar_depth(Ground ground, NavLocation stop, Vec2 direction) {
    const HalfEdge *edges = ground.mesh->edges.items;
    uint32_t first = nearest_wall(ground.mesh, stop);
    double girth = 0;
    double area = 0;
    double depth = 0;
    for (uint32_t wall = first; wall != NONE && edges[wall].twin == NONE && girth <= ground.girth;) {
        Vec2 start = metres_of(offset(stop.at, edges[wall].at));
        girth += to_metres(edges[wall].length) + BEHIND; // so that even the shortest walls use it up
        area += cross(start, metres_of(offset(stop.at, edge_end(ground.mesh, &edges[wall]))));
        depth = max_of(depth, dot(start, direction));
        wall = nf_fan_first(ground.mesh, edges[wall].next);
        if (wall == first) return area < 0 && girth <= ground.girth ? depth : -1;
    }
    return -1;
}

bool nf_walk_past_pillars(Ground ground, NavLocation *location, Vec2 to) {
    const Mesh *mesh = ground.mesh;
    while (!nf_walk(mesh, location, point_of(to))) {
        Vec3 stop = position_of(mesh, *location);
        Vec2 way = sub(to, ground_of(stop));
        Vec2 direction = unit_or(way, (Vec2){0});
        double depth = pillar_depth(ground, *location, direction);
        if (depth < 0 || length(way) <= BEHIND) return false;
        double step = min_of(depth + BEHIND, length(way));
        NavLocation behind;
        if (!nf_locate_ground(mesh, moved(stop, scale(direction, step)), 0, &behind) ||
            island_of(mesh, behind) != island_of(mesh, *location) ||
            fabs(height_of(mesh, behind) - stop.y) > step / 2 + mesh->step)
            return false;
        *location = behind;
    }
    return true;
}

double nf_clearance(Ground ground, NavLocation from, Vec2 direction, double reach) {
    Vec2 start = metres_of(from.at);
    if (nf_walk_past_pillars(ground, &from, add(start, scale(direction, reach)))) return reach;
    return min_of(distance(start, metres_of(from.at)), reach);
}

typedef struct {
    const QueryFilter *filter;
    double cost;
    Vec2 end; // of the cheap ground, in lattice units
    bool has_ended;
} CheapWalk;

static void extend_cheap_walk(const Mesh *mesh, WalkPiece piece, void *context) {
    CheapWalk *walk = context;
    bool is_dear = terrain_cost(walk->filter->dynamic, walk->filter->profile,
                                mesh->polygons.items[piece.polygon].terrain) > walk->cost;
    walk->has_ended |= is_dear && to_metres(distance(walk->end, piece.end)) > BEHIND;
    if (!walk->has_ended) walk->end = piece.end;
}

double nf_reach_within_cost(const QueryFilter *filter, NavLocation from, Vec2 direction, double reach, double cost) {
    Point start = from.at;
    CheapWalk walk = {filter, cost, .end = units_of(start)};
    nf_walk_visiting(filter->mesh, &from, point_of(add(metres_of(start), scale(direction, reach))), extend_cheap_walk,
                     &walk);
    return walk.has_ended ? to_metres(distance(units_of(start), walk.end)) : reach;
}

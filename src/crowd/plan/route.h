// A route is the path that an agent is walking. Routes are chains of points in one pool, so that a detour is spliced in
// without copying the rest.
#pragma once

#include "nav/search/path_query.h"

#define LONGEST_ROUTE 1e12 // metres; only a bound for reading
#define ON_POINT 5e-5      // metres from a corner that count as on it; more could be the wrong side of a sharp one

typedef struct {
    Point3 place;
    uint32_t next;
    float left;      // metres from here to the end
    float runout;    // metres in which to stop from the fastest speed that is safe here
    uint16_t dearer; // the terrains that cost more than any on the way here, a bit each
    int16_t turn;    // 1 to the left, -1 to the right; 0 at the end
    nfk_link link;   // the next on the route, or null
    float to_link;   // metres from here to its entry; 0 only at the entry itself
} RoutePoint;

static inline bool is_link_entry(const RoutePoint *point) {
    return point->link.id && point->to_link == 0;
}

static inline bool ends_walk(const RoutePoint *point) {
    return point->next == NONE || is_link_entry(point);
}

// An agent has passed a corner once it is on the open side of the leg from that corner to `after`.
static inline bool has_passed_corner(const RoutePoint *corner, Point after, Point here) {
    Vec2 away = metres_of(offset(here, corner->place.at));
    return COMPARE(side(corner->place.at, after, here), 0) != corner->turn || dot(away, away) <= ON_POINT * ON_POINT;
}

typedef struct {
    ARRAY(RoutePoint) points;
    uint32_t first_free; // plus one, so that zero is none
    uint32_t free_count;
} Routes;

typedef struct {
    uint32_t owned;   // the chain's first point. Passing a point frees nothing, so threads need no lock
    uint32_t ahead;   // the point to walk to
    RoutePoint point; // a copy of that point, and the place of the next, since every step reads them
    Point after;
} Route;

#define NO_ROUTE ((Route){.owned = NONE, .ahead = NONE})

// What a search has found: its start, its bends and its goal, each with the leg that leads on from it.
typedef struct {
    const NavLocation *locations;
    const Leg *legs;
    uint32_t count;
    uint32_t sketched; // how many of its last points need not be in sight of the points before them
} Path;

static inline Path path_found_by(const PathQuery *query) {
    return (Path){query->search.path.items, query->legs.items, .count = query->search.path.count};
}

// By how many points the pool must grow to take this many more.
static inline uint32_t points_lacking(const Routes *routes, uint32_t count) {
    return count > routes->free_count ? count - routes->free_count : 0;
}

void nf_route_clear(Routes *routes, Route *route);

// Ends a route without touching the pool, so any thread may. Its points are freed when it is replaced or cleared.
static inline void abandon_route(Route *route) {
    *route = (Route){.owned = route->owned, .ahead = NONE};
}

// Replaces the route by a path, without its start. If `rejoin` is not NONE, it is the point of the old route
// at which the path ends, and the rest of the old route is kept. Without memory, returns false and changes nothing.
bool nf_route_replace(const Memory *memory, Routes *routes, Route *route, const Mesh *mesh, Path path, uint32_t rejoin);

// Replaces all that follows the point `from` by a path that starts there. No link may lie on either. `here` is where
// the agent is. Without memory, returns false and changes nothing.
bool nf_route_replace_ending(const Memory *memory, Routes *routes, Route *route, const Mesh *mesh, Path path,
                             uint32_t from, Point here);

// The point ahead that is at this place, or NONE.
uint32_t nf_route_find(const Routes *routes, const Route *route, Point3 place);

// Returns false if the point is no longer on the mesh.
bool nf_locate_route_point(const Mesh *mesh, const RoutePoint *point, NavLocation *location);

// Stores only the points ahead.
void nf_route_serialise(Archive *archive, Routes *routes, Route *route);

static inline void aim_route_at(const Routes *routes, Route *route, uint32_t index) {
    NF_ASSERT(index < routes->points.count);
    route->ahead = index;
    route->point = routes->points.items[index];
    if (route->point.next != NONE) route->after = routes->points.items[route->point.next].place.at;
}

// Metres from a position to the end, by the point ahead.
static inline double route_left(const Route *route, Vec2 from) {
    return route->ahead == NONE ? 0 : distance(from, metres_of(route->point.place.at)) + route->point.left;
}

#include "crowd/route.h"

#define SWING 0.3          // metres that an agent may run wide of a bend
#define BEND_LENGTH 1.5    // metres within which the small turns of a rounded corner count as one
#define LONGEST_ROUTE 1e12 // metres; only a bound for reading

static void release_until(Routes *routes, uint32_t index, uint32_t kept) {
    while (index != kept) {
        uint32_t next = routes->points.items[index].next;
        routes->points.items[index].next = routes->first_free;
        routes->first_free = index + 1;
        routes->free_count++;
        index = next;
    }
}

void nf_route_clear(Routes *routes, Route *route) {
    release_until(routes, route->owned, NONE);
    *route = NO_ROUTE;
}

// There must be room.
static uint32_t take_point(Routes *routes) {
    if (routes->first_free == 0) return routes->points.count++;
    uint32_t index = routes->first_free - 1;
    routes->first_free = routes->points.items[index].next;
    routes->free_count--;
    return index;
}

// The sine of the sharpest turn, up to a right angle, that the route takes from `heading` within one bend.
static double bend_sine(const Routes *routes, const Waypoint *point, Vec2 heading) {
    double sine = 0;
    for (float from = point->left; point->next != NONE && from - point->left <= BEND_LENGTH;) {
        const Waypoint *next = &routes->points.items[point->next];
        Vec2 onward = unit_or(metres_of(offset(point->place.at, next->place.at)), heading);
        sine = greater(sine, dot(heading, onward) < 0 ? 1 : fabs(cross(heading, onward)));
        point = next;
    }
    return sine;
}

// Turning by an angle at speed v runs wide by (v sin)² / 2a, which gives the runout for any acceleration a.
static void measure_point(Routes *routes, Waypoint *point, Point before) {
    if (point->next == NONE) return;
    const Waypoint *next = &routes->points.items[point->next];
    double leg = length(metres_of(offset(point->place.at, next->place.at)));
    point->left = (float)(next->left + leg);
    point->turn = side(before, point->place.at, next->place.at) > 0 ? 1 : -1;
    double sine = bend_sine(routes, point, unit_or(metres_of(offset(before, point->place.at)), (Vec2){1, 0}));
    point->runout = (float)lesser(next->runout + leg, SWING / greater(sine * sine, 1e-6));
}

bool nf_route_replace(const Memory *memory, Routes *routes, Route *route, const Mesh *mesh, const Spots *path,
                      uint32_t rejoin) {
    uint32_t lacking = path->count > routes->free_count ? path->count - routes->free_count : 0;
    if (!ARRAY_MAKE_ROOM(memory, &routes->points, lacking)) return false;
    uint32_t next = rejoin == NONE ? NONE : routes->points.items[rejoin].next;
    release_until(routes, route->owned, next);
    for (uint32_t i = path->count - 1; i > 0; i--) {
        uint32_t index = take_point(routes);
        Waypoint *point = &routes->points.items[index];
        *point = (Waypoint){.place = {path->items[i].at, to_units(height_of(mesh, path->items[i]))}, .next = next};
        measure_point(routes, point, path->items[i - 1].at);
        next = index;
    }
    route->owned = next;
    aim_route_at(routes, route, next);
    return true;
}

static void code_point(Codec *codec, Waypoint *point) {
    nf_code_point3(codec, &point->place);
    nf_code_float(codec, &point->left, 0, LONGEST_ROUTE);
    nf_code_float(codec, &point->runout, 0, LONGEST_ROUTE);
    nf_code_i32(codec, &point->turn, -1, 1);
}

static void read_route(Codec *codec, Routes *routes, Route *route, uint32_t count) {
    uint32_t first = routes->points.count;
    *route = NO_ROUTE;
    for (uint32_t i = 1; i <= count && codec->status == NFK_OK; i++) {
        Waypoint point = {.next = i < count ? first + i : NONE};
        code_point(codec, &point);
        nf_code_allocated(codec, ARRAY_PUSH(codec->memory, &routes->points, point));
    }
    if (count == 0 || codec->status != NFK_OK) return;
    route->owned = first;
    aim_route_at(routes, route, first);
}

void nf_route_code(Codec *codec, Routes *routes, Route *route) {
    uint32_t first = is_reading(codec) ? NONE : route->ahead;
    uint32_t count = 0;
    for (uint32_t i = first; i != NONE; i = routes->points.items[i].next) count++;
    nf_code_u32(codec, &count, NONE);
    if (is_reading(codec)) read_route(codec, routes, route, count);
    for (uint32_t i = first; i != NONE; i = routes->points.items[i].next) code_point(codec, &routes->points.items[i]);
}

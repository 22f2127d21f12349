// Widens a path into a ribbon. A shortest path touches each corner, so there the whole formation passes on its outer
// side, and wheels about it.
#include "crowd/groups/ribbon.h"

#include "crowd/groups/plan.h"
#include "nav/query/walk.h"

#define LEAST_GAP 0.8 // metres between stations, or the guide's diameter if that is more, so that none misses a wall
#define MOST_STATIONS 2000 // besides corners: on a longer path they are farther apart
#define WHEELING 0.75      // of the formation's width before a corner, and after it, over which it turns
#define MOST_SLANT 1.3     // radians by which a rank may be turned from square to the path
#define FUNNEL_SLOPE 0.6   // metres that an edge of the formation may move sideways in a metre
#define TOO_DEAR 2         // times the path's own cost: a formation narrows to keep off dearer ground than that
#define BESIDE 0.05        // metres from the path, at which its cost is read
#define STATION_WORK 4     // polygons of search that take as long as a station

static bool add_station(Plan *plan, NavLocation location, Vec2 direction, double metres) {
    Station station = {.metres = metres,
                       .at = point3_of(position_of(plan->filter.mesh, location)),
                       .left = narrow(left_of(direction)),
                       .low = -HUGE_VALF,
                       .high = HUGE_VALF,
                       .room = 1};
    return ARRAY_PUSH(plan->memory, &plan->scratch->stations, station) &&
           ARRAY_PUSH(plan->memory, &plan->scratch->locations, location);
}

// The direction of the first walk from this point of the path on, up to any link.
static Vec2 direction_from(Path path, uint32_t point, Vec2 otherwise) {
    for (; point + 1 < path.count && !path.legs[point].link.id; point++) {
        Point way = offset(path.locations[point].at, path.locations[point + 1].at);
        if (way.x != 0 || way.z != 0) return unit_or(metres_of(way), otherwise);
    }
    return otherwise;
}

// As many go abreast as the link takes at once. The bake's jumps are as wide as the ground allows.
static void narrow_for_link(const Plan *plan, nfk_link handle, Station *station) {
    const Link *link = live_link(plan->filter.links, handle);
    double pitch = closed_pitch(&plan->group->settings, plan->filter.mesh->radius);
    double half = max_of(link->width + pitch, link->capacity * pitch) / 2;
    station->room = 0;
    if (link->is_found) return;
    station->low = (float)-half;
    station->high = (float)half;
}

static double gap_between_stations(const Plan *plan) {
    double walked = 0;
    for (uint32_t i = 0; i + 1 < plan->path.count; i++) {
        if (!plan->path.legs[i].link.id)
            walked += to_metres(units_between(plan->path.locations[i].at, plan->path.locations[i + 1].at));
    }
    return max_of(max_of(LEAST_GAP, 2 * plan->filter.mesh->radius), walked / MOST_STATIONS);
}

// Adds the stations between two corners.
static bool add_stations_along(Plan *plan, NavLocation from, Point to, double gap) {
    Station first = plan->scratch->stations.items[plan->scratch->stations.count - 1];
    double metres = to_metres(units_between(from.at, to));
    uint32_t parts = (uint32_t)ceil(metres / gap);
    for (uint32_t i = 1; i < parts; i++) {
        double share = (double)i / parts;
        nf_walk(plan->filter.mesh, &from, point_of(mix(metres_of(first.at.at), metres_of(to), share)));
        if (!add_station(plan, from, heading_at(&first), first.metres + share * metres)) return false;
    }
    return true;
}

static bool lay_stations(Plan *plan, double gap) {
    Path path = plan->path;
    Vec2 direction = plan->facing;
    double metres = 0;
    plan->scratch->stations.count = plan->scratch->locations.count = 0;
    for (uint32_t i = 0; i < path.count; i++) {
        direction = direction_from(path, i, direction);
        if (!add_station(plan, path.locations[i], direction, metres)) return false;
        Station *station = &plan->scratch->stations.items[plan->scratch->stations.count - 1];
        if (i > 0 && path.legs[i - 1].link.id) narrow_for_link(plan, path.legs[i - 1].link, station);
        if (i + 1 == path.count) break;
        station->by_link = path.legs[i].link.id != 0;
        if (station->by_link) {
            narrow_for_link(plan, path.legs[i].link, station);
            metres += path.legs[i].cost;
        } else {
            if (!add_stations_along(plan, path.locations[i], path.locations[i + 1].at, gap)) return false;
            metres += to_metres(units_between(path.locations[i].at, path.locations[i + 1].at));
        }
    }
    return true;
}

// Spreads the turn at one station over its neighbours, the more widely the more of the formation fits beside it.
static void spread_turn(const Plan *plan, Ground ground, uint32_t corner) {
    const Station *stations = plan->scratch->stations.items;
    double *turns = plan->scratch->turns.items;
    Vec2 before = widen(stations[corner - 1].left);
    Vec2 after = widen(stations[corner].left);
    if (stations[corner - 1].by_link || cross(before, after) == 0) return;
    double angle = nf_angle((Vec2){dot(before, after), cross(before, after)});
    Vec2 outward = scale(unit_or(add(before, after), after), angle > 0 ? -1 : 1);
    double room = nf_clearance(ground, plan->scratch->locations.items[corner], outward, extent_of(plan->shape.across));
    double reach = WHEELING * room + LEAST_GAP;
    double at = stations[corner].metres;
    for (uint32_t i = corner; i-- > 0 && at - stations[i].metres < reach && !stations[i].by_link;)
        turns[i] += angle / 2 * (1 - (at - stations[i].metres) / reach);
    for (uint32_t i = corner; i < plan->scratch->stations.count && stations[i].metres - at < reach; i++) {
        turns[i] -= angle / 2 * (1 - (stations[i].metres - at) / reach);
        if (stations[i].by_link) break;
    }
}

// A path may run along the edge of a swamp, so its own cost is that of the cheaper side.
static void keep_off_dear_ground(const Plan *plan, Station *station, NavLocation location) {
    const QueryFilter *filter = &plan->filter;
    double radius = filter->mesh->radius;
    Vec2 left = widen(station->left);
    double cost = HUGE_VAL;
    for (int sign = -1; sign <= 1; sign += 2) {
        NavLocation beside = location;
        nf_walk(filter->mesh, &beside, point_of(add(metres_of(location.at), scale(left, sign * BESIDE))));
        cost = min_of(
            cost, terrain_cost(filter->dynamic, filter->profile, filter->mesh->polygons.items[beside.polygon].terrain));
    }
    station->low = (float)max_of(station->low, -radius - nf_reach_within_cost(filter, location, scale(left, -1),
                                                                              -station->low, TOO_DEAR * cost));
    station->high = (float)min_of(
        station->high, radius + nf_reach_within_cost(filter, location, left, station->high, TOO_DEAR * cost));
}

// Turns a station, and finds the walls on either side of it.
static void measure_station(const Plan *plan, Ground ground, uint32_t index) {
    Station *station = &plan->scratch->stations.items[index];
    NavLocation location = plan->scratch->locations.items[index];
    double radius = ground.mesh->radius;
    double reach = max_of(extent_of(plan->shape.across), 4 * radius);
    Vec2 left =
        rotate(widen(station->left), nf_direction(clamp(plan->scratch->turns.items[index], -MOST_SLANT, MOST_SLANT)));
    double low = -radius - nf_clearance(ground, location, scale(left, -1), reach);
    double high = radius + nf_clearance(ground, location, left, reach);
    station->left = narrow(left);
    station->low = (float)max_of(station->low, low);
    station->high = (float)min_of(station->high, high);
    if (station->room > 0) station->room = (float)(high - low);
    bool has_one_terrain = (ground.mesh->terrains & (ground.mesh->terrains - 1)) == 0;
    if (!has_one_terrain) keep_off_dear_ground(plan, station, location);
}

static void funnel(Station *station, const Station *neighbour) {
    double slack = FUNNEL_SLOPE * fabs(station->metres - neighbour->metres);
    station->low = (float)max_of(station->low, neighbour->low - slack);
    station->high = (float)min_of(station->high, neighbour->high + slack);
}

// Keeps of a station's room what the formation needs, as nearly centred on the path as it can be.
static void fit_formation(const Plan *plan, Station *station) {
    double half = min_of(extent_of(plan->shape.across), (double)station->high - station->low) / 2;
    double middle = clamp(0, station->low + half, station->high - half);
    double single_file = closed_pitch(&plan->group->settings, plan->filter.mesh->radius);
    station->low = (float)(middle - half);
    station->high = (float)(middle + half);
    station->density = (float)clamp(max_of(2 * half, single_file) / plan->shape.bulk, LEAST_DENSITY, 1);
}

bool nf_plan_ribbon(Plan *plan) {
    GroupScratch *scratch = plan->scratch;
    double gap = gap_between_stations(plan);
    scratch->turns.count = 0;
    if (!lay_stations(plan, gap) || !ARRAY_RESIZE(plan->memory, &scratch->turns, scratch->stations.count)) return false;
    Station *stations = scratch->stations.items;
    uint32_t count = scratch->stations.count;
    Ground ground = nf_ground_for(plan->filter.mesh, extent_of(plan->shape.across));
    for (uint32_t i = 1; i < count; i++) spread_turn(plan, ground, i);
    for (uint32_t i = 0; i < count; i++) measure_station(plan, ground, i);
    for (uint32_t i = 1; i < count; i++) funnel(&stations[i], &stations[i - 1]);
    for (uint32_t i = count - 1; i > 0; i--) funnel(&stations[i - 1], &stations[i]);
    for (uint32_t i = 0; i < count; i++) fit_formation(plan, &stations[i]);
    for (uint32_t i = 1; i < count; i++) {
        const Station *before = &stations[i - 1];
        double metres = before->by_link ? gap : stations[i].metres - before->metres;
        stations[i].span = before->span + distance3(metres_of3(before->at), metres_of3(stations[i].at));
        stations[i].depth = before->depth + metres * ((double)before->density + stations[i].density) / 2;
    }
    plan->work += (uint64_t)STATION_WORK * count;
    return true;
}

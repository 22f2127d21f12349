// What an evacuation starts from: the passer's route, and the bodies near it.
#include <string.h>

#include "crowd/follow/progress.h"
#include "crowd/follow/rest.h"
#include "crowd/resolve/evacuation.h"

#define KNOWN_RADII 100 // within which bodies are taken into account, unless there are too many
#define SAME_WAY 0.5    // the cosine above which an agent goes along the route

static void sample_route(Evacuation *evacuation, const Walker *walker, Vec3 from) {
    const Routes *routes = &evacuation->step->crowd->routes;
    Tube *way = &evacuation->route;
    double spacing = way_spacing(evacuation);
    double next = 0; // metres along this leg
    way->count = 0;
    way->heading = sub(metres_of(walker->route.point.place.at), ground_of(from));
    for (const RoutePoint *point = &walker->route.point;; point = &routes->points.items[point->next]) {
        Vec3 to = metres_of3(point->place);
        double leg = distance(ground_of(from), ground_of(to));
        while (next < leg && way->count < WAY_POINTS) {
            way->points[way->count++] = mix3(from, to, next / leg);
            next += spacing;
        }
        if (way->count == WAY_POINTS) return;
        if (ends_walk(point) || point->left <= walker->planning.sketch_left) {
            way->points[way->count++] = to;
            return;
        }
        next -= leg;
        from = to;
    }
}

// Fills `slots` with the nearest bodies, and returns how many.
static uint32_t find_nearest(Evacuation *evacuation, Point here, uint32_t slots[MAX_OCCUPANTS]) {
    const SpatialIndex *spatial = evacuation->step->context.spatial;
    double distances[MAX_OCCUPANTS];
    uint32_t count = 0;
    evacuation->known_reach = KNOWN_RADII * evacuation->radius;
    SpatialScan scan = scan_box(spatial, box_around(metres_of(here), evacuation->known_reach));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        uint32_t slot = spatial->slots.items[sorted];
        double away = to_metres(units_between(here, sorted_point(spatial, sorted)));
        if (away >= evacuation->known_reach || slot == evacuation->slot || !is_solid(evacuation->step, slot)) continue;
        uint32_t at = count < MAX_OCCUPANTS ? count++ : count - 1;
        for (; at > 0 && distances[at - 1] > away; at--) {
            distances[at] = distances[at - 1];
            slots[at] = slots[at - 1];
        }
        distances[at] = away;
        slots[at] = slot;
        if (count == MAX_OCCUPANTS) evacuation->known_reach = distances[count - 1];
    }
    return count;
}

static bool goes_along(const CrowdStep *step, const Walker *walker, const Tube *way, uint32_t hit) {
    if (way->count < 2 || !is_under_way(walker) || is_waiting(&walker->claim) || seconds_stalled(step, walker) >= 1)
        return false;
    uint32_t beside = hit + 3 < way->count ? hit + 3 : way->count - 1; // a body is hit some points before it is reached
    Vec2 along = sub(ground_of(way->points[beside]), ground_of(way->points[beside - 1]));
    Vec2 wish = metres_of(offset(walker->location.at, walker->route.point.place.at));
    return dot(along, wish) > SAME_WAY * length(along) * length(wish);
}

// The way ends before a body that cannot be moved, and before one that has as good a right to the goal.
static bool ends_way(const Evacuation *evacuation, const Occupant *occupant) {
    const Walker *passer = &evacuation->step->crowd->walkers.items[evacuation->slot];
    const Walker *other = &evacuation->step->crowd->walkers.items[occupant->slot];
    if (occupant->is_firm) return true;
    return passer->progress.may_settle && !has_order(other) && other->rest.status < REST_DISPLACED &&
           (have_same_goal(passer, other) ||
            is_near_place(occupant->at, metres_of3(passer->route.point.place), evacuation->radius + occupant->radius));
}

bool nf_evacuation_survey(Evacuation *evacuation, uint32_t slot, double metres) {
    const CrowdStep *step = evacuation->step;
    const Walker *passer = &step->crowd->walkers.items[slot];
    const Body *bodies = step->context.entities->bodies.items;
    Tube *way = &evacuation->route;
    uint32_t slots[MAX_OCCUPANTS];
    evacuation->slot = slot;
    evacuation->radius = bodies[slot].radius;
    sample_route(evacuation, passer, position_of(&step->meshes->items[passer->mesh], passer->location));
    way->cleared = (uint32_t)min_of(metres / way_spacing(evacuation) + 1, way->count);
    evacuation->occupants.count = find_nearest(evacuation, passer->location.at, slots);
    for (uint32_t i = 0; i < evacuation->occupants.count; i++) {
        const Walker *other = &step->crowd->walkers.items[slots[i]];
        Occupant *occupant = &evacuation->occupants.items[i];
        bool is_busy = other->duty.kind != DUTY_NONE;
        *occupant = (Occupant){bodies[slots[i]].pose.position,
                               bodies[slots[i]].radius,
                               other->location,
                               slots[i],
                               other->mesh,
                               .is_firm = is_busy || is_unyielding(step, slots[i], passer)};
        double reach = (1 + WAY_MARGIN) * evacuation->radius + occupant->radius;
        uint32_t hit = first_point_hit(way, way->cleared, occupant->at, reach);
        if (hit == way->cleared) continue;
        if (is_busy) return false;
        occupant->goes_along = goes_along(step, other, way, hit);
        Vec3 home = has_order(other)                                                        ? goal_of(other)
                    : other->rest.status == REST_NONE || other->rest.status == REST_CLOSING ? occupant->at
                                                                                            : rest_position(other);
        occupant->belongs_on_way = distance_left(passer) < way->count * way_spacing(evacuation) &&
                                   passer->progress.escorts == 0 && !have_same_goal(passer, other) &&
                                   first_point_near(way, way->count, home, reach) < way->count;
        if (ends_way(evacuation, occupant)) way->cleared = hit;
    }
    return true;
}

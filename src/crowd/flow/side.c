#include "crowd/flow/side.h"

#include "nav/query/walk.h"

#define STREET_RADII 48  // between walls, beyond which there is always room to get round a queue
#define FREE_RADII 10    // that are left free, however wide the street
#define AHEAD_RADII 6    // at which there must be walls too, or this is only a door
#define VEERING 0.5      // the sine of the angle by which an agent veers, for each radius that it intrudes
#define ASTRAY_RADII 2.8 // of intrusion, from which an agent is squarely in the oncoming lane
#define STEEPEST 0.7     // the greatest such sine

static double room_towards(const Mesh *mesh, NavLocation from, Vec2 way) {
    NavLocation end = from;
    nf_walk(mesh, &end, point_of(add(metres_of(from.at), way)));
    return to_metres(units_between(from.at, end.at));
}

// A place on the route, and the direction of the route there.
typedef struct {
    NavLocation location;
    Vec2 heading;
    const RoutePoint *ahead;
} Probe;

static void advance(const Mesh *mesh, const Routes *routes, Probe *probe, double metres) {
    for (;;) {
        Vec2 way = metres_of(offset(probe->location.at, probe->ahead->place.at));
        Point to = point_of(add(metres_of(probe->location.at), shorten_to(way, metres)));
        probe->heading = unit_or(way, probe->heading);
        metres -= length(way);
        if (!nf_walk(mesh, &probe->location, to) || metres <= 0 || ends_walk(probe->ahead)) return;
        probe->ahead = &routes->points.items[probe->ahead->next];
    }
}

// By how many radii a place is too far towards the oncoming side; minus infinity if it is in no street. Agents keep to
// the side that left_of gives, which is their right as seen from above.
static double intrusion_at(const Mesh *mesh, const Probe *probe, double radius) {
    double widest = STREET_RADII * radius;
    double far_side = room_towards(mesh, probe->location, scale(left_of(probe->heading), -widest));
    if (far_side >= 0.99 * widest) return -HUGE_VAL;
    double own_side = room_towards(mesh, probe->location, scale(left_of(probe->heading), widest - far_side));
    if (far_side + own_side >= 0.99 * widest) return -HUGE_VAL;
    double past_middle = (own_side - far_side) / 2 + radius;
    return min_of(min_of(FREE_RADII * radius - far_side, past_middle), own_side) / radius;
}

// A street has walls a little ahead, and also here or as far again. A door has them in one place only.
Street nf_measure_street(const CrowdStep *step, const Walker *walker, const Outlook *outlook) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    const Probe start = {walker->location, outlook->forward, &walker->route.point};
    Probe probe = start;
    advance(mesh, &step->crowd->routes, &probe, AHEAD_RADII * outlook->radius);
    double ahead = intrusion_at(mesh, &probe, outlook->radius);
    if (ahead == -HUGE_VAL) return (Street){0};
    double here = intrusion_at(mesh, &start, outlook->radius);
    if (here == -HUGE_VAL) {
        advance(mesh, &step->crowd->routes, &probe, AHEAD_RADII * outlook->radius);
        if (intrusion_at(mesh, &probe, outlook->radius) == -HUGE_VAL) return (Street){0};
    }
    bool is_in_place = here > -HUGE_VAL && here < 1;
    return (Street){.exists = true,
                    .is_in_place = is_in_place,
                    .is_astray = here > ASTRAY_RADII,
                    .least_aside = clamp(VEERING * max_of(here, ahead), -1, STEEPEST)};
}

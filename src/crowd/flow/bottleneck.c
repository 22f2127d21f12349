#include "crowd/flow/bottleneck.h"

#include "crowd/links/links.h"
#include "nav/query/walls.h"

#define LOOK_RADII 80        // of way that are looked at
#define WIDEST_RADII 16      // of a gap that can be a bottleneck
#define STRIDE_RADII 1.5     // between measurements, where walls are near
#define ALONG_CHORD 0.9      // the cosine above which a way runs past an opening, not through it
#define PITCH_RADII 4.2      // between agents that stream through a gap in a file
#define FILE_RADII 3.5       // between files
#define ONCOMING_LOAD 1.3    // of an agent that comes the other way, against 1 for one that goes along
#define ROUTE_POINTS 24      // of another agent's route, that are looked at
#define BOARDING_SECONDS 1.5 // that a link takes for each agent at least
#define LINK_BARRIER 0.01    // metres
#define CHORD_WORK 4         // of one measurement, in polygons of search
#define AGENTS_A_WORK 4

// A walk along a way, which notes the narrowest gap.
typedef struct {
    const CrowdStep *step;
    const Walker *walker;
    double radius;
    NavLocation location;
    double along;
    Chord gap;
    double gap_along, gap_width, gap_y; // the width is on the mesh, and infinite until a gap is found
    uint64_t *work;
} Probe;

static Probe begin_probe(const CrowdStep *step, uint32_t slot, uint64_t *work) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    return (Probe){step,
                   walker,
                   max_of(step->context.entities->bodies.items[slot].radius, 0.1),
                   walker->location,
                   .gap_width = HUGE_VAL,
                   .work = work};
}

// Returns how far the probe may go before it measures again.
static double measure(Probe *probe, Vec2 heading) {
    const Mesh *mesh = &probe->step->meshes->items[probe->walker->mesh];
    double widest = min_of(WIDEST_RADII * probe->radius, probe->gap_width);
    double clearance;
    Chord chord;
    *probe->work += CHORD_WORK;
    if (nf_find_chord(mesh, probe->location, widest, &chord, &clearance)) {
        double width = distance(chord.a, chord.b);
        if (width < 0.9 * probe->gap_width && fabs(dot(sub(chord.b, chord.a), heading)) <= ALONG_CHORD * width + 1e-3) {
            probe->gap = width > 1e-2 ? chord : (Chord){chord.a, add(chord.a, scale(left_of(heading), 1e-2))};
            probe->gap_along = probe->along;
            probe->gap_width = width;
            probe->gap_y = height_of(mesh, probe->location);
        }
    }
    return STRIDE_RADII * probe->radius + max_of(clearance - widest / 2, 0);
}

// Returns false at a wall, or once the probe has seen enough.
static bool walk_leg(Probe *probe, Point to) {
    const Mesh *mesh = &probe->step->meshes->items[probe->walker->mesh];
    Vec2 way = metres_of(offset(probe->location.at, to));
    Vec2 heading = unit_or(way, (Vec2){1, 0});
    double left = length(way);
    while (left > 0) {
        double stride = min_of(measure(probe, heading), left);
        left -= stride;
        probe->along += stride;
        Point next = left > 0 ? point_of(sub(metres_of(to), scale(heading, left))) : to;
        if (!nf_walk(mesh, &probe->location, next) || probe->along > LOOK_RADII * probe->radius) return false;
    }
    return true;
}

// What an agent adds to the load on a gap, if its route crosses that within so many metres. An agent that comes the
// other way counts from as far off.
static double load_on_gap(const Probe *probe, const Walker *other, Vec2 middle, Vec2 axis, double metres) {
    const Routes *routes = &probe->step->crowd->routes;
    const RoutePoint *point = &other->route.point;
    Vec2 from = sub(metres_of(other->location.at), middle);
    for (int i = 0; i < ROUTE_POINTS && metres > 0; i++, point = &routes->points.items[point->next]) {
        Vec2 to = sub(metres_of(point->place.at), middle);
        if ((dot(from, axis) < 0) != (dot(to, axis) < 0)) {
            Vec2 crossing = mix(from, to, dot(from, axis) / dot(sub(from, to), axis));
            if (length(crossing) <= probe->gap_width / 2 + 2 * probe->radius)
                return distance(from, crossing) > metres ? 0 : dot(from, axis) < 0 ? 1 : ONCOMING_LOAD;
        }
        if (ends_walk(point)) break;
        metres -= distance(from, to);
        from = to;
    }
    return 0;
}

// The agents that have less far to go, over how many pass in a second.
static Bottleneck weigh_gap(const Probe *probe) {
    if (probe->gap_width == HUGE_VAL) return (Bottleneck){0};
    const CrowdStep *step = probe->step;
    Vec2 middle = mix(probe->gap.a, probe->gap.b, 0.5);
    Vec2 axis = left_of(unit_or(sub(probe->gap.b, probe->gap.a), (Vec2){1, 0}));
    if (dot(sub(metres_of(probe->walker->location.at), middle), axis) > 0) axis = scale(axis, -1);
    double seconds = 0; // that they would take in single file
    uint32_t seen = 0;
    double reach = probe->gap_along + probe->gap_width / 2 + 2 * probe->radius;
    SpatialScan scan = scan_box(step->context.spatial, box_around(middle, reach));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan), seen++) {
        uint32_t slot = step->context.spatial->slots.items[sorted];
        const Walker *other = &step->crowd->walkers.items[slot];
        Vec2 away = sub(metres_of(sorted_point(step->context.spatial, sorted)), middle);
        if (dot(away, away) > reach * reach || other == probe->walker || !is_under_way(other) || other->speed == 0)
            continue;
        double load = load_on_gap(probe, other, middle, axis, probe->gap_along);
        const Body *body = &step->context.entities->bodies.items[slot];
        if (load > 0 && fabs(body->pose.position.y - probe->gap_y) <= body->height + probe->gap_along / 2)
            seconds += load * PITCH_RADII * body->radius / other->speed;
    }
    *probe->work += seen / AGENTS_A_WORK;
    double files = 1 + probe->gap_width / (FILE_RADII * probe->radius);
    return (Bottleneck){max_of(seconds / files - probe->gap_along / probe->walker->speed, 0),
                        probe->gap_along,
                        {point3_of(at_height(middle, probe->gap_y)), probe->gap_width / 2 + probe->radius, axis}};
}

// A wide link serves many side by side, and spreads them out by itself.
static Bottleneck weigh_link(const Probe *probe, nfk_link handle, Point3 entry) {
    const CrowdStep *step = probe->step;
    const Link *link = link_named(step->links, handle);
    if (!link || is_wide(link)) return (Bottleneck){0};
    uint32_t ahead = 0;
    uint32_t seen = 0;
    for (int end = 0; end < 2; end++) {
        SpatialScan scan = scan_box(step->context.spatial, box_around(metres_of(link->ends[end].at), probe->along));
        for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan), seen++) {
            const Walker *other = &step->crowd->walkers.items[step->context.spatial->slots.items[sorted]];
            const RoutePoint *point = &other->route.point;
            if (other == probe->walker || other->route.ahead == NONE || point->link.id != handle.id) continue;
            bool was_counted = end == 1 && box_holds(box_around(metres_of(link->ends[0].at), probe->along),
                                                     (Box){other->location.at, other->location.at});
            ahead += !was_counted &&
                     to_metres(units_between(other->location.at, point->place.at)) + point->to_link < probe->along;
        }
    }
    *probe->work += seen / AGENTS_A_WORK;
    Motion motion = {metres_of3(link->ends[0]), metres_of3(link->ends[1]), .type = link->type};
    double each =
        max_of(crossing_seconds(link, &motion, probe->walker) / max_of(link->capacity, 1), 0) + BOARDING_SECONDS;
    return (Bottleneck){
        max_of(ahead * each - probe->along / probe->walker->speed, 0), probe->along, {entry, LINK_BARRIER, {0, 0}}};
}

static Bottleneck worse_of(Bottleneck a, Bottleneck b) {
    return b.wait > a.wait ? b : a;
}

Bottleneck nf_bottleneck_of_route(const CrowdStep *step, uint32_t slot, uint64_t *work) {
    Probe probe = begin_probe(step, slot, work);
    const RoutePoint *point = &probe.walker->route.point;
    for (; walk_leg(&probe, point->place.at); point = &step->crowd->routes.points.items[point->next]) {
        if (is_link_entry(point)) return worse_of(weigh_gap(&probe), weigh_link(&probe, point->link, point->place));
        if (point->next == NONE) break;
    }
    return weigh_gap(&probe);
}

Bottleneck nf_bottleneck_of_path(const CrowdStep *step, uint32_t slot, Path path, uint64_t *work) {
    Probe probe = begin_probe(step, slot, work);
    for (uint32_t i = 0; i < path.count && walk_leg(&probe, path.locations[i].at); i++) {
        if (!path.legs[i].link.id) continue;
        Point3 entry = point3_of(position_of(&step->meshes->items[probe.walker->mesh], path.locations[i]));
        return worse_of(weigh_gap(&probe), weigh_link(&probe, path.legs[i].link, entry));
    }
    return weigh_gap(&probe);
}

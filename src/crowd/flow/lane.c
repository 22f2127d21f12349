#include "crowd/flow/lane.h"

#include "crowd/kernels.h"
#include "nav/query/walk.h"

#define RAY_SHARE 0.55 // of the range, that a ray runs before it bends back towards the route
#define STEADINESS 0.8 // the cost of turning from the last lane by a right angle, in ranges
#define NEARBY 0.97    // the cosine from the last lane, within which a glance tries rays

// The cosines and sines of 10, 22, 40 and 65 degrees, to either side.
static const Vec2 FAN[] = {{0.9848, 0.1736}, {0.9848, -0.1736}, {0.9272, 0.3746}, {0.9272, -0.3746},
                           {0.7660, 0.6428}, {0.7660, -0.6428}, {0.4226, 0.9063}, {0.4226, -0.9063}};

// Gives the course along a ray that ends at `bend`, and returns its length to the goal, in metres.
static double lay_course(const CrowdStep *step, const Walker *walker, const Outlook *outlook, Vec2 ray, Point bend,
                         Course *course) {
    const RoutePoint *points = step->crowd->routes.points.items;
    const RoutePoint *next = &walker->route.point;
    while (!ends_walk(next) && has_passed_corner(next, points[next->next].place.at, bend)) next = &points[next->next];
    Vec2 onward = metres_of(offset(bend, next->place.at));
    double walked = distance(outlook->here, metres_of(bend));
    *course = (Course){narrow(ray), in_outlook(outlook, unit_or(onward, outlook->forward)), (float)walked};
    return walked + length(onward) + next->left;
}

static Point end_of_ray(const Outlook *outlook, Vec2 heading) {
    return point_of(add(outlook->here, scale(heading, RAY_SHARE * outlook->range)));
}

// A ray's cost in metres, to the goal. It is infinite if the ray meets a wall at once, leads onto dearer ground, or
// cannot cost less than `limit`.
static double weigh_ray(const CrowdStep *step, const Walker *walker, const Outlook *outlook, Vec2 ray, double limit) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    NavLocation end = walker->location;
    Course course;
    nf_walk(mesh, &end, end_of_ray(outlook, rotate(outlook->forward, ray)));
    double metres = lay_course(step, walker, outlook, ray, end.at, &course);
    if (metres >= limit || course.length < outlook->radius || is_dearer_than_route(mesh, walker, end)) return HUGE_VAL;
    return metres + step->scratch->kernels->view.delay_on(outlook, course);
}

LaneChoice nf_choose_lane(const CrowdStep *step, const Walker *walker, const Outlook *outlook) {
    if (outlook->seen.count == 0) return (LaneChoice){0};
    Course straight;
    lay_course(step, walker, outlook, (Vec2){1, 0}, end_of_ray(outlook, outlook->forward), &straight);
    LaneChoice choice = {.straight_delay = step->scratch->kernels->view.delay_on(outlook, straight)};
    if (choice.straight_delay < outlook->radius || is_waiting(&walker->claim)) return choice;
    Vec2 lane = unit_or(unit_of(walker->flow.lane), outlook->forward);
    Vec2 former = scale(lane, STEADINESS * outlook->range);
    double left = distance_left(walker);
    double best = left + choice.straight_delay - dot(former, outlook->forward);
    for (size_t i = 0; i < COUNT_OF(FAN); i++) {
        Vec2 heading = rotate(outlook->forward, FAN[i]);
        if (outlook->is_glance && dot(lane, heading) < NEARBY) continue;
        double limit = best + dot(former, heading);
        double cost = left < limit ? weigh_ray(step, walker, outlook, FAN[i], limit) : HUGE_VAL;
        if (cost >= limit) continue;
        best = cost - dot(former, heading);
        choice.lane = heading_of(heading);
    }
    return choice;
}

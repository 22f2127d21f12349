#include "crowd/flow/lane.h"

#include "nav/query/walk.h"

#ifdef __GNUC__
#define LANES 4 // SIMD lanes, each with a ray
#else
#define LANES 1
#endif
#include "base/lanes.h"

#define RAYS 8
#define RAY_SHARE 0.6  // of the range, that a ray runs before it bends back towards the route
#define STEADINESS 0.6 // the cost of turning from the last lane by a right angle, in ranges

// Delays are in metres of walking, for each metre of the two radii.
#define BODY_DELAY 0.1F       // for any body on the way
#define SLOW_DELAY 1.4F       // besides, for one that stands
#define ONCOMING_DELAY 1.7F   // besides, for one that wants to go the other way
#define WRONG_SIDE_DELAY 2.0F // for passing such a one on the wrong side
#define CUTTING_DELAY 1.5F    // for closing in on a neighbour that does not

// Widths are in those two radii.
#define BODY_WIDTH 1.6F
#define WRONG_SIDE_WIDTH 7.0F
#define CUTTING_WIDTH 2.0F
#define SPREAD 0.08F // metres that a ray widens by for each metre, so that far bodies fall between none

// The cosines and sines of 10, 22, 40 and 65 degrees, to either side.
static const Vec2 FAN[RAYS] = {{0.9848, 0.1736}, {0.9848, -0.1736}, {0.9272, 0.3746}, {0.9272, -0.3746},
                               {0.7660, 0.6428}, {0.7660, -0.6428}, {0.4226, 0.9063}, {0.4226, -0.9063}};

// A way to go, in each SIMD lane: along a ray to a bend, and then on towards the route's next point.
typedef struct {
    Vectors ray, bend, onward;
    Floats length; // of the ray
} Course;

static inline Vectors in_all_lanes(Vec2f v) {
    return (Vectors){all(v.x), all(v.z)};
}

static inline Floats meeting_delay(const Seen *seen, const Course *course, bool keeps_side) {
    Vectors from_bend = minus(in_all_lanes(seen->at), course->bend);
    Ints is_beyond = dots(plus(course->ray, course->onward), from_bend) > 0.0F;
    Vectors heading = choose_vectors(is_beyond, course->onward, course->ray);
    Floats along = dots(heading, from_bend) + course->length;
    Floats aside = crosses(heading, from_bend);
    float opposition = seen->wish.x < 0 ? -seen->wish.x : 0;
    Floats narrowness = 1.0F / (BODY_WIDTH * seen->radii + SPREAD * max(along, all(0)));
    Floats slowness = max(1.0F - dots(heading, in_all_lanes(seen->velocity)), all(0));
    Floats across = aside * narrowness;
    Floats delay = max(1.0F - across * across, all(0)) * (seen->radii * narrowness) *
                   (BODY_DELAY + ONCOMING_DELAY * opposition + SLOW_DELAY * slowness);
    if (keeps_side && opposition > 0) {
        Floats wrong_side = min(max(across + 1.0F, all(0)), all(2)) * (WRONG_SIDE_DELAY / 2 * opposition);
        delay += choose(aside < WRONG_SIDE_WIDTH * seen->radii, wrong_side, all(0));
    }
    return choose(along > 0.0F, delay, all(0));
}

// How much nearer a ray comes to a neighbour, from 0 to 1, if both walk on at one speed.
static inline Floats cutting_in(const Seen *seen, const Course *course) {
    Vectors at = in_all_lanes(seen->at);
    Vectors closing = minus(course->ray, in_all_lanes(seen->wish));
    Floats metres = min(max(dots(closing, at), all(0)) / max(dots(closing, closing), all(1e-6F)), course->length);
    Vectors miss = minus(at, times(closing, metres));
    Floats squared_width = all(CUTTING_WIDTH * CUTTING_WIDTH * seen->radii * seen->radii);
    return (min(dots(at, at), squared_width) - min(dots(miss, miss), squared_width)) / squared_width;
}

// Sorting into lanes is cutting in, so that costs less as more come the other way.
static Floats delay_on(const Outlook *outlook, const Course *course) {
    float cutting_delay = CUTTING_DELAY / (float)(1 + outlook->oncoming / 2);
    Floats total = all(0);
    for (const Seen *seen = outlook->seen; seen < outlook->seen + outlook->count; seen++) {
        if (outlook->keeps_pace && seen->wish.x >= SAME_WAY) continue;
        Floats delay = meeting_delay(seen, course, outlook->is_in_street);
        if (seen->wish.x > -0.1F && !is_zero(seen->wish)) delay += cutting_delay * cutting_in(seen, course);
        total += delay * seen->radii;
    }
    return total;
}

static const RoutePoint *point_ahead_of(const Routes *routes, const RoutePoint *point, Point at) {
    while (!ends_walk(point) && has_passed_corner(point, routes->points.items[point->next].place.at, at))
        point = &routes->points.items[point->next];
    return point;
}

static void put_in_lane(Vectors *vectors, int lane, Vec2f value) {
    LANE(vectors->x, lane) = value.x;
    LANE(vectors->z, lane) = value.z;
    (void)lane;
}

// Fills in each ray's cost in metres, to the goal. One that meets a wall at once, or leads onto dearer ground, costs
// infinitely much.
static void weigh_rays(const CrowdStep *step, const Walker *walker, const Outlook *outlook, double costs[RAYS]) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    for (int first = 0; first < RAYS; first += LANES) {
        Course course = {0};
        for (int i = 0; i < LANES; i++) {
            Vec2 ray = FAN[first + i];
            Vec2 way = scale(rotate(outlook->forward, ray), RAY_SHARE * outlook->range);
            NavLocation end = walker->location;
            nf_walk(mesh, &end, point_of(add(outlook->here, way)));
            const RoutePoint *next = point_ahead_of(&step->crowd->routes, &walker->route.point, end.at);
            Vec2 onward = metres_of(offset(end.at, next->place.at));
            double walked = distance(outlook->here, metres_of(end.at));
            bool is_open = walked >= outlook->radius && !is_dearer_than_route(mesh, walker, end);
            costs[first + i] = !is_open ? HUGE_VAL : walked + length(onward) + next->left;
            put_in_lane(&course.ray, i, narrow(ray));
            put_in_lane(&course.bend, i, narrow(scale(ray, walked)));
            put_in_lane(&course.onward, i, in_outlook(outlook, unit_or(onward, outlook->forward)));
            LANE(course.length, i) = (float)walked;
        }
        Floats delay = delay_on(outlook, &course);
        for (int i = 0; i < LANES; i++) costs[first + i] += LANE(delay, i);
    }
}

static double straight_delay(const CrowdStep *step, const Walker *walker, const Outlook *outlook) {
    double length = RAY_SHARE * outlook->range;
    Point bend = point_of(add(outlook->here, scale(outlook->forward, length)));
    Vec2 onward = metres_of(offset(bend, point_ahead_of(&step->crowd->routes, &walker->route.point, bend)->place.at));
    Course course = {in_all_lanes((Vec2f){1, 0}), in_all_lanes((Vec2f){(float)length, 0}),
                     in_all_lanes(in_outlook(outlook, unit_or(onward, outlook->forward))), all((float)length)};
    return LANE(delay_on(outlook, &course), 0);
}

LaneChoice nf_choose_lane(const CrowdStep *step, const Walker *walker, const Outlook *outlook) {
    LaneChoice choice = {.straight_delay = outlook->count ? straight_delay(step, walker, outlook) : 0};
    if (choice.straight_delay < outlook->radius || is_waiting(&walker->claim)) return choice;
    double costs[RAYS];
    weigh_rays(step, walker, outlook, costs);
    Vec2 former = scale(unit_or(unit_of(walker->flow.lane), outlook->forward), STEADINESS * outlook->range);
    double best = distance_left(walker) + choice.straight_delay - dot(former, outlook->forward);
    for (int i = 0; i < RAYS; i++) {
        Vec2 heading = rotate(outlook->forward, FAN[i]);
        double cost = costs[i] - dot(former, heading);
        if (cost >= best) continue;
        best = cost;
        choice.lane = heading_of(heading);
    }
    return choice;
}

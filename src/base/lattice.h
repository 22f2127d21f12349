// Points on a lattice of 2^-16 m. Within the level's limits a difference fits 32 bits and a cross product fits 64,
// so every question of "which side" has an exact answer.
#pragma once

#include "base/memory.h"
#include "base/vector.h"

#define LATTICE_BITS 16
#define UNITS_PER_METRE 65536.0
#define LATTICE_REACH 16380 // metres from the origin: the level's limit, with room for walls grown by a radius
#define LATTICE_LIMIT (LATTICE_REACH << LATTICE_BITS)

typedef struct {
    int32_t x, z;
} Point;

typedef struct {
    Point at;
    int32_t y;
} Point3;

typedef struct {
    Point low, high; // both inside
} Box;

typedef ARRAY(Point) Points;

// Rounds half up. The bias keeps the value positive, where a cast rounds down.
static inline int32_t round_units(double units) {
    const int64_t bias = (int64_t)1 << 31;
    return (int32_t)((int64_t)(clamp(units, -LATTICE_LIMIT, LATTICE_LIMIT) + ((double)bias + 0.5)) - bias);
}

static inline int32_t to_units(double metres) {
    return round_units(metres * UNITS_PER_METRE);
}

static inline double to_metres(double units) {
    return units * (1 / UNITS_PER_METRE);
}

static inline Point point_of(Vec2 metres) {
    return (Point){to_units(metres.x), to_units(metres.z)};
}

static inline Vec2 metres_of(Point p) {
    return (Vec2){to_metres(p.x), to_metres(p.z)};
}

static inline Point3 point3_of(Vec3 metres) {
    return (Point3){point_of(ground_of(metres)), to_units(metres.y)};
}

static inline Vec3 metres_of3(Point3 p) {
    return at_height(metres_of(p.at), to_metres(p.y));
}

static inline Vec2 units_of(Point p) {
    return (Vec2){p.x, p.z};
}

static inline bool same_point(Point a, Point b) {
    return a.x == b.x && a.z == b.z;
}

static inline bool same_point3(Point3 a, Point3 b) {
    return same_point(a.at, b.at) && a.y == b.y;
}

// By x, then by z.
static inline int compare_points(Point a, Point b) {
    return a.x != b.x ? COMPARE(a.x, b.x) : COMPARE(a.z, b.z);
}

static inline Point offset(Point from, Point to) {
    return (Point){to.x - from.x, to.z - from.z};
}

static inline double units_between(Point a, Point b) {
    return length(units_of(offset(a, b)));
}

static inline int64_t exact_cross(Point u, Point v) {
    return (int64_t)u.x * v.z - (int64_t)u.z * v.x;
}

static inline int64_t exact_dot(Point u, Point v) {
    return (int64_t)u.x * v.x + (int64_t)u.z * v.z;
}

// Positive when p is left of the line from a to b, and zero on it.
static inline int64_t side(Point a, Point b, Point p) {
    return exact_cross(offset(a, b), offset(a, p));
}

// For a point known to be on the line through a and b: whether it is on the segment, ends included.
static inline bool is_between(Point a, Point b, Point p) {
    return exact_dot(offset(p, a), offset(p, b)) <= 0;
}

// Whether ab and cd cross at a point inside both.
static inline bool segments_cross(Point a, Point b, Point c, Point d) {
    return COMPARE(side(a, b, c), 0) * COMPARE(side(a, b, d), 0) < 0 &&
           COMPARE(side(c, d, a), 0) * COMPARE(side(c, d, b), 0) < 0;
}

static inline Box empty_box(void) {
    return (Box){{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
}

static inline Box box_with(Box box, Point p) {
    if (p.x < box.low.x) box.low.x = p.x;
    if (p.z < box.low.z) box.low.z = p.z;
    if (p.x > box.high.x) box.high.x = p.x;
    if (p.z > box.high.z) box.high.z = p.z;
    return box;
}

static inline Box box_of(const Point *points, uint32_t count) {
    Box box = empty_box();
    for (uint32_t i = 0; i < count; i++) box = box_with(box, points[i]);
    return box;
}

static inline Box box_around(Vec2 centre, double reach) {
    return (Box){point_of(sub(centre, (Vec2){reach, reach})), point_of(add(centre, (Vec2){reach, reach}))};
}

static inline bool boxes_touch(Box a, Box b) {
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.z <= b.high.z) & (b.low.z <= a.high.z);
}

static inline bool box_holds(Box outer, Box inner) {
    return outer.low.x <= inner.low.x && outer.low.z <= inner.low.z && inner.high.x <= outer.high.x &&
           inner.high.z <= outer.high.z;
}

// If the boxes do not touch, the result's low end is above its high end.
static inline Box box_overlap(Box a, Box b) {
    return (Box){{a.low.x > b.low.x ? a.low.x : b.low.x, a.low.z > b.low.z ? a.low.z : b.low.z},
                 {a.high.x < b.high.x ? a.high.x : b.high.x, a.high.z < b.high.z ? a.high.z : b.high.z}};
}

// From a point in metres; 0 inside the box.
static inline double distance_to_box(Vec2 point, Box box) {
    Vec2 low = metres_of(box.low);
    Vec2 high = metres_of(box.high);
    return distance(point, (Vec2){clamp(point.x, low.x, high.x), clamp(point.z, low.z, high.z)});
}

static inline Box box_grown(Box box, double metres) {
    Vec2 margin = {metres, metres};
    return (Box){point_of(sub(metres_of(box.low), margin)), point_of(add(metres_of(box.high), margin))};
}

// In square metres; positive when the inside is on the left.
static inline double ring_area(const Point *points, uint32_t count) {
    double twice = 0;
    for (uint32_t i = 2; i < count; i++) twice += (double)side(points[0], points[i - 1], points[i]);
    return to_metres(to_metres(twice / 2));
}

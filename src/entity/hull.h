// A vehicle's body as other areas see it: an upright box. Only traffic knows where vehicles are, so it finds them.
#pragma once

#include "base/vector.h"
#include "navfolk/base.h"

typedef struct {
    Vec3 position; // the middle of its footprint
    Vec2 facing, velocity;
    double half_length, half_width, height;
    uint32_t vehicle; // its handle
    bool yields;      // it stops for agents in its way
} Hull;

typedef void HullVisit(void *argument, const Hull *hull);

// What is within `reach` of a segment, seen from above. It includes what could be there within `seconds`, if that is on
// a lane that runs there or has been let into one.
typedef struct {
    Vec3 from, to;
    double reach, seconds;
} HullSearch;

// Visits at least those cars, trains and ships, some of them more than once. It only reads, so any thread may call it,
// except while traffic steps.
void nf_visit_hulls(const nfk_world *world, HullSearch search, HullVisit *visit, void *argument);

// A point as the hull sees it: metres ahead of its middle, above its underside, and to its right.
static inline Vec3 seen_from_hull(const Hull *hull, Vec3 point) {
    Vec2 offset = sub(ground_of(point), ground_of(hull->position));
    return (Vec3){dot(offset, hull->facing), point.y - hull->position.y, cross(hull->facing, offset)};
}

// Barriers are discs that one search must keep out of, though they are not in the mesh. Paths still bend only at the
// mesh's vertices. So a search finds another door when a barrier blocks one, but finds no way round a barrier in the
// open.
#pragma once

#include "base/lattice.h"

#define BARRIER_HEIGHT 1.5 // metres above and below its centre

typedef struct {
    Point3 centre;
    double radius; // metres
    Vec2 axis;     // along the passage that it blocks. A walk across the passage is allowed. Zero bars every walk
} Barrier;

// Whether a straight walk enters the barrier. A walk that starts inside may leave.
static inline bool barrier_bars(const Barrier *barrier, Vec3 from, Vec3 to) {
    Vec3 centre = metres_of3(barrier->centre);
    double share = nearest_share(ground_of(centre), ground_of(from), ground_of(to));
    Vec2 way = sub(ground_of(to), ground_of(from));
    double before = dot(sub(ground_of(from), ground_of(centre)), barrier->axis);
    double along = dot(way, barrier->axis);
    bool goes_through = (before < 0) != (before + along < 0);
    if (!goes_through && fabs(along) < 0.5 * length(way) * length(barrier->axis)) return false;
    return share > 0 && distance(ground_of(centre), mix(ground_of(from), ground_of(to), share)) < barrier->radius &&
           within(centre.y, min_of(from.y, to.y) - BARRIER_HEIGHT, max_of(from.y, to.y) + BARRIER_HEIGHT);
}

// Finds what a pivot sees along its tangents, by carrying cones across the polygons from right to left.
#pragma once

#include "nav/tangents/graph.h"

typedef struct {
    Point right, left; // the directions of its sides
    uint32_t entry;    // the edge by which it enters a polygon
} SweptCone;

typedef struct Sweep Sweep;

// Is told of each cone that enters a polygon. Returns false without memory.
typedef bool SweepVisitor(Sweep *sweep, uint32_t polygon, SweptCone cone);

// Set the first four fields, and free `cones` afterwards.
struct Sweep {
    const Memory *memory;
    const Mesh *mesh;
    SweepVisitor *visit;
    void *context;

    const Pivot *pivot;
    Flank flank;
    ARRAY(SweptCone) cones; // a stack, with the rightmost on top
    uint64_t views;         // polygons visited so far
};

typedef struct {
    Point first, last; // directions away from the pivot
} Walls;

// Takes the first half-edge of a pivot's fan.
Walls nf_walls_at(const Mesh *mesh, uint32_t first);

static inline SweptCone whole_flank(Walls walls, Flank flank) {
    return flank == FIRST_FLANK ? (SweptCone){walls.first, opposite(walls.last), NONE}
                                : (SweptCone){opposite(walls.first), walls.last, NONE};
}

static inline bool cone_holds(SweptCone cone, Point way) {
    return (exact_cross(cone.right, way) | exact_cross(way, cone.left)) >= 0;
}

// Sweeps all or part of one flank. Returns false without memory.
bool nf_sweep_flank(Sweep *sweep, const Pivot *pivot, Flank flank, SweptCone part);

// At a tip, both walls point the same way, so the flank decides between no turn and a full one.
static inline uint32_t turn_in_flank(const Sweep *sweep, Point direction) {
    uint32_t turn = turn_at(sweep->pivot, direction);
    return turn == 0 && sweep->flank == LAST_FLANK ? FULL_TURN : turn;
}

// Moving over a mesh, from polygon to polygon.
#pragma once

#include "nav/mesh.h"

// Walks straight towards `to`, and leaves `spot` where the walk ends. Returns whether it got there. It may graze a
// wall by a tenth of a millimetre, which is more than rounding to the lattice can bend one.
bool nf_walk(const Mesh *mesh, Spot *spot, Point to);

// Goes on from a blocked walk: along the walls, as near to `to` as they let it.
Spot nf_slide(const Mesh *mesh, Spot blocked, Point to);

typedef struct {
    Vec2 normal;     // towards the wall
    double distance; // metres
} NearWall;

#define NEAR_WALLS 2

// Finds the nearest wall within `reach`, then the nearest that is not behind it. Leaves the rest of `walls` alone.
void nf_near_walls(const Mesh *mesh, Spot spot, double reach, NearWall walls[NEAR_WALLS]);

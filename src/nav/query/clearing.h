// A cache of the open ground round an agent, so that most of its steps need not read the mesh. It saves work and never
// changes an answer. All zeros is an empty cache, which it must be set to after the mesh has changed.
#pragma once

#include "nav/query/walk.h"
#include "nav/query/walls.h"

typedef struct {
    Point centre;
    float radius; // lattice units
} Disc;

typedef struct {
    Disc inside; // lies in the polygon
    Disc open;   // has no wall in it
    uint32_t polygon;
    uint16_t mesh;
    uint16_t wait; // calls until a wide look is worth trying again
} Clearing;

// Whether everything within `margin` lattice units of a point is in the disc.
static inline bool disc_holds(Disc disc, Point at, float margin) {
    float x = (float)(at.x - disc.centre.x);
    float z = (float)(at.z - disc.centre.z);
    return disc.radius > margin && x * x + z * z < (disc.radius - margin) * (disc.radius - margin);
}

// Call this with the agent's location before the two functions below. `mesh` is any 16-bit number that tells meshes
// apart.
static inline void clearing_move_to(Clearing *clearing, uint32_t mesh, NavLocation location) {
    if (clearing->mesh != mesh || clearing->polygon != location.polygon)
        *clearing = (Clearing){.mesh = (uint16_t)mesh, .polygon = location.polygon, .wait = clearing->wait};
}

// These do what nf_walk and nf_near_walls do.
bool nf_clearing_walk(Clearing *clearing, const Mesh *mesh, NavLocation *location, Point to);
bool nf_clearing_walls(Clearing *clearing, const Mesh *mesh, NavLocation location, double reach,
                       NearWall walls[NEAR_WALLS]);

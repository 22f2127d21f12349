// libnavfolk-bake: navmeshes for 3D levels, voxelised by Recast. A game that ships baked levels does not need it.
#ifndef NAVFOLK_BAKE_H
#define NAVFOLK_BAKE_H

#include "navfolk/base.h"

#define NFK_MAX_BAKE_CELLS 2000000000 // of walkable surface, and in the tiles that the level's triangles reach

// Told how much of a long job is done, from 0 to 1.
typedef struct nfk_progress {
    void (*report)(void *context, double done);
    void *context;
} nfk_progress;

typedef struct nfk_bake_def {
    uint32_t size;
    double radius;         // of the agents; default 0.5 m
    double height;         // the head room they need; default 1.8 m
    double step;           // the highest they climb; default 0.4 m
    double slope;          // the steepest they walk, in radians; default pi / 4; at most 85 degrees
    double cell_size;      // of a voxel; 0.01 to 10 m; default 0: a third of the radius (see docs/scenes.md)
    nfk_progress progress; // default none
} nfk_bake_def;

NFK_API void nfk_bake_def_init(const nfk_world *world, nfk_bake_def *def, uint32_t size);

static inline nfk_bake_def nfk_bake_defaults(const nfk_world *world) {
    nfk_bake_def def;
    nfk_bake_def_init(world, &def, sizeof def);
    return def;
}

// Gives the world a navmesh for this agent size, unless it has one. A flat level goes to nfk_navmesh_bake.
// `def` may be null for the defaults. Recast uses malloc, not the world's allocator.
NFK_API nfk_status nfk_bake(nfk_world *world, const nfk_bake_def *def);

#endif

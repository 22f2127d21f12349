// A bake definition, checked and turned into metres and voxels.
#pragma once

#include "common.h"
#include "navfolk/bake.h"

enum { TILE_CELLS = 128 };

typedef struct Settings {
    nfk_bake_def def; // complete, and in the world's units
    double units_per_metre;
    double height;
    double cell;      // a whole number of lattice units, so that tile seams are exact
    double rise;      // from one cell to the next, on the steepest walkable slope
    double climb;     // the most that two joined cells differ in height
    double slope_cos; // the least upward part of a walkable triangle's unit normal
    int radius_cells;
    int border_cells; // voxelised round a tile, so that it sees the walls that erode it
} Settings;

// `def` may be null for the defaults.
nfk_status nf_bake_settings(nfk_world *world, const nfk_bake_def *def, Settings *settings);

// The level's triangles, in a frame of their own.
#pragma once

#include "settings.h"

typedef struct Triangle {
    nfk_vec3 corners[3];
} Triangle;

// Coordinates count from the level's least corner, so a level bakes the same wherever it lies.
typedef struct Geometry {
    Triangle *triangles;
    bool *walkable; // for each triangle: it faces up, within the slope
    uint32_t count;
    nfk_vec3 origin;      // on the lattice
    nfk_vec3 extent;      // from the origin to the greatest corner
    double walkable_area; // seen from above
} Geometry;

// The world must have triangles. Free the geometry whatever the result.
nfk_status nf_bake_read_geometry(nfk_world *world, const Settings *settings, Geometry *geometry);
void nf_bake_free_geometry(Geometry *geometry);

// Whether a triangle lies above or below the point, and at what height.
bool nf_bake_triangle_height(const Triangle *triangle, nfk_vec3 point, double *height);

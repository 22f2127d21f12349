// The navmesh as it is gathered, tile by tile, in the world's units and axes.
#pragma once

#include "tiling.h"
#include "voxels.h"

#define DETAIL_ERROR 0.06 // how far the heights between vertices may stray from the voxels

typedef struct Polygons {
    List vertices;     // nfk_vec3: each polygon's own, which the core welds
    List sizes;        // uint32_t: vertices of each polygon
    List detail;       // nfk_vec3: three for each triangle
    List detail_sizes; // uint32_t: triangles of each polygon
} Polygons;

// One tile at work.
typedef struct Tile {
    nfk_world *world;
    const Settings *settings;
    const Geometry *geometry;
    const TileEntry *entries;
    size_t entry_count;
    nfk_vec3 corner; // where the tile's voxels count from, in the geometry's frame
    double layer;    // the height of a voxel
    Polygons *polygons;
} Tile;

// A VoxelSink whose context is a Tile.
bool nf_bake_keep_polygon(void *context, const VoxelPolygon *polygon);

nfk_status nf_bake_add_navmesh(nfk_world *world, const Settings *settings, const Polygons *polygons);
void nf_bake_free_polygons(Polygons *polygons);

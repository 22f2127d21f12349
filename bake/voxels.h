// Recast, behind a C interface: the triangles of one tile go in, and its walkable polygons come out.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VOXEL_MAX_CORNERS = 6,   // of a polygon
    VOXEL_MAX_DETAIL = 256,  // vertices of a polygon's detail, which bytes index
    VOXEL_MAX_STOREYS = 63,  // walkable surfaces above one another; Recast links layers with 6 bits
    VOXEL_MAX_LAYERS = 8191, // Recast keeps a height in 13 bits
    VOXEL_MAX_HEAD_ROOM = 255
};

// In metres from the tile's least corner, border aside.
typedef struct VoxelTriangle {
    float corners[3][3];
    bool walkable;
} VoxelTriangle;

typedef struct VoxelTile {
    const VoxelTriangle *triangles;
    uint32_t triangle_count;
    float cell, layer;        // a voxel's width and height, in metres
    float detail_error;       // how far the detail may stray from the voxels, in metres
    int side, border, radius; // cells
    int layers;               // the height of the tile
    int head_room;            // layers; an agent needs more than this
    int climb;                // layers between two cells that are joined
    int ledge;                // layers of drop that make a cell the edge of a cliff
} VoxelTile;

typedef struct VoxelPolygon {
    int corners[VOXEL_MAX_CORNERS][3]; // cells, layers and cells
    uint32_t corner_count;
    const float *detail; // x, y, z in metres: the corners, then the other vertices
    uint32_t detail_count;
    const uint8_t *triangles; // four bytes each, of which three index `detail`
    uint32_t triangle_count;
} VoxelPolygon;

// Returns false if memory has run out.
typedef bool VoxelSink(void *context, const VoxelPolygon *polygon);

typedef enum VoxelResult { VOXEL_OK, VOXEL_NO_MEMORY, VOXEL_TOO_MANY_STOREYS, VOXEL_TOO_COMPLEX } VoxelResult;

VoxelResult nf_bake_voxelise(const VoxelTile *tile, VoxelSink *sink, void *context);

#ifdef __cplusplus
}
#endif

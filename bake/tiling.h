// Which triangles each tile needs. Only tiles that a triangle reaches exist, so empty space costs nothing.
#pragma once

#include "geometry.h"

typedef struct TileEntry {
    uint16_t row, column; // the widest level has under 26,000 tiles a side at the finest cell size
    uint32_t triangle;
} TileEntry;

// Sorted by tile, then by triangle. A triangle is listed in every tile that it or whose border it reaches.
typedef struct Tiling {
    TileEntry *entries;
    size_t count;
    size_t tiles;
} Tiling;

// Refuses a level that is too large to voxelise. Free `entries` whatever the result.
nfk_status nf_bake_sort_into_tiles(nfk_world *world, const Settings *settings, const Geometry *geometry,
                                   Tiling *tiling);

// How many entries, from `first` on, are of one tile.
size_t nf_bake_tile_entries(const Tiling *tiling, size_t first);

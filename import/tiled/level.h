// A Tiled map as a world's level.
#pragma once

#include "level/level.h"
#include "tiled/cover.h"

// It starts zeroed.
typedef struct TiledLevel {
    TiledMap map;
    Placement placement;
    uint16_t *lids; // the marks of the bridges, or null
} TiledLevel;

// `rules` is a scene's `level`, which may be absent. Its keys `blocking`, `ground` and `bridges` are read.
nfk_status nf_tiled_build(nfk_world *world, TiledLevel *level, Field rules);
void nf_tiled_level_free(TiledLevel *level);

// In metres. An orthogonal map keeps the proportions of its tiles.
Pair nf_tiled_cell_size(const TiledLevel *level);

// A place on the map, given in cells, in metres.
nfk_vec3 nf_tiled_metres(const TiledLevel *level, Pair place);

// Replaces the nfk_vec3s in `points` by these places, in the world's units and axes.
nfk_status nf_tiled_to_world(const TiledLevel *level, const nfk_world *world, const Pair *places, size_t count,
                             List *points);

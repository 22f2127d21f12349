// Where the editor shows tiles and objects, in cells: cell (column, row) is the square from (column, row) to
// (column + 1, row + 1). An isometric map is seen from above, so its diamonds are squares too.
#pragma once

#include "tiled/map.h"

// Takes (a, b) to origin + a * x + b * y.
typedef struct Transform {
    Pair x, y, origin;
} Transform;

// How many cells a layer's offset moves it by.
Pair nf_tiled_layer_shift(const TiledMap *map, const Layer *layer);

// From the pixels of a tile's picture to cells, for a tile in cell (0, 0) of a layer, or for a tile object.
Transform nf_tiled_place_tile(const TiledMap *map, const Layer *layer, const Tile *tile, uint32_t flips);
Transform nf_tiled_place_tile_object(const TiledMap *map, const Layer *layer, const Object *object);

// These replace the Pairs in `points`, of which there is at least one. They return false if memory has run out.
// A curve becomes chords within a hundredth of a cell.
bool nf_tiled_outline_shape(const Tile *tile, const Object *shape, Transform picture, List *points);

// A tile object's outline is its picture's; on an isometric map, the diamond that its picture stands on.
bool nf_tiled_outline_object(const TiledMap *map, const Layer *layer, const Object *object, List *points);

static inline bool is_closed(const Object *object) {
    return object->tile || (object->shape != SHAPE_POLYLINE && object->shape != SHAPE_POINT);
}

// Its sign tells the winding.
double nf_tiled_area(const Pair *points, size_t count);

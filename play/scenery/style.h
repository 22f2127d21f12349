// How a page wants its world's level and roads to look. Zero is the default of every field.
#pragma once

#include "draw/mesh.h"

// One wall of a flat level.
typedef struct {
    uint32_t index; // in the order of the scene
    const vec2s *outline;
    uint32_t count;
    float base, height;
} WallShape;

typedef struct {
    bool none;      // the page draws all of its own
    bool bare;      // no trees, rocks or houses that the world does not have
    Colour floor;   // default SAND
    Colour outside; // the land round the level; default GRASS
    Colour wall;    // default STONE

    // By default a wall of no height is water, a low one is timber, a broad one is a house, and the rest are masonry.
    // This may build something else in its place, and return true.
    bool (*build_wall)(Mesh *mesh, const WallShape *wall);
} SceneryStyle;

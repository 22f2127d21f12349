// Things that a scene's walls stand for. A scene gives only outlines and heights, so a game says which is which.
#pragma once

#include "scenery/style.h"

// It builds about the origin, with its length along X. `size` is its length, height and width.
typedef void Furniture(Mesh *mesh, vec3s size);

typedef struct {
    vec2s middle; // (x, z) of the wall, to within a metre
    Furniture *build;
} Dressing;

// For SceneryStyle.build_wall: builds a wall of four corners if the table has it.
bool dress_wall(Mesh *mesh, const WallShape *wall, const Dressing *table, size_t count);

// Moves the mesh's place to the middle of the wall's base, with X along its longer side. Returns its length and width.
vec2s enter_wall(Mesh *mesh, const WallShape *wall);

// A wall of six corners that is a broad L, as two rectangular wings that overlap. False for any other shape.
bool split_into_wings(const WallShape *wall, vec2s corners[2][4], WallShape wings[2]);

Furniture build_altar, build_cart, build_chest, build_column, build_crates, build_haystack, build_hedge, build_herb_bed,
    build_stall, build_table, build_well, build_woodpile;

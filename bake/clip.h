// Cutting a triangle down to a strip of the ground.
#pragma once

#include "geometry.h"

typedef enum Axis { AXIS_X, AXIS_Z } Axis;

// A convex polygon. Four cuts leave a triangle 7 corners at most; the rest is room for rounding.
typedef struct Piece {
    nfk_vec3 corners[16];
    int count;
} Piece;

void nf_bake_start_piece(Piece *piece, const Triangle *triangle);

// Keeps the part from `least` to `most` along an axis. Use it at most once for each axis.
void nf_bake_clip_piece(Piece *piece, Axis axis, double least, double most);

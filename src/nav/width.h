// How much room a mesh has between the walls on either side of a spot.
#pragma once

#include "nav/mesh.h"

// From a wall to one that faces it, in metres.
typedef struct {
    Vec2 a, b;
} Span;

// Finds the span from the nearest wall, if the two walls are at most `widest` metres apart.
// `clearance` gets the distance to the nearest wall, or `widest` if that is less.
bool nf_find_span(const Mesh *mesh, Spot spot, double widest, Span *span, double *clearance);

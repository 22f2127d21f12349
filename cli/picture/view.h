// Where things go in a picture: a caption, the world seen from above with X right and Z down, and a legend.
#pragma once

#include "picture/canvas.h"
#include "stage.h"

// Pixels.
#define MARGIN 40
#define HEADER_HEIGHT 100
#define FOOTER_HEIGHT 76

#define PAPER 0xfaf8f4ff
#define INK 0x262b36ff

typedef struct {
    const nfk_world *world;
    int width, height; // pixels
    double pixels_per_metre;
    double origin_x, origin_y; // where the world's origin is drawn
    double lowest, highest;    // of the navmesh, in metres
} View;

// Frames everything in the drawing.
View view_fit(const Stage *stage, const nfk_drawing *drawing);

// The point is in metres, with Y up.
Spot view_spot(const View *view, nfk_vec3 point);

// The point is in the world's own units and axes.
Spot view_world_spot(const View *view, nfk_vec3 point);

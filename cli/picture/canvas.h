// A small rasteriser for views from above. Each sample keeps the height of the surface it shows, so that what lies
// under a bridge can be drawn faintly. Coordinates are pixels from the top left corner.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "output.h"

#define SUPERSAMPLING 2 // samples along each side of a pixel
#define STOREY_GAP 1.5  // metres under the navmesh at which a mark counts as hidden

typedef uint32_t Colour; // 0xRRGGBBAA, as in nfk_world_draw

typedef struct {
    double x, y;
    double height; // metres; ON_TOP for what nothing hides
} Spot;

#define ON_TOP 1e9

// A later layer covers an earlier one, whatever their heights: the navmesh shows through a roof.
typedef enum { LAYER_PAPER, LAYER_LEVEL, LAYER_NAVMESH } Layer;

typedef struct {
    uint8_t red, green, blue;
    uint8_t layer;
    float height;
} Sample;

typedef struct {
    int columns, rows; // of samples
    Sample *samples;
} Canvas;

Canvas canvas_create(int width, int height, Colour paper);
void canvas_free(Canvas *canvas);

Spot mix_spots(Spot a, Spot b, double share);
Colour with_opacity(Colour colour, double opacity);
Colour mix_colours(Colour a, Colour b, double share);

// Lays the colour over the sample. `coverage`, from 0 to 1, multiplies its opacity.
void sample_blend(Sample *sample, Colour colour, double coverage);

typedef struct {
    Colour colour; // taken as opaque
    Layer layer;
    double margin; // within its layer, it covers what is at least this many metres lower
} Surface;

void canvas_triangle(Canvas *canvas, Spot a, Spot b, Spot c, Surface surface);

// Marks on the surface: faint where the navmesh lies well above them.
// A line has square ends, so that the pieces of a translucent curve do not overlap.
void canvas_line(Canvas *canvas, Spot from, Spot to, double width, Colour colour);
void canvas_disc(Canvas *canvas, Spot centre, double radius, Colour colour);

// A translucent mark that keeps off the bare paper, where the caption and legend are.
void canvas_tint_triangle(Canvas *canvas, Spot a, Spot b, Spot c, Colour colour);

void canvas_write_png(const Canvas *canvas, Output *output);

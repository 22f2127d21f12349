// UTF-8 text on a canvas. Sizes are pixels.
#pragma once

#include "picture/canvas.h"

// Draws from `x` along the baseline `y`, and returns where the text ends.
double text_draw(Canvas *canvas, double x, double y, double size, Colour colour, const char *text);

double text_width(double size, const char *text);

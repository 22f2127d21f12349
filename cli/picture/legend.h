// What surrounds the map: the caption above it, and the scale bar and key to heights below.
#pragma once

#include "picture/view.h"

void legend_draw(Canvas *canvas, const View *view, const char *title, const char *caption);

// What the library draws of senses, waypoints and combat, laid over the ground in its own colours.
#pragma once

#include "picture/view.h"

// `boldness`, from 0 to 1, fades the sight cones of a crowd, which would otherwise hide the map.
void overlay_draw(Canvas *canvas, const View *view, const Stage *stage, double boldness);

// The ground of a picture: the level, the navmesh tinted by height, and the shadows that make storeys stand out.
#pragma once

#include "picture/view.h"

// `radius` is that of the navmesh's agents, in metres.
void ground_draw(Canvas *canvas, const View *view, const nfk_drawing *drawing, double radius, bool is_3d);

// Whether the navmesh rises enough for its tint to vary.
bool ground_has_relief(const View *view);

// `share` runs from 0 at the navmesh's lowest point to 1 at its highest.
Colour ground_tint(double share);

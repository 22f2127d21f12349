// The ground of a picture: the level, the navmesh tinted by height, and the shadows that make storeys stand out.
#pragma once

#include "picture/view.h"

void ground_draw(Canvas *canvas, const View *view, const Stage *stage, const nfk_drawing *drawing);

// Whether the navmesh rises enough for its tint to vary.
bool ground_has_relief(const View *view);

// `share` runs from 0 at the navmesh's lowest point to 1 at its highest.
Colour ground_tint(double share);

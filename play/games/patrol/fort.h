// How the fort of scenes/patrol.yaml looks.
#pragma once

#include "draw/draw.h"
#include "scenery/style.h"

bool build_fort_wall(Mesh *mesh, const WallShape *wall);

// Its palisade, floors, torches and gate.
void draw_fort(Draw *draw, bool is_open, float time);

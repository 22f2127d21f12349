// How the village and the abbey of scenes/guardian.yaml look.
#pragma once

#include "draw/draw.h"
#include "scenery/style.h"

#define ABBEY_STONE 0xe0d2b8ffU

bool build_abbey_wall(Mesh *mesh, const WallShape *wall);

// Their lanes, paving and torches, in the evening light.
void draw_abbey(Draw *draw, float time);

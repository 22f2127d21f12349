// What the crowds' topics share, whatever their level.
#pragma once

#include <stdbool.h>

#include "bench.h"

enum { RACERS = 10000, STEP_RATE = 30 };

typedef struct {
    nfk_vec3 start, goal;
} Trip;

// Cells are a metre wide.
typedef bool CellTest(int column, int row);

// A square level, baked for the walkers. Both exit if navfolk refuses anything.
NFK_API nfk_world *grid_world_create(const nfk_world_def *def, int side, CellTest *is_open);
NFK_API void add_walker(nfk_world *world, Trip trip, double speed);

// In metres a second, of the first RACERS agents: to show that they do walk.
NFK_API double mean_speed(nfk_world *world);

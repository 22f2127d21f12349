// An open hall with pillars, and a dense crowd that crosses it every way.
#pragma once

#include "walkers.h"

// The crowd is under way after its warm-up, and none has arrived by the end of the timed seconds.
enum { HALL_SIDE = 204, HALL_WARM_UP_SECONDS = 10, HALL_TIMED_SECONDS = 6 };

#define STROLLING_SPEED 1.5 // m/s

NFK_API bool hall_is_open(int column, int row);

// Fills in RACERS of them, the same ones each time.
NFK_API void hall_draw_trips(Trip *trips);

// With a walker for each of those trips. It exits if navfolk refuses anything.
NFK_API nfk_world *hall_create(const nfk_world_def *def, const Trip *trips);

// The stock models, by which any world's figures are drawn.
#pragma once

#include "stage/figure.h"

// An item of an array, drawn by a seed.
#define PICK(array, seed) (array)[(size_t)(scatter(seed) * 65536) % COUNT_OF(array)]

// An agent or a pedestrian, at its own size, and in its team's colour if it has a team.
void draw_character(Draw *draw, const Figure *figure);

// A car, locomotive, wagon, ship or plane, at its own length and width.
void draw_vehicle(Draw *draw, const Figure *figure);

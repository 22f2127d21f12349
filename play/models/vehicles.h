// What the stock vehicles share.
#pragma once

#include "stage/figure.h"

// The figure's place, stretched to fit a model that was made at another length and width. Height goes with width.
Place vehicle_place(const Figure *figure, float length, float width);

// A row of like boxes, spaced evenly along X about `centre`: windows, ribs, seats.
void add_row(Mesh *mesh, vec3s centre, vec3s size, int count, float spacing, Colour colour);

void draw_car(Draw *draw, const Figure *figure, float detail);
void draw_rolling_stock(Draw *draw, const Figure *figure);
void draw_ship(Draw *draw, const Figure *figure);
void draw_plane(Draw *draw, const Figure *figure);

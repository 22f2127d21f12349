// Least costs over weighted ground, by Dijkstra's algorithm on a fine grid. It shares no code with the searches.
#pragma once

#include "support.h"

typedef struct GridOracle GridOracle;

// Samples a flat mesh over a box, in square cells. `costs` is by terrain.
GridOracle *grid_oracle_create(const Mesh *mesh, Vec2 low, Vec2 high, double cell_size, const double *costs);
void grid_oracle_destroy(GridOracle *oracle);

// The middle of a random cell that is wholly on the mesh.
Vec2 grid_oracle_draw(const GridOracle *oracle, Random *random);

// Finds the costs from the middle of one cell to all others, which grid_oracle_cost then gives; infinite for no way.
void grid_oracle_flood(GridOracle *oracle, Vec2 from);
double grid_oracle_cost(const GridOracle *oracle, Vec2 to);

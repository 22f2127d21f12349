// Grid maps for the path benchmark: generated, or read from files.
#pragma once

#include "bench.h"

// Cells are 1 m wide.
typedef struct {
    int columns, rows;
    uint8_t *open; // a byte a cell, row after row; release it with free
} GridMap;

// Each is 512 cells square, and the same on every run.
NFK_API GridMap generate_caves(void);
NFK_API GridMap generate_rooms(void);
NFK_API GridMap generate_town(void);

// Exits with a message unless the file is a grid map.
NFK_API GridMap read_grid_map(const char *path);

// Below `count`. The state may start as any number.
NFK_API int draw_below(uint64_t *state, int count);

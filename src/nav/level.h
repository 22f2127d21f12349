// The level as the game gave it. Navmeshes are baked from it, and it is kept for drawing and saving.
#pragma once

#include "nav/soup.h"

typedef struct {
    uint32_t first_point, point_count; // with the inside on the left
    int32_t height;                    // lattice units above the ground
} Wall;

typedef struct {
    uint32_t columns, rows; // along +x and +z
    Vec2 origin;
    double cell_size;
    int32_t wall_height; // lattice units
    Bytes walkable;
} Grid;

typedef struct {
    int32_t ground_y; // lattice units
    Points floor;     // with the inside on the left
    Grid grid;        // in place of a floor
    ARRAY(Wall) walls;
    Points wall_points;
    ARRAY(Point3) vertices; // of a 3D level, which has none of the above
    Indices indices;
} Level;

static inline bool is_walkable_cell(const Grid *grid, int64_t column, int64_t row) {
    return column >= 0 && row >= 0 && column < grid->columns && row < grid->rows &&
           grid->walkable.items[row * grid->columns + column];
}

static inline Point grid_corner(const Grid *grid, int64_t column, int64_t row) {
    return point_of(add(grid->origin, scale((Vec2){(double)column, (double)row}, grid->cell_size)));
}

// Drops repeated points and turns the ring so that its inside is on the left. Returns what is wrong with it, or null.
const char *nf_tidy_ring(Points *ring);

// Calls `visit` with each loop round the grid's walkable cells, which lie on its left. Stops when one returns false.
typedef bool RingVisitor(void *context, const Point *points, uint32_t count);
bool nf_grid_trace(const Memory *memory, const Grid *grid, RingVisitor *visit, void *context);

// Fills an empty soup with where the centre of an agent of this radius may be on a flat level.
nfk_status nf_level_bake(const Memory *memory, const Level *level, double radius, Soup *soup);

void nf_level_code(Codec *codec, Level *level);
void nf_level_free(const Memory *memory, Level *level);

#include "maps.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "navfolk/import.h"

enum { SIDE = 512, ROOM = 16, PLOT = 32, KNOT_SPACING = 24, KNOTS = SIDE / (KNOT_SPACING / 4) + 2 };

// A linear congruential generator, with Knuth's constants.
int draw_below(uint64_t *state, int count) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 32) * (uint64_t)count >> 32);
}

static GridMap make_map(int columns, int rows) {
    GridMap map = {columns, rows, malloc((size_t)columns * (size_t)rows)};
    if (!map.open) abort();
    memset(map.open, 1, (size_t)columns * (size_t)rows);
    return map;
}

static double blend(double a, double b, double share) {
    return a + (b - a) * share * share * (3 - 2 * share);
}

// Smooth, from 0 to 1, with a random value every `spacing` cells.
static double noise_at(const double *knots, int x, int z, int spacing) {
    const double *knot = &knots[z / spacing * KNOTS + x / spacing];
    double across = (double)(x % spacing) / spacing;
    double down = (double)(z % spacing) / spacing;
    return blend(blend(knot[0], knot[1], across), blend(knot[KNOTS], knot[KNOTS + 1], across), down);
}

// Rock with ragged edges, as in a strategy game.
GridMap generate_caves(void) {
    static double knots[KNOTS * KNOTS];
    GridMap map = make_map(SIDE, SIDE);
    uint64_t state = 1;
    for (int i = 0; i < KNOTS * KNOTS; i++) knots[i] = draw_below(&state, 1000) / 1000.0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        double coarse = noise_at(knots, i % SIDE, i / SIDE, KNOT_SPACING);
        map.open[i] = 0.8 * coarse + 0.2 * noise_at(knots, i % SIDE, i / SIDE, KNOT_SPACING / 4) < 0.57;
    }
    return map;
}

// Four walls in five have a door, 2 m wide.
GridMap generate_rooms(void) {
    GridMap map = make_map(SIDE, SIDE);
    uint64_t state = 2;
    for (int i = 0; i < SIDE * SIDE; i++) map.open[i] = i % ROOM != 0 && i / SIDE % ROOM != 0;
    for (int wall = 0; wall < 2 * (SIDE / ROOM) * (SIDE / ROOM); wall++) {
        int corner = wall / 2 / (SIDE / ROOM) * ROOM * SIDE + wall / 2 % (SIDE / ROOM) * ROOM;
        int along = wall % 2 ? 1 : SIDE;
        int door = corner + along * (1 + draw_below(&state, ROOM - 2));
        if (draw_below(&state, 5) > 0) map.open[door] = map.open[door + along] = 1;
    }
    return map;
}

// A house on each plot, turned any way: open ground with long views.
GridMap generate_town(void) {
    GridMap map = make_map(SIDE, SIDE);
    uint64_t state = 3;
    for (int plot = 0; plot < (SIDE / PLOT) * (SIDE / PLOT); plot++) {
        int corner = plot / (SIDE / PLOT) * PLOT * SIDE + plot % (SIDE / PLOT) * PLOT;
        double angle = draw_below(&state, 180) * M_PI / 180;
        int half_length = 9 + draw_below(&state, 7);
        int half_width = 5 + draw_below(&state, 6);
        for (int i = 0; i < PLOT * PLOT; i++) {
            int row = i / PLOT;
            double x = i % PLOT - 0.5 * PLOT;
            double z = row - 0.5 * PLOT;
            bool is_beyond_ends = fabs(x * cos(angle) + z * sin(angle)) > half_length;
            bool is_beyond_sides = fabs(z * cos(angle) - x * sin(angle)) > half_width;
            map.open[corner + row * SIDE + i % PLOT] = is_beyond_ends || is_beyond_sides;
        }
    }
    return map;
}

GridMap read_grid_map(const char *path) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_grid_def grid;
    require_ok(world, nfk_import(world, path, NULL));
    require_ok(world, nfk_level_get_grid(world, &grid, sizeof grid));
    GridMap map = make_map((int)grid.columns, (int)grid.rows);
    require_ok(world, nfk_level_get_cells(world, 0, 0, grid.columns, grid.rows, map.open));
    nfk_world_destroy(world);
    return map;
}

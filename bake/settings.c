#include "settings.h"

#include <stddef.h>
#include <string.h>

#include "navfolk/world.h"

#define DEGREE (3.14159265358979323846 / 180)
#define MAX_SLOPE (85 * DEGREE)
#define MIN_HEIGHT 0.1
#define MAX_HEIGHT 100.0
#define MIN_CELL 0.01
#define MAX_CELL 10.0
#define MAX_RADIUS_CELLS 125 // Recast keeps twice the distance to a wall in a byte
#define SLACK (1 + 1e-9)     // a value at a limit stays within it through a change of units

// The size of the first release's definition: the least that a program can have been compiled with.
#define FIRST_DEF_SIZE (offsetof(nfk_bake_def, progress) + sizeof(nfk_progress))

static double units_per_metre(const nfk_world *world) {
    nfk_world_def def = nfk_world_defaults();
    if (world) (void)nfk_world_get_def(world, &def, sizeof def);
    return def.units_per_metre;
}

void nfk_bake_def_init(const nfk_world *world, nfk_bake_def *def, uint32_t size) {
    if (!def) return;
    double metre = units_per_metre(world);
    nfk_bake_def defaults = {
        .size = size, .radius = 0.5 * metre, .height = 1.8 * metre, .step = 0.4 * metre, .slope = 45 * DEGREE};
    memset(def, 0, size);
    memcpy(def, &defaults, size < sizeof defaults ? size : sizeof defaults);
}

static nfk_status check_length(nfk_world *world, const char *name, double metres, double least, double most) {
    if (metres * SLACK >= least && metres <= most * SLACK) return NFK_OK;
    nfk_status status = isfinite(metres) && metres > most ? NFK_LIMIT : NFK_INVALID;
    return FAIL(world, status, "%s must be from %g to %g m, not %g", name, least, most, metres);
}

static nfk_status check_def(nfk_world *world, const nfk_bake_def *def, double metre) {
    TRY(check_length(world, "radius", def->radius / metre, 0, NFK_MAX_RADIUS));
    TRY(check_length(world, "step", def->step / metre, 0, MAX_HEIGHT));
    TRY(check_length(world, "height", def->height / metre, 0, MAX_HEIGHT));
    if (def->cell_size != 0) TRY(check_length(world, "cell_size", def->cell_size / metre, MIN_CELL, MAX_CELL));
    if (def->slope >= 0 && def->slope <= MAX_SLOPE * SLACK) return NFK_OK;
    return FAIL(world, NFK_INVALID, "slope must be from 0 to 85 degrees, not %g", def->slope / DEGREE);
}

// Fine enough that the steepest slope rises by no more than a step in one cell, which would read as a cliff.
static double default_cell(double radius, double step, double slope) {
    double cell = fmin(radius / 3, 0.5);
    if (cell * tan(slope) > step) cell = step / tan(slope);
    return fmax(cell, fmax(0.05, radius / MAX_RADIUS_CELLS));
}

nfk_status nf_bake_settings(nfk_world *world, const nfk_bake_def *def, Settings *settings) {
    nfk_bake_def whole = nfk_bake_defaults(world);
    if (def && (def->size < FIRST_DEF_SIZE || def->size > sizeof whole)) {
        return FAIL(world, NFK_INVALID, "the definition's size is wrong; start from nfk_bake_defaults");
    }
    if (def) memcpy(&whole, def, def->size);
    double metre = units_per_metre(world);
    TRY(check_def(world, &whole, metre));

    double radius = whole.radius / metre;
    double step = whole.step / metre;
    double cell = whole.cell_size != 0 ? whole.cell_size / metre : default_cell(radius, step, whole.slope);
    cell = ceil(cell * LATTICE_PER_METRE / SLACK) / LATTICE_PER_METRE;
    int radius_cells = (int)ceil(radius / cell / SLACK);
    if (radius_cells > MAX_RADIUS_CELLS) {
        return FAIL(world, NFK_LIMIT, "cell_size must be at least %g m for a radius of %g m", radius / MAX_RADIUS_CELLS,
                    radius);
    }
    double rise = cell * tan(whole.slope);
    *settings = (Settings){
        .def = whole,
        .units_per_metre = metre,
        .height = fmax(whole.height / metre, MIN_HEIGHT),
        .cell = cell,
        .rise = rise,
        .climb = fmax(step, rise),
        .slope_cos = cos(whole.slope),
        .radius_cells = radius_cells,
        .border_cells = radius_cells + 3,
    };
    return NFK_OK;
}

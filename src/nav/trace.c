// Follows the edge of a grid's walkable cells.
#include "nav/level.h"

// Headings in order of left turns: +x, +z, -x, -z.
static const Point STEP[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

// From a corner, the cell on the left of each heading.
static const Point CELL_ON_LEFT[4] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};

static bool is_open_on_left(const Grid *grid, Point corner, int heading) {
    Point cell = CELL_ON_LEFT[heading % 4];
    return is_walkable_cell(grid, corner.x + cell.x, corner.z + cell.z);
}

// Preferring the left turn keeps apart two cells that meet only at this corner.
static int next_heading(const Grid *grid, Point corner, int heading) {
    if (!is_open_on_left(grid, corner, heading)) return (heading + 1) % 4;
    return is_open_on_left(grid, corner, heading + 3) ? (heading + 3) % 4 : heading;
}

// Every loop heads along +x somewhere, so `traced` marks only those sides, by the cell on their left.
static bool trace_ring(const Memory *memory, const Grid *grid, Point start, uint8_t *traced, Points *ring) {
    Point corner = start;
    int heading = 0;
    ring->count = 0;
    do {
        if (heading == 0) traced[(size_t)corner.z * grid->columns + (size_t)corner.x] = true;
        corner = (Point){corner.x + STEP[heading].x, corner.z + STEP[heading].z};
        int onward = next_heading(grid, corner, heading);
        if (onward != heading && !ARRAY_PUSH(memory, ring, grid_corner(grid, corner.x, corner.z))) return false;
        heading = onward;
    } while (heading != 0 || !same_point(corner, start));
    return true;
}

bool nf_grid_trace(const Memory *memory, const Grid *grid, RingVisitor *visit, void *context) {
    Bytes traced = {0};
    Points ring = {0};
    bool going = ARRAY_RESIZE(memory, &traced, grid->walkable.count);
    for (uint32_t i = 0; going && i < grid->walkable.count; i++) {
        if (!grid->walkable.items[i] || traced.items[i]) continue;
        Point cell = {(int32_t)(i % grid->columns), (int32_t)(i / grid->columns)};
        if (is_walkable_cell(grid, cell.x, cell.z - 1)) continue;
        going = trace_ring(memory, grid, cell, traced.items, &ring) && visit(context, ring.items, ring.count);
    }
    ARRAY_FREE(memory, &traced);
    ARRAY_FREE(memory, &ring);
    return going;
}

// A coarse map of what stands where, so that houses and trees keep off the roads and each other.
#include "scenery/parts.h"

#define MOST_CELLS_ACROSS 2000
#define SMALLEST_CELL 1.0f // metres

void plot_open(Plot *plot, Bounds bounds) {
    vec3s size = bounds_size(bounds);
    float longest = fmaxf(size.x, size.z), margin = 70 + 0.3f * longest;
    plot->cell_size = fmaxf((longest + 2 * margin) / MOST_CELLS_ACROSS, SMALLEST_CELL);
    plot->corner = V3(bounds.low.x - margin, 0, bounds.low.z - margin);
    plot->columns = (int)((size.x + 2 * margin) / plot->cell_size);
    plot->rows = (int)((size.z + 2 * margin) / plot->cell_size);
    plot->cells = allocate_zeroed((size_t)plot->columns, (size_t)plot->rows);
}

typedef struct {
    int left, top, right, bottom; // the last two lie just outside
} Cells;

static int cell_at(float metres, float cell_size, int most) {
    return (int)glm_clamp(metres / cell_size, 0, (float)most);
}

static Cells cells_in(const Plot *plot, vec3s low, vec3s high) {
    low = glms_vec3_sub(low, plot->corner);
    high = glms_vec3_adds(glms_vec3_sub(high, plot->corner), plot->cell_size);
    return (Cells){cell_at(low.x, plot->cell_size, plot->columns), cell_at(low.z, plot->cell_size, plot->rows),
                   cell_at(high.x, plot->cell_size, plot->columns), cell_at(high.z, plot->cell_size, plot->rows)};
}

void plot_mark_box(Plot *plot, Bounds box, uint8_t use) {
    Cells cells = cells_in(plot, box.low, box.high);
    for (int row = cells.top; row < cells.bottom; row++) {
        for (int column = cells.left; column < cells.right; column++) plot->cells[row * plot->columns + column] |= use;
    }
}

void plot_mark(Plot *plot, vec3s centre, float radius, uint8_t use) {
    plot_mark_box(plot, (Bounds){glms_vec3_subs(centre, radius), glms_vec3_adds(centre, radius)}, use);
}

void plot_mark_line(Plot *plot, const vec3s *points, uint32_t count, float radius, uint8_t use) {
    Walk walk = {.points = points, .count = count};
    Place place;
    plot_mark(plot, points[0], radius, use);
    while (walk_on(&walk, fmaxf(radius, plot->cell_size), &place)) plot_mark(plot, place.at, radius, use);
    plot_mark(plot, points[count - 1], radius, use);
}

bool plot_has(const Plot *plot, vec3s centre, float radius, uint8_t uses) {
    if (!plot->cells) return false;
    Cells cells = cells_in(plot, glms_vec3_subs(centre, radius), glms_vec3_adds(centre, radius));
    for (int row = cells.top; row < cells.bottom; row++) {
        for (int column = cells.left; column < cells.right; column++) {
            if (plot->cells[row * plot->columns + column] & uses) return true;
        }
    }
    return false;
}

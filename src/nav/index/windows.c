// Finds each polygon's windows on the pivots that see it along their tangents.
#include "nav/index/index.h"
#include "nav/tangents/sweep.h"

typedef struct {
    Window window;
    uint32_t polygon;
} PlacedWindow;

typedef struct {
    Sweep sweep;
    uint32_t pivot;
    ARRAY(PlacedWindow) windows;
    Indices last_window; // by polygon
} WindowFinder;

// Cones come from right to left, so a cone that adjoins this polygon's last one widens that window.
static bool add_window(Sweep *sweep, uint32_t polygon, SweptCone cone) {
    WindowFinder *finder = sweep->context;
    uint32_t low = turn_in_flank(sweep, cone.right);
    uint32_t high = turn_in_flank(sweep, cone.left);
    uint32_t *last = &finder->last_window.items[polygon];
    if (*last < finder->windows.count && finder->windows.items[*last].polygon == polygon) {
        Window *window = &finder->windows.items[*last].window;
        if (window->pivot == finder->pivot && window->turn + window->width == low) {
            window->width = high - window->turn;
            return true;
        }
    }
    *last = finder->windows.count;
    Window window = {.pivot = finder->pivot % MAX_PIVOTS, .turn = low, .width = high - low};
    return ARRAY_PUSH(sweep->memory, &finder->windows, (PlacedWindow){window, polygon});
}

// The inverse of turn_at.
static Point direction_of_turn(const Pivot *pivot, int coarse_turn) {
    const int32_t quarter = HALF_TURN / 2;
    uint32_t angle = (pivot->wall + ((uint32_t)coarse_turn << COARSE_BITS) + HALF_TURN / 2) % FULL_TURN;
    int32_t rise = (int32_t)(angle % HALF_TURN) - quarter;
    Point east = {quarter - abs(rise), rise};
    return angle < HALF_TURN ? east : opposite(east);
}

// Narrows the flanks to the turns that need windows, with one coarse turn to spare for rounding.
static void narrow_flanks(const Pivot *pivot, TurnSpan windowless, SweptCone *first, SweptCone *last) {
    int first_end = (int)(turn_at(pivot, first->left) >> COARSE_BITS);
    int last_start = COARSE_HALF_TURN;
    if (windowless.after + 2 < first_end && first_end < windowless.before)
        first->left = direction_of_turn(pivot, windowless.after + 2);
    if (windowless.after < last_start && last_start < windowless.before - 1)
        last->right = direction_of_turn(pivot, windowless.before - 1);
}

static bool look_from_pivot(WindowFinder *finder) {
    const Mesh *mesh = finder->sweep.mesh;
    const Pivot *pivot = &mesh->tangents->pivots.items[finder->pivot];
    Walls walls = nf_walls_at(mesh, pivot->edge);
    SweptCone first = whole_flank(walls, FIRST_FLANK);
    SweptCone last = whole_flank(walls, LAST_FLANK);
    narrow_flanks(pivot, mesh->index->pivots.items[finder->pivot].windowless, &first, &last);
    return nf_sweep_flank(&finder->sweep, pivot, FIRST_FLANK, first) &&
           nf_sweep_flank(&finder->sweep, pivot, LAST_FLANK, last);
}

// A path has the most ways on if it arrives at whichever end of the window is nearer to a wall.
static uint32_t reach_through(const Mesh *mesh, uint32_t polygon, Window window) {
    uint32_t low = window.turn >> COARSE_BITS;
    uint32_t high = (window.turn + window.width) >> COARSE_BITS;
    uint32_t by_low = nf_reach_beyond(mesh->tangents, window.pivot, low);
    uint32_t by_high = nf_reach_beyond(mesh->tangents, window.pivot, high);
    Point at = mesh->tangents->pivots.items[window.pivot].location.at;
    Box box = mesh->boxes.items[polygon];
    Vec2 farthest = {max_of((double)at.x - box.low.x, (double)box.high.x - at.x),
                     max_of((double)at.z - box.low.z, (double)box.high.z - at.z)};
    return reach_for(length(farthest) + max_of(by_low, by_high) * UNITS_PER_METRE);
}

static void measure_reaches(WindowFinder *finder, uint32_t first) {
    for (uint32_t i = first; i < finder->windows.count; i++) {
        PlacedWindow *placed = &finder->windows.items[i];
        placed->window.reach = reach_through(finder->sweep.mesh, placed->polygon, placed->window) & ENDLESS;
    }
}

// Two counting sorts: by reach, and then by polygon. `by_reach` has room for the windows.
static void sort_windows(const WindowFinder *finder, uint32_t *by_reach, uint32_t *reach_ends) {
    PathIndex *index = finder->sweep.mesh->index;
    const PlacedWindow *placed = finder->windows.items;
    uint32_t *firsts = index->first_window.items;
    for (uint32_t i = 0; i < finder->windows.count; i++) {
        reach_ends[ENDLESS - placed[i].window.reach]++;
        firsts[placed[i].polygon]++;
    }
    for (uint32_t i = 1; i <= ENDLESS; i++) reach_ends[i] += reach_ends[i - 1];
    for (uint32_t i = 1; i < index->first_window.count; i++) firsts[i] += firsts[i - 1];
    for (uint32_t i = finder->windows.count; i-- > 0;) by_reach[--reach_ends[ENDLESS - placed[i].window.reach]] = i;
    for (uint32_t i = finder->windows.count; i-- > 0;)
        index->windows.items[--firsts[placed[by_reach[i]].polygon]] = placed[by_reach[i]].window;
}

static bool store_windows(const WindowFinder *finder) {
    const Memory *memory = finder->sweep.memory;
    const Mesh *mesh = finder->sweep.mesh;
    Indices by_reach = {0};
    Indices reach_ends = {0};
    bool fits = ARRAY_RESIZE(memory, &mesh->index->first_window, mesh->polygons.count + 1) &&
                ARRAY_RESIZE(memory, &mesh->index->windows, finder->windows.count) &&
                ARRAY_RESIZE(memory, &by_reach, finder->windows.count) &&
                ARRAY_RESIZE(memory, &reach_ends, ENDLESS + 1);
    if (fits) sort_windows(finder, by_reach.items, reach_ends.items);
    ARRAY_FREE(memory, &by_reach);
    ARRAY_FREE(memory, &reach_ends);
    return fits;
}

static nfk_status look_from_all(WindowFinder *finder) {
    const Sweep *sweep = &finder->sweep;
    if (!ARRAY_RESIZE(sweep->memory, &finder->last_window, sweep->mesh->polygons.count)) return NFK_NO_MEMORY;
    for (; finder->pivot < pivot_count(sweep->mesh->tangents); finder->pivot++) {
        uint32_t first = finder->windows.count;
        if (!look_from_pivot(finder)) return NFK_NO_MEMORY;
        if (sweep->views > NFK_MAX_INDEX_VIEWS) return NFK_LIMIT;
        measure_reaches(finder, first);
    }
    return store_windows(finder) ? NFK_OK : NFK_NO_MEMORY;
}

nfk_status nf_index_find_windows(const Memory *memory, const Mesh *baked) {
    WindowFinder finder = {0};
    finder.sweep = (Sweep){.memory = memory, .mesh = baked, .visit = add_window, .context = &finder};
    nfk_status status = look_from_all(&finder);
    ARRAY_FREE(memory, &finder.sweep.cones);
    ARRAY_FREE(memory, &finder.windows);
    ARRAY_FREE(memory, &finder.last_window);
    return status;
}

// What each pivot sees along the lines that brush past it. These lie in its two flanks: from either wall round to the
// other wall's line.
#include "nav/index.h"

#define LENGTH_SCALE 65536.0 // of a sightline's unit, in a lattice unit

typedef struct {
    Point right, left; // the directions of its sides
    uint32_t entry;    // the edge by which it enters a polygon
} Beam;

typedef struct {
    Point first, last; // directions away from the pivot
} Walls;

typedef struct {
    Window window;
    uint32_t polygon;
} PlacedWindow;

typedef struct {
    Point way;
    uint32_t turn;
    Sightline line;
} Sighting;

typedef struct {
    const Memory *memory;
    const Mesh *mesh;
    PathIndex *index;
    Sightlines *sightlines;
    Indices pivot_numbers; // by the corner that names the pivot
    ARRAY(Walls) walls;    // by pivot
    ARRAY(PlacedWindow) windows;
    Indices last_window; // by polygon
    ARRAY(Beam) beams;   // a stack, with the rightmost on top
    ARRAY(Sighting) sightings;
    uint32_t pivot;
    bool in_last_flank;
    uint64_t looks; // polygons lit
} Looker;

static Point opposite(Point direction) {
    return (Point){-direction.x, -direction.z};
}

static bool add_pivot(Looker *looker, uint32_t first) {
    const Mesh *mesh = looker->mesh;
    const Corner *corner = &mesh->corners.items[first];
    const Corner *last = corner;
    for (uint32_t at = first; at != NONE; at = fan_next(mesh, first, at)) last = &mesh->corners.items[at];
    Walls walls = {offset(corner->at, edge_end(mesh, corner)),
                   offset(corner->at, mesh->corners.items[last->previous].at)};
    looker->pivot_numbers.items[corner->pivot] = looker->walls.count;
    return ARRAY_PUSH(looker->memory, &looker->walls, walls) &&
           ARRAY_PUSH(looker->memory, &looker->index->pivot_corners, first) &&
           ARRAY_PUSH(looker->memory, &looker->index->pivots, (Pivot){.at = corner->at, .wall = angle_of(walls.first)});
}

static nfk_status find_pivots(Looker *looker) {
    const Mesh *mesh = looker->mesh;
    if (!ARRAY_RESIZE(looker->memory, &looker->pivot_numbers, mesh->corners.count)) return NFK_NO_MEMORY;
    for (uint32_t i = 0; i < mesh->corners.count; i++) {
        if (mesh->corners.items[i].pivot == NONE || mesh->corners.items[i].twin != NONE) continue;
        if (looker->walls.count == NFK_MAX_INDEX_CORNERS) return NFK_LIMIT;
        if (!add_pivot(looker, i)) return NFK_NO_MEMORY;
    }
    return ARRAY_PUSH(looker->memory, &looker->index->pivots, (Pivot){0}) ? NFK_OK : NFK_NO_MEMORY;
}

// At the tip of a wall with no thickness, both walls lie the same way.
static uint32_t turn_in_flank(const Looker *looker, Point direction) {
    uint32_t turn = turn_at(&looker->index->pivots.items[looker->pivot], direction);
    return turn == 0 && looker->in_last_flank ? FULL_TURN : turn;
}

// Beams come from right to left, so one that adjoins the last in this polygon widens its window.
static bool add_window(Looker *looker, uint32_t polygon, Beam beam) {
    uint32_t low = turn_in_flank(looker, beam.right);
    uint32_t high = turn_in_flank(looker, beam.left);
    uint32_t *last = &looker->last_window.items[polygon];
    if (*last < looker->windows.count && looker->windows.items[*last].polygon == polygon) {
        Window *window = &looker->windows.items[*last].window;
        if (window->pivot == looker->pivot && window->turn + window->width == low) {
            window->width = high - window->turn;
            return true;
        }
    }
    *last = looker->windows.count;
    return ARRAY_PUSH(looker->memory, &looker->windows, (PlacedWindow){{looker->pivot, low, high - low}, polygon});
}

static bool add_sighting(Looker *looker, const Corner *corner, Point way) {
    uint32_t to = looker->pivot_numbers.items[corner->pivot];
    Walls walls = looker->walls.items[to];
    if (COMPARE(exact_cross(way, walls.first), 0) * COMPARE(exact_cross(way, walls.last), 0) < 0) return true;
    uint32_t leaves = turn_in_flank(looker, way);
    uint32_t arrives = turn_at(&looker->index->pivots.items[to], opposite(way));
    if (arrives == 0 && exact_cross(walls.first, walls.last) == 0 && corner->twin != NONE) arrives = FULL_TURN;
    double whole_length = (double)(int64_t)(length(units_of(way)) * LENGTH_SCALE + 0.5);
    Sightline line = {to, (uint16_t)(leaves >> COARSE_BITS), (uint16_t)(arrives >> COARSE_BITS), whole_length};
    return ARRAY_PUSH(looker->memory, &looker->sightings, (Sighting){way, leaves, line});
}

static bool light(Looker *looker, uint32_t polygon, Beam beam) {
    const Mesh *mesh = looker->mesh;
    Point from = looker->index->pivots.items[looker->pivot].at;
    looker->looks++;
    for (const Corner *corner = corners_of(mesh, polygon); looker->sightlines && corner < corners_end(mesh, polygon);
         corner++) {
        Point way = offset(from, corner->at);
        if (corner->pivot == NONE || exact_cross(beam.right, way) < 0 || exact_cross(way, beam.left) < 0) continue;
        if (!same_point(from, corner->at) && !add_sighting(looker, corner, way)) return false;
    }
    return add_window(looker, polygon, beam);
}

// Cuts a beam down to what lies left of a line through the pivot. Returns whether that has any width.
static bool keep_left_of(Beam *beam, Point line) {
    int64_t right = exact_cross(line, beam->right);
    int64_t left = exact_cross(line, beam->left);
    if (right < 0) beam->right = line;
    if (left < 0) beam->left = opposite(line);
    return right > 0 || left > 0;
}

// Stacks the parts of a beam that go on through the other edges of the polygon in which `near` is.
static bool shine_on(Looker *looker, uint32_t near, Beam beam) {
    const Corner *corners = looker->mesh->corners.items;
    Point from = looker->index->pivots.items[looker->pivot].at;
    for (uint32_t i = corners[near].previous; i != near; i = corners[i].previous) {
        if (corners[i].twin == NONE) continue;
        Beam part = {offset(from, corners[i].at), offset(from, corners[corners[i].next].at), corners[i].twin};
        if (exact_cross(part.right, part.left) <= 0) continue;
        if (!keep_left_of(&part, beam.right) || !keep_left_of(&part, opposite(beam.left))) continue;
        if (!ARRAY_PUSH(looker->memory, &looker->beams, part)) return false;
    }
    return true;
}

static bool light_flank(Looker *looker, Beam flank) {
    const Mesh *mesh = looker->mesh;
    uint32_t first = looker->index->pivot_corners.items[looker->pivot];
    for (uint32_t corner = first; corner != NONE; corner = fan_next(mesh, first, corner)) {
        Beam beam = {flank.right, flank.left, corner};
        for (;; beam = looker->beams.items[--looker->beams.count]) {
            if (!light(looker, mesh->corners.items[beam.entry].polygon, beam)) return false;
            if (!shine_on(looker, beam.entry, beam)) return false;
            if (looker->beams.count == 0) break;
        }
    }
    return true;
}

// By direction, and then by distance.
static int compare_sightings(const void *left, const void *right) {
    const Sighting *a = left;
    const Sighting *b = right;
    if (a->turn != b->turn) return COMPARE(a->turn, b->turn);
    if (exact_cross(a->way, b->way) != 0) return COMPARE(0, exact_cross(a->way, b->way));
    if (a->line.length != b->line.length) return COMPARE(a->line.length, b->line.length);
    return a->line.to != b->line.to ? COMPARE(a->line.to, b->line.to) : COMPARE(a->line.arrives, b->line.arrives);
}

static bool keep_nearest_sightings(Looker *looker) {
    Sightlines *sightlines = looker->sightlines;
    const Sighting *sightings = looker->sightings.items;
    ARRAY_SORT(&looker->sightings, compare_sightings);
    for (uint32_t i = 0; i < looker->sightings.count; i++) {
        bool is_behind = i > 0 && sightings[i].turn == sightings[i - 1].turn &&
                         exact_cross(sightings[i].way, sightings[i - 1].way) == 0;
        if (!is_behind && !ARRAY_PUSH(looker->memory, &sightlines->lines, sightings[i].line)) return false;
    }
    looker->sightings.count = 0;
    return ARRAY_PUSH(looker->memory, &sightlines->first, sightlines->lines.count);
}

static bool look_from_pivot(Looker *looker) {
    Walls walls = looker->walls.items[looker->pivot];
    looker->in_last_flank = false;
    if (!light_flank(looker, (Beam){walls.first, opposite(walls.last), NONE})) return false;
    looker->in_last_flank = true;
    if (!light_flank(looker, (Beam){opposite(walls.first), walls.last, NONE})) return false;
    return !looker->sightlines || keep_nearest_sightings(looker);
}

// A counting sort by polygon.
static bool sort_windows(Looker *looker) {
    PathIndex *index = looker->index;
    uint32_t polygons = looker->mesh->polygons.count;
    if (!ARRAY_RESIZE(looker->memory, &index->first_window, polygons + 1)) return false;
    if (!ARRAY_RESIZE(looker->memory, &index->windows, looker->windows.count)) return false;
    const PlacedWindow *placed = looker->windows.items;
    uint32_t *firsts = index->first_window.items;
    for (uint32_t i = 0; i < looker->windows.count; i++) firsts[placed[i].polygon]++;
    for (uint32_t i = 1; i <= polygons; i++) firsts[i] += firsts[i - 1];
    for (uint32_t i = looker->windows.count; i-- > 0;)
        index->windows.items[--firsts[placed[i].polygon]] = placed[i].window;
    return true;
}

static nfk_status look_from_all(Looker *looker) {
    nfk_status status = find_pivots(looker);
    if (status != NFK_OK) return status;
    if (!ARRAY_RESIZE(looker->memory, &looker->last_window, looker->mesh->polygons.count)) return NFK_NO_MEMORY;
    if (looker->sightlines && !ARRAY_PUSH(looker->memory, &looker->sightlines->first, 0)) return NFK_NO_MEMORY;
    for (; looker->pivot < looker->walls.count; looker->pivot++) {
        if (!look_from_pivot(looker)) return NFK_NO_MEMORY;
        if (looker->looks > NFK_MAX_INDEX_VIEWS) return NFK_LIMIT;
    }
    return sort_windows(looker) ? NFK_OK : NFK_NO_MEMORY;
}

nfk_status nf_index_look_around(const Memory *memory, const Mesh *baked, PathIndex *index, Sightlines *or_null) {
    Looker looker = {.memory = memory, .mesh = baked, .index = index, .sightlines = or_null};
    nfk_status status = look_from_all(&looker);
    ARRAY_FREE(memory, &looker.pivot_numbers);
    ARRAY_FREE(memory, &looker.walls);
    ARRAY_FREE(memory, &looker.windows);
    ARRAY_FREE(memory, &looker.last_window);
    ARRAY_FREE(memory, &looker.beams);
    ARRAY_FREE(memory, &looker.sightings);
    return status;
}

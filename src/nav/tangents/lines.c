// Finds the lines of the tangent graph, and how far each pivot sees.
#include "nav/tangents/sweep.h"

typedef struct {
    Point way;
    uint32_t turn;
    Tangent line;
} Sighting;

typedef struct {
    Sweep sweep;
    TangentGraph *graph;
    Indices pivot_numbers; // by the half-edge that names the pivot
    ARRAY(Walls) walls;    // by pivot
    ARRAY(Sighting) sightings;
    int64_t farthest; // the square of the distance to any vertex of the polygons that the flank has entered
} LineFinder;

static bool list_walls(LineFinder *finder) {
    const Sweep *sweep = &finder->sweep;
    if (!ARRAY_RESIZE(sweep->memory, &finder->pivot_numbers, sweep->mesh->edges.count) ||
        !ARRAY_RESIZE(sweep->memory, &finder->walls, pivot_count(finder->graph))) {
        return false;
    }
    for (uint32_t i = 0; i < finder->walls.count; i++) {
        finder->walls.items[i] = nf_walls_at(sweep->mesh, finder->graph->pivots.items[i].edge);
        finder->pivot_numbers.items[finder->graph->pivots.items[i].edge] = i;
    }
    return true;
}

static bool add_sighting(LineFinder *finder, const HalfEdge *edge, uint32_t to, Point way) {
    Walls walls = finder->walls.items[to];
    if (COMPARE(exact_cross(way, walls.first), 0) * COMPARE(exact_cross(way, walls.last), 0) < 0) return true;
    const Pivot *seen = &finder->graph->pivots.items[to];
    uint32_t leaves = turn_in_flank(&finder->sweep, way);
    uint32_t arrives = turn_at(seen, opposite(way));
    if (arrives == 0 && is_tip(seen) && edge->twin != NONE) arrives = FULL_TURN;
    Tangent line = {to % MAX_PIVOTS, 0, (uint16_t)(leaves >> COARSE_BITS), (uint16_t)(arrives >> COARSE_BITS)};
    return ARRAY_PUSH(finder->sweep.memory, &finder->sightings, (Sighting){way, leaves, line});
}

static bool look_into(Sweep *sweep, uint32_t polygon, SweptCone cone) {
    LineFinder *finder = sweep->context;
    const HalfEdge *end = edges_end(sweep->mesh, polygon);
    for (const HalfEdge *edge = edges_of(sweep->mesh, polygon); edge < end; edge++) {
        Point way = offset(sweep->pivot->location.at, edge->at);
        int64_t square = exact_dot(way, way);
        if (square > finder->farthest) finder->farthest = square;
        if (!cone_holds(cone, way) || square == 0) continue;
        uint32_t pivot = pivot_of(sweep->mesh, edge);
        if (pivot != NONE && !add_sighting(finder, edge, finder->pivot_numbers.items[pivot], way)) return false;
    }
    return true;
}

// By direction, and then by distance.
static int compare_sightings(const void *left, const void *right) {
    const Sighting *a = left;
    const Sighting *b = right;
    if (a->turn != b->turn) return COMPARE(a->turn, b->turn);
    if (exact_cross(a->way, b->way) != 0) return COMPARE(0, exact_cross(a->way, b->way));
    if (!same_point(a->way, b->way)) return COMPARE(exact_dot(a->way, a->way), exact_dot(b->way, b->way));
    return a->line.to != b->line.to ? COMPARE(a->line.to, b->line.to) : COMPARE(a->line.arrives, b->line.arrives);
}

static bool keep_nearest_sightings(LineFinder *finder) {
    const Sighting *sightings = finder->sightings.items;
    ARRAY_SORT(&finder->sightings, compare_sightings);
    for (uint32_t i = 0; i < finder->sightings.count; i++) {
        bool is_behind = i > 0 && sightings[i].turn == sightings[i - 1].turn &&
                         exact_cross(sightings[i].way, sightings[i - 1].way) == 0;
        if (!is_behind && !ARRAY_PUSH(finder->sweep.memory, &finder->graph->lines, sightings[i].line)) return false;
    }
    finder->sightings.count = 0;
    return true;
}

static bool look_from(LineFinder *finder, uint32_t number) {
    Pivot *pivot = &finder->graph->pivots.items[number];
    for (Flank flank = FIRST_FLANK; flank < FLANKS; flank++) {
        finder->farthest = 0;
        if (!nf_sweep_flank(&finder->sweep, pivot, flank, whole_flank(finder->walls.items[number], flank)))
            return false;
        pivot->depths[flank] = (uint16_t)reach_for(sqrt((double)finder->farthest));
    }
    if (!keep_nearest_sightings(finder)) return false;
    pivot[1].first_line = finder->graph->lines.count;
    return true;
}

static nfk_status look_from_all(LineFinder *finder, GraphLimits limits) {
    uint32_t count = pivot_count(finder->graph);
    if (!list_walls(finder)) return NFK_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        if (!look_from(finder, i)) return NFK_NO_MEMORY;
        double done = min_of((i + 1.0) / count + limits.head_start, 1);
        if ((double)finder->sweep.views > done * (double)limits.views) return NFK_LIMIT;
    }
    return NFK_OK;
}

nfk_status nf_tangents_find_lines(const Memory *memory, const Mesh *cached, GraphLimits limits) {
    LineFinder finder = {.graph = cached->tangents};
    finder.sweep = (Sweep){.memory = memory, .mesh = cached, .visit = look_into, .context = &finder};
    nfk_status status = look_from_all(&finder, limits);
    ARRAY_FREE(memory, &finder.sweep.cones);
    ARRAY_FREE(memory, &finder.pivot_numbers);
    ARRAY_FREE(memory, &finder.walls);
    ARRAY_FREE(memory, &finder.sightings);
    return status;
}

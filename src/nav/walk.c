#include "nav/walk.h"

#include "nav/locate.h"

#define GRAZE_UNITS 6.0
#define SLIVER_UNITS 655.0 // a centimetre
#define MOST_SLIDES 4
#define MOST_NEAR_POLYGONS 16
#define MOST_NEAR_EDGES 16

// The edge through which the ray leaves a polygon before it reaches `to`, or null.
static const Corner *exit_edge(const Mesh *mesh, uint32_t polygon, Point from, Point to, bool *through_vertex) {
    Point direction = offset(from, to);
    const Corner *end = corners_end(mesh, polygon);
    const Corner *edge = end - 1;
    int64_t start_side = exact_cross(direction, offset(from, edge->at));
    for (const Corner *next = corners_of(mesh, polygon); next < end; edge = next++) {
        int64_t end_side = exact_cross(direction, offset(from, next->at));
        if (start_side <= 0 && end_side >= 0 && side(edge->at, next->at, to) < 0) {
            *through_vertex = start_side == 0 || end_side == 0;
            return edge;
        }
        start_side = end_side;
    }
    return NULL;
}

// The polygon's farthest vertex that the line grazes, if it lies beyond `progress`, which then moves up to it.
static uint32_t grazed_corner(const Mesh *mesh, uint32_t polygon, Point from, Point to, int64_t *progress) {
    Point direction = offset(from, to);
    double slack = GRAZE_UNITS * length(units_of(direction));
    uint32_t farthest = NONE;
    for (const Corner *corner = corners_of(mesh, polygon); corner < corners_end(mesh, polygon); corner++) {
        int64_t along = exact_dot(direction, offset(from, corner->at));
        if (along <= *progress || along > exact_dot(direction, direction)) continue;
        if (fabs((double)side(from, to, corner->at)) > slack) continue;
        *progress = along;
        farthest = (uint32_t)(corner - mesh->corners.items);
    }
    return farthest;
}

// Of the polygons at a vertex, the one that opens towards `to`; failing that, the one whose wall points nearest it.
static uint32_t polygon_facing(const Mesh *mesh, uint32_t vertex, Point to) {
    const Corner *corners = mesh->corners.items;
    Point at = corners[vertex].at;
    uint32_t first = nf_fan_first(mesh, vertex);
    const Corner *last = &corners[first];
    for (uint32_t corner = first; corner != NONE; corner = fan_next(mesh, first, corner)) {
        last = &corners[corner];
        if (side(at, edge_end(mesh, last), to) >= 0 && side(corners[last->previous].at, at, to) >= 0) {
            return last->polygon;
        }
    }
    const Corner *back = &corners[last->previous];
    double by_first = (double)exact_dot(offset(at, to), offset(at, edge_end(mesh, &corners[first])));
    double by_last = (double)exact_dot(offset(at, to), offset(at, back->at));
    return by_first / corners[first].length >= by_last / back->length ? corners[first].polygon : last->polygon;
}

static bool grazes_line(const Corner *edge, Point end, Vec2 point) {
    return fabs(cross(units_of(offset(edge->at, end)), sub(point, units_of(edge->at)))) <= GRAZE_UNITS * edge->length;
}

static double weight_in(const Mesh *mesh, uint32_t polygon, const Toll *toll) {
    return toll->weights[mesh->polygons.items[polygon].terrain];
}

// For the part of a walk that lies in one polygon and ends at `at`.
static void pay(const Mesh *mesh, uint32_t polygon, Vec2 at, Toll *toll) {
    double weight = weight_in(mesh, polygon, toll);
    for (const Corner *edge = corners_of(mesh, polygon); edge < corners_end(mesh, polygon); edge++) {
        if (edge->twin == NONE) continue;
        double across = weight_in(mesh, polygon_across(mesh, edge), toll);
        Point end = edge_end(mesh, edge);
        if (across < weight && grazes_line(edge, end, toll->paid_to) && grazes_line(edge, end, at) &&
            within(nearest_share(mix(toll->paid_to, at, 0.5), units_of(edge->at), units_of(end)), 1e-9, 1 - 1e-9)) {
            weight = across;
        }
    }
    double span = distance(toll->paid_to, at);
    if (span > SLIVER_UNITS) toll->dearest = greater(toll->dearest, weight);
    toll->cost += weight * span;
    toll->paid_to = at;
    toll->polygons++;
}

static void pay_to_edge(const Mesh *mesh, const Corner *edge, Vec2 at, Toll *toll) {
    pay(mesh, edge->polygon, at, toll);
    bool changes = weight_in(mesh, edge->polygon, toll) != weight_in(mesh, polygon_across(mesh, edge), toll);
    if (changes && toll->border == NONE && toll->dearest > 0) toll->border = (uint32_t)(edge - mesh->corners.items);
}

// Ends a walk that leaves `edge`. It has got there after all if `to` is only a graze outside.
static bool stop_at_wall(const Mesh *mesh, const Corner *edge, Spot *spot, Point to) {
    Point nearest = nf_nearest_in_polygon(mesh, spot->polygon, to);
    if (length(units_of(offset(nearest, to))) <= GRAZE_UNITS) {
        spot->at = nearest;
        return true;
    }
    Vec2 hit = edge_crossing(mesh, edge, spot->at, to);
    spot->at = nf_nearest_in_polygon(mesh, spot->polygon, (Point){round_units(hit.x), round_units(hit.z)});
    return false;
}

// `toll` may be null.
static inline bool walk(const Mesh *mesh, Spot *spot, Point to, Toll *toll) {
    Point from = spot->at;
    int64_t progress = -1;
    for (;;) {
        bool through_vertex = false;
        const Corner *edge = exit_edge(mesh, spot->polygon, spot->at, to, &through_vertex);
        if (!edge) {
            spot->at = to;
            return true;
        }
        if (!through_vertex && edge->twin != NONE) {
            if (toll) pay_to_edge(mesh, edge, edge_crossing(mesh, edge, spot->at, to), toll);
            spot->polygon = polygon_across(mesh, edge);
            continue;
        }
        uint32_t vertex = grazed_corner(mesh, spot->polygon, from, to, &progress);
        if (vertex == NONE) return stop_at_wall(mesh, edge, spot, to);
        if (toll) pay(mesh, spot->polygon, units_of(mesh->corners.items[vertex].at), toll);
        *spot = (Spot){mesh->corners.items[vertex].at, polygon_facing(mesh, vertex, to)};
    }
}

bool nf_walk(const Mesh *mesh, Spot *spot, Point to) {
    return walk(mesh, spot, to, NULL);
}

bool nf_walk_for_toll(const Mesh *mesh, Spot *spot, Point to, Toll *toll) {
    toll->border = NONE;
    toll->paid_to = units_of(spot->at);
    bool arrives = walk(mesh, spot, to, toll);
    pay(mesh, spot->polygon, units_of(spot->at), toll);
    return arrives;
}

Spot nf_slide(const Mesh *mesh, Spot blocked, Point to) {
    for (int slide = 0; slide < MOST_SLIDES; slide++) {
        uint32_t polygon = blocked.polygon;
        blocked.at = nf_nearest_in_polygon(mesh, polygon, to);
        Spot onward = blocked;
        if (nf_walk(mesh, &onward, to)) return onward;
        if (onward.polygon == polygon) break;
        blocked = onward;
    }
    return blocked;
}

typedef struct {
    NearWall wall;
    Vec2 a, b; // its ends, in metres from the spot
} NearEdge;

typedef struct {
    uint32_t polygons[MOST_NEAR_POLYGONS];
    NearEdge edges[MOST_NEAR_EDGES];
    uint32_t polygon_count, edge_count;
} Surroundings;

static void add_polygon(Surroundings *around, uint32_t polygon) {
    for (uint32_t i = 0; i < around->polygon_count; i++) {
        if (around->polygons[i] == polygon) return;
    }
    if (around->polygon_count < MOST_NEAR_POLYGONS) around->polygons[around->polygon_count++] = polygon;
}

static void look_at_edge(const Mesh *mesh, const Corner *corner, Point at, double reach, Surroundings *around) {
    Vec2 a = metres_of(offset(at, corner->at));
    Vec2 b = metres_of(offset(at, edge_end(mesh, corner)));
    Vec2 nearest = mix(a, b, nearest_share((Vec2){0}, a, b));
    if (dot(nearest, nearest) > reach * reach) return;
    if (corner->twin != NONE) {
        add_polygon(around, polygon_across(mesh, corner));
    } else if (around->edge_count < MOST_NEAR_EDGES) {
        double away = length(nearest);
        Vec2 normal = away > 1e-3 ? scale(nearest, 1 / away) : left_of(unit_or(sub(a, b), (Vec2){1, 0}));
        around->edges[around->edge_count++] = (NearEdge){{normal, away}, a, b};
    }
}

static void look_around(const Mesh *mesh, Spot spot, double reach, Surroundings *around) {
    float reach_units = (float)(reach * UNITS_PER_METRE);
    around->polygons[0] = spot.polygon;
    around->polygon_count = 1;
    around->edge_count = 0;
    for (uint32_t i = 0; i < around->polygon_count; i++) {
        const Corner *end = corners_end(mesh, around->polygons[i]);
        const Corner *edge = end - 1;
        for (const Corner *next = corners_of(mesh, around->polygons[i]); next < end; edge = next++) {
            // One unsigned comparison drops both the edges that face away and those whose line is out of reach.
            uint64_t inside = (uint64_t)side(edge->at, next->at, spot.at);
            if (inside <= (uint64_t)(int64_t)(reach_units * edge->length))
                look_at_edge(mesh, edge, spot.at, reach, around);
        }
    }
}

static bool is_behind(const NearEdge *edge, const NearWall *wall) {
    return lesser(dot(edge->a, wall->normal), dot(edge->b, wall->normal)) >= wall->distance - 1e-3;
}

bool nf_near_walls(const Mesh *mesh, Spot spot, double reach, NearWall walls[NEAR_WALLS]) {
    Surroundings around;
    look_around(mesh, spot, reach, &around);
    for (uint32_t count = 0; count < NEAR_WALLS; count++) {
        const NearEdge *nearest = NULL;
        for (const NearEdge *edge = around.edges; edge < around.edges + around.edge_count; edge++) {
            if (count > 0 && is_behind(edge, &walls[0])) continue;
            if (!nearest || edge->wall.distance < nearest->wall.distance) nearest = edge;
        }
        if (!nearest) break;
        walls[count] = nearest->wall;
    }
    return around.edge_count > 0;
}

double nf_wall_clearance(const Mesh *mesh, Spot spot, double most) {
    Surroundings around;
    look_around(mesh, spot, most, &around);
    if (around.polygon_count == MOST_NEAR_POLYGONS || around.edge_count == MOST_NEAR_EDGES) return 0;
    for (uint32_t i = 0; i < around.edge_count; i++) most = lesser(most, around.edges[i].wall.distance);
    return most;
}

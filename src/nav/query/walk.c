#include "nav/query/walk.h"

#include "nav/query/locate.h"

#define GRAZE_UNITS 6.0
#define SLIVER_UNITS 655.0 // a centimetre
#define MAX_SLIDES 4

// The edge through which the ray leaves a polygon before it reaches `to`, or null.
static inline const HalfEdge *exit_edge(const Mesh *mesh, uint32_t polygon, Point from, Point to,
                                        bool *through_vertex) {
    Point direction = offset(from, to);
    int64_t on_ray = exact_cross(direction, from);
    const HalfEdge *end = edges_end(mesh, polygon);
    const HalfEdge *edge = end - 1;
    int64_t start_side = exact_cross(direction, edge->at) - on_ray;
    for (const HalfEdge *next = edges_of(mesh, polygon); next < end; edge = next++) {
        int64_t end_side = exact_cross(direction, next->at) - on_ray;
        bool spans_ray = (-start_side | end_side) >= 0; // one branch, where two would each be mispredicted
        if (spans_ray && side(edge->at, next->at, to) < 0) {
            *through_vertex = start_side == 0 || end_side == 0;
            return edge;
        }
        start_side = end_side;
    }
    return NULL;
}

// The polygon's farthest vertex that the line grazes, or NONE unless it lies beyond `progress`. `progress` moves up to
// it.
static uint32_t grazed_vertex(const Mesh *mesh, uint32_t polygon, Point from, Point to, int64_t *progress) {
    Point direction = offset(from, to);
    double slack = GRAZE_UNITS * length(units_of(direction));
    uint32_t farthest = NONE;
    for (const HalfEdge *edge = edges_of(mesh, polygon); edge < edges_end(mesh, polygon); edge++) {
        int64_t along = exact_dot(direction, offset(from, edge->at));
        if (along <= *progress || along > exact_dot(direction, direction)) continue;
        if (fabs((double)side(from, to, edge->at)) > slack) continue;
        *progress = along;
        farthest = (uint32_t)(edge - mesh->edges.items);
    }
    return farthest;
}

// The polygon at a vertex that opens towards `to`. If none does, it is the polygon whose wall points most nearly there.
static uint32_t polygon_facing(const Mesh *mesh, uint32_t vertex, Point to) {
    const HalfEdge *edges = mesh->edges.items;
    Point at = edges[vertex].at;
    uint32_t first = nf_fan_first(mesh, vertex);
    const HalfEdge *last = &edges[first];
    for (uint32_t edge = first; edge != NONE; edge = fan_next(mesh, first, edge)) {
        last = &edges[edge];
        if (side(at, edge_end(mesh, last), to) >= 0 && side(edges[last->previous].at, at, to) >= 0) {
            return last->polygon;
        }
    }
    const HalfEdge *back = &edges[last->previous];
    double by_first = (double)exact_dot(offset(at, to), offset(at, edge_end(mesh, &edges[first])));
    double by_last = (double)exact_dot(offset(at, to), offset(at, back->at));
    return by_first / edges[first].length >= by_last / back->length ? edges[first].polygon : last->polygon;
}

static bool grazes_line(const HalfEdge *edge, Point end, Vec2 point) {
    return fabs(cross(units_of(offset(edge->at, end)), sub(point, units_of(edge->at)))) <= GRAZE_UNITS * edge->length;
}

static double weight_in(const Mesh *mesh, uint32_t polygon, const WalkCost *walked) {
    return walked->weights[mesh->polygons.items[polygon].terrain];
}

static void charge(WalkCost *walked, double weight, double units) {
    if (units > SLIVER_UNITS) walked->max_weight = max_of(walked->max_weight, weight);
    walked->cost += weight * units;
}

// For how many lattice units a walk runs along an edge. It may go on past the edge's end, along the next.
static double length_along(const Mesh *mesh, const HalfEdge *edge, Vec2 from, Vec2 to) {
    Point end = edge_end(mesh, edge);
    if (!grazes_line(edge, end, from) || !grazes_line(edge, end, to)) return 0;
    Vec2 a = units_of(edge->at);
    return fabs(nearest_share(to, a, units_of(end)) - nearest_share(from, a, units_of(end))) * edge->length;
}

// Adds the cost of the part of a walk that lies in one polygon and ends at `at`. Where it runs along a border, it pays
// for the cheaper side.
static void pay(const Mesh *mesh, uint32_t polygon, Vec2 at, WalkCost *walked) {
    double weight = weight_in(mesh, polygon, walked);
    double unpaid = distance(walked->paid_to, at);
    for (const HalfEdge *edge = edges_of(mesh, polygon); edge < edges_end(mesh, polygon); edge++) {
        double across = edge->twin == NONE ? weight : weight_in(mesh, polygon_across(mesh, edge), walked);
        if (across >= weight) continue;
        double along = min_of(length_along(mesh, edge, walked->paid_to, at), unpaid);
        charge(walked, across, along);
        unpaid -= along;
    }
    charge(walked, weight, unpaid);
    walked->paid_to = at;
    walked->polygons++;
}

static void pay_for_piece(const Mesh *mesh, WalkPiece piece, void *context) {
    WalkCost *walked = context;
    pay(mesh, piece.polygon, piece.end, walked);
    if (!piece.exit || walked->border != NONE || walked->max_weight == 0) return;
    if (weight_in(mesh, piece.polygon, walked) != weight_in(mesh, polygon_across(mesh, piece.exit), walked))
        walked->border = (uint32_t)(piece.exit - mesh->edges.items);
}

// Ends a walk at the wall `edge`. Returns true if `to` is only a graze beyond the wall, which counts as arriving.
static bool stop_at_wall(const Mesh *mesh, const HalfEdge *edge, NavLocation *location, Point to) {
    bool may_graze = (double)side(edge_end(mesh, edge), edge->at, to) <= 2 * GRAZE_UNITS * edge->length;
    if (may_graze) {
        Point nearest = nf_nearest_in_polygon(mesh, location->polygon, to);
        if (length(units_of(offset(nearest, to))) <= GRAZE_UNITS) {
            location->at = nearest;
            return true;
        }
    }
    Vec2 hit = edge_crossing(mesh, edge, location->at, to);
    location->at = nf_nearest_in_polygon(mesh, location->polygon, (Point){round_units(hit.x), round_units(hit.z)});
    return false;
}

static bool is_tiny_wall(const HalfEdge *edge) {
    return edge->twin == NONE && edge->length <= GRAZE_UNITS;
}

// Where a wall meets a seam, the two tiles may round it a unit apart, which leaves a tiny wall along the seam. If such
// a wall ends at this location, returns the half-edge at its other end. Otherwise returns NONE.
static uint32_t past_tiny_wall(const Mesh *mesh, NavLocation location) {
    const HalfEdge *edges = mesh->edges.items;
    for (const HalfEdge *own = edges_of(mesh, location.polygon); own < edges_end(mesh, location.polygon); own++) {
        if (!same_point(own->at, location.at)) continue;
        uint32_t first = nf_fan_first(mesh, (uint32_t)(own - edges));
        for (uint32_t edge = first; edge != NONE; edge = fan_next(mesh, first, edge)) {
            if (is_tiny_wall(&edges[edge])) return edges[edge].next;
            if (is_tiny_wall(&edges[edges[edge].previous])) return edges[edge].previous;
        }
    }
    return NONE;
}

// `visit` may be null. It is not told of the last piece.
static inline bool walk(const Mesh *mesh, NavLocation *location, Point to, WalkVisitor *visit, void *context) {
    NF_ASSERT(mesh->polygons.items[location->polygon].edge_count >= 3);
    Point from = location->at;
    int64_t progress = -1;
    int64_t sidestepped_at = -1; // a sidestep makes no progress, so there is one at most from each vertex
    for (;;) {
        bool through_vertex = false;
        const HalfEdge *edge = exit_edge(mesh, location->polygon, location->at, to, &through_vertex);
        if (!edge) {
            location->at = to;
            return true;
        }
        if (!through_vertex && edge->twin != NONE) {
            if (visit)
                visit(mesh, (WalkPiece){edge->polygon, edge_crossing(mesh, edge, location->at, to), edge}, context);
            location->polygon = polygon_across(mesh, edge);
            continue;
        }
        uint32_t vertex = grazed_vertex(mesh, location->polygon, from, to, &progress);
        if (vertex == NONE && sidestepped_at != progress) {
            vertex = past_tiny_wall(mesh, *location);
            sidestepped_at = progress;
        }
        if (vertex == NONE) return stop_at_wall(mesh, edge, location, to);
        if (visit) visit(mesh, (WalkPiece){location->polygon, units_of(mesh->edges.items[vertex].at), NULL}, context);
        *location = (NavLocation){mesh->edges.items[vertex].at, polygon_facing(mesh, vertex, to)};
    }
}

bool nf_walk(const Mesh *mesh, NavLocation *location, Point to) {
    return walk(mesh, location, to, NULL, NULL);
}

bool nf_walk_visiting(const Mesh *mesh, NavLocation *location, Point to, WalkVisitor *visit, void *context) {
    bool arrives = walk(mesh, location, to, visit, context);
    visit(mesh, (WalkPiece){location->polygon, units_of(location->at), NULL}, context);
    return arrives;
}

bool nf_walk_for_cost(const Mesh *mesh, NavLocation *location, Point to, WalkCost *walked) {
    NF_ASSERT(walked->weights && walked->cost == 0);
    walked->border = NONE;
    walked->paid_to = units_of(location->at);
    return nf_walk_visiting(mesh, location, to, pay_for_piece, walked);
}

NavLocation nf_slide(const Mesh *mesh, NavLocation blocked, Point to) {
    for (int slide = 0; slide < MAX_SLIDES; slide++) {
        uint32_t polygon = blocked.polygon;
        blocked.at = nf_nearest_in_polygon(mesh, polygon, to);
        NavLocation onward = blocked;
        if (nf_walk(mesh, &onward, to)) return onward;
        if (onward.polygon == polygon) break;
        blocked = onward;
    }
    return blocked;
}

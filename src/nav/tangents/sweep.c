#include "nav/tangents/sweep.h"

Walls nf_walls_at(const Mesh *mesh, uint32_t first) {
    const HalfEdge *edges = mesh->edges.items;
    uint32_t last = first;
    for (uint32_t at = first; at != NONE; at = fan_next(mesh, first, at)) last = at;
    Point at = edges[first].at;
    return (Walls){offset(at, edge_end(mesh, &edges[first])), offset(at, edges[edges[last].previous].at)};
}

// Cuts a cone down to what lies left of a line through the pivot. Returns whether that has any width.
static bool keep_left_of(SweptCone *cone, Point line) {
    int64_t right = exact_cross(line, cone->right);
    int64_t left = exact_cross(line, cone->left);
    if (right < 0) cone->right = line;
    if (left < 0) cone->left = opposite(line);
    return right > 0 || left > 0;
}

// Stacks the parts of a cone that go on through the other edges of the polygon that it has entered.
static bool push_onward(Sweep *sweep, SweptCone cone) {
    const HalfEdge *edges = sweep->mesh->edges.items;
    Point from = sweep->pivot->location.at;
    for (uint32_t i = edges[cone.entry].previous; i != cone.entry; i = edges[i].previous) {
        if (edges[i].twin == NONE) continue;
        SweptCone part = {offset(from, edges[i].at), offset(from, edges[edges[i].next].at), NONE};
        if (exact_cross(part.right, part.left) <= 0) continue;
        if (!keep_left_of(&part, cone.right) || !keep_left_of(&part, opposite(cone.left))) continue;
        part.entry = twin_of(sweep->mesh, &edges[i]);
        if (!ARRAY_PUSH(sweep->memory, &sweep->cones, part)) return false;
    }
    return true;
}

// At a tip, a flank's side also touches the polygon on the wall's other side.
static bool is_across_ledge(const Sweep *sweep, uint32_t edge) {
    const HalfEdge *edges = sweep->mesh->edges.items;
    return is_tip(sweep->pivot) && edges[sweep->flank == LAST_FLANK ? edge : edges[edge].previous].twin == NONE;
}

bool nf_sweep_flank(Sweep *sweep, const Pivot *pivot, Flank flank, SweptCone part) {
    const Mesh *mesh = sweep->mesh;
    sweep->pivot = pivot;
    sweep->flank = flank;
    for (uint32_t edge = pivot->edge; edge != NONE; edge = fan_next(mesh, pivot->edge, edge)) {
        if (is_across_ledge(sweep, edge)) continue;
        for (SweptCone cone = {part.right, part.left, edge};; cone = sweep->cones.items[--sweep->cones.count]) {
            if (!sweep->visit(sweep, mesh->edges.items[cone.entry].polygon, cone) || !push_onward(sweep, cone))
                return false;
            sweep->views++;
            if (sweep->cones.count == 0) break;
        }
    }
    return true;
}

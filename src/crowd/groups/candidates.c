// Floods the ground round a goal, and lists where the members could stand whose own slots are in or behind a wall.
#include "crowd/groups/plan.h"
#include "nav/query/locate.h"
#include "nav/query/walk.h"

static double metres_to(const Flooded *flooded, Vec2 point) {
    return flooded->metres + distance(metres_of(flooded->source.at), point);
}

// A way keeps its last bend for as long as that is in sight, as in Theta* (Nash and others, 2007).
static bool flood_across(const Plan *plan, const Mesh *mesh, Flooded from, const HalfEdge *edge) {
    GroupScratch *scratch = plan->scratch;
    uint32_t polygon = edge->twin == NONE ? NONE : polygon_across(mesh, edge);
    if (polygon == NONE || scratch->is_flooded.items[polygon]) return true;
    Vec2 start = metres_of(edge->at);
    Vec2 end = metres_of(edge_end(mesh, edge));
    Point nearest = point_of(mix(start, end, nearest_share(metres_of(from.source.at), start, end)));
    Flooded next = {{nf_nearest_in_polygon(mesh, polygon, nearest), polygon}, from.source, from.metres};
    NavLocation seen = from.source;
    if (!nf_walk(mesh, &seen, next.entry.at))
        next = (Flooded){next.entry, from.entry, metres_to(&from, metres_of(from.entry.at))};
    return heap_push(plan->memory, &scratch->open, metres_to(&next, metres_of(next.entry.at)),
                     scratch->flooded.count) &&
           ARRAY_PUSH(plan->memory, &scratch->flooded, next);
}

// The rows and columns of a site's lattice that a box may hold.
static Box lattice_under(const Site *site, Vec2 facing, Box box) {
    Box cells = empty_box();
    for (int corner = 0; corner < 4; corner++) {
        Point at = {corner % 2 ? box.high.x : box.low.x, corner / 2 ? box.high.z : box.low.z};
        Vec2 away = scale(sub(metres_of(at), site->anchor), 1 / site->pitch);
        cells = box_with(cells,
                         (Point){(int32_t)floor(dot(away, facing) + 0.5), (int32_t)floor(cross(facing, away) + 0.5)});
    }
    return cells;
}

// A corridor may hold no point of the lattice. So points beside the ground are moved onto it, and count as this far
// away.
static double beside_lattice(const Site *site, double metres) {
    return 1.5 * metres + 2 * site->pitch;
}

// Lists the lattice's points in a polygon. Those near the band come first, so that it need not pass through another.
static bool add_candidates(Plan *plan, const Site *site, const Flooded *flooded, double reach) {
    const Mesh *mesh = site->ground.mesh;
    uint32_t polygon = flooded->entry.polygon;
    Box box = box_overlap(mesh->boxes.items[polygon], box_around(metres_of(site->origin.at), reach));
    Box cells = lattice_under(site, plan->facing, box);
    for (int32_t row = cells.low.x; row <= cells.high.x; row++) {
        for (int32_t column = cells.low.z; column <= cells.high.z; column++) {
            Point point = point_of(add(site->anchor, rotate(scale((Vec2){row, column}, site->pitch), plan->facing)));
            NavLocation location = {nf_nearest_in_polygon(mesh, polygon, point), polygon};
            double aside = to_metres(units_between(point, location.at));
            double metres = metres_to(flooded, metres_of(location.at));
            if (aside > 0) metres = beside_lattice(site, metres);
            if (aside >= site->pitch || metres > reach) continue;
            Candidate candidate = {metres + distance(metres_of(location.at), site->middle),
                                   point3_of(position_of(mesh, location))};
            if (!ARRAY_PUSH(plan->memory, &plan->scratch->candidates, candidate)) return false;
        }
    }
    return true;
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->key != b->key) return COMPARE(a->key, b->key);
    return same_point(a->at.at, b->at.at) ? COMPARE(a->at.y, b->at.y) : compare_points(a->at.at, b->at.at);
}

bool nf_list_candidates(Plan *plan, const Site *site, double reach, bool *is_whole) {
    GroupScratch *scratch = plan->scratch;
    const Mesh *mesh = site->ground.mesh;
    scratch->flooded.count = scratch->open.count = scratch->candidates.count = 0;
    bool has_memory = ARRAY_RESIZE(plan->memory, &scratch->is_flooded, mesh->polygons.count) &&
                      ARRAY_PUSH(plan->memory, &scratch->flooded, (Flooded){site->origin, site->origin, 0}) &&
                      heap_push(plan->memory, &scratch->open, 0, 0);
    *is_whole = true;
    while (has_memory && scratch->open.count > 0 && scratch->open.items[0].key <= reach) {
        Flooded from = scratch->flooded.items[heap_pop(&scratch->open).index];
        uint32_t polygon = from.entry.polygon;
        if (scratch->is_flooded.items[polygon]) continue;
        scratch->is_flooded.items[polygon] = true;
        has_memory = add_candidates(plan, site, &from, reach);
        for (const HalfEdge *edge = edges_of(mesh, polygon); has_memory && edge < edges_end(mesh, polygon); edge++) {
            has_memory = flood_across(plan, mesh, from, edge);
            *is_whole = *is_whole && beside_lattice(site, metres_to(&from, metres_of(edge->at))) <= reach;
        }
    }
    for (uint32_t i = 0; i < scratch->flooded.count; i++)
        scratch->is_flooded.items[scratch->flooded.items[i].entry.polygon] = false;
    plan->work += scratch->flooded.count + scratch->candidates.count;
    ARRAY_SORT(&scratch->candidates, compare_candidates);
    return has_memory;
}

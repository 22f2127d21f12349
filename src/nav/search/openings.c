#include "nav/search/openings.h"

#include "base/random.h"
#include "nav/query/locate.h"

#define MARGIN 0.001   // metres round an opening: more than rounding can move a wall by
#define BEHIND 8.0     // lattice units behind a wall at which ground counts as new, since rounding cannot put it there
#define NARROWEST 16.0 // lattice units of a wall that a path could pass through

// Visits the polygons of a mesh whose boxes touch a box.
typedef struct {
    const Mesh *mesh;
    Box box;
    PlaceScan places;
    Range left;
} BoxScan;

static BoxScan scan_polygons(const Mesh *mesh, Box box) {
    Box places = nf_tiles_under(box, mesh->navmesh->settings.tile_bits);
    return (BoxScan){.mesh = mesh, .box = box, .places = scan_places(&mesh->navmesh->places, places)};
}

static uint32_t next_polygon(BoxScan *scan) {
    for (;;) {
        while (scan->left.count > 0) {
            uint32_t polygon = scan->left.first + --scan->left.count;
            if (boxes_touch(scan->mesh->boxes.items[polygon], scan->box)) return polygon;
        }
        uint32_t slot = nf_next_place(&scan->mesh->navmesh->places, &scan->places);
        if (slot == NONE) return NONE;
        if (scan->mesh->tiles.items[slot]) scan->left = scan->mesh->tiles.items[slot]->polygons;
    }
}

// Lists both ends of each edge on a tile's outline, keyed by their place and the edge's direction. A straight run of
// edges lists each inner vertex once as a start and once as an end, so how the run is divided makes no difference.
static bool list_outline(const Memory *memory, const Mesh *mesh, const LiveTile *tile, KeyedList *ends) {
    for (uint32_t id = first_edge_in(tile); tile && range_holds(tile->edges, id); id++) {
        const HalfEdge *edge = &mesh->edges.items[id];
        if (edge->twin != NONE && tile_of(mesh, polygon_across(mesh, edge)) == tile) continue;
        uint64_t kind = scramble(2 * (uint64_t)angle_of(offset(edge->at, edge_end(mesh, edge))) + (edge->twin == NONE));
        for (uint32_t is_end = 0; is_end < 2; is_end++) {
            NavLocation end = {is_end ? edge_end(mesh, edge) : edge->at, edge->polygon};
            uint64_t place = (uint64_t)(uint32_t)end.at.x << 32 | (uint32_t)end.at.z;
            uint64_t height = (uint32_t)round_units(height_of(mesh, end) * UNITS_PER_METRE);
            Keyed keyed = {(int64_t)(scramble(scramble(kind ^ place) ^ height) >> 1), 2 * id + is_end};
            if (!ARRAY_PUSH(memory, ends, keyed)) return false;
        }
    }
    return true;
}

// Finds the box of the points at which a live tile's outline parts from the cached tile's. Any new ground lies within.
static bool find_difference(const Memory *memory, const Mesh *mesh, uint32_t slot, KeyedList *ends, Box *box) {
    const Mesh *cached = cached_mesh(mesh);
    const LiveTile *live = mesh->tiles.items[slot];
    ends->count = 0;
    if (!list_outline(memory, mesh, live, ends) || !list_outline(memory, cached, cached->tiles.items[slot], ends))
        return false;
    nf_sort_keyed(ends);
    *box = empty_box();
    int balance = 0;
    for (uint32_t i = 0; i < ends->count; i++) {
        uint32_t id = ends->items[i].index / 2;
        bool is_end = ends->items[i].index % 2;
        balance += is_end == range_holds(live->edges, id) ? 1 : -1;
        if (balance == 0 || (i + 1 < ends->count && ends->items[i + 1].key == ends->items[i].key)) continue;
        const HalfEdge *edge = &mesh->edges.items[id];
        *box = box_with(*box, is_end ? edge_end(mesh, edge) : edge->at);
        balance = 0;
    }
    return true;
}

// Whether a polygon has ground just behind a wall, as seen from above.
static bool lies_behind(const Mesh *mesh, uint32_t polygon, const HalfEdge *wall) {
    Vec2 along = units_of(offset(wall->at, edge_end(mesh, wall)));
    Vec2 from = sub(units_of(wall->at), scale(left_of(along), BEHIND / wall->length));
    double first = 0;
    double last = 1;
    for (const HalfEdge *edge = edges_of(mesh, polygon); edge < edges_end(mesh, polygon); edge++) {
        Vec2 side_way = units_of(offset(edge->at, edge_end(mesh, edge)));
        double inside = cross(side_way, sub(from, units_of(edge->at)));
        double gain = cross(side_way, along);
        if (gain > 0) first = max_of(first, -inside / gain);
        if (gain < 0) last = min_of(last, -inside / gain);
        if (gain == 0 && inside < 0) return false;
    }
    return (last - first) * wall->length > NARROWEST;
}

static bool has_ground_behind(const Mesh *mesh, const LiveTile *tile, const HalfEdge *wall) {
    Box near = box_grown(box_with((Box){wall->at, wall->at}, edge_end(mesh, wall)), MARGIN);
    for (uint32_t polygon = tile->polygons.first; range_holds(tile->polygons, polygon); polygon++) {
        if (boxes_touch(mesh->boxes.items[polygon], near) && lies_behind(mesh, polygon, wall)) return true;
    }
    return false;
}

// Whether a tile has ground behind any cached wall in a box. If not, no path from cached ground gains by it.
static bool opens_a_wall(const Mesh *mesh, const LiveTile *tile, Box box) {
    BoxScan scan = scan_polygons(cached_mesh(mesh), box);
    for (uint32_t polygon = next_polygon(&scan); polygon != NONE; polygon = next_polygon(&scan)) {
        for (const HalfEdge *edge = edges_of(mesh, polygon); edge < edges_end(mesh, polygon); edge++) {
            if (edge->twin == NONE && has_ground_behind(mesh, tile, edge)) return true;
        }
    }
    return false;
}

// Openings that touch become one, so that a path always crosses cached ground between two.
static void add_opening(Openings *openings, Box box) {
    for (uint32_t i = 0; i < openings->count;) {
        Box other = openings->items[i++].box;
        if (!boxes_touch(box, other)) continue;
        box = box_with(box_with(box, other.low), other.high);
        openings->items[i - 1] = openings->items[--openings->count];
        i = 0;
    }
    openings->items[openings->count++] = (Opening){.box = box};
}

// Widens `bounds` to hold a cached polygon's ground within a disc. No point of a convex polygon is farther from its
// nearest point to the centre than from the centre itself.
static void add_ground(const Mesh *cached, uint32_t polygon, Point centre, double radius, LandmarkBounds *bounds) {
    NavLocation nearest = {nf_nearest_in_polygon(cached, polygon, centre), polygon};
    LandmarkBounds own;
    if (units_between(nearest.at, centre) > radius || !nf_cached_bounds(cached, nearest, &own)) return;
    nf_tighten_landmark_bounds(cached, nearest, &own);
    double reach = radius / cached->landmarks->quantum + 1;
    for (int i = 0; i < LANDMARK_COUNT; i++) {
        bounds->below.to[i] = (int16_t)clamp(own.below.to[i] - reach, -1, bounds->below.to[i]);
        bounds->max.to[i] = (int16_t)clamp(own.max.to[i] + reach + 1, bounds->max.to[i], MAX_QUANTA);
    }
}

static void bound_opening(const Mesh *cached, Opening *opening) {
    Box box = opening->box;
    Vec2 middle = mix(units_of(box.low), units_of(box.high), 0.5);
    Point centre = {round_units(middle.x), round_units(middle.z)};
    double radius = units_between(box.low, box.high) / 2 + MARGIN * UNITS_PER_METRE;
    for (int i = 0; i < LANDMARK_COUNT; i++) opening->bounds.below.to[i] = MAX_QUANTA - 1;
    BoxScan scan = scan_polygons(cached, box);
    for (uint32_t polygon = next_polygon(&scan); polygon != NONE; polygon = next_polygon(&scan))
        add_ground(cached, polygon, centre, radius, &opening->bounds);
}

// A shortest path need only be counted as passing each opening once, from where it first enters to where it last
// leaves.
static void add_slack(Distances *slack, const LandmarkBounds *bounds) {
    for (int i = 0; i < LANDMARK_COUNT; i++)
        slack->to[i] = (int16_t)clamp(slack->to[i] + bounds->max.to[i] - bounds->below.to[i], slack->to[i], MAX_QUANTA);
}

bool nf_find_openings(const Memory *memory, const Mesh *mesh, KeyedList *scratch, Openings *openings) {
    const Mesh *cached = cached_mesh(mesh);
    const Indices *order = &mesh->navmesh->places.order;
    uint32_t changed = mesh->dug_tiles + mesh->navmesh->stale_places;
    bool opens = false;
    *openings = (Openings){.are_known = cached->landmarks && changed <= MAX_OPENINGS};
    for (uint32_t i = 0; openings->are_known && changed > 0 && i < order->count; i++) {
        const LiveTile *tile = mesh->tiles.items[order->items[i]];
        Box box;
        if (!tile || !(tile->dug || is_replaced(mesh, tile->slot))) continue;
        if (!find_difference(memory, mesh, tile->slot, scratch, &box)) return false;
        if (box.low.x > box.high.x) continue;
        add_opening(openings, box_grown(box, MARGIN));
        opens |= opens_a_wall(mesh, tile, box_grown(box, MARGIN));
    }
    if (!opens) openings->count = 0;
    for (uint32_t i = 0; i < openings->count; i++) {
        bound_opening(cached, &openings->items[i]);
        add_slack(&openings->slack, &openings->items[i].bounds);
    }
    return true;
}

static double gap_between(Box a, Box b) {
    return length((Vec2){max_of(max_of((double)a.low.x - b.high.x, (double)b.low.x - a.high.x), 0),
                         max_of(max_of((double)a.low.z - b.high.z, (double)b.low.z - a.high.z), 0)});
}

// Gives a lower bound on the way over cached ground from a location to each opening.
static void bound_ways(const Openings *openings, const Mesh *mesh, NavLocation from, double *ways) {
    LandmarkBounds bounds;
    bool has_bounds = nf_cached_bounds(mesh, from, &bounds);
    for (uint32_t i = 0; i < openings->count; i++) {
        const Opening *opening = &openings->items[i];
        ways[i] = gap_between(opening->box, (Box){from.at, from.at});
        if (has_bounds)
            ways[i] = max_of(ways[i], bound_between(cached_mesh(mesh)->landmarks, &bounds, &opening->bounds));
    }
}

SearchDoubt nf_doubt_between(const Openings *openings, const Mesh *mesh, NavLocation start, NavLocation goal) {
    NF_ASSERT(openings->are_known);
    SearchDoubt doubt = {HUGE_VAL, openings->slack};
    double in[MAX_OPENINGS];
    double out[MAX_OPENINGS];
    bound_ways(openings, mesh, start, in);
    bound_ways(openings, mesh, goal, out);
    for (uint32_t first = 0; first < openings->count; first++) {
        for (uint32_t last = 0; last < openings->count; last++) {
            double between = gap_between(openings->items[first].box, openings->items[last].box);
            doubt.sure_length = min_of(doubt.sure_length, in[first] + between + out[last]);
        }
    }
    return doubt;
}

void nf_allow_for_openings(LandmarkBounds *bounds, const Distances *slack) {
    for (int i = 0; i < LANDMARK_COUNT; i++) {
        bounds->below.to[i] = (int16_t)max_of(bounds->below.to[i] - slack->to[i], -1);
        bounds->max.to[i] = (int16_t)min_of(bounds->max.to[i] + slack->to[i], MAX_QUANTA);
    }
}

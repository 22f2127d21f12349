#include "nav/search/landmarks.h"

#define MAX_VIEW_CONES 16 // polygons looked into from a goal; more would gain little

typedef struct {
    Point right, left; // the directions of its sides
    uint32_t entry;    // the edge by which it enters a polygon
} ViewCone;

typedef struct {
    ViewCone items[MAX_VIEW_CONES];
    uint32_t count;
} ViewCones;

static bool number_vertex(const Memory *memory, Mesh *mesh, uint32_t edge, Indices *firsts) {
    uint32_t first = nf_fan_first(mesh, edge);
    for (uint32_t at = first; at != NONE; at = fan_next(mesh, first, at)) mesh->edges.items[at].vertex = firsts->count;
    return ARRAY_PUSH(memory, firsts, first);
}

static bool number_vertices(const Memory *memory, Mesh *mesh, Landmarks *landmarks) {
    HalfEdge *edges = mesh->edges.items;
    Indices *firsts = &landmarks->first_edges;
    FOR_EACH_EDGE (edge, mesh) edges[edge].vertex = NONE;
    FOR_EACH_EDGE (edge, mesh) {
        if (names_pivot(mesh, &edges[edge]) && !number_vertex(memory, mesh, edge, firsts)) return false;
    }
    FOR_EACH_EDGE (edge, mesh) {
        if (edges[edge].vertex == NONE && !number_vertex(memory, mesh, edge, firsts)) return false;
    }
    return ARRAY_RESIZE(memory, &landmarks->vertices, firsts->count);
}

bool nf_landmarks_begin(const Memory *memory, Mesh *cached) {
    NF_ASSERT(!cached->landmarks && cached == &cached->navmesh->cached);
    cached->landmarks = nf_allocate_zeroed(memory, sizeof *cached->landmarks);
    return cached->landmarks && number_vertices(memory, cached, cached->landmarks);
}

static void serialise_distances(Archive *archive, Distances *distances) {
    for (int i = 0; i < LANDMARK_COUNT; i += 2) {
        uint32_t pair = (uint32_t)distances->to[i] | (uint32_t)distances->to[i + 1] << 16;
        nf_serialise_u32(archive, &pair, MAX_QUANTA << 16 | MAX_QUANTA);
        if (!is_reading(archive) || !nf_archive_require(archive, (pair & UINT16_MAX) <= MAX_QUANTA)) continue;
        distances->to[i] = (int16_t)(pair & UINT16_MAX);
        distances->to[i + 1] = (int16_t)(pair >> 16);
    }
}

void nf_landmarks_serialise(Archive *archive, Mesh *baked) {
    bool are_there = baked->landmarks;
    nf_serialise_bool(archive, &are_there);
    if (!are_there || archive->status != NFK_OK || archive->mode == ARCHIVE_HASH) return; // they follow from the mesh
    if (is_reading(archive)) nf_archive_allocated(archive, nf_landmarks_begin(archive->memory, baked));
    Landmarks *landmarks = baked->landmarks;
    if (!landmarks) return;
    nf_serialise_double(archive, &landmarks->quantum, MIN_QUANTUM, MAX_QUANTUM);
    for (uint32_t i = 0; i < landmarks->vertices.count && archive->status == NFK_OK; i++) {
        serialise_distances(archive, &landmarks->vertices.items[i]);
    }
}

void nf_landmarks_free(const Memory *memory, Mesh *mesh) {
    if (!mesh->landmarks) return;
    ARRAY_FREE(memory, &mesh->landmarks->vertices);
    ARRAY_FREE(memory, &mesh->landmarks->first_edges);
    nf_release(memory, mesh->landmarks, sizeof *mesh->landmarks);
    mesh->landmarks = NULL;
}

// A point's distance to a landmark differs from that of a vertex in sight by no more than the way to that vertex.
static void narrow_by_vertex(const Landmarks *landmarks, Point from, const HalfEdge *edge, LandmarkBounds *bounds) {
    NF_ASSERT(edge->vertex < landmarks->vertices.count);
    Distances known = landmarks->vertices.items[edge->vertex];
    int16_t quanta = (int16_t)(min_of(units_between(from, edge->at) / landmarks->quantum, MAX_QUANTA) + 1);
    KEEP_ROLLED
    for (int i = 0; i < LANDMARK_COUNT; i++) {
        int16_t below = (int16_t)(known.to[i] - 1 - quanta);
        uint16_t max = (uint16_t)(known.to[i] + 1 + quanta);
        bounds->below.to[i] = (int16_t)(below > bounds->below.to[i] ? below : bounds->below.to[i]);
        bounds->max.to[i] = (int16_t)(max < (uint16_t)bounds->max.to[i] ? max : (uint16_t)bounds->max.to[i]);
    }
}

static LandmarkBounds widest_bounds(void) {
    LandmarkBounds bounds = {0};
    for (int i = 0; i < LANDMARK_COUNT; i++) {
        bounds.below.to[i] = -1;
        bounds.max.to[i] = MAX_QUANTA;
    }
    return bounds;
}

static LandmarkBounds bounds_of(const Mesh *baked, NavLocation location) {
    LandmarkBounds bounds = widest_bounds();
    for (const HalfEdge *edge = edges_of(baked, location.polygon); edge < edges_end(baked, location.polygon); edge++) {
        narrow_by_vertex(baked->landmarks, location.at, edge, &bounds);
    }
    return bounds;
}

// Lists the cone in which an edge is seen from a point, within an earlier cone. A cone whose sides are zero holds all.
static void push_view_through(const Mesh *baked, Point from, const HalfEdge *edge, ViewCone within, ViewCones *cones) {
    if (edge->twin == NONE || cones->count == MAX_VIEW_CONES) return;
    ViewCone cone = {offset(from, edge->at), offset(from, edge_end(baked, edge)), NONE};
    if (exact_cross(cone.right, cone.left) <= 0) return;
    if (exact_cross(within.right, cone.right) < 0) cone.right = within.right;
    if (exact_cross(within.left, cone.left) > 0) cone.left = within.left;
    if (exact_cross(cone.right, cone.left) <= 0 || leads_to_dead_end(baked, edge)) return;
    cone.entry = twin_of(baked, edge);
    cones->items[cones->count++] = cone;
}

// The more vertices are in sight, the more nearly one of them is in line with each landmark.
uint32_t nf_tighten_landmark_bounds(const Mesh *mesh, NavLocation location, LandmarkBounds *bounds) {
    const Mesh *baked = cached_mesh(mesh);
    const HalfEdge *edges = baked->edges.items;
    ViewCones cones = {0};
    if (!nf_cached_location(mesh, location, &location)) return 0;
    for (const HalfEdge *edge = edges_of(baked, location.polygon); edge < edges_end(baked, location.polygon); edge++) {
        push_view_through(baked, location.at, edge, (ViewCone){0}, &cones);
    }
    for (uint32_t i = 0; i < cones.count; i++) {
        ViewCone cone = cones.items[i];
        for (uint32_t at = edges[cone.entry].next; at != cone.entry; at = edges[at].next) {
            Point way = offset(location.at, edges[at].at);
            if (exact_cross(cone.right, way) > 0 && exact_cross(way, cone.left) > 0)
                narrow_by_vertex(baked->landmarks, location.at, &edges[at], bounds);
            push_view_through(baked, location.at, &edges[at], cone, &cones);
        }
    }
    return cones.count;
}

bool nf_cached_bounds(const Mesh *mesh, NavLocation location, LandmarkBounds *bounds) {
    if (!cached_mesh(mesh)->landmarks || !nf_cached_location(mesh, location, &location)) return false;
    *bounds = bounds_of(cached_mesh(mesh), location);
    return true;
}

bool nf_landmark_bounds(const Mesh *mesh, NavLocation location, LandmarkBounds *bounds) {
    return !has_new_ground(mesh) && nf_cached_bounds(mesh, location, bounds);
}

LandmarkBounds nf_bounds_on_edge(const Mesh *mesh, const HalfEdge *edge, Point at) {
    const HalfEdge *next = &mesh->edges.items[edge->next];
    bool is_at_start = same_point(at, edge->at);
    LandmarkBounds bounds = widest_bounds();
    if (edge->vertex == NONE || (next->vertex == NONE && !is_at_start)) {
        nf_cached_bounds(mesh, (NavLocation){at, edge->polygon}, &bounds);
        return bounds;
    }
    narrow_by_vertex(cached_mesh(mesh)->landmarks, at, edge, &bounds);
    if (!is_at_start) narrow_by_vertex(cached_mesh(mesh)->landmarks, at, next, &bounds);
    return bounds;
}

double nf_distance_bound(const Mesh *mesh, NavLocation a, NavLocation b) {
    double straight = units_between(a.at, b.at);
    LandmarkBounds from;
    LandmarkBounds to;
    if (!nf_landmark_bounds(mesh, a, &from) || !nf_landmark_bounds(mesh, b, &to)) return straight;
    return max_of(straight, bound_between(cached_mesh(mesh)->landmarks, &from, &to));
}

double nf_bound_from_new_vertex(const Mesh *mesh, const HalfEdge *edge, const LandmarkBounds *goal) {
    LandmarkBounds bounds;
    if (!nf_cached_bounds(mesh, (NavLocation){edge->at, edge->polygon}, &bounds)) return 0;
    return bound_between(cached_mesh(mesh)->landmarks, &bounds, goal);
}

// Whether a line from a half-edge's start towards a point runs along that half-edge, or into its polygon.
static bool opens_towards(const Mesh *mesh, const HalfEdge *edge, Point to) {
    Point way = offset(edge->at, to);
    Point along = offset(edge->at, edge_end(mesh, edge));
    if (exact_cross(along, way) == 0) return exact_dot(along, way) > 0;
    return exact_cross(along, way) > 0 && side(mesh->edges.items[edge->previous].at, edge->at, to) > 0;
}

// The baked vertex at the start of a live half-edge, if this baked polygon has it; otherwise NONE. The surface tells
// storeys apart, and the half-edge's direction tells the two sides of a pinch apart.
static uint32_t vertex_in_baked_polygon(const Mesh *baked, const HalfEdge *live, uint32_t polygon) {
    if (!same_surface(baked->polygons.items[live->polygon].surface, baked->polygons.items[polygon].surface))
        return NONE;
    for (const HalfEdge *edge = edges_of(baked, polygon); edge < edges_end(baked, polygon); edge++) {
        if (same_point(edge->at, live->at) && opens_towards(baked, edge, edge_end(baked, live))) return edge->vertex;
    }
    return NONE;
}

// Most polygons are the baked ones in their old order, so each search starts where the last one succeeded.
// A tile with new ground gets no numbers, since an edge across that ground may join vertices that were far apart.
void nf_landmarks_match_tile(Navmesh *navmesh, const LiveTile *tile) {
    const Mesh *baked = &navmesh->cached;
    const LiveTile *measured = baked->tiles.items[tile->slot];
    if (!baked->landmarks || measured == tile) return;
    Range polygons = measured && measured->baked == tile->baked && !tile->dug ? measured->polygons : (Range){0};
    uint32_t index = 0;
    for (uint32_t edge = tile->edges.first; edge < range_end(tile->edges); edge++) {
        HalfEdge *live = &navmesh->edges.items[edge];
        live->vertex = NONE;
        if (!tile->carved) index = live->polygon - tile->polygons.first;
        for (uint32_t tried = 0; tried < polygons.count; tried++, index = index + 1 < polygons.count ? index + 1 : 0) {
            if (!boxes_touch(baked->boxes.items[polygons.first + index], (Box){live->at, live->at})) continue;
            live->vertex = vertex_in_baked_polygon(baked, live, polygons.first + index);
            if (live->vertex != NONE) break;
        }
    }
}

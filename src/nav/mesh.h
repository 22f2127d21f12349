// A navmesh: where the centre of an agent of one size may be. Everything in it is derived from its soup.
#pragma once

#include "nav/soup.h"

// A corner of a polygon, and the edge that starts there. The polygon is on the edge's left.
typedef struct {
    Point at;
    uint32_t next, previous;
    uint32_t twin; // the same edge in the polygon across it; NONE at a wall
    uint32_t polygon;
    uint32_t pivot; // if paths can bend here, names the vertex alike in all its polygons; otherwise NONE
    float length;   // of the edge, in lattice units
} Corner;

typedef struct {
    uint32_t first_corner, corner_count;
    uint32_t island; // shared by all that it can reach
    uint32_t exits;  // edges that are not walls
    Surface surface;
} Polygon;

typedef struct Landmarks Landmarks;

typedef struct {
    double radius;
    double height; // of the tallest agent it serves; 0 for any
    double step;   // the greatest difference in height across an edge
    Soup soup;
    Box tiles;           // the columns and rows that it covers
    Indices tile_starts; // each tile's first polygon, row by row, and then the polygon count
    ARRAY(Polygon) polygons;
    ARRAY(Box) boxes; // of the polygons
    ARRAY(Corner) corners;
    uint32_t island_count;
    Landmarks *landmarks; // or null
} Mesh;

typedef ARRAY(Mesh) Meshes;

// A point of the mesh, with a polygon that holds it, perhaps on its edge. The polygon tells storeys apart.
typedef struct {
    Point at;
    uint32_t polygon;
} Spot;

// Derives the rest of a mesh from its soup, which must have a face.
bool nf_mesh_link(const Memory *memory, Mesh *mesh);
void nf_mesh_code(Codec *codec, Mesh *mesh);
void nf_mesh_free(const Memory *memory, Mesh *mesh);

// The index of the lowest-ceilinged mesh that serves this size, or NONE.
uint32_t nf_mesh_for(const Meshes *meshes, double radius, double height);

static inline uint32_t tile_index(const Mesh *mesh, int32_t column, int32_t row) {
    const Box *tiles = &mesh->tiles;
    return (uint32_t)((row - tiles->low.z) * (tiles->high.x - tiles->low.x + 1) + column - tiles->low.x);
}

static inline Point edge_end(const Mesh *mesh, const Corner *corner) {
    return mesh->corners.items[corner->next].at;
}

static inline const Corner *corners_of(const Mesh *mesh, uint32_t polygon) {
    return &mesh->corners.items[mesh->polygons.items[polygon].first_corner];
}

static inline const Corner *corners_end(const Mesh *mesh, uint32_t polygon) {
    return corners_of(mesh, polygon) + mesh->polygons.items[polygon].corner_count;
}

static inline uint32_t polygon_across(const Mesh *mesh, const Corner *corner) {
    return mesh->corners.items[corner->twin].polygon;
}

static inline uint32_t island_of(const Mesh *mesh, Spot spot) {
    return mesh->polygons.items[spot.polygon].island;
}

// In metres.
static inline double height_of(const Mesh *mesh, Spot spot) {
    Surface surface = mesh->polygons.items[spot.polygon].surface;
    return surface.triangle_count ? nf_surface_height(&mesh->soup, surface, spot.at) : to_metres(surface.y);
}

// Whether a spot that a walk has reached is on the storey of this height, in metres.
static inline bool is_on_storey(const Mesh *mesh, Spot spot, double height) {
    return fabs(height_of(mesh, spot) - height) <= 2 * mesh->step + 0.01;
}

// How far a start, goal or waypoint may be from the mesh: a point by a wall is a radius away from it.
static inline double snap_reach(double radius) {
    return greater(1, radius);
}

static inline Vec3 position_of(const Mesh *mesh, Spot spot) {
    return at_height(metres_of(spot.at), height_of(mesh, spot));
}

static inline bool polygon_holds(const Mesh *mesh, uint32_t polygon, Point p) {
    const Corner *end = corners_end(mesh, polygon);
    Point before = end[-1].at;
    int64_t signs = 0;
    for (const Corner *corner = corners_of(mesh, polygon); corner < end; before = corner->at, corner++) {
        signs |= side(before, corner->at, p);
    }
    return signs >= 0;
}

// The corners at one vertex form a fan. It starts at the one whose edge is a wall, if any is, and runs leftwards.
uint32_t nf_fan_first(const Mesh *mesh, uint32_t corner);

static inline uint32_t fan_next(const Mesh *mesh, uint32_t first, uint32_t corner) {
    uint32_t next = mesh->corners.items[mesh->corners.items[corner].previous].twin;
    return next == first ? NONE : next;
}

// Fills the mesh's corners from the faces of its soup, taken in the order given, and pairs up those that meet.
bool nf_mesh_stitch(const Memory *memory, Mesh *mesh, const uint32_t *face_of_polygon);

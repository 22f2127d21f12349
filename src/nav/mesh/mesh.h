// A mesh: convex polygons that cover the ground where the centre of an agent of one size may be.
//
// A navmesh has several meshes: one for each set of agents that doors and terrain tell apart (variants.h), one without
// any obstacles, and one that its caches were made for (caches.h). A mesh is only a table of live tiles, and its
// islands. The tiles belong to the navmesh, so meshes cost memory only where they differ.
#pragma once

#include "nav/mesh/places.h"
#include "navfolk/terrain.h"

typedef struct Landmarks Landmarks;
typedef struct TangentGraph TangentGraph;
typedef struct PathIndex PathIndex;
typedef struct Navmesh Navmesh;

typedef ARRAY(Polygon) Polygons;
typedef ARRAY(Box) PolygonBoxes;
typedef ARRAY(HalfEdge) HalfEdges;

typedef struct Mesh {
    // Copies of the navmesh's pool, which has the polygons of its other meshes too. See FOR_EACH_POLYGON.
    HalfEdges edges;
    Polygons polygons;
    PolygonBoxes boxes;

    Navmesh *navmesh;
    const struct Mesh *baked;    // the navmesh's
    double radius, height, step; // copies of the navmesh's settings

    // Doors and forbidden terrain are walls to some agents only, who get a variant of the mesh. See variants.h.
    uint32_t original; // the index of this variant's original; an original has its own
    bool is_variant;
    uint64_t teams;     // that it serves, a bit each
    uint32_t forbidden; // the terrains that it leaves out, a bit each

    ARRAY(LiveTile *) tiles; // by the slot of their place; held, or null
    Bytes drafted;           // by slot: a draft is about to replace the tile
    Indices islands;         // by patch: the same for all that can be walked to from each other
    Indices island_sizes;    // in polygons; 0 for a number that is free
    Indices free_islands;
    uint32_t live_polygons, carved_tiles, dug_tiles;
    uint32_t terrain_tiles[NFK_MAX_TERRAINS]; // how many tiles have each terrain
    uint32_t terrains;                        // that any tile has, a bit each

    // The navmesh's cached mesh owns these, and its baked mesh has them while they hold. They are null in the others.
    Landmarks *landmarks;
    PathIndex *index;
    TangentGraph *tangents; // only the cached mesh has this
} Mesh;

#define MESH_ARRAYS(EACH) EACH(tiles) EACH(drafted) EACH(islands) EACH(island_sizes) EACH(free_islands)

typedef ARRAY(Mesh) Meshes;

// What the meshes for one size of agent share. The original owns it.
struct Navmesh {
    NavmeshSettings settings;
    TilePlaces places;
    uint64_t hash;          // the sum of the baked tiles' hashes
    uint32_t uneven_tiles;  // baked tiles that are not flat bakes
    uint32_t jumping_tiles; // baked tiles that have jumps

    HalfEdges edges; // a free slot's polygon is NONE
    Polygons polygons;
    PolygonBoxes boxes; // of the polygons
    ARRAY(TilePatch) patches;
    Slots edge_slots, polygon_slots, patch_slots;

    Mesh baked;            // without obstacles, areas or flipped cells
    Mesh cached;           // the baked mesh as it was when the caches were made; empty if there are none
    uint64_t cached_hash;  // what `hash` was then
    uint32_t stale_places; // where those two meshes have different baked tiles
    bool awaits_caches;    // while loading: the cached mesh has been read
    bool awaits_index;     // while loading: the save had an index, which is then read or built again
};

// A point of the mesh, with a polygon that holds it, perhaps on its edge. The polygon tells storeys apart. An edit may
// give the polygon's id to another, so a location that must outlast one is kept as a position or a PolygonRef.
typedef struct {
    Point at;
    uint32_t polygon;
} NavLocation;

typedef ARRAY(NavLocation) NavLocations;

// A lasting name for a polygon. Unlike an id, it does not depend on the edits so far, so it holds across a save or a
// rollback. The generation is its tile's, and tells when that tile has been replaced by one with other faces.
typedef struct {
    Point place;
    uint32_t index; // within the tile
    uint32_t generation;
} PolygonRef;

// The index of the original that serves this size, or NONE. If several do, it is the one with the lowest height.
uint32_t nf_mesh_for(const Meshes *meshes, double radius, double height);

// The same for the least radius that is at least this one.
uint32_t nf_mesh_fitting(const Meshes *meshes, double radius, double height);

static inline const LiveTile *tile_of(const Mesh *mesh, uint32_t polygon) {
    return mesh->polygons.items[polygon].tile;
}

static inline const TilePlace *tile_place(const Mesh *mesh, const LiveTile *tile) {
    return &mesh->navmesh->places.slots.items[tile->slot];
}

// Null if the mesh has no tile at that column and row.
static inline const LiveTile *tile_at(const Mesh *mesh, Point place) {
    uint32_t slot = find_place(&mesh->navmesh->places, place);
    return slot == NONE ? NULL : mesh->tiles.items[slot];
}

static inline bool is_drafted_at(const Mesh *mesh, Point place) {
    uint32_t slot = find_place(&mesh->navmesh->places, place);
    return slot != NONE && mesh->drafted.items[slot];
}

// Whether an id, which may be any number, names one of this mesh's polygons.
static inline bool has_polygon(const Mesh *mesh, uint32_t polygon) {
    const LiveTile *tile = polygon < mesh->polygons.count ? tile_of(mesh, polygon) : NULL;
    return tile && mesh->tiles.items[tile->slot] == tile;
}

// Whether a polygon of the navmesh is in this mesh, and will be left alone by the edit that is being drafted.
static inline bool keeps_polygon(const Mesh *mesh, uint32_t polygon) {
    return has_polygon(mesh, polygon) && !mesh->drafted.items[tile_of(mesh, polygon)->slot];
}

static inline PolygonRef ref_of(const Mesh *mesh, uint32_t polygon) {
    const LiveTile *tile = tile_of(mesh, polygon);
    return (PolygonRef){tile_place(mesh, tile)->at, polygon - tile->polygons.first, tile->generation};
}

// The id of a polygon, or NONE if the reference is stale.
static inline uint32_t polygon_named(const Mesh *mesh, PolygonRef ref) {
    const LiveTile *tile = tile_at(mesh, ref.place);
    bool holds = tile && tile->generation == ref.generation && ref.index < tile->polygons.count;
    return holds ? tile->polygons.first + ref.index : NONE;
}

// This mesh's id for a polygon of another mesh of the navmesh. Their tiles there must have the same faces.
static inline uint32_t same_polygon_in(const Mesh *mesh, uint32_t polygon) {
    const LiveTile *tile = tile_of(mesh, polygon);
    NF_ASSERT(mesh->tiles.items[tile->slot]->generation == tile->generation);
    return mesh->tiles.items[tile->slot]->polygons.first + polygon - tile->polygons.first;
}

// The next tile that has polygons, row by row, or null. Give null to get the first.
const LiveTile *nf_next_tile(const Mesh *mesh, const LiveTile *after);

static inline uint32_t first_polygon_in(const LiveTile *tile) {
    return tile ? tile->polygons.first : NONE;
}

static inline uint32_t first_edge_in(const LiveTile *tile) {
    return tile ? tile->edges.first : NONE;
}

static inline uint32_t polygon_after(const Mesh *mesh, uint32_t polygon) {
    const LiveTile *tile = tile_of(mesh, polygon);
    return range_holds(tile->polygons, polygon + 1) ? polygon + 1 : first_polygon_in(nf_next_tile(mesh, tile));
}

static inline uint32_t edge_after(const Mesh *mesh, uint32_t edge) {
    const LiveTile *tile = tile_of(mesh, mesh->edges.items[edge].polygon);
    return range_holds(tile->edges, edge + 1) ? edge + 1 : first_edge_in(nf_next_tile(mesh, tile));
}

// These visit the ids of one mesh, in an order that does not depend on the edits so far.
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define FOR_EACH_POLYGON(id, mesh) \
    for (uint32_t id = first_polygon_in(nf_next_tile(mesh, NULL)); id != NONE; id = polygon_after(mesh, id))
#define FOR_EACH_EDGE(id, mesh) \
    for (uint32_t id = first_edge_in(nf_next_tile(mesh, NULL)); id != NONE; id = edge_after(mesh, id))
// NOLINTEND(bugprone-macro-parentheses)

// The mesh as it was baked, without obstacles, areas or flipped cells.
static inline const Mesh *baked_mesh(const Mesh *mesh) {
    return mesh->baked;
}

// The baked mesh as it was when the landmarks and the index were made. It has no tiles if there are neither.
static inline const Mesh *cached_mesh(const Mesh *mesh) {
    return &mesh->navmesh->cached;
}

// Whether a mesh's tile at a place comes from another baked tile than the cached mesh's does.
static inline bool is_replaced(const Mesh *mesh, uint32_t slot) {
    return baked_tile_in(mesh->tiles.items[slot]) != baked_tile_in(cached_mesh(mesh)->tiles.items[slot]);
}

// Whether a mesh's faces at a place may differ from the cached mesh's.
static inline bool differs_from_cached(const Mesh *mesh, uint32_t slot) {
    return (mesh->tiles.items[slot] && mesh->tiles.items[slot]->carved) || is_replaced(mesh, slot);
}

// Whether a mesh may have ground that the cached mesh lacks, and so shorter paths.
static inline bool has_new_ground(const Mesh *mesh) {
    return mesh->dug_tiles > 0 || mesh->navmesh->stale_places > 0;
}

// Finds the same place on the cached mesh. Returns false on or beside ground that the cached mesh lacks.
bool nf_cached_location(const Mesh *mesh, NavLocation location, NavLocation *cached);

// The port that faces one of a tile's ports in this mesh.
static inline const Port *port_across(const Mesh *mesh, const LiveTile *tile, uint32_t port) {
    return facing_port(tile, port, mesh->tiles.items[tile_place(mesh, tile)->beside[tile->ports[port].side]]);
}

// Whether a half-edge is not a wall, and holds the id of its twin.
static inline bool knows_twin(const HalfEdge *edge) {
    return edge->twin < VARYING_TWIN;
}

uint32_t nf_find_twin(const Mesh *mesh, const HalfEdge *edge);

// The same edge in the polygon across it; NONE at a wall.
static inline uint32_t twin_of(const Mesh *mesh, const HalfEdge *edge) {
    return knows_twin(edge) || edge->twin == NONE ? edge->twin : nf_find_twin(mesh, edge);
}

// Whether the ground across an edge has no other exit, and lies in one tile. False at a wall.
static inline bool leads_to_dead_end(const Mesh *mesh, const HalfEdge *edge) {
    if (knows_twin(edge) || edge->twin == NONE) return edge->to_dead_end;
    return mesh->edges.items[nf_find_twin(mesh, edge)].is_only_exit;
}

// Appends the half-edges by which the dead ends that hold a polygon are entered. Returns false without memory.
bool nf_add_entrances(const Memory *memory, const Mesh *mesh, uint32_t polygon, Indices *entrances);

static inline Point edge_end(const Mesh *mesh, const HalfEdge *edge) {
    return mesh->edges.items[edge->next].at;
}

static inline const HalfEdge *edges_of(const Mesh *mesh, uint32_t polygon) {
    return &mesh->edges.items[mesh->polygons.items[polygon].first_edge];
}

static inline const HalfEdge *edges_end(const Mesh *mesh, uint32_t polygon) {
    return edges_of(mesh, polygon) + mesh->polygons.items[polygon].edge_count;
}

static inline uint32_t polygon_across(const Mesh *mesh, const HalfEdge *edge) {
    return mesh->edges.items[twin_of(mesh, edge)].polygon;
}

static inline uint32_t island_of_polygon(const Mesh *mesh, uint32_t polygon) {
    return mesh->islands.items[mesh->polygons.items[polygon].patch];
}

static inline uint32_t island_of(const Mesh *mesh, NavLocation location) {
    return island_of_polygon(mesh, location.polygon);
}

// In metres.
static inline double height_of(const Mesh *mesh, NavLocation location) {
    Surface surface = mesh->polygons.items[location.polygon].surface;
    return surface.triangle_count
               ? nf_surface_height(&tile_of(mesh, location.polygon)->baked->polygons, surface, location.at)
               : to_metres(surface.y);
}

// Whether the location that a walk has reached is on the same storey as a height, in metres.
static inline bool is_on_storey(const Mesh *mesh, NavLocation location, double height) {
    return fabs(height_of(mesh, location) - height) <= 2 * mesh->step + 0.01;
}

// How far a start, a goal or a link's end may be from the mesh, in metres. A point by a wall is a radius away from it.
static inline double snap_reach(double radius) {
    return max_of(1, radius);
}

static inline Vec3 position_of(const Mesh *mesh, NavLocation location) {
    return at_height(metres_of(location.at), height_of(mesh, location));
}

static inline bool polygon_holds(const Mesh *mesh, uint32_t polygon, Point p) {
    const HalfEdge *end = edges_end(mesh, polygon);
    Point before = end[-1].at;
    int64_t signs = 0;
    for (const HalfEdge *edge = edges_of(mesh, polygon); edge < end; before = edge->at, edge++) {
        signs |= side(before, edge->at, p);
    }
    return signs >= 0;
}

// The first half-edge of a fan. That is its wall, if it has one, and otherwise `edge` itself. A fan runs leftwards.
uint32_t nf_fan_first(const Mesh *mesh, uint32_t edge);

// NONE after the last.
static inline uint32_t fan_next(const Mesh *mesh, uint32_t first, uint32_t edge) {
    uint32_t next = twin_of(mesh, &mesh->edges.items[mesh->edges.items[edge].previous]);
    return next == first ? NONE : next;
}

// The fan must start at a wall.
FanSpan nf_fan_span(const Mesh *mesh, uint32_t first);

uint32_t nf_find_pivot(const Mesh *mesh, const HalfEdge *edge);

// If a half-edge starts at a pivot, the first half-edge of its fan; otherwise NONE.
static inline uint32_t pivot_of(const Mesh *mesh, const HalfEdge *edge) {
    return edge->pivot == VARYING_PIVOT ? nf_find_pivot(mesh, edge) : edge->pivot;
}

// The span of the fan at a pivot, which is named as pivot_of gives it.
static inline FanSpan span_at(const Mesh *mesh, const HalfEdge *edge, uint32_t pivot) {
    return edge->pivot == VARYING_PIVOT ? nf_fan_span(mesh, pivot) : (FanSpan)edge->span;
}

// Arcs: the links and jumps as they meet one mesh. The arcs of a tile's jumps are kept until something near them
// changes, so an edit locates only the jumps that it touches.
#pragma once

#include "nav/links/jumps.h"

// The mesh and the links that one agent or query may use.
typedef struct {
    const Mesh *mesh;
    uint32_t mesh_index;
    const Links *links;
    uint32_t team;
    const DynamicLevel *dynamic; // the obstacles in the way of jumps and, with `profile`, what the ground costs
    uint32_t profile;
    bool on_foot;         // it takes no links
    bool ignores_terrain; // all the ground costs 1
    bool may_be_straight; // so a straight walk is tried before any search
} QueryFilter;

#define ARC_SPACING 2.0 // metres, at most, between the arcs of a wide link

// One direction of a link that is enabled, at one place along its width where both ends are on the mesh.
typedef struct {
    NavLocation ends[2]; // the entry and the exit
    double cost;         // lattice units
    uint64_t teams;
    nfk_link link;
    uint32_t span; // of a wide link, in the map's spans; otherwise NONE
} Arc;

// An entry of a hash table that finds arcs by polygon or by island. A chain keeps the order of the arcs, so no result
// depends on the keys' values.
typedef struct {
    uint32_t key, arc, next;
} ArcEntry;

typedef ARRAY(ArcEntry) ArcEntries;

// What the jumps of one tile have added to a set of arcs.
typedef struct {
    int64_t place; // as by place_order
    uint64_t hash; // of all that they depend on
    Range arcs, spans, entries;
} TileArcs;

typedef struct {
    ARRAY(Arc) arcs;
    ARRAY(LinkSpan) spans; // each leads from its first end to its second
    ArcEntries entries;    // the polygons that hold each arc's entry: several, if it is on an edge
    ARRAY(TileArcs) tiles; // row by row
} ArcSet;

// Replaces `set`. It takes what still holds from `earlier`, which may be of any mesh and age. Returns false without
// memory; the set may then still serve as an earlier one.
bool nf_lay_arcs(const Memory *memory, const QueryFilter *filter, const ArcSet *earlier, ArcSet *set, Indices *scratch);

void nf_arc_set_free(const Memory *memory, ArcSet *set);

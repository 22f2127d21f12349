// Link connectivity: where the links meet each navmesh, and so which islands lead to which. It is a cache, which is
// built again when the links or the mesh have changed. No result, and no count of work, depends on whether it was built
// already.
#pragma once

#include "nav/carve/dynamic_level.h"
#include "nav/links/arcs.h"
#include "nav/mesh/mesh.h"

typedef struct {
    ArcEntries entries;
    Indices heads; // a power of two of them
} ArcTable;

typedef struct {
    uint64_t revision; // of the links, when the rest was derived
    bool is_built;
    ArcSet laid, earlier;
    ArcTable by_polygon;   // of the entry
    ArcTable by_entrance;  // of each dead end that holds the entry
    ArcTable by_island[2]; // of the entry, and of the exit
} LinkMap;

// All zeros, with `memory` set, is ready to use.
typedef struct {
    const Memory *memory;
    ARRAY(LinkMap) maps; // by mesh
    Bytes islands;       // a mark for each island that the last flood reached
    Bytes kept_islands;  // room for a caller to keep those marks across another flood
    Indices pending;
} LinkConnectivity;

static inline const ArcEntry *arc_entry_from(const ArcTable *table, uint32_t index, uint32_t key) {
    while (index != NONE && table->entries.items[index].key != key) index = table->entries.items[index].next;
    return index == NONE ? NULL : &table->entries.items[index];
}

// These return null after the last.
static inline const ArcEntry *first_arc_at(const ArcTable *table, uint32_t key) {
    return arc_entry_from(table, table->heads.items[key & (table->heads.count - 1)], key);
}

static inline const ArcEntry *next_arc_at(const ArcTable *table, const ArcEntry *entry) {
    return arc_entry_from(table, entry->next, entry->key);
}

static inline bool arc_admits(const Arc *arc, uint32_t team) {
    return arc->teams >> team & 1;
}

// The arcs on the filter's mesh. The map is good until the next call, and null without memory.
const LinkMap *nf_connectivity_map(LinkConnectivity *connectivity, const QueryFilter *filter);

typedef enum { FLOOD_FROM, FLOOD_TO } FloodWay;

// Marks the islands that can be reached from a location, or that lead to it. Adds to `work`. False without memory.
bool nf_connectivity_flood(LinkConnectivity *connectivity, const QueryFilter *filter, NavLocation location,
                           FloodWay way, uint64_t *work);

// Tells, without a search, whether a path exists: NFK_OK, NFK_UNREACHABLE or NFK_NO_MEMORY. Adds to `work`.
nfk_status nf_connectivity_reaches(LinkConnectivity *connectivity, const QueryFilter *filter, NavLocation start,
                                   NavLocation goal, uint64_t *work);

// As nf_locate_reachable, over links too. False without memory, and then `nearest` is on the island of `from`.
bool nf_connectivity_nearest(LinkConnectivity *connectivity, const QueryFilter *filter, NavLocation from, Vec3 point,
                             NavLocation *nearest, uint64_t *work);

void nf_connectivity_free(LinkConnectivity *connectivity);

#define ARCS_PER_WORK 16 // looking at this many arcs takes about as long as visiting a polygon

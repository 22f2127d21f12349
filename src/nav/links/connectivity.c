#include "nav/links/connectivity.h"

#include "nav/query/locate.h"

#define HEADS_PER_ENTRY 4 // most polygons have no link, and should find an empty chain

static bool chain_entries(const Memory *memory, ArcTable *table) {
    uint32_t count = 1;
    while (count < HEADS_PER_ENTRY * table->entries.count) count *= 2;
    if (!ARRAY_RESIZE(memory, &table->heads, count)) return false;
    for (uint32_t i = 0; i < count; i++) table->heads.items[i] = NONE;
    for (uint32_t i = table->entries.count; i-- > 0;) {
        uint32_t *head = &table->heads.items[table->entries.items[i].key & (count - 1)];
        table->entries.items[i].next = *head;
        *head = i;
    }
    return true;
}

static bool index_arcs(const Memory *memory, const Mesh *mesh, LinkMap *map) {
    const ArcSet *laid = &map->laid;
    map->by_polygon.entries.count = 0;
    if (!ARRAY_APPEND(memory, &map->by_polygon.entries, laid->entries.items, laid->entries.count)) return false;
    for (int end = 0; end < 2; end++) {
        ArcEntries *entries = &map->by_island[end].entries;
        if (!ARRAY_RESIZE(memory, entries, laid->arcs.count)) return false;
        for (uint32_t i = 0; i < laid->arcs.count; i++)
            entries->items[i] = (ArcEntry){island_of(mesh, laid->arcs.items[i].ends[end]), i, NONE};
        if (!chain_entries(memory, &map->by_island[end])) return false;
    }
    return chain_entries(memory, &map->by_polygon);
}

static bool index_entrances(LinkConnectivity *connectivity, const Mesh *mesh, LinkMap *map) {
    Indices *entrances = &connectivity->pending;
    map->by_entrance.entries.count = 0;
    for (uint32_t i = 0; i < map->laid.entries.count; i++) {
        ArcEntry entry = map->laid.entries.items[i];
        entrances->count = 0;
        if (!nf_add_entrances(connectivity->memory, mesh, entry.key, entrances)) return false;
        for (uint32_t k = 0; k < entrances->count; k++) {
            entry.key = entrances->items[k];
            if (!ARRAY_PUSH(connectivity->memory, &map->by_entrance.entries, entry)) return false;
        }
    }
    return chain_entries(connectivity->memory, &map->by_entrance);
}

// Only jumps are worth keeping, so a map without any needs one set.
static bool build_map(LinkConnectivity *connectivity, LinkMap *map, const QueryFilter *filter) {
    if (map->laid.tiles.count > 0) {
        ArcSet spare = map->earlier;
        map->earlier = map->laid;
        map->laid = spare;
    }
    return nf_lay_arcs(connectivity->memory, filter, &map->earlier, &map->laid, &connectivity->pending) &&
           index_arcs(connectivity->memory, filter->mesh, map) && index_entrances(connectivity, filter->mesh, map);
}

static LinkMap *map_for(LinkConnectivity *connectivity, const QueryFilter *filter) {
    NF_ASSERT(filter->team <= NFK_MAX_TEAM);
    if (filter->mesh_index >= connectivity->maps.count &&
        !ARRAY_RESIZE(connectivity->memory, &connectivity->maps, filter->mesh_index + 1))
        return NULL;
    LinkMap *map = &connectivity->maps.items[filter->mesh_index];
    if (map->revision == filter->links->revision) return map;
    map->revision = filter->links->revision;
    map->is_built = false;
    return map;
}

const LinkMap *nf_connectivity_map(LinkConnectivity *connectivity, const QueryFilter *filter) {
    LinkMap *map = map_for(connectivity, filter);
    if (map && !map->is_built) map->is_built = build_map(connectivity, map, filter);
    return map && map->is_built ? map : NULL;
}

bool nf_connectivity_flood(LinkConnectivity *connectivity, const QueryFilter *filter, NavLocation location,
                           FloodWay way, uint64_t *work) {
    const LinkMap *map = nf_connectivity_map(connectivity, filter);
    Indices *pending = &connectivity->pending;
    connectivity->islands.count = pending->count = 0;
    if (!map || !ARRAY_RESIZE(connectivity->memory, &connectivity->islands, filter->mesh->island_sizes.count) ||
        !ARRAY_RESERVE(connectivity->memory, pending, map->laid.arcs.count + 1)) {
        return false;
    }
    const ArcTable *table = &map->by_island[way == FLOOD_TO];
    pending->items[pending->count++] = island_of(filter->mesh, location);
    connectivity->islands.items[pending->items[0]] = true;
    while (pending->count > 0) {
        const ArcEntry *entry = first_arc_at(table, pending->items[--pending->count]);
        for (; entry; entry = next_arc_at(table, entry)) {
            const Arc *arc = &map->laid.arcs.items[entry->arc];
            uint32_t island = island_of(filter->mesh, arc->ends[way == FLOOD_FROM]);
            if (connectivity->islands.items[island] || !arc_admits(arc, filter->team)) continue;
            connectivity->islands.items[island] = true;
            pending->items[pending->count++] = island;
        }
    }
    *work += map->laid.arcs.count / ARCS_PER_WORK;
    return true;
}

nfk_status nf_connectivity_reaches(LinkConnectivity *connectivity, const QueryFilter *filter, NavLocation start,
                                   NavLocation goal, uint64_t *work) {
    if (island_of(filter->mesh, start) == island_of(filter->mesh, goal)) return NFK_OK;
    if (!has_links(filter->links, filter->mesh) || filter->on_foot) return NFK_UNREACHABLE;
    if (!nf_connectivity_flood(connectivity, filter, start, FLOOD_FROM, work)) return NFK_NO_MEMORY;
    return connectivity->islands.items[island_of(filter->mesh, goal)] ? NFK_OK : NFK_UNREACHABLE;
}

bool nf_connectivity_nearest(LinkConnectivity *connectivity, const QueryFilter *filter, NavLocation from, Vec3 point,
                             NavLocation *nearest, uint64_t *work) {
    bool is_linked = has_links(filter->links, filter->mesh);
    bool flooded = is_linked && nf_connectivity_flood(connectivity, filter, from, FLOOD_FROM, work);
    *nearest = nf_locate_reachable(filter->mesh, from, flooded ? connectivity->islands.items : NULL, point, work);
    return flooded || !is_linked;
}

static void free_table(const Memory *memory, ArcTable *table) {
    ARRAY_FREE(memory, &table->entries);
    ARRAY_FREE(memory, &table->heads);
}

void nf_connectivity_free(LinkConnectivity *connectivity) {
    for (uint32_t i = 0; i < connectivity->maps.count; i++) {
        LinkMap *map = &connectivity->maps.items[i];
        nf_arc_set_free(connectivity->memory, &map->laid);
        nf_arc_set_free(connectivity->memory, &map->earlier);
        free_table(connectivity->memory, &map->by_polygon);
        free_table(connectivity->memory, &map->by_entrance);
        free_table(connectivity->memory, &map->by_island[0]);
        free_table(connectivity->memory, &map->by_island[1]);
    }
    ARRAY_FREE(connectivity->memory, &connectivity->maps);
    ARRAY_FREE(connectivity->memory, &connectivity->islands);
    ARRAY_FREE(connectivity->memory, &connectivity->kept_islands);
    ARRAY_FREE(connectivity->memory, &connectivity->pending);
}

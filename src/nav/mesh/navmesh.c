#include "nav/coarse/tile.h"
#include "nav/index/index.h"
#include "nav/mesh/draft.h"
#include "nav/search/landmarks.h"

// Visits the navmesh's own two meshes, and then those among `meshes` that share it. `index` starts at 0.
static Mesh *next_sharer(Navmesh *navmesh, Meshes *meshes, uint32_t *index) {
    if (*index < 2) return (*index)++ ? &navmesh->cached : &navmesh->baked;
    while (*index - 2 < meshes->count) {
        Mesh *mesh = &meshes->items[(*index)++ - 2];
        if (mesh->navmesh == navmesh) return mesh;
    }
    return NULL;
}

void nf_navmesh_share_pool(Navmesh *navmesh, Meshes *meshes) {
    uint32_t index = 0;
    for (Mesh *mesh = NULL; (mesh = next_sharer(navmesh, meshes, &index));) {
        mesh->edges = navmesh->edges;
        mesh->polygons = navmesh->polygons;
        mesh->boxes = navmesh->boxes;
    }
}

uint32_t nf_navmesh_slot_for(const Memory *memory, Navmesh *navmesh, Meshes *meshes, Point place) {
    uint32_t slot = find_place(&navmesh->places, place);
    if (slot != NONE) return slot;
    uint32_t count = navmesh->places.slots.count + 1;
    uint32_t index = 0;
    for (Mesh *mesh = NULL; (mesh = next_sharer(navmesh, meshes, &index));) {
        if (!ARRAY_RESIZE(memory, &mesh->tiles, count) || !ARRAY_RESIZE(memory, &mesh->drafted, count)) return NONE;
    }
    return nf_places_add(memory, &navmesh->places, place);
}

static void free_tile_block(const Memory *memory, LiveTile *tile) {
    nf_baked_tile_release(memory, tile->baked);
    nf_coarse_tile_free(memory, tile->coarse);
    nf_release(memory, tile, live_tile_bytes(port_count(tile)));
}

static void free_tile(const Memory *memory, Navmesh *navmesh, LiveTile *tile) {
    for (uint32_t i = tile->polygons.first; i < range_end(tile->polygons); i++)
        navmesh->polygons.items[i] = (Polygon){0};
    for (uint32_t i = tile->edges.first; i < range_end(tile->edges); i++) navmesh->edges.items[i].polygon = NONE;
    nf_slots_give_back(&navmesh->polygon_slots, tile->polygons);
    nf_slots_give_back(&navmesh->edge_slots, tile->edges);
    nf_slots_give_back(&navmesh->patch_slots, tile->patches);
    free_tile_block(memory, tile);
}

bool nf_navmesh_free_unheld(const Memory *memory, Navmesh *navmesh, uint32_t slot) {
    bool freed = false;
    for (LiveTile **link = &navmesh->places.slots.items[slot].tiles; *link;) {
        LiveTile *tile = *link;
        if (tile->holders > 0) {
            link = &tile->next;
        } else {
            *link = tile->next;
            free_tile(memory, navmesh, tile);
            freed = true;
        }
    }
    return freed;
}

static void free_arrays(const Memory *memory, Mesh *mesh) {
#define FREE(array) ARRAY_FREE(memory, &mesh->array);
    MESH_ARRAYS(FREE)
#undef FREE
}

bool nf_mesh_copy(const Memory *memory, const Mesh *from, Mesh *copy) {
    bool copied = true;
    *copy = *from;
    copy->landmarks = NULL;
    copy->index = NULL;
    copy->tangents = NULL;
#define COPY(array) \
    copy->array.raw = (RawArray){0}; \
    copied = copied && ARRAY_APPEND(memory, &copy->array, from->array.items, from->array.count);
    MESH_ARRAYS(COPY)
#undef COPY
    if (!copied) free_arrays(memory, copy);
    for (uint32_t slot = 0; slot < copy->tiles.count; slot++) {
        if (copy->tiles.items[slot]) copy->tiles.items[slot]->holders++;
    }
    return copied;
}

void nf_mesh_empty(const Memory *memory, Mesh *mesh) {
    Navmesh *navmesh = mesh->navmesh;
    TilePlace *places = navmesh->places.slots.items;
    uint32_t count = navmesh->places.slots.count;
    for (uint32_t slot = 0; slot < count; slot++) {
        LiveTile *tile = mesh->tiles.items[slot];
        if (tile && --tile->holders == 0) places[slot].is_marked = nf_navmesh_free_unheld(memory, navmesh, slot);
        mesh->tiles.items[slot] = NULL;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        if (places[slot].is_marked) nf_seams_link(navmesh, slot);
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!places[slot].is_marked) continue;
        nf_seams_mark_fans(navmesh, slot);
        nf_places_drop_if_idle(&navmesh->places, slot);
    }
    mesh->live_polygons = mesh->carved_tiles = mesh->dug_tiles = mesh->terrains = 0;
    mesh->island_sizes.count = mesh->free_islands.count = 0;
    for (uint32_t terrain = 0; terrain < NFK_MAX_TERRAINS; terrain++) mesh->terrain_tiles[terrain] = 0;
}

static void free_navmesh(const Memory *memory, Navmesh *navmesh) {
    nf_index_free(memory, &navmesh->cached);
    nf_landmarks_free(memory, &navmesh->cached);
    nf_tangents_free(memory, &navmesh->cached);
    for (uint32_t slot = 0; slot < navmesh->places.slots.count; slot++) {
        TilePlace *place = &navmesh->places.slots.items[slot];
        nf_baked_tile_release(memory, place->baked);
        for (LiveTile *tile = place->tiles, *next = NULL; tile; tile = next) {
            next = tile->next;
            free_tile_block(memory, tile);
        }
    }
    free_arrays(memory, &navmesh->baked);
    free_arrays(memory, &navmesh->cached);
    nf_places_free(memory, &navmesh->places);
    ARRAY_FREE(memory, &navmesh->edges);
    ARRAY_FREE(memory, &navmesh->polygons);
    ARRAY_FREE(memory, &navmesh->boxes);
    ARRAY_FREE(memory, &navmesh->patches);
    ARRAY_FREE(memory, &navmesh->edge_slots.holes);
    ARRAY_FREE(memory, &navmesh->polygon_slots.holes);
    ARRAY_FREE(memory, &navmesh->patch_slots.holes);
    nf_release(memory, navmesh, sizeof *navmesh);
}

void nf_mesh_free(const Memory *memory, Mesh *mesh) {
    if (!mesh->navmesh) return;
    if (mesh->is_variant) {
        nf_mesh_empty(memory, mesh);
    } else {
        free_navmesh(memory, mesh->navmesh);
    }
    free_arrays(memory, mesh);
}

static bool lay_tiles(const Memory *memory, Navmesh *navmesh, const BakedTiles *tiles) {
    MeshDraft draft = {.memory = memory};
    Meshes none = {0};
    bool going = true;
    nf_mesh_draft_begin(&draft, &none, &navmesh->baked);
    for (uint32_t i = 0; going && i < tiles->count; i++) {
        BakedTile *tile = tiles->items[i];
        NF_ASSERT(tile->polygons.tile_bits == navmesh->settings.tile_bits);
        going = nf_mesh_draft_add_baked(&draft, tile->place, tile);
        if (going) navmesh->places.slots.items[draft.tiles.items[i].slot].baked = hold_baked_tile(tile);
    }
    going = going && nf_mesh_draft_finish(&draft);
    if (going) nf_mesh_draft_commit(&draft);
    nf_mesh_draft_free(&draft);
    return going;
}

bool nf_navmesh_create(const Memory *memory, NavmeshSettings settings, const BakedTiles *tiles, Mesh *mesh) {
    Navmesh *navmesh = nf_allocate_zeroed(memory, sizeof *navmesh);
    if (!navmesh) return false;
    navmesh->settings = settings;
    navmesh->baked = navmesh->cached = (Mesh){.navmesh = navmesh,
                                              .baked = &navmesh->baked,
                                              .radius = settings.radius,
                                              .height = settings.height,
                                              .step = settings.step,
                                              .teams = UINT64_MAX};
    if (lay_tiles(memory, navmesh, tiles) && nf_mesh_copy(memory, &navmesh->baked, mesh)) return true;
    free_navmesh(memory, navmesh);
    *mesh = (Mesh){0};
    return false;
}

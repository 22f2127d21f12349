// The navmeshes' section of a save. Only a navmesh's settings and baked tiles are durable: its live tiles, islands and
// variants are derived again on loading. The tangent graph, the landmarks and the index's trees are caches.
#include "nav/index/index.h"
#include "nav/mesh/caches.h"
#include "nav/nav.h"
#include "nav/packed.h"

static void serialise_bound(Archive *archive, const char *name, Point *bound) {
    Vec2 metres = metres_of(*bound);
    nf_named_vec2(archive, name, &metres, LATTICE_REACH);
    if (is_reading(archive)) *bound = point_of(metres);
}

// No polygon crosses a multiple of "tile_size", in metres. A release with other tiles may cut the polygons again.
static void serialise_tile_size(Archive *archive, uint32_t *tile_bits) {
    uint32_t metres = is_reading(archive) ? 0 : 1U << (*tile_bits - LATTICE_BITS);
    nf_named_u32(archive, "tile_size", &metres, UINT32_MAX);
    for (uint32_t bits = SMALLEST_TILE_BITS; is_reading(archive) && bits <= LARGEST_TILE_BITS; bits++) {
        if (metres == 1U << (bits - LATTICE_BITS)) *tile_bits = bits;
    }
    nf_archive_require(archive, *tile_bits >= SMALLEST_TILE_BITS);
}

static void serialise_settings(Archive *archive, NavmeshSettings *settings) {
    nf_named_double(archive, "radius", &settings->radius, 0, NFK_MAX_RADIUS);
    nf_named_double(archive, "height", &settings->height, 0, NFK_MAX_COORDINATE);
    nf_named_double(archive, "step", &settings->step, 0, NFK_MAX_COORDINATE);
    nf_named_bool(archive, "is_flat_bake", &settings->from_level);
    serialise_tile_size(archive, &settings->tile_bits);
    serialise_bound(archive, "low", &settings->bounds.low);
    serialise_bound(archive, "high", &settings->bounds.high);
    // A flat bake of format 1 has no settings, and follows the parts with the default ones.
    if (is_reading(archive)) settings->bake = nf_default_bake_settings(settings->radius);
    bool has_settings = nf_begin_field(archive, "bake", settings->follows_parts);
    if (has_settings) nf_bake_settings_serialise(archive, &settings->bake);
    if (has_settings) nf_end_field(archive);
    if (!is_reading(archive) || !(has_settings || settings->from_level)) return;
    settings->follows_parts = true;
    settings->step = settings->bake.step + HEIGHT_SLACK;
    nf_archive_require(archive, settings->bake.radius == settings->radius);
}

// A mesh's baked tile at a position in the order of places, or null.
static BakedTile *baked_at_position(const Mesh *mesh, uint32_t position) {
    return baked_tile_in(mesh->tiles.items[mesh->navmesh->places.order.items[position]]);
}

// Writes the baked tiles of a mesh, but for those that `except` has too.
static void write_tiles(Archive *archive, const Mesh *mesh, const Mesh *except) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->navmesh->places.order.count; i++)
        count += baked_at_position(mesh, i) && !(except && baked_at_position(except, i) == baked_at_position(mesh, i));
    nf_begin_list(archive, "tiles", &count, NONE);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        while (!baked_at_position(mesh, i) || (except && baked_at_position(except, i) == baked_at_position(mesh, i)))
            i++;
        nf_baked_tile_write(archive, baked_at_position(mesh, i));
    }
}

// Where the tiles that the caches were made for differ from the present ones, they are kept in the field "cached", so
// that the caches come back with them. "tiles" has those that have gone or changed since. "new_places" has the column
// and row (i32 each) of every tile that has come, with no count before them.
static void write_cached_tiles(Archive *archive, const Navmesh *navmesh) {
    const TilePlaces *places = &navmesh->places;
    if (!nf_begin_field(archive, "cached", has_caches(navmesh) && navmesh->stale_places > 0)) return;
    write_tiles(archive, &navmesh->cached, &navmesh->baked);
    nf_begin_field(archive, "new_places", true);
    for (uint32_t i = 0; i < places->order.count; i++) {
        Point place = places->slots.items[places->order.items[i]].at;
        if (baked_at_position(&navmesh->baked, i) && !baked_at_position(&navmesh->cached, i))
            nf_serialise_point(archive, &place);
    }
    nf_end_field(archive);
    nf_end_field(archive);
}

// A place that is named twice makes the save bad.
static void draft_cached_tile(Archive *archive, MeshDraft *draft, Point place, BakedTile *tile) {
    if (nf_archive_require(archive, !is_drafted_at(draft->mesh, place)))
        nf_archive_allocated(archive, nf_mesh_draft_add_baked(draft, place, tile));
}

static void read_cached_tiles(Archive *archive, Meshes *meshes, Navmesh *navmesh) {
    if (!nf_begin_field(archive, "cached", true)) return;
    BakedTiles tiles = {0};
    MeshDraft draft = {.memory = archive->memory};
    nf_baked_tiles_serialise(archive, &tiles, navmesh->settings.tile_bits);
    nf_archive_allocated(archive, nf_caches_begin(archive->memory, navmesh));
    nf_mesh_draft_begin(&draft, meshes, &navmesh->cached);
    for (uint32_t i = 0; i < tiles.count; i++)
        draft_cached_tile(archive, &draft, tiles.items[i]->place, tiles.items[i]);
    if (nf_begin_field(archive, "new_places", true)) {
        for (Point place = {0}; archive->status == NFK_OK && archive->position < archive->end;) {
            nf_serialise_point(archive, &place);
            if (nf_archive_require(archive, tile_at(&navmesh->baked, place)))
                draft_cached_tile(archive, &draft, place, NULL);
        }
        nf_end_field(archive);
    }
    if (archive->status == NFK_OK && nf_archive_allocated(archive, nf_mesh_draft_finish(&draft)))
        nf_mesh_draft_commit(&draft);
    nf_mesh_draft_free(&draft);
    nf_baked_tiles_free(archive->memory, &tiles);
    navmesh->awaits_caches = true;
    nf_end_field(archive);
}

static void write_navmesh(Archive *archive, Navmesh *navmesh) {
    bool has_index = navmesh->cached.index;
    serialise_settings(archive, &navmesh->settings);
    nf_named_bool(archive, "has_index", &has_index);
    if (is_hashing(archive)) {
        nf_serialise_u64(archive, &navmesh->hash);
        nf_serialise_u64(archive, &navmesh->cached_hash);
    } else {
        write_tiles(archive, &navmesh->baked, NULL);
        write_cached_tiles(archive, navmesh);
    }
}

static void read_navmesh(Archive *archive, Meshes *meshes, uint32_t index) {
    Mesh *mesh = &meshes->items[index];
    NavmeshSettings settings = {0};
    BakedTiles tiles = {0};
    serialise_settings(archive, &settings);
    nf_baked_tiles_serialise(archive, &tiles, settings.tile_bits);
    if (archive->status == NFK_OK &&
        nf_archive_allocated(archive, nf_navmesh_create(archive->memory, settings, &tiles, mesh))) {
        mesh->original = index;
        nf_named_bool(archive, "has_index", &mesh->navmesh->awaits_index);
        read_cached_tiles(archive, meshes, mesh->navmesh);
    }
    nf_baked_tiles_free(archive->memory, &tiles);
}

void nf_meshes_section(Archive *archive, nfk_world *world) {
    Meshes *meshes = nf_nav_of(world).meshes;
    Meshes originals = {.items = meshes->items, .count = nf_original_count(meshes)};
    BEGIN_LIST(archive, "navmeshes", is_reading(archive) ? meshes : &originals, NFK_MAX_NAVMESHES);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        if (is_reading(archive)) {
            read_navmesh(archive, meshes, i);
        } else {
            write_navmesh(archive, meshes->items[i].navmesh);
        }
    }
}

void nf_meshes_resume(Archive *archive, nfk_world *world) {
    Meshes *meshes = nf_nav_of(world).meshes;
    for (uint32_t i = 0, count = nf_original_count(meshes); i < count; i++) {
        Navmesh *navmesh = meshes->items[i].navmesh;
        if (is_reading(archive) && !navmesh->awaits_caches)
            nf_archive_allocated(archive, nf_caches_begin(archive->memory, navmesh));
        nf_tangents_serialise(archive, &navmesh->cached);
        nf_landmarks_serialise(archive, &navmesh->cached);
        if (is_reading(archive) ? navmesh->awaits_index : navmesh->cached.index != NULL)
            nf_index_serialise(archive, &navmesh->cached);
        if (is_reading(archive) && archive->status == NFK_OK) nf_caches_finish(archive->memory, navmesh);
    }
}

// The caches are made for the present tiles. A mesh that is past this release's limits for an index does without one,
// and its paths are as short.
nfk_status nf_meshes_restart(nfk_world *world) {
    Nav nav = nf_nav_of(world);
    for (uint32_t i = 0, count = nf_original_count(nav.meshes); i < count; i++) {
        Navmesh *navmesh = nav.meshes->items[i].navmesh;
        if (!nf_caches_renew(nav.memory, navmesh)) return NFK_NO_MEMORY;
        if (navmesh->awaits_index && nf_caches_add_index(nav.memory, navmesh) == NFK_NO_MEMORY) return NFK_NO_MEMORY;
    }
    return NFK_OK;
}

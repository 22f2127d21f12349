#include "navfolk/bake.h"

#include <stdarg.h>
#include <stdio.h>

#include "navfolk/level.h"
#include "navfolk/world.h"
#include "tile.h"

void nf_bake_error(nfk_world *world, nfk_status status, const char *format, ...) {
    nfk_error error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    (void)nfk_world_set_error(world, status, error.message);
}

static bool has_navmesh(const nfk_world *world, const Settings *settings) {
    nfk_navmesh_info infos[NFK_MAX_NAVMESHES];
    uint32_t count = nfk_navmesh_list(world, infos, NFK_MAX_NAVMESHES, sizeof *infos);
    double tolerance = 1e-6 * settings->units_per_metre; // as the core matches sizes
    for (uint32_t i = 0; i < count; i++) {
        bool serves_height = infos[i].height == 0 || fabs(infos[i].height - settings->def.height) < tolerance;
        if (serves_height && fabs(infos[i].radius - settings->def.radius) < tolerance) return true;
    }
    return false;
}

static void report(const Settings *settings, double done) {
    const nfk_progress *progress = &settings->def.progress;
    if (progress->report) progress->report(progress->context, done);
}

static nfk_status bake_tiles(nfk_world *world, const Settings *settings, const Geometry *geometry, const Tiling *tiling,
                             Polygons *polygons) {
    Tile tile = {.world = world, .settings = settings, .geometry = geometry, .polygons = polygons};
    size_t first = 0;
    for (size_t done = 0; done < tiling->tiles; done++) {
        report(settings, (double)done / (double)tiling->tiles);
        tile.entries = &tiling->entries[first];
        tile.entry_count = nf_bake_tile_entries(tiling, first);
        first += tile.entry_count;
        TRY(nf_bake_tile(&tile));
        if (polygons->sizes.count > NFK_MAX_NAVMESH_POLYGONS) {
            return FAIL(world, NFK_LIMIT, "the navmesh would have over %d polygons", NFK_MAX_NAVMESH_POLYGONS);
        }
    }
    if (polygons->sizes.count > 0) return NFK_OK;
    return FAIL(world, NFK_BAD_DATA,
                "nothing in the level is walkable for a radius of %g m and a height of %g m. It is %g by %g m and %g m "
                "high: check its scale, whether it has Z up, and the winding of its floors (anticlockwise from above)",
                settings->def.radius / settings->units_per_metre, settings->height, geometry->extent.x,
                geometry->extent.z, geometry->extent.y);
}

static nfk_status bake_triangles(nfk_world *world, const Settings *settings) {
    Geometry geometry = {0};
    Tiling tiling = {0};
    Polygons polygons = {0};
    nfk_status status = nf_bake_read_geometry(world, settings, &geometry);
    if (status == NFK_OK) status = nf_bake_sort_into_tiles(world, settings, &geometry, &tiling);
    if (status == NFK_OK) status = bake_tiles(world, settings, &geometry, &tiling, &polygons);
    free(tiling.entries);
    nf_bake_free_geometry(&geometry);
    if (status == NFK_OK) status = nf_bake_add_navmesh(world, settings, &polygons);
    nf_bake_free_polygons(&polygons);
    return status;
}

nfk_status nfk_bake(nfk_world *world, const nfk_bake_def *def) {
    if (!world) return NFK_INVALID;
    Settings settings;
    TRY(nf_bake_settings(world, def, &settings));
    if (has_navmesh(world, &settings)) return NFK_OK;
    bool is_flat = nfk_level_get_triangles(world, NULL, 0) == 0;
    TRY(is_flat ? nfk_navmesh_bake(world, settings.def.radius) : bake_triangles(world, &settings));
    report(&settings, 1);
    return NFK_OK;
}

#include "level/level.h"

#include <math.h>

#include "navfolk/world.h"

Placement nf_import_placement(const nfk_import_def *def) {
    return (Placement){.scale = def->scale,
                       .z_up = def->z_up,
                       .half_turn = def->half_turn,
                       .excludes = def->excludes,
                       .surfaces = def->surfaces,
                       .exclude_count = def->exclude_count,
                       .surface_count = def->surface_count};
}

LevelReader *nf_import_level_reader(const char *path) {
    if (nf_path_ends_in(path, ".map")) return nf_import_grid_map;
    if (nf_path_ends_in(path, ".obj")) return nf_import_obj;
    if (nf_path_ends_in(path, ".gltf") || nf_path_ends_in(path, ".glb")) return nf_import_gltf;
    if (nf_path_ends_in(path, ".tmx") || nf_path_ends_in(path, ".tmj") || nf_path_ends_in(path, ".json")) {
        return nf_import_tiled;
    }
    return NULL;
}

nfk_status nf_import_check_vertex(const Source *source, uint32_t line, const Placement *placement, nfk_vec3 vertex) {
    if (!isfinite(vertex.x + vertex.y + vertex.z)) return FAIL_AT(source, line, NFK_BAD_DATA, "a vertex is not finite");
    double metres = placement->scale * fmax(fabs(vertex.x), fmax(fabs(vertex.y), fabs(vertex.z)));
    if (metres <= NFK_MAX_COORDINATE) return NFK_OK;
    return FAIL_AT(source, line, NFK_LIMIT, "a vertex is %g m from the origin, and the limit is %d m; check the scale",
                   metres, NFK_MAX_COORDINATE);
}

static void reverse_rows(const Cells *cells) {
    for (size_t row = 0; row < cells->rows / 2; row++) {
        uint8_t *near = &cells->walkable[row * cells->columns];
        uint8_t *far = &cells->walkable[(cells->rows - 1 - row) * cells->columns];
        for (size_t i = 0; i < cells->columns; i++) {
            uint8_t cell = near[i];
            near[i] = far[i];
            far[i] = cell;
        }
    }
}

// A grid's rows count up a ground axis of the world, which in some conventions runs against the file's Z.
nfk_status nf_import_set_grid(nfk_world *world, const Source *source, const Cells *cells, const Placement *placement) {
    nfk_vec3 row_step = nfk_world_from_metres(world, (nfk_vec3){0, 0, placement->scale});
    double signed_cell_size = row_step.y + row_step.z;
    nfk_vec3 origin = placement->origin;
    if (signed_cell_size < 0) {
        reverse_rows(cells);
        origin.z += cells->rows * placement->scale;
    }
    nfk_grid_def def = nfk_grid_defaults(world);
    def.columns = cells->columns;
    def.rows = cells->rows;
    def.walkable = cells->walkable;
    def.cell_size = fabs(signed_cell_size);
    def.wall_height = nfk_world_from_metres(world, (nfk_vec3){cells->wall_height, 0, 0}).x;
    def.origin = nfk_world_from_metres(world, origin);
    return nf_source_blame(source, 0, world, nfk_level_set_grid(world, &def));
}

#include "level/level.h"

#include <math.h>

LevelReader *nf_import_level_reader(const char *path) {
    if (nf_path_ends_in(path, ".map")) return nf_import_grid_map;
    if (nf_path_ends_in(path, ".obj")) return nf_import_obj;
    if (nf_path_ends_in(path, ".gltf") || nf_path_ends_in(path, ".glb")) return nf_import_gltf;
    return NULL;
}

nfk_status nf_import_check_vertex(const Source *source, uint32_t line, const Placement *placement, nfk_vec3 vertex) {
    if (!isfinite(vertex.x + vertex.y + vertex.z)) return FAIL_AT(source, line, NFK_BAD_DATA, "a vertex is not finite");
    double metres = placement->scale * fmax(fabs(vertex.x), fmax(fabs(vertex.y), fabs(vertex.z)));
    if (metres <= NFK_MAX_COORDINATE) return NFK_OK;
    return FAIL_AT(source, line, NFK_LIMIT, "a vertex is %g m from the origin, and the limit is %d m; check the scale",
                   metres, NFK_MAX_COORDINATE);
}

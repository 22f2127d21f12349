#include "navfolk/import.h"

#include "level/advice.h"
#include "navfolk/state.h"
#include "navfolk/world.h"
#include "scene/scene.h"
#include "scratch.h"
#include "tiled/file.h"

void nfk_import_def_init(nfk_import_def *def, uint32_t size) {
    if (!def) return;
    nfk_import_def defaults = {.size = size, .scale = 1};
    memset(def, 0, size);
    memcpy(def, &defaults, size < sizeof defaults ? size : sizeof defaults);
}

uint32_t nfk_file_type(const char *path) {
    if (!path) return NFK_FILE_UNKNOWN;
    if (nf_path_ends_in(path, ".yaml") || nf_path_ends_in(path, ".yml") || nf_path_ends_in(path, ".json")) {
        return NFK_FILE_SCENE;
    }
    if (nf_path_ends_in(path, ".nfk")) return NFK_FILE_SAVE;
    return nf_import_level_reader(path) ? NFK_FILE_LEVEL : NFK_FILE_UNKNOWN;
}

static nfk_status check_size(const Source *source, const char *name, uint32_t size, size_t own_size) {
    if (size == own_size) return NFK_OK;
    return FAIL_AT(source, 0, NFK_INVALID,
                   "%s.size is %u, but this library's is %zu; start from its defaults function, and build with the "
                   "headers of navfolk %s",
                   name, size, own_size, nfk_version());
}

static nfk_status check_excludes(const Source *source, const nfk_import_def *def) {
    if (def->exclude_count > NFK_MAX_IMPORT_EXCLUDES) {
        return FAIL_AT(source, 0, NFK_LIMIT, "exclude_count must be at most %d, not %u", NFK_MAX_IMPORT_EXCLUDES,
                       def->exclude_count);
    }
    for (uint32_t i = 0; i < def->exclude_count; i++) {
        if (!def->excludes || !def->excludes[i]) return FAIL_AT(source, 0, NFK_INVALID, "excludes[%u] is null", i);
    }
    return NFK_OK;
}

static nfk_status check_surfaces(const Source *source, const nfk_import_def *def) {
    if (def->surface_count > NFK_MAX_IMPORT_SURFACES) {
        return FAIL_AT(source, 0, NFK_LIMIT, "surface_count must be at most %d, not %u", NFK_MAX_IMPORT_SURFACES,
                       def->surface_count);
    }
    for (uint32_t i = 0; i < def->surface_count; i++) {
        if (def->surfaces && def->surfaces[i].surface && (def->surfaces[i].name || def->surfaces[i].material)) continue;
        return FAIL_AT(source, 0, NFK_INVALID, "surfaces[%u] needs a surface, and a name or a material", i);
    }
    return NFK_OK;
}

// Lays what the host gave, which may be null, over the defaults in `def` and `bake`.
static nfk_status complete_def(const Source *source, const nfk_import_def *given, nfk_import_def *def,
                               nfk_bake_def *bake) {
    if (given) {
        TRY(check_size(source, "nfk_import_def", given->size, sizeof *def));
        *def = *given;
    }
    if (def->bake) {
        TRY(check_size(source, "nfk_bake_def", def->bake->size, sizeof *bake));
        *bake = *def->bake;
    }
    TRY(check_excludes(source, def));
    TRY(check_surfaces(source, def));
    def->bake = bake;
    if (!def->bytes && def->byte_count) return FAIL_AT(source, 0, NFK_INVALID, "byte_count is set, but bytes is null");
    if (def->scale >= NFK_MIN_IMPORT_SCALE && def->scale <= NFK_MAX_IMPORT_SCALE) return NFK_OK;
    return FAIL_AT(source, 0, NFK_INVALID, "scale must be from %g to %g, not %g", NFK_MIN_IMPORT_SCALE,
                   NFK_MAX_IMPORT_SCALE, def->scale);
}

static nfk_status load_level(nfk_world *world, const Source *source, const nfk_import_def *def, bool bakes) {
    Placement placement = nf_import_placement(def);
    TRY(nf_import_level_reader(source->path)(world, source, &placement));
    return bakes ? nf_source_blame(source, 0, world, nfk_bake(world, def->bake)) : NFK_OK;
}

static nfk_status load_save(nfk_world *world, const Source *source) {
    return nf_source_blame(source, 0, world, nfk_world_load(world, source->content.bytes, source->content.size));
}

static nfk_status fill(nfk_world *scratch, const Source *source, const nfk_import_def *def) {
    if (nf_tiled_claims(source)) return load_level(scratch, source, def, true); // ready to run, as a scene would be
    switch (nfk_file_type(source->path)) {
    case NFK_FILE_SCENE: return nf_import_scene(scratch, source, def);
    case NFK_FILE_LEVEL: return load_level(scratch, source, def, def->level_only);
    default: TRY(load_save(scratch, source)); return nf_source_blame(source, 0, scratch, nfk_bake(scratch, def->bake));
    }
}

// The work is done in another world, so that a failure half way leaves the host's as it was.
static nfk_status load_whole(nfk_world *world, const Source *source, const nfk_import_def *def) {
    nfk_world *scratch = NULL;
    TRY(nf_import_create_scratch(world, source, &scratch));
    nfk_status status = fill(scratch, source, def);
    if (status == NFK_OK) status = nf_import_copy_world(scratch, world, source);
    nfk_world_destroy(scratch);
    return status;
}

static nfk_status import(nfk_world *world, Source *source, const nfk_import_def *given) {
    nfk_import_def def = nfk_import_defaults();
    nfk_bake_def bake = nfk_bake_defaults(world);
    TRY(complete_def(source, given, &def, &bake));
    source->listener = def.listener;
    uint32_t kind = nfk_file_type(source->path);
    if (kind == NFK_FILE_UNKNOWN) {
        const char *advice = nf_import_advice(source->path);
        return FAIL_AT(source, 0, NFK_BAD_DATA, "%s",
                       advice ? advice
                              : "the name must end in .yaml, .yml, .json, .map, .tmx, .tmj, .obj, .gltf, .glb or .nfk");
    }
    LevelReader *reader = nf_import_level_reader(source->path);
    if (def.half_turn && reader != nf_import_obj && reader != nf_import_gltf) {
        return FAIL_AT(
            source, 0, NFK_INVALID,
            "only an OBJ or glTF file can be turned to match Unity; turn the model 180 degrees about Y there");
    }
    source->content = (Text){def.bytes, def.byte_count < SIZE_MAX ? (size_t)def.byte_count : SIZE_MAX};
    TRY(nf_source_read(source, kind == NFK_FILE_SCENE ? NFK_MAX_SCENE_BYTES : NFK_MAX_FILE_BYTES));
    return kind == NFK_FILE_SAVE && !def.level_only ? load_save(world, source) : load_whole(world, source, &def);
}

nfk_status nfk_import(nfk_world *world, const char *path, const nfk_import_def *def) {
    if (!world) return NFK_INVALID;
    if (!path) return nfk_world_set_error(world, NFK_INVALID, "the path is null");
    nfk_error error = {0};
    Source source = {.path = path, .error = &error};
    nfk_status status = import(world, &source, def);
    free(source.owned);
    return status == NFK_OK ? NFK_OK : nfk_world_set_error(world, status, error.message);
}

// The section `level`.
#include "navfolk/world.h"
#include "scene/ground.h"
#include "scene/map.h"

static const char *const level_keys[] = {"floor", "walls",     "file",   "scale", "up", "step",
                                         "slope", "cell_size", "origin", "index", NULL};
static const char *const tiled_keys[] = {"blocking", "ground", "bridges", NULL};

// Refuses the keys of a level that its sort has no use for.
static nfk_status refuse_keys(Field level, Words keys, const char *sort) {
    for (; *keys; keys++) {
        Field field = nf_field_get(level, *keys);
        if (field.node) return FAIL_FIELD(field, "\"%s\" does not apply to %s", *keys, sort);
    }
    return NFK_OK;
}

static nfk_status read_wall(const Scene *scene, Field wall, List *points) {
    static const char *const keys[] = {"polygon", "height", NULL};
    TRY(nf_field_record(wall, keys, NULL));
    double height = DEFAULT_WALL_HEIGHT * scene->metre;
    TRY(nf_scene_read_length(scene, nf_field_get(wall, "height"), 0, MAX_WALL_HEIGHT, &height));
    Field polygon = nf_field_get(wall, "polygon");
    TRY(nf_scene_read_polygon(scene, polygon, points));
    return nf_scene_blame(scene, polygon,
                          nfk_level_add_wall(scene->world, points->items, (uint32_t)points->count, height));
}

static nfk_status read_floor(Scene *scene, Field level, List *points) {
    static const char *const other_keys[] = {"scale", "up", "step", "slope", "cell_size", "origin", NULL};
    Field floor = nf_field_get(level, "floor");
    if (!floor.node) return FAIL_FIELD(level, "a level needs a \"floor\" or a \"file\"");
    TRY(refuse_keys(level, other_keys, "a level with a floor"));
    TRY(refuse_keys(level, tiled_keys, "a level with a floor"));
    TRY(nf_scene_read_polygon(scene, floor, points));
    scene->ground = nfk_world_to_metres(scene->world, *(const nfk_vec3 *)points->items).y;
    return nf_scene_blame(scene, floor, nfk_level_set_floor(scene->world, points->items, (uint32_t)points->count));
}

static nfk_status read_grid_options(Scene *scene, Field level, Placement *placement) {
    static const char *const other_keys[] = {"floor", "scale", "up", "step", "slope", NULL};
    TRY(refuse_keys(level, other_keys, "a grid map or a Tiled map, which takes cell_size, origin and walls"));
    TRY(nf_field_number(nf_field_get(level, "cell_size"), 0.01, NFK_MAX_COORDINATE, &placement->scale));
    TRY(nf_field_point(nf_field_get(level, "origin"), &placement->origin, NULL));
    scene->ground = placement->origin.y;
    return NFK_OK;
}

static nfk_status read_3d_options(Scene *scene, Field level, Placement *placement) {
    static const char *const other_keys[] = {"floor", "walls", "origin", NULL};
    static const char *const up_axes[] = {"y", "z", "Y", "Z", NULL};
    TRY(refuse_keys(level, other_keys, "a 3D level"));
    TRY(nf_field_number(nf_field_get(level, "scale"), NFK_MIN_IMPORT_SCALE, NFK_MAX_IMPORT_SCALE, &placement->scale));
    uint32_t up = placement->z_up;
    TRY(nf_field_choice(nf_field_get(level, "up"), up_axes, &up));
    placement->z_up = up % 2;
    scene->is_3d = true;
    TRY(nf_scene_read_length(scene, nf_field_get(level, "step"), 0, 100, &scene->bake.step));
    TRY(nf_scene_read_length(scene, nf_field_get(level, "cell_size"), 0.01, 10, &scene->bake.cell_size));
    return nf_field_angle(nf_field_get(level, "slope"), 0, 85, &scene->bake.slope);
}

static nfk_status load_file(const Scene *scene, const char *name, LevelReader *reader, const Placement *placement) {
    char *path = nf_source_resolve(scene->source, name);
    if (!path) return FAIL_NO_MEMORY(scene->source);
    Source source = nf_source_other(scene->source, path);
    nfk_status status = nf_source_read(&source, NFK_MAX_FILE_BYTES);
    if (status == NFK_OK) status = reader(scene->world, &source, placement);
    free(source.owned);
    free(path);
    return status;
}

static nfk_status read_file(Scene *scene, Field level, Field file) {
    const char *name = "";
    TRY(nf_field_text(file, &name));
    LevelReader *reader = nf_import_level_reader(name);
    if (!reader) {
        return FAIL_FIELD(
            file, "a level's file must end in .map, .tmx, .tmj, .json, .obj, .gltf or .glb, unlike \"%s\"", name);
    }
    Placement placement = {.scale = scene->import->scale, .z_up = scene->import->z_up};
    if (reader == nf_import_tiled) {
        TRY(read_grid_options(scene, level, &placement));
        return nf_scene_load_map(scene, level, &placement);
    }
    TRY(refuse_keys(level, tiled_keys, "a level that is not a Tiled map"));
    TRY(reader == nf_import_grid_map ? read_grid_options(scene, level, &placement)
                                     : read_3d_options(scene, level, &placement));
    nfk_status status = load_file(scene, name, reader, &placement);
    return status == NFK_OK ? NFK_OK : FAIL_AT(scene->source, file.line, status, "%s", scene->source->error->message);
}

static nfk_status read_ground_and_walls(Scene *scene, Field level, List *points) {
    Field file = nf_field_get(level, "file");
    TRY(file.node ? read_file(scene, level, file) : read_floor(scene, level, points));
    Field walls = nf_field_get(level, "walls");
    TRY(nf_field_list(walls));
    for (uint32_t i = 0; i < nf_field_count(walls); i++)
        TRY(read_wall(scene, nf_field_item(walls, i, "a wall"), points));
    return NFK_OK;
}

nfk_status nf_scene_read_level(Scene *scene, Field level) {
    scene->level = level;
    TRY(nf_field_record(level, level_keys, tiled_keys));
    if (nf_field_count(level) == 0) return NFK_OK;
    List points = {0};
    nfk_status status = read_ground_and_walls(scene, level, &points);
    free(points.items);
    return status;
}

nfk_status nf_scene_index_level(const Scene *scene) {
    Field field = nf_field_get(scene->level, "index");
    uint32_t wanted = 0;
    TRY(nf_field_flag(field, &wanted));
    if (!wanted) return NFK_OK;
    if (nfk_navmesh_list(scene->world, NULL, 0, sizeof(nfk_navmesh_info)) == 0) { // no agent has needed one
        TRY(nf_scene_blame(scene, field, nfk_bake(scene->world, &scene->bake)));
    }
    uint32_t count = nfk_navmesh_list(scene->world, NULL, 0, sizeof(nfk_navmesh_info));
    for (uint32_t i = 0; i < count; i++) TRY(nf_scene_blame(scene, field, nfk_navmesh_bake_index(scene->world, i)));
    return NFK_OK;
}

#include "platform/scene_file.h"

#include <navfolk/import.h>
#include <string.h>

#include "base/clock.h"

#define LOOK_INTERVAL 0.15 // seconds

// A level with nobody on it gets the navmesh of the default agent, to look at and to put people on.
static nfk_status import(nfk_world *world, const char *path) {
    nfk_status status = nfk_import(world, path, NULL);
    if (status != NFK_OK || nfk_navmesh_list(world, NULL, 0, sizeof(nfk_navmesh_info))) return status;
    const nfk_drawing *level;
    if (nfk_world_draw(world, NFK_DRAW_LEVEL, 0, &level) == NFK_OK && level->triangle_count) nfk_bake(world, NULL);
    return NFK_OK;
}

static bool load(const char *path, App *app) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    if (!world) fail("out of memory");
    uint64_t size = 0;
    bool loaded = import(world, path) == NFK_OK && nfk_world_save(world, NULL, 0, &size) == NFK_OK;
    if (loaded) {
        void *save = allocate_zeroed(size, 1);
        nfk_world_save(world, save, size, &size);
        const char *slash = strrchr(path, '/');
        app_show_scene(app, slash ? slash + 1 : path, save, size);
    } else {
        app_show_error(app, nfk_world_error(world));
    }
    nfk_world_destroy(world);
    return loaded;
}

// All zeros for a file that is missing.
static struct stat look_at(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 ? found : (struct stat){0};
}

static bool is_same(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_ctim.tv_sec == b->st_ctim.tv_sec &&
           a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

SceneFile scene_file_open(const char *path, App *app) {
    SceneFile file = {.path = path, .loaded = look_at(path)};
    if (!load(path, app)) fail_in_file("%s", app->scene.error);
    return file;
}

// It waits until the file is the same at two looks in a row, so that it seldom reads one that is half written.
void scene_file_watch(SceneFile *file, App *app) {
    if (clock_seconds() - file->looked_at < LOOK_INTERVAL) return;
    file->looked_at = clock_seconds();
    struct stat now = look_at(file->path);
    bool is_settled = is_same(&now, &file->seen);
    file->seen = now;
    if (!is_settled || is_same(&now, &file->loaded)) return;
    file->loaded = now;
    if (!load(file->path, app)) fprintf(stderr, "%s\n", app->scene.error);
}

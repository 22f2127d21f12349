#include "platform/scene_file.h"

#include <navfolk/import.h>
#include <string.h>

#include "base/clock.h"

#define LOOK_INTERVAL 0.15 // seconds

// All zeros for a file that is missing.
static struct stat look_at(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 ? found : (struct stat){0};
}

static bool is_same(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_ctim.tv_sec == b->st_ctim.tv_sec &&
           a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static char *copy_of(const char *text) {
    return memcpy(allocate_zeroed(strlen(text) + 1, 1), text, strlen(text));
}

// It looks before the importer reads, so that a change in the middle of a load is not missed.
static void start_watching(void *context, const char *path) {
    SceneFile *file = context;
    struct stat now = look_at(path);
    LIST_PUSH(&file->watched, (WatchedFile){copy_of(path), now, now});
}

static void keep_warning(void *context, const char *message) {
    SceneFile *file = context;
    LIST_PUSH(&file->warnings, copy_of(message));
    fprintf(stderr, "%s\n", message);
}

void scene_file_close(SceneFile *file) {
    FOR_EACH(WatchedFile, watched, file->watched) free(watched->path);
    FOR_EACH(char *, warning, file->warnings) free(*warning);
    LIST_FREE(&file->watched);
    LIST_FREE(&file->warnings);
}

// A level with nobody on it gets the navmesh of the default agent, to look at and to put people on.
static nfk_status import(nfk_world *world, SceneFile *file) {
    nfk_import_def def = nfk_import_defaults();
    def.check_places = true;
    def.listener = (nfk_import_listener){keep_warning, start_watching, file};
    nfk_status status = nfk_import(world, file->path, &def);
    if (status != NFK_OK || nfk_navmesh_list(world, NULL, 0, sizeof(nfk_navmesh_info))) return status;
    const nfk_drawing *level;
    if (nfk_world_draw(world, NFK_DRAW_LEVEL, 0, &level) == NFK_OK && level->triangle_count) nfk_bake(world, NULL);
    return NFK_OK;
}

static bool load(SceneFile *file, App *app) {
    scene_file_close(file);
    nfk_world *world = nfk_world_create(NULL, NULL);
    if (!world) fail("out of memory");
    uint64_t size = 0;
    bool loaded = import(world, file) == NFK_OK && nfk_world_save(world, NULL, 0, &size) == NFK_OK;
    if (loaded) {
        void *save = allocate_zeroed(size, 1);
        nfk_world_save(world, save, size, &size);
        const char *slash = strrchr(file->path, '/');
        app_show_scene(app, slash ? slash + 1 : file->path, save, size);
        FOR_EACH(char *, warning, file->warnings) app_show_warning(app, *warning);
    } else {
        app_show_error(app, nfk_world_error(world));
    }
    nfk_world_destroy(world);
    return loaded;
}

SceneFile scene_file_open(const char *path, App *app) {
    SceneFile file = {.path = path};
    if (!load(&file, app)) fail_in_file("%s", app->scene.error);
    return file;
}

// It waits until every file is the same at two looks in a row, so that it seldom reads one that is half written.
void scene_file_watch(SceneFile *file, App *app) {
    if (clock_seconds() - file->looked_at < LOOK_INTERVAL) return;
    file->looked_at = clock_seconds();
    bool is_settled = true, has_changed = false;
    FOR_EACH(WatchedFile, watched, file->watched) {
        struct stat now = look_at(watched->path);
        is_settled &= is_same(&now, &watched->seen);
        has_changed |= !is_same(&now, &watched->loaded);
        watched->seen = now;
    }
    if (is_settled && has_changed && !load(file, app)) fprintf(stderr, "%s\n", app->scene.error);
}

// libnavfolk-import: scenes, levels and saves, from files or memory. It makes only calls that a game could make.
#ifndef NAVFOLK_IMPORT_H
#define NAVFOLK_IMPORT_H

#include "navfolk/bake.h"
#include "navfolk/level.h"

#define NFK_MAX_FILE_BYTES (1024 * 1024 * 1024)
#define NFK_MAX_SCENE_BYTES (128 * 1024 * 1024)
#define NFK_MAX_SCENE_DEPTH 64        // of nested lists and maps
#define NFK_MAX_SCENE_VALUES 20000000 // keys, values, lists and maps, with aliases written out
#define NFK_MAX_TILED_CELLS 100000000 // in all the layers of a Tiled map
#define NFK_MAX_IMPORT_EXCLUDES 1000
#define NFK_MAX_IMPORT_SURFACES 256
#define NFK_MIN_IMPORT_SCALE 1e-6
#define NFK_MAX_IMPORT_SCALE 1e6

// Told of an import as it goes, on the calling thread. Either function may be null, and neither may use the world.
// A text lasts only for the call. A warning reads "file:line: warning: cause", with no line if it is of a whole file.
typedef struct nfk_import_listener {
    void (*warn)(void *context, const char *message);   // of what loads, but may not be meant
    void (*will_read)(void *context, const char *path); // before each file is opened, even one that is missing
    void *context;
} nfk_import_listener;

// Gives a surface to the triangles of a 3D file that have this name, and to those that have this material. Either may
// be null. Both are matched as nfk_import_def.excludes are.
typedef struct nfk_import_surface {
    const char *name;
    const char *material;
    const nfk_surface_def *surface;
} nfk_import_surface;

typedef struct nfk_import_def {
    uint32_t size;
    uint32_t z_up;     // 1 if a 3D file has Z up; default 0
    double scale;      // metres for one unit of a 3D file or one cell of a grid map or Tiled map; default 1
    const void *bytes; // the file's content, if the host has read it; default null: it is read from the path
    uint64_t byte_count;
    // How to bake a 3D level, where a scene does not say. With `level_only`, that radius and height are baked in place
    // of what a scene's agents need, and the scene gives only its level.
    const nfk_bake_def *bake; // default null: nfk_bake_defaults
    uint32_t level_only;      // default 0: a level file is not baked, and a scene bakes what its kinds and agents need
    uint32_t check_places;    // 1 to warn of misplaced links, waypoints, obstacles and zones, which is slow; default 0
    nfk_import_listener listener; // default none
    // Names to leave out of a 3D level, where a scene does not say: nodes of a glTF file, with all below them, or
    // objects and groups of an OBJ file. A * matches any run of characters. A name that matches nothing is an error.
    const char *const *excludes; // default null
    uint32_t exclude_count;
    uint32_t surface_count;
    // What a 3D level is made of, where a scene does not say. Of several that match a triangle, the last counts.
    const nfk_import_surface *surfaces; // default null
    // 1 turns an OBJ or glTF file half round, and refuses any other. A left-handed world negates a file's Z, and
    // Unity's importers negate its X, so the turned level lies where Unity shows the model.
    uint32_t half_turn; // default 0
} nfk_import_def;

NFK_API void nfk_import_def_init(nfk_import_def *def, uint32_t size);

static inline nfk_import_def nfk_import_defaults(void) {
    nfk_import_def def;
    nfk_import_def_init(&def, sizeof def);
    return def;
}

// Values that nfk_file_type returns.
enum {
    NFK_FILE_UNKNOWN = 0,
    NFK_FILE_SCENE = 1, // .yaml .yml .json
    NFK_FILE_LEVEL = 2, // .map .tmx .tmj .obj .gltf .glb
    NFK_FILE_SAVE = 3   // .nfk
};

// What a path holds, by its ending. nfk_import also knows a Tiled map in a .json file, and loads and bakes it.
NFK_API uint32_t nfk_file_type(const char *path);

// Replaces the world's content with a file's. The world keeps its own units and axes: scenes and levels, which are in
// metres with Y up, are converted to them, and so is a save. On failure the world is unchanged, and nfk_world_error
// names the file, line and cause. `def` may be null for the defaults.
NFK_API nfk_status nfk_import(nfk_world *world, const char *path, const nfk_import_def *def);

#endif

// Level files. Each reader sets the level of a world.
#pragma once

#include "navfolk/part.h"
#include "text/source.h"

#define DEFAULT_WALL_HEIGHT 3 // metres
#define MAX_WALL_HEIGHT 1000

// How a file's coordinates become metres with Y up, and which of its parts are wanted.
typedef struct Placement {
    double scale;    // metres for one unit, or for one cell of a grid
    bool z_up;       // 3D only
    bool half_turn;  // about the vertical; 3D only
    nfk_vec3 origin; // of a grid, its least corner; of a heightmap, where its first pixel lies if that is black
    nfk_vec3 size;   // of a heightmap: metres across its columns, from black to white, and across its rows

    // For OBJ and glTF only, as in nfk_import_def.
    const char *const *excludes;
    const nfk_import_surface *surfaces;
    uint32_t exclude_count, surface_count;

    const nfk_part_def *part; // 3D only: the name and transform of a part to add, or null to set the whole level
} Placement;

// What the host has asked for.
Placement nf_import_placement(const nfk_import_def *def);

typedef nfk_status LevelReader(nfk_world *world, const Source *source, const Placement *placement);

LevelReader nf_import_grid_map, nf_import_tiled, nf_import_obj, nf_import_gltf, nf_import_heightmap;

// The reader for a path's ending, or null. A heightmap gets null too, since it cannot be read without a scene.
LevelReader *nf_import_level_reader(const char *path);

typedef struct Cells {
    uint32_t columns, rows; // along X and Z
    uint8_t *walkable;
    double wall_height; // metres
} Cells;

// Makes them the world's ground. It may reorder `walkable`.
nfk_status nf_import_set_grid(nfk_world *world, const Source *source, const Cells *cells, const Placement *placement);

// Checks a point of a 3D file against the limit on coordinates. `line` may be 0.
nfk_status nf_import_check_vertex(const Source *source, uint32_t line, const Placement *placement, nfk_vec3 vertex);

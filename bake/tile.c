#include "tile.h"

#include "clip.h"

#define FINEST_LAYER (1.0 / 64)
#define MAX_TILE_RELIEF 2000.0 // between the lowest and highest ground of one tile; layers are then 0.25 m or more

typedef struct Relief {
    double low, high;
} Relief;

// Recast works in floats, which would blur the far corners of a large triangle, so it gets only what is in the tile.
static void clip_to_tile(const Tile *tile, uint32_t triangle, Piece *piece) {
    double near = -tile->settings->border_cells * tile->settings->cell;
    double far = (TILE_CELLS + tile->settings->border_cells) * tile->settings->cell;
    nf_bake_start_piece(piece, &tile->geometry->triangles[triangle]);
    nf_bake_clip_piece(piece, AXIS_X, tile->corner.x + near, tile->corner.x + far);
    nf_bake_clip_piece(piece, AXIS_Z, tile->corner.z + near, tile->corner.z + far);
}

// Of the walkable triangles alone, so that a sky far overhead costs no precision. With none, `low` is above `high`.
static Relief find_relief(const Tile *tile) {
    Relief relief = {INFINITY, -INFINITY};
    for (size_t i = 0; i < tile->entry_count; i++) {
        if (!tile->geometry->walkable[tile->entries[i].triangle]) continue;
        Piece piece;
        clip_to_tile(tile, tile->entries[i].triangle, &piece);
        for (int k = 0; k < piece.count; k++) {
            relief = (Relief){fmin(relief.low, piece.corners[k].y), fmax(relief.high, piece.corners[k].y)};
        }
    }
    return relief;
}

// Picks the finest layers that Recast can count, and returns how many the tile needs.
static int choose_layers(Tile *tile, Relief relief) {
    const int spare = 4; // for rounding at the bottom and the top
    double height = tile->settings->height;
    double span = relief.high - relief.low + height + tile->settings->climb;
    tile->layer = FINEST_LAYER;
    while (span / tile->layer > VOXEL_MAX_LAYERS - spare || height / tile->layer > VOXEL_MAX_HEAD_ROOM) {
        tile->layer *= 2;
    }
    tile->corner.y = (floor(relief.low / tile->layer) - 1) * tile->layer;
    return (int)(span / tile->layer) + spare;
}

static bool push_piece(const Tile *tile, const Piece *piece, bool walkable, List *triangles) {
    for (int i = 2; i < piece->count; i++) {
        VoxelTriangle *triangle = list_push(triangles, sizeof *triangle);
        if (!triangle) return false;
        const nfk_vec3 fan[3] = {piece->corners[0], piece->corners[i - 1], piece->corners[i]};
        for (int k = 0; k < 3; k++) {
            triangle->corners[k][0] = (float)(fan[k].x - tile->corner.x);
            triangle->corners[k][1] = (float)(fan[k].y - tile->corner.y);
            triangle->corners[k][2] = (float)(fan[k].z - tile->corner.z);
        }
        triangle->walkable = walkable;
    }
    return true;
}

static bool gather_triangles(const Tile *tile, List *triangles) {
    for (size_t i = 0; i < tile->entry_count; i++) {
        Piece piece;
        clip_to_tile(tile, tile->entries[i].triangle, &piece);
        if (!push_piece(tile, &piece, tile->geometry->walkable[tile->entries[i].triangle], triangles)) return false;
    }
    return true;
}

// Rounding favours the agent: a step or a ceiling built at exactly the limit lets it pass.
static VoxelResult voxelise(Tile *tile, int layers, const List *triangles) {
    const Settings *settings = tile->settings;
    int slope_layers = (int)ceil(settings->rise / tile->layer) + 1;
    int climb = (int)fmax(ceil(settings->climb / tile->layer), slope_layers);
    VoxelTile voxels = {
        .triangles = triangles->items,
        .triangle_count = (uint32_t)triangles->count,
        .cell = (float)settings->cell,
        .layer = (float)tile->layer,
        .detail_error = (float)fmax(DETAIL_ERROR, 2 * tile->layer),
        .side = TILE_CELLS,
        .border = settings->border_cells,
        .radius = settings->radius_cells,
        .layers = layers,
        .head_room = (int)fmax(floor(settings->height / tile->layer) - 2, 1),
        .climb = climb,
        .ledge = (int)fmax(climb, 2 * slope_layers), // Recast compares the cells on either side, which are two apart
    };
    return nf_bake_voxelise(&voxels, nf_bake_keep_polygon, tile);
}

static nfk_status refuse(const Tile *tile, const char *reason) {
    double half = TILE_CELLS * tile->settings->cell / 2;
    return FAIL(tile->world, NFK_LIMIT, "near x = %.0f m, z = %.0f m, %s",
                tile->geometry->origin.x + tile->corner.x + half, tile->geometry->origin.z + tile->corner.z + half,
                reason);
}

nfk_status nf_bake_tile(Tile *tile) {
    double side = TILE_CELLS * tile->settings->cell;
    tile->corner = (nfk_vec3){tile->entries[0].column * side, 0, tile->entries[0].row * side};
    Relief relief = find_relief(tile);
    if (relief.low > relief.high) return NFK_OK;
    if (relief.high - relief.low > MAX_TILE_RELIEF) return refuse(tile, "floors lie over 2,000 m above one another");
    int layers = choose_layers(tile, relief);

    List triangles = {0};
    VoxelResult result = gather_triangles(tile, &triangles) ? voxelise(tile, layers, &triangles) : VOXEL_NO_MEMORY;
    free(triangles.items);
    if (result == VOXEL_TOO_MANY_STOREYS) return refuse(tile, "the level has more than 63 storeys");
    if (result == VOXEL_TOO_COMPLEX) return refuse(tile, "the level is too intricate to bake; lower cell_size");
    return result == VOXEL_OK ? NFK_OK : FAIL_NO_MEMORY(tile->world);
}

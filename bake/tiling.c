#include "tiling.h"

#include "clip.h"

#define MAX_TILES (NFK_MAX_BAKE_CELLS / (TILE_CELLS * TILE_CELLS))
#define MAX_ENTRIES 32000000 // four tiles for each triangle of the largest level

typedef struct Range {
    int first, last;
} Range;

static Range tiles_reached(const Settings *settings, const Piece *piece, Axis axis) {
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < piece->count; i++) {
        double at = axis == AXIS_X ? piece->corners[i].x : piece->corners[i].z;
        least = fmin(least, at / settings->cell);
        most = fmax(most, at / settings->cell);
    }
    return (Range){(int)(fmax(least - settings->border_cells, 0) / TILE_CELLS),
                   (int)((most + settings->border_cells) / TILE_CELLS)};
}

// Row by row, so that a long diagonal triangle does not claim its whole bounding box. With no entries, it only counts.
static void list_triangle(const Settings *settings, const Geometry *geometry, uint32_t triangle, Tiling *tiling) {
    Piece piece;
    nf_bake_start_piece(&piece, &geometry->triangles[triangle]);
    Range rows = tiles_reached(settings, &piece, AXIS_Z);
    for (int row = rows.first; row <= rows.last; row++) {
        nf_bake_start_piece(&piece, &geometry->triangles[triangle]);
        nf_bake_clip_piece(&piece, AXIS_Z, (row * TILE_CELLS - settings->border_cells) * settings->cell,
                           ((row + 1) * TILE_CELLS + settings->border_cells) * settings->cell);
        if (piece.count == 0) continue;
        Range columns = tiles_reached(settings, &piece, AXIS_X);
        for (int column = columns.first; column <= columns.last; column++) {
            if (tiling->entries)
                tiling->entries[tiling->count] = (TileEntry){(uint16_t)row, (uint16_t)column, triangle};
            tiling->count++;
        }
        if (tiling->count > MAX_ENTRIES) return;
    }
}

static void list_triangles(const Settings *settings, const Geometry *geometry, Tiling *tiling) {
    tiling->count = 0;
    for (uint32_t i = 0; i < geometry->count && tiling->count <= MAX_ENTRIES; i++) {
        list_triangle(settings, geometry, i, tiling);
    }
}

static uint64_t sort_key(const TileEntry *entry) {
    return (uint64_t)entry->row << 48 | (uint64_t)entry->column << 32 | entry->triangle;
}

static int compare_entries(const void *a, const void *b) {
    return (sort_key(a) > sort_key(b)) - (sort_key(a) < sort_key(b));
}

size_t nf_bake_tile_entries(const Tiling *tiling, size_t first) {
    const TileEntry *entries = tiling->entries;
    size_t end = first;
    while (end < tiling->count && entries[end].row == entries[first].row &&
           entries[end].column == entries[first].column) {
        end++;
    }
    return end - first;
}

static nfk_status refuse_size(nfk_world *world, const Settings *settings, const Geometry *geometry) {
    return FAIL(world, NFK_LIMIT,
                "the level, %g by %g m, is too large to bake in cells of %.3g m; check its scale, or raise cell_size",
                geometry->extent.x, geometry->extent.z, settings->cell);
}

nfk_status nf_bake_sort_into_tiles(nfk_world *world, const Settings *settings, const Geometry *geometry,
                                   Tiling *tiling) {
    *tiling = (Tiling){0};
    double walkable_cells = geometry->walkable_area / (settings->cell * settings->cell);
    if (walkable_cells > NFK_MAX_BAKE_CELLS) return refuse_size(world, settings, geometry);
    list_triangles(settings, geometry, tiling);
    if (tiling->count > MAX_ENTRIES) return refuse_size(world, settings, geometry);

    tiling->entries = calloc(tiling->count + 1, sizeof(TileEntry));
    if (!tiling->entries) return FAIL_NO_MEMORY(world);
    list_triangles(settings, geometry, tiling);
    qsort(tiling->entries, tiling->count, sizeof(TileEntry), compare_entries);
    for (size_t first = 0; first < tiling->count; first += nf_bake_tile_entries(tiling, first)) tiling->tiles++;
    return tiling->tiles > MAX_TILES ? refuse_size(world, settings, geometry) : NFK_OK;
}

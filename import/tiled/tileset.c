#include "text/number.h"
#include "tiled/read.h"

enum { MAX_SHAPES = 256 };

static int compare_ids(const void *a, const void *b) {
    uint32_t first = ((const Tile *)a)->id, second = ((const Tile *)b)->id;
    return (first > second) - (first < second);
}

static int compare_first_gids(const void *a, const void *b) {
    uint32_t first = ((const TileRange *)a)->first_gid, second = ((const TileRange *)b)->first_gid;
    return (first > second) - (first < second);
}

static Tile *find_by_id(const Tileset *tileset, uint32_t id) {
    Tile key = {.id = id};
    return tileset->tile_count ? bsearch(&key, tileset->tiles, tileset->tile_count, sizeof key, compare_ids) : NULL;
}

const Tile *nf_tiled_find_tile(Palette palette, uint32_t gid) {
    gid &= GID_BITS;
    size_t low = 0, high = palette.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (palette.ranges[middle].first_gid <= gid) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == 0) return NULL;
    const TileRange *range = &palette.ranges[low - 1];
    const Tile *tile = find_by_id(range->tileset, gid - range->first_gid);
    return tile ? tile : &range->tileset->plain;
}

// Before 1.2, JSON kept tiles in a map, under their ids.
static nfk_status read_id(Field tile, uint32_t *id) {
    double key = 0;
    bool is_keyed = nf_number_parse((Text){tile.name, strlen(tile.name)}, &key) && key >= 0 && key <= GID_BITS;
    int32_t number = is_keyed ? (int32_t)key : 0;
    if (!is_keyed) TRY(nf_field_integer(nf_field_get(tile, "id"), 0, GID_BITS, &number));
    *id = (uint32_t)number;
    return NFK_OK;
}

// In a collection of images, a tile has the size of its image, or of the part that it takes from it.
static nfk_status read_tile(TiledMap *map, Field field, Tile *tile) {
    TRY(read_id(field, &tile->id));
    TRY(nf_tiled_read_tags(map, field, "type", &tile->tags));
    tile->tags.parent = &tile->tileset->tags;
    TRY(nf_tiled_read_pair(nf_tiled_child(field, "image"), "width", "height", 1, &tile->size));
    TRY(nf_tiled_read_pair(field, "imagewidth", "imageheight", 1, &tile->size));
    TRY(nf_tiled_read_pair(field, "width", "height", 1, &tile->size));
    TRY(nf_tiled_read_objects(map, nf_tiled_child(field, "objectgroup"), (Palette){0}, &tile->shapes));
    if (tile->shapes.count <= MAX_SHAPES) return NFK_OK;
    return FAIL_AT(field.source, field.line, NFK_LIMIT, "a tile may have at most %d collision shapes", MAX_SHAPES);
}

// Before 1.2, JSON kept the tiles' properties apart from the tiles.
static nfk_status read_old_properties(TiledMap *map, Children old, Tileset *tileset) {
    size_t count = tileset->tile_count;
    for (Field members; nf_tiled_next(&old, &members);) {
        Tile added = tileset->plain;
        TRY(read_id(members, &added.id));
        Tile *known = find_by_id(tileset, added.id);
        TRY(nf_tiled_read_members(map, members, known ? &known->tags : &added.tags));
        if (!known) tileset->tiles[count++] = added;
    }
    tileset->tile_count = count;
    qsort(tileset->tiles, count, sizeof(Tile), compare_ids);
    return NFK_OK;
}

static nfk_status read_tiles(TiledMap *map, Field field, Tileset *tileset) {
    Children tiles = nf_tiled_children(field, "tiles", "tile"), old = {.list = nf_field_get(field, "tileproperties")};
    tileset->tiles = nf_tiled_allocate(map, nf_field_count(tiles.list) + nf_field_count(old.list), sizeof(Tile));
    if (!tileset->tiles) return FAIL_NO_MEMORY(field.source);
    for (Field tile; nf_tiled_next(&tiles, &tile); tileset->tile_count++) {
        tileset->tiles[tileset->tile_count] = tileset->plain;
        TRY(read_tile(map, tile, &tileset->tiles[tileset->tile_count]));
    }
    qsort(tileset->tiles, tileset->tile_count, sizeof(Tile), compare_ids);
    return read_old_properties(map, old, tileset);
}

static nfk_status read_drawing(Field field, Tileset *tileset) {
    static const char *const alignments[] = {"topleft",    "top",    "topright",    "left",        "center", "right",
                                             "bottomleft", "bottom", "bottomright", "unspecified", NULL};
    enum { UNSPECIFIED = 9 };
    uint32_t index = UNSPECIFIED;
    TRY(nf_field_choice(nf_field_get(field, "objectalignment"), alignments, &index));
    uint32_t across = index % 3, down = index / 3;
    tileset->alignment = (Pair){across / 2.0, down / 2.0};
    tileset->is_aligned = index != UNSPECIFIED;
    tileset->fills_cell = strcmp(nf_tiled_text(field, "tilerendersize"), "grid") == 0;
    tileset->keeps_aspect = strcmp(nf_tiled_text(field, "fillmode"), "preserve-aspect-fit") == 0;

    Field grid = nf_tiled_child(field, "grid");
    tileset->grid = (Projection){strcmp(nf_tiled_text(grid, "orientation"), "isometric") == 0, tileset->plain.size};
    if (tileset->grid.is_isometric) TRY(nf_tiled_read_pair(grid, "width", "height", 1, &tileset->grid.cell));
    return nf_tiled_read_pair(nf_tiled_child(field, "tileoffset"), "x", "y", -MAX_PIXELS, &tileset->offset);
}

// An absent field gives a tileset of plain tiles.
static nfk_status read_tileset(TiledMap *map, Field field, const void **result) {
    Tileset *tileset = nf_tiled_allocate(map, 1, sizeof *tileset);
    if (!tileset) return FAIL_NO_MEMORY(field.source);
    TRY(nf_tiled_read_tags(map, field, NULL, &tileset->tags));
    Tile *plain = &tileset->plain;
    *plain = (Tile){.tileset = tileset, .tags = {.class_name = "", .parent = &tileset->tags}};
    TRY(nf_tiled_read_pair(field, "tilewidth", "tileheight", 0, &plain->size));
    if (plain->size.x < 1 || plain->size.y < 1) plain->size = map->projection.cell; // as in an empty collection
    TRY(read_drawing(field, tileset));
    TRY(read_tiles(map, field, tileset));
    *result = tileset;
    return NFK_OK;
}

static nfk_status read_tileset_file(TiledMap *map, Field root, const void **result) {
    TRY(nf_tiled_expect(root, "tileset"));
    return read_tileset(map, root, result);
}

static nfk_status read_range(TiledMap *map, Field field, TileRange *range) {
    Field first_gid = nf_field_get(field, "firstgid"), file = nf_field_get(field, "source");
    int32_t first = 0;
    TRY(nf_field_require(first_gid));
    TRY(nf_field_integer(first_gid, 1, GID_BITS, &first));
    const char *name = nf_tiled_text(field, "source");
    bool is_built_in = strncmp(name, ":/", 2) == 0 || strncmp(name, "qrc:", 4) == 0; // the editor's automapping tiles
    const void *tileset = NULL;
    TRY(file.node && !is_built_in ? nf_tiled_read_external(map, file, read_tileset_file, &tileset)
                                  : read_tileset(map, field, &tileset));
    *range = (TileRange){(uint32_t)first, tileset};
    return NFK_OK;
}

nfk_status nf_tiled_read_palette(TiledMap *map, Field owner, Palette *palette) {
    Children tilesets = nf_tiled_children(owner, "tilesets", "tileset");
    TileRange *ranges = nf_tiled_allocate(map, nf_field_count(tilesets.list) + 1, sizeof *ranges);
    if (!ranges) return FAIL_NO_MEMORY(owner.source);
    size_t count = 0;
    for (Field field; nf_tiled_next(&tilesets, &field);) TRY(read_range(map, field, &ranges[count++]));
    Field only = nf_field_get(owner, "tileset"); // of a template in JSON
    if (only.node) TRY(read_range(map, only, &ranges[count++]));
    qsort(ranges, count, sizeof *ranges, compare_first_gids);
    *palette = (Palette){ranges, count};
    return NFK_OK;
}

// The map itself, and its layers.
#include <math.h>

#include "tiled/outline.h"
#include "tiled/read.h"

enum { MAX_LAYERS = 10000, MAX_CELL_INDEX = 100000000 };

void *nf_tiled_allocate(TiledMap *map, size_t count, size_t size) {
    void *items = nf_document_allocate(&map->document, count * size);
    return items ? memset(items, 0, count * size) : NULL;
}

nfk_status nf_tiled_read_pair(Field owner, const char *x, const char *y, double least, Pair *pair) {
    TRY(nf_field_number(nf_field_get(owner, x), least, MAX_PIXELS, &pair->x));
    return nf_field_number(nf_field_get(owner, y), least, MAX_PIXELS, &pair->y);
}

// Before 1.0, JSON files had no type.
nfk_status nf_tiled_expect(Field root, const char *wanted) {
    const char *type = nf_tiled_type(root);
    if (nf_field_get(root, "navfolk").node) return FAIL_FIELD(root, "this is a scene, not a Tiled %s", wanted);
    if (nf_field_get(root, "asset").node) return FAIL_FIELD(root, "this is glTF; end its name in .gltf");
    if (!type[0] || strcmp(type, wanted) == 0) return NFK_OK;
    return FAIL_FIELD(root, "this is a \"%.60s\", not a Tiled %s", type, wanted);
}

static nfk_status read_side(Field owner, const char *key, int32_t *side) {
    Field field = nf_field_get(owner, key);
    TRY(nf_field_require(field));
    TRY(nf_field_integer(field, 0, INT32_MAX, side));
    if (*side <= NFK_MAX_GRID_SIDE) return NFK_OK;
    return FAIL_AT(field.source, field.line, NFK_LIMIT, "%s %d is over the limit of %d cells", key, *side,
                   NFK_MAX_GRID_SIDE);
}

static nfk_status read_size(Field owner, Block *block) {
    TRY(read_side(owner, "width", &block->columns));
    return read_side(owner, "height", &block->rows);
}

// Sizes are added up before any cell is unpacked, so that a small file which claims much is refused at once.
static nfk_status read_chunk(TiledMap *map, Field place, Field holder, Field format, Chunk *chunk) {
    Block *block = &chunk->block;
    TRY(nf_field_integer(nf_field_get(place, "x"), -MAX_CELL_INDEX, MAX_CELL_INDEX, &block->column));
    TRY(nf_field_integer(nf_field_get(place, "y"), -MAX_CELL_INDEX, MAX_CELL_INDEX, &block->row));
    TRY(read_size(place, block));
    chunk->data = nf_tiled_is_element(holder) ? nf_tiled_content(holder) : nf_field_get(holder, "data");
    chunk->format = format;
    map->cells += cell_count(*block);
    if (map->cells <= NFK_MAX_TILED_CELLS) return NFK_OK;
    return FAIL_AT(place.source, place.line, NFK_LIMIT, "the layers have more cells than the limit of %d",
                   NFK_MAX_TILED_CELLS);
}

static nfk_status read_chunks(TiledMap *map, Field field, Layer *layer) {
    Field format = nf_tiled_is_element(field) ? nf_tiled_child(field, "data") : field;
    Children chunks = nf_tiled_children(format, "chunks", "chunk");
    layer->chunks = nf_tiled_allocate(map, nf_field_count(chunks.list) + 1, sizeof(Chunk));
    if (!layer->chunks) return FAIL_NO_MEMORY(field.source);
    for (Field chunk; nf_tiled_next(&chunks, &chunk);) {
        TRY(read_chunk(map, chunk, chunk, format, &layer->chunks[layer->chunk_count++]));
    }
    bool has_data = nf_tiled_content(format).node || nf_field_get(format, "data").node;
    if (layer->chunk_count > 0 || (map->is_infinite && !has_data)) return NFK_OK;
    return read_chunk(map, field, format, format, &layer->chunks[layer->chunk_count++]);
}

static nfk_status add_layer(TiledMap *map, Field field, const Layer *group, Layer **added) {
    if (map->layers.count == MAX_LAYERS) {
        return FAIL_AT(field.source, field.line, NFK_LIMIT, "a map may have at most %d layers", MAX_LAYERS);
    }
    Layer *layer = *added = nf_tiled_allocate(map, 1, sizeof *layer);
    if (!layer || !list_append(&map->layers, &layer, 1, sizeof(Layer *))) return FAIL_NO_MEMORY(field.source);
    layer->name = nf_tiled_text(field, "name");
    layer->group = group;
    TRY(nf_tiled_read_tags(map, field, NULL, &layer->tags));
    TRY(nf_tiled_read_pair(field, "offsetx", "offsety", -MAX_PIXELS, &layer->offset));
    if (!group) return NFK_OK;
    layer->tags.parent = &group->tags;
    layer->offset = (Pair){layer->offset.x + group->offset.x, layer->offset.y + group->offset.y};
    return NFK_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): a document's depth is limited
static nfk_status read_layers(TiledMap *map, Field owner, const Layer *group) {
    Children layers = nf_tiled_children(owner, "layers", NULL);
    TRY(nf_field_list(layers.list));
    for (Field field; nf_tiled_next(&layers, &field);) {
        const char *type = nf_tiled_type(field);
        bool has_tiles = strcmp(type, "layer") == 0 || strcmp(type, "tilelayer") == 0;
        bool has_objects = strcmp(type, "objectgroup") == 0, is_group = strcmp(type, "group") == 0;
        if (!has_tiles && !has_objects && !is_group && strcmp(type, "imagelayer") != 0) {
            if (nf_tiled_is_element(field)) continue; // a tileset, properties, or the editor's settings
            return FAIL_FIELD(
                field, "a layer's type must be tilelayer, objectgroup, imagelayer or group, not \"%.60s\"", type);
        }
        Layer *layer = NULL;
        TRY(add_layer(map, field, group, &layer));
        if (has_tiles) TRY(read_chunks(map, field, layer));
        if (has_objects) TRY(nf_tiled_read_objects(map, field, map->palette, &layer->objects));
        if (is_group) TRY(read_layers(map, field, layer));
    }
    return NFK_OK;
}

static void widen(int32_t *first, int32_t *count, int32_t index) {
    int32_t last = *count > 0 && *first + *count > index ? *first + *count - 1 : index;
    if (*count == 0 || index < *first) *first = index;
    *count = last - *first + 1;
}

static int32_t whole_cells(double shift) {
    return (int32_t)round(fmin(fmax(shift, -MAX_CELL_INDEX), MAX_CELL_INDEX));
}

static void widen_round_tiles(Block *bounds, const Chunk *chunk, Pair shift) {
    const uint32_t *gid = chunk->gids;
    int32_t left = chunk->block.column + whole_cells(shift.x), top = chunk->block.row + whole_cells(shift.y);
    for (int32_t row = 0; row < chunk->block.rows; row++) {
        for (int32_t column = 0; column < chunk->block.columns; column++) {
            if ((*gid++ & GID_BITS) == 0) continue;
            widen(&bounds->column, &bounds->columns, left + column);
            widen(&bounds->row, &bounds->rows, top + row);
        }
    }
}

static nfk_status read_cells(TiledMap *map, Field root) {
    Block used = {0};
    for (size_t i = 0; i < map->layers.count; i++) {
        const Layer *layer = layer_at(map, i);
        for (Chunk *chunk = layer->chunks; chunk && chunk < layer->chunks + layer->chunk_count; chunk++) {
            TRY(nf_tiled_decode(map, chunk));
            if (map->is_infinite) widen_round_tiles(&used, chunk, nf_tiled_layer_shift(map, layer));
            if (used.columns <= NFK_MAX_GRID_SIDE && used.rows <= NFK_MAX_GRID_SIDE) continue;
            return FAIL_AT(map->source, chunk->data.line, NFK_LIMIT,
                           "with this chunk the tiles span %d by %d cells; the limit is %d a side", used.columns,
                           used.rows, NFK_MAX_GRID_SIDE);
        }
    }
    if (used.columns > 0) map->bounds = used;
    if (used.columns == 0 && map->is_infinite) TRY(read_size(root, &map->bounds));
    return cell_count(map->bounds) > 0 ? NFK_OK : FAIL_FIELD(root, "the map has no cells");
}

static nfk_status read_projection(Field root, Projection *projection) {
    Field orientation = nf_field_get(root, "orientation");
    const char *name = "";
    TRY(nf_field_require(orientation));
    TRY(nf_field_text(orientation, &name));
    projection->is_isometric = strcmp(name, "isometric") == 0;
    if (!projection->is_isometric && strcmp(name, "orthogonal") != 0) {
        return FAIL_FIELD(orientation, "the map is %.60s; only orthogonal and isometric maps can be read", name);
    }
    TRY(nf_field_require(nf_field_get(root, "tilewidth")));
    TRY(nf_field_require(nf_field_get(root, "tileheight")));
    return nf_tiled_read_pair(root, "tilewidth", "tileheight", 1, &projection->cell);
}

nfk_status nf_tiled_read(const Source *source, TiledMap *map) {
    map->source = source;
    Field root;
    TRY(nf_tiled_parse(source, &map->document, &root));
    TRY(nf_tiled_expect(root, "map"));
    TRY(read_projection(root, &map->projection));
    const char *infinite = nf_tiled_text(root, "infinite");
    map->is_infinite = strcmp(infinite, "1") == 0 || strcmp(infinite, "true") == 0;
    if (!map->is_infinite) TRY(read_size(root, &map->bounds));
    TRY(nf_tiled_read_palette(map, root, &map->palette));
    TRY(read_layers(map, root, NULL));
    return read_cells(map, root);
}

void nf_tiled_free(TiledMap *map) {
    nf_tiled_free_externals(map);
    free(map->layers.items);
    free(map->tags.items);
    nf_document_free(&map->document);
}

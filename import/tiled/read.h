// What the readers of a map's parts share.
#pragma once

#include "tiled/file.h"
#include "tiled/map.h"

#define MAX_PIXELS 1e9 // of any position or size

// Zeroed items that last as long as the map. Null if memory has run out.
void *nf_tiled_allocate(TiledMap *map, size_t count, size_t size);

// Two numbers from `least` to MAX_PIXELS. An absent one changes nothing.
nfk_status nf_tiled_read_pair(Field owner, const char *x, const char *y, double least, Pair *pair);

// Refuses a file that is not what `wanted` says: "map", "tileset" or "template".
nfk_status nf_tiled_expect(Field root, const char *wanted);

// `old_class_key` is where versions other than 1.9 keep the class of a tile or object; it may be null.
nfk_status nf_tiled_read_tags(TiledMap *map, Field owner, const char *old_class_key, Tags *tags);

// Replaces the properties of `tags` by those that a map of names and values holds.
nfk_status nf_tiled_read_members(TiledMap *map, Field members, Tags *tags);

// Reads the file that `name` gives, relative to the file that it stands in. A file is read only once.
typedef nfk_status ExternalReader(TiledMap *map, Field root, const void **result);
nfk_status nf_tiled_read_external(TiledMap *map, Field name, ExternalReader *read, const void **result);
void nf_tiled_free_externals(TiledMap *map);

// The tilesets of a map or a template.
nfk_status nf_tiled_read_palette(TiledMap *map, Field owner, Palette *palette);

// The objects of a layer, or a tile's collision shapes.
nfk_status nf_tiled_read_objects(TiledMap *map, Field group, Palette palette, Objects *objects);

// Fills in a chunk's ids, whatever their encoding.
nfk_status nf_tiled_decode(TiledMap *map, Chunk *chunk);

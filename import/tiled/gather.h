// Finds what a selector means on a map.
#pragma once

#include "tiled/cover.h"
#include "tiled/selector.h"

// For each cell of the map's bounds, 1 + the index of the highest layer that has a selected tile there, or else 0.
// The array starts zeroed, and the selector ignores shapes.
void nf_tiled_mark(const TiledMap *map, const Selector *selector, uint16_t *marks);

// Adds the selected tiles and objects to the cover, but for tiles on layers below `lids`, which are marks or null.
nfk_status nf_tiled_gather(const Selector *selector, const uint16_t *lids, Cover *cover);

// Baking one tile.
#pragma once

#include "polygons.h"

// Adds the tile's polygons to `tile->polygons`. It fills in `corner` and `layer` itself.
nfk_status nf_bake_tile(Tile *tile);

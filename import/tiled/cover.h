// A part of a map, in the cheapest form that holds it: whole cells, then boxes, then polygons. Lengths are cells.
#pragma once

#include "tiled/map.h"

typedef struct Box {
    Pair least, most;
} Box;

// A polygon that does not cross itself.
typedef struct Ring {
    size_t first_point, point_count;
    const Pair *points; // set once they are all in
    Field origin;       // for messages
} Ring;

typedef struct Cover {
    const TiledMap *map;
    uint8_t *cells;     // 1 for each cell of the map's bounds that is covered
    List boxes;         // Box
    List rings, points; // Ring, Pair
    List path;          // Pair: working memory
    uint64_t work;      // done so far, counted in comparisons of two edges
} Cover;

// Free the cover whatever the result.
nfk_status nf_cover_start(Cover *cover, const TiledMap *map);
void nf_cover_free(Cover *cover);

nfk_status nf_cover_add_box(Cover *cover, Box box);

// A closed outline may cross itself. An open or a flat one becomes a thin wall, and a point nothing.
nfk_status nf_cover_add_outline(Cover *cover, const Pair *points, size_t count, bool is_closed, Field origin);

// Adds a box for each run of covered cells.
nfk_status nf_cover_box_cells(Cover *cover);

// Joins boxes that meet along a whole side. Then calls `visit` with each box and polygon.
typedef nfk_status PolygonVisitor(void *context, const Pair *points, size_t count, Field origin);
nfk_status nf_cover_each_polygon(Cover *cover, PolygonVisitor *visit, void *context);

#include "tiled/cover.h"

#include <math.h>

#include "tiled/outline.h"

#define LINE_WIDTH 0.01     // cells: of the wall that a polyline makes
#define THINNEST 0.001      // a polygon's area over its perimeter, below which it is a line
#define GRAIN 1048576.0     // boxes snap to this many steps a cell, so that neighbours meet exactly
#define MOST_WORK 400000000 // about a second, in which templates and tiles could otherwise repeat a huge polygon

nfk_status nf_cover_start(Cover *cover, const TiledMap *map) {
    *cover = (Cover){.map = map, .cells = calloc(cell_count(map->bounds), 1)};
    return cover->cells ? NFK_OK : FAIL_NO_MEMORY(map->source);
}

void nf_cover_free(Cover *cover) {
    free(cover->cells);
    free(cover->boxes.items);
    free(cover->rings.items);
    free(cover->points.items);
    free(cover->path.items);
}

static nfk_status append(const Cover *cover, List *list, const void *items, size_t count, size_t size) {
    if (4 * cover->boxes.count + cover->points.count > 4 * (size_t)NFK_MAX_LEVEL_POINTS) {
        return FAIL_AT(cover->map->source, 0, NFK_LIMIT, "the map's shapes have more points than the limit of %d",
                       NFK_MAX_LEVEL_POINTS);
    }
    return list_append(list, items, count, size) ? NFK_OK : FAIL_NO_MEMORY(cover->map->source);
}

static double snap(double value, int32_t first, int32_t count) {
    return fmin(fmax(round(value * GRAIN) / GRAIN, first), first + count);
}

// The part of a box that is on the map.
static Box clip(Block bounds, Box box) {
    return (Box){{snap(box.least.x, bounds.column, bounds.columns), snap(box.least.y, bounds.row, bounds.rows)},
                 {snap(box.most.x, bounds.column, bounds.columns), snap(box.most.y, bounds.row, bounds.rows)}};
}

static bool is_empty(Box box) {
    return box.least.x >= box.most.x || box.least.y >= box.most.y;
}

static bool is_whole(Pair point) {
    return point.x == floor(point.x) && point.y == floor(point.y);
}

nfk_status nf_cover_add_box(Cover *cover, Box box) {
    Block bounds = cover->map->bounds;
    box = clip(bounds, box);
    if (is_empty(box)) return NFK_OK;
    if (!is_whole(box.least) || !is_whole(box.most)) return append(cover, &cover->boxes, &box, 1, sizeof box);
    size_t column = (size_t)(box.least.x - bounds.column), columns = (size_t)(box.most.x - box.least.x);
    for (size_t row = (size_t)(box.least.y - bounds.row); row < (size_t)(box.most.y - bounds.row); row++) {
        memset(&cover->cells[row * (size_t)bounds.columns + column], 1, columns);
        cover->work += 1 + columns / 64;
    }
    return NFK_OK;
}

static Box box_round(const Pair *points, size_t count) {
    Box box = {points[0], points[0]};
    for (size_t i = 1; i < count; i++) {
        box.least = (Pair){fmin(box.least.x, points[i].x), fmin(box.least.y, points[i].y)};
        box.most = (Pair){fmax(box.most.x, points[i].x), fmax(box.most.y, points[i].y)};
    }
    return box;
}

static nfk_status add_ring(Cover *cover, const Pair *points, size_t count, Field origin) {
    Box box = box_round(points, count);
    double box_area = (box.most.x - box.least.x) * (box.most.y - box.least.y);
    if (fabs(nf_tiled_area(points, count)) >= box_area * (1 - 1e-9)) return nf_cover_add_box(cover, box);
    if (is_empty(clip(cover->map->bounds, box))) return NFK_OK;
    Ring ring = {.first_point = cover->points.count, .point_count = count, .origin = origin};
    TRY(append(cover, &cover->points, points, count, sizeof *points));
    return append(cover, &cover->rings, &ring, 1, sizeof ring);
}

static double distance(Pair a, Pair b) {
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

// Each stretch reaches past its ends, so that a bend leaves no gap.
static nfk_status add_line(Cover *cover, const Pair *points, size_t count, Field origin) {
    for (size_t i = 1; i < count; i++) {
        Pair a = points[i - 1], b = points[i];
        double length = distance(a, b);
        if (length < THINNEST) continue;
        double x = (b.x - a.x) / length * LINE_WIDTH / 2, y = (b.y - a.y) / length * LINE_WIDTH / 2;
        Pair corners[] = {{a.x - x + y, a.y - y - x},
                          {b.x + x + y, b.y + y - x},
                          {b.x + x - y, b.y + y + x},
                          {a.x - x - y, a.y - y + x}};
        TRY(add_ring(cover, corners, COUNT_OF(corners), origin));
    }
    return NFK_OK;
}

static nfk_status add_loop(Cover *cover, const Pair *points, size_t count, Field origin) {
    double perimeter = 0;
    for (size_t i = 0; i < count; i++) perimeter += distance(points[i], points[(i + 1) % count]);
    bool is_flat = fabs(nf_tiled_area(points, count)) <= THINNEST * perimeter;
    return is_flat ? add_line(cover, points, count, origin) : add_ring(cover, points, count, origin);
}

// The share of the way from a to b at which that stretch meets the one from c to d, or 2 if it does not. A meeting
// counts at b and at c, but not at a or d, so that one at a vertex is found once.
static double meeting(Pair a, Pair b, Pair c, Pair d) {
    Pair ab = {b.x - a.x, b.y - a.y}, cd = {d.x - c.x, d.y - c.y}, ac = {c.x - a.x, c.y - a.y};
    double cross = ab.x * cd.y - ab.y * cd.x;
    if (fabs(cross) < 1e-12) return 2;
    double along_ab = (ac.x * cd.y - ac.y * cd.x) / cross, along_cd = (ac.x * ab.y - ac.y * ab.x) / cross;
    return along_ab > 1e-9 && along_ab <= 1 + 1e-9 && along_cd >= -1e-9 && along_cd < 1 - 1e-9 ? along_ab : 2;
}

// Draws the path on to a point. Each loop that this closes is cut off, and added to the cover.
static nfk_status draw_to(Cover *cover, Pair to, Field origin) {
    for (;;) {
        Pair *path = cover->path.items, from = path[cover->path.count - 1];
        if (distance(from, to) < 1e-9) return NFK_OK;
        size_t crossed = 0;
        double share = 2;
        for (size_t i = 1; i + 1 < cover->path.count; i++) {
            double here = meeting(from, to, path[i - 1], path[i]);
            if (here >= share) continue;
            crossed = i;
            share = here;
        }
        if (crossed == 0) return append(cover, &cover->path, &to, 1, sizeof to);
        Pair crossing = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)},
             before = path[crossed - 1];
        path[crossed - 1] = crossing;
        TRY(add_loop(cover, &path[crossed - 1], cover->path.count - crossed + 1, origin));
        path[crossed - 1] = before;
        path[crossed] = crossing;
        cover->path.count = crossed + 1;
    }
}

nfk_status nf_cover_add_outline(Cover *cover, const Pair *points, size_t count, bool is_closed, Field origin) {
    cover->work += is_closed ? count * count / 2 : count;
    if (cover->work > MOST_WORK) {
        return FAIL_AT(origin.source, origin.line, NFK_LIMIT, "the map has too many copies of shapes like this one");
    }
    if (!is_closed) return add_line(cover, points, count, origin);
    cover->path.count = 0;
    TRY(append(cover, &cover->path, points, 1, sizeof *points));
    for (size_t i = 1; i <= count; i++) TRY(draw_to(cover, points[i % count], origin));
    return add_loop(cover, cover->path.items, cover->path.count, origin);
}

nfk_status nf_cover_box_cells(Cover *cover) {
    Block bounds = cover->map->bounds;
    const uint8_t *cells = cover->cells;
    for (int32_t row = bounds.row; row < bounds.row + bounds.rows; row++, cells += bounds.columns) {
        for (int32_t column = 0; column < bounds.columns; column++) {
            int32_t first = column;
            while (column < bounds.columns && cells[column]) column++;
            Box run = {{bounds.column + first, row}, {bounds.column + column, row + 1}};
            if (column > first) TRY(append(cover, &cover->boxes, &run, 1, sizeof run));
        }
    }
    return NFK_OK;
}

static int compare_in_rows(const void *first, const void *second) {
    const Box *a = first, *b = second;
    if (a->least.y != b->least.y) return a->least.y < b->least.y ? -1 : 1;
    if (a->most.y != b->most.y) return a->most.y < b->most.y ? -1 : 1;
    return (a->least.x > b->least.x) - (a->least.x < b->least.x);
}

// Joins boxes along X, and then swaps the axes: twice joins them both ways.
static void join_and_transpose(List *list) {
    Box *boxes = list->items;
    size_t kept = 0;
    if (list->count > 0) qsort(boxes, list->count, sizeof *boxes, compare_in_rows);
    for (size_t i = 0; i < list->count;) {
        Box box = boxes[i++];
        for (; i < list->count && boxes[i].least.y == box.least.y && boxes[i].most.y == box.most.y; i++) {
            if (boxes[i].least.x > box.most.x) break;
            box.most.x = fmax(box.most.x, boxes[i].most.x);
        }
        boxes[kept++] = (Box){{box.least.y, box.least.x}, {box.most.y, box.most.x}};
    }
    list->count = kept;
}

// So that a level does not depend on how its layers were cut into chunks.
static int compare_rings(const void *first, const void *second) {
    const Ring *a = first, *b = second;
    for (size_t i = 0; i < a->point_count && i < b->point_count; i++) {
        if (a->points[i].y != b->points[i].y) return a->points[i].y < b->points[i].y ? -1 : 1;
        if (a->points[i].x != b->points[i].x) return a->points[i].x < b->points[i].x ? -1 : 1;
    }
    return (a->point_count > b->point_count) - (a->point_count < b->point_count);
}

nfk_status nf_cover_each_polygon(Cover *cover, PolygonVisitor *visit, void *context) {
    join_and_transpose(&cover->boxes);
    join_and_transpose(&cover->boxes);
    const Box *boxes = cover->boxes.items;
    for (size_t i = 0; i < cover->boxes.count; i++) {
        Box box = boxes[i];
        if (fmin(box.most.x - box.least.x, box.most.y - box.least.y) < 2 * THINNEST) continue; // left by clipping
        Pair corners[] = {box.least, {box.most.x, box.least.y}, box.most, {box.least.x, box.most.y}};
        TRY(visit(context, corners, COUNT_OF(corners), (Field){.source = cover->map->source}));
    }
    Ring *rings = cover->rings.items;
    for (size_t i = 0; i < cover->rings.count; i++)
        rings[i].points = (Pair *)cover->points.items + rings[i].first_point;
    if (cover->rings.count > 0) qsort(rings, cover->rings.count, sizeof *rings, compare_rings);
    for (size_t i = 0; i < cover->rings.count; i++) {
        TRY(visit(context, rings[i].points, rings[i].point_count, rings[i].origin));
    }
    return NFK_OK;
}

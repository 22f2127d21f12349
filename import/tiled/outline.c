// The order of the steps is that in which Tiled 1.12 draws: see its MapRenderer and CellRenderer.
#include "tiled/outline.h"

#include <math.h>

#define QUARTER_TURN 1.57079632679489661923
#define MOST_SAG 0.01 // cells by which a chord may fall inside its curve

enum { LEAST_CHORDS = 3, MOST_CHORDS = 256 }; // in a quarter of an ellipse

static Pair apply_to_direction(Transform transform, Pair direction) {
    return (Pair){transform.x.x * direction.x + transform.y.x * direction.y,
                  transform.x.y * direction.x + transform.y.y * direction.y};
}

static Pair apply(Transform transform, Pair point) {
    Pair moved = apply_to_direction(transform, point);
    return (Pair){moved.x + transform.origin.x, moved.y + transform.origin.y};
}

static Transform then(Transform first, Transform second) {
    return (Transform){apply_to_direction(second, first.x), apply_to_direction(second, first.y),
                       apply(second, first.origin)};
}

static Transform moving(double x, double y) {
    return (Transform){{1, 0}, {0, 1}, {x, y}};
}

static Transform scaling(double x, double y) {
    return (Transform){{x, 0}, {0, y}, {0, 0}};
}

// Clockwise on the screen. Quarter turns are exact, so that walls which met still do.
static Transform turning(double degrees) {
    double quarters = fmod(degrees, 360) / 90;
    Pair x = {cos(quarters * QUARTER_TURN), sin(quarters * QUARTER_TURN)};
    if (quarters == round(quarters)) x = (Pair){round(x.x), round(x.y)};
    return (Transform){x, {-x.y, x.x}, {0, 0}};
}

// On an isometric grid, both of an object's coordinates count a cell's height for each cell. Here the screen's origin
// is the top corner of cell (0, 0).
static Transform pixels_to_screen(Projection projection) {
    double across = projection.cell.x / projection.cell.y / 2;
    return projection.is_isometric ? (Transform){{across, 0.5}, {-across, 0.5}, {0, 0}} : scaling(1, 1);
}

static Transform screen_to_cells(const TiledMap *map, const Layer *layer) {
    double x = 1 / map->projection.cell.x, y = 1 / map->projection.cell.y;
    Transform flat = map->projection.is_isometric ? (Transform){{x, -x}, {y, y}, {0, 0}} : scaling(x, y);
    return then(moving(layer->offset.x, layer->offset.y), flat);
}

Pair nf_tiled_layer_shift(const TiledMap *map, const Layer *layer) {
    return screen_to_cells(map, layer).origin;
}

// An object turns on the screen, after the projection, about its position.
static Transform turn_and_place(Projection projection, const Object *object) {
    Pair at = apply(pixels_to_screen(projection), object->at);
    return then(turning(object->rotation), moving(at.x, at.y));
}

// Draws a tile's picture in the box from (0, 0) to `box`. The tileset's offset is scaled, but never flipped.
static Transform draw_in_box(const Tile *tile, uint32_t flips, Pair box) {
    Pair scale = {box.x / tile->size.x, box.y / tile->size.y};
    if (tile->tileset->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);
    Pair middle = {box.x / 2 + tile->tileset->offset.x * scale.x, box.y / 2 + tile->tileset->offset.y * scale.y};
    Transform drawn = then(moving(-tile->size.x / 2, -tile->size.y / 2), scaling(scale.x, scale.y));
    if (flips & FLIP_DIAGONAL) {
        double shift = (box.y - box.x) / 2; // keeps the bottom left corner where it was
        middle = (Pair){middle.x + shift, middle.y + shift};
        drawn = then(drawn, (Transform){{0, 1}, {1, 0}, {0, 0}});
    }
    drawn = then(drawn, scaling(flips & FLIP_HORIZONTAL ? -1 : 1, flips & FLIP_VERTICAL ? -1 : 1));
    return then(drawn, moving(middle.x, middle.y));
}

// A picture's bottom left corner is that of its cell, or of the box round its diamond.
Transform nf_tiled_place_tile(const TiledMap *map, const Layer *layer, const Tile *tile, uint32_t flips) {
    Pair cell = map->projection.cell, box = tile->tileset->fills_cell ? cell : tile->size;
    Transform corner = moving(map->projection.is_isometric ? -cell.x / 2 : 0, cell.y - box.y);
    return then(then(draw_in_box(tile, flips, box), corner), screen_to_cells(map, layer));
}

Transform nf_tiled_place_tile_object(const TiledMap *map, const Layer *layer, const Object *object) {
    const Tileset *tileset = object->tile->tileset;
    Pair alignment = tileset->is_aligned ? tileset->alignment : (Pair){map->projection.is_isometric ? 0.5 : 0, 1};
    Transform aligned = then(draw_in_box(object->tile, object->flips, object->size),
                             moving(-alignment.x * object->size.x, -alignment.y * object->size.y));
    return then(then(aligned, turn_and_place(map->projection, object)), screen_to_cells(map, layer));
}

static bool add_points(List *points, Transform transform, const Pair *added, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Pair point = apply(transform, added[i]);
        if (!list_append(points, &point, 1, sizeof point)) return false;
    }
    return true;
}

static int chords_for(Transform transform, Pair radii) {
    Pair x = apply_to_direction(transform, (Pair){radii.x, 0}), y = apply_to_direction(transform, (Pair){0, radii.y});
    double radius = hypot(hypot(x.x, x.y), hypot(y.x, y.y)); // no less than the longest radius, however it is skewed
    return (int)fmin(fmax(ceil(QUARTER_TURN * sqrt(radius / (8 * MOST_SAG))), LEAST_CHORDS), MOST_CHORDS);
}

// A rectangle whose corners are quarters of an ellipse.
static bool add_rounded(List *points, Transform transform, Pair size, Pair radii) {
    static const Pair corners[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    int chords = chords_for(transform, radii);
    for (int corner = 0; corner < 4; corner++) {
        Pair centre = {size.x / 2 + corners[corner].x * (fabs(size.x) / 2 - radii.x),
                       size.y / 2 + corners[corner].y * (fabs(size.y) / 2 - radii.y)};
        // Where no straight side follows, the next quarter starts at this one's end.
        bool has_side = corner % 2 ? 2 * radii.y < fabs(size.y) : 2 * radii.x < fabs(size.x);
        for (int i = 0; i < chords + has_side; i++) {
            Pair outwards = turning(90.0 * corner + 90.0 * i / chords).x;
            Pair point = {centre.x + radii.x * outwards.x, centre.y + radii.y * outwards.y};
            if (!add_points(points, transform, &point, 1)) return false;
        }
    }
    return true;
}

static bool add_rectangle(List *points, Transform transform, Pair size) {
    return add_points(points, transform, (Pair[]){{0, 0}, {size.x, 0}, size, {0, size.y}}, 4);
}

static bool add_shape(List *points, Projection projection, const Object *object, Transform to_cells) {
    Transform transform = then(then(pixels_to_screen(projection), turn_and_place(projection, object)), to_cells);
    Pair size = object->size, radii = {fabs(size.x) / 2, fabs(size.y) / 2};
    double least = fmin(radii.x, radii.y);
    switch (object->shape) {
    case SHAPE_RECTANGLE: return add_rectangle(points, transform, size);
    case SHAPE_ELLIPSE: return add_rounded(points, transform, size, radii);
    case SHAPE_CAPSULE: return add_rounded(points, transform, size, (Pair){least, least});
    case SHAPE_POINT: return add_points(points, transform, &(Pair){0, 0}, 1);
    default: return add_points(points, transform, object->points, object->point_count);
    }
}

// An isometric collision editor shows one diamond, at the bottom left of the picture.
bool nf_tiled_outline_shape(const Tile *tile, const Object *shape, Transform picture, List *points) {
    Projection grid = tile->tileset->grid;
    if (grid.is_isometric) picture = then(moving(grid.cell.x / 2, tile->size.y - grid.cell.y), picture);
    points->count = 0;
    return add_shape(points, grid, shape, picture);
}

bool nf_tiled_outline_object(const TiledMap *map, const Layer *layer, const Object *object, List *points) {
    points->count = 0;
    if (!object->tile) return add_shape(points, map->projection, object, screen_to_cells(map, layer));
    Transform picture = nf_tiled_place_tile_object(map, layer, object);
    Pair size = object->tile->size;
    if (!map->projection.is_isometric) return add_rectangle(points, picture, size);
    double rise = size.x / 2 * map->projection.cell.y / map->projection.cell.x;
    Pair diamond[] = {
        {size.x / 2, size.y - 2 * rise}, {size.x, size.y - rise}, {size.x / 2, size.y}, {0, size.y - rise}};
    return add_points(points, picture, diamond, COUNT_OF(diamond));
}

double nf_tiled_area(const Pair *points, size_t count) {
    double twice = 0;
    for (size_t i = 2; i < count; i++) {
        twice += (points[i - 1].x - points[0].x) * (points[i].y - points[0].y) -
                 (points[i - 1].y - points[0].y) * (points[i].x - points[0].x);
    }
    return twice / 2;
}

// Casts rays for sight and shots.
#include "nav/bake/triangles/shapes.h"
#include "nav/level/parts.h"
#include "nav/query/occluders.h"

#define SEAM 1e-9 // the share by which surfaces overlap, so that no ray slips between two

#define FRACTION_BITS 32 // of a position in cells, in fixed point
#define ONE_CELL 0x1p32
#define CORNER_MARGIN (1 << 20) // in those units: more than a walk across the largest grid can be out
#define END_SLACK 1e-6          // cells past a ray's end, within which a line is left to the exact test

// A ray along one axis.
typedef struct {
    double from, inverse; // one over its length along that axis
} Slab;

typedef struct {
    RayKind kind;
    Vec3 from, along;
    Slab slabs[3];
    double nearest; // the share of it at which the nearest surface so far lies
} Ray;

static Slab slab_of(double from, double along) {
    return (Slab){from, 1 / (fabs(along) > 1e-12 ? along : 1e-12)};
}

static Stretch clip(Stretch stretch, Slab slab, double low, double high) {
    double a = (low - slab.from) * slab.inverse;
    double b = (high - slab.from) * slab.inverse;
    return (Stretch){max_of(stretch.from, min_of(a, b)), min_of(stretch.to, max_of(a, b))};
}

// The meet_ functions return the share of the ray at which it meets a surface, or a value outside 0 to 1.
static double meet_side(const Part *wall, uint32_t side, Vec3 from, Vec3 along) {
    Point corner = wall->ring.items[side];
    Vec2 start = sub(metres_of(corner), ground_of(from));
    Vec2 edge = metres_of(offset(corner, wall->ring.items[side + 1 < wall->ring.count ? side + 1 : 0]));
    double area = cross(ground_of(along), edge);
    if (area == 0 || !within(cross(start, ground_of(along)) / area, -SEAM, 1 + SEAM)) return -1;
    double share = cross(start, edge) / area;
    double y = from.y + along.y * share;
    return within(y, to_metres(wall->y) - skirt_of(wall), to_metres(wall->top)) ? share : -1;
}

static double meet_floor(const Part *floor, Vec3 from, Vec3 along) {
    double share = along.y != 0 ? (to_metres(floor->y) - from.y) / along.y : -1;
    if (!within(share, 0, 1)) return -1;
    Point at = point_of(ground_of(add3(from, scale3(along, share))));
    bool is_inside = false;
    for (uint32_t i = 0; i < floor->ring.count; i++) {
        Point a = floor->ring.items[i];
        Point b = floor->ring.items[(i + 1) % floor->ring.count];
        if (side(a, b, at) == 0 && is_between(a, b, at)) return share;
        is_inside ^= (a.z > at.z) != (b.z > at.z) && (side(a, b, at) > 0) == (b.z > a.z);
    }
    return is_inside ? share : -1;
}

// Möller and Trumbore, 1997; from either side.
static double meet_triangle(const Triangle *triangle, Vec3 from, Vec3 along) {
    Vec3 corner = metres_of3(triangle->corners[0]);
    Vec3 first = sub3(metres_of3(triangle->corners[1]), corner);
    Vec3 second = sub3(metres_of3(triangle->corners[2]), corner);
    Vec3 start = sub3(from, corner);
    Vec3 across = cross3(along, second);
    double volume = dot3(first, across);
    if (fabs(volume) < 1e-14) return -1;
    Vec3 lever = cross3(start, first);
    double u = dot3(start, across) / volume;
    double v = dot3(along, lever) / volume;
    return u >= -SEAM && v >= -SEAM && u + v <= 1 + SEAM ? dot3(second, lever) / volume : -1;
}

static inline bool reaches(const Ray *ray, const Bounds *bounds) {
    Stretch stretch = {0, ray->nearest};
    for (int axis = 0; axis < 3; axis++)
        stretch = clip(stretch, ray->slabs[axis], bounds->low[axis], bounds->high[axis]);
    return stretch.from <= stretch.to;
}

static bool stops(uint8_t mark, RayKind kind) {
    return !(mark & (kind == RAY_SIGHT ? MARK_IGNORED | MARK_GLASS : MARK_IGNORED));
}

static void note_hit(Ray *ray, double share) {
    if (share >= 0 && share < ray->nearest) ray->nearest = share;
}

static void meet_piece(Ray *ray, const Part *part, uint32_t piece) {
    if (!has_triangles(part)) {
        note_hit(ray, meet_side(part, piece, ray->from, ray->along));
        return;
    }
    TriangleRun run = nf_triangles_of_piece(part->shape, piece);
    for (uint32_t i = run.first; i < run.end; i++) {
        Triangle triangle;
        if (stops(shape_mark(part->shape, i), ray->kind) && nf_part_triangle(part, i, &triangle))
            note_hit(ray, meet_triangle(&triangle, ray->from, ray->along));
    }
}

static bool may_stop(const Part *part, RayKind kind) {
    return stops(part->shape->mark, kind) && (kind == RAY_FALL || !is_flat_ground(part) || !part->shape->is_base);
}

// Eyes are never inside a wall, so its sides are enough to stop every ray that would cross its top.
static void meet_part(Ray *ray, const Part *part) {
    if (!may_stop(part, ray->kind)) return;
    if (is_flat_ground(part)) {
        note_hit(ray, meet_floor(part, ray->from, ray->along));
        return;
    }
    if (!has_triangles(part) && part->height == 0) return;
    for (uint32_t side = 0; part->tree.nodes.count == 0 && side < part->ring.count; side++) meet_piece(ray, part, side);
    for (uint32_t at = 0; at < part->tree.nodes.count;) {
        const BoxNode *node = &part->tree.nodes.items[at];
        bool is_reached = reaches(ray, &node->bounds);
        at = is_reached ? at + 1 : node->after;
        if (is_reached && node->item != NONE) meet_piece(ray, part, node->item);
    }
}

static double meet_parts(const PartNode *root, RayKind kind, Vec3 from, Vec3 along) {
    if (!root || (root->is_part && !may_stop((const Part *)root, kind))) return 1;
    Ray ray = {kind, from, along, {slab_of(from.x, along.x), slab_of(from.y, along.y), slab_of(from.z, along.z)}, 1};
    const PartNode *stack[MAX_PART_DEPTH];
    stack[0] = root;
    for (uint32_t depth = 1; depth > 0;) {
        const PartNode *node = stack[--depth];
        if (!reaches(&ray, &node->bounds)) continue;
        if (node->is_part) {
            meet_part(&ray, (const Part *)node);
        } else {
            stack[depth++] = ((const PartBranch *)node)->children[0];
            stack[depth++] = ((const PartBranch *)node)->children[1];
        }
    }
    return ray.nearest;
}

// Whether a wall runs along a line of the grid, at the cell that is `other` along it.
static inline bool is_wall_on_line(const Grid *grid, bool of_x, int64_t line, int64_t other) {
    return of_x ? is_walkable_cell(grid, line - 1, other) != is_walkable_cell(grid, line, other)
                : is_walkable_cell(grid, other, line - 1) != is_walkable_cell(grid, other, line);
}

// A ray that crosses the line at the corner of two cells meets the walls of both.
static inline bool meets_wall_on_line(const Grid *grid, bool of_x, int64_t line, double other) {
    if (other < -1) return false;
    int64_t first = (int64_t)(other + (2 - SEAM)) - 2;
    int64_t last = (int64_t)(other + (2 + SEAM)) - 2;
    return is_wall_on_line(grid, of_x, line, first) || (last != first && is_wall_on_line(grid, of_x, line, last));
}

// A ray in cells, with its axes named so that it crosses lines of constant x.
typedef struct {
    const Grid *grid;
    bool of_x; // those are the grid's own lines of constant x, and not of constant z
    Vec2 start, way;
    int64_t step; // from one line to the next: 1 or -1
} Crossing;

// Passes over the lines that the ray crosses well inside the grid, between two cells that are alike, and returns the
// first other one, or `end`. It walks along the ray in fixed point, and leaves every doubt to the exact test.
static inline int64_t skip_open_lines(Crossing ray, int64_t line, int64_t end) {
    const Grid *grid = ray.grid;
    int64_t last = ray.of_x ? grid->columns : grid->rows;
    uint64_t width = (uint64_t)(ray.of_x ? grid->rows : grid->columns) << FRACTION_BITS;
    double slope = ray.way.z / ray.way.x;
    double other = ray.start.z + slope * ((double)line - ray.start.x);
    if (line == 0 || line == last || !(fabs(slope) + fabs(other) < ONE_CELL / 4)) return line;
    int64_t stop = ray.step > 0 ? (end < last ? end : last) : (end > 0 ? end : 0);
    uint64_t at = (uint64_t)((int64_t)(other * ONE_CELL) + CORNER_MARGIN);
    uint64_t rise = (uint64_t)((int64_t)(slope * ONE_CELL) * ray.step);
    size_t line_stride = ray.of_x ? 1 : grid->columns;
    size_t other_stride = ray.of_x ? grid->columns : 1;
    const uint8_t *walkable = grid->walkable.items;
    const uint8_t *flipped = grid->flipped.count ? grid->flipped.items : walkable;
    for (; line != stop && at < width && (uint32_t)at > 2 * CORNER_MARGIN; line += ray.step, at += rise) {
        size_t cell = (size_t)line * line_stride + (size_t)(at >> FRACTION_BITS) * other_stride;
        if (walkable[cell] != walkable[cell - line_stride] || flipped[cell] != flipped[cell - line_stride]) break;
    }
    return line;
}

// Lowers `nearest` to where the ray meets a wall on the lines that it crosses. `y` and `rise` are in metres.
static inline double meet_lines(Crossing ray, double y, double rise, double nearest) {
    const Grid *grid = ray.grid;
    double last = ray.of_x ? grid->columns : grid->rows;
    if (ray.way.x == 0) return nearest;
    ray.step = ray.way.x > 0 ? 1 : -1;
    double from = clamp(ray.start.x, -1, last + 1);
    double to = clamp(ray.start.x + ray.way.x * nearest + (double)ray.step * END_SLACK, -0.5, last + 0.5);
    int64_t line = ray.step > 0 ? (int64_t)max_of(from, 0) : (int64_t)(min_of(from, last) + 1) - 1;
    line += ray.step > 0 && (double)line < from;
    int64_t end = ray.step > 0 ? (int64_t)(to + 1) : (int64_t)(to + 1) - 1;
    for (; (end - line) * ray.step > 0; line += ray.step) {
        line = skip_open_lines(ray, line, end);
        if (line == end) break;
        double share = ((double)line - ray.start.x) / ray.way.x;
        if (share >= nearest) break;
        if (!meets_wall_on_line(grid, ray.of_x, line, ray.start.z + ray.way.z * share)) continue;
        if (within(y + rise * share - to_metres(grid->y), -1, to_metres(grid->wall_height))) return fabs(share);
    }
    return nearest;
}

static double meet_grid(const Grid *grid, Vec3 from, Vec3 along, double nearest) {
    Vec2 start = scale(sub(ground_of(from), grid->origin), 1 / grid->cell_size);
    Vec2 way = scale(ground_of(along), 1 / grid->cell_size);
    nearest = meet_lines((Crossing){grid, true, start, .way = way}, from.y, along.y, nearest);
    return meet_lines((Crossing){grid, false, {start.z, start.x}, .way = {way.z, way.x}}, from.y, along.y, nearest);
}

static Stretch clip_to_disc(Stretch stretch, Vec2 start, Vec2 way, double radius) {
    double squared = dot(way, way);
    if (squared < 1e-24) return length(start) <= radius ? stretch : (Stretch){1, 0};
    double closest = -dot(start, way) / squared;
    double aside = cross(start, way) * cross(start, way) / squared;
    if (aside > radius * radius) return (Stretch){1, 0};
    double half = sqrt((radius * radius - aside) / squared);
    return (Stretch){max_of(stretch.from, closest - half), min_of(stretch.to, closest + half)};
}

static double meet_obstacle(const Obstacle *obstacle, Vec3 from, Vec3 along) {
    Vec2 way = ground_of(along);
    Stretch stretch = clip((Stretch){0, 1}, slab_of(from.y - obstacle->position.y, along.y), 0, obstacle->height);
    Point corners[NFK_MAX_OBSTACLE_POINTS];
    uint32_t count = nf_obstacle_corners(obstacle, corners);
    if (count == 0)
        stretch = clip_to_disc(stretch, sub(ground_of(from), ground_of(obstacle->position)), way, obstacle->radius);
    for (uint32_t i = 0; i < count; i++) {
        Vec2 edge = metres_of(offset(corners[i], corners[(i + 1) % count]));
        stretch =
            clip(stretch, slab_of(cross(edge, sub(ground_of(from), metres_of(corners[i]))), cross(edge, way)), 0, 1e12);
    }
    return stretch.from <= stretch.to ? stretch.from : 1;
}

double nf_cast_at_parts(const Level *level, RayKind kind, Vec3 from, Vec3 to) {
    Vec3 along = sub3(to, from);
    double share = meet_parts(level->parts.by_place, kind, from, along);
    if (level->grid.walkable.count == 0 || level->grid.wall_height == 0) return share;
    return meet_grid(&level->grid, from, along, share);
}

RayEnd nf_cast_ray(Obstructions obstructions, RayKind kind, Vec3 from, Vec3 to) {
    Vec3 along = sub3(to, from);
    RayEnd end = {nf_cast_at_parts(obstructions.level, kind, from, to), 0, 0};
    if (obstructions.world) end = nf_cast_at_vehicles(obstructions.world, kind, from, to, end);
    if (obstructions.obstacles->count == 0) return end;
    Box box = box_with(box_with(empty_box(), point_of(ground_of(from))), point_of(ground_of(to)));
    for (uint32_t i = 0; i < obstructions.obstacles->count; i++) {
        const Obstacle *obstacle = &obstructions.obstacles->items[i];
        if (!boxes_touch(box, obstacle->box) || !(obstacle->stops & kind) || obstacle->open_to == NFK_ALL_TEAMS)
            continue;
        double share = meet_obstacle(obstacle, from, along);
        if (share < end.share) end = (RayEnd){share, obstacle->id, 0};
    }
    return end;
}

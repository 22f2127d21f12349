// Casts rays for sight and shots.
#include "nav/bake/triangles/shapes.h"
#include "nav/level/parts.h"
#include "nav/query/occluders.h"

#define SEAM 1e-9 // the share by which surfaces overlap, so that no ray slips between two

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

// Eyes are never inside a wall, so its sides are enough to stop every ray that would cross its top.
static void meet_part(Ray *ray, const Part *part) {
    if (!stops(part->shape->mark, ray->kind)) return;
    if (is_flat_ground(part)) {
        if (ray->kind == RAY_FALL || !part->shape->is_base) note_hit(ray, meet_floor(part, ray->from, ray->along));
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

// Lowers `nearest` to where the ray meets a wall on the grid's lines of constant x, or of constant z.
static inline double meet_grid(const Level *level, bool of_x, Vec3 from, Vec3 along, double nearest) {
    const Grid *grid = &level->grid;
    Vec2 start = scale(sub(ground_of(from), grid->origin), 1 / grid->cell_size);
    Vec2 way = scale(ground_of(along), 1 / grid->cell_size);
    if (!of_x) {
        start = (Vec2){start.z, start.x};
        way = (Vec2){way.z, way.x};
    }
    if (way.x == 0) return nearest;
    int64_t last = of_x ? grid->columns : grid->rows;
    int64_t line = (int64_t)(way.x > 0 ? max_of(ceil(start.x), 0) : min_of(floor(start.x), (double)last));
    for (; line >= 0 && line <= last; line += way.x > 0 ? 1 : -1) {
        double share = ((double)line - start.x) / way.x;
        if (share >= nearest) break;
        if (!meets_wall_on_line(grid, of_x, line, start.z + way.z * share)) continue;
        if (within(from.y + along.y * share - to_metres(grid->y), -1, to_metres(grid->wall_height))) return fabs(share);
    }
    return nearest;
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
    double share = level->parts.by_place ? meet_parts(level->parts.by_place, kind, from, along) : 1;
    if (level->grid.walkable.count == 0 || level->grid.wall_height == 0) return share;
    return meet_grid(level, false, from, along, meet_grid(level, true, from, along, share));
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

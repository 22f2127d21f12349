#include "sense/occluders.h"

#define SEAM 1e-9 // the share by which surfaces overlap, so that no ray slips between two
#define DEEPEST 64

// A ray along one axis.
typedef struct {
    double from, inverse; // one over its length along that axis
} Slab;

typedef struct {
    double enter, leave; // shares of the ray
} Stretch;

static Slab slab_of(double from, double along) {
    return (Slab){from, 1 / (fabs(along) > 1e-12 ? along : 1e-12)};
}

static Stretch clip(Stretch stretch, Slab slab, double low, double high) {
    double a = (low - slab.from) * slab.inverse;
    double b = (high - slab.from) * slab.inverse;
    return (Stretch){greater(stretch.enter, lesser(a, b)), lesser(stretch.leave, greater(a, b))};
}

// These return the share at which the ray meets the surface, or a value outside 0 to 1.
static double meet_panel(const Occluder *panel, Vec3 from, Vec3 along) {
    Vec2 start = sub(metres_of(panel->corners[0].at), ground_of(from));
    Vec2 edge = metres_of(offset(panel->corners[0].at, panel->corners[1].at));
    double area = cross(ground_of(along), edge);
    if (area == 0 || !within(cross(start, ground_of(along)) / area, -SEAM, 1 + SEAM)) return -1;
    double share = cross(start, edge) / area;
    double y = from.y + along.y * share;
    return within(y, to_metres(panel->corners[0].y) - 1, to_metres(panel->corners[1].y)) ? share : -1;
}

// Möller and Trumbore, 1997; from either side.
static double meet_triangle(const Occluder *triangle, Vec3 from, Vec3 along) {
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

static double meet_scenery(const Scenery *scenery, Vec3 from, Vec3 along) {
    const Slab slabs[3] = {slab_of(from.x, along.x), slab_of(from.y, along.y), slab_of(from.z, along.z)};
    uint32_t stack[DEEPEST] = {0};
    double nearest = 1;
    for (uint32_t depth = scenery->branches.count > 0; depth > 0;) {
        const Branch *branch = &scenery->branches.items[stack[--depth]];
        Stretch stretch = {0, nearest};
        for (int axis = 0; axis < 3; axis++)
            stretch = clip(stretch, slabs[axis], branch->low[axis], branch->high[axis]);
        if (stretch.enter > stretch.leave) continue;
        for (uint32_t child = 0; branch->count == 0 && child < 2; child++) stack[depth++] = branch->first + child;
        for (uint32_t i = 0; i < branch->count; i++) {
            const Occluder *occluder = &scenery->occluders.items[branch->first + i];
            double share =
                occluder->is_panel ? meet_panel(occluder, from, along) : meet_triangle(occluder, from, along);
            if (share >= 0 && share < nearest) nearest = share;
        }
    }
    return nearest;
}

static double meet_blocker(const Blocker *blocker, Vec3 from, Vec3 along) {
    Vec2 start = sub(ground_of(from), ground_of(blocker->position));
    Vec2 way = ground_of(along);
    double reach = (blocker->length + blocker->width) / 2;
    if (fabs(start.x + way.x / 2) > reach + fabs(way.x / 2) || fabs(start.z + way.z / 2) > reach + fabs(way.z / 2))
        return 1;
    Vec2 facing = blocker->facing;
    Stretch stretch = clip((Stretch){0, 1}, slab_of(from.y - blocker->position.y, along.y), 0, blocker->height);
    stretch = clip(stretch, slab_of(dot(facing, start), dot(facing, way)), -blocker->length / 2, blocker->length / 2);
    stretch = clip(stretch, slab_of(cross(facing, start), cross(facing, way)), -blocker->width / 2, blocker->width / 2);
    return stretch.enter <= stretch.leave ? stretch.enter : 1;
}

RayEnd nf_cast_ray(Obstructions obstructions, RayKind kind, Vec3 from, Vec3 to) {
    Vec3 along = sub3(to, from);
    RayEnd end = {meet_scenery(obstructions.scenery, from, along), 0};
    for (uint32_t i = 0; i < obstructions.blockers->count; i++) {
        const Blocker *blocker = &obstructions.blockers->items[i];
        double share = blocker->stops & kind ? meet_blocker(blocker, from, along) : 1;
        if (share < end.share) end = (RayEnd){share, blocker->id};
    }
    return end;
}

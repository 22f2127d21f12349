// Rays against vehicles. A vehicle does not stop a ray that starts inside it, or hide someone who is inside it.
#include "entity/hull.h"
#include "nav/query/occluders.h"

typedef struct {
    RayKind kind;
    Vec3 from, to;
    RayEnd end;
} VehicleRay;

// Narrows the shares of the way between which a ray is inside a box, by one pair of the box's faces.
static void clip_to_slab(double from, double to, double low, double high, double *enter, double *leave) {
    if (from == to) {
        if (!within(from, low, high)) *leave = -INFINITY;
        return;
    }
    double first = (low - from) / (to - from), second = (high - from) / (to - from);
    *enter = max_of(*enter, min_of(first, second));
    *leave = min_of(*leave, max_of(first, second));
}

static void meet_hull(void *argument, const Hull *hull) {
    VehicleRay *ray = argument;
    Vec3 from = seen_from_hull(hull, ray->from), to = seen_from_hull(hull, ray->to);
    double enter = -INFINITY, leave = INFINITY;
    clip_to_slab(from.x, to.x, -hull->half_length, hull->half_length, &enter, &leave);
    clip_to_slab(from.y, to.y, 0, hull->height, &enter, &leave);
    clip_to_slab(from.z, to.z, -hull->half_width, hull->half_width, &enter, &leave);
    if (enter <= 0 || enter > leave || (ray->kind == RAY_SIGHT && leave >= 1)) return;
    if (enter < ray->end.share || (enter == ray->end.share && hull->vehicle < ray->end.vehicle))
        ray->end = (RayEnd){enter, 0, hull->vehicle};
}

RayEnd nf_cast_at_vehicles(const nfk_world *world, RayKind kind, Vec3 from, Vec3 to, RayEnd end) {
    VehicleRay ray = {kind, from, to, end};
    if (kind != RAY_FALL) nf_visit_hulls(world, (HullSearch){from, mix3(from, to, end.share), 0, 0}, meet_hull, &ray);
    return ray.end;
}

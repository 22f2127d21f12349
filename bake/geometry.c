#include "geometry.h"

#include "navfolk/level.h"
#include "navfolk/world.h"

static nfk_vec3 minus(nfk_vec3 a, nfk_vec3 b) {
    return (nfk_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static nfk_vec3 cross(nfk_vec3 a, nfk_vec3 b) {
    return (nfk_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double dot(nfk_vec3 a, nfk_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static nfk_vec3 snapped(nfk_vec3 point) {
    return (nfk_vec3){on_lattice(point.x), on_lattice(point.y), on_lattice(point.z)};
}

static bool axes_are_mirrored(const nfk_world *world) {
    nfk_vec3 x = nfk_world_to_metres(world, (nfk_vec3){1, 0, 0});
    nfk_vec3 y = nfk_world_to_metres(world, (nfk_vec3){0, 1, 0});
    nfk_vec3 z = nfk_world_to_metres(world, (nfk_vec3){0, 0, 1});
    return dot(cross(x, y), z) < 0;
}

// A mirror turns a triangle over, so two of its corners trade places to keep it facing up.
static void convert_to_metres(const nfk_world *world, Geometry *geometry) {
    int second = axes_are_mirrored(world) ? 2 : 1;
    for (uint32_t i = 0; i < geometry->count; i++) {
        const nfk_vec3 *corners = geometry->triangles[i].corners;
        Triangle metres = {{nfk_world_to_metres(world, corners[0]), nfk_world_to_metres(world, corners[second]),
                            nfk_world_to_metres(world, corners[3 - second])}};
        geometry->triangles[i] = metres;
    }
}

static void find_bounds(Geometry *geometry) {
    nfk_vec3 least = geometry->triangles[0].corners[0];
    nfk_vec3 most = least;
    for (uint32_t i = 0; i < geometry->count; i++) {
        for (int k = 0; k < 3; k++) {
            nfk_vec3 corner = geometry->triangles[i].corners[k];
            least = (nfk_vec3){fmin(least.x, corner.x), fmin(least.y, corner.y), fmin(least.z, corner.z)};
            most = (nfk_vec3){fmax(most.x, corner.x), fmax(most.y, corner.y), fmax(most.z, corner.z)};
        }
    }
    geometry->origin = snapped(least);
    geometry->extent = minus(most, least);
}

// Snapping drops the rounding noise that differs with the origin and the world's units.
static void make_local(Geometry *geometry) {
    for (uint32_t i = 0; i < geometry->count; i++) {
        nfk_vec3 *corners = geometry->triangles[i].corners;
        for (int k = 0; k < 3; k++) corners[k] = minus(snapped(corners[k]), geometry->origin);
    }
}

static void mark_walkable(Geometry *geometry, double slope_cos) {
    const double tolerance = 1e-4; // a ramp built at exactly the limit is walkable
    for (uint32_t i = 0; i < geometry->count; i++) {
        const nfk_vec3 *corners = geometry->triangles[i].corners;
        nfk_vec3 normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
        geometry->walkable[i] = normal.y > (slope_cos - tolerance) * sqrt(dot(normal, normal));
        if (geometry->walkable[i]) geometry->walkable_area += normal.y / 2;
    }
}

nfk_status nf_bake_read_geometry(nfk_world *world, const Settings *settings, Geometry *geometry) {
    uint32_t count = nfk_level_get_triangles(world, NULL, 0);
    *geometry = (Geometry){
        .triangles = calloc(count, sizeof(Triangle)), .walkable = calloc(count, sizeof(bool)), .count = count};
    if (!geometry->triangles || !geometry->walkable) return FAIL_NO_MEMORY(world);
    (void)nfk_level_get_triangles(world, (nfk_vec3 *)geometry->triangles, count);
    convert_to_metres(world, geometry);
    find_bounds(geometry);
    make_local(geometry);
    mark_walkable(geometry, settings->slope_cos);
    return NFK_OK;
}

void nf_bake_free_geometry(Geometry *geometry) {
    free(geometry->triangles);
    free(geometry->walkable);
}

bool nf_bake_triangle_height(const Triangle *triangle, nfk_vec3 point, double *height) {
    const nfk_vec3 *corners = triangle->corners;
    nfk_vec3 a = minus(corners[0], point);
    nfk_vec3 b = minus(corners[1], point);
    nfk_vec3 c = minus(corners[2], point);
    double weights[3] = {cross(b, c).y, cross(c, a).y, cross(a, b).y};
    double total = weights[0] + weights[1] + weights[2];
    double least = -1e-9 * total; // a point on a shared edge belongs to both triangles
    if (total <= 0 || weights[0] < least || weights[1] < least || weights[2] < least) return false;
    *height = corners[0].y + (weights[1] * (b.y - a.y) + weights[2] * (c.y - a.y)) / total;
    return true;
}

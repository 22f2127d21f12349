#include "polygons.h"

#include "navfolk/level.h"
#include "navfolk/world.h"

// A voxel's top is above the surface, by as much as a step at the foot of one. This finds the surface itself.
static double surface_height(const Tile *tile, nfk_vec3 point) {
    double best = point.y - tile->layer;
    double best_gap = tile->settings->climb + 2 * tile->settings->rise + 2 * tile->layer;
    for (size_t i = 0; i < tile->entry_count; i++) {
        uint32_t triangle = tile->entries[i].triangle;
        double height = 0;
        if (!tile->geometry->walkable[triangle]) continue;
        if (!nf_bake_triangle_height(&tile->geometry->triangles[triangle], point, &height)) continue;
        if (fabs(height - point.y) >= best_gap) continue;
        best_gap = fabs(height - point.y);
        best = height;
    }
    return best;
}

// Vertex `index` of a polygon's detail, from the tile's corner. Corners come from whole cells, so they are exact.
static nfk_vec3 tile_point(const Tile *tile, const VoxelPolygon *polygon, size_t index) {
    if (index < polygon->corner_count) {
        const int *corner = polygon->corners[index];
        return (nfk_vec3){corner[0] * tile->settings->cell, corner[1] * tile->layer, corner[2] * tile->settings->cell};
    }
    const float *point = &polygon->detail[3 * index];
    double lift = tile->layer; // Recast raises its detail by a layer
    return (nfk_vec3){on_lattice(point[0]), (double)point[1] - lift, on_lattice(point[2])};
}

static nfk_vec3 world_point(const Tile *tile, nfk_vec3 point) {
    nfk_vec3 local = {tile->corner.x + point.x, tile->corner.y + point.y, tile->corner.z + point.z};
    nfk_vec3 origin = tile->geometry->origin;
    nfk_vec3 metres = {origin.x + local.x, origin.y + surface_height(tile, local), origin.z + local.z};
    return nfk_world_from_metres(tile->world, metres);
}

static bool push_point(List *list, nfk_vec3 point) {
    nfk_vec3 *item = list_push(list, sizeof *item);
    if (item) *item = point;
    return item != NULL;
}

static bool push_count(List *list, size_t count) {
    uint32_t *item = list_push(list, sizeof *item);
    if (item) *item = (uint32_t)count;
    return item != NULL;
}

static bool keep_outline(Polygons *polygons, const VoxelPolygon *polygon, const nfk_vec3 *points) {
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        if (!push_point(&polygons->vertices, points[i])) return false;
    }
    return push_count(&polygons->sizes, polygon->corner_count);
}

static bool keep_detail(Polygons *polygons, const VoxelPolygon *polygon, const nfk_vec3 *points) {
    for (size_t i = 0; i < polygon->triangle_count; i++) {
        for (size_t k = 0; k < 3; k++) {
            if (!push_point(&polygons->detail, points[polygon->triangles[4 * i + k]])) return false;
        }
    }
    return push_count(&polygons->detail_sizes, polygon->triangle_count);
}

bool nf_bake_keep_polygon(void *context, const VoxelPolygon *polygon) {
    const Tile *tile = context;
    nfk_vec3 points[VOXEL_MAX_DETAIL] = {0};
    for (uint32_t i = 0; i < polygon->detail_count; i++) points[i] = world_point(tile, tile_point(tile, polygon, i));
    return keep_outline(tile->polygons, polygon, points) && keep_detail(tile->polygons, polygon, points);
}

nfk_status nf_bake_add_navmesh(nfk_world *world, const Settings *settings, const Polygons *polygons) {
    uint32_t *indices = calloc(polygons->vertices.count, sizeof *indices);
    if (!indices) return FAIL_NO_MEMORY(world);
    for (uint32_t i = 0; i < polygons->vertices.count; i++) indices[i] = i;

    nfk_navmesh_def def = nfk_navmesh_defaults(world);
    def.vertices = polygons->vertices.items;
    def.vertex_count = (uint32_t)polygons->vertices.count;
    def.indices = indices;
    def.polygon_sizes = polygons->sizes.items;
    def.polygon_count = (uint32_t)polygons->sizes.count;
    def.detail = polygons->detail.items;
    def.detail_sizes = polygons->detail_sizes.items;
    def.radius = settings->def.radius;
    def.height = settings->def.height;
    def.step = (settings->climb + 2 * DETAIL_ERROR) * settings->units_per_metre; // either side of a seam may stray
    nfk_status status = nfk_navmesh_add(world, &def);
    free(indices);
    return status;
}

void nf_bake_free_polygons(Polygons *polygons) {
    free(polygons->vertices.items);
    free(polygons->sizes.items);
    free(polygons->detail.items);
    free(polygons->detail_sizes.items);
}

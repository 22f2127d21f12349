#include "level/model.h"

#include "level/sides.h"
#include "navfolk/world.h"

static nfk_status check_counts(const Source *source, size_t vertices, size_t triangles) {
    if (vertices <= NFK_MAX_LEVEL_POINTS && triangles <= NFK_MAX_LEVEL_TRIANGLES) return NFK_OK;
    return FAIL_AT(source, 0, NFK_LIMIT, "a level may have at most %d vertices and %d triangles", NFK_MAX_LEVEL_POINTS,
                   NFK_MAX_LEVEL_TRIANGLES);
}

nfk_status nf_model_mesh_add_point(Mesh *mesh, const Source *source, nfk_vec3 point) {
    TRY(check_counts(source, mesh->points.count + 1, 0));
    return list_append(&mesh->points, &point, 1, sizeof point) ? NFK_OK : FAIL_NO_MEMORY(source);
}

nfk_status nf_model_mesh_add_triangle(Mesh *mesh, const Source *source, Triangle triangle) {
    TRY(check_counts(source, 0, mesh->triangles.count + 1));
    return list_append(&mesh->triangles, &triangle, 1, sizeof triangle) ? NFK_OK : FAIL_NO_MEMORY(source);
}

void nf_model_mesh_free(Mesh *mesh) {
    free(mesh->points.items);
    free(mesh->triangles.items);
    *mesh = (Mesh){0};
}

static nfk_vec3 to_metres(const Placement *placement, nfk_vec3 point) {
    if (placement->z_up) point = (nfk_vec3){point.x, point.z, -point.y};
    if (placement->half_turn) point = (nfk_vec3){-point.x, point.y, -point.z};
    return (nfk_vec3){point.x * placement->scale, point.y * placement->scale, point.z * placement->scale};
}

nfk_status nf_model_place(Model *model, const Mesh *mesh, const Affine *transform, uint16_t surface) {
    if (mesh->triangles.count == 0 || nf_affine_collapses(transform)) return NFK_OK;
    size_t first_vertex = model->vertices.count, first_index = model->indices.count;
    TRY(check_counts(model->source, first_vertex + mesh->points.count, first_index / 3 + mesh->triangles.count));
    const nfk_vec3 *points = mesh->points.items;
    for (size_t i = 0; i < mesh->points.count; i++) {
        nfk_vec3 vertex = nf_affine_apply(transform, points[i]);
        TRY(nf_import_check_vertex(model->source, 0, model->placement, vertex));
        vertex = to_metres(model->placement, vertex);
        if (!list_append(&model->vertices, &vertex, 1, sizeof vertex)) return FAIL_NO_MEMORY(model->source);
    }
    bool is_mirrored = nf_affine_mirrors(transform);
    const Triangle *triangles = mesh->triangles.items;
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        uint32_t *corners = list_append(&model->indices, triangles[i].corners, 3, sizeof *corners);
        uint16_t latest = triangles[i].surface > surface ? triangles[i].surface : surface;
        if (!corners || !list_append(&model->surfaces, &latest, 1, sizeof latest)) return FAIL_NO_MEMORY(model->source);
        if (is_mirrored) turn_over(corners);
    }
    uint32_t *indices = model->indices.items;
    const nfk_vec3 *vertices = model->vertices.items;
    if (!nf_sides_turn_up(mesh, vertices + first_vertex, indices + first_index)) return FAIL_NO_MEMORY(model->source);
    for (size_t i = first_index; i < model->indices.count; i++) indices[i] += (uint32_t)first_vertex;
    return NFK_OK;
}

static bool has_mirrored_axes(const nfk_world *world) {
    nfk_vec3 x = nfk_world_from_metres(world, (nfk_vec3){1, 0, 0});
    nfk_vec3 y = nfk_world_from_metres(world, (nfk_vec3){0, 1, 0});
    nfk_vec3 z = nfk_world_from_metres(world, (nfk_vec3){0, 0, 1});
    return nf_affine_mirrors(&(Affine){{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}}});
}

// A stable counting sort, so that each surface takes one call to the core.
static nfk_status sort_by_surface(Model *model) {
    if (model->placement->surface_count == 0) return NFK_OK;
    uint32_t *ends = model->surface_ends;
    const uint16_t *surfaces = model->surfaces.items;
    const uint32_t *indices = model->indices.items;
    uint32_t *sorted = calloc(model->indices.count, sizeof *sorted);
    if (!sorted) return FAIL_NO_MEMORY(model->source);
    for (size_t i = 0; i < model->surfaces.count; i++) ends[surfaces[i]]++;
    for (uint32_t i = 0, start = 0; i <= model->placement->surface_count; i++) {
        uint32_t count = ends[i];
        ends[i] = start;
        start += count;
    }
    for (size_t i = 0; i < model->surfaces.count; i++)
        memcpy(&sorted[3 * (size_t)ends[surfaces[i]]++], &indices[3 * i], 3 * sizeof *sorted);
    free(model->indices.items);
    model->indices = (List){sorted, model->indices.count, model->indices.count};
    return NFK_OK;
}

nfk_status nf_model_finish(Model *model, nfk_world *world) {
    if (model->indices.count == 0) {
        return FAIL_AT(model->source, 0, NFK_BAD_DATA, "the file has no triangles%s",
                       model->placement->exclude_count ? " besides those that are excluded" : "");
    }
    TRY(sort_by_surface(model));
    nfk_vec3 *vertices = model->vertices.items;
    uint32_t *indices = model->indices.items;
    for (size_t i = 0; i < model->vertices.count; i++) vertices[i] = nfk_world_from_metres(world, vertices[i]);
    if (has_mirrored_axes(world)) {
        for (size_t i = 0; i < model->indices.count; i += 3) turn_over(&indices[i]);
    }
    nfk_part_def def = model->placement->part ? *model->placement->part : nfk_part_defaults(world);
    def.points = vertices;
    def.point_count = (uint32_t)model->vertices.count;
    def.indices = indices;
    def.triangle_count = (uint32_t)(model->indices.count / 3);
    nfk_status status = model->placement->part
                            ? nfk_part_create(world, &def, NULL)
                            : nfk_level_set_triangles(world, vertices, def.point_count, indices, def.triangle_count);
    const uint32_t *ends = model->surface_ends;
    for (uint32_t i = 0; i < model->placement->surface_count && status == NFK_OK; i++)
        status = nfk_level_set_surface(world, ends[i], ends[i + 1] - ends[i], model->placement->surfaces[i].surface);
    return nf_source_blame(model->source, 0, world, status);
}

void nf_model_free(Model *model) {
    free(model->vertices.items);
    free(model->indices.items);
    free(model->surfaces.items);
}

nfk_status nf_import_set_mesh(nfk_world *world, const Source *source, const Mesh *mesh, const Placement *placement) {
    Model model = {.source = source, .placement = placement};
    nfk_status status = nf_model_place(&model, mesh, &AFFINE_IDENTITY, 0);
    if (status == NFK_OK) status = nf_model_finish(&model, world);
    nf_model_free(&model);
    return status;
}

#include "level/model.h"

#include <assimp/cimport.h>

#include "navfolk/world.h"
#include "text/list.h"

// An affine map, in doubles: assimp's own would round to floats at every node.
typedef struct Transform {
    double rows[3][4];
} Transform;

typedef struct Visit {
    const struct aiNode *node;
    Transform parent;
} Visit;

typedef struct Model {
    nfk_world *world;
    const Source *source;
    const Placement *placement;
    const struct aiScene *scene;
    List vertices; // nfk_vec3, in the world's units and axes
    List indices;  // uint32_t
    List visits;   // Visit: the nodes still to come
} Model;

static Transform combine(const Transform *parent, const struct aiMatrix4x4 *m) {
    const double child[4][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}, {0, 0, 0, 1}};
    Transform both = {0};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++) {
            for (int k = 0; k < 4; k++) both.rows[i][j] += parent->rows[i][k] * child[k][j];
        }
    }
    return both;
}

static nfk_vec3 apply(const Transform *transform, struct aiVector3D point) {
    double result[3];
    for (int i = 0; i < 3; i++) {
        const double *row = transform->rows[i];
        result[i] = row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
    }
    return (nfk_vec3){result[0], result[1], result[2]};
}

static nfk_vec3 to_world(const Model *model, nfk_vec3 point) {
    double scale = model->placement->scale;
    if (model->placement->z_up) point = (nfk_vec3){point.x, point.z, -point.y};
    return nfk_world_from_metres(model->world, (nfk_vec3){point.x * scale, point.y * scale, point.z * scale});
}

// A node's transform may mirror a mesh, and so may the world's axes. Either turns its triangles over.
static bool is_mirrored(const Model *model, const Transform *transform) {
    nfk_vec3 axes[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = to_world(model, (nfk_vec3){transform->rows[0][i], transform->rows[1][i], transform->rows[2][i]});
    }
    double volume = axes[0].x * (axes[1].y * axes[2].z - axes[1].z * axes[2].y) +
                    axes[0].y * (axes[1].z * axes[2].x - axes[1].x * axes[2].z) +
                    axes[0].z * (axes[1].x * axes[2].y - axes[1].y * axes[2].x);
    return volume < 0;
}

static nfk_status add_mesh(Model *model, const struct aiMesh *mesh, const Transform *transform) {
    if (model->vertices.count + mesh->mNumVertices > NFK_MAX_LEVEL_POINTS ||
        model->indices.count / 3 + mesh->mNumFaces > NFK_MAX_LEVEL_TRIANGLES) {
        return FAIL_AT(model->source, 0, NFK_LIMIT, "a level may have at most %d vertices and %d triangles",
                       NFK_MAX_LEVEL_POINTS, NFK_MAX_LEVEL_TRIANGLES);
    }
    uint32_t first = (uint32_t)model->vertices.count;
    for (uint32_t i = 0; i < mesh->mNumVertices; i++) {
        nfk_vec3 vertex = apply(transform, mesh->mVertices[i]);
        TRY(nf_import_check_vertex(model->source, 0, model->placement, vertex));
        vertex = to_world(model, vertex);
        if (!list_append(&model->vertices, &vertex, 1, sizeof vertex)) return FAIL_NO_MEMORY(model->source);
    }
    int second = is_mirrored(model, transform) ? 2 : 1;
    for (uint32_t i = 0; i < mesh->mNumFaces; i++) {
        if (mesh->mFaces[i].mNumIndices != 3) continue; // a point or a line
        const unsigned *corners = mesh->mFaces[i].mIndices;
        uint32_t triangle[3] = {first + corners[0], first + corners[second], first + corners[3 - second]};
        if (!list_append(&model->indices, triangle, 3, sizeof *triangle)) return FAIL_NO_MEMORY(model->source);
    }
    return NFK_OK;
}

static nfk_status add_node(Model *model, Visit visit) {
    Transform transform = combine(&visit.parent, &visit.node->mTransformation);
    for (uint32_t i = 0; i < visit.node->mNumMeshes; i++) {
        TRY(add_mesh(model, model->scene->mMeshes[visit.node->mMeshes[i]], &transform));
    }
    for (uint32_t i = visit.node->mNumChildren; i > 0; i--) {
        Visit child = {visit.node->mChildren[i - 1], transform};
        if (!list_append(&model->visits, &child, 1, sizeof child)) return FAIL_NO_MEMORY(model->source);
    }
    return NFK_OK;
}

static nfk_status set_level(Model *model) {
    const Transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    if (model->scene->mRootNode) TRY(add_node(model, (Visit){model->scene->mRootNode, identity}));
    while (model->visits.count > 0) TRY(add_node(model, ((Visit *)model->visits.items)[--model->visits.count]));
    if (model->indices.count == 0) return FAIL_AT(model->source, 0, NFK_BAD_DATA, "the file has no triangles");
    nfk_status status = nfk_level_set_triangles(model->world, model->vertices.items, (uint32_t)model->vertices.count,
                                                model->indices.items, (uint32_t)(model->indices.count / 3));
    return nf_source_blame(model->source, 0, model->world, status);
}

nfk_status nf_import_model(nfk_world *world, const Source *source, const Placement *placement,
                           const struct aiScene *scene) {
    if (!scene) return FAIL_AT(source, 0, NFK_BAD_DATA, "%s", aiGetErrorString());
    Model model = {.world = world, .source = source, .placement = placement, .scene = scene};
    nfk_status status = set_level(&model);
    free(model.vertices.items);
    free(model.indices.items);
    free(model.visits.items);
    aiReleaseImport(scene);
    return status;
}

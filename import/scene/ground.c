#include "scene/ground.h"

#include <math.h>

#include "navfolk/query.h"
#include "navfolk/world.h"

typedef struct BakedSize {
    double radius, height;
    nfk_query *query;
} BakedSize;

// A flat level's navmesh serves any height.
static nfk_query *find_query(const Scene *scene, const nfk_agent_def *agent) {
    const BakedSize *sizes = scene->sizes.items;
    for (size_t i = 0; i < scene->sizes.count; i++) {
        if (sizes[i].radius == agent->radius && (!scene->is_3d || sizes[i].height == agent->height)) {
            return sizes[i].query;
        }
    }
    return NULL;
}

nfk_status nf_scene_bake_for(Scene *scene, Field cause, const nfk_agent_def *agent) {
    if (find_query(scene, agent)) return NFK_OK;
    if (scene->sizes.count == NFK_MAX_NAVMESHES) {
        return FAIL_AT(scene->source, cause.line, NFK_LIMIT, "a scene may have at most %d sizes of agent",
                       NFK_MAX_NAVMESHES);
    }
    nfk_bake_def bake = scene->bake;
    nfk_query_def query = nfk_query_defaults(scene->world);
    bake.radius = query.radius = agent->radius;
    bake.height = query.height = agent->height;
    TRY(nf_scene_blame(scene, cause, nfk_bake(scene->world, &bake)));

    BakedSize size = {agent->radius, agent->height, NULL};
    TRY(nf_scene_blame(scene, cause, nfk_query_create(scene->world, &query, &size.query)));
    if (list_append(&scene->sizes, &size, 1, sizeof size)) return NFK_OK;
    nfk_query_destroy(size.query);
    return FAIL_NO_MEMORY(scene->source);
}

static bool find_height(const Scene *scene, nfk_query *query, double x, double z, double *height) {
    nfk_vec3 ground = {0};
    if (nfk_query_height(query, nfk_world_from_metres(scene->world, (nfk_vec3){x, 0, z}), &ground) != NFK_OK) {
        return false;
    }
    *height = nfk_world_to_metres(scene->world, ground).y;
    return true;
}

// In metres. A point beside a wall has no navmesh above or below it, so it takes the height of the ground that it can
// snap to. With none in reach it stays at 0, and whoever uses it finds it off the mesh.
static double ground_height(const Scene *scene, nfk_query *query, nfk_vec3 point, double reach) {
    static const double compass[][2] = {{1, 0},     {0, 1},      {-1, 0},      {0, -1},
                                        {0.7, 0.7}, {-0.7, 0.7}, {-0.7, -0.7}, {0.7, -0.7}};
    const int rings = 4;
    double height = 0;
    if (find_height(scene, query, point.x, point.z, &height)) return height;
    for (int ring = 1; ring <= rings; ring++) {
        double away = reach * ring / rings;
        for (size_t i = 0; i < COUNT_OF(compass); i++) {
            if (find_height(scene, query, point.x + away * compass[i][0], point.z + away * compass[i][1], &height)) {
                return height;
            }
        }
    }
    return 0;
}

nfk_status nf_scene_read_place(Scene *scene, Field field, const nfk_agent_def *agent, nfk_vec3 *place) {
    TRY(nf_field_require(field));
    nfk_vec3 point = {0};
    bool has_height = false;
    TRY(nf_field_point(field, &point, &has_height));
    if (!has_height && scene->is_3d) {
        TRY(nf_scene_bake_for(scene, field, agent));
        point.y = ground_height(scene, find_query(scene, agent), point, fmax(1, agent->radius / scene->metre));
    } else if (!has_height) {
        point.y = scene->ground;
    }
    *place = nfk_world_from_metres(scene->world, point);
    return NFK_OK;
}

void nf_scene_free_sizes(Scene *scene) {
    BakedSize *sizes = scene->sizes.items;
    for (size_t i = 0; i < scene->sizes.count; i++) nfk_query_destroy(sizes[i].query);
    free(sizes);
}

// The section `obstacles`.
#include <math.h>

#include "navfolk/obstacle.h"
#include "navfolk/world.h"
#include "scene/ground.h"
#include "scene/places.h"
#include "scene/traits.h"

#define LEAST_SIDE 0.001 // metres

static nfk_status read_side(const Scene *scene, Field obstacle, const char *key, double *side) {
    return nf_scene_read_length(scene, nf_field_get(obstacle, key), LEAST_SIDE, NFK_MAX_OBSTACLE_SIZE, side);
}

// The shape is told by which of its keys are there.
static nfk_status read_shape(Field obstacle, uint32_t *shape) {
    static const struct {
        const char *key;
        uint32_t shape;
    } keys[] = {{"length", NFK_SHAPE_BOX},
                {"width", NFK_SHAPE_BOX},
                {"radius", NFK_SHAPE_CYLINDER},
                {"polygon", NFK_SHAPE_POLYGON}};
    const char *first = NULL;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Field field = nf_field_get(obstacle, keys[i].key);
        if (!field.node) continue;
        if (first && *shape != keys[i].shape) {
            return FAIL_FIELD(field, "an obstacle has one shape, so \"%s\" cannot go with \"%s\"", keys[i].key, first);
        }
        first = keys[i].key;
        *shape = keys[i].shape;
    }
    return NFK_OK;
}

// Without `at`, the points are where they lie in the level, and it stands on the ground at their middle.
static nfk_status read_corners(Scene *scene, Field obstacle, List *points, nfk_obstacle_def *def) {
    Field polygon = nf_field_get(obstacle, "polygon");
    TRY(nf_scene_read_polygon(scene, polygon, points));
    if (points->count > NFK_MAX_OBSTACLE_POINTS) {
        return FAIL_FIELD(polygon, "an obstacle may have at most %d points", NFK_MAX_OBSTACLE_POINTS);
    }
    def->point_count = (uint32_t)points->count;
    memcpy(def->points, points->items, points->count * sizeof(nfk_vec3));
    if (nf_field_get(obstacle, "at").node) return NFK_OK;
    nfk_vec3 middle = {0};
    for (const nfk_vec3 *p = def->points; p < def->points + def->point_count; p++) {
        middle = (nfk_vec3){middle.x + p->x / def->point_count, middle.y + p->y / def->point_count,
                            middle.z + p->z / def->point_count};
    }
    for (nfk_vec3 *p = def->points; p < def->points + def->point_count; p++) {
        *p = (nfk_vec3){p->x - middle.x, p->y - middle.y, p->z - middle.z};
    }
    def->position = middle;
    return nf_scene_has_heights(polygon) ? NFK_OK : nf_scene_drop_landmark(scene, polygon, &def->position);
}

static nfk_status read_blocking(Field obstacle, nfk_obstacle_def *def) {
    TRY(nf_scene_read_teams(nf_field_get(obstacle, "open_to"), &def->open_to));
    TRY(nf_field_flag(nf_field_get(obstacle, "blocks_walking"), &def->blocks_walking));
    TRY(nf_field_flag(nf_field_get(obstacle, "blocks_sight"), &def->blocks_sight));
    return nf_field_flag(nf_field_get(obstacle, "blocks_shots"), &def->blocks_shots);
}

static nfk_status read_obstacle(Scene *scene, Field obstacle, List *points, nfk_obstacle_def *def) {
    static const char *const keys[] = {"name",         "at",           "facing", "length",  "width",
                                       "radius",       "polygon",      "height", "open_to", "blocks_walking",
                                       "blocks_sight", "blocks_shots", NULL};
    Field at = nf_field_get(obstacle, "at");
    *def = nfk_obstacle_defaults(scene->world);
    TRY(nf_field_record(obstacle, keys, NULL));
    TRY(nf_field_name(nf_field_get(obstacle, "name"), &def->name));
    TRY(read_shape(obstacle, &def->shape));
    if (def->shape == NFK_SHAPE_POLYGON) TRY(read_corners(scene, obstacle, points, def));
    if (def->shape != NFK_SHAPE_POLYGON || at.node) TRY(nf_scene_read_landmark(scene, at, &def->position));
    TRY(nf_scene_read_direction(scene, nf_field_get(obstacle, "facing"), &def->facing));
    TRY(read_side(scene, obstacle, "length", &def->length));
    TRY(read_side(scene, obstacle, "width", &def->width));
    TRY(read_side(scene, obstacle, "radius", &def->radius));
    TRY(read_side(scene, obstacle, "height", &def->height));
    return read_blocking(obstacle, def);
}

// Of a circle round its position that holds it.
static double outer_radius(const nfk_obstacle_def *def) {
    if (def->shape == NFK_SHAPE_CYLINDER) return def->radius;
    if (def->shape == NFK_SHAPE_BOX) return hypot(def->length, def->width) / 2;
    double radius = 0;
    for (const nfk_vec3 *p = def->points; p < def->points + def->point_count; p++)
        radius = fmax(radius, hypot(hypot(p->x, p->y), p->z));
    return radius;
}

static nfk_status create_obstacle(Scene *scene, Field obstacle, const nfk_obstacle_def *def) {
    if (nfk_obstacle_find(scene->world, def->name).id) {
        return FAIL_FIELD(nf_field_get(obstacle, "name"), "duplicate obstacle name \"%s\"", def->name);
    }
    Place place = {PLACE_OBSTACLE, obstacle.line, def->name, def->position, outer_radius(def), def->height};
    TRY(nf_scene_note_place(scene, place));
    return nf_scene_blame(scene, obstacle, nfk_obstacle_create(scene->world, def, NULL));
}

// All are read before any is made, since one would cut away the ground that another finds its height by.
nfk_status nf_scene_read_obstacles(Scene *scene, Field obstacles) {
    TRY(nf_field_list(obstacles));
    uint32_t count = nf_field_count(obstacles);
    if (count > NFK_MAX_OBSTACLES) {
        return FAIL_AT(scene->source, obstacles.line, NFK_LIMIT, "a scene may have at most %d obstacles",
                       NFK_MAX_OBSTACLES);
    }
    List points = {0};
    nfk_obstacle_def *defs = calloc(count + 1, sizeof *defs);
    nfk_status status = defs ? NFK_OK : FAIL_NO_MEMORY(scene->source);
    for (uint32_t i = 0; i < count && status == NFK_OK; i++) {
        status = read_obstacle(scene, nf_field_item(obstacles, i, "an obstacle"), &points, &defs[i]);
    }
    for (uint32_t i = 0; i < count && status == NFK_OK; i++) {
        status = create_obstacle(scene, nf_field_item(obstacles, i, "an obstacle"), &defs[i]);
    }
    free(points.items);
    free(defs);
    return status;
}

#include "scene/map.h"

#include <math.h>

#include "navfolk/world.h"
#include "tiled/gather.h"
#include "tiled/level.h"
#include "tiled/outline.h"

#define PI 3.14159265358979323846

typedef struct Placed {
    const Layer *layer;
    const Object *object;
    const Object *namesake; // another of the same name, or null
} Placed;

typedef struct SceneMap {
    char *path;
    Source source;
    TiledLevel level;
    List objects;   // Placed, in order of id
    Lookup by_name; // to Placed
    List outline;   // Pair: of the object last asked for
} SceneMap;

static int compare_ids(const void *a, const void *b) {
    int32_t first = ((const Placed *)a)->object->id, second = ((const Placed *)b)->object->id;
    return (first > second) - (first < second);
}

static bool list_objects(SceneMap *map) {
    for (size_t i = 0; i < map->level.map.layers.count; i++) {
        const Layer *layer = layer_at(&map->level.map, i);
        for (size_t j = 0; j < layer->objects.count; j++) {
            Placed placed = {.layer = layer, .object = &layer->objects.items[j]};
            if (!list_append(&map->objects, &placed, 1, sizeof placed)) return false;
        }
    }
    Placed *objects = map->objects.items;
    if (objects) qsort(objects, map->objects.count, sizeof *objects, compare_ids);
    for (size_t i = 0; objects && i < map->objects.count; i++) {
        if (!objects[i].object->name[0]) continue;
        LookupEntry *entry = nf_lookup_enter(&map->by_name, objects[i].object->name);
        if (!entry) return false;
        if (entry->value) objects[i].namesake = ((const Placed *)entry->value)->object;
        entry->value = &objects[i];
    }
    return true;
}

nfk_status nf_scene_load_map(Scene *scene, Field level, const Placement *placement) {
    Field file = nf_field_get(level, "file");
    SceneMap *map = scene->map = calloc(1, sizeof *map);
    if (map) map->path = nf_source_resolve(scene->source, file.node->text);
    if (!map || !map->path) return FAIL_NO_MEMORY(scene->source);
    map->source = nf_source_other(scene->source, map->path);
    map->level.placement = *placement;
    nfk_status status = nf_source_read(&map->source, NFK_MAX_FILE_BYTES);
    if (status == NFK_OK) status = nf_tiled_read(&map->source, &map->level.map);
    if (status != NFK_OK) return FAIL_AT(scene->source, file.line, status, "%s", scene->source->error->message);
    if (!list_objects(map)) return FAIL_NO_MEMORY(scene->source);
    return nf_tiled_build(scene->world, &map->level, level);
}

void nf_scene_free_map(Scene *scene) {
    SceneMap *map = scene->map;
    if (!map) return;
    nf_tiled_level_free(&map->level);
    nf_lookup_free(&map->by_name);
    free(map->objects.items);
    free(map->outline.items);
    free(map->source.owned);
    free(map->path);
    free(map);
}

bool nf_scene_is_object(const Scene *scene, Field field) {
    return scene->map && nf_field_is(field, NODE_TEXT);
}

static nfk_status find_by_id(const SceneMap *map, Field field, const Placed **placed) {
    Object wanted = {0};
    TRY(nf_field_integer(field, 1, INT32_MAX, &wanted.id));
    Placed key = {.object = &wanted};
    *placed =
        map->objects.items ? bsearch(&key, map->objects.items, map->objects.count, sizeof key, compare_ids) : NULL;
    return *placed ? NFK_OK : FAIL_FIELD(field, "the map has no object with the id %d", wanted.id);
}

static nfk_status find_by_name(const SceneMap *map, Field field, const Placed **placed) {
    const void *found = NULL;
    TRY(nf_field_reference(field, &map->by_name, "object", &found));
    *placed = found;
    if (!*placed || !(*placed)->namesake) return NFK_OK;
    return FAIL_FIELD(field, "the map's objects %d and %d are both named \"%s\"; rename one, or give its id instead",
                      (*placed)->namesake->id, (*placed)->object->id, field.node->text);
}

// Leaves its outline in the map's.
static nfk_status trace_object(SceneMap *map, Field field, const Object **object) {
    const Placed *placed = NULL;
    TRY(nf_field_is_number(field) ? find_by_id(map, field, &placed) : find_by_name(map, field, &placed));
    if (!placed || !nf_tiled_outline_object(&map->level.map, placed->layer, placed->object, &map->outline)) {
        return FAIL_NO_MEMORY(field.source);
    }
    *object = placed->object;
    return NFK_OK;
}

// The centre of its area or, if it has none, of its corners.
static Pair middle_of(const Pair *points, size_t count, double area) {
    Pair first = points[0], sum = {0};
    for (size_t i = 1; i < count; i++) {
        Pair before = points[i - 1], here = points[i];
        double weight = area != 0 ? nf_tiled_area((Pair[]){first, before, here}, 3) / (3 * area) : 0.5 / (double)count;
        sum.x += weight * (before.x + here.x - 2 * first.x);
        sum.y += weight * (before.y + here.y - 2 * first.y);
    }
    return (Pair){first.x + sum.x, first.y + sum.y};
}

nfk_status nf_scene_read_object_place(const Scene *scene, Field field, nfk_vec3 *place, double *radius) {
    SceneMap *map = scene->map;
    const Object *object = NULL;
    TRY(trace_object(map, field, &object));
    const Pair *points = map->outline.items;
    size_t count = is_closed(object) ? map->outline.count : 1;
    double area = nf_tiled_area(points, count);
    if (fabs(area) < 1e-9) area = 0;
    *place = nfk_world_from_metres(scene->world, nf_tiled_metres(&map->level, middle_of(points, count, area)));
    Pair cell = nf_tiled_cell_size(&map->level);
    if (radius && area != 0) *radius = sqrt(fabs(area) * cell.x * cell.y / PI) * scene->metre;
    return NFK_OK;
}

nfk_status nf_scene_read_object_outline(const Scene *scene, Field field, List *points) {
    SceneMap *map = scene->map;
    const Object *object = NULL;
    TRY(trace_object(map, field, &object));
    return nf_tiled_to_world(&map->level, scene->world, map->outline.items, map->outline.count, points);
}

typedef struct Visit {
    const Scene *scene;
    SelectionVisitor *visit;
    void *context;
    List points; // nfk_vec3
} Visit;

static nfk_status visit_polygon(void *context, const Pair *places, size_t count, Field origin) {
    (void)origin;
    Visit *visit = context;
    TRY(nf_tiled_to_world(&visit->scene->map->level, visit->scene->world, places, count, &visit->points));
    return visit->visit(visit->context, visit->points.items, (uint32_t)count);
}

static nfk_status visit_selected(Visit *visit, Field select, Cover *cover) {
    const TiledLevel *level = &visit->scene->map->level;
    Selector selector;
    TRY(nf_selector_read(&level->map, select, NULL, &selector));
    selector.shapes = SHAPES_IGNORED;
    TRY(nf_cover_start(cover, &level->map));
    TRY(nf_tiled_gather(&selector, level->lids, cover));
    TRY(nf_cover_box_cells(cover));
    return nf_cover_each_polygon(cover, visit_polygon, visit);
}

nfk_status nf_scene_each_selected(const Scene *scene, Field select, SelectionVisitor *visit, void *context) {
    if (!scene->map) return FAIL_FIELD(select, "%s needs a level that is a Tiled map", select.name);
    Visit visiting = {.scene = scene, .visit = visit, .context = context};
    Cover cover = {0};
    nfk_status status = visit_selected(&visiting, select, &cover);
    nf_cover_free(&cover);
    free(visiting.points.items);
    return status;
}

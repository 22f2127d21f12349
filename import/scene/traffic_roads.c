// The roads, rails, tiles and junctions that a scene draws, and the changes that it makes to them later.
#include <stdio.h>

#include "navfolk/world.h"
#include "scene/traffic.h"
#include "scratch.h"

#define MADE_UP_SIZE 24

typedef struct Plan {
    Scene *scene;
    nfk_road_def *roads;
    char (*made_up)[MADE_UP_SIZE];
    nfk_junction_def *junctions;
    List points;  // nfk_vec3: those of every road, in order
    Lookup names; // to the Field's Node of each road
} Plan;

static nfk_status read_style(const Scene *scene, Field entry, nfk_road_def *road) {
    int32_t lanes = 1;
    TRY(nf_field_integer(nf_field_get(entry, "lanes"), 1, NFK_MAX_ROAD_LANES, &lanes));
    road->lanes = (uint32_t)lanes;
    TRY(nf_scene_read_speed(scene, nf_field_get(entry, "speed"), &road->speed));
    return nf_field_flag(nf_field_get(entry, "pavements"), &road->pavements);
}

// Its points are appended to `all_points`.
static nfk_status read_road(const Scene *scene, Field entry, List *all_points, nfk_road_def *road) {
    static const char *const keys[] = {"name", "points", "speed", "curved", "one_way", NULL};
    static const char *const road_keys[] = {"lanes", "pavements", "priority", NULL};
    Field points = nf_field_get(entry, "points");
    size_t before = all_points->count;
    TRY(nf_field_record(entry, keys, road->rail ? NULL : road_keys));
    TRY(nf_field_name(nf_field_get(entry, "name"), &road->name));
    TRY(read_style(scene, entry, road));
    TRY(nf_field_flag(nf_field_get(entry, "curved"), &road->curved));
    TRY(nf_field_flag(nf_field_get(entry, "one_way"), &road->one_way));
    TRY(nf_field_integer(nf_field_get(entry, "priority"), -1000, 1000, &road->priority));
    TRY(nf_scene_read_points(scene, points, all_points));
    road->point_count = (uint32_t)(all_points->count - before);
    return NFK_OK;
}

static nfk_status add_road(Plan *plan, Field entry, nfk_road_def *road) {
    TRY(read_road(plan->scene, entry, &plan->points, road));
    TRY(nf_field_require(nf_field_get(entry, "points")));
    LookupEntry *known = nf_lookup_enter(&plan->names, road->name);
    if (!known) return FAIL_NO_MEMORY(entry.source);
    if (known->value)
        return FAIL_FIELD(entry, "duplicate name \"%s\"; the first is on line %u", road->name,
                          ((const Node *)known->value)->line);
    known->value = entry.node;
    return NFK_OK;
}

static nfk_status read_junction(const Scene *scene, Field entry, nfk_junction_def *junction) {
    static const char *const keys[] = {"name", "at", "control", "crosswalks", "green", "offset", "radius", NULL};
    static const char *const controls[] = {"auto", "signals", "give_way", "stop", "roundabout", NULL};
    uint32_t crosswalks = 1;
    TRY(nf_field_record(entry, keys, NULL));
    TRY(nf_field_name(nf_field_get(entry, "name"), &junction->name));
    TRY(nf_field_require(nf_field_get(entry, "at")));
    TRY(nf_scene_read_road_point(scene, nf_field_get(entry, "at"), &junction->position));
    TRY(nf_field_choice(nf_field_get(entry, "control"), controls, &junction->control));
    TRY(nf_field_flag(nf_field_get(entry, "crosswalks"), &crosswalks));
    junction->no_crosswalks = !crosswalks;
    TRY(nf_field_number(nf_field_get(entry, "green"), 1, 3600, &junction->green));
    TRY(nf_field_number(nf_field_get(entry, "offset"), -1e9, 1e9, &junction->offset));
    return nf_scene_read_length(scene, nf_field_get(entry, "radius"), 10, 500, &junction->radius);
}

static nfk_status read_tiles(const Scene *scene, Field tiles, nfk_roads_def *def) {
    static const char *const keys[] = {"map", "size", "lanes", "speed", "pavements", NULL};
    if (!tiles.node) return NFK_OK;
    TRY(nf_field_record(tiles, keys, NULL));
    TRY(nf_field_require(nf_field_get(tiles, "map")));
    TRY(nf_field_text(nf_field_get(tiles, "map"), &def->tiles));
    TRY(nf_scene_read_length(scene, nf_field_get(tiles, "size"), 20, NFK_MAX_TURN_LENGTH, &def->tile_size));
    nfk_road_def style = {0};
    TRY(read_style(scene, tiles, &style));
    def->tile_speed = style.speed;
    def->tile_lanes = style.lanes;
    def->tile_pavements = style.pavements;
    return NFK_OK;
}

// The line of what the core's message is about: the road that it names, or else the junctions or the tiles.
static Field field_at_fault(const Plan *plan, Field traffic, nfk_status status) {
    const char *message = nfk_world_error(plan->scene->world), *open = strchr(message, '"');
    char name[NFK_MAX_NAME + 1] = "";
    if (open) (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(open + 1, "\""), open + 1);
    const Node *road = nf_lookup_find(&plan->names, name);
    Field field = nf_field_get(traffic, status == NFK_NOT_FOUND ? "junctions" : "tiles");
    if (road) field.line = road->line;
    return field;
}

static nfk_status read_plan(Plan *plan, Field traffic) {
    Field roads = nf_field_get(traffic, "roads"), rails = nf_field_get(traffic, "rails"),
          junctions = nf_field_get(traffic, "junctions");
    nfk_roads_def def = nfk_roads_defaults();
    def.roads = plan->roads;
    def.road_count = nf_field_count(roads) + nf_field_count(rails);
    def.junctions = plan->junctions;
    def.junction_count = nf_field_count(junctions);
    for (uint32_t i = 0; i < def.road_count; i++) {
        bool is_rail = i >= nf_field_count(roads);
        uint32_t index = is_rail ? i - nf_field_count(roads) : i;
        (void)snprintf(plan->made_up[i], MADE_UP_SIZE, "%s%u", is_rail ? "rail" : "road", index + 1);
        plan->roads[i] = (nfk_road_def){.name = plan->made_up[i], .rail = is_rail};
        TRY(add_road(plan, nf_field_item(is_rail ? rails : roads, index, is_rail ? "a rail" : "a road"),
                     &plan->roads[i]));
    }
    for (uint32_t i = 0, used = 0; i < def.road_count && plan->points.items; used += plan->roads[i++].point_count) {
        plan->roads[i].points = (const nfk_vec3 *)plan->points.items + used;
    }
    for (uint32_t i = 0; i < def.junction_count; i++)
        TRY(read_junction(plan->scene, nf_field_item(junctions, i, "a junction"), &plan->junctions[i]));
    TRY(read_tiles(plan->scene, nf_field_get(traffic, "tiles"), &def));
    TRY(nf_field_flag(nf_field_get(traffic, "left_hand"), &def.left_hand));
    nfk_status status = nfk_roads_set(plan->scene->world, &def);
    return status == NFK_OK ? NFK_OK : nf_scene_blame(plan->scene, field_at_fault(plan, traffic, status), status);
}

nfk_status nf_scene_read_roads(Scene *scene, Field traffic) {
    Field roads = nf_field_get(traffic, "roads"), rails = nf_field_get(traffic, "rails"),
          junctions = nf_field_get(traffic, "junctions");
    TRY(nf_field_list(roads));
    TRY(nf_field_list(rails));
    TRY(nf_field_list(junctions));
    size_t count = (size_t)nf_field_count(roads) + nf_field_count(rails) + 1;
    Plan plan = {
        .scene = scene,
        .roads = calloc(count, sizeof *plan.roads),
        .made_up = calloc(count, sizeof *plan.made_up),
        .junctions = calloc((size_t)nf_field_count(junctions) + 1, sizeof *plan.junctions),
    };
    nfk_status status =
        plan.roads && plan.made_up && plan.junctions ? read_plan(&plan, traffic) : FAIL_NO_MEMORY(scene->source);
    nf_lookup_free(&plan.names);
    free(plan.points.items);
    free(plan.junctions);
    free(plan.made_up);
    free(plan.roads);
    return status;
}

// Each change is also made at once in a world that has only the roads, so that a mistake shows as the scene loads.
typedef struct {
    Scene *scene, trial;
    double time;
    List points;
} Changes;

static nfk_status change_road(Changes *changes, Field entry, bool is_rail) {
    nfk_road_def road = {.rail = is_rail};
    changes->points.count = 0;
    TRY(read_road(changes->scene, entry, &changes->points, &road));
    road.points = changes->points.items;
    TRY(nf_scene_blame(&changes->trial, entry, nfk_road_set(changes->trial.world, &road, sizeof road)));
    return nf_scene_blame(changes->scene, entry,
                          nfk_road_set_at(changes->scene->world, changes->time, &road, sizeof road));
}

static nfk_status change_junction(Changes *changes, Field entry) {
    nfk_junction_def junction = {0};
    TRY(read_junction(changes->scene, entry, &junction));
    TRY(nf_scene_blame(&changes->trial, entry, nfk_junction_set(changes->trial.world, &junction, sizeof junction)));
    return nf_scene_blame(changes->scene, entry,
                          nfk_junction_set_at(changes->scene->world, changes->time, &junction, sizeof junction));
}

static nfk_status remove_road(Changes *changes, Field field) {
    const char *name = NULL;
    TRY(nf_field_name(field, &name));
    TRY(nf_scene_blame(&changes->trial, field, nfk_road_remove(changes->trial.world, name)));
    return nf_scene_blame(changes->scene, field, nfk_road_remove_at(changes->scene->world, changes->time, name));
}

static nfk_status read_change(Changes *changes, Field entry) {
    static const char *const keys[] = {"time", "road", "rail", "junction", "remove", NULL};
    TRY(nf_field_record(entry, keys, NULL));
    Field time = nf_field_get(entry, "time"), road = nf_field_get(entry, "road"), rail = nf_field_get(entry, "rail"),
          junction = nf_field_get(entry, "junction"), removed = nf_field_get(entry, "remove");
    double before = changes->time;
    TRY(nf_field_require(time));
    TRY(nf_field_number(time, 0, 1e9, &changes->time));
    if (changes->time < before) return FAIL_FIELD(time, "changes must be listed in order of time");
    if (!!road.node + !!rail.node + !!junction.node + !!removed.node != 1)
        return FAIL_FIELD(entry, "a change needs exactly one of road, rail, junction and remove");
    if (junction.node) return change_junction(changes, junction);
    return removed.node ? remove_road(changes, removed)
                        : change_road(changes, rail.node ? rail : road, rail.node != NULL);
}

nfk_status nf_scene_read_road_changes(Scene *scene, Field traffic) {
    Field list = nf_field_get(traffic, "changes");
    TRY(nf_field_list(list));
    if (nf_field_count(list) == 0) return NFK_OK;
    Changes changes = {scene, *scene, .time = 0};
    TRY(nf_import_create_scratch(scene->world, scene->source, &changes.trial.world));
    nfk_status status = nf_scene_read_roads(&changes.trial, traffic);
    for (uint32_t i = 0; i < nf_field_count(list) && status == NFK_OK; i++)
        status = read_change(&changes, nf_field_item(list, i, "a change"));
    nfk_world_destroy(changes.trial.world);
    free(changes.points.items);
    return status;
}

#include "scene/traffic.h"

#include <stdio.h>

#include "sumo/sumo.h"
#include "text/number.h"

nfk_status nf_scene_read_road_point(const Scene *scene, Field field, nfk_vec3 *point) {
    uint32_t count = nf_field_count(field);
    if (!field.node || field.node->type != NODE_LIST || count < 2 || count > 3)
        return nf_field_point(field, point, NULL);
    double numbers[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        TRY(nf_field_number(nf_field_item(field, i, "a coordinate"), -NFK_MAX_ROAD_COORDINATE, NFK_MAX_ROAD_COORDINATE,
                            &numbers[i]));
    }
    *point =
        nfk_world_from_metres(scene->world, (nfk_vec3){numbers[0], count == 3 ? numbers[1] : 0, numbers[count - 1]});
    return NFK_OK;
}

nfk_status nf_scene_read_points(const Scene *scene, Field list, List *points) {
    TRY(nf_field_list(list));
    for (uint32_t i = 0; i < nf_field_count(list); i++) {
        nfk_vec3 point = {0};
        TRY(nf_scene_read_road_point(scene, nf_field_item(list, i, "a point"), &point));
        if (!list_append(points, &point, 1, sizeof point)) return FAIL_NO_MEMORY(list.source);
    }
    return NFK_OK;
}

nfk_status nf_scene_read_speed(const Scene *scene, Field field, double *speed) {
    double metres = 0;
    TRY(nf_field_speed(field, &metres));
    if (field.node && metres <= 0) return FAIL_FIELD(field, "speed must be above 0");
    if (field.node) *speed = metres * scene->metre;
    return NFK_OK;
}

typedef nfk_status SumoReader(Sumo *sumo, const char *path);

// A message about a file that cannot be read also says where the scene names it.
static nfk_status read_file(Sumo *sumo, Field field, SumoReader *read) {
    const char *name = NULL;
    TRY(nf_field_text(field, &name));
    char *path = nf_source_resolve(field.source, name);
    if (!path) return FAIL_NO_MEMORY(field.source);
    nf_source_announce(field.source, path);
    nfk_status status = read(sumo, path);
    free(path);
    return status == NFK_IO ? FAIL_AT(field.source, field.line, status, "%s", sumo->scene->error->message) : status;
}

// One file, or a list of them.
static nfk_status read_files(Sumo *sumo, Field files, SumoReader *read) {
    if (files.node && files.node->type == NODE_TEXT) return read_file(sumo, files, read);
    TRY(nf_field_list(files));
    for (uint32_t i = 0; i < nf_field_count(files); i++) TRY(read_file(sumo, nf_field_item(files, i, "a file"), read));
    return NFK_OK;
}

static nfk_status read_network(Scene *scene, Sumo *sumo, Field traffic) {
    static const char *const drawn[] = {"roads", "rails", "tiles", "junctions", "left_hand", "changes"};
    Field network = nf_field_get(traffic, "network"), additional = nf_field_get(traffic, "additional");
    if (!network.node) {
        if (nf_field_count(additional)) return FAIL_FIELD(additional, "additional files need a SUMO network");
        TRY(nf_scene_read_roads(scene, traffic));
        return nf_scene_read_road_changes(scene, traffic);
    }
    for (size_t i = 0; i < COUNT_OF(drawn); i++) {
        Field field = nf_field_get(traffic, drawn[i]);
        if (field.node) return FAIL_FIELD(field, "traffic may have a network or %s, but not both", drawn[i]);
    }
    int32_t cars = 0;
    TRY(nf_field_integer(nf_field_get(traffic, "cars"), 0, NFK_MAX_VEHICLES, &cars));
    sumo->has_roaming_cars = cars > 0;
    TRY(read_file(sumo, network, nf_sumo_read_network));
    TRY(read_files(sumo, additional, nf_sumo_read_programs));
    return read_file(sumo, network, nf_sumo_build);
}

static nfk_status read_begin(Field field, double *seconds) {
    const char *text = NULL;
    if (nf_field_is(field, NODE_TEXT)) TRY(nf_field_text(field, &text));
    if (!text || !strchr(text, ':')) return nf_field_number(field, 0, SUMO_SECONDS, seconds);
    if (nf_clock_parse(text, seconds) && *seconds >= 0 && *seconds <= SUMO_SECONDS) return NFK_OK;
    return FAIL_FIELD(field, "begin must be seconds, h:m:s or d:h:m:s, not \"%.60s\"", text);
}

// Roaming cars keep to the largest part of a network in which every road leads to every other.
static void warn_of_small_loop(const Scene *scene, Field cars) {
    uint32_t roamed = 0, total = 0;
    nfk_lane_info info;
    for (uint32_t lane = 0; nfk_lane_get_points(scene->world, lane, NULL, 0) &&
                            nfk_lane_get_info(scene->world, lane, &info, sizeof info) == NFK_OK;
         lane++) {
        total += info.type == NFK_LANE_ROAD && info.users & NFK_USER_CAR;
        roamed += info.type == NFK_LANE_ROAD && info.is_roamed;
    }
    if (4 * roamed >= total) return;
    nf_source_warn(scene->source, cars.line,
                   "cars roam on only %u of %u lanes, since the others lead off the map or have no way in", roamed,
                   total);
}

// Each of these agents walks to the nearest pavement, and roams as a pedestrian of its own name.
static nfk_status read_joining(Scene *scene, Field list) {
    TRY(nf_field_list(list));
    for (uint32_t i = 0; i < nf_field_count(list); i++) {
        Field field = nf_field_item(list, i, "an agent's name");
        nfk_vehicle_def def = nfk_vehicle_defaults(scene->world, NFK_VEHICLE_PEDESTRIAN);
        TRY(nf_field_require(field));
        TRY(nf_field_name(field, &def.name));
        def.body = nfk_agent_find(scene->world, def.name);
        if (!def.body.id) return FAIL_FIELD(field, "there is no agent \"%s\"", def.name);
        TRY(nf_scene_blame(scene, field, nfk_vehicle_create(scene->world, &def, NULL)));
    }
    return NFK_OK;
}

static nfk_status read_section(Scene *scene, Sumo *sumo, Field traffic) {
    TRY(read_begin(nf_field_get(traffic, "begin"), &sumo->begin));
    TRY(read_network(scene, sumo, traffic));
    if (nfk_roads_are_changing(scene->world))
        return FAIL_FIELD(traffic, "vehicles are still using the roads that these replace");
    TRY(nf_scene_read_vehicles(scene, traffic));
    TRY(read_joining(scene, nf_field_get(traffic, "joining")));
    if (sumo->has_roaming_cars) warn_of_small_loop(scene, nf_field_get(traffic, "cars"));
    TRY(read_files(sumo, nf_field_get(traffic, "additional"), nf_sumo_read_demand));
    TRY(read_files(sumo, nf_field_get(traffic, "trips"), nf_sumo_read_demand));
    TRY(nf_sumo_create_vehicles(sumo));
    size_t size = strlen(sumo->unmodelled);
    if (size == 0) return NFK_OK;
    sumo->unmodelled[size - 1] = '\0'; // in place of the last comma
    nf_source_warn(scene->source, 0, "not modelled from its SUMO files: %s", sumo->unmodelled + 1);
    return nf_scene_blame(scene, traffic,
                          nfk_blob_set(scene->world, NFK_UNMODELLED_TAG, sumo->unmodelled + 1, (uint32_t)size - 1));
}

nfk_status nf_scene_read_traffic(Scene *scene, Field traffic) {
    static const char *const keys[] = {"roads",      "rails", "tiles",  "junctions", "left_hand",   "network",
                                       "additional", "trips", "begin",  "cars",      "pedestrians", "vehicles",
                                       "trains",     "ships", "planes", "joining",   "changes",     NULL};
    TRY(nf_field_record(traffic, keys, NULL));
    if (nf_field_count(traffic) == 0) return NFK_OK;
    nfk_world_def def;
    TRY(nf_scene_blame(scene, traffic, nfk_world_get_def(scene->world, &def, sizeof def)));
    Sumo sumo = {.world = scene->world, .scene = scene->source, .metre = scene->metre, .draws = def.seed};
    nfk_status status = read_section(scene, &sumo, traffic);
    nf_sumo_free(&sumo);
    return status;
}

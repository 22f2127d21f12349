// The vehicles that a scene lists or counts.
#include <stdio.h>

#include "navfolk/world.h"
#include "scene/traffic.h"

typedef struct Fleet {
    Scene *scene;
    Lookup names;       // to the Node of each that the scene gives
    List points;        // nfk_vec3
    List waits, untils; // double
    List handles;       // nfk_vehicle, of each of `vehicles`
} Fleet;

static nfk_status read_traits(const Scene *scene, Field entry, nfk_vehicle_def *def) {
    TRY(nf_scene_read_speed(scene, nf_field_get(entry, "speed"), &def->speed));
    TRY(nf_scene_read_length(scene, nf_field_get(entry, "length"), 0.01, NFK_MAX_VEHICLE_SIZE, &def->length));
    TRY(nf_scene_read_length(scene, nf_field_get(entry, "width"), 0.01, NFK_MAX_VEHICLE_SIZE, &def->width));
    TRY(nf_scene_read_length(scene, nf_field_get(entry, "height"), 0.01, NFK_MAX_VEHICLE_SIZE, &def->height));
    TRY(nf_scene_read_length(scene, nf_field_get(entry, "acceleration"), 0.01, NFK_MAX_SPEED, &def->acceleration));
    TRY(nf_scene_read_length(scene, nf_field_get(entry, "braking"), 0.01, NFK_MAX_SPEED, &def->braking));
    TRY(nf_field_angle(nf_field_get(entry, "heel"), 0, 80, &def->tilt));
    return nf_field_angle(nf_field_get(entry, "bank"), 0, 80, &def->tilt);
}

static nfk_status read_job(const Scene *scene, Field entry, nfk_vehicle_def *def) {
    Field at = nf_field_get(entry, "at");
    uint32_t circuit = 0;
    TRY(nf_field_flag(nf_field_get(entry, "circuit"), &circuit));
    TRY(nf_field_number(nf_field_get(entry, "depart"), 0, 1e9, &def->depart));
    TRY(nf_scene_read_road_point(scene, at, &def->position));
    def->placed = at.node != NULL;
    TRY(nf_field_flag(nf_field_get(entry, "emergency"), &def->emergency));
    TRY(nf_field_speed(nf_field_get(entry, "start_speed"), &def->start_speed));
    def->start_speed *= scene->metre;
    Field facing = nf_field_get(entry, "facing"), goal = nf_field_get(entry, "goal"),
          pursue = nf_field_get(entry, "pursue");
    if (facing.node && !at.node) return FAIL_FIELD(facing, "a vehicle with a facing needs `at`");
    TRY(nf_scene_read_road_point(scene, facing, &def->facing));
    if ((goal.node != NULL) + (pursue.node != NULL) + (nf_field_get(entry, "checkpoints").node != NULL) > 1)
        return FAIL_FIELD(goal.node ? goal : pursue, "a vehicle may have only one of checkpoints, goal and pursue");
    if (goal.node) def->job = NFK_JOB_GOAL;
    if (nf_field_get(entry, "checkpoints").node) def->job = circuit ? NFK_JOB_CIRCUIT : NFK_JOB_SHUTTLE;
    return NFK_OK;
}

// A point, or a record of one and how long to stand there.
static nfk_status read_checkpoint(Fleet *fleet, Field entry, bool may_wait) {
    static const char *const keys[] = {"to", "wait", "until", NULL};
    Field to = entry;
    nfk_vec3 point = {0};
    double wait = 0, until = 0;
    if (may_wait && entry.node && entry.node->type == NODE_MAP) {
        TRY(nf_field_record(entry, keys, NULL));
        to = nf_field_get(entry, "to");
        if (!to.node) return FAIL_FIELD(entry, "a checkpoint needs `to`");
        TRY(nf_field_number(nf_field_get(entry, "wait"), 0, 1e9, &wait));
        TRY(nf_field_number(nf_field_get(entry, "until"), 0, 1e9, &until));
    }
    TRY(nf_scene_read_road_point(fleet->scene, to, &point));
    bool has_room = list_append(&fleet->points, &point, 1, sizeof point) &&
                    list_append(&fleet->waits, &wait, 1, sizeof wait) &&
                    list_append(&fleet->untils, &until, 1, sizeof until);
    return has_room ? NFK_OK : FAIL_NO_MEMORY(entry.source);
}

static nfk_status read_points(Fleet *fleet, Field list, Field goal, nfk_vehicle_def *def) {
    bool may_wait = def->type <= NFK_VEHICLE_TRAIN && !goal.node;
    fleet->points.count = fleet->waits.count = fleet->untils.count = 0;
    TRY(nf_field_list(list));
    if (goal.node) TRY(read_checkpoint(fleet, goal, false));
    for (uint32_t i = 0; i < nf_field_count(list); i++)
        TRY(read_checkpoint(fleet, nf_field_item(list, i, "a point"), may_wait));
    def->points = fleet->points.items;
    def->point_count = (uint32_t)fleet->points.count;
    def->waits = may_wait ? fleet->waits.items : NULL;
    def->wait_until = may_wait ? fleet->untils.items : NULL;
    return NFK_OK;
}

// A count, or a list of lengths.
static nfk_status read_wagons(const Scene *scene, Field wagons, double lengths[NFK_MAX_WAGONS], nfk_vehicle_def *def) {
    int32_t count = 0;
    if (!wagons.node || wagons.node->type != NODE_LIST) {
        TRY(nf_field_integer(wagons, 0, NFK_MAX_WAGONS, &count));
        def->wagon_count = (uint32_t)count;
        return NFK_OK;
    }
    def->wagon_count = nf_field_count(wagons);
    def->wagon_lengths = lengths;
    if (def->wagon_count > NFK_MAX_WAGONS)
        return FAIL_FIELD(wagons, "a train may have at most %d wagons", NFK_MAX_WAGONS);
    for (uint32_t i = 0; i < def->wagon_count; i++) {
        TRY(nf_scene_read_length(scene, nf_field_item(wagons, i, "a wagon's length"), 1, NFK_MAX_VEHICLE_SIZE,
                                 &lengths[i]));
    }
    return NFK_OK;
}

static nfk_status read_name(Fleet *fleet, Field name, nfk_vehicle_def *def) {
    if (!name.node) return NFK_OK;
    TRY(nf_field_name(name, &def->name));
    LookupEntry *entry = nf_lookup_enter(&fleet->names, def->name);
    if (!entry) return FAIL_NO_MEMORY(name.source);
    if (entry->value)
        return FAIL_FIELD(name, "duplicate name \"%s\"; the first is on line %u", def->name,
                          ((const Node *)entry->value)->line);
    if (nfk_agent_find(fleet->scene->world, def->name).id)
        return FAIL_FIELD(name, "duplicate name \"%s\"; an agent has it", def->name);
    entry->value = name.node;
    return NFK_OK;
}

// The seventh car is "car7", or "car7-2" if the scene has given that name to another.
static void make_up_name(const Fleet *fleet, const char *stem, uint32_t index, char *name, size_t size) {
    (void)snprintf(name, size, "%s%u", stem, index + 1);
    for (uint32_t attempt = 2; nf_lookup_find(&fleet->names, name); attempt++) {
        (void)snprintf(name, size, "%s%u-%u", stem, index + 1, attempt);
    }
}

typedef struct Group {
    const char *key, *noun, *stem;
    uint32_t type;
    const char *keys[10]; // the first holds its points
} Group;

static nfk_status read_vehicle(Fleet *fleet, const Group *group, Field entry, uint32_t index) {
    static const char *const keys[] = {"name", "speed", "length", "width", "height", "acceleration", "braking", NULL};
    Scene *scene = fleet->scene;
    nfk_vehicle_def def = nfk_vehicle_defaults(scene->world, group->type);
    double wagon_lengths[NFK_MAX_WAGONS];
    char made_up[48];
    TRY(nf_field_record(entry, keys, group->keys));
    make_up_name(fleet, group->stem, index, made_up, sizeof made_up);
    def.name = made_up;
    TRY(read_name(fleet, nf_field_get(entry, "name"), &def));
    TRY(read_traits(scene, entry, &def));
    TRY(read_job(scene, entry, &def));
    TRY(read_wagons(scene, nf_field_get(entry, "wagons"), wagon_lengths, &def));
    TRY(read_points(fleet, nf_field_get(entry, group->keys[0]), nf_field_get(entry, "goal"), &def));
    nfk_vehicle vehicle;
    TRY(nf_scene_blame(scene, entry, nfk_vehicle_create(scene->world, &def, &vehicle)));
    return list_append(&fleet->handles, &vehicle, 1, sizeof vehicle) ? NFK_OK : FAIL_NO_MEMORY(entry.source);
}

// People differ in pace, so that they do not walk in step.
static nfk_status read_roamers(Fleet *fleet, Field field, uint32_t type) {
    nfk_world *world = fleet->scene->world;
    int32_t count = 0;
    TRY(nf_field_integer(field, 0, NFK_MAX_VEHICLES, &count));
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        char name[48];
        nfk_vehicle_def def = nfk_vehicle_defaults(world, type);
        make_up_name(fleet, nfk_vehicle_type_name(type), i, name, sizeof name);
        def.name = name;
        if (type == NFK_VEHICLE_PEDESTRIAN) def.speed *= 0.85 + 0.3 * (i * 7 % 16) / 15;
        TRY(nf_scene_blame(fleet->scene, field, nfk_vehicle_create(world, &def, NULL)));
    }
    return NFK_OK;
}

// This comes last, since a car may pursue one that is listed after it.
static nfk_status read_quarry(Scene *scene, Field field, nfk_vehicle car) {
    const char *name = NULL;
    if (!field.node) return NFK_OK;
    TRY(nf_field_name(field, &name));
    nfk_vehicle vehicle = nfk_vehicle_find(scene->world, name);
    nfk_agent agent = nfk_agent_find(scene->world, name);
    if (!vehicle.id && !agent.id) return FAIL_FIELD(field, "there is no vehicle or agent \"%s\" to pursue", name);
    return nf_scene_blame(scene, field,
                          vehicle.id ? nfk_vehicle_pursue(scene->world, car, vehicle)
                                     : nfk_vehicle_pursue_agent(scene->world, car, agent));
}

static nfk_status read_fleet(Fleet *fleet, Field traffic) {
    static const Group groups[] = {
        {"vehicles",
         "a vehicle",
         "vehicle",
         NFK_VEHICLE_CAR,
         {"checkpoints", "at", "circuit", "depart", "goal", "pursue", "facing", "start_speed", "emergency"}},
        {"trains", "a train", "train", NFK_VEHICLE_TRAIN, {"checkpoints", "wagons"}},
        {"ships", "a ship", "ship", NFK_VEHICLE_SHIP, {"trajectory", "heel", "start_speed"}},
        {"planes", "a plane", "plane", NFK_VEHICLE_PLANE, {"trajectory", "bank", "start_speed"}},
    };
    for (const Group *group = groups; group < groups + COUNT_OF(groups); group++) {
        Field list = nf_field_get(traffic, group->key);
        TRY(nf_field_list(list));
        for (uint32_t i = 0; i < nf_field_count(list); i++)
            TRY(read_vehicle(fleet, group, nf_field_item(list, i, group->noun), i));
    }
    TRY(read_roamers(fleet, nf_field_get(traffic, "cars"), NFK_VEHICLE_CAR));
    TRY(read_roamers(fleet, nf_field_get(traffic, "pedestrians"), NFK_VEHICLE_PEDESTRIAN));
    Field cars = nf_field_get(traffic, "vehicles");
    const nfk_vehicle *handles = fleet->handles.items;
    for (uint32_t i = 0; i < nf_field_count(cars); i++)
        TRY(read_quarry(fleet->scene, nf_field_get(nf_field_item(cars, i, "a vehicle"), "pursue"), handles[i]));
    return NFK_OK;
}

nfk_status nf_scene_read_vehicles(Scene *scene, Field traffic) {
    Fleet fleet = {.scene = scene};
    nfk_status status = read_fleet(&fleet, traffic);
    nf_lookup_free(&fleet.names);
    free(fleet.points.items);
    free(fleet.waits.items);
    free(fleet.untils.items);
    free(fleet.handles.items);
    return status;
}

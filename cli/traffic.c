#include "traffic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "number.h"

#define LEAST_MARK 1.3 // pixels: the radius that a vehicle or lamp gets, however small it is

static Body row_of(const Stage *stage, nfk_vehicle vehicle, const nfk_vehicle_info *info,
                   const nfk_vehicle_pose *pose) {
    double units = stage->def.units_per_metre;
    nfk_vec3 facing = nfk_world_to_metres(stage->world, pose->facing);
    return (Body){
        .id = vehicle.id,
        .name = nfk_vehicle_name(stage->world, vehicle),
        .type = nfk_vehicle_type_name(info->type),
        .state = nfk_wait_name(info->wait),
        .is_vehicle = true,
        .in_trouble = info->wait == NFK_WAIT_NO_ROUTE,
        .position = nfk_world_to_metres(stage->world, pose->position),
        .facing_x = facing.x * units, // a direction has no unit, so the scaling is undone
        .facing_z = facing.z * units,
        .speed = pose->speed / units,
        .length = pose->length / units,
        .width = pose->width / units,
        .pitch = pose->pitch * 180 / M_PI,
        .roll = pose->roll * 180 / M_PI,
    };
}

// Returns the id of its body, or 0.
static uint32_t add_vehicle(Bodies *bodies, const Stage *stage, nfk_vehicle vehicle) {
    nfk_vehicle_info info;
    nfk_vehicle_pose poses[1 + NFK_MAX_WAGONS];
    stage_require(stage, nfk_vehicle_get_info(stage->world, vehicle, &info, sizeof info));
    stage_require(stage, nfk_vehicle_get_poses(stage->world, &vehicle, 1, poses, sizeof *poses));
    stage_require(stage, nfk_vehicle_get_wagons(stage->world, vehicle, 0, poses + 1, NFK_MAX_WAGONS, sizeof *poses));
    for (uint32_t part = 0; part <= info.wagon_count && info.wait != NFK_WAIT_DEAD; part++) {
        bodies->items = make_room(bodies->items, bodies->count, &bodies->capacity, sizeof *bodies->items);
        bodies->items[bodies->count] = row_of(stage, vehicle, &info, &poses[part]);
        bodies->items[bodies->count++].wagon = part;
    }
    return info.body.id;
}

static int compare_ids(const void *a, const void *b) {
    const uint32_t *first = a, *second = b;
    return (*first > *second) - (*first < *second);
}

void traffic_add_bodies(Bodies *bodies, const Stage *stage) {
    uint32_t count = nfk_vehicle_list(stage->world, NULL, 0), walker_count = 0;
    nfk_vehicle *vehicles = allocate(count, sizeof *vehicles);
    uint32_t *walkers = allocate(count + 1, sizeof *walkers);
    nfk_vehicle_list(stage->world, vehicles, count);
    for (uint32_t i = 0; i < count; i++) {
        walkers[walker_count] = add_vehicle(bodies, stage, vehicles[i]);
        walker_count += walkers[walker_count] != 0;
    }
    qsort(walkers, walker_count, sizeof *walkers, compare_ids);
    size_t kept = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        const Body *body = &bodies->items[i];
        if (body->is_vehicle || !bsearch(&body->id, walkers, walker_count, sizeof *walkers, compare_ids))
            bodies->items[kept++] = *body;
    }
    bodies->count = kept;
    free(walkers);
    free(vehicles);
}

bool traffic_describe_event(json_t *object, const Stage *stage, const nfk_event *event) {
    char label[LABEL_SIZE];
    if (event->type == NFK_EVENT_SIGNAL) {
        const char *lights = "";
        stage_require(stage, nfk_signal_get(stage->world, event->index, NULL, &lights));
        set_text(object, "who", name_or_label(nfk_signal_name(stage->world, event->index), event->index, label));
        set_text(object, "lights", lights);
        return true;
    }
    if (event->type == NFK_EVENT_ROADS_CHANGED) {
        set_text(object, "who", "roads");
        if (event->cause != NFK_CAUSE_NONE) set_text(object, "cause", nfk_cause_name(event->cause));
        return true;
    }
    if (!event->vehicle.id) return false;
    set_text(object, "who", name_or_label(nfk_vehicle_name(stage->world, event->vehicle), event->vehicle.id, label));
    if (event->cause != NFK_CAUSE_NONE) {
        nfk_vehicle_info info;
        stage_require(stage, nfk_vehicle_get_info(stage->world, event->vehicle, &info, sizeof info));
        set_text(object, "cause", nfk_cause_name(event->cause));
        set_text(object, "road", info.road);
    }
    if (event->type == NFK_EVENT_CHECKPOINT) set_value(object, "index", json_integer(event->index));
    const char *role = event->type == NFK_EVENT_STUCK ? "for" : "with";
    nfk_vehicle other = event->other_vehicle;
    if (event->other.id)
        set_text(object, role, name_or_label(nfk_agent_name(stage->world, event->other), event->other.id, label));
    if (other.id) set_text(object, role, name_or_label(nfk_vehicle_name(stage->world, other), other.id, label));
    return true;
}

size_t traffic_count(const Bodies *bodies) {
    size_t count = 0;
    for (size_t i = 0; i < bodies->count; i++) count += bodies->items[i].is_vehicle;
    return count;
}

bool traffic_write_census(const Bodies *bodies, char *text, size_t size) {
    static const char *const types[] = {"agent", "car", "pedestrian", "train", "ship", "plane"};
    if (traffic_count(bodies) == 0) return false;
    text[0] = '\0';
    for (size_t type = 0; type < COUNT_OF(types); type++) {
        size_t count = 0, used = strlen(text);
        for (size_t i = 0; i < bodies->count; i++)
            count += !bodies->items[i].wagon && strcmp(bodies->items[i].type, types[type]) == 0;
        if (count)
            snprintf(text + used, size - used, "%s%zu %s%s", used ? ", " : "", count, types[type], plural(count));
    }
    return true;
}

// Roads cover each other by height, and whatever is on them covers all.
static void draw_layer(Canvas *canvas, const View *view, const nfk_drawing *drawing, uint32_t layer) {
    for (uint32_t i = 0; i < drawing->triangle_count; i++) {
        const nfk_triangle *triangle = &drawing->triangles[i];
        if (triangle->layer != layer) continue;
        Spot a = view_world_spot(view, triangle->a), b = view_world_spot(view, triangle->b),
             c = view_world_spot(view, triangle->c);
        if (layer != NFK_DRAW_ROADS) a.height = b.height = c.height = a.height + 3;
        canvas_triangle(canvas, a, b, c, (Surface){.colour = triangle->colour, .layer = LAYER_NAVMESH, .margin = -0.5});
        if (layer == NFK_DRAW_VEHICLES && hypot(a.x - b.x, a.y - b.y) < 2 * LEAST_MARK) {
            canvas_disc(canvas, mix_spots(a, b, 0.5), LEAST_MARK, triangle->colour);
        }
    }
    for (uint32_t i = 0; i < drawing->line_count; i++) {
        const nfk_line *line = &drawing->lines[i];
        if (line->layer != layer) continue;
        canvas_line(canvas, view_world_spot(view, line->a), view_world_spot(view, line->b), 0.7, line->colour);
    }
}

void traffic_draw(Canvas *canvas, const View *view, const nfk_drawing *drawing) {
    static const uint32_t layers[] = {NFK_DRAW_ROADS, NFK_DRAW_CLAIMS, NFK_DRAW_SIGNALS, NFK_DRAW_VEHICLES};
    for (size_t i = 0; i < COUNT_OF(layers); i++) draw_layer(canvas, view, drawing, layers[i]);
}

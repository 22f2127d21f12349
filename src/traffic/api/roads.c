// The API for a network that is drawn as centre lines and tiles, and for changing one of its roads or junctions.
#include <stdio.h>
#include <string.h>

#include "base/tasks.h"
#include "traffic/api/checks.h"
#include "traffic/layout/layout.h"

// Metres.
#define TILE_SIZE 40
#define MIN_TILE_SIZE 20
#define ROUNDABOUT_RADIUS 18
#define MIN_ROUNDABOUT 10

void nfk_roads_def_init(nfk_roads_def *def, uint32_t size) {
    nfk_roads_def whole = {0};
    INIT_DEF(def, size, whole);
}

static nfk_status take_street(nfk_world *world, const nfk_road_def *def, Street *street) {
    TRY(nf_check_range(nf_error_of(world), "lanes", def->lanes, 0, NFK_MAX_ROAD_LANES));
    *street = (Street){
        .lanes = def->lanes && !def->rail ? def->lanes : 1,
        .priority = def->priority < INT32_MAX ? def->priority : INT32_MAX - 1, // the highest is a roundabout's
        .one_way = def->one_way != 0,
        .pavements = def->pavements && !def->rail,
        .rail = def->rail != 0,
    };
    return nf_take_length_or_default(world, "speed", def->speed, def->rail ? RAIL_SPEED : TOWN_SPEED, NFK_MAX_SPEED,
                                     &street->speed);
}

// A curved road passes each point in the direction halfway between those to its neighbours. A loop closes smoothly.
static Vec2 direction_at(const Polyline *line, uint32_t index) {
    const Vec3 *points = line->items;
    uint32_t last = line->count - 1;
    bool is_end = index == 0 || index == last, is_loop = ground_distance(points[0], points[last]) < 1;
    Vec2 in = heading(points[index > 0 ? index - 1 : last - 1], points[index > 0 ? index : last]);
    Vec2 out = heading(points[index < last ? index : 0], points[index < last ? index + 1 : 1]);
    if (is_end && !is_loop) return index == 0 ? out : in;
    return unit_or(add(in, out), out);
}

static bool draw_curve(const Memory *memory, const Polyline *line, Polyline *curve) {
    curve->count = 0;
    for (uint32_t i = 0; i + 1 < line->count; i++) {
        Vec3 points[CURVE_POINTS];
        nf_curve(line->items[i], direction_at(line, i), line->items[i + 1], direction_at(line, i + 1), points);
        if (!ARRAY_APPEND(memory, curve, points, CURVE_POINTS - (i + 2 < line->count))) return false;
    }
    return true;
}

static nfk_status take_road(nfk_world *world, Layout *layout, const nfk_road_def *def, uint32_t index) {
    char made_up[32];
    Street street;
    (void)snprintf(made_up, sizeof made_up, "road%u", index + 1);
    const char *name = def->name ? def->name : made_up;
    TRY(nf_check_name(nf_error_of(world), "a road's name", name));
    TRY(take_street(world, def, &street));
    TRY(nf_check_range(nf_error_of(world), "the number of a road's points", def->point_count, 0, NFK_MAX_ROAD_POINTS));
    TRY(nf_take_road_points(world, "a road's point", def->points, def->point_count, &layout->points));
    if (def->curved && !draw_curve(nf_memory_of(world), &layout->points, &layout->shifted))
        return FAIL_NO_MEMORY(nf_error_of(world));
    const Polyline *line = def->curved ? &layout->shifted : &layout->points;
    return nf_layout_street(layout, name, street, line->items, line->count);
}

static nfk_status take_junction(nfk_world *world, Layout *layout, nfk_junction_def rule) {
    if (rule.name) TRY(nf_check_name(nf_error_of(world), "a junction's name", rule.name));
    TRY(nf_check_range(nf_error_of(world), "control", rule.control, 0, NFK_CONTROL_ROUNDABOUT));
    if (rule.green != 0) TRY(nf_check_range(nf_error_of(world), "green", rule.green, 1, MAX_SECONDS));
    TRY(nf_check_range(nf_error_of(world), "offset", rule.offset, -MAX_SECONDS, MAX_SECONDS));
    TRY(nf_take_road_point(nf_api(world), "a junction's position", rule.position, &rule.position));
    TRY(nf_take_length_or_default(world, "radius", rule.radius, ROUNDABOUT_RADIUS, NFK_MAX_TURN_LENGTH, &rule.radius));
    TRY(nf_check_range(nf_error_of(world), "a roundabout's radius in metres", rule.radius, MIN_ROUNDABOUT,
                       NFK_MAX_TURN_LENGTH));
    return nf_layout_keep_junction(layout, &rule);
}

static nfk_status take_tiles(nfk_world *world, Layout *layout, const nfk_roads_def *def) {
    Street style;
    double size;
    nfk_road_def road = {.lanes = def->tile_lanes, .speed = def->tile_speed, .pavements = def->tile_pavements};
    TRY(take_street(world, &road, &style));
    TRY(nf_take_length_or_default(world, "tile_size", def->tile_size, TILE_SIZE, NFK_MAX_TURN_LENGTH, &size));
    TRY(nf_check_range(nf_error_of(world), "tile_size in metres", size, MIN_TILE_SIZE, NFK_MAX_TURN_LENGTH));
    return nf_layout_tiles(layout, def->tiles, size, style);
}

static nfk_status lay_out(nfk_world *world, Layout *layout, const nfk_roads_def *def) {
    if (def->road_count) REQUIRE_GIVEN(nf_error_of(world), def->roads);
    if (def->junction_count) REQUIRE_GIVEN(nf_error_of(world), def->junctions);
    TRY(CHECK_STRIDE(nf_error_of(world), def->roads, def->road_stride));
    TRY(CHECK_STRIDE(nf_error_of(world), def->junctions, def->junction_stride));
    layout->result.network.left_hand = def->left_hand != 0;
    for (uint32_t i = 0; i < def->road_count; i++) TRY(take_road(world, layout, &def->roads[i], i));
    if (def->tiles) TRY(take_tiles(world, layout, def));
    TRY(nf_layout_keep_streets(layout));
    TRY(nf_layout_meet(layout));
    for (uint32_t i = 0; i < def->junction_count; i++) TRY(take_junction(world, layout, def->junctions[i]));
    TRY(nf_layout_lanes(layout));
    return nf_adopt_network(world, &layout->result);
}

nfk_status nfk_roads_set(nfk_world *world, const nfk_roads_def *def) {
    REQUIRE_WORLD(world);
    nfk_roads_def whole = nfk_roads_defaults();
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    Layout layout = {
        .error = nf_error_of(world), .sketch.memory = nf_memory_of(world), .result.memory = nf_memory_of(world)};
    fenv_t hosts = enter_standard_math();
    nfk_status status = lay_out(world, &layout, &whole);
    leave_standard_math(&hosts);
    nf_layout_free(&layout);
    return status;
}

// At most one of the three is set.
typedef struct {
    const nfk_road_def *road;
    const char *removed;
    const nfk_junction_def *junction;
} PlanChange;

static uint32_t find_planned(const Network *network, const char *name) {
    for (uint32_t i = 0; name && i < network->plan.roads.count; i++) {
        if (strcmp(&network->texts.items[network->plan.roads.items[i].name], name) == 0) return i;
    }
    return NONE;
}

// A new road's name is the first of "road1", "road2" ... that is free, counting from its place in the list.
static nfk_status add_road(nfk_world *world, Layout *layout, const Network *network, const nfk_road_def *def) {
    char name[32];
    uint32_t index = network->plan.roads.count;
    do (void)snprintf(name, sizeof name, "road%u", ++index);
    while (find_planned(network, name) != NONE);
    return take_road(world, layout, def, index - 1);
}

static nfk_status lay_changed_streets(nfk_world *world, Layout *layout, const Network *network, PlanChange change) {
    const Plan *plan = &network->plan;
    uint32_t changed = find_planned(network, change.road ? change.road->name : change.removed);
    if (change.removed && changed == NONE)
        return FAIL(nf_error_of(world), NFK_NOT_FOUND, "there is no road \"%s\"", change.removed);
    for (uint32_t i = 0; i < plan->roads.count; i++) {
        const PlannedRoad *road = &plan->roads.items[i];
        Street street = nf_planned_street(road);
        if (i == changed && (!change.road || change.road->point_count > 0)) {
            if (change.road) TRY(take_road(world, layout, change.road, i));
            continue;
        }
        if (i == changed) TRY(take_street(world, change.road, &street));
        TRY(nf_layout_street(layout, &network->texts.items[road->name], street, &plan->points.items[road->points.first],
                             road->points.count));
    }
    return change.road && changed == NONE ? add_road(world, layout, network, change.road) : NFK_OK;
}

static nfk_status lay_changed_junctions(nfk_world *world, Layout *layout, const Network *network,
                                        const nfk_junction_def *def) {
    Vec3 position = {0};
    if (def) TRY(nf_take_road_point(nf_api(world), "a junction's position", def->position, &position));
    for (uint32_t i = 0; i < network->plan.junctions.count; i++) {
        nfk_junction_def rule = nf_planned_rule(network, &network->plan.junctions.items[i]);
        if (def && distance3(rule.position, position) <= OVERRIDE_REACH) continue;
        nfk_status status = nf_layout_keep_junction(layout, &rule);
        if (status != NFK_OK && status != NFK_NOT_FOUND) return status;
    }
    return def ? take_junction(world, layout, *def) : NFK_OK;
}

static nfk_status lay_out_change(nfk_world *world, Layout *layout, PlanChange change) {
    const Network *network = nfk_roads_are_changing(world) ? nf_next_network_of(world) : nf_network_of(world);
    if (network->lanes.count > 0 && network->plan.roads.count == 0) {
        return FAIL(nf_error_of(world), NFK_INVALID,
                    "the network has no centre lines, so it can only be replaced by nfk_network_set or nfk_roads_set");
    }
    layout->result.network.left_hand = network->left_hand;
    TRY(lay_changed_streets(world, layout, network, change));
    TRY(nf_layout_keep_streets(layout));
    TRY(nf_layout_meet(layout));
    TRY(lay_changed_junctions(world, layout, network, change.junction));
    TRY(nf_layout_lanes(layout));
    return nf_adopt_network(world, &layout->result);
}

static nfk_status change_plan(nfk_world *world, PlanChange change) {
    Layout layout = {
        .error = nf_error_of(world), .sketch.memory = nf_memory_of(world), .result.memory = nf_memory_of(world)};
    fenv_t hosts = enter_standard_math();
    nfk_status status = lay_out_change(world, &layout, change);
    leave_standard_math(&hosts);
    nf_layout_free(&layout);
    return status;
}

nfk_status nfk_road_set(nfk_world *world, const nfk_road_def *def, uint32_t size) {
    REQUIRE_WORLD(world);
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    return change_plan(world, (PlanChange){.road = def});
}

nfk_status nfk_road_remove(nfk_world *world, const char *name) {
    REQUIRE_WORLD(world);
    TRY(nf_check_name(nf_error_of(world), "a road's name", name));
    return change_plan(world, (PlanChange){.removed = name});
}

nfk_status nfk_junction_set(nfk_world *world, const nfk_junction_def *def, uint32_t size) {
    REQUIRE_WORLD(world);
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    return change_plan(world, (PlanChange){.junction = def});
}

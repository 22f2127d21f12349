// The API for a network that is drawn as centre lines and tiles, and for changing one of its roads or junctions.
#include <stdio.h>
#include <string.h>

#include "base/tasks.h"
#include "traffic/api/checks.h"
#include "traffic/layout/layout.h"
#include "traffic/works/works.h"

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

// `*line` gets the road's centre line, in the layout's scratch.
static nfk_status take_line(nfk_world *world, Layout *layout, const nfk_road_def *def, const Polyline **line) {
    TRY(nf_check_range(nf_error_of(world), "the number of a road's points", def->point_count, 0, NFK_MAX_ROAD_POINTS));
    TRY(nf_take_road_points(world, "a road's point", def->points, def->point_count, &layout->points));
    if (def->curved && !draw_curve(nf_memory_of(world), &layout->points, &layout->shifted))
        return FAIL_NO_MEMORY(nf_error_of(world));
    *line = def->curved ? &layout->shifted : &layout->points;
    return NFK_OK;
}

static nfk_status take_road(nfk_world *world, Layout *layout, const nfk_road_def *def, uint32_t index) {
    char made_up[32];
    Street street;
    const Polyline *line;
    (void)snprintf(made_up, sizeof made_up, "road%u", index + 1);
    const char *name = def->name ? def->name : made_up;
    TRY(nf_check_name(nf_error_of(world), "a road's name", name));
    TRY(take_street(world, def, &street));
    TRY(take_line(world, layout, def, &line));
    return nf_layout_street(layout, name, street, line->items, line->count);
}

// Checks the settings, and turns them into metres.
static nfk_status take_junction(nfk_world *world, nfk_junction_def *rule) {
    if (rule->name) TRY(nf_check_name(nf_error_of(world), "a junction's name", rule->name));
    TRY(nf_check_range(nf_error_of(world), "control", rule->control, 0, NFK_CONTROL_ROUNDABOUT));
    if (rule->green != 0) TRY(nf_check_range(nf_error_of(world), "green", rule->green, 1, MAX_SECONDS));
    TRY(nf_check_range(nf_error_of(world), "offset", rule->offset, -MAX_SECONDS, MAX_SECONDS));
    TRY(nf_take_road_point(nf_api(world), "a junction's position", rule->position, &rule->position));
    TRY(nf_take_length_or_default(world, "radius", rule->radius, ROUNDABOUT_RADIUS, NFK_MAX_TURN_LENGTH,
                                  &rule->radius));
    return nf_check_range(nf_error_of(world), "a roundabout's radius in metres", rule->radius, MIN_ROUNDABOUT,
                          NFK_MAX_TURN_LENGTH);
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
    for (uint32_t i = 0; i < def->junction_count; i++) {
        nfk_junction_def rule = def->junctions[i];
        TRY(take_junction(world, &rule));
        TRY(nf_layout_keep_junction(layout, &rule));
    }
    TRY(nf_layout_lanes(layout));
    return nf_adopt_network(world, &layout->result);
}

nfk_status nfk_roads_set(nfk_world *world, const nfk_roads_def *def) {
    REQUIRE_WORLD(world);
    nfk_roads_def whole = nfk_roads_defaults();
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    Layout layout = empty_layout(nf_memory_of(world), nf_error_of(world));
    fenv_t hosts = enter_standard_math();
    nfk_status status = lay_out(world, &layout, &whole);
    leave_standard_math(&hosts);
    nf_layout_free(&layout);
    return status;
}

// A change as the game gives it. Only the part that its kind needs is set.
typedef struct {
    ChangeKind kind;
    const nfk_road_def *road;
    const char *removed;
    const nfk_junction_def *junction;
} GivenChange;

static nfk_status keep_name(nfk_world *world, Schedule *schedule, const char *name, uint32_t *start) {
    *start = schedule->texts.count;
    bool has_room =
        ARRAY_APPEND(nf_memory_of(world), &schedule->texts, name ? name : "", name ? (uint32_t)strlen(name) + 1 : 1);
    return has_room ? NFK_OK : FAIL_NO_MEMORY(nf_error_of(world));
}

static nfk_status take_changed_road(nfk_world *world, Layout *scratch, const nfk_road_def *def, Schedule *schedule,
                                    PlannedRoad *road) {
    Street street;
    const Polyline *line;
    if (def->name) TRY(nf_check_name(nf_error_of(world), "a road's name", def->name));
    TRY(take_street(world, def, &street));
    road->style = nf_style_of(&street);
    TRY(keep_name(world, schedule, def->name, &road->name));
    if (def->point_count == 0) return NFK_OK;
    TRY(take_line(world, scratch, def, &line));
    if (line->count < 2) return FAIL(nf_error_of(world), NFK_INVALID, "a road needs two points at least");
    road->points = (Span){schedule->points.count, line->count};
    return ARRAY_APPEND(nf_memory_of(world), &schedule->points, line->items, line->count)
               ? NFK_OK
               : FAIL_NO_MEMORY(nf_error_of(world));
}

// The change's name and points are added to the schedule's pools.
static nfk_status take_change(nfk_world *world, GivenChange given, Schedule *schedule, PlanChange *change) {
    change->kind = (uint8_t)given.kind;
    if (given.kind == CHANGE_REMOVE_ROAD) {
        TRY(nf_check_name(nf_error_of(world), "a road's name", given.removed));
        return keep_name(world, schedule, given.removed, &change->road.name);
    }
    if (given.kind == CHANGE_SET_JUNCTION) {
        nfk_junction_def rule = *given.junction;
        TRY(take_junction(world, &rule));
        change->junction = nf_planned_junction(&rule);
        return keep_name(world, schedule, rule.name, &change->junction.name);
    }
    Layout scratch = empty_layout(nf_memory_of(world), nf_error_of(world));
    nfk_status status = take_changed_road(world, &scratch, given.road, schedule, &change->road);
    nf_layout_free(&scratch);
    return status;
}

static nfk_status change_now(nfk_world *world, GivenChange given) {
    Schedule pools = {0};
    PlanChange change = {0};
    fenv_t hosts = enter_standard_math();
    nfk_status status = take_change(world, given, &pools, &change);
    if (status == NFK_OK) status = nf_works_change_plan(world, &pools, &change);
    leave_standard_math(&hosts);
    ARRAY_FREE(nf_memory_of(world), &pools.texts);
    ARRAY_FREE(nf_memory_of(world), &pools.points);
    return status;
}

static nfk_status change_later(nfk_world *world, double time, GivenChange given) {
    Schedule *schedule = &nf_traffic_context(world).traffic->schedule;
    PlanChange change = {.time = time};
    TRY(nf_check_range(nf_error_of(world), "time", time, 0, MAX_SECONDS));
    TRY(nf_works_check_plan(world));
    if (schedule->changes.count == NFK_MAX_ROAD_CHANGES)
        return FAIL(nf_error_of(world), NFK_LIMIT, "at most %d changes of the roads may be due", NFK_MAX_ROAD_CHANGES);
    fenv_t hosts = enter_standard_math();
    uint32_t texts = schedule->texts.count, points = schedule->points.count;
    nfk_status status = take_change(world, given, schedule, &change);
    leave_standard_math(&hosts);
    if (status == NFK_OK && nf_schedule_add(nf_memory_of(world), schedule, change)) return NFK_OK;
    schedule->texts.count = texts;
    schedule->points.count = points;
    return status == NFK_OK ? FAIL_NO_MEMORY(nf_error_of(world)) : status;
}

nfk_status nfk_road_set(nfk_world *world, const nfk_road_def *def, uint32_t size) {
    REQUIRE_WORLD(world);
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    return change_now(world, (GivenChange){CHANGE_SET_ROAD, .road = def});
}

nfk_status nfk_road_remove(nfk_world *world, const char *name) {
    REQUIRE_WORLD(world);
    return change_now(world, (GivenChange){CHANGE_REMOVE_ROAD, .removed = name});
}

nfk_status nfk_junction_set(nfk_world *world, const nfk_junction_def *def, uint32_t size) {
    REQUIRE_WORLD(world);
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    return change_now(world, (GivenChange){CHANGE_SET_JUNCTION, .junction = def});
}

nfk_status nfk_road_set_at(nfk_world *world, double time, const nfk_road_def *def, uint32_t size) {
    REQUIRE_WORLD(world);
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    return change_later(world, time, (GivenChange){CHANGE_SET_ROAD, .road = def});
}

nfk_status nfk_road_remove_at(nfk_world *world, double time, const char *name) {
    REQUIRE_WORLD(world);
    return change_later(world, time, (GivenChange){CHANGE_REMOVE_ROAD, .removed = name});
}

nfk_status nfk_junction_set_at(nfk_world *world, double time, const nfk_junction_def *def, uint32_t size) {
    REQUIRE_WORLD(world);
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    return change_later(world, time, (GivenChange){CHANGE_SET_JUNCTION, .junction = def});
}

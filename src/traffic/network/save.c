// The section ROAD: the network as it was laid out. Whatever follows from its lanes is worked out again on loading.
#include <string.h>

#include "traffic/packed.h"
#include "traffic/traffic.h"

// A text of any length. Reading appends it to the texts.
static void serialise_text(Archive *archive, const char *name, Texts *texts, uint32_t *start) {
    uint64_t size = is_reading(archive) ? 0 : strlen(&texts->items[*start]);
    bool is_there = nf_begin_field(archive, name, size > 0);
    if (is_reading(archive)) {
        size = is_there ? archive->end - archive->position : 0;
        *start = texts->count;
        nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, texts, texts->count + size + 1));
    }
    if (archive->status == NFK_OK) {
        nf_serialise_bytes(archive, (uint8_t *)&texts->items[*start], (uint32_t)size);
        nf_archive_require(archive, strlen(&texts->items[*start]) == size);
    }
    if (is_there) nf_end_field(archive);
}

static void serialise_phase(Archive *archive, Network *network, Signal *signal, uint32_t index) {
    SignalPhase *phase = &network->phases.items[signal->phases.first + index];
    nf_named_double(archive, "seconds", &phase->seconds, MIN_PHASE_SECONDS, MAX_SECONDS);
    if (is_reading(archive)) phase->min_seconds = phase->max_seconds = phase->seconds;
    nf_named_double(archive, "min_seconds", &phase->min_seconds, MIN_PHASE_SECONDS, MAX_SECONDS);
    nf_named_double(archive, "max_seconds", &phase->max_seconds, MIN_PHASE_SECONDS, MAX_SECONDS);
    nf_named_u32(archive, "next", &phase->next, signal->phases.count);
    nf_named_u64(archive, "alternatives", &phase->alternatives);
    serialise_text(archive, "lights", &network->texts, &phase->lights);
    if (!is_reading(archive) || archive->status != NFK_OK) return;
    size_t light_count = strlen(&network->texts.items[phase->lights]);
    if (index == 0) signal->light_count = (uint32_t)light_count;
    nf_archive_require(archive, light_count == signal->light_count && light_count <= NFK_MAX_SIGNAL_LIGHTS);
}

static void serialise_signal(Archive *archive, Network *network, Signal *signal) {
    serialise_text(archive, "name", &network->texts, &signal->name);
    nf_named_double(archive, "offset", &signal->offset, -MAX_SECONDS, MAX_SECONDS);
    nf_begin_list(archive, "phases", &signal->phases.count, NONE);
    if (is_reading(archive) && nf_archive_require(archive, signal->phases.count > 0)) {
        signal->phases.first = network->phases.count;
        uint64_t total = (uint64_t)network->phases.count + signal->phases.count;
        nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, &network->phases, total));
    }
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_phase(archive, network, signal, i);
}

// Packed: a count of 4 bytes, and then x, y and z of each point as doubles.
static void serialise_shape(Archive *archive, Network *network, Lane *lane) {
    if (!begin_packed(archive, "points", &lane->shape, &network->vertices.raw, sizeof(Vertex))) return;
    for (uint32_t i = 0; i < lane->shape.count; i++) {
        nf_serialise_vec3(archive, &network->vertices.items[lane->shape.first + i].at, ROAD_REACH);
    }
    nf_end_field(archive);
}

static void serialise_limits(Archive *archive, Network *network, Lane *lane) {
    if (!nf_begin_field(archive, "by_user", lane->limits.count > 0)) return;
    nf_begin_list(archive, "limits", &lane->limits.count, NFK_MAX_LANE_LIMITS);
    if (is_reading(archive)) {
        lane->limits.first = network->limits.count;
        uint64_t total = (uint64_t)network->limits.count + lane->limits.count;
        nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, &network->limits, total));
    }
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        nfk_speed_limit *limit = &network->limits.items[lane->limits.first + i];
        nf_named_u32(archive, "users", &limit->users, UINT32_MAX);
        nf_named_double(archive, "speed", &limit->speed, 1e-3, NFK_MAX_SPEED);
        nf_archive_require(archive, limit->speed > 0);
    }
    nf_end_field(archive);
}

// A connector comes after the two lanes that it joins.
static bool joins_earlier_lanes(const Network *network, uint32_t index) {
    const Lane *connector = lane_at(network, index);
    return connector->from < index && !is_connector(lane_at(network, connector->from)) && connector->to < index &&
           !is_connector(lane_at(network, connector->to));
}

// A road's lanes come in a row. Returns false if this one does not.
static bool add_to_road(Network *network, uint32_t index) {
    uint32_t road = lane_at(network, index)->road;
    if (road >= network->roads.count) return false;
    Span *lanes = &network->roads.items[road].lanes;
    if (lanes->count == 0) lanes->first = index;
    return lanes->first + lanes->count++ == index && lanes->count <= NFK_MAX_ROAD_LANES;
}

static void accept_lane(Archive *archive, Network *network, uint32_t index) {
    Lane *lane = &network->lanes.items[index];
    bool has_its_light = lane->signal == NONE || (lane->signal < network->signals.count &&
                                                  lane->light < network->signals.items[lane->signal].light_count);
    bool is_in_order = is_connector(lane) ? joins_earlier_lanes(network, index) : add_to_road(network, index);
    if (nf_archive_require(archive, has_its_light && is_in_order && lane->shape.count >= 2))
        nf_lane_measure(network, lane);
}

// Lanes, roads and signals are named by their places in their lists, and 0xffffffff names none.
static void serialise_lane(Archive *archive, Network *network, uint32_t index) {
    Lane *lane = &network->lanes.items[index];
    if (is_reading(archive)) *lane = plain_lane(LANE_ROAD, 0, 0, 0);
    nf_named_u8(archive, "kind", &lane->kind, CONNECTOR_CORNER);
    nf_named_u8(archive, "rule", &lane->rule, NFK_RULE_STOP);
    nf_named_double(archive, "width", &lane->width, 0, MAX_LANE_WIDTH);
    nf_named_double(archive, "speed", &lane->speed, 1e-3, NFK_MAX_SPEED);
    nf_named_u32(archive, "users", &lane->users, UINT32_MAX);
    if (is_connector(lane)) {
        nf_named_u32(archive, "from", &lane->from, NFK_MAX_LANES);
        nf_named_u32(archive, "to", &lane->to, NFK_MAX_LANES);
        nf_named_bool(archive, "far_side_first", &lane->far_side_first);
    } else {
        nf_named_u32(archive, "road", &lane->road, NFK_MAX_LANES);
        serialise_limits(archive, network, lane);
    }
    nf_named_u32(archive, "signal", &lane->signal, NONE);
    nf_named_u32(archive, "light", &lane->light, NONE);
    serialise_shape(archive, network, lane);
    if (is_reading(archive) && archive->status == NFK_OK) accept_lane(archive, network, index);
}

static void serialise_planned_road(Archive *archive, Texts *texts, Polyline *points, PlannedRoad *road) {
    serialise_text(archive, "name", texts, &road->name);
    nf_named_u32(archive, "lanes", &road->style.lanes, NFK_MAX_ROAD_LANES);
    nf_named_double(archive, "speed", &road->style.speed, 1e-3, NFK_MAX_SPEED);
    nf_named_i32(archive, "priority", &road->style.priority, INT32_MIN, INT32_MAX);
    nf_named_bool(archive, "one_way", &road->style.one_way);
    nf_named_bool(archive, "pavements", &road->style.pavements);
    nf_named_bool(archive, "rail", &road->style.rail);
    if (begin_packed(archive, "points", &road->points, &points->raw, sizeof(Vec3))) {
        for (uint32_t i = 0; i < road->points.count; i++)
            nf_serialise_vec3(archive, &points->items[road->points.first + i], ROAD_REACH);
        nf_end_field(archive);
    }
    nf_archive_require(archive, road->points.count != 1 && road->style.lanes > 0 && road->style.speed > 0);
}

static void serialise_planned_junction(Archive *archive, Texts *texts, PlannedJunction *junction) {
    serialise_text(archive, "name", texts, &junction->name);
    nf_named_vec3(archive, "position", &junction->position, ROAD_REACH);
    nf_named_u32(archive, "control", &junction->control, NFK_CONTROL_ROUNDABOUT);
    nf_named_double(archive, "green", &junction->green, 0, MAX_SECONDS);
    nf_named_double(archive, "offset", &junction->offset, -MAX_SECONDS, MAX_SECONDS);
    nf_named_double(archive, "radius", &junction->radius, 1, NFK_MAX_TURN_LENGTH);
    nf_named_bool(archive, "no_crosswalks", &junction->no_crosswalks);
    nf_archive_require(archive, junction->radius >= 1 && (junction->green == 0 || junction->green >= 1));
}

static void serialise_plan(Archive *archive, Network *network) {
    Plan *plan = &network->plan;
    BEGIN_LIST(archive, "centre_lines", &plan->roads, NFK_MAX_ROAD_POINTS);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        serialise_planned_road(archive, &network->texts, &plan->points, &plan->roads.items[i]);
        nf_archive_require(archive, plan->roads.items[i].points.count > 0);
    }
    BEGIN_LIST(archive, "junctions", &plan->junctions, NONE);
    for (uint32_t i = 0; nf_next_record(archive); i++)
        serialise_planned_junction(archive, &network->texts, &plan->junctions.items[i]);
}

static void serialise_change(Archive *archive, Schedule *schedule, PlanChange *change) {
    nf_named_double(archive, "time", &change->time, 0, MAX_SECONDS);
    nf_named_u8(archive, "kind", &change->kind, CHANGE_SET_JUNCTION);
    if (change->kind == CHANGE_SET_ROAD)
        serialise_planned_road(archive, &schedule->texts, &schedule->points, &change->road);
    if (change->kind == CHANGE_REMOVE_ROAD) serialise_text(archive, "name", &schedule->texts, &change->road.name);
    if (change->kind == CHANGE_SET_JUNCTION) serialise_planned_junction(archive, &schedule->texts, &change->junction);
}

void nf_schedule_serialise(Archive *archive, Schedule *schedule) {
    if (!nf_begin_field(archive, "schedule", schedule->changes.count > 0)) return;
    BEGIN_LIST(archive, "changes", &schedule->changes, NFK_MAX_ROAD_CHANGES);
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_change(archive, schedule, &schedule->changes.items[i]);
    nf_end_field(archive);
}

static void index_network(Archive *archive, const Network *old, Network *network) {
    LaneSurvey survey = {0};
    if (nf_archive_allocated(archive, nf_survey_lanes(archive->memory, &survey, network)) &&
        nf_archive_require(archive, nf_network_fits(network, &survey))) {
        nf_archive_allocated(archive, nf_network_connect(archive->memory, network, 0) &&
                                          nf_network_index(archive->memory, &(Lineage){.old = old}, &survey, network));
    }
    nf_lane_survey_free(archive->memory, &survey);
}

static void serialise_network(Archive *archive, const Network *old, Network *network) {
    serialise_plan(archive, network);
    nf_named_bool(archive, "left_hand", &network->left_hand);
    BEGIN_LIST(archive, "signals", &network->signals, NFK_MAX_LANES);
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_signal(archive, network, &network->signals.items[i]);
    BEGIN_LIST(archive, "roads", &network->roads, NFK_MAX_LANES);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        serialise_text(archive, "name", &network->texts, &network->roads.items[i].name);
        nf_named_u32(archive, "opposite", &network->roads.items[i].opposite, network->roads.count); // counted from 1
    }
    BEGIN_LIST(archive, "lanes", &network->lanes, NFK_MAX_LANES);
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_lane(archive, network, i);
    if (!is_reading(archive)) return;

    for (uint32_t i = 0; i < network->roads.count; i++) {
        nf_archive_require(archive, network->roads.items[i].lanes.count > 0);
    }
    if (archive->status == NFK_OK) index_network(archive, old, network);
}

// "next" is a network that waits to take over.
void nf_network_serialise(Archive *archive, nfk_world *world) {
    const Network none = {0};
    serialise_network(archive, &none, nf_network_of(world));
    if (!nf_begin_field(archive, "next", is_laid_out(nf_next_network_of(world)))) return;
    serialise_network(archive, nf_network_of(world), nf_next_network_of(world));
    nf_archive_require(archive, nf_next_network_of(world)->roads.count > 0);
    nf_end_field(archive);
}

// The API for a network that is given lane by lane.
#include <string.h>

#include "base/tasks.h"
#include "traffic/api/checks.h"
#include "traffic/works/works.h"

nfk_status nf_take_length_or_default(nfk_world *world, const char *what, double given, double otherwise, double max,
                                     double *metres) {
    TRY(nf_take_length(nf_api(world), what, given, max, metres));
    *metres = given == 0 ? otherwise : max_of(*metres, 0.01);
    return NFK_OK;
}

static nfk_status check_size(nfk_world *world, NetworkBuilder *builder) {
    if (!nf_survey_lanes(builder->memory, &builder->survey, &builder->network))
        return FAIL_NO_MEMORY(nf_error_of(world));
    if (nf_network_fits(&builder->network, &builder->survey)) return NFK_OK;
    return FAIL(nf_error_of(world), NFK_LIMIT,
                "the network is past a limit: %d lanes, %d points, %d m in all, or %d m for one turn", NFK_MAX_LANES,
                NFK_MAX_LANE_POINTS, NFK_MAX_NETWORK_LENGTH, NFK_MAX_TURN_LENGTH);
}

nfk_status nf_adopt_network(nfk_world *world, NetworkBuilder *builder) {
    TRY(check_size(world, builder));
    const Network *serving = nf_network_of(world);
    Lineage lineage = {builder->old ? builder->old : serving, builder->twins, .laid.count = 0};
    builder->twins = (Indices){0};
    if (!nf_network_index(builder->memory, &lineage, &builder->survey, &builder->network) ||
        (lineage.old != serving && !nf_network_match_again(builder->memory, serving, lineage.old, &builder->network)))
        return FAIL_NO_MEMORY(nf_error_of(world));
    return nf_works_begin(world, &builder->network);
}

uint32_t nfk_roads_are_changing(const nfk_world *world) {
    return world && is_laid_out(nf_next_network_of(world));
}

void nfk_network_def_init(nfk_network_def *def, uint32_t size) {
    nfk_network_def whole = {0};
    INIT_DEF(def, size, whole);
}

typedef struct {
    nfk_world *world;
    nfk_network_def def;
    NetworkBuilder builder;
    Polyline points;
} NetworkInput;

static nfk_status allocated(const NetworkInput *input, bool has_room) {
    return has_room ? NFK_OK : FAIL_NO_MEMORY(nf_error_of(input->world));
}

static nfk_status take_actuation(NetworkInput *input, const nfk_signal_phase *def, uint32_t phase_count) {
    nfk_error *error = nf_error_of(input->world);
    SignalPhase *phase = &input->builder.network.phases.items[input->builder.network.phases.count - 1];
    if (def->min_seconds != 0) phase->min_seconds = def->min_seconds;
    if (def->max_seconds != 0) phase->max_seconds = def->max_seconds;
    phase->next = def->next;
    phase->alternatives = def->alternatives;
    TRY(nf_check_range(error, "a phase's min_seconds", phase->min_seconds, MIN_PHASE_SECONDS, MAX_SECONDS));
    TRY(nf_check_range(error, "a phase's max_seconds", phase->max_seconds, phase->min_seconds, MAX_SECONDS));
    if (phase_count < 64 && def->alternatives >> phase_count)
        return FAIL(error, NFK_INVALID, "a phase's alternatives name a phase that its signal does not have");
    return nf_check_range(error, "a phase's next", def->next, 0, phase_count);
}

static nfk_status take_signal(NetworkInput *input, const nfk_signal_def *signal) {
    nfk_error *error = nf_error_of(input->world);
    const char *name = signal->name ? signal->name : "";
    TRY(nf_check_name(error, "a signal's name", name));
    TRY(nf_check_range(error, "a signal's offset", signal->offset, -MAX_SECONDS, MAX_SECONDS));
    if (!signal->phases || signal->phase_count == 0)
        return FAIL(error, NFK_INVALID, "signal \"%s\" has no phases", name);
    TRY(allocated(input, nf_builder_add_signal(&input->builder, name, signal->offset)));
    for (const nfk_signal_phase *phase = signal->phases; phase < signal->phases + signal->phase_count; phase++) {
        REQUIRE_GIVEN(error, phase->lights);
        size_t count = strlen(phase->lights);
        TRY(nf_check_range(error, "the number of a signal's lights", (double)count, 1, NFK_MAX_SIGNAL_LIGHTS));
        TRY(nf_check_range(error, "a phase's seconds", phase->seconds, MIN_PHASE_SECONDS, MAX_SECONDS));
        if (strspn(phase->lights, "GgsyruoO") != count || count != strlen(signal->phases->lights)) {
            return FAIL(error, NFK_INVALID,
                        "the phases of signal \"%s\" must be equally long, and of the letters GgsyruoO", name);
        }
        TRY(allocated(input, nf_builder_add_phase(&input->builder, phase->lights, phase->seconds)));
        TRY(take_actuation(input, phase, signal->phase_count));
    }
    return NFK_OK;
}

static nfk_status take_light(NetworkInput *input, uint32_t signal, uint32_t light, Lane *lane) {
    const Network *network = &input->builder.network;
    if (signal == 0) return NFK_OK;
    TRY(nf_check_range(nf_error_of(input->world), "signal", signal, 0, network->signals.count));
    const Signal *plan = &network->signals.items[signal - 1];
    lane->signal = signal - 1;
    lane->light = light;
    if (light < plan->light_count) return NFK_OK;
    return FAIL(nf_error_of(input->world), NFK_INVALID, "signal \"%s\" has no light %u",
                &network->texts.items[plan->name], light);
}

static nfk_status take_limits(NetworkInput *input, const nfk_lane_def *def, Lane *lane) {
    Network *network = &input->builder.network;
    TRY(nf_check_range(nf_error_of(input->world), "a lane's limit_count", def->limit_count, 0, NFK_MAX_LANE_LIMITS));
    if (def->limit_count) REQUIRE_GIVEN(nf_error_of(input->world), def->limits);
    lane->limits = (Span){network->limits.count, def->limit_count};
    for (uint32_t i = 0; i < def->limit_count; i++) {
        nfk_speed_limit limit = {.users = def->limits[i].users};
        TRY(nf_take_length_or_default(input->world, "a limit's speed", def->limits[i].speed, lane->speed, NFK_MAX_SPEED,
                                      &limit.speed));
        TRY(allocated(input, ARRAY_PUSH(input->builder.memory, &network->limits, limit)));
    }
    return NFK_OK;
}

// Either lane of a pair may name the other.
static nfk_status take_opposite(NetworkInput *input, uint32_t lane) {
    Network *network = &input->builder.network;
    uint32_t opposite = input->def.lanes[lane].opposite;
    if (opposite == 0) return NFK_OK;
    TRY(nf_check_range(nf_error_of(input->world), "a lane's opposite", opposite, 0, input->def.lane_count));
    uint32_t own = lane_at(network, lane)->road, other = lane_at(network, opposite - 1)->road;
    if (own == other) return FAIL(nf_error_of(input->world), NFK_INVALID, "a lane's opposite must be of another road");
    network->roads.items[own].opposite = other + 1;
    network->roads.items[other].opposite = own + 1;
    return NFK_OK;
}

static nfk_status take_lane(NetworkInput *input, const nfk_lane_def *def) {
    nfk_world *world = input->world;
    const Network *network = &input->builder.network;
    TRY(nf_check_name(nf_error_of(world), "a lane's road", def->road));
    if (def->point_count < 2)
        return FAIL(nf_error_of(world), NFK_INVALID, "a lane of road \"%s\" needs two points at least", def->road);
    Lane lane = plain_lane(LANE_ROAD, (def->users ? def->users : NFK_USER_ROAD) & ~(uint32_t)NFK_USER_PEDESTRIAN, 0, 0);
    TRY(nf_take_length_or_default(world, "a lane's width", def->width, LANE_WIDTH, MAX_LANE_WIDTH, &lane.width));
    TRY(nf_take_length_or_default(world, "a lane's speed", def->speed, TOWN_SPEED, NFK_MAX_SPEED, &lane.speed));
    TRY(take_limits(input, def, &lane));
    TRY(nf_take_road_points(world, "a lane's point", def->points, def->point_count, &input->points));
    if (network->roads.count == 0 || strcmp(road_name(network, network->roads.count - 1), def->road) != 0) {
        TRY(allocated(input, nf_builder_add_road(&input->builder, def->road)));
    } else if (network->roads.items[network->roads.count - 1].lanes.count == NFK_MAX_ROAD_LANES) {
        return FAIL(nf_error_of(world), NFK_LIMIT, "road \"%s\" has more lanes than the limit of %d", def->road,
                    NFK_MAX_ROAD_LANES);
    }
    return allocated(input, nf_builder_add_lane(&input->builder, lane, input->points.items, def->point_count));
}

static nfk_status take_turn(NetworkInput *input, const nfk_turn_def *def) {
    nfk_world *world = input->world;
    const Network *network = &input->builder.network;
    if (def->from >= input->def.lane_count || def->to >= input->def.lane_count) {
        return FAIL(nf_error_of(world), NFK_INVALID, "a turn joins lanes %u and %u, but there are %u", def->from,
                    def->to, input->def.lane_count);
    }
    const Lane *from = lane_at(network, def->from), *to = lane_at(network, def->to);
    Lane turn = plain_lane(CONNECTOR_TURN, (def->users ? def->users : NONE) & from->users & to->users,
                           min_of(from->width, to->width), 0);
    turn.from = def->from;
    turn.to = def->to;
    TRY(nf_check_range(nf_error_of(world), "a turn's rule", def->rule, 0, NFK_RULE_STOP));
    turn.rule = (uint8_t)def->rule;
    turn.far_side_first = def->far_side_first != 0;
    TRY(nf_take_length_or_default(world, "a turn's speed", def->speed, max_of(from->speed, to->speed), NFK_MAX_SPEED,
                                  &turn.speed));
    TRY(take_light(input, def->signal, def->light, &turn));
    TRY(nf_take_road_points(world, "a turn's point", def->points, def->point_count, &input->points));
    return allocated(input, nf_builder_add_lane(&input->builder, turn, input->points.items, def->point_count));
}

// Footpaths are gone through twice: first to cut back the roads that lie under pavements, and then to add them.
static nfk_status take_footpath(NetworkInput *input, const nfk_footpath_def *def, bool adds) {
    nfk_world *world = input->world;
    if (def->point_count < 2) return FAIL(nf_error_of(world), NFK_INVALID, "a footpath needs two points at least");
    Lane lane = plain_lane(def->crosswalk ? LANE_CROSSWALK : LANE_PAVEMENT, NFK_USER_PEDESTRIAN, 0, TOWN_SPEED);
    TRY(nf_take_length_or_default(world, "a footpath's width", def->width, PAVEMENT_WIDTH, MAX_LANE_WIDTH,
                                  &lane.width));
    TRY(take_light(input, def->signal, def->light, &lane));
    TRY(nf_take_road_points(world, "a footpath's point", def->points, def->point_count, &input->points));
    const Vec3 *points = input->points.items;
    bool is_crossing = def->crosswalk || def->signal;
    if (!adds)
        return allocated(input,
                         is_crossing || nf_builder_find_roads_under(&input->builder, lane, points, def->point_count));
    if (is_crossing)
        return allocated(input, nf_builder_add_footpath(&input->builder, lane, points, def->point_count, def->corners));
    return allocated(input, nf_builder_add_pavement(&input->builder, lane, points, def->point_count, def->corners));
}

static nfk_status take_network(NetworkInput *input) {
    const nfk_network_def *def = &input->def;
    nfk_error *error = nf_error_of(input->world);
    double total = (double)def->lane_count + def->turn_count + def->footpath_count + def->signal_count;
    TRY(nf_check_range(error, "the number of lanes, turns, footpaths and signals", total, 0, NFK_MAX_LANES));
    if ((def->lane_count && !def->lanes) || (def->turn_count && !def->turns) ||
        (def->footpath_count && !def->footpaths) || (def->signal_count && !def->signals)) {
        return FAIL(error, NFK_INVALID, "an array of the network has a count, but is null");
    }
    TRY(CHECK_STRIDE(error, def->lanes, def->lane_stride));
    TRY(CHECK_STRIDE(error, def->turns, def->turn_stride));
    TRY(CHECK_STRIDE(error, def->footpaths, def->footpath_stride));
    TRY(CHECK_STRIDE(error, def->signals, def->signal_stride));
    input->builder.network.left_hand = def->left_hand != 0;
    for (uint32_t i = 0; i < def->signal_count; i++) TRY(take_signal(input, &def->signals[i]));
    for (uint32_t i = 0; i < def->lane_count; i++) TRY(take_lane(input, &def->lanes[i]));
    for (uint32_t i = 0; i < def->lane_count; i++) TRY(take_opposite(input, i));
    for (uint32_t i = 0; i < def->turn_count; i++) TRY(take_turn(input, &def->turns[i]));
    TRY(check_size(input->world, &input->builder));
    TRY(allocated(input, nf_builder_find_overlaps(&input->builder)));
    for (uint32_t i = 0; i < def->footpath_count; i++) TRY(take_footpath(input, &def->footpaths[i], false));
    TRY(allocated(input, nf_builder_widen_junctions(&input->builder)));
    for (uint32_t i = 0; i < def->footpath_count; i++) TRY(take_footpath(input, &def->footpaths[i], true));
    TRY(allocated(input, nf_builder_finish(&input->builder, 0)));
    return nf_adopt_network(input->world, &input->builder);
}

nfk_status nfk_network_set(nfk_world *world, const nfk_network_def *def) {
    REQUIRE_WORLD(world);
    NetworkInput input = {world, nfk_network_defaults(), .builder.memory = nf_memory_of(world)};
    TRY(TAKE_DEF(nf_error_of(world), def, &input.def));
    fenv_t hosts = enter_standard_math();
    nfk_status status = take_network(&input);
    leave_standard_math(&hosts);
    nf_builder_free(&input.builder);
    ARRAY_FREE(nf_memory_of(world), &input.points);
    return status;
}

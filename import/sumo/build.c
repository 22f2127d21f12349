// Turning what was read of a network into the core's lanes, turns, footpaths and signals.
#include "sumo/sumo.h"

#define MOST_PARTS 8 // internal lanes in one turn

typedef struct Building {
    Sumo *sumo;
    nfk_lane_def *lanes;
    nfk_turn_def *turns;
    nfk_signal_def *signals;
    nfk_network_def def;
} Building;

static int compare_programs(const void *a, const void *b) {
    return strcmp(((const nfk_signal_def *)a)->name, ((const nfk_signal_def *)b)->name);
}

static void add_signals(Building *building) {
    Sumo *sumo = building->sumo;
    for (size_t i = 0; i < sumo->programs.capacity; i++) {
        const SumoProgram *program = sumo->programs.slots[i].value;
        if (!program) continue;
        const nfk_signal_phase *phases =
            program->phase_count ? (nfk_signal_phase *)sumo->phases.items + program->first_phase : NULL;
        building->signals[building->def.signal_count++] =
            (nfk_signal_def){program->id, phases, program->phase_count, program->offset - sumo->begin};
    }
    qsort(building->signals, building->def.signal_count, sizeof *building->signals, compare_programs);
    for (uint32_t i = 0; i < building->def.signal_count; i++) {
        ((SumoProgram *)nf_lookup_find(&sumo->programs, building->signals[i].name))->number = i + 1;
    }
}

// A rail junction names a signal that has no program, and so has none.
uint32_t nf_sumo_signal_of(const Sumo *sumo, const SumoConnection *connection) {
    const SumoProgram *program = connection->signal ? nf_lookup_find(&sumo->programs, connection->signal) : NULL;
    return program ? program->number : 0;
}

static void add_lanes(Building *building) {
    Sumo *sumo = building->sumo;
    for (uint32_t i = 0; i < sumo->lanes.count; i++) {
        SumoLane *lane = sumo_lane(sumo, i);
        if (is_for_vehicles(lane)) {
            lane->index = building->def.lane_count;
            building->lanes[building->def.lane_count++] = (nfk_lane_def){
                lane->edge->id, sumo_points(sumo, lane),   lane->point_count,
                lane->users,    lane->width * sumo->metre, lane->speed * sumo->metre,
            };
        }
    }
}

static uint32_t rule_of(const Sumo *sumo, const SumoConnection *connection) {
    switch (connection->state) {
    case 'M':
    case 'O': return NFK_RULE_PRIORITY;
    case 's':
    case 'w': return NFK_RULE_STOP;
    case '=':
    case 'Z': return NFK_RULE_GIVE_WAY;
    default: return sumo_lane(sumo, connection->from)->edge->has_priority ? NFK_RULE_FILTER : NFK_RULE_GIVE_WAY;
    }
}

// An internal junction splits a turn into parts. Without any, the core draws a curve.
static bool join_parts(Sumo *sumo, uint32_t via, nfk_turn_def *turn) {
    const SumoLane *parts[MOST_PARTS];
    size_t count = 0, total = 0;
    for (; via != NO_INDEX && count < MOST_PARTS; via = sumo_lane(sumo, via)->onward) {
        parts[count++] = sumo_lane(sumo, via);
        total += sumo_lane(sumo, via)->point_count;
    }
    nfk_vec3 *points = nf_sumo_allocate(sumo, (total + 1) * sizeof *points);
    turn->points = points;
    for (size_t i = 0; points && i < count; i++) {
        if (parts[i]->point_count)
            memcpy(points + turn->point_count, sumo_points(sumo, parts[i]), parts[i]->point_count * sizeof *points);
        turn->point_count += parts[i]->point_count;
        turn->users &= parts[i]->users;
        if (i == 0 || parts[i]->speed * sumo->metre < turn->speed) turn->speed = parts[i]->speed * sumo->metre;
    }
    return points != NULL;
}

static bool add_turn(Building *building, const SumoConnection *connection) {
    Sumo *sumo = building->sumo;
    const SumoLane *from = sumo_lane(sumo, connection->from), *to = sumo_lane(sumo, connection->to);
    if (!is_for_vehicles(from) || !is_for_vehicles(to)) return true;
    nfk_turn_def turn = {
        .from = from->index,
        .to = to->index,
        .users = connection->users & from->users & to->users & ~(uint32_t)NFK_USER_PEDESTRIAN,
        .rule = rule_of(sumo, connection),
        .signal = nf_sumo_signal_of(sumo, connection),
        .light = connection->light,
    };
    if (!join_parts(sumo, connection->via, &turn)) return false;
    if (turn.users) building->turns[building->def.turn_count++] = turn;
    return true;
}

static nfk_status build(Building *building, const Source *source) {
    Sumo *sumo = building->sumo;
    const SumoConnection *connections = sumo->connections.items;
    add_signals(building);
    add_lanes(building);
    if (!nf_sumo_build_footpaths(sumo, &building->def)) return FAIL_NO_MEMORY(source);
    for (size_t i = 0; i < sumo->connections.count; i++) {
        const SumoLane *from = sumo_lane(sumo, connections[i].from);
        bool is_turn = is_for_vehicles(from) && is_for_vehicles(sumo_lane(sumo, connections[i].to));
        if (is_turn && (connections[i].state == 'M' || connections[i].state == 'O')) from->edge->has_priority = true;
    }
    for (size_t i = 0; i < sumo->connections.count; i++) {
        if (!add_turn(building, &connections[i])) return FAIL_NO_MEMORY(source);
    }
    building->def.left_hand = sumo->left_hand;
    return nf_source_blame(source, 0, sumo->world, nfk_network_set(sumo->world, &building->def));
}

nfk_status nf_sumo_build(Sumo *sumo, const char *path) {
    Source source = {.path = path, .error = sumo->error};
    Building building = {.sumo = sumo, .def = nfk_network_defaults()};
    building.def.lanes = building.lanes = nf_sumo_allocate(sumo, (sumo->lanes.count + 1) * sizeof *building.lanes);
    building.def.turns = building.turns =
        nf_sumo_allocate(sumo, (sumo->connections.count + 1) * sizeof *building.turns);
    building.def.signals = building.signals =
        nf_sumo_allocate(sumo, (sumo->programs.count + 1) * sizeof *building.signals);
    if (!building.lanes || !building.turns || !building.signals) return FAIL_NO_MEMORY(&source);
    return build(&building, &source);
}

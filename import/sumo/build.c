// Turning what was read of a network into the core's lanes and turns.
#include "sumo/sumo.h"

#define MOST_PARTS 8 // internal lanes in one turn

typedef struct Building {
    Sumo *sumo;
    nfk_lane_def *lanes;
    nfk_turn_def *turns;
    nfk_network_def def;
} Building;

// A class's limit replaces the lane's, and may be the higher. In the core a lane has the highest, and the rest are
// lower.
static bool add_limits(Sumo *sumo, const EdgeType *type, nfk_lane_def *lane) {
    nfk_speed_limit *limits = nf_sumo_allocate(sumo, (type->limit_count + 1) * sizeof *limits);
    if (!limits) return false;
    nfk_speed_limit others = {UINT32_MAX, lane->speed};
    for (uint32_t i = 0; i < type->limit_count; i++) {
        limits[i] = (nfk_speed_limit){type->limits[i].users, type->limits[i].speed * sumo->metre};
        others.users &= ~limits[i].users;
        lane->speed = fmax(lane->speed, limits[i].speed);
    }
    limits[type->limit_count] = others;
    lane->limits = limits;
    lane->limit_count = type->limit_count + (others.speed < lane->speed);
    return true;
}

// Of two edges that share a track, the later names the earlier, whose lanes have their numbers by then.
static uint32_t opposite_of(const Sumo *sumo, const SumoEdge *edge) {
    const SumoEdge *other = edge->opposite ? nf_lookup_find(&sumo->edges, edge->opposite) : NULL;
    if (!other || other->lane_count == 0 || other->first_lane >= edge->first_lane) return 0;
    return sumo_lane(sumo, other->first_lane + other->lane_count - 1)->index + 1; // NO_INDEX wraps round to 0
}

static bool add_lanes(Building *building) {
    Sumo *sumo = building->sumo;
    for (uint32_t i = 0; i < sumo->lanes.count; i++) {
        SumoLane *lane = sumo_lane(sumo, i);
        if (!is_for_vehicles(lane)) continue;
        lane->index = building->def.lane_count++;
        building->lanes[lane->index] = (nfk_lane_def){
            .road = lane->edge->name,
            .points = sumo_points(sumo, lane),
            .point_count = lane->point_count,
            .users = lane->users,
            .width = lane->width * sumo->metre,
            .speed = lane->speed * sumo->metre,
            .opposite = opposite_of(sumo, lane->edge),
        };
        if (lane->edge->type && !add_limits(sumo, lane->edge->type, &building->lanes[lane->index])) return false;
    }
    return true;
}

// At a zipper merge, 'Z', nobody gives way, so cars go in the order that they come.
static uint32_t rule_of(const Sumo *sumo, const SumoConnection *connection) {
    switch (connection->state) {
    case 'M':
    case 'Z':
    case 'O': return NFK_RULE_PRIORITY;
    case 's':
    case 'w': return NFK_RULE_STOP;
    case '=': return NFK_RULE_GIVE_WAY;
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
        .far_side_first = from->edge->ends[1] && from->edge->ends[1]->is_left_before_right,
    };
    if (!join_parts(sumo, connection->via, &turn)) return false;
    if (turn.users) building->turns[building->def.turn_count++] = turn;
    return true;
}

static nfk_status build(Building *building, const Source *source) {
    Sumo *sumo = building->sumo;
    const SumoConnection *connections = sumo->connections.items;
    if (!nf_sumo_build_signals(sumo, &building->def) || !add_lanes(building) ||
        !nf_sumo_build_footpaths(sumo, &building->def))
        return FAIL_NO_MEMORY(source);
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
    Source source = {.path = path, .error = sumo->scene->error};
    Building building = {.sumo = sumo, .def = nfk_network_defaults()};
    building.def.lanes = building.lanes = nf_sumo_allocate(sumo, (sumo->lanes.count + 1) * sizeof *building.lanes);
    building.def.turns = building.turns =
        nf_sumo_allocate(sumo, (sumo->connections.count + 1) * sizeof *building.turns);
    if (!building.lanes || !building.turns) return FAIL_NO_MEMORY(&source);
    return build(&building, &source);
}

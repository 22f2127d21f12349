// Turning what was read of a network into the core's lanes and turns.
#include "sumo/sumo.h"

#define MOST_PARTS 8 // internal lanes in one turn

typedef struct Building {
    Sumo *sumo;
    nfk_lane_def *lanes;
    List turns; // nfk_turn_def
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

// Only an edge's innermost lane is shared with its opposite. Users that may take the lane beside it keep to that, and
// so never wait for oncoming traffic.
static uint32_t users_to_move(const Sumo *sumo, uint32_t index) {
    const SumoLane *lane = sumo_lane(sumo, index);
    const SumoEdge *edge = lane->edge;
    if (!edge->opposite || edge->lane_count < 2 || index + 1 != edge->first_lane + edge->lane_count) return 0;
    return lane->users & lane[-1].users & ~(uint32_t)NFK_USER_PEDESTRIAN;
}

static uint32_t users_that_stay(const Sumo *sumo, uint32_t index) {
    return sumo_lane(sumo, index)->users & ~sumo_lane(sumo, index)->moved_users & ~(uint32_t)NFK_USER_PEDESTRIAN;
}

// Of two edges that share a track, the later names the earlier, whose lanes have their numbers by then.
static uint32_t opposite_of(const Sumo *sumo, uint32_t index) {
    const SumoEdge *edge = sumo_lane(sumo, index)->edge;
    const SumoEdge *other = edge->opposite ? nf_lookup_find(&sumo->edges, edge->opposite) : NULL;
    if (!other || other->lane_count == 0 || other->first_lane >= edge->first_lane ||
        index + 1 != edge->first_lane + edge->lane_count)
        return 0;
    uint32_t shared = other->first_lane + other->lane_count - 1;
    return users_that_stay(sumo, shared) ? sumo_lane(sumo, shared)->index + 1 : 0; // NO_INDEX wraps round to 0
}

static bool add_lanes(Building *building) {
    Sumo *sumo = building->sumo;
    for (uint32_t i = 0; i < sumo->lanes.count; i++) {
        SumoLane *lane = sumo_lane(sumo, i);
        if (!is_for_vehicles(lane)) continue;
        lane->moved_users = users_to_move(sumo, i);
        if (lane->moved_users)
            nf_sumo_unmodelled(sumo, "middle lanes that both directions share (cars keep to their own)");
        if (users_that_stay(sumo, i) == 0) {
            lane->index = lane[-1].index;
            continue;
        }
        lane->index = building->def.lane_count++;
        building->lanes[lane->index] = (nfk_lane_def){
            .road = lane->edge->name,
            .points = sumo_points(sumo, lane),
            .point_count = lane->point_count,
            .users = users_that_stay(sumo, i),
            .width = lane->width * sumo->metre,
            .speed = lane->speed * sumo->metre,
            .opposite = opposite_of(sumo, i),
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

static bool is_connected(const Sumo *sumo, uint32_t from, uint32_t to) {
    for (uint32_t number = sumo_lane(sumo, from)->edge->last_connection; number;) {
        const SumoConnection *other = (const SumoConnection *)sumo->connections.items + number - 1;
        if (other->from == from && other->to == to) return true;
        number = other->next_of_edge;
    }
    return false;
}

// `moves` says whether the turn is for the users that have moved over at its start, in bit 0, and at its end, in bit 1.
static bool add_turn(Building *building, const SumoConnection *connection, uint32_t moves) {
    Sumo *sumo = building->sumo;
    uint32_t from = connection->from - moves % 2, to = connection->to - moves / 2;
    uint32_t users = connection->users;
    users &= moves % 2 ? sumo_lane(sumo, connection->from)->moved_users : users_that_stay(sumo, from);
    users &= moves / 2 ? sumo_lane(sumo, connection->to)->moved_users : users_that_stay(sumo, to);
    if (users == 0 || (moves && is_connected(sumo, from, to))) return true;
    const SumoJunction *junction = sumo_lane(sumo, from)->edge->ends[1];
    nfk_turn_def turn = {
        .from = sumo_lane(sumo, from)->index,
        .to = sumo_lane(sumo, to)->index,
        .users = users,
        .rule = rule_of(sumo, connection),
        .signal = nf_sumo_signal_of(sumo, connection),
        .light = connection->light,
        .far_side_first = junction && junction->is_left_before_right,
    };
    if (!join_parts(sumo, connection->via, &turn)) return false;
    if (moves) turn.point_count = 0;
    return turn.users == 0 || list_append(&building->turns, &turn, 1, sizeof turn);
}

static bool is_turn(const Sumo *sumo, const SumoConnection *connection) {
    return is_for_vehicles(sumo_lane(sumo, connection->from)) && is_for_vehicles(sumo_lane(sumo, connection->to));
}

// The edge that leads back in where this one leads off the map, or null.
static const SumoEdge *way_back(const Sumo *sumo, const SumoEdge *edge) {
    if (!edge->ends[1] || !nf_sumo_first_lane(sumo, edge, NFK_USER_CAR)) return NULL;
    for (uint32_t number = edge->last_connection; number;) {
        const SumoConnection *connection = (const SumoConnection *)sumo->connections.items + number - 1;
        if (is_turn(sumo, connection) && connection->users & sumo_lane(sumo, connection->to)->users & NFK_USER_CAR)
            return NULL;
        number = connection->next_of_edge;
    }
    const EdgeLink *link = edge->ends[1]->district.sources;
    while (link && (link->edge == edge || !nf_sumo_first_lane(sumo, link->edge, NFK_USER_CAR))) link = link->next;
    return link ? link->edge : NULL;
}

static uint32_t innermost_car_lane(const Sumo *sumo, const SumoEdge *edge) {
    uint32_t index = edge->first_lane + edge->lane_count - 1;
    while (!(users_that_stay(sumo, index) & NFK_USER_CAR)) index--;
    return sumo_lane(sumo, index)->index;
}

// Cars that never leave the world would otherwise keep to whatever loop the map has, however small.
static bool add_turns_at_edge_of_map(Building *building) {
    const Sumo *sumo = building->sumo;
    for (uint32_t i = 0; i < sumo->lanes.count; i++) {
        const SumoEdge *edge = sumo_lane(sumo, i)->edge, *back = edge->first_lane == i ? way_back(sumo, edge) : NULL;
        if (!back) continue;
        nfk_turn_def turn = {
            .from = innermost_car_lane(sumo, edge), .to = innermost_car_lane(sumo, back), .rule = NFK_RULE_GIVE_WAY};
        if (!list_append(&building->turns, &turn, 1, sizeof turn)) return false;
    }
    return true;
}

static bool add_turns(Building *building) {
    const Sumo *sumo = building->sumo;
    const SumoConnection *connections = sumo->connections.items;
    for (size_t i = 0; i < sumo->connections.count; i++) {
        if (is_turn(sumo, &connections[i]) && (connections[i].state == 'M' || connections[i].state == 'O'))
            sumo_lane(sumo, connections[i].from)->edge->has_priority = true;
    }
    for (size_t i = 0; i < sumo->connections.count; i++) {
        for (uint32_t moves = 0; moves < 4 && is_turn(sumo, &connections[i]); moves++) {
            if (!add_turn(building, &connections[i], moves)) return false;
        }
    }
    if (sumo->has_roaming_cars && !add_turns_at_edge_of_map(building)) return false;
    building->def.turns = building->turns.items;
    building->def.turn_count = (uint32_t)building->turns.count;
    return true;
}

nfk_status nf_sumo_build(Sumo *sumo, const char *path) {
    Source source = {.path = path, .error = sumo->scene->error};
    Building building = {.sumo = sumo, .def = nfk_network_defaults()};
    building.def.left_hand = sumo->left_hand;
    building.def.lanes = building.lanes = nf_sumo_allocate(sumo, (sumo->lanes.count + 1) * sizeof *building.lanes);
    bool has_room = building.lanes && nf_sumo_build_signals(sumo, &building.def) && add_lanes(&building) &&
                    add_turns(&building) && nf_sumo_build_footpaths(sumo, &building.def);
    nfk_status status = has_room ? nf_source_blame(&source, 0, sumo->world, nfk_network_set(sumo->world, &building.def))
                                 : FAIL_NO_MEMORY(&source);
    free(building.turns.items);
    return status;
}

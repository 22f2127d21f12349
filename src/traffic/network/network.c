// What is derived from a network's lanes: their exits and entries, an index of names, and the lanes that suit roaming.
#include "traffic/network/network.h"

#include <stdlib.h>
#include <string.h>

#define MIN_STREET 15.0 // metres: the shortest lane on which a roaming car starts or has its goal
#define MIN_WALK 2.0
#define ROAMING_TRIES 64

bool nf_network_connect(const Memory *memory, Network *network) {
    Lane *lanes = network->lanes.items;
    uint32_t count = network->lanes.count, total = 0;
    for (uint32_t i = 0; i < count; i++) lanes[i].exits = lanes[i].entries = (Span){0};
    for (uint32_t i = 0; i < count; i++) {
        if (!is_connector(&lanes[i])) continue;
        lanes[lanes[i].from].exits.count++;
        lanes[lanes[i].to].entries.count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t exits = lanes[i].exits.count, entries = lanes[i].entries.count;
        lanes[i].exits = (Span){total, 0};
        lanes[i].entries = (Span){total + exits, 0};
        total += exits + entries;
    }
    if (!ARRAY_RESIZE(memory, &network->connectors, total)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_connector(&lanes[i])) continue;
        Span *exits = &lanes[lanes[i].from].exits, *entries = &lanes[lanes[i].to].entries;
        network->connectors.items[exits->first + exits->count++] = i;
        network->connectors.items[entries->first + entries->count++] = i;
    }
    return true;
}

static bool list_signalled(const Memory *memory, Network *network) {
    Signal *signals = network->signals.items;
    const Lane *lanes = network->lanes.items;
    uint32_t total = 0;
    for (uint32_t i = 0; i < network->signals.count; i++) signals[i].lanes = (Span){0};
    for (uint32_t i = 0; i < network->lanes.count; i++) {
        if (lanes[i].signal != NONE) signals[lanes[i].signal].lanes.count++;
    }
    for (uint32_t i = 0; i < network->signals.count; i++) {
        total += signals[i].lanes.count;
        signals[i].lanes.first = total;
    }
    if (!ARRAY_RESIZE(memory, &network->signalled, total)) return false;
    for (uint32_t i = 0; i < network->lanes.count; i++) {
        if (lanes[i].signal != NONE) network->signalled.items[--signals[lanes[i].signal].lanes.first] = i;
    }
    return true;
}

typedef struct {
    const char *name;
    uint32_t road;
} Named;

static int compare_names(const void *a, const void *b) {
    const Named *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : COMPARE(first->road, second->road);
}

static bool sort_names(const Memory *memory, Network *network) {
    ARRAY(Named) names = {0};
    uint32_t count = network->roads.count;
    bool has_room = ARRAY_RESIZE(memory, &names, count) && ARRAY_RESIZE(memory, &network->by_name, count);
    for (uint32_t i = 0; has_room && i < count; i++) names.items[i] = (Named){road_name(network, i), i};
    if (has_room) ARRAY_SORT(&names, compare_names);
    for (uint32_t i = 0; has_room && i < count; i++) network->by_name.items[i] = names.items[i].road;
    ARRAY_FREE(memory, &names);
    return has_room;
}

uint32_t nf_road_find(const Network *network, const char *name) {
    for (uint32_t low = 0, high = network->by_name.count; low < high && name[0];) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(road_name(network, network->by_name.items[middle]), name);
        if (order == 0) return network->by_name.items[middle];
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return NONE;
}

enum { FORWARD = 1, BACKWARD = 2, BOTH_WAYS = 3 };

typedef struct {
    const Network *network;
    uint32_t users;
    Bytes reached; // by road
    Indices queue;
} Flood;

static void flood_from_lane(Flood *flood, const Lane *lane, uint8_t way) {
    const Network *network = flood->network;
    Span connectors = way == FORWARD ? lane->exits : lane->entries;
    for (uint32_t i = 0; i < connectors.count; i++) {
        const Lane *connector = lane_at(network, connector_in(network, connectors, i));
        uint32_t road = lane_at(network, way == FORWARD ? connector->to : connector->from)->road;
        if (!(connector->users & flood->users) || flood->reached.items[road] & way) continue;
        flood->reached.items[road] |= way;
        flood->queue.items[flood->queue.count++] = road;
    }
}

// Marks the roads that a round trip from `start` can take in, and returns how many there are.
static uint32_t mark_round_trips(Flood *flood, uint32_t start) {
    const Network *network = flood->network;
    memset(flood->reached.items, 0, flood->reached.count);
    for (int way = FORWARD; way <= BACKWARD; way++) {
        flood->queue.items[0] = start;
        flood->queue.count = 1;
        for (uint32_t next = 0; next < flood->queue.count; next++) {
            Span lanes = network->roads.items[flood->queue.items[next]].lanes;
            for (uint32_t i = 0; i < lanes.count; i++)
                flood_from_lane(flood, lane_at(network, lanes.first + i), (uint8_t)way);
        }
    }
    uint32_t count = 0;
    for (uint32_t road = 0; road < flood->reached.count; road++) count += flood->reached.items[road] == BOTH_WAYS;
    return count;
}

// Keeps the lanes that lie in the largest set of roads that all reach each other. It tries only a sample of starts,
// which finds any set that is large enough to roam in.
static void keep_largest_loop(Flood *flood, Indices *lanes) {
    uint32_t best = 0, largest = 0, kept = 0, marked = NONE;
    for (uint32_t i = 0; i < lanes->count; i += lanes->count / ROAMING_TRIES + 1) {
        uint32_t road = lane_at(flood->network, lanes->items[i])->road;
        if (flood->reached.items[road] == BOTH_WAYS) continue;
        uint32_t count = mark_round_trips(flood, road);
        marked = road;
        if (count > largest) best = road;
        if (count > largest) largest = count;
    }
    if (largest && marked != best) mark_round_trips(flood, best);
    for (uint32_t i = 0; largest && i < lanes->count; i++) {
        uint32_t road = lane_at(flood->network, lanes->items[i])->road;
        if (flood->reached.items[road] == BOTH_WAYS) lanes->items[kept++] = lanes->items[i];
    }
    lanes->count = kept;
}

static bool find_roaming(const Memory *memory, const Network *network, uint32_t users, double min_length,
                         Indices *lanes) {
    Flood flood = {.network = network, .users = users};
    bool has_room = ARRAY_RESIZE(memory, &flood.reached, network->roads.count) &&
                    ARRAY_RESERVE(memory, &flood.queue, network->roads.count + 1);
    for (uint32_t i = 0; has_room && i < network->lanes.count; i++) {
        const Lane *lane = lane_at(network, i);
        if (lane->kind <= LANE_PAVEMENT && lane->users & users && lane->length >= min_length)
            has_room = ARRAY_PUSH(memory, lanes, i);
    }
    if (has_room) keep_largest_loop(&flood, lanes);
    ARRAY_FREE(memory, &flood.reached);
    ARRAY_FREE(memory, &flood.queue);
    return has_room;
}

bool nf_lane_is_roamed(const Network *network, uint32_t lane) {
    const Indices *lanes = is_footway(lane_at(network, lane)) ? &network->roaming_pavements : &network->roaming_lanes;
    uint32_t low = 0;
    for (uint32_t size = lanes->count; size > 1; size -= size / 2)
        low += lanes->items[low + size / 2] <= lane ? size / 2 : 0;
    return lanes->count > 0 && lanes->items[low] == lane;
}

bool nf_network_fits(const Network *network) {
    double total = 0;
    for (uint32_t i = 0; i < network->lanes.count; i++) {
        const Lane *lane = lane_at(network, i);
        if (lane->kind >= LANE_CROSSWALK && lane->length > NFK_MAX_TURN_LENGTH) return false;
        total += lane->length;
    }
    return total <= NFK_MAX_NETWORK_LENGTH && network->lanes.count <= NFK_MAX_LANES &&
           network->vertices.count <= NFK_MAX_LANE_POINTS;
}

static bool are_footpaths_within_level(const Network *network) {
    for (const Lane *lane = network->lanes.items; lane < network->lanes.items + network->lanes.count; lane++) {
        for (uint32_t i = 0; lane->kind != CONNECTOR_CORNER && is_footway(lane) && i < lane->shape.count; i++) {
            Vec3 at = network->vertices.items[lane->shape.first + i].at;
            if (max_of(fabs(at.x), max_of(fabs(at.y), fabs(at.z))) > NFK_MAX_COORDINATE - LANE_REACH) return false;
        }
    }
    return true;
}

// Nearly all the cost of a network is here, so this is worked out only for the lanes that are new, and those beside
// them.
static bool index_shapes(const Memory *memory, const Network *old, Network *network) {
    Indices twins = {0};
    bool has_room = nf_network_match(memory, old, network, &twins);
    for (uint32_t i = 0; has_room && i < network->lanes.count; i++)
        nf_lane_find_bends(network, &network->lanes.items[i], old, twins.items[i]);
    has_room = has_room && nf_cells_carry(memory, old, twins.items, network) &&
               nf_conflicts_build(memory, old, twins.items, network);
    ARRAY_FREE(memory, &twins);
    return has_room;
}

bool nf_network_index(const Memory *memory, const Network *old, Network *network) {
    network->holders = nf_allocate_zeroed(memory, sizeof *network->holders);
    if (!network->holders) return false;
    *network->holders = 1;
    network->has_room_for_bodies = are_footpaths_within_level(network);
    for (uint32_t i = 0; i < network->signals.count; i++) {
        Signal *signal = &network->signals.items[i];
        for (uint32_t j = 0; j < signal->phases.count; j++) {
            const SignalPhase *phase = &network->phases.items[signal->phases.first + j];
            signal->cycle += phase->seconds;
            signal->is_actuated |= phase->min_seconds != phase->seconds || phase->max_seconds != phase->seconds ||
                                   phase->next || phase->alternatives;
        }
    }
    return nf_network_connect(memory, network) && sort_names(memory, network) && list_signalled(memory, network) &&
           index_shapes(memory, old, network) &&
           find_roaming(memory, network, NFK_USER_CAR, MIN_STREET, &network->roaming_lanes) &&
           find_roaming(memory, network, NFK_USER_PEDESTRIAN, MIN_WALK, &network->roaming_pavements);
}

void nf_network_share(const Memory *memory, Network *to, const Network *from) {
    if (from->holders) ++*from->holders;
    nf_network_free(memory, to);
    *to = *from;
}

void nf_network_free(const Memory *memory, Network *network) {
    if (network->holders && --*network->holders > 0) {
        *network = (Network){0};
        return;
    }
    if (network->holders) nf_release(memory, network->holders, sizeof *network->holders);
    network->holders = NULL;
    ARRAY_FREE(memory, &network->successors);
    ARRAY_FREE(memory, &network->plan.roads);
    ARRAY_FREE(memory, &network->plan.junctions);
    ARRAY_FREE(memory, &network->plan.points);
    ARRAY_FREE(memory, &network->lanes);
    ARRAY_FREE(memory, &network->vertices);
    ARRAY_FREE(memory, &network->roads);
    ARRAY_FREE(memory, &network->signals);
    ARRAY_FREE(memory, &network->phases);
    ARRAY_FREE(memory, &network->limits);
    ARRAY_FREE(memory, &network->texts);
    ARRAY_FREE(memory, &network->connectors);
    ARRAY_FREE(memory, &network->signalled);
    ARRAY_FREE(memory, &network->conflicts);
    ARRAY_FREE(memory, &network->cells);
    ARRAY_FREE(memory, &network->by_name);
    ARRAY_FREE(memory, &network->roaming_lanes);
    ARRAY_FREE(memory, &network->roaming_pavements);
}

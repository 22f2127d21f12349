// What is derived from a network's lanes: their exits and entries, the lanes of each signal, and an index of names.
#include "traffic/network/network.h"

#include <string.h>

#include "base/random.h"

// Gives a span its place when its first connector comes. Until then, its `first` is NONE and its count is complete.
static void add_connector(Indices *connectors, Span *span, uint32_t connector) {
    if (span->first == NONE) {
        uint32_t count = span->count;
        *span = (Span){connectors->count, 0};
        connectors->count += count;
    }
    connectors->items[span->first + span->count++] = connector;
}

bool nf_network_connect(const Memory *memory, Network *network, uint32_t first_lane) {
    Lane *lanes = network->lanes.items;
    uint32_t count = network->lanes.count;
    if (first_lane == 0) network->connectors.count = 0;
    if (!ARRAY_MAKE_ROOM(memory, &network->connectors, 2 * (uint64_t)(count - first_lane))) return false;
    for (uint32_t i = first_lane; i < count; i++) {
        lanes[i].exits = lanes[i].entries = (Span){0};
        if (!is_connector(&lanes[i])) continue;
        Span *exits = &lanes[lanes[i].from].exits, *entries = &lanes[lanes[i].to].entries;
        *exits = (Span){NONE, exits->first == NONE ? exits->count + 1 : 1};
        *entries = (Span){NONE, entries->first == NONE ? entries->count + 1 : 1};
    }
    for (uint32_t i = first_lane; i < count; i++) {
        if (!is_connector(&lanes[i])) continue;
        add_connector(&network->connectors, &lanes[lanes[i].from].exits, i);
        add_connector(&network->connectors, &lanes[lanes[i].to].entries, i);
    }
    return true;
}

static bool list_signalled(const Memory *memory, const LaneSurvey *survey, Network *network) {
    Signal *signals = network->signals.items;
    const LitLane *lights = survey->lights.items;
    if (!ARRAY_RESIZE(memory, &network->signalled, survey->lights.count)) return false;
    for (uint32_t i = 0; i < survey->lights.count; i++) signals[lights[i].signal].lanes.count++;
    for (uint32_t i = 0, total = 0; i < network->signals.count; i++) {
        total += signals[i].lanes.count;
        signals[i].lanes.first = total;
    }
    for (uint32_t i = 0; i < survey->lights.count; i++)
        network->signalled.items[--signals[lights[i].signal].lanes.first] = lights[i].lane;
    return true;
}

// The place in `by_name` that has the first road of that name, or would have it.
static uint32_t *place_of_name(const Network *network, const char *name) {
    const Indices *table = &network->by_name;
    uint32_t at = (uint32_t)scramble(hash_text(name)) % table->count;
    while (table->items[at] != NONE && strcmp(road_name(network, table->items[at]), name) != 0)
        at = (at + 1) % table->count;
    return &table->items[at];
}

static bool list_names(const Memory *memory, Network *network) {
    if (!fill_with_none(memory, &network->by_name, 2 * network->roads.count)) return false;
    for (uint32_t road = network->roads.count; road-- > 0;) {
        if (road_name(network, road)[0]) *place_of_name(network, road_name(network, road)) = road;
    }
    return true;
}

uint32_t nf_road_find(const Network *network, const char *name) {
    return network->by_name.count > 0 ? *place_of_name(network, name) : NONE;
}

static bool has_room_for_bodies(const Network *network, const Lane *lane) {
    for (uint32_t i = 0; lane->kind != CONNECTOR_CORNER && is_footway(lane) && i < lane->shape.count; i++) {
        Vec3 at = network->vertices.items[lane->shape.first + i].at;
        if (max_of(fabs(at.x), max_of(fabs(at.y), fabs(at.z))) > NFK_MAX_COORDINATE - LANE_REACH) return false;
    }
    return true;
}

static bool are_footpaths_within_level(const Lineage *lineage, const Network *network) {
    bool are_copies_within = lineage->old->has_room_for_bodies;
    for (uint32_t i = 0; i < (are_copies_within ? lineage->laid.count : network->lanes.count); i++) {
        if (!has_room_for_bodies(network, lane_at(network, are_copies_within ? lineage->laid.items[i] : i)))
            return false;
    }
    return true;
}

// Nearly all the cost of a network is here, so this is worked out only for the lanes that are new, and those beside
// them.
static bool index_shapes(const Memory *memory, Lineage *lineage, Network *network) {
    if (!nf_network_match(memory, lineage, network)) return false;
    for (uint32_t i = 0; i < lineage->laid.count; i++) {
        uint32_t lane = lineage->laid.items[i];
        nf_lane_find_bends(network, &network->lanes.items[lane], lineage->old, lineage->twins.items[lane]);
    }
    network->has_room_for_bodies = are_footpaths_within_level(lineage, network);
    return nf_cells_carry(memory, lineage, network) && nf_conflicts_build(memory, lineage, network);
}

static void measure_cycles(Network *network) {
    for (uint32_t i = 0; i < network->signals.count; i++) {
        Signal *signal = &network->signals.items[i];
        for (uint32_t j = 0; j < signal->phases.count; j++) {
            const SignalPhase *phase = &network->phases.items[signal->phases.first + j];
            signal->cycle += phase->seconds;
            signal->is_actuated |= phase->min_seconds != phase->seconds || phase->max_seconds != phase->seconds ||
                                   phase->next || phase->alternatives;
        }
    }
}

bool nf_network_index(const Memory *memory, Lineage *lineage, const LaneSurvey *survey, Network *network) {
    network->holders = nf_allocate_zeroed(memory, sizeof *network->holders);
    if (network->holders) *network->holders = 1;
    measure_cycles(network);
    bool has_room = network->holders && list_names(memory, network) && list_signalled(memory, survey, network) &&
                    nf_roaming_find(memory, survey, network) && index_shapes(memory, lineage, network) &&
                    nf_vertices_share(memory, network);
    ARRAY_FREE(memory, &lineage->twins);
    ARRAY_FREE(memory, &lineage->laid);
    return has_room;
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
    nf_vertices_free(memory, network);
    ARRAY_FREE(memory, &network->blocks);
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

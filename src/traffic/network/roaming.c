// The lanes that suit roaming: those of the largest set of roads that all reach each other.
#include <string.h>

#include "traffic/network/network.h"

#define ROAMING_TRIES 64

enum { FORWARD, BACKWARD, WAYS };
enum { BOTH_WAYS = 1 << FORWARD | 1 << BACKWARD };

// The links that one kind of user may take, listed by the road that they are followed from.
typedef struct {
    const LaneSurvey *survey;
    Indices starts[WAYS]; // by road, and one more: its place in `onward`
    Indices onward[WAYS]; // roads
    Bytes reached;        // by road: a bit for each way
    Indices queue;
} RoadGraph;

// A counting sort.
static void list_links(RoadGraph *graph, uint32_t users, int way) {
    const RoadLink *links = graph->survey->links.items;
    uint32_t *starts = graph->starts[way].items, count = graph->survey->links.count, roads = graph->reached.count;
    memset(starts, 0, (roads + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) starts[links[i].roads[way]] += (links[i].users & users) != 0;
    for (uint32_t road = 0; road < roads; road++) starts[road + 1] += starts[road];
    for (uint32_t i = 0; i < count; i++) {
        if (links[i].users & users) graph->onward[way].items[--starts[links[i].roads[way]]] = links[i].roads[!way];
    }
}

static void flood(RoadGraph *graph, uint32_t start, int way) {
    const uint32_t *starts = graph->starts[way].items, *onward = graph->onward[way].items;
    uint32_t *queue = graph->queue.items, count = 1;
    uint8_t *reached = graph->reached.items, bit = (uint8_t)(1 << way);
    queue[0] = start;
    for (uint32_t taken = 0; taken < count; taken++) {
        for (uint32_t i = starts[queue[taken]], end = starts[queue[taken] + 1]; i < end; i++) {
            uint32_t road = onward[i];
            queue[count] = road;
            count += !(reached[road] & bit); // with no branch to mispredict
            reached[road] |= bit;
        }
    }
}

// Marks the roads that a round trip from `start` can take in, and returns how many there are.
static uint32_t mark_round_trips(RoadGraph *graph, uint32_t start) {
    memset(graph->reached.items, 0, graph->reached.count);
    flood(graph, start, FORWARD);
    flood(graph, start, BACKWARD);
    uint32_t count = 0;
    for (uint32_t road = 0; road < graph->reached.count; road++) count += graph->reached.items[road] == BOTH_WAYS;
    return count;
}

// It tries only a sample of starts, which finds any set that is large enough to roam in.
static void keep_largest_loop(RoadGraph *graph, uint32_t users, Indices *lanes) {
    uint32_t best = 0, largest = 0, kept = 0, marked = NONE;
    for (int way = FORWARD; way < WAYS; way++) list_links(graph, users, way);
    for (uint32_t i = 0; i < lanes->count; i += lanes->count / ROAMING_TRIES + 1) {
        uint32_t road = graph->survey->road_of.items[lanes->items[i]];
        if (marked != NONE && graph->reached.items[road] == BOTH_WAYS) continue;
        uint32_t count = mark_round_trips(graph, road);
        marked = road;
        if (count > largest) best = road;
        if (count > largest) largest = count;
    }
    if (largest && marked != best) mark_round_trips(graph, best);
    for (uint32_t i = 0; largest && i < lanes->count; i++) {
        uint32_t road = graph->survey->road_of.items[lanes->items[i]];
        if (graph->reached.items[road] == BOTH_WAYS) lanes->items[kept++] = lanes->items[i];
    }
    lanes->count = kept;
}

bool nf_roaming_find(const Memory *memory, const LaneSurvey *survey, Network *network) {
    RoadGraph graph = {.survey = survey};
    uint32_t roads = network->roads.count;
    bool has_room = ARRAY_RESIZE(memory, &graph.reached, roads) && ARRAY_RESERVE(memory, &graph.queue, roads + 2);
    for (int way = FORWARD; way < WAYS; way++) {
        has_room = has_room && ARRAY_RESERVE(memory, &graph.starts[way], roads + 1) &&
                   ARRAY_RESERVE(memory, &graph.onward[way], survey->links.count);
    }
    if (has_room) {
        keep_largest_loop(&graph, NFK_USER_CAR, &network->roaming_lanes);
        keep_largest_loop(&graph, NFK_USER_PEDESTRIAN, &network->roaming_pavements);
    }
    for (int way = FORWARD; way < WAYS; way++) {
        ARRAY_FREE(memory, &graph.starts[way]);
        ARRAY_FREE(memory, &graph.onward[way]);
    }
    ARRAY_FREE(memory, &graph.reached);
    ARRAY_FREE(memory, &graph.queue);
    return has_room;
}

bool nf_lane_is_roamed(const Network *network, uint32_t lane) {
    const Indices *lanes = is_footway(lane_at(network, lane)) ? &network->roaming_pavements : &network->roaming_lanes;
    uint32_t low = 0;
    for (uint32_t size = lanes->count; size > 1; size -= size / 2)
        low += lanes->items[low + size / 2] <= lane ? size / 2 : 0;
    return lanes->count > 0 && lanes->items[low] == lane;
}

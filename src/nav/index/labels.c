// Turns the hubs' trees into each pivot's labels.
#include "nav/index/index.h"

// The hub that a node's path leads to, and that path's length.
typedef struct {
    double length; // lattice units
    uint32_t hub;
} Way;

// Also sets the quantum of length, so that the longest path from anywhere to a hub is under half of NO_WAY.
static void measure_ways(const Mesh *mesh, PathIndex *index, Way *ways) {
    double longest = 0;
    for (uint32_t i = 0; i < index->nodes.count; i++) {
        HubTreeNode node = index->nodes.items[i];
        NF_ASSERT(node.parent <= i && node.pivot < pivot_count(index->graph));
        ways[i] = node.parent == i ? (Way){0, node.pivot} : ways[node.parent];
        ways[i].length += units_between(location_of_node(index, i).at, location_of_node(index, node.parent).at);
        longest = max_of(longest, ways[i].length);
    }
    Box bounds = empty_box();
    FOR_EACH_EDGE (i, mesh) bounds = box_with(bounds, mesh->edges.items[i].at);
    double across = mesh->live_polygons > 0 ? units_between(bounds.low, bounds.high) : 1;
    index->quanta_per_unit = 0.49 * NO_WAY / (longest + across);
}

// A hub's own node sorts first, and the others by their turn.
static uint32_t sort_key(const PathIndex *index, uint32_t node) {
    return index->nodes.items[node].parent == node ? 0 : index->nodes.items[node].turn + 1U;
}

// Two counting sorts: by turn, and then by pivot.
static void sort_labels(PathIndex *index, const Way *ways, uint32_t *by_turn, uint32_t *turn_ends) {
    const HubTreeNode *nodes = index->nodes.items;
    IndexedPivot *pivots = index->pivots.items;
    for (uint32_t i = 0; i < index->nodes.count; i++) {
        turn_ends[sort_key(index, i)]++;
        pivots[nodes[i].pivot].first_label++;
    }
    for (uint32_t i = 1; i <= COARSE_TURNS; i++) turn_ends[i] += turn_ends[i - 1];
    for (uint32_t i = 1; i <= pivot_count(index->graph); i++) pivots[i].first_label += pivots[i - 1].first_label;
    for (uint32_t i = index->nodes.count; i-- > 0;) by_turn[--turn_ends[sort_key(index, i)]] = i;
    for (uint32_t i = index->nodes.count; i-- > 0;) {
        uint32_t node = by_turn[i];
        uint32_t label = --pivots[nodes[node].pivot].first_label;
        uint32_t quanta = (uint32_t)(ways[node].length * index->quanta_per_unit + 0.5);
        index->labels.items[label] = (Label){ways[node].hub % (1U << PIVOT_BITS), nodes[node].turn, quanta};
        index->label_nodes.items[label] = node;
    }
}

// Narrows a span to the arrivals that cannot leave by this turn and stay taut.
static void allow_exit(TurnSpan *span, uint32_t coarse_turn) {
    if ((int)coarse_turn - TAUT_TURN > span->after) span->after = (int16_t)((int)coarse_turn - TAUT_TURN);
    if ((int)coarse_turn + TAUT_TURN < span->before) span->before = (int16_t)((int)coarse_turn + TAUT_TURN);
}

// A hub has no labels for the paths in its own tree, so their exits are allowed here.
static void allow_exit_from_hub(IndexedPivot *hub, const Pivot *place, Point towards, uint32_t turn_back) {
    uint32_t turn = turn_at(place, offset(place->location.at, towards));
    allow_exit(&hub->windowless, turn >> COARSE_BITS);
    // Along a wall with no thickness, a path that arrives along one pivot's first wall has left along the other's last.
    if (turn == 0 && turn_back == 0) allow_exit(&hub->windowless, FULL_TURN >> COARSE_BITS);
}

// If a path bends only at this pivot, one of its two ends must keep its window. So the turns to which an arrival within
// the span could go on are taken out of the span.
static TurnSpan without_own_shadow(TurnSpan span) {
    int after = span.before - TAUT_TURN;
    int before = span.after + TAUT_TURN;
    return (TurnSpan){(int16_t)(after > span.after ? after : span.after),
                      (int16_t)(before < span.before ? before : span.before)};
}

static void find_spans(PathIndex *index) {
    IndexedPivot *pivots = index->pivots.items;
    const HubTreeNode *nodes = index->nodes.items;
    for (uint32_t i = 0; i < index->pivots.count; i++) {
        pivots[i].unlabelled = pivots[i].windowless = (TurnSpan){-1, COARSE_TURNS};
    }
    for (uint32_t i = 0; i < index->nodes.count; i++) {
        HubTreeNode parent = nodes[nodes[i].parent];
        if (nodes[i].parent == i) continue;
        allow_exit(&pivots[nodes[i].pivot].unlabelled, nodes[i].turn);
        allow_exit(&pivots[nodes[i].pivot].windowless, nodes[i].turn);
        if (parent.parent == nodes[i].parent)
            allow_exit_from_hub(&pivots[parent.pivot], &index->graph->pivots.items[parent.pivot],
                                location_of_node(index, i).at, nodes[i].turn);
    }
    for (uint32_t i = 0; i < index->pivots.count; i++) pivots[i].windowless = without_own_shadow(pivots[i].windowless);
}

bool nf_index_derive_labels(const Memory *memory, const Mesh *baked) {
    PathIndex *index = baked->index;
    ARRAY(Way) ways = {0};
    Indices by_turn = {0};
    Indices turn_ends = {0};
    uint32_t count = index->nodes.count;
    bool fits = ARRAY_RESIZE(memory, &ways, count) && ARRAY_RESIZE(memory, &by_turn, count) &&
                ARRAY_RESIZE(memory, &turn_ends, COARSE_TURNS + 1) && ARRAY_RESIZE(memory, &index->labels, count) &&
                ARRAY_RESIZE(memory, &index->label_nodes, count);
    if (fits) {
        measure_ways(baked, index, ways.items);
        sort_labels(index, ways.items, by_turn.items, turn_ends.items);
        find_spans(index);
    }
    ARRAY_FREE(memory, &ways);
    ARRAY_FREE(memory, &by_turn);
    ARRAY_FREE(memory, &turn_ends);
    return fits;
}

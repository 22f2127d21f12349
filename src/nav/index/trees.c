#include "nav/index/trees.h"

#define LENGTH_SCALE 65536.0 // the units of `lengths` in one lattice unit

static void measure_lines(TreeBuilder *builder, const Pivot *from) {
    const TangentGraph *graph = builder->graph;
    for (uint32_t i = from[0].first_line; i < from[1].first_line; i++) {
        double units = units_between(from->location.at, graph->pivots.items[graph->lines.items[i].to].location.at);
        builder->lengths.items[i] = (double)(int64_t)(units * LENGTH_SCALE + 0.5);
    }
}

bool nf_tree_builder_start(TreeBuilder *builder, const Memory *memory, const TangentGraph *graph) {
    uint32_t count = pivot_count(graph);
    *builder = (TreeBuilder){.memory = memory, .graph = graph};
    if (!ARRAY_RESIZE(memory, &builder->pivots, count) || !ARRAY_RESIZE(memory, &builder->arrivals, count) ||
        !ARRAY_RESIZE(memory, &builder->lengths, graph->lines.count) ||
        !ARRAY_RESIZE(memory, &builder->from_root, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        builder->from_root.items[i] = HUGE_VAL;
        measure_lines(builder, &graph->pivots.items[i]);
    }
    return true;
}

void nf_tree_builder_free(TreeBuilder *builder) {
    for (uint32_t i = 0; i < builder->pivots.count; i++) ARRAY_FREE(builder->memory, &builder->pivots.items[i].ways);
    ARRAY_FREE(builder->memory, &builder->pivots);
    ARRAY_FREE(builder->memory, &builder->lengths);
    ARRAY_FREE(builder->memory, &builder->from_root);
    ARRAY_FREE(builder->memory, &builder->arrivals);
    ARRAY_FREE(builder->memory, &builder->open);
}

// Whether a path through a hub is as short. The latest hubs are the nearest, and so are tried first.
static bool is_served(TreeBuilder *builder, uint32_t pivot, double length) {
    const Served *served = &builder->pivots.items[pivot];
    if (served->is_hub) return true;
    for (uint32_t i = served->ways.count; i-- > 0;) {
        if (builder->from_root.items[served->ways.items[i].hub] + served->ways.items[i].length <= length) return true;
    }
    return false;
}

// A hub's tree follows paths that are not taut too, since they can show that a taut path is not the shortest. That is
// most of the work, and a sample's tree can do without it.
static bool reach_onward(TreeBuilder *builder, uint32_t pivot, uint32_t node, bool is_root, bool as_hub) {
    const Pivot *from = &builder->graph->pivots.items[pivot];
    Arrival here = builder->arrivals.items[pivot];
    for (uint32_t i = from[0].first_line, end = from[1].first_line; i < end; i++) {
        const Tangent *line = &builder->graph->lines.items[i];
        bool stays_taut = is_root || is_taut(here.turn, line->leaves);
        if (!stays_taut && !as_hub) continue;
        Arrival *there = &builder->arrivals.items[line->to];
        double length = here.length + builder->lengths.items[i];
        bool is_known = there->tree == builder->tree;
        if (is_known && there->length <= length) continue;
        uint32_t parent = stays_taut ? node : NONE;
        builder->taut_open += (parent != NONE);
        builder->taut_open -= (is_known && there->parent != NONE);
        *there = (Arrival){length, builder->tree, parent, line->arrives};
        if (!heap_push(builder->memory, &builder->open, length, line->to)) return false;
    }
    return true;
}

static bool spread(TreeBuilder *builder, uint32_t root, bool as_hub, HubTreeNodes *nodes) {
    builder->arrivals.items[root] = (Arrival){0, ++builder->tree, nodes->count, 0};
    builder->open.count = 0;
    builder->taut_open = 1;
    if (!heap_push(builder->memory, &builder->open, 0, root)) return false;
    while (builder->taut_open > 0) {
        NF_ASSERT(builder->open.count > 0);
        HeapEntry next = heap_pop(&builder->open);
        Arrival arrival = builder->arrivals.items[next.index];
        if (next.key > arrival.length) continue;
        builder->taut_open -= (arrival.parent != NONE);
        if (next.index != root && is_served(builder, next.index, arrival.length)) continue;
        uint32_t node = arrival.parent == NONE ? NONE : nodes->count;
        if (node != NONE) {
            HubWay way = {root, arrival.length};
            if (!ARRAY_PUSH(builder->memory, nodes, make_node(next.index, arrival.turn, arrival.parent))) return false;
            if (as_hub && !ARRAY_PUSH(builder->memory, &builder->pivots.items[next.index].ways, way)) return false;
        }
        if (!reach_onward(builder, next.index, node, next.index == root, as_hub)) return false;
    }
    return true;
}

bool nf_grow_tree(TreeBuilder *builder, uint32_t root, bool as_hub, HubTreeNodes *nodes) {
    NF_ASSERT(!builder->pivots.items[root].is_hub);
    Served *served = &builder->pivots.items[root];
    double *from_root = builder->from_root.items;
    for (uint32_t i = 0; i < served->ways.count; i++)
        from_root[served->ways.items[i].hub] = served->ways.items[i].length;
    bool grown = spread(builder, root, as_hub, nodes);
    for (uint32_t i = 0; i < served->ways.count; i++) from_root[served->ways.items[i].hub] = HUGE_VAL;
    served->is_hub = as_hub;
    return grown;
}

// Finding the nodes and streets that are near each other, without comparing all with all.
#include "traffic/layout/layout.h"

#define CELL (2.0 * OVERRIDE_REACH) // metres
#define BUCKETS 4096

static uint32_t *bucket_at(const Layout *layout, double x, double z) {
    uint64_t column = (uint64_t)(int64_t)floor(x / CELL), row = (uint64_t)(int64_t)floor(z / CELL);
    return &layout->buckets.items[scramble(column * UINT32_MAX + row) % BUCKETS];
}

bool nf_layout_add_node(Layout *layout, RoadNode node) {
    if (!fill_with_none(layout->sketch.memory, &layout->buckets, BUCKETS)) return false;
    uint32_t *bucket = bucket_at(layout, node.at.x, node.at.z);
    node.next = *bucket;
    if (!ARRAY_PUSH(layout->sketch.memory, &layout->nodes, node)) return false;
    *bucket = layout->nodes.count - 1;
    return true;
}

void nf_layout_visit_nodes(const Layout *layout, Vec3 point, NodeVisit *visit, void *argument) {
    for (int i = 0; i < 4 && layout->nodes.count > 0; i++) {
        uint32_t node = *bucket_at(layout, point.x + (i % 2 ? CELL : -CELL) / 2, point.z + (i < 2 ? CELL : -CELL) / 2);
        for (; node != NONE; node = layout->nodes.items[node].next) visit(argument, node);
    }
}

// A sweep from west to east.
bool nf_layout_pair_streets(const Layout *layout, KeyedList *pairs) {
    const Memory *memory = layout->sketch.memory;
    const Street *streets = layout->streets.items;
    KeyedList order = {0};
    bool has_room = ARRAY_RESIZE(memory, &order, layout->streets.count);
    for (uint32_t i = 0; i < order.count; i++) order.items[i] = (Keyed){(int64_t)floor(streets[i].low.x), i};
    nf_sort_keyed(&order);
    for (uint32_t i = 0; has_room && i < order.count; i++) {
        uint32_t one = order.items[i].index;
        for (uint32_t j = i; has_room && j < order.count && (double)order.items[j].key < streets[one].high.x; j++) {
            uint32_t other = order.items[j].index;
            if (streets[other].low.z > streets[one].high.z || streets[one].low.z > streets[other].high.z) continue;
            has_room = ARRAY_PUSH(memory, pairs, (Keyed){one, other}) &&
                       (one == other || ARRAY_PUSH(memory, pairs, (Keyed){other, one}));
        }
    }
    ARRAY_FREE(memory, &order);
    nf_sort_keyed(pairs);
    return has_room;
}

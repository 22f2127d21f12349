#include "crowd/resolve/roadmap.h"

#include <string.h>

#include "base/random.h"
#include "nav/query/walk.h"

#define MIN_CELL 0.02 // metres
#define STOREY 1.0    // metres of height, besides a cell's width, that tell two nodes of one cell apart
#define WAYS_WORK 8   // of finding a node's ways, in nodes visited

void nf_roadmap_clear(Roadmap *roadmap, const Meshes *meshes) {
    roadmap->meshes = meshes;
    roadmap->count = 0;
    roadmap->search = 0;
    roadmap->open = (Heap){.items = roadmap->entries, .capacity = ROADMAP_NODES};
    memset(roadmap->table, 0xff, sizeof roadmap->table);
}

static double cell_width(const Mesh *mesh) {
    return max_of(CELL_RADII * mesh->radius, MIN_CELL);
}

// Finds or adds the node of a location's cell. Gives NO_NODE if the graph is full.
static uint16_t node_at(Roadmap *roadmap, uint32_t mesh_index, NavLocation location) {
    const Mesh *mesh = &roadmap->meshes->items[mesh_index];
    double width = cell_width(mesh);
    Point cell = {(int32_t)floor(to_metres(location.at.x) / width), (int32_t)floor(to_metres(location.at.z) / width)};
    double y = height_of(mesh, location);
    uint64_t at = scramble((uint64_t)(uint32_t)cell.x << 32 | (uint32_t)cell.z) % COUNT_OF(roadmap->table);
    for (; roadmap->table[at] != NO_NODE; at = (at + 1) % COUNT_OF(roadmap->table)) {
        const RoadmapNode *node = &roadmap->nodes[roadmap->table[at]];
        if (same_point(node->cell, cell) && node->mesh == mesh_index && fabs(node->y - y) < STOREY + width)
            return roadmap->table[at];
    }
    if (roadmap->count == ROADMAP_NODES) return NO_NODE;
    roadmap->nodes[roadmap->count] = (RoadmapNode){location, cell, (float)y, .mesh = (uint16_t)mesh_index};
    roadmap->table[at] = (uint16_t)roadmap->count++;
    return roadmap->table[at];
}

static void find_ways(Roadmap *roadmap, RoadmapNode *node) {
    static const Point ways[ROADMAP_WAYS] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    const Mesh *mesh = &roadmap->meshes->items[node->mesh];
    for (int i = 0; i < ROADMAP_WAYS; i++) {
        Vec2 middle = {node->cell.x + ways[i].x + 0.5, node->cell.z + ways[i].z + 0.5};
        Point aim = point_of(scale(middle, cell_width(mesh)));
        NavLocation end = node->location;
        if (!nf_walk(mesh, &end, aim)) end = nf_slide(mesh, end, aim);
        node->ways[i] = node_at(roadmap, node->mesh, end);
    }
    node->has_ways = true;
    roadmap->work += WAYS_WORK;
}

static void reach(Roadmap *roadmap, uint16_t index, uint16_t parent, double cost) {
    RoadmapNode *node = &roadmap->nodes[index];
    bool is_known = node->search == roadmap->search;
    if ((is_known && (node->is_closed || cost >= node->cost)) || roadmap->open.count == roadmap->open.capacity) return;
    node->search = roadmap->search;
    node->cost = (float)cost;
    node->parent = parent;
    node->is_closed = false;
    heap_insert(&roadmap->open, (HeapEntry){cost, index}, TIES_BY_INDEX);
}

uint16_t nf_roadmap_begin(Roadmap *roadmap, uint32_t mesh, NavLocation start) {
    NF_ASSERT(roadmap->search < UINT16_MAX);
    uint16_t first = node_at(roadmap, mesh, start);
    roadmap->search++;
    roadmap->open.count = 0;
    if (first != NO_NODE) reach(roadmap, first, NO_NODE, 0);
    return first;
}

uint16_t nf_roadmap_next(Roadmap *roadmap) {
    while (roadmap->open.count > 0) {
        uint32_t index = heap_remove(&roadmap->open, TIES_BY_INDEX).index;
        if (roadmap->nodes[index].is_closed) continue;
        roadmap->nodes[index].is_closed = true;
        roadmap->work++;
        return (uint16_t)index;
    }
    return NO_NODE;
}

bool nf_roadmap_go_on(Roadmap *roadmap, uint16_t from, double weight) {
    RoadmapNode *node = &roadmap->nodes[from];
    bool knows_all = true;
    if (!node->has_ways) find_ways(roadmap, node);
    for (int i = 0; i < ROADMAP_WAYS; i++) {
        knows_all &= node->ways[i] != NO_NODE;
        if (node->ways[i] == NO_NODE) continue;
        double metres = to_metres(units_between(node->location.at, roadmap->nodes[node->ways[i]].location.at));
        reach(roadmap, node->ways[i], from, node->cost + weight * metres);
    }
    return knows_all;
}

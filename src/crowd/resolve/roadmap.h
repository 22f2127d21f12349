// A graph of the ground round a jam, which is made only as far as searches reach. It has a node in each cell of a fine
// grid. A node is wherever a walk towards the cell's middle ends, so the graph follows passages that are narrower than
// a cell. Each size of agent has nodes on its own mesh.
#pragma once

#include "base/heap.h"
#include "nav/mesh/mesh.h"

#define ROADMAP_NODES 1536
#define ROADMAP_WAYS 8
#define NO_NODE UINT16_MAX
#define CELL_RADII 0.75 // a wall is two radii thick on the mesh, so no cell has ground on both sides of one

typedef struct {
    NavLocation location;
    Point cell;
    float y;    // metres
    float cost; // in the search whose number is `search`
    uint16_t ways[ROADMAP_WAYS];
    uint16_t mesh, search;
    uint16_t parent;
    bool has_ways, is_closed;
} RoadmapNode;

typedef struct {
    const Meshes *meshes;
    RoadmapNode nodes[ROADMAP_NODES];
    uint16_t table[2 * ROADMAP_NODES]; // the nodes, hashed by cell
    HeapEntry entries[ROADMAP_NODES];  // the memory of `open`
    Heap open;
    uint32_t count;
    uint16_t search;
    uint64_t work; // in nodes visited
} Roadmap;

// Leaves `work` as it is.
void nf_roadmap_clear(Roadmap *roadmap, const Meshes *meshes);

// Dijkstra's algorithm, which its caller drives: begin, and then take nodes in order of cost and go on from each.
// Both give NO_NODE if there is none.
uint16_t nf_roadmap_begin(Roadmap *roadmap, uint32_t mesh, NavLocation start);
uint16_t nf_roadmap_next(Roadmap *roadmap);

// Each metre from this node costs `weight`. Returns false if the graph is full, so that some ways are unknown.
bool nf_roadmap_go_on(Roadmap *roadmap, uint16_t from, double weight);

static inline Vec3 node_position(const RoadmapNode *node) {
    return at_height(metres_of(node->location.at), node->y);
}

// Turns a chain of coarse nodes into a path. The ways between the nodes give a corridor of polygons, in which the
// funnel algorithm (Lee and Preparata, 1984) pulls the path taut. All of it runs from the goal to the start, as the
// search did.
#include "nav/coarse/search.h"

#define SKETCHED_A_WORK 2 // points
#define LONGEST_CUT 4     // tiles' widths, which bounds the work of cutting bends in open country

// Returns the polygon across the edge. A step straight back cancels the step before it.
static uint32_t cross_edge(CoarseSearch *search, uint32_t id) {
    const Mesh *mesh = search->filter.mesh;
    const HalfEdge *edge = &mesh->edges.items[id];
    Portal portal = {edge->at, edge_end(mesh, edge), id, twin_of(mesh, edge)};
    if (search->portals.count > 0 && search->portals.items[search->portals.count - 1].twin == id) {
        search->portals.count--;
    } else {
        search->out_of_memory |= !ARRAY_PUSH(search->memory, &search->portals, portal);
    }
    return mesh->edges.items[portal.twin].polygon;
}

static void go_through_gate(CoarseSearch *search, uint32_t polygon, const CoarseNode *node) {
    const Mesh *mesh = search->filter.mesh;
    const LiveTile *tile = tile_of(mesh, polygon);
    for (uint32_t edge = NONE; edge != node->edge; polygon = cross_edge(search, edge)) {
        Way way = tile->coarse->ways.items[coarse_polygon(tile, polygon)->first_way + node->gate];
        edge = mesh->polygons.items[polygon].first_edge + way.edge;
    }
}

// The two locations share a region.
static void go_within(CoarseSearch *search, NavLocation from, NavLocation to) {
    search->out_of_memory |= !nf_spread(search->memory, &search->spread, search->filter.mesh, to, &from);
    if (search->out_of_memory) return;
    search->work += search->spread.settled.count;
    for (uint32_t polygon = from.polygon; polygon != to.polygon;)
        polygon = cross_edge(search, funnel_of(&search->spread, polygon)->back_edge);
}

static void add_point(CoarseSearch *search, NavLocation location, Leg leg) {
    search->out_of_memory |=
        !ARRAY_PUSH(search->memory, &search->path, location) || !ARRAY_PUSH(search->memory, &search->legs, leg);
}

// Whether a straight walk can stand in for the two legs round the last bend, on ground that is no dearer.
static bool can_cut_bend(CoarseSearch *search, NavLocation to) {
    const Mesh *mesh = search->filter.mesh;
    NavLocation bend = search->path.items[search->path.count - 1];
    NavLocation from = search->path.items[search->path.count - 2];
    if (units_between(from.at, to.at) > LONGEST_CUT << mesh->navmesh->settings.tile_bits) return false;
    double weight = min_of(coarse_weight(search, bend.polygon),
                           min_of(coarse_weight(search, from.polygon), coarse_weight(search, to.polygon)));
    WalkCost walked = {.weights = search->weights};
    bool arrives = nf_walk_for_cost(mesh, &from, to.at, &walked);
    search->work += walked.polygons;
    return arrives && walked.max_weight <= weight && is_on_storey(mesh, from, height_of(mesh, to));
}

// The corridor also bends at vertices in the open, such as the corners of tiles. `is_in_open` tells whether the last
// point is one, and so may give way to this one.
static void add_bend(CoarseSearch *search, NavLocation location, bool is_in_open) {
    if (search->out_of_memory) return;
    if (is_in_open && can_cut_bend(search, location)) search->path.count = --search->legs.count;
    add_point(search, location, (Leg){0});
}

// The index of the portal at whose right or left end the path from `apex` next bends, or NONE if it runs to `end`.
static uint32_t next_bend(const CoarseSearch *search, Point apex, uint32_t first, Point end, bool *is_left) {
    const Portal *portals = search->portals.items;
    uint32_t count = search->portals.count;
    while (first < count && side(portals[first].right, portals[first].left, apex) == 0 &&
           is_between(portals[first].right, portals[first].left, apex))
        first++;
    uint32_t right = first;
    uint32_t left = first;
    for (uint32_t i = first + 1; i <= count; i++) {
        Portal portal = i < count ? portals[i] : (Portal){.right = end, .left = end};
        *is_left = side(apex, portals[left].left, portal.right) > 0;
        if (*is_left) return left;
        if (side(apex, portals[right].right, portal.left) < 0) return right;
        if (side(apex, portals[right].right, portal.right) >= 0) right = i;
        if (side(apex, portals[left].left, portal.left) <= 0) left = i;
    }
    return NONE;
}

// Adds the bends of the corridor and then its end, and empties it. The path's last point is the corridor's start.
static void pull_taut(CoarseSearch *search, Point apex, NavLocation end) {
    const HalfEdge *edges = search->filter.mesh->edges.items;
    bool is_in_open = false;
    bool is_left = false;
    uint32_t i = next_bend(search, apex, 0, end.at, &is_left);
    for (; i != NONE; i = next_bend(search, apex, i + 1, end.at, &is_left)) {
        const HalfEdge *edge = &edges[search->portals.items[i].edge];
        const HalfEdge *vertex = is_left ? &edges[edge->next] : edge;
        apex = vertex->at;
        if (same_point(apex, end.at)) continue;
        add_bend(search, (NavLocation){apex, vertex->polygon}, is_in_open);
        is_in_open = pivot_of(search->filter.mesh, vertex) == NONE;
    }
    add_bend(search, end, is_in_open);
    search->work += search->portals.count;
    search->portals.count = 0;
}

static void reverse_path(CoarseSearch *search) {
    for (uint32_t i = 0, k = search->path.count - 1; i < k; i++, k--) {
        NavLocation location = search->path.items[i];
        Leg leg = search->legs.items[i];
        search->path.items[i] = search->path.items[k];
        search->legs.items[i] = search->legs.items[k];
        search->path.items[k] = location;
        search->legs.items[k] = leg;
    }
}

// Lists the nodes from the start's to the goal's. Returns the index of the one at which the head ends.
static uint32_t list_chain(CoarseSearch *search, double head) {
    const CoarseNode *nodes = search->nodes.items;
    Point before = search->start.at;
    double left = head * UNITS_PER_METRE;
    uint32_t end = 0;
    search->chain.count = 0;
    for (uint32_t i = search->last_node; i != NONE; i = nodes[i].parent) {
        if (left > 0) end = search->chain.count;
        search->out_of_memory |= !ARRAY_PUSH(search->memory, &search->chain, i);
        left -= units_between(before, nodes[i].beyond.at);
        before = nodes[i].arc == NONE ? nodes[i].beyond.at : search->map->laid.arcs.items[nodes[i].arc].ends[1].at;
    }
    return end;
}

// Adds the points from the goal back to the end of the head.
static void sketch(CoarseSearch *search, uint32_t head_end) {
    for (uint32_t i = search->chain.count; i-- > head_end;) {
        const CoarseNode *node = &search->nodes.items[search->chain.items[i]];
        const Arc *arc = node->arc == NONE ? NULL : &search->map->laid.arcs.items[node->arc];
        if (arc) add_point(search, arc->ends[1], (Leg){0});
        add_point(search, node->beyond, arc ? leg_of_arc(arc) : (Leg){0});
    }
    search->sketched = search->path.count - 1;
    search->work += search->sketched / SKETCHED_A_WORK;
}

void nf_coarse_trace(CoarseSearch *search, double head) {
    const CoarseNode *nodes = search->nodes.items;
    NF_ASSERT(search->last_node != NONE);
    search->portals.count = search->path.count = search->legs.count = 0;
    uint32_t head_end = list_chain(search, head);
    if (search->out_of_memory) return;
    sketch(search, head_end);
    Point walk_start = nodes[search->chain.items[head_end]].beyond.at;
    for (uint32_t i = head_end; i-- > 0;) {
        const CoarseNode *node = &nodes[search->chain.items[i]];
        if (node->arc == NONE) {
            go_through_gate(search, nodes[node->parent].beyond.polygon, node);
            continue;
        }
        const Arc *arc = &search->map->laid.arcs.items[node->arc];
        go_within(search, nodes[node->parent].beyond, arc->ends[1]);
        pull_taut(search, walk_start, arc->ends[1]);
        add_point(search, arc->ends[0], leg_of_arc(arc));
        walk_start = arc->ends[0].at;
    }
    go_within(search, nodes[search->last_node].beyond, search->start);
    pull_taut(search, walk_start, search->start);
    if (!search->out_of_memory) reverse_path(search);
}

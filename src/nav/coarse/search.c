#include "nav/coarse/search.h"

// Estimates are inflated, which costs a few per cent in length and spares most of the search. A straight line falls
// farther short of the truth than the landmarks' bound does, so it is inflated more.
#define GREED 1.3
#define BLIND_GREED 1.5

#define MOST_REORDERED 128 // open nodes; with more, a search begins afresh for a start that it has not reached
#define NODE_WORK 4        // of going on from one node
#define ESTIMATES_A_WORK 2
#define UNKNOWN (-1.0F)

static const ArcExits *exits_of(const CoarseSearch *search) {
    return &search->exits.items[search->filter.mesh_index];
}

static bool list_exits(CoarseSearch *search) {
    const Mesh *mesh = search->filter.mesh;
    uint32_t index = search->filter.mesh_index;
    if (index >= search->exits.count && !ARRAY_RESIZE(search->memory, &search->exits, index + 1)) return false;
    ArcExits *exits = &search->exits.items[index];
    if (exits->is_built && exits->revision == search->filter.links->revision) return true;
    exits->is_built = false;
    exits->distant.count = 0;
    if (!ARRAY_RESIZE(search->memory, &exits->first, mesh->tiles.count) ||
        !ARRAY_RESIZE(search->memory, &exits->next, search->map->laid.arcs.count)) {
        return false;
    }
    for (uint32_t slot = 0; slot < exits->first.count; slot++) exits->first.items[slot] = NONE;
    for (uint32_t i = 0; i < search->map->laid.arcs.count; i++) {
        const Arc *arc = &search->map->laid.arcs.items[i];
        uint32_t *first = &exits->first.items[tile_of(mesh, arc->ends[1].polygon)->slot];
        exits->next.items[i] = *first;
        *first = i;
        double saving = units_between(arc->ends[0].at, arc->ends[1].at) - arc->cost;
        if (saving > 1 << mesh->navmesh->settings.tile_bits && !ARRAY_PUSH(search->memory, &exits->distant, i))
            return false;
    }
    exits->revision = search->filter.links->revision;
    exits->is_built = true;
    return true;
}

static uint32_t first_exit_on(const CoarseSearch *search, const LiveTile *tile) {
    return search->map ? exits_of(search)->first.items[tile->slot] : NONE;
}

// Nodes are made a tile at a time, as the search meets it, so their order does not depend on ids. Null without memory.
static TileVisit *visit_tile(CoarseSearch *search, const LiveTile *tile) {
    TileVisit *visit = &search->visits.items[tile->slot];
    if (visit->search == search->number) return visit;
    uint32_t count = tile->coarse->gates.count;
    for (uint32_t arc = first_exit_on(search, tile); arc != NONE; arc = exits_of(search)->next.items[arc]) count++;
    if (!ARRAY_MAKE_ROOM(search->memory, &search->nodes, count)) return NULL;
    *visit = (TileVisit){search->number, search->nodes.count, NONE};
    while (count-- > 0) search->nodes.items[search->nodes.count++] = (CoarseNode){.cost = HUGE_VALF, .rest = UNKNOWN};
    return visit;
}

// The landmarks' bound between the start and a point on an edge, blended from the edge's ends.
static double landmark_estimate(const CoarseSearch *search, const HalfEdge *edge, Point at) {
    const Mesh *mesh = search->filter.mesh;
    double by_start = bound_from_edge_start(mesh, edge, &search->start_bounds);
    double by_end = bound_from_edge_start(mesh, &mesh->edges.items[edge->next], &search->start_bounds);
    return by_start + (by_end - by_start) * units_between(edge->at, at) / edge->length;
}

// The likely cost from the start to a node. It is no bound: it overlooks cheap terrain, short links, and chains of
// distant ones.
static float estimate(const CoarseSearch *search, const CoarseNode *node) {
    const Mesh *mesh = search->filter.mesh;
    Point at = node->beyond.at;
    double walk = units_between(search->start.at, at);
    if (search->has_landmarks && node->edge != NONE) {
        const HalfEdge *edge = &mesh->edges.items[node->edge];
        if (island_of_polygon(mesh, edge->polygon) == island_of(mesh, search->start))
            walk = max_of(walk, landmark_estimate(search, edge, at));
    }
    double rest = search->usual_weight * walk;
    const FarExit *end = search->far_exits + search->far_exit_count;
    for (const FarExit *exit = search->far_exits; exit < end && exit->cost < rest; exit++)
        rest = min_of(rest, exit->cost + search->usual_weight * units_between(exit->at, at));
    return (float)(search->greed * rest);
}

static void queue_node(CoarseSearch *search, uint32_t index) {
    CoarseNode *node = &search->nodes.items[index];
    if (node->rest == UNKNOWN) node->rest = estimate(search, node);
    search->out_of_memory |= !heap_push(search->memory, &search->open, node->cost + node->rest, index);
}

// The cost of a walk between two locations of a tile, or infinity unless they share a region. No way is stored between
// them, but their ways to any gate differ by no more than the walk's length.
static double cost_within(const CoarseSearch *search, const LiveTile *tile, NavLocation a, NavLocation b) {
    const CoarseTile *coarse = tile->coarse;
    const CoarsePolygon *from = coarse_polygon(tile, a.polygon);
    const CoarsePolygon *to = coarse_polygon(tile, b.polygon);
    if (from->region != to->region) return HUGE_VAL;
    double walk = units_between(a.at, b.at);
    for (uint32_t i = 0; from != to && i < from->gates.count; i++) {
        walk = max_of(walk, fabs(length_by_way(coarse, coarse->ways.items[from->first_way + i], a.at) -
                                 length_by_way(coarse, coarse->ways.items[to->first_way + i], b.at)));
    }
    return coarse_weight(search, a.polygon) * walk;
}

static void try_finishing(CoarseSearch *search, const LiveTile *tile, uint32_t index) {
    const CoarseNode *node = &search->nodes.items[index];
    double cost = node->cost + cost_within(search, tile, node->beyond, search->start);
    if (cost >= search->best_cost) return;
    search->best_cost = cost;
    search->last_node = index;
}

// `back` is the edge by which the search came in. The gates on it lead only to where the search has been.
static void reach_gates(CoarseSearch *search, const LiveTile *tile, uint32_t from, uint32_t back) {
    const CoarseTile *coarse = tile->coarse;
    CoarseNode here = search->nodes.items[from];
    const CoarsePolygon *polygon = coarse_polygon(tile, here.beyond.polygon);
    double weight = coarse_weight(search, here.beyond.polygon);
    uint32_t first = search->visits.items[tile->slot].first_node + polygon->gates.first;
    for (uint32_t i = 0; i < polygon->gates.count; i++) {
        CoarseNode *node = &search->nodes.items[first + i];
        Gate gate = coarse->gates.items[polygon->gates.first + i];
        node->is_closed |= gate.edge == back;
        if (node->is_closed) continue;
        Way way = coarse->ways.items[polygon->first_way + i];
        float cost = (float)(here.cost + weight * length_by_way(coarse, way, here.beyond.at));
        if (cost >= node->cost) continue;
        *node = (CoarseNode){{gate.at, NONE}, cost, node->rest, from, gate.edge, NONE, .gate = i};
        queue_node(search, first + i);
    }
}

static void reach_links(CoarseSearch *search, const LiveTile *tile, uint32_t from) {
    CoarseNode here = search->nodes.items[from];
    uint32_t index = search->visits.items[tile->slot].first_node + tile->coarse->gates.count;
    for (uint32_t i = first_exit_on(search, tile); i != NONE; i = exits_of(search)->next.items[i], index++) {
        const Arc *arc = &search->map->laid.arcs.items[i];
        CoarseNode *node = &search->nodes.items[index];
        if (node->is_closed || !arc_admits(arc, search->filter.team)) continue;
        float cost = (float)(here.cost + cost_within(search, tile, here.beyond, arc->ends[1]) + arc->cost);
        search->work++;
        if (cost >= node->cost) continue;
        *node = (CoarseNode){arc->ends[0], cost, node->rest, from, NONE, .arc = i};
        queue_node(search, index);
    }
}

static void go_on_from(CoarseSearch *search, uint32_t index) {
    const Mesh *mesh = search->filter.mesh;
    CoarseNode *node = &search->nodes.items[index];
    uint32_t back = node->edge == NONE ? NONE : twin_of(mesh, &mesh->edges.items[node->edge]);
    if (back != NONE) node->beyond.polygon = mesh->edges.items[back].polygon;
    node->is_closed = true;
    search->work += NODE_WORK;
    const LiveTile *tile = tile_of(mesh, node->beyond.polygon);
    TileVisit *visit = visit_tile(search, tile);
    search->out_of_memory |= !visit;
    if (!visit) return;
    search->nodes.items[index].next_arrival = visit->last_arrival;
    visit->last_arrival = index;
    if (range_holds(tile->polygons, search->start.polygon)) try_finishing(search, tile, index);
    reach_gates(search, tile, index, back);
    reach_links(search, tile, index);
}

static void weigh_terrains(CoarseSearch *search) {
    const Mesh *mesh = search->filter.mesh;
    Costs costs = nf_costs_of(search->filter.dynamic, search->filter.profile);
    uint32_t commonest = 0;
    for (uint32_t i = 0; i < NFK_MAX_TERRAINS; i++) {
        search->weights[i] = costs.of[i];
        if (mesh->terrain_tiles[i] > mesh->terrain_tiles[commonest]) commonest = i;
    }
    search->usual_weight = search->weights[commonest];
}

// Leaves only the goal.
static void forget_nodes(CoarseSearch *search) {
    search->number++;
    search->nodes.items[0] = (CoarseNode){search->goal, .parent = NONE, .edge = NONE, .arc = NONE};
    search->nodes.count = 1;
    search->open.count = 0;
}

bool nf_coarse_begin(CoarseSearch *search, LinkConnectivity *connectivity, const QueryFilter *filter,
                     NavLocation goal) {
    bool takes_links = has_links(filter->links, filter->mesh) && !filter->on_foot;
    uint32_t slots = filter->mesh->tiles.count;
    search->filter = *filter;
    search->goal = goal;
    search->map = takes_links ? nf_connectivity_map(connectivity, filter) : NULL;
    search->out_of_memory = false;
    if ((takes_links && !(search->map && list_exits(search))) || !ARRAY_RESERVE(search->memory, &search->nodes, 1) ||
        (search->visits.count < slots && !ARRAY_RESIZE(search->memory, &search->visits, slots))) {
        return false;
    }
    weigh_terrains(search);
    forget_nodes(search);
    return true;
}

static void weigh_far_links(CoarseSearch *search) {
    search->far_exit_count = 0;
    if (!search->map) return;
    const Indices *distant = &exits_of(search)->distant;
    for (uint32_t i = 0; i < distant->count; i++) {
        const Arc *arc = &search->map->laid.arcs.items[distant->items[i]];
        if (!arc_admits(arc, search->filter.team)) continue;
        double cost = search->usual_weight * units_between(search->start.at, arc->ends[0].at) + arc->cost;
        uint32_t at = search->far_exit_count;
        search->far_exit_count += at < FAR_EXITS;
        for (; at > 0 && cost < search->far_exits[at - 1].cost; at--) {
            if (at < FAR_EXITS) search->far_exits[at] = search->far_exits[at - 1];
        }
        if (at < FAR_EXITS) search->far_exits[at] = (FarExit){arc->ends[1].at, cost};
    }
    search->work += distant->count / ARCS_PER_WORK;
}

// Takes the best path that the search already has into the start's region, if any.
static void look_among_arrivals(CoarseSearch *search) {
    const LiveTile *tile = tile_of(search->filter.mesh, search->start.polygon);
    const TileVisit *visit = &search->visits.items[tile->slot];
    uint32_t arrival = visit->search == search->number ? visit->last_arrival : NONE;
    search->last_node = NONE;
    search->best_cost = HUGE_VAL;
    for (; arrival != NONE; arrival = search->nodes.items[arrival].next_arrival) try_finishing(search, tile, arrival);
}

// Orders the open nodes for a new start.
static void aim(CoarseSearch *search) {
    if (search->open.count > MOST_REORDERED) forget_nodes(search);
    search->has_landmarks = nf_landmark_bounds(search->filter.mesh, search->start, &search->start_bounds);
    search->greed = search->has_landmarks ? GREED : BLIND_GREED;
    weigh_far_links(search);
    search->open.count = 0;
    for (uint32_t i = 0; i < search->nodes.count; i++) {
        CoarseNode *node = &search->nodes.items[i];
        node->rest = UNKNOWN;
        if (!node->is_closed && node->cost < HUGE_VALF) queue_node(search, i);
    }
    search->work += search->open.count / ESTIMATES_A_WORK;
}

static bool run(CoarseSearch *search, uint64_t work_limit) {
    aim(search);
    while (!search->out_of_memory && search->open.count > 0 && search->open.items[0].key < search->best_cost) {
        if (search->work >= work_limit) return false;
        uint32_t index = heap_pop(&search->open).index;
        if (!search->nodes.items[index].is_closed) go_on_from(search, index);
    }
    return true;
}

nfk_status nf_coarse_path_from(CoarseSearch *search, NavLocation start, double head, uint64_t work_limit) {
    search->start = start;
    search->work = NODE_WORK;
    look_among_arrivals(search);
    if (search->last_node == NONE && !run(search, work_limit)) return NFK_OUT_OF_BUDGET;
    if (!search->out_of_memory && search->last_node != NONE) nf_coarse_trace(search, head);
    if (search->out_of_memory) return NFK_NO_MEMORY;
    return search->last_node == NONE ? NFK_UNREACHABLE : NFK_OK;
}

void nf_coarse_free(CoarseSearch *search) {
    const Memory *memory = search->memory;
    for (uint32_t i = 0; i < search->exits.count; i++) {
        ARRAY_FREE(memory, &search->exits.items[i].first);
        ARRAY_FREE(memory, &search->exits.items[i].next);
        ARRAY_FREE(memory, &search->exits.items[i].distant);
    }
    ARRAY_FREE(memory, &search->exits);
    ARRAY_FREE(memory, &search->visits);
    ARRAY_FREE(memory, &search->nodes);
    ARRAY_FREE(memory, &search->open);
    ARRAY_FREE(memory, &search->chain);
    ARRAY_FREE(memory, &search->portals);
    ARRAY_FREE(memory, &search->path);
    ARRAY_FREE(memory, &search->legs);
    nf_spread_free(memory, &search->spread);
}

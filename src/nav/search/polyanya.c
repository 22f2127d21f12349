// Polyanya (Cui, Harabor and Grastien, 2017): A* for the shortest any-angle path on a navmesh.
//
// A search node is a root, where the path last bent, and a cone of what can be seen from that root through an edge.
// Expanding the node carries the cone across the next polygon. Where a cone's side touches a pivot, the pivot becomes a
// new root, whose cones cover what was hidden behind it.
//
// Unlike the paper, this keeps a cone as two directions to vertices, not as the points where they meet an edge, so
// every test of a side is exact. Nodes are ordered by the landmarks' bound or the straight line's, and a cone whose
// bound is within the current level skips the queue. On a mesh with a path index, each root is looked up when its turn
// comes. A search that follows the tangent graph needs cones only as far as its first roots.
#include "nav/links/link_search.h"

#define LENGTH_ROUNDING 2.0 // lattice units: more than a float loses of an edge's length
#define USUAL_ENTRANCES 64  // reserved at once, so that the first goal in a dead end does not allocate in a steady step
#define BRIEF_WORK 32       // a search that ends within this much work would not gain from tighter bounds

// The landmarks' bound can fall short by part of an edge's length, and the straight line's cannot. So the straight line
// is tried too, until it lags behind the search's level by this share of the edge.
#define LANDMARKS_LEAD 0.25

static void queue_node(Search *search, double bound, Cone cone, Expansion expansion) {
    if (bound >= search->best_cost) return;
    search->out_of_memory |= !ARRAY_PUSH(search->memory, &search->open_nodes, (OpenNode){cone, expansion}) ||
                             !heap_push(search->memory, &search->open, bound, search->open_nodes.count - 1);
}

// The length of the shortest line from the root to a target through the visible part of the entry edge.
static inline double length_through(const Search *search, Cone cone, Point target) {
    const Root *root = &search->roots.items[cone.root];
    const HalfEdge *entry = &search->mesh->edges.items[cone.entry];
    Point near = offset(root->at, entry->at);
    Point edge = offset(entry->at, edge_end(search->mesh, entry));
    Vec2 goal = units_of(offset(root->at, target));
    double beyond = (double)exact_cross(edge, offset(entry->at, target));
    if (beyond < 0) { // the path must come back through the edge, so aim at the goal's mirror image
        goal = sub(goal, scale(left_of(units_of(edge)), 2 * beyond / (double)exact_dot(edge, edge)));
    }
    bool past_right = cross(units_of(cone.right), goal) < 0;
    if (!past_right && cross(units_of(cone.left), goal) <= 0) return length(goal);
    Point ray = past_right ? cone.right : cone.left;
    Vec2 end = scale(units_of(ray), (double)exact_cross(near, edge) / (double)exact_cross(ray, edge));
    return length(end) + distance(end, goal);
}

double nf_length_through(const Search *search, Cone cone, Point target) {
    return length_through(search, cone, target);
}

static double estimate(const Search *search, Cone cone) {
    double rest = length_through(search, cone, search->goal);
    return search->roots.items[cone.root].cost +
           (search->link_search ? nf_link_search_bound_cone(search, cone, rest) : rest);
}

// Whether a cone's estimate is certainly within the level, because a detour to its edge and back would be.
static bool is_near_root(const Search *search, const Root *root, const HalfEdge *edge) {
    double spare = max_of(search->level - root->straight, 0); // only a link can make it negative
    Point out = offset(root->at, edge->at);
    return search->reached || 4 * (double)exact_dot(out, out) < spare * spare;
}

// Whether a dead end holds the goal or a link's entry.
static inline bool is_worth_entering(const Search *search, uint32_t entrance) {
    if (!range_holds(search->checked_entrances, entrance)) return false;
    return search->reached || lists_index(&search->goal_entrances, entrance) ||
           leads_to_link(search->link_search, entrance);
}

// The twin of an edge that is neither a wall nor the entrance of a dead end with nothing in it; otherwise NONE.
static inline uint32_t way_through(const Search *search, const HalfEdge *edge) {
    if (knows_twin(edge)) return !edge->to_dead_end || is_worth_entering(search, edge->twin) ? edge->twin : NONE;
    if (edge->twin == NONE) return NONE;
    uint32_t twin = port_across(search->mesh, tile_of(search->mesh, edge->polygon), edge->twin - VARYING_TWIN)->edge;
    return !search->mesh->edges.items[twin].is_only_exit || is_worth_entering(search, twin) ? twin : NONE;
}

// Where a ray from a root meets an edge, as a share of the edge. `near` leads from the root to the edge's start.
static inline double share_at(Point ray, Point near, Point along) {
    return (double)exact_cross(near, ray) / (double)exact_cross(ray, along);
}

// The landmarks' bound on a path through the visible part of an edge. From a point on the edge, the rest of the path is
// at least the bound from either end, less the distance to that end. The total is least where those two agree, or at
// the visible point nearest to there.
static inline double bound_through(const Search *search, const HalfEdge *edge, Cone cone) {
    const Landmarks *landmarks = &search->landmarks;
    const Root *root = &search->roots.items[cone.root];
    const HalfEdge *next = &search->mesh->edges.items[edge->next];
    double by_start = bound_from_vertex(landmarks, edge->vertex, &search->goal_bounds);
    double by_end = bound_from_vertex(landmarks, next->vertex, &search->goal_bounds) - edge->length;
    Point near = offset(root->at, edge->at);
    Point along = offset(edge->at, next->at);
    double even = (by_start - by_end) / (2.0 * edge->length);
    double share = clamp(even, share_at(cone.right, near, along), share_at(cone.left, near, along));
    double rest = max_of(by_start - share * edge->length, by_end + share * edge->length);
    return root->cost + length(add(units_of(near), scale(units_of(along), share))) + rest - LENGTH_ROUNDING;
}

// A lower bound on any path through a cone. It is only as tight as is needed to tell whether the cone must be queued.
static inline double bound_for(const Search *search, const HalfEdge *edge, Cone cone) {
    const Root *root = &search->roots.items[cone.root];
    if (search->has_goal_bounds && edge->vertex != NONE && search->mesh->edges.items[edge->next].vertex != NONE) {
        double bound = bound_through(search, edge, cone);
        if (bound > search->level || search->level - root->straight > LANDMARKS_LEAD * edge->length) return bound;
    }
    return is_near_root(search, root, edge) ? 0 : estimate(search, cone);
}

// Sends a cone through an edge, whose twin is the cone's entry: onto the ready stack if its bound is within the level,
// and otherwise into the queue.
static inline void push_cone(Search *search, const HalfEdge *edge, Cone cone) {
    double bound = bound_for(search, edge, cone);
    if (bound > search->level) {
        queue_node(search, bound, cone, CROSS_POLYGON);
    } else {
        search->out_of_memory |= !ARRAY_PUSH(search->memory, &search->ready, cone);
    }
}

bool nf_is_barred(const Search *search, uint32_t root, NavLocation to) {
    NavLocation start = root_location(search, root);
    for (uint32_t i = 0; i < search->barrier_count; i++) {
        if (barrier_bars(&search->barriers[i], position_of(search->mesh, start), position_of(search->mesh, to)))
            return true;
    }
    return false;
}

static void reach_goal(Search *search, uint32_t root) {
    if (search->roots.items[root].straight >= search->best_cost) return;
    if (search->barrier_count && nf_is_barred(search, root, goal_location(search))) return;
    search->best_cost = search->roots.items[root].straight;
    search->last_root = root;
    search->path.count = 0;
}

// For a flood: notes the distances to the vertices of a polygon that lie in a cone. A cone whose sides are zero holds
// all.
static void reach_vertices(Search *search, uint32_t polygon, Cone cone) {
    const Root *root = &search->roots.items[cone.root];
    const HalfEdge *end = edges_end(search->mesh, polygon);
    for (const HalfEdge *edge = edges_of(search->mesh, polygon); edge < end; edge++) {
        Point out = offset(root->at, edge->at);
        bool is_visible = (exact_cross(cone.right, out) | exact_cross(out, cone.left)) >= 0;
        double *reached = &search->reached[edge - search->mesh->edges.items];
        *reached = min_of(*reached, is_visible ? root->cost + length(units_of(out)) : HUGE_VAL);
    }
}

// Visits a polygon that the root is in.
static void reach_all(Search *search, uint32_t root, uint32_t polygon) {
    search->work++;
    if (holds_goal(search, polygon)) reach_goal(search, root);
    if (search->reached) reach_vertices(search, polygon, (Cone){.root = root});
    if (search->link_search) nf_link_search_expand(search, (Cone){.root = root}, polygon);
}

// Whether a root must be expanded all round. A pivot keeps only one root, which must cover every way on. A path may go
// either way round a spiral's post, and along either face of a wall with no thickness that it meets end on.
static bool has_ways_on_both_sides(const Mesh *mesh, const HalfEdge *edge, uint32_t pivot, Point from) {
    FanSpan span = span_at(mesh, edge, pivot);
    if (span != FAN_WHOLE) return span == FAN_SPIRAL;
    Point ray = offset(from, edge->at);
    Point wall = offset(edge->at, edge_end(mesh, &mesh->edges.items[pivot]));
    return exact_cross(ray, wall) == 0 && exact_dot(ray, wall) > 0;
}

// Makes a root of a pivot that the cone touches, unless an equally short path has reached it.
static void add_root(Search *search, const HalfEdge *edge, uint32_t pivot, Cone cone, Expansion expansion) {
    if (search->barrier_count && nf_is_barred(search, cone.root, (NavLocation){edge->at, edge->polygon})) return;
    Root *roots = search->roots.items;
    double cost = roots[cone.root].cost + units_between(roots[cone.root].at, edge->at);
    uint32_t name = search->tangents ? edge->vertex : pivot;
    uint32_t *best = &search->best_root.items[name];
    if (!outdoes(search, *best, name, cost)) return;
    uint32_t index = (uint32_t)(edge - search->mesh->edges.items);
    double straight = search->reached ? cost : cost + units_between(edge->at, search->goal);
    double bound = search->link_search ? cost + nf_link_search_bound(search->link_search, edge->at) : straight;
    if (search->has_goal_bounds) {
        bound = max_of(bound, cost + bound_from_edge_start(search->mesh, edge, &search->goal_bounds));
    }
    if (has_ways_on_both_sides(search->mesh, edge, pivot, roots[cone.root].at)) expansion = EXPAND_ALL_ROUND;
    Root root = {edge->at, index, cone.root, name, .cost = cost, .bound = bound, .straight = straight};
    bool follows_tangents = search->tangents && !is_tip(&search->tangents->pivots.items[name]);
    if (follows_tangents) {
        Point back = offset(edge->at, roots[cone.root].at);
        root.arrives = (uint16_t)(turn_at(&search->tangents->pivots.items[name], back) >> COARSE_BITS);
    }
    *best = cone.root = search->roots.count;
    search->out_of_memory |= !ARRAY_PUSH(search->memory, &search->roots, root);
    if (follows_tangents) {
        search->out_of_memory |= !heap_push(search->memory, &search->open, bound, ROOT_NODE + cone.root);
    } else {
        queue_node(search, bound, cone, expansion);
    }
}

// Sends a cone through a whole edge of a polygon that holds the root. An edge that is seen end on can only be passed by
// bending at its nearer end.
static void expand_edge(Search *search, uint32_t root, const HalfEdge *edge) {
    if (edge->twin == NONE) return;
    const HalfEdge *next = &search->mesh->edges.items[edge->next];
    Point from = search->roots.items[root].at;
    Point right = offset(from, edge->at);
    Point left = offset(from, next->at);
    if (exact_cross(right, left) > 0) {
        uint32_t entry = way_through(search, edge);
        if (entry != NONE) push_cone(search, edge, (Cone){right, left, entry, root});
    } else if (exact_dot(right, left) > 0) {
        const HalfEdge *nearer = exact_dot(right, right) < exact_dot(left, left) ? edge : next;
        uint32_t pivot = pivot_of(search->mesh, nearer);
        if (pivot != NONE) add_root(search, nearer, pivot, (Cone){.root = root}, EXPAND_ALL_ROUND);
    }
}

static void expand_polygon(Search *search, uint32_t root, uint32_t polygon) {
    const HalfEdge *end = edges_end(search->mesh, polygon);
    reach_all(search, root, polygon);
    for (const HalfEdge *edge = edges_of(search->mesh, polygon); edge < end; edge++) expand_edge(search, root, edge);
}

static void expand_all_round(Search *search, uint32_t root) {
    nf_find_touched(search, root_location(search, root), &search->touched);
    for (uint32_t i = 0; i < search->touched.count; i++) expand_polygon(search, root, search->touched.items[i]);
}

// A cone's side that passes a vertex which is no pivot may run on along edges, and meet a pivot among them.
static void skim_edges(Search *search, uint32_t root, Point ray, const HalfEdge *edge, const HalfEdge *end) {
    const HalfEdge *edges = search->mesh->edges.items;
    Point from = search->roots.items[root].at;
    for (; edge != end; edge = &edges[edge->next]) {
        bool starts_on_ray = exact_cross(ray, offset(from, edge->at)) == 0;
        if (starts_on_ray && exact_cross(ray, offset(from, edges[edge->next].at)) == 0) expand_edge(search, root, edge);
    }
}

// Expands a new root into what was hidden from its parent: from the cone's right side round to the wall.
static void bend_right(Search *search, Cone cone) {
    NF_ASSERT(cone.root > 0 && search->roots.items[cone.root].pivot != NONE);
    const HalfEdge *edges = search->mesh->edges.items;
    const HalfEdge *at_root = &edges[search->roots.items[cone.root].edge];
    const HalfEdge *split = &edges[cone.entry];
    reach_all(search, cone.root, at_root->polygon);
    for (const HalfEdge *edge = at_root; edge != split; edge = &edges[edge->next]) expand_edge(search, cone.root, edge);
    Point right = offset(at_root->at, split->at);
    uint32_t entry = way_through(search, split);
    if (entry != NONE && exact_cross(right, cone.right) > 0)
        push_cone(search, split, (Cone){right, cone.right, entry, cone.root});
    while ((entry = way_through(search, at_root)) != NONE) {
        at_root = &edges[edges[entry].next];
        expand_polygon(search, cone.root, at_root->polygon);
    }
}

// The mirror image of bend_right.
static void bend_left(Search *search, Cone cone) {
    NF_ASSERT(cone.root > 0 && search->roots.items[cone.root].pivot != NONE);
    const HalfEdge *edges = search->mesh->edges.items;
    const HalfEdge *at_root = &edges[search->roots.items[cone.root].edge];
    const HalfEdge *split = &edges[cone.entry];
    const HalfEdge *after = &edges[split->next];
    reach_all(search, cone.root, at_root->polygon);
    for (const HalfEdge *edge = after; edge != at_root; edge = &edges[edge->next]) expand_edge(search, cone.root, edge);
    Point left = offset(at_root->at, after->at);
    uint32_t entry = way_through(search, split);
    if (entry != NONE && exact_cross(cone.left, left) > 0)
        push_cone(search, split, (Cone){cone.left, left, entry, cone.root});
    while ((entry = way_through(search, &edges[at_root->previous])) != NONE) {
        at_root = &edges[entry];
        expand_polygon(search, cone.root, at_root->polygon);
    }
}

// Carries a cone across the polygon it has entered, whose far edges run from the entry's right end to its left.
static void cross_polygon(Search *search, Cone cone) {
    NF_ASSERT(exact_cross(cone.right, cone.left) > 0);
    const HalfEdge *edges = search->mesh->edges.items;
    const HalfEdge *left_end = &edges[cone.entry];
    const HalfEdge *right_end = &edges[left_end->next];
    Point from = search->roots.items[cone.root].at;
    search->work++;
    if (holds_goal(search, left_end->polygon)) {
        Point goal = offset(from, search->goal);
        if (exact_cross(cone.right, goal) >= 0 && exact_cross(cone.left, goal) <= 0) reach_goal(search, cone.root);
    }
    if (search->reached) reach_vertices(search, left_end->polygon, cone);
    if (search->link_search) nf_link_search_expand(search, cone, left_end->polygon);

    const HalfEdge *first = right_end;
    while (exact_cross(cone.right, offset(from, edges[first->next].at)) <= 0) first = &edges[first->next];
    const HalfEdge *last = first;
    for (Point right = cone.right;; last = &edges[last->next]) {
        Point left = offset(from, edges[last->next].at);
        bool is_last = exact_cross(cone.left, left) >= 0;
        uint32_t entry = way_through(search, last);
        if (entry != NONE) push_cone(search, last, (Cone){right, is_last ? cone.left : left, entry, cone.root});
        if (is_last) break;
        right = left;
    }

    // A side of the cone that touches an end of the entry edge may make a root there. If the cone goes on through the
    // edge next to that vertex, the hidden ground starts only in a later polygon.
    if (first != right_end && exact_cross(cone.right, offset(from, right_end->at)) == 0) {
        uint32_t pivot = pivot_of(search->mesh, right_end);
        if (pivot == NONE) skim_edges(search, cone.root, cone.right, right_end, first);
        if (pivot != NONE)
            add_root(search, right_end, pivot, (Cone){cone.right, cone.left, (uint32_t)(first - edges), cone.root},
                     BEND_RIGHT);
    }
    if (last->next != cone.entry && exact_cross(cone.left, offset(from, left_end->at)) == 0) {
        uint32_t pivot = pivot_of(search->mesh, left_end);
        if (pivot == NONE) skim_edges(search, cone.root, cone.left, &edges[last->next], left_end);
        if (pivot != NONE)
            add_root(search, left_end, pivot, (Cone){cone.right, cone.left, (uint32_t)(last - edges), cone.root},
                     BEND_LEFT);
    }
}

static void tighten_bounds(Search *search) {
    search->work += nf_tighten_landmark_bounds(search->mesh, goal_location(search), &search->goal_bounds);
    search->has_tight_bounds = true;
}

static void expand_best_node(Search *search) {
    NF_ASSERT(search->open.count > 0 && search->ready.count == 0);
    HeapEntry best = heap_pop(&search->open);
    bool follows_tangents = best.index >= ROOT_NODE;
    OpenNode node = follows_tangents ? (OpenNode){.cone.root = best.index - ROOT_NODE, FOLLOW_TANGENTS}
                                     : search->open_nodes.items[best.index];
    if (search->roots.items[node.cone.root].outdone) return;
    search->level = max_of(best.key, search->level);
    if (search->has_goal_bounds && !search->has_tight_bounds && search->work > BRIEF_WORK) tighten_bounds(search);
    if (search->consults_index && node.expansion != CROSS_POLYGON && node.cone.root != 0) {
        Advice advice = nf_search_consult_index(search, node.cone.root);
        if (advice == WAIT) queue_node(search, search->roots.items[node.cone.root].bound, node.cone, node.expansion);
        if (advice != GO_ON) return;
    }
    switch (node.expansion) {
    case CROSS_POLYGON: search->out_of_memory |= !ARRAY_PUSH(search->memory, &search->ready, node.cone); break;
    case BEND_RIGHT: bend_right(search, node.cone); break;
    case BEND_LEFT: bend_left(search, node.cone); break;
    case FOLLOW_TANGENTS: nf_tangents_expand(search, node.cone.root); break;
    case EXPAND_ALL_ROUND: expand_all_round(search, node.cone.root); break;
    }
}

void nf_polyanya_queue_root(Search *search, uint32_t root) {
    queue_node(search, search->roots.items[root].bound, (Cone){.root = root}, EXPAND_ALL_ROUND);
}

static void find_goal_entrances(Search *search) {
    const Mesh *mesh = search->mesh;
    uint32_t first = NONE;
    uint32_t end = 0;
    search->goal_entrances.count = 0;
    search->out_of_memory |= !ARRAY_RESERVE(search->memory, &search->goal_entrances, USUAL_ENTRANCES);
    for (uint32_t i = 0; i < search->goal_polygons.count; i++) {
        search->out_of_memory |=
            !nf_add_entrances(search->memory, mesh, search->goal_polygons.items[i], &search->goal_entrances);
    }
    for (uint32_t i = 0; i < search->goal_entrances.count; i++) {
        uint32_t entrance = search->goal_entrances.items[i];
        if (entrance < first) first = entrance;
        if (entrance >= end) end = entrance + 1;
    }
    search->checked_entrances = (Range){.first = first, .count = end > first ? end - first : 0};
    if (search->reached || search->link_search) search->checked_entrances = (Range){.count = mesh->edges.count};
}

void nf_polyanya_begin(Search *search) {
    const Mesh *mesh = search->mesh;
    double straight = units_between(search->start.at, search->goal);
    double bound = search->link_search ? nf_link_search_bound(search->link_search, search->start.at)
                                       : max_of(straight, search->baked_length);
    Root start = {search->start.at, NONE, NONE, NONE, .bound = bound, .straight = straight};
    search->roots.count = search->open_nodes.count = search->open.count = search->ready.count = 0;
    search->last_root = search->ready_root = NONE;
    search->level = 0;
    find_goal_entrances(search);
    bool fits = search->best_root.count >= mesh->edges.count ||
                ARRAY_RESIZE(search->memory, &search->best_root, mesh->edges.count);
    search->out_of_memory |= !fits || !ARRAY_PUSH(search->memory, &search->roots, start);
    queue_node(search, bound, (Cone){.root = 0}, EXPAND_ALL_ROUND);
}

bool nf_polyanya_run(Search *search, uint64_t work_limit) {
    while (!search->out_of_memory) {
        bool has_node = search->open.count > 0 && search->open.items[0].key < search->best_cost;
        if (search->ready.count == 0 && search->ready_root == NONE && !has_node) break;
        if (search->work >= work_limit) return false;
        if (search->ready.count == 0 && search->ready_root == NONE) expand_best_node(search);
        while (search->ready_root != NONE && search->work < work_limit) nf_tangents_expand(search, search->ready_root);
        while (search->ready.count > 0 && search->work < work_limit) {
            cross_polygon(search, search->ready.items[--search->ready.count]);
        }
    }
    return true;
}

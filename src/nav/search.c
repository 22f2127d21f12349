#include "nav/search.h"

#define SAME_COST 1e-4     // lattice units: two routes this close in length are a tie
#define STRAIGHT_UNITS 3.0 // a smaller bend is only rounding, as where a slanted wall crosses the seam of a tile

static double units_between(Point a, Point b) {
    return length(units_of(offset(a, b)));
}

static void push_open(Search *search, OpenCone item) {
    if (item.estimate >= search->best_cost) return;
    if (!ARRAY_MAKE_ROOM(search->memory, &search->open, 1)) {
        search->out_of_memory = true;
        return;
    }
    OpenCone *heap = search->open.items;
    uint32_t at = search->open.count++;
    for (; at > 0 && item.estimate < heap[(at - 1) / 2].estimate; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

static Cone pop_open(Search *search) {
    OpenCone *heap = search->open.items;
    Cone best = heap[0].cone;
    uint32_t count = --search->open.count;
    OpenCone last = heap[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += heap[child + 1].estimate < heap[child].estimate; // at worst this reads `last`, still in place
        if (last.estimate <= heap[child].estimate) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return best;
}

// The straightest way from the root to the goal through the lit part of the entry edge.
static double estimate(const Search *search, Cone cone) {
    const Root *root = &search->roots.items[cone.root];
    const Corner *entry = &search->mesh->corners.items[cone.entry];
    Point near = offset(root->spot.at, entry->at);
    Point edge = offset(entry->at, edge_end(search->mesh, entry));
    Vec2 goal = units_of(offset(root->spot.at, search->goal));
    double beyond = (double)exact_cross(edge, offset(entry->at, search->goal));
    if (beyond < 0) { // the path must come back through the edge, so aim at the goal's mirror image
        goal = sub(goal, scale(left_of(units_of(edge)), 2 * beyond / (double)exact_dot(edge, edge)));
    }
    bool past_right = cross(units_of(cone.right), goal) < 0;
    if (!past_right && cross(units_of(cone.left), goal) <= 0) return root->cost + length(goal);
    Point ray = past_right ? cone.right : cone.left;
    Vec2 end = scale(units_of(ray), (double)exact_cross(near, edge) / (double)exact_cross(ray, edge));
    return root->cost + length(end) + distance(end, goal);
}

static bool holds_goal(const Search *search, uint32_t polygon) {
    for (uint32_t i = 0; i < search->goal_polygons.count; i++) {
        if (search->goal_polygons.items[i] == polygon) return true;
    }
    return false;
}

// Lights the polygon across an edge, unless that is a wall or a dead end.
static void shine_through(Search *search, const Corner *edge, uint32_t root, Point right, Point left) {
    if (edge->twin == NONE) return;
    uint32_t polygon = polygon_across(search->mesh, edge);
    if (search->mesh->polygons.items[polygon].exits == 1 && !holds_goal(search, polygon)) return;
    Cone cone = {right, left, edge->twin, root};
    if (++search->children == 1) {
        search->only_child = cone;
        return;
    }
    if (search->children == 2) push_open(search, (OpenCone){estimate(search, search->only_child), search->only_child});
    push_open(search, (OpenCone){estimate(search, cone), cone});
}

static void reach_goal(Search *search, uint32_t root) {
    double cost = search->roots.items[root].cost + units_between(search->roots.items[root].spot.at, search->goal);
    if (cost >= search->best_cost) return;
    search->best_cost = cost;
    search->last_root = root;
}

// Returns the new root, or NONE if paths cannot bend at this corner or one as short has been here.
static uint32_t add_root(Search *search, uint32_t parent, const Corner *corner) {
    if (corner->pivot == NONE) return NONE;
    const Root *roots = search->roots.items;
    double cost = roots[parent].cost + units_between(roots[parent].spot.at, corner->at);
    uint32_t *best = &search->best_root.items[corner->pivot];
    bool visited = *best < search->roots.count && roots[*best].pivot == corner->pivot;
    if (visited && roots[*best].cost <= cost + SAME_COST) return NONE;
    Root root = {{corner->at, corner->polygon}, parent, corner->pivot, cost};
    if (!ARRAY_PUSH(search->memory, &search->roots, root)) {
        search->out_of_memory = true;
        return NONE;
    }
    *best = search->roots.count - 1;
    return *best;
}

// Lights a whole edge of a polygon that the root is in. If the edge is seen end on, the way through it is by a bend
// at its nearer end.
static void light_edge(Search *search, uint32_t root, const Corner *edge) {
    if (edge->twin == NONE) return;
    const Corner *next = &search->mesh->corners.items[edge->next];
    Point from = search->roots.items[root].spot.at;
    Point right = offset(from, edge->at);
    Point left = offset(from, next->at);
    if (exact_cross(right, left) > 0) {
        shine_through(search, edge, root, right, left);
    } else if (exact_dot(right, left) > 0) {
        const Corner *nearer = exact_dot(right, right) < exact_dot(left, left) ? edge : next;
        uint32_t bend = add_root(search, root, nearer);
        if (bend == NONE) return;
        double cost = search->roots.items[bend].cost + units_between(nearer->at, search->goal);
        push_open(search, (OpenCone){cost, {.entry = NONE, .root = bend}});
    }
}

static void light_polygon(Search *search, uint32_t root, uint32_t polygon) {
    const Corner *end = corners_end(search->mesh, polygon);
    search->work++;
    if (holds_goal(search, polygon)) reach_goal(search, root);
    for (const Corner *edge = corners_of(search->mesh, polygon); edge < end; edge++) light_edge(search, root, edge);
}

// Lists the polygons that hold a spot and are joined by edges through it.
static void find_touched(Search *search, Spot spot, Indices *polygons) {
    const Mesh *mesh = search->mesh;
    polygons->count = 0;
    bool stored = ARRAY_PUSH(search->memory, polygons, spot.polygon);
    for (uint32_t i = 0; i < polygons->count; i++) {
        const Corner *end = corners_end(mesh, polygons->items[i]);
        for (const Corner *edge = corners_of(mesh, polygons->items[i]); edge < end; edge++) {
            if (edge->twin == NONE || side(edge->at, edge_end(mesh, edge), spot.at) != 0) continue;
            if (!is_between(edge->at, edge_end(mesh, edge), spot.at)) continue;
            uint32_t known = 0;
            while (known < polygons->count && polygons->items[known] != polygon_across(mesh, edge)) known++;
            if (known == polygons->count) stored &= ARRAY_PUSH(search->memory, polygons, polygon_across(mesh, edge));
        }
    }
    search->out_of_memory |= !stored;
}

static void light_all_round(Search *search, uint32_t root) {
    find_touched(search, search->roots.items[root].spot, &search->touched);
    for (uint32_t i = 0; i < search->touched.count; i++) light_polygon(search, root, search->touched.items[i]);
}

// A cone's side that passes a mere vertex may run on along edges, and meet a corner among them.
static void skim_edges(Search *search, uint32_t root, Point ray, const Corner *edge, const Corner *end) {
    const Corner *corners = search->mesh->corners.items;
    Point from = search->roots.items[root].spot.at;
    for (; edge != end; edge = &corners[edge->next]) {
        bool starts_on_ray = exact_cross(ray, offset(from, edge->at)) == 0;
        if (starts_on_ray && exact_cross(ray, offset(from, corners[edge->next].at)) == 0)
            light_edge(search, root, edge);
    }
}

// Lights what lies right of a ray through `corner`, as far round as the wall. The ray leaves by the edge `split`.
static void bend_right(Search *search, Cone cone, const Corner *corner, const Corner *split) {
    const Corner *corners = search->mesh->corners.items;
    uint32_t root = add_root(search, cone.root, corner);
    if (root == NONE) return;
    if (holds_goal(search, corner->polygon)) reach_goal(search, root);
    for (const Corner *edge = corner; edge != split; edge = &corners[edge->next]) light_edge(search, root, edge);
    Point right = offset(corner->at, split->at);
    if (exact_cross(right, cone.right) > 0) shine_through(search, split, root, right, cone.right);
    while (corner->twin != NONE) {
        corner = &corners[corners[corner->twin].next];
        light_polygon(search, root, corner->polygon);
    }
}

// The mirror image of bend_right.
static void bend_left(Search *search, Cone cone, const Corner *corner, const Corner *split) {
    const Corner *corners = search->mesh->corners.items;
    uint32_t root = add_root(search, cone.root, corner);
    if (root == NONE) return;
    if (holds_goal(search, corner->polygon)) reach_goal(search, root);
    const Corner *after = &corners[split->next];
    for (const Corner *edge = after; edge != corner; edge = &corners[edge->next]) light_edge(search, root, edge);
    Point left = offset(corner->at, after->at);
    if (exact_cross(cone.left, left) > 0) shine_through(search, split, root, cone.left, left);
    while (corners[corner->previous].twin != NONE) {
        corner = &corners[corners[corner->previous].twin];
        light_polygon(search, root, corner->polygon);
    }
}

// Carries a cone across the polygon it has entered, whose far edges run from the entry's right end to its left.
static void cross_polygon(Search *search, Cone cone) {
    const Corner *corners = search->mesh->corners.items;
    const Corner *left_end = &corners[cone.entry];
    const Corner *right_end = &corners[left_end->next];
    Point from = search->roots.items[cone.root].spot.at;
    search->work++;
    if (holds_goal(search, left_end->polygon)) {
        Point goal = offset(from, search->goal);
        if (exact_cross(cone.right, goal) >= 0 && exact_cross(cone.left, goal) <= 0) reach_goal(search, cone.root);
    }

    const Corner *first = right_end;
    while (exact_cross(cone.right, offset(from, corners[first->next].at)) <= 0) first = &corners[first->next];
    const Corner *last = first;
    for (Point right = cone.right;; last = &corners[last->next]) {
        Point left = offset(from, corners[last->next].at);
        bool is_last = exact_cross(cone.left, left) >= 0;
        shine_through(search, last, cone.root, right, is_last ? cone.left : left);
        if (is_last) break;
        right = left;
    }

    // If the cone goes on through an edge at the corner, the shadow starts in a later polygon.
    if (first != right_end && exact_cross(cone.right, offset(from, right_end->at)) == 0) {
        if (right_end->pivot == NONE) skim_edges(search, cone.root, cone.right, right_end, first);
        bend_right(search, cone, right_end, first);
    }
    if (last->next != cone.entry && exact_cross(cone.left, offset(from, left_end->at)) == 0) {
        if (left_end->pivot == NONE) skim_edges(search, cone.root, cone.left, &corners[last->next], left_end);
        bend_left(search, cone, left_end, last);
    }
}

static bool is_straight(Point before, Point at, Point after) {
    return is_between(before, after, at) &&
           fabs((double)side(before, after, at)) <= STRAIGHT_UNITS * units_between(before, after);
}

static bool trace_path(Search *search) {
    Spots *path = &search->path;
    const Root *roots = search->roots.items;
    Spot goal = {search->goal, search->goal_polygons.items[0]};
    path->count = 0;
    if (!ARRAY_PUSH(search->memory, path, goal)) return false;
    for (uint32_t root = search->last_root; root != NONE; root = roots[root].parent) {
        Spot spot = roots[root].spot;
        uint32_t parent = roots[root].parent;
        if (parent != NONE && is_straight(roots[parent].spot.at, spot.at, path->items[path->count - 1].at)) continue;
        if (!ARRAY_PUSH(search->memory, path, spot)) return false;
    }
    for (uint32_t i = 0, j = path->count - 1; i < j; i++, j--) {
        Spot swapped = path->items[i];
        path->items[i] = path->items[j];
        path->items[j] = swapped;
    }
    return true;
}

void nf_search_begin(Search *search, const Mesh *mesh, Spot start, Spot goal) {
    search->mesh = mesh;
    search->goal = goal.at;
    search->roots.count = search->open.count = search->path.count = 0;
    search->only_child = (Cone){.entry = NONE, .root = 0};
    search->children = 1;
    search->last_root = NONE;
    search->best_cost = HUGE_VAL;
    search->work = 0;
    bool fits = search->best_root.count >= mesh->corners.count ||
                ARRAY_RESIZE(search->memory, &search->best_root, mesh->corners.count);
    search->out_of_memory = !fits || !ARRAY_PUSH(search->memory, &search->roots, (Root){start, NONE, NONE, 0});
    find_touched(search, goal, &search->goal_polygons);
}

static bool is_finished(const Search *search) {
    return search->children != 1 && (search->open.count == 0 || search->open.items[0].estimate >= search->best_cost);
}

nfk_status nf_search_run(Search *search, const Mesh *mesh, uint64_t work_limit) {
    search->mesh = mesh;
    while (!search->out_of_memory && !is_finished(search)) {
        if (search->work >= work_limit) return NFK_OUT_OF_BUDGET;
        Cone cone = search->children == 1 ? search->only_child : pop_open(search);
        search->children = 0;
        uint32_t pivot = search->roots.items[cone.root].pivot;
        if (pivot != NONE && search->best_root.items[pivot] != cone.root) continue; // since reached by a shorter way
        if (cone.entry == NONE) {
            light_all_round(search, cone.root);
        } else {
            cross_polygon(search, cone);
        }
    }
    if (search->out_of_memory) return NFK_NO_MEMORY;
    if (search->last_root == NONE) return NFK_UNREACHABLE;
    return trace_path(search) ? NFK_OK : NFK_NO_MEMORY;
}

void nf_search_free(Search *search) {
    ARRAY_FREE(search->memory, &search->goal_polygons);
    ARRAY_FREE(search->memory, &search->touched);
    ARRAY_FREE(search->memory, &search->roots);
    ARRAY_FREE(search->memory, &search->best_root);
    ARRAY_FREE(search->memory, &search->open);
    ARRAY_FREE(search->memory, &search->path);
}

#include "nav/search/weighted.h"

#define BORDER_SPACING 1.0 // metres between samples
#define OPEN_SPACING 2.0
#define MAX_SAMPLES 32  // on one edge
#define WORTHWHILE 64.0 // lattice units of cost: a millimetre
#define SAMPLES_PER_WORK 8

// A sample from which one polygon is crossed. A target that is in sight of the sample's last bend is reached straight
// from that bend. Any other is reached by bending at the sample.
typedef struct {
    uint32_t sample, polygon;
    double weight;
    PathSample here, bend;
    bool sees_bend;
} Viewpoint;

typedef struct {
    uint32_t parent;
    double cost;
} Step;

static uint32_t add_sample(WeightedSearch *search, Vec2 at, uint32_t edge, SampleKind kind) {
    PathSample sample = {.at = at, .cost = HUGE_VAL, .parent = NONE, .edge = edge, .arc = NONE, .kind = (uint8_t)kind};
    if (ARRAY_PUSH(search->memory, &search->samples, sample)) return search->samples.count - 1;
    search->out_of_memory = true;
    return NONE;
}

static uint32_t add_fixed_sample(WeightedSearch *search, NavLocation location) {
    return add_sample(search, units_of(location.at), search->mesh->polygons.items[location.polygon].first_edge,
                      SAMPLE_FIXED);
}

static EdgeSamples *entry_for(WeightedSearch *search, uint32_t edge) {
    EdgeSamples *entry = &search->edges.items[edge];
    if (entry->search != search->number) *entry = (EdgeSamples){search->number, NONE, NONE, 0};
    return entry;
}

static void add_vertex_sample(WeightedSearch *search, uint32_t edge) {
    uint32_t sample = add_sample(search, units_of(search->mesh->edges.items[edge].at), edge, SAMPLE_VERTEX);
    uint32_t first = nf_fan_first(search->mesh, edge);
    for (uint32_t i = first; i != NONE; i = fan_next(search->mesh, first, i)) entry_for(search, i)->vertex = sample;
}

static void add_edge_samples(WeightedSearch *search, uint32_t edge_id) {
    NF_ASSERT(search->mesh->edges.items[edge_id].twin != NONE);
    const HalfEdge *edge = &search->mesh->edges.items[edge_id];
    SampleKind kind = is_border(search, edge) ? SAMPLE_BORDER : SAMPLE_OPEN;
    double spacing = kind == SAMPLE_BORDER ? BORDER_SPACING : OPEN_SPACING;
    uint32_t count = (uint32_t)clamp(to_metres(edge->length) / spacing, kind == SAMPLE_BORDER ? 2 : 1, MAX_SAMPLES);
    EdgeSamples *sides[2] = {entry_for(search, edge_id), entry_for(search, twin_of(search->mesh, edge))};
    sides[0]->first = sides[1]->first = search->samples.count;
    sides[0]->count = sides[1]->count = count;
    for (uint32_t i = 0; i < count; i++) {
        add_sample(search, mix(units_of(edge->at), units_of(edge_end(search->mesh, edge)), (i + 0.5) / count), edge_id,
                   kind);
    }
}

// Samples are made when they are first met, so their order does not depend on the ids of half-edges.
static EdgeSamples samples_at(WeightedSearch *search, uint32_t edge, bool is_crossed) {
    const EdgeSamples *entry = entry_for(search, edge);
    if (entry->vertex == NONE) add_vertex_sample(search, edge);
    if (!is_crossed) return (EdgeSamples){.vertex = entry->vertex};
    if (entry->first == NONE) add_edge_samples(search, edge);
    return *entry;
}

static Step step_to(const Viewpoint *viewpoint, Vec2 target) {
    const PathSample *here = &viewpoint->here;
    Vec2 way = sub(target, viewpoint->bend.at);
    if (viewpoint->sees_bend && cross(here->right, way) >= 0 && cross(here->left, way) <= 0)
        return (Step){here->parent, viewpoint->bend.cost + viewpoint->weight * length(way)};
    return (Step){viewpoint->sample, here->cost + viewpoint->weight * distance(here->at, target)};
}

static NavLocation location_of(const WeightedSearch *search, const PathSample *sample) {
    return (NavLocation){{round_units(sample->at.x), round_units(sample->at.z)},
                         search->mesh->edges.items[sample->edge].polygon};
}

bool nf_weighted_bars(const WeightedSearch *search, NavLocation from, NavLocation to) {
    for (uint32_t i = 0; i < search->barrier_count; i++) {
        if (barrier_bars(&search->barriers[i], position_of(search->mesh, from), position_of(search->mesh, to)))
            return true;
    }
    return false;
}

// A sample on an edge is barred just by lying inside a barrier. Otherwise a path could zigzag through the barrier.
static bool is_step_barred(const WeightedSearch *search, uint32_t parent, const PathSample *sample) {
    if (search->barrier_count == 0 || parent == NONE) return false;
    Vec3 place = position_of(search->mesh, location_of(search, sample));
    for (uint32_t i = 0; i < search->barrier_count && sample->kind >= SAMPLE_BORDER; i++) {
        if (distance3(place, metres_of3(search->barriers[i].centre)) < search->barriers[i].radius) return true;
    }
    return nf_weighted_bars(search, location_of(search, &search->samples.items[parent]), location_of(search, sample));
}

// The least over the goal and the shortcuts. Those are in order of their rest, so the loop can stop early.
static double bound_from_sample(const WeightedSearch *search, const PathSample *sample) {
    Point at = location_of(search, sample).at;
    if (search->link_search && !search->has_goal_bounds) return nf_link_search_bound(search->link_search, at);
    double bound = distance(sample->at, units_of(search->goal.at));
    if (!search->has_goal_bounds) return bound;
    const Landmarks *landmarks = cached_mesh(search->mesh)->landmarks;
    LandmarkBounds own = nf_bounds_on_edge(search->mesh, &search->mesh->edges.items[sample->edge], at);
    bound = max_of(bound, bound_between(landmarks, &own, &search->goal_bounds));
    for (uint32_t i = 0; i < search->aim.target_count && search->aim.targets[i].rest < bound; i++) {
        const HopTarget *target = &search->aim.targets[i];
        double walk = units_between(at, target->entry.location.at);
        if (target->entry.has_bounds) walk = max_of(walk, bound_between(landmarks, &own, &target->entry.bounds));
        bound = min_of(bound, walk + target->rest);
    }
    return bound;
}

// Relaxes a sample. Returns whether the step made it cheaper.
static bool take_step(WeightedSearch *search, uint32_t index, Step step) {
    PathSample *sample = &search->samples.items[index];
    if (step.cost + WORTHWHILE >= sample->cost || is_step_barred(search, step.parent, sample)) return false;
    if (sample->cost == HUGE_VAL) sample->rest = bound_from_sample(search, sample);
    sample->cost = step.cost;
    sample->parent = step.parent;
    sample->is_queued = true;
    if (step.cost + sample->rest >= search->aim.limit) return true;
    double key = step.cost + search->aim.greed * sample->rest;
    search->out_of_memory |= !heap_push(search->memory, &search->open, key, index);
    return true;
}

static void narrow_cone(const WeightedSearch *search, const Viewpoint *viewpoint, PathSample *sample) {
    const HalfEdge *edge = &search->mesh->edges.items[sample->edge];
    Vec2 from = search->samples.items[sample->parent].at;
    sample->right = sub(units_of(edge->at), from);
    sample->left = sub(units_of(edge_end(search->mesh, edge)), from);
    if (sample->parent == viewpoint->sample) return;
    if (cross(sample->right, viewpoint->here.right) > 0) sample->right = viewpoint->here.right;
    if (cross(sample->left, viewpoint->here.left) < 0) sample->left = viewpoint->here.left;
}

// From the cheapest ground, a dead end is worth entering only for the goal or a link.
static bool is_worth_crossing(const WeightedSearch *search, const Viewpoint *viewpoint, const HalfEdge *edge) {
    if (edge->twin == NONE) return false;
    if (viewpoint->weight > 1 || search->barrier_count > 0 || !leads_to_dead_end(search->mesh, edge)) return true;
    uint32_t entrance = twin_of(search->mesh, edge);
    return lists_index(&search->goal_entrances, entrance) || leads_to_link(search->link_search, entrance);
}

// Relaxes the samples at the start of an edge and along it. Returns how many it looked at.
static uint32_t reach_edge(WeightedSearch *search, const Viewpoint *viewpoint, uint32_t edge) {
    EdgeSamples samples =
        samples_at(search, edge, is_worth_crossing(search, viewpoint, &search->mesh->edges.items[edge]));
    if (search->out_of_memory) return 0;
    take_step(search, samples.vertex, step_to(viewpoint, search->samples.items[samples.vertex].at));
    bool came_through = viewpoint->here.kind == SAMPLE_OPEN && viewpoint->sample - samples.first < samples.count;
    for (uint32_t i = 0; i < samples.count && !came_through; i++) {
        PathSample *sample = &search->samples.items[samples.first + i];
        if (!take_step(search, samples.first + i, step_to(viewpoint, sample->at))) continue;
        sample->edge = edge;
        if (sample->kind == SAMPLE_OPEN) narrow_cone(search, viewpoint, sample);
    }
    return 1 + samples.count;
}

static void take_link(WeightedSearch *search, const Viewpoint *viewpoint, uint32_t index) {
    const Arc *arc = &search->link_search->map->laid.arcs.items[index];
    Step step = step_to(viewpoint, units_of(arc->ends[0].at));
    double cost = step.cost + arc_cost(search->link_search, arc);
    if (cost + WORTHWHILE >= search->link_search->reached.items[index]) return;
    if (nf_weighted_bars(search, location_of(search, &search->samples.items[step.parent]), arc->ends[0])) return;
    search->link_search->reached.items[index] = cost;
    uint32_t entry = add_fixed_sample(search, arc->ends[0]);
    uint32_t exit = add_fixed_sample(search, arc->ends[1]);
    if (search->out_of_memory) return;
    search->samples.items[entry].parent = step.parent;
    search->samples.items[entry].cost = step.cost;
    search->samples.items[entry].arc = index;
    take_step(search, exit, (Step){entry, cost});
}

static void cross_polygon(WeightedSearch *search, uint32_t sample, uint32_t polygon) {
    Viewpoint viewpoint = {sample, polygon, weight_of(search, polygon), .here = search->samples.items[sample]};
    viewpoint.sees_bend = viewpoint.here.kind == SAMPLE_OPEN && cross(viewpoint.here.right, viewpoint.here.left) > 0;
    if (viewpoint.sees_bend) viewpoint.bend = search->samples.items[viewpoint.here.parent];
    const Polygon *shape = &search->mesh->polygons.items[polygon];
    uint32_t looked = 0;
    for (uint32_t i = 0; i < shape->edge_count; i++) looked += reach_edge(search, &viewpoint, shape->first_edge + i);
    for (uint32_t i = 0; i < search->goal_polygons.count; i++) {
        if (search->goal_polygons.items[i] == polygon)
            take_step(search, GOAL_SAMPLE, step_to(&viewpoint, units_of(search->goal.at)));
    }
    const ArcTable *entries = search->link_search ? &search->link_search->map->by_polygon : NULL;
    for (const ArcEntry *entry = entries ? first_arc_at(entries, polygon) : NULL; entry; looked++) {
        take_link(search, &viewpoint, entry->arc);
        entry = next_arc_at(entries, entry);
    }
    search->work += 1 + looked / SAMPLES_PER_WORK;
}

static void go_on_from(WeightedSearch *search, uint32_t index) {
    const PathSample *sample = &search->samples.items[index];
    const HalfEdge *edge = &search->mesh->edges.items[sample->edge];
    if (sample->kind == SAMPLE_BORDER || sample->kind == SAMPLE_OPEN) {
        cross_polygon(search, index, polygon_across(search->mesh, edge));
        return;
    }
    search->out_of_memory |=
        !nf_polygons_at(search->memory, search->mesh, location_of(search, sample), &search->touched);
    for (uint32_t i = 0; i < search->touched.count; i++) cross_polygon(search, index, search->touched.items[i]);
}

void nf_weighted_begin(WeightedSearch *search, const Mesh *mesh, NavLocation start, NavLocation goal,
                       LinkSearch *link_search, WeightedAim aim) {
    search->mesh = mesh;
    search->link_search = link_search;
    search->goal = goal;
    search->aim = aim;
    search->number++;
    search->barrier_count = 0;
    search->samples.count = search->open.count = 0;
    search->has_goal_bounds = aim.knows_shortcuts && nf_landmark_bounds(mesh, goal, &search->goal_bounds);
    search->work = search->has_goal_bounds ? nf_tighten_landmark_bounds(mesh, goal, &search->goal_bounds) : 0;
    bool fits =
        search->edges.count >= mesh->edges.count || ARRAY_RESIZE(search->memory, &search->edges, mesh->edges.count);
    search->out_of_memory = !nf_polygons_at(search->memory, mesh, goal, &search->goal_polygons) || !fits;
    search->goal_entrances.count = 0;
    for (uint32_t i = 0; i < search->goal_polygons.count; i++)
        search->out_of_memory |=
            !nf_add_entrances(search->memory, mesh, search->goal_polygons.items[i], &search->goal_entrances);
    add_fixed_sample(search, start);
    add_fixed_sample(search, goal);
    if (!search->out_of_memory) take_step(search, START_SAMPLE, (Step){NONE, 0});
}

nfk_status nf_weighted_run(WeightedSearch *search, const Mesh *mesh, uint64_t work_limit) {
    search->mesh = mesh;
    while (!search->out_of_memory && search->open.count > 0 &&
           search->open.items[0].key < search->samples.items[GOAL_SAMPLE].cost) {
        if (search->work >= work_limit) return NFK_OUT_OF_BUDGET;
        uint32_t index = heap_pop(&search->open).index;
        PathSample *sample = &search->samples.items[index];
        if (!sample->is_queued || index == GOAL_SAMPLE) continue;
        sample->is_queued = false;
        go_on_from(search, index);
    }
    if (search->out_of_memory) return NFK_NO_MEMORY;
    return search->samples.items[GOAL_SAMPLE].parent == NONE ? NFK_UNREACHABLE : NFK_OK;
}

void nf_weighted_free(WeightedSearch *search) {
    ARRAY_FREE(search->memory, &search->goal_polygons);
    ARRAY_FREE(search->memory, &search->goal_entrances);
    ARRAY_FREE(search->memory, &search->touched);
    ARRAY_FREE(search->memory, &search->edges);
    ARRAY_FREE(search->memory, &search->samples);
    ARRAY_FREE(search->memory, &search->open);
}

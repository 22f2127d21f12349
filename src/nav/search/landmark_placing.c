// Places the landmarks, each as far as possible from those before it, and measures every vertex's distance to them.
//
// Each landmark takes one flood. A flood over the tangent graph is many times quicker than one by cones, but finds only
// the paths as far as their last bends. One sweep then adds the last legs for all the landmarks together.
#include "nav/search/search.h"
#include "nav/tangents/sweep.h"

#define MAX_WORK 30000000 // polygons visited for all the landmarks: a few seconds

typedef struct {
    double distance; // from the nearest landmark
    uint32_t edge;
} Remotest;

// In lattice units.
typedef struct {
    double to[LANDMARK_COUNT];
} ExactDistances;

typedef struct {
    const Memory *memory;
    const Mesh *mesh;
    Search search;
    ARRAY(double) reached;       // by half-edge: the distance from the newest landmark
    ARRAY(double) newest;        // the same by vertex
    ARRAY(double) nearest;       // by vertex, from any landmark
    ARRAY(ExactDistances) exact; // by vertex, if the mesh has a tangent graph
    ARRAY(Remotest) islands;     // by island: where its next landmark goes
    uint64_t work;
} LandmarkBuilder;

static Remotest *island_at(const LandmarkBuilder *builder, uint32_t edge) {
    const Mesh *mesh = builder->mesh;
    return &builder->islands.items[island_of_polygon(mesh, mesh->edges.items[edge].polygon)];
}

// Until the last legs are known, legs across one polygon give distances that are near enough to place a landmark by.
static void spread_across_polygons(LandmarkBuilder *builder) {
    const Mesh *mesh = builder->mesh;
    double *newest = builder->newest.items;
    FOR_EACH_POLYGON (polygon, mesh) {
        const HalfEdge *end = edges_end(mesh, polygon);
        const HalfEdge *least = edges_of(mesh, polygon);
        for (const HalfEdge *edge = least + 1; edge < end; edge++) {
            if (newest[edge->vertex] < newest[least->vertex]) least = edge;
        }
        for (const HalfEdge *edge = edges_of(mesh, polygon); edge < end; edge++)
            newest[edge->vertex] =
                min_of(newest[edge->vertex], newest[least->vertex] + units_between(least->at, edge->at));
    }
}

// Fills `newest` with the distances from each island's remotest vertex.
static nfk_status measure(LandmarkBuilder *builder) {
    const Mesh *mesh = builder->mesh;
    Search *search = &builder->search;
    for (uint32_t i = 0; i < builder->reached.count; i++) builder->reached.items[i] = HUGE_VAL;
    for (uint32_t i = 0; i < builder->newest.count; i++) builder->newest.items[i] = HUGE_VAL;
    for (uint32_t i = 0; i < builder->islands.count; i++) {
        if (mesh->island_sizes.items[i] == 0) continue;
        const HalfEdge *edge = &mesh->edges.items[builder->islands.items[i].edge];
        nf_search_begin_flood(search, mesh, (NavLocation){edge->at, edge->polygon}, builder->reached.items);
        nfk_status status = nf_search_run(search, mesh, MAX_WORK - builder->work);
        builder->work += search->work;
        if (status == NFK_NO_MEMORY) return status;
        if (builder->work >= MAX_WORK) return NFK_OUT_OF_BUDGET;
    }
    FOR_EACH_EDGE (edge, mesh) {
        double *newest = &builder->newest.items[mesh->edges.items[edge].vertex];
        *newest = min_of(*newest, builder->reached.items[edge]);
    }
    if (mesh->tangents) spread_across_polygons(builder);
    return NFK_OK;
}

// Finds each island's remotest vertex by `distances`, which are by vertex. Returns the greatest distance of all.
static double find_remotest(LandmarkBuilder *builder, const double *distances) {
    const Mesh *mesh = builder->mesh;
    double greatest = 0;
    for (uint32_t i = 0; i < builder->islands.count; i++) builder->islands.items[i].distance = 0;
    FOR_EACH_EDGE (edge, mesh) {
        double away = distances[mesh->edges.items[edge].vertex];
        Remotest *remotest = island_at(builder, edge);
        if (away == HUGE_VAL || away <= remotest->distance) continue;
        *remotest = (Remotest){away, edge};
        greatest = max_of(greatest, away);
    }
    return greatest;
}

static int16_t quanta_in(const Landmarks *landmarks, double units) {
    return (int16_t)min_of(units / landmarks->quantum, MAX_QUANTA);
}

static void record(LandmarkBuilder *builder, int landmark) {
    Landmarks *landmarks = builder->mesh->landmarks;
    for (uint32_t i = 0; i < landmarks->vertices.count; i++) {
        double away = builder->newest.items[i];
        landmarks->vertices.items[i].to[landmark] = quanta_in(landmarks, away);
        if (builder->mesh->tangents) builder->exact.items[i].to[landmark] = away;
        builder->nearest.items[i] = landmark ? min_of(builder->nearest.items[i], away) : away;
    }
}

static bool add_last_legs_in(Sweep *sweep, uint32_t polygon, SweptCone cone) {
    ExactDistances *exact = sweep->context;
    ExactDistances bend = exact[sweep->pivot - sweep->mesh->tangents->pivots.items];
    const HalfEdge *end = edges_end(sweep->mesh, polygon);
    for (const HalfEdge *edge = edges_of(sweep->mesh, polygon); edge < end; edge++) {
        Point way = offset(sweep->pivot->location.at, edge->at);
        if (!cone_holds(cone, way)) continue;
        double leg = length(units_of(way));
        double *to = exact[edge->vertex].to;
        KEEP_ROLLED
        for (int i = 0; i < LANDMARK_COUNT; i++) to[i] = min_of(to[i], bend.to[i] + leg);
    }
    return true;
}

static bool add_last_legs(LandmarkBuilder *builder) {
    const Mesh *mesh = builder->mesh;
    Sweep sweep = {.memory = builder->memory, .mesh = mesh, .visit = add_last_legs_in, .context = builder->exact.items};
    bool fits = true;
    for (uint32_t i = 0; fits && i < pivot_count(mesh->tangents); i++) {
        const Pivot *pivot = &mesh->tangents->pivots.items[i];
        Walls walls = nf_walls_at(mesh, pivot->edge);
        for (Flank flank = FIRST_FLANK; fits && flank < FLANKS; flank++)
            fits = nf_sweep_flank(&sweep, pivot, flank, whole_flank(walls, flank));
    }
    ARRAY_FREE(builder->memory, &sweep.cones);
    for (uint32_t vertex = 0; vertex < builder->exact.count; vertex++) {
        for (int i = 0; i < LANDMARK_COUNT; i++)
            mesh->landmarks->vertices.items[vertex].to[i] =
                quanta_in(mesh->landmarks, builder->exact.items[vertex].to[i]);
    }
    return fits;
}

// A landmark that the budget leaves out is at distance 0 from everywhere, which bounds nothing.
static nfk_status place_all(LandmarkBuilder *builder) {
    FOR_EACH_EDGE (i, builder->mesh) island_at(builder, i)->edge = i;
    nfk_status status = measure(builder);
    if (status != NFK_OK) return status;
    builder->mesh->landmarks->quantum =
        clamp(2 * find_remotest(builder, builder->newest.items) / MAX_QUANTA, MIN_QUANTUM, MAX_QUANTUM);
    uint64_t work_for_one = builder->work;
    int placed = 0;
    for (; placed < LANDMARK_COUNT && builder->work + work_for_one < MAX_WORK; placed++) {
        status = measure(builder);
        if (status != NFK_OK) break;
        record(builder, placed);
        find_remotest(builder, builder->nearest.items);
    }
    if (status == NFK_NO_MEMORY || (builder->mesh->tangents && !add_last_legs(builder))) return NFK_NO_MEMORY;
    return placed > 0 ? NFK_OK : NFK_OUT_OF_BUDGET;
}

static nfk_status fill(const Memory *memory, const Mesh *mesh) {
    LandmarkBuilder builder = {.memory = memory, .mesh = mesh, .search.memory = memory};
    uint32_t vertices = mesh->landmarks->vertices.count;
    bool ready = ARRAY_RESIZE(memory, &builder.reached, mesh->edges.count) &&
                 ARRAY_RESIZE(memory, &builder.newest, vertices) && ARRAY_RESIZE(memory, &builder.nearest, vertices) &&
                 ARRAY_RESIZE(memory, &builder.exact, mesh->tangents ? vertices : 0) &&
                 ARRAY_RESIZE(memory, &builder.islands, mesh->island_sizes.count);
    nfk_status status = ready ? place_all(&builder) : NFK_NO_MEMORY;
    nf_search_free(&builder.search);
    ARRAY_FREE(memory, &builder.reached);
    ARRAY_FREE(memory, &builder.newest);
    ARRAY_FREE(memory, &builder.nearest);
    ARRAY_FREE(memory, &builder.exact);
    ARRAY_FREE(memory, &builder.islands);
    return status;
}

bool nf_landmarks_place(const Memory *memory, Mesh *mesh) {
    nfk_status status = nf_landmarks_begin(memory, mesh) ? fill(memory, mesh) : NFK_NO_MEMORY;
    if (status != NFK_OK) nf_landmarks_free(memory, mesh);
    return status != NFK_NO_MEMORY;
}

#include "nav/tangents/graph.h"

#include "base/error.h"
#include "nav/tangents/sweep.h"

static Pivot pivot_named(const Mesh *cached, uint32_t id) {
    const HalfEdge *edge = &cached->edges.items[id];
    Walls walls = nf_walls_at(cached, id);
    Pivot pivot = {.location = {edge->at, edge->polygon}, .edge = id, .wall = angle_of(walls.first)};
    uint32_t span = turn_at(&pivot, walls.last);
    if (span < HALF_TURN / 2) span = FULL_TURN - 1; // its walls are too near each other for an angle to tell them apart
    pivot.span = (uint16_t)((span_at(cached, edge, id) == FAN_WHOLE ? FULL_TURN : span) >> COARSE_BITS);
    return pivot;
}

static nfk_status begin_graph(const Memory *memory, Mesh *cached, uint32_t max_pivots) {
    NF_ASSERT(!cached->tangents && cached == &cached->navmesh->cached && max_pivots <= MAX_PIVOTS);
    uint32_t count = 0;
    FOR_EACH_EDGE (i, cached) {
        if (!names_pivot(cached, &cached->edges.items[i])) continue;
        if (span_at(cached, &cached->edges.items[i], i) == FAN_SPIRAL) return NFK_INVALID;
        if (count++ == max_pivots) return NFK_LIMIT;
    }
    TangentGraph *graph = cached->tangents = nf_allocate_zeroed(memory, sizeof *graph);
    if (!graph || !ARRAY_RESIZE(memory, &graph->pivots, count + 1)) return NFK_NO_MEMORY;
    Pivot *pivot = graph->pivots.items;
    FOR_EACH_EDGE (i, cached) {
        if (names_pivot(cached, &cached->edges.items[i])) *pivot++ = pivot_named(cached, i);
    }
    return NFK_OK;
}

static nfk_status fill_graph(const Memory *memory, Mesh *cached, GraphLimits limits) {
    TRY(begin_graph(memory, cached, limits.pivots));
    TRY(nf_tangents_find_lines(memory, cached, limits));
    return nf_tangents_measure_reaches(memory, cached->tangents) ? NFK_OK : NFK_NO_MEMORY;
}

nfk_status nf_tangents_build(const Memory *memory, Mesh *cached, GraphLimits limits) {
    nfk_status status = fill_graph(memory, cached, limits);
    if (status != NFK_OK) nf_tangents_free(memory, cached);
    return status;
}

static void serialise_line(Archive *archive, const TangentGraph *graph, Tangent *line) {
    uint64_t bits =
        (uint64_t)line->arrives << 48 | (uint64_t)line->leaves << 32 | (uint32_t)line->reach << PIVOT_BITS | line->to;
    if (!nf_serialise_bits(archive, &bits, sizeof bits)) return;
    *line = (Tangent){bits % MAX_PIVOTS, bits >> PIVOT_BITS & ENDLESS, (uint16_t)(bits >> 32), (uint16_t)(bits >> 48)};
    nf_archive_require(archive,
                       line->to < pivot_count(graph) && line->leaves < COARSE_TURNS && line->arrives < COARSE_TURNS);
}

static void serialise_pivot(Archive *archive, const TangentGraph *graph, Pivot *pivot) {
    for (Flank flank = FIRST_FLANK; flank < FLANKS; flank++) nf_serialise_u16(archive, &pivot->depths[flank], ENDLESS);
    nf_serialise_u32(archive, &pivot[1].first_line, graph->lines.count);
    nf_archive_require(archive, pivot[0].first_line <= pivot[1].first_line);
}

void nf_tangents_serialise(Archive *archive, Mesh *cached) {
    bool is_there = cached->tangents;
    nf_serialise_bool(archive, &is_there);
    if (!is_there || archive->status != NFK_OK || is_hashing(archive)) return; // it follows from the mesh
    if (is_reading(archive)) {
        nfk_status status = begin_graph(archive->memory, cached, MAX_PIVOTS);
        if (!nf_archive_allocated(archive, status != NFK_NO_MEMORY) || !nf_archive_require(archive, status == NFK_OK))
            return;
    }
    TangentGraph *graph = cached->tangents;
    SERIALISE_COUNT(archive, &graph->lines, NONE - 1);
    for (uint32_t i = 0; i < pivot_count(graph) && archive->status == NFK_OK; i++)
        serialise_pivot(archive, graph, &graph->pivots.items[i]);
    for (uint32_t i = 0; i < graph->lines.count && archive->status == NFK_OK; i++)
        serialise_line(archive, graph, &graph->lines.items[i]);
}

void nf_tangents_free(const Memory *memory, Mesh *cached) {
    if (!cached->tangents) return;
    ARRAY_FREE(memory, &cached->tangents->pivots);
    ARRAY_FREE(memory, &cached->tangents->lines);
    nf_release(memory, cached->tangents, sizeof *cached->tangents);
    cached->tangents = NULL;
}

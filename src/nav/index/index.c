#include "nav/index/index.h"

#include "base/error.h"

static bool start_index(const Memory *memory, Mesh *baked) {
    NF_ASSERT(!baked->index && baked->tangents && baked == &baked->navmesh->cached);
    baked->index = nf_allocate_zeroed(memory, sizeof *baked->index);
    if (baked->index) baked->index->graph = baked->tangents;
    return baked->index && ARRAY_RESIZE(memory, &baked->index->pivots, baked->tangents->pivots.count);
}

static nfk_status finish_index(const Memory *memory, const Mesh *baked) {
    return nf_index_derive_labels(memory, baked) ? nf_index_find_windows(memory, baked) : NFK_NO_MEMORY;
}

// A path that runs straight past a row of pivots need not name each of them.
static void skip_straight_nodes(PathIndex *index) {
    HubTreeNode *nodes = index->nodes.items;
    for (uint32_t i = 0; i < index->nodes.count; i++) {
        uint32_t beyond = nodes[nodes[i].parent].parent;
        Point here = location_of_node(index, i).at;
        if (side(here, location_of_node(index, nodes[i].parent).at, location_of_node(index, beyond).at) != 0) continue;
        if (is_between(here, location_of_node(index, beyond).at, location_of_node(index, nodes[i].parent).at))
            nodes[i].parent = beyond;
    }
}

static nfk_status fill_index(const Memory *memory, Mesh *baked) {
    if (!baked->tangents)
        TRY(nf_tangents_build(memory, baked,
                              (GraphLimits){NFK_MAX_INDEX_CORNERS, NFK_MAX_INDEX_VIEWS, .head_start = 1}));
    if (pivot_count(baked->tangents) > NFK_MAX_INDEX_CORNERS) return NFK_LIMIT;
    if (!start_index(memory, baked)) return NFK_NO_MEMORY;
    TRY(nf_index_choose_hubs(memory, baked->index));
    skip_straight_nodes(baked->index);
    return finish_index(memory, baked);
}

nfk_status nf_index_build(const Memory *memory, Mesh *baked) {
    bool had_graph = baked->tangents;
    nfk_status status = fill_index(memory, baked);
    if (status != NFK_OK) nf_index_free(memory, baked);
    if (status != NFK_OK && !had_graph) nf_tangents_free(memory, baked);
    return status;
}

static void serialise_node(Archive *archive, PathIndex *index, uint32_t at) {
    HubTreeNode *node = &index->nodes.items[at];
    uint32_t place = (uint32_t)node->turn << PIVOT_BITS | node->pivot;
    nf_serialise_u32(archive, &place, (COARSE_TURNS << PIVOT_BITS) - 1);
    nf_serialise_u32(archive, &node->parent, at);
    if (!is_reading(archive)) return;
    *node = make_node(place, place >> PIVOT_BITS, node->parent);
    nf_archive_require(archive, node->pivot < pivot_count(index->graph));
}

// A lookup relies on each pivot's first label leading to that pivot itself.
static bool is_every_pivot_a_hub(const PathIndex *index) {
    for (uint32_t i = 0; i < pivot_count(index->graph); i++) {
        const IndexedPivot *pivot = &index->pivots.items[i];
        if (pivot[0].first_label == pivot[1].first_label || index->labels.items[pivot->first_label].hub != i)
            return false;
    }
    return true;
}

static bool require_success(Archive *archive, nfk_status status) {
    return nf_archive_allocated(archive, status != NFK_NO_MEMORY) && nf_archive_require(archive, status == NFK_OK);
}

void nf_index_serialise(Archive *archive, Mesh *baked) {
    if (archive->status != NFK_OK) return;
    if (is_reading(archive) && !(nf_archive_require(archive, baked->tangents) &&
                                 nf_archive_allocated(archive, start_index(archive->memory, baked))))
        return;
    PathIndex *index = baked->index;
    SERIALISE_COUNT(archive, &index->nodes, NFK_MAX_INDEX_LABELS);
    if (archive->mode == ARCHIVE_HASH) return; // the trees follow from the mesh
    for (uint32_t i = 0; i < index->nodes.count && archive->status == NFK_OK; i++) serialise_node(archive, index, i);
    if (!is_reading(archive) || archive->status != NFK_OK) return;
    if (require_success(archive, finish_index(archive->memory, baked))) {
        nf_archive_require(archive, is_every_pivot_a_hub(index));
    }
}

#define INDEX_ARRAYS(EACH) EACH(pivots) EACH(first_window) EACH(windows) EACH(nodes) EACH(labels) EACH(label_nodes)

void nf_index_free(const Memory *memory, Mesh *baked) {
    if (!baked->index) return;
#define FREE(array) ARRAY_FREE(memory, &baked->index->array);
    INDEX_ARRAYS(FREE)
    nf_release(memory, baked->index, sizeof *baked->index);
    baked->index = NULL;
}

uint64_t nf_index_bytes(const PathIndex *index) {
    uint64_t bytes = sizeof *index;
#define ADD(array) bytes += (uint64_t)index->array.capacity * sizeof *index->array.items;
    INDEX_ARRAYS(ADD)
    return bytes;
}

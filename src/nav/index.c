#include "nav/index.h"

#define COARSE_TURNS (2 * COARSE_HALF_TURN + 1)

// Where a twig's way leads.
typedef struct {
    double length; // lattice units
    uint32_t hub;
} Way;

static uint32_t pivot_count(const PathIndex *index) {
    return index->pivot_corners.count;
}

// Also sets the pace, so that the longest way from anywhere to a hub is under half of NO_WAY.
static void measure_ways(const Mesh *mesh, PathIndex *index, Way *ways) {
    const Pivot *pivots = index->pivots.items;
    double longest = 0;
    for (uint32_t i = 0; i < index->twigs.count; i++) {
        Twig twig = index->twigs.items[i];
        ways[i] = twig.parent == i ? (Way){0, twig.pivot} : ways[twig.parent];
        ways[i].length += units_between(pivots[twig.pivot].at, pivots[index->twigs.items[twig.parent].pivot].at);
        longest = greater(longest, ways[i].length);
    }
    Box bounds = empty_box();
    for (uint32_t i = 0; i < mesh->corners.count; i++) bounds = box_with(bounds, mesh->corners.items[i].at);
    index->paces_per_unit = 0.49 * NO_WAY / (longest + units_between(bounds.low, bounds.high));
}

// A hub's own twig sorts first.
static uint32_t rank_of(const PathIndex *index, uint32_t twig) {
    return index->twigs.items[twig].parent == twig ? 0 : index->twigs.items[twig].turn + 1U;
}

// Two counting sorts: by turn, and then by pivot.
static void sort_labels(PathIndex *index, const Way *ways, uint32_t *by_turn, uint32_t *turn_ends) {
    const Twig *twigs = index->twigs.items;
    Pivot *pivots = index->pivots.items;
    for (uint32_t i = 0; i < index->twigs.count; i++) {
        turn_ends[rank_of(index, i)]++;
        pivots[twigs[i].pivot].first_label++;
    }
    for (uint32_t i = 1; i <= COARSE_TURNS; i++) turn_ends[i] += turn_ends[i - 1];
    for (uint32_t i = 1; i <= pivot_count(index); i++) pivots[i].first_label += pivots[i - 1].first_label;
    for (uint32_t i = index->twigs.count; i-- > 0;) by_turn[--turn_ends[rank_of(index, i)]] = i;
    for (uint32_t i = index->twigs.count; i-- > 0;) {
        uint32_t twig = by_turn[i];
        uint32_t label = --pivots[twigs[twig].pivot].first_label;
        uint32_t paces = (uint32_t)(ways[twig].length * index->paces_per_unit + 0.5);
        index->labels.items[label] = (Label){ways[twig].hub % (1U << PIVOT_BITS), twigs[twig].turn, paces};
        index->label_twigs.items[label] = twig;
    }
}

static void note_taut_turns(PathIndex *index) {
    const int opposite = COARSE_HALF_TURN - TAUT_SLACK;
    for (Pivot *pivot = index->pivots.items; pivot < index->pivots.items + pivot_count(index); pivot++) {
        pivot->taut_from = UINT16_MAX;
        if (pivot[1].first_label <= pivot->first_label + 1) continue;
        int last = index->labels.items[pivot[1].first_label - 1].turn;
        pivot->taut_below = (uint16_t)(last < opposite ? 0 : last - opposite + 1);
        pivot->taut_from = (uint16_t)(index->labels.items[pivot->first_label + 1].turn + opposite);
    }
}

static bool derive_labels(const Memory *memory, const Mesh *mesh, PathIndex *index) {
    ARRAY(Way) ways = {0};
    Indices by_turn = {0};
    Indices turn_ends = {0};
    uint32_t count = index->twigs.count;
    bool fits = ARRAY_RESIZE(memory, &ways, count) && ARRAY_RESIZE(memory, &by_turn, count) &&
                ARRAY_RESIZE(memory, &turn_ends, COARSE_TURNS + 1) && ARRAY_RESIZE(memory, &index->labels, count) &&
                ARRAY_RESIZE(memory, &index->label_twigs, count);
    if (fits) {
        measure_ways(mesh, index, ways.items);
        sort_labels(index, ways.items, by_turn.items, turn_ends.items);
        note_taut_turns(index);
    }
    ARRAY_FREE(memory, &ways);
    ARRAY_FREE(memory, &by_turn);
    ARRAY_FREE(memory, &turn_ends);
    return fits;
}

nfk_status nf_index_build(const Memory *memory, Mesh *baked) {
    PathIndex *index = baked->index = nf_allocate_zeroed(memory, sizeof *index);
    if (!index) return NFK_NO_MEMORY;
    Sightlines sightlines = {0};
    nfk_status status = nf_index_look_around(memory, baked, index, &sightlines);
    if (status == NFK_OK) status = nf_index_choose_hubs(memory, &sightlines, index);
    ARRAY_FREE(memory, &sightlines.first);
    ARRAY_FREE(memory, &sightlines.lines);
    if (status == NFK_OK && !derive_labels(memory, baked, index)) status = NFK_NO_MEMORY;
    if (status != NFK_OK) nf_index_free(memory, baked);
    return status;
}

static void code_twig(Codec *codec, PathIndex *index, uint32_t at) {
    Twig *twig = &index->twigs.items[at];
    uint32_t place = (uint32_t)twig->turn << PIVOT_BITS | twig->pivot;
    nf_code_u32(codec, &place, (COARSE_TURNS << PIVOT_BITS) - 1);
    nf_code_u32(codec, &twig->parent, at);
    if (!is_reading(codec)) return;
    *twig = make_twig(place, place >> PIVOT_BITS, twig->parent);
    nf_code_require(codec, twig->pivot < pivot_count(index));
}

// A lookup counts on each pivot's first label.
static bool is_every_pivot_a_hub(const PathIndex *index) {
    for (uint32_t i = 0; i < pivot_count(index); i++) {
        const Pivot *pivot = &index->pivots.items[i];
        if (pivot[0].first_label == pivot[1].first_label || index->labels.items[pivot->first_label].hub != i)
            return false;
    }
    return true;
}

static bool start_reading(Codec *codec, Mesh *baked) {
    baked->index = nf_allocate_zeroed(codec->memory, sizeof *baked->index);
    nfk_status status = baked->index ? nf_index_look_around(codec->memory, baked, baked->index, NULL) : NFK_NO_MEMORY;
    return nf_code_allocated(codec, status != NFK_NO_MEMORY) && nf_code_require(codec, status == NFK_OK);
}

void nf_index_code(Codec *codec, Mesh *baked) {
    bool is_there = baked->index;
    nf_code_bool(codec, &is_there);
    if (!is_there || codec->status != NFK_OK) return;
    if (is_reading(codec) && !start_reading(codec, baked)) return;
    PathIndex *index = baked->index;
    CODE_COUNT(codec, &index->twigs, NFK_MAX_INDEX_LABELS);
    if (codec->mode == CODEC_HASH) return; // the twigs follow from the mesh
    for (uint32_t i = 0; i < index->twigs.count && codec->status == NFK_OK; i++) code_twig(codec, index, i);
    if (!is_reading(codec) || codec->status != NFK_OK) return;
    if (nf_code_allocated(codec, derive_labels(codec->memory, baked, index))) {
        nf_code_require(codec, is_every_pivot_a_hub(index));
    }
}

#define INDEX_ARRAYS(EACH) \
    EACH(pivots) EACH(pivot_corners) EACH(first_window) EACH(windows) EACH(twigs) EACH(labels) EACH(label_twigs)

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

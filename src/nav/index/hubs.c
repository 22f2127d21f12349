// Chooses the order of the hubs. Every pivot becomes a hub, and the order decides how many labels there are. The next
// hub is the pivot on the most paths that no hub serves yet, as counted in a sample of trees (after Delling, Goldberg,
// Pajor and Werneck, 2014).
#include "base/random.h"
#include "nav/index/trees.h"

#define SAMPLE_NODES 16    // tree nodes in a sample, for each pivot
#define RESAMPLE_SHARE 0.5 // a new sample is drawn when only this share is unserved

// Each sample adds only slightly fewer labels than the one before, so the labels to come are several times those of
// this sample. Counting on that refuses a hopeless level early.
#define ROUNDS_TO_COME 5

// What is counted for each node of the sample.
typedef struct {
    uint32_t paths; // through the node: the size of its subtree, less what has been served since
    uint32_t first_child, next_sibling;
    uint32_t next_at_pivot;
} Tally;

typedef struct {
    uint64_t paths;
    uint32_t first_node;
} Score;

typedef struct {
    const Memory *memory;
    TreeBuilder builder;
    HubTreeNodes *trees; // of the hubs
    Random random;
    Indices waiting; // pivots that were not hubs when the sample was drawn
    HubTreeNodes sample;
    uint32_t unserved; // nodes of the sample
    ARRAY(Tally) tallies;
    ARRAY(Score) scores; // by pivot
    Heap best;           // pivots, by a score that may since have fallen
    Indices stack;
} HubChooser;

static bool draw_sample(HubChooser *chooser) {
    uint32_t *waiting = chooser->waiting.items;
    uint64_t wanted = (uint64_t)SAMPLE_NODES * chooser->scores.count;
    chooser->sample.count = 0;
    for (uint32_t i = 0; i < chooser->waiting.count && chooser->sample.count < wanted; i++) {
        uint32_t drawn = i + random_below(&chooser->random, chooser->waiting.count - i);
        uint32_t root = waiting[drawn];
        waiting[drawn] = waiting[i];
        waiting[i] = root;
        if (!nf_grow_tree(&chooser->builder, root, false, &chooser->sample)) return false;
    }
    chooser->unserved = chooser->sample.count;
    return true;
}

// A root scores nothing in its own tree: it is on all those paths only because it was drawn.
static void add_to_score(HubChooser *chooser, uint32_t node, int64_t paths) {
    HubTreeNode at = chooser->sample.items[node];
    if (at.parent != node) chooser->scores.items[at.pivot].paths += (uint64_t)paths;
}

static bool count_paths(HubChooser *chooser) {
    if (!ARRAY_RESIZE(chooser->memory, &chooser->tallies, chooser->sample.count)) return false;
    Tally *tallies = chooser->tallies.items;
    for (uint32_t i = 0; i < chooser->scores.count; i++) chooser->scores.items[i] = (Score){0, NONE};
    for (uint32_t i = 0; i < chooser->sample.count; i++) tallies[i] = (Tally){1, NONE, NONE, NONE};
    for (uint32_t i = chooser->sample.count; i-- > 0;) {
        HubTreeNode node = chooser->sample.items[i];
        add_to_score(chooser, i, tallies[i].paths);
        tallies[i].next_at_pivot = chooser->scores.items[node.pivot].first_node;
        chooser->scores.items[node.pivot].first_node = i;
        if (node.parent == i) continue;
        tallies[node.parent].paths += tallies[i].paths;
        tallies[i].next_sibling = tallies[node.parent].first_child;
        tallies[node.parent].first_child = i;
    }
    return true;
}

// Takes the paths that pass a node out of the sample.
static bool serve_paths(HubChooser *chooser, uint32_t node) {
    Tally *tallies = chooser->tallies.items;
    uint32_t served = tallies[node].paths;
    NF_ASSERT(served <= chooser->unserved);
    if (served == 0) return true;
    chooser->unserved -= served;
    for (uint32_t at = node; chooser->sample.items[at].parent != at;) {
        at = chooser->sample.items[at].parent;
        tallies[at].paths -= served;
        add_to_score(chooser, at, -(int64_t)served);
    }
    for (uint32_t at = node;; at = chooser->stack.items[--chooser->stack.count]) {
        add_to_score(chooser, at, -(int64_t)tallies[at].paths);
        tallies[at].paths = 0;
        for (uint32_t child = tallies[at].first_child; child != NONE; child = tallies[child].next_sibling) {
            if (tallies[child].paths > 0 && !ARRAY_PUSH(chooser->memory, &chooser->stack, child)) return false;
        }
        if (chooser->stack.count == 0) return true;
    }
}

static double key_of(const HubChooser *chooser, uint32_t pivot) {
    return -(double)chooser->scores.items[pivot].paths;
}

static bool queue_pivot(HubChooser *chooser, uint32_t pivot) {
    return heap_push(chooser->memory, &chooser->best, key_of(chooser, pivot), pivot);
}

static bool make_hub(HubChooser *chooser, uint32_t pivot) {
    uint32_t node = chooser->scores.items[pivot].first_node;
    for (; node != NONE; node = chooser->tallies.items[node].next_at_pivot) {
        if (!serve_paths(chooser, node)) return false;
    }
    return nf_grow_tree(&chooser->builder, pivot, true, chooser->trees);
}

// Estimates the final number of labels. The very first hubs serve the most paths, so the rest of the first sample costs
// at least as many labels for each path.
static double foreseen_labels(const HubChooser *chooser, uint32_t labels_before) {
    double in_sample = chooser->trees->count - labels_before;
    double served = chooser->sample.count - chooser->unserved;
    if (labels_before == 0 && served > 0) in_sample *= max_of(chooser->sample.count * (1 - RESAMPLE_SHARE) / served, 1);
    return chooser->trees->count + ROUNDS_TO_COME * in_sample;
}

// Makes hubs until too little of the sample is left to judge by.
static nfk_status use_sample(HubChooser *chooser) {
    chooser->best.count = 0;
    for (uint32_t i = 0; i < chooser->waiting.count; i++) {
        if (!queue_pivot(chooser, chooser->waiting.items[i])) return NFK_NO_MEMORY;
    }
    uint32_t labels_before = chooser->trees->count;
    uint32_t enough = (uint32_t)(chooser->sample.count * RESAMPLE_SHARE);
    while (chooser->best.count > 0 && chooser->unserved >= enough) {
        HeapEntry best = heap_pop(&chooser->best);
        bool has_fallen = best.key < key_of(chooser, best.index);
        if (!(has_fallen ? queue_pivot(chooser, best.index) : make_hub(chooser, best.index))) return NFK_NO_MEMORY;
        if (foreseen_labels(chooser, labels_before) > NFK_MAX_INDEX_LABELS) return NFK_LIMIT;
    }
    chooser->waiting.count = chooser->best.count;
    for (uint32_t i = 0; i < chooser->best.count; i++) chooser->waiting.items[i] = chooser->best.items[i].index;
    return NFK_OK;
}

static nfk_status choose_all(HubChooser *chooser, const TangentGraph *graph) {
    uint32_t count = pivot_count(graph);
    if (!nf_tree_builder_start(&chooser->builder, chooser->memory, graph) ||
        !ARRAY_RESIZE(chooser->memory, &chooser->waiting, count) ||
        !ARRAY_RESIZE(chooser->memory, &chooser->scores, count)) {
        return NFK_NO_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) chooser->waiting.items[i] = i;
    nfk_status status = NFK_OK;
    while (status == NFK_OK && chooser->waiting.count > 0) {
        status = draw_sample(chooser) && count_paths(chooser) ? use_sample(chooser) : NFK_NO_MEMORY;
    }
    return status;
}

nfk_status nf_index_choose_hubs(const Memory *memory, PathIndex *index) {
    HubChooser chooser = {.memory = memory, .trees = &index->nodes};
    nfk_status status = choose_all(&chooser, index->graph);
    nf_tree_builder_free(&chooser.builder);
    ARRAY_FREE(memory, &chooser.waiting);
    ARRAY_FREE(memory, &chooser.sample);
    ARRAY_FREE(memory, &chooser.tallies);
    ARRAY_FREE(memory, &chooser.scores);
    ARRAY_FREE(memory, &chooser.best);
    ARRAY_FREE(memory, &chooser.stack);
    return status;
}

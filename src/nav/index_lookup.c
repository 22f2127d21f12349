#include "nav/index_lookup.h"

#include "nav/index.h"
#include "nav/walk.h"

#define UNREACHED ((uint64_t)NO_WAY << 32)

// The labels at which the ways from both ends meet.
typedef struct {
    uint32_t paces;
    uint32_t start_label, goal_label;
} Meeting;

static uint32_t paces_between(const PathIndex *index, Point a, Point b) {
    return (uint32_t)(units_between(a, b) * index->paces_per_unit + 0.5);
}

// Lists the pivots whose windows hold the point. About half do, so this is written without a branch on that.
static bool find_views(const Memory *memory, const PathIndex *index, Point at, LookupEnd *end, uint64_t *reads) {
    const Pivot *pivots = index->pivots.items;
    end->views.count = 0;
    for (uint32_t i = 0; i < end->polygons.count; i++) {
        const uint32_t *firsts = &index->first_window.items[end->polygons.items[i]];
        if (!ARRAY_MAKE_ROOM(memory, &end->views, firsts[1] - firsts[0])) return false;
        uint32_t count = end->views.count;
        for (uint32_t w = firsts[0], last = firsts[1]; w < last; w++) {
            Window window = index->windows.items[w];
            const Pivot *pivot = &pivots[window.pivot];
            uint32_t into = (turn_at(pivot, offset(pivot->spot.at, at)) - window.turn) % FULL_TURN;
            end->views.items[count].pivot = window.pivot;
            end->views.items[count].turn = (window.turn + into) >> COARSE_BITS;
            count += into <= window.width;
        }
        end->views.count = count;
        *reads += firsts[1] - firsts[0];
    }
    return true;
}

// Measures the views, and lists those from which a label leads on.
static bool find_runs(const Memory *memory, const PathIndex *index, Point at, LookupEnd *end) {
    if (!ARRAY_RESERVE(memory, &end->runs, end->views.count)) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView *view = &end->views.items[i];
        const Pivot *pivot = &index->pivots.items[view->pivot];
        view->paces = paces_between(index, pivot->spot.at, at);
        end->runs.items[count] = (LabelRun){.view = i};
        count += !span_holds(pivot->unlabelled, view->turn);
    }
    end->runs.count = count;
    return true;
}

// A path that comes in by one flank leaves by the other, so it takes a pivot's first few labels or its last few.
static void measure_runs(const PathIndex *index, LookupEnd *end, uint64_t *reads) {
    const Label *labels = index->labels.items;
    for (uint32_t i = 0; i < end->runs.count; i++) {
        LabelRun *run = &end->runs.items[i];
        PivotView view = end->views.items[run->view];
        const Pivot *pivot = &index->pivots.items[view.pivot];
        bool takes_first = view.turn >= COARSE_HALF_TURN;
        uint32_t limit = takes_first ? view.turn - TAUT_TURN + 1 : view.turn + TAUT_TURN;
        uint32_t first = pivot->first_label + 1;
        uint32_t split = first;
        uint32_t left = pivot[1].first_label - first;
        for (; left > 1; left -= left / 2) split += labels[split + left / 2 - 1].turn < limit ? left / 2 : 0;
        split += labels[split].turn < limit;
        run->first = takes_first ? first : split;
        run->end = takes_first ? split : pivot[1].first_label;
        *reads += run->end - run->first;
    }
}

static void note_way(uint64_t *to_hub, uint32_t paces, uint32_t label) {
    uint64_t way = (uint64_t)paces << 32 | label;
    *to_hub = way < *to_hub ? way : *to_hub;
}

static void note_ways(const PathIndex *index, const LookupEnd *end, uint64_t *to_hubs) {
    const Label *labels = index->labels.items;
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView view = end->views.items[i];
        note_way(&to_hubs[view.pivot], view.paces, index->pivots.items[view.pivot].first_label);
    }
    for (uint32_t i = 0; i < end->runs.count; i++) {
        LabelRun run = end->runs.items[i];
        uint32_t paces = end->views.items[run.view].paces;
        for (uint32_t at = run.first; at < run.end; at++)
            note_way(&to_hubs[labels[at].hub], paces + labels[at].paces, at);
    }
}

static void forget_ways(const PathIndex *index, const LookupEnd *end, uint64_t *to_hubs) {
    for (uint32_t i = 0; i < end->views.count; i++) to_hubs[end->views.items[i].pivot] = UNREACHED;
    for (uint32_t i = 0; i < end->runs.count; i++) {
        LabelRun run = end->runs.items[i];
        for (uint32_t at = run.first; at < run.end; at++) to_hubs[index->labels.items[at].hub] = UNREACHED;
    }
}

static void try_way(uint64_t to_hub, uint32_t paces, uint32_t label, Meeting *best) {
    uint32_t whole = (uint32_t)(to_hub >> 32) + paces;
    if (whole < best->paces) *best = (Meeting){whole, (uint32_t)to_hub, label};
}

static Meeting meet(const PathIndex *index, const LookupEnd *end, const uint64_t *to_hubs) {
    const Label *labels = index->labels.items;
    Meeting best = {NO_WAY, NONE, NONE};
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView view = end->views.items[i];
        try_way(to_hubs[view.pivot], view.paces, index->pivots.items[view.pivot].first_label, &best);
    }
    for (uint32_t i = 0; i < end->runs.count; i++) {
        LabelRun run = end->runs.items[i];
        uint32_t paces = end->views.items[run.view].paces;
        for (uint32_t at = run.first; at < run.end; at++)
            try_way(to_hubs[labels[at].hub], paces + labels[at].paces, at, &best);
    }
    return best;
}

static bool sees_pivot(const Mesh *baked, Spot from, const Pivot *pivot) {
    if (!nf_walk(baked, &from, pivot->spot.at)) return false;
    for (const Corner *corner = corners_of(baked, from.polygon); corner < corners_end(baked, from.polygon); corner++) {
        if (corner->pivot == baked->corners.items[pivot->corner].pivot) return true;
    }
    return false;
}

// Tries the paths that bend once, at a pivot on which the other end has no window.
static void try_windowless(const Mesh *baked, const LookupEnd *end, Spot other, Meeting *best) {
    const PathIndex *index = baked->index;
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView view = end->views.items[i];
        const Pivot *pivot = &index->pivots.items[view.pivot];
        TurnSpan dark = pivot->windowless;
        if ((int)view.turn - TAUT_TURN <= dark.after && (int)view.turn + TAUT_TURN >= dark.before) continue;
        uint32_t turn = turn_at(pivot, offset(pivot->spot.at, other.at)) >> COARSE_BITS;
        if (!span_holds(dark, turn) || !is_taut(view.turn, turn)) continue;
        uint32_t paces = view.paces + paces_between(index, pivot->spot.at, other.at);
        if (paces < best->paces && sees_pivot(baked, other, pivot)) {
            *best = (Meeting){paces, pivot->first_label, pivot->first_label};
        }
    }
}

static bool look_from(const Memory *memory, const PathIndex *index, Point at, LookupEnd *end, uint64_t *reads) {
    if (!find_views(memory, index, at, end, reads) || !find_runs(memory, index, at, end)) return false;
    measure_runs(index, end, reads);
    return true;
}

// Adds the pivots from a label's own to its hub.
static bool follow_label(const Memory *memory, const Mesh *baked, uint32_t label, Spots *path) {
    const PathIndex *index = baked->index;
    for (uint32_t at = index->label_twigs.items[label];; at = index->twigs.items[at].parent) {
        if (!ARRAY_PUSH(memory, path, spot_of_twig(index, at))) return false;
        if (index->twigs.items[at].parent == at) return true;
    }
}

static void reverse(Spot *first, Spot *last) {
    for (; first < last; first++, last--) {
        Spot swapped = *first;
        *first = *last;
        *last = swapped;
    }
}

static bool trace(const Memory *memory, const Mesh *baked, Meeting meeting, Spot start, Spot goal, Spots *path) {
    path->count = 0;
    if (!ARRAY_PUSH(memory, path, start) || !follow_label(memory, baked, meeting.start_label, path)) return false;
    uint32_t hub = --path->count; // both halves end with it
    if (!ARRAY_PUSH(memory, path, goal) || !follow_label(memory, baked, meeting.goal_label, path)) return false;
    reverse(&path->items[hub], &path->items[path->count - 1]);
    return true;
}

nfk_status nf_index_look_up(const Memory *memory, IndexLookup *lookup, const Mesh *baked, Spot start, Spot goal,
                            Spots *path) {
    const PathIndex *index = baked->index;
    if (!ARRAY_RESERVE(memory, &lookup->to_hubs, index->pivots.count)) return NFK_NO_MEMORY;
    while (lookup->to_hubs.count < index->pivots.count) lookup->to_hubs.items[lookup->to_hubs.count++] = UNREACHED;
    lookup->reads = 0;
    if (!look_from(memory, index, start.at, &lookup->start, &lookup->reads) ||
        !look_from(memory, index, goal.at, &lookup->goal, &lookup->reads)) {
        return NFK_NO_MEMORY;
    }
    note_ways(index, &lookup->start, lookup->to_hubs.items);
    Meeting meeting = meet(index, &lookup->goal, lookup->to_hubs.items);
    forget_ways(index, &lookup->start, lookup->to_hubs.items);
    try_windowless(baked, &lookup->start, goal, &meeting);
    try_windowless(baked, &lookup->goal, start, &meeting);
    if (meeting.paces == NO_WAY) return NFK_UNREACHABLE;
    return trace(memory, baked, meeting, start, goal, path) ? NFK_OK : NFK_NO_MEMORY;
}

static void free_end(const Memory *memory, LookupEnd *end) {
    ARRAY_FREE(memory, &end->polygons);
    ARRAY_FREE(memory, &end->views);
    ARRAY_FREE(memory, &end->runs);
}

void nf_index_lookup_free(const Memory *memory, IndexLookup *lookup) {
    free_end(memory, &lookup->start);
    free_end(memory, &lookup->goal);
    ARRAY_FREE(memory, &lookup->to_hubs);
}

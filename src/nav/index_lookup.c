#include "nav/index_lookup.h"

#define UNREACHED ((uint64_t)NO_WAY << 32)

// The labels at which the ways from both ends meet.
typedef struct {
    uint32_t paces;
    uint32_t start_label, goal_label;
} Meeting;

// A path that comes in by one flank leaves by the other, so its labels are the first few or the last few.
static LabelRun taut_labels(const PathIndex *index, const Pivot *pivot, uint32_t coarse_turn) {
    const Label *labels = index->labels.items;
    uint32_t first = pivot->first_label + 1;
    uint32_t end = pivot[1].first_label;
    uint32_t at;
    if (coarse_turn >= COARSE_HALF_TURN) {
        for (at = first; at < end && labels[at].turn <= coarse_turn - COARSE_HALF_TURN + TAUT_SLACK;) at++;
        return (LabelRun){pivot->first_label, first, at, 0};
    }
    for (at = end; at > first && labels[at - 1].turn >= coarse_turn + COARSE_HALF_TURN - TAUT_SLACK;) at--;
    return (LabelRun){pivot->first_label, at, end, 0};
}

static bool find_runs(const Memory *memory, const PathIndex *index, Point at, End *end, uint64_t *reads) {
    LabelRuns *runs = &end->runs;
    runs->count = 0;
    for (uint32_t i = 0; i < end->polygons.count; i++) {
        const uint32_t *firsts = &index->first_window.items[end->polygons.items[i]];
        if (!ARRAY_MAKE_ROOM(memory, runs, firsts[1] - firsts[0])) return false;
        *reads += firsts[1] - firsts[0];
        for (uint32_t w = firsts[0]; w < firsts[1]; w++) {
            Window window = index->windows.items[w];
            const Pivot *pivot = &index->pivots.items[window.pivot];
            Point way = offset(pivot->at, at);
            uint32_t into = (turn_at(pivot, way) - window.turn) % FULL_TURN;
            if (into > window.width) continue;
            LabelRun run = taut_labels(index, pivot, (window.turn + into) >> COARSE_BITS);
            run.paces = (uint32_t)(length(units_of(way)) * index->paces_per_unit + 0.5);
            runs->items[runs->count++] = run;
            *reads += run.end - run.first;
        }
    }
    return true;
}

static void note_way(uint64_t *to_hubs, const Label *labels, uint32_t label, uint32_t paces) {
    uint64_t way = (uint64_t)(paces + labels[label].paces) << 32 | label;
    uint64_t *known = &to_hubs[labels[label].hub];
    *known = way < *known ? way : *known;
}

static void try_way(const uint64_t *to_hubs, const Label *labels, uint32_t label, uint32_t paces, Meeting *best) {
    uint64_t known = to_hubs[labels[label].hub];
    uint32_t whole = (uint32_t)(known >> 32) + paces + labels[label].paces;
    if (whole < best->paces) *best = (Meeting){whole, (uint32_t)known, label};
}

static Meeting meet(Lookup *lookup, const Label *labels) {
    uint64_t *to_hubs = lookup->to_hubs.items;
    Meeting best = {NO_WAY, NONE, NONE};
    for (uint32_t i = 0; i < lookup->start.runs.count; i++) {
        LabelRun run = lookup->start.runs.items[i];
        note_way(to_hubs, labels, run.own, run.paces);
        for (uint32_t label = run.first; label < run.end; label++) note_way(to_hubs, labels, label, run.paces);
    }
    for (uint32_t i = 0; i < lookup->goal.runs.count; i++) {
        LabelRun run = lookup->goal.runs.items[i];
        try_way(to_hubs, labels, run.own, run.paces, &best);
        for (uint32_t label = run.first; label < run.end; label++) try_way(to_hubs, labels, label, run.paces, &best);
    }
    for (uint32_t i = 0; i < lookup->start.runs.count; i++) {
        LabelRun run = lookup->start.runs.items[i];
        to_hubs[labels[run.own].hub] = UNREACHED;
        for (uint32_t label = run.first; label < run.end; label++) to_hubs[labels[label].hub] = UNREACHED;
    }
    return best;
}

// Adds the pivots from a label's own to its hub.
static bool follow_label(const Memory *memory, const Mesh *baked, uint32_t label, Spots *path) {
    const PathIndex *index = baked->index;
    for (uint32_t at = index->label_twigs.items[label];; at = index->twigs.items[at].parent) {
        if (!ARRAY_PUSH(memory, path, spot_of_twig(baked, at))) return false;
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

nfk_status nf_index_look_up(const Memory *memory, Lookup *lookup, const Mesh *baked, Spot start, Spot goal,
                            Spots *path) {
    const PathIndex *index = baked->index;
    if (!ARRAY_RESERVE(memory, &lookup->to_hubs, index->pivots.count)) return NFK_NO_MEMORY;
    while (lookup->to_hubs.count < index->pivots.count) lookup->to_hubs.items[lookup->to_hubs.count++] = UNREACHED;
    lookup->reads = 0;
    if (!find_runs(memory, index, start.at, &lookup->start, &lookup->reads) ||
        !find_runs(memory, index, goal.at, &lookup->goal, &lookup->reads)) {
        return NFK_NO_MEMORY;
    }
    Meeting meeting = meet(lookup, index->labels.items);
    if (meeting.paces == NO_WAY) return NFK_UNREACHABLE;
    return trace(memory, baked, meeting, start, goal, path) ? NFK_OK : NFK_NO_MEMORY;
}

void nf_index_lookup_free(const Memory *memory, Lookup *lookup) {
    ARRAY_FREE(memory, &lookup->start.runs);
    ARRAY_FREE(memory, &lookup->goal.runs);
    ARRAY_FREE(memory, &lookup->start.polygons);
    ARRAY_FREE(memory, &lookup->goal.polygons);
    ARRAY_FREE(memory, &lookup->to_hubs);
}

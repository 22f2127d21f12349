#include "nav/index/lookup.h"

#include "nav/index/index.h"
#include "nav/query/walk.h"

#define UNREACHED ((uint64_t)NO_WAY << 32)
#define ROUNDED_QUANTA 2 // a path has four parts, each rounded to the nearest quantum

static uint32_t quanta_between(const PathIndex *index, Point a, Point b) {
    return (uint32_t)(units_between(a, b) * index->quanta_per_unit + 0.5);
}

// Lists the pivots whose windows hold the point, and have the reach that is needed. About half of those windows hold
// it, so the loop avoids a branch on that.
static bool find_views(const Memory *memory, const PathIndex *index, uint32_t needed, LookupEnd *end, uint64_t *reads) {
    const Pivot *pivots = index->graph->pivots.items;
    Point at = end->location.at;
    end->views.count = 0;
    for (uint32_t i = 0; i < end->polygons.count; i++) {
        const uint32_t *firsts = &index->first_window.items[end->polygons.items[i]];
        if (!ARRAY_MAKE_ROOM(memory, &end->views, firsts[1] - firsts[0])) return false;
        uint32_t count = end->views.count;
        uint32_t w = firsts[0];
        for (uint32_t last = firsts[1]; w < last && index->windows.items[w].reach >= needed; w++) {
            Window window = index->windows.items[w];
            const Pivot *pivot = &pivots[window.pivot];
            uint32_t into = (turn_at(pivot, offset(pivot->location.at, at)) - window.turn) % FULL_TURN;
            if (same_point(pivot->location.at, at)) into = 0; // every window of a pivot holds the pivot itself
            end->views.items[count].pivot = window.pivot;
            end->views.items[count].turn = (window.turn + into) >> COARSE_BITS;
            count += into <= window.width;
        }
        end->views.count = count;
        *reads += w - firsts[0];
    }
    return true;
}

// Measures the views, and lists those from which a label leads on.
static bool find_runs(const Memory *memory, const PathIndex *index, Point at, LookupEnd *end) {
    if (!ARRAY_RESERVE(memory, &end->runs, end->views.count)) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView *view = &end->views.items[i];
        const IndexedPivot *pivot = &index->pivots.items[view->pivot];
        view->quanta = quanta_between(index, index->graph->pivots.items[view->pivot].location.at, at);
        end->runs.items[count] = (LabelRun){.view = i};
        count += !span_holds(pivot->unlabelled, view->turn);
    }
    end->runs.count = count;
    return true;
}

// A taut path that arrives on one flank of a pivot leaves on the other. So it can take only the pivot's first few
// labels or its last few, which a binary search finds.
static void measure_runs(const PathIndex *index, LookupEnd *end, uint64_t *reads) {
    const Label *labels = index->labels.items;
    for (uint32_t i = 0; i < end->runs.count; i++) {
        LabelRun *run = &end->runs.items[i];
        PivotView view = end->views.items[run->view];
        const IndexedPivot *pivot = &index->pivots.items[view.pivot];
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

static void note_way(uint64_t *to_hubs, uint32_t hub, uint32_t quanta, uint32_t label) {
    uint64_t way = (uint64_t)quanta << 32 | label;
    to_hubs[hub] = way < to_hubs[hub] ? way : to_hubs[hub];
}

// Notes the goal's shortest path to each of its hubs. `reached_hubs` must have room for them all.
static void note_ways(const PathIndex *index, IndexLookup *lookup) {
    const Label *labels = index->labels.items;
    const LookupEnd *end = &lookup->goal;
    uint64_t *to_hubs = lookup->to_hubs.items;
    uint32_t *reached = lookup->reached_hubs.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView view = end->views.items[i];
        note_way(to_hubs, view.pivot, view.quanta, index->pivots.items[view.pivot].first_label);
        reached[count++] = view.pivot;
    }
    for (uint32_t i = 0; i < end->runs.count; i++) {
        LabelRun run = end->runs.items[i];
        uint32_t quanta = end->views.items[run.view].quanta;
        for (uint32_t at = run.first; at < run.end; at++) {
            Label label = labels[at];
            note_way(to_hubs, label.hub, quanta + label.quanta, at);
            reached[count++] = label.hub;
        }
    }
    lookup->reached_hubs.count = count;
}

static void try_way(uint64_t to_hub, uint32_t quanta, uint32_t label, Meeting *best) {
    uint32_t whole = (uint32_t)(to_hub >> 32) + quanta;
    if (whole < best->quanta) *best = (Meeting){whole, label, (uint32_t)to_hub};
}

static Meeting meet(const PathIndex *index, const LookupEnd *end, const uint64_t *to_hubs) {
    const Label *labels = index->labels.items;
    Meeting best = NO_MEETING;
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView view = end->views.items[i];
        try_way(to_hubs[view.pivot], view.quanta, index->pivots.items[view.pivot].first_label, &best);
    }
    for (uint32_t i = 0; i < end->runs.count; i++) {
        LabelRun run = end->runs.items[i];
        uint32_t quanta = end->views.items[run.view].quanta;
        for (uint32_t at = run.first; at < run.end; at++)
            try_way(to_hubs[labels[at].hub], quanta + labels[at].quanta, at, &best);
    }
    return best;
}

static bool sees_pivot(const Mesh *baked, NavLocation from, const Pivot *pivot) {
    if (!nf_walk(baked, &from, pivot->location.at)) return false;
    for (const HalfEdge *edge = edges_of(baked, from.polygon); edge < edges_end(baked, from.polygon); edge++) {
        if (pivot_of(baked, edge) == pivot->edge) return true;
    }
    return false;
}

// Tries the paths that bend once, at a pivot on which the other end has no window.
static void try_windowless(const Mesh *baked, const LookupEnd *end, NavLocation other, Meeting *best) {
    const PathIndex *index = baked->index;
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView view = end->views.items[i];
        const Pivot *pivot = &index->graph->pivots.items[view.pivot];
        TurnSpan windowless = index->pivots.items[view.pivot].windowless;
        if ((int)view.turn - TAUT_TURN <= windowless.after && (int)view.turn + TAUT_TURN >= windowless.before) continue;
        uint32_t turn = turn_at(pivot, offset(pivot->location.at, other.at)) >> COARSE_BITS;
        if (!span_holds(windowless, turn) || !is_taut(view.turn, turn)) continue;
        uint32_t quanta = view.quanta + quanta_between(index, pivot->location.at, other.at);
        if (quanta < best->quanta && sees_pivot(baked, other, pivot)) {
            uint32_t own_label = index->pivots.items[view.pivot].first_label;
            *best = (Meeting){quanta, own_label, own_label};
        }
    }
}

static bool look_from(const Memory *memory, const PathIndex *index, uint32_t needed, LookupEnd *end, uint64_t *reads) {
    if (!find_views(memory, index, needed, end, reads) || !find_runs(memory, index, end->location.at, end))
        return false;
    measure_runs(index, end, reads);
    return true;
}

// This does not read the index, since the index of the last goal may have been freed.
void nf_index_forget_goal(IndexLookup *lookup) {
    Indices *hubs = &lookup->reached_hubs;
    Indices *pivots = &lookup->measured_pivots;
    for (uint32_t i = 0; i < hubs->count; i++) lookup->to_hubs.items[hubs->items[i]] = UNREACHED;
    for (uint32_t i = 0; i < pivots->count; i++) lookup->onward.items[pivots->items[i]].is_measured = false;
    hubs->count = pivots->count = 0;
    lookup->knows_goal = false;
}

static bool learn_goal(const Memory *memory, const PathIndex *index, uint32_t needed, IndexLookup *lookup) {
    if (lookup->knows_goal && lookup->goal_reach <= needed) return true;
    nf_index_forget_goal(lookup);
    if (!ARRAY_RESERVE(memory, &lookup->to_hubs, index->pivots.count)) return false;
    while (lookup->to_hubs.count < index->pivots.count) lookup->to_hubs.items[lookup->to_hubs.count++] = UNREACHED;
    if (!look_from(memory, index, needed, &lookup->goal, &lookup->reads)) return false;
    if (!ARRAY_RESERVE(memory, &lookup->reached_hubs, lookup->reads)) return false;
    note_ways(index, lookup);
    lookup->knows_goal = true;
    lookup->goal_reach = needed;
    return true;
}

// Appends the pivots along a label's path, from its own pivot to its hub.
static bool follow_label(const Memory *memory, const Mesh *baked, uint32_t label, NavLocations *path) {
    const PathIndex *index = baked->index;
    for (uint32_t at = index->label_nodes.items[label];; at = index->nodes.items[at].parent) {
        if (!ARRAY_PUSH(memory, path, location_of_node(index, at))) return false;
        if (index->nodes.items[at].parent == at) return true;
    }
}

static void reverse(NavLocation *first, NavLocation *last) {
    for (; first < last; first++, last--) {
        NavLocation swapped = *first;
        *first = *last;
        *last = swapped;
    }
}

bool nf_index_trace(const Memory *memory, const Mesh *baked, Meeting meeting, NavLocation start, NavLocation goal,
                    NavLocations *path) {
    NF_ASSERT((meeting.start_label == NONE) == (meeting.goal_label == NONE));
    path->count = 0;
    if (meeting.start_label == NONE) return ARRAY_APPEND(memory, path, ((NavLocation[]){start, goal}), 2);
    if (!ARRAY_PUSH(memory, path, start) || !follow_label(memory, baked, meeting.start_label, path)) return false;
    uint32_t hub = --path->count; // both halves end with it
    if (!ARRAY_PUSH(memory, path, goal) || !follow_label(memory, baked, meeting.goal_label, path)) return false;
    reverse(&path->items[hub], &path->items[path->count - 1]);
    return true;
}

double nf_index_length_bound(const Mesh *baked, Meeting meeting) {
    return ((double)meeting.quanta - ROUNDED_QUANTA) / baked->index->quanta_per_unit;
}

static nfk_status conclude(IndexLookup *lookup, const Mesh *baked, Meeting by_labels) {
    lookup->meeting = by_labels;
    try_windowless(baked, &lookup->start, lookup->goal.location, &lookup->meeting);
    try_windowless(baked, &lookup->goal, lookup->start.location, &lookup->meeting);
    return lookup->meeting.quanta == NO_WAY ? NFK_UNREACHABLE : NFK_OK;
}

nfk_status nf_index_look_up(const Memory *memory, IndexLookup *lookup, const Mesh *baked) {
    NF_ASSERT(baked->index && lookup->start.polygons.count > 0 && lookup->goal.polygons.count > 0);
    const PathIndex *index = baked->index;
    lookup->reads = 0;
    uint32_t needed = reach_needed(units_between(lookup->start.location.at, lookup->goal.location.at));
    if (!learn_goal(memory, index, needed, lookup) || !look_from(memory, index, needed, &lookup->start, &lookup->reads))
        return NFK_NO_MEMORY;
    return conclude(lookup, baked, meet(index, &lookup->start, lookup->to_hubs.items));
}

// Measures the path from a pivot to the goal by all its labels, taut or not, so that the answer serves every start that
// sees the pivot.
static void measure_onward(const PathIndex *index, IndexLookup *lookup, uint32_t pivot) {
    const Label *labels = index->labels.items;
    const uint64_t *to_hubs = lookup->to_hubs.items;
    uint32_t first = index->pivots.items[pivot].first_label;
    uint32_t end = index->pivots.items[pivot + 1].first_label;
    Meeting best = NO_MEETING;
    for (uint32_t at = first; at < end; at++) try_way(to_hubs[labels[at].hub], labels[at].quanta, at, &best);
    lookup->reads += end - first;
    lookup->onward.items[pivot] = (Onward){best, true};
    lookup->measured_pivots.items[lookup->measured_pivots.count++] = pivot;
}

static void try_onward(const IndexLookup *lookup, PivotView view, Meeting *best) {
    Meeting way = lookup->onward.items[view.pivot].meeting;
    way.quanta += view.quanta;
    if (way.quanta < best->quanta) *best = way;
}

// A lower bound on the length of a path that starts with this view, in quanta.
static double bound_by(const Mesh *baked, PivotView view, Point goal, const LandmarkBounds *bounds) {
    const Pivot *pivot = &baked->tangents->pivots.items[view.pivot];
    double rest = units_between(pivot->location.at, goal);
    if (bounds) rest = max_of(rest, bound_from_vertex(baked->landmarks, view.pivot, bounds));
    return view.quanta + rest * baked->index->quanta_per_unit;
}

// The pivots that have been measured go first. The shorter the best path, the fewer others are worth measuring.
static Meeting meet_again(const Mesh *baked, IndexLookup *lookup, const LandmarkBounds *bounds) {
    const LookupEnd *end = &lookup->start;
    Meeting best = NO_MEETING;
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView *view = &end->views.items[i];
        view->quanta =
            quanta_between(baked->index, baked->tangents->pivots.items[view->pivot].location.at, end->location.at);
        if (lookup->onward.items[view->pivot].is_measured) try_onward(lookup, *view, &best);
    }
    for (uint32_t i = 0; i < end->views.count; i++) {
        PivotView view = end->views.items[i];
        if (lookup->onward.items[view.pivot].is_measured) continue;
        if (bound_by(baked, view, lookup->goal.location.at, bounds) >= best.quanta) continue;
        measure_onward(baked->index, lookup, view.pivot);
        try_onward(lookup, view, &best);
    }
    return best;
}

// One of the start's polygons is enough. Its windows serve every point just inside it, and so its edges too.
nfk_status nf_index_look_up_again(const Memory *memory, IndexLookup *lookup, const Mesh *baked, NavLocation start,
                                  const LandmarkBounds *bounds) {
    const PathIndex *index = baked->index;
    LookupEnd *end = &lookup->start;
    lookup->reads = end->polygons.count = 0;
    end->location = start;
    bool fits =
        learn_goal(memory, index, 0, lookup) && ARRAY_PUSH(memory, &end->polygons, start.polygon) &&
        find_views(memory, index, reach_needed(units_between(start.at, lookup->goal.location.at)), end,
                   &lookup->reads) &&
        ARRAY_MAKE_ROOM(memory, &lookup->measured_pivots, end->views.count) &&
        (lookup->onward.count >= index->pivots.count || ARRAY_RESIZE(memory, &lookup->onward, index->pivots.count));
    return fits ? conclude(lookup, baked, meet_again(baked, lookup, bounds)) : NFK_NO_MEMORY;
}

static uint32_t window_count(const Mesh *baked, uint32_t edge) {
    const uint32_t *firsts = &baked->index->first_window.items[baked->edges.items[edge].polygon];
    return firsts[1] - firsts[0];
}

NavLocation nf_index_quickest_location(const Mesh *baked, uint32_t first) {
    uint32_t best = first;
    for (uint32_t at = first; at != NONE; at = fan_next(baked, first, at)) {
        if (window_count(baked, at) < window_count(baked, best)) best = at;
    }
    return (NavLocation){baked->edges.items[best].at, baked->edges.items[best].polygon};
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
    ARRAY_FREE(memory, &lookup->reached_hubs);
    ARRAY_FREE(memory, &lookup->onward);
    ARRAY_FREE(memory, &lookup->measured_pivots);
}

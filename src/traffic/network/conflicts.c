// Conflict zones: where turns, crosswalks and level crossings come near enough for their users to touch.
#include <string.h>

#include "traffic/network/network.h"

// Metres.
#define SAMPLE 0.5
#define ROAD_CLEARANCE 2.7 // between centre lines: a bus's width, and a little for its swing
#define RAIL_CLEARANCE 3.0
#define CROSSWALK_CLEARANCE 2.0
#define KERB_CLEARANCE 1.6 // a path round a corner runs beside the road, and counts only if it strays onto it
#define HEADROOM 3.0
#define CLOSE_FOLLOWING 6.0

#define TOGETHER 0.8    // the cosine between two turns
#define ONCOMING (-0.7) // the cosine between two approaches

typedef struct {
    uint32_t lane;
    Conflict conflict;
} Found;

typedef struct {
    const Memory *memory;
    const Network *old, *network;
    const uint32_t *twins;
    const Indices *laid;
    uint32_t lane;
    Indices compared_with; // by lane: the last lane that it was compared with, plus 1
    Bytes is_kept;         // by lane: it has its twin's conflicts, since nothing has changed on it or beside it
    ARRAY(Found) found;
    bool out_of_memory;
} ConflictSearch;

static double clearance(const Lane *a, const Lane *b) {
    if (a->users == NFK_USER_TRAIN || b->users == NFK_USER_TRAIN) return RAIL_CLEARANCE;
    if (a->kind == CONNECTOR_CORNER || b->kind == CONNECTOR_CORNER) return KERB_CLEARANCE;
    if (a->kind == LANE_CROSSWALK || b->kind == LANE_CROSSWALK) return CROSSWALK_CLEARANCE;
    return clamp((a->width + b->width) / 2 - 0.3, 0.5, ROAD_CLEARANCE);
}

typedef struct {
    Vec2 low, high;
} Bounds;

static Bounds bounds_of(const Network *network, const Lane *lane) {
    Bounds bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < lane->shape.count; i++) {
        Vec3 at = network->vertices.items[lane->shape.first + i].at;
        bounds.low = (Vec2){min_of(bounds.low.x, at.x), min_of(bounds.low.z, at.z)};
        bounds.high = (Vec2){max_of(bounds.high.x, at.x), max_of(bounds.high.z, at.z)};
    }
    return bounds;
}

// Most pairs of lanes in a junction are, which their boxes show at once.
static bool are_far_apart(const Network *network, const Lane *a, const Lane *b) {
    Bounds ours = bounds_of(network, a), theirs = bounds_of(network, b);
    Vec2 gap = {max_of(max_of(ours.low.x - theirs.high.x, theirs.low.x - ours.high.x), 0),
                max_of(max_of(ours.low.z - theirs.high.z, theirs.low.z - ours.high.z), 0)};
    return length(gap) > clearance(a, b);
}

// The stretch of `lane` that is near `foe`. Returns false if there is none.
static bool find_zone(const Network *network, const Lane *lane, const Lane *foe, Conflict *zone) {
    double reach = clearance(lane, foe), begin = INFINITY, end = -1, nearest = reach;
    for (double along = 0;;) {
        Projection foot = nf_lane_project(network, foe, nf_lane_point(network, lane, along));
        if (foot.distance < reach && fabs(foot.rise) < HEADROOM) {
            begin = min_of(begin, along);
            end = along;
            nearest = min_of(nearest, foot.distance);
        }
        if (along >= lane->length) break;
        along = min_of(along + max_of(SAMPLE, foot.distance - reach), lane->length);
    }
    if (end < 0) return false;
    zone->nearest = (uint16_t)(100 * nearest);
    zone->begin = (float)max_of(begin - SAMPLE / 2, 0);
    zone->end = (float)min_of(end + SAMPLE / 2, lane->length);
    return true;
}

static bool yields_to(const Network *network, const Lane *turn, const Lane *foe) {
    if (is_footway(turn) || is_footway(foe)) return is_footway(foe);
    int kerb = network->left_hand ? -1 : 1;
    const Lane *from = lane_at(network, turn->from), *foe_from = lane_at(network, foe->from);
    if (from->road == foe_from->road) return turn->kind > foe->kind;
    Vec2 ours = nf_lane_direction(network, from, from->length);
    Vec2 theirs = nf_lane_direction(network, foe_from, foe_from->length);
    if (dot(ours, theirs) < ONCOMING) return turn->side == -kerb && foe->side != -kerb;
    return cross(ours, theirs) * kerb < 0;
}

static ConflictKind kind_of(const Lane *a, const Lane *b) {
    if (is_footway(a) || is_footway(b)) return CONFLICT_CROSS;
    if (a->from == b->from) return CONFLICT_FORK;
    return a->to == b->to ? CONFLICT_MERGE : CONFLICT_CROSS;
}

static bool are_as_long(Conflict ours, Conflict theirs) {
    return fabs((double)(ours.end - ours.begin) - (theirs.end - theirs.begin)) < CLOSE_FOLLOWING;
}

// Turns that run side by side through their zone are treated as a merge, so cars take them in single file.
static bool run_together(const Network *network, const Lane *a, const Lane *b, Conflict ours, Conflict theirs) {
    return !is_footway(a) && !is_footway(b) && are_as_long(ours, theirs) &&
           dot(nf_lane_direction(network, a, ours.begin), nf_lane_direction(network, b, theirs.begin)) > TOGETHER &&
           dot(nf_lane_direction(network, a, ours.end), nf_lane_direction(network, b, theirs.end)) > TOGETHER;
}

// Cars in a merge measure their gap from its two ends, which must be abreast even where one turn stops short.
static void align_ends(const Network *network, const Lane *a, const Lane *b, Conflict *ours, Conflict *theirs) {
    Vec3 apart = sub3(nf_lane_point(network, a, ours->end), nf_lane_point(network, b, theirs->end));
    double ahead = dot(ground_of(apart), nf_lane_direction(network, a, ours->end));
    (ahead > 0 ? theirs : ours)->end += (float)fabs(ahead);
}

static void record(ConflictSearch *search, uint32_t lane, uint32_t foe, Conflict zone, Conflict foe_zone) {
    if (search->is_kept.items[lane]) return;
    const Lane *ours = lane_at(search->network, lane), *theirs = lane_at(search->network, foe);
    zone.foe = foe;
    zone.foe_end = foe_zone.end;
    bool is_reversed = ours->far_side_first && theirs->far_side_first && ours->kind == theirs->kind;
    zone.yields = is_reversed ? yields_to(search->network, theirs, ours) : yields_to(search->network, ours, theirs);
    if (!ARRAY_PUSH(search->memory, &search->found, (Found){lane, zone})) search->out_of_memory = true;
}

static void compare(ConflictSearch *search, uint32_t first, uint32_t second) {
    const Network *network = search->network;
    const Lane *a = lane_at(network, first), *b = lane_at(network, second);
    if (a->kind < LANE_CROSSWALK || b->kind < LANE_CROSSWALK || (is_footway(a) && is_footway(b))) return;

    // Turns that share a lane always conflict, even if their shapes are drawn apart.
    ConflictKind kind = kind_of(a, b);
    Conflict ours = {.begin = kind == CONFLICT_MERGE ? (float)a->length : 0};
    Conflict theirs = {.begin = kind == CONFLICT_MERGE ? (float)b->length : 0};
    bool touch = !are_far_apart(network, a, b) && find_zone(network, a, b, &ours) && find_zone(network, b, a, &theirs);
    if (kind == CONFLICT_CROSS) {
        bool both_turns = !is_footway(a) && !is_footway(b);
        bool at_ends = ours.end - ours.begin < CLOSE_FOLLOWING && (ours.begin == 0 || theirs.begin == 0);
        if (!touch || (both_turns && at_ends && nf_lanes_are_in_sequence(network, a, b))) return;
    }
    // Only turns that share no lane may be far enough apart for some cars.
    if (kind != CONFLICT_CROSS || is_footway(a) || is_footway(b)) ours.nearest = 0;
    ours.nearest = theirs.nearest = ours.nearest < theirs.nearest ? ours.nearest : theirs.nearest;
    if (kind == CONFLICT_MERGE) {
        ours.end = (float)a->length;
        theirs.end = (float)b->length;
    }
    // Cars follow each other through a fork or a merge, which is safe only if both ways through it are as long.
    if (!are_as_long(ours, theirs)) kind = CONFLICT_CROSS;
    if (kind == CONFLICT_CROSS && run_together(network, a, b, ours, theirs)) {
        kind = CONFLICT_MERGE;
        align_ends(network, a, b, &ours, &theirs);
    }
    ours.kind = theirs.kind = (uint8_t)kind;
    record(search, first, second, ours, theirs);
    record(search, second, first, theirs, ours);
}

// Each pair is compared once, with the lower lane first.
static void compare_with(void *argument, uint32_t other) {
    ConflictSearch *search = argument;
    if (other == search->lane || (other < search->lane && !search->is_kept.items[other])) return;
    if (search->compared_with.items[other] == search->lane + 1) return;
    search->compared_with.items[other] = search->lane + 1;
    compare(search, other < search->lane ? other : search->lane, other < search->lane ? search->lane : other);
}

// Visits the new network's lanes beside a lane of either network.
static void visit_beside(ConflictSearch *search, const Network *owner, uint32_t index, LaneVisit *visit) {
    const Lane *lane = lane_at(owner, index);
    uint32_t pieces = (uint32_t)(lane->length / (2 * RAIL_CLEARANCE)) + 1;
    for (uint32_t i = 0; lane->kind >= LANE_CROSSWALK && i <= pieces; i++) {
        Vec3 point = nf_lane_point(owner, lane, lane->length * i / pieces);
        nf_cells_visit(search->network, point, 2 * RAIL_CLEARANCE, visit, search);
    }
}

static bool is_same_road_lane(const ConflictSearch *search, uint32_t lane, uint32_t old_lane) {
    const Network *old = search->old, *network = search->network;
    return search->twins[lane] == old_lane && old->roads.items[lane_at(old, old_lane)->road].lanes.count ==
                                                  network->roads.items[lane_at(network, lane)->road].lanes.count;
}

// Whether all that a lane's own conflicts depend on is the same as for its twin.
static bool is_unchanged(const ConflictSearch *search, uint32_t index) {
    const Network *old = search->old;
    if (search->twins[index] == NONE || old->left_hand != search->network->left_hand) return false;
    const Lane *before = lane_at(old, search->twins[index]), *after = lane_at(search->network, index);
    return !is_connector(before) ||
           (before->far_side_first == after->far_side_first && is_same_road_lane(search, after->from, before->from) &&
            is_same_road_lane(search, after->to, before->to));
}

static void note_beside_change(void *argument, uint32_t lane) {
    ((ConflictSearch *)argument)->is_kept.items[lane] = false;
}

static void find_kept(ConflictSearch *search) {
    uint32_t count = search->network->lanes.count;
    if (search->old->lanes.count == 0 || count == 0) return;
    memset(search->is_kept.items, true, count);
    for (uint32_t i = 0; i < search->laid->count; i++) {
        uint32_t lane = search->laid->items[i];
        if (is_unchanged(search, lane)) continue;
        search->is_kept.items[lane] = false;
        visit_beside(search, search->network, lane, note_beside_change);
    }
    // A turn that has gone may have been all that joined two others.
    for (uint32_t lane = 0; lane < search->old->lanes.count; lane++) {
        if (search->network->successors.items[lane] == NONE)
            visit_beside(search, search->old, lane, note_beside_change);
    }
}

static bool search_lanes(ConflictSearch *search) {
    uint32_t count = search->network->lanes.count;
    if (!ARRAY_RESIZE(search->memory, &search->compared_with, count) ||
        !ARRAY_RESIZE(search->memory, &search->is_kept, count))
        return false;
    find_kept(search);
    for (; search->lane < count && !search->out_of_memory; search->lane++) {
        if (!search->is_kept.items[search->lane]) visit_beside(search, search->network, search->lane, compare_with);
    }
    return !search->out_of_memory;
}

// A lane's conflicts are in the order of their foes. They come nearly in that order.
static inline void add_conflict(Conflict *run, uint32_t count, const Conflict *conflict, uint32_t foe) {
    for (; count > 0 && run[count - 1].foe > foe; count--) run[count] = run[count - 1];
    run[count] = *conflict;
    run[count].foe = foe;
}

// Returns how many of the twin's conflicts are left.
static uint32_t copy_conflicts(const ConflictSearch *search, Span twins, Conflict *run) {
    const Conflict *old = search->old->conflicts.items;
    const uint32_t *successors = search->network->successors.items;
    uint32_t count = 0;
    for (uint32_t i = twins.first; i < twins.first + twins.count; i++) {
        if (successors[old[i].foe] != NONE) add_conflict(run, count++, &old[i], successors[old[i].foe]);
    }
    return count;
}

// Leaves in each lane's `conflicts` its twin's if it keeps those, as a copy has already; or else how many were found.
static void count_conflicts(const ConflictSearch *search, Network *network) {
    Lane *lanes = network->lanes.items;
    for (uint32_t i = 0; i < search->laid->count; i++) {
        uint32_t lane = search->laid->items[i];
        if (search->is_kept.items[lane]) lanes[lane].conflicts = lane_at(search->old, search->twins[lane])->conflicts;
    }
    for (uint32_t lane = 0; lane < network->lanes.count; lane++) {
        if (!search->is_kept.items[lane]) lanes[lane].conflicts.count = 0;
    }
    for (uint32_t i = 0; i < search->found.count; i++) lanes[search->found.items[i].lane].conflicts.count++;
}

// Gives each lane its run of conflicts: those that were found, or its twin's.
static bool list_by_lane(const ConflictSearch *search, Network *network) {
    uint64_t most = (uint64_t)search->found.count + search->old->conflicts.count;
    if (!ARRAY_RESERVE(search->memory, &network->conflicts, most + 1)) return false;
    count_conflicts(search, network);
    Conflict *conflicts = network->conflicts.items;
    uint32_t total = 0;
    for (uint32_t i = 0; i < network->lanes.count; i++) {
        Span *span = &network->lanes.items[i].conflicts;
        bool is_kept = search->is_kept.items[i];
        uint32_t count = is_kept ? copy_conflicts(search, *span, &conflicts[total]) : span->count;
        *span = (Span){total, is_kept ? count : 0};
        total += count;
    }
    network->conflicts.count = total;
    for (uint32_t i = 0; i < search->found.count; i++) {
        const Found *found = &search->found.items[i];
        Span *span = &network->lanes.items[found->lane].conflicts;
        add_conflict(&conflicts[span->first], span->count++, &found->conflict, found->conflict.foe);
    }
    return true;
}

bool nf_conflicts_build(const Memory *memory, const Lineage *lineage, Network *network) {
    ConflictSearch search = {memory, lineage->old, network, lineage->twins.items, &lineage->laid, .lane = 0};
    bool has_room = search_lanes(&search) && list_by_lane(&search, network);
    ARRAY_FREE(memory, &search.compared_with);
    ARRAY_FREE(memory, &search.is_kept);
    ARRAY_FREE(memory, &search.found);
    return has_room;
}

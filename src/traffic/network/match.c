// Finding the lanes that two networks have in common, by their shapes.
#include "traffic/network/network.h"

#define SAME_PLACE 1e-3 // metres

typedef struct {
    const Network *old, *next;
    const Lane *wanted; // of `next`
    uint32_t found;
    bool is_exact;
} Match;

// The square of the greatest distance between the two lanes' vertices, or infinity if they are not alike.
static double difference(const Match *match, const Lane *old) {
    const Lane *next = match->wanted;
    if (old->kind != next->kind || old->shape.count != next->shape.count || old->users != next->users ||
        old->width != next->width || fabs(old->length - next->length) > SAME_PLACE)
        return INFINITY;
    const Vertex *before = &match->old->vertices.items[old->shape.first];
    const Vertex *after = &match->next->vertices.items[next->shape.first];
    double greatest = 0;
    for (uint32_t i = 0; i < old->shape.count; i++) {
        Vec3 away = sub3(before[i].at, after[i].at);
        greatest = max_of(greatest, dot3(away, away));
    }
    return greatest;
}

static void try_lane(void *argument, uint32_t index) {
    Match *match = argument;
    if (index >= match->found || index >= match->old->lanes.count || match->next->successors.items[index] != NONE)
        return;
    double squared = difference(match, lane_at(match->old, index));
    if (squared > SAME_PLACE * SAME_PLACE) return;
    match->found = index;
    match->is_exact = squared == 0;
}

// Lanes mostly keep their order, so the one after the last match is tried first.
bool nf_network_match(const Memory *memory, Lineage *lineage, Network *next) {
    const Network *old = lineage->old;
    if (!fill_with_none(memory, &next->successors, old->lanes.count) ||
        !fill_with_none(memory, &lineage->twins, next->lanes.count))
        return false;
    for (uint32_t i = 0, guess = 0; i < next->lanes.count; i++) {
        if (lineage->twins.items[i] != NONE) {
            guess = lineage->twins.items[i] + 1;
            continue;
        }
        if (!ARRAY_PUSH(memory, &lineage->laid, i)) return false;
        Match match = {old, next, lane_at(next, i), NONE, false};
        try_lane(&match, guess);
        if (match.found == NONE && old->lanes.count > 0)
            nf_cells_visit(old, nf_lane_point(next, match.wanted, 0), SAME_PLACE, try_lane, &match);
        if (match.found == NONE) continue;
        if (match.is_exact) lineage->twins.items[i] = match.found;
        next->successors.items[match.found] = i;
        guess = match.found + 1;
    }
    return true;
}

// A lane that still has the waiting network's vertices keeps the match that it had there. The rest are matched anew.
bool nf_network_match_again(const Memory *memory, const Network *old, const Network *waiting, Network *next) {
    Lineage lineage = {.old = old};
    Indices from_waiting = next->successors;
    next->successors = (Indices){0};
    bool has_room = fill_with_none(memory, &next->successors, old->lanes.count) &&
                    fill_with_none(memory, &lineage.twins, next->lanes.count);
    for (uint32_t i = 0; has_room && next->pool && next->pool == waiting->pool && i < old->lanes.count; i++) {
        uint32_t between = waiting->successors.items[i], lane = between == NONE ? NONE : from_waiting.items[between];
        if (lane == NONE || lane_at(next, lane)->shape.first != lane_at(waiting, between)->shape.first) continue;
        next->successors.items[i] = lane;
        lineage.twins.items[lane] = i;
    }
    has_room = has_room && nf_network_match(memory, &lineage, next);
    ARRAY_FREE(memory, &from_waiting);
    ARRAY_FREE(memory, &lineage.twins);
    ARRAY_FREE(memory, &lineage.laid);
    return has_room;
}

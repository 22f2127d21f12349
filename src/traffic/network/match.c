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
bool nf_network_match(const Memory *memory, const Network *old, Network *next, Indices *twins) {
    if (!ARRAY_RESIZE(memory, &next->successors, old->lanes.count) || !ARRAY_RESIZE(memory, twins, next->lanes.count))
        return false;
    for (uint32_t i = 0; i < old->lanes.count; i++) next->successors.items[i] = NONE;
    uint32_t guess = 0;
    for (uint32_t i = 0; i < next->lanes.count; i++) {
        Match match = {old, next, lane_at(next, i), NONE, false};
        try_lane(&match, guess);
        if (match.found == NONE && old->lanes.count > 0)
            nf_cells_visit(old, nf_lane_point(next, match.wanted, 0), SAME_PLACE, try_lane, &match);
        twins->items[i] = match.is_exact ? match.found : NONE;
        if (match.found == NONE) continue;
        next->successors.items[match.found] = i;
        guess = match.found + 1;
    }
    return true;
}

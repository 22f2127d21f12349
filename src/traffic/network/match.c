// Finding the lanes that two networks have in common, by their shapes.
#include "traffic/network/network.h"

#define SAME_PLACE 1e-3 // metres

typedef struct {
    const Network *old, *next;
    const Lane *wanted; // of `next`
    uint32_t found;
} Match;

static bool is_same_lane(const Match *match, uint32_t index) {
    if (index >= match->old->lanes.count || match->next->successors.items[index] != NONE) return false;
    const Lane *old = lane_at(match->old, index), *next = match->wanted;
    if (old->kind != next->kind || old->shape.count != next->shape.count || old->users != next->users ||
        old->width != next->width || fabs(old->length - next->length) > SAME_PLACE)
        return false;
    for (uint32_t i = 0; i < old->shape.count; i++) {
        Vec3 away = sub3(match->old->vertices.items[old->shape.first + i].at,
                         match->next->vertices.items[next->shape.first + i].at);
        if (dot3(away, away) > SAME_PLACE * SAME_PLACE) return false;
    }
    return true;
}

static void try_lane(void *argument, uint32_t index) {
    Match *match = argument;
    if (index < match->found && is_same_lane(match, index)) match->found = index;
}

// Lanes mostly keep their order, so the one after the last match is tried first.
bool nf_network_match(const Memory *memory, const Network *old, Network *next) {
    if (!ARRAY_RESIZE(memory, &next->successors, old->lanes.count)) return false;
    for (uint32_t i = 0; i < old->lanes.count; i++) next->successors.items[i] = NONE;
    uint32_t guess = 0;
    for (uint32_t i = 0; i < next->lanes.count && old->lanes.count > 0; i++) {
        Match match = {old, next, lane_at(next, i), NONE};
        try_lane(&match, guess);
        if (match.found == NONE)
            nf_cells_visit(old, nf_lane_point(next, match.wanted, 0), SAME_PLACE, try_lane, &match);
        if (match.found == NONE) continue;
        next->successors.items[match.found] = i;
        guess = match.found + 1;
    }
    return true;
}

bool nf_is_identical(const Network *old, uint32_t index, const Network *next) {
    if (next->successors.items[index] == NONE) return false;
    const Lane *before = lane_at(old, index), *after = lane_at(next, next->successors.items[index]);
    for (uint32_t i = 0; i < before->shape.count; i++) {
        Vec3 a = old->vertices.items[before->shape.first + i].at, b = next->vertices.items[after->shape.first + i].at;
        if (a.x != b.x || a.y != b.y || a.z != b.z) return false;
    }
    return is_connector(before)
               ? before->far_side_first == after->far_side_first
               : old->roads.items[before->road].lanes.count == next->roads.items[after->road].lanes.count;
}

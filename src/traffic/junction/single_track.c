// Single tracks: roads that lie on the same ground as their opposites. A car goes onto one only if it can run on to the
// next road of its own without meeting another. Nothing is stored, since each car's route says what it holds.
#include "traffic/drive/drive.h"

// Only a road's innermost lane is shared, so a car that may not use that lane has no opposite there.
static uint32_t opposite_at(const TrafficContext *context, const Vehicle *car, uint32_t leg) {
    const Road *road = &context->network->roads.items[route_at(context, car, leg)];
    bool is_shared = road->opposite && lane_of(context, road->lanes.first + road->lanes.count - 1)->users & car->users;
    return is_shared ? road->opposite - 1 : NONE;
}

// The leg after the single track that begins at this one; or this one, if it has no opposite.
static uint32_t end_of_track(const TrafficContext *context, const Vehicle *car, uint32_t leg) {
    while (leg < car->route.count && opposite_at(context, car, leg) != NONE) leg++;
    return leg;
}

static bool uses_marked_road(const TrafficContext *context, const Vehicle *car, uint32_t first, uint32_t end) {
    const TrafficScratch *scratch = context->scratch;
    for (uint32_t leg = first; leg < end; leg++) {
        if (scratch->roads.items[route_at(context, car, leg)].stamp == scratch->search_stamp &&
            opposite_at(context, car, leg) != NONE)
            return true;
    }
    return false;
}

// A car holds the roads from its tail to the end of the single track that it has been let onto. One that has waited
// longer than the newcomer also holds the track that it waits for, so that the two directions take turns.
static bool holds_marked_road(const TrafficContext *context, const Vehicle *car, const Vehicle *newcomer, bool is_new) {
    bool goes_first = is_new && car->wait == NFK_WAIT_NO_ROOM && car->steps_stood > newcomer->steps_stood &&
                      car->blocker != id_of(newcomer);
    uint32_t end = end_of_track(context, car, car->leg + goes_first);
    return uses_marked_road(context, car, car->leg - claim_count(context, car), end > car->leg ? end : car->leg + 1);
}

const Vehicle *nf_oncoming_on_track(TrafficContext *context, const Vehicle *car, uint32_t first, uint32_t last) {
    TrafficScratch *scratch = context->scratch;
    uint32_t end = end_of_track(context, car, last), marked = 0;
    for (uint32_t leg = first; leg < end; leg++) {
        uint32_t opposite = opposite_at(context, car, leg);
        if (opposite == NONE) continue;
        if (marked++ == 0) scratch->search_stamp++;
        scratch->roads.items[opposite].stamp = scratch->search_stamp;
    }
    if (marked == 0) return NULL;
    bool is_new = first == 0 || opposite_at(context, car, first - 1) == NONE;
    const Vehicle *known = vehicle_by_id(context, car->refusal_blocker); // so a car that waits need not search again
    if (known && known != car && is_driving_car(known) && holds_marked_road(context, known, car, is_new)) return known;
    for (uint32_t i = 0; i < context->traffic->present.count; i++) {
        const Vehicle *other = vehicle_at(context, context->traffic->present.items[i]);
        if (other != car && is_driving_car(other) && holds_marked_road(context, other, car, is_new)) return other;
    }
    return NULL;
}

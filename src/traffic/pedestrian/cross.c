// Crossing roads and rails. A pedestrian claims the whole way from one refuge to the next at once, so that it never
// waits for a light or a later claim where a car must pass. junction/waits.c says why that is enough.
#include "traffic/pedestrian/pedestrian.h"

// Metres.
#define ASKING 2.5   // before the kerb, at which a pedestrian asks for a claim
#define KERB_GAP 0.9 // before the kerb, at which a pedestrian waits
#define ZONE_MARGIN 0.3

#define INNER_RED_PATIENCE 45.0 // seconds before it sets out on its first green, since all may never be green at once
#define MAX_AHEAD 16            // lanes that a pedestrian looks ahead over, and claims at once

// The lanes that need claims between one refuge and the next.
typedef struct {
    LaneAhead lanes[MAX_AHEAD];
    uint32_t count;
} Crossing;

static bool needs_claim(const Lane *lane) {
    return lane->conflicts.count > 0 || lane->signal != NONE;
}

static bool has_claim(const TrafficContext *context, const Vehicle *pedestrian, uint32_t lane) {
    const Claim *claim = claim_at(context, pedestrian->claims);
    while (claim && claim->lane != lane) claim = claim_at(context, claim->next);
    return claim != NULL;
}

// The odometer's reading at which the pedestrian is clear of a claimed lane.
static double end_of(const Vehicle *pedestrian, const Claim *claim) {
    return claim->start + claim->length + pedestrian->length;
}

static Crossing crossing_from(const TrafficContext *context, const Vehicle *pedestrian, LaneAhead ahead) {
    Crossing crossing;
    crossing.count = 0;
    double refuge = 0;
    do {
        const Lane *lane = lane_of(context, ahead.lane);
        refuge = needs_claim(lane) ? 0 : refuge + lane->length;
        if (needs_claim(lane)) crossing.lanes[crossing.count++] = ahead;
    } while (crossing.count < MAX_AHEAD && refuge <= pedestrian->length + KERB_GAP &&
             next_lane_ahead(context, pedestrian, &ahead));
    return crossing;
}

static const Vehicle *train_at(const TrafficContext *context, const Lane *lane) {
    for (uint32_t i = 0; i < lane->conflicts.count; i++) {
        const Claim *claim = claim_at(
            context, lane_state(context, context->network->conflicts.items[lane->conflicts.first + i].foe)->claims);
        if (claim && vehicle_at(context, claim->slot)->type == NFK_VEHICLE_TRAIN)
            return vehicle_at(context, claim->slot);
    }
    return NULL;
}

// Whether the pedestrian would have to wait for this crossing where cars pass. That is so if its way has changed in
// mid-crossing, or if it was brought back to life on a crosswalk.
static bool has_no_refuge(const TrafficContext *context, const Vehicle *pedestrian, const Crossing *crossing) {
    const Claim *last = last_claim(context, pedestrian);
    double start = crossing->lanes[0].start;
    return start < 0 || (last && end_of(pedestrian, last) > pedestrian->odometer + start - KERB_GAP);
}

// The pedestrian must also have room to stand beyond the crossing. If it has not, this sets its wait.
static bool is_barred_ahead(const TrafficContext *context, Vehicle *pedestrian, const Crossing *crossing) {
    LaneAhead last = crossing->lanes[crossing->count - 1];
    double end = last.start + lane_of(context, last.lane)->length + pedestrian->length + KERB_GAP;
    const LaneObstacle *barrier = nf_barrier_ahead(context, pedestrian, end);
    if (barrier) wait_for_obstacle(pedestrian, barrier);
    return barrier != NULL;
}

static bool may_set_out(const TrafficContext *context, Vehicle *pedestrian, const Crossing *crossing) {
    bool heeds_light = !has_no_refuge(context, pedestrian, crossing);
    if (heeds_light && is_barred_ahead(context, pedestrian, crossing)) return false;
    for (uint32_t i = 0; i < crossing->count; i++) {
        uint32_t index = crossing->lanes[i].lane;
        const Vehicle *train = train_at(context, lane_of(context, index));
        if (train || (heeds_light && is_stop_light(lane_state(context, index)->light))) {
            set_wait(pedestrian, train ? NFK_WAIT_TRAIN : NFK_WAIT_SIGNAL, train ? id_of(train) : 0);
            return false;
        }
        if (lane_of(context, index)->signal != NONE && seconds_stood(context, pedestrian) > INNER_RED_PATIENCE)
            heeds_light = false;
    }
    return true;
}

static bool try_claim(TrafficContext *context, Vehicle *pedestrian, LaneAhead first) {
    Crossing crossing = crossing_from(context, pedestrian, first);
    if (!may_set_out(context, pedestrian, &crossing) || crossing.count > context->claims_left) return false;
    context->claims_left -= crossing.count;
    Claim claim = {.sequence = ++context->traffic->last_sequence};
    for (uint32_t i = 0; i < crossing.count; i++) {
        claim.start = pedestrian->odometer + crossing.lanes[i].start;
        claim.lane = crossing.lanes[i].lane;
        claim.committed = is_stop_light(lane_state(context, claim.lane)->light);
        nf_claim_add(context, pedestrian, claim);
    }
    return true;
}

// Metres that a pedestrian may walk before its route ends, or before it needs a claim that it cannot get.
static double room_to_kerb(TrafficContext *context, Vehicle *pedestrian, double reach) {
    LaneAhead ahead = lane_underfoot(pedestrian);
    for (int i = 0; i < MAX_AHEAD; i++) {
        const Lane *lane = lane_of(context, ahead.lane);
        if (needs_claim(lane) && !has_claim(context, pedestrian, ahead.lane) && !try_claim(context, pedestrian, ahead))
            return ahead.start - KERB_GAP;
        double end = ahead.start + lane->length;
        if (end > reach + ASKING) break;
        if (!next_lane_ahead(context, pedestrian, &ahead)) {
            if (pedestrian->has_failed) set_wait(pedestrian, NFK_WAIT_NO_ROUTE, 0);
            return end;
        }
    }
    return INFINITY;
}

static double room_to_traffic(const TrafficContext *context, Vehicle *pedestrian, double room) {
    for (const Claim *claim = claim_at(context, pedestrian->claims); claim; claim = claim_at(context, claim->next)) {
        const Lane *lane = lane_of(context, claim->lane);
        for (uint32_t i = 0; i < lane->conflicts.count; i++) {
            const Conflict *conflict = &context->network->conflicts.items[lane->conflicts.first + i];
            double metres =
                conflict->begin - progress_of(context, claim) - (conflict->begin > 0 ? ZONE_MARGIN : KERB_GAP);
            const Vehicle *holder = metres < room ? nf_conflict_blocker(context, conflict, claim->sequence) : NULL;
            if (!holder) continue;
            room = metres;
            set_wait(pedestrian, nf_wait_for(holder), id_of(holder));
        }
    }
    return room;
}

// Gives up the claims that the pedestrian has passed. It also gives up a crossing that turns red before it has left its
// refuge.
static void release_claims(TrafficContext *context, Vehicle *pedestrian) {
    while (pedestrian->claims != NONE &&
           pedestrian->odometer >= end_of(pedestrian, claim_at(context, pedestrian->claims)))
        nf_claim_drop(context, &pedestrian->claims);
    uint32_t *opening = &pedestrian->claims;
    for (uint32_t *cursor = opening; *cursor != NONE; cursor = &claim_at(context, *cursor)->next) {
        const Claim *claim = claim_at(context, *cursor);
        if (claim->sequence != claim_at(context, *opening)->sequence) opening = cursor;
        bool has_set_out = progress_of(context, claim_at(context, *opening)) > -ZONE_MARGIN;
        if (has_set_out || claim->committed || !is_stop_light(lane_state(context, claim->lane)->light)) continue;
        while (*opening != NONE) nf_claim_drop(context, opening);
        return;
    }
}

double nf_room_to_cross(TrafficContext *context, Vehicle *pedestrian, double reach) {
    release_claims(context, pedestrian);
    return room_to_traffic(context, pedestrian, room_to_kerb(context, pedestrian, reach));
}

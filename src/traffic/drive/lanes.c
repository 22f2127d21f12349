#include "traffic/drive/lanes.h"

Neighbours nf_lane_gap(const TrafficContext *context, uint32_t lane, double along) {
    Neighbours gap = {lane_state(context, lane)->last, NONE};
    while (gap.ahead != NONE && node_at(context, gap.ahead) < along) {
        gap = (Neighbours){neighbours_of(context, gap.ahead)->ahead, gap.ahead};
    }
    return gap;
}

double nf_booked_up_to(const TrafficContext *context, uint32_t lane, double along) {
    uint32_t booked = lane_state(context, lane)->booked;
    for (uint32_t node = lane_state(context, lane)->first; node != NONE && node_at(context, node) > along;
         node = neighbours_of(context, node)->behind) {
        const Vehicle *past = node_car(context, node);
        if (node % 2 == 0 && past->driver.destination_lane == lane && !past->driver.finishing) booked -= room_for(past);
    }
    return booked / 100.0;
}

void nf_lane_enter(TrafficContext *context, uint32_t lane, uint32_t node) {
    LaneState *state = lane_state(context, lane);
    Neighbours gap = nf_lane_gap(context, lane, node_at(context, node));
    *neighbours_of(context, node) = gap;
    *(gap.ahead == NONE ? &state->first : &neighbours_of(context, gap.ahead)->behind) = node;
    *(gap.behind == NONE ? &state->last : &neighbours_of(context, gap.behind)->ahead) = node;
}

void nf_lane_leave(TrafficContext *context, uint32_t lane, uint32_t node) {
    LaneState *state = lane_state(context, lane);
    Neighbours gap = *neighbours_of(context, node);
    NF_ASSERT((gap.ahead == NONE) == (state->first == node) && (gap.behind == NONE) == (state->last == node));
    *(gap.ahead == NONE ? &state->first : &neighbours_of(context, gap.ahead)->behind) = gap.behind;
    *(gap.behind == NONE ? &state->last : &neighbours_of(context, gap.behind)->ahead) = gap.ahead;
}

void nf_note_lane(const TrafficContext *context, Vehicle *car) {
    const Lane *joined = lane_of(context, car->lane);
    car->driver.lane_length = joined->length;
    car->driver.lane_speed =
        is_connector(joined) || joined->has_bends ? 0 : speed_limit_for(context->network, joined, car->users);
    if (car->is_emergency) car->driver.lane_speed *= EMERGENCY_HASTE;
}

void nf_car_join(TrafficContext *context, Vehicle *car, uint32_t lane) {
    NF_ASSERT(is_driving_car(car) || car->stage == STAGE_WAITING);
    car->lane = lane;
    car->driver.segment = 0;
    nf_note_lane(context, car);
    if (!is_connector(lane_of(context, lane))) nf_lane_enter(context, lane, 2 * car->slot);
}

void nf_drop_shadow(TrafficContext *context, Vehicle *car) {
    if (car->driver.shadow_lane == NONE) return;
    nf_lane_leave(context, car->driver.shadow_lane, 2 * car->slot + 1);
    car->driver.shadow_lane = NONE;
}

void nf_set_destination_lane(TrafficContext *context, Vehicle *car, uint32_t destination_lane, bool finishing) {
    NF_ASSERT(car->type == NFK_VEHICLE_CAR);
    Driver *driver = &car->driver;
    if (driver->destination_lane != NONE && !driver->finishing)
        lane_state(context, driver->destination_lane)->booked -= room_for(car);
    if (destination_lane != NONE && !finishing) lane_state(context, destination_lane)->booked += room_for(car);
    driver->destination_lane = destination_lane;
    driver->finishing = finishing;
}

void nf_claim_add(TrafficContext *context, Vehicle *vehicle, Claim claim) {
    NF_ASSERT(claim.sequence > 0 && vehicle->stage == STAGE_DRIVING);
    NF_ASSERT(context->traffic->free_claims > 0 || context->traffic->claims.count < context->traffic->claims.capacity);
    Traffic *traffic = context->traffic;
    uint32_t index = traffic->free_claims ? traffic->free_claim : traffic->claims.count++;
    if (traffic->free_claims) {
        traffic->free_claim = claim_at(context, index)->next;
        traffic->free_claims--;
    }
    uint32_t *cursor = &lane_state(context, claim.lane)->claims;
    while (*cursor != NONE && claim_at(context, *cursor)->sequence <= claim.sequence)
        cursor = &claim_at(context, *cursor)->next_on_lane;
    claim.slot = vehicle->slot;
    claim.next_on_lane = *cursor;
    claim.next = NONE;
    claim.contested = UINT32_MAX;
    claim.length = lane_of(context, claim.lane)->length;
    claim.has_tail = false;
    vehicle->claims_due = -INFINITY;
    if (vehicle->type == NFK_VEHICLE_CAR) update_tail(context, vehicle, &claim);
    traffic->claims.items[index] = claim;
    *cursor = index;
    for (cursor = &vehicle->claims; *cursor != NONE;) cursor = &claim_at(context, *cursor)->next;
    *cursor = index;
}

void nf_claim_drop(TrafficContext *context, uint32_t *cursor) {
    NF_ASSERT(*cursor != NONE && claim_at(context, *cursor)->sequence > 0);
    Traffic *traffic = context->traffic;
    uint32_t index = *cursor;
    Claim *claim = &traffic->claims.items[index];
    *cursor = claim->next;
    for (cursor = &lane_state(context, claim->lane)->claims; *cursor != index;)
        cursor = &traffic->claims.items[*cursor].next_on_lane;
    *cursor = claim->next_on_lane;
    if (claim->has_tail) lane_state(context, lane_of(context, claim->lane)->from)->tails--;
    *claim = (Claim){.next = traffic->free_claim};
    traffic->free_claim = index;
    traffic->free_claims++;
}

void nf_take_off_network(TrafficContext *context, Vehicle *vehicle) {
    while (vehicle->claims != NONE) nf_claim_drop(context, &vehicle->claims);
    if (vehicle->type != NFK_VEHICLE_CAR || vehicle->stage != STAGE_DRIVING) return;
    nf_drop_shadow(context, vehicle);
    if (!is_connector(lane_of(context, vehicle->lane))) nf_lane_leave(context, vehicle->lane, 2 * vehicle->slot);
    nf_set_destination_lane(context, vehicle, NONE, false);
}

double nf_to_stop_line(const TrafficContext *context, const Vehicle *car) {
    NF_ASSERT(is_driving_car(car));
    double destination_lane = destination_length(context, car);
    const Claim *last = last_claim(context, car);
    bool is_there = !last || (car->lane == car->driver.destination_lane && last->start <= car->odometer);
    return is_there ? destination_lane - car->at : last->start - car->odometer + last->length + destination_lane;
}

typedef struct {
    double at;
    uint32_t node;
} PlacedNode;

static int compare_foremost_first(const void *a, const void *b) {
    const PlacedNode *first = a, *second = b;
    return first->at != second->at ? COMPARE(second->at, first->at) : COMPARE(first->node, second->node);
}

static void find_destination_lane(TrafficContext *context, Vehicle *vehicle) {
    const Lane *lane = lane_of(context, vehicle->lane);
    if (vehicle->type == NFK_VEHICLE_PEDESTRIAN) {
        vehicle->driver.destination_lane = is_connector(lane) ? lane->to : vehicle->lane;
        return;
    }
    const Claim *last = last_claim(context, vehicle);
    nf_set_destination_lane(context, vehicle, last ? lane_of(context, last->lane)->to : vehicle->lane,
                            vehicle->driver.finishing);
}

// Nodes enter their lanes from the foremost back, so that each goes straight to the end of its list.
bool nf_lanes_rebuild(TrafficContext *context) {
    ARRAY(PlacedNode) nodes = {0};
    if (!ARRAY_RESERVE(context->step.memory, &nodes, 2 * context->traffic->vehicles.count)) return false;
    for (uint32_t slot = 0; slot < context->traffic->vehicles.count; slot++) {
        Vehicle *vehicle = vehicle_at(context, slot);
        if (is_on_lane(vehicle)) find_destination_lane(context, vehicle);
        if (!is_driving_car(vehicle)) continue;
        uint32_t last = 2 * slot + (vehicle->driver.shadow_lane != NONE);
        for (uint32_t node = 2 * slot; node <= last; node++)
            nodes.items[nodes.count++] = (PlacedNode){node_at(context, node), node};
    }
    ARRAY_SORT(&nodes, compare_foremost_first);
    for (uint32_t i = 0; i < nodes.count; i++) {
        uint32_t node = nodes.items[i].node;
        Vehicle *car = node_car(context, node);
        if (node % 2) {
            nf_lane_enter(context, car->driver.shadow_lane, node);
        } else {
            nf_car_join(context, car, car->lane);
        }
    }
    ARRAY_FREE(context->step.memory, &nodes);
    return true;
}

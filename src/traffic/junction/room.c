// Booking room beyond a junction. A car gets room only if it fits, and if no ring of lanes is then full all the way
// round. A ring that keeps a gap can always move (bubble flow control: Carrión, Beivide, Gregorio and Vallejo, 1997).
#include "traffic/drive/drive.h"

#define HOLD_ROOM_AFTER 10.0 // seconds of standing, after which the room that a car waits for is held for it
#define BUBBLE 13.0          // metres: room for a bus
#define JAM_SIGHT 150.0      // metres
#define JAM_AFTER 3.0        // seconds
#define MAX_RING 64          // lanes

static bool can_hold(const Lane *lane, const Vehicle *car) {
    return lane->length >= car->length + 2 * STOP_SHORT;
}

bool nf_has_room(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    uint32_t booked = lane_state(context, lane)->booked;
    return booked == 0 || booked / 100.0 + car->length + STOP_SHORT <= lane_of(context, lane)->length;
}

static TurnChain chain_from(const TrafficContext *context, const Vehicle *car, uint32_t connector, double metres) {
    TurnChain chain = {.metres = metres};
    while (connector != NONE) {
        chain.connectors[chain.count++] = connector;
        chain.destination_lane = lane_of(context, connector)->to;
        if (chain.count == MAX_CHAIN_TURNS || can_hold(lane_of(context, chain.destination_lane), car)) break;
        connector = nf_choose_exit(context, car, chain.destination_lane, car->leg + chain.count);
    }
    return chain;
}

TurnChain nf_next_chain(const TrafficContext *context, const Vehicle *car) {
    return chain_from(context, car, car->driver.exit, nf_to_stop_line(context, car));
}

// Only the first light counts, since all those of a chain may never be green at once.
bool nf_would_block_junction(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    if (can_hold(lane_of(context, lane), car) || lane_of(context, lane)->entries.count == 0) return false;
    TurnChain chain = chain_from(context, car, nf_choose_exit(context, car, lane, car->leg), 0);
    uint32_t first = 0;
    while (first < chain.count && lane_of(context, chain.connectors[first])->signal == NONE) first++;
    if (first < chain.count && is_stop_light(lane_state(context, chain.connectors[first])->light)) return true;
    return chain.count > 0 && !nf_has_room(context, car, chain.destination_lane);
}

// Of the cars that have this destination lane, the car that will leave it first; or null.
static const Vehicle *first_bound_for(const TrafficContext *context, uint32_t lane) {
    for (uint32_t node = lane_state(context, lane)->first; node != NONE; node = neighbours_of(context, node)->behind) {
        const Vehicle *car = node_car(context, node);
        if (car->driver.destination_lane == lane && !car->driver.finishing) return car;
    }
    const Claim *first = NULL;
    Span entries = lane_of(context, lane)->entries;
    for (uint32_t i = 0; i < entries.count; i++) {
        const Claim *claim = claim_at(context, lane_state(context, connector_in(context->network, entries, i))->claims);
        while (claim && vehicle_at(context, claim->slot)->driver.destination_lane != lane)
            claim = claim_at(context, claim->next_on_lane);
        if (claim && (!first || claim->sequence < first->sequence)) first = claim;
    }
    return first ? vehicle_at(context, first->slot) : NULL;
}

const Vehicle *nf_room_blocker(const TrafficContext *context, const Vehicle *car) {
    TurnChain chain = nf_next_chain(context, car);
    return chain.count == 0 || nf_has_room(context, car, chain.destination_lane)
               ? NULL
               : first_bound_for(context, chain.destination_lane);
}

static bool is_nearly_full(const TrafficContext *context, uint32_t lane, uint32_t more) {
    uint32_t booked = lane_state(context, lane)->booked + more;
    return booked > 0 && booked / 100.0 + BUBBLE > lane_of(context, lane)->length;
}

// The first nearly full lane between a connector and the next lane that can hold the car, or NONE. The lane `also`
// counts as full.
static uint32_t full_lane_after(const TrafficContext *context, const Vehicle *car, uint32_t connector, uint32_t leg,
                                uint32_t also) {
    for (uint32_t i = 1; connector != NONE && i <= MAX_CHAIN_TURNS; i++) {
        uint32_t lane = lane_of(context, connector)->to;
        if (lane == also || is_nearly_full(context, lane, 0)) return lane;
        connector = can_hold(lane_of(context, lane), car) ? NONE : nf_choose_exit(context, car, lane, leg + i);
    }
    return NONE;
}

typedef enum { RING_NONE, RING_JOINED, RING_TURNED } Ring;

// Follows the full lanes that wait for each other, starting from the lane that the car would fill. The car either joins
// a ring from outside, or moves within a ring that it is already part of.
static Ring ring_closed_by(const TrafficContext *context, const Vehicle *car, const TurnChain *chain) {
    uint32_t start = chain->destination_lane, lane = start, leg = car->leg + chain->count;
    for (int i = 0; i < MAX_RING && lane != NONE; i++) {
        if (lane == car->driver.destination_lane) return RING_TURNED;
        const Vehicle *first = first_bound_for(context, lane);
        if (first) {
            lane = full_lane_after(context, first, first->driver.exit, first->leg, start);
        } else {
            lane = lane == start ? full_lane_after(context, car, nf_choose_exit(context, car, lane, leg), leg, start)
                                 : NONE;
        }
        if (lane == start) return RING_JOINED;
    }
    return RING_NONE;
}

bool nf_would_fill_ring(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    return is_nearly_full(context, lane, room_for(car)) &&
           ring_closed_by(context, car, &(TurnChain){.destination_lane = lane}) == RING_JOINED;
}

static bool refuse_room(const TrafficContext *context, Vehicle *car, uint32_t lane) {
    refuse(car, NFK_WAIT_NO_ROOM, first_bound_for(context, lane));
    return false;
}

// A lane early in the car's route whose queue has been blocked by a full lane for a while, or NONE.
static uint32_t jam_ahead(const TrafficContext *context, const Vehicle *car) {
    double metres = 0;
    for (uint32_t leg = car->leg + 1; leg < car->route.count && metres < JAM_SIGHT; leg++) {
        Span lanes = context->network->roads.items[route_at(context, car, leg)].lanes;
        uint32_t jammed = 0;
        for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
            const Vehicle *first = is_nearly_full(context, lane, 0) ? first_bound_for(context, lane) : NULL;
            jammed += first && seconds_stood(context, first) > JAM_AFTER && nf_room_blocker(context, first);
        }
        if (jammed == lanes.count) return lanes.first;
        metres += lane_of(context, lanes.first)->length;
    }
    return NONE;
}

// To break a cycle, one car at a time may stand with its tail in the junction.
static bool may_squeeze_in(TrafficContext *context, const Vehicle *car, uint32_t lane) {
    return lane_state(context, lane)->booked / 100.0 - car->gap <= lane_of(context, lane)->length &&
           nf_waits_in_closed_ring(context, car);
}

// A car that moves within a full ring goes first, even if the room is held for another car.
bool nf_check_room(TrafficContext *context, Vehicle *car, const TurnChain *chain) {
    NF_ASSERT(chain->count > 0);
    const Vehicle *oncoming = nf_oncoming_on_track(context, car, car->leg + 1, car->leg + chain->count);
    if (oncoming) {
        refuse(car, NFK_WAIT_NO_ROOM, oncoming);
        return false;
    }
    bool is_room_held = false;
    // A car that comes in from the network's edge waits there for a jam to clear, since it blocks no junction.
    uint32_t jam = lane_of(context, car->driver.destination_lane)->entries.count == 0 ? jam_ahead(context, car) : NONE;
    if (jam != NONE) return refuse_room(context, car, jam);
    for (uint32_t i = 0; i < chain->count; i++) {
        uint32_t lane = lane_of(context, chain->connectors[i])->to;
        LaneScratch *note = &context->scratch->lanes.items[lane];
        is_room_held = is_room_held || note->held_room_stamp == context->scratch->stamp;
        if (!nf_fits_before_obstacles(context, car, chain->connectors[i])) return refuse_room(context, car, lane);
        if (i + 1 == chain->count ? nf_has_room(context, car, lane) : lane_state(context, lane)->booked == 0) continue;
        if (i + 1 == chain->count && may_squeeze_in(context, car, lane)) return true;
        if (seconds_stood(context, car) > HOLD_ROOM_AFTER) note->held_room_stamp = context->scratch->stamp;
        return refuse_room(context, car, lane);
    }
    if (!is_room_held && !is_nearly_full(context, chain->destination_lane, room_for(car))) return true;
    Ring ring = ring_closed_by(context, car, chain);
    return ring == RING_TURNED || (ring == RING_NONE && !is_room_held) ||
           refuse_room(context, car, chain->destination_lane);
}

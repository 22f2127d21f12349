// Why traffic always moves on, and the wait-for graph that watches over it.
//
// Cars, pedestrians and trains wait in two ways.
// - In a refuge, where it is in nobody's way, a vehicle may wait for anything: a light, a gap, a train or room. A car's
//   refuge is a lane that can hold it, and a pedestrian's is a stretch of footpath that no car comes near.
// - Between two refuges it holds claims, all granted at once under one number. There it waits only for claims with
//   lower numbers. It is refused while a train holds a crossing on its way, and a car also needs room booked beyond.
// So the holder of the lowest number can always move, and every claim is given up in time. A train waits only for the
// claims that came before its own, or for another train, and then one of the two backs away.
//
// What is left is cars that wait for each other's room. room.c keeps a gap in every ring of lanes, but cars of several
// lengths can split that gap until it holds none of them.
//
// Each standing vehicle names the one that it waits for, and those names are the graph. A car in a cycle takes another
// route. If none of them has another, one goes on without room, which frees its own, so the ring turns. Whatever stands
// for minutes all the same, such as a queue behind an obstacle, says `stuck`.
#include "traffic/drive/drive.h"

// Seconds.
#define SQUEEZE_AFTER 2.0  // of standing, after which a car in a closed ring goes on without room
#define SUSPECT_AFTER 15.0 // and after which it looks for another way
#define STUCK_AFTER 180.0  // longer than any usual red light
#define INTERVAL 2.0

// The standing vehicle that this one waits for, or null.
static const Vehicle *awaited_by(const TrafficContext *context, const Vehicle *vehicle) {
    const Vehicle *other = vehicle->blocker_is_agent ? NULL : vehicle_by_id(context, vehicle->blocker);
    if (vehicle->type == NFK_VEHICLE_CAR && vehicle->wait == NFK_WAIT_SIGNAL && vehicle->driver.exit != NONE)
        other = nf_room_blocker(context, vehicle); // a green light will not help if there is no room
    return other && other->stage == STAGE_DRIVING && other->steps_stood > 0 ? other : NULL;
}

typedef struct {
    const Vehicle *head; // the last vehicle of the chain, or null if the chain ends in a cycle
    bool is_in_cycle;    // of the vehicle that the chain starts from
} WaitChain;

// Finds a cycle without memory, by a marker that moves up at each power of two (Brent, 1980).
static WaitChain follow_waits(const TrafficContext *context, const Vehicle *start) {
    const Vehicle *last = start, *marker = start;
    for (uint32_t count = 1;; count++) {
        const Vehicle *next = awaited_by(context, last);
        if (!next) return (WaitChain){.head = last};
        if (next == start || next == marker) return (WaitChain){.is_in_cycle = next == start};
        if ((count & (count - 1)) == 0) marker = next;
        last = next;
    }
}

RouteSearch nf_other_way(const TrafficContext *context, const Vehicle *car) {
    return (RouteSearch){
        .from = route_at(context, car, car->leg),
        .to = route_at(context, car, car->route.count - 1),
        .also_to = NONE,
        .users = car->users,
        .must_move = true,
        .first_needs_room = true,
        .car = car,
    };
}

// A car that stands in a junction can close a cycle of claims, which nothing breaks. So it may do that only where no
// car of its cycle could ever take another way, as on a roundabout whose exits do not lead back.
bool nf_waits_in_closed_ring(TrafficContext *context, const Vehicle *car) {
    if (car->wait != NFK_WAIT_NO_ROOM || seconds_stood(context, car) <= SQUEEZE_AFTER ||
        !falls_due(context, car->slot, INTERVAL) || !follow_waits(context, car).is_in_cycle ||
        !nf_route_spend_search(context))
        return false;
    const Vehicle *member = car;
    do {
        if (member->type != NFK_VEHICLE_CAR) return false;
        if (member->wait != NFK_WAIT_FOLLOWING && member->leg + 1 < member->route.count) {
            RouteSearch search = nf_other_way(context, member);
            search.takes_full_lane = true;
            if (nf_route_search(context, search)) return false;
        }
        member = awaited_by(context, member);
    } while (member != car);
    return true;
}

bool nf_suspects_gridlock(const TrafficContext *context, const Vehicle *car) {
    return car->wait == NFK_WAIT_NO_ROOM && seconds_stood(context, car) >= SUSPECT_AFTER &&
           car->leg + 1 < car->route.count && falls_due(context, car->slot, INTERVAL);
}

// A car that is in a cycle, or queues for one, takes another way out. A fixed route is left only from within the cycle.
void nf_gridlock_break(TrafficContext *context, Vehicle *car) {
    if (!nf_suspects_gridlock(context, car)) return;
    WaitChain chain = follow_waits(context, car);
    if (chain.head || (!chain.is_in_cycle && car->job == NFK_JOB_ROUTE)) return;
    RouteSearch search = nf_other_way(context, car);
    if (!nf_route_spend_search(context) || !nf_route_search(context, search)) return;
    nf_route_adopt(context, car);
    nf_post_traffic_event(context, car, NFK_EVENT_REROUTED, NFK_CAUSE_GRIDLOCK, 0);
}

static bool stands_by_choice(const Vehicle *vehicle) {
    switch (vehicle->wait) {
    case NFK_WAIT_NONE:
    case NFK_WAIT_TERMINUS:
    case NFK_WAIT_CHECKPOINT:
    case NFK_WAIT_PARKED:
    case NFK_WAIT_HOST:
    case NFK_WAIT_AWAY:
    case NFK_WAIT_DEAD: return true;
    default: return false;
    }
}

// What holds up the head of a queue is the cause for all of it.
static uint8_t cause_of(WaitChain chain) {
    if (!chain.head) return NFK_CAUSE_GRIDLOCK;
    if (chain.head->wait == NFK_WAIT_SIGNAL) return NFK_CAUSE_SIGNAL;
    if (chain.head->wait == NFK_WAIT_NO_ROUTE) return NFK_CAUSE_UNREACHABLE;
    return chain.head->wait == NFK_WAIT_OBSTACLE || stands_by_choice(chain.head) ? NFK_CAUSE_BLOCKED : NFK_CAUSE_CROWD;
}

// A pedestrian holds claims under two numbers only if its way changed in mid-crossing, or it came so from an old save.
// If that has closed a cycle, it gives them all up, and claims its way again in the next step.
static void watch(TrafficContext *context, Vehicle *vehicle, uint32_t interval) {
    bool is_crossing = vehicle->type == NFK_VEHICLE_PEDESTRIAN && vehicle->claims != NONE;
    if (is_crossing && claim_at(context, vehicle->claims)->sequence != last_claim(context, vehicle)->sequence &&
        follow_waits(context, vehicle).is_in_cycle)
        nf_take_off_network(context, vehicle);
    uint32_t due = steps_in(context, STUCK_AFTER);
    if (vehicle->steps_stood >= due && vehicle->steps_stood - due < interval && !stands_by_choice(vehicle))
        nf_post_traffic_event(context, vehicle, NFK_EVENT_STUCK, cause_of(follow_waits(context, vehicle)), 0);
}

// A parked car means to move if it is turning round, or has a way back onto the lanes.
static bool means_to_move(const Vehicle *vehicle) {
    if (vehicle->stage != STAGE_PARKED) return vehicle->stage == STAGE_DRIVING;
    return is_turning(vehicle) || (vehicle->lane == NONE && vehicle->wait != NFK_WAIT_NO_ROUTE);
}

void nf_waits_step(TrafficContext *context) {
    if (!falls_due(context, 0, INTERVAL)) return;
    uint32_t interval = steps_in(context, INTERVAL), suspect = steps_in(context, SUSPECT_AFTER);
    Fleet fleet = fleet_of(context);
    for (uint32_t i = 0; i < fleet.count; i++) {
        Vehicle *vehicle = moving_at(fleet, i);
        if (vehicle->steps_stood >= suspect && means_to_move(vehicle)) watch(context, vehicle, interval);
    }
}

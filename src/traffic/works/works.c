#include "traffic/works/works.h"

#include "entity/api.h"
#include "traffic/pedestrian/pedestrian.h"

// Seconds.
#define INTERVAL 0.2   // between tries
#define GIVING_UP 60.0 // of standing, after which a car with no seat parks, and a pedestrian is left behind
#define OVERDUE 300.0  // after which a car parks at any stop, since one that circles a roundabout never stands for long
#define ANY_STOP 1.0
#define GRACE 5.0 // before any lane is closed

#define CLOSURE_SAMPLE 5.0 // metres

static void close_for_works(const TrafficContext *context, uint32_t lane) {
    set_closed(context, lane, lane_state(context, lane)->closed | CLOSED_FOR_WORKS);
}

static void close_lanes_that_go(const Works *works) {
    for (uint32_t index = 0; index < works->context->network->lanes.count; index++) {
        const Lane *lane = lane_of(works->context, index);
        if (successor_of(works, index) != NONE || lane->kind > LANE_PAVEMENT) continue;
        bool stays = false;
        for (int quarter = 1; quarter < 4; quarter++)
            stays = stays || nf_seat_at(works, index, lane->length * quarter / 4, 0).lane != NONE;
        if (!stays) close_for_works(works->context, index);
    }
}

// A car that has given up stays parked until the change takes over. Otherwise several could take turns to hold it up.
static void keep_parked(const TrafficContext *context, Vehicle *car) {
    car->orders.leave_at = max_of(car->orders.leave_at, context->time + context->step.seconds + 2 * INTERVAL);
}

static bool has_given_up(const TrafficContext *context, const Vehicle *car) {
    return car->stage == STAGE_PARKED && car->wait == NFK_WAIT_NO_ROUTE && car->orders.leave_at >= context->time;
}

// Keeps more traffic from following a vehicle that has no seat. A car that has stood for long parks where it is.
static void clear_way_for(TrafficContext *context, Vehicle *vehicle) {
    const Claim *first = vehicle->type == NFK_VEHICLE_CAR ? claim_at(context, vehicle->claims) : NULL;
    uint32_t lane = first ? first->lane : vehicle->lane;
    if (is_connector(lane_of(context, lane))) lane = lane_of(context, lane)->from;
    close_for_works(context, lane);
    double patience = context->time < context->traffic->works_began + OVERDUE ? GIVING_UP : ANY_STOP;
    if (vehicle->type != NFK_VEHICLE_CAR || seconds_stood(context, vehicle) < patience || !nf_reserve_parking(context))
        return;
    if (is_driving_car(vehicle) && !is_passing(vehicle) && nf_may_park(context, vehicle)) {
        nf_car_park(context, vehicle, NFK_WAIT_NO_ROUTE);
    } else {
        nf_car_leave_lanes(context, vehicle);
    }
    keep_parked(context, vehicle);
    note_duties(vehicle);
}

static void choose_lanes_again(const TrafficContext *context) {
    for (uint32_t i = 0; i < context->traffic->present.count; i++) {
        Vehicle *vehicle = vehicle_at(context, context->traffic->present.items[i]);
        uint32_t exit = vehicle->driver.exit;
        if (is_on_lane(vehicle) && (exit == NONE || !nf_connector_is_open(context, exit, vehicle->users)))
            nf_choose_lane_and_exit(context, vehicle);
    }
}

static bool reserve_tracks(Works *works) {
    const Indices *trains = &works->context->traffic->trains;
    for (uint32_t i = 0; i < trains->count; i++) {
        const Vehicle *train = vehicle_at(works->context, trains->items[i]);
        if (!ARRAY_RESERVE(works->context->step.memory, &works->track, max_track(works, train))) return false;
    }
    return true;
}

// `*track_lanes` gets how many lanes the trains' new tracks have in all.
static bool are_all_seated(Works *works, bool closes, uint64_t *track_lanes) {
    TrafficContext *context = works->context;
    bool are_seated = true;
    if (closes && !context->traffic->works_have_closed) close_lanes_that_go(works);
    context->traffic->works_have_closed |= closes;
    for (uint32_t i = 0; i < context->traffic->present.count; i++) {
        Vehicle *vehicle = vehicle_at(context, context->traffic->present.items[i]);
        if (has_given_up(context, vehicle)) keep_parked(context, vehicle);
        if (vehicle->type == NFK_VEHICLE_TRAIN) {
            are_seated = nf_train_has_seat(works, vehicle) && are_seated;
            *track_lanes += works->track.count;
        } else if (is_on_network(vehicle) && !nf_has_seat(works, vehicle)) {
            are_seated = false;
            if (closes) clear_way_for(context, vehicle);
        }
    }
    return are_seated;
}

// A lane that the game has closed stays closed, in however many pieces.
static void carry_closure(const Works *works, uint32_t lane, LaneState *states) {
    double length = lane_of(works->context, lane)->length;
    uint32_t samples = successor_of(works, lane) == NONE ? (uint32_t)(length / CLOSURE_SAMPLE) + 1 : 1;
    for (uint32_t i = 0; i < samples; i++) {
        Seat seat = nf_seat_at(works, lane, length * (i + 0.5) / samples, 0);
        if (seat.lane != NONE) states[seat.lane].closed = CLOSED_BY_GAME;
    }
}

// A signal goes on in its phase if it still has one of its lanes, and as many phases.
static void carry_signal(const Works *works, uint32_t index, SignalState *states) {
    const Network *network = works->context->network;
    const Signal *old = &network->signals.items[index];
    for (uint32_t i = 0; i < old->lanes.count; i++) {
        uint32_t successor = successor_of(works, network->signalled.items[old->lanes.first + i]);
        uint32_t next = successor == NONE ? NONE : lane_at(works->next, successor)->signal;
        if (next == NONE || old->phases.count != works->next->signals.items[next].phases.count) continue;
        states[next] = works->context->traffic->signals.items[index];
        states[next].is_shown = false;
        states[next].steady_until = 0;
        return;
    }
}

static void carry_states(const Works *works, Traffic *fresh) {
    const TrafficContext *context = works->context;
    for (uint32_t lane = 0; lane < context->network->lanes.count; lane++) {
        if (lane_state(context, lane)->closed & CLOSED_BY_GAME) carry_closure(works, lane, fresh->lanes.items);
        uint32_t successor = successor_of(works, lane);
        if (successor != NONE) fresh->lanes.items[successor].claims = lane_state(context, lane)->claims;
    }
    for (uint32_t i = 0; i < context->network->signals.count; i++) carry_signal(works, i, fresh->signals.items);
    for (uint32_t lane = 0; lane < fresh->lanes.count; lane++)
        fresh->closed_lanes += fresh->lanes.items[lane].closed != 0;
}

// Puts a seated vehicle into the lists of the new network, which is now the context's.
static void relist(TrafficContext *context, Vehicle *vehicle) {
    for (Claim *claim = claim_at(context, vehicle->claims); claim; claim = claim_at(context, claim->next)) {
        claim->contested = UINT32_MAX;
        claim->length = lane_of(context, claim->lane)->length;
        if (claim->has_tail) lane_state(context, lane_of(context, claim->lane)->from)->tails++;
    }
    if (vehicle->type == NFK_VEHICLE_TRAIN) nf_train_claim_new_crossings(context, vehicle);
    if (!is_driving_car(vehicle)) return;
    uint32_t destination = vehicle->driver.destination_lane;
    vehicle->driver.destination_lane = NONE;
    vehicle->claims_due = -INFINITY;
    nf_set_destination_lane(context, vehicle, destination, vehicle->driver.finishing);
    nf_car_join(context, vehicle, vehicle->lane);
    if (vehicle->driver.shadow_lane != NONE) nf_lane_enter(context, vehicle->driver.shadow_lane, 2 * vehicle->slot + 1);
    nf_note_merge_lane(context, vehicle);
}

// Nothing here can fail. `fresh` has the lanes' and signals' states for the new network, and gets the old ones.
static void take_over(nfk_world *world, Works *works, Traffic *fresh) {
    TrafficContext *context = works->context;
    Traffic *traffic = context->traffic, old = *traffic;
    uint32_t first_event = context->step.events->count;
    if (context->network->lanes.count > 0)
        nf_post_traffic_event(context, NULL, NFK_EVENT_ROADS_CHANGED, NFK_CAUSE_NONE, 0);
    for (uint32_t i = 0; i < traffic->trains.count; i++)
        nf_train_drop_lost_claims(works, vehicle_at(context, traffic->trains.items[i]));
    carry_states(works, fresh);
    for (uint32_t slot = 0; slot < traffic->vehicles.count; slot++) {
        Vehicle *vehicle = vehicle_at(context, slot);
        if (vehicle->stage == STAGE_FREE || !is_on_network(vehicle)) continue;
        if (vehicle->type == NFK_VEHICLE_TRAIN) nf_train_take_seat(works, vehicle);
        if (vehicle->type != NFK_VEHICLE_TRAIN) nf_take_seat(works, vehicle);
    }
    traffic->lanes.raw = fresh->lanes.raw;
    traffic->signals.raw = fresh->signals.raw;
    traffic->closed_lanes = fresh->closed_lanes;
    traffic->works_began = 0;
    traffic->works_have_closed = false;
    fresh->lanes.raw = old.lanes.raw;
    fresh->signals.raw = old.signals.raw;
    for (uint32_t i = 0; i < context->published->vehicles.count; i++)
        context->published->vehicles.items[i].info.road = "";
    nf_network_free(context->step.memory, nf_network_of(world));
    *nf_network_of(world) = *works->next;
    *nf_next_network_of(world) = (Network){0};
    for (uint32_t i = 0; i < traffic->present.count; i++)
        relist(context, vehicle_at(context, traffic->present.items[i]));
    choose_lanes_again(context);
    nf_locate_events(context, first_event);
    note_moves(context->step.entities, ENTITY_VEHICLE);
    nf_network_replaced(world);
}

// Returns false without memory.
static bool try_to_take_over(nfk_world *world, bool closes) {
    TrafficContext context = nf_traffic_context(world);
    Works works = {&context, nf_next_network_of(world), .track.count = 0};
    Traffic fresh = {0};
    uint64_t track_lanes = 0;
    uint32_t closed = context.traffic->closed_lanes;
    bool has_room = reserve_tracks(&works);
    if (has_room && are_all_seated(&works, closes, &track_lanes)) {
        has_room = nf_route_pool_reserve(&context, track_lanes) &&
                   ARRAY_MAKE_ROOM(context.step.memory, &context.traffic->claims, track_lanes) &&
                   ARRAY_MAKE_ROOM(context.step.memory, context.step.events, context.traffic->present.count + 1) &&
                   nf_traffic_fit_network(context.step.memory, &fresh, works.next, context.time);
        if (has_room) take_over(world, &works, &fresh);
    } else if (closed != context.traffic->closed_lanes) {
        choose_lanes_again(&context);
    }
    ARRAY_FREE(context.step.memory, &works.track);
    ARRAY_FREE(context.step.memory, &fresh.lanes);
    ARRAY_FREE(context.step.memory, &fresh.signals);
    return has_room;
}

static nfk_status check_seats_can_be_had(nfk_world *world, Works *works) {
    const TrafficContext *context = works->context;
    if (!reserve_tracks(works)) return FAIL_NO_MEMORY(nf_error_of(world));
    for (uint32_t slot = 0; slot < context->traffic->vehicles.count; slot++) {
        const Vehicle *vehicle = vehicle_at(context, slot);
        if (vehicle->stage == STAGE_FREE || !is_on_network(vehicle)) continue;
        if (works->next->roads.count == 0)
            return FAIL(nf_error_of(world), NFK_BLOCKED,
                        "the last road cannot go while there are cars, pedestrians or trains");
        if (vehicle->type == NFK_VEHICLE_TRAIN && !nf_has_track(works, vehicle)) {
            return FAIL(nf_error_of(world), NFK_BLOCKED,
                        "train \"%s\" runs on rails that would go; destroy it or give it other checkpoints first",
                        entity_name(context->step.entities, ENTITY_VEHICLE, slot));
        }
    }
    return NFK_OK;
}

nfk_status nf_works_check_track(nfk_world *world, TrafficContext *context, const Vehicle *train) {
    Works works = {context, nf_next_network_of(world), .track.count = 0};
    if (!is_laid_out(works.next)) return NFK_OK;
    if (!ARRAY_RESERVE(context->step.memory, &works.track, max_track(&works, train)))
        return FAIL_NO_MEMORY(nf_error_of(world));
    bool has_track = nf_has_track(&works, train);
    ARRAY_FREE(context->step.memory, &works.track);
    return has_track ? NFK_OK : FAIL(nf_error_of(world), NFK_BLOCKED, "the train would run on rails that are to go");
}

nfk_status nf_works_begin(nfk_world *world, Network *next) {
    TrafficContext context = nf_traffic_context(world);
    Works works = {&context, next, .track.count = 0};
    nfk_status status = check_seats_can_be_had(world, &works);
    ARRAY_FREE(context.step.memory, &works.track);
    if (status != NFK_OK) return status;
    Network *pending = nf_next_network_of(world), earlier = *pending;
    *pending = *next;
    *next = earlier;
    if (!try_to_take_over(world, false)) {
        *next = *pending;
        *pending = earlier;
        return FAIL_NO_MEMORY(nf_error_of(world));
    }
    if (!is_laid_out(pending)) return NFK_OK;
    context.traffic->works_have_closed = false;
    if (!is_laid_out(&earlier)) context.traffic->works_began = context.time;
    nf_network_replaced(world);
    return NFK_OK;
}

bool nf_works_step(nfk_world *world) {
    if (!is_laid_out(nf_next_network_of(world))) return true;
    TrafficContext context = nf_traffic_context(world);
    return !falls_due(&context, 0, INTERVAL) ||
           try_to_take_over(world, context.time > context.traffic->works_began + GRACE);
}

// A pedestrian that waits for traffic mostly moves on in time, so it is given longer than one that is dead, is shut in,
// has nowhere to go, or rests for long.
static bool stays_put(const TrafficContext *context, const Vehicle *pedestrian) {
    bool will_stay = pedestrian->wait == NFK_WAIT_DEAD || pedestrian->wait == NFK_WAIT_OBSTACLE ||
                     pedestrian->has_failed || pedestrian->orders.leave_at > context->time + GIVING_UP;
    return seconds_stood(context, pedestrian) >= (will_stay ? GIVING_UP : 3 * GIVING_UP);
}

static bool are_cars_seated(const Works *works) {
    const Indices *present = &works->context->traffic->present;
    for (uint32_t i = 0; i < present->count; i++) {
        const Vehicle *vehicle = vehicle_at(works->context, present->items[i]);
        if (vehicle->type == NFK_VEHICLE_CAR && !nf_has_seat(works, vehicle)) return false;
    }
    return true;
}

// Pavements drain far more slowly than lanes. So once the cars are seated, whoever can walk on over the navmesh does.
void nf_works_strand_pedestrians(nfk_world *world, TrafficContext *context) {
    if (!is_laid_out(nf_next_network_of(world)) || !context->traffic->works_have_closed ||
        !falls_due(context, 0, INTERVAL))
        return;
    Works works = {context, nf_next_network_of(world), .track.count = 0};
    bool are_last = are_cars_seated(&works);
    for (uint32_t i = 0; i < context->traffic->present.count; i++) {
        Vehicle *vehicle = vehicle_at(context, context->traffic->present.items[i]);
        if (vehicle->type != NFK_VEHICLE_PEDESTRIAN || !is_on_lane(vehicle) || nf_has_seat(&works, vehicle)) continue;
        if (stays_put(context, vehicle)) {
            nf_pedestrian_strand(world, context, vehicle);
        } else if (are_last) {
            nf_pedestrian_walk_off(world, context, vehicle);
        }
    }
}

// Seating cars and pedestrians on a new network.
#include "traffic/works/works.h"

// Metres.
#define SEAT_REACH 0.2
#define SAME_DISTANCE 0.02

static const Lane *new_lane(const Works *works, uint32_t lane) {
    return lane_at(works->next, lane);
}

static uint32_t lane_near(const Works *works, const Lane *old, double at, double reach) {
    const Network *network = works->context->network;
    LaneSearch near = {nf_lane_point(network, old, at), nf_lane_direction(network, old, at), old->users, reach, 0};
    return nf_lane_nearest(works->next, near);
}

Seat nf_seat_at(const Works *works, uint32_t lane, double at, double length) {
    if (lane == NONE || successor_of(works, lane) != NONE) return (Seat){successor_of(works, lane), at};
    const Network *network = works->context->network;
    const Lane *old = lane_at(network, lane);
    uint32_t found = old->kind <= LANE_PAVEMENT ? lane_near(works, old, at, SEAT_REACH) : NONE;
    if (found == NONE) return (Seat){NONE, at};
    Projection front = nf_lane_project(works->next, new_lane(works, found), nf_lane_point(network, old, at));
    Projection tail =
        nf_lane_project(works->next, new_lane(works, found), nf_lane_point(network, old, max_of(at - length, 0)));
    bool fits = tail.distance <= SEAT_REACH && fabs(front.rise) <= SEAT_REACH;
    return (Seat){fits ? found : NONE, front.along};
}

static Seat seat_of(const Works *works, const Vehicle *vehicle) {
    Seat seat = nf_seat_at(works, vehicle->lane, vehicle->at, vehicle->length);
    return seat.lane == NONE && is_away(vehicle) ? (Seat){0, 0} : seat; // it looks for a pavement when it comes back
}

// Metres from a seated car's front to the end of its new destination lane, or a negative number if its claims do not
// make one unbroken way on the new network.
static double to_new_stop_line(const Works *works, const Vehicle *car, Seat seat) {
    const TrafficContext *context = works->context;
    double end = new_lane(works, seat.lane)->length - seat.at;
    bool is_placed = car->claims == NONE;
    uint32_t reached = NONE;
    for (const Claim *claim = claim_at(context, car->claims); claim; claim = claim_at(context, claim->next)) {
        uint32_t index = successor_of(works, claim->lane);
        if (index == NONE) return -1;
        const Lane *turn = new_lane(works, index);
        double start = claim->start - car->odometer;
        if (reached != NONE && (turn->from != reached || fabs(start - end) > SAME_DISTANCE)) return -1;
        double seat_start = start + (seat.lane == turn->to ? turn->length : 0) -
                            (seat.lane == turn->from ? new_lane(works, turn->from)->length : 0);
        bool is_by_turn = seat.lane == turn->from || seat.lane == index || seat.lane == turn->to;
        is_placed = is_placed || seat.lane == index || (is_by_turn && fabs(seat_start + seat.at) < SAME_DISTANCE);
        reached = turn->to;
        end = start + turn->length + new_lane(works, reached)->length;
    }
    return is_placed ? max_of(end, 0) : -1;
}

static bool car_has_seat(const Works *works, const Vehicle *car) {
    Seat seat = seat_of(works, car);
    if (seat.lane == NONE) return false;
    double end = to_new_stop_line(works, car, seat), before = nf_to_stop_line(works->context, car);
    double needed =
        stopping_distance(car->speed, car->braking) + car->speed * works->context->step.seconds + STOP_SHORT;
    bool is_end_kept = car->driver.finishing ? fabs(end - before) < SAME_DISTANCE : end > before - SAME_DISTANCE;
    return end >= 0 && (is_end_kept || (end >= needed && !car->driver.finishing));
}

bool nf_has_seat(const Works *works, const Vehicle *vehicle) {
    const TrafficContext *context = works->context;
    uint32_t other = vehicle->manoeuvre.oncoming;
    if (other == NONE && is_driving_car(vehicle)) other = vehicle->driver.shadow_lane;
    if (other != NONE && (successor_of(works, other) == NONE || successor_of(works, vehicle->lane) == NONE))
        return false;
    if (!is_on_lane(vehicle)) return true;
    if (vehicle->type == NFK_VEHICLE_CAR) return car_has_seat(works, vehicle);
    for (const Claim *claim = claim_at(context, vehicle->claims); claim; claim = claim_at(context, claim->next)) {
        if (successor_of(works, claim->lane) == NONE) return false;
    }
    return seat_of(works, vehicle).lane != NONE;
}

static uint32_t same_road(const Works *works, uint32_t road) {
    uint32_t lane = successor_of(works, works->context->network->roads.items[road].lanes.first);
    return lane == NONE ? NONE : new_lane(works, lane)->road;
}

// The new road that is nearest to the start or the end of an old one, or NONE.
static uint32_t road_near(const Works *works, uint32_t road, bool at_end) {
    if (same_road(works, road) != NONE) return same_road(works, road);
    const Lane *old = lane_of(works->context, works->context->network->roads.items[road].lanes.first);
    uint32_t lane = lane_near(works, old, at_end ? old->length : 0, LANE_REACH);
    return lane == NONE ? NONE : new_lane(works, lane)->road;
}

// Renumbers the legs after the destination lane, and ends the route before the first that has changed. A trip whose
// end is gone ends on the road that it is on.
static void renumber_rest(const Works *works, Vehicle *vehicle, uint32_t own_road) {
    Orders *orders = &vehicle->orders;
    uint32_t *roads = &works->context->traffic->route_pool.items[vehicle->route.first];
    uint32_t end = orders->last_road != NONE ? orders->last_road : roads[vehicle->route.count - 1];
    uint32_t total = vehicle->route.count + orders->roads_beyond, kept = vehicle->leg + 1;
    bool is_whole = same_road(works, roads[vehicle->leg]) == own_road;
    roads[vehicle->leg] = own_road;
    for (; is_whole && kept < total && same_road(works, roads[kept]) != NONE; kept++)
        roads[kept] = same_road(works, roads[kept]);
    is_whole = is_whole && kept == total;
    if (is_trip(vehicle) && (!is_whole || orders->last_road != NONE)) {
        orders->last_road = road_near(works, end, true);
        if (orders->last_road == NONE) orders->last_road = own_road;
    }
    if (is_whole) return;
    if (kept < vehicle->route.count) vehicle->route.count = kept;
    orders->roads_beyond = 0;
    vehicle->driver.goal_at = -1;
    if (vehicle->stage == STAGE_WAITING && is_trip(vehicle)) vehicle->job = NFK_JOB_TRIP;
    if (is_driving_car(vehicle) && !vehicle->driver.finishing)
        nf_post_traffic_event(works->context, vehicle, NFK_EVENT_REROUTED, NFK_CAUSE_ROADS_CHANGED, 0);
}

// A car that has yet to depart, and was given a place on a lane that goes, starts from the nearest lane.
static Seat seat_to_start_from(const Works *works, const Vehicle *car) {
    if (car->lane == NONE || successor_of(works, car->lane) != NONE || is_trip(car))
        return (Seat){successor_of(works, car->lane), car->at};
    const Lane *old = lane_of(works->context, car->lane);
    uint32_t lane = lane_near(works, old, car->at, LANE_REACH);
    if (lane == NONE) return (Seat){NONE, car->at};
    Vec3 front = nf_lane_point(works->context->network, old, car->at);
    return (Seat){lane, nf_lane_project(works->next, new_lane(works, lane), front).along};
}

// Every route needs a road, even that of a car which is on none. A car whose start is gone is dropped when it falls
// due.
static uint32_t road_without_seat(const Works *works, Vehicle *car) {
    uint32_t road = road_near(works, route_at(works->context, car, car->leg), false);
    if (car->stage == STAGE_WAITING && (is_trip(car) ? road == NONE : car->lane != NONE))
        set_wait(car, NFK_WAIT_NO_ROUTE, 0);
    return road == NONE ? 0 : road;
}

// The route keeps a leg for each turn that a car has claimed, and none before those.
void nf_take_seat(const Works *works, Vehicle *vehicle) {
    const TrafficContext *context = works->context;
    Driver *driver = &vehicle->driver;
    Seat seat = {NONE, vehicle->at};
    if (vehicle->stage != STAGE_HOSTED)
        seat = vehicle->stage == STAGE_WAITING ? seat_to_start_from(works, vehicle) : seat_of(works, vehicle);
    uint32_t destination = seat.lane, claimed = vehicle->type == NFK_VEHICLE_CAR ? claim_count(context, vehicle) : 0;
    if (destination != NONE && is_connector(new_lane(works, destination)))
        destination = new_lane(works, destination)->to;
    vehicle->route =
        (Span){vehicle->route.first + vehicle->leg - claimed, vehicle->route.count - vehicle->leg + claimed};
    vehicle->leg = 0;
    for (Claim *claim = claim_at(context, vehicle->claims); claim; claim = claim_at(context, claim->next)) {
        claim->lane = successor_of(works, claim->lane);
        if (claimed == 0) continue;
        context->traffic->route_pool.items[vehicle->route.first + vehicle->leg++] =
            new_lane(works, new_lane(works, claim->lane)->from)->road;
        destination = new_lane(works, claim->lane)->to;
    }
    vehicle->manoeuvre.oncoming = successor_of(works, vehicle->manoeuvre.oncoming);
    uint32_t ahead = is_turning(vehicle) ? vehicle->manoeuvre.oncoming : destination;
    renumber_rest(works, vehicle, ahead != NONE ? new_lane(works, ahead)->road : road_without_seat(works, vehicle));
    if (driver->finishing) vehicle->orders.last_road = NONE;
    if (vehicle->stroll.state == STROLL_RETURNING) vehicle->stroll.state = STROLL_STRANDED; // its pavement may be gone
    bool is_same_lane = successor_of(works, vehicle->lane) != NONE;
    vehicle->lane = seat.lane;
    vehicle->at = seat.at;
    driver->destination_lane = is_on_lane(vehicle) ? destination : NONE;
    driver->shadow_lane = is_same_lane ? successor_of(works, driver->shadow_lane) : NONE;
    driver->exit = successor_of(works, driver->exit);
    bool leads_on = driver->exit != NONE && vehicle->leg + 1 < vehicle->route.count &&
                    new_lane(works, driver->exit)->from == destination &&
                    road_after(works->next, driver->exit) == route_at(context, vehicle, vehicle->leg + 1);
    if (!leads_on) driver->exit = NONE;
    note_duties(vehicle);
}

// Choosing a car's lane and its next turn. The choice looks some roads ahead, for the fewest and easiest lane changes.
#include "traffic/drive/drive.h"

#define LOOK_AHEAD 300.0 // metres
#define MAX_ROADS_AHEAD 8
#define NO_WAY 1e9
#define SWERVE_COST 12.0
#define OFF_KERB 6.0  // for each lane between a stop and the kerb
#define SPREADING 0.5 // the cost of a full lane, so that cars spread over all the lanes that lead their way
#define DISCOUNT 0.4  // on a cost for each road further off, since those roads give more chances to change
#define SAME_COST 0.25
#define QUEUED_CAR 0.8 // the cost of each slow car ahead

static Span lanes_at_leg(const TrafficContext *context, const Vehicle *car, uint32_t leg) {
    return context->network->roads.items[route_at(context, car, leg)].lanes;
}

static bool is_usable(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    return lane_of(context, lane)->users & car->users && !lane_state(context, lane)->closed;
}

// Turns the cost of leaving a road by each lane into the cost of entering it by that lane. A lane change costs more on
// a short road.
static void allow_changes(const TrafficContext *context, const Vehicle *car, Span lanes,
                          double costs[NFK_MAX_ROAD_LANES]) {
    NF_ASSERT(lanes.count > 0 && lanes.count <= NFK_MAX_ROAD_LANES);
    double room = lane_of(context, lanes.first)->length - car->length;
    if (room < 5) return;
    double change = 1 + 50 / room;
    for (uint32_t i = 1; i < lanes.count; i++) {
        if (is_usable(context, car, lanes.first + i)) costs[i] = min_of(costs[i], costs[i - 1] + change);
    }
    for (uint32_t i = lanes.count - 1; i-- > 0;) {
        if (is_usable(context, car, lanes.first + i)) costs[i] = min_of(costs[i], costs[i + 1] + change);
    }
}

// The cost of taking a connector to one of `lanes`, whose costs of entry are `onward`. It is infinite if the connector
// leads elsewhere or is closed.
static inline double exit_cost(const TrafficContext *context, const Vehicle *car, uint32_t index, Span lanes,
                               const double *onward) {
    const Lane *connector = lane_of(context, index);
    if (connector->to - lanes.first >= lanes.count || !nf_connector_is_open(context, index, car->users))
        return INFINITY;
    return onward[connector->to - lanes.first] + (connector->kind == CONNECTOR_SWERVE ? SWERVE_COST : 0);
}

static double min_exit_cost(const TrafficContext *context, const Vehicle *car, uint32_t lane, Span lanes,
                            const double *onward) {
    Span exits = lane_of(context, lane)->exits;
    double best_cost = NO_WAY;
    for (uint32_t i = 0; i < exits.count; i++)
        best_cost = min_of(best_cost, exit_cost(context, car, connector_in(context->network, exits, i), lanes, onward));
    return best_cost;
}

// NONE if no exit leads to those lanes.
static uint32_t best_exit(const TrafficContext *context, const Vehicle *car, uint32_t lane, Span lanes,
                          const double *onward) {
    Span exits = lane_of(context, lane)->exits;
    double best_cost = INFINITY;
    uint32_t best = NONE;
    for (uint32_t i = 0; i < exits.count; i++) {
        uint32_t index = connector_in(context->network, exits, i), to = lane_of(context, index)->to;
        double cost = exit_cost(context, car, index, lanes, onward);
        if (cost >= best_cost) continue;
        cost += SPREADING * min_of(lane_state(context, to)->booked / (100 * lane_of(context, to)->length + 1), 1);
        if (cost >= best_cost) continue;
        best_cost = cost;
        best = index;
    }
    return best;
}

// As nf_lane_costs. It also leaves the costs of entering the next road by each lane in `onward`, which starts as zeros.
static void find_costs(const TrafficContext *context, const Vehicle *car, uint32_t leg, double *costs, double *onward) {
    uint32_t last = leg;
    for (double ahead = 0; last + 1 < car->route.count && last < leg + MAX_ROADS_AHEAD && ahead < LOOK_AHEAD;) {
        ahead += lane_of(context, lanes_at_leg(context, car, ++last).first)->length;
    }
    Span next = {0};
    for (uint32_t at = last + 1; at-- > leg;) {
        Span lanes = lanes_at_leg(context, car, at);
        for (uint32_t i = 0; i < lanes.count; i++) {
            costs[i] = at < last ? min_exit_cost(context, car, lanes.first + i, next, onward) : 0;
            if (i > 0 && at + 1 == car->route.count && car->has_duty && nf_stops_at_goal(context, car))
                costs[i] = OFF_KERB * i;
            if (!is_usable(context, car, lanes.first + i)) costs[i] += NO_WAY;
        }
        if (at == leg) break;
        next = lanes;
        for (uint32_t i = 0; i < lanes.count; i++) onward[i] = costs[i];
        allow_changes(context, car, lanes, onward);
        for (uint32_t i = 0; at > leg + 1 && i < lanes.count; i++) onward[i] *= DISCOUNT;
    }
}

void nf_lane_costs(const TrafficContext *context, const Vehicle *car, uint32_t leg, double costs[NFK_MAX_ROAD_LANES]) {
    double onward[NFK_MAX_ROAD_LANES] = {0};
    find_costs(context, car, leg, costs, onward);
}

uint32_t nf_choose_exit(const TrafficContext *context, const Vehicle *car, uint32_t lane, uint32_t leg) {
    if (leg + 1 >= car->route.count) return NONE;
    double onward[NFK_MAX_ROAD_LANES] = {0};
    Span lanes = lanes_at_leg(context, car, leg + 1);
    if (lanes.count > 1) {
        nf_lane_costs(context, car, leg + 1, onward);
        allow_changes(context, car, lanes, onward);
    }
    return best_exit(context, car, lane, lanes, onward);
}

// The cost of the queue that a car would join on a lane of its destination lane's road.
static double queue_cost(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    double at = car->lane == car->driver.destination_lane ? car->at : 0, slow = lane_of(context, lane)->speed / 2,
           cost = 0;
    for (uint32_t node = lane_state(context, lane)->first; node != NONE && node_at(context, node) > at;
         node = neighbours_of(context, node)->behind) {
        if (node_car(context, node)->speed < slow) cost += QUEUED_CAR;
    }
    return cost;
}

// A shorter queue makes up for lane changes on later roads, but never for being in the wrong lane on this one.
static bool is_worth_more_changes(const TrafficContext *context, const Vehicle *car, uint32_t lane, uint32_t better,
                                  double extra) {
    if (extra >= SWERVE_COST || extra >= queue_cost(context, car, better) - queue_cost(context, car, lane))
        return false;
    uint32_t exit = nf_choose_exit(context, car, lane, car->leg);
    return exit != NONE && lane_of(context, exit)->kind == CONNECTOR_TURN;
}

bool nf_lane_suits_route(const TrafficContext *context, const Vehicle *car, uint32_t lane) {
    double costs[NFK_MAX_ROAD_LANES];
    uint32_t first = lanes_at_leg(context, car, car->leg).first;
    if (car->lane - first >= lanes_at_leg(context, car, car->leg).count) return false;
    nf_lane_costs(context, car, car->leg, costs);
    double extra = costs[lane - first] - costs[car->lane - first];
    return extra < 0.1 || is_worth_more_changes(context, car, lane, car->lane, extra);
}

void nf_choose_lane_and_exit(const TrafficContext *context, Vehicle *car) {
    NF_ASSERT(car->driver.destination_lane != NONE);
    Driver *driver = &car->driver;
    Span lanes = lanes_at_leg(context, car, car->leg);
    driver->shift = 0;
    car->merge_lane = NONE;
    uint32_t own = driver->destination_lane - lanes.first;
    if (lanes.count == 1 || own >= lanes.count) {
        driver->exit = nf_choose_exit(context, car, driver->destination_lane, car->leg);
        return;
    }
    double costs[NFK_MAX_ROAD_LANES] = {0}, onward[NFK_MAX_ROAD_LANES] = {0};
    find_costs(context, car, car->leg, costs, onward);
    bool is_last = car->leg + 1 == car->route.count;
    driver->exit =
        is_last ? NONE
                : best_exit(context, car, driver->destination_lane, lanes_at_leg(context, car, car->leg + 1), onward);
    double best_cost = costs[own] - SAME_COST;
    for (uint32_t i = 0; i < lanes.count; i++) {
        double cost = costs[i] + 0.01 * (i > own ? i - own : own - i);
        if (cost >= best_cost) continue;
        best_cost = cost;
        driver->shift = i > own ? 1 : -1;
    }
    uint32_t beside = driver->shift > 0 ? driver->destination_lane + 1 : driver->destination_lane - 1;
    if (driver->shift && is_worth_more_changes(context, car, driver->destination_lane, beside, costs[own] - best_cost))
        driver->shift = 0;
    nf_note_merge_lane(context, car);
}

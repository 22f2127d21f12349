// Routes over roads, by Dijkstra's search. A road costs its driving time, and more the fuller it is. Roads of equal
// cost are expanded in the order of their indices.
#include "traffic/obstacles/obstacles.h"

// Seconds.
#define MINOR_TURN 2.0
#define SIGNALLED_TURN 5.0
#define SWERVE 20.0
#define WORKS 1000.0 // for each lane that has to drain, so that a route leaves those as soon as it can
#define FULL_ROAD 40.0
#define QUEUEING 0.2 // for each metre of cars in a lane

bool nf_connector_is_open(const TrafficContext *context, uint32_t connector, uint32_t users) {
    const Lane *turn = lane_of(context, connector);
    if (!(turn->users & users)) return false;
    if (context->traffic->closed_lanes == 0) return true;
    uint8_t excused = lane_state(context, turn->from)->closed & CLOSED_FOR_WORKS;
    return !(lane_state(context, turn->to)->closed & ~excused) && !lane_state(context, connector)->closed;
}

static double cost_of(const TrafficContext *context, const Lane *connector, uint32_t users) {
    const Lane *to = lane_of(context, connector->to);
    double queue = lane_state(context, connector->to)->booked / 100.0, fullness = min_of(queue / (to->length + 10), 1);
    double seconds = connector->length / connector->speed + to->length / speed_limit_for(context->network, to, users);
    if (is_footway(connector)) return seconds;
    if (connector->kind == CONNECTOR_SWERVE) seconds += SWERVE;
    if (connector->signal != NONE) seconds += SIGNALLED_TURN;
    if (connector->rule != NFK_RULE_PRIORITY) seconds += MINOR_TURN;
    return seconds + fullness * (QUEUEING * queue + FULL_ROAD * fullness * fullness);
}

static void expand(TrafficContext *context, const RouteSearch *search, HeapEntry from, bool is_first) {
    TrafficScratch *scratch = context->scratch;
    Span lanes = context->network->roads.items[from.index].lanes;
    if (is_first && search->first_needs_room) lanes = (Span){search->car->driver.destination_lane, 1};
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        Span exits = lane_of(context, lane)->exits;
        for (uint32_t i = 0; i < exits.count; i++) {
            uint32_t connector = connector_in(context->network, exits, i),
                     road = road_after(context->network, connector);
            RoadVisit *note = &scratch->roads.items[road];
            if (note->stamp == scratch->search_stamp && note->cost <= from.key) continue; // no turn is free of cost
            if (!nf_connector_is_open(context, connector, search->users)) continue;
            if (is_first && search->first_needs_room &&
                (road == route_at(context, search->car, search->car->leg + 1) ||
                 (!search->takes_full_lane && !nf_has_room(context, search->car, lane_of(context, connector)->to)))) {
                continue;
            }
            double cost = from.key + cost_of(context, lane_of(context, connector), search->users);
            if (context->traffic->closed_lanes && lane_state(context, lane_of(context, connector)->to)->closed)
                cost += WORKS;
            if (context->has_obstructions) cost += nf_obstacle_cost(context, connector);
            if (note->stamp == scratch->search_stamp && note->cost <= cost) continue;
            *note = (RoadVisit){cost, is_first ? NONE : from.index, scratch->search_stamp};
            heap_insert(&scratch->open, (HeapEntry){cost, road}, TIES_BY_INDEX);
        }
    }
}

static void trace_back(TrafficScratch *scratch, uint32_t from, uint32_t end) {
    uint32_t count = 1;
    for (uint32_t road = end; road != NONE; road = scratch->roads.items[road].previous) count++;
    NF_ASSERT(count <= scratch->found.capacity);
    scratch->found.count = count;
    scratch->found.items[0] = from;
    for (uint32_t road = end; road != NONE; road = scratch->roads.items[road].previous)
        scratch->found.items[--count] = road;
}

bool nf_route_search(TrafficContext *context, RouteSearch search) {
    NF_ASSERT(search.from < context->scratch->roads.count);
    NF_ASSERT(!search.first_needs_room || search.car);
    TrafficScratch *scratch = context->scratch;
    if (!search.must_move && (search.from == search.to || search.from == search.also_to)) {
        trace_back(scratch, search.from, NONE);
        return true;
    }
    scratch->search_stamp++;
    scratch->open.count = 0;
    expand(context, &search, (HeapEntry){0, search.from}, true);
    while (scratch->open.count) {
        HeapEntry next = heap_remove(&scratch->open, TIES_BY_INDEX);
        if (next.key > scratch->roads.items[next.index].cost) continue;
        if (next.index == search.to || next.index == search.also_to) {
            trace_back(scratch, search.from, next.index);
            return true;
        }
        expand(context, &search, next, false);
    }
    return false;
}

bool nf_route_spend_search(TrafficContext *context) {
    if (context->searches_left == 0) return false;
    context->searches_left--;
    return true;
}

// The claimed roads before the destination lane stay in the route, since a signal may yet take those claims back.
void nf_route_adopt(TrafficContext *context, Vehicle *vehicle) {
    NF_ASSERT(vehicle->type <= NFK_VEHICLE_PEDESTRIAN && context->scratch->found.count > 0);
    uint32_t before[MAX_CLAIMS], count = 0;
    const Claim *claim = vehicle->type == NFK_VEHICLE_CAR ? claim_at(context, vehicle->claims) : NULL;
    for (; claim && count < MAX_CLAIMS; claim = claim_at(context, claim->next)) {
        before[count++] = lane_of(context, lane_of(context, claim->lane)->from)->road;
    }
    const Indices *found = &context->scratch->found;
    vehicle->route = nf_route_pool_append(context, before, count);
    vehicle->route.count += nf_route_pool_append(context, found->items, found->count).count;
    vehicle->leg = count;
    vehicle->orders.roads_beyond = 0;
    vehicle->has_failed = false;
    if (vehicle->driver.destination_lane != NONE) nf_choose_lane_and_exit(context, vehicle);
}

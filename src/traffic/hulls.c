// Finding the vehicles near a place, through the lanes that run there. It needs no index, so it costs nothing in a step
// in which nobody asks.
#include "entity/hull.h"
#include "traffic/drive/drive.h"

// Metres.
#define STRIDE 32.0   // of a segment that is looked along at a time
#define OFF_LANE 6.0  // how far from its lane's middle a car may reach, as it changes lane or passes
#define REMEMBERED 32 // lanes

typedef struct {
    TrafficContext context;
    Vec2 from, to;
    double reach, seconds;
    HullVisit *visit;
    void *argument;
    uint32_t seen[REMEMBERED], seen_count;
} HullScan;

static bool is_near(const HullScan *scan, const Vehicle *vehicle, Vec3 point, double radius) {
    radius += vehicle->speed * scan->seconds;
    Vec2 away = sub(ground_of(point), mix(scan->from, scan->to, nearest_share(ground_of(point), scan->from, scan->to)));
    return dot(away, away) <= (scan->reach + radius) * (scan->reach + radius);
}

static void visit_vehicle(const HullScan *scan, const Vehicle *vehicle) {
    for (uint32_t part = 0; part <= wagon_count(vehicle); part++) {
        VehiclePose pose = nf_vehicle_pose(&scan->context, vehicle, part, 0);
        if (!is_near(scan, vehicle, pose.position, (pose.length + vehicle->width) / 2)) continue;
        double speed = vehicle->type == NFK_VEHICLE_TRAIN && vehicle->returning ? -vehicle->speed : vehicle->speed;
        Hull hull = {pose.position,
                     pose.facing,
                     scale(pose.facing, speed),
                     pose.length / 2,
                     vehicle->width / 2,
                     hull_height(vehicle),
                     id_of(vehicle),
                     vehicle->type == NFK_VEHICLE_CAR && vehicle->stage != STAGE_HOSTED};
        scan->visit(scan->argument, &hull);
    }
}

static void visit_car(const HullScan *scan, const Vehicle *car) {
    Vec3 front = nf_lane_point(scan->context.network, lane_of(&scan->context, car->lane), car->at);
    if (is_near(scan, car, front, car->length + OFF_LANE)) visit_vehicle(scan, car);
}

static void visit_entered(const HullScan *scan, uint32_t connector) {
    const TrafficContext *context = &scan->context;
    for (const Claim *claim = claim_at(context, lane_state(context, connector)->claims); claim;
         claim = claim_at(context, claim->next_on_lane)) {
        const Vehicle *holder = vehicle_at(context, claim->slot);
        if (holder->type == NFK_VEHICLE_CAR && (scan->seconds > 0 || progress_of(context, claim) > 0))
            visit_car(scan, holder);
    }
}

static void visit_lane(void *argument, uint32_t index) {
    HullScan *scan = argument;
    const TrafficContext *context = &scan->context;
    const LaneState *state = lane_state(context, index);
    if (state->first == NONE && state->claims == NONE && state->tails == 0) return;
    for (uint32_t i = 0; i < scan->seen_count && i < REMEMBERED; i++) {
        if (scan->seen[i] == index) return;
    }
    scan->seen[scan->seen_count++ % REMEMBERED] = index;
    for (uint32_t node = state->first; node != NONE; node = neighbours_of(context, node)->behind)
        visit_car(scan, node_car(context, node));
    visit_entered(scan, index);
    Span exits = lane_of(context, index)->exits;
    for (uint32_t i = 0; state->tails && i < exits.count; i++)
        visit_entered(scan, connector_in(context->network, exits, i));
}

void nf_traffic_visit_hulls(const TrafficContext *context, HullSearch search, HullVisit *visit, void *argument) {
    HullScan scan = {*context, ground_of(search.from), ground_of(search.to), search.reach, search.seconds, visit,
                     argument, .seen_count = 0};
    const Traffic *traffic = scan.context.traffic;
    double metres = ground_distance(search.from, search.to);
    uint32_t strides = (uint32_t)min_of(metres / STRIDE, 1e4) + 1;
    for (uint32_t i = 0; i < strides; i++) {
        nf_cells_visit(scan.context.network, mix3(search.from, search.to, (i + 0.5) / strides),
                       metres / strides / 2 + search.reach + OFF_LANE, visit_lane, &scan);
    }
    for (uint32_t i = 0; i < traffic->free_poses.count; i++) {
        const Vehicle *vehicle = vehicle_at(&scan.context, traffic->free_pose_slots.items[i]);
        if (vehicle->type != NFK_VEHICLE_PLANE &&
            is_near(&scan, vehicle, traffic->free_poses.items[i].position, vehicle->length + vehicle->width))
            visit_vehicle(&scan, vehicle);
    }
    for (uint32_t i = 0; i < traffic->trains.count; i++) {
        const Vehicle *train = vehicle_at(&scan.context, traffic->trains.items[i]);
        if (is_near(&scan, train, nf_track_point(&scan.context, train, train->at),
                    nf_train_length(&scan.context, train) + train->width))
            visit_vehicle(&scan, train);
    }
}

void nf_visit_hulls(const nfk_world *world, HullSearch search, HullVisit *visit, void *argument) {
    TrafficContext context = nf_traffic_context(world);
    nf_traffic_visit_hulls(&context, search, visit, argument);
}

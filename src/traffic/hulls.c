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
    double reach;
    HullVisit *visit;
    void *argument;
    uint32_t seen[REMEMBERED], seen_count;
} HullSearch;

static bool is_near(const HullSearch *search, Vec3 point, double radius) {
    Vec2 away =
        sub(ground_of(point), mix(search->from, search->to, nearest_share(ground_of(point), search->from, search->to)));
    return dot(away, away) <= (search->reach + radius) * (search->reach + radius);
}

static void visit_vehicle(const HullSearch *search, const Vehicle *vehicle) {
    for (uint32_t part = 0; part <= wagon_count(vehicle); part++) {
        VehiclePose pose = nf_vehicle_pose(&search->context, vehicle, part, 0);
        if (!is_near(search, pose.position, (pose.length + vehicle->width) / 2)) continue;
        double speed = vehicle->type == NFK_VEHICLE_TRAIN && vehicle->returning ? -vehicle->speed : vehicle->speed;
        Hull hull = {pose.position,      pose.facing,   scale(pose.facing, speed), pose.length / 2, vehicle->width / 2,
                     height_of(vehicle), id_of(vehicle)};
        search->visit(search->argument, &hull);
    }
}

static void visit_car(const HullSearch *search, const Vehicle *car) {
    Vec3 front = nf_lane_point(search->context.network, lane_of(&search->context, car->lane), car->at);
    if (is_near(search, front, car->length + OFF_LANE)) visit_vehicle(search, car);
}

static void visit_entered(const HullSearch *search, uint32_t connector) {
    const TrafficContext *context = &search->context;
    for (const Claim *claim = claim_at(context, lane_state(context, connector)->claims); claim;
         claim = claim_at(context, claim->next_on_lane)) {
        const Vehicle *holder = vehicle_at(context, claim->slot);
        if (holder->type == NFK_VEHICLE_CAR && progress_of(context, claim) > 0) visit_car(search, holder);
    }
}

static void visit_lane(void *argument, uint32_t index) {
    HullSearch *search = argument;
    const TrafficContext *context = &search->context;
    const LaneState *state = lane_state(context, index);
    if (state->first == NONE && state->claims == NONE && state->tails == 0) return;
    for (uint32_t i = 0; i < search->seen_count && i < REMEMBERED; i++) {
        if (search->seen[i] == index) return;
    }
    search->seen[search->seen_count++ % REMEMBERED] = index;
    for (uint32_t node = state->first; node != NONE; node = neighbours_of(context, node)->behind)
        visit_car(search, node_car(context, node));
    visit_entered(search, index);
    Span exits = lane_of(context, index)->exits;
    for (uint32_t i = 0; state->tails && i < exits.count; i++)
        visit_entered(search, connector_in(context->network, exits, i));
}

void nf_traffic_visit_hulls(const TrafficContext *context, Vec3 from, Vec3 to, double reach, HullVisit *visit,
                            void *argument) {
    HullSearch search = {*context, ground_of(from), ground_of(to), reach, visit, argument, .seen_count = 0};
    const Traffic *traffic = search.context.traffic;
    double metres = ground_distance(from, to);
    uint32_t strides = (uint32_t)min_of(metres / STRIDE, 1e4) + 1;
    for (uint32_t i = 0; i < strides; i++) {
        nf_cells_visit(search.context.network, mix3(from, to, (i + 0.5) / strides),
                       metres / strides / 2 + reach + OFF_LANE, visit_lane, &search);
    }
    for (uint32_t i = 0; i < traffic->free_poses.count; i++) {
        const Vehicle *vehicle = vehicle_at(&search.context, traffic->free_pose_slots.items[i]);
        if (vehicle->type != NFK_VEHICLE_PLANE &&
            is_near(&search, traffic->free_poses.items[i].position, vehicle->length + vehicle->width))
            visit_vehicle(&search, vehicle);
    }
    for (uint32_t i = 0; i < traffic->trains.count; i++) {
        const Vehicle *train = vehicle_at(&search.context, traffic->trains.items[i]);
        if (is_near(&search, nf_track_point(&search.context, train, train->at),
                    nf_train_length(&search.context, train) + train->width))
            visit_vehicle(&search, train);
    }
}

void nf_visit_hulls(const nfk_world *world, Vec3 from, Vec3 to, double reach, HullVisit *visit, void *argument) {
    TrafficContext context = nf_traffic_context(world);
    nf_traffic_visit_hulls(&context, from, to, reach, visit, argument);
}

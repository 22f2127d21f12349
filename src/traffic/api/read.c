// The API for finding vehicles and asking where they are and why they wait.
#include <string.h>

#include "traffic/api/checks.h"

uint32_t nfk_vehicle_list(const nfk_world *world, nfk_vehicle *vehicles, uint32_t capacity) {
    if (!world) return 0;
    TrafficContext context = nf_traffic_context(world);
    const Indices *present = &context.traffic->present;
    for (uint32_t i = 0; vehicles && i < present->count && i < capacity; i++) {
        vehicles[i].id = id_of(vehicle_at(&context, present->items[i]));
    }
    return present->count;
}

nfk_vehicle nfk_vehicle_find(const nfk_world *world, const char *name) {
    uint32_t slot = world ? nf_entity_find(nf_entities_of(world), ENTITY_VEHICLE, name) : NONE;
    return (nfk_vehicle){slot == NONE ? 0 : entity_id(nf_entities_of(world), ENTITY_VEHICLE, slot)};
}

// Null unless the vehicle has left the world since the last call that stepped began.
static const FormerVehicle *find_former(const PublishedEvents *published, nfk_vehicle vehicle) {
    for (uint32_t i = 0; i < published->vehicles.count; i++) {
        if (published->vehicles.items[i].id == vehicle.id) return &published->vehicles.items[i];
    }
    return NULL;
}

const char *nfk_vehicle_name(const nfk_world *world, nfk_vehicle vehicle) {
    if (!world) return "";
    uint32_t slot = entity_slot(nf_entities_of(world), ENTITY_VEHICLE, vehicle.id);
    if (slot != NONE) return entity_name(nf_entities_of(world), ENTITY_VEHICLE, slot);
    const PublishedEvents *published = nf_published_events_of(world);
    const FormerVehicle *former = find_former(published, vehicle);
    return former ? &published->texts.items[former->name] : "";
}

bool nf_vehicle_position(const nfk_world *world, uint32_t slot, Vec3 *position) {
    TrafficContext context = nf_traffic_context(world);
    const Vehicle *vehicle = vehicle_at(&context, slot);
    if (vehicle->stage == STAGE_WAITING) return false;
    *position = nf_vehicle_pose(&context, vehicle, 0, 0).position;
    return true;
}

// Seconds by which a pose lags behind the end of the last step.
static double pose_lag(const nfk_world *world, const TrafficContext *context, bool smooth) {
    return smooth ? (1 - nf_step_share(world)) * context->step.seconds : 0;
}

static nfk_vehicle_pose pose_out(Frame frame, const Vehicle *vehicle, VehiclePose pose) {
    return (nfk_vehicle_pose){
        .position = point_out(frame, pose.position),
        .facing = direction_out(frame, at_height(pose.facing, 0)),
        .speed = length_out(frame, vehicle->speed),
        .pitch = pose.pitch,
        .roll = pose.roll,
        .steering = pose.steering,
        .length = length_out(frame, pose.length),
        .width = length_out(frame, vehicle->width),
        .lights = pose.lights,
    };
}

static nfk_status get_poses(nfk_world *world, const nfk_vehicle *vehicles, uint32_t count, nfk_vehicle_pose *poses,
                            uint32_t stride, bool smooth) {
    REQUIRE_WORLD(world);
    if (count == 0) return NFK_OK;
    REQUIRE_GIVEN(nf_error_of(world), vehicles);
    REQUIRE_GIVEN(nf_error_of(world), poses);
    TRY(CHECK_STRIDE(nf_error_of(world), poses, stride));
    TrafficContext context = nf_traffic_context(world);
    double ago = pose_lag(world, &context, smooth);
    for (uint32_t i = 0; i < count; i++) {
        Vehicle *vehicle = vehicle_by_id(&context, vehicles[i].id);
        if (!vehicle) return nf_refuse_vehicle(world, vehicles[i]);
        if (vehicle->stage == STAGE_WAITING)
            return FAIL(nf_error_of(world), NFK_NOT_FOUND, "vehicle %u has not departed", vehicles[i].id);
        poses[i] = pose_out(nf_frame_of(world), vehicle, nf_vehicle_pose(&context, vehicle, 0, ago));
    }
    return NFK_OK;
}

nfk_status nfk_vehicle_get_poses(nfk_world *world, const nfk_vehicle *vehicles, uint32_t count, nfk_vehicle_pose *poses,
                                 uint32_t stride) {
    return get_poses(world, vehicles, count, poses, stride, false);
}

nfk_status nfk_vehicle_get_smooth_poses(nfk_world *world, const nfk_vehicle *vehicles, uint32_t count,
                                        nfk_vehicle_pose *poses, uint32_t stride) {
    return get_poses(world, vehicles, count, poses, stride, true);
}

nfk_status nfk_vehicle_get_wagons(nfk_world *world, nfk_vehicle train, uint32_t smooth, nfk_vehicle_pose *poses,
                                  uint32_t capacity, uint32_t stride) {
    Vehicle *vehicle;
    TRY(nf_take_vehicle(world, train, &vehicle));
    if (capacity) REQUIRE_GIVEN(nf_error_of(world), poses);
    TRY(CHECK_STRIDE(nf_error_of(world), poses, stride));
    TrafficContext context = nf_traffic_context(world);
    double ago = pose_lag(world, &context, smooth);
    for (uint32_t i = 0; i < wagon_count(vehicle) && i < capacity; i++) {
        poses[i] = pose_out(nf_frame_of(world), vehicle, nf_vehicle_pose(&context, vehicle, i + 1, ago));
    }
    return NFK_OK;
}

static const char *road_under(const TrafficContext *context, const Vehicle *vehicle) {
    if (vehicle->type != NFK_VEHICLE_CAR || vehicle->stage == STAGE_HOSTED) return "";
    if (has_lost_start(vehicle) || (vehicle->lane == NONE && vehicle->stage == STAGE_PARKED)) return "";
    if (vehicle->lane == NONE) return road_name(context->network, route_at(context, vehicle, 0));
    const Lane *lane = lane_of(context, vehicle->lane);
    return road_name(context->network, is_connector(lane) ? lane_of(context, lane->from)->road : lane->road);
}

nfk_vehicle_info nf_vehicle_info(const TrafficContext *context, const Vehicle *vehicle) {
    return (nfk_vehicle_info){
        .type = vehicle->type,
        .wait = vehicle->wait,
        .for_vehicle.id = vehicle->blocker_is_agent ? 0 : vehicle->blocker,
        .for_agent.id = vehicle->blocker_is_agent ? vehicle->blocker : 0,
        .waited = seconds_stood(context, vehicle),
        .user = user_of(context, vehicle),
        .road = road_under(context, vehicle),
        .body = vehicle->body,
        .wagon_count = wagon_count(vehicle),
        .job = vehicle->job,
        .next_checkpoint = vehicle->next,
    };
}

// It also answers for a vehicle that has just left the world, so that a game can name an event's road.
nfk_status nfk_vehicle_get_info(nfk_world *world, nfk_vehicle vehicle, nfk_vehicle_info *info, uint32_t size) {
    REQUIRE_WORLD(world);
    TRY(CHECK_OUTPUT(nf_error_of(world), info, size));
    TrafficContext context = nf_traffic_context(world);
    const Vehicle *found = vehicle_by_id(&context, vehicle.id);
    const FormerVehicle *former = found ? NULL : find_former(context.published, vehicle);
    if (!found && !former) return nf_refuse_vehicle(world, vehicle);
    *info = found ? nf_vehicle_info(&context, found) : former->info;
    return NFK_OK;
}

const char *nfk_vehicle_type_name(uint32_t type) {
    static const char *const names[] = {"car", "pedestrian", "train", "ship", "plane"};
    return type < COUNT_OF(names) ? names[type] : "unknown";
}

const char *nfk_wait_name(uint32_t wait) {
    static const char *const names[] = {"moving",     "following",  "signal",     "giving_way", "stop_sign",
                                        "no_room",    "pedestrian", "train",      "obstacle",   "wrong_lane",
                                        "no_route",   "terminus",   "departure",  "host",       "dead",
                                        "checkpoint", "parked",     "making_way", "turning",    "away"};
    return wait < COUNT_OF(names) ? names[wait] : "unknown";
}

uint32_t nfk_signal_find(const nfk_world *world, const char *name) {
    for (uint32_t signal = 1; name && nfk_signal_name(world, signal); signal++) {
        if (strcmp(nfk_signal_name(world, signal), name) == 0) return signal;
    }
    return 0;
}

const char *nfk_signal_name(const nfk_world *world, uint32_t signal) {
    const Network *network = world ? nf_network_of(world) : NULL;
    if (!network || signal == 0 || signal > network->signals.count) return NULL;
    return &network->texts.items[network->signals.items[signal - 1].name];
}

nfk_status nfk_signal_get(nfk_world *world, uint32_t signal, uint32_t *phase, const char **lights) {
    REQUIRE_WORLD(world);
    if (!nfk_signal_name(world, signal))
        return FAIL(nf_error_of(world), NFK_NOT_FOUND, "there is no signal %u", signal);
    const Network *network = nf_network_of(world);
    uint32_t shown = nf_traffic_context(world).traffic->signals.items[signal - 1].phase;
    if (phase) *phase = shown;
    if (lights)
        *lights = &network->texts
                       .items[network->phases.items[network->signals.items[signal - 1].phases.first + shown].lights];
    return NFK_OK;
}

// The API for making and destroying vehicles.
#include <string.h>

#include "base/tasks.h"
#include "navfolk/agent.h"
#include "traffic/api/definition.h"
#include "traffic/pedestrian/pedestrian.h"
#include "traffic/works/works.h"

void nfk_vehicle_def_init(const nfk_world *world, uint32_t type, nfk_vehicle_def *def, uint32_t size) {
    Frame frame = nf_frame_of(world);
    Vehicle model = nf_default_vehicle(type <= NFK_VEHICLE_PLANE ? type : NFK_VEHICLE_CAR);
    nfk_vehicle_def whole = {
        .type = type,
        .lane_users = model.users,
        .length = length_out(frame, model.length),
        .width = length_out(frame, model.width),
        .speed = length_out(frame, model.top_speed),
        .acceleration = length_out(frame, model.acceleration),
        .braking = length_out(frame, model.braking),
        .gap = length_out(frame, model.gap),
        .tilt = model.tilt,
        .depart_lane = -1,
        .depart_position = -1,
    };
    INIT_DEF(def, size, whole);
}

nfk_status nf_take_trait(nfk_world *world, const char *what, double given, double min, double max, float *trait) {
    Frame frame = nf_frame_of(world);
    TRY(nf_check_range(nf_error_of(world), what, given, length_out(frame, min), length_out(frame, max)));
    *trait = (float)length_in(frame, given);
    return NFK_OK;
}

static nfk_status take_traits(nfk_world *world, const nfk_vehicle_def *def, Vehicle *model) {
    TRY(nf_check_range(nf_error_of(world), "type", def->type, 0, NFK_VEHICLE_PLANE));
    TRY(nf_check_range(nf_error_of(world), "tilt", def->tilt, 0, 1.4));
    TRY(nf_check_range(nf_error_of(world), "depart", def->depart, 0, MAX_SECONDS));
    *model = nf_default_vehicle(def->type);
    model->tilt = (float)def->tilt;
    nfk_vehicle_traits traits = {sizeof traits,     def->lane_users, def->length, def->width,     def->speed,
                                 def->acceleration, def->braking,    def->gap,    def->emergency, def->height};
    return nf_take_vehicle_traits(world, &traits, model);
}

static nfk_status take_start(nfk_world *world, const nfk_vehicle_def *def, Vehicle *model) {
    nfk_error *error = nf_error_of(world);
    bool is_car = def->type == NFK_VEHICLE_CAR;
    if (!def->placed && (def->position.x != 0 || def->position.y != 0 || def->position.z != 0))
        return FAIL(error, NFK_INVALID, "it has a position, so `placed` must be 1");
    if (!def->placed && (def->facing.x != 0 || def->facing.y != 0 || def->facing.z != 0))
        return FAIL(error, NFK_INVALID, "it has a facing, so `placed` must be 1");
    if (def->start_speed != 0 && !is_car && is_on_network(model))
        return FAIL(error, NFK_INVALID, "only a car, a ship or a plane can start at speed");
    TRY(nf_take_length(nf_api(world), "start_speed", def->start_speed, NFK_MAX_SPEED, &model->speed));
    model->speed = min_of(model->speed, model->top_speed);
    return NFK_OK;
}

static nfk_status take_trip(NewVehicle *input) {
    nfk_error *error = nf_error_of(input->world);
    const nfk_vehicle_def *def = &input->def;
    const TrafficContext *context = &input->context;
    TRY(nf_take_roads(input));
    const uint32_t *route = input->route.items;
    Span lanes = context->network->roads.items[route[0]].lanes;
    TRY(nf_check_range(error, "depart_lane", def->depart_lane, -1, lanes.count - 1));
    if (def->depart_position == NFK_BEHIND_LAST) input->model.at = NFK_BEHIND_LAST;
    TRY(nf_check_range(error, "depart_position", def->depart_position, NFK_BEHIND_LAST, INFINITY));
    if (def->depart_position >= 0)
        input->model.at = min_of(length_in(nf_frame_of(input->world), def->depart_position), NFK_MAX_NETWORK_LENGTH);
    if (def->depart_lane < 0) return NFK_OK;
    input->model.lane = lanes.first + (uint32_t)def->depart_lane;
    if (lane_of(context, input->model.lane)->users & input->model.users) return NFK_OK;
    return FAIL(error, NFK_INVALID, "lane %d of road \"%s\" is not for this vehicle", def->depart_lane, def->roads[0]);
}

// A vehicle that is placed in the middle of a two-way road takes the side that leads towards its first checkpoint.
static nfk_status take_place(NewVehicle *input) {
    nfk_error *error = nf_error_of(input->world);
    const Network *network = input->context.network;
    Vehicle *model = &input->model;
    const Indices *anywhere = model->type == NFK_VEHICLE_CAR ? &network->roaming_lanes : &network->roaming_pavements;
    uint32_t lane = anywhere->count ? anywhere->items[0] : NONE;
    if (input->def.placed) {
        LaneSearch near = {.users = model->users, .reach = LANE_REACH, .min_length = model->length + 1};
        TRY(nf_take_road_point(nf_api(input->world), "the position", input->def.position, &near.point));
        TRY(nf_take_facing(nf_api(input->world), input->def.facing, &near.facing));
        Vec3 given = near.point;
        if (input->points.count && model->job != NFK_JOB_PURSUE) {
            Vec2 kerbward =
                scale(right_of(heading(given, input->points.items[0].at)), network->left_hand ? -0.01 : 0.01);
            near.point = moved(given, kerbward);
        }
        lane = model->lane = nf_lane_nearest(network, near);
        if (lane == NONE)
            return FAIL(error, NFK_OFF_MESH, "the position is more than %d m from any lane that it may use",
                        LANE_REACH);
        model->at = nf_lane_project(network, lane_at(network, lane), given).along +
                    (model->type == NFK_VEHICLE_CAR ? model->length / 2 : 0);
    }
    if (lane == NONE) {
        return FAIL(error, NFK_NOT_FOUND, "the network has no %s on which one can keep going",
                    model->type == NFK_VEHICLE_CAR ? "roads" : "pavements");
    }
    return ARRAY_PUSH(input->context.step.memory, &input->route, lane_at(network, lane)->road) ? NFK_OK
                                                                                               : FAIL_NO_MEMORY(error);
}

static nfk_status take_track(NewVehicle *input) {
    nfk_error *error = nf_error_of(input->world);
    const nfk_vehicle_def *def = &input->def;
    const Memory *memory = input->context.step.memory;
    TRY(nf_check_range(error, "wagon_count", def->wagon_count, 0, NFK_MAX_WAGONS));
    TrackPlan plan = {input->points.items, input->points.count, .length = input->model.length};
    for (uint32_t i = 0; i < def->wagon_count; i++) {
        float length = 0;
        TRY(nf_take_trait(input->world, "a wagon's length", def->wagon_lengths ? def->wagon_lengths[i] : def->length, 1,
                          NFK_MAX_VEHICLE_SIZE, &length));
        if (!ARRAY_PUSH(memory, &input->train_measures, (uint32_t)floor(100.0 * length + 0.5)))
            return FAIL_NO_MEMORY(error);
        plan.length += length + input->model.gap;
    }
    nfk_status status = nf_track_plan(&input->context, &plan);
    input->route.raw = plan.lanes.raw;
    if (status == NFK_OK && !ARRAY_APPEND(memory, &input->train_measures, plan.marks.items, plan.marks.count))
        status = NFK_NO_MEMORY;
    if (status == NFK_OK) input->model.at = plan.marks.items[0] / 100.0;
    ARRAY_FREE(memory, &plan.marks);
    switch (status) {
    case NFK_OK: return NFK_OK;
    case NFK_NO_MEMORY: return FAIL_NO_MEMORY(error);
    case NFK_BLOCKED:
        return FAIL(error, status, "the train is %.0f m long, and the track behind its first checkpoint is shorter",
                    plan.length);
    default: return FAIL(error, status, "no track leads on to checkpoint %u without reversing", plan.failed);
    }
}

static nfk_status take_way(NewVehicle *input) {
    if (!is_on_network(&input->model)) return NFK_OK;
    if (input->model.type == NFK_VEHICLE_TRAIN) return take_track(input);
    return is_trip(&input->model) ? take_trip(input) : take_place(input);
}

static nfk_status give_body(NewVehicle *input) {
    nfk_world *world = input->world;
    if (!input->context.network->has_room_for_bodies) return NFK_OK;
    nfk_agent_def def = nfk_agent_defaults(world);
    def.mover = NFK_MOVER_PLAYER;
    def.speed = nfk_vehicle_defaults(world, NFK_VEHICLE_PEDESTRIAN).speed; // the same for all, so that they share it
    def.name = input->name;
    def.user = input->def.user;
    def.radius = input->def.width / 2;
    return nfk_agent_create(world, &def, &input->model.body);
}

static void place_pedestrian(TrafficContext *context, Vehicle *pedestrian) {
    const Indices *roaming_pavements = &context->network->roaming_pavements;
    uint32_t lane = pedestrian->lane != NONE
                        ? pedestrian->lane
                        : roaming_pavements->items[random_below(context->step.random, roaming_pavements->count)];
    context->traffic->route_pool.items[pedestrian->route.first] = lane_of(context, lane)->road;
    nf_pedestrian_enter(context, pedestrian, lane,
                        pedestrian->at >= 0 ? pedestrian->at
                                            : lane_of(context, lane)->length * random_share(context->step.random));
    if (!pedestrian->body.id || is_away(pedestrian)) return;
    VehiclePose pose = nf_vehicle_pose(context, pedestrian, 0, 0);
    Body *body = &context->step.entities->bodies.items[slot_of(context->step.entities, pedestrian->body)];
    body->pose = (Pose){pose.position, pose.facing};
}

static void put_in_world(TrafficContext *context, Vehicle *vehicle, double depart) {
    if (vehicle->type == NFK_VEHICLE_CAR) {
        bool is_now = depart <= context->time && !is_trip(vehicle);
        if (!is_now || !nf_car_try_depart(context, vehicle))
            nf_vehicle_await(context, vehicle, max_of(depart, context->time));
    } else if (vehicle->type == NFK_VEHICLE_PEDESTRIAN) {
        place_pedestrian(context, vehicle);
    } else {
        if (!is_on_network(vehicle)) {
            Vec3 start = point_at(context, vehicle, 0);
            nf_free_pose_add(context, vehicle,
                             (FreePose){.position = start, .facing = heading(start, point_at(context, vehicle, 1))});
            vehicle->at = 0;
        }
        nf_vehicle_appear(context, vehicle);
    }
}

static nfk_status admit(NewVehicle *input, nfk_vehicle *handle) {
    TrafficContext *context = &input->context;
    nfk_error *error = nf_error_of(input->world);
    Vehicle *model = &input->model;
    TRY(take_traits(input->world, &input->def, model));
    TRY(take_start(input->world, &input->def, model));
    TRY(nf_take_job(input));
    if (input->def.body.id) TRY(nf_borrow_body(input));
    if (!nf_traffic_reserve_search(context)) return FAIL_NO_MEMORY(error);
    TRY(take_way(input));
    if (!nf_has_free_slot(context))
        return FAIL(error, NFK_LIMIT, "more vehicles than the limit of %d", NFK_MAX_VEHICLES);
    if (!nf_reserve_vehicle(context, input->points.count) ||
        !nf_route_pool_reserve(context, input->route.count + input->train_measures.count)) {
        return FAIL_NO_MEMORY(error);
    }
    model->route = nf_route_pool_append(context, input->route.items, input->route.count);
    model->train_measures = nf_route_pool_append(context, input->train_measures.items, input->train_measures.count);
    if (is_trip(model) && has_checkpoints(model)) nf_route_hold_back(context, model);
    if (model->type == NFK_VEHICLE_TRAIN && nf_train_touches_another(context, model)) {
        return FAIL(error, NFK_BLOCKED, "another train is where this one would start");
    }
    if (model->type == NFK_VEHICLE_TRAIN && nf_train_covers_used_crossing(context, model)) {
        return FAIL(error, NFK_BLOCKED, "a level crossing is in use where this train would start");
    }
    if (model->type == NFK_VEHICLE_TRAIN) TRY(nf_works_check_track(input->world, context, model));
    if (model->type == NFK_VEHICLE_PEDESTRIAN && !model->body.id) TRY(give_body(input));
    Vehicle *vehicle = nf_vehicle_add(context, model, input->name, input->def.user, input->points.items);
    put_in_world(context, vehicle, input->def.depart);
    if (handle) handle->id = id_of(vehicle);
    return is_away(vehicle) ? nfk_pedestrian_return(input->world, (nfk_vehicle){id_of(vehicle)}) : NFK_OK;
}

nfk_status nfk_vehicle_create(nfk_world *world, const nfk_vehicle_def *def, nfk_vehicle *vehicle) {
    if (vehicle) *vehicle = (nfk_vehicle){0};
    REQUIRE_WORLD(world);
    NewVehicle input = {world, nf_traffic_context(world), .def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR)};
    TRY(TAKE_DEF(nf_error_of(world), def, &input.def));
    const char *name = input.def.name ? input.def.name : "";
    TRY(nf_check_name(nf_error_of(world), "the name", name));
    memcpy(input.name, name, strlen(name) + 1);
    fenv_t hosts = enter_standard_math();
    nfk_status status = admit(&input, vehicle);
    leave_standard_math(&hosts);
    nf_new_vehicle_free(&input);
    return status;
}

nfk_status nfk_vehicle_destroy(nfk_world *world, nfk_vehicle vehicle) {
    Vehicle *found;
    TRY(nf_take_vehicle(world, vehicle, &found));
    TrafficContext context = nf_traffic_context(world);
    Traffic *traffic = context.traffic;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < traffic->waiting.count; i++) {
        if (traffic->waiting.items[i].slot != found->slot) traffic->waiting.items[kept++] = traffic->waiting.items[i];
    }
    traffic->waiting.count = kept;
    nfk_agent body = slot_of(context.step.entities, found->body) == NONE ? (nfk_agent){0} : found->body;
    if (body.id && found->stroll.is_body_borrowed) {
        // An agent that has walked beyond the navmesh stays a player, for the game to put elsewhere.
        if (!is_away(found)) (void)nf_set_mover(world, body, found->stroll.mover);
        body.id = 0;
    }
    nf_vehicle_retire(&context, found);
    nf_free_gone(&context);
    return body.id ? nfk_agent_destroy(world, body) : NFK_OK;
}

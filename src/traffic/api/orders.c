// The API that gives a vehicle a new job in play.
#include "base/tasks.h"
#include "traffic/api/definition.h"
#include "traffic/works/works.h"

// A car that follows one out of the world may already have its claim, and no car may wait in front of a claim.
static bool can_stay(const TrafficContext *context, const Vehicle *car) {
    if (!is_driving_car(car) || !car->driver.finishing) return true;
    if (car->lane != car->driver.destination_lane ||
        stopping_distance(car->speed, max_of(HARD_BRAKING, car->braking)) > nf_to_stop_line(context, car))
        return false;
    for (uint32_t node = car->driver.nodes[0].behind; node != NONE; node = neighbours_of(context, node)->behind) {
        if (node % 2 == 0 && node_car(context, node)->driver.destination_lane != car->lane) return false;
    }
    return true;
}

// Turns the given roads into the car's whole route: the legs that it has begun, and then the rest.
static nfk_status join_route(NewVehicle *input, const Vehicle *car) {
    const TrafficContext *context = &input->context;
    const Indices *given = &input->route;
    uint32_t own = route_at(context, car, car->leg), next = given->count - 1;
    if (input->def.job == NFK_JOB_ROUTE) {
        for (next = 0; next < given->count && given->items[next] != own;) next++;
        if (next++ == given->count) {
            return FAIL(nf_error_of(input->world), NFK_UNREACHABLE,
                        "the route does not include road \"%s\", which the car is on",
                        road_name(context->network, own));
        }
    }
    Indices whole = {0};
    bool has_room = ARRAY_APPEND(context->step.memory, &whole, &context->traffic->route_pool.items[car->route.first],
                                 car->leg + 1) &&
                    ARRAY_APPEND(context->step.memory, &whole, given->items + next, given->count - next);
    ARRAY_FREE(context->step.memory, &input->route);
    input->route = whole;
    return has_room ? NFK_OK : FAIL_NO_MEMORY(nf_error_of(input->world));
}

static void adopt_points(NewVehicle *input, Vehicle *vehicle) {
    Traffic *traffic = input->context.traffic;
    vehicle->points = (Span){traffic->point_pool.count, input->points.count};
    ARRAY_APPEND(input->context.step.memory, &traffic->point_pool, input->points.items, input->points.count);
    if (vehicle->wait == NFK_WAIT_PARKED || vehicle->wait == NFK_WAIT_CHECKPOINT) {
        vehicle->steps_stood = 0;
        set_wait(vehicle, NFK_WAIT_NONE, 0);
    }
    vehicle->orders.leave_at = 0;
    vehicle->driver.goal_at = -1;
}

// A car that is no trip starts anywhere, unless it has a lane.
static void keep_start_of_trip(const TrafficContext *context, Vehicle *car) {
    if (car->stage != STAGE_WAITING || !is_trip(car)) return;
    Span lanes = context->network->roads.items[route_at(context, car, 0)].lanes;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count && car->lane == NONE; lane++) {
        if (lane_of(context, lane)->users & car->users) car->lane = lane;
    }
}

static nfk_status order_on_lanes(NewVehicle *input, Vehicle *vehicle) {
    TrafficContext *context = &input->context;
    nfk_error *error = nf_error_of(input->world);
    const Vehicle *model = &input->model;
    if (model->orders.quarry == id_of(vehicle) && !model->orders.quarry_is_agent)
        return FAIL(error, NFK_INVALID, "a car cannot pursue itself");
    if (has_lost_start(vehicle))
        return FAIL(error, NFK_OFF_MESH, "the road on which the car was to start has been removed");
    if (!can_stay(context, vehicle)) return FAIL(error, NFK_BLOCKED, "the car is leaving the world, and cannot stop");
    if (is_trip(model)) {
        TRY(nf_take_roads(input));
        TRY(join_route(input, vehicle));
    }
    if (!nf_route_pool_reserve(context, input->route.count) || !nf_point_pool_reserve(context, input->points.count))
        return FAIL_NO_MEMORY(error);
    if (is_trip(model)) vehicle->route = nf_route_pool_append(context, input->route.items, input->route.count);
    if (is_driving_car(vehicle)) nf_set_destination_lane(context, vehicle, vehicle->driver.destination_lane, false);
    if (!is_trip(model)) keep_start_of_trip(context, vehicle);
    adopt_points(input, vehicle);
    vehicle->job = model->job;
    vehicle->next = 0;
    vehicle->returning = vehicle->has_failed = vehicle->orders.has_caught_up = vehicle->is_ambient = false;
    vehicle->orders.last_road = NONE;
    vehicle->orders.quarry = model->orders.quarry;
    vehicle->orders.quarry_is_agent = model->orders.quarry_is_agent;
    nf_route_hold_back(context, vehicle);
    return NFK_OK;
}

// The train heads for the first checkpoint that it can stop for. One at rest turns back if they are all behind it.
static nfk_status aim_train(NewVehicle *input, const Vehicle *train, const Indices *marks, double braking) {
    Vehicle *model = &input->model;
    for (int turns = 0; turns <= (train->speed < STANDING); turns++) {
        model->returning = train->returning != (turns == 1);
        for (uint32_t i = 0; i < marks->count; i++) {
            model->next = model->returning ? marks->count - 1 - i : i;
            double ahead = (marks->items[model->next] / 100.0 - train->at) * (model->returning ? -1 : 1);
            if (ahead >= braking) return NFK_OK;
        }
    }
    return FAIL(nf_error_of(input->world), NFK_BLOCKED, "the train cannot stop for any of its new checkpoints");
}

static nfk_status order_train(NewVehicle *input, Vehicle *train, TrackPlan *plan) {
    TrafficContext *context = &input->context;
    nfk_error *error = nf_error_of(input->world);
    double braking = stopping_distance(train->speed, train->braking);
    plan->length = train->at + (train->returning ? 0 : braking);
    nfk_status status = nf_traffic_reserve_search(context) ? nf_track_replan(context, train, plan) : NFK_NO_MEMORY;
    if (status == NFK_NO_MEMORY) return FAIL_NO_MEMORY(error);
    if (status != NFK_OK)
        return FAIL(error, status, "no track leads on to checkpoint %u without reversing", plan->failed);
    TRY(aim_train(input, train, &plan->marks, braking));
    uint32_t wagons = wagon_count(train);
    if (!nf_route_pool_reserve(context, plan->lanes.count + wagons + plan->count) ||
        !nf_point_pool_reserve(context, plan->count))
        return FAIL_NO_MEMORY(error);
    Vehicle ordered = *train;
    ordered.points.count = plan->count;
    ordered.route = nf_route_pool_append(context, plan->lanes.items, plan->lanes.count);
    ordered.train_measures =
        nf_route_pool_append(context, &context->traffic->route_pool.items[train->train_measures.first], wagons);
    ordered.train_measures.count += nf_route_pool_append(context, plan->marks.items, plan->count).count;
    TRY(nf_works_check_track(input->world, context, &ordered));
    *train = ordered;
    adopt_points(input, train);
    train->next = input->model.next;
    train->returning = input->model.returning;
    nf_train_drop_stray_claims(context, train);
    return NFK_OK;
}

static nfk_status give_job(NewVehicle *input, Vehicle *vehicle) {
    if (!is_on_network(vehicle))
        return FAIL(nf_error_of(input->world), NFK_INVALID, "a ship or a plane keeps to its trajectory");
    input->model = nf_default_vehicle(vehicle->type);
    input->model.users = vehicle->users;
    TRY(nf_take_job(input));
    if (vehicle->type != NFK_VEHICLE_TRAIN) return order_on_lanes(input, vehicle);
    TrackPlan plan = {input->points.items, input->points.count, .length = 0};
    nfk_status status = order_train(input, vehicle, &plan);
    ARRAY_FREE(input->context.step.memory, &plan.lanes);
    ARRAY_FREE(input->context.step.memory, &plan.marks);
    return status;
}

nfk_status nfk_vehicle_set_job(nfk_world *world, nfk_vehicle vehicle, const nfk_vehicle_def *def) {
    Vehicle *found;
    TRY(nf_take_vehicle(world, vehicle, &found));
    NewVehicle input = {world, nf_traffic_context(world), .def = nfk_vehicle_defaults(world, found->type)};
    TRY(TAKE_DEF(nf_error_of(world), def, &input.def));
    fenv_t hosts = enter_standard_math();
    nfk_status status = give_job(&input, found);
    leave_standard_math(&hosts);
    nf_new_vehicle_free(&input);
    note_moves(input.context.step.entities, ENTITY_VEHICLE); // a train's pose follows its track
    return status;
}

nfk_status nfk_vehicle_go_to(nfk_world *world, nfk_vehicle vehicle, nfk_vec3 goal) {
    nfk_vehicle_def def = {.size = sizeof def, .job = NFK_JOB_GOAL, .points = &goal, .point_count = 1};
    return nfk_vehicle_set_job(world, vehicle, &def);
}

nfk_status nfk_vehicle_pursue(nfk_world *world, nfk_vehicle car, nfk_vehicle quarry) {
    nfk_vehicle_def def = {.size = sizeof def, .job = NFK_JOB_PURSUE, .quarry = quarry};
    return nfk_vehicle_set_job(world, car, &def);
}

nfk_status nfk_vehicle_pursue_agent(nfk_world *world, nfk_vehicle car, nfk_agent quarry) {
    nfk_vehicle_def def = {.size = sizeof def, .job = NFK_JOB_PURSUE, .quarry_agent = quarry};
    return nfk_vehicle_set_job(world, car, &def);
}

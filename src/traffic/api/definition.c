#include "traffic/api/definition.h"

#include <stdio.h>

#define MIN_LEG 1.0 // metres between checkpoints

// These fields are set in pairs. If a game forgot the second of a pair, the first would be silently ignored.
static nfk_status check_nothing_is_ignored(nfk_error *error, const nfk_vehicle_def *def, const Vehicle *model) {
    bool pursues = def->job == NFK_JOB_PURSUE;
    if (def->point_count > 0 && model->type < NFK_VEHICLE_TRAIN && (def->job == NFK_JOB_ROAM || pursues))
        return FAIL(error, NFK_INVALID,
                    "it has points, so its job must be NFK_JOB_SHUTTLE or NFK_JOB_CIRCUIT, or a goal or a trip");
    if (def->road_count > 0 && !is_trip(model))
        return FAIL(error, NFK_INVALID, "it has roads, so it must be a car with NFK_JOB_TRIP or NFK_JOB_ROUTE");
    if ((def->waits || def->wait_until) && (!is_on_network(model) || def->job >= NFK_JOB_GOAL))
        return FAIL(error, NFK_INVALID, "it has waits, so it must be a car, pedestrian or train with checkpoints");
    if ((def->quarry.id != 0) + (def->quarry_agent.id != 0) != pursues)
        return FAIL(error, NFK_INVALID,
                    "NFK_JOB_PURSUE needs either a quarry or a quarry_agent, and no other job has one");
    return NFK_OK;
}

static nfk_status take_point(NewVehicle *input, const char *what, uint32_t index) {
    nfk_error *error = nf_error_of(input->world);
    const nfk_vehicle_def *def = &input->def;
    Checkpoint *point = &input->points.items[index];
    point->wait = def->waits ? def->waits[index] : 0;
    point->until = def->wait_until ? def->wait_until[index] : 0;
    TRY(nf_take_road_point(nf_api(input->world), "a point", def->points[index], &point->at));
    TRY(nf_check_range(error, "a wait", point->wait, 0, MAX_SECONDS));
    TRY(nf_check_range(error, "wait_until", point->until, 0, MAX_SECONDS));
    if (index > 0 && !is_trip(&input->model) && ground_distance(point[-1].at, point->at) < MIN_LEG)
        return FAIL(error, NFK_INVALID, "%ss %u and %u are in the same place", what, index - 1, index);
    LaneSearch near = {.point = point->at, .users = input->model.users, .reach = LANE_REACH};
    if (!is_on_network(&input->model) || nf_lane_nearest(input->context.network, near) != NONE) return NFK_OK;
    if (def->job == NFK_JOB_GOAL)
        return FAIL(error, NFK_OFF_MESH, "the goal is more than %d m from any lane that it may use", LANE_REACH);
    return FAIL(error, NFK_OFF_MESH, "checkpoint %u is more than %d m from any lane that it may use", index,
                LANE_REACH);
}

static nfk_status take_points(NewVehicle *input) {
    nfk_error *error = nf_error_of(input->world);
    const nfk_vehicle_def *def = &input->def;
    const char *what = is_on_network(&input->model) ? "checkpoint" : "trajectory point";
    bool needs_two =
        input->model.type >= NFK_VEHICLE_TRAIN || def->job == NFK_JOB_SHUTTLE || def->job == NFK_JOB_CIRCUIT;
    if (needs_two && def->point_count < 2)
        return FAIL(error, NFK_INVALID, "it needs two %ss at least, not %u", what, def->point_count);
    if (def->job == NFK_JOB_GOAL && def->point_count != 1)
        return FAIL(error, NFK_INVALID, "NFK_JOB_GOAL needs one point, not %u", def->point_count);
    TRY(nf_check_range(error, "the number of points", def->point_count, 0, NFK_MAX_VEHICLE_POINTS));
    if (def->point_count) REQUIRE_GIVEN(error, def->points);
    if (!ARRAY_RESIZE(input->context.step.memory, &input->points, def->point_count)) return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < def->point_count; i++) TRY(take_point(input, what, i));
    return NFK_OK;
}

// A pursuer has one point, which follows its quarry.
static nfk_status take_quarry(NewVehicle *input) {
    const nfk_vehicle_def *def = &input->def;
    Checkpoint goal = {0};
    if (def->quarry_agent.id) {
        uint32_t slot = slot_of(input->context.step.entities, def->quarry_agent);
        if (slot == NONE)
            return FAIL(nf_error_of(input->world), NFK_STALE, "agent %u does not exist any more", def->quarry_agent.id);
        goal.at = input->context.step.entities->bodies.items[slot].pose.position;
    } else {
        Vehicle *quarry;
        TRY(nf_take_vehicle(input->world, def->quarry, &quarry));
        if (is_present(quarry)) goal.at = nf_vehicle_pose(&input->context, quarry, 0, 0).position;
    }
    input->model.orders.quarry = def->quarry.id | def->quarry_agent.id;
    input->model.orders.quarry_is_agent = def->quarry_agent.id != 0;
    return ARRAY_PUSH(input->context.step.memory, &input->points, goal) ? NFK_OK
                                                                        : FAIL_NO_MEMORY(nf_error_of(input->world));
}

nfk_status nf_take_job(NewVehicle *input) {
    nfk_error *error = nf_error_of(input->world);
    Vehicle *model = &input->model;
    uint32_t job = input->def.job;
    TRY(nf_check_range(error, "job", job, 0, NFK_JOB_PURSUE));
    if (job == NFK_JOB_GOAL && model->type > NFK_VEHICLE_PEDESTRIAN)
        return FAIL(error, NFK_INVALID, "only a car or a pedestrian takes a goal; give a train checkpoints");
    if (job > NFK_JOB_CIRCUIT && job != NFK_JOB_GOAL && model->type != NFK_VEHICLE_CAR)
        return FAIL(error, NFK_INVALID, "only a car can make a trip, follow a route or pursue");
    model->job = (uint8_t)job;
    TRY(check_nothing_is_ignored(error, &input->def, model));
    TRY(take_points(input));
    if (job == NFK_JOB_PURSUE) TRY(take_quarry(input));
    model->points.count = input->points.count;
    return NFK_OK;
}

static bool leads_to(const TrafficContext *context, uint32_t from, uint32_t to, uint32_t users) {
    Span lanes = context->network->roads.items[from].lanes;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        if (to == NONE && lane_of(context, lane)->users & users) return true;
        for (uint32_t i = 0; i < lane_of(context, lane)->exits.count; i++) {
            uint32_t connector = connector_in(context->network, lane_of(context, lane)->exits, i);
            if (road_after(context->network, connector) == to && lane_of(context, connector)->users & users)
                return true;
        }
    }
    return false;
}

static nfk_status refuse_road(nfk_error *error, const Network *network, const char *name) {
    char stretch[NFK_MAX_NAME + sizeof "#0"];
    (void)snprintf(stretch, sizeof stretch, "%s#0", name);
    if (nf_road_find(network, stretch) == NONE) return FAIL(error, NFK_NOT_FOUND, "there is no road \"%s\"", name);
    return FAIL(error, NFK_NOT_FOUND, "there is no road \"%s\"; name a stretch of it, such as \"%s\"", name, stretch);
}

nfk_status nf_take_roads(NewVehicle *input) {
    nfk_error *error = nf_error_of(input->world);
    const nfk_vehicle_def *def = &input->def;
    const TrafficContext *context = &input->context;
    TRY(nf_check_range(error, "the number of roads", def->road_count, 1, NFK_MAX_ROUTE_ROADS));
    REQUIRE_GIVEN(error, def->roads);
    if (!ARRAY_RESIZE(context->step.memory, &input->route, def->road_count)) return FAIL_NO_MEMORY(error);
    uint32_t *route = input->route.items;
    for (uint32_t i = 0; i < def->road_count; i++) {
        TRY(nf_check_name(error, "a road's name", def->roads[i]));
        route[i] = nf_road_find(context->network, def->roads[i]);
        if (route[i] == NONE) return refuse_road(error, context->network, def->roads[i]);
        if (!leads_to(context, route[i], NONE, input->model.users)) {
            return FAIL(error, NFK_UNREACHABLE, "road \"%s\" has no lane for this vehicle", def->roads[i]);
        }
        if (def->job == NFK_JOB_ROUTE && i > 0 && !leads_to(context, route[i - 1], route[i], input->model.users)) {
            return FAIL(error, NFK_UNREACHABLE, "road \"%s\" does not lead to \"%s\"", def->roads[i - 1],
                        def->roads[i]);
        }
    }
    return NFK_OK;
}

void nf_new_vehicle_free(NewVehicle *input) {
    ARRAY_FREE(input->context.step.memory, &input->points);
    ARRAY_FREE(input->context.step.memory, &input->route);
    ARRAY_FREE(input->context.step.memory, &input->train_measures);
}

// The durable part of the section TRAF: closed lanes, signals, the density and the vehicles. Loading rebuilds the
// lanes' lists and bookings from the vehicles. Lanes and roads are named by their indices, and 0xffffffff names none.
#include "navfolk/agent.h"
#include "traffic/drive/drive.h"
#include "traffic/packed.h"

#define MAX_DISTANCE 1e12    // metres; an odometer that has run so far still resolves a millimetre
#define MIN_SAVED_TRAIT 1e-3 // metres, or their rate

static void serialise_lane(Archive *archive, const char *name, const TrafficContext *context, uint32_t *lane) {
    nf_named_u32(archive, name, lane, NONE);
    nf_archive_require(archive, *lane == NONE || *lane < context->network->lanes.count);
}

static void serialise_distance(Archive *archive, const char *name, double *metres) {
    nf_named_double(archive, name, metres, -MAX_DISTANCE, MAX_DISTANCE);
}

// Packed: a count, and then whole numbers below `limit`, all of 4 bytes.
static void serialise_numbers(Archive *archive, const char *name, Indices *pool, Span *span, uint32_t limit) {
    if (!begin_packed(archive, name, span, &pool->raw, sizeof *pool->items)) return;
    for (uint32_t i = 0; i < span->count; i++) {
        nf_serialise_u32(archive, &pool->items[span->first + i], UINT32_MAX);
        nf_archive_require(archive, pool->items[span->first + i] < limit);
    }
    nf_end_field(archive);
}

// Packed: a count of 4 bytes, and then x, y and z of each point as doubles. "waits" has two doubles for each: the
// seconds to stand there, and the time until which.
static void serialise_points(Archive *archive, Traffic *traffic, Span *span) {
    if (!begin_packed(archive, "points", span, &traffic->point_pool.raw, sizeof(Checkpoint))) return;
    bool has_stops = false;
    for (uint32_t i = 0; i < span->count; i++) {
        nf_serialise_vec3(archive, &traffic->point_pool.items[span->first + i].at, ROAD_REACH);
        has_stops = has_stops || is_stop(&traffic->point_pool.items[span->first + i]);
    }
    nf_end_field(archive);
    if (!nf_begin_field(archive, "waits", has_stops)) return;
    for (uint32_t i = 0; i < span->count; i++) {
        nf_serialise_double(archive, &traffic->point_pool.items[span->first + i].wait, 0, MAX_SECONDS);
        nf_serialise_double(archive, &traffic->point_pool.items[span->first + i].until, 0, MAX_SECONDS);
    }
    nf_end_field(archive);
}

static void serialise_traits(Archive *archive, Vehicle *vehicle) {
    nf_named_u8(archive, "type", &vehicle->type, NFK_VEHICLE_PLANE);
    nf_named_u8(archive, "job", &vehicle->job, NFK_JOB_PURSUE);
    nf_named_u32(archive, "lane_users", &vehicle->users, UINT32_MAX);
    nf_named_u32(archive, "body", &vehicle->body.id, UINT32_MAX);
    nf_named_float(archive, "length", &vehicle->length, MIN_SAVED_TRAIT, NFK_MAX_SPEED);
    nf_named_float(archive, "width", &vehicle->width, MIN_SAVED_TRAIT, NFK_MAX_SPEED);
    nf_named_float(archive, "top_speed", &vehicle->top_speed, MIN_SAVED_TRAIT, NFK_MAX_SPEED);
    nf_named_float(archive, "acceleration", &vehicle->acceleration, MIN_SAVED_TRAIT, NFK_MAX_SPEED);
    nf_named_float(archive, "braking", &vehicle->braking, MIN_SAVED_TRAIT, NFK_MAX_SPEED);
    nf_named_float(archive, "gap", &vehicle->gap, 0, NFK_MAX_VEHICLE_SIZE);
    nf_named_float(archive, "height", &vehicle->height, 0, NFK_MAX_VEHICLE_SIZE);
    nf_named_float(archive, "tilt", &vehicle->tilt, 0, PI / 2);
}

// Both are in centimetres. They are read one after the other, and so come to lie in one span.
static void serialise_train_measures(Archive *archive, Indices *pool, Vehicle *train) {
    Span measures = is_reading(archive) ? (Span){pool->count, 0} : train->train_measures;
    Span wagons = {measures.first, is_reading(archive) ? 0 : wagon_count(train)};
    Span checkpoints = {measures.first + wagons.count, measures.count - wagons.count};
    serialise_numbers(archive, "wagon_lengths", pool, &wagons, UINT32_MAX);
    serialise_numbers(archive, "points_along_track", pool, &checkpoints, UINT32_MAX);
    if (is_reading(archive) && nf_archive_require(archive, checkpoints.count == train->points.count)) {
        train->train_measures = (Span){measures.first, wagons.count + checkpoints.count};
    }
}

// A route holds roads, or for a train every lane of its track. Driver.goal_at says what "goal_along" means.
static void serialise_job(Archive *archive, const TrafficContext *context, Vehicle *vehicle) {
    Traffic *traffic = context->traffic;
    bool is_train = vehicle->type == NFK_VEHICLE_TRAIN;
    uint32_t route_limit = is_train ? context->network->lanes.count : context->network->roads.count;
    serialise_numbers(archive, "route", &traffic->route_pool, &vehicle->route, route_limit);
    Span beyond = {vehicle->route.first + vehicle->route.count, vehicle->orders.roads_beyond};
    serialise_numbers(archive, "route_beyond_stop", &traffic->route_pool, &beyond, route_limit);
    if (is_reading(archive)) vehicle->orders.roads_beyond = beyond.count;
    serialise_points(archive, traffic, &vehicle->points);
    if (is_train) serialise_train_measures(archive, &traffic->route_pool, vehicle);
    nf_named_u32(archive, "leg", &vehicle->leg, vehicle->route.count ? vehicle->route.count - 1 : 0);
    nf_named_u32(archive, "next_point", &vehicle->next, vehicle->points.count);
    serialise_distance(archive, "goal_along", &vehicle->driver.goal_at);
    nf_named_bool(archive, "returning", &vehicle->returning);
    nf_named_bool(archive, "finishing", &vehicle->driver.finishing);
    nf_named_bool(archive, "of_density", &vehicle->is_ambient);
    nf_archive_require(archive, !is_on_network(vehicle) || vehicle->route.count > 0);
}

static void serialise_orders(Archive *archive, const TrafficContext *context, Vehicle *vehicle) {
    Orders *orders = &vehicle->orders;
    if (!nf_begin_field(archive, "orders", needs_duty(vehicle) || orders->leave_at > 0)) return;
    nf_named_bool(archive, "emergency", &vehicle->is_emergency);
    nf_named_double(archive, "leave_at", &orders->leave_at, 0, LONGEST_TIME);
    nf_named_u32(archive, "last_road", &orders->last_road, NONE);
    nf_named_u32(archive, "quarry", &orders->quarry, UINT32_MAX);
    nf_named_bool(archive, "quarry_is_agent", &orders->quarry_is_agent);
    nf_named_bool(archive, "caught_up", &orders->has_caught_up);
    nf_named_u32(archive, "makes_way_for", &orders->siren, UINT32_MAX);
    nf_named_bool(archive, "pulling_over", &orders->is_pulling_over);
    nf_named_float(archive, "slowing_to", &orders->set_speed, 0, NFK_MAX_SPEED);
    nf_archive_require(archive, orders->last_road == NONE || orders->last_road < context->network->roads.count);
    nf_end_field(archive);
}

static void serialise_stroll(Archive *archive, Vehicle *vehicle) {
    Stroll *stroll = &vehicle->stroll;
    if (!nf_begin_field(archive, "off_pavement", is_away(vehicle) || stroll->mover || stroll->is_body_borrowed)) return;
    nf_named_u8(archive, "state", &stroll->state, STROLL_STRANDED);
    nf_named_u8(archive, "mover", &stroll->mover, NFK_MOVER_HOST);
    nf_named_bool(archive, "body_is_borrowed", &stroll->is_body_borrowed);
    nf_end_field(archive);
}

static void serialise_manoeuvre(Archive *archive, const TrafficContext *context, Manoeuvre *manoeuvre) {
    if (!nf_begin_field(archive, "in_oncoming_lane", manoeuvre->oncoming != NONE)) return;
    serialise_lane(archive, "lane", context, &manoeuvre->oncoming);
    nf_named_float(archive, "offset", &manoeuvre->offset, -2 * MAX_LANE_WIDTH, 2 * MAX_LANE_WIDTH);
    nf_named_float(archive, "until", &manoeuvre->until, 0, NFK_MAX_NETWORK_LENGTH);
    nf_named_float(archive, "turned", &manoeuvre->turned, 0, 1);
    nf_named_bool(archive, "returning", &manoeuvre->is_returning);
    nf_end_field(archive);
}

// The former lane is the one that a car is changing out of, or that a pedestrian came from. The next turn sets a car's
// indicators.
static void serialise_place(Archive *archive, const TrafficContext *context, Vehicle *vehicle) {
    Driver *driver = &vehicle->driver;
    serialise_lane(archive, "lane", context, &vehicle->lane);
    serialise_distance(archive, "along", &vehicle->at);
    serialise_distance(archive, "aside", &driver->aside);
    serialise_distance(archive, "odometer", &vehicle->odometer);
    nf_named_double(archive, "speed", &vehicle->speed, 0, NFK_MAX_SPEED);
    serialise_lane(archive, "former_lane", context, &driver->shadow_lane);
    serialise_distance(archive, "former_lane_lead", &driver->shadow_lead);
    serialise_lane(archive, "next_turn", context, &driver->exit);
    nf_archive_require(archive, !is_on_lane(vehicle) || vehicle->lane != NONE);
}

// The last three flags keep events from being lost or repeated.
static void serialise_status(Archive *archive, Vehicle *vehicle) {
    nf_named_u8(archive, "wait", &vehicle->wait, LAST_WAIT);
    nf_named_u32(archive, "waits_for", &vehicle->blocker, UINT32_MAX);
    nf_named_bool(archive, "waits_for_agent", &vehicle->blocker_is_agent);
    nf_named_u32(archive, "steps_waited", &vehicle->steps_stood, UINT32_MAX);
    nf_named_bool(archive, "brake_lights", &vehicle->is_braking);
    nf_named_bool(archive, "just_departed", &vehicle->is_new);
    nf_named_bool(archive, "has_no_route", &vehicle->has_failed);
    nf_named_bool(archive, "in_collision", &vehicle->has_hit);
}

static void serialise_free_pose(Archive *archive, TrafficContext *context, Vehicle *vehicle) {
    if (is_reading(archive)) {
        if (!nf_archive_allocated(archive, nf_reserve_free_pose(context))) return;
        nf_free_pose_add(context, vehicle, (FreePose){0});
    }
    FreePose *pose = free_pose_of(context, vehicle);
    nf_named_vec3(archive, "position", &pose->position, MAX_DISTANCE);
    nf_named_vec2(archive, "facing", &pose->facing, 1.001);
    nf_named_double(archive, "pitch", &pose->pitch, -MAX_DISTANCE, MAX_DISTANCE);
    nf_named_double(archive, "roll", &pose->roll, -MAX_DISTANCE, MAX_DISTANCE);
    nf_named_double(archive, "climb_rate", &pose->climb, -MAX_DISTANCE, MAX_DISTANCE);
    nf_named_double(archive, "turn_rate", &pose->turn, -MAX_DISTANCE, MAX_DISTANCE);
}

static void accept_claim(Archive *archive, TrafficContext *context, Vehicle *vehicle, Claim claim) {
    Traffic *traffic = context->traffic;
    if (!nf_archive_require(archive, claim.lane != NONE && claim.sequence > 0)) return;
    if (!nf_archive_require(archive, vehicle->type != NFK_VEHICLE_CAR || is_connector(lane_of(context, claim.lane))))
        return;
    if (!nf_archive_allocated(archive, ARRAY_MAKE_ROOM(archive->memory, &traffic->claims, 1))) return;
    nf_claim_add(context, vehicle, claim);
    if (claim.sequence > traffic->last_sequence) traffic->last_sequence = claim.sequence;
}

// The turns, crosswalks and level crossings that a vehicle has been let into and has not cleared, in the order that it
// passes them. Each has the odometer's reading at its start, and an order: where two conflict, the lower goes first.
//
// These are durable because positions cannot give them back. A car's tail bends along the turn that it came by, and
// two cars that are both too near to stop are safe only in the order that they have been braking for.
static void serialise_admissions(Archive *archive, TrafficContext *context, Vehicle *vehicle) {
    const Claim *held = claim_at(context, vehicle->claims);
    uint32_t count = claim_count(context, vehicle);
    nf_begin_list(archive, "admissions", &count, vehicle->stage == STAGE_DRIVING ? NFK_MAX_LANES : 0);
    while (nf_next_record(archive)) {
        Claim claim = held ? *held : (Claim){.lane = NONE};
        serialise_lane(archive, "lane", context, &claim.lane);
        serialise_distance(archive, "odometer", &claim.start);
        nf_named_u64(archive, "order", &claim.sequence);
        if (held) held = claim_at(context, held->next);
        if (is_reading(archive)) accept_claim(archive, context, vehicle, claim);
    }
}

static void serialise_vehicle(Archive *archive, TrafficContext *context, uint32_t slot) {
    if (is_reading(archive))
        context->traffic->index_by_slot.items[slot] = context->traffic->vehicles.items[slot].slot = slot;
    if (!nf_entity_serialise(archive, context->step.entities, ENTITY_VEHICLE, slot)) return;
    Vehicle *vehicle = vehicle_at(context, slot);
    if (is_reading(archive)) {
        vehicle->lane = vehicle->orders.last_road = NONE;
        nf_vehicle_init(context, vehicle, slot);
    }
    nf_named_u8(archive, "stage", &vehicle->stage, STAGE_PARKED);
    serialise_traits(archive, vehicle);
    serialise_job(archive, context, vehicle);
    serialise_place(archive, context, vehicle);
    serialise_status(archive, vehicle);
    serialise_orders(archive, context, vehicle);
    serialise_stroll(archive, vehicle);
    serialise_manoeuvre(archive, context, &vehicle->manoeuvre);
    if (is_reading(archive)) {
        note_duties(vehicle);
        if (vehicle->type == NFK_VEHICLE_TRAIN)
            nf_archive_allocated(archive, ARRAY_PUSH(archive->memory, &context->traffic->trains, slot));
        context->traffic->may_have_passers |= is_passing(vehicle);
    }
    if (needs_free_pose(vehicle)) serialise_free_pose(archive, context, vehicle);
    serialise_admissions(archive, context, vehicle);
    nf_archive_require(archive, vehicle->stage != STAGE_FREE);
}

// Cars that are due at the same time leave in the order of this list.
static void serialise_departures(Archive *archive, Traffic *traffic) {
    BEGIN_LIST(archive, "departures", &traffic->waiting, traffic->vehicles.count);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        nf_named_double(archive, "depart", &traffic->waiting.items[i].time, 0, LONGEST_TIME);
        nf_named_u32(archive, "slot", &traffic->waiting.items[i].slot, traffic->vehicles.count - 1);
    }
}

static void serialise_closed_lanes(Archive *archive, const TrafficContext *context) {
    Traffic *traffic = context->traffic;
    uint32_t count = traffic->closed_lanes;
    nf_begin_list(archive, "closed_lanes", &count, traffic->lanes.count);
    for (uint32_t lane = 0; nf_next_record(archive); lane++) {
        while (!is_reading(archive) && !lane_state(context, lane)->closed) lane++;
        nf_named_u32(archive, "lane", &lane, traffic->lanes.count - 1);
        uint8_t why = is_reading(archive) ? CLOSED_BY_GAME : lane_state(context, lane)->closed;
        nf_named_u8(archive, "why", &why, CLOSED_BY_GAME | CLOSED_FOR_WORKS);
        if (is_reading(archive) && archive->status == NFK_OK) set_closed(context, lane, why);
    }
}

static void serialise_signals(Archive *archive, const TrafficContext *context) {
    uint32_t count = context->traffic->signals.count;
    nf_begin_list(archive, "signals", &count, count);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        SignalState *signal = &context->traffic->signals.items[i];
        nf_named_u32(archive, "phase", &signal->phase, context->network->signals.items[i].phases.count - 1);
        nf_named_bool(archive, "held", &signal->held);
        nf_named_double(archive, "began", &signal->began, -MAX_SECONDS, LONGEST_TIME);
        nf_named_double(archive, "extended_until", &signal->extended_until, 0, 2 * LONGEST_TIME);
        if (is_reading(archive)) signal->steady_until = 0;
    }
}

static void serialise_density(Archive *archive, Density *density) {
    if (!nf_begin_field(archive, "density", density->outer > 0)) return;
    nf_named_vec3(archive, "centre", &density->centre, ROAD_REACH);
    nf_named_double(archive, "inner", &density->inner, 0, ROAD_REACH);
    nf_named_double(archive, "outer", &density->outer, 0, ROAD_REACH);
    nf_named_u32(archive, "count", &density->count, NFK_MAX_VEHICLES);
    nf_end_field(archive);
}

void nf_traffic_serialise(Archive *archive, nfk_world *world) {
    TrafficContext context = nf_traffic_context(world);
    Traffic *traffic = context.traffic;
    if (is_reading(archive) &&
        !nf_archive_allocated(archive, nf_traffic_fit_network(archive->memory, traffic, context.network, context.time)))
        return;
    serialise_closed_lanes(archive, &context);
    nf_named_double(archive, "works_began", &traffic->works_began, 0, LONGEST_TIME);
    nf_named_bool(archive, "works_have_closed", &traffic->works_have_closed);
    nf_schedule_serialise(archive, &traffic->schedule);
    serialise_signals(archive, &context);
    serialise_density(archive, &traffic->density);
    BEGIN_LIST(archive, "vehicles", &traffic->vehicles, NFK_MAX_VEHICLES);
    if (is_reading(archive)) {
        nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, &traffic->index_by_slot, traffic->vehicles.count));
    }
    for (uint32_t slot = 0; nf_next_record(archive); slot++) serialise_vehicle(archive, &context, slot);
    serialise_departures(archive, traffic);
    if (is_reading(archive) && archive->status == NFK_OK) nf_archive_allocated(archive, nf_lanes_rebuild(&context));
}

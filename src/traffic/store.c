// Adding and removing vehicles, and the pools that hold their routes and points.
#include <string.h>

#include "traffic/drive/lanes.h"

static void pack(TrafficContext *context, const void *pool, size_t item_size, Span *span) {
    Bytes *spare = &context->scratch->spare;
    if (span->count)
        memcpy(spare->items + spare->count, (const char *)pool + span->first * item_size, span->count * item_size);
    span->first = (uint32_t)(spare->count / item_size);
    spare->count += (uint32_t)(span->count * item_size);
}

static void pack_vehicle(TrafficContext *context, Vehicle *vehicle, const RawArray *pool, size_t item_size) {
    const Traffic *traffic = context->traffic;
    if (pool == &traffic->route_pool.raw) {
        vehicle->route.count += vehicle->orders.roads_beyond;
        pack(context, pool->items, item_size, &vehicle->route);
        vehicle->route.count -= vehicle->orders.roads_beyond;
        pack(context, pool->items, item_size, &vehicle->train_measures);
    } else {
        pack(context, pool->items, item_size, &vehicle->points);
    }
}

// A full pool first drops the items that no vehicle uses. Where items lie in a pool is neither saved nor hashed.
static bool make_room_in(TrafficContext *context, RawArray *pool, size_t item_size, uint64_t more) {
    if (pool->count + more <= pool->capacity) return true;
    Bytes *spare = &context->scratch->spare;
    spare->count = 0;
    if (!ARRAY_RESERVE(context->step.memory, spare, pool->count * item_size + 1)) return false;
    for (uint32_t slot = 0; slot < context->traffic->vehicles.count; slot++) {
        if (vehicle_at(context, slot)->stage != STAGE_FREE)
            pack_vehicle(context, vehicle_at(context, slot), pool, item_size);
    }
    if (spare->count) memcpy(pool->items, spare->items, spare->count);
    pool->count = (uint32_t)(spare->count / item_size);
    uint64_t slack = (uint64_t)pool->count / 2 + context->traffic->vehicles.count; // so that packing stays rare
    if (pool->count + more + slack / 2 <= pool->capacity) return true;
    return nf_array_grow(context->step.memory, pool, item_size, pool->count + 2 * more + slack) &&
           ARRAY_RESERVE(context->step.memory, spare, pool->capacity * item_size + 1); // for the next packing
}

bool nf_route_pool_reserve(TrafficContext *context, uint64_t count) {
    return make_room_in(context, &context->traffic->route_pool.raw, sizeof(uint32_t), count);
}

bool nf_point_pool_reserve(TrafficContext *context, uint32_t count) {
    return make_room_in(context, &context->traffic->point_pool.raw, sizeof(Checkpoint), count);
}

Span nf_route_pool_append(TrafficContext *context, const uint32_t *route_pool, uint32_t count) {
    NF_ASSERT(count <= context->traffic->route_pool.capacity - context->traffic->route_pool.count);
    Span span = {context->traffic->route_pool.count, count};
    ARRAY_APPEND(context->step.memory, &context->traffic->route_pool, route_pool, count);
    return span;
}

bool nf_reserve_vehicle(TrafficContext *context, uint32_t point_count) {
    Traffic *traffic = context->traffic;
    Entities *entities = context->step.entities;
    const Memory *memory = context->step.memory;
    return ARRAY_RESERVE(memory, &traffic->vehicles, traffic->vehicles.count + 1) &&
           ARRAY_MAKE_ROOM(memory, &traffic->index_by_slot, 1) && ARRAY_MAKE_ROOM(memory, &traffic->present, 1) &&
           ARRAY_MAKE_ROOM(memory, &traffic->waiting, 1) && nf_reserve_free_pose(context) &&
           ARRAY_MAKE_ROOM(memory, &traffic->trains, 1) && nf_entity_reserve(memory, entities, ENTITY_VEHICLE) &&
           ARRAY_MAKE_ROOM(memory, &entities->names,
                           2 * (NFK_MAX_NAME + 1)) && // a pedestrian's body takes the name too
           nf_point_pool_reserve(context, point_count);
}

bool nf_has_free_slot(TrafficContext *context) {
    return nf_entity_next_slot(context->step.entities, ENTITY_VEHICLE) < NFK_MAX_VEHICLES;
}

void nf_vehicle_init(const TrafficContext *context, Vehicle *vehicle, uint32_t slot) {
    vehicle->slot = slot;
    vehicle->generation = entity_at(context->step.entities, ENTITY_VEHICLE, slot)->generation;
    vehicle->stage = STAGE_WAITING;
    vehicle->claims = vehicle->merge_lane = vehicle->free_pose = vehicle->manoeuvre.oncoming = NONE;
    note_duties(vehicle);
    vehicle->driver.destination_lane = vehicle->driver.exit = vehicle->driver.shadow_lane = NONE;
}

Vehicle *nf_vehicle_add(TrafficContext *context, const Vehicle *model, const char *name, uint64_t user,
                        const Checkpoint *points) {
    Traffic *traffic = context->traffic;
    uint32_t slot = nf_entity_add(context->step.entities, ENTITY_VEHICLE, name, user);
    NF_ASSERT(slot <= traffic->vehicles.count && slot < traffic->vehicles.capacity);
    if (slot == traffic->vehicles.count) {
        traffic->index_by_slot.items[traffic->index_by_slot.count++] = traffic->vehicles.count++;
    }
    Vehicle *added = vehicle_at(context, slot);
    *added = *model;
    nf_vehicle_init(context, added, slot);
    added->points.first = traffic->point_pool.count;
    ARRAY_APPEND(context->step.memory, &traffic->point_pool, points, model->points.count);
    return added;
}

void nf_vehicle_appear(TrafficContext *context, Vehicle *vehicle) {
    NF_ASSERT(vehicle->stage == STAGE_WAITING);
    NF_ASSERT(context->traffic->present.count < context->traffic->present.capacity);
    vehicle->stage = STAGE_DRIVING;
    vehicle->is_new = true;
    vehicle->wait = NFK_WAIT_NONE;
    context->traffic->present.items[context->traffic->present.count++] = vehicle->slot;
    if (vehicle->type == NFK_VEHICLE_TRAIN)
        context->traffic->trains.items[context->traffic->trains.count++] = vehicle->slot;
}

void nf_vehicle_await(TrafficContext *context, Vehicle *vehicle, double time) {
    NF_ASSERT(vehicle->stage == STAGE_WAITING && vehicle->type == NFK_VEHICLE_CAR);
    NF_ASSERT(context->traffic->waiting.count < context->traffic->waiting.capacity);
    Departure *waiting = context->traffic->waiting.items;
    uint32_t at = context->traffic->waiting.count++;
    for (; at > 0 && waiting[at - 1].time > time; at--) waiting[at] = waiting[at - 1];
    waiting[at] = (Departure){time, vehicle->slot};
    vehicle->wait = NFK_WAIT_DEPARTURE;
}

bool nf_reserve_free_pose(TrafficContext *context) {
    return ARRAY_MAKE_ROOM(context->step.memory, &context->traffic->free_poses, 1) &&
           ARRAY_MAKE_ROOM(context->step.memory, &context->traffic->free_pose_slots, 1);
}

void nf_free_pose_add(TrafficContext *context, Vehicle *vehicle, FreePose free_pose) {
    NF_ASSERT(vehicle->free_pose == NONE);
    NF_ASSERT(context->traffic->free_poses.count < context->traffic->free_poses.capacity);
    vehicle->free_pose = context->traffic->free_poses.count++;
    context->traffic->free_pose_slots.items[context->traffic->free_pose_slots.count++] = vehicle->slot;
    *free_pose_of(context, vehicle) = free_pose;
}

// The last free pose fills the hole.
void nf_free_pose_drop(TrafficContext *context, Vehicle *vehicle) {
    Traffic *traffic = context->traffic;
    if (vehicle->free_pose == NONE) return;
    uint32_t last = --traffic->free_poses.count, hole = vehicle->free_pose;
    traffic->free_poses.items[hole] = traffic->free_poses.items[last];
    traffic->free_pose_slots.items[hole] = traffic->free_pose_slots.items[--traffic->free_pose_slots.count];
    vehicle_at(context, traffic->free_pose_slots.items[hole])->free_pose = hole;
    vehicle->free_pose = NONE;
}

void nf_vehicle_retire(TrafficContext *context, Vehicle *vehicle) {
    NF_ASSERT(vehicle->stage != STAGE_FREE && vehicle->stage != STAGE_GONE);
    nf_take_off_network(context, vehicle);
    nf_free_pose_drop(context, vehicle);
    Indices *trains = &context->traffic->trains;
    for (uint32_t i = 0; vehicle->type == NFK_VEHICLE_TRAIN && i < trains->count; i++) {
        if (trains->items[i] == vehicle->slot) trains->items[i] = trains->items[--trains->count];
    }
    vehicle->stage = STAGE_GONE;
    context->traffic->gone++;
}

// A game may ask about a vehicle for as long as an event names it, which is longer than the vehicle has its slot.
static bool remember(TrafficContext *context, const Vehicle *vehicle) {
    PublishedEvents *published = context->published;
    const char *name = entity_name(context->step.entities, ENTITY_VEHICLE, vehicle->slot);
    FormerVehicle former = {id_of(vehicle), published->texts.count, nf_vehicle_info(context, vehicle)};
    return ARRAY_APPEND(context->step.memory, &published->texts, name, (uint32_t)strlen(name) + 1) &&
           ARRAY_PUSH(context->step.memory, &published->vehicles, former);
}

static void unlist_gone(TrafficContext *context) {
    Traffic *traffic = context->traffic;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < traffic->present.count; i++) {
        uint32_t slot = traffic->present.items[i];
        if (vehicle_at(context, slot)->stage != STAGE_GONE) traffic->present.items[kept++] = slot;
    }
    traffic->present.count = kept;
}

void nf_free_gone(TrafficContext *context) {
    Traffic *traffic = context->traffic;
    if (traffic->gone) unlist_gone(context);
    for (Vehicle *vehicle = traffic->vehicles.items; traffic->gone; vehicle++) {
        NF_ASSERT(vehicle < traffic->vehicles.items + traffic->vehicles.count);
        if (vehicle->stage != STAGE_GONE) continue;
        context->step.out_of_memory |= !remember(context, vehicle);
        nf_entity_remove(context->step.entities, ENTITY_VEHICLE, vehicle->slot);
        *vehicle = (Vehicle){.slot = vehicle->slot};
        traffic->gone--;
    }
}

void nf_post_traffic_event(TrafficContext *context, const Vehicle *vehicle, uint8_t type, uint8_t cause,
                           uint32_t index) {
    Event event = {.type = type, .cause = cause, .index = index};
    if (vehicle) {
        event.vehicle.id = id_of(vehicle);
        event.user = user_of(context, vehicle);
        if (type == NFK_EVENT_COLLISION || type == NFK_EVENT_STUCK)
            *(vehicle->blocker_is_agent ? &event.other.id : &event.other_vehicle.id) = vehicle->blocker;
    }
    nf_post_event(&context->step, NONE, event);
}

bool nf_traffic_fit_network(const Memory *memory, Traffic *traffic, const Network *network, double time) {
    if (!ARRAY_RESERVE(memory, &traffic->lanes, network->lanes.count) ||
        !ARRAY_RESERVE(memory, &traffic->signals, network->signals.count)) {
        return false;
    }
    traffic->closed_lanes = 0;
    traffic->lanes.count = network->lanes.count;
    traffic->signals.count = network->signals.count;
    for (uint32_t i = 0; i < network->lanes.count; i++) {
        traffic->lanes.items[i] = (LaneState){.first = NONE, .last = NONE, .claims = NONE, .light = 'O'};
    }
    for (uint32_t i = 0; i < network->signals.count; i++) {
        traffic->signals.items[i] = nf_planned_state(network, i, time);
    }
    return true;
}

void nf_traffic_scratch_free(const Memory *memory, TrafficScratch *scratch) {
    ARRAY_FREE(memory, &scratch->lanes);
    ARRAY_FREE(memory, &scratch->mergers);
    ARRAY_FREE(memory, &scratch->roads);
    ARRAY_FREE(memory, &scratch->open);
    ARRAY_FREE(memory, &scratch->found);
    ARRAY_FREE(memory, &scratch->obstacles);
    ARRAY_FREE(memory, &scratch->obstructed);
    ARRAY_FREE(memory, &scratch->outlines);
    ARRAY_FREE(memory, &scratch->spare);
}

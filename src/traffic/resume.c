// Traffic's working state in a save, and how traffic starts again without it.
#include "traffic/rejoin/rejoin.h"

// A vehicle that is listed twice would be put on its lane twice. The validator has no memory with which to prove that
// none is, so loading does.
static nfk_status check_listed_once(const TrafficContext *context) {
    const Traffic *traffic = context->traffic;
    Bytes is_listed = {0};
    if (!ARRAY_RESIZE(context->step.memory, &is_listed, traffic->vehicles.count)) return NFK_NO_MEMORY;
    uint32_t distinct = 0;
    uint32_t total = traffic->present.count + traffic->waiting.count;
    for (uint32_t i = 0; i < total; i++) {
        uint32_t slot = i < traffic->present.count ? traffic->present.items[i]
                                                   : traffic->waiting.items[i - traffic->present.count].slot;
        distinct += !is_listed.items[slot];
        is_listed.items[slot] = true;
    }
    ARRAY_FREE(context->step.memory, &is_listed);
    return distinct == total ? NFK_OK : NFK_BAD_DATA;
}

static void resume_shunt(Archive *archive, Shunt *shunt) {
    nf_serialise_u8(archive, &shunt->count, MAX_SHUNT_MOVES);
    for (uint32_t i = 0; i < shunt->count; i++) nf_serialise_u8(archive, &shunt->moves[i], MOVE_KINDS - 1);
    nf_serialise_double(archive, &shunt->gone, 0, MOVE_LENGTH);
}

static void resume_vehicle(Archive *archive, const TrafficContext *context, Vehicle *vehicle) {
    int32_t shift = (int32_t)vehicle->driver.shift;
    nf_serialise_i32(archive, &shift, -1, 1);
    nf_serialise_u8(archive, &vehicle->refusal, LAST_WAIT);
    nf_serialise_u32(archive, &vehicle->refusal_blocker, UINT32_MAX);
    for (Claim *claim = claim_at(context, vehicle->claims); claim; claim = claim_at(context, claim->next)) {
        nf_serialise_bool(archive, &claim->committed);
    }
    if (vehicle->type == NFK_VEHICLE_PEDESTRIAN) {
        nf_serialise_float(archive, &vehicle->stroll.hindered, 0, MAX_SECONDS);
        nf_serialise_float(archive, &vehicle->stroll.squeezing, 0, MAX_SECONDS);
    }
    if (vehicle->free_pose != NONE) resume_shunt(archive, &free_pose_of(context, vehicle)->shunt);
    if (!is_reading(archive)) return;
    vehicle->driver.shift = (int8_t)shift;
    if (is_driving_car(vehicle)) nf_note_merge_lane(context, vehicle);
}

void nf_traffic_resume(Archive *archive, nfk_world *world) {
    TrafficContext context = nf_traffic_context(world);
    Traffic *traffic = context.traffic;
    nf_serialise_u64(archive, &traffic->last_sequence);
    for (uint32_t slot = 0; slot < traffic->vehicles.count; slot++) {
        if (vehicle_at(&context, slot)->stage != STAGE_FREE)
            resume_vehicle(archive, &context, vehicle_at(&context, slot));
    }
    SERIALISE_COUNT(archive, &traffic->present, traffic->vehicles.count);
    for (uint32_t i = 0; i < traffic->present.count; i++) {
        nf_serialise_u32(archive, &traffic->present.items[i], traffic->vehicles.count - 1);
    }
    if (is_reading(archive) && archive->status == NFK_OK) archive->status = check_listed_once(&context);
}

// The car works out again which lane it would rather be in, but keeps to the turn that it is indicating.
static void restart_car(const TrafficContext *context, Vehicle *car) {
    uint32_t exit = car->driver.exit;
    nf_choose_lane_and_exit(context, car);
    car->driver.exit = exit;
    nf_note_merge_lane(context, car);
}

// Vehicles move in the order of their slots. A car that was refused a claim asks again in the next step.
nfk_status nf_traffic_restart(nfk_world *world) {
    TrafficContext context = nf_traffic_context(world);
    Traffic *traffic = context.traffic;
    for (uint32_t slot = 0; slot < traffic->vehicles.count; slot++) {
        Vehicle *vehicle = vehicle_at(&context, slot);
        if (is_present(vehicle) && !ARRAY_PUSH(context.step.memory, &traffic->present, slot)) return NFK_NO_MEMORY;
        if (is_driving_car(vehicle)) restart_car(&context, vehicle);
    }
    return check_listed_once(&context);
}

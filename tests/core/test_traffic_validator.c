// Traffic's validator finds planted faults, and a save that holds one is refused or mended.
#include "support.h"
#include "traffic/drive/lanes.h"

// A world whose first car is on its lane and has just been granted a claim.
static nfk_world *make_junction(void) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_roads_def roads = nfk_roads_defaults();
    roads.tiles = "###\n.#.";
    assert_ok(nfk_roads_set(world, &roads));
    for (int i = 0; i < 2; i++) assert_ok(nfk_vehicle_create(world, NULL, NULL));
    TrafficContext context = nf_traffic_context(world);
    while (vehicle_at(&context, 0)->claims == NONE) assert_ok(nfk_world_step(world));
    assert_null(nf_traffic_validate(world));
    return world;
}

// Faults in what the durable section holds. Returns false past the last.
static bool plant_durable_fault(const TrafficContext *context, int fault) {
    Vehicle *car = vehicle_at(context, 0);
    Claim *claim = claim_at(context, car->claims);
    switch (fault) {
    case 0: claim->lane = car->lane; return true;
    case 1: claim->sequence = 0; return true;
    case 2: car->odometer += 1000; return true;
    case 3: car->leg = 0; return true;
    case 4: car->driver.shadow_lane = claim->lane; return true;
    case 5: car->driver.exit = car->lane; return true;
    case 6: car->job = NFK_JOB_SHUTTLE; return true;
    case 7: car->type = NFK_VEHICLE_TRAIN; return true;
    case 8: car->stage = STAGE_WAITING; return true;
    case 9: car->orders.roads_beyond = 1; return ARRAY_PUSH(context->step.memory, &context->traffic->route_pool, 0);
    default: return false;
    }
}

// Faults in working state, and in what loading works out again.
static bool plant_working_fault(const TrafficContext *context, int fault) {
    Traffic *traffic = context->traffic;
    Vehicle *car = vehicle_at(context, 0);
    Claim *claim = claim_at(context, car->claims);
    switch (fault) {
    case 0: claim->sequence += 1000; return true;
    case 1: traffic->present.items[1] = traffic->present.items[0]; return true;
    case 2: traffic->present.count--; return true;
    case 3: car->refusal = NFK_WAIT_OBSTACLE; return true;
    case 4: car->generation++; return true;
    case 5: lane_state(context, car->driver.destination_lane)->booked++; return true;
    case 6: lane_state(context, car->lane)->tails++; return true;
    case 7: lane_state(context, car->lane)->first = NONE; return true;
    case 8: car->driver.nodes[0].behind = 0; return true;
    case 9: lane_state(context, claim->lane)->claims = NONE; return true;
    case 10: claim->next_on_lane = car->claims; return true;
    case 11: traffic->free_claims++; return true;
    default: return false;
    }
}

// A save that loads must be safe to step.
static nfk_status reload_status(nfk_world *world) {
    static uint8_t bytes[1 << 16];
    uint64_t size;
    assert_ok(nfk_world_save(world, bytes, sizeof bytes, &size));
    nfk_world *other = nfk_world_create(NULL, NULL);
    nfk_status status = nfk_world_load(other, bytes, size);
    run_for(other, 5);
    assert_null(nf_traffic_validate(other));
    nfk_world_destroy(other);
    return status;
}

static void check_faults(bool (*plant)(const TrafficContext *, int), nfk_status expected) {
    for (int fault = 0;; fault++) {
        nfk_world *world = make_junction();
        TrafficContext context = nf_traffic_context(world);
        bool is_planted = plant(&context, fault);
        if (is_planted && !nf_traffic_validate(world)) fail_msg("fault %d was not found", fault);
        if (is_planted && reload_status(world) != expected) fail_msg("fault %d loads otherwise", fault);
        nfk_world_destroy(world);
        if (!is_planted) return;
    }
}

static void a_fault_in_durable_state_is_found_and_refused(void **state) {
    check_faults(plant_durable_fault, NFK_BAD_DATA);
}

static void a_fault_in_working_state_is_found_and_left_behind_by_loading(void **state) {
    check_faults(plant_working_fault, NFK_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_in_durable_state_is_found_and_refused),
        cmocka_unit_test(a_fault_in_working_state_is_found_and_left_behind_by_loading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

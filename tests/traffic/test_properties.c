// What must hold in any town. With two arguments it soaks: `test-traffic-properties TOWNS CITY_HOURS`.
#include "town.h"

static long town_count = 6;
static double city_hours = 0.02;

static void test_random_towns_keep_moving_without_touching(void **state) {
    for (long seed = 0; seed < town_count; seed++) {
        nfk_world *world = make_random_town(seed, nfk_world_defaults());
        print_message("town %ld\n", seed);
        Report report = run_for(world, 200);
        assert_int_equal(report.events[NFK_EVENT_DEPARTED], 52);
        assert_int_equal(report.events[NFK_EVENT_NO_PATH], 0);
        assert_between(report.longest_wait, 0, 150);
        assert_between(report.hardest_braking, 0, 8.51);
        nfk_world_destroy(world);
    }
}

// Sixteen junctions 50 m apart, with as many cars and buses as their streets will take.
static void test_an_overloaded_grid_never_locks(void **state) {
    const char *text =
        "{tiles: {size: 25, map: \"#######\\n#.#.#.#\\n#######\\n#.#.#.#\\n#######\\n#.#.#.#\\n#######\"}}";
    for (long seed = 0; seed < (town_count + 2) / 3; seed++) {
        nfk_world *world = make_empty(seed);
        nfk_vehicle cars[190];
        assert_ok(import_traffic(world, text));
        for (size_t i = 0; i < COUNT_OF(cars); i++) {
            nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
            def.length = i % 16 ? 4.5 : 12;
            cars[i] = add_vehicle(world, def);
        }
        step_for(world, 600);
        double longest = 0;
        for (size_t i = 0; i < COUNT_OF(cars); i++) longest = fmax(longest, info_of(world, cars[i]).waited);
        print_message("grid %ld: %u cars, the longest has stood for %.0f s\n", seed, nfk_vehicle_list(world, NULL, 0),
                      longest);
        assert_true(nfk_vehicle_list(world, NULL, 0) > 150);
        assert_between(longest, 0, 240);
        nfk_world_destroy(world);
    }
}

static void test_saves_and_rollbacks_replay(void **state) {
    nfk_world *world = make_random_town(1, nfk_world_defaults());
    nfk_checkpoint *checkpoint;
    assert_ok(nfk_checkpoint_create(world, &checkpoint));
    assert_ok(nfk_traffic_keep_density(world, XZ(100, 100), 50, 150, 10));
    for (int round = 0; round < 5; round++) {
        nfk_world *copy = reload(world);
        assert_ok(nfk_checkpoint_take(checkpoint));
        step_for(world, 13);
        step_for(copy, 13);
        assert_int_equal(nfk_world_hash(world), nfk_world_hash(copy));
        assert_ok(nfk_checkpoint_restore(checkpoint));
        assert_int_not_equal(nfk_world_hash(world), nfk_world_hash(copy));
        step_for(world, 13);
        assert_int_equal(nfk_world_hash(world), nfk_world_hash(copy));
        nfk_world_destroy(copy);
    }
    nfk_checkpoint_destroy(checkpoint);
    nfk_world_destroy(world);
}

static void test_vehicles_come_and_go_at_any_time(void **state) {
    nfk_world *world = make_random_town(2, nfk_world_defaults());
    uint64_t chance = 5;
    for (int round = 0; round < 100; round++) {
        nfk_vehicle vehicles[64];
        uint32_t count = nfk_vehicle_list(world, vehicles, 64);
        nfk_vehicle victim = vehicles[random_below(&chance, count)];
        assert_ok(nfk_vehicle_destroy(world, victim));
        add_vehicle(world, nfk_vehicle_defaults(world, round % 3 ? NFK_VEHICLE_CAR : NFK_VEHICLE_PEDESTRIAN));
        assert_int_equal(nfk_vehicle_destroy(world, victim), NFK_STALE);
        run_for(world, 1);
    }
    run_for(world, 5);
    assert_int_equal(nfk_vehicle_list(world, NULL, 0), 52);
    nfk_world_destroy(world);
}

// A power of two scales exactly, so the two runs must agree to the bit.
static void test_units_and_axes_change_nothing(void **state) {
    nfk_world_def def = nfk_world_defaults();
    nfk_world *plain = make_random_town(3, def);
    def.units_per_metre = 64;
    def.axes = NFK_AXES_Y_DOWN_2D;
    nfk_world *flat = make_random_town(3, def);
    step_for(plain, 30);
    step_for(flat, 30);
    nfk_vec3 expected = pose_of(plain, nfk_vehicle_find(plain, "bus")).position;
    nfk_vec3 found = nfk_world_to_metres(flat, pose_of(flat, nfk_vehicle_find(flat, "bus")).position);
    assert_between(hypot(found.x - expected.x, found.z - expected.z), 0, 0);
    nfk_world_destroy(plain);
    nfk_world_destroy(flat);
}

static void test_threads_change_nothing(void **state) {
    const char *text = "{roads: [{points: [[0, 0], [4000, 0]], lanes: 3}, {points: [[2000, -900], [2000, 900]], lanes: "
                       "2}], cars: 1100}";
    nfk_pool *pool = nfk_pool_create(3);
    nfk_world_def def = nfk_world_defaults();
    def.step_rate = RATE;
    def.tasks = nfk_pool_tasks(pool);
    nfk_world *threaded = nfk_world_create(&def, NULL), *plain = make_town(text);
    assert_ok(import_traffic(threaded, text));
    step_for(plain, 8);
    step_for(threaded, 8);
    assert_int_equal(nfk_world_hash(plain), nfk_world_hash(threaded));
    nfk_world_destroy(plain);
    nfk_world_destroy(threaded);
    nfk_pool_destroy(pool);
}

static void *allocate_while_allowed(void *allowed, uint64_t bytes) {
    return (*(long *)allowed)-- > 0 ? malloc(bytes) : NULL;
}

static void release(void *allowed, void *block, uint64_t bytes) {
    free(block);
}

static void test_want_of_memory_is_an_error_and_steady_steps_need_none(void **state) {
    const char *text = "{roads: [{points: [[0, 0], [200, 0]], pavements: true}, {points: [[99, -99], [99, 99]]}], "
                       "cars: 3, pedestrians: 2}";
    long allowed = 1;
    nfk_world_def def = nfk_world_defaults();
    def.allocator = (nfk_allocator){allocate_while_allowed, release, &allowed};
    nfk_world *world = nfk_world_create(&def, NULL);
    nfk_status status = NFK_NO_MEMORY;
    for (long limit = 0; status == NFK_NO_MEMORY; limit++) {
        allowed = limit;
        status = import_traffic(world, text);
        if (status == NFK_OK) status = nfk_world_step(world);
    }
    assert_ok(status);
    allowed = 1000;
    step_for(world, 600);
    allowed = 0;
    step_for(world, 600);
    nfk_world_destroy(world);
}

static void test_the_city_never_needs_rescuing(void **state) {
    nfk_world *world = make_empty(0);
    assert_ok(nfk_import(world, NAVFOLK_SOURCE_DIR "/scenes/city.yaml", NULL));
    Report report = run_for(world, 3600 * city_hours);
    print_message("longest wait %.0f s, hardest braking %.1f m/s2\n", report.longest_wait, report.hardest_braking);
    assert_between(report.longest_wait, 0, 180);
    assert_int_equal(report.events[NFK_EVENT_NO_PATH], 0);
    assert_true(report.events[NFK_EVENT_CHECKPOINT] > 100 * city_hours && report.events[NFK_EVENT_SIGNAL] > 0);
    const nfk_drawing *drawing;
    for (uint32_t layer = NFK_DRAW_ROADS; layer <= NFK_DRAW_CLAIMS; layer *= 2) {
        assert_ok(nfk_world_draw(world, layer, 0, &drawing));
        assert_true(drawing->line_count + drawing->triangle_count > 0);
    }
    nfk_world_destroy(world);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_towns_keep_moving_without_touching),
        cmocka_unit_test(test_an_overloaded_grid_never_locks),
        cmocka_unit_test(test_saves_and_rollbacks_replay),
        cmocka_unit_test(test_vehicles_come_and_go_at_any_time),
        cmocka_unit_test(test_units_and_axes_change_nothing),
        cmocka_unit_test(test_threads_change_nothing),
        cmocka_unit_test(test_want_of_memory_is_an_error_and_steady_steps_need_none),
        cmocka_unit_test(test_the_city_never_needs_rescuing),
    };
    if (count == 3) {
        town_count = strtol(arguments[1], NULL, 10);
        city_hours = strtod(arguments[2], NULL);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}

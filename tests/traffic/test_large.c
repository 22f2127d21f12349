// A city large enough to be kept in the order of its lanes: its memory, and that the order changes no result.
#include "town.h"

#define CARS 2200
#define STREETS 12

typedef struct {
    int64_t bytes, allocations;
} Ledger;

static void *allocate(void *context, uint64_t bytes) {
    Ledger *ledger = context;
    ledger->bytes += (int64_t)bytes;
    ledger->allocations++;
    return malloc(bytes);
}

static void release(void *context, void *block, uint64_t bytes) {
    ((Ledger *)context)->bytes -= (int64_t)bytes;
    free(block);
}

static nfk_world *make_counted(Ledger *ledger, const char *traffic) {
    nfk_world_def def = nfk_world_defaults();
    def.step_rate = RATE;
    def.allocator = (nfk_allocator){.allocate = allocate, .release = release, .context = ledger};
    nfk_world *world = nfk_world_create(&def, NULL);
    assert_ok(import_traffic(world, traffic));
    assert_ok(nfk_world_step(world));
    return world;
}

static void add_cars(nfk_world *world, int count) {
    for (int i = 0; i < count; i++) add_vehicle(world, nfk_vehicle_defaults(world, NFK_VEHICLE_CAR));
}

static Ledger ledger;

// A grid of streets 300 m apart, on which the cars have roamed for a while.
static int make_city(void **state) {
    char text[8192] = "{roads: [";
    for (int i = 0; i < STREETS; i++) {
        int far = 300 * STREETS, at = 150 + 300 * i;
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "{points: [[0, %d], [%d, %d]], lanes: 2}, {points: [[%d, 0], [%d, %d]]}%s", at, far, at, at, at, far,
                 i + 1 < STREETS ? ", " : "]}");
    }
    *state = make_counted(&ledger, text);
    add_cars(*state, CARS);
    step_for(*state, 50);
    return 0;
}

static int free_city(void **state) {
    nfk_world_destroy(*state);
    return ledger.bytes != 0;
}

// Arrays grow in jumps, so it is measured as each hundred cars come. A route of one road takes next to nothing.
static void a_car_takes_at_most_512_bytes(void **state) {
    (void)state;
    static const char *const roads[2] = {"long#0"};
    Ledger own = {0};
    nfk_world *world = make_counted(&own, "{roads: [{name: long, points: [[0, 0], [200000, 0]]}]}");
    int64_t empty = own.bytes;
    for (int cars = 1; cars <= 4000; cars++) {
        nfk_vehicle_def def = trip_def(world, roads, 190000 - 40 * cars);
        def.job = NFK_JOB_ROUTE;
        def.road_count = 1;
        add_vehicle(world, def);
        if (cars % 100 == 0) assert_ok(nfk_world_step(world));
        if (cars >= 1000) assert_between((double)(own.bytes - empty) / cars, 100, 512);
    }
    assert_int_equal(nfk_vehicle_list(world, NULL, 0), 4000);
    nfk_world_destroy(world);
}

static void a_steady_step_allocates_nothing(void **state) {
    int64_t before = ledger.allocations;
    step_for(*state, 15);
    assert_int_equal(ledger.allocations, before);
}

// A loaded world has its vehicles in the order of their slots, and has derived all that is not saved afresh.
static void a_save_or_checkpoint_goes_on_alike(void **state) {
    nfk_world *world = *state, *loaded = reload(world);
    nfk_checkpoint *checkpoint = NULL;
    assert_ok(nfk_checkpoint_create(world, &checkpoint));
    assert_ok(nfk_checkpoint_take(checkpoint));
    step_for(world, 5);
    step_for(loaded, 5);
    assert_int_equal(nfk_world_hash(loaded), nfk_world_hash(world));
    assert_ok(nfk_checkpoint_restore(checkpoint));
    step_for(world, 5);
    assert_int_equal(nfk_world_hash(loaded), nfk_world_hash(world));
    nfk_checkpoint_destroy(checkpoint);
    nfk_world_destroy(loaded);
}

static void run_backwards(void *context, nfk_task *task, void *data, uint32_t count) {
    while (count-- > 0) task(data, count);
}

static void disturb(nfk_world *world) {
    nfk_vehicle cars[40];
    uint32_t lane = 0;
    nfk_vehicle_list(world, cars, COUNT_OF(cars));
    for (int i = 0; i < 40; i++) {
        int row = i / 10;
        add_box(world, XZ(290 + 300 * (i % 10), 154.8 + 300 * row), 2, 2);
        assert_ok(nfk_vehicle_go_to(world, cars[i], XZ(300, 454.8)));
    }
    assert_ok(nfk_lane_near(world, XZ(900, 1954.8), NFK_USER_CAR, &lane));
    assert_ok(nfk_lane_close(world, lane, 1));
}

static void threads_and_the_order_of_tasks_change_nothing(void **state) {
    nfk_pool *pool = nfk_pool_create(3);
    const nfk_tasks systems[] = {{0}, {.run = run_backwards}, nfk_pool_tasks(pool)};
    uint64_t size = 0, hashes[COUNT_OF(systems)];
    assert_ok(nfk_world_save(*state, NULL, 0, &size));
    void *bytes = malloc(size);
    assert_ok(nfk_world_save(*state, bytes, size, &size));
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        nfk_world_def def = nfk_world_defaults();
        def.tasks = systems[i];
        nfk_world *world = nfk_world_create(&def, NULL);
        assert_ok(nfk_world_load(world, bytes, size));
        disturb(world);
        step_for(world, 8);
        hashes[i] = nfk_world_hash(world);
        assert_int_equal(hashes[i], hashes[0]);
        nfk_world_destroy(world);
    }
    free(bytes);
    nfk_pool_destroy(pool);
}

static void handles_outlast_the_sorting(void **state) {
    static nfk_vehicle cars[CARS];
    static nfk_vec3 places[CARS];
    nfk_world *world = *state;
    assert_int_equal(nfk_vehicle_list(world, cars, CARS), CARS);
    for (int i = 0; i < CARS; i++) places[i] = pose_of(world, cars[i]).position;
    for (int i = 0; i < CARS; i += 50) assert_ok(nfk_vehicle_destroy(world, cars[i]));
    add_cars(world, 20);
    step_for(world, 4);
    for (int i = 0; i < CARS; i++) {
        assert_int_equal(is_present(world, cars[i]), i % 50 != 0);
        if (i % 50 == 0) continue;
        nfk_vec3 place = pose_of(world, cars[i]).position;
        assert_between(hypot(place.x - places[i].x, place.z - places[i].z), 0, 4 * 14.5);
    }
}

static void test_timed_changes_that_are_made_or_refused_leave_no_memory_behind(void **state) {
    Ledger ledger = {0};
    nfk_world *world = make_counted(&ledger, "{roads: [{name: high, points: [[0, 0], [200, 0]]}]}");
    nfk_vec3 points[] = {XZ(0, 50), XZ(100, 80), XZ(200, 50)};
    nfk_road_def bend = {.name = "bend", .points = points, .point_count = 3, .curved = 1};
    nfk_road_def stub = {.name = "stub", .points = points, .point_count = 1};
    nfk_road_def late = {.name = "late", .points = (nfk_vec3[]){XZ(0, 200), XZ(200, 200)}, .point_count = 2};
    int64_t early_bytes = 0;
    for (int i = 0; i < 200; i++) {
        assert_ok(nfk_road_set_at(world, 0, &bend, sizeof bend));
        assert_int_equal(nfk_road_set_at(world, 0, &stub, sizeof stub), NFK_INVALID);
        if (i == 0) assert_ok(nfk_road_set_at(world, 30, &late, sizeof late));
        assert_ok(nfk_world_step(world));
        if (i == 10) early_bytes = ledger.bytes;
    }
    assert_int_equal(ledger.bytes, early_bytes);
    step_for(world, 11);
    uint32_t lane;
    assert_ok(nfk_lane_near(world, XZ(100, 200), NFK_USER_CAR, &lane));
    assert_ok(nfk_road_remove(world, "late"));
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_car_takes_at_most_512_bytes),
        cmocka_unit_test(a_steady_step_allocates_nothing),
        cmocka_unit_test(a_save_or_checkpoint_goes_on_alike),
        cmocka_unit_test(threads_and_the_order_of_tasks_change_nothing),
        cmocka_unit_test(handles_outlast_the_sorting),
        cmocka_unit_test(test_timed_changes_that_are_made_or_refused_leave_no_memory_behind),
    };
    return cmocka_run_group_tests(tests, make_city, free_city);
}

// Obstacles in the road: stopping for them, passing them, turning round, and going another way.
#include "town.h"

#define STREET "roads: [{name: high, points: [[0, 0], [300, 0]], speed: 14}]"
#define GRID "tiles: {size: 60, map: \"#####\\n#.#.#\\n#####\\n#.#.#\\n#####\"}"

static void test_a_car_stops_for_a_barricade_until_it_is_gone(void **state) {
    nfk_world *world = make_town("{" STREET ", vehicles: [{name: taxi, at: [10, 1.6], goal: [280, 1.6]}]}");
    nfk_vehicle taxi = nfk_vehicle_find(world, "taxi");
    nfk_obstacle barricade = add_box(world, XZ(150, 0), 2, 12);
    Report report = run_for(world, 200);
    assert_between(pose_of(world, taxi).position.x, 140, 146);
    assert_int_equal(info_of(world, taxi).wait, NFK_WAIT_OBSTACLE);
    assert_int_equal(report.last[NFK_EVENT_STUCK].cause, NFK_CAUSE_BLOCKED);
    assert_between(report.hardest_braking, 0, 4.6);
    assert_ok(nfk_obstacle_destroy(world, barricade));
    assert_int_equal(run_for(world, 20).events[NFK_EVENT_ARRIVED], 1);
    nfk_world_destroy(world);
}

static void test_only_what_is_in_the_way_stops_a_car(void **state) {
    nfk_world *world = make_town("{" STREET ", vehicles: [{name: taxi, at: [10, 1.6], start_speed: 14}]}");
    add_box(world, XZ(60, 3.5), 2, 1);
    add_box(world, (nfk_vec3){80, 5, 0}, 2, 12);
    nfk_obstacle_def smoke = nfk_obstacle_defaults(world);
    smoke.position = XZ(100, 1.6);
    smoke.blocks_walking = 0;
    assert_ok(nfk_obstacle_create(world, &smoke, NULL));
    assert_between(run_for(world, 10).hardest_braking, 0, 0);
    nfk_world_destroy(world);
}

// The sweep takes the obstacle from the kerb to the middle of the road, and from short to long.
static void test_a_car_passes_whatever_leaves_the_oncoming_lane_free(void **state) {
    for (int i = 0; i < 12; i++) {
        char text[256];
        double side = i % 2 ? -1 : 1;
        snprintf(text, sizeof text,
                 "{" STREET ", left_hand: %s, vehicles: [{length: %d, at: [20, %g], goal: [280, %g]}]}",
                 i % 2 ? "true" : "false", i % 3 ? 4 : 12, 1.6 * side, 1.6 * side);
        nfk_world *world = make_town(text);
        for (int box = 0; box <= i; box++) add_box(world, XZ(100 + 5 * box, side * (3 - 0.22 * i)), 1, 1);
        Report report = run_for(world, 50);
        assert_int_equal(report.events[NFK_EVENT_ARRIVED], 1);
        assert_between(report.hardest_braking, 0, 5);
        nfk_world_destroy(world);
    }
}

static void test_a_parked_car_does_not_stop_a_town(void **state) {
    nfk_world *world = make_town("{" GRID ", cars: 80, vehicles: [{at: [30, 121.6], goal: [60, 121.6]}]}");
    step_for(world, 480);
    Report report = run_for(world, 60);
    assert_between(report.longest_wait, 0, 90);
    nfk_world_destroy(world);
}

static void test_both_directions_share_the_free_lane(void **state) {
    nfk_world *world = make_town("{" STREET ", cars: 24, vehicles: [{at: [140, 1.6], goal: [150, 1.6]}]}");
    assert_between(run_for(world, 500).longest_wait, 0, 70);
    nfk_world_destroy(world);
}

// Each queue would reach past the other's obstacle, if cars did not keep that stretch clear.
static void test_obstacles_on_both_sides_do_not_lock_the_street(void **state) {
    static const int distances[] = {-80, -55, -35, 35};
    for (size_t round = 0; round < COUNT_OF(distances); round++) {
        int apart = distances[round];
        nfk_world *world = make_town("{" STREET "}");
        add_box(world, XZ(150, 1.6), 4, 2);
        add_box(world, XZ(150 + apart, -1.6), 4, 2);
        for (int i = 0; i < 22; i++) assert_ok(nfk_vehicle_create(world, NULL, NULL));
        assert_between(run_for(world, 400).longest_wait, 0, 150);
        nfk_world_destroy(world);
    }
}

static void test_cars_before_a_barricade_turn_round_and_others_keep_away(void **state) {
    nfk_world *world =
        make_town("{" GRID ", vehicles: [{name: first, at: [40, 121.6], goal: [200, 121.6]}, {at: [25, 121.6], goal: "
                  "[170, 121.6]}, {name: far, at: [-1.6, 60], goal: [150, 121.6]}]}");
    nfk_vehicle first = nfk_vehicle_find(world, "first");
    run_for(world, 1);
    add_box(world, XZ(80, 120), 1, 8);
    while (info_of(world, first).wait != NFK_WAIT_TURNING && nfk_world_time(world) < 30) run_for(world, 0.1);
    run_for(world, 3);
    assert_int_equal(info_of(world, first).wait, NFK_WAIT_TURNING);
    nfk_world *copy = reload(world), *restarted = restart(world);
    Report report = run_for(world, 100);
    assert_int_equal(report.events[NFK_EVENT_ARRIVED], 3);
    assert_int_equal(run_for(restarted, 100).events[NFK_EVENT_ARRIVED], 3);
    step_for(copy, 100);
    assert_int_equal(nfk_world_hash(world), nfk_world_hash(copy));
    nfk_world_destroy(restarted);
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void test_an_obstacle_in_a_junction_is_routed_round(void **state) {
    nfk_world *world = make_town("{" GRID ", cars: 30}");
    add_box(world, XZ(120, 120), 3, 3);
    assert_between(run_for(world, 300).longest_wait, 0, 90);
    nfk_world_destroy(world);
}

static void test_no_car_starts_on_an_obstacle_or_a_parked_car(void **state) {
    nfk_world *world = make_town("{" STREET ", vehicles: [{at: [90, 1.6], goal: [100, 1.6]}]}");
    run_for(world, 10);
    add_box(world, XZ(200, 1.6), 2, 2);
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
    def.placed = 1;
    for (int x = 100; x <= 200; x += 100) {
        def.position = XZ(x + 1, 1.6);
        nfk_vehicle car = add_vehicle(world, def);
        run_for(world, 2);
        assert_int_equal(info_of(world, car).wait, NFK_WAIT_DEPARTURE);
    }
    nfk_world_destroy(world);
}

// Whatever stands in the mouth of a junction bars every turn from one street.
static void test_a_car_turns_round_at_a_junction_that_it_cannot_enter(void **state) {
    for (int i = 0; i < 2; i++) {
        nfk_world *world = make_town("{tiles: {size: 40, map: \"#####\\n#.#.#\\n#####\"}, vehicles: [{name: taxi, at: "
                                     "[50, 1.6], goal: [130, 1.6]}]}");
        run_for(world, 1);
        if (i == 0) add_box(world, XZ(76, 1.6), 1, 2);
        if (i == 1) add_player(world, XZ(75.5, 1.6));
        assert_int_equal(run_for(world, 150).events[NFK_EVENT_ARRIVED], 1);
        nfk_world_destroy(world);
    }
}

// What stands on the line is in the way of neither lane.
static void test_a_car_changes_lane_only_where_the_line_is_clear(void **state) {
    for (int i = 0; i < 12; i++) {
        nfk_world *world = make_town("{roads: [{points: [[0, 0], [400, 0]], lanes: 2}], "
                                     "vehicles: [{name: taxi, at: [10, 1.6], goal: [300, 6]}]}");
        for (int x = 14; x < 200; x += 5 + 3 * i) add_box(world, XZ(x, 2.95 + 0.25 * (i % 3)), 0.2, 0.2);
        Report report = run_for(world, 50);
        assert_int_equal(report.events[NFK_EVENT_ARRIVED], 1);
        assert_between(pose_of(world, nfk_vehicle_find(world, "taxi")).position.z, 4.7, 4.9);
        assert_between(report.hardest_braking, 0, 5);
        nfk_world_destroy(world);
    }
}

static void test_a_car_that_passes_keeps_off_a_cone_on_the_line(void **state) {
    for (int x = 90; x < 180; x += 3) {
        nfk_world *world = make_town("{" STREET ", vehicles: [{at: [10, 1.6], goal: [280, 1.6]}]}");
        add_box(world, XZ(150, 1.8), 2, 2);
        add_box(world, XZ(x, 0.2 * (x % 2)), 0.2, 0.2);
        assert_int_equal(run_for(world, 50).events[NFK_EVENT_ARRIVED], 1);
        nfk_world_destroy(world);
    }
}

static void test_no_car_passes_or_turns_through_a_central_barrier(void **state) {
    nfk_world *world = make_town("{" GRID ", vehicles: [{name: inside, at: [30, 121.6], goal: [200, 121.6]}, "
                                 "{name: outside, at: [-1.6, 60], goal: [150, 121.6]}]}");
    add_box(world, XZ(60, 120), 90, 0.3);
    add_box(world, XZ(70, 121.8), 2, 2);
    Report report = run_for(world, 100);
    assert_int_equal(report.events[NFK_EVENT_ARRIVED], 1);
    assert_int_equal(info_of(world, nfk_vehicle_find(world, "inside")).wait, NFK_WAIT_OBSTACLE);
    nfk_world_destroy(world);
}

static void test_a_car_that_breaks_off_a_pass_steers_back_smoothly(void **state) {
    nfk_world *world = make_town("{" STREET ", vehicles: [{name: taxi, at: [10, 1.6], goal: [280, 1.6]}]}");
    nfk_vehicle taxi = nfk_vehicle_find(world, "taxi");
    nfk_obstacle box = add_box(world, XZ(100, 1.6), 2, 2);
    run_for(world, 1);
    while (pose_of(world, taxi).position.z > 0.3 && nfk_world_time(world) < 30) run_for(world, 0.1);
    assert_ok(nfk_obstacle_destroy(world, box));
    for (int step = 0; step < 5 * RATE; step++) {
        double before = pose_of(world, taxi).facing.z;
        run_for(world, 0.1);
        assert_between(pose_of(world, taxi).facing.z - before, -0.15, 0.15);
    }
    assert_between(pose_of(world, taxi).position.z, 1.59, 1.61);
    nfk_world_destroy(world);
}

static void test_a_moving_car_starts_slowly_enough_for_an_obstacle(void **state) {
    for (int x = 35; x < 70; x += 5) {
        nfk_world *world = make_town("{" STREET "}");
        add_box(world, XZ(x, 0), 2, 12);
        nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
        def.placed = 1;
        def.position = XZ(28, 1.6);
        def.start_speed = 14;
        nfk_vehicle car = add_vehicle(world, def);
        assert_int_equal(run_for(world, 0.1).events[NFK_EVENT_DEPARTED], 1);
        assert_between(pose_of(world, car).speed, fmin((x - 36) / 2.0, 13), 14);
        assert_between(run_for(world, 4).hardest_braking, 0, 4.6);
        nfk_world_destroy(world);
    }
}

static void test_no_car_is_placed_on_someone_or_too_near_to_stop(void **state) {
    for (int x = 28; x < 50; x += 3) {
        nfk_world *world = make_town("{" STREET "}");
        add_player(world, XZ(x, 1.6));
        nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
        def.placed = 1;
        def.position = XZ(28, 1.6);
        def.start_speed = 14;
        nfk_vehicle car = add_vehicle(world, def);
        Report report = run_for(world, 3);
        assert_int_equal(report.events[NFK_EVENT_COLLISION], 0);
        assert_between(report.hardest_braking, 0, 4.6);
        assert_int_equal(is_present(world, car), x > 32);
        nfk_world_destroy(world);
    }
}

static void test_a_row_of_cones_is_one_obstacle_in_whatever_order_it_was_put_down(void **state) {
    double ends[3];
    for (int order = 0; order < 3; order++) {
        nfk_world *world = make_town("{" STREET ", vehicles: [{name: taxi, at: [10, 1.6], goal: [280, 1.6]}]}");
        for (int i = 0; i < 20; i++) add_box(world, XZ(100 + 5 * (i * (int[]){1, 19, 7}[order] % 20), 1.6), 0.4, 0.4);
        run_for(world, 30);
        ends[order] = pose_of(world, nfk_vehicle_find(world, "taxi")).position.x;
        assert_between(ends[order], fmax(ends[0], 210), ends[0]);
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_car_stops_for_a_barricade_until_it_is_gone),
        cmocka_unit_test(test_only_what_is_in_the_way_stops_a_car),
        cmocka_unit_test(test_a_car_passes_whatever_leaves_the_oncoming_lane_free),
        cmocka_unit_test(test_a_parked_car_does_not_stop_a_town),
        cmocka_unit_test(test_both_directions_share_the_free_lane),
        cmocka_unit_test(test_obstacles_on_both_sides_do_not_lock_the_street),
        cmocka_unit_test(test_cars_before_a_barricade_turn_round_and_others_keep_away),
        cmocka_unit_test(test_an_obstacle_in_a_junction_is_routed_round),
        cmocka_unit_test(test_no_car_starts_on_an_obstacle_or_a_parked_car),
        cmocka_unit_test(test_a_car_turns_round_at_a_junction_that_it_cannot_enter),
        cmocka_unit_test(test_a_car_changes_lane_only_where_the_line_is_clear),
        cmocka_unit_test(test_a_car_that_passes_keeps_off_a_cone_on_the_line),
        cmocka_unit_test(test_no_car_passes_or_turns_through_a_central_barrier),
        cmocka_unit_test(test_a_car_that_breaks_off_a_pass_steers_back_smoothly),
        cmocka_unit_test(test_a_moving_car_starts_slowly_enough_for_an_obstacle),
        cmocka_unit_test(test_no_car_is_placed_on_someone_or_too_near_to_stop),
        cmocka_unit_test(test_a_row_of_cones_is_one_obstacle_in_whatever_order_it_was_put_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

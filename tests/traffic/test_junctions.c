// Who has right of way at each kind of junction, and people at their signals.
#include "town.h"

// Road "ew" runs east and "ns" south; "#0" arrives at the origin and "#1" leaves it.
static nfk_world *make_crossroads(const char *east_west, const char *more) {
    char text[512];
    snprintf(text, sizeof text,
             "{roads: [{name: ew, points: [[-100, 0], [100, 0]], %s}, {name: ns, points: [[0, -100], [0, 100]]}], %s}",
             east_west, more);
    return make_town(text);
}

static double from_origin(nfk_world *world, nfk_vehicle car) {
    return hypot(pose_of(world, car).position.x, pose_of(world, car).position.z);
}

// The one who must yield has a head start, so that order of arrival cannot explain the result.
static void expect_order(nfk_world *world, const char *const first[2], const char *const second[2]) {
    nfk_vehicle yielder = send_car(world, second[0], second[1], 14), owner = send_car(world, first[0], first[1], 10);
    bool has_yielded = false;
    run_for(world, 0.1);
    while (strcmp(info_of(world, owner).road, first[1]) != 0) {
        run_for(world, 0.1);
        nfk_vehicle_info info = info_of(world, yielder);
        has_yielded = has_yielded || (info.wait == NFK_WAIT_GIVING_WAY && info.for_vehicle.id == owner.id) ||
                      info.wait == NFK_WAIT_STOP_SIGN;
        assert_string_equal(info.road, second[0]);
        assert_int_not_equal(info_of(world, owner).wait, NFK_WAIT_GIVING_WAY);
    }
    assert_true(has_yielded);
    assert_int_equal(run_for(world, 40).events[NFK_EVENT_ARRIVED], 2);
    nfk_world_destroy(world);
}

static const char *const EAST[] = {"ew#0", "ew#1"}, *const WEST[] = {"-ew#1", "-ew#0"};
static const char *const SOUTH[] = {"ns#0", "ns#1"}, *const NORTH[] = {"-ns#1", "-ns#0"};
static const char *const EAST_THEN_NORTH[] = {"ew#0", "-ns#0"}, *const EAST_THEN_SOUTH[] = {"ew#0", "ns#1"};

static void test_the_lesser_road_gives_way(void **state) {
    expect_order(make_crossroads("priority: 1", ""), EAST, NORTH);
    expect_order(make_crossroads("priority: 1", ""), EAST, SOUTH);
    expect_order(make_crossroads("priority: -1", ""), SOUTH, EAST);
    expect_order(make_crossroads("", "junctions: [{at: [0, 0], control: give_way}]"), EAST, NORTH);
}

static void test_equals_give_way_to_the_kerb_side(void **state) {
    expect_order(make_crossroads("", ""), NORTH, EAST);
    expect_order(make_crossroads("", ""), EAST, SOUTH);
    expect_order(make_crossroads("", "left_hand: true"), SOUTH, EAST);
}

static void test_a_turn_across_gives_way_to_oncoming_cars(void **state) {
    expect_order(make_crossroads("priority: 1", ""), WEST, EAST_THEN_NORTH);
    expect_order(make_crossroads("priority: 1", "left_hand: true"), WEST, EAST_THEN_SOUTH);
    nfk_world *world = make_crossroads("", "junctions: [{at: [0, 0], control: signals}]");
    assert_ok(nfk_signal_hold(world, 1, 4)); // east and west have green
    expect_order(world, WEST, EAST_THEN_NORTH);
}

static void test_a_stop_sign_stops_a_lone_car(void **state) {
    nfk_world *world = make_crossroads("priority: 1", "junctions: [{at: [0, 0], control: stop}]");
    nfk_vehicle minor = send_car(world, SOUTH[0], SOUTH[1], 10);
    run_for(world, 3);
    while (pose_of(world, minor).speed > 0.3) run_for(world, 0.1);
    assert_between(from_origin(world, minor), 6, 11);
    assert_int_equal(run_for(world, 20).events[NFK_EVENT_ARRIVED], 1);
    send_car(world, EAST[0], EAST[1], 10);
    assert_between(run_for(world, 20).hardest_braking, 0, 0.01);
    nfk_world_destroy(world);
}

static void test_four_equals_at_once_all_get_through(void **state) {
    nfk_world *world = make_crossroads("", "");
    const char *const *ways[] = {EAST, WEST, NORTH, SOUTH};
    for (size_t i = 0; i < COUNT_OF(ways); i++) send_car(world, ways[i][0], ways[i][1], 10);
    assert_int_equal(run_for(world, 45).events[NFK_EVENT_ARRIVED], 4);
    nfk_world_destroy(world);
}

static void test_a_roundabout_has_priority_over_its_entries(void **state) {
    uint32_t yields = 0;
    for (int start = 5; start < 60; start += 5) {
        nfk_world *world = make_crossroads("", "junctions: [{at: [0, 0], control: roundabout, radius: 25}]");
        nfk_vehicle circling = send_car(world, EAST[0], EAST[1], 60),
                    entering = send_car(world, NORTH[0], NORTH[1], start);
        for (run_for(world, 0.1); is_present(world, circling) && is_present(world, entering); run_for(world, 0.1)) {
            nfk_vehicle_info info = info_of(world, circling);
            assert_true(pose_of(world, circling).position.z > 0); // the island is on its left
            assert_true(strncmp(info.road, "ring", 4) != 0 || info.waited == 0);
            yields += info_of(world, entering).wait == NFK_WAIT_GIVING_WAY;
        }
        nfk_world_destroy(world);
    }
    assert_true(yields > 0);
}

static void test_waiting_earns_a_turn_in_an_endless_stream(void **state) {
    nfk_world *world = make_crossroads("priority: 1", "");
    for (int i = 0; i < 60; i++) send_car(world, i % 2 ? EAST[0] : WEST[0], i % 2 ? EAST[1] : WEST[1], -1);
    run_for(world, 10);
    nfk_vehicle minor = send_car(world, SOUTH[0], SOUTH[1], 70);
    assert_between(run_for(world, 45).longest_wait, 3, 26);
    assert_false(is_present(world, minor));
    nfk_world_destroy(world);
}

// The crosswalks over "ew" lie about 7 m from the origin; phase 0 lets people cross them.
static void test_people_cross_only_on_their_green(void **state) {
    nfk_world *world =
        make_crossroads("pavements: true", "junctions: [{at: [0, 0], control: signals}], pedestrians: 30");
    nfk_vehicle people[30];
    double sides[30] = {0};
    uint32_t crossings = 0, waits = 0;
    assert_int_equal(nfk_vehicle_list(world, people, 30), 30);
    for (int step = 0; step < 240 * RATE; step++) {
        bool is_green = step >= 120 * RATE;
        assert_ok(nfk_signal_hold(world, 1, is_green ? 0 : 4));
        assert_ok(nfk_world_step(world));
        for (int i = 0; i < 30; i++) {
            double z = pose_of(world, people[i]).position.z;
            assert_true(is_green || fabs(z) > 3.2);
            crossings += z * sides[i] < 0;
            sides[i] = z;
            waits += info_of(world, people[i]).wait == NFK_WAIT_SIGNAL;
        }
    }
    assert_true(waits > 0 && crossings > 3);
    nfk_world_destroy(world);
}

#define BLOCK_START 115 // metres along x

// Two streets each feed one lane of a short block, which ends at a red light. Each lane has its own way out.
static nfk_world *make_short_block(double length) {
    double end = BLOCK_START + length;
    const char *const names[] = {"outer", "inner", "block", "block", "ahead", "left"};
    const nfk_vec3 points[][2] = {
        {XZ(0, 3.2), XZ(100, 3.2)},           {XZ(0, 0), XZ(100, 0)},
        {XZ(BLOCK_START, 3.2), XZ(end, 3.2)}, {XZ(BLOCK_START, 0), XZ(end, 0)},
        {XZ(end + 15, 3.2), XZ(250, 3.2)},    {XZ(end + 10, -10), XZ(end + 10, -100)},
    };
    nfk_lane_def lanes[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(lanes); i++) {
        lanes[i] = (nfk_lane_def){.road = names[i], .points = points[i], .point_count = 2};
    }
    const nfk_turn_def turns[] = {{.from = 0, .to = 2},
                                  {.from = 1, .to = 3},
                                  {.from = 2, .to = 4, .signal = 1},
                                  {.from = 3, .to = 5, .signal = 1}};
    nfk_signal_def red = {.phases = &(nfk_signal_phase){.lights = "r", .seconds = 1000}, .phase_count = 1};
    nfk_network_def def = nfk_network_defaults();
    def.lanes = lanes;
    def.lane_count = COUNT_OF(lanes);
    def.turns = turns;
    def.turn_count = COUNT_OF(turns);
    def.signals = &red;
    def.signal_count = 1;
    nfk_world *world = make_empty(1);
    assert_ok(nfk_network_set(world, &def));
    return world;
}

// A car that stood across the junction for another's lane change could close a cycle of waits through it.
static void test_no_car_stops_in_a_junction_to_let_another_merge(void **state) {
    for (int length = 10; length <= 13; length++) {
        for (int speed = 1; speed <= 8; speed *= 2) {
            nfk_world *world = make_short_block(length);
            add_player(world, XZ(BLOCK_START + length - 0.5, 0)); // no car changes into a lane with an obstacle
            nfk_vehicle merger = send_car(world, "outer", "left", 85);
            const char *const roads[] = {"inner", "left"};
            nfk_vehicle_def def = trip_def(world, roads, 85);
            def.gap = 2.5;
            def.speed = speed;
            nfk_vehicle beside = add_vehicle(world, def);
            run_for(world, 60);
            nfk_vehicle_pose pose = pose_of(world, beside);
            assert_between(pose_of(world, merger).position.z, 3, 4);
            assert_between(pose.position.x - pose.length / 2, BLOCK_START, 150);
            nfk_world_destroy(world);
        }
    }
}

// Two lanes run east to the origin. Only the inner one, at z = 0, has this turn, so the other gets a swerve. Returns
// how many points the swerve has.
static uint32_t lay_swerve(const nfk_vec3 *turn, uint32_t count, nfk_vec3 beyond, nfk_vec3 swerve[64]) {
    nfk_vec3 outer[] = {XZ(-50, 3.2), XZ(0, 3.2)}, inner[] = {XZ(-50, 0), XZ(0, 0)},
             onward[] = {turn[count - 1], beyond};
    nfk_lane_def lanes[] = {{.road = "in", .points = outer, .point_count = 2},
                            {.road = "in", .points = inner, .point_count = 2},
                            {.road = "out", .points = onward, .point_count = 2}};
    nfk_network_def def = nfk_network_defaults();
    def.lanes = lanes;
    def.lane_count = COUNT_OF(lanes);
    def.turns = &(nfk_turn_def){.from = 1, .to = 2, .points = turn, .point_count = count};
    def.turn_count = 1;
    nfk_world *world = make_empty(1);
    assert_ok(nfk_network_set(world, &def));
    uint32_t laid = nfk_lane_get_points(world, COUNT_OF(lanes) + 1, swerve, 64);
    assert_in_range(laid, 2, 64);
    assert_between(hypot(swerve[0].x, swerve[0].z - 3.2), 0, 1e-6);
    assert_between(hypot(swerve[laid - 1].x - onward[0].x, swerve[laid - 1].z - onward[0].z), 0, 1e-6);
    nfk_world_destroy(world);
    return laid;
}

static void test_a_swerve_keeps_within_a_dead_end(void **state) {
    const nfk_vec3 turn[] = {XZ(0, 0), XZ(1.2, -0.8), XZ(1.6, -1.6), XZ(1.2, -2.4), XZ(0, -3.2)};
    nfk_vec3 swerve[64];
    uint32_t count = lay_swerve(turn, COUNT_OF(turn), XZ(-50, -3.2), swerve);
    for (uint32_t i = 0; i < count; i++) assert_between(swerve[i].x, -0.01, 2);
}

static void test_a_swerve_goes_round_the_island_that_its_turn_does(void **state) {
    const nfk_vec3 turn[] = {XZ(0, 0), XZ(50, 0), XZ(60, -10), XZ(60, -60)};
    nfk_vec3 swerve[64];
    uint32_t count = lay_swerve(turn, COUNT_OF(turn), XZ(60, -100), swerve);
    for (uint32_t i = 0; i < count; i++) {
        if (swerve[i].x > 20 && swerve[i].x < 50) assert_between(swerve[i].z, -0.01, 0.01);
        if (swerve[i].z < -10) assert_between(swerve[i].x, 59.99, 60.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_car_stops_in_a_junction_to_let_another_merge),
        cmocka_unit_test(test_a_swerve_keeps_within_a_dead_end),
        cmocka_unit_test(test_a_swerve_goes_round_the_island_that_its_turn_does),
        cmocka_unit_test(test_the_lesser_road_gives_way),
        cmocka_unit_test(test_equals_give_way_to_the_kerb_side),
        cmocka_unit_test(test_a_turn_across_gives_way_to_oncoming_cars),
        cmocka_unit_test(test_a_stop_sign_stops_a_lone_car),
        cmocka_unit_test(test_four_equals_at_once_all_get_through),
        cmocka_unit_test(test_a_roundabout_has_priority_over_its_entries),
        cmocka_unit_test(test_waiting_earns_a_turn_in_an_endless_stream),
        cmocka_unit_test(test_people_cross_only_on_their_green),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

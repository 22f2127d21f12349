// Centre lines that lie along each other, or cross at a sharp angle.
#include "town.h"

#define MAIN_STREET "{name: main, points: [[-400, 0], [400, 0]], pavements: true}"

static void expect_flow(nfk_world *world) {
    Report report = run_for(world, 300);
    assert_int_equal(report.events[NFK_EVENT_STUCK], 0);
    nfk_world_destroy(world);
}

static nfk_world *make_main_street_with(const char *roads) {
    char text[1024];
    snprintf(text, sizeof text, "{roads: [" MAIN_STREET ", %s], cars: 24, pedestrians: 12}", roads);
    return make_town(text);
}

static void test_roads_cross_at_any_angle(void **state) {
    static const double degrees[] = {2, 3, 5, 8, 10, 12, 15, 20, 30, 44, 46};
    for (size_t i = 0; i < 2 * COUNT_OF(degrees); i++) {
        char road[256];
        double x = 300 * cos(degrees[i / 2] / 57.3), z = 300 * sin(degrees[i / 2] / 57.3);
        snprintf(road, sizeof road, "{points: [[%g, %g], [%g, %g]], lanes: %d, pavements: %s}", -x, -z, x, z,
                 i % 2 ? 3 : 1, i % 2 ? "false" : "true");
        expect_flow(make_main_street_with(road));
    }
}

// Side streets join the two, so that both have traffic.
static void test_roads_run_side_by_side_at_any_distance(void **state) {
    for (int z = 0; z < 11; z++) {
        char roads[512];
        snprintf(roads, sizeof roads,
                 "{points: [[-100, %d], [100, %d]]}, {points: [[-100, -90], [-100, 90]]}, "
                 "{points: [[100, -90], [100, 90]]}",
                 z, z);
        expect_flow(make_main_street_with(roads));
    }
}

static void test_a_bend_grazes_a_road_far_from_any_junction(void **state) {
    expect_flow(make_main_street_with("{points: [[-200, 0], [-150, 60], [0, 3], [150, 60], [200, 0]], curved: true}"));
}

static void test_a_place_deep_in_a_shared_stretch_finds_a_lane(void **state) {
    nfk_world *world = make_town("{roads: [" MAIN_STREET ", {points: [[-200, 0], [200, 0]]}], "
                                 "vehicles: [{at: [-100, 1.6], goal: [110, 1.6]}]}");
    assert_int_equal(run_for(world, 120).events[NFK_EVENT_ARRIVED], 1);
    nfk_world_destroy(world);
}

// The rails end nearer to the stretch that they share with the road than their level crossing is.
static void test_rails_keep_their_ends(void **state) {
    nfk_world *world = make_town("{roads: [" MAIN_STREET "], cars: 12, "
                                 "rails: [{points: [[-300, -200], [-300, 100], [100, 2], [200, 2], [300, 100]]}], "
                                 "trains: [{wagons: 1, checkpoints: [[-300, -100], [290, 90]]}]}");
    assert_true(run_for(world, 200).events[NFK_EVENT_CHECKPOINT] > 0);
    nfk_world_destroy(world);
}

static uint32_t count_points(nfk_world *world) {
    uint32_t points = 0;
    for (uint32_t lane = 0; nfk_lane_get_points(world, lane, NULL, 0) > 0; lane++)
        points += nfk_lane_get_points(world, lane, NULL, 0);
    return points;
}

static void finish_change(nfk_world *world) {
    for (int second = 0; nfk_roads_are_changing(world); second++) {
        assert_between(second, 0, 400);
        run_for(world, 1);
    }
}

static void test_a_road_is_drawn_over_another_in_play_and_removed(void **state) {
    nfk_world *world = make_main_street_with("{points: [[-200, -200], [-200, 200]], pavements: true}");
    uint32_t points = count_points(world);
    run_for(world, 20);
    nfk_road_def road = {.name = "new", .points = (nfk_vec3[]){XZ(0, 0), XZ(150, 0)}, .point_count = 2};
    assert_ok(nfk_road_set(world, &road, sizeof road));
    finish_change(world);
    expect_flow(reload(world));
    assert_ok(nfk_road_remove(world, "new"));
    finish_change(world);
    assert_int_equal(count_points(world), points);
    expect_flow(world);
}

static void test_a_road_that_ends_anywhere_on_the_tarmac_joins_it(void **state) {
    for (int i = 0; i < 27; i++) {
        char text[512];
        int lanes = 1 + i % 3, quarters = i / 3 - 4;
        double z = 3.19 * lanes * quarters / 4, slant = i % 2 ? 0 : 80;
        snprintf(text, sizeof text,
                 "{roads: [{points: [[-150, 0], [150, 0]], lanes: %d, pavements: true}, "
                 "{points: [[%g, 120], [0, %g]], pavements: true}], cars: 12, pedestrians: 6, "
                 "vehicles: [{at: [%g, 100], goal: [100, 1.6]}]}",
                 lanes, slant, z, slant * 5 / 6);
        nfk_world *world = make_town(text);
        assert_int_equal(run_for(world, 150).events[NFK_EVENT_ARRIVED], 1);
        nfk_world_destroy(world);
    }
}

static void test_a_scene_whose_only_road_is_drawn_twice_has_its_cars_and_people(void **state) {
    nfk_world *world = make_main_street_with("{points: [[-400, 0], [400, 0]]}");
    step_for(world, 30);
    assert_int_equal(nfk_vehicle_list(world, NULL, 0), 36);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_roads_cross_at_any_angle),
        cmocka_unit_test(test_roads_run_side_by_side_at_any_distance),
        cmocka_unit_test(test_a_bend_grazes_a_road_far_from_any_junction),
        cmocka_unit_test(test_a_place_deep_in_a_shared_stretch_finds_a_lane),
        cmocka_unit_test(test_rails_keep_their_ends),
        cmocka_unit_test(test_a_road_is_drawn_over_another_in_play_and_removed),
        cmocka_unit_test(test_a_road_that_ends_anywhere_on_the_tarmac_joins_it),
        cmocka_unit_test(test_a_scene_whose_only_road_is_drawn_twice_has_its_cars_and_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

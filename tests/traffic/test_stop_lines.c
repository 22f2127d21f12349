// Stop lines: where a game stands its traffic lights and barriers.
#include "town.h"

#define STREET "{points: [[-200, 0], [200, 0]], lanes: 2}"

static void test_each_arm_of_a_signal_has_a_line_that_shows_its_light(void **state) {
    nfk_world *world = make_town("{roads: [" STREET ", {points: [[0, -200], [0, 200]], lanes: 2}]}");
    nfk_stop_line lines[4];
    assert_int_equal(nfk_stop_line_list(world, NULL, 0, sizeof *lines), 4);
    int greens[4] = {0};
    for (int second = 0; second < 50; second++) {
        run_for(world, 1);
        nfk_stop_line_list(world, lines, 4, sizeof *lines);
        bool along_x = false, along_z = false;
        for (int i = 0; i < 4; i++) {
            greens[i] += lines[i].light == 'G';
            *(fabs(lines[i].facing.x) > 0.5 ? &along_x : &along_z) |= lines[i].light == 'G';
        }
        assert_false(along_x && along_z);
    }
    for (int i = 0; i < 4; i++) {
        nfk_vec3 right = XZ(-lines[i].facing.z, lines[i].facing.x);
        assert_between(greens[i], 19, 21);
        assert_between(lines[i].kerb.x * right.x + lines[i].kerb.z * right.z, 6.39, 6.41);
        assert_between(lines[i].inner.x * right.x + lines[i].inner.z * right.z, -0.01, 0.01);
        assert_false(lines[i].is_level_crossing);
    }
    nfk_world_destroy(world);
}

static void test_a_level_crossing_is_red_from_before_a_train_until_it_has_gone(void **state) {
    nfk_world *world = make_town("{roads: [" STREET "], rails: [{points: [[0, -900], [0, 900]]}], "
                                 "trains: [{name: ic, wagons: 2, checkpoints: [[0, -700], [0, 800]]}]}");
    nfk_vehicle train = nfk_vehicle_find(world, "ic");
    for (int second = 0; second < 75; second++) {
        double z = pose_of(world, train).position.z;
        nfk_stop_line lines[2];
        assert_int_equal(nfk_stop_line_list(world, lines, 2, sizeof *lines), 2);
        for (int i = 0; i < 2; i++) {
            assert_true(lines[i].is_level_crossing);
            if (z > -100 && z < 40) assert_int_equal(lines[i].light, 'r');
            if (z < -690 || z > 100) assert_int_equal(lines[i].light, 'G');
        }
        run_for(world, 1);
    }
    assert_true(pose_of(world, train).position.z > 200);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_arm_of_a_signal_has_a_line_that_shows_its_light),
        cmocka_unit_test(test_a_level_crossing_is_red_from_before_a_train_until_it_has_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

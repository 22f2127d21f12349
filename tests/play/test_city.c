// City, played by clicks and keys.
#include "games/city/rules.h"
#include "player.h"

static Visit *visit_of(const Player *player) {
    return player->stage->state;
}

static const Figure *followed_by(const Player *player) {
    const Figure *figure = stage_figure(player->stage, player->stage->followed);
    assert_non_null(figure);
    return figure;
}

static void the_camera_rides_with_each_type_of_vehicle(void **state) {
    (void)state;
    Player *player = player_open(&city_page);
    const char *const buttons[] = {"Car", NULL, "Train", "Ship", "Plane"};
    for (uint32_t type = 0; type < COUNT_OF(buttons); type++) {
        if (!buttons[type]) continue;
        player_click_on(player, buttons[type]);
        player_wait(player, 2);
        assert_int_equal(followed_by(player)->type, type);
        assert_true(glms_vec3_distance(player->stage->camera.shown.target, followed_by(player)->at) < 15);
    }
    player_press(player, 'B');
    uint32_t ship = followed_by(player)->vehicle.id;
    player_press(player, 'B');
    assert_int_not_equal(followed_by(player)->vehicle.id, ship);
    player_press(player, 'O');
    assert_null(stage_figure(player->stage, player->stage->followed));
    player_close(player);
}

static void wait_for_a_queue(Player *player) {
    for (int i = 0; i < 180 && visit_held_up(player->stage) == 0; i++) stage_advance(player->stage, 1);
    player_wait(player, 0);
    assert_true(visit_held_up(player->stage) > 0);
}

static void traffic_waits_for_one_who_walks_into_the_street(void **state) {
    (void)state;
    Player *player = player_open(&city_page);
    player_press(player, 'K');
    player_wait(player, 1);
    uint32_t lane;
    nfk_vec3 ends[2];
    nfk_world *world = player->stage->world;
    assert_int_equal(
        nfk_lane_near(world, pose_of(player->stage, visit_of(player)->walker.agent).position, NFK_USER_CAR, &lane),
        NFK_OK);
    nfk_lane_points(world, lane, ends, 2);
    vec3s from = stage_point(player->stage, ends[0]), along = heading_to(from, stage_point(player->stage, ends[1]));
    vec3s in_lane = stepped(from, along, glms_vec3_dot(glms_vec3_sub(followed_by(player)->at, from), along));
    player_click(player, MOUSE_RIGHT, in_lane);
    wait_for_a_queue(player);
    player_press(player, 'O');
    assert_int_equal(nfk_agent_find(world, "you").id, 0);
    player_close(player);
}

static void a_car_can_be_driven_crashed_and_given_back(void **state) {
    (void)state;
    Player *player = player_open(&city_page);
    player_press(player, 'V');
    player_wait(player, 8);
    assert_true(visit_of(player)->speed == 0);
    wait_for_a_queue(player);

    vec3s start = followed_by(player)->at;
    player_hold(player, 'W', 2);
    assert_true(glms_vec3_distance(followed_by(player)->at, start) > 8);
    player->input.held['W'] = true;
    for (int i = 0; i < 30 && visit_of(player)->bumps == 0; i++) {
        player_hold(player, 'D', 0.3);
        player_wait(player, 2);
    }
    assert_true(visit_of(player)->bumps > 0);
    assert_false(stage_is_built_on(player->stage, followed_by(player)->at));

    nfk_vehicle car = visit_of(player)->car;
    player_press(player, 'O');
    player_wait(player, 10);
    nfk_vehicle_info info = {0};
    nfk_vehicle_get_info(player->stage->world, car, &info, sizeof info);
    assert_int_not_equal(info.wait, NFK_WAIT_HOST);
    player_close(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_rides_with_each_type_of_vehicle),
        cmocka_unit_test(traffic_waits_for_one_who_walks_into_the_street),
        cmocka_unit_test(a_car_can_be_driven_crashed_and_given_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

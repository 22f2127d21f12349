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

// It looks at a vehicle in the middle of West or East Street, which have one lane each way.
static Player *open_on_a_narrow_street(uint32_t type) {
    Player *player = player_open(&city_page);
    for (int second = 0; second < 60; second++) {
        stage_advance(player->stage, 1);
        FOR_EACH(const Figure, figure, player->stage->figures) {
            if (figure->type != type || fabsf(fabsf(figure->at.x) - 120) > 6 || fabsf(figure->at.z - 65) > 20) continue;
            camera_jump(&player->stage->camera, (View){figure->at, 0, 1, 60});
            return player;
        }
    }
    fail_msg("nobody comes by");
    return player;
}

static void traffic_waits_for_one_who_walks_into_the_street(void **state) {
    (void)state;
    Player *player = open_on_a_narrow_street(NFK_VEHICLE_PEDESTRIAN);
    player_press(player, 'K');
    player_wait(player, 1);
    vec3s pavement = followed_by(player)->at;
    player_click(player, MOUSE_RIGHT, V3(copysignf(121.6f, pavement.x), 0, pavement.z));
    wait_for_a_queue(player);
    player_press(player, 'O');
    assert_int_equal(nfk_agent_find(player->stage->world, "you").id, 0);
    player_close(player);
}

static void a_car_can_be_driven_crashed_and_given_back(void **state) {
    (void)state;
    Player *player = open_on_a_narrow_street(NFK_VEHICLE_CAR);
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

static bool is_riding(const Player *player) {
    return is_aboard(visit_of(player));
}

static bool is_on_foot(const Player *player) {
    return visit_of(player)->walker.agent.id != 0;
}

static bool is_caught(const Player *player) {
    return visit_of(player)->chase.has_caught;
}

static bool has_no_works(const Player *player) {
    return !nfk_roads_are_changing(player->stage->world);
}

static void wait_until(Player *player, bool (*holds)(const Player *)) {
    for (int i = 0; i < 300 && !holds(player); i++) stage_advance(player->stage, 1);
    player_wait(player, 1);
    assert_true(holds(player));
}

static void a_taxi_fetches_the_player_and_sets_them_down(void **state) {
    (void)state;
    Player *player = player_open(&city_page);
    player_click_on(player, "Taxi");
    wait_until(player, is_riding);
    assert_true(player->stage->time < 60);
    player_click(player, MOUSE_LEFT, V3(60, 0, 5));
    wait_until(player, is_on_foot);
    assert_true(glms_vec3_distance(followed_by(player)->at, V3(60, 0, 7)) < 15);
    player_close(player);
}

static void the_bus_takes_the_player_a_stop_on_where_the_police_catch_up(void **state) {
    (void)state;
    Player *player = player_open(&city_page);
    player_click_on(player, "Bus");
    wait_until(player, is_riding);
    player_wait(player, 10);
    player_click_on(player, "Bus");
    wait_until(player, is_on_foot);
    assert_true(glms_vec3_distance(followed_by(player)->at, bus_stops[1]) < 15);
    player_click_on(player, "Police");
    wait_until(player, is_caught);
    player_press(player, 'O');
    player_wait(player, 0.2);
    assert_int_equal(nfk_vehicle_find(player->stage->world, "police").id, 0);
    player_close(player);
}

static void barricades_and_roads_are_built(void **state) {
    (void)state;
    Player *player = player_open(&city_page);
    camera_jump(&player->stage->camera, (View){V3(60, 0, 60), 0, 1.3f, 330});
    player_click_on(player, "Barricade");
    for (uint32_t left = 2; left-- > 0;) {
        player_click(player, MOUSE_LEFT, V3(120, 0, 40));
        assert_int_equal(nfk_obstacle_list(player->stage->world, NULL, 0), left);
    }
    player_click_on(player, "Road");
    player_click(player, MOUSE_LEFT, V3(4, 0, 65));
    player_click(player, MOUSE_LEFT, V3(116, 0, 65));
    wait_until(player, has_no_works);
    LanePlace lane;
    assert_true(lane_place_near(player->stage, V3(60, 0, 66), &lane));
    for (int x = 10; x < 110; x++) assert_false(stage_is_built_on(player->stage, V3(x, 0, 65)));
    player_close(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_rides_with_each_type_of_vehicle),
        cmocka_unit_test(traffic_waits_for_one_who_walks_into_the_street),
        cmocka_unit_test(a_car_can_be_driven_crashed_and_given_back),
        cmocka_unit_test(a_taxi_fetches_the_player_and_sets_them_down),
        cmocka_unit_test(the_bus_takes_the_player_a_stop_on_where_the_police_catch_up),
        cmocka_unit_test(barricades_and_roads_are_built),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Army, played by clicks and keys.
#include "games/army/rules.h"
#include "player.h"

static const Army *army_of(const Player *player) {
    return player->stage->state;
}

static uint32_t selected(const Player *player) {
    nfk_agent units[UNITS];
    return army_selection(player->stage, units);
}

static Bounds bounds_of_selection(const Player *player) {
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < UNITS; i++) {
        if (army_of(player)->is_selected[i]) bounds_add(&bounds, player->stage->figures.items[i].at);
    }
    return bounds;
}

static void await_arrival(Player *player, int seconds) {
    uint32_t before = army_of(player)->arrivals;
    for (int i = 0; i < seconds && army_of(player)->arrivals == before; i++) player_wait(player, 1);
    assert_int_equal(army_of(player)->arrivals, before + 1);
}

static void a_box_selects_one_army_and_shift_adds(void **state) {
    (void)state;
    Player *player = player_open(&army_page);
    player_click(player, MOUSE_RIGHT, V3(-60, 0, 0));
    assert_string_equal(player->stage->notice, "Drag a box round some units first");
    player_drag(player, V3(74, 0, 15), V3(108, 0, -15));
    assert_int_equal(selected(player), COMPANY_SIZE);
    player->input.held[KEY_SHIFT] = true;
    player_drag(player, V3(-115, 0, -56), V3(-60, 0, 15));
    assert_int_equal(selected(player), 2 * COMPANY_SIZE);
    assert_true(bounds_of_selection(player).high.x < 0);
    player->input.held[KEY_SHIFT] = false;
    player_click(player, MOUSE_LEFT, V3(0, 0, 0));
    assert_int_equal(selected(player), 0);
    player_close(player);
}

static void a_company_climbs_a_ramp_and_forms_up_on_the_mesa(void **state) {
    (void)state;
    Player *player = player_open(&army_page);
    player_drag(player, V3(-108, 0, -50), V3(-70, 0, -20));
    assert_int_equal(selected(player), COMPANY_SIZE);
    player_click(player, MOUSE_RIGHT, V3(-34, 3, -36));
    await_arrival(player, 25);
    Bounds bounds = bounds_of_selection(player);
    assert_true(bounds.low.y > 2.9f && glms_vec3_distance(bounds_centre(bounds), V3(-34, 3, -36)) < 6);
    assert_true(bounds_size(bounds).x < 25 && bounds_size(bounds).z < 20);
    player_close(player);
}

static Bounds bounds_of_places(const Player *player) {
    nfk_agent units[UNITS];
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = army_selection(player->stage, units); i-- > 0;) {
        nfk_membership membership;
        nfk_agent_get_memberships(player->stage->world, &units[i], 1, &membership, sizeof membership);
        bounds_add(&bounds, stage_point(player->stage, membership.place));
    }
    return bounds;
}

static void a_whole_army_in_column_keeps_clear_of_the_enemys_camp(void **state) {
    (void)state;
    Player *player = player_open(&army_page);
    player_drag(player, V3(-60, 0, -56), V3(-95, 0, 48));
    assert_int_equal(selected(player), COMPANIES * COMPANY_SIZE);
    player_click_on(player, "Column");
    player_click(player, MOUSE_RIGHT, V3(-20, 0, 0));
    player_wait(player, 1);
    Bounds places = bounds_of_places(player);
    assert_true(places.high.x < 40 && bounds_size(places).x > 4 * bounds_size(places).z);
    player_close(player);
}

static void a_change_of_pace_keeps_the_front_that_was_drawn(void **state) {
    (void)state;
    Player *player = player_open(&army_page);
    player_drag(player, V3(-108, 0, -15), V3(-70, 0, 15));
    army_send(player->stage, V3(-60, 0, 0), V3(1, 0, 0), 40);
    player_click_on(player, "Together");
    player_wait(player, 1);
    assert_true(army_of(player)->runs_freely && bounds_size(bounds_of_places(player)).z > 35);
    player_close(player);
}

// Only a few are left on each side, so that the battle does not take minutes.
static void a_charge_is_fought_to_the_end(void **state) {
    (void)state;
    Player *player = player_open(&army_page);
    Stage *stage = player->stage;
    for (uint32_t i = 0; i < UNITS; i++) {
        bool is_spared = i / COMPANY_SIZE % COMPANIES == 1 && i % (i < UNITS / 2 ? 4 : 16) == 0;
        if (!is_spared) nfk_agent_damage(stage->world, stage->figures.items[i].agent, 1e4, (nfk_agent){0});
    }
    player_click_on(player, "Charge");
    player_wait(player, 60);
    assert_outcome(player, OUTCOME_ENDED, "Red holds the valley");
    player_close(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_selects_one_army_and_shift_adds),
        cmocka_unit_test(a_company_climbs_a_ramp_and_forms_up_on_the_mesa),
        cmocka_unit_test(a_whole_army_in_column_keeps_clear_of_the_enemys_camp),
        cmocka_unit_test(a_change_of_pace_keeps_the_front_that_was_drawn),
        cmocka_unit_test(a_charge_is_fought_to_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Patrol, played by clicks and keys.
#include "games/patrol/rules.h"
#include "player.h"

static Patrol *patrol_of(const Player *player) {
    return player->stage->state;
}

static vec3s thief_at(const Player *player) {
    return feet_of(player->stage, patrol_of(player)->thief.agent);
}

// Whether she got there uncaught.
static bool run_to(Player *player, vec3s goal) {
    player_click(player, MOUSE_RIGHT, goal);
    while (patrol_of(player)->thief.has_goal && stage_outcome(player->stage) == OUTCOME_NONE) stage_step(player->stage);
    player_wait(player, 0.3);
    return stage_outcome(player->stage) != OUTCOME_LOST;
}

// As a patient player does: if a dash gets her caught, she waits a second longer before it next time.
// NOLINTNEXTLINE(misc-no-recursion): one level for each stop
static bool dash_through(Player *player, const vec3s *stops, int count) {
    if (count == 0) return true;
    for (int waited = 0; waited < 20 && stage_outcome(player->stage) == OUTCOME_NONE; waited++) {
        Bookmark before = bookmark_make(player);
        bool is_through = run_to(player, stops[0]) && dash_through(player, stops + 1, count - 1);
        if (!is_through) bookmark_return(&before, player);
        bookmark_free(&before);
        if (is_through) return true;
        player_wait(player, 1);
    }
    return false;
}

static void with_patience_she_takes_the_key_and_gets_out(void **state) {
    (void)state;
    Player *player = player_open(&patrol_page);
    const vec3s stops[] = {COINS[0],     V3(12, 0, 28), V3(18.5f, 0, 17), V3(24.3f, 0, 17), V3(33, 0, 17),
                           V3(39, 0, 9), EXIT};
    assert_true(dash_through(player, stops, COUNT_OF(stops)));
    assert_outcome(player, OUTCOME_WON, "1 of the 5 coins");
    player_close(player);
}

static void standing_in_a_goblins_way_gets_her_caught(void **state) {
    (void)state;
    Player *player = player_open(&patrol_page);
    run_to(player, V3(17, 0, 26));
    player_wait(player, 30);
    assert_outcome(player, OUTCOME_LOST, "caught you");
    player_close(player);
}

static void she_is_safe_where_she_starts(void **state) {
    (void)state;
    Player *player = player_open(&patrol_page);
    player_wait(player, 120);
    assert_outcome(player, OUTCOME_NONE, "");
    player_close(player);
}

static void the_exit_is_locked_without_the_key(void **state) {
    (void)state;
    Player *player = player_open(&patrol_page);
    Group goblins = enemies_of(player->stage, patrol_of(player)->thief.agent);
    for (uint32_t i = 0; i < goblins.count; i++) nfk_agent_destroy(player->stage->world, goblins.agents[i]);
    run_to(player, V3(37, 0, 27)); // the shortest way would lead past the chest
    run_to(player, EXIT);
    assert_true(glms_vec3_distance(thief_at(player), EXIT) < 0.6f);
    assert_outcome(player, OUTCOME_NONE, "");
    player_close(player);
}

static void keys_walk_her_up_to_walls_and_sneaking_is_slow_and_quiet(void **state) {
    (void)state;
    Player *player = player_open(&patrol_page);
    nfk_agent thief = patrol_of(player)->thief.agent;
    player_hold(player, KEY_DOWN, 1);
    assert_float_equal(thief_at(player).z, 33.6, 0.01);
    float start = thief_at(player).x;
    player_hold(player, 'D', 0.6);
    float run = thief_at(player).x - start;
    assert_true(def_of(player->stage, thief).footstep_range > 0);

    player_click_on(player, "Sneak");
    player_wait(player, 0.5);
    start = thief_at(player).x;
    player_hold(player, 'D', 0.6);
    assert_in_range(100 * (thief_at(player).x - start) / run, 40, 65);
    assert_true(def_of(player->stage, thief).footstep_range == 0 && def_of(player->stage, thief).visibility < 0.7);
    player_close(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_patience_she_takes_the_key_and_gets_out),
        cmocka_unit_test(standing_in_a_goblins_way_gets_her_caught),
        cmocka_unit_test(she_is_safe_where_she_starts),
        cmocka_unit_test(the_exit_is_locked_without_the_key),
        cmocka_unit_test(keys_walk_her_up_to_walls_and_sneaking_is_slow_and_quiet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

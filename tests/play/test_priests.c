// Priests and Devils, played by clicks and keys.
#include <string.h>

#include "app/screens.h"
#include "games/priests/page.h"
#include "games/priests/view.h"
#include "player.h"

enum { PRIEST = 0, DEVIL = 3 }; // the first of each
#define CROSSING (FERRY_HOP_SECONDS + FERRY_CROSSING_SECONDS + 0.1)

static Ferry *ferry_of(const Player *player) {
    return &((PriestsGame *)player->stage->state)->ferry;
}

static void click(Player *player, int picked) {
    player_click(player, MOUSE_LEFT, handle_of(ferry_of(player), picked));
    player_wait(player, FERRY_HOP_SECONDS);
}

// `crew` is a letter for each passenger: F for a priest, D for a devil.
static void cross_by_keys(Player *player, const char *crew) {
    player_press(player, 'L');
    for (; *crew; crew++) player_press(player, *crew);
    player_press(player, ' ');
    player_wait(player, CROSSING);
}

static void the_keys_win_in_eleven_crossings(void **state) {
    (void)state;
    Player *player = player_open(&priests_page);
    const char *const crews[] = {"DD", "D", "DD", "D", "FF", "FD", "FF", "D", "DD", "D", "DD"};
    for (int i = 0; i < 11; i++) cross_by_keys(player, crews[i]);
    player_wait(player, 1);
    assert_outcome(player, OUTCOME_WON, "11 crossings.");
    for (int i = 0; i < 6; i++) assert_true(passenger_position(ferry_of(player), i).x > SHORE);
    player_close(player);
}

static void those_in_the_boat_count_with_its_bank(void **state) {
    (void)state;
    Player *player = player_open(&priests_page);
    click(player, PRIEST);
    click(player, PRIEST + 1);
    assert_outcome(player, OUTCOME_NONE, "");
    click(player, PICKED_BOAT);
    player_wait(player, CROSSING + 1);
    assert_outcome(player, OUTCOME_LOST, "near bank");

    player_press(player, 'U');
    assert_outcome(player, OUTCOME_NONE, "");
    cross_by_keys(player, "DD");
    cross_by_keys(player, "D");
    cross_by_keys(player, "FD");
    player_wait(player, 1);
    assert_outcome(player, OUTCOME_LOST, "far bank");
    player_close(player);
}

static void moves_against_the_rules_only_say_why(void **state) {
    (void)state;
    Player *player = player_open(&priests_page);
    const Ferry *ferry = ferry_of(player);
    click(player, PICKED_BOAT);
    assert_int_equal(ferry->remark, REMARK_BOAT_EMPTY);
    assert_false(ferry->is_crossing);
    player_press(player, 'U');
    assert_int_equal(ferry->remark, REMARK_NOTHING_TO_UNDO);
    for (int i = 0; i < 3; i++) click(player, DEVIL + i);
    assert_int_equal(ferry->remark, REMARK_BOAT_FULL);
    click(player, PICKED_BOAT);
    player_wait(player, CROSSING);
    click(player, DEVIL);
    click(player, PRIEST);
    assert_int_equal(ferry->remark, REMARK_WRONG_BANK);
    assert_int_equal(ferry_crew(ferry).priests, 0);
    assert_int_equal(ferry_crew(ferry).devils, 1);
    player_close(player);
}

static void a_crossing_ignores_clicks_and_a_pause_stops_it(void **state) {
    (void)state;
    Player *player = player_open(&priests_page);
    const Ferry *ferry = ferry_of(player);
    click(player, DEVIL);
    click(player, PICKED_BOAT);
    const int picks[] = {DEVIL, PRIEST, PICKED_BOAT};
    for (int i = 0; i < 3; i++) player_click(player, MOUSE_LEFT, handle_of(ferry, picks[i]));
    player_press(player, 'L');
    assert_true(ferry->passengers[DEVIL].is_aboard && !ferry->passengers[PRIEST].is_aboard);
    assert_true(fabsf(passenger_position(ferry, DEVIL).x - boat_position(ferry).x) < 1);

    Ferry before = *ferry;
    player->stage->paused = true;
    player_wait(player, 10);
    assert_true(ferry->crossed > 0 && ferry->crossed == before.crossed && ferry->clock == before.clock);
    player->stage->paused = false;
    player_wait(player, CROSSING);
    assert_int_equal(ferry->crossings, 1);
    player_close(player);
}

static void the_time_limit_loses_unless_it_is_off(void **state) {
    (void)state;
    Player *player = player_open(&priests_page);
    player_press(player, 'O');
    for (int i = 0; i < 3; i++) player_click_on(player, "Time limit");
    player_wait(player, 14.5);
    assert_outcome(player, OUTCOME_NONE, "");
    player_wait(player, 0.6);
    assert_outcome(player, OUTCOME_LOST, "time ran out");
    player_click_on(player, "Time limit");
    player_wait(player, 400);
    assert_outcome(player, OUTCOME_NONE, "");
    player_close(player);
}

static void other_numbers_are_solved_or_said_to_be_hopeless(void **state) {
    (void)state;
    Player *player = player_open(&priests_page);
    player_press(player, 'O');
    player_click_on(player, "Priests +");
    player_click_on(player, "Devils +");
    player_click_on(player, "Hint");
    assert_int_equal(ferry_of(player)->remark, REMARK_NO_SOLUTION);
    player_click_on(player, "Seats +");
    player_click_on(player, "Solve it for me");
    player_wait(player, 60);
    assert_outcome(player, OUTCOME_WON, "9 crossings, with some help");
    player_close(player);
}

static void assert_rules_say(const Player *player, const char *words) {
    char rules[1024];
    write_rules(player->stage, rules, sizeof rules);
    if (!strstr(rules, words)) fail_msg("\"%s\" lacks \"%s\"", rules, words);
}

static void the_rules_follow_the_settings(void **state) {
    (void)state;
    Player *player = player_open(&priests_page);
    assert_rules_say(player, "after 5:00.\n\nIt can be done in 11 crossings");
    player_press(player, 'O');
    player_click_on(player, "Priests +");
    player_click_on(player, "Devils +");
    assert_rules_say(player, "4 priests and 4 devils");
    assert_rules_say(player, "cannot be done");
    player_click_on(player, "Seats +");
    player_click_on(player, "Time limit");
    assert_rules_say(player, "holds 3");
    assert_rules_say(player, "after 2:00.\n\nIt can be done in 9 crossings");
    player_close(player);
}

static void the_time_runs_out_at_zero_even_after_undone_losses(void **state) {
    (void)state;
    Player *player = player_open(&priests_page);
    for (int loss = 0; loss < 3; loss++) {
        cross_by_keys(player, "FF");
        player_wait(player, 1);
        assert_outcome(player, OUTCOME_LOST, "outnumber");
        player_press(player, 'U');
    }
    player_wait(player, 400);
    assert_outcome(player, OUTCOME_LOST, "time ran out");
    assert_float_equal(nfk_world_time(player->stage->world), player->stage->clock_from, 0.05);
    player_close(player);
}

static void assert_clear_of_the_banks(const Ferry *ferry) {
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        vec3s at = passenger_position(ferry, i);
        assert_true(fabsf(at.x) < SHORE - 0.7f || at.y >= BANK_HEIGHT - 1e-4f);
    }
}

static void play_at_random(Ferry *ferry, uint32_t seed) {
    for (uint32_t i = 0; i < 400; i++) {
        int move = (int)(scatter(seed * 1000 + i) * (float)(ferry_passenger_count(ferry) + 2));
        if (move < ferry_passenger_count(ferry)) ferry_click_passenger(ferry, move);
        if (move == ferry_passenger_count(ferry)) ferry_click_boat(ferry);
        ferry_step(ferry, 0.11);
        if (ferry->ending == FERRY_OUTNUMBERED || i % 97 == 0) ferry_undo(ferry);
        Party crew = ferry_crew(ferry);
        assert_true(crew.priests + crew.devils <= ferry->puzzle.seats);
        assert_false(puzzle_is_lost(ferry->puzzle, ferry_position(ferry)));
        assert_clear_of_the_banks(ferry);
    }
    while (ferry->is_crossing) ferry_step(ferry, 0.11);
    if (ferry->ending == FERRY_OUTNUMBERED) ferry_undo(ferry);
}

static void after_any_play_the_solver_wins_in_as_many_crossings_as_the_hint_says(void **state) {
    (void)state;
    const Puzzle puzzles[] = {{{3, 3}, 2}, {{5, 5}, 3}, {{6, 6}, 4}, {{6, 4}, 2}, {{6, 6}, 6}};
    for (uint32_t seed = 0; seed < 100; seed++) {
        Ferry ferry = ferry_start(puzzles[seed % COUNT_OF(puzzles)], 0);
        play_at_random(&ferry, seed);
        ferry_hint(&ferry);
        int promised = ferry.crossings + ferry.remaining;
        ferry_toggle_solver(&ferry);
        for (int i = 0; i < 2000 && ferry.ending == FERRY_PLAYING; i++) ferry_step(&ferry, 0.11);
        assert_int_equal(ferry.ending, FERRY_WON);
        assert_int_equal(ferry.crossings, promised);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_keys_win_in_eleven_crossings),
        cmocka_unit_test(those_in_the_boat_count_with_its_bank),
        cmocka_unit_test(moves_against_the_rules_only_say_why),
        cmocka_unit_test(a_crossing_ignores_clicks_and_a_pause_stops_it),
        cmocka_unit_test(the_time_limit_loses_unless_it_is_off),
        cmocka_unit_test(other_numbers_are_solved_or_said_to_be_hopeless),
        cmocka_unit_test(the_rules_follow_the_settings),
        cmocka_unit_test(the_time_runs_out_at_zero_even_after_undone_losses),
        cmocka_unit_test(after_any_play_the_solver_wins_in_as_many_crossings_as_the_hint_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

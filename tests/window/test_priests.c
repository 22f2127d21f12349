// Priests and Devils in the real window.
#include <stdio.h>

#include "driver.h"

static void set_speed(int doublings) {
    for (int i = 0; i < doublings; i++) press("equal");
    for (int i = 0; i > doublings; i--) press("minus");
}

// `who` is a digit for each: 1 to 3 for the priests, and 4 to 6 for the devils.
static void click_passengers(const char *who) {
    for (; *who; who++) {
        char name[16];
        snprintf(name, sizeof name, "%s %d", *who <= '3' ? "priest" : "devil", (*who - '1') % 3 + 1);
        click(name);
        await("moving", "0");
    }
}

static void cross(void) {
    double crossings = shown_number("crossings");
    click("boat");
    await_above("crossings", crossings);
}

static void eleven_crossings_win_it(void **state) {
    (void)state;
    play("");
    click_button("Start Game");
    assert_shown("page", "priests");
    press("o");
    for (int i = 0; i < 4; i++) press("i"); // to no time limit, which a slow machine would pass
    press("o");
    set_speed(4);
    const char *const clicks[] = {"45", "5", "6", "6", "412", "15", "53", "236", "4", "4", "5"};
    for (int i = 0; i < 11; i++) {
        click_passengers(clicks[i]);
        cross();
    }
    await("outcome", "won");
    assert_shown("crossings", "11");
    click_button("Play again");
    assert_shown("near bank", "3 3");
    assert_shown("outcome", "none");
}

static void leaving_a_priest_outnumbered_loses_it(void **state) {
    (void)state;
    play("--page priests");
    set_speed(2);
    click_passengers("1");
    cross();
    await("outcome", "lost");
    click_button("Try again");
    assert_shown("crossings", "0");
    assert_shown("outcome", "none");
}

static void the_time_runs_out(void **state) {
    (void)state;
    play("--page priests");
    press("o");
    for (int i = 0; i < 3; i++) click_button("Time limit");
    set_speed(4);
    await("outcome", "lost");
    assert_shown("clock", "00:00:00");
    assert_int_equal(shown_number("time") + 0.5, 15);
    spot("button Try again");
}

// In slow motion, so that even a slow machine acts before the boat lands.
static void get_under_way(void) {
    play("--page priests");
    press("d");
    await("moving", "0");
    set_speed(-3);
    press("space");
    await_above("crossed", 0.01);
}

static void pause_stops_the_boat_and_the_clock(void **state) {
    (void)state;
    get_under_way();
    click("priest 1");
    assert_shown("crew", "0 1");
    click_button("Pause");
    double crossed = shown_number("crossed"), time = shown_number("time");
    Pixel devil = spot("devil 1");
    await_frames(5);
    assert_true(crossed > 0 && shown_number("crossed") == crossed && shown_number("time") == time);
    assert_int_equal(spot("devil 1").x, devil.x);
    click_button("Resume");
    set_speed(5);
    await("crossings", "1");
    assert_shown("near bank", "3 2");
}

static void restart_cancels_a_crossing(void **state) {
    (void)state;
    get_under_way();
    click_button("Restart");
    assert_shown("crew", "0 0");
    set_speed(4);
    await_above("time", 3);
    assert_shown("moving", "0");
    assert_shown("crossings", "0");
    assert_shown("near bank", "3 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(eleven_crossings_win_it),    WINDOW_TEST(leaving_a_priest_outnumbered_loses_it),
        WINDOW_TEST(the_time_runs_out),          WINDOW_TEST(pause_stops_the_boat_and_the_clock),
        WINDOW_TEST(restart_cancels_a_crossing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

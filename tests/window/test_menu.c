// The menu, the frame round a page, and the Crowd page.
#include "driver.h"

static void the_mouse_leads_to_the_crowd_and_back(void **state) {
    (void)state;
    play("");
    assert_shown("page", "menu");
    click_button("Crowd");
    await("backdrop", "crowd");
    click_button("Start Game");
    assert_shown("page", "crowd");
    assert_shown("figures", "10000");
    await_above("steps", 0);
    click_at((Pixel){300, 230}, LEFT);
    await_part("Doing", "");

    click_button("Rules");
    double steps = shown_number("steps");
    await_frames(2);
    assert_int_equal(shown_number("steps"), steps);
    click_button("Close");
    await_above("steps", steps);
    click_button("Menu");
    assert_shown("page", "menu");
}

static void the_keyboard_alone_does_too(void **state) {
    (void)state;
    play("");
    press("Up");
    press("Down");
    press("Return");
    assert_string_not_equal(shown("page"), "menu");
    press("h");
    assert_shown("rules", "1");
    press("Escape");
    assert_shown("rules", "0");
    await_above("time", 0.5);
    press("p");
    assert_shown("paused", "1");
    press("r");
    assert_shown("paused", "0");
    press("Escape");
    assert_shown("page", "menu");
    press("g");
    assert_shown("quality", "medium");
}

static void quit_ends_it(void **state) {
    (void)state;
    play("");
    assert_int_equal(click_to_exit(spot("button Quit")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_mouse_leads_to_the_crowd_and_back),
        WINDOW_TEST(the_keyboard_alone_does_too),
        WINDOW_TEST(quit_ends_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

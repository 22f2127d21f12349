// The other five games in the real window: each is reached from the menu, and answers to the mouse and the keys.
#include "driver.h"

static void choose(const char *title, const char *page) {
    play("");
    click_button(title);
    if (*shown("backdrop")) {
        await("backdrop", page);
        click_button("Start Game");
    }
    assert_shown("page", page);
}

// Both heroes start with open ground to the south and east.
static void walk_by_key_and_by_click(void) {
    double z = shown_number("hero z");
    hold("s");
    await_above("hero z", z + 0.5);
    release("s");
    await("camera", "still");
    double x = shown_number("hero x");
    click("ahead");
    await_above("hero x", x + 2);
}

static void the_thief_walks(void **state) {
    (void)state;
    choose("Patrol", "patrol");
    walk_by_key_and_by_click();
}

static void the_demon_runs_and_throws_a_stone(void **state) {
    (void)state;
    choose("Guardian", "guardian");
    walk_by_key_and_by_click();
    click_at(spot("ahead"), RIGHT);
    await("stone landed", "1");
}

static void a_soldier_is_played_and_fires(void **state) {
    (void)state;
    choose("Cardboard War", "war");
    click_button("Join the fight");
    assert_shown("playing", "1");
    click("ahead");
    await("fired", "1");
    press("j");
    assert_shown("playing", "0");
}

static void the_city_is_ridden_through_and_driven_in(void **state) {
    (void)state;
    choose("City", "city");
    click_button("Plane");
    assert_shown("riding", "plane");
    press("l");
    assert_shown("riding", "train");
    press("k");
    await_part("hero x", "");
    click_button("Drive");
    assert_shown("riding", "car");
    hold("w");
    await_above("car speed", 0.5);
    release("w");
    click_button("Taxi");
    await("pastime", "ride");
    press("j");
    await("pastime", "chase");
}

static void a_company_is_boxed_and_given_a_front(void **state) {
    (void)state;
    choose("Army", "army");
    drag(spot("camp back"), spot("camp front"), LEFT);
    assert_shown("selection", "66");
    press("v");
    assert_shown("formation", "wedge");
    drag(spot("field left"), spot("field right"), RIGHT);
    await("group facing", "0 -1");
    assert_shown("group", "walking");
    click_button("Halt");
    assert_shown("group", "idle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_thief_walks),
        WINDOW_TEST(the_demon_runs_and_throws_a_stone),
        WINDOW_TEST(a_soldier_is_played_and_fires),
        WINDOW_TEST(the_city_is_ridden_through_and_driven_in),
        WINDOW_TEST(a_company_is_boxed_and_given_a_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

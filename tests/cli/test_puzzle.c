// navfolk puzzle. tests/play/test_puzzle.c tries the solver itself.
#include "program.h"

static void the_classic_takes_eleven_crossings(void **state) {
    (void)state;
    const char *table = succeed("navfolk puzzle");
    assert_contains(table, "Solved in 11 crossings.");
    assert_int_equal(count_of(table, " over "), 6);
    assert_int_equal(count_of(table, " back "), 5);
    assert_string_equal(succeed("navfolk puzzle --json --priests 2 --devils 1 --boat 3"),
                        "{\"solvable\": true, \"crossings\": [[2, 1]]}\n");
}

static void no_solution_is_a_result(void **state) {
    (void)state;
    assert_string_equal(succeed("navfolk puzzle --json --priests 4 --devils 4"),
                        "{\"solvable\": false, \"crossings\": []}\n");
    assert_contains(succeed("navfolk puzzle --priests 4 --devils 4"), "too small");
    assert_contains(succeed("navfolk puzzle --priests 2"), "from the start");
}

static void absurd_puzzles_are_refused(void **state) {
    (void)state;
    refuse("navfolk puzzle --priests 1000000000", 2, "from 0 to 1000");
    refuse("navfolk puzzle --boat 0", 2, "from 1 to 1000");
    refuse("navfolk puzzle 3", 2, "only options");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(the_classic_takes_eleven_crossings),
        CLI_TEST(no_solution_is_a_result),
        CLI_TEST(absurd_puzzles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Help, and command lines that make no sense.
#include "navfolk/base.h"
#include "program.h"

static void help_and_version_go_to_stdout(void **state) {
    (void)state;
    assert_string_equal(succeed("navfolk --version"), "navfolk " NFK_VERSION "\n");
    assert_contains(succeed("navfolk --help"), "check");
    const char *help = succeed("navfolk path --help");
    assert_contains(help, "--queries");
    assert_int_equal(count_of(help, "--trace"), 0);
}

static void bad_usage_exits_with_2_and_says_why(void **state) {
    (void)state;
    refuse("navfolk", 2, "give a command");
    refuse("navfolk walk yard.yaml", 2, "unknown command \"walk\"; the commands are run, path");
    refuse("navfolk run", 2, "needs a SCENE");
    refuse("navfolk run yard.yaml other.yaml", 2, "takes one file");
    refuse("navfolk run yard.yaml --secs 3", 2, "unknown option --secs\nSee navfolk run --help.");
    refuse("navfolk run yard.yaml --picture a.JPG", 2, "--picture writes only PNG");
    refuse("navfolk run yard.yaml --points", 2, "run does not take --points");
    refuse("navfolk run yard.yaml --trace --json", 2, "--trace needs FILE.csv");
    refuse("navfolk run yard.yaml --json=yes", 2, "takes no value");
    refuse("navfolk run yard.yaml --seed 1 --seed 2", 2, "given twice");
    refuse("navfolk bake yard.yaml", 2, "needs -o");
    refuse("navfolk path yard.yaml --from 1,1", 2, "--from and --to");
    refuse("navfolk path yard.yaml --from 1,1 --to 2,2 --queries q", 2, "not both");
}

static void bad_values_are_named(void **state) {
    (void)state;
    refuse("navfolk run yard.yaml --seconds -1", 2, "--seconds takes a number");
    refuse("navfolk run yard.yaml --seconds nan", 2, "\"nan\"");
    refuse("navfolk run yard.yaml --seconds 1,5", 2, "\"1,5\"");
    refuse("navfolk run yard.yaml --rate 0", 2, "from 1 to 1000");
    refuse("navfolk run yard.yaml --threads 0", 2, "from 1 to 256");
    refuse("navfolk run yard.yaml --seed -1", 2, "whole number");
    refuse("navfolk run yard.yaml --seed 18446744073709551616", 2, "whole number");
    refuse("navfolk path yard.yaml --from 1 --to 2,2", 2, "--from takes X,Z");
    refuse("navfolk path yard.yaml --from 1,1 --to 1,2,3,4", 2, "--to takes X,Z");
    refuse("navfolk path yard.yaml --from 1e9,1 --to 2,2", 2, "--from takes X,Z");
}

static void options_may_come_first_or_use_equals(void **state) {
    (void)state;
    assert_string_equal(succeed("navfolk run --seconds=1 --json --seed=18446744073709551615 yard.yaml"),
                        succeed("navfolk run yard.yaml --seconds 1 --json --seed 18446744073709551615"));
}

static void check_reports_a_scene_or_its_mistake(void **state) {
    (void)state;
    assert_contains(succeed("navfolk check yard.yaml"), "agents   2");
    refuse("sed s/speed/sped/ yard.yaml >bad.yaml; navfolk check bad.yaml", 1, "bad.yaml:5:");
    refuse("navfolk check gone.yaml", 1, "gone.yaml");
}

static void check_warns_and_still_succeeds(void **state) {
    (void)state;
    Result result = shell("echo 'waypoints: [[-9, 2]]' | cat yard.yaml - >far.yaml; navfolk check far.yaml");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "far.yaml: ok, with 1 warning\n");
    assert_contains(result.err, ": warning: the waypoint at (-9, 0, 2) is too far from the navmesh");
    assert_string_equal(shell("navfolk run far.yaml --seconds 0").err, "");
}

static void the_shipped_scenes_have_no_warnings(void **state) {
    (void)state;
    Result result =
        shell("for s in capture city ford guardian obstacle_course patrol; do navfolk check scenes/$s.yaml; done");
    assert_string_equal(result.err, "");
    assert_int_equal(count_of(result.out, ": ok\n"), 6);
    assert_int_equal(count_of(result.out, "  traffic  "), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(help_and_version_go_to_stdout),
        CLI_TEST(bad_usage_exits_with_2_and_says_why),
        CLI_TEST(bad_values_are_named),
        CLI_TEST(options_may_come_first_or_use_equals),
        CLI_TEST(check_reports_a_scene_or_its_mistake),
        CLI_TEST(check_warns_and_still_succeeds),
        CLI_TEST(the_shipped_scenes_have_no_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

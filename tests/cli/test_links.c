// Links on the command line.
#include "program.h"

#define SPLIT_YARD \
    "navfolk: 1\n" \
    "level: {floor: [[0, 0], [40, 0], [40, 20], [0, 20]], walls: [{polygon: [[19, -1], [21, -1], [21, 21], [19, " \
    "21]]}]}\n" \
    "agents: [{name: ann, at: [15, 10], goal: [25, 10], team: 2}]\n"

static void path_names_its_legs_and_keeps_to_a_teams_links(void **state) {
    (void)state;
    write_file("a.yaml", SPLIT_YARD "links: [{type: lift, from: [18, 10], to: [22, 10], cost: 9, open_to: [2]}]\n");
    assert_string_equal(succeed("navfolk path a.yaml --from 2,10 --to 38,10"), "unreachable\t0\n");
    assert_string_equal(succeed("navfolk path a.yaml --from 2,10 --to 38,10 --team 2 --legs"),
                        "ok\t36\t41\twalk lift walk\n");
}

static void a_run_plays_the_hosts_part_and_resumes_in_mid_crossing(void **state) {
    (void)state;
    write_file("a.yaml",
               SPLIT_YARD "links: [{name: stile, from: [18, 10], to: [22, 10], seconds: 4, host_animates: true}]\n");
    const char *report = succeed("navfolk run a.yaml --seconds 3 --explain ann --save a.nfk --events first.jsonl");
    assert_contains(report, "link     the jump stile from (17.8, 0.0, 10.0) to (22.0, 0.0, 10.0): 4");
    assert_contains(read_file("first.jsonl"), "\"cause\": \"host\", \"link\": \"stile\", \"type\": \"jump\"");
    assert_contains(succeed("navfolk run a.nfk --seconds 0 --explain ann --json"), "\"crossing\"");
    succeed("navfolk run a.nfk --seconds 5 --events second.jsonl");
    assert_int_equal(count_of(read_file("second.jsonl"), "\"crossed\""), 1);
    assert_int_equal(count_of(read_file("second.jsonl"), "\"arrived\""), 1);
}

static void mistakes_name_their_line(void **state) {
    (void)state;
    write_file("a.yaml", SPLIT_YARD "links:\n  - {from: [18, 10], to: [52, 10]}\n");
    refuse("navfolk check a.yaml", 1, "a.yaml:5: the link's end (52, 0, 10) is more than 1 from every navmesh");
    write_file("a.yaml", SPLIT_YARD "links:\n  - {from: [18, 10], to: [22, 10], type: lader}\n");
    refuse("navfolk check a.yaml", 1, "\"ladder\"");
    write_file("a.yaml", SPLIT_YARD "links:\n  - {name: a, from: [18, 10], to: [22, 10]}\n  - {name: a}\n");
    refuse("navfolk check a.yaml", 1, "a.yaml:6: duplicate link name \"a\"");
}

static void the_obstacle_course_uses_every_link(void **state) {
    (void)state;
    static const char *const names[] = {"north_leap", "south_leap", "\"ladder\"", "\"lift\"", "way_home"};
    succeed("navfolk run scenes/obstacle_course.yaml --seconds 45 --rate 15 --events events.jsonl");
    const char *events = read_file("events.jsonl");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) assert_contains(events, names[i]);
    assert_int_equal(count_of(events, "stuck"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(path_names_its_legs_and_keeps_to_a_teams_links),
        CLI_TEST(a_run_plays_the_hosts_part_and_resumes_in_mid_crossing),
        CLI_TEST(mistakes_name_their_line),
        CLI_TEST(the_obstacle_course_uses_every_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

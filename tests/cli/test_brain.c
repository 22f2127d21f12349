// navfolk brain: what it prints loads back, and behaves the same.
#include <stdio.h>

#include "program.h"

static void with_no_name_it_lists_the_brains(void **state) {
    (void)state;
    assert_string_equal(succeed("navfolk brain"), "route\nguard\nsentry\ncivilian\nsoldier\nskirmisher\n");
    assert_contains(succeed("navfolk brain scenes/guardian.yaml"), "skirmisher\ndemon\n");
    refuse("navfolk brain demon", 1, "no brain is called \"demon\"");
    refuse("navfolk brain guard sentry", 2, "takes one name");
    refuse("navfolk brain guard >/dev/full", 1, "stdout: cannot write");
}

// Every stock brain, with cause to go through its states.
static const char war[] =
    "navfolk: 1\n"
    "level:\n"
    "  floor: [[0, 0], [40, 0], [40, 30], [0, 30]]\n"
    "  walls: [{polygon: [[18, 8], [22, 8], [22, 22], [18, 22]]}]\n"
    "kinds: {armed: {sight: {fov: 200}, weapon: {damage: [10, 30]}}}\n"
    "agents:\n"
    "- {name: a, at: [30, 4], team: 2, health: 400, brain: route, route: [[30, 26], [10, 26], [10, 4], [30, 4]]}\n"
    "- {name: b, at: [5, 15], team: 1, kind: armed, brain: guard, ward: d}\n"
    "- {name: c, at: [3, 27], team: 1, kind: armed, brain: sentry}\n"
    "- {name: d, at: [29, 12], team: 1, sight: {fov: 360}, brain: civilian}\n"
    "- {name: e, at: [3, 3], team: 1, kind: armed, brain: soldier}\n"
    "- {name: f, at: [37, 27], team: 2, kind: armed, brain: soldier}\n"
    "- {name: g, at: [35, 15], team: 2, kind: armed, brain: skirmisher}\n"
    "waypoints: [[5, 5], [14, 5], [14, 25], [5, 25]]\n"
    "zones: [{name: north, at: [20, 4], radius: 3}, {name: south, at: [20, 26], radius: 3}]\n"
    "match: {respawn: 3}\n";

static void a_copy_of_each_stock_brain_behaves_the_same(void **state) {
    (void)state;
    static const char *const brains[] = {"route", "guard", "sentry", "civilian", "soldier", "skirmisher"};
    write_file("war.yaml", war);
    succeed("navfolk run war.yaml --trace war.csv --events war.jsonl");
    const char *events = read_file("war.jsonl");
    for (const char *who = "bcdefg"; *who; who++) {
        char change[64];
        snprintf(change, sizeof change, "\"event\": \"state\", \"who\": \"%c\"", *who);
        assert_contains(events, change);
    }
    for (size_t i = 0; i < sizeof brains / sizeof *brains; i++) {
        char line[512];
        snprintf(line, sizeof line,
                 "set -e; name=%s; sed \"s/brain: $name/brain: mine/\" war.yaml >copy.yaml;"
                 "navfolk brain $name | sed \"2s/$name/mine/\" >>copy.yaml; grep -q 'brain: mine' copy.yaml;"
                 "navfolk run copy.yaml --trace copy.csv --events copy.jsonl;"
                 "cmp war.csv copy.csv >&2; cmp war.jsonl copy.jsonl >&2",
                 brains[i]);
        succeed(line);
    }
}

static void odd_names_and_numbers_survive_printing(void **state) {
    (void)state;
    write_file("odd.yaml",
               "navfolk: 1\n"
               "brains:\n"
               "  'a: b':\n"
               "    start: 'null'\n"
               "    variables: {'no': 0.30000000000000004, '#x': false}\n"
               "    states:\n"
               "      'null':\n"
               "        do: {sequence: [{action: '12'}, {action: 'true'}, {timeout: {first: 'no', do: stand}}]}\n"
               "        transitions: [{to: \"\\\"é\\n\", when: {not: {is_set: '#x'}}}]\n"
               "      \"\\\"é\\n\": {}\n");
    const char *text = succeed("navfolk brain 'a: b' odd.yaml");
    assert_contains(text, "\"no\": 0.30000000000000004");
    assert_contains(text, "\"12\"");
    succeed("(echo 'navfolk: 1'; navfolk brain 'a: b' odd.yaml) >copy.yaml");
    assert_string_equal(succeed("navfolk run copy.yaml --seconds 0 --json"),
                        succeed("navfolk run odd.yaml --seconds 0 --json"));
}

static void a_save_keeps_its_brains(void **state) {
    (void)state;
    const char *text = succeed("navfolk brain demon scenes/guardian.yaml");
    assert_contains(text, "prey: agent");
    succeed("navfolk bake scenes/guardian.yaml -o g.nfk");
    assert_string_equal(succeed("navfolk brain demon g.nfk"), text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(with_no_name_it_lists_the_brains),
        CLI_TEST(a_copy_of_each_stock_brain_behaves_the_same),
        CLI_TEST(odd_names_and_numbers_survive_printing),
        CLI_TEST(a_save_keeps_its_brains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

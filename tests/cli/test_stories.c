// What fights and matches put in the outputs, and that the shipped scenes tell their stories.
#include <stdio.h>
#include <string.h>

#include "program.h"

#define EVENT(type, who) "\"event\": \"" type "\", \"who\": \"" who "\""

// The list ends with null.
static void assert_in_order(const char *text, const char *const *parts) {
    for (const char *found = text; *parts && found; parts++) {
        found = strstr(found, *parts);
        if (!found) fail_msg("this is missing or too early: %s", *parts);
    }
}

static const char duel[] = "navfolk: 1\n"
                           "level: {floor: [[0, 0], [40, 0], [40, 30], [0, 30]]}\n"
                           "agents:\n"
                           "- {name: cy, at: [5, 5], team: 1, brain: sentry, sight: {}, weapon: {damage: 100}}\n"
                           "- {name: bob, at: [11, 5], team: 2}\n"
                           "zones: [{name: hill, at: [5, 5], radius: 2}]\n"
                           "match: {respawn: 6, score: 3}\n";

static void events_name_who_did_what(void **state) {
    (void)state;
    write_file("duel.yaml", duel);
    succeed("navfolk run duel.yaml --seconds 10 --events e.jsonl");
    const char *events = read_file("e.jsonl");
    assert_contains(events, EVENT("state", "cy") ", \"from\": \"watch\", \"to\": \"attack\"");
    assert_in_order(events, (const char *[]){
                                EVENT("spotted", "cy") ", \"target\": \"bob\"",
                                EVENT("wind_up", "cy") ", \"target\": \"bob\"",
                                EVENT("fired", "cy") ", \"target\": \"bob\"",
                                EVENT("hit", "bob") ", \"by\": \"cy\", \"damage\": 100.0",
                                EVENT("died", "bob") ", \"by\": \"cy\"",
                                EVENT("captured", "hill") ", \"team\": 1",
                                EVENT("respawned", "bob"),
                                EVENT("won", "match") ", \"team\": 1",
                                NULL,
                            });
}

static void the_dead_leave_the_trace_and_the_count(void **state) {
    (void)state;
    write_file("duel.yaml", duel);
    const char *summary = succeed("navfolk run duel.yaml --seconds 4 --trace t.csv --json --explain bob");
    assert_contains(summary, "\"agents\": 1,");
    assert_contains(summary, "\"state\": \"dead\"");
    const char *trace = read_file("t.csv");
    assert_contains(trace, "\n0,cy,agent,5,0,5,1,0,0,1,1,watch,0,0\n0,bob,agent,11,0,5,1,0,0,1,1,idle,0,0\n");
    assert_contains(trace, ",attack,");
    assert_contains(trace, "\n4,cy,");
    assert_int_equal(count_of(trace, "\n4,bob,"), 0);
}

static void the_summary_gives_scores_and_the_winner(void **state) {
    (void)state;
    write_file("duel.yaml", duel);
    assert_contains(succeed("navfolk run duel.yaml --seconds 10"),
                    "  zones    hill: team 1\n  scores   team 1: 3.0, team 2: 0.0\n  winner   team 1\n");
    const char *json = succeed("navfolk run duel.yaml --seconds 7 --json");
    assert_contains(json, "\"zones\": {\"hill\": 1}");
    assert_near(number_after(json, "\"scores\": {\"1\": "), 2, 0.1);
    assert_contains(json, "\"winner\": 0");
}

static void the_shopkeeper_rings_the_bell_and_hides(void **state) {
    (void)state;
    succeed("navfolk run '" NAVFOLK_SOURCE_DIR
            "/examples/shopkeeper.yaml' --seconds 20 --events e.jsonl --trace t.csv");
    const char *events = read_file("e.jsonl");
    assert_in_order(events, (const char *[]){
                                EVENT("fired", "robber"),
                                EVENT("heard", "shopkeeper") ", \"source\": \"robber\"",
                                "\"from\": \"serve\", \"to\": \"alarm\"",
                                EVENT("action", "shopkeeper") ", \"action\": \"ring\", \"ticket\": ",
                                "\"from\": \"alarm\", \"to\": \"hide\"",
                                NULL,
                            });
    const char *ringing = strstr(events, EVENT("action", "shopkeeper"));
    assert_near(number_after(ringing, "\"x\": "), 10.5, 1);
    assert_near(number_after(ringing, "\"z\": "), 1.5, 1);
    const char *last_row = succeed("grep '^20,shopkeeper,' t.csv | cut -d, -f4,6,12 --output-delimiter=' z '");
    assert_near(number_after(last_row, ""), 10, 1);
    assert_near(number_after(last_row, " z "), 14, 1);
    assert_contains(last_row, "hide");
}

// Runs a shipped scene for four minutes, in which every one of the events must happen. The list ends with null.
static void expect_story(const char *scene, const char *const *parts) {
    char line[128];
    snprintf(line, sizeof line, "navfolk run scenes/%s.yaml --seconds 240 --events e.jsonl", scene);
    succeed(line);
    const char *events = read_file("e.jsonl");
    for (; *parts; parts++) {
        if (!strstr(events, *parts)) fail_msg("in %s, this never happens: %s", scene, *parts);
    }
}

static void the_shipped_scenes_are_lively(void **state) {
    (void)state;
    expect_story("patrol", (const char *[]){EVENT("spotted", "watchman"), EVENT("hit", "thief"), NULL});
    expect_story("guardian", (const char *[]){EVENT("fired", "guardian"), "_sentry\", \"damage\"", "\"to\": \"flee\"",
                                              EVENT("hit", "monk"), EVENT("respawned", "demon"), NULL});
    expect_story("capture",
                 (const char *[]){EVENT("captured", "mill"), EVENT("captured", "market"), EVENT("captured", "forge"),
                                  "\"to\": \"defend\"", EVENT("won", "match"), NULL});
}

static void two_pin_the_intruder_while_two_drop_to_his_flank(void **state) {
    (void)state;
    const char *text = succeed("navfolk run scenes/ambush.yaml --seconds 20 --events e.jsonl --explain cid");
    assert_contains(text, "2 pin, 2 flank");
    assert_contains(text, "squad    raiders");
    assert_contains(text, ": rejected (flank)");
    const char *events = read_file("e.jsonl");
    assert_in_order(events,
                    (const char *[]){EVENT("fired", "abe"), EVENT("crossed", "cid"), EVENT("fired", "cid"), NULL});
    assert_in_order(events,
                    (const char *[]){EVENT("fired", "bea"), EVENT("crossed", "dot"), EVENT("fired", "dot"), NULL});
}

static void villagers_eat_work_and_sleep(void **state) {
    (void)state;
    assert_contains(succeed("navfolk run scenes/village.yaml --seconds 5 --explain finn"), "claim    table");
    assert_contains(succeed("navfolk run scenes/village.yaml --seconds 5 --explain gwen"), "use work: 0.50, running");
    const char *night = succeed("navfolk run scenes/village.yaml --seconds 225 --json --explain gwen");
    assert_contains(night, "\"spot\": \"middle_cottage\"");
    assert_contains(night, "\"variables\": {\"hunger\": ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(two_pin_the_intruder_while_two_drop_to_his_flank),
        CLI_TEST(villagers_eat_work_and_sleep),
        CLI_TEST(events_name_who_did_what),
        CLI_TEST(the_dead_leave_the_trace_and_the_count),
        CLI_TEST(the_summary_gives_scores_and_the_winner),
        CLI_TEST(the_shopkeeper_rings_the_bell_and_hides),
        CLI_TEST(the_shipped_scenes_are_lively),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

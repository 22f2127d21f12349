// navfolk run: its summary, trace, events and saves.
#include <jansson.h>
#include <stdio.h>

#include "navfolk/navfolk.h"
#include "program.h"

static json_t *parse_first_object(const char *text) {
    json_t *object = json_loads(text, JSON_DISABLE_EOF_CHECK, NULL);
    if (!object) fail_msg("not JSON: %s", text);
    return object;
}

static void the_summary_counts_time_agents_and_events(void **state) {
    (void)state;
    json_t *summary = parse_first_object(succeed("navfolk run yard.yaml --seconds 15 --json"));
    assert_near(json_number_value(json_object_get(summary, "time")), 15, 0);
    assert_int_equal(json_integer_value(json_object_get(summary, "agents")), 2);
    assert_true(json_is_integer(json_object_get(summary, "vehicles")));
    assert_int_equal(json_integer_value(json_object_get(json_object_get(summary, "events"), "arrived")), 1);

    const char *readable = succeed("navfolk run yard.yaml --seconds 15");
    assert_contains(readable, "2 agents: 1 arrived, 1 idle");
    assert_contains(readable, json_string_value(json_object_get(summary, "hash")));
    json_decref(summary);
}

static void outputs_and_threads_do_not_change_the_result(void **state) {
    (void)state;
    assert_string_equal(succeed("navfolk run yard.yaml --seconds 3 --json"),
                        succeed("navfolk run yard.yaml --seconds 3 --json --threads 3 --trace t.csv --events e.jsonl"));
}

static void the_trace_has_a_row_for_each_agent_and_step(void **state) {
    (void)state;
    succeed("navfolk run yard.yaml --seconds 1 --trace t.csv");
    const char *trace = read_file("t.csv");
    assert_contains(trace, "t,name,type,x,y,z,fx,fz,speed,length,width,state,pitch,roll\n0,ann,agent,2,0,2,");
    assert_contains(trace, "\n0.033333,bob,agent,5,0,25,1,0,0,1,1,idle,0,0\n");
    assert_int_equal(count_of(trace, "\n"), 1 + 2 * 31);
}

static void a_slow_trace_still_has_both_ends(void **state) {
    (void)state;
    succeed("navfolk run yard.yaml --seconds 5 --trace t.csv --trace-rate 0.5 --save w.nfk");
    assert_string_equal(succeed("grep bob t.csv | cut -d, -f1"), "0\n2\n4\n5\n");
    succeed("navfolk run w.nfk --seconds 3 --trace t.csv --trace-rate 0.5");
    assert_string_equal(succeed("grep bob t.csv | cut -d, -f1"), "5\n6\n8\n");
}

static void far_and_negative_coordinates_keep_their_millimetres(void **state) {
    (void)state;
    write_file("far.yaml", "navfolk: 1\nlevel: {floor: [[-5010, -9], [-4990, -9], [-4990, 9], [-5010, 9]]}\n"
                           "kinds: {k: {}}\nagents: [{name: a, kind: k, at: [-5000.001, -0.025]}]\n");
    assert_contains(succeed("navfolk run far.yaml --seconds 0 --trace /dev/stdout"), "0,a,agent,-5000.001,0,-0.025,");
}

static void names_stay_text(void **state) {
    (void)state;
    write_file("names.yaml", "navfolk: 1\nlevel: {floor: [[0, 0], [9, 0], [9, 9], [0, 9]]}\nkinds: {k: {}}\nagents:\n"
                             "  - {name: 'Zoë, \"B\" \\', kind: k, at: [1, 1], goal: [2, 1]}\n"
                             "  - {name: '=1+1', kind: k, at: [1, 8], goal: [8, 8]}\n");
    succeed("navfolk run names.yaml --seconds 5 --trace t.csv --events e.jsonl");
    assert_contains(read_file("t.csv"), "\n0,\"Zoë, \"\"B\"\" \\\",agent,");
    assert_contains(read_file("t.csv"), "\n0,'=1+1,agent,");
    json_t *event = parse_first_object(read_file("e.jsonl"));
    assert_string_equal(json_string_value(json_object_get(event, "who")), "Zoë, \"B\" \\");
    json_decref(event);
    assert_contains(read_file("e.jsonl"), "\"who\": \"=1+1\"");
}

static void a_failure_comes_with_its_cause(void **state) {
    (void)state;
    succeed("sed 's/, 12]/, 30]/g' yard.yaml >shut.yaml; navfolk run shut.yaml --seconds 1 --events e.jsonl");
    assert_contains(read_file("e.jsonl"), "\"event\": \"no_path\", \"who\": \"ann\", \"cause\": \"unreachable\"");
    assert_int_equal(count_of(read_file("e.jsonl"), "\n"), 1);
}

static void a_save_goes_on_with_its_own_rate_and_seed(void **state) {
    (void)state;
    const char *whole = succeed("navfolk run yard.yaml --seconds 5 --rate 50 --seed 7 --json");
    succeed("navfolk run yard.yaml --seconds 2 --rate 50 --seed 7 --save w.nfk");
    assert_string_equal(succeed("navfolk run w.nfk --seconds 3 --json"), whole);
    assert_string_equal(succeed("navfolk run w.nfk --seconds 3 --json --rate 50 --seed 7"), whole);
    refuse("navfolk run w.nfk --rate 30", 2, "saved at --rate 50");
    refuse("navfolk run w.nfk --seed 0", 2, "saved with --seed 7");
    refuse("navfolk run w.nfk --scale 2", 2, "cannot change w.nfk");
}

// A room of 10 by 10 m at 32 pixels a metre, with one nameless agent.
static void save_as_a_2d_game_would(const char *path) {
    nfk_world_def world_def = nfk_world_defaults();
    world_def.axes = NFK_AXES_Y_DOWN_2D;
    world_def.units_per_metre = 32;
    nfk_world *world = nfk_world_create(&world_def, NULL);
    nfk_vec3 floor[] = {{0, 0, 0}, {320, 0, 0}, {320, 320, 0}, {0, 320, 0}};
    assert_int_equal(nfk_level_set_floor(world, floor, 4), NFK_OK);
    assert_int_equal(nfk_navmesh_bake(world, 16), NFK_OK);
    nfk_agent_def def = nfk_agent_defaults(world);
    def.position = (nfk_vec3){64, 96, 0};
    assert_int_equal(nfk_agent_create(world, &def, NULL), NFK_OK);

    static char bytes[1 << 16];
    uint64_t size = 0;
    assert_int_equal(nfk_world_save(world, bytes, sizeof bytes, &size), NFK_OK);
    nfk_world_destroy(world);
    FILE *file = fopen(path, "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void a_games_save_is_reported_in_metres(void **state) {
    (void)state;
    save_as_a_2d_game_would("game.nfk");
    const char *trace = succeed("navfolk run game.nfk --seconds 0 --trace /dev/stdout");
    assert_contains(trace, "\n0,#");
    assert_contains(trace, ",agent,2,0,3,1,0,0,1,1,idle,");
    assert_string_equal(succeed("navfolk path game.nfk --from 1,1 --to 4,5 --points"), "ok\t5\t1,0,1 4,0,5\n");
}

static void everyone_in_the_shipped_scenes_arrives(void **state) {
    (void)state;
    assert_contains(succeed("navfolk run scenes/yard.yaml --seconds 30"), "5 agents: 5 arrived\n");
    assert_contains(succeed("navfolk run scenes/ford.yaml --seconds 30"), "2 arrived");
    assert_contains(succeed("navfolk run scenes/market_hall.yaml --seconds 60"), "60 agents: 60 arrived\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(the_summary_counts_time_agents_and_events),
        CLI_TEST(outputs_and_threads_do_not_change_the_result),
        CLI_TEST(the_trace_has_a_row_for_each_agent_and_step),
        CLI_TEST(a_slow_trace_still_has_both_ends),
        CLI_TEST(far_and_negative_coordinates_keep_their_millimetres),
        CLI_TEST(names_stay_text),
        CLI_TEST(a_failure_comes_with_its_cause),
        CLI_TEST(a_save_goes_on_with_its_own_rate_and_seed),
        CLI_TEST(a_games_save_is_reported_in_metres),
        CLI_TEST(everyone_in_the_shipped_scenes_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

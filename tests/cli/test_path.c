// navfolk path and navfolk bake.
#include <math.h>

#include "program.h"

// A floor at 10 m, and a deck 4 m above its west half that nothing leads up to.
static const char two_storeys[] = "v 0 10 0\nv 0 10 6\nv 12 10 6\nv 12 10 0\nf 1 2 3 4\n"
                                  "v 0 14 0\nv 0 14 6\nv 6 14 6\nv 6 14 0\nf 5 6 7 8\n";

static double length_of(const char *line) {
    return number_after(succeed(line), "ok\t");
}

static void one_path_is_printed_with_its_corners(void **state) {
    (void)state;
    const char *answer = succeed("navfolk path yard.yaml --from 2,2 --to 38,2 --radius 0 --points");
    assert_near(number_after(answer, "ok\t"), 2 + 2 * hypot(17, 10), 1e-6);
    assert_contains(answer, "\t2,0,2 19,0,12 21,0,12 38,0,2\n");
}

static void a_model_is_turned_half_round_for_unity(void **state) {
    (void)state;
    write_file("deck.obj", "v 10 2 20\nv 10 2 30\nv 20 2 30\nv 20 2 20\nf 1 2 3 4\n");
    succeed("navfolk bake deck.obj --unity -o deck.nfk");
    assert_contains(succeed("navfolk path deck.nfk --from -12,-22 --to -15,-26 --points"), "-12,2,-22 -15,2,-26");
    refuse("navfolk bake yard.yaml --unity -o yard.nfk", 1, "only an OBJ or glTF file");
}

static void an_index_is_baked_on_request_and_changes_no_answer(void **state) {
    (void)state;
    const char *plain = succeed("navfolk path yard.yaml --from 2,2 --to 38,2 --points");
    assert_string_equal(succeed("navfolk path yard.yaml --from 2,2 --to 38,2 --points --index"), plain);
    assert_int_equal(count_of(succeed("navfolk bake yard.yaml -o yard.nfk"), "an index of"), 0);
    assert_contains(succeed("navfolk bake yard.yaml -o yard.nfk --index"), "an index of");
    assert_string_equal(succeed("navfolk path yard.nfk --from 2,2 --to 38,2 --points"), plain);
    write_file("room.yaml", "navfolk: 1\nlevel: {floor: [[0, 0], [9, 0], [9, 9]], index: true}\n");
    assert_contains(succeed("navfolk bake room.yaml -o room.nfk"), "an index of");
}

static void each_query_gets_a_line(void **state) {
    (void)state;
    write_file("rooms.map", "type octile\nheight 2\nwidth 5\nmap\n...@.\n...@.\n");
    write_file("q.txt", "0.5 0.5 2.5 0.5\n0.5 0.5 4.5 0.5\n0.5 0.5 -9 0\n1 0 1 1 0 1\n1 5 1 2 0 1\n");
    assert_string_equal(succeed("navfolk path rooms.map --queries q.txt --radius 0"),
                        "ok\t2\nunreachable\t0\noff_mesh\t0\nok\t0\noff_mesh\t0\n");
    assert_string_equal(succeed("navfolk path rooms.map --from 1,1 --to 7,1 --radius 0 --scale 3"), "ok\t6\n");
}

static void queries_are_read_however_they_were_saved(void **state) {
    (void)state;
    write_file("q.txt", "\xEF\xBB\xBF# sx sz gx gz\r\n\r\n 1\t1  4 5 \r\n1 1 1 +2e0 # north\r1 1 1 4");
    assert_string_equal(succeed("navfolk path yard.yaml --queries q.txt"), "ok\t5\nok\t1\nok\t3\n");
    assert_contains(shell("navfolk path yard.yaml --queries /dev/null").err, "holds no queries");
    assert_string_equal(succeed("echo 1 1 4 5 | navfolk path yard.yaml --queries /dev/stdin"), "ok\t5\n");
}

static void refuse_queries(const char *text, const char *message) {
    write_file("q.txt", text);
    refuse("navfolk path yard.yaml --queries q.txt", 1, message);
}

static void a_bad_query_is_named_before_any_answer(void **state) {
    (void)state;
    refuse_queries("1 1 2 2\r\n\r\n1 1 2\r\n", "q.txt:3: the line has 3 numbers");
    refuse_queries("1 2 3 4 5 6 7 8\n", "q.txt:1: the line has 8 numbers");
    refuse_queries("1 1 2 2\n1 1 nan 2\n", "q.txt:2: \"nan\" is not a finite number");
    refuse_queries("1,5 1 2 2\n", "a point before decimals");
    refuse_queries("1 1 1e30 2\n", "q.txt:1: 1e30 is over");
    refuse("printf '1\\0 \\0' >q.txt; navfolk path yard.yaml --queries q.txt", 1, "q.txt:1: this is not UTF-8");
    refuse("printf %5000d 1 >q.txt; navfolk path yard.yaml --queries q.txt", 1, "q.txt:1: the line is over");
    refuse("navfolk path yard.yaml --queries gone.txt", 1, "gone.txt: cannot read");
    refuse("navfolk path yard.yaml --queries .", 1, ".: cannot read");
}

static void two_numbers_find_the_ground_and_three_pick_a_storey(void **state) {
    (void)state;
    write_file("house.obj", two_storeys);
    assert_near(length_of("navfolk path house.obj --from 2,3 --to 10,3"), 8, 0.01);
    assert_near(length_of("navfolk path house.obj --from 2,3 --to 11.9,3"), 9.4, 0.3); // just off the navmesh
    assert_string_equal(succeed("navfolk path house.obj --from 2,14,3 --to 10,3"), "unreachable\t0\n");
}

static void level_options_reach_the_bake(void **state) {
    (void)state;
    write_file("house.obj", two_storeys);
    assert_string_equal(succeed("navfolk path house.obj --from 2,10,3 --to 10,10,3 --height 5"), "off_mesh\t0\n");

    write_file("z.obj", "v 0 0 0\nv 100 0 0\nv 100 100 0\nv 0 100 0\nf 1 2 3 4\n");
    assert_near(length_of("navfolk path z.obj --z-up --scale 0.1 --cell-size 0.25 --from 2,-2 --to 5,-6"), 5, 0.01);

    write_file("ramp.obj", "v 0 0 0\nv 0 0 6\nv 4 0 6\nv 4 0 0\nf 1 2 3 4\nv 10 3 6\nv 10 3 0\nf 4 3 5 6\n");
    assert_near(length_of("navfolk path ramp.obj --from 2,3 --to 8,3"), 6, 0.01);
    assert_string_equal(succeed("navfolk path ramp.obj --from 2,3 --to 8,3 --slope 20"), "off_mesh\t0\n");

    write_file("kerb.obj", "v 0 0 0\nv 0 0 6\nv 4 0 6\nv 4 0 0\nf 1 2 3 4\n"
                           "v 4 .7 0\nv 4 .7 6\nv 9 .7 6\nv 9 .7 0\nf 5 6 7 8\n");
    assert_string_equal(succeed("navfolk path kerb.obj --from 2,3 --to 7,3"), "unreachable\t0\n");
    assert_near(length_of("navfolk path kerb.obj --from 2,3 --to 7,3 --step 1"), 5, 0.01);
}

static void a_baked_level_keeps_its_radius_and_can_bake_another(void **state) {
    (void)state;
    const char *wide = succeed("navfolk path yard.yaml --from 3,3 --to 37,3 --radius 2");
    const char *point = succeed("navfolk path yard.yaml --from 3,3 --to 37,3 --radius 0");
    assert_string_not_equal(wide, point);
    succeed("navfolk bake yard.yaml -o wide.nfk --radius 2 && rm yard.yaml");
    assert_string_equal(succeed("navfolk path wide.nfk --from 3,3 --to 37,3"), wide);
    assert_string_equal(succeed("navfolk path wide.nfk --from 3,3 --to 37,3 --radius 0"), point);
    refuse("navfolk path wide.nfk --from 3,3 --to 37,3 --slope 10", 2, "already baked");
}

static void a_baked_scene_is_ready_to_run(void **state) {
    (void)state;
    succeed("navfolk bake yard.yaml -o yard.nfk --rate 20 --seed 3");
    assert_string_equal(succeed("navfolk run yard.nfk --seconds 4 --json"),
                        succeed("navfolk run yard.yaml --seconds 4 --json --rate 20 --seed 3"));
}

static void a_baked_scene_without_agents_has_a_navmesh(void **state) {
    (void)state;
    assert_contains(succeed("head -4 yard.yaml >empty.yaml; navfolk bake empty.yaml -o e.nfk"), "radius 0.5 m");
    assert_string_equal(succeed("navfolk path e.nfk --from 1,1 --to 4,5"), "ok\t5\n");
    assert_contains(succeed("head -1 yard.yaml >bare.yaml; navfolk bake bare.yaml -o b.nfk"), "agents   0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(one_path_is_printed_with_its_corners),
        CLI_TEST(a_model_is_turned_half_round_for_unity),
        CLI_TEST(an_index_is_baked_on_request_and_changes_no_answer),
        CLI_TEST(each_query_gets_a_line),
        CLI_TEST(queries_are_read_however_they_were_saved),
        CLI_TEST(a_bad_query_is_named_before_any_answer),
        CLI_TEST(two_numbers_find_the_ground_and_three_pick_a_storey),
        CLI_TEST(level_options_reach_the_bake),
        CLI_TEST(a_baked_level_keeps_its_radius_and_can_bake_another),
        CLI_TEST(a_baked_scene_is_ready_to_run),
        CLI_TEST(a_baked_scene_without_agents_has_a_navmesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

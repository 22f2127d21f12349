// The viewer: a scene from a file, with the camera, the clock, the timeline and the inspector.
#include <stdio.h>

#include "driver.h"

#define LEVEL \
    "navfolk: 1\n" \
    "level: {floor: [[0, 0], [30, 0], [30, 20], [0, 20]], walls: [{polygon: [[14, 0], [16, 0], [16, 8], [14, 8]]}]}\n" \
    "agents:\n" \
    "  - {name: ann, at: [6, 8]}\n" \
    "  - {name: post, at: [22, 9], brain: sentry, facing: [1, 0]}\n"

#define ROAMER "  - {name: bob, at: [4, 14], brain: route, route: [[4, 14], [26, 14]]}\n"

static void open_yard(const char *scene) {
    write_file("yard.yaml", scene);
    play("yard.yaml");
    assert_shown("page", "viewer");
}

typedef struct {
    char text[64];
} Kept;

static Kept keep(const char *name) {
    Kept kept;
    snprintf(kept.text, sizeof kept.text, "%s", shown(name));
    return kept;
}

static void the_camera_orbits_pans_and_zooms(void **state) {
    (void)state;
    open_yard(LEVEL);
    double distance = shown_number("distance");
    Kept target = keep("target");
    drag((Pixel){300, 200}, (Pixel){200, 200}, LEFT);
    assert_true(shown_number("yaw") > 0.5);
    assert_shown("target", target.text);
    turn_wheel(2);
    assert_true(shown_number("distance") < 0.8 * distance);
    drag((Pixel){300, 200}, (Pixel){200, 250}, RIGHT);
    assert_string_not_equal(shown("target"), target.text);
    press("Home");
    assert_shown("target", target.text);
    assert_shown("yaw", "0.000");
    hold("e");
    await_above("yaw", 0.1);
    release("e");
}

static void time_pauses_steps_and_rewinds(void **state) {
    (void)state;
    open_yard(LEVEL ROAMER);
    click_button("Faster");
    press("equal");
    assert_shown("speed", "4");
    await_above("time", 3);
    click_button("Pause");
    double steps = shown_number("steps");
    await_frames(3);
    press("period");
    assert_int_equal(shown_number("steps"), steps + 1);
    Kept present = keep("hash");

    press("comma");
    double back = steps + 1 - shown_number("steps");
    assert_in_range(back, 30, 36);
    assert_string_not_equal(shown("hash"), present.text);
    Pixel track = spot("button Timeline");
    drag(track, (Pixel){0, track.y}, LEFT);
    assert_shown("steps", "0");
    assert_shown("yaw", "0.000");
    drag(track, (Pixel){639, track.y}, LEFT);
    assert_shown("hash", present.text);
    click_button("Resume");
    await_above("steps", steps + 1);
}

static void a_click_inspects_and_a_right_click_sends(void **state) {
    (void)state;
    open_yard(LEVEL);
    Pixel beside_ann = spot("figure ann");
    beside_ann.x += 40;
    click("figure post");
    assert_shown("selected", "post");
    assert_shown("Brain", "sentry");
    await_part("State", "watch");
    click_at(beside_ann, RIGHT);
    await("Brain", "sentry, paused");
    await_part("Path", " m, ");
    for (int i = 0; i < 3; i++) press("equal");
    await("Brain", "sentry");
    assert_true(shown_number("selected at") < 12);
}

static void overlays_come_and_go(void **state) {
    (void)state;
    open_yard(LEVEL ROAMER);
    press("p");
    double plain = shown_number("shapes");
    click_button("Navmesh");
    double with_mesh = shown_number("shapes");
    assert_true(with_mesh > plain);
    press("3");
    assert_true(shown_number("shapes") > with_mesh);
    press("1");
    click_button("Paths");
    assert_int_equal(shown_number("shapes"), plain);
}

static void a_changed_file_reloads_and_a_bad_one_leaves_the_last(void **state) {
    (void)state;
    open_yard(LEVEL);
    click("figure ann");
    turn_wheel(1);
    Kept distance = keep("distance");
    write_file("yard.yaml", LEVEL ROAMER);
    await("figures", "3");
    assert_shown("distance", distance.text);
    assert_shown("selected", "ann");

    write_file("yard.yaml", LEVEL "  - {name: cy, at: [3, 3], sped: 2}\n");
    await_part("error", "yard.yaml:6: unknown key \"sped\"");
    await_above("steps", shown_number("steps"));
    press("r");
    assert_shown("figures", "3");

    assert_int_equal(remove("yard.yaml"), 0);
    await_part("error", "No such file");
    write_file("new.yaml", LEVEL);
    assert_int_equal(rename("new.yaml", "yard.yaml"), 0); // as many editors save
    await("figures", "2");
    assert_shown("error", "");
}

static void a_changed_level_reloads_its_scene(void **state) {
    (void)state;
    write_file("cave.map", "type octile\nheight 2\nwidth 5\nmap\n.....\n.....\n");
    open_yard("navfolk: 1\nlevel: {file: cave.map, cell_size: 4}\nagents: [{at: [2, 2]}]\nwaypoints: [[18, 2]]\n");
    assert_shown("warning", "");
    write_file("cave.map", "type octile\nheight 2\nwidth 5\nmap\n....@\n.....\n");
    await_part("warning", "yard.yaml:4: warning: the waypoint at (18, 0, 2)");

    assert_int_equal(remove("cave.map"), 0);
    await_part("error", "cave.map: cannot be read");
    write_file("cave.map", "type octile\nheight 1\nwidth 5\nmap\n.....\n");
    await("error", "");
    assert_shown("warning", "");
}

static void the_index_shows_or_says_that_there_is_none(void **state) {
    (void)state;
    open_yard(LEVEL);
    press("8");
    await_part("notice", "no path index");
    write_file("yard.yaml", "navfolk: 1\nlevel: {index: true, floor: [[0, 0], [30, 0], [30, 20], [15, 8], [0, 20]]}\n");
    await("figures", "0");
    double with_index = shown_number("shapes");
    click_button("Index");
    assert_true(shown_number("shapes") < with_index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_camera_orbits_pans_and_zooms),
        WINDOW_TEST(time_pauses_steps_and_rewinds),
        WINDOW_TEST(a_click_inspects_and_a_right_click_sends),
        WINDOW_TEST(overlays_come_and_go),
        WINDOW_TEST(a_changed_file_reloads_and_a_bad_one_leaves_the_last),
        WINDOW_TEST(a_changed_level_reloads_its_scene),
        WINDOW_TEST(the_index_shows_or_says_that_there_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

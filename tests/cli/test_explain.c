// run --explain
#include <jansson.h>

#include "program.h"

// Cy faces +X, and has someone for each reason to see or not to see.
static const char post[] = "navfolk: 1\n"
                           "level:\n"
                           "  floor: [[-20, -20], [40, -20], [40, 20], [-20, 20]]\n"
                           "  walls: [{polygon: [[4, 3], [5, 3], [5, 6], [4, 6]]}]\n"
                           "obstacles: [{at: [4, -4], facing: [0, 1], width: 0.1, length: 3, height: 3}]\n"
                           "agents:\n"
                           "- {name: cy, at: [0, 0], team: 1, brain: sentry, sight: {}, weapon: {damage: 1}}\n"
                           "- {name: plain, at: [6, 0], team: 2}\n"
                           "- {name: far, at: [30, 0], team: 2}\n"
                           "- {name: dim, at: [10, 2], team: 2, visibility: 0.5}\n"
                           "- {name: behind, at: [-7, 0], team: 2}\n"
                           "- {name: walled, at: [8, 8], team: 2}\n"
                           "- {name: screened, at: [9, -9], team: 2}\n"
                           "- {name: friend, at: [0, 9], team: 1}\n";

static void it_gives_the_state_and_every_reason(void **state) {
    (void)state;
    write_file("post.yaml", post);
    const char *text = succeed("navfolk run post.yaml --seconds 3 --explain cy");
    assert_contains(text, "state    attack, for 2.");
    assert_contains(text, "  running  ");
    assert_contains(text, "target   plain\n");
    assert_contains(text, "watch -> attack: ");
    assert_contains(text, "plain: seen; 6.0 m away, 0° off its gaze; awareness 1.00\n");
    assert_contains(text, "far: too far for a range of 15 m; 30.0 m away");
    assert_contains(text, "dim: too dim to be seen from beyond 7.5 m; 10.2 m away");
    assert_contains(text, "behind: out of view, which is 60° to each side; 7.0 m away, 180° off");
    assert_contains(text, "walled: hidden by a wall at (4.0, ");
    assert_contains(text, "screened: hidden by an obstacle at (");
    assert_int_equal(count_of(text, "friend"), 0);
}

static void a_target_is_explained_alone(void **state) {
    (void)state;
    write_file("post.yaml", post);
    const char *text = succeed("navfolk run post.yaml --seconds 0 --explain cy --target friend");
    assert_contains(text, "friend: ignored");
    assert_int_equal(count_of(text, "m away"), 1);
    assert_contains(succeed("navfolk run post.yaml --seconds 0 --explain far"), "nothing, since it has no sight");
    refuse("navfolk run post.yaml --seconds 1e9 --explain zed", 1, "post.yaml: no agent is called \"zed\"");
    refuse("navfolk run post.yaml --target cy", 2, "--target needs --explain");
}

static void json_holds_the_same_and_the_hash_stays(void **state) {
    (void)state;
    write_file("post.yaml", post);
    json_t *summary =
        json_loads(succeed("navfolk run post.yaml --seconds 3 --explain cy --target walled --json"), 0, NULL);
    const char *hash = "", *brain_state = "", *target = "", *from = "", *reason = "";
    double angle = 0, obstacle_x = 0;
    assert_int_equal(json_unpack(summary, "{s:s, s:{s:s, s:s, s:[{s:s}], s:[{s:s, s:F, s:{s:F}}!]}}", "hash", &hash,
                                 "explain", "state", &brain_state, "target", &target, "transitions", "from", &from,
                                 "sight", "reason", &reason, "angle", &angle, "blocked_at", "x", &obstacle_x),
                     0);
    assert_string_equal(brain_state, "attack");
    assert_string_equal(target, "plain");
    assert_string_equal(from, "watch");
    assert_string_equal(reason, "wall");
    assert_near(angle, 45, 4);
    assert_near(obstacle_x, 4, 0.01);
    assert_contains(succeed("navfolk run post.yaml --seconds 3 --json"), hash);
    json_decref(summary);
}

static void a_group_and_its_members_are_explained(void **state) {
    (void)state;
    write_file("band.yaml", "navfolk: 1\nlevel: {floor: [[0, 0], [40, 0], [40, 30], [0, 30]]}\n"
                            "agents: [{name: ann, at: [2, 4]}, {name: bob, at: [2, 8]}]\n"
                            "groups: [{name: band, members: [ann, bob], goal: [32, 6], slots: [[0, -2], [0, 2]]}]\n");
    const char *text = succeed("navfolk run band.yaml --seconds 5 --explain ann");
    assert_contains(text, "group    band, 2 in a custom formation: walking, with 1");
    assert_contains(text, "member   marching; its place is (32.0, 0.0, 4.0)\n");
    assert_contains(succeed("navfolk run band.yaml --explain band --events band.jsonl"), "formation: arrived\n");
    assert_int_equal(count_of(read_file("band.jsonl"), "\n"), 1);
    assert_contains(read_file("band.jsonl"), "\"band\"");
    assert_contains(succeed("navfolk run band.yaml --explain bob --json"), "\"placed\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(it_gives_the_state_and_every_reason),
        CLI_TEST(a_target_is_explained_alone),
        CLI_TEST(a_group_and_its_members_are_explained),
        CLI_TEST(json_holds_the_same_and_the_hash_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Building and knocking down in the sandbox, with the mouse.
#include <string.h>

#include "app/facts.h"
#include "app/pages.h"
#include "scenery/fixtures.h"
#include "scenery/pieces.h"
#include "stage/timeline.h"

#include "player.h"

// Squares of open ground, in a row along the garden's near side.
#define WEST V3(2, 0, 18)
#define MIDDLE V3(6, 0, 18)
#define EAST V3(10, 0, 18)

static void knock_all_down(Player *player) {
    Pieces pieces = {0};
    pieces_read(player->stage, &pieces);
    FOR_EACH(const Piece, piece, pieces) assert_int_equal(nfk_part_destroy(player->stage->world, piece->part), NFK_OK);
    free(pieces.items);
}

static int open_sandbox(void **state) {
    *state = player_open(&sandbox_page);
    return 0;
}

static int open_bare_sandbox(void **state) {
    open_sandbox(state);
    knock_all_down(*state);
    return 0;
}

static int close_sandbox(void **state) {
    player_close(*state);
    return 0;
}

// A stroke ends in the frame after the click.
static void use(Player *player, int key, MouseButton button, vec3s point) {
    player_press(player, key);
    player_click(player, button, point);
    player_wait(player, 0);
}

static uint32_t count_pieces(const Player *player) {
    Pieces pieces = {0};
    pieces_read(player->stage, &pieces);
    free(pieces.items);
    return pieces.count;
}

static uint32_t count_jumps(const Player *player, uint32_t link) {
    nfk_jump jumps[256];
    uint32_t count = nfk_jump_list(player->stage->world, 0, jumps, COUNT_OF(jumps), sizeof *jumps), found = 0;
    assert_true(count <= COUNT_OF(jumps));
    for (uint32_t i = 0; i < count; i++) found += jumps[i].link.id == link;
    return found;
}

static void build_deck(Player *player) {
    use(player, 'U', MOUSE_LEFT, MIDDLE);
    use(player, 'F', MOUSE_LEFT, raised(MIDDLE, STOREY / 2));
}

static vec3s position_of(const Player *player, nfk_agent agent) {
    return stage_figure(player->stage, (Subject){.agent = agent})->at;
}

static nfk_agent add_walker(Player *player, vec3s at) {
    Stage *stage = player->stage;
    nfk_agent agent;
    nfk_agent_def def = nfk_agent_defaults(stage->world);
    def.position = stage_world_point(stage, at);
    def.radius = 0.4;
    assert_int_equal(nfk_agent_create(stage->world, &def, &agent), NFK_OK);
    return agent;
}

// Sends a walker with a right click, and returns how far from the goal it is after that long.
static float send(Player *player, nfk_agent walker, vec3s goal, double seconds) {
    player->stage->selected = (Subject){.agent = walker};
    use(player, 'I', MOUSE_RIGHT, goal);
    player_wait(player, seconds);
    return glms_vec3_distance(position_of(player, walker), goal);
}

static void a_walker_climbs_to_a_new_deck_and_drops_off_it(void **state) {
    Player *player = *state;
    assert_int_equal(count_jumps(player, NFK_DROPS_ID), 0);
    build_deck(player);
    assert_true(count_jumps(player, NFK_DROPS_ID) > 0);
    nfk_agent walker = add_walker(player, V3(13, 0, 24));
    assert_true(send(player, walker, raised(EAST, STOREY), 15) < 0.5f);
    assert_true(send(player, walker, V3(14, 0, 18), 3) < 0.5f); // too soon to have gone round by the ramp
}

static void a_walker_falls_with_its_floor_and_a_rewind_puts_both_back(void **state) {
    Player *player = *state;
    build_deck(player);
    uint32_t drops = count_jumps(player, NFK_DROPS_ID);
    nfk_agent walker = add_walker(player, raised(EAST, STOREY));
    player_wait(player, 1);
    double before = nfk_world_time(player->stage->world);
    use(player, 'F', MOUSE_RIGHT, V3(11.5f, STOREY, 19.5f));
    assert_float_equal(position_of(player, walker).y, 0, 0.01);
    assert_non_null(strstr(player->stage->notice, "fell"));
    use(player, 'F', MOUSE_RIGHT, raised(MIDDLE, STOREY / 2));
    assert_int_equal(count_jumps(player, NFK_DROPS_ID), 0);

    timeline_go_to(player->stage, before - 0.5);
    assert_int_equal(count_jumps(player, NFK_DROPS_ID), drops);
    assert_float_equal(position_of(player, walker).y, STOREY, 0.01);
}

static void ramps_stack_into_a_second_storey(void **state) {
    Player *player = *state;
    use(player, 'U', MOUSE_LEFT, MIDDLE);
    use(player, 'U', MOUSE_LEFT, raised(MIDDLE, STOREY / 2));
    use(player, 'F', MOUSE_LEFT, raised(EAST, 1.5f * STOREY));
    nfk_agent walker = add_walker(player, V3(13, 0, 24));
    assert_true(send(player, walker, V3(14, 2 * STOREY, 18), 20) < 0.5f);
}

static void a_gap_between_floors_is_leapt_until_a_wall_shuts_it(void **state) {
    Player *player = *state;
    use(player, 'F', MOUSE_LEFT, EAST);
    assert_int_equal(count_jumps(player, NFK_LEAPS_ID), 0);
    use(player, 'F', MOUSE_LEFT, WEST);
    assert_true(count_jumps(player, NFK_LEAPS_ID) > 0);
    nfk_agent walker = add_walker(player, raised(WEST, STOREY));
    assert_true(send(player, walker, raised(EAST, STOREY), 6) < 0.5f);
    use(player, 'B', MOUSE_LEFT, V3(3.5f, STOREY, 18));
    assert_int_equal(count_jumps(player, NFK_LEAPS_ID), 0);
}

static void a_stroke_lays_a_row_and_no_piece_is_built_twice_or_outside(void **state) {
    Player *player = *state;
    uint32_t before = count_pieces(player);
    player_press(player, 'B');
    player_drag(player, V3(2, 0, 15.5f), V3(10, 0, 15.5f));
    assert_int_equal(count_pieces(player), before + 3);
    use(player, 'B', MOUSE_LEFT, V3(6, 0, 16.8f));
    assert_non_null(strstr(player->stage->notice, "already"));
    use(player, 'F', MOUSE_LEFT, V3(10, 0, -3));
    assert_non_null(strstr(player->stage->notice, "outside"));
    assert_int_equal(count_pieces(player), before + 3);
}

static void walls_come_down_with_the_floor_that_holds_them(void **state) {
    Player *player = *state;
    uint32_t before = count_pieces(player);
    use(player, 'F', MOUSE_LEFT, EAST);
    use(player, 'B', MOUSE_LEFT, V3(10, STOREY, 16.5f));
    use(player, 'B', MOUSE_LEFT, V3(10, 1.5f * STOREY, 16));
    assert_int_equal(count_pieces(player), before + 3);
    use(player, 'B', MOUSE_RIGHT, raised(EAST, STOREY));
    assert_int_equal(count_pieces(player), before);
}

static void walkers_take_the_bridge_of_their_own_accord(void **state) {
    Player *player = *state;
    bool is_taken = false;
    for (int i = 0; i < 120 && !is_taken; i++) {
        player_wait(player, 0.25);
        FOR_EACH(const Figure, figure, player->stage->figures) {
            is_taken |= figure->at.x > 18 && fabsf(figure->at.y - STOREY) < 0.01f;
        }
    }
    assert_true(is_taken);
}

static void after_any_building_the_bare_garden_has_no_jumps_and_all_walk_on(void **state) {
    Player *player = *state;
    Stage *stage = player->stage;
    for (uint32_t seed = 0; seed < 200; seed += 4) {
        vec3s point = V3(14 + 22 * scatter(seed), 0, 26 * scatter(seed + 1));
        use(player, "UFB"[(int)(3 * scatter(seed + 2)) % 3], scatter(seed + 3) < 0.25f ? MOUSE_RIGHT : MOUSE_LEFT,
            point);
        player_press(player, 'X');
        player_wait(player, 0.3);
        assert_false(stage->paused); // as it is when a step fails
    }
    assert_true(count_pieces(player) > 10);
    knock_all_down(player);
    assert_int_equal(nfk_jump_list(stage->world, 0, NULL, 0, sizeof(nfk_jump)), 0);
    player_wait(player, 5);
    float travelled[12];
    assert_int_equal(stage->figures.count, COUNT_OF(travelled));
    for (uint32_t i = 0; i < COUNT_OF(travelled); i++) travelled[i] = stage->figures.items[i].travelled;
    player_wait(player, 15);
    for (uint32_t i = 0; i < COUNT_OF(travelled); i++)
        assert_true(stage->figures.items[i].travelled > travelled[i] + 10);
}

#define SANDBOX_TEST(test) cmocka_unit_test_setup_teardown(test, open_bare_sandbox, close_sandbox)

static void a_click_on_either_leaf_shuts_an_open_door(void **state) {
    Player *player = *state;
    Stage *stage = player->stage;
    nfk_obstacle doors[3];
    nfk_obstacle_list(stage->world, doors, COUNT_OF(doors));
    nfk_obstacle_def open, after;
    assert_int_equal(nfk_obstacle_get_def(stage->world, doors[2], &open, sizeof open), NFK_OK);
    assert_int_equal(open.open_to, NFK_ALL_TEAMS);
    for (int side = -1; side <= 1; side += 2) {
        nfk_obstacle_set_def(stage->world, doors[2], &open);
        DoorLeaf leaf = door_leaf(stage, &open, side);
        use(player, 'O', MOUSE_LEFT, place_point(leaf.hinge, V3(0.9f * leaf.width, leaf.height / 2, 0)));
        nfk_obstacle_get_def(stage->world, doors[2], &after, sizeof after);
        assert_int_equal(after.open_to, 0);
    }
}

static void names_and_refusals_are_in_a_players_words(void **state) {
    Player *player = *state;
    Stage *stage = player->stage;
    player_press(player, 'N');
    player_drag(player, MIDDLE, MIDDLE);
    assert_string_equal(name_of(stage, stage->selected).text, "walker 13");
    for (int repeat = 0; repeat < 2; repeat++) {
        stage->notice[0] = '\0';
        assert_true(errand_send(stage, stage->selected.agent, V3(26, 0, 8))); // inside a block of wall
        player_wait(player, 0.5);
        assert_string_equal(stage->notice, "It cannot go: no way leads there");
    }
    use(player, 'N', MOUSE_LEFT, V3(26, 0, 8));
    assert_string_equal(stage->notice, "Not there: there is no room to stand or drive there");
}

static void an_edit_at_the_very_start_can_be_taken_back(void **state) {
    Player *player = *state;
    Stage *stage = player->stage;
    timeline_go_to(stage, 0);
    uint32_t before = nfk_obstacle_list(stage->world, NULL, 0);
    use(player, 'C', MOUSE_LEFT, WEST);
    use(player, 'C', MOUSE_LEFT, MIDDLE);
    for (int repeat = 0; repeat < 2; repeat++) {
        timeline_go_to(stage, 1);
        assert_int_equal(nfk_obstacle_list(stage->world, NULL, 0), before + 2);
        timeline_go_to(stage, 0);
        assert_int_equal(nfk_obstacle_list(stage->world, NULL, 0), before);
    }
    stage_step(stage); // the edits are now a future that is forgotten
    timeline_go_to(stage, 0.01);
    assert_int_equal(nfk_obstacle_list(stage->world, NULL, 0), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_click_on_either_leaf_shuts_an_open_door, open_sandbox, close_sandbox),
        cmocka_unit_test_setup_teardown(names_and_refusals_are_in_a_players_words, open_sandbox, close_sandbox),
        cmocka_unit_test_setup_teardown(an_edit_at_the_very_start_can_be_taken_back, open_sandbox, close_sandbox),
        SANDBOX_TEST(a_walker_climbs_to_a_new_deck_and_drops_off_it),
        SANDBOX_TEST(a_walker_falls_with_its_floor_and_a_rewind_puts_both_back),
        SANDBOX_TEST(ramps_stack_into_a_second_storey),
        SANDBOX_TEST(a_gap_between_floors_is_leapt_until_a_wall_shuts_it),
        SANDBOX_TEST(a_stroke_lays_a_row_and_no_piece_is_built_twice_or_outside),
        SANDBOX_TEST(walls_come_down_with_the_floor_that_holds_them),
        cmocka_unit_test_setup_teardown(walkers_take_the_bridge_of_their_own_accord, open_sandbox, close_sandbox),
        SANDBOX_TEST(after_any_building_the_bare_garden_has_no_jumps_and_all_walk_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Guardian, played by clicks and keys.
#include "games/guardian/rules.h"
#include "player.h"

static Hunt *hunt_of(const Player *player) {
    return player->stage->state;
}

static bool is_on(const Player *player) {
    return stage_outcome(player->stage) == OUTCOME_NONE;
}

// A click on a character would select it, so it goes to the nearest bare ground.
static void send_demon(Player *player, vec3s goal) {
    player->stage->camera.shown.target = goal; // as if the player had zoomed out
    vec2s screen;
    while (camera_project(&player->stage->camera, goal, &screen) && stage_figure_at(player->stage, screen))
        goal.z += 0.3f;
    player_click(player, MOUSE_LEFT, goal);
}

static void run_to(Player *player, vec3s goal) {
    send_demon(player, goal);
    while (hunt_of(player)->demon.has_goal && is_on(player)) stage_step(player->stage);
}

// Round the village, and the last stretch in silence.
static void sneak_up_to_the_breach(Player *player) {
    run_to(player, V3(2, 0, 1));
    run_to(player, V3(22, 0, 1));
    player_press(player, 'C');
    run_to(player, V3(40, 0, 1));
    player_wait(player, 0.5);
}

static void chase_the_monk(Player *player) {
    for (int i = 0; i < 300 && is_on(player); i++) {
        send_demon(player, feet_of(player->stage, hunt_of(player)->monk));
        stage_advance(player->stage, 0.3);
    }
}

static void walking_up_to_a_gate_is_death(void **state) {
    (void)state;
    Player *player = player_open(&guardian_page);
    run_to(player, V3(30, 0, 18));
    player_wait(player, 30);
    assert_outcome(player, OUTCOME_LOST, "banished");
    player_close(player);
}

static void a_stone_draws_a_guard_away(void **state) {
    (void)state;
    Player *player = player_open(&guardian_page);
    Stage *stage = player->stage;
    nfk_agent guardian = nfk_agent_find(stage->world, "guardian");
    sneak_up_to_the_breach(player);
    bool has_come = false;
    for (int i = 0; i < 40 && !has_come; i++) {
        player_click(player, MOUSE_RIGHT, V3(50, 0, 13));
        player_wait(player, STONE_RELOAD + 0.1);
        has_come = glms_vec3_distance(feet_of(stage, guardian), hunt_of(player)->stone.to) < 2.5f;
    }
    assert_true(has_come && is_in_state(stage, guardian, "investigate"));
    assert_true(hunt_of(player)->hurt_time == 0);
    player_close(player);
}

// Where the guards stand changes all the time, so the player tries the breach at different moments.
static void the_breach_leads_to_the_monk(void **state) {
    (void)state;
    Player *player = player_open(&guardian_page);
    sneak_up_to_the_breach(player);
    for (int i = 0; i < 40 && is_on(player); i++) {
        Bookmark outside = bookmark_make(player);
        player_press(player, 'C');
        chase_the_monk(player);
        if (stage_outcome(player->stage) != OUTCOME_WON) bookmark_return(&outside, player);
        bookmark_free(&outside);
        player_wait(player, 2);
    }
    assert_outcome(player, OUTCOME_WON, "You reached the monk");
    player_close(player);
}

static void he_is_safe_where_he_starts(void **state) {
    (void)state;
    Player *player = player_open(&guardian_page);
    player_wait(player, 60);
    assert_true(hunt_of(player)->hurt_time == 0);
    player_close(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walking_up_to_a_gate_is_death),
        cmocka_unit_test(a_stone_draws_a_guard_away),
        cmocka_unit_test(the_breach_leads_to_the_monk),
        cmocka_unit_test(he_is_safe_where_he_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Cardboard War, played by clicks and keys.
#include "games/war/rules.h"
#include "player.h"

static War *war_of(const Player *player) {
    return player->stage->state;
}

// So that the match does not take minutes.
static Player *open_short_match(void) {
    Player *player = player_open(&war_page);
    nfk_rules_def rules = war_rules(player->stage);
    rules.winning_score = 60;
    assert_int_equal(nfk_world_set_rules(player->stage->world, &rules), NFK_OK);
    return player;
}

static void a_watcher_is_told_who_won(void **state) {
    (void)state;
    Player *player = open_short_match();
    player_wait(player, 300);
    assert_outcome(player, OUTCOME_ENDED, "takes the town, by 60 to");
    player_close(player);
}

// Plays until the end from that moment: to the market, firing at whoever shows, or idling at the base.
static Outcome play_on(Player *player, bool fights) {
    player_click_on(player, "Join the fight");
    for (int i = 0; i < 600 && stage_outcome(player->stage) == OUTCOME_NONE; i++) {
        if (fights && !war_of(player)->soldier.has_goal) player_click_on(player, "Minimap");
        if (fights && war_nearest_target(player->stage).id) player_press(player, ' ');
        stage_advance(player->stage, 0.4);
    }
    return stage_outcome(player->stage);
}

// One soldier in eight does not decide every match, so the player joins at different moments until it does.
static void play_for(Outcome wanted, const char *reason) {
    Player *player = open_short_match();
    Bookmark start = bookmark_make(player);
    for (int i = 0; i < 12; i++) {
        bookmark_return(&start, player);
        player_wait(player, 0.2 * i);
        if (play_on(player, wanted == OUTCOME_WON) == wanted) break;
    }
    assert_outcome(player, wanted, reason);
    bookmark_free(&start);
    player_close(player);
}

static void a_fighter_can_win(void **state) {
    (void)state;
    play_for(OUTCOME_WON, "Red takes");
}

static void an_idler_can_lose(void **state) {
    (void)state;
    play_for(OUTCOME_LOST, "Blue takes");
}

static void any_soldier_can_be_played_and_handed_back(void **state) {
    (void)state;
    Player *player = player_open(&war_page);
    Stage *stage = player->stage;
    nfk_agent blue = nfk_agent_find(stage->world, "blue5");
    player_click(player, MOUSE_LEFT, raised(feet_of(stage, blue), 1));
    player_click_on(player, "Play this soldier");
    assert_int_equal(war_of(player)->side, 2);
    player_wait(player, 1);
    vec3s start = feet_of(stage, blue);
    player_hold(player, 'S', 1);
    assert_float_equal(feet_of(stage, blue).z - start.z, 5, 0.4);

    player_press(player, 'J');
    player_wait(player, 8);
    assert_true(feet_of(stage, blue).x < start.x - 10);
    player_close(player);
}

static void clicks_shoot_an_enemy_down(void **state) {
    (void)state;
    Player *player = player_open(&war_page);
    Stage *stage = player->stage;
    player_press(player, 'J');
    nfk_agent soldier = war_of(player)->soldier.agent, victim = nfk_agent_find(stage->world, "blue1");
    Group others = others_of(stage, soldier);
    for (uint32_t i = 0; i < others.count; i++) {
        if (others.agents[i].id != victim.id) nfk_agent_destroy(stage->world, others.agents[i]);
    }
    nfk_agent_def def = def_of(stage, victim);
    def.brain = NULL;
    def.weapon_range = 0;
    nfk_agent_set_def(stage->world, victim, &def);
    nfk_agent_stop(stage->world, victim);
    nfk_agent_teleport(stage->world, victim, (nfk_vec3){-44, 0, 14});
    for (int i = 0; i < 8 && vitals_of(stage, victim).alive; i++) {
        player_wait(player, 1);
        player_click(player, MOUSE_LEFT, raised(feet_of(stage, victim), 1));
    }
    assert_int_equal(war_of(player)->kills, 1);
    player_close(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_watcher_is_told_who_won),  cmocka_unit_test(a_fighter_can_win),
        cmocka_unit_test(an_idler_can_lose),          cmocka_unit_test(any_soldier_can_be_played_and_handed_back),
        cmocka_unit_test(clicks_shoot_an_enemy_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

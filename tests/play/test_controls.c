// Hints, the camera and the trigger do what a new player is told that they do.
#include <string.h>

#include "app/hints.h"
#include "app/screens.h"
#include "games/war/rules.h"

#include "player.h"

#define WINDOW V2(1280, 720)
#define ON_THE_SCENE V2(700, 420)

static void send(App *app, Event event) {
    events_push(&app->events, event);
    while (app->events.queue.count) app_frame(app, WINDOW, 0.03);
}

static void press(App *app, int key) {
    send(app, (Event){EVENT_KEY, .code = key, .down = true});
    send(app, (Event){EVENT_KEY, .code = key});
}

// What a drag did to the camera. The game stands still meanwhile, so that nothing else moves it.
static const char *effect_of_drag(App *app, MouseButton button) {
    app->stage->speed = 0;
    View before = app->stage->camera.wanted;
    send(app, (Event){EVENT_MOVE, .pixel = ON_THE_SCENE});
    send(app, (Event){EVENT_BUTTON, .code = (int)button, .down = true});
    send(app, (Event){EVENT_MOVE, .pixel = glms_vec2_add(ON_THE_SCENE, V2(60, 0))});
    send(app, (Event){EVENT_BUTTON, .code = (int)button});
    View after = app->stage->camera.wanted;
    if (after.yaw != before.yaw) return "Orbit";
    return glms_vec3_distance(after.target, before.target) > 0.5f ? "Pan" : "nothing";
}

static void every_hinted_drag_does_what_it_says(void **state) {
    (void)state;
    static const struct {
        const char *page;
        int key;
    } cases[] = {{"priests", KEY_NONE}, {"patrol", KEY_NONE},  {"guardian", KEY_NONE}, {"war", KEY_NONE},
                 {"war", 'J'},          {"sandbox", KEY_NONE}, {"sandbox", 'M'}};
    App *app = app_create(WINDOW);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        app_open(app, page_named(cases[i].page));
        press(app, cases[i].key);
        Hints hints = hints_for(app->stage);
        assert_true(hints.count - hints.own_count >= 2);
        for (const KeyHelp *hint = hints.items + hints.own_count; hint < hints.items + hints.count; hint++) {
            if (strcmp(hint->keys, "Drag") == 0) assert_string_equal(effect_of_drag(app, MOUSE_LEFT), hint->action);
            if (strcmp(hint->keys, "Right-drag") == 0)
                assert_string_equal(effect_of_drag(app, MOUSE_RIGHT), hint->action);
        }
    }
    app_destroy(app);
}

static void the_hero_stays_in_view_however_the_camera_turns(void **state) {
    (void)state;
    const Page *const games[] = {&patrol_page, &guardian_page};
    for (uint32_t game = 0; game < COUNT_OF(games); game++) {
        Player *player = player_open(games[game]);
        Stage *stage = player->stage;
        nfk_agent hero = nfk_agent_find(stage->world, game ? "demon" : "thief");
        stage->paused = true;
        for (uint32_t seed = 0; seed < 600; seed += 3) {
            Bounds level = stage->bounds;
            vec3s corner =
                V3(seed & 1 ? level.low.x + 1 : level.high.x - 1, 0, seed & 2 ? level.low.z + 1 : level.high.z - 1);
            nfk_pose pose = {.position = stage_world_point(stage, corner)};
            assert_int_equal(nfk_agent_set_poses(stage->world, &hero, 1, &pose, sizeof pose), NFK_OK);
            stage_refresh(stage);
            stage->camera.wanted =
                (View){corner, TURN * scatter(seed), 0.06f + 1.49f * scatter(seed + 1), 8 + 60 * scatter(seed + 2)};
            for (int frame = 0; frame < 3; frame++) stage_advance(stage, 1);
            vec2s at;
            assert_true(camera_project(&stage->camera, raised(corner, 1), &at));
            assert_true(rect_holds((Rect){0, 0, WINDOW.x, WINDOW.y}, at));
        }
        player_close(player);
    }
}

static void a_held_button_keeps_firing(void **state) {
    (void)state;
    App *app = app_create(WINDOW);
    app_open(app, &war_page);
    press(app, 'J');
    const War *war = app->stage->state;
    send(app, (Event){EVENT_MOVE, .pixel = ON_THE_SCENE});
    send(app, (Event){EVENT_BUTTON, .code = MOUSE_LEFT, .down = true});
    double interval = def_of(app->stage, war->soldier.agent).weapon_interval;
    while (nfk_world_time(app->stage->world) < 2.5 * interval + 0.3) app_frame(app, WINDOW, 0.1);
    assert_true(war->fired_time > 2 * interval);
    app_destroy(app);
}

static void a_fallen_soldier_is_not_swapped_for_another(void **state) {
    (void)state;
    Player *player = player_open(&war_page);
    Stage *stage = player->stage;
    const War *war = stage->state;
    nfk_agent blue = stage->selected.agent = nfk_agent_find(stage->world, "blue5");
    nfk_agent_damage(stage->world, blue, 1000, (nfk_agent){0});
    player_wait(player, 0.2);
    player_press(player, 'J');
    player_click_on(player, "This soldier has fallen");
    assert_int_equal(war->soldier.agent.id, 0);
    player_wait(player, war_rules(stage).respawn);
    player_press(player, 'J');
    assert_int_equal(war->soldier.agent.id, blue.id);
    player_close(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_hinted_drag_does_what_it_says),
        cmocka_unit_test(the_hero_stays_in_view_however_the_camera_turns),
        cmocka_unit_test(a_held_button_keeps_firing),
        cmocka_unit_test(a_fallen_soldier_is_not_swapped_for_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

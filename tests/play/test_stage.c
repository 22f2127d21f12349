// The stage and the app round it: time, rewinding, any world's scenery, and the layout.
#include <stdio.h>
#include <string.h>

#include "app/app.h"
#include "stage/timeline.h"

#include "player.h"

#define WINDOW V2(1280, 720)

static void count_step(Stage *stage) {
    ++*(uint64_t *)stage->state;
}

static const Page counting_page = {.name = "count", .scene = "guardian", .state_size = 8, .after_step = count_step};

static void the_last_minute_rewinds_and_replays(void **state) {
    (void)state;
    Stage *stage = stage_open(&counting_page, NULL, WINDOW, false);
    stage_advance(stage, 75);
    uint64_t present = nfk_world_hash(stage->world);
    assert_float_equal(timeline_start(stage), 15, 0.21);
    for (uint32_t seed = 0; seed < 4; seed++) {
        double time = 15 + 60 * scatter(seed);
        timeline_go_to(stage, time);
        assert_float_equal(nfk_world_time(stage->world), time - 0.1, 0.101);
        assert_int_equal(*(uint64_t *)stage->state, nfk_world_steps(stage->world));
        assert_float_equal(timeline_end(stage), 75, 1e-6);
        while (nfk_world_steps(stage->world) < 75 * 30) stage_step(stage);
        assert_int_equal(nfk_world_hash(stage->world), present);
    }
    stage_close(stage);
}

static void figures_move_evenly_between_steps(void **state) {
    (void)state;
    Stage *stage = stage_open(&(Page){.scene = "patrol"}, NULL, WINDOW, false);
    stage_advance(stage, 1.5);
    for (int frame = 0; frame < 20; frame++) {
        Figure before = stage->figures.items[0];
        stage_advance(stage, 1 / 144.0);
        assert_true(before.speed > 1);
        assert_float_equal(glms_vec3_distance(before.at, stage->figures.items[0].at), before.speed / 144, 0.005);
    }
    stage_close(stage);
}

static void one_who_is_sent_keeps_its_brain_and_variables(void **state) {
    (void)state;
    Stage *stage = stage_open(&counting_page, NULL, WINDOW, false);
    nfk_agent guardian = nfk_agent_find(stage->world, "guardian");
    nfk_value before, after;
    assert_int_equal(nfk_agent_get_variable(stage->world, guardian, "ward", &before), NFK_OK);
    assert_true(errand_send(stage, guardian, V3(60, 0, 30)));
    for (int i = 0; i < 900 && stage->errands.agents[0].id; i++) stage_step(stage);
    assert_true(glms_vec3_distance(stage_figure(stage, (Subject){.agent = guardian})->at, V3(60, 0, 30)) < 1);
    assert_int_equal(nfk_agent_get_variable(stage->world, guardian, "ward", &after), NFK_OK);
    assert_int_equal(after.agent.id, before.agent.id);
    assert_int_not_equal(after.agent.id, 0);
    stage_close(stage);
}

// A room of 20 by 10 m with one agent in its middle, 9 km out, in centimetres with Z up.
static void *save_far_room(uint64_t *size) {
    nfk_world_def def = nfk_world_defaults();
    def.axes = NFK_AXES_Z_UP;
    def.units_per_metre = 100;
    nfk_world *world = nfk_world_create(&def, NULL);
    nfk_level_set_floor(world, (nfk_vec3[]){{9e5, 0, 0}, {9.02e5, 0, 0}, {9.02e5, 1000, 0}, {9e5, 1000, 0}}, 4);
    nfk_agent_def agent = nfk_agent_defaults(world);
    agent.position = (nfk_vec3){9.01e5, 500, 0};
    nfk_navmesh_bake(world, agent.radius);
    assert_int_equal(nfk_agent_create(world, &agent, NULL), NFK_OK);
    nfk_world_save(world, NULL, 0, size);
    void *save = allocate_zeroed(*size, 1);
    assert_int_equal(nfk_world_save(world, save, *size, size), NFK_OK);
    nfk_world_destroy(world);
    return save;
}

static void a_save_in_other_units_far_from_the_origin_shows_in_metres(void **state) {
    (void)state;
    uint64_t size;
    void *save = save_far_room(&size);
    Stage *stage = stage_open_save(&(Page){0}, (StageSetting){.window = WINDOW}, save, size);
    const Figure *figure = &stage->figures.items[0];
    assert_true(glms_vec3_distance(bounds_size(stage->bounds), V3(20, 0, 10)) < 1e-3);
    assert_true(glms_vec3_norm(figure->at) < 30);
    assert_float_equal(figure->height, 1.8, 1e-3);
    assert_ptr_equal(stage_figure_at(stage, glms_vec2_scale(WINDOW, 0.5f)), figure);
    vec3s goal = glms_vec3_add(figure->at, V3(4, 0, 3));
    assert_true(errand_send(stage, figure->agent, goal));
    stage_advance(stage, 4);
    assert_true(glms_vec3_distance(stage->figures.items[0].at, goal) < 0.5f);
    stage_close(stage);
    free(save);
}

static void no_house_stands_on_a_road(void **state) {
    (void)state;
    Stage *stage = stage_open(&(Page){.scene = "city"}, NULL, WINDOW, false);
    nfk_vec3 points[2];
    uint32_t beside = 0;
    for (uint32_t lane = 0; nfk_lane_get_points(stage->world, lane, points, 2); lane++) {
        vec3s from = stage_point(stage, points[0]), to = stage_point(stage, points[1]),
              middle = glms_vec3_center(from, to);
        assert_false(stage_is_built_on(stage, middle));
        beside += stage_is_built_on(stage, stepped(middle, right_hand(heading_to(from, to)), 13));
    }
    assert_true(beside > 20);
    stage_close(stage);
}

static void assert_controls_fit(const App *app) {
    FOR_EACH(const Control, control, app->ui->controls) {
        Rect rect = rect_inset(control->rect, 0.5f), window = ui_window(app->ui);
        if (!rect_holds(window, V2(rect.x, rect.y)) ||
            !rect_holds(window, V2(rect.x + rect.width, rect.y + rect.height))) {
            fail_msg("%s: \"%s\" is outside the window", app->stage->page->name, control->name);
        }
        for (const Control *other = app->ui->controls.items; other < control; other++) {
            Rect second = other->rect;
            bool overlap = rect.x < second.x + second.width && second.x < rect.x + rect.width &&
                           rect.y < second.y + second.height && second.y < rect.y + rect.height;
            if (overlap) fail_msg("%s: \"%s\" lies on \"%s\"", app->stage->page->name, control->name, other->name);
        }
    }
}

static void no_control_is_cut_off_or_covered_from_800x600_to_4k(void **state) {
    (void)state;
    const vec2s sizes[] = {V2(800, 600), V2(1280, 720), V2(600, 1000), V2(3440, 1440), V2(3840, 2160)};
    App *app = app_create(sizes[0]);
    for (int page = -1; page < 0 || pages[page]; page++) {
        if (page >= 0) app_open(app, pages[page]);
        for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
            app->shows_tools = i % 2;
            app_frame(app, sizes[i / 2], 0);
            assert_true(app->ui->controls.count >= 5);
            assert_controls_fit(app);
        }
    }
    app_destroy(app);
}

// The caller frees the text.
static char *report_of(App *app) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    app_frame(app, WINDOW, 0);
    app_report(app, stream);
    assert_int_equal(fclose(stream), 0);
    return text;
}

static void the_brain_graph_follows_the_timeline(void **state) {
    (void)state;
    App *app = app_create(WINDOW);
    app_open(app, page_named("war"));
    app->shows_brain = true;
    app->stage->selected.agent = nfk_agent_find(app->stage->world, "red1");
    app_skip(app, 1);
    char *early = report_of(app);
    assert_non_null(strstr(early, "move_to zone"));
    app_skip(app, 20);
    char *late = report_of(app);
    assert_controls_fit(app);
    timeline_go_to(app->stage, 1);
    char *again = report_of(app);
    assert_string_not_equal(strstr(late, "\nlit"), strstr(early, "\nlit"));
    assert_string_equal(strstr(again, "\nlit"), strstr(early, "\nlit"));
    free(early);
    free(late);
    free(again);
    app_destroy(app);
}

static void push_at_random(App *app, uint32_t seed) {
    static const char keys[] = "WASD 1234567INCOLMGFVTTP,.=-";
    Event move = {EVENT_MOVE, .pixel = V2(1280 * scatter(seed), 70 + 650 * scatter(seed + 1))};
    Event event = {EVENT_BUTTON, .code = scatter(seed + 2) < 0.7f ? MOUSE_LEFT : MOUSE_RIGHT, .down = true};
    if (scatter(seed + 3) < 0.4f)
        event = (Event){EVENT_KEY, .code = keys[(int)(scatter(seed + 4) * (sizeof keys - 1))], .down = true};
    LIST_PUSH(&app->events.queue, move);
    LIST_PUSH(&app->events.queue, event);
    move.pixel.x += 200 * (scatter(seed + 5) - 0.5f);
    if (scatter(seed + 6) < 0.4f) LIST_PUSH(&app->events.queue, move);
    event.down = false;
    LIST_PUSH(&app->events.queue, event);
}

// The sanitizers do most of the judging. The crowd is left out, as too slow under them.
static void random_play_loses_no_input_and_breaks_nothing(void **state) {
    (void)state;
    enum { ACTIONS = 60 };
    const char *more = getenv("NAVFOLK_SEEDS");
    App *app = app_create(WINDOW);
    uint32_t seed = 0;
    for (long round = more ? strtol(more, NULL, 10) : 1; round > 0; round--) {
        for (const Page *const *page = pages; *page; page++) {
            if (*page == page_named("crowd")) continue;
            app_open(app, *page);
            uint64_t before = app->events.taken;
            for (int i = 0; i < ACTIONS; i++) push_at_random(app, seed += 8);
            while (app->events.queue.count) app_frame(app, WINDOW, 0.03);
            assert_int_equal(app->events.taken - before, 2 * ACTIONS);
            assert_true(isfinite(glms_vec3_norm(camera_place(&app->stage->camera).at)));
        }
    }
    app_destroy(app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_minute_rewinds_and_replays),
        cmocka_unit_test(figures_move_evenly_between_steps),
        cmocka_unit_test(one_who_is_sent_keeps_its_brain_and_variables),
        cmocka_unit_test(a_save_in_other_units_far_from_the_origin_shows_in_metres),
        cmocka_unit_test(no_house_stands_on_a_road),
        cmocka_unit_test(no_control_is_cut_off_or_covered_from_800x600_to_4k),
        cmocka_unit_test(the_brain_graph_follows_the_timeline),
        cmocka_unit_test(random_play_loses_no_input_and_breaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

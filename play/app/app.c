// The director: it switches between the menu and the pages, and runs each frame.
#include "app/app.h"

#include <string.h>

#include "app/screens.h"

#define LONGEST_FRAME 0.1   // seconds: after a slower one, the game slows down rather than leaps
#define BACKDROP_DELAY 0.2f // for which an entry must stay chosen before its backdrop is opened
#define BACKDROP_TURN 0.03f // radians a second
#define MENU_MARGIN 360.0f  // points
#define SKIP_SECONDS (1 / 30.0)

const Page *app_entry(const App *app, uint32_t index) {
    uint32_t count = 0;
    while (pages[count]) count++;
    if (index == count && app->scene.save) return &viewer_page;
    return index < count ? pages[index] : NULL;
}

static vec2s view_size(const App *app, bool is_backdrop) {
    return V2(app->ui->size.x - (is_backdrop ? MENU_MARGIN : 0), app->ui->size.y);
}

static void open_stage(App *app, const Page *page, bool is_backdrop) {
    uint32_t index = 0;
    while (pages[index] && pages[index] != page) index++;
    if (!app->settings[index]) app->settings[index] = allocate_zeroed(1, page->settings_size);
    StageSetting setting = {app->settings[index], view_size(app, is_backdrop), is_backdrop};
    stage_close(app->stage);
    app->stage = page == &viewer_page ? stage_open_save(page, setting, app->scene.save, app->scene.size)
                                      : stage_open(page, setting.settings, setting.window, is_backdrop);
    app->stage->camera.margin = is_backdrop ? MENU_MARGIN : 0;
    app->menu.chosen = index;
    app->menu.shown_for = 0;
    app->shows_rules = false;
    app->end_card = (Rect){0};
}

App *app_create(vec2s pixels) {
    App *app = allocate_zeroed(1, sizeof *app);
    app->draw = draw_create();
    app->ui = ui_create();
    app->quality = QUALITY_HIGH;
    app->input.mouse = V2(-1, -1);
    ui_begin(app->ui, &app->input, pixels);
    open_stage(app, pages[0], true);
    return app;
}

void app_destroy(App *app) {
    stage_close(app->stage);
    draw_destroy(app->draw);
    ui_destroy(app->ui);
    for (int i = 0; i < MOST_PAGES; i++) free(app->settings[i]);
    LIST_FREE(&app->events.queue);
    free(app->scene.save);
    free(app);
}

// Opening a page again keeps the overlays. The viewer also keeps the view, the pace and the selection, so that
// an edit to its file changes nothing else.
void app_open(App *app, const Page *page) {
    Stage before = *app->stage;
    bool is_again = before.page == page && !before.is_backdrop;
    char selected[NFK_MAX_NAME + 1];
    snprintf(selected, sizeof selected, "%s", nfk_agent_name(before.world, before.selected.agent));
    open_stage(app, page, false);
    if (!is_again) {
        app->shows_tools = page->opens_tools;
        return;
    }
    app->stage->overlays = before.overlays;
    if (page != &viewer_page) return;
    app->stage->camera = before.camera;
    app->stage->paused = before.paused;
    app->stage->speed = before.speed;
    app->stage->selected.agent = nfk_agent_find(app->stage->world, selected);
}

void app_open_menu(App *app) {
    open_stage(app, app->stage->page, true);
}

void app_show_scene(App *app, const char *name, void *save, size_t size) {
    bool is_reload = strncmp(name, app->scene.name, sizeof app->scene.name - 1) == 0;
    free(app->scene.save);
    app->scene = (UserScene){.save = save, .size = size, .loads = app->scene.loads + 1};
    snprintf(app->scene.name, sizeof app->scene.name, "%s", name);
    if (is_reload && (app->stage->page != &viewer_page || app->stage->is_backdrop)) return;
    app_open(app, &viewer_page);
    if (is_reload) stage_say(app->stage, "Reloaded");
    if (!is_reload) camera_jump(&app->stage->camera, app->stage->home);
}

void app_show_warning(App *app, const char *message) {
    if (app->scene.warning_count++ == 0) snprintf(app->scene.warning, sizeof app->scene.warning, "%s", message);
}

void app_show_error(App *app, const char *message) {
    snprintf(app->scene.error, sizeof app->scene.error, "%s", message);
}

// Between the interface and the drawing, so that no list points into a stage that is gone.
static void change_stage(App *app) {
    const Page *chosen = pages[app->menu.chosen] ? pages[app->menu.chosen] : &viewer_page;
    if (app->going || app->stage->wants_restart) {
        app_open(app, app->going ? app->going : app->stage->page);
    } else if (app->goes_to_menu || (chosen != app->stage->page && app->menu.chosen_for > BACKDROP_DELAY)) {
        open_stage(app, chosen, true);
    }
    app->going = NULL;
    app->goes_to_menu = false;
}

static void advance(App *app, double seconds) {
    Stage *stage = app->stage;
    app->menu.chosen_for += (float)seconds;
    app->menu.shown_for += (float)seconds;
    if (stage->is_backdrop) stage->camera.wanted.yaw += BACKDROP_TURN * (float)seconds * cosf(app->menu.shown_for / 9);
    bool was_paused = stage->paused;
    stage->paused |= app->shows_rules;
    stage_advance(stage, seconds);
    if (app->shows_rules) stage->paused = was_paused;
}

static void show_interface(App *app, vec2s pixels) {
    ui_begin(app->ui, &app->input, pixels);
    camera_resize(&app->stage->camera, view_size(app, app->stage->is_backdrop));
    (app->stage->is_backdrop ? show_menu : show_frame)(app);
    ui_end(app->ui);
}

// The interface runs twice: first to answer the input, and again, with none, to show what came of it. So what it
// pins to the scene never lags a frame behind.
void app_frame(App *app, vec2s pixels, double seconds) {
    app->frames++;
    app->frame_seconds = glm_lerp(app->frame_seconds, (float)seconds, app->frames < 20 ? 0.5f : 0.05f);
    seconds = fmin(seconds, LONGEST_FRAME);
    events_fill(&app->events, &app->input, ui_scale_for(pixels));
    show_interface(app, pixels);
    if (!app->stage->is_backdrop && !app->shows_rules) stage_input(app->stage, &app->input, (float)seconds);
    change_stage(app);
    advance(app, seconds);
    events_clear(&app->input);
    show_interface(app, pixels);
    draw_begin(app->draw, &app->stage->camera, app->stage->time);
    stage_draw(app->stage, app->draw);
}

void app_skip(App *app, double seconds) {
    for (uint64_t i = 0; (double)i * SKIP_SECONDS < seconds; i++) {
        advance(app, fmin(SKIP_SECONDS, seconds - (double)i * SKIP_SECONDS));
    }
}

// The bar and the keys, and where everything over a page goes.
#include <string.h>

#include "app/hints.h"
#include "app/screens.h"
#include "pages/editor.h"

#define WARNING_SECONDS 10 // of the world's time, so a pause holds it
#define BAR 46.0f
#define SIDE 280.0f
#define KEYS_ROW 26.0f
#define KEY_SPACING 16.0f

Name clock_text(double seconds) {
    Name name;
    long long whole = (long long)(fmax(seconds, 0) + 1e-6);
    snprintf(name.text, sizeof name.text, "%02lld:%02lld:%02lld", whole / 3600, whole / 60 % 60, whole % 60);
    return name;
}

double clock_reading(const Stage *stage) {
    double time = nfk_world_time(stage->world);
    return stage->clock_from > 0 ? ceil(stage->clock_from - time - 1e-6) : time;
}

static bool bar_button(Ui *ui, Rect *row, const char *label, int key, bool is_lit) {
    bool pressed =
        ui_button(ui, cut_left(row, ui_button_width(ui, label, key)), label, key, is_lit ? BUTTON_LIT : BUTTON_PLAIN);
    cut_left(row, 6);
    return pressed;
}

static void show_buttons(App *app, Rect *bar) {
    Ui *ui = app->ui;
    Stage *stage = app->stage;
    float width = ui_button_width(ui, "Rules", 'H') + ui_button_width(ui, "Tools", 'T') +
                  ui_button_width(ui, "Restart", 'R') + ui_button_width(ui, "Resume", 'P') + 5 * 6;
    Rect panel = cut_right(bar, width), row = rect_inset(panel, 6);
    ui_panel(ui, panel);
    app->shows_rules ^= bar_button(ui, &row, "Rules", 'H', app->shows_rules);
    app->shows_tools ^= bar_button(ui, &row, "Tools", 'T', app->shows_tools);
    stage->wants_restart |= bar_button(ui, &row, "Restart", 'R', false);
    stage->paused ^=
        ui_button(ui, row, stage->paused ? "Resume" : "Pause", 'P', stage->paused ? BUTTON_LIT : BUTTON_PLAIN);
}

static void show_bar(App *app, Rect bar) {
    Ui *ui = app->ui;
    const Stage *stage = app->stage;
    show_buttons(app, &bar);
    const char *title = stage->page == &viewer_page ? app->scene.name : stage->page->title;
    Style heading = {.size = 20, .heading = true};
    float wanted = ui_button_width(ui, "Menu", KEY_ESCAPE) + ui_text_width(ui, heading, title) + 130;
    Rect panel = cut_left(&bar, fminf(wanted, bar.width - UI_GAP)), row = rect_inset(panel, 6);
    ui_panel(ui, panel);
    app->goes_to_menu |= bar_button(ui, &row, "Menu", KEY_ESCAPE, false);
    cut_left(&row, 6);
    bool runs_out = stage->clock_from > 0 && clock_reading(stage) <= 10;
    ui_text(ui, cut_right(&row, 88), (Style){.size = 18, .colour = runs_out ? shaded(RED, 1.3f) : ACCENT}, "%s",
            clock_text(clock_reading(stage)).text);
    ui_text(ui, row, heading, "%s", title);
}

float show_key_help(Ui *ui, Rect rect, KeyHelp help, bool shows) {
    float start = rect.x;
    for (const char *word = help.keys; *word; word += strspn(word, " ")) {
        char cap[32];
        int length = (int)strcspn(word, " ");
        snprintf(cap, sizeof cap, "%.*s", length, word);
        if (shows) ui_key(ui, rect, cap);
        rect.x += ui_key_width(ui, cap) + 3;
        word += length;
    }
    Style style = {.size = 13};
    rect.x += 3;
    rect.width = ui_text_width(ui, style, help.action);
    if (shows) ui_text(ui, rect, style, "%s", help.action);
    return rect.x + rect.width - start;
}

// The page's own keys take as many rows as they need, and the camera's fill up the last.
void show_keys(App *app, Rect *rest) {
    Hints hints = hints_for(app->stage);
    vec2s places[COUNT_OF(hints.items)], pen = V2(0, 0);
    size_t count = 0;
    float widest = 0;
    for (; count < hints.count; count++) {
        float width = show_key_help(app->ui, *rest, hints.items[count], false);
        bool fits = pen.x + width <= rest->width - 2 * PADDING;
        if (!fits && count >= hints.own_count) break;
        if (!fits) pen = V2(0, pen.y + KEYS_ROW);
        places[count] = pen;
        widest = fmaxf(widest, pen.x + width);
        pen.x += width + KEY_SPACING;
    }
    Rect strip = cut_bottom(rest, pen.y + KEYS_ROW + 6);
    strip = rect_within(strip, widest + 2 * PADDING, strip.height, 0.5f, 0);
    cut_bottom(rest, UI_GAP);
    ui_box(app->ui, strip, 12, faded(INK, 0.78f));
    for (size_t i = 0; i < count; i++) {
        Rect row = {strip.x + PADDING + places[i].x, strip.y + 3 + places[i].y, widest, KEYS_ROW};
        show_key_help(app->ui, row, hints.items[i], true);
    }
}

static void show_banner(Ui *ui, Rect *rest, const char *text, Colour back, Colour ink) {
    Style style = {.size = 16, .colour = ink, .align = ALIGN_CENTRE};
    float width = fminf(ui_text_width(ui, style, text) + 1, rest->width - 4 * PADDING);
    float height = ui_paragraph_height(ui, width, style, text);
    Rect banner = rect_within(cut_top(rest, height + 16 + UI_GAP), width + 3 * PADDING, height + 16, 0.5f, 0);
    ui_box(ui, banner, 12, back);
    ui_paragraph(ui, rect_within(banner, width, height, 0.5f, 0.5f), style, text);
}

// An error stays until it is mended. A warning may be of something that is meant, so it goes.
static void show_scene_faults(App *app, Rect *rest) {
    const UserScene *scene = &app->scene;
    char text[sizeof scene->error + 64];
    if (scene->error[0]) {
        snprintf(text, sizeof text, "%s\nThis is the last scene that loaded.", scene->error);
        show_banner(app->ui, rest, text, 0xa8322ef4U, WHITE);
    } else if (scene->warning_count > 0 && nfk_world_time(app->stage->world) < WARNING_SECONDS) {
        snprintf(text, sizeof text, "%s\n\"navfolk check\" lists all %u.", scene->warning, scene->warning_count);
        show_banner(app->ui, rest, scene->warning_count > 1 ? text : scene->warning, PANEL, ACCENT);
    }
}

// They start below the top of the area, where a game keeps its score.
static void show_messages(App *app, Rect area) {
    const Stage *stage = app->stage;
    if (stage->page == &viewer_page) {
        cut_left(&area, PALETTE_WIDTH + UI_GAP);
        show_scene_faults(app, &area);
    } else {
        cut_top(&area, 74);
    }
    if (stage->paused && !app->shows_tools) show_banner(app->ui, &area, "Paused", PANEL, ACCENT);
    float opacity = fminf(stage->notice_left * 3, 1);
    if (opacity > 0.01f) show_banner(app->ui, &area, stage->notice, faded(CREAM, 0.96f * opacity), faded(INK, opacity));
}

void show_frame(App *app) {
    Ui *ui = app->ui;
    Stage *stage = app->stage;
    if (app->shows_rules && input_take_key(&app->input, KEY_ESCAPE)) app->shows_rules = false;
    Rect rest = rect_inset(ui_window(ui), UI_GAP), bar = cut_top(&rest, BAR);
    cut_top(&rest, UI_GAP);
    bool is_covered = app->shows_rules || (rect_holds(app->end_card, app->input.mouse) && !app->input.key);
    ui->is_deaf = app->shows_rules;
    show_keys(app, &rest);
    if (!app->shows_rules) take_time_keys(app);
    if (app->shows_tools) show_timeline(app, &rest);
    if ((app->shows_tools && stage->figures.count) || stage_figure(stage, stage->selected)) {
        Rect side = cut_right(&rest, SIDE);
        cut_right(&rest, UI_GAP);
        show_inspector(app, &side);
        if (app->shows_tools) show_phases(app, &side);
    }
    ui->is_deaf = is_covered;
    bool shows_graph = app->shows_brain && has_brain(stage, stage->selected);
    if (stage->page->hud && !shows_graph) stage->page->hud(stage, ui, rest);
    if (shows_graph) show_brain_graph(app, rest);
    ui->is_deaf = app->shows_rules;
    show_messages(app, rest);
    show_ending(app);
    ui->is_deaf = false;
    if (app->shows_rules) show_rules(app);
    show_bar(app, bar);
}

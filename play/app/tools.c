// The timeline, the pace, the overlays and the time that each phase of the step takes.
#include "app/overlays.h"
#include "app/screens.h"
#include "stage/timeline.h"

#define TOOL_ROW 30.0f
#define SLOWEST 0.125f
#define FASTEST 16.0f
#define PHASE_ROW 18.0f

const Overlay overlays[] = {
    {"Navmesh", NFK_DRAW_NAVMESH},     {"Waypoints", NFK_DRAW_WAYPOINTS},
    {"Paths", NFK_DRAW_PATHS},         {"Senses", NFK_DRAW_SENSES},
    {"Combat", NFK_DRAW_COMBAT},       {"Lanes", NFK_DRAW_ROADS | NFK_DRAW_SIGNALS},
    {"Reservations", NFK_DRAW_CLAIMS}, {"Index", NFK_DRAW_INDEX},
    {"Tactics", NFK_DRAW_TACTICS},     {0},
};

void rewind_by(App *app, double seconds) {
    app->shows_tools = true;
    timeline_go_to(app->stage, nfk_world_time(app->stage->world) - seconds);
}

static void step_once(Stage *stage) {
    stage->paused = true;
    stage_step(stage);
}

static void change_speed(Stage *stage, float factor) {
    stage->speed = glm_clamp(stage->speed * factor, SLOWEST, FASTEST);
}

void take_time_keys(App *app) {
    Stage *stage = app->stage;
    float speed = stage->speed;
    if (input_take_key(&app->input, ',')) rewind_by(app, 1);
    if (input_take_key(&app->input, '.')) step_once(stage);
    if (input_take_key(&app->input, '-')) change_speed(stage, 0.5f);
    if (input_take_key(&app->input, '=')) change_speed(stage, 2);
    if (speed != stage->speed && !app->shows_tools) stage_say(stage, "Speed %g×", stage->speed);
}

static bool tool_button(Ui *ui, Rect *row, const char *label, int key) {
    bool pressed = ui_button(ui, cut_left(row, ui_button_width(ui, label, key)), label, key, BUTTON_PLAIN);
    cut_left(row, 6);
    return pressed;
}

// The track is always a minute long, and ends at the latest moment once a minute has passed.
static void show_track(Ui *ui, Stage *stage, Rect row) {
    double start = timeline_start(stage), end = timeline_end(stage), span = fmax(TIMELINE_SECONDS, end - start);
    ui_text(ui, cut_right(&row, 64), (Style){.size = 14, .align = ALIGN_RIGHT}, "%.2f s", nfk_world_time(stage->world));
    Touch touch = ui_touch(ui, row, "Timeline");
    Rect track = rect_within(row, row.width - 20, 8, 0.5f, 0.5f), kept = track, past = track;
    if (touch.held || touch.clicked)
        timeline_go_to(stage, start + span * (ui_input(ui)->mouse.x - track.x) / track.width);
    kept.width *= (float)((end - start) / span);
    past.width *= (float)((nfk_world_time(stage->world) - start) / span);
    ui_box(ui, track, 4, faded(0, 0.4f));
    ui_box(ui, kept, 4, faded(ACCENT, 0.3f));
    ui_box(ui, past, 4, ACCENT);
    ui_circle(ui, V2(past.x + past.width, past.y + 4), touch.hovered || touch.held ? 9 : 8, TEXT);
}

static bool has_index(const Stage *stage) {
    nfk_navmesh_info infos[NFK_MAX_NAVMESHES];
    uint32_t count = nfk_navmesh_list(stage->world, infos, NFK_MAX_NAVMESHES, sizeof *infos);
    for (uint32_t i = 0; i < count; i++) {
        if (infos[i].index_bytes) return true;
    }
    return false;
}

static void show_overlays(Ui *ui, Stage *stage, Rect row) {
    size_t count = COUNT_OF(overlays) - 1;
    float spare = row.width - 6 * (float)(count - 1);
    for (size_t i = 0; i < count; i++) spare -= ui_button_width(ui, overlays[i].label, '1');
    for (size_t i = 0; i < count; i++) {
        const Overlay *overlay = &overlays[i];
        Rect rect = cut_left(&row, ui_button_width(ui, overlay->label, '1') + spare / (float)count);
        cut_left(&row, 6);
        bool on = stage->overlays & overlay->layers;
        if (!ui_toggle(ui, rect, overlay->label, '1' + (int)i, &on)) continue;
        stage->overlays = on ? stage->overlays | overlay->layers : stage->overlays & ~overlay->layers;
        if (on && overlay->layers == NFK_DRAW_INDEX && !has_index(stage))
            stage_say(stage, "There is no path index. A scene's level gets one from \"index: true\".");
    }
}

void show_timeline(App *app, Rect *rest) {
    Ui *ui = app->ui;
    Stage *stage = app->stage;
    Rect panel = cut_bottom(rest, 2 * TOOL_ROW + 22);
    panel = rect_within(panel, fminf(panel.width, 1000), panel.height, 0.5f, 0);
    cut_bottom(rest, UI_GAP);
    ui_panel(ui, panel);
    Rect inside = rect_inset(panel, 8), row = cut_top(&inside, TOOL_ROW);
    if (tool_button(ui, &row, "Back", ',')) rewind_by(app, 1);
    if (tool_button(ui, &row, "Step", '.')) step_once(stage);
    Rect pace = cut_right(&row, ui_button_width(ui, "Slower", '-') + ui_button_width(ui, "Faster", '=') + 62);
    if (tool_button(ui, &pace, "Slower", '-')) change_speed(stage, 0.5f);
    ui_text(ui, cut_left(&pace, 50), (Style){.align = ALIGN_CENTRE, .colour = ACCENT}, "%g×", stage->speed);
    cut_left(&pace, 6);
    if (tool_button(ui, &pace, "Faster", '=')) change_speed(stage, 2);
    cut_right(&row, 14);
    show_track(ui, stage, row);
    show_overlays(ui, stage, cut_bottom(&inside, TOOL_ROW));
}

void show_phases(App *app, Rect *rest) {
    static const Colour colours[] = {STEEL, GOLD, VIOLET, RED, ORANGE, GREEN, BLUE, TEAL, PINK, SAND};
    Ui *ui = app->ui;
    const Stage *stage = app->stage;
    uint32_t rows = (stage->phase_count + 1) / 2;
    float height = 2 * PADDING + TEXT_ROW + 18 + PHASE_ROW * (float)rows;
    if (height > rest->height) return; // the inspector has taken the room
    Rect panel = cut_top(rest, height), inside = rect_inset(panel, PADDING), title = cut_top(&inside, TEXT_ROW);
    ui_panel(ui, panel);
    double total = 0;
    for (uint32_t i = 0; i < stage->phase_count; i++) total += stage->phases[i].seconds;
    ui_text(ui, title, (Style){.heading = true}, "A step: %.2f ms", 1000 * total);
    if (app->frame_seconds > 0) {
        ui_text(ui, title, (Style){.size = 13, .colour = FAINT, .align = ALIGN_RIGHT}, "%.0f frames/s",
                1 / app->frame_seconds);
    }
    Rect bar = rect_within(cut_top(&inside, 18), inside.width, 7, 0, 0.4f);
    for (uint32_t i = 0; i < stage->phase_count; i++) {
        const nfk_phase *phase = &stage->phases[i];
        Colour colour = colours[i % COUNT_OF(colours)];
        if (total > 0) ui_box(ui, cut_left(&bar, inside.width * (float)(phase->seconds / total)), 0, colour);
        Rect cell = rect_within(inside, inside.width / 2 - 10, PHASE_ROW, i < rows ? 0 : 1, 0);
        cell.y += PHASE_ROW * (float)(i % rows);
        ui_box(ui, rect_within(cut_left(&cell, 14), 8, 8, 0, 0.5f), 0, colour);
        ui_text(ui, cell, (Style){.size = 13, .colour = FAINT}, "%s", phase->name);
        ui_text(ui, cell, (Style){.size = 13, .align = ALIGN_RIGHT}, "%.3f", 1000 * phase->seconds);
    }
}

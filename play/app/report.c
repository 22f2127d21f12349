// What `--report` says on every page. docs/playground.md lists the names.
#include <inttypes.h>
#include <string.h>

#include "app/brain_view.h"
#include "app/hints.h"
#include "app/screens.h"

#define MOST_REPORTED_FIGURES 64

static void report_prefixed(Report *report, const char *prefix, const char *name, vec2s screen) {
    char whole[NFK_MAX_NAME + 32];
    snprintf(whole, sizeof whole, "%s %s", prefix, name);
    report_spot(report, whole, screen);
}

static void report_figures(const Stage *stage, Report *report) {
    report_value(report, "figures", "%u", stage->figures.count);
    for (uint32_t i = 0; i < stage->figures.count && i < MOST_REPORTED_FIGURES; i++) {
        const Figure *figure = &stage->figures.items[i];
        vec2s screen;
        if (figure->wagon || !camera_project(&stage->camera, raised(figure->at, figure->height / 2), &screen)) continue;
        report_prefixed(report, "figure", name_of(stage, (Subject){figure->agent, figure->vehicle}).text, screen);
    }
    const Figure *selected = stage_figure(stage, stage->selected);
    report_value(report, "selected", "%s", selected ? name_of(stage, stage->selected).text : "");
    if (!selected) return;
    report_value(report, "selected at", "%.2f %.2f", selected->at.x, selected->at.z);
    Facts facts = facts_about(stage, selected);
    for (uint32_t i = 0; i < facts.count; i++) report_value(report, facts.items[i].label, "%s", facts.items[i].value);
}

static void report_brain(const Stage *stage, Report *report) {
    BrainView view = brain_view_of(stage, stage_figure(stage, stage->selected)->agent);
    FOR_EACH(const nfk_brain_part, part, view.parts) {
        if (part->active && !part->is_condition)
            report_value(report, "lit", "%s%s", nfk_symbol_text(stage->world, part->state), part->text);
    }
    FOR_EACH(const Name, variable, view.variables) report_value(report, "variable", "%s", variable->text);
    brain_view_free(&view);
}

static void report_stage(const Stage *stage, Report *report) {
    static const char *const outcomes[] = {"none", "won", "lost", "ended"};
    View view = stage->camera.wanted, shown = stage->camera.shown;
    float astray = glms_vec3_distance(view.target, shown.target) + fabsf(view.distance - shown.distance);
    astray = astray / view.distance + fabsf(view.yaw - shown.yaw) + fabsf(view.pitch - shown.pitch);
    report_value(report, "time", "%.3f", nfk_world_time(stage->world));
    report_value(report, "steps", "%" PRIu64, nfk_world_steps(stage->world));
    report_value(report, "clock", "%s", clock_text(clock_reading(stage)).text);
    report_value(report, "paused", "%d", stage->paused);
    report_value(report, "speed", "%g", stage->speed);
    report_value(report, "outcome", "%s", outcomes[stage_outcome(stage)]);
    report_value(report, "notice", "%s", stage->notice_left > 0 ? stage->notice : "");
    report_value(report, "overlays", "%u", stage->overlays);
    report_value(report, "yaw", "%.3f", view.yaw);
    report_value(report, "distance", "%.2f", view.distance);
    report_value(report, "target", "%.2f %.2f", view.target.x, view.target.z);
    report_value(report, "camera", "%s", astray < 0.002f ? "still" : "moving");
    if (stage->paused) report_value(report, "hash", "%016" PRIx64, nfk_world_hash(stage->world));
    report_figures(stage, report);
    if (stage->page->report) stage->page->report(stage, report);
}

// Each by its first cap.
static void report_hints(const App *app, Report *report) {
    Hints hints = hints_for(app->stage);
    for (uint32_t i = 0; i < hints.count; i++) {
        char cap[32], name[48];
        snprintf(cap, sizeof cap, "%.*s", (int)strcspn(hints.items[i].keys, " "), hints.items[i].keys);
        snprintf(name, sizeof name, "hint %s", ui_key_label(app->ui, cap));
        report_value(report, name, "%s", hints.items[i].action);
    }
}

void app_report(const App *app, FILE *file) {
    const Stage *stage = app->stage;
    Report *report = &(Report){file, &stage->camera, app->ui->scale};
    report_value(report, "frame", "%" PRIu64, app->frames);
    report_value(report, "inputs", "%" PRIu64, app->events.taken);
    report_spot(report, "mouse", app->input.mouse);
    report_value(report, "page", "%s", stage->is_backdrop ? "menu" : stage->page->name);
    report_value(report, "backdrop", "%s", stage->is_backdrop ? stage->page->name : "");
    report_value(report, "quality", "%s", quality_name(app->quality));
    report_value(report, "rules", "%d", app->shows_rules);
    report_value(report, "tools", "%d", app->shows_tools);
    report_value(report, "loads", "%u", app->scene.loads);
    report_value(report, "error", "%s", app->scene.error);
    report_value(report, "warning", "%s", app->scene.warning);
    report_value(report, "shapes", "%u", app->draw->flats.count / 3);
    FOR_EACH(const Control, control, app->ui->controls) {
        Rect rect = control->rect;
        report_prefixed(report, "button", control->name, V2(rect.x + rect.width / 2, rect.y + rect.height / 2));
    }
    if (!stage->is_backdrop) report_hints(app, report);
    if (!stage->is_backdrop) report_stage(stage, report);
    if (app->shows_brain && has_brain(stage, stage->selected)) report_brain(stage, report);
}

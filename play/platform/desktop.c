// navfolk-play.
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "gl/renderer.h"
#include "platform/offscreen.h"
#include "platform/options.h"
#include "platform/scene_file.h"
#include "platform/window.h"

#define SHORTEST_FRAME (1 / 240.0) // seconds, for a display that does not hold frames back

static void select_by_name(Stage *stage, const char *name) {
    Subject named = {nfk_agent_find(stage->world, name), nfk_vehicle_find(stage->world, name)};
    const Figure *figure = stage_figure(stage, named);
    if (!figure) fail("nobody there is named \"%s\"", name);
    stage->selected = (Subject){figure->agent, figure->vehicle};
    stage_follow(stage, figure);
    camera_jump(&stage->camera, stage->camera.wanted);
}

static App *start(const Options *options, vec2s pixels, SceneFile *file) {
    App *app = app_create(pixels);
    if (options->scene) *file = scene_file_open(options->scene, app);
    if (options->page) app_open(app, options->page);
    if (options->quality != QUALITY_COUNT) app->quality = options->quality;
    app->can_quit = true;
    app->stage->overlays |= options->overlays;
    app->shows_brain = options->graph;
    app_skip(app, options->at);
    if (options->select) select_by_name(app->stage, options->select);
    return app;
}

// A reader sees one whole report or the next.
static void write_report(const App *app, const char *path) {
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "w");
    if (file) app_report(app, file);
    if (!file || fclose(file) != 0 || rename(draft, path) != 0)
        fail_in_file("%s: cannot write: %s", path, strerror(errno));
}

static void run_offscreen(const Options *options) {
    SceneFile file = {0};
    App *app = start(options, V2((float)options->width, (float)options->height), &file);
    if (options->screenshot) {
        offscreen_screenshot(app, options->width, options->height, options->screenshot);
    } else {
        offscreen_benchmark(app, options->width, options->height, options->scene ? &viewer_page : options->page);
    }
    if (options->report) write_report(app, options->report);
    scene_file_close(&file);
    app_destroy(app);
}

static void run_window(const Options *options) {
    SceneFile file = {0};
    App *app = start(options, V2((float)options->width, (float)options->height), &file);
    Window *window = window_open(options->width, options->height);
    if (!window) fail("cannot open a window (%s); --screenshot FILE.png needs none", window_error());
    if (options->quality == QUALITY_COUNT && renderer_is_software()) app->quality = QUALITY_LOW;
    double began = clock_seconds();
    while (window_frame(window, app)) {
        if (options->report) write_report(app, options->report);
        if (options->scene) scene_file_watch(&file, app);
        double spare = SHORTEST_FRAME - (clock_seconds() - began);
        if (spare > 0) nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * spare)}, NULL);
        began = clock_seconds();
    }
    window_close(window);
    scene_file_close(&file);
    app_destroy(app);
}

int main(int count, char **arguments) {
    Options options = options_parse(count, arguments);
    (options.screenshot || options.benchmark ? run_offscreen : run_window)(&options);
    return 0;
}

// The playground in a browser. The scripts beside this file call these, since the browser owns the loop and the input.
#include "app/app.h"
#include "gl/renderer.h"

#define EXPORTED __attribute__((used))

static App *app;
static Renderer *renderer;

// Starts at the menu. It needs a current WebGL 2 context.
EXPORTED void web_start(int width, int height, int is_slow) {
    renderer = renderer_create();
    app = app_create(V2((float)width, (float)height));
    if (is_slow) app->quality = QUALITY_LOW;
}

EXPORTED void web_frame(int width, int height, double seconds) {
    app_frame(app, V2((float)width, (float)height), seconds);
    renderer_frame(renderer, app->draw, app->ui, app->quality, width, height);
}

// Empty at the menu.
EXPORTED const char *web_page_name(void) {
    return app->stage->is_backdrop ? "" : app->stage->page->name;
}

// Goes to the page of that name, or else to the menu.
EXPORTED void web_open(const char *name) {
    if (page_named(name)) {
        app_open(app, page_named(name));
    } else if (!app->stage->is_backdrop) {
        app_open_menu(app);
    }
}

EXPORTED void web_move(float x, float y) {
    events_push(&app->events, (Event){EVENT_MOVE, .pixel = V2(x, y)});
}

EXPORTED void web_button(int button, int is_down) {
    events_push(&app->events, (Event){EVENT_BUTTON, .code = button, .down = is_down});
}

EXPORTED void web_wheel(float notches) {
    events_push(&app->events, (Event){EVENT_WHEEL, .notches = notches});
}

EXPORTED void web_key(int key, int is_down, int is_repeat) {
    events_push(&app->events, (Event){EVENT_KEY, .code = key, .down = is_down, .is_repeat = is_repeat});
}

EXPORTED void web_label_key(int key, int label) {
    app->ui->key_labels[key][0] = (char)label;
}

EXPORTED void web_use_touch(int uses_touch) {
    app->ui->uses_touch = uses_touch;
}

// As --report. The text lasts until the next call.
EXPORTED const char *web_report(void) {
    static char *text;
    size_t size;
    free(text);
    FILE *file = open_memstream(&text, &size);
    if (!file) fail("out of memory");
    app_report(app, file);
    if (fclose(file) != 0) fail("out of memory");
    return text;
}

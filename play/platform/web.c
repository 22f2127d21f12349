// The playground in a browser. index.html calls these, since the browser owns the loop.
#include "platform/window.h"

#define EXPORTED __attribute__((visibility("default")))

static Window *window;
static App *app;

// Starts on the page of that name, or else at the menu. Returns 0 without WebGL 2.
EXPORTED int web_start(int width, int height, const char *page, int is_slow) {
    window = window_open(width, height);
    if (!window) return 0;
    app = app_create(window_pixels(window));
    if (is_slow) app->quality = QUALITY_LOW;
    if (page_named(page)) app_open(app, page_named(page));
    return 1;
}

EXPORTED void web_frame(int width, int height) {
    if (!glms_vec2_eqv(window_pixels(window), V2((float)width, (float)height))) window_resize(window, width, height);
    window_frame(window, app);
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

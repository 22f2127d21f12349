#include "platform/offscreen.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <errno.h>
#include <stb_image_write.h>
#include <string.h>

#include "base/clock.h"
#include "gl/renderer.h"

#define WARM_UP_SECONDS 10 // of the game, so that it is under way
#define WARM_UP_FRAMES 10
#define TIMED_FRAMES 150
#define FRAME_SECONDS (1 / 30.0)

typedef struct {
    EGLDisplay display;
    Renderer *renderer;
    int width, height;
} Canvas;

static Canvas open_canvas(int width, int height) {
    const EGLint format[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES3_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, format, &config, 1, &count) || !count) {
        fail("cannot draw without a window: EGL has no driver for OpenGL ES 3.0 (on Debian, libgl1-mesa-dri)");
    }
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version))) {
        fail("cannot draw %dx%d pixels without a window: EGL error 0x%x", width, height, (unsigned)eglGetError());
    }
    return (Canvas){display, renderer_create(), width, height};
}

static void close_canvas(Canvas canvas) {
    renderer_destroy(canvas.renderer);
    eglMakeCurrent(canvas.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(canvas.display);
}

static void render(Canvas canvas, App *app, double seconds) {
    app_frame(app, V2((float)canvas.width, (float)canvas.height), seconds);
    renderer_frame(canvas.renderer, app->draw, app->ui, app->quality, canvas.width, canvas.height);
    glFinish();
    GLenum error = glGetError();
    if (error != GL_NO_ERROR) fail("cannot draw %dx%d pixels: OpenGL error 0x%x", canvas.width, canvas.height, error);
}

static void write_bytes(void *file, void *bytes, int count) {
    fwrite(bytes, 1, (size_t)count, file);
}

void offscreen_screenshot(App *app, int width, int height, const char *path) {
    Canvas canvas = open_canvas(width, height);
    render(canvas, app, 0);
    size_t count = (size_t)width * (size_t)height;
    uint8_t *pixels = allocate_zeroed(count, 4);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    close_canvas(canvas);
    for (size_t i = 0; i < count; i++) memmove(pixels + 3 * i, pixels + 4 * i, 3);
    stbi_flip_vertically_on_write(1);
    FILE *file = fopen(path, "wb");
    bool written = file && stbi_write_png_to_func(write_bytes, file, width, height, 3, pixels, 0) && !ferror(file);
    if (!written || fclose(file) != 0) fail_in_file("%s: cannot write: %s", path, strerror(errno));
    free(pixels);
}

static int compare_seconds(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void time_page(Canvas canvas, App *app, const Page *page) {
    app_open(app, page);
    app_skip(app, WARM_UP_SECONDS);
    for (int i = 0; i < WARM_UP_FRAMES; i++) render(canvas, app, FRAME_SECONDS);
    double seconds[TIMED_FRAMES], start = clock_seconds();
    clock_t cpu = clock();
    for (int i = 0; i < TIMED_FRAMES; i++) {
        double before = clock_seconds();
        render(canvas, app, FRAME_SECONDS);
        seconds[i] = clock_seconds() - before;
    }
    double whole = clock_seconds() - start, cpu_seconds = (double)(clock() - cpu) / CLOCKS_PER_SEC;
    qsort(seconds, TIMED_FRAMES, sizeof *seconds, compare_seconds);
    printf("%-12s %9.1f %13.1f %13.1f\n", page->name, TIMED_FRAMES / whole, 1000 * seconds[TIMED_FRAMES * 95 / 100],
           1000 * cpu_seconds / TIMED_FRAMES);
}

void offscreen_benchmark(App *app, int width, int height, const Page *page) {
    Canvas canvas = open_canvas(width, height);
    printf("%s, %dx%d, %s quality\n", (const char *)glGetString(GL_RENDERER), width, height,
           quality_name(app->quality));
    printf("%-12s %9s %13s %13s\n", "page", "frames/s", "95% within ms", "CPU ms/frame");
    if (page) time_page(canvas, app, page);
    for (const Page *const *each = pages; !page && *each; each++) time_page(canvas, app, *each);
    close_canvas(canvas);
}

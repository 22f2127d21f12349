#include "platform/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "gl/renderer.h"

struct Window {
    GLFWwindow *handle;
    Renderer *renderer;
    Events *events; // the app's, from the first frame on
    double last_time;
};

static char last_error[256]; // GLFW's callback for errors has no context

static void note_error(int code, const char *message) {
    (void)code;
    snprintf(last_error, sizeof last_error, "%s", message);
}

const char *window_error(void) {
    return last_error;
}

static vec2s window_pixels(const Window *window) {
    int width, height;
    glfwGetFramebufferSize(window->handle, &width, &height);
    return V2((float)width, (float)height);
}

static void push(GLFWwindow *handle, Event event) {
    Window *window = glfwGetWindowUserPointer(handle);
    if (window->events) events_push(window->events, event);
}

// On a dense screen, the mouse is not measured in pixels.
static void on_move(GLFWwindow *handle, double x, double y) {
    int width, height;
    glfwGetWindowSize(handle, &width, &height);
    double density = width ? window_pixels(glfwGetWindowUserPointer(handle)).x / (double)width : 1;
    push(handle, (Event){EVENT_MOVE, .pixel = V2((float)(x * density), (float)(y * density))});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)modifiers;
    if (button < MOUSE_COUNT) push(handle, (Event){EVENT_BUTTON, .code = button, .down = action == GLFW_PRESS});
}

static void on_wheel(GLFWwindow *handle, double across, double notches) {
    (void)across;
    push(handle, (Event){EVENT_WHEEL, .notches = (float)notches});
}

static int plain_key(int key) {
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return '0' + key - GLFW_KEY_KP_0;
    switch (key) {
    case GLFW_KEY_RIGHT_SHIFT: return KEY_SHIFT;
    case GLFW_KEY_KP_ENTER: return KEY_ENTER;
    case GLFW_KEY_KP_ADD: return '=';
    case GLFW_KEY_KP_SUBTRACT: return '-';
    default: return key;
    }
}

// A key that is pressed with Ctrl, Alt or Super is the desktop's.
static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    bool is_down = action != GLFW_RELEASE, is_shortcut = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER);
    if (key <= 0 || key >= KEY_COUNT || (is_down && is_shortcut)) return;
    push(handle, (Event){EVENT_KEY, .code = plain_key(key), .down = is_down, .is_repeat = action == GLFW_REPEAT});
}

Window *window_open(int width, int height) {
    glfwSetErrorCallback(note_error);
    if (!glfwInit()) return NULL;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    GLFWwindow *handle = glfwCreateWindow(width, height, "navfolk", NULL, NULL);
    if (!handle) {
        glfwTerminate();
        return NULL;
    }
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    Window *window = allocate_zeroed(1, sizeof *window);
    *window = (Window){.handle = handle, .renderer = renderer_create(), .last_time = glfwGetTime()};
    glfwSetWindowUserPointer(handle, window);
    glfwSetCursorPosCallback(handle, on_move);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_wheel);
    glfwSetKeyCallback(handle, on_key);
    return window;
}

void window_close(Window *window) {
    renderer_destroy(window->renderer);
    glfwTerminate();
    free(window);
}

bool window_frame(Window *window, App *app) {
    window->events = &app->events;
    glfwPollEvents();
    vec2s pixels = window_pixels(window);
    double now = glfwGetTime();
    if (pixels.x >= 1 && pixels.y >= 1) {
        app_frame(app, pixels, now - window->last_time);
        renderer_frame(window->renderer, app->draw, app->ui, app->quality, (int)pixels.x, (int)pixels.y);
    }
    window->last_time = now;
    glfwSwapBuffers(window->handle);
    return !glfwWindowShouldClose(window->handle) && !app->wants_quit;
}

// Rendering with no window and no X server, through EGL.
#pragma once

#include "app/app.h"

// Both end the program with a message if they cannot be done.
void offscreen_screenshot(App *app, int width, int height, const char *path);

// Prints the frame rate of one page, or of each if that is null.
void offscreen_benchmark(App *app, int width, int height, const Page *page);

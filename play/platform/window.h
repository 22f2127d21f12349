// The window on the desktop.
#pragma once

#include "app/app.h"

typedef struct Window Window;

// Null if there is no display, or none with OpenGL ES 3.0; window_error then says which.
Window *window_open(int width, int height);
void window_close(Window *window);
const char *window_error(void);

// One whole frame: input, the app, rendering. False once the user wants to leave.
bool window_frame(Window *window, App *app);

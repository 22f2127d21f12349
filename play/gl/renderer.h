// OpenGL ES 3.0: turns a frame's lists into pixels. It needs a current context.
#pragma once

#include "app/quality.h"
#include "draw/lists.h"
#include "ui/lists.h"

typedef struct Renderer Renderer;

Renderer *renderer_create(void);
void renderer_destroy(Renderer *renderer);

// Whether the context is drawn by the CPU.
bool renderer_is_software(void);

// Renders to the context's own framebuffer, which has a depth buffer and one sample a pixel.
void renderer_frame(Renderer *renderer, Draw *draw, Ui *ui, Quality quality, int width, int height);

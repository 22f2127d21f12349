// What the playground shows, as lines of "name<tab>value". `--report FILE` writes them after every frame, so that a
// program which drives the window can wait for a state, and knows where to click.
#pragma once

#include <stdio.h>

#include "draw/camera.h"

typedef struct {
    FILE *file;
    const Camera *camera;
    float scale; // pixels a point
} Report;

__attribute__((format(printf, 3, 4))) void report_value(Report *report, const char *name, const char *format, ...);

// A point of the scene, as the pixel that shows it. It is left out while it is not in the window.
void report_point(Report *report, const char *name, vec3s point);

// The same, for a point of the interface.
void report_spot(Report *report, const char *name, vec2s screen);

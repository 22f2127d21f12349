#include "stage/report.h"

#include <stdarg.h>

// A name or value is one field of one line, whatever a scene has put in it.
static void put_field(FILE *file, const char *text, char ending) {
    for (; *text; text++) fputc(*text == '\t' || *text == '\n' ? ' ' : *text, file);
    fputc(ending, file);
}

void report_value(Report *report, const char *name, const char *format, ...) {
    char value[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    put_field(report->file, name, '\t');
    put_field(report->file, value, '\n');
}

void report_spot(Report *report, const char *name, vec2s screen) {
    if (screen.x < 0 || screen.y < 0 || screen.x >= report->camera->margin + report->camera->size.x ||
        screen.y >= report->camera->size.y)
        return;
    report_value(report, name, "%.0f %.0f", screen.x * report->scale, screen.y * report->scale);
}

void report_point(Report *report, const char *name, vec3s point) {
    vec2s screen;
    if (camera_project(report->camera, point, &screen)) report_spot(report, name, screen);
}

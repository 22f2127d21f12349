#include "progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define FIRST_DRAW_SECONDS 0.5
#define REDRAW_SECONDS 0.1
#define BAR_WIDTH 30

static struct {
    const char *label; // null when there is no job, or no terminal
    double next_draw;
    bool visible;
} bar;

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void progress_begin(const char *label) {
    bar.label = isatty(STDERR_FILENO) ? label : NULL;
    bar.next_draw = seconds_now() + FIRST_DRAW_SECONDS;
}

void progress_report(double done) {
    if (!bar.label || seconds_now() < bar.next_draw) return;
    char cells[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) cells[i] = i < done * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r%s [%s] %3.0f%%", bar.label, cells, done * 100);
    bar.next_draw = seconds_now() + REDRAW_SECONDS;
    bar.visible = true;
}

void progress_clear(void) {
    if (bar.visible) fputs("\r\033[K", stderr);
    bar.visible = false;
    bar.label = NULL;
}

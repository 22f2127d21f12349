// The command line.
#pragma once

#include "app/app.h"

typedef struct {
    const char *scene, *screenshot, *report, *select;
    const Page *page;
    double at; // seconds
    int width, height;
    Quality quality; // QUALITY_COUNT unless given
    bool benchmark, graph;
    uint32_t overlays;
} Options;

// Prints the help or the version and ends, if asked to; so does bad usage.
Options options_parse(int count, char **arguments);

// Traffic lights, and the barriers of level crossings.
#pragma once

#include <navfolk/navfolk.h>

#include "draw/draw.h"

typedef struct Stage Stage;

// What a stage keeps from frame to frame. All zeros is empty.
typedef struct {
    LIST(nfk_stop_line) lines;
    LIST(float) lowered; // of each line's barrier, from 0 to 1
    double time;
} StopLines;

void draw_stop_lines(Stage *stage, Draw *draw);
void stop_lines_free(StopLines *stop_lines);

// What the page of Priests and Devils shares with its panels.
#pragma once

#include "ferry.h"
#include "stage/stage.h"

typedef struct {
    Ferry ferry;
    Ferry before; // the last step, for smooth motion
} PriestsGame;

typedef struct {
    Puzzle puzzle; // it has no seats until the page is first opened
    int limit;     // in TIME_LIMITS
    bool is_open;  // the panel that changes these
} PriestsSettings;

extern const double TIME_LIMITS[5]; // seconds; 0 is none

void priests_hud(Stage *stage, Ui *ui, Rect area);

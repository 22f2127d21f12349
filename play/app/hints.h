// What the keys and the mouse do on a page, as it is now.
#pragma once

#include "stage/stage.h"

typedef struct {
    KeyHelp items[MOST_KEYS + 3];
    uint32_t count;
    uint32_t own_count; // the page's own come first, and then the camera's
} Hints;

Hints hints_for(const Stage *stage);

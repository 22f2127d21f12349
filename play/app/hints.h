// What the keys and the mouse do on a page, as it is now.
#pragma once

#include "stage/stage.h"

#define MOST_COMMON_HINTS 10

typedef struct {
    KeyHelp items[MOST_KEYS + MOST_COMMON_HINTS];
    uint32_t count;
    uint32_t own_count; // the page's own come first, and then those of any page
} Hints;

// The short list for the bottom of the screen, and the whole one for the rules card.
Hints hints_for(const Stage *stage);
Hints all_hints_for(const Stage *stage);

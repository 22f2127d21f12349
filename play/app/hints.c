#include "app/hints.h"

#include <string.h>

static void add_unless_taken(Hints *hints, const char *keys, const char *action) {
    for (uint32_t i = 0; i < hints->own_count; i++) {
        if (strcmp(hints->items[i].keys, keys) == 0) return;
    }
    hints->items[hints->count++] = (KeyHelp){keys, action};
}

Hints hints_for(const Stage *stage) {
    Hints hints = {0};
    for (uint32_t i = 0; !stage->hides_keys && i < MOST_KEYS && stage->page->keys[i].keys; i++)
        hints.items[hints.count++] = stage->page->keys[i];
    hints.own_count = hints.count;
    if (!stage->takes_drags) add_unless_taken(&hints, "Drag", "Orbit");
    add_unless_taken(&hints, "Wheel", "Zoom");
    if (!stage->holds_camera) add_unless_taken(&hints, "Right-drag", "Pan");
    if (stage->holds_camera && stage->takes_drags) add_unless_taken(&hints, "Right-drag", "Orbit");
    return hints;
}

Hints all_hints_for(const Stage *stage) {
    static const KeyHelp others[] = {
        {"Q E", "Orbit"},
        {"PgUp PgDn", "Zoom"},
        {"Home", "The first view"},
        {"Click", "Inspect someone"},
        {"Right-click", "Send them"},
        {", .", "Back, or one step on"},
        {"- +", "Slower, faster"},
    };
    Hints hints = hints_for(stage);
    for (size_t i = 0; i < COUNT_OF(others); i++) add_unless_taken(&hints, others[i].keys, others[i].action);
    return hints;
}

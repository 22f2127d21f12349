// A page: a game, or anything else that the menu leads to. The playground gives it a stage, and puts round it the bar
// with the clock, Rules, Pause, Restart and Menu, the keys, the tools and the win or lose screen.
//
// Each frame calls `hud`, `input`, then `before_step` and `after_step` round each step that is due, then `frame`,
// `hud` again with no keys or clicks, and `draw`.
// Every function may be null. Restart is `close` and `open` on a new stage.
#pragma once

#include "scenery/style.h"
#include "stage/figure.h"
#include "stage/report.h"
#include "ui/ui.h"

#define MOST_KEYS 8

typedef struct Stage Stage;

typedef struct {
    const char *keys, *action; // such as "W A S D", "Walk"; each word of `keys` gets a cap
} KeyHelp;

typedef enum { OUTCOME_NONE, OUTCOME_WON, OUTCOME_LOST, OUTCOME_ENDED } Outcome;

typedef struct {
    const char *name;        // for --page: one word
    const char *title;       // for the menu and the bar
    const char *blurb;       // one short sentence for the menu
    const char *rules;       // a few paragraphs for the rules card
    KeyHelp keys[MOST_KEYS]; // the page's own, shown along the bottom
    bool opens_tools;        // the timeline and overlays show from the start
    bool takes_input_while_paused;

    // The name, without its ending, of a scene in scenes/ or in a game's folder. Those are baked and compiled in.
    // With none, the world starts empty.
    const char *scene;
    SceneryStyle scenery;

    // Bytes of plain data, with no pointers that change, at `stage->state`. They start as zeros and rewind with the
    // world.
    size_t state_size;

    // Bytes at `stage->settings`, which start as zeros and last through restarts.
    size_t settings_size;

    // In place of `rules`, where those depend on the settings.
    void (*write_rules)(const Stage *stage, char *text, size_t size);

    // The world is loaded, and the camera shows all of it.
    void (*open)(Stage *stage);
    void (*close)(Stage *stage);

    // Not called while the game is paused or over. Note what the player wants here, and act on it in `before_step`.
    void (*input)(Stage *stage, Input *input);

    // Each step lasts `stage->step_seconds`. Read nfk_world_events after it.
    void (*before_step)(Stage *stage);
    void (*after_step)(Stage *stage);

    // Once a frame, even while paused, when the figures are up to date: the place to aim the camera.
    void (*frame)(Stage *stage, float seconds);

    // Adds to the scenery and figures, which the stage draws.
    void (*draw)(Stage *stage, Draw *draw);

    // Draws one figure in place of the stock model, or returns false to leave it to that.
    bool (*draw_figure)(Stage *stage, Draw *draw, const Figure *figure);

    // `area` is what the bar, the keys and the tools leave free: at least 640 by 500 points. The menu, which shows a
    // page as its backdrop, calls neither this nor `input`.
    void (*hud)(Stage *stage, Ui *ui, Rect area);

    // Any outcome but none stops the clock and, a moment later, shows the end screen with `*why`, one sentence.
    Outcome (*outcome)(const Stage *stage, const char **why);

    // What tests of the real window may wait for and click on.
    void (*report)(const Stage *stage, Report *report);
} Page;

// The playground, without its window: it takes events, and fills the lists that gl/ renders.
#pragma once

#include "app/events.h"
#include "app/pages.h"
#include "app/quality.h"
#include "draw/lists.h"
#include "stage/stage.h"
#include "ui/lists.h"

typedef struct {
    uint32_t chosen;  // among the entries
    float chosen_for; // seconds
    float shown_for;  // seconds since the backdrop changed
} Menu;

// The last good scene from a file, as a save.
typedef struct {
    char name[256];
    void *save;
    size_t size;
    uint32_t loads;
    char error[1024];   // why the file no longer loads, or empty
    char warning[1024]; // the first that loading it gave, or empty
    uint32_t warning_count;
} UserScene;

typedef struct {
    Events events;
    Input input;
    Draw *draw;
    Ui *ui;
    Quality quality;
    bool can_quit, wants_quit;

    Stage *stage;      // a backdrop while the menu shows
    const Page *going; // where the next frame starts, or null
    bool goes_to_menu;
    void *settings[MOST_PAGES]; // of each entry
    Menu menu;
    UserScene scene;
    bool shows_rules, shows_tools, shows_brain;
    Rect end_card; // empty unless the game's end is shown

    uint64_t frames;
    float frame_seconds; // an average
} App;

// It starts at the menu.
App *app_create(vec2s pixels);
void app_destroy(App *app);

void app_open(App *app, const Page *page);
void app_open_menu(App *app);

// Shows a scene in the viewer, in place of any before it. It takes the save, which is from malloc.
void app_show_scene(App *app, const char *name, void *save, size_t size);

// Adds a warning about the scene that was last shown.
void app_show_warning(App *app, const char *message);

// Says why the scene's file did not load this time.
void app_show_error(App *app, const char *message);

// Takes the input, moves everything on by `seconds` of real time, and fills `draw` and `ui`.
void app_frame(App *app, vec2s pixels, double seconds);

// Runs the page that long without input or drawing.
void app_skip(App *app, double seconds);

void app_report(const App *app, FILE *file);

// The menu's entries: the viewer comes last, once it has a scene. Null past the end.
const Page *app_entry(const App *app, uint32_t index);

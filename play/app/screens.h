// The interface that the playground puts round its pages.
#pragma once

#include "app/app.h"
#include "app/facts.h"

#define TEXT_ROW 21.0f
#define PADDING 12.0f // inside a panel

void show_menu(App *app);

// Everything that shows over a page: its bar, keys, tools, cards and its own interface.
void show_frame(App *app);

// These take their room off `rest`.
void show_keys(App *app, Rect *rest);
void show_timeline(App *app, Rect *rest);
void show_phases(App *app, Rect *rest);
void show_inspector(App *app, Rect *rest);

// It takes the place of the page's own interface. The selected agent must have a brain.
void show_brain_graph(App *app, Rect rest);

// The keys for time, which work whether or not the timeline shows.
void take_time_keys(App *app);

// Goes back that far, and opens the timeline.
void rewind_by(App *app, double seconds);

void write_rules(const Stage *stage, char *text, size_t size);
void show_rules(App *app);
void show_ending(App *app);

// Caps for the keys, and then the action. With `shows` false it only measures. Returns its width.
float show_key_help(Ui *ui, Rect rect, KeyHelp help, bool shows);

// As hh:mm:ss.
Name clock_text(double seconds);
double clock_reading(const Stage *stage);

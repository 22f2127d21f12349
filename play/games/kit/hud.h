// The pieces that the games' panels are made of.
#pragma once

#include "ui/ui.h"

#define HUD_ROW (UI_BUTTON + 6) // with the space under it

// A panel with room for that much inside, placed as by rect_within. Returns the inside.
Rect hud_card(Ui *ui, Rect area, float width, float height, float x, float y);

// Cuts the next row off a card.
Rect hud_row(Rect *card);

// One line that tells the player what to do, in the middle of the area's top.
void hud_banner(Ui *ui, Rect area, Colour colour, const char *text);

typedef struct {
    const char *label;
    int key;
    ButtonLook look;
} Choice;

// A row of buttons in the middle of the area's bottom. Returns the index of the one that was pressed, or -1.
int hud_choices(Ui *ui, Rect area, const Choice *choices, int count);

// A label, over a bar that is filled from 0 to 1.
void hud_gauge(Ui *ui, Rect row, const char *label, float share, Colour colour);

static inline const char *plural(int count) {
    return count == 1 ? "" : "s";
}

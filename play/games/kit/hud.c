#include "games/kit/hud.h"

#define MARGIN 12.0f
#define SPACING (HUD_ROW - UI_BUTTON)

Rect hud_card(Ui *ui, Rect area, float width, float height, float x, float y) {
    Rect panel = rect_within(area, width + 2 * MARGIN, height + 2 * MARGIN - SPACING, x, y);
    ui_panel(ui, panel);
    return rect_inset(panel, MARGIN);
}

Rect hud_row(Rect *card) {
    Rect row = cut_top(card, HUD_ROW);
    row.height = UI_BUTTON;
    return row;
}

void hud_banner(Ui *ui, Rect area, Colour colour, const char *text) {
    Style style = {.size = 17, .colour = colour, .align = ALIGN_CENTRE};
    Rect pill = rect_within(area, ui_text_width(ui, style, text) + 40, 38, 0.5f, 0);
    ui_box(ui, pill, 19, PANEL);
    ui_text(ui, pill, style, "%s", text);
}

int hud_choices(Ui *ui, Rect area, const Choice *choices, int count) {
    float width = SPACING;
    for (int i = 0; i < count; i++) width += ui_button_width(ui, choices[i].label, choices[i].key) + SPACING;
    Rect panel = rect_within(area, width, UI_BUTTON + 2 * SPACING, 0.5f, 1), row = rect_inset(panel, SPACING);
    ui_panel(ui, panel);
    int pressed = -1;
    for (int i = 0; i < count; i++) {
        Rect button = cut_left(&row, ui_button_width(ui, choices[i].label, choices[i].key));
        cut_left(&row, SPACING);
        if (ui_button(ui, button, choices[i].label, choices[i].key, choices[i].look)) pressed = i;
    }
    return pressed;
}

void hud_gauge(Ui *ui, Rect row, const char *label, float share, Colour colour) {
    ui_bar(ui, cut_bottom(&row, 11), share, colour);
    ui_text(ui, row, (Style){.size = 14, .colour = FAINT}, "%s", label);
}

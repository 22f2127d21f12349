// The interface's frame, and what answers to the mouse and keys.
#include <stdio.h>
#include <string.h>

#include "ui/lists.h"

#define KEY_HEIGHT 19.0f
#define KEY_STYLE ((Style){.size = 12, .align = ALIGN_CENTRE})

Ui *ui_create(void) {
    Ui *ui = allocate_zeroed(1, sizeof *ui);
    atlas_open(&ui->atlas);
    return ui;
}

void ui_destroy(Ui *ui) {
    LIST_FREE(&ui->vertices);
    LIST_FREE(&ui->controls);
    free(ui);
}

float ui_scale_for(vec2s pixels) {
    return fminf(pixels.x / 960, pixels.y / 720);
}

void ui_begin(Ui *ui, Input *input, vec2s pixels) {
    ui->input = input;
    ui->scale = ui_scale_for(pixels);
    ui->size = glms_vec2_divs(pixels, ui->scale);
    ui->vertices.count = ui->controls.count = 0;
    ui->is_deaf = input->over_ui = false;
    if (input->buttons[MOUSE_LEFT].pressed) ui->pressed[0] = '\0';
    if (ui->atlas.is_full) atlas_clear(&ui->atlas);
}

// A drag belongs to whatever it began on, wherever it goes.
void ui_end(Ui *ui) {
    Input *input = ui->input;
    for (const ButtonState *button = input->buttons; button < input->buttons + MOUSE_COUNT; button++) {
        if (button->pressed) ui->has_mouse = input->over_ui;
        if (button->down || button->clicked) input->over_ui = ui->has_mouse;
    }
    if (!input->buttons[MOUSE_LEFT].down) ui->pressed[0] = '\0';
}

Rect ui_window(const Ui *ui) {
    return (Rect){0, 0, ui->size.x, ui->size.y};
}

Input *ui_input(Ui *ui) {
    return ui->input;
}

Touch ui_touch(Ui *ui, Rect rect, const char *name) {
    bool inside = rect_holds(rect, ui->input->mouse);
    ui->input->over_ui |= inside;
    if (ui->is_deaf) return (Touch){0};
    Control control = {.rect = rect};
    snprintf(control.name, sizeof control.name, "%s", name);
    LIST_PUSH(&ui->controls, control);
    ButtonState left = ui->input->buttons[MOUSE_LEFT];
    if (inside && left.pressed) memcpy(ui->pressed, control.name, sizeof ui->pressed);
    bool owns = strcmp(ui->pressed, control.name) == 0;
    return (Touch){
        .hovered = inside && (owns || !left.down), .clicked = owns && inside && !left.down, .held = owns && left.down};
}

void ui_panel(Ui *ui, Rect rect) {
    ui->input->over_ui |= rect_holds(rect, ui->input->mouse);
    ui_box(ui, rect, 12, PANEL);
}

void ui_tag(Ui *ui, vec2s point, Colour pill, Colour ink, const char *text) {
    Style style = {.size = 13, .colour = ink, .align = ALIGN_CENTRE};
    float width = fminf(ui_text_width(ui, style, text), 300) + 16;
    Rect rect = {point.x - width / 2, point.y - 22, width, 22};
    ui_box(ui, rect, 11, pill);
    ui_text(ui, rect_inset(rect, 6), style, "%s", text);
}

const char *ui_key_label(const Ui *ui, const char *name) {
    static const char *const gestures[][2] = {
        {"Click", "Tap"}, {"Right-click", "Long press"}, {"Right-drag", "Hold, drag"}, {"Wheel", "Pinch"}};
    for (size_t i = 0; ui->uses_touch && i < COUNT_OF(gestures); i++) {
        if (strcmp(name, gestures[i][0]) == 0) return gestures[i][1];
    }
    const char *printed = strlen(name) == 1 ? ui->key_labels[(uint8_t)name[0] % COUNT_OF(ui->key_labels)] : "";
    return printed[0] ? printed : name;
}

float ui_key_width(Ui *ui, const char *name) {
    return fmaxf(ui_text_width(ui, KEY_STYLE, ui_key_label(ui, name)) + 10, KEY_HEIGHT);
}

static float draw_key(Ui *ui, Rect rect, const char *name, Colour ink) {
    Rect cap = rect_within(rect, ui_key_width(ui, name), KEY_HEIGHT, 0, 0.5f);
    Style style = KEY_STYLE;
    style.colour = faded(ink, 0.85f);
    ui_box(ui, cap, 5, faded(ink, 0.16f));
    ui_text(ui, cap, style, "%s", ui_key_label(ui, name));
    return cap.width;
}

float ui_key(Ui *ui, Rect rect, const char *name) {
    return draw_key(ui, rect, name, TEXT);
}

static float content_width(Ui *ui, const char *label, int key) {
    return ui_text_width(ui, (Style){0}, label) + (key ? ui_key_width(ui, key_name(key)) + 7 : 0);
}

float ui_button_width(Ui *ui, const char *label, int key) {
    return content_width(ui, label, key) + 22;
}

static Colour button_colour(ButtonLook look, Touch touch) {
    float glow = touch.hovered && !touch.held ? 1 : 0;
    if (look == BUTTON_LIT) return blended(ACCENT, WHITE, 0.3f * glow);
    return look == BUTTON_DISABLED ? 0x2b3449c0U : blended(0x38445fffU, 0x526287ffU, glow);
}

static bool named_button(Ui *ui, Rect rect, const char *label, const char *name, int key, ButtonLook look) {
    Touch touch = ui_touch(ui, rect, name);
    Colour ink = look == BUTTON_LIT ? INK : TEXT;
    if (look == BUTTON_DISABLED) ink = shaded(FAINT, 0.75f);
    ui_box(ui, rect, 8, button_colour(look, touch));
    Rect content = rect_within(rect, fminf(content_width(ui, label, key), rect.width - 6), rect.height, 0.5f, 0);
    if (key) {
        Rect cap = cut_right(&content, ui_key_width(ui, key_name(key)));
        draw_key(ui, cap, key_name(key), ink);
    }
    ui_text(ui, content, (Style){.colour = ink}, "%s", label);
    return look != BUTTON_DISABLED && !ui->is_deaf && (touch.clicked || input_take_key(ui->input, key));
}

bool ui_button(Ui *ui, Rect rect, const char *label, int key, ButtonLook look) {
    return named_button(ui, rect, label, label, key, look);
}

bool ui_toggle(Ui *ui, Rect rect, const char *label, int key, bool *on) {
    bool flips = ui_button(ui, rect, label, key, *on ? BUTTON_LIT : BUTTON_PLAIN);
    *on ^= flips;
    return flips;
}

static bool step_button(Ui *ui, Rect rect, const char *label, bool adds, bool enabled) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s %c", label, adds ? '+' : '-');
    return named_button(ui, rect, adds ? "+" : "–", name, KEY_NONE, enabled ? BUTTON_PLAIN : BUTTON_DISABLED);
}

bool ui_stepper(Ui *ui, Rect rect, const char *label, int *value, int least, int most) {
    int change = step_button(ui, cut_right(&rect, rect.height), label, true, *value < most);
    ui_text(ui, cut_right(&rect, 36), (Style){.align = ALIGN_CENTRE}, "%d", *value);
    change -= step_button(ui, cut_right(&rect, rect.height), label, false, *value > least);
    ui_text(ui, rect, (Style){0}, "%s", label);
    *value += change;
    return change != 0;
}

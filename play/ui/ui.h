// The interface, in immediate mode: call these every frame, and later calls lie on top.
//
// Lengths are points, from the top left. The window is always at least 960 by 720 points, whatever its pixels.
#pragma once

#include "base/input.h"
#include "base/palette.h"

typedef struct Ui Ui;

typedef struct {
    float x, y, width, height;
} Rect;

#define UI_GAP 10.0f    // between panels, and from the window's edge
#define UI_BUTTON 34.0f // the usual height of one

Rect ui_window(const Ui *ui);
Input *ui_input(Ui *ui);

// Layout. Cutting takes a strip off one side of `rest`, and returns it.
Rect cut_top(Rect *rest, float height);
Rect cut_bottom(Rect *rest, float height);
Rect cut_left(Rect *rest, float width);
Rect cut_right(Rect *rest, float width);
Rect rect_inset(Rect rect, float by);
bool rect_holds(Rect rect, vec2s point);

// A rectangle of that size inside another. `x` and `y` go from 0 (left, top) through 0.5 (centred) to 1.
Rect rect_within(Rect outer, float width, float height, float x, float y);

// Shapes, with smooth edges.
void ui_box(Ui *ui, Rect rect, float corner_radius, Colour colour);
void ui_circle(Ui *ui, vec2s centre, float radius, Colour colour);
void ui_line(Ui *ui, vec2s from, vec2s to, float width, Colour colour);
void ui_polygon(Ui *ui, const vec2s *corners, uint32_t count, Colour colour); // convex

// From one colour at the top to another at the bottom.
void ui_gradient(Ui *ui, Rect rect, Colour top, Colour bottom);

// A dark card. Clicks on it do not reach the scene.
void ui_panel(Ui *ui, Rect rect);

// A gauge, filled from 0 to 1.
void ui_bar(Ui *ui, Rect rect, float share, Colour colour);

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

// Zero is the default of every field: (Style){0} is plain text, and (Style){.size = 24, .heading = true} a title.
typedef struct {
    float size;    // default 15
    Colour colour; // default TEXT
    Align align;
    bool heading; // the rounded, bold face
    bool shadow;  // for text that lies straight on the scene
} Style;

// One line of UTF-8, centred from top to bottom, and cut short with an ellipsis if it is too wide.
__attribute__((format(printf, 4, 5))) void ui_text(Ui *ui, Rect rect, Style style, const char *format, ...);
float ui_text_width(Ui *ui, Style style, const char *text);

// Text from the top of `rect`, broken at spaces and newlines. Both return its height.
float ui_paragraph(Ui *ui, Rect rect, Style style, const char *text);
float ui_paragraph_height(Ui *ui, float width, Style style, const char *text);

// Text on a small pill, centred above a point such as camera_project gives.
void ui_tag(Ui *ui, vec2s point, Colour pill, Colour ink, const char *text);

// What a cap shows for a key or a use of the mouse, given the player's keyboard or touch screen.
const char *ui_key_label(const Ui *ui, const char *name);

// A key's cap, at the left of `rect`. Returns its width.
float ui_key(Ui *ui, Rect rect, const char *name);
float ui_key_width(Ui *ui, const char *name);

typedef enum { BUTTON_PLAIN, BUTTON_LIT, BUTTON_DISABLED } ButtonLook;

// True when it is clicked, or its key, which it shows, is pressed. Tests find it by its label.
bool ui_button(Ui *ui, Rect rect, const char *label, int key, ButtonLook look);
float ui_button_width(Ui *ui, const char *label, int key);

// A button that is lit while `*on`, and flips it.
bool ui_toggle(Ui *ui, Rect rect, const char *label, int key, bool *on);

// A label, and a number between - and + buttons, which tests know as "label -" and "label +". True if it changed.
bool ui_stepper(Ui *ui, Rect rect, const char *label, int *value, int least, int most);

// For controls of other shapes: an area that draws nothing, under a name by which tests find it.
typedef struct {
    bool hovered, clicked;
    bool held; // the left button went down on it and is still down, wherever the mouse is now
} Touch;

Touch ui_touch(Ui *ui, Rect rect, const char *name);

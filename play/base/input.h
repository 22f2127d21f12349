// The mouse and keyboard during one frame. The interface sees them first, then the page, then the stage and its
// camera. Whoever takes a key or a click hides it from those who come later.
#pragma once

#include "base/space.h"

// Letters, digits and punctuation are their ASCII capitals, such as 'W', '1' and ' '. The values are GLFW's.
enum {
    KEY_NONE = 0,
    KEY_ESCAPE = 256,
    KEY_ENTER = 257,
    KEY_TAB = 258,
    KEY_BACKSPACE = 259,
    KEY_DELETE = 261,
    KEY_RIGHT = 262,
    KEY_LEFT = 263,
    KEY_DOWN = 264,
    KEY_UP = 265,
    KEY_PAGE_UP = 266,
    KEY_PAGE_DOWN = 267,
    KEY_HOME = 268,
    KEY_SHIFT = 340, // either one
    KEY_COUNT = 349
};

typedef enum { MOUSE_LEFT, MOUSE_RIGHT, MOUSE_MIDDLE, MOUSE_COUNT } MouseButton;

typedef struct {
    bool down;
    bool pressed; // it went down in this frame
    bool clicked; // it came up in this frame, and had not been dragged
    bool dragged; // it has moved since it went down
} ButtonState;

typedef struct {
    vec2s mouse, motion; // in the interface's points, from the top left
    float wheel;         // notches away from the user
    bool over_ui;        // the mouse is on a panel, or dragging something that is
    ButtonState buttons[MOUSE_COUNT];
    bool held[KEY_COUNT];
    int key; // that went down in this frame. Keys and clicks queue, one a frame, so none is lost
} Input;

// Whether that key went down, or that button was clicked outside the interface. It is then used up.
bool input_take_key(Input *input, int key);
bool input_take_click(Input *input, MouseButton button);

// W A S D and the arrows: x is 1 to the right, and y is 1 forwards.
vec2s input_arrows(const Input *input);

// As shown to the player: "Esc", "Space", "W".
const char *key_name(int key);

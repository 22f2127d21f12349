#include "base/input.h"

bool input_take_key(Input *input, int key) {
    if (key == KEY_NONE || input->key != key) return false;
    input->key = KEY_NONE;
    return true;
}

bool input_take_click(Input *input, MouseButton button) {
    if (input->over_ui || !input->buttons[button].clicked) return false;
    input->buttons[button].clicked = false;
    return true;
}

static float either(const Input *input, int letter, int arrow) {
    return input->held[letter] || input->held[arrow] ? 1 : 0;
}

vec2s input_arrows(const Input *input) {
    return V2(either(input, 'D', KEY_RIGHT) - either(input, 'A', KEY_LEFT),
              either(input, 'W', KEY_UP) - either(input, 'S', KEY_DOWN));
}

const char *key_name(int key) {
    static const char letters[][2] = {"A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M",
                                      "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z"};
    static const char digits[][2] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    if (key >= 'A' && key <= 'Z') return letters[key - 'A'];
    if (key >= '0' && key <= '9') return digits[key - '0'];
    switch (key) {
    case ' ': return "Space";
    case ',': return ",";
    case '.': return ".";
    case '-': return "-";
    case '=': return "+";
    case '[': return "[";
    case ']': return "]";
    case KEY_ESCAPE: return "Esc";
    case KEY_ENTER: return "Enter";
    case KEY_TAB: return "Tab";
    case KEY_BACKSPACE: return "Back";
    case KEY_DELETE: return "Del";
    case KEY_HOME: return "Home";
    case KEY_SHIFT: return "Shift";
    case KEY_LEFT: return "←";
    case KEY_RIGHT: return "→";
    case KEY_UP: return "↑";
    case KEY_DOWN: return "↓";
    default: return "";
    }
}

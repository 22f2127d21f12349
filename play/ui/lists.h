// The lists that ui.h fills and gl/ renders, and what the interface remembers between frames.
#pragma once

#include <stb_truetype.h>

#include "base/list.h"
#include "ui/ui.h"

#define ATLAS_SIDE 2048 // pixels. Its first few are solid, for shapes
#define MOST_GLYPHS 8192
#define NAME_SIZE 48

typedef struct {
    vec2s at;      // pixels
    vec2s texel;   // of the atlas
    Colour colour; // premultiplied
} UiVertex;

// A character, drawn into the atlas at the very size at which it shows.
typedef struct {
    uint64_t key; // 0 in an empty slot
    int x, y, width, height;
    int left, top; // from the pen
} Glyph;

typedef struct {
    stbtt_fontinfo fonts[2];
    Glyph glyphs[MOST_GLYPHS]; // a hash table
    uint32_t glyph_count;
    uint8_t pixels[ATLAS_SIDE * ATLAS_SIDE];
    int pen_x, pen_y, row_height;
    int changed_from, changed_to; // rows that the renderer has not seen
    bool is_full;
} Atlas;

typedef struct {
    Rect rect;
    char name[NAME_SIZE];
} Control;

struct Ui {
    Input *input;
    vec2s size;              // points
    float scale;             // pixels a point
    bool is_deaf;            // under a dialog, controls show but do nothing
    bool has_mouse;          // the press that is under way began on the interface
    char pressed[NAME_SIZE]; // the control on which it began
    bool uses_touch;         // so hints name what fingers do
    char key_labels[128][2]; // what is printed on a key, by its name on a US keyboard; empty if not known
    Atlas atlas;
    LIST(UiVertex) vertices; // of triangles
    LIST(Control) controls;
};

Ui *ui_create(void);
void ui_destroy(Ui *ui);

// Pixels a point, in a window of that many pixels.
float ui_scale_for(vec2s pixels);

// Round each frame's calls. After `ui_end`, the input says whether the interface has the mouse.
void ui_begin(Ui *ui, Input *input, vec2s pixels);
void ui_end(Ui *ui);

// Corners go round the quad.
void ui_add_quad(Ui *ui, const UiVertex corners[4]);

void atlas_open(Atlas *atlas);
void atlas_clear(Atlas *atlas);

// `third` shifts it right by 0 to 2 thirds of a pixel, which keeps small text evenly spaced. It is blank if the atlas
// is full; the next frame starts a new one.
Glyph atlas_glyph(Atlas *atlas, int font, int index, float pixels, int third);

#include "picture/legend.h"

#include <math.h>

#include "picture/ground.h"
#include "picture/text.h"

// Pixels.
#define TITLE_SIZE 28
#define CAPTION_SIZE 18
#define LABEL_TEXT_SIZE 15
#define LONGEST_SCALE_BAR 220
#define KEY_WIDTH 180
#define GAP 10

#define PALE_INK 0x5c6473ff

static Spot on_top(double x, double y) {
    return (Spot){x, y, ON_TOP};
}

// Text that would run off the picture is set smaller.
static void draw_heading(Canvas *canvas, const View *view, double y, double size, Colour colour, const char *text) {
    double room = view->width - 2 * MARGIN, width = text_width(size, text);
    text_draw(canvas, MARGIN, y, width > room ? size * room / width : size, colour, text);
}

// Text whose capitals are centred on `y`. Returns where it ends.
static double draw_label(Canvas *canvas, double x, double y, const char *text) {
    return text_draw(canvas, x, y + 5, LABEL_TEXT_SIZE, PALE_INK, text);
}

// The greatest of 1, 2, 5, 10, 20 ... that is no more than `most`.
static double round_length(double most) {
    double decade = pow(10, floor(log10(most)));
    if (5 * decade <= most) return 5 * decade;
    return 2 * decade <= most ? 2 * decade : decade;
}

static void draw_scale_bar(Canvas *canvas, const View *view, double y) {
    double metres = round_length(LONGEST_SCALE_BAR / view->pixels_per_metre);
    double end = MARGIN + metres * view->pixels_per_metre;
    canvas_line(canvas, on_top(MARGIN, y), on_top(end, y), 2, INK);
    canvas_line(canvas, on_top(MARGIN, y - 6), on_top(MARGIN, y + 6), 2, INK);
    canvas_line(canvas, on_top(end, y - 6), on_top(end, y + 6), 2, INK);
    char label[64];
    snprintf(label, sizeof label, "%g m       x →   z ↓", metres);
    draw_label(canvas, end + GAP, y, label);
}

static void draw_height_key(Canvas *canvas, const View *view, double y) {
    char low[64], high[64];
    snprintf(low, sizeof low, "height   %g m", round(view->lowest * 10) / 10 + 0.0); // adding zero turns -0 into 0
    snprintf(high, sizeof high, "%g m", round(view->highest * 10) / 10 + 0.0);
    double right = round(view->width - MARGIN - text_width(LABEL_TEXT_SIZE, high) - GAP), left = right - KEY_WIDTH;
    draw_label(canvas, left - GAP - text_width(LABEL_TEXT_SIZE, low), y, low);
    canvas_line(canvas, on_top(left - 1, y), on_top(right + 1, y), 16, PALE_INK);
    for (int x = 0; x < KEY_WIDTH; x++) {
        canvas_line(canvas, on_top(left + x, y), on_top(left + x + 1, y), 14, ground_tint((double)x / KEY_WIDTH));
    }
    draw_label(canvas, right + GAP, y, high);
}

void legend_draw(Canvas *canvas, const View *view, const char *title, const char *caption) {
    draw_heading(canvas, view, 48, TITLE_SIZE, INK, title);
    draw_heading(canvas, view, 78, CAPTION_SIZE, PALE_INK, caption);
    double y = view->height - FOOTER_HEIGHT / 2.0;
    draw_scale_bar(canvas, view, y);
    if (ground_has_relief(view)) draw_height_key(canvas, view, y);
}

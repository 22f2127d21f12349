#include "picture/canvas.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdlib.h>

#include "fail.h"

#define HIDDEN_OPACITY 0.3

// Samples from `first` up to, but without, `end`.
typedef struct {
    int first, end;
} Span;

static double clamp(double value, double low, double high) {
    if (value < low) return low;
    return value > high ? high : value;
}

static uint8_t channel(Colour colour, int shift) {
    return (uint8_t)(colour >> shift);
}

static uint8_t mix_channels(uint8_t a, uint8_t b, double share) {
    return (uint8_t)lrint(a + (b - a) * share);
}

Colour with_opacity(Colour colour, double opacity) {
    return (colour & 0xffffff00) | mix_channels(0, 255, clamp(opacity, 0, 1));
}

Colour mix_colours(Colour a, Colour b, double share) {
    Colour mixed = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        mixed |= (Colour)mix_channels(channel(a, shift), channel(b, shift), share) << shift;
    }
    return mixed;
}

void sample_blend(Sample *sample, Colour colour, double coverage) {
    double share = coverage * channel(colour, 0) / 255;
    sample->red = mix_channels(sample->red, channel(colour, 24), share);
    sample->green = mix_channels(sample->green, channel(colour, 16), share);
    sample->blue = mix_channels(sample->blue, channel(colour, 8), share);
}

static Sample surface_sample(Colour colour, Layer layer, double height) {
    return (Sample){channel(colour, 24), channel(colour, 16), channel(colour, 8), (uint8_t)layer, (float)height};
}

Canvas canvas_create(int width, int height, Colour paper) {
    Canvas canvas = {.columns = width * SUPERSAMPLING, .rows = height * SUPERSAMPLING};
    size_t count = (size_t)canvas.columns * (size_t)canvas.rows;
    canvas.samples = allocate(count, sizeof *canvas.samples);
    for (size_t i = 0; i < count; i++) canvas.samples[i] = surface_sample(paper, LAYER_PAPER, 0);
    return canvas;
}

void canvas_free(Canvas *canvas) {
    free(canvas->samples);
}

// In samples, with the centre of each at whole coordinates.
static Spot to_samples(Spot spot) {
    return (Spot){spot.x * SUPERSAMPLING - 0.5, spot.y * SUPERSAMPLING - 0.5, spot.height};
}

static Span span_between(double low, double high, int count) {
    return (Span){(int)ceil(clamp(low, 0, count)), (int)ceil(clamp(high, 0, count))};
}

Spot mix_spots(Spot a, Spot b, double share) {
    return (Spot){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.height + (b.height - a.height) * share};
}

// `inside` is how far the sample's centre is within the mark's edge, in samples.
static void mark(Canvas *canvas, int column, int row, double inside, double height, Colour colour) {
    if (inside <= -0.5) return;
    Sample *sample = &canvas->samples[row * canvas->columns + column];
    bool hidden = sample->layer != LAYER_PAPER && sample->height > height + STOREY_GAP;
    sample_blend(sample, colour, clamp(inside + 0.5, 0, 1) * (hidden ? HIDDEN_OPACITY : 1));
}

static void fill_row(Canvas *canvas, int row, Spot left, Spot right, Surface surface, bool is_mark) {
    Span columns = span_between(left.x, right.x, canvas->columns);
    for (int column = columns.first; column < columns.end; column++) {
        double height = left.height + (right.height - left.height) * (column - left.x) / (right.x - left.x);
        Sample *sample = &canvas->samples[row * canvas->columns + column];
        if (is_mark) {
            if (sample->layer != LAYER_PAPER) mark(canvas, column, row, 1, height, surface.colour);
            continue;
        }
        bool covers = surface.layer > sample->layer || (float)(height - surface.margin) >= sample->height;
        if (covers) *sample = surface_sample(surface.colour, surface.layer, height);
    }
}

static void order_by_y(Spot *upper, Spot *lower) {
    if (upper->y <= lower->y) return;
    Spot swapped = *upper;
    *upper = *lower;
    *lower = swapped;
}

static Spot crossing(Spot upper, Spot lower, int row) {
    return mix_spots(upper, lower, (row - upper.y) / (lower.y - upper.y));
}

static void fill_triangle(Canvas *canvas, Spot a, Spot b, Spot c, Surface surface, bool is_mark) {
    Spot top = to_samples(a), middle = to_samples(b), bottom = to_samples(c);
    order_by_y(&top, &middle);
    order_by_y(&middle, &bottom);
    order_by_y(&top, &middle);
    Span rows = span_between(top.y, bottom.y, canvas->rows);
    for (int row = rows.first; row < rows.end; row++) {
        Spot one = crossing(top, bottom, row);
        Spot other = row < middle.y ? crossing(top, middle, row) : crossing(middle, bottom, row);
        fill_row(canvas, row, one.x < other.x ? one : other, one.x < other.x ? other : one, surface, is_mark);
    }
}

void canvas_triangle(Canvas *canvas, Spot a, Spot b, Spot c, Surface surface) {
    fill_triangle(canvas, a, b, c, surface, false);
}

void canvas_tint_triangle(Canvas *canvas, Spot a, Spot b, Spot c, Colour colour) {
    fill_triangle(canvas, a, b, c, (Surface){.colour = colour}, true);
}

// Only the samples near the line: the box round a long diagonal holds most of the picture.
static Span columns_near_line(const Canvas *canvas, Spot a, Spot b, int row, double reach) {
    double first_share = 0, last_share = 1;
    if (a.y != b.y) {
        first_share = clamp((row - reach - a.y) / (b.y - a.y), 0, 1);
        last_share = clamp((row + reach - a.y) / (b.y - a.y), 0, 1);
    }
    double first = mix_spots(a, b, first_share).x, last = mix_spots(a, b, last_share).x;
    return span_between(fmin(first, last) - reach, fmax(first, last) + reach, canvas->columns);
}

void canvas_line(Canvas *canvas, Spot from, Spot to, double width, Colour colour) {
    Spot a = to_samples(from), b = to_samples(to);
    double length = hypot(b.x - a.x, b.y - a.y);
    if (length == 0) return;
    double along_x = (b.x - a.x) / length, along_y = (b.y - a.y) / length;
    double half_width = width * SUPERSAMPLING / 2, reach = half_width + 1;
    Span rows = span_between(fmin(a.y, b.y) - reach, fmax(a.y, b.y) + reach, canvas->rows);
    for (int row = rows.first; row < rows.end; row++) {
        Span columns = columns_near_line(canvas, a, b, row, reach);
        for (int column = columns.first; column < columns.end; column++) {
            double share = ((column - a.x) * along_x + (row - a.y) * along_y) / length;
            if (share < 0 || share >= 1) continue;
            double aside = fabs((column - a.x) * along_y - (row - a.y) * along_x);
            mark(canvas, column, row, half_width - aside, mix_spots(a, b, share).height, colour);
        }
    }
}

void canvas_disc(Canvas *canvas, Spot centre, double radius, Colour colour) {
    Spot middle = to_samples(centre);
    double edge = radius * SUPERSAMPLING, reach = edge + 1;
    Span rows = span_between(middle.y - reach, middle.y + reach, canvas->rows);
    Span columns = span_between(middle.x - reach, middle.x + reach, canvas->columns);
    for (int row = rows.first; row < rows.end; row++) {
        for (int column = columns.first; column < columns.end; column++) {
            mark(canvas, column, row, edge - hypot(column - middle.x, row - middle.y), middle.height, colour);
        }
    }
}

static void average_pixel(const Canvas *canvas, int x, int y, uint8_t rgb[3]) {
    const int count = SUPERSAMPLING * SUPERSAMPLING;
    int red = 0, green = 0, blue = 0;
    for (int i = 0; i < count; i++) {
        int row = y * SUPERSAMPLING + i / SUPERSAMPLING, column = x * SUPERSAMPLING + i % SUPERSAMPLING;
        const Sample *sample = &canvas->samples[row * canvas->columns + column];
        red += sample->red;
        green += sample->green;
        blue += sample->blue;
    }
    rgb[0] = (uint8_t)(red / count);
    rgb[1] = (uint8_t)(green / count);
    rgb[2] = (uint8_t)(blue / count);
}

static void write_bytes(void *output, void *bytes, int count) {
    output_write(output, bytes, (size_t)count);
}

void canvas_write_png(const Canvas *canvas, Output *output) {
    int width = canvas->columns / SUPERSAMPLING, height = canvas->rows / SUPERSAMPLING;
    uint8_t *pixels = allocate((size_t)width * (size_t)height, 3);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) average_pixel(canvas, x, y, &pixels[3 * (y * width + x)]);
    }
    if (!stbi_write_png_to_func(write_bytes, output, width, height, 3, pixels, 3 * width))
        fail("navfolk: out of memory");
    free(pixels);
}

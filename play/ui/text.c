// Measuring, breaking and drawing text.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "ui/lists.h"

#define LINE_SPACING 1.38f
#define CAPITAL_HEIGHT 0.71f // of the size, in both fonts
#define REPLACEMENT 0xfffd
#define ELLIPSIS "…"

// Reads one character and moves past it. A byte that is not UTF-8 reads as one that no font has.
static int next_character(const char **text) {
    const unsigned char *at = (const unsigned char *)(*text)++;
    if (*at < 0x80) return *at;
    int more = (*at >= 0xc0) + (*at >= 0xe0) + (*at >= 0xf0), code = *at & 0x3f >> more;
    for (int i = 1; i <= more; i++, ++*text) {
        if ((at[i] & 0xc0) != 0x80) return REPLACEMENT;
        code = code << 6 | (at[i] & 0x3f);
    }
    return more ? code : REPLACEMENT;
}

static float size_of(Style style) {
    return style.size > 0 ? style.size : 15;
}

typedef struct {
    int font, index;
    float advance; // points
} Letter;

// The heading font has few characters, and borrows the rest.
static Letter next_letter(const Ui *ui, Style style, const char **text) {
    int code = next_character(text), advance;
    Letter letter = {.font = style.heading, .index = stbtt_FindGlyphIndex(&ui->atlas.fonts[style.heading], code)};
    if (!letter.index) letter = (Letter){.index = stbtt_FindGlyphIndex(&ui->atlas.fonts[0], code)};
    const stbtt_fontinfo *face = &ui->atlas.fonts[letter.font];
    stbtt_GetGlyphHMetrics(face, letter.index, &advance, NULL);
    letter.advance = (float)advance * stbtt_ScaleForMappingEmToPixels(face, size_of(style));
    return letter;
}

static float width_of(const Ui *ui, Style style, const char *text, const char *end) {
    float width = 0;
    while (text < end) width += next_letter(ui, style, &text).advance;
    return width;
}

float ui_text_width(Ui *ui, Style style, const char *text) {
    return width_of(ui, style, text, text + strlen(text));
}

// The end of as much of the line as fits, which is at least one character of it.
static const char *fitting_end(const Ui *ui, Style style, const char *text, float width) {
    const char *end = text;
    for (const char *next = text; *next && *next != '\n'; end = next) {
        width -= next_letter(ui, style, &next).advance;
        if (width < -0.01f && end > text) break;
    }
    return end;
}

static void write_run(Ui *ui, vec2s pen, Style style, const char *text, const char *end) {
    Colour ink = premultiplied(style.colour);
    float pixels = roundf(size_of(style) * ui->scale * 4) / 4;
    while (text < end) {
        Letter letter = next_letter(ui, style, &text);
        float x = pen.x * ui->scale, whole = floorf(x);
        int third = pixels < 30 ? (int)((x - whole) * 2.99f) : 0;
        Glyph glyph = atlas_glyph(&ui->atlas, letter.font, letter.index, pixels, third);
        pen.x += letter.advance;
        UiVertex corners[4];
        for (int i = 0; i < 4; i++) {
            int across = i == 1 || i == 2 ? glyph.width : 0, down = i >= 2 ? glyph.height : 0;
            vec2s at = V2(whole + (float)(glyph.left + across), roundf(pen.y * ui->scale) + (float)(glyph.top + down));
            corners[i] = (UiVertex){at, V2((float)(glyph.x + across), (float)(glyph.y + down)), ink};
        }
        if (glyph.width) ui_add_quad(ui, corners);
    }
}

static void write_line(Ui *ui, Rect rect, Style style, const char *text, const char *end) {
    float spare = rect.width - width_of(ui, style, text, end), size = size_of(style);
    vec2s pen = V2(rect.x + spare * (float)style.align / 2, rect.y + (rect.height + size * CAPITAL_HEIGHT) / 2);
    if (!style.colour) style.colour = TEXT;
    if (style.shadow) {
        Style under = style;
        under.colour = faded(INK, 0.7f * (float)(style.colour & 0xff) / 255);
        write_run(ui, V2(pen.x, pen.y + 1 + size / 30), under, text, end);
    }
    write_run(ui, pen, style, text, end);
}

void ui_text(Ui *ui, Rect rect, Style style, const char *format, ...) {
    char text[512 + sizeof ELLIPSIS];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text - sizeof ELLIPSIS, format, arguments);
    va_end(arguments);
    if (*fitting_end(ui, style, text, rect.width)) {
        ptrdiff_t kept = fitting_end(ui, style, text, rect.width - ui_text_width(ui, style, ELLIPSIS)) - text;
        memcpy(text + kept, ELLIPSIS, sizeof ELLIPSIS);
    }
    write_line(ui, rect, style, text, text + strlen(text));
}

static const char *line_end(const Ui *ui, Style style, const char *text, float width) {
    const char *end = fitting_end(ui, style, text, width);
    if (!*end || *end == '\n') return end;
    const char *space = end;
    while (space > text && *space != ' ') space--;
    return space > text ? space : end;
}

static float lay_out(Ui *ui, Rect rect, Style style, const char *text, bool writes) {
    float height = 0, line = size_of(style) * LINE_SPACING;
    while (*text) {
        const char *end = line_end(ui, style, text, rect.width);
        if (writes) write_line(ui, (Rect){rect.x, rect.y + height, rect.width, line}, style, text, end);
        height += end > text ? line : line / 2;
        text = end + (*end == ' ' || *end == '\n');
    }
    return height;
}

float ui_paragraph(Ui *ui, Rect rect, Style style, const char *text) {
    return lay_out(ui, rect, style, text, true);
}

float ui_paragraph_height(Ui *ui, float width, Style style, const char *text) {
    return lay_out(ui, (Rect){.width = width}, style, text, false);
}

// The glyphs in use, packed in rows into one texture.
#include <string.h>

#include "base/embedded.h"
#include "ui/lists.h"

#define SOLID_SIDE 4

void atlas_open(Atlas *atlas) {
    for (size_t i = 0; i < COUNT_OF(atlas->fonts); i++) stbtt_InitFont(&atlas->fonts[i], embedded_fonts[i].bytes, 0);
    atlas_clear(atlas);
}

void atlas_clear(Atlas *atlas) {
    memset(atlas->glyphs, 0, sizeof atlas->glyphs);
    memset(atlas->pixels, 0, sizeof atlas->pixels);
    for (int row = 0; row < SOLID_SIDE; row++) memset(&atlas->pixels[row * ATLAS_SIDE], 0xff, SOLID_SIDE);
    atlas->glyph_count = 0;
    atlas->pen_x = atlas->row_height = SOLID_SIDE + 1;
    atlas->pen_y = atlas->changed_from = 0;
    atlas->changed_to = ATLAS_SIDE;
    atlas->is_full = false;
}

static bool find_room(Atlas *atlas, Glyph *glyph) {
    if (atlas->pen_x + glyph->width >= ATLAS_SIDE) {
        atlas->pen_y += atlas->row_height;
        atlas->pen_x = atlas->row_height = 0;
    }
    atlas->is_full |= atlas->pen_y + glyph->height >= ATLAS_SIDE || glyph->width >= ATLAS_SIDE ||
                      atlas->glyph_count >= MOST_GLYPHS / 2;
    if (atlas->is_full) return false;
    glyph->x = atlas->pen_x;
    glyph->y = atlas->pen_y;
    atlas->pen_x += glyph->width + 1;
    if (atlas->row_height <= glyph->height) atlas->row_height = glyph->height + 1;
    if (atlas->changed_from > glyph->y) atlas->changed_from = glyph->y;
    if (atlas->changed_to < glyph->y + glyph->height) atlas->changed_to = glyph->y + glyph->height;
    atlas->glyph_count++;
    return true;
}

Glyph atlas_glyph(Atlas *atlas, int font, int index, float pixels, int third) {
    uint64_t key = (uint64_t)(pixels * 4 + 1) << 32 | (uint64_t)index << 3 | (uint64_t)(third << 1 | font);
    uint64_t slot = key * 0x9e3779b97f4a7c15U >> 40;
    while (atlas->glyphs[slot % MOST_GLYPHS].key) {
        if (atlas->glyphs[slot % MOST_GLYPHS].key == key) return atlas->glyphs[slot % MOST_GLYPHS];
        slot++;
    }
    const stbtt_fontinfo *face = &atlas->fonts[font];
    float scale = stbtt_ScaleForMappingEmToPixels(face, pixels), shift = (float)third / 3;
    Glyph glyph = {.key = key};
    int right, bottom;
    stbtt_GetGlyphBitmapBoxSubpixel(face, index, scale, scale, shift, 0, &glyph.left, &glyph.top, &right, &bottom);
    glyph.width = right - glyph.left;
    glyph.height = bottom - glyph.top;
    if (!find_room(atlas, &glyph)) return (Glyph){0};
    stbtt_MakeGlyphBitmapSubpixel(face, &atlas->pixels[glyph.y * ATLAS_SIDE + glyph.x], glyph.width, glyph.height,
                                  ATLAS_SIDE, scale, scale, shift, 0, index);
    return atlas->glyphs[slot % MOST_GLYPHS] = glyph;
}

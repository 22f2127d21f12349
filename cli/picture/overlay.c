#include "picture/overlay.h"

#include "fail.h"

typedef struct {
    uint32_t layer;
    double line_width; // pixels
    double opacity;    // multiplies the library's
} Style;

static Colour faded(Colour colour, double opacity) {
    return with_opacity(colour, opacity * (colour & 0xff) / 255);
}

static void draw_layer(Canvas *canvas, const View *view, const Stage *stage, Style style) {
    const nfk_drawing *drawing = NULL;
    stage_require(stage, nfk_world_draw(stage->world, style.layer, 0, &drawing));
    for (uint32_t i = 0; i < drawing->triangle_count; i++) {
        const nfk_triangle *triangle = &drawing->triangles[i];
        canvas_tint_triangle(canvas, view_world_spot(view, triangle->a), view_world_spot(view, triangle->b),
                             view_world_spot(view, triangle->c), faded(triangle->colour, style.opacity));
    }
    for (uint32_t i = 0; i < drawing->line_count; i++) {
        const nfk_line *line = &drawing->lines[i];
        canvas_line(canvas, view_world_spot(view, line->a), view_world_spot(view, line->b), style.line_width,
                    faded(line->colour, style.opacity));
    }
}

void overlay_draw(Canvas *canvas, const View *view, const Stage *stage, double boldness) {
    const Style styles[] = {
        {NFK_DRAW_TERRAIN, 1, 1},     {NFK_DRAW_OBSTACLES, 1.5, 1}, {NFK_DRAW_SENSES, 1, 0.6 * boldness},
        {NFK_DRAW_WAYPOINTS, 1.5, 1}, {NFK_DRAW_LINKS, 3, 1},       {NFK_DRAW_COMBAT, 2.5, 1}};
    for (size_t i = 0; i < COUNT_OF(styles); i++) draw_layer(canvas, view, stage, styles[i]);
}

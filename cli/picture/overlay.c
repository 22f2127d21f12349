#include "picture/overlay.h"

#include "fail.h"

// An obstacle is drawn by its top, which may be just under a bridge. This leaves room for a navmesh that floats.
#define OBSTACLE_SINK (STOREY_GAP - 0.25)

typedef struct {
    uint32_t layer;
    double line_width; // pixels
    double opacity;    // multiplies the library's
    double sink;       // metres by which its marks count as lower than they are
} Style;

static Spot spot_of(const View *view, nfk_vec3 point, Style style) {
    Spot spot = view_world_spot(view, point);
    spot.height -= style.sink;
    return spot;
}

static Colour faded(Colour colour, double opacity) {
    return with_opacity(colour, opacity * (colour & 0xff) / 255);
}

static void draw_layer(Canvas *canvas, const View *view, const Stage *stage, Style style) {
    const nfk_drawing *drawing = NULL;
    stage_require(stage, nfk_world_draw(stage->world, style.layer, 0, &drawing));
    for (uint32_t i = 0; i < drawing->triangle_count; i++) {
        const nfk_triangle *triangle = &drawing->triangles[i];
        canvas_tint_triangle(canvas, spot_of(view, triangle->a, style), spot_of(view, triangle->b, style),
                             spot_of(view, triangle->c, style), faded(triangle->colour, style.opacity));
    }
    for (uint32_t i = 0; i < drawing->line_count; i++) {
        const nfk_line *line = &drawing->lines[i];
        canvas_line(canvas, spot_of(view, line->a, style), spot_of(view, line->b, style), style.line_width,
                    faded(line->colour, style.opacity));
    }
}

void overlay_draw(Canvas *canvas, const View *view, const Stage *stage, double boldness) {
    const Style styles[] = {{NFK_DRAW_TERRAIN, 1, 1, 0},
                            {NFK_DRAW_OBSTACLES, 1.5, 1, OBSTACLE_SINK},
                            {NFK_DRAW_SENSES, 1, 0.6 * boldness, 0},
                            {NFK_DRAW_WAYPOINTS, 1.5, 1, 0},
                            {NFK_DRAW_LINKS, 3, 1, 0},
                            {NFK_DRAW_INTERESTS, 1.5, 1, 0},
                            {NFK_DRAW_TACTICS, 1.5, 1, 0},
                            {NFK_DRAW_COMBAT, 2.5, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(styles); i++) draw_layer(canvas, view, stage, styles[i]);
}

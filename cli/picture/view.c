#include "picture/view.h"

#include <math.h>

// Pixels.
#define MAP_WIDTH 1440
#define MAP_HEIGHT 1080
#define LEAST_WIDTH 900 // room for the caption and the legend

#define LEAST_EXTENT 2 // metres

typedef struct {
    bool any;
    nfk_vec3 low, high;
} Box;

static void enclose(Box *box, const Stage *stage, nfk_vec3 world_point) {
    nfk_vec3 point = nfk_world_to_metres(stage->world, world_point);
    if (!box->any) *box = (Box){true, point, point};
    box->low = (nfk_vec3){fmin(box->low.x, point.x), fmin(box->low.y, point.y), fmin(box->low.z, point.z)};
    box->high = (nfk_vec3){fmax(box->high.x, point.x), fmax(box->high.y, point.y), fmax(box->high.z, point.z)};
}

static Box box_round(const Stage *stage, const nfk_drawing *drawing, uint32_t layers) {
    Box box = {0};
    for (uint32_t i = 0; i < drawing->triangle_count; i++) {
        const nfk_triangle *triangle = &drawing->triangles[i];
        if (!(triangle->layer & layers)) continue;
        enclose(&box, stage, triangle->a);
        enclose(&box, stage, triangle->b);
        enclose(&box, stage, triangle->c);
    }
    for (uint32_t i = 0; i < drawing->line_count; i++) {
        const nfk_line *line = &drawing->lines[i];
        if (!(line->layer & layers)) continue;
        enclose(&box, stage, line->a);
        enclose(&box, stage, line->b);
    }
    return box;
}

View view_fit(const Stage *stage, const nfk_drawing *drawing) {
    Box all = box_round(stage, drawing, NFK_DRAW_ALL), navmesh = box_round(stage, drawing, NFK_DRAW_NAVMESH);
    double across = fmax(all.high.x - all.low.x, LEAST_EXTENT), down = fmax(all.high.z - all.low.z, LEAST_EXTENT);
    double scale = fmin(MAP_WIDTH / across, MAP_HEIGHT / down);
    View view = {
        .world = stage->world,
        .width = (int)fmax(round(across * scale) + 2 * MARGIN, LEAST_WIDTH),
        .height = (int)round(down * scale) + HEADER_HEIGHT + FOOTER_HEIGHT,
        .pixels_per_metre = scale,
        .lowest = navmesh.low.y,
        .highest = navmesh.high.y,
    };
    view.origin_x = (view.width - (all.low.x + all.high.x) * scale) / 2;
    view.origin_y = HEADER_HEIGHT + (down - all.low.z - all.high.z) * scale / 2;
    return view;
}

Spot view_spot(const View *view, nfk_vec3 point) {
    double scale = view->pixels_per_metre;
    return (Spot){view->origin_x + point.x * scale, view->origin_y + point.z * scale, point.y};
}

Spot view_world_spot(const View *view, nfk_vec3 point) {
    return view_spot(view, nfk_world_to_metres(view->world, point));
}

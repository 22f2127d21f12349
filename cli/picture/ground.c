#include "picture/ground.h"

#include <math.h>
#include <stdlib.h>

#include "fail.h"

#define LEAST_RELIEF 1.0 // metres
#define TINTS 256
#define SHADOW 0x1a204048
#define SHADOW_LENGTH 0.16 // metres along each axis, for each metre of height
#define SHADOW_BIAS 0.3    // metres: a voxelised navmesh floats this far above its level
#define SHADOW_BLUR 1.5    // metres of height over which a shadow deepens
#define OPEN_MESH 400      // square pixels to a triangle, below which the navmesh's edges fade rather than blot it out

bool ground_has_relief(const View *view) {
    return view->highest - view->lowest >= LEAST_RELIEF;
}

Colour ground_tint(double share) {
    static const Colour stops[] = {0xcfe3ecff, 0xcde8cfff, 0xf6edbbff, 0xf8cfa6ff};
    size_t gaps = COUNT_OF(stops) - 1;
    double place = fmin(fmax(share, 0), 0.999999) * (double)gaps;
    size_t stop = (size_t)place;
    return mix_colours(stops[stop], stops[stop + 1], place - (double)stop);
}

static Spot world_spot(const View *view, const Stage *stage, nfk_vec3 point) {
    return view_spot(view, nfk_world_to_metres(stage->world, point));
}

// Returns how many it drew.
static uint32_t draw_surfaces(Canvas *canvas, const View *view, const Stage *stage, const nfk_drawing *drawing,
                              Layer layer) {
    uint32_t wanted = layer == LAYER_LEVEL ? NFK_DRAW_LEVEL : NFK_DRAW_NAVMESH, count = 0;
    for (uint32_t i = 0; i < drawing->triangle_count; i++) {
        const nfk_triangle *triangle = &drawing->triangles[i];
        if (triangle->layer != wanted) continue;
        Spot corners[3] = {world_spot(view, stage, triangle->a), world_spot(view, stage, triangle->b),
                           world_spot(view, stage, triangle->c)};
        canvas_triangle(canvas, corners, triangle->colour, layer);
        count++;
    }
    return count;
}

static void tint_navmesh(Canvas *canvas, const View *view) {
    Colour tints[TINTS];
    double last = TINTS - 1;
    for (size_t i = 0; i < COUNT_OF(tints); i++) tints[i] = ground_tint((double)i / last);
    double tints_per_metre = ground_has_relief(view) ? last / (view->highest - view->lowest) : 0;
    for (Sample *sample = canvas->samples; sample < canvas->samples + canvas->columns * canvas->rows; sample++) {
        if (sample->layer != LAYER_NAVMESH) continue;
        double tint = fmin(fmax((sample->height - view->lowest) * tints_per_metre, 0), last);
        sample_blend(sample, tints[(size_t)tint], 1);
    }
}

// The light comes from the top left. Each diagonal carries the height below which its samples are in shadow.
static void cast_shadows(Canvas *canvas, const View *view) {
    double fall = 1 / (SHADOW_LENGTH * view->pixels_per_metre * SUPERSAMPLING); // metres for each sample
    size_t diagonals = (size_t)canvas->columns + (size_t)canvas->rows;
    double *horizons = allocate(diagonals, sizeof *horizons);
    for (size_t i = 0; i < diagonals; i++) horizons[i] = -INFINITY;
    for (int row = 0; row < canvas->rows; row++) {
        for (int column = 0; column < canvas->columns; column++) {
            Sample *sample = &canvas->samples[row * canvas->columns + column];
            double *horizon = &horizons[canvas->rows + column - row];
            *horizon -= fall;
            if (sample->layer == LAYER_PAPER) continue;
            double depth = *horizon - sample->height - SHADOW_BIAS;
            if (depth > 0) sample_blend(sample, SHADOW, fmin(depth / SHADOW_BLUR, 1));
            if (sample->height > *horizon) *horizon = sample->height;
        }
    }
    free(horizons);
}

static void draw_navmesh_edges(Canvas *canvas, const View *view, const Stage *stage, const nfk_drawing *drawing,
                               double strength) {
    for (uint32_t i = 0; i < drawing->line_count; i++) {
        const nfk_line *line = &drawing->lines[i];
        if (line->layer != NFK_DRAW_NAVMESH) continue;
        double opacity = (line->colour & 0xff) / 255.0; // the library draws walls stronger than inner edges
        canvas_line(canvas, world_spot(view, stage, line->a), world_spot(view, stage, line->b), 1,
                    with_opacity(0x35566eff, 0.7 * opacity * opacity * strength));
    }
}

void ground_draw(Canvas *canvas, const View *view, const Stage *stage, const nfk_drawing *drawing) {
    draw_surfaces(canvas, view, stage, drawing, LAYER_LEVEL);
    uint32_t triangles = draw_surfaces(canvas, view, stage, drawing, LAYER_NAVMESH);
    tint_navmesh(canvas, view);
    cast_shadows(canvas, view);
    double openness = (double)view->width * view->height / (triangles + 1) / OPEN_MESH;
    draw_navmesh_edges(canvas, view, stage, drawing, fmin(sqrt(openness), 1));
}

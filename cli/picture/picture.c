#include "picture/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "picture/ground.h"
#include "picture/legend.h"
#include "picture/overlay.h"
#include "traffic.h"

#define WHITE 0xffffffff
#define TROUBLE 0xe0182dff
#define START 0x15935aff
#define GOAL 0xd6336cff

// Pixels.
#define LEAST_BODY_RADIUS 1.5
#define DETAILED_BODY_RADIUS 4 // a smaller body gets no rim or nose
#define TRAIL_STRIDE 3         // footprints nearer than this are skipped
#define DASH_LENGTH 5

struct Picture {
    const Stage *stage;
    View view;
    Canvas canvas;
};

static const nfk_drawing *draw_layers(const Stage *stage, uint32_t layers, uint32_t navmesh) {
    const nfk_drawing *drawing = NULL;
    stage_require(stage, nfk_world_draw(stage->world, layers, navmesh, &drawing));
    return drawing;
}

Picture *picture_begin(const Stage *stage, uint32_t navmesh) {
    // Sight, shots and interests reach beyond the level, and must not widen the view. The coarse graph would hide the
    // paths.
    const nfk_drawing *drawing = draw_layers(
        stage,
        NFK_DRAW_ALL & ~(NFK_DRAW_SENSES | NFK_DRAW_COMBAT | NFK_DRAW_INTERESTS | NFK_DRAW_GATES | NFK_DRAW_TACTICS),
        navmesh);
    Picture *picture = allocate(1, sizeof *picture);
    picture->stage = stage;
    picture->view = view_fit(stage, drawing);
    picture->canvas = canvas_create(picture->view.width, picture->view.height, PAPER);
    nfk_navmesh_info info = stage_navmesh(stage, navmesh);
    ground_draw(&picture->canvas, &picture->view, drawing, info.radius / stage->def.units_per_metre, info.height > 0);
    traffic_draw(&picture->canvas, &picture->view, drawing);
    return picture;
}

// A hue for each bearing from the middle of the map, so that those who set out together share a colour.
static Colour colour_of_origin(const View *view, nfk_vec3 origin) {
    static const Colour wheel[] = {0x1f6fd0ff, 0x7a45c9ff, 0xc9358aff, 0xe2571eff, 0xb98a00ff, 0x11907aff};
    Spot spot = view_spot(view, origin);
    double middle_y = (HEADER_HEIGHT + view->height - FOOTER_HEIGHT) / 2.0;
    double turns = atan2(spot.y - middle_y, spot.x - view->width / 2.0) / (2 * M_PI) + 0.5;
    size_t count = COUNT_OF(wheel), hue = (size_t)(turns * (double)count);
    return mix_colours(wheel[hue % count], wheel[(hue + 1) % count], turns * (double)count - (double)hue);
}

static Colour colour_of_body(const View *view, uint32_t team, nfk_vec3 origin) {
    return team ? nfk_team_colour(team) : colour_of_origin(view, origin);
}

// From 1 for a few lines down towards 0 for thousands, which would otherwise hide the map.
static double boldness(size_t line_count) {
    return fmin(1, 3 / pow((double)line_count + 1, 0.33));
}

static void draw_trails(Picture *picture, const Trails *trails) {
    double bold = boldness(trails->crowd_size);
    Colour colour = 0;
    Spot last = {0};
    for (size_t i = 0; i < trails->count; i++) {
        const Footprint *footprint = &trails->items[i];
        Spot spot = view_spot(&picture->view, footprint->position);
        // A gap in time is a death, and the trail starts afresh where the body respawns.
        if (i == 0 || footprint[-1].id != footprint->id || footprint[-1].order + 1 != footprint->order) {
            colour =
                with_opacity(colour_of_body(&picture->view, footprint->team, footprint->position), 0.15 + 0.55 * bold);
            canvas_disc(&picture->canvas, spot, 3.5 * bold, colour);
            last = spot;
        } else if (hypot(spot.x - last.x, spot.y - last.y) >= TRAIL_STRIDE) {
            canvas_line(&picture->canvas, last, spot, 0.6 + 1.6 * bold, colour);
            last = spot;
        }
    }
}

static void draw_dashes(Canvas *canvas, Spot from, Spot to, Colour colour) {
    int pieces = (int)(hypot(to.x - from.x, to.y - from.y) / DASH_LENGTH) + 1;
    for (int piece = 0; piece < pieces; piece += 2) {
        Spot start = mix_spots(from, to, (double)piece / pieces), end = mix_spots(from, to, (piece + 1.0) / pieces);
        canvas_line(canvas, start, end, 1, colour);
    }
}

static void draw_paths_ahead(Picture *picture, size_t crowd_size) {
    const nfk_drawing *drawing = draw_layers(picture->stage, NFK_DRAW_PATHS, 0);
    Colour colour = with_opacity(INK, 0.6 * pow(boldness(crowd_size), 2));
    for (uint32_t i = 0; i < drawing->line_count; i++) {
        Spot from = view_world_spot(&picture->view, drawing->lines[i].a);
        Spot to = view_world_spot(&picture->view, drawing->lines[i].b);
        draw_dashes(&picture->canvas, from, to, colour);
    }
}

static void draw_body(Picture *picture, const Body *body, Colour colour) {
    Canvas *canvas = &picture->canvas;
    Spot centre = view_spot(&picture->view, body->position);
    double radius = fmax(body->width / 2 * picture->view.pixels_per_metre, LEAST_BODY_RADIUS);
    if (body->in_trouble) canvas_disc(canvas, centre, radius * 1.25 + 1, TROUBLE);
    if (radius < DETAILED_BODY_RADIUS) {
        canvas_disc(canvas, centre, radius, colour);
        return;
    }
    canvas_disc(canvas, centre, radius, WHITE);
    canvas_disc(canvas, centre, radius * 0.86, colour);
    Spot nose = {centre.x + body->facing_x * radius * 0.9, centre.y + body->facing_z * radius * 0.9, centre.height};
    canvas_line(canvas, centre, nose, radius * 0.24, WHITE);
}

void picture_add_crowd(Picture *picture, const Bodies *bodies, Trails *trails) {
    trails_sort(trails);
    draw_trails(picture, trails);
    overlay_draw(&picture->canvas, &picture->view, picture->stage, boldness(bodies->count));
    draw_paths_ahead(picture, bodies->count);
    for (size_t i = 0; i < bodies->count; i++) {
        const Body *body = &bodies->items[i];
        if (body->is_vehicle) continue; // the library has drawn it
        const Footprint *first = trails_find(trails, body->id);
        draw_body(picture, body, colour_of_body(&picture->view, body->team, first ? first->position : body->position));
    }
}

static void draw_end(Picture *picture, nfk_vec3 point, double radius, Colour colour) {
    Spot spot = view_spot(&picture->view, point);
    spot.height = ON_TOP;
    canvas_disc(&picture->canvas, spot, radius, WHITE);
    canvas_disc(&picture->canvas, spot, radius * 0.75, colour);
}

void picture_add_path(Picture *picture, nfk_vec3 start, nfk_vec3 goal, const nfk_vec3 *corners, size_t corner_count,
                      size_t path_count) {
    double bold = boldness(path_count);
    Colour colour = with_opacity(path_count == 1 ? INK : colour_of_origin(&picture->view, start), 0.1 + 0.9 * bold);
    for (size_t i = 1; i < corner_count; i++) {
        Spot from = view_spot(&picture->view, corners[i - 1]), to = view_spot(&picture->view, corners[i]);
        canvas_line(&picture->canvas, from, to, 0.5 + 2.5 * bold, colour);
        canvas_disc(&picture->canvas, to, 3 * bold, colour);
    }
    draw_end(picture, start, 10 * bold, START);
    draw_end(picture, goal, 10 * bold, GOAL);
}

void picture_finish(Picture *picture, const char *caption, Output *output) {
    const char *slash = strrchr(picture->stage->file, '/');
    legend_draw(&picture->canvas, &picture->view, slash ? slash + 1 : picture->stage->file, caption);
    canvas_write_png(&picture->canvas, output);
    canvas_free(&picture->canvas);
    free(picture);
}

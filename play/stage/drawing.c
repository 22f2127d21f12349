// Drawing a stage: scenery, figures, overlays and the selection.
#include "models/figures.h"
#include "scenery/fixtures.h"
#include "scenery/scenery.h"
#include "stage/stage.h"

#define MOST_CORNERS 256
#define SURFACE_OPACITY 0.55f // of overlays that the library draws opaque, so that the scenery still shows

static vec3s lifted(const Stage *stage, nfk_vec3 point) {
    return raised(stage_point(stage, point), GROUND_LIFT);
}

// The overlay of the selected agent's own size, or else the first.
static uint32_t navmesh_to_show(const Stage *stage) {
    nfk_navmesh_info infos[NFK_MAX_NAVMESHES];
    uint32_t count = nfk_navmesh_list(stage->world, infos, NFK_MAX_NAVMESHES, sizeof *infos);
    const Figure *figure = stage_figure(stage, stage->selected);
    for (uint32_t i = 0; figure && i < count; i++) {
        if (fabsf(2 * stage_length(stage, infos[i].radius) - figure->width) < 1e-3f) return i;
    }
    return 0;
}

// The scenery already shows the roads' surfaces, so their overlay is each lane's centre line, with its direction.
static void draw_lanes(Stage *stage, Draw *draw) {
    static const Colour colours[] = {
        [NFK_LANE_ROAD] = GOLD, [NFK_LANE_TURN] = ORANGE, [NFK_LANE_PAVEMENT] = VIOLET, [NFK_LANE_CROSSWALK] = PINK};
    nfk_vec3 points[MOST_CORNERS];
    nfk_lane_info info;
    for (uint32_t lane = 0, count; (count = nfk_lane_get_points(stage->world, lane, points, MOST_CORNERS)); lane++) {
        nfk_lane_get_info(stage->world, lane, &info, sizeof info);
        Colour colour = colours[info.type % COUNT_OF(colours)];
        vec3s from = lifted(stage, points[0]), to = from;
        for (uint32_t i = 1; i < count && i < MOST_CORNERS; i++) {
            from = to;
            to = lifted(stage, points[i]);
            draw_line(draw, from, to, 1.5f, colour);
        }
        if (info.type != NFK_LANE_ROAD) continue;
        vec3s way = heading_to(from, to), tail = stepped(to, way, -2);
        draw_triangle(draw, to, stepped(tail, right_hand(way), 0.7f), stepped(tail, right_hand(way), -0.7f), colour);
    }
}

void stage_draw_layers(Stage *stage, Draw *draw, uint32_t layers) {
    if (layers & NFK_DRAW_ROADS) draw_lanes(stage, draw);
    layers &= ~(uint32_t)NFK_DRAW_ROADS;
    const nfk_drawing *drawing;
    if (!layers || nfk_world_draw(stage->world, layers, navmesh_to_show(stage), &drawing) != NFK_OK) return;
    for (uint32_t i = 0; i < drawing->triangle_count; i++) {
        const nfk_triangle *face = &drawing->triangles[i];
        Colour colour = (face->colour & 0xff) == 0xff ? faded(face->colour, SURFACE_OPACITY) : face->colour;
        draw_triangle(draw, lifted(stage, face->a), lifted(stage, face->b), lifted(stage, face->c), colour);
    }
    for (uint32_t i = 0; i < drawing->line_count; i++) {
        const nfk_line *line = &drawing->lines[i];
        draw_line(draw, lifted(stage, line->a), lifted(stage, line->b), line->layer == NFK_DRAW_CLAIMS ? 3 : 1.6f,
                  line->colour);
    }
}

static void draw_halo(Draw *draw, const Figure *figure, Colour colour) {
    float radius = fmaxf(figure->length, figure->width) / 2 + 0.35f, detail = draw_detail(draw, figure->at, radius);
    if (detail == 0) return;
    radius = fmaxf(radius, 10 / detail);
    draw_ring(draw, raised(figure->at, GROUND_LIFT), radius, 3 / detail, 1, colour);
}

static void draw_way(Stage *stage, Draw *draw, const Figure *figure) {
    nfk_vec3 corners[MOST_CORNERS];
    uint32_t count = 0;
    nfk_agent_get_corners(stage->world, figure->agent, corners, MOST_CORNERS, &count);
    vec3s from = raised(figure->at, GROUND_LIFT);
    for (uint32_t i = 0; i < count && i < MOST_CORNERS; i++) {
        vec3s to = lifted(stage, corners[i]);
        draw_line(draw, from, to, 5, faded(INK, 0.5f));
        draw_line(draw, from, to, 3, ACCENT);
        from = to;
    }
    if (count) draw_disc(draw, from, 0.32f, ACCENT);
}

nfk_agent stage_target_of(const Stage *stage, nfk_agent agent) {
    nfk_thought thought = {0};
    nfk_vitals vitals = {0};
    nfk_agent_get_thought(stage->world, agent, &thought, sizeof thought);
    nfk_agent_get_vitals(stage->world, &agent, 1, &vitals, sizeof vitals);
    return thought.target.id ? thought.target : vitals.target;
}

// Its target, or else whom it waits for.
static Subject concern_of(const Stage *stage, Subject subject) {
    nfk_vehicle_info info = {0};
    nfk_steering steering = {0};
    if (subject.vehicle.id) {
        nfk_vehicle_get_info(stage->world, subject.vehicle, &info, sizeof info);
        return (Subject){info.for_agent, info.for_vehicle};
    }
    nfk_agent_get_steering(stage->world, &subject.agent, 1, &steering, sizeof steering);
    nfk_agent target = stage_target_of(stage, subject.agent);
    return (Subject){.agent = target.id ? target : steering.awaited};
}

static void draw_selection(Stage *stage, Draw *draw) {
    const Figure *figure = stage_figure(stage, stage->selected);
    if (!figure) return;
    if (!figure->vehicle.id) draw_way(stage, draw, figure);
    draw_halo(draw, figure, ACCENT);
    const Figure *other = stage_figure(stage, concern_of(stage, stage->selected));
    if (!other) return;
    draw_halo(draw, other, RED);
    draw_line(draw, raised(figure->at, figure->height * 0.7f), raised(other->at, other->height * 0.7f), 2, RED);
}

void stage_draw(Stage *stage, Draw *draw) {
    const Page *page = stage->page;
    const Figure *followed = stage_figure(stage, stage->followed);
    Sightline sightline = {camera_place(&stage->camera).at, followed ? followed->at : stage->camera.shown.target};
    scenery_draw(stage->scenery, draw, followed ? &sightline : NULL);
    if (!page->scenery.none) fixtures_draw(stage, draw);
    draw_stop_lines(stage, draw);
    FOR_EACH(const Figure, figure, stage->figures) {
        if (page->draw_figure && page->draw_figure(stage, draw, figure)) continue;
        (figure_walks(figure) ? draw_character : draw_vehicle)(draw, figure);
    }
    stage_draw_layers(stage, draw, stage->overlays);
    if (page->draw) page->draw(stage, draw);
    draw_selection(stage, draw);
}

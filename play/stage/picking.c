// What lies under the mouse, and what clicking there does on any page.
#include "scenery/pieces.h"
#include "scenery/scenery.h"
#include "stage/stage.h"

#define EASY_TARGET 0.012f // of its distance: the least radius, so that a far figure can still be hit

static float distance_to(const Stage *stage, const Figure *figure, vec2s screen) {
    vec3s centre = raised(figure->at, figure->height / 2);
    float least = EASY_TARGET * glms_vec3_distance(centre, camera_place(&stage->camera).at);
    float radius = fmaxf(fmaxf(figure->width, figure->height) / 2, least);
    int each_way = (int)(figure->length / radius / 2); // a long vehicle is a row of spheres
    for (int i = -each_way; i <= each_way; i++) {
        float along = each_way ? (float)i / (float)each_way * (figure->length / 2 - radius / 2) : 0;
        float hit = camera_hit(&stage->camera, screen, stepped(centre, figure->facing, along), radius);
        if (hit >= 0) return hit;
    }
    return -1;
}

const Figure *stage_figure_at(const Stage *stage, vec2s screen) {
    const Figure *nearest = NULL;
    float least = FLT_MAX;
    FOR_EACH(const Figure, figure, stage->figures) {
        float distance = distance_to(stage, figure, screen);
        if (distance < 0 || distance >= least) continue;
        least = distance;
        nearest = figure;
    }
    return nearest;
}

bool stage_ground_at(const Stage *stage, vec2s screen, vec3s *point) {
    Piece piece;
    return piece_under(stage, screen, &piece, point) ||
           scenery_ground_at(stage->scenery, &stage->camera, screen, point);
}

bool stage_is_built_on(const Stage *stage, vec3s point) {
    return scenery_is_built_on(stage->scenery, point);
}

void stage_follow(Stage *stage, const Figure *figure) {
    stage->followed = figure ? (Subject){figure->agent, figure->vehicle} : (Subject){0};
    if (!figure) return;
    stage->camera.wanted.target = raised(figure->at, figure->height / 2);
    stage->camera.wanted.distance = fminf(stage->camera.wanted.distance, 30 + 6 * figure->length);
}

static void send_selected(Stage *stage, vec2s screen) {
    vec3s goal;
    if (!stage_figure(stage, stage->selected)) {
        stage_say(stage, "Click a character first, then right-click to send it");
        return;
    }
    if (!stage_ground_at(stage, screen, &goal)) {
        stage_say(stage, "There is no ground there to send it to");
    } else if (stage->selected.vehicle.id) {
        errand_send_vehicle(stage, stage->selected.vehicle, goal);
    } else {
        errand_send(stage, stage->selected.agent, goal);
    }
}

void stage_input(Stage *stage, Input *input, float seconds) {
    if (stage->page->input && (!stage->paused || stage->page->takes_input_while_paused) &&
        stage_outcome(stage) == OUTCOME_NONE)
        stage->page->input(stage, input);
    if (input_take_click(input, MOUSE_LEFT)) {
        const Figure *figure = stage_figure_at(stage, input->mouse);
        stage->selected = figure ? (Subject){figure->agent, figure->vehicle} : (Subject){0};
    }
    if (stage->figures.count && input_take_click(input, MOUSE_RIGHT)) send_selected(stage, input->mouse);
    bool goes_home = input_take_key(input, KEY_HOME);
    if (goes_home) stage->camera.wanted = stage->home;
    Panning panning = stage->steers ? PAN_BY_DRAGS : PAN_BY_DRAGS_AND_ARROWS;
    bool pans = camera_control(&stage->camera, input, seconds, stage->holds_camera ? PAN_NEVER : panning);
    if ((pans || goes_home) && !stage->steers) stage->followed = (Subject){0};
}

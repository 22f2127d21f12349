#include "games/kit/marks.h"

#include "games/kit/agents.h"

#define HEADROOM 1.75f // times its height: above the hat of a figure that is drawn larger than life
#define CONE_RAYS 40
#define HEAD_SHARE 0.9f // of a body's height: where it sees from, and is seen

static void draw_cone(Stage *stage, Draw *draw, const Figure *observer, float range, float head_height, Colour colour) {
    float fov = (float)def_of(stage, observer->agent).sight_fov;
    nfk_vec3 eyes = stage_world_point(stage, raised(observer->at, HEAD_SHARE * observer->height));
    Place place = place_facing(observer->at, observer->facing);
    vec3s rim[CONE_RAYS + 1], centre = raised(observer->at, GROUND_LIFT);
    for (int i = 0; i <= CONE_RAYS; i++) {
        vec3s far = place_point(place_yawed(place, fov * ((float)i / CONE_RAYS - 0.5f)), V3(range, head_height, 0));
        nfk_vec3 end = stage_world_point(stage, far);
        nfk_query_sight(stage->own, eyes, end, &end);
        rim[i] = V3((float)end.x, centre.y, (float)end.z);
        draw_line(draw, i ? rim[i - 1] : centre, rim[i], 1.5f, faded(colour, 0.8f));
    }
    draw_line(draw, rim[CONE_RAYS], centre, 1.5f, faded(colour, 0.8f));
    draw_fan(draw, centre, rim, CONE_RAYS + 1, faded(colour, 0.5f), faded(colour, 0.2f));
}

// Those who would only run away are no danger.
static bool keeps_watch(const Stage *stage, nfk_agent agent) {
    return def_of(stage, agent).sight_range > 0 && !is_in_state(stage, agent, "wander") &&
           !is_in_state(stage, agent, "flee");
}

void draw_sight_cones(Stage *stage, Draw *draw, nfk_agent target, float visibility) {
    Group enemies = enemies_of(stage, target);
    float head_height = HEAD_SHARE * (float)def_of(stage, target).height;
    for (uint32_t i = 0; i < enemies.count; i++) {
        const Figure *figure = figure_of(stage, enemies.agents[i]);
        if (!figure || !keeps_watch(stage, figure->agent)) continue;
        float range = visibility * (float)def_of(stage, figure->agent).sight_range;
        if (draw_detail(draw, figure->at, range) == 0) continue;
        float awareness = (float)sighting_of(stage, figure->agent, target).awareness;
        draw_cone(stage, draw, figure, range, head_height, blended(0xffdf5effU, 0xff3b30ffU, awareness));
    }
}

void draw_footsteps(const Stage *stage, Draw *draw, const Hero *hero) {
    const Figure *figure = figure_of(stage, hero->agent);
    if (!figure || figure->speed < 0.5f || hero_sneaks(hero)) return;
    float age = fmodf(1.4f * (float)stage->time, 1), range = (float)def_of(stage, hero->agent).footstep_range;
    draw_ring(draw, raised(figure->at, GROUND_LIFT), range * sqrtf(age) + 0.1f, 0.1f, 1,
              faded(WHITE, 0.6f * (1 - age)));
}

static bool above_head(const Stage *stage, const Figure *figure, vec2s *screen) {
    return figure && camera_project(&stage->camera, raised(figure->at, HEADROOM * figure->height), screen);
}

void show_hero_pointer(const Stage *stage, Ui *ui, const Hero *hero) {
    const Figure *figure = figure_of(stage, hero->agent);
    vec2s at;
    if (!above_head(stage, figure, &at) || figure->fallen > 0) return;
    ui_polygon(ui, (vec2s[]){V2(at.x, at.y - 7), V2(at.x - 10, at.y - 21.5f), V2(at.x + 10, at.y - 21.5f)}, 3, INK);
    ui_polygon(ui, (vec2s[]){V2(at.x, at.y - 10), V2(at.x - 7, at.y - 20), V2(at.x + 7, at.y - 20)}, 3, WHITE);
}

void show_awareness(const Stage *stage, Ui *ui, nfk_agent target) {
    Group enemies = enemies_of(stage, target);
    for (uint32_t i = 0; i < enemies.count; i++) {
        nfk_agent enemy = enemies.agents[i];
        nfk_sighting sighting = sighting_of(stage, enemy, target);
        bool is_alarmed = keeps_watch(stage, enemy) ? sighting.spotted : is_in_state(stage, enemy, "flee");
        bool suspects = keeps_watch(stage, enemy) && sighting.awareness > 0.02;
        bool searches = is_in_state(stage, enemy, "investigate") || is_in_state(stage, enemy, "search");
        vec2s at;
        if (!(is_alarmed || suspects || searches) || !above_head(stage, figure_of(stage, enemy), &at)) continue;
        at.y -= 24;
        ui_circle(ui, at, 14, is_alarmed ? RED : INK);
        if (!is_alarmed) ui_circle(ui, at, 14 * (searches ? 1 : sqrtf((float)sighting.awareness)), ORANGE);
        Style style = {.size = 21, .colour = WHITE, .align = ALIGN_CENTRE, .heading = true};
        ui_text(ui, (Rect){at.x - 14, at.y - 14, 28, 28}, style, is_alarmed ? "!" : "?");
    }
}

void show_health_bars(const Stage *stage, Ui *ui) {
    FOR_EACH(const Figure, figure, stage->figures) {
        vec2s at;
        if (figure->health <= 0 || figure->health >= 1 || !above_head(stage, figure, &at)) continue;
        Rect bar = {at.x - 15, at.y - 6, 30, 6};
        ui_box(ui, bar, 3, faded(INK, 0.7f));
        bar = rect_inset(bar, 1);
        bar.width *= figure->health;
        ui_box(ui, bar, 2, figure->health > 0.35f ? GREEN : ORANGE);
    }
}

void show_waymark(const Stage *stage, Ui *ui, Rect area, vec3s point, Colour colour, const char *text) {
    Rect room = rect_inset(area, 64);
    room.height -= 30; // clear of the buttons
    vec2s at, middle = V2(room.x + room.width / 2, room.y + room.height / 2);
    if (camera_project(&stage->camera, point, &at) && rect_holds(area, at)) {
        ui_tag(ui, at, colour, INK, text);
        return;
    }
    // A point that is only a little way there is never behind the camera.
    vec3s target = stage->camera.shown.target;
    if (!camera_project(&stage->camera, stepped(target, heading_to(target, point), 2), &at)) return;
    vec2s way = glms_vec2_normalize(glms_vec2_sub(at, glms_vec2_scale(stage->camera.size, 0.5f)));
    float reach = fminf(room.width / 2 / (fabsf(way.x) + 1e-6f), room.height / 2 / (fabsf(way.y) + 1e-6f));
    at = V2(middle.x + way.x * reach, middle.y + way.y * reach);
    vec2s base = V2(at.x + way.x * 38, at.y + way.y * 22);
    const vec2s arrow[] = {V2(base.x + way.x * 16, base.y + way.y * 16), V2(base.x - way.y * 9, base.y + way.x * 9),
                           V2(base.x + way.y * 9, base.y - way.x * 9)};
    ui_polygon(ui, arrow, 3, colour);
    ui_tag(ui, V2(at.x, at.y + 12), colour, INK, text);
}

void follow_within_level(Stage *stage, nfk_agent agent, vec2s margin) {
    const Figure *figure = figure_of(stage, agent);
    if (!figure) return;
    Bounds level = stage->bounds;
    // Close up, the figure would leave the view.
    margin = glms_vec2_scale(margin, fminf(stage->camera.wanted.distance / 36, 1));
    vec3s lead = V3(glm_clamp(figure->at.x, level.low.x + margin.x, level.high.x - margin.x) - figure->at.x, 0,
                    glm_clamp(figure->at.z, level.low.z + margin.y, level.high.z - margin.y) - figure->at.z);
    // The margins are across and along the view, so a camera that has turned must lead by no more than they allow.
    vec3s ahead = camera_way(&stage->camera, V2(0, 1)), right = right_hand(ahead);
    vec3s target = stepped(figure->at, right, glm_clamp(glms_vec3_dot(lead, right), -margin.x, margin.x));
    target = stepped(target, ahead, glm_clamp(glms_vec3_dot(lead, ahead), -margin.y, margin.y));
    stage->camera.wanted.target = V3(target.x, 0, target.z);
    stage->holds_camera = true;
}

// Guardian as a page: the village and the abbey at dusk, from over the demon's shoulder.
#include "abbey.h"
#include "games/games.h"
#include "games/kit/agents.h"
#include "games/kit/hud.h"
#include "games/kit/marks.h"
#include "models/costume.h"
#include "models/figures.h"
#include "rules.h"

#define FIGURE_SCALE 1.35f
#define NOISE_SECONDS 0.9 // for which its ring spreads
#define FLINCH_SECONDS 0.4

static void aim_camera(Stage *stage, float seconds) {
    (void)seconds;
    float aspect = stage->camera.size.x / stage->camera.size.y;
    if (!stage->is_backdrop) follow_within_level(stage, ((Hunt *)stage->state)->demon.agent, V2(9 * aspect, 7));
}

static void open_page(Stage *stage) {
    hunt_begin(stage);
    camera_jump(&stage->camera,
                stage->is_backdrop ? (View){V3(46, 0, 22), 0.3f, 0.7f, 52} : (View){V3(16, 0, 41), 0, 0.98f, 42});
}

static void take_input(Stage *stage, Input *input) {
    Hunt *hunt = stage->state;
    vec3s point;
    if (camera_ground(&stage->camera, input->mouse, 0, &point) && hero_takes_right_click(&hunt->demon, stage, input))
        hunt_throw(stage, point);
    hero_listen(&hunt->demon, stage, input, true);
}

// From 1 at that time, down to 0.
static float fading(const Stage *stage, double time, double seconds) {
    double age = nfk_world_time(stage->world) - time;
    return time > 0 && age >= 0 ? (float)fmax(1 - age / seconds, 0) : 0;
}

static bool draw_figure(Stage *stage, Draw *draw, const Figure *figure) {
    const Hunt *hunt = stage->state;
    Figure larger = *figure;
    larger.height *= FIGURE_SCALE;
    Posture posture = posture_of(&larger, BLUE);
    const Costume *costume = &sentry;
    if (figure->agent.id == hunt->demon.agent.id) {
        costume = &demon;
        posture.colour = blended(RED, WHITE, fading(stage, hunt->hurt_time, FLINCH_SECONDS) * (1 - figure->fallen));
        posture.crouch = hunt->demon.crouch;
        posture.reach += fmaxf(fading(stage, hunt->clawed_time, 0.25), fading(stage, hunt->stone.time, 0.3));
    } else if (figure->agent.id == hunt->monk.id) {
        costume = &monk;
    } else if (is_named(stage, figure->agent, "guardian")) {
        costume = &guardian;
        posture.colour = 0x5b4bc4ffU;
        if (figure->winding_up) draw_glow(draw, raised(figure->at, 2.6f), 1.4f, ORANGE);
    } else if (def_of(stage, figure->agent).weapon_range == 0) {
        larger.team = 0; // so that each has clothes of its own
        draw_character(draw, &larger);
        return true;
    }
    if (is_in_state(stage, figure->agent, "flee")) posture.cheer = 0.8f;
    draw_costume(draw, costume, posture);
    return true;
}

static void pebble(Mesh *mesh) {
    mesh_sphere(mesh, V3(0, 0, 0), V3(0.26f, 0.2f, 0.22f), 5, DARK_STONE);
}

static void draw_stone(const Stage *stage, Draw *draw, const Stone *stone) {
    if (stone->time == 0) return;
    float flown = glm_clamp_zo((float)((stage->time - stone->time) / STONE_FLIGHT));
    vec3s at = glms_vec3_lerp(raised(stone->from, 2), raised(stone->to, 0.15f), flown);
    draw_model(draw, pebble, place_pitched(place_at(raised(at, 16 * flown * (1 - flown))), 9 * flown), WHITE);
    float age = (float)((stage->time - stone->time - STONE_FLIGHT) / NOISE_SECONDS);
    if (age < 0) draw_ring(draw, raised(stone->to, GROUND_LIFT), 0.6f, 0.1f, 1, WHITE);
    if (age < 0 || age > 1) return;
    draw_burst(draw, at, 1.2f, age, 2, SAND);
    for (int i = 1; i <= 2; i++) {
        draw_ring(draw, raised(stone->to, GROUND_LIFT), 0.2f + STONE_NOISE * sqrtf(age) / (float)i, 0.18f, 1,
                  faded(WHITE, 1 - age));
    }
}

static void draw_page(Stage *stage, Draw *draw) {
    const Hunt *hunt = stage->state;
    draw_abbey(draw, (float)stage->time);
    draw_sight_cones(stage, draw, hunt->demon.agent, hero_visibility(&hunt->demon));
    if (!stage->is_backdrop) draw_footsteps(stage, draw, &hunt->demon);
    hero_draw_marks(&hunt->demon, stage, draw, WHITE);
    draw_stone(stage, draw, &hunt->stone);
    gunfire_draw(&hunt->gunfire, stage, draw);
}

static void show_hud(Stage *stage, Ui *ui, Rect area) {
    Hunt *hunt = stage->state;
    const Figure *player = figure_of(stage, hunt->demon.agent), *prey = figure_of(stage, hunt->monk);
    if (!player || !prey) return;
    float flinch = fading(stage, hunt->hurt_time, FLINCH_SECONDS);
    Rect window = ui_window(ui);
    if (flinch > 0) ui_gradient(ui, cut_bottom(&window, 200), faded(RED, 0), faded(RED, 0.6f * flinch));
    show_health_bars(stage, ui);
    show_hero_pointer(stage, ui, &hunt->demon);
    show_awareness(stage, ui, hunt->demon.agent);
    show_waymark(stage, ui, area, raised(prey->at, 3.8f), GOLD, "Monk");

    Rect card = hud_card(ui, area, 200, 2 * HUD_ROW, 0, 0);
    hud_gauge(ui, hud_row(&card), "Health", player->health, RED);
    hud_gauge(ui, hud_row(&card), "Stone", hunt_stone_readiness(stage), STEEL);

    enum { SNEAK, THROW, CLAW };
    ButtonLook look = stage->paused || player->health == 0 ? BUTTON_DISABLED : BUTTON_PLAIN;
    const Choice choices[] = {{"Sneak", 'C', hero_sneaks(&hunt->demon) ? BUTTON_LIT : BUTTON_PLAIN},
                              {"Throw ahead", 'F', look},
                              {"Claw", ' ', look}};
    switch (hud_choices(ui, area, choices, COUNT_OF(choices))) {
    case SNEAK: hunt->demon.locked_sneak = !hunt->demon.locked_sneak; break;
    case THROW: hunt_throw(stage, stepped(player->at, player->facing, STONE_RANGE)); break;
    case CLAW: hunt->wants_to_claw = true; break;
    default: break;
    }
}

static void report(const Stage *stage, Report *report) {
    const Hunt *hunt = stage->state;
    hero_report(&hunt->demon, stage, report, V3(1, 0, 0));
    report_value(report, "stone landed", "%d", hunt->stone.has_landed);
}

const Page guardian_page = {
    .name = "guardian",
    .title = "Guardian",
    .blurb = "You are the demon. Reach the monk, past his guardian.",
    .rules = "You are the demon. Reach the monk in his abbey, and your claws will do the rest. Sentries hold the "
             "gates, a warden comes at their call, and the monk's guardian throws fireballs: three will end you.\n\n"
             "Keep out of the cones, which walls cut off. Running is loud. Sneaking is silent, and they must be nearer "
             "to see you. It also hides you behind the well and the herb beds.\n\n"
             "Throw a stone, and guards go to look where it fell. Fireballs fly straight, so step aside. They say that "
             "the north wall has a breach.",
    .keys = {{"W A S D", "Run"}, {"Click", "Run there"}, {"Shift", "Sneak"}, {"Right-click", "Throw a stone"}},
    .scene = "guardian",
    .scenery = {.floor = 0x62a066ffU, .outside = 0x4c8a5affU, .wall = ABBEY_STONE, .build_wall = build_abbey_wall},
    .state_size = sizeof(Hunt),
    .open = open_page,
    .close = hero_close,
    .input = take_input,
    .before_step = hunt_before_step,
    .after_step = hunt_after_step,
    .frame = aim_camera,
    .draw = draw_page,
    .draw_figure = draw_figure,
    .hud = show_hud,
    .outcome = hunt_outcome,
    .report = report,
};

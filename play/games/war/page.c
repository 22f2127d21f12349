// Cardboard War as a page: the soldiers, the zones with their flags, and the player's gun.
#include "page.h"

#include "games/games.h"
#include "games/kit/agents.h"

#define FIGURE_SCALE 1.4f
#define AIM_ASSIST 45.0f // points from the mouse, within which an enemy draws the shot

static void open_page(Stage *stage) {
    war_begin(stage);
    camera_jump(&stage->camera, (View){V3(0, 0, -0.5f), 0, 0.85f, WATCHING_DISTANCE});
}

// From the game's state, so that it is right after a rewind too.
static void aim_camera(Stage *stage, float seconds) {
    (void)seconds;
    nfk_agent soldier = ((const War *)stage->state)->soldier.agent;
    if (soldier.id || stage->steers) stage->followed = (Subject){.agent = soldier};
    stage->steers = stage->holds_camera = stage->takes_drags = soldier.id != 0;
    stage->hides_keys = !soldier.id;
}

static void aim_with_mouse(War *war, const Stage *stage, vec2s mouse) {
    war->has_sights = camera_ground(&stage->camera, mouse, 1, &war->sights);
    war->sights.y = 0;
    float least = AIM_ASSIST;
    FOR_EACH(const Figure, figure, stage->figures) {
        vec2s at;
        if (figure->team == war->side || figure->health == 0 ||
            !camera_project(&stage->camera, raised(figure->at, 1), &at))
            continue;
        if (glms_vec2_distance(at, mouse) > least) continue;
        least = glms_vec2_distance(at, mouse);
        war->sights = feet_of(stage, figure->agent);
    }
}

// The left button is the trigger, so it neither selects nor orbits.
static void take_input(Stage *stage, Input *input) {
    War *war = stage->state;
    if (!war->soldier.agent.id) return;
    hero_listen(&war->soldier, stage, input, false);
    ButtonState *button = &input->buttons[MOUSE_LEFT];
    if (!input->over_ui && (button->down || button->pressed || button->clicked)) {
        war->pulls_trigger = true;
        aim_with_mouse(war, stage, input->mouse);
        *button = (ButtonState){.down = button->down};
    } else if (input_take_key(input, ' ') || input->held[' ']) {
        war->pulls_trigger = true;
        war->has_sights = false;
    }
}

const Costume *costume_of(const Stage *stage, nfk_agent soldier) {
    nfk_agent_def def = def_of(stage, soldier);
    if (!def.captures) return &golem;
    if (def.projectile_speed > 0) return &rocketeer;
    return def.weapon_spread > 0 ? &rifleman : &marksman;
}

static bool draw_figure(Stage *stage, Draw *draw, const Figure *figure) {
    Posture posture = posture_of(figure, team_colour(figure->team));
    posture.place = place_scaled(posture.place, FIGURE_SCALE);
    draw_costume(draw, costume_of(stage, figure->agent), posture);
    if (figure->fallen == 0)
        draw_disc(draw, raised(figure->at, GROUND_LIFT), 0.3f + 0.7f * figure->width, faded(posture.colour, 0.45f));
    if (figure->fallen > 0 && figure->fallen < 1)
        draw_burst(draw, raised(figure->at, 1.2f), 2, figure->fallen, figure->seed, CARDBOARD);
    return true;
}

static void flagpole(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0, 0), V3(0, 6, 0), 0.1f, 0.07f, 5, CREAM);
    mesh_sphere(mesh, V3(0, 6.1f, 0), V3(0.2f, 0.2f, 0.2f), 5, GOLD);
}

static void flag_panel(Mesh *mesh) {
    mesh_box(mesh, V3(0.4f, -0.7f, 0), V3(0.84f, 1.4f, 0.08f), TINT);
}

// While a zone is being taken, the old flag comes down and the new one goes up.
static void draw_flag(Draw *draw, const nfk_zone_info *zone, vec3s at, float time) {
    float progress = zone->taker ? (float)zone->progress : 0;
    Place cloth = place_at(raised(at, 1.6f + 4.2f * fabsf(1 - 2 * progress)));
    uint32_t team = progress > 0.5f ? zone->taker : zone->team;
    draw_model(draw, flagpole, place_at(at), WHITE);
    for (int i = 0; i < 3; i++) {
        cloth = place_yawed(cloth, 0.45f * sinf(4 * time - 1.6f * (float)i + at.x));
        draw_model(draw, flag_panel, cloth, team ? team_colour(team) : WHITE);
        cloth = place_moved(cloth, V3(0.8f, 0, 0));
    }
}

static void draw_zones(Stage *stage, Draw *draw) {
    nfk_zone_info zones[MOST_ZONES];
    uint32_t count = nfk_zone_list(stage->world, zones, MOST_ZONES, sizeof *zones);
    for (const nfk_zone_info *zone = zones; zone < zones + count && zone < zones + MOST_ZONES; zone++) {
        vec3s at = stage_point(stage, zone->position), centre = raised(at, GROUND_LIFT);
        float radius = (float)zone->radius;
        Colour colour = zone->team ? team_colour(zone->team) : WHITE;
        draw_disc(draw, centre, radius, faded(colour, 0.3f));
        draw_ring(draw, centre, radius, 0.35f, 1, zone->contested ? GOLD : colour);
        if (zone->taker) draw_ring(draw, centre, radius - 0.5f, 0.7f, (float)zone->progress, team_colour(zone->taker));
        draw_flag(draw, zone, at, (float)stage->time);
    }
}

static void draw_page(Stage *stage, Draw *draw) {
    const War *war = stage->state;
    draw_stationery(draw);
    draw_zones(stage, draw);
    gunfire_draw(&war->gunfire, stage, draw);
    if (!war->soldier.agent.id) return;
    hero_draw_marks(&war->soldier, stage, draw, WHITE);
    const Figure *target =
        vitals_of(stage, war->soldier.agent).alive ? figure_of(stage, war_nearest_target(stage)) : NULL;
    if (target) draw_ring(draw, raised(target->at, GROUND_LIFT), target->width / 2 + 0.6f, 0.15f, 1, GOLD);
}

static void report(const Stage *stage, Report *report) {
    const War *war = stage->state;
    hero_report(&war->soldier, stage, report, V3(0, 0, -1));
    report_value(report, "playing", "%d", war->soldier.agent.id != 0);
    report_value(report, "fired", "%d", war->fired_time > 0);
}

const Page war_page = {
    .name = "war",
    .title = "Cardboard War",
    .blurb = "Box soldiers fight for three flags. Join in, or watch.",
    .rules = "Red and Blue fight for the mill, the market and the forge. A team that is alone in a zone takes it in "
             "five seconds, and scores a point a second for each that it holds. The first to 200 wins.\n\n"
             "Watch, or join in as one of Red's riflemen. Click any other soldier first to play that one instead.\n\n"
             "Rifles cannot hurt the big golems: rockets and other golems can. Rockets burst, so keep apart. "
             "Duck behind low parcels, as the marksmen do. The fallen return to their base.",
    .keys = {{"W A S D", "Move"},
             {"Right-click", "Walk there"},
             {"Click", "Fire"},
             {"Space", "Fire at nearest"},
             {"Shift", "Duck"}},
    .scene = "capture",
    .scenery = {.floor = 0x86b873ffU, .outside = 0x7d5a44ffU, .bare = true, .build_wall = build_cardboard_wall},
    .state_size = sizeof(War),
    .open = open_page,
    .close = hero_close,
    .input = take_input,
    .before_step = war_before_step,
    .after_step = war_after_step,
    .frame = aim_camera,
    .draw = draw_page,
    .draw_figure = draw_figure,
    .hud = war_hud,
    .outcome = war_outcome,
    .report = report,
};

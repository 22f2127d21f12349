// Patrol as a page: the fort from above, its goblins and their cones, and the thief's loot.
#include "fort.h"
#include "games/games.h"
#include "games/kit/agents.h"
#include "games/kit/hud.h"
#include "games/kit/marks.h"
#include "models/costume.h"
#include "models/figures.h"
#include "rules.h"

#define FIGURE_SCALE 1.5f // larger than life, to read from so high up
#define TAKEN_SECONDS 0.7

static void aim_camera(Stage *stage, float seconds) {
    (void)seconds;
    float aspect = stage->camera.size.x / stage->camera.size.y;
    if (!stage->is_backdrop) follow_within_level(stage, ((Patrol *)stage->state)->thief.agent, V2(10 * aspect, 8));
}

static void open_page(Stage *stage) {
    patrol_begin(stage);
    if (!stage->is_backdrop) camera_jump(&stage->camera, (View){V3(17, 0, 26), 0, 1.12f, 40});
}

static void take_input(Stage *stage, Input *input) {
    hero_listen(&((Patrol *)stage->state)->thief, stage, input, true);
}

static bool draw_figure(Stage *stage, Draw *draw, const Figure *figure) {
    static const Colour tunics[] = {WOOD, TERRACOTTA, VIOLET};
    const Patrol *patrol = stage->state;
    bool is_thief = figure->agent.id == patrol->thief.agent.id;
    Posture posture = posture_of(figure, is_thief ? BLUE : PICK(tunics, figure->seed));
    posture.place = place_scaled(posture.place, is_thief ? 1.25f : FIGURE_SCALE);
    if (is_thief) posture.crouch = patrol->thief.crouch;
    if (is_thief ? patrol->has_escaped : figure->agent.id == patrol->captor.id) posture.cheer = 1;
    draw_costume(draw, is_thief ? &thief : &goblin, posture);
    return true;
}

static void coin(Mesh *mesh) {
    mesh_cylinder(mesh, V3(-0.06f, 0, 0), V3(0.06f, 0, 0), 0.45f, 0.45f, 10, GLOWING(0xe8a21fffU));
    mesh_cylinder(mesh, V3(-0.08f, 0, 0), V3(0.08f, 0, 0), 0.33f, 0.33f, 10, GLOWING(0xffdb5cffU));
}

static void key(Mesh *mesh) {
    mesh_cylinder(mesh, V3(-0.5f, -0.07f, 0), V3(-0.5f, 0.07f, 0), 0.36f, 0.36f, 8, GLOWING(GOLD));
    mesh_cylinder(mesh, V3(-0.5f, -0.08f, 0), V3(-0.5f, 0.08f, 0), 0.17f, 0.17f, 8, DARK_WOOD);
    mesh_box(mesh, V3(0.3f, 0, 0), V3(1.1f, 0.14f, 0.16f), GLOWING(GOLD));
    mesh_box(mesh, V3(0.76f, 0, 0.2f), V3(0.16f, 0.14f, 0.3f), GLOWING(GOLD));
    mesh_box(mesh, V3(0.46f, 0, 0.18f), V3(0.16f, 0.14f, 0.24f), GLOWING(GOLD));
}

// It hovers and spins until it is taken, and then goes up in sparks.
static void draw_prize(const Stage *stage, Draw *draw, Model *model, vec3s at, double taken) {
    float time = (float)stage->time, age = (float)((stage->time - taken) / TAKEN_SECONDS);
    if (taken == 0 || age < 0) {
        draw_model(draw, model, place_yawed(place_at(raised(at, 0.15f * sinf(3 * time))), 2 * time), WHITE);
        draw_glow(draw, at, 1.2f, faded(GOLD, 0.35f));
    } else if (age < 1) {
        draw_burst(draw, at, 2, age, 1, GOLD);
    }
}

// Dots along the next few metres of each goblin's route.
static void draw_ways_ahead(const Stage *stage, Draw *draw, nfk_agent player) {
    enum { DOTS = 9, CORNERS = 4 };
    Group goblins = enemies_of(stage, player);
    for (uint32_t i = 0; i < goblins.count; i++) {
        nfk_vec3 corners[CORNERS];
        uint32_t count = 0;
        nfk_agent_get_corners(stage->world, goblins.agents[i], corners, CORNERS, &count);
        vec3s from = feet_of(stage, goblins.agents[i]);
        int dot = 0;
        for (uint32_t next = 0; next < count && next < CORNERS; next++) {
            // They are a metre apart, counted back from the corner, so that they stay put.
            vec3s to = stage_point(stage, corners[next]), back = heading_to(to, from);
            for (int left = (int)glms_vec3_distance(from, to); left >= 0 && dot < DOTS; left--, dot++) {
                draw_disc(draw, raised(stepped(to, back, (float)left), GROUND_LIFT), 0.13f,
                          faded(WHITE, 0.8f * (1 - (float)dot / DOTS)));
            }
            from = to;
        }
    }
}

static void draw_page(Stage *stage, Draw *draw) {
    const Patrol *patrol = stage->state;
    draw_sight_cones(stage, draw, patrol->thief.agent, hero_visibility(&patrol->thief));
    draw_footsteps(stage, draw, &patrol->thief);
    hero_draw_marks(&patrol->thief, stage, draw, WHITE);
    draw_prize(stage, draw, key, raised(CHEST, 2), patrol->key_time);
    for (int i = 0; i < COIN_COUNT; i++) draw_prize(stage, draw, coin, raised(COINS[i], 0.9f), patrol->coin_times[i]);
    draw_fort(draw, patrol->key_time > 0, (float)stage->time);
    draw_ways_ahead(stage, draw, patrol->thief.agent);
}

static void show_hud(Stage *stage, Ui *ui, Rect area) {
    Patrol *patrol = stage->state;
    bool has_key = patrol->key_time > 0;
    show_hero_pointer(stage, ui, &patrol->thief);
    show_awareness(stage, ui, patrol->thief.agent);
    show_waymark(stage, ui, area, raised(has_key ? EXIT : CHEST, 4), has_key ? GREEN : GOLD, has_key ? "Exit" : "Key");
    hud_banner(ui, area, has_key ? GREEN : TEXT,
               has_key ? "You have the key. Get to the exit!" : "Take the key from the keep, unseen.");

    Rect card = hud_card(ui, area, 170, 2 * HUD_ROW, 0, 0), row = hud_row(&card);
    ui_text(ui, cut_left(&row, 50), (Style){.colour = FAINT}, "Coins");
    for (int i = 0; i < COIN_COUNT; i++) {
        vec2s at = V2(row.x + 13 + 24 * (float)i, row.y + row.height / 2);
        ui_circle(ui, at, 9, i < patrol_coins(patrol) ? GOLD : faded(FAINT, 0.3f));
    }
    ui_toggle(ui, hud_row(&card), "Sneak", 'C', &patrol->thief.locked_sneak);
}

static void report(const Stage *stage, Report *report) {
    hero_report(&((const Patrol *)stage->state)->thief, stage, report, V3(1, 0, 0));
}

const Page patrol_page = {
    .name = "patrol",
    .title = "Patrol",
    .blurb = "Slip past the goblins, take their key and get out.",
    .rules = "You are a thief in a goblin fort. Take the key from the chest in the keep, and leave by the gate beyond "
             "the moat. Five coins lie about, for the daring.\n\n"
             "Each goblin keeps to a route, so watch and wait for your moment. If one sees you for long enough to be "
             "sure, or you bump into one, you are caught.\n\n"
             "Sneaking is slow, but goblins must be nearer to see you, and the watchman will not hear your steps.",
    .keys = {{"W A S D", "Walk"}, {"Click", "Walk there"}, {"Shift", "Sneak"}},
    .scene = "patrol",
    .scenery = {.floor = 0x6f8583ffU, .outside = 0x6da55affU, .wall = 0xd8c8a8ffU, .build_wall = build_fort_wall},
    .state_size = sizeof(Patrol),
    .open = open_page,
    .close = hero_close,
    .input = take_input,
    .before_step = patrol_before_step,
    .after_step = patrol_after_step,
    .frame = aim_camera,
    .draw = draw_page,
    .draw_figure = draw_figure,
    .hud = show_hud,
    .outcome = patrol_outcome,
    .report = report,
};

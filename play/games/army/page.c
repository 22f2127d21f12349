// Army as a page: the units, the selection's rings and places, and the front that is being drawn.
#include "controls.h"
#include "games/games.h"
#include "models/costume.h"

#define COSTUME_DETAIL 7.0f    // points a metre of a unit's scale, below which it is a plain block
#define LIFT (2 * GROUND_LIFT) // so that a level ring clears a ramp

static void open_page(Stage *stage) {
    army_begin(stage);
    View view = camera_view_of(&stage->camera, stage->bounds, 0, 0.95f);
    view.target.z += 6; // clear of the buttons
    view.distance *= stage->is_backdrop ? 0.6f : 0.95f;
    camera_jump(&stage->camera, view);
}

static void block(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.6f, 0), V3(0.5f, 1.2f, 0.75f), TINT);
    mesh_box(mesh, V3(0.1f, 1.45f, 0), V3(0.5f, 0.5f, 0.5f), TINT);
}

static bool draw_figure(Stage *stage, Draw *draw, const Figure *figure) {
    (void)stage;
    Posture posture = posture_of(figure, blended(team_colour(figure->team), CARDBOARD, 0.7f * figure->fallen));
    float size = figure->height / COSTUME_HEIGHT, detail = size * draw_detail(draw, figure->at, figure->height);
    if (detail >= COSTUME_DETAIL) {
        draw_costume(draw, figure->width > 2 ? &golem : figure->width > 1 ? &rocketeer : &rifleman, posture);
    } else if (detail > 0) {
        draw_model(draw, block, place_pitched(posture.place, figure->fallen * TURN / 4), posture.colour);
    }
    return true;
}

static void draw_selection(const Stage *stage, Draw *draw) {
    const Army *army = stage->state;
    for (uint32_t i = 0; i < UNITS; i++) {
        const Figure *figure = &stage->figures.items[i];
        nfk_membership membership;
        if (!army->is_selected[i] || figure->health == 0) continue;
        draw_ring(draw, raised(figure->at, LIFT), figure->width / 2 + 0.3f, 0.25f, 1, WHITE);
        nfk_agent_get_memberships(stage->world, &figure->agent, 1, &membership, sizeof membership);
        if (membership.status < NFK_MEMBER_MARCHING || membership.status == NFK_MEMBER_PLACED) continue;
        draw_disc(draw, raised(stage_point(stage, membership.place), LIFT), figure->width / 2, faded(ACCENT, 0.8f));
    }
}

static void draw_page(Stage *stage, Draw *draw) {
    const Army *army = stage->state;
    vec3s left, right;
    draw_selection(stage, draw);
    gunfire_draw(&army->gunfire, stage, draw);
    if (!army_front(stage, &left, &right)) return;
    vec3s middle = raised(glms_vec3_center(left, right), LIFT);
    draw_line(draw, raised(left, LIFT), raised(right, LIFT), 3, ACCENT);
    draw_triangle(draw, stepped(middle, heading_to(left, right), -2), stepped(middle, heading_to(left, right), 2),
                  stepped(middle, facing_of_front(left, right), 4), ACCENT);
}

static void report(const Stage *stage, Report *report) {
    nfk_agent units[UNITS];
    uint32_t count = army_selection(stage, units);
    nfk_membership membership = {0};
    nfk_group_info info = {0};
    nfk_agent_get_memberships(stage->world, units, count > 0, &membership, sizeof membership);
    if (membership.group.id) nfk_group_get_info(stage->world, membership.group, &info, sizeof info);
    report_value(report, "selection", "%u", count);
    report_value(report, "formation", "%s", nfk_formation_name(((const Army *)stage->state)->formation));
    report_value(report, "group", "%s", nfk_activity_name(info.activity));
    report_value(report, "group facing", "%.0f %.0f", fabs(info.facing.x), info.facing.z);
    report_point(report, "camp back", V3(-106, 0, -15));
    report_point(report, "camp front", V3(-74, 0, 15));
    report_point(report, "field left", V3(-74, 0, 0));
    report_point(report, "field right", V3(-52, 0, 0));
}

const Page army_page = {
    .name = "army",
    .title = "Army",
    .blurb = "March hundreds in formation over ramps and fords, and set them on each other.",
    .rules =
        "Drag a box round units of either army, and right-click to send them as one group. Drag with the right "
        "button instead to draw their front, from its left end to its right.\n\n"
        "A group narrows for a gate, a ramp or a ford, and forms up again beyond it. It takes the way that its "
        "largest unit fits: no golem gets through a postern.\n\n"
        "Units fight any enemy that they see, but break off for a new order. Charge sets both armies on each other.",
    .keys = {{"Drag", "Select"},
             {"Shift", "Add"},
             {"Right-click", "Send"},
             {"Right-drag", "Draw a front"},
             {"W A S D", "Pan"},
             {"Q E", "Turn"}},
    .takes_input_while_paused = true,
    .scene = "army",
    .scenery = {.floor = 0xb5c98aff, .wall = STONE},
    .state_size = sizeof(Army),
    .open = open_page,
    .input = army_input,
    .before_step = army_before_step,
    .after_step = army_after_step,
    .draw = draw_page,
    .draw_figure = draw_figure,
    .hud = army_hud,
    .outcome = army_outcome,
    .report = report,
};

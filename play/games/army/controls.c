#include "controls.h"

#include <string.h>

#include "games/kit/hud.h"

#define LEAST_FRONT 2 // metres; a shorter drag is a click

// Follows a button's drag, and hides that from the camera. Returns true as it ends.
static bool take_stroke(Input *input, MouseButton button, Stroke *stroke) {
    const ButtonState *state = &input->buttons[button];
    if (state->pressed) *stroke = (Stroke){!input->over_ui, input->mouse, input->mouse};
    if (!stroke->is_on) return false;
    stroke->to = input->mouse;
    stroke->is_on = state->down;
    input->motion = V2(0, 0);
    return !state->down && !state->clicked;
}

static Rect rect_of(Stroke stroke) {
    return (Rect){fminf(stroke.from.x, stroke.to.x), fminf(stroke.from.y, stroke.to.y),
                  fabsf(stroke.to.x - stroke.from.x), fabsf(stroke.to.y - stroke.from.y)};
}

static bool is_in_box(const Stage *stage, const Figure *figure, Rect box) {
    vec2s at;
    return figure->health > 0 && camera_project(&stage->camera, raised(figure->at, figure->height / 2), &at) &&
           rect_holds(box, at);
}

// A selection is of one army: the one that has more units in it.
static void keep_one_army(Stage *stage) {
    Army *army = stage->state;
    int lead = 0;
    for (uint32_t i = 0; i < UNITS; i++) lead += army->is_selected[i] * (stage->figures.items[i].team == 1 ? 1 : -1);
    for (uint32_t i = 0; i < UNITS; i++) army->is_selected[i] &= stage->figures.items[i].team == (lead >= 0 ? 1U : 2U);
}

// A unit that is clicked is also inspected, so the click is left for the stage.
static void select_units(Stage *stage, Input *input) {
    Army *army = stage->state;
    bool is_box = take_stroke(input, MOUSE_LEFT, &army->box);
    if (!is_box && (input->over_ui || !input->buttons[MOUSE_LEFT].clicked)) return;
    const Figure *clicked = is_box ? NULL : stage_figure_at(stage, input->mouse);
    if (!input->held[KEY_SHIFT]) memset(army->is_selected, 0, sizeof army->is_selected);
    for (uint32_t i = 0; i < UNITS; i++) {
        const Figure *figure = &stage->figures.items[i];
        army->is_selected[i] |= is_box ? is_in_box(stage, figure, rect_of(army->box)) : figure == clicked;
    }
    keep_one_army(stage);
    stage->selected = (Subject){0};
}

static bool find_front(const Stage *stage, Stroke stroke, vec3s *left, vec3s *right) {
    return stage_ground_at(stage, stroke.from, left) && stage_ground_at(stage, stroke.to, right) &&
           glms_vec3_distance(*left, *right) >= LEAST_FRONT;
}

bool army_front(const Stage *stage, vec3s *left, vec3s *right) {
    const Army *army = stage->state;
    return army->front.is_on && find_front(stage, army->front, left, right);
}

static void send_units(Stage *stage, Input *input) {
    Army *army = stage->state;
    nfk_agent units[UNITS];
    vec3s left, right, goal;
    bool is_drag = take_stroke(input, MOUSE_RIGHT, &army->front);
    if (!is_drag && !input_take_click(input, MOUSE_RIGHT)) return;
    if (army_selection(stage, units) == 0) {
        stage_say(stage, "Drag a box round some units first");
    } else if (is_drag && find_front(stage, army->front, &left, &right)) {
        if (stage_ground_at(stage, glms_vec2_lerp(army->front.from, army->front.to, 0.5f), &goal))
            army_send(stage, goal, facing_of_front(left, right), glms_vec3_distance(left, right));
    } else if (stage_ground_at(stage, input->mouse, &goal)) {
        army_send(stage, goal, V3(0, 0, 0), 0);
    }
}

void army_input(Stage *stage, Input *input) {
    select_units(stage, input);
    send_units(stage, input);
}

static void show_armies(Stage *stage, Ui *ui, Rect area) {
    Rect card = hud_card(ui, area, 480, HUD_ROW, 0.5f, 0), row = hud_row(&card);
    for (uint32_t team = 1; team <= 2; team++) {
        Rect side = team == 1 ? cut_left(&row, 120) : cut_right(&row, 120);
        uint32_t strength = army_strength(stage, team);
        ui_bar(ui, cut_bottom(&side, 9), (float)strength / (COMPANIES * COMPANY_SIZE), team_colour(team));
        ui_text(ui, side, (Style){.size = 22, .colour = shaded(team_colour(team), 1.2f), .heading = true}, "%u",
                strength);
    }
    row = rect_within(row, row.width - 2 * UI_GAP, row.height, 0.5f, 0);
    if (ui_button(ui, cut_left(&row, 94), "Halt", 'X', BUTTON_PLAIN)) army_halt(stage);
    if (ui_button(ui, cut_right(&row, 118), "Charge", 'G', BUTTON_PLAIN)) army_charge(stage);
}

static void show_box(Ui *ui, Rect box) {
    const vec2s corners[] = {V2(box.x, box.y), V2(box.x + box.width, box.y), V2(box.x + box.width, box.y + box.height),
                             V2(box.x, box.y + box.height)};
    ui_box(ui, box, 0, faded(WHITE, 0.15f));
    for (int i = 0; i < 4; i++) ui_line(ui, corners[i], corners[(i + 1) % 4], 1.5f, WHITE);
}

static void show_formations(Stage *stage, Ui *ui, Rect area) {
    const Army *army = stage->state;
    Choice choices[] = {{"Box", .key = 'B'},    {"Line", .key = 'L'},
                        {"Column", .key = 'C'}, {"Wedge", .key = 'V'},
                        {"Loose", .key = 'O'},  {"Together", 'M', army->runs_freely ? BUTTON_PLAIN : BUTTON_LIT}};
    choices[army->formation].look = BUTTON_LIT;
    int chosen = hud_choices(ui, area, choices, COUNT_OF(choices));
    if (chosen < 0) return;
    if (chosen > NFK_FORMATION_LOOSE) {
        army_switch_pace(stage);
    } else {
        army_reform(stage, (uint32_t)chosen);
    }
}

void army_hud(Stage *stage, Ui *ui, Rect area) {
    const Army *army = stage->state;
    if (army->box.is_on && rect_of(army->box).width > 0) show_box(ui, rect_of(army->box));
    show_armies(stage, ui, area);
    show_formations(stage, ui, area);
}

// The panels of Priests and Devils: its moves, its count, what it has to say, and its settings.
#include <stdio.h>

#include "games/kit/hud.h"
#include "page.h"

const double TIME_LIMITS[5] = {300, 120, 60, 15, 0};

static void describe_hint(const Ferry *ferry, char *text, size_t size) {
    Party crew = ferry->advice;
    char priests[32] = "", devils[32] = "";
    if (crew.priests) (void)snprintf(priests, sizeof priests, "%d priest%s", crew.priests, plural(crew.priests));
    if (crew.devils) (void)snprintf(devils, sizeof devils, "%d devil%s", crew.devils, plural(crew.devils));
    (void)snprintf(text, size, "Take %s%s%s %s. %d crossing%s to go.", priests,
                   crew.priests && crew.devils ? " and " : "", devils, ferry->boat == BANK_NEAR ? "over" : "back",
                   ferry->remaining, plural(ferry->remaining));
}

static void show_remark(const Ferry *ferry, Ui *ui, Rect area) {
    static const char *const remarks[] = {
        [REMARK_WRONG_BANK] = "Only those on the boat's side of the river can board.",
        [REMARK_BOAT_FULL] = "The boat is full.",
        [REMARK_BOAT_EMPTY] = "The boat needs someone aboard to row it.",
        [REMARK_NOTHING_TO_UNDO] = "There is no crossing to undo.",
        [REMARK_NO_SOLUTION] = "With these numbers, nobody can win. Try a larger boat.",
    };
    char hint[128];
    if (ferry->remark == REMARK_HINT) {
        describe_hint(ferry, hint, sizeof hint);
        hud_banner(ui, area, GOLD, hint);
    } else if (ferry->remark != REMARK_NONE) {
        hud_banner(ui, area, ORANGE, remarks[ferry->remark]);
    } else if (ferry->crossings == 0 && !ferry->is_crossing && ferry->ending == FERRY_PLAYING) {
        hud_banner(ui, area, TEXT, "Click a character to board, then the boat to cross.");
    }
}

static void show_moves(Ferry *ferry, Ui *ui, Rect area, bool is_paused) {
    bool is_busy = is_paused || ferry->is_crossing, is_over = ferry->ending != FERRY_PLAYING;
    ButtonLook look = is_busy || is_over ? BUTTON_DISABLED : BUTTON_PLAIN;
    ButtonLook solver_look = ferry->is_solving ? BUTTON_LIT : BUTTON_PLAIN;
    bool can_undo = !is_busy && (!is_over || ferry->ending == FERRY_OUTNUMBERED);
    enum { PRIEST, DEVIL, LAND, CROSS, UNDO, HINT, SOLVE };
    const Choice choices[] = {
        {"Priest", 'F', look},
        {"Devil", 'D', look},
        {"Land", 'L', look},
        {"Cross", ' ', look},
        {"Undo", 'U', can_undo ? BUTTON_PLAIN : BUTTON_DISABLED},
        {"Hint", 'N', look},
        {"Solve it for me", 'S', is_paused || is_over ? BUTTON_DISABLED : solver_look},
    };
    switch (hud_choices(ui, area, choices, COUNT_OF(choices))) {
    case PRIEST: ferry_board_one(ferry, false); break;
    case DEVIL: ferry_board_one(ferry, true); break;
    case LAND: ferry_land_all(ferry); break;
    case CROSS: ferry_click_boat(ferry); break;
    case UNDO: ferry_undo(ferry); break;
    case HINT: ferry_hint(ferry); break;
    case SOLVE: ferry_toggle_solver(ferry); break;
    default: break;
    }
}

// Returns whether one changed. There are never more devils than priests, which would be lost at the start.
static bool show_settings(PriestsSettings *settings, Ui *ui, Rect card) {
    Party *everyone = &settings->puzzle.everyone;
    bool changed = ui_stepper(ui, hud_row(&card), "Priests", &everyone->priests, 1, FERRY_MOST);
    if (everyone->devils > everyone->priests) everyone->devils = everyone->priests;
    changed |= ui_stepper(ui, hud_row(&card), "Devils", &everyone->devils, 0, everyone->priests);
    changed |= ui_stepper(ui, hud_row(&card), "Seats", &settings->puzzle.seats, 1, FERRY_MOST);

    Rect row = hud_row(&card);
    int seconds = (int)TIME_LIMITS[settings->limit];
    Rect value = cut_right(&row, 52);
    if (seconds) ui_text(ui, value, (Style){.align = ALIGN_RIGHT}, "%d:%02d", seconds / 60, seconds % 60);
    if (!seconds) ui_text(ui, value, (Style){.align = ALIGN_RIGHT}, "Off");
    if (!ui_button(ui, row, "Time limit", 'I', BUTTON_PLAIN)) return changed;
    settings->limit = (settings->limit + 1) % (int)COUNT_OF(TIME_LIMITS);
    return true;
}

void priests_hud(Stage *stage, Ui *ui, Rect area) {
    Ferry *ferry = &((PriestsGame *)stage->state)->ferry;
    PriestsSettings *settings = stage->settings;
    show_moves(ferry, ui, area, stage->paused);
    show_remark(ferry, ui, area);

    Rect card = hud_card(ui, area, 200, 2 * HUD_ROW + (settings->is_open ? 4 * HUD_ROW : 0), 0, 0);
    Rect count = hud_row(&card);
    ui_text(ui, count, (Style){.colour = FAINT}, "Crossings");
    ui_text(ui, count, (Style){.size = 26, .heading = true, .align = ALIGN_RIGHT}, "%d", ferry->crossings);
    bool was_open = settings->is_open;
    ui_toggle(ui, hud_row(&card), "Settings", 'O', &settings->is_open);
    if (was_open && show_settings(settings, ui, card)) stage->wants_restart = true;
}

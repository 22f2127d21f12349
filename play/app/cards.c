// The rules card and the end screen.
#include "app/hints.h"
#include "app/screens.h"

#define RULES_WIDTH 860.0f
#define KEYS_WIDTH 290.0f
#define CARD_MARGIN 28.0f
#define KEY_ROW 24.0f
#define ENDING_DELAY 0.9f // seconds for the last moment to be seen
#define ENDING_RISE 0.25f

static void show_key_list(Ui *ui, Rect *rest, const char *title, const KeyHelp *helps, size_t count) {
    if (count == 0) return;
    ui_text(ui, cut_top(rest, KEY_ROW + 4), (Style){.size = 16, .heading = true, .colour = ACCENT}, "%s", title);
    for (size_t i = 0; i < count; i++) show_key_help(ui, cut_top(rest, KEY_ROW), helps[i], true);
    cut_top(rest, 8);
}

void write_rules(const Stage *stage, char *text, size_t size) {
    const Page *page = stage->page;
    if (page->write_rules) {
        page->write_rules(stage, text, size);
    } else {
        snprintf(text, size, "%s", page->rules ? page->rules : page->blurb);
    }
}

void show_rules(App *app) {
    Ui *ui = app->ui;
    const Page *page = app->stage->page;
    char rules[2048];
    write_rules(app->stage, rules, sizeof rules);
    Hints hints = all_hints_for(app->stage);
    Style style = {.size = 16};
    size_t rows = hints.count + 3;
    float text_width = RULES_WIDTH - KEYS_WIDTH - 3 * CARD_MARGIN;
    float height =
        fmaxf(ui_paragraph_height(ui, text_width, style, rules) + 110, KEY_ROW * (float)rows) + 2 * CARD_MARGIN;
    Rect window = ui_window(ui), card = rect_within(window, RULES_WIDTH, height, 0.5f, 0.55f);
    app->input.over_ui = true;
    ui_box(ui, window, 0, faded(INK, 0.45f));
    ui_box(ui, card, 18, INK);
    Rect rest = rect_inset(card, CARD_MARGIN), keys = cut_right(&rest, KEYS_WIDTH);
    cut_right(&rest, CARD_MARGIN);
    ui_text(ui, cut_top(&rest, 40), (Style){.size = 32, .heading = true}, "%s", page->title);
    cut_top(&rest, 14);
    ui_paragraph(ui, rest, style, rules);
    if (ui_button(ui, rect_within(rest, 130, UI_BUTTON, 0, 1), "Close", KEY_ENTER, BUTTON_LIT))
        app->shows_rules = false;
    show_key_list(ui, &keys, "Here", hints.items, hints.own_count);
    show_key_list(ui, &keys, "Everywhere", hints.items + hints.own_count, hints.count - hints.own_count);
}

void show_ending(App *app) {
    Ui *ui = app->ui;
    Stage *stage = app->stage;
    app->end_card = (Rect){0};
    if (stage->over_for < ENDING_DELAY) return;
    const char *why = "";
    Outcome outcome = stage->page->outcome(stage, &why);
    if (outcome == OUTCOME_NONE) return;
    static const char *const titles[] = {
        [OUTCOME_WON] = "You win", [OUTCOME_LOST] = "Game over", [OUTCOME_ENDED] = "Match over"};
    bool has_lost = outcome == OUTCOME_LOST;
    Style style = {.size = 17, .align = ALIGN_CENTRE};
    float width = 480, text_height = ui_paragraph_height(ui, width - 2 * CARD_MARGIN, style, why);
    Rect card = app->end_card = rect_within(ui_window(ui), width, text_height + 172, 0.5f, 0.24f);
    ui_panel(ui, card);
    float grown = glm_clamp_zo((stage->over_for - ENDING_DELAY) / ENDING_RISE);
    Colour colour = has_lost ? shaded(RED, 1.2f) : ACCENT;
    ui_box(ui, rect_within(card, 120 * grown, 5, 0.5f, 0), 2.5f, colour);
    Rect rest = rect_inset(card, CARD_MARGIN), row = cut_bottom(&rest, UI_BUTTON + 4);
    ui_text(ui, cut_top(&rest, 50), (Style){.size = 46, .heading = true, .align = ALIGN_CENTRE, .colour = colour}, "%s",
            titles[outcome]);
    cut_top(&rest, 8);
    ui_paragraph(ui, rest, style, why);
    stage->wants_restart |=
        ui_button(ui, cut_left(&row, 170), has_lost ? "Try again" : "Play again", KEY_ENTER, BUTTON_LIT);
    cut_left(&row, 8);
    if (ui_button(ui, cut_left(&row, 110), "Rewind", KEY_NONE, BUTTON_PLAIN)) rewind_by(app, 5);
    cut_left(&row, 8);
    app->goes_to_menu |= ui_button(ui, row, "Back to menu", KEY_NONE, BUTTON_PLAIN);
}

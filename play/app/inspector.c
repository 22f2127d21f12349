// The card for whoever is selected.
#include "app/screens.h"

#define LABEL_WIDTH 72.0f
#define VALUE_STYLE ((Style){.size = 13.5f})
#define HEAD_HEIGHT 40.0f

static float fact_height(Ui *ui, const Fact *fact, float width) {
    return ui_paragraph_height(ui, width - LABEL_WIDTH, VALUE_STYLE, fact->value) + 2;
}

static void show_head(App *app, const Figure *figure, Rect head) {
    Ui *ui = app->ui;
    Stage *stage = app->stage;
    Rect row = cut_top(&head, 28);
    bool follows = stage_figure(stage, stage->followed) == figure;
    if (!stage->steers && ui_toggle(ui, cut_right(&row, 70), "Follow", KEY_NONE, &follows)) {
        stage_follow(stage, follows ? figure : NULL);
    }
    cut_right(&row, 4);
    if (has_brain(stage, stage->selected)) ui_toggle(ui, cut_right(&row, 60), "Graph", KEY_NONE, &app->shows_brain);
    ui_text(ui, row, (Style){.size = 19, .heading = true}, "%s", name_of(stage, stage->selected).text);
    Colour colour = figure->team ? team_colour(figure->team) : GREEN;
    ui_bar(ui, rect_within(head, head.width, 4, 0, 0.5f), figure->health, figure->vehicle.id ? SLATE : colour);
}

void show_inspector(App *app, Rect *rest) {
    Ui *ui = app->ui;
    Stage *stage = app->stage;
    const Figure *figure = stage_figure(stage, stage->selected);
    if (!figure) return;
    Facts facts = facts_about(stage, figure);
    float height = 2 * PADDING + HEAD_HEIGHT, width = rest->width - 2 * PADDING;
    uint32_t shown = 0;
    while (shown < facts.count && height + fact_height(ui, &facts.items[shown], width) <= rest->height) {
        height += fact_height(ui, &facts.items[shown++], width);
    }
    Rect panel = cut_top(rest, height), inside = rect_inset(panel, PADDING);
    cut_top(rest, UI_GAP);
    ui_panel(ui, panel);
    show_head(app, figure, cut_top(&inside, HEAD_HEIGHT));
    for (const Fact *fact = facts.items; fact < facts.items + shown; fact++) {
        Rect row = cut_top(&inside, fact_height(ui, fact, width));
        ui_paragraph(ui, cut_left(&row, LABEL_WIDTH), (Style){.size = 13.5f, .colour = FAINT}, fact->label);
        ui_paragraph(ui, row, VALUE_STYLE, fact->value);
    }
}

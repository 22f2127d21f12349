// The start menu, over a page that plays by itself.
#include "app/screens.h"

#define COLUMN 392.0f
#define ENTRY 44.0f
#define CHOSEN_ENTRY 132.0f
#define FADE_SECONDS 0.35f

// A path that bends round to a goal, with someone on it.
static void show_emblem(Ui *ui, Rect rect) {
    const vec2s way[] = {V2(0.2f, 0.78f), V2(0.36f, 0.36f), V2(0.62f, 0.66f), V2(0.79f, 0.27f)};
    ui_box(ui, rect, rect.width / 4, ACCENT);
    vec2s from = {0};
    for (size_t i = 0; i < COUNT_OF(way); i++) {
        vec2s to = V2(rect.x + way[i].x * rect.width, rect.y + way[i].y * rect.height);
        if (i) ui_line(ui, from, to, rect.width * 0.07f, INK);
        ui_circle(ui, to, rect.width * (i % 3 ? 0.035f : 0.105f), INK);
        from = to;
    }
    ui_circle(ui, from, rect.width * 0.045f, ACCENT);
}

static void show_title(Ui *ui, Rect *rest) {
    Rect row = cut_top(rest, 66);
    show_emblem(ui, rect_within(cut_left(&row, 70), 56, 56, 0, 0.5f));
    ui_text(ui, row, (Style){.size = 58, .heading = true}, "navfolk");
    ui_text(ui, cut_top(rest, 30), (Style){.size = 16, .colour = FAINT}, "Characters who find their own way");
    cut_top(rest, 16);
}

static void choose(App *app, uint32_t index) {
    if (index != app->menu.chosen) app->menu.chosen_for = 0;
    app->menu.chosen = index;
}

static void show_entry(App *app, Rect *rest, uint32_t index) {
    Ui *ui = app->ui;
    const Page *page = app_entry(app, index);
    bool is_chosen = index == app->menu.chosen;
    Rect card = cut_top(rest, is_chosen ? CHOSEN_ENTRY : ENTRY);
    card.height -= 4;
    Rect inside = {card.x + 14, card.y, card.width - 28, card.height}, row = cut_top(&inside, ENTRY - 4);
    Touch touch = ui_touch(ui, (Rect){card.x, card.y, card.width, ENTRY}, page->title);
    if (is_chosen || touch.hovered) ui_box(ui, card, 12, faded(TEXT, is_chosen ? 0.11f : 0.06f));
    ui_key(ui, cut_left(&row, 32), key_name('1' + (int)index));
    ui_text(ui, row, (Style){.size = 21, .heading = true, .colour = is_chosen ? ACCENT : TEXT}, "%s",
            page == &viewer_page ? app->scene.name : page->title);
    if (input_take_key(&app->input, '1' + (int)index) || (touch.clicked && is_chosen)) app->going = page;
    if (touch.clicked) choose(app, index);
    if (!is_chosen) return;
    cut_bottom(&inside, 12);
    Rect button = rect_within(cut_bottom(&inside, UI_BUTTON), 170, UI_BUTTON, 0, 0);
    inside.y -= 5;
    ui_paragraph(ui, inside, (Style){.size = 14, .colour = blended(FAINT, TEXT, 0.5f)}, page->blurb);
    if (ui_button(ui, button, "Start Game", KEY_ENTER, BUTTON_LIT)) app->going = page;
}

static void show_footer(App *app, Rect row) {
    Ui *ui = app->ui;
    char label[32];
    snprintf(label, sizeof label, "Graphics: %s", quality_name(app->quality));
    if (ui_button(ui, cut_left(&row, 176), label, 'G', BUTTON_PLAIN)) app->quality = (app->quality + 1) % QUALITY_COUNT;
    cut_left(&row, 8);
    if (app->can_quit) app->wants_quit |= ui_button(ui, cut_left(&row, 84), "Quit", 'Q', BUTTON_PLAIN);
    ui_text(ui, row, (Style){.size = 13, .colour = FAINT, .align = ALIGN_RIGHT}, "%s", nfk_version());
}

void show_menu(App *app) {
    Ui *ui = app->ui;
    Rect window = ui_window(ui), rest = window;
    float darkness = 1 - app->menu.shown_for / FADE_SECONDS;
    if (darkness > 0 && app->frames > 1) ui_box(ui, window, 0, faded(INK, darkness));
    rest = rect_within(rect_inset(rest, 18), COLUMN, 684, 0, 0.5f);
    ui_box(ui, rest, 18, faded(INK, 0.97f));
    rest = rect_inset(rest, 22);
    show_title(ui, &rest);
    show_footer(app, cut_bottom(&rest, UI_BUTTON));
    uint32_t count = 0;
    do show_entry(app, &rest, count++);
    while (app_entry(app, count));
    if (input_take_key(&app->input, KEY_DOWN)) choose(app, (app->menu.chosen + 1) % count);
    if (input_take_key(&app->input, KEY_UP)) choose(app, (app->menu.chosen + count - 1) % count);
}

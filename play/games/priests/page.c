// Priests and Devils as a page: it joins the controller (ferry.h) to the view (view.h) and to the player.
#include "page.h"

#include <stdio.h>

#include "games/games.h"
#include "games/kit/hud.h"
#include "view.h"

#define ENDING_SECONDS 0.6 // for the last passengers to land, before the game is declared over

typedef struct {
    Mesh land, woods, river;
    int hovered;
    float fitting_distance; // of the camera, for the window as it last was
} Valley;

static Ferry *ferry_of(const Stage *stage) {
    return &((PriestsGame *)stage->state)->ferry;
}

static Ferry shown_ferry(const Stage *stage) {
    const PriestsGame *game = stage->state;
    return ferry_between(&game->before, &game->ferry, stage->between);
}

// Metres from which both banks just show.
static float fitting_distance(const Camera *camera) {
    return fmaxf(38 * camera->size.y / camera->size.x, 21);
}

static void keep_banks_in_view(Stage *stage, float seconds) {
    (void)seconds;
    Valley *valley = stage->own;
    float distance = fitting_distance(&stage->camera);
    stage->camera.wanted.distance *= distance / valley->fitting_distance;
    stage->home.distance = valley->fitting_distance = distance;
}

static void open_page(Stage *stage) {
    PriestsSettings *settings = stage->settings;
    if (settings->puzzle.seats == 0) settings->puzzle = (Puzzle){{3, 3}, 2};
    PriestsGame *game = stage->state;
    game->before = game->ferry = ferry_start(settings->puzzle, stage->is_backdrop ? 0 : TIME_LIMITS[settings->limit]);
    if (stage->is_backdrop) ferry_toggle_solver(&game->ferry);
    stage->clock_from = game->ferry.time_limit;
    stage->steers = true;

    Valley *valley = stage->own = allocate_zeroed(1, sizeof *valley);
    *valley = (Valley){mesh_empty(), mesh_empty(), mesh_empty(), PICKED_NOTHING, fitting_distance(&stage->camera)};
    build_banks(&valley->land);
    add_woods_and_buildings(&valley->woods);
    build_river(&valley->river);
    stage->bounds = (Bounds){V3(-SHORE - 5.4f, 0, -4), V3(SHORE + 5.4f, 3, 4)};
    camera_jump(&stage->camera, (View){V3(0, 3.0f, 0), 0, 0.4f, valley->fitting_distance});
}

static void close_page(Stage *stage) {
    Valley *valley = stage->own;
    mesh_free(&valley->land);
    mesh_free(&valley->woods);
    mesh_free(&valley->river);
    free(valley);
}

static void take_input(Stage *stage, Input *input) {
    Ferry *ferry = ferry_of(stage);
    int picked = input->over_ui ? PICKED_NOTHING : pick_at(ferry, &stage->camera, input->mouse);
    ((Valley *)stage->own)->hovered = ferry->is_crossing ? PICKED_NOTHING : picked;
    if (picked == PICKED_NOTHING || !input_take_click(input, MOUSE_LEFT)) return;
    if (picked == PICKED_BOAT) {
        ferry_click_boat(ferry);
    } else {
        ferry_click_passenger(ferry, picked);
    }
}

static void step(Stage *stage) {
    PriestsGame *game = stage->state;
    game->before = game->ferry;
    ferry_step(&game->ferry, stage->step_seconds);
    if (stage->is_backdrop && game->ferry.since_end > 4) stage->wants_restart = true;
}

static void draw_page(Stage *stage, Draw *draw) {
    Valley *valley = stage->own;
    draw_weather(draw)->sun = glms_vec3_normalize(V3(0.22f, 0.72f, 0.66f)); // in the faces on both banks
    draw_ground(draw, &valley->land);
    draw_mesh(draw, &valley->woods, place_at(V3(0, 0, 0)), WHITE);
    draw_water(draw, &valley->river);
    Ferry ferry = shown_ferry(stage);
    bool is_playing = !stage->paused && ferry.ending == FERRY_PLAYING;
    draw_ferry(draw, &ferry, is_playing ? valley->hovered : PICKED_NOTHING, (float)stage->time + stage->over_for);
}

static Outcome judge(const Stage *stage, const char **why) {
    static char sentence[96];
    const Ferry *ferry = ferry_of(stage);
    if (ferry->ending == FERRY_OUT_OF_TIME) {
        *why = "The time ran out.";
        return OUTCOME_LOST;
    }
    if (ferry->since_end < ENDING_SECONDS) return OUTCOME_NONE;
    if (ferry->ending == FERRY_OUTNUMBERED) {
        bool is_near = puzzle_is_outnumbered(ferry_position(ferry).near);
        (void)snprintf(sentence, sizeof sentence, "Devils outnumber the priests on the %s bank.",
                       is_near ? "near" : "far");
    } else {
        (void)snprintf(sentence, sizeof sentence, "All are across in %d crossing%s%s.", ferry->crossings,
                       ferry->crossings == 1 ? "" : "s", ferry->was_helped ? ", with some help" : "");
    }
    *why = sentence;
    return ferry->ending == FERRY_WON ? OUTCOME_WON : OUTCOME_LOST;
}

static void write_rules(const Stage *stage, char *text, size_t size) {
    const Ferry *ferry = ferry_of(stage);
    Party everyone = ferry->puzzle.everyone;
    Solution solution = puzzle_solve(ferry->puzzle, puzzle_start(ferry->puzzle));
    free(solution.crews);
    char limit[64] = "", prospect[64] = "With these numbers, it cannot be done.";
    int seconds = (int)ferry->time_limit;
    if (seconds) (void)snprintf(limit, sizeof limit, " You also lose after %d:%02d.", seconds / 60, seconds % 60);
    if (solution.count > 0)
        (void)snprintf(prospect, sizeof prospect, "It can be done in %d crossing%s.", solution.count,
                       plural(solution.count));
    (void)snprintf(text, size,
                   "%d priest%s and %d devil%s must cross the river, from left to right. The boat holds %d, and needs "
                   "one aboard to row it.\n\n"
                   "If devils ever outnumber the priests on a bank, the game is lost. Those in the boat count with the "
                   "bank where it lies.%s\n\n"
                   "%s Settings has other numbers, and other time limits.",
                   everyone.priests, plural(everyone.priests), everyone.devils, plural(everyone.devils),
                   ferry->puzzle.seats, limit, prospect);
}

static void report(const Stage *stage, Report *report) {
    const Ferry *ferry = ferry_of(stage);
    Party near = ferry_position(ferry).near, crew = ferry_crew(ferry);
    report_value(report, "crossings", "%d", ferry->crossings);
    report_value(report, "crossed", "%.4f", ferry->crossed);
    report_value(report, "near bank", "%d %d", near.priests, near.devils);
    report_value(report, "crew", "%d %d", crew.priests, crew.devils);
    report_point(report, "boat", handle_of(ferry, PICKED_BOAT));
    int moving = ferry->is_crossing;
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        bool is_devil = ferry_is_devil(ferry, i);
        char name[32];
        (void)snprintf(name, sizeof name, "%s %d", is_devil ? "devil" : "priest",
                       1 + i - (is_devil ? ferry->puzzle.everyone.priests : 0));
        report_point(report, name, handle_of(ferry, i));
        moving += ferry->passengers[i].hop != (ferry->passengers[i].is_aboard ? 1 : 0);
    }
    report_value(report, "moving", "%d", moving);
}

const Page priests_page = {
    .name = "priests",
    .title = "Priests and Devils",
    .blurb = "Ferry them over, and keep the priests safe.",
    .keys = {{"Click", "Board, land or cross"}},
    .scenery = {.none = true},
    .state_size = sizeof(PriestsGame),
    .settings_size = sizeof(PriestsSettings),
    .write_rules = write_rules,
    .open = open_page,
    .close = close_page,
    .input = take_input,
    .before_step = step,
    .frame = keep_banks_in_view,
    .draw = draw_page,
    .hud = priests_hud,
    .outcome = judge,
    .report = report,
};

// The panels of Cardboard War: the score, who holds each zone, the minimap and the player's soldier.
#include "games/kit/hud.h"

#include <ctype.h>
#include <stdio.h>

#include "games/kit/agents.h"
#include "games/kit/marks.h"
#include "minimap.h"
#include "page.h"

#define SCORE_WIDTH 150.0f
#define ZONE_WIDTH 70.0f

static void show_score(const Stage *stage, Ui *ui, Rect rect, uint32_t team) {
    double score = floor(nfk_world_score(stage->world, team) + 1e-6), needed = war_rules(stage).winning_score;
    ui_bar(ui, cut_bottom(&rect, 9), (float)(score / needed), team_colour(team));
    Style style = {.size = 28, .colour = shaded(team_colour(team), 1.2f), .heading = true};
    ui_text(ui, rect, style, "%.0f", score);
    ui_text(ui, rect, (Style){.size = 14, .colour = FAINT, .align = ALIGN_RIGHT}, "%s, of %.0f", team_name(team),
            needed);
}

static void show_zone(const Stage *stage, Ui *ui, Rect rect, const nfk_zone_info *zone) {
    const char *name = nfk_symbol_text(stage->world, zone->name);
    Style style = {.size = 13, .colour = zone->contested ? GOLD : TEXT, .align = ALIGN_CENTRE};
    ui_text(ui, cut_bottom(&rect, 16), style, "%c%s", toupper(name[0]), name + 1);
    vec2s centre = V2(rect.x + rect.width / 2, rect.y + 14);
    if (zone->contested) ui_circle(ui, centre, 15, GOLD);
    ui_circle(ui, centre, 13, zone->team ? team_colour(zone->team) : SLATE);
    if (zone->taker) ui_circle(ui, centre, 13 * sqrtf((float)zone->progress), team_colour(zone->taker));
}

static void show_match(const Stage *stage, Ui *ui, Rect area) {
    nfk_zone_info zones[MOST_ZONES];
    uint32_t count = nfk_zone_list(stage->world, zones, MOST_ZONES, sizeof *zones);
    Rect card = hud_card(ui, area, 2 * (SCORE_WIDTH + UI_GAP) + ZONE_WIDTH * (float)count, 52, 0.5f, 0);
    show_score(stage, ui, cut_left(&card, SCORE_WIDTH), 1);
    show_score(stage, ui, cut_right(&card, SCORE_WIDTH), 2);
    cut_left(&card, UI_GAP);
    for (uint32_t i = 0; i < count && i < MOST_ZONES; i++) show_zone(stage, ui, cut_left(&card, ZONE_WIDTH), &zones[i]);
}

static void show_soldier(const Stage *stage, Ui *ui, Rect area) {
    const War *war = stage->state;
    nfk_agent_def def = def_of(stage, war->soldier.agent);
    nfk_vitals vitals = vitals_of(stage, war->soldier.agent);
    double now = nfk_world_time(stage->world);
    Rect card = hud_card(ui, area, 170, 2 * HUD_ROW, 1, 1), row = hud_row(&card);
    ui_text(ui, (Rect){row.x, row.y, row.width, row.height - 11}, (Style){.size = 14, .align = ALIGN_RIGHT},
            "%d kill%s", war->kills, plural(war->kills));
    hud_gauge(ui, row, "Health", (float)(vitals.health / def.health), GREEN);
    hud_gauge(ui, hud_row(&card), "Reload",
              war->fired_time > 0 ? (float)fmin((now - war->fired_time) / def.weapon_interval, 1) : 1, GOLD);
    if (vitals.alive) return;
    char text[64];
    (void)snprintf(text, sizeof text, "Flattened! Back in %.0f.",
                   ceil(fmax(war->died_time + war_rules(stage).respawn - now, 0.1)));
    cut_top(&area, 90);
    hud_banner(ui, area, ORANGE, text);
}

// The selected soldier, or else the fittest of Red's riflemen, and of those the nearest to the middle of the view.
static nfk_agent volunteer(const Stage *stage) {
    if (stage->selected.agent.id) return stage->selected.agent;
    nfk_agent nearest = nfk_agent_find(stage->world, "red1");
    float least = FLT_MAX;
    FOR_EACH(const Figure, figure, stage->figures) {
        float distance = glms_vec3_distance(figure->at, stage->camera.shown.target) + 1000 * (1 - figure->health);
        if (figure->team != 1 || figure->health == 0 || costume_of(stage, figure->agent) != &rifleman ||
            distance > least)
            continue;
        least = distance;
        nearest = figure->agent;
    }
    return nearest;
}

static Choice offer_to_play(const Stage *stage) {
    if (!stage->selected.agent.id) return (Choice){"Join the fight", 'J', BUTTON_LIT};
    if (vitals_of(stage, stage->selected.agent).alive) return (Choice){"Play this soldier", 'J', BUTTON_LIT};
    return (Choice){"This soldier has fallen", KEY_NONE, BUTTON_DISABLED};
}

void war_hud(Stage *stage, Ui *ui, Rect area) {
    War *war = stage->state;
    bool is_playing = war->soldier.agent.id;
    show_health_bars(stage, ui);
    show_hero_pointer(stage, ui, &war->soldier);
    show_match(stage, ui, area);
    if (is_playing) show_soldier(stage, ui, area);

    vec3s point;
    if (show_minimap(stage, ui, area, war->soldier.agent, &point)) {
        *(is_playing ? &war->soldier.goal : &stage->camera.wanted.target) = point;
        war->soldier.has_goal = is_playing;
    }
    if (nfk_world_winner(stage->world)) return;
    Choice choice = is_playing ? (Choice){"Watch", 'J', BUTTON_PLAIN} : offer_to_play(stage);
    if (hud_choices(ui, area, &choice, 1) != 0) return;
    war_play(stage, is_playing ? (nfk_agent){0} : volunteer(stage));
    stage->selected = (Subject){0};
    stage->camera.wanted.distance = is_playing ? WATCHING_DISTANCE : PLAYING_DISTANCE;
}

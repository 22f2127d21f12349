#include "minimap.h"

#include "games/kit/hud.h"
#include "rules.h"

#define MAP_WIDTH 200.0f // points
#define MOST_CORNERS 16

typedef struct {
    Rect rect;
    vec3s corner; // of the level
    float scale;  // points a metre
} Map;

static vec2s on_map(const Map *map, vec3s point) {
    return V2(map->rect.x + (point.x - map->corner.x) * map->scale,
              map->rect.y + (point.z - map->corner.z) * map->scale);
}

static void show_walls(const Stage *stage, Ui *ui, const Map *map) {
    nfk_vec3 corners[MOST_CORNERS];
    double height = 0;
    for (uint32_t wall = 0, count; (count = nfk_level_get_wall(stage->world, wall, corners, MOST_CORNERS, &height));
         wall++) {
        for (uint32_t i = 0; i < count && count <= MOST_CORNERS; i++) {
            vec2s from = on_map(map, stage_point(stage, corners[i]));
            ui_line(ui, from, on_map(map, stage_point(stage, corners[(i + 1) % count])), 1.5f,
                    height > 0 ? CARDBOARD : WATER);
        }
    }
}

static void show_zones(const Stage *stage, Ui *ui, const Map *map) {
    nfk_zone_info zones[MOST_ZONES];
    uint32_t count = nfk_zone_list(stage->world, zones, MOST_ZONES, sizeof *zones);
    for (uint32_t i = 0; i < count && i < MOST_ZONES; i++) {
        ui_circle(ui, on_map(map, stage_point(stage, zones[i].position)), (float)zones[i].radius * map->scale,
                  faded(team_colour(zones[i].team), 0.5f));
    }
}

bool show_minimap(const Stage *stage, Ui *ui, Rect area, nfk_agent player, vec3s *clicked) {
    vec3s size = bounds_size(stage->bounds);
    Map map = {.corner = stage->bounds.low, .scale = MAP_WIDTH / size.x};
    map.rect = hud_card(ui, area, MAP_WIDTH, size.z * map.scale + HUD_ROW - UI_BUTTON, 0, 1);
    ui_box(ui, map.rect, 4, faded(SAND, 0.12f));
    show_zones(stage, ui, &map);
    show_walls(stage, ui, &map);
    ui_circle(ui, on_map(&map, stage->camera.shown.target), 16, faded(WHITE, 0.1f));
    FOR_EACH(const Figure, figure, stage->figures) {
        if (figure->fallen > 0) continue;
        if (figure->agent.id == player.id) ui_circle(ui, on_map(&map, figure->at), 5.5f, WHITE);
        ui_circle(ui, on_map(&map, figure->at), 1.5f + 1.6f * figure->width, shaded(team_colour(figure->team), 1.15f));
    }
    vec2s mouse = ui_input(ui)->mouse;
    *clicked =
        V3(map.corner.x + (mouse.x - map.rect.x) / map.scale, 0, map.corner.z + (mouse.y - map.rect.y) / map.scale);
    return ui_touch(ui, map.rect, "Minimap").clicked;
}

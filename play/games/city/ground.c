// What the player stands on and bumps into. The city has no navmesh: navfolk's own traffic keeps to its lanes.
#include "rules.h"
#include "scenery/scenery.h"

#define MOST_LANE_POINTS 256
// Metres.
#define ROAD_REACH 2.6f // from a lane's centre line
#define HIGHEST_STEP 1.0f
#define TOWN_MARGIN 40.0f

bool lane_place_near(const Stage *stage, vec3s point, LanePlace *place) {
    uint32_t lane = 0;
    nfk_vec3 points[MOST_LANE_POINTS];
    if (nfk_lane_near(stage->world, stage_world_point(stage, point), NFK_USER_CAR, &lane) != NFK_OK) return false;
    nfk_lane_get_info(stage->world, lane, &place->info, sizeof place->info);
    uint32_t count = nfk_lane_get_points(stage->world, lane, points, MOST_LANE_POINTS);
    place->at = stage_point(stage, points[0]);
    for (uint32_t i = 1; i < count && i < MOST_LANE_POINTS; i++) {
        vec3s from = stage_point(stage, points[i - 1]), to = stage_point(stage, points[i]),
              along = glms_vec3_sub(to, from);
        vec3s foot = stepped(from, along,
                             glm_clamp_zo(glms_vec3_dot(glms_vec3_sub(point, from), along) / glms_vec3_norm2(along)));
        if (i > 1 && glms_vec3_distance(foot, point) >= glms_vec3_distance(place->at, point)) continue;
        place->at = foot;
        place->forward = heading_to(from, to);
    }
    return true;
}

float ground_height(const Stage *stage, vec3s point) {
    LanePlace lane;
    bool is_on_it = lane_place_near(stage, point, &lane) &&
                    hypotf(lane.at.x - point.x, lane.at.z - point.z) < ROAD_REACH &&
                    fabsf(lane.at.y - point.y) < HIGHEST_STEP;
    return is_on_it ? lane.at.y : 0;
}

bool is_out_of_town(const Stage *stage, vec3s point) {
    Bounds town = stage->bounds;
    return point.x < town.low.x - TOWN_MARGIN || point.x > town.high.x + TOWN_MARGIN ||
           point.z < town.low.z - TOWN_MARGIN || point.z > town.high.z + TOWN_MARGIN ||
           scenery_is_water(stage->scenery, point);
}

static bool is_on_barricade(const Stage *stage, vec3s point, float margin) {
    nfk_obstacle obstacles[MOST_BARRICADES];
    uint32_t count = nfk_obstacle_list(stage->world, obstacles, MOST_BARRICADES);
    for (uint32_t i = 0; i < count && i < MOST_BARRICADES; i++) {
        nfk_obstacle_def def;
        nfk_obstacle_get_def(stage->world, obstacles[i], &def, sizeof def);
        vec3s offset = glms_vec3_sub(point, stage_point(stage, def.position)),
              facing = stage_direction(stage, def.facing);
        if (fabsf(glms_vec3_dot(offset, facing)) < stage_length(stage, def.length) / 2 + margin &&
            fabsf(offset.y) < 2 &&
            fabsf(glms_vec3_dot(offset, right_hand(facing))) < stage_length(stage, def.width) / 2 + margin)
            return true;
    }
    return false;
}

static bool touches(const Figure *figure, vec3s point, float margin) {
    vec3s offset = glms_vec3_sub(point, figure->at);
    return fabsf(offset.y) < 3 && fabsf(glms_vec3_dot(offset, figure->facing)) < figure->length / 2 + margin &&
           fabsf(glms_vec3_dot(offset, right_hand(figure->facing))) < figure->width / 2 + margin;
}

bool is_obstructed(const Stage *stage, vec3s point, float margin) {
    const Visit *visit = stage->state;
    if (is_out_of_town(stage, point) || is_on_barricade(stage, point, margin)) return true;
    FOR_EACH(const Figure, figure, stage->figures) {
        bool is_player =
            visit->car.id ? figure->vehicle.id == visit->car.id : figure->agent.id == visit->walker.agent.id;
        bool is_brushed_past = !visit->car.id && figure_walks(figure);
        if (!is_player && !is_brushed_past && touches(figure, point, margin)) return true;
    }
    return stage_is_built_on(stage, point);
}

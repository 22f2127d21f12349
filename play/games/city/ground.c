// What the player stands on and bumps into. The city has no navmesh: navfolk's own traffic keeps to its lanes.
#include "rules.h"

#define MOST_LANE_POINTS 256
// Metres.
#define ROAD_REACH 2.6f // from a lane's centre line
#define HIGHEST_STEP 1.0f
#define TOWN_MARGIN 40.0f

float ground_height(const Stage *stage, vec3s point) {
    uint32_t lane = 0;
    nfk_vec3 points[MOST_LANE_POINTS];
    if (nfk_lane_near(stage->world, stage_world_point(stage, point), NFK_USER_CAR, &lane) != NFK_OK) return 0;
    uint32_t count = nfk_lane_get_points(stage->world, lane, points, MOST_LANE_POINTS);
    for (uint32_t i = 1; i < count && i < MOST_LANE_POINTS; i++) {
        vec3s from = stage_point(stage, points[i - 1]), along = glms_vec3_sub(stage_point(stage, points[i]), from);
        float share = glms_vec3_dot(glms_vec3_sub(point, from), along) / glms_vec3_norm2(along);
        vec3s foot = stepped(from, along, glm_clamp_zo(share));
        bool is_on_it =
            hypotf(foot.x - point.x, foot.z - point.z) < ROAD_REACH && fabsf(foot.y - point.y) < HIGHEST_STEP;
        if (is_on_it && share <= 1) return foot.y;
    }
    return 0;
}

static bool touches(const Figure *figure, vec3s point, float margin) {
    vec3s offset = glms_vec3_sub(point, figure->at);
    return fabsf(offset.y) < 3 && fabsf(glms_vec3_dot(offset, figure->facing)) < figure->length / 2 + margin &&
           fabsf(glms_vec3_dot(offset, right_hand(figure->facing))) < figure->width / 2 + margin;
}

bool is_obstructed(const Stage *stage, vec3s point, float margin) {
    const Visit *visit = stage->state;
    Bounds town = stage->bounds;
    if (point.x < town.low.x - TOWN_MARGIN || point.x > town.high.x + TOWN_MARGIN) return true;
    if (point.z < town.low.z - TOWN_MARGIN || point.z > town.high.z + TOWN_MARGIN) return true;
    FOR_EACH(const Figure, figure, stage->figures) {
        bool is_player =
            visit->car.id ? figure->vehicle.id == visit->car.id : figure->agent.id == visit->walker.agent.id;
        bool is_brushed_past = !visit->car.id && figure_walks(figure);
        if (!is_player && !is_brushed_past && touches(figure, point, margin)) return true;
    }
    return stage_is_built_on(stage, point);
}

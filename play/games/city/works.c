// What the player builds: barricades and roads.
#include "rules.h"

// Metres.
#define BARRICADE_WIDTH 3.0f // so that it shuts one lane, or two from the line between them
#define SNAP_REACH 14.0f
#define SHORTEST_ROAD 30.0f
#define SHORE_STEP 4.0f

static bool remove_barricade(Stage *stage, vec3s point) {
    nfk_obstacle obstacles[MOST_BARRICADES];
    uint32_t count = nfk_obstacle_list(stage->world, obstacles, MOST_BARRICADES);
    for (uint32_t i = 0; i < count && i < MOST_BARRICADES; i++) {
        nfk_obstacle_def def;
        nfk_obstacle_get_def(stage->world, obstacles[i], &def, sizeof def);
        if (glms_vec3_distance(stage_point(stage, def.position), point) < BARRICADE_WIDTH * 0.7f)
            return nfk_obstacle_destroy(stage->world, obstacles[i]) == NFK_OK;
    }
    return false;
}

void works_toggle_barricade(Stage *stage, vec3s point) {
    LanePlace lane;
    if (remove_barricade(stage, point)) return;
    if (!lane_place_near(stage, point, &lane) || glms_vec3_distance(lane.at, point) > BARRICADE_WIDTH) {
        stage_say(stage, "Click on a street, between its junctions");
    } else if (nfk_obstacle_list(stage->world, NULL, 0) >= MOST_BARRICADES) {
        stage_say(stage, "There are no barricades left. Click one to take it away");
    } else {
        nfk_obstacle_def def = nfk_obstacle_defaults(stage->world);
        def.position = stage_world_point(stage, V3(point.x, lane.at.y, point.z));
        def.facing = stage_world_point(stage, lane.forward);
        def.length = 0.8;
        def.width = BARRICADE_WIDTH;
        def.height = 1.1;
        stage_require(stage, nfk_obstacle_create(stage->world, &def, NULL));
    }
}

// Every street of the city runs both ways, so its middle is the left edge of its innermost lane.
vec3s works_snap(const Stage *stage, vec3s point) {
    LanePlace lane;
    if (!lane_place_near(stage, point, &lane) || glms_vec3_distance(lane.at, point) > SNAP_REACH) return point;
    return stepped(lane.at, right_hand(lane.forward),
                   -((float)lane.info.lanes_to_left + 0.5f) * stage_length(stage, lane.info.width));
}

static bool stays_ashore(const Stage *stage, vec3s from, vec3s to) {
    int count = (int)(glms_vec3_distance(from, to) / SHORE_STEP) + 1;
    for (int i = 0; i <= count; i++) {
        if (is_out_of_town(stage, glms_vec3_lerp(from, to, (float)i / (float)count))) return false;
    }
    return true;
}

void works_mark_road(Stage *stage, vec3s point) {
    Visit *visit = stage->state;
    point = works_snap(stage, point);
    visit->has_road_start = !visit->has_road_start;
    if (visit->has_road_start) {
        visit->road_start = point;
        return;
    }
    const nfk_vec3 ends[] = {stage_world_point(stage, visit->road_start), stage_world_point(stage, point)};
    nfk_road_def def = {.points = ends, .point_count = 2, .speed = 30 / 3.6, .pavements = 1};
    if (glms_vec3_distance(visit->road_start, point) < SHORTEST_ROAD) {
        stage_say(stage, "A road must be at least %.0f m long", SHORTEST_ROAD);
    } else if (!stays_ashore(stage, visit->road_start, point)) {
        stage_say(stage, "A road must stay in town, and on land");
    } else if (nfk_road_set(stage->world, &def, sizeof def) != NFK_OK) {
        stage_say(stage, "No road can go there: it would not fit with the others");
    } else {
        visit->new_road[0] = visit->road_start;
        visit->new_road[1] = point;
    }
}

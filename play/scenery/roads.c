// Roads with their markings, pavements, rails and viaducts.
#include "scenery/parts.h"

#define PAINT 0xf1efe6ffU
#define PAVING 0xd3cec3ffU
#define BALLAST 0xa2978affU
#define PAVEMENT_LIFT 0.035f // metres
#define PAINT_LIFT 0.02f
#define GAUGE 1.44f
#define AT_GROUND 0.5f    // what is no farther above or below the ground lies on it
#define JUNCTION_REACH 32 // lanes
#define TWIN_REACH 8      // lanes

static void read_points(Stage *stage, Points *to, const nfk_vec3 *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) LIST_PUSH(to, stage_point(stage, points[i]));
}

static void read_courses(Scenery *scenery, Stage *stage) {
    nfk_vec3 *points = allocate_zeroed(NFK_MAX_VEHICLE_POINTS, sizeof *points);
    FOR_EACH(const Figure, figure, stage->figures) {
        uint32_t count = nfk_vehicle_get_trajectory(stage->world, figure->vehicle, points, NFK_MAX_VEHICLE_POINTS);
        if (!count) continue;
        Course course = {figure->type, figure->length, figure->width, {0}};
        read_points(stage, &course.points, points, count);
        LIST_PUSH(&course.points, stage_point(stage, points[0]));
        LIST_PUSH(&scenery->courses, course);
    }
    free(points);
}

// The ground is at 0 if most of the roads are, with tunnels beneath it; otherwise it is under the lowest.
static float ground_under_roads(const Scenery *scenery) {
    uint32_t level = 0;
    FOR_EACH(const vec3s, point, scenery->lane_points) level += fabsf(point->y) < AT_GROUND;
    return 2 * level >= scenery->lane_points.count ? 0 : scenery->bounds.low.y;
}

void read_traffic(Scenery *scenery, Stage *stage) {
    LIST(nfk_vec3) points = {0};
    for (uint32_t index = 0, count; (count = nfk_lane_get_points(stage->world, index, NULL, 0)); index++) {
        Lane lane = {.first = scenery->lane_points.count, .count = count};
        nfk_lane_get_info(stage->world, index, &lane.info, sizeof lane.info);
        lane.width = stage_length(stage, lane.info.width);
        LIST_RESIZE(&points, count);
        nfk_lane_get_points(stage->world, index, points.items, count);
        read_points(stage, &scenery->lane_points, points.items, count);
        LIST_PUSH(&scenery->lanes, lane);
    }
    LIST_FREE(&points);
    FOR_EACH(const vec3s, point, scenery->lane_points) bounds_add(&scenery->bounds, *point);
    if (!scenery->has_level) scenery->ground = ground_under_roads(scenery);
    read_courses(scenery, stage);
    if (scenery->has_level || scenery->lanes.count) return;
    FOR_EACH(const Course, course, scenery->courses) {
        FOR_EACH(const vec3s, point, course->points) bounds_add(&scenery->bounds, *point);
    }
}

static const vec3s *points_of(const Scenery *scenery, const Lane *lane) {
    return &scenery->lane_points.items[lane->first];
}

static void add_along(Scenery *scenery, const Lane *lane, Ribbon ribbon) {
    add_ribbon(scenery, points_of(scenery, lane), lane->count, ribbon);
}

// Patches `length` long, one in each `spacing` of the lane.
static void add_dashes(Scenery *scenery, const Lane *lane, Ribbon ribbon, float length, float spacing) {
    Walk walk = {.points = points_of(scenery, lane), .count = lane->count, .along = -spacing / 2};
    for (Place place; walk_on(&walk, spacing, &place);) {
        const vec3s ends[] = {stepped(place.at, place.forward, -length / 2),
                              stepped(place.at, place.forward, length / 2)};
        add_ribbon(scenery, ends, 2, ribbon);
    }
}

// A footpath or a single track is two lanes, one the reverse of the other.
static bool is_twin(const Scenery *scenery, const Lane *lane) {
    const vec3s *points = points_of(scenery, lane);
    for (const Lane *other = lane; other > scenery->lanes.items && lane - other < TWIN_REACH;) {
        const vec3s *others = points_of(scenery, --other);
        if (other->count == lane->count && glms_vec3_distance(others[0], points[lane->count - 1]) < 0.01f &&
            glms_vec3_distance(points[0], others[lane->count - 1]) < 0.01f) {
            return true;
        }
    }
    return false;
}

static void build_track(Scenery *scenery, const Lane *lane) {
    add_along(scenery, lane, (Ribbon){LAYER_GROUND, -2.1f, 2.1f, -0.025f, BALLAST});
    add_dashes(scenery, lane, (Ribbon){LAYER_MARKINGS, -1.25f, 1.25f, -0.01f, DARK_WOOD}, 0.4f, 1.2f);
    for (int side = -1; side <= 1; side += 2) {
        float middle = (float)side * GAUGE / 2;
        add_along(scenery, lane, (Ribbon){LAYER_MARKINGS, middle - 0.07f, middle + 0.07f, 0.05f, STEEL});
    }
}

static void build_carriageway(Scenery *scenery, const Lane *lane) {
    float half = lane->width / 2;
    if (lane->info.type == NFK_LANE_TURN) {
        float reach = lane->count <= 2 ? half + 0.4f : half + 0.9f; // so that no grass shows between turns
        add_along(scenery, lane, (Ribbon){LAYER_GROUND, -reach, reach, 0, ASPHALT});
        return;
    }
    add_along(scenery, lane, (Ribbon){LAYER_GROUND, -half - 0.05f, half + 0.05f, 0, ASPHALT});
    if (lane->info.lanes_to_left) {
        add_dashes(scenery, lane, (Ribbon){LAYER_MARKINGS, -half - 0.08f, -half + 0.08f, PAINT_LIFT, PAINT}, 2.5f, 7);
    } else {
        add_along(scenery, lane, (Ribbon){LAYER_MARKINGS, -half, -half + 0.1f, PAINT_LIFT, PAINT});
    }
    if (!lane->info.lanes_to_right) {
        add_along(scenery, lane, (Ribbon){LAYER_MARKINGS, half - 0.1f, half, PAINT_LIFT, PAINT});
    }
}

static void build_surface(Scenery *scenery, const Lane *lane) {
    float half = lane->width / 2;
    if (lane_is_for_cars(lane)) {
        build_carriageway(scenery, lane);
    } else if (is_twin(scenery, lane)) {
        return;
    } else if (lane->info.type == NFK_LANE_CROSSWALK) {
        add_along(scenery, lane, (Ribbon){LAYER_GROUND, -half, half, 0, ASPHALT});
        add_dashes(scenery, lane, (Ribbon){LAYER_MARKINGS, -half, half, PAINT_LIFT, PAINT}, 0.55f, 1.1f);
    } else if (lane->info.type == NFK_LANE_PAVEMENT) {
        add_along(scenery, lane, (Ribbon){LAYER_GROUND, -half - 0.3f, half + 0.3f, PAVEMENT_LIFT, PAVING});
    } else {
        build_track(scenery, lane);
    }
}

// A deck that casts a shadow, on piers that keep clear of whatever passes beneath.
static void build_viaduct(Scenery *scenery, const Lane *lane) {
    const vec3s *points = points_of(scenery, lane);
    for (uint32_t i = 1; i < lane->count; i++) {
        vec3s from = points[i - 1], to = points[i];
        if (fmaxf(from.y, to.y) < scenery->ground + AT_GROUND) continue;
        Mesh *mesh = scenery_mesh(scenery, LAYER_SOLID, from);
        mesh->place = place_facing(from, heading_to(from, to));
        float run = hypotf(to.x - from.x, to.z - from.z), rise = to.y - from.y;
        const vec2s side[] = {V2(0, -0.04f), V2(run, rise - 0.04f), V2(run, rise - 0.8f), V2(0, -0.8f)};
        mesh_extrude(mesh, side, 4, -lane->width / 2 - 0.5f, lane->width / 2 + 0.5f, STONE);
        mesh->place = place_at(V3(0, 0, 0));
    }
    Walk walk = {.points = points, .count = lane->count};
    for (Place place; walk_on(&walk, 14, &place);) {
        if (place.at.y < scenery->ground + 2 || plot_has(&scenery->plot, place.at, 1.5f, USE_WAY)) continue;
        mesh_cylinder(scenery_mesh(scenery, LAYER_SOLID, place.at), V3(place.at.x, scenery->ground - 0.2f, place.at.z),
                      raised(place.at, -0.7f), 0.7f, 0.9f, 6, STONE);
    }
}

static void mark_lane(Scenery *scenery, const Lane *lane, bool only_on_ground) {
    const vec3s *points = points_of(scenery, lane);
    for (uint32_t i = 1; i < lane->count; i++) {
        if (only_on_ground && fmaxf(points[i - 1].y, points[i].y) > scenery->ground + AT_GROUND) continue;
        plot_mark_line(&scenery->plot, &points[i - 1], 2, lane->width / 2, USE_WAY);
    }
}

static bool is_turn(const Lane *lane) {
    return lane_is_for_cars(lane) && lane->info.type == NFK_LANE_TURN;
}

// Paves the ground between a turn and each later one that starts or ends where it does.
static void fill_junction(Scenery *scenery, const Lane *turn) {
    const vec3s *own = points_of(scenery, turn);
    const Lane *end = scenery->lanes.items + scenery->lanes.count;
    for (const Lane *other = turn + 1; other < end && other - turn < JUNCTION_REACH; other++) {
        const vec3s *others = points_of(scenery, other);
        if (!is_turn(other) || other->count != turn->count) continue;
        uint32_t last = turn->count - 1;
        if (glms_vec3_distance(own[0], others[0]) > 0.1f && glms_vec3_distance(own[last], others[last]) > 0.1f)
            continue;
        for (uint32_t i = 1; i < last; i++) {
            const vec3s across[] = {own[i], others[i]};
            float half = glms_vec3_distance(own[i - 1], own[i + 1]) / 2;
            if (glms_vec3_distance(own[i], others[i]) > turn->width)
                add_ribbon(scenery, across, 2, (Ribbon){LAYER_GROUND, -half, half, 0, ASPHALT});
        }
    }
}

void build_roads(Scenery *scenery) {
    FOR_EACH(const Lane, lane, scenery->lanes) {
        build_surface(scenery, lane);
        if (is_turn(lane)) fill_junction(scenery, lane);
        mark_lane(scenery, lane, true);
    }
    FOR_EACH(const Lane, lane, scenery->lanes) build_viaduct(scenery, lane);
    FOR_EACH(const Lane, lane, scenery->lanes) mark_lane(scenery, lane, false);
}

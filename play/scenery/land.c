// The land out to the horizon, with water for the ships and runways for the planes.
#include "scenery/parts.h"

#define COAST_DIRECTIONS 16
#define HORIZON 2500.0f // metres beyond the world
#define CHANNEL_SIDES 20

// The sea is all that lies beyond `at` in the direction `seaward`.
typedef struct {
    vec3s seaward;
    float at, room; // `room` is the gap between what is on land and the ships
} Coast;

static Coast coast_facing(const Scenery *scenery, vec3s seaward) {
    float land = -FLT_MAX, ships = FLT_MAX;
    FOR_EACH(const vec3s, point, scenery->lane_points) land = glm_max(land, glms_vec3_dot(*point, seaward));
    for (int i = 0; scenery->has_level && i < 4; i++) {
        Bounds level = scenery->level_bounds;
        vec3s corner = V3(i & 1 ? level.low.x : level.high.x, 0, i & 2 ? level.low.z : level.high.z);
        land = fmaxf(land, glms_vec3_dot(corner, seaward));
    }
    FOR_EACH(const Course, course, scenery->courses) {
        FOR_EACH(const vec3s, point, course->points) {
            float out = glms_vec3_dot(*point, seaward);
            if (course->type == NFK_VEHICLE_SHIP) ships = fminf(ships, out - course->width);
            if (course->type == NFK_VEHICLE_PLANE && point->y <= scenery->ground) land = fmaxf(land, out);
        }
    }
    if (ships == FLT_MAX) return (Coast){.room = -1};
    land = fmaxf(land, ships - 100);
    return (Coast){seaward, land + fminf((ships - land) / 2, 12), ships - land};
}

static Coast best_coast(const Scenery *scenery) {
    Coast best = {.room = 0};
    for (int i = 0; i < COAST_DIRECTIONS; i++) {
        float angle = TURN * (float)i / COAST_DIRECTIONS;
        Coast coast = coast_facing(scenery, V3(sinf(angle), 0, cosf(angle)));
        if (coast.room > best.room) best = coast;
    }
    return best;
}

// From `back` to `front` along the place's own X, and `reach` to each side.
static void add_expanse(Mesh *mesh, Place place, vec2s along, float reach, float level, Colour colour) {
    mesh->place = place;
    const vec2s corners[] = {V2(along.x, -reach), V2(along.y, -reach), V2(along.y, reach), V2(along.x, reach)};
    mesh_floor(mesh, corners, 4, level, colour);
    mesh->place = place_at(V3(0, 0, 0));
}

static void build_sea(Scenery *scenery, Place shore, float reach) {
    add_expanse(&scenery->sea, shore, V2(0, reach), reach, WATER_LEVEL, WATER);
    scenery->land.place = shore;
    mesh_box(&scenery->land, V3(-1, 0, 0), V3(2.4f, 0.5f, 2 * reach), MOTTLED(STONE));
    scenery->land.place = place_at(V3(0, 0, 0));
    Plot *plot = &scenery->plot;
    for (int row = 0; row < plot->rows; row++) {
        vec3s first = glms_vec3_sub(stepped(plot->corner, V3(0, 0, 1), (float)row * plot->cell_size), shore.at);
        float out = glms_vec3_dot(first, shore.forward), onward = shore.forward.x * plot->cell_size;
        for (int column = 0; column < plot->columns; column++) {
            if (out + (float)column * onward > -3) plot->cells[row * plot->columns + column] |= USE_WATER;
        }
    }
}

static void add_waterway(Scenery *scenery, const Course *course, Ribbon ribbon) {
    const vec3s *points = course->points.items;
    for (uint32_t i = 1; i < course->points.count; i++) {
        add_ribbon(scenery, &points[i - 1], 2, ribbon);
        vec2s pool[CHANNEL_SIDES];
        for (int k = 0; k < CHANNEL_SIDES; k++) {
            float angle = TURN * (float)k / CHANNEL_SIDES;
            pool[k] = V2(points[i].x + ribbon.right * cosf(angle), points[i].z + ribbon.right * sinf(angle));
        }
        mesh_floor(scenery_mesh(scenery, ribbon.layer, points[i]), pool, CHANNEL_SIDES, points[i].y + ribbon.lift,
                   ribbon.colour);
    }
}

// Where no straight coast parts the ships from the land, each has a channel of its own.
static void build_channel(Scenery *scenery, const Course *course) {
    float half = course->length + course->width;
    add_waterway(scenery, course, (Ribbon){LAYER_WATER, -half, half, WATER_LEVEL, WATER});
    add_waterway(scenery, course, (Ribbon){LAYER_GROUND, -half - 4, half + 4, SHORE_LEVEL, SAND});
    plot_mark_line(&scenery->plot, course->points.items, course->points.count, half + 4, USE_WATER);
}

static void build_runways(Scenery *scenery, const Course *course) {
    const vec3s *points = course->points.items;
    float half = course->width * 0.9f;
    for (uint32_t i = 1; i < course->points.count; i++) {
        vec3s from = points[i - 1], to = points[i], way = heading_to(from, to);
        if (fminf(from.y, to.y) > points[0].y) continue;
        plot_mark_line(&scenery->plot, &points[i - 1], 2, 2 * half, USE_WAY); // the climb and the approach too
        if (fmaxf(from.y, to.y) > points[0].y) continue;
        const vec3s ends[] = {stepped(from, way, -2 * course->length), stepped(to, way, 2 * course->length)};
        add_ribbon(scenery, ends, 2, (Ribbon){LAYER_GROUND, -half, half, -0.025f, blended(ASPHALT, STONE, 0.25f)});
        Walk walk = {.points = &points[i - 1], .count = 2, .along = -12};
        for (Place place; walk_on(&walk, 20, &place);) {
            const vec3s dash[] = {stepped(place.at, way, -5), stepped(place.at, way, 5)};
            add_ribbon(scenery, dash, 2, (Ribbon){LAYER_GROUND, -0.5f, 0.5f, -0.005f, CREAM});
        }
    }
}

void build_land(Scenery *scenery) {
    float reach = HORIZON + 4 * glms_vec3_norm(bounds_size(scenery->bounds));
    Place middle = place_at(bounds_centre(scenery->bounds));
    middle.at.y = scenery->ground;
    Coast coast = best_coast(scenery);
    if (coast.room > 0) {
        float to_shore = coast.at - glms_vec3_dot(middle.at, coast.seaward);
        middle = place_facing(stepped(middle.at, coast.seaward, to_shore), coast.seaward);
        build_sea(scenery, middle, reach);
    }
    add_expanse(&scenery->land, middle, V2(-reach, coast.room > 0 ? 0 : reach), reach, LAND_LEVEL,
                scenery->style.outside);
    FOR_EACH(const Course, course, scenery->courses) {
        if (course->type == NFK_VEHICLE_PLANE) build_runways(scenery, course);
        if (course->type == NFK_VEHICLE_SHIP && coast.room <= 0) build_channel(scenery, course);
    }
}

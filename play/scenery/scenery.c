#include <cglm/ray.h>

#include "scenery/parts.h"

#define SMALLEST_CHUNK 48.0f // metres
#define MARKINGS_DETAIL 1.6f // points a metre, below which they would only shimmer
#define NEAR_DETAIL 3.0f     // below which a prop has its plainer model
#define LEAST_PROP 1.5f      // points of radius
#define WIDEST_PROP 9.0f     // metres from its middle to a corner
#define STUMP 0.7f           // metres: about the height to which a prop is cut down

Mesh *scenery_mesh(Scenery *scenery, Layer layer, vec3s near) {
    vec3s size = bounds_size(scenery->bounds), offset = glms_vec3_sub(near, scenery->bounds.low);
    float side = fmaxf(fmaxf(size.x, size.z) / CHUNKS_ACROSS, SMALLEST_CHUNK);
    int column = (int)glm_clamp(offset.x / side, 0, CHUNKS_ACROSS - 1);
    int row = (int)glm_clamp(offset.z / side, 0, CHUNKS_ACROSS - 1);
    return &scenery->chunks[layer][row * CHUNKS_ACROSS + column];
}

static SceneryStyle with_defaults(SceneryStyle style) {
    if (!style.floor) style.floor = SAND;
    if (!style.outside) style.outside = GRASS;
    if (!style.wall) style.wall = STONE;
    return style;
}

static void build(Scenery *scenery, Stage *stage) {
    plot_open(&scenery->plot, scenery->bounds);
    build_level(scenery, stage);
    build_roads(scenery);
    build_land(scenery);
    if (scenery->style.bare) return;
    build_town(scenery);
    plant_countryside(scenery);
}

Scenery *scenery_create(Stage *stage, Bounds *bounds) {
    Scenery *scenery = allocate_zeroed(1, sizeof *scenery);
    scenery->style = with_defaults(stage->page->scenery);
    scenery->bounds = BOUNDS_EMPTY;
    scenery->land = scenery->sea = mesh_empty();
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        for (int i = 0; i < CHUNKS_ACROSS * CHUNKS_ACROSS; i++) scenery->chunks[layer][i] = mesh_empty();
    }
    read_level(scenery, stage);
    read_traffic(scenery, stage);
    if (scenery->bounds.low.x > scenery->bounds.high.x) scenery->bounds = (Bounds){V3(-10, 0, -10), V3(10, 0, 10)};
    if (!scenery->style.none) build(scenery, stage);
    *bounds = scenery->bounds;
    return scenery;
}

void scenery_destroy(Scenery *scenery) {
    if (!scenery) return;
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        for (int i = 0; i < CHUNKS_ACROSS * CHUNKS_ACROSS; i++) mesh_free(&scenery->chunks[layer][i]);
    }
    mesh_free(&scenery->land);
    mesh_free(&scenery->sea);
    FOR_EACH(Course, course, scenery->courses) LIST_FREE(&course->points);
    LIST_FREE(&scenery->courses);
    LIST_FREE(&scenery->surface);
    LIST_FREE(&scenery->lanes);
    LIST_FREE(&scenery->lane_points);
    LIST_FREE(&scenery->props);
    free(scenery->plot.cells);
    free(scenery);
}

static bool is_near_enough(const Draw *draw, const Mesh *markings) {
    float radius = glms_vec3_norm(bounds_size(markings->bounds)) / 2;
    return draw_detail(draw, bounds_centre(markings->bounds), radius) > MARKINGS_DETAIL;
}

static void draw_chunk(Draw *draw, Layer layer, Mesh *mesh) {
    if (!mesh->indices.count || (layer == LAYER_MARKINGS && !is_near_enough(draw, mesh))) return;
    if (layer == LAYER_SOLID) {
        draw_mesh(draw, mesh, place_at(V3(0, 0, 0)), WHITE);
    } else {
        (layer == LAYER_WATER ? draw_water : draw_ground)(draw, mesh);
    }
}

// A prop is taken as an upright cylinder, a little larger than it is.
static bool hides(const Prop *prop, const Sightline *line) {
    vec3s way = glms_vec3_sub(line->eye, line->target), offset = glms_vec3_sub(prop->place.at, line->target);
    float run = fmaxf(hypotf(way.x, way.z), 0.01f), reach = fminf(prop->radius, WIDEST_PROP);
    float along = (offset.x * way.x + offset.z * way.z) / run, aside = (offset.x * way.z - offset.z * way.x) / run;
    if (along < 0 || along > run + reach || fabsf(aside) > reach) return false;
    return line->target.y + way.y * fmaxf(along - reach, 0) / run < prop->place.at.y + 1.6f * prop->radius;
}

void scenery_draw(Scenery *scenery, Draw *draw, const Sightline *sightline) {
    FOR_EACH(const Prop, prop, scenery->props) {
        float detail = draw_detail(draw, raised(prop->place.at, prop->radius / 2), prop->radius);
        if (detail * prop->radius < LEAST_PROP) continue;
        Place place = prop->place;
        if (sightline && prop->far && hides(prop, sightline))
            place = place_stretched(place, V3(1, STUMP / prop->radius, 1));
        draw_model(draw, prop->far && detail < NEAR_DETAIL ? prop->far : prop->near, place, prop->tint);
    }
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        for (int i = 0; i < CHUNKS_ACROSS * CHUNKS_ACROSS; i++) draw_chunk(draw, layer, &scenery->chunks[layer][i]);
    }
    draw_ground(draw, &scenery->land);
    draw_water(draw, &scenery->sea);
}

bool scenery_ground_at(const Scenery *scenery, const Camera *camera, vec2s screen, vec3s *point) {
    vec3s eye = camera_place(camera).at, ray = camera_ray(camera, screen);
    float nearest = FLT_MAX, distance;
    for (uint32_t i = 0; i < scenery->surface.count; i += 3) {
        vec3s *corners = &scenery->surface.items[i];
        vec3s normal = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
        if (scenery->is_one_sided && glms_vec3_dot(normal, ray) > 0) continue;
        if (glm_ray_triangle(eye.raw, ray.raw, corners[0].raw, corners[1].raw, corners[2].raw, &distance)) {
            nearest = fminf(nearest, distance);
        }
    }
    if (nearest == FLT_MAX) return camera_ground(camera, screen, scenery->ground, point);
    *point = stepped(eye, ray, nearest);
    return true;
}

bool scenery_is_3d(const Scenery *scenery) {
    return scenery->is_one_sided;
}

bool scenery_is_water(const Scenery *scenery, vec3s point) {
    return plot_has(&scenery->plot, point, 0, USE_WATER);
}

bool scenery_is_built_on(const Scenery *scenery, vec3s point) {
    return plot_has(&scenery->plot, point, 0, USE_HOUSE | USE_WATER);
}

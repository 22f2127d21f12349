// The level: a floor with dressed walls, or plain triangles for a grid or a 3D file.
#include "scenery/parts.h"

#define LOW_WALL 1.5f      // metres: most eyes see over it
#define HOUSE_BREADTH 3.5f // of the narrowest wall that is taken for a house
#define WALL_SIDE_SHADE 0.93f
#define WALL_TOP_SHADE 1.06f
#define BORDER 0.6f // metres of wall round a grid
#define HOUSE_HEIGHT 2.6f

typedef LIST(vec2s) Outline;

#define FLOOR UINT32_MAX

// Reads the floor or a wall. Its outline lasts until the next is read.
static bool read_shape(Stage *stage, uint32_t index, Outline *outline, WallShape *shape) {
    double height = 0;
    uint32_t count =
        index == FLOOR ? nfk_level_floor(stage->world, NULL, 0) : nfk_level_wall(stage->world, index, NULL, 0, &height);
    nfk_vec3 *points = allocate_zeroed(count, sizeof *points);
    if (index == FLOOR) {
        nfk_level_floor(stage->world, points, count);
    } else {
        nfk_level_wall(stage->world, index, points, count, NULL);
    }
    LIST_RESIZE(outline, count);
    *shape = (WallShape){index, outline->items, count, 0, stage_length(stage, height)};
    for (uint32_t i = 0; i < count; i++) {
        vec3s point = stage_point(stage, points[i]);
        outline->items[i] = V2(point.x, point.z);
        shape->base = point.y;
    }
    free(points);
    return count > 0;
}

static vec3s corner_of(const WallShape *shape, uint32_t i) {
    vec2s point = shape->outline[i % shape->count];
    return V3(point.x, shape->base, point.y);
}

static void read_surface(Scenery *scenery, Stage *stage, uint32_t layer) {
    const nfk_drawing *drawing;
    if (nfk_world_draw(stage->world, layer, 0, &drawing) != NFK_OK) return;
    for (uint32_t i = 0; i < drawing->triangle_count; i++) {
        LIST_PUSH(&scenery->surface, stage_point(stage, drawing->triangles[i].a));
        LIST_PUSH(&scenery->surface, stage_point(stage, drawing->triangles[i].b));
        LIST_PUSH(&scenery->surface, stage_point(stage, drawing->triangles[i].c));
    }
}

// In a mirrored world, a face that can be stood on runs the other way round.
static void read_triangles(Scenery *scenery, Stage *stage) {
    uint32_t count = nfk_level_triangles(stage->world, NULL, 0);
    nfk_vec3 *corners = allocate_zeroed(count, 3 * sizeof *corners);
    nfk_level_triangles(stage->world, corners, count);
    nfk_world_def def;
    nfk_world_get_def(stage->world, &def, sizeof def);
    bool is_mirrored = def.axes == NFK_AXES_Y_UP_LEFT_HANDED || def.axes == NFK_AXES_Y_DOWN_2D;
    for (uint32_t i = 0; i < 3 * count; i++) {
        LIST_PUSH(&scenery->surface, stage_point(stage, corners[is_mirrored ? 3 * count - 1 - i : i]));
    }
    free(corners);
}

void read_level(Scenery *scenery, Stage *stage) {
    Outline outline = {0};
    WallShape floor;
    scenery->is_flat = read_shape(stage, FLOOR, &outline, &floor);
    for (uint32_t i = 0; i < floor.count; i++) bounds_add(&scenery->bounds, corner_of(&floor, i));
    LIST_FREE(&outline);
    read_triangles(scenery, stage);
    scenery->is_one_sided = scenery->surface.count > 0;
    if (!floor.count && !scenery->surface.count) {
        read_surface(scenery, stage, NFK_DRAW_LEVEL);
        scenery->is_flat = scenery->surface.count > 0;
        if (!scenery->is_flat) read_surface(scenery, stage, NFK_DRAW_NAVMESH); // a game's own, with no level
    }
    FOR_EACH(const vec3s, corner, scenery->surface) bounds_add(&scenery->bounds, *corner);
    scenery->has_level = floor.count || scenery->surface.count;
    if (scenery->has_level) scenery->ground = scenery->bounds.low.y;
    scenery->level_bounds = scenery->bounds;
}

static void build_triangle(Scenery *scenery, const vec3s corners[3]) {
    vec3s normal = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    float rise = (corners[0].y + corners[1].y + corners[2].y) / 3 - scenery->ground;
    float steepness = 1 - fabsf(glms_vec3_normalize(normal).y);
    Colour colour = shaded(scenery->style.wall, WALL_SIDE_SHADE);
    if (steepness < 0.3f)
        colour = blended(scenery->style.floor, CARDBOARD, steepness > 0.002f ? 0.5f : glm_clamp_zo(rise / 4));
    if (steepness < 0.3f && scenery->is_flat && rise >= 0.01f) colour = shaded(scenery->style.wall, WALL_TOP_SHADE);
    Layer layer = rise < 0.01f ? LAYER_GROUND : LAYER_SOLID;
    (scenery->is_one_sided ? mesh_face : mesh_sheet)(scenery_mesh(scenery, layer, corners[0]), corners, 3,
                                                     MOTTLED(colour));
}

static void build_rim(Mesh *mesh, const WallShape *shape, float height, Colour colour) {
    for (uint32_t i = 0; i < shape->count; i++) {
        vec3s from = corner_of(shape, i), to = corner_of(shape, i + 1);
        mesh->place = place_facing(glms_vec3_center(from, to), heading_to(from, to));
        float top = height + 0.004f * (float)(i % 2); // neighbours overlap at the corner
        mesh_box(mesh, V3(0, (top - 0.2f) / 2, 0), V3(glms_vec3_distance(from, to) + 0.29f, top + 0.2f, 0.3f), colour);
    }
    mesh->place = place_at(V3(0, 0, 0));
}

// A rectangle that is broad and tall enough.
static bool build_house(Mesh *mesh, const WallShape *wall) {
    static const Colour roofs[] = {TERRACOTTA, SLATE, TERRACOTTA, STRAW};
    if (wall->count != 4 || wall->height < HOUSE_HEIGHT) return false;
    vec3s a = corner_of(wall, 0), b = corner_of(wall, 1), c = corner_of(wall, 2);
    float first = glms_vec3_distance(a, b), second = glms_vec3_distance(b, c);
    bool is_rectangle = fabsf(glms_vec3_dot(heading_to(a, b), heading_to(b, c))) < 0.02f &&
                        fabsf(fabsf(outline_area(wall->outline, 4)) - first * second) < 0.02f * first * second;
    if (!is_rectangle || fminf(first, second) < HOUSE_BREADTH || fmaxf(first, second) > 40) return false;
    mesh->place = place_facing(glms_vec3_center(a, c), first > second ? heading_to(a, b) : heading_to(b, c));
    vec3s size = V3(fmaxf(first, second), wall->height, fminf(first, second));
    add_block(mesh, size, CREAM);
    add_windows(mesh, size);
    add_gabled_roof(mesh, size, CREAM, roofs[wall->index % COUNT_OF(roofs)]);
    mesh->place = place_at(V3(0, 0, 0));
    return true;
}

static void build_wall(Scenery *scenery, const WallShape *wall) {
    Mesh *mesh = scenery_mesh(scenery, LAYER_SOLID, corner_of(wall, 0));
    bool is_built = scenery->style.build_wall && scenery->style.build_wall(mesh, wall);
    mesh->place = place_at(V3(0, 0, 0));
    if (is_built || build_house(mesh, wall)) return;
    if (wall->height <= 0) {
        mesh_floor(scenery_mesh(scenery, LAYER_WATER, corner_of(wall, 0)), wall->outline, wall->count,
                   wall->base + 0.03f, WATER);
        if (!scenery->surface.count) build_rim(mesh, wall, 0.12f, scenery->style.wall);
        return;
    }
    // Walls may overlap, so no two tops are at quite the same height.
    float top = wall->base + wall->height + 0.003f * (float)(wall->index % 4), band = fminf(0.25f, wall->height / 4);
    Colour colour = wall->height < LOW_WALL ? WOOD : scenery->style.wall;
    mesh_sides(mesh, wall->outline, wall->count, wall->base + LAND_LEVEL, top - band,
               MOTTLED(shaded(colour, WALL_SIDE_SHADE)));
    mesh_sides(mesh, wall->outline, wall->count, top - band, top, shaded(colour, 0.8f));
    mesh_floor(mesh, wall->outline, wall->count, top, shaded(colour, WALL_TOP_SHADE));
}

static void build_border(Scenery *scenery) {
    vec3s size = bounds_size(scenery->level_bounds), centre = bounds_centre(scenery->level_bounds);
    Mesh *mesh = scenery_mesh(scenery, LAYER_SOLID, centre);
    for (int side = 0; side < 4; side++) {
        float out = (side % 2 ? size.z : size.x) / 2, along = side % 2 ? size.x : size.z;
        mesh->place = place_yawed(place_at(centre), TURN * (float)side / 4);
        mesh_box(mesh, V3(out + BORDER / 2 - 0.02f, 0, BORDER / 2 - 0.02f),
                 V3(BORDER, size.y + 0.3f, along + BORDER - 0.04f), MOTTLED(scenery->style.wall));
    }
    mesh->place = place_at(V3(0, 0, 0));
}

void build_level(Scenery *scenery, Stage *stage) {
    if (scenery->has_level) plot_mark_box(&scenery->plot, scenery->level_bounds, USE_WAY);
    for (uint32_t i = 0; i < scenery->surface.count; i += 3) build_triangle(scenery, &scenery->surface.items[i]);
    if (scenery->is_flat && scenery->surface.count) build_border(scenery);
    Outline outline = {0};
    WallShape shape;
    if (read_shape(stage, FLOOR, &outline, &shape)) {
        Mesh *ground = scenery_mesh(scenery, LAYER_GROUND, corner_of(&shape, 0));
        mesh_floor(ground, shape.outline, shape.count, shape.base, MOTTLED(scenery->style.floor));
        build_rim(ground, &shape, 0.05f, shaded(scenery->style.floor, 0.8f));
    }
    for (uint32_t i = 0; read_shape(stage, i, &outline, &shape); i++) {
        if (!scenery->surface.count || shape.height <= 0)
            build_wall(scenery, &shape); // a grid's surface has the others
    }
    LIST_FREE(&outline);
}

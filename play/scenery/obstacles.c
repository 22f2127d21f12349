// Obstacles as crates, casks, blocks, doors, smoke and glass.
#include "scenery/fixtures.h"
#include "scenery/props.h"

#define DOOR_THICKNESS 0.5f // metres, at most
#define OPEN_ANGLE 1.65f    // radians

static void cask(Mesh *mesh) {
    mesh_lathe(mesh, V3(0, 0, 0), (vec2s[]){V2(0.44f, 0), V2(0.5f, 0.3f), V2(0.5f, 0.7f), V2(0.44f, 1)}, 4, 12, TINT);
    for (int i = 0; i < 2; i++) {
        float y = 0.27f + 0.4f * (float)i;
        mesh_cylinder(mesh, V3(0, y, 0), V3(0, y + 0.06f, 0), 0.51f, 0.51f, 12, CHARCOAL);
    }
}

// From its hinge along +X.
static void gate_leaf(Mesh *mesh) {
    for (int i = 0; i < 4; i++) {
        mesh_box(mesh, V3(0.125f + 0.25f * (float)i, 0.48f, 0), V3(0.22f, 0.88f, 0.1f), TINT);
    }
    for (int i = 0; i < 2; i++) mesh_box(mesh, V3(0.5f, 0.25f + 0.48f * (float)i, 0), V3(1, 0.08f, 0.16f), DARK_WOOD);
}

Place obstacle_place(const Stage *stage, const nfk_obstacle_def *def) {
    return place_facing(stage_point(stage, def->position), stage_direction(stage, def->facing));
}

static vec3s corner_of(const Stage *stage, const nfk_obstacle_def *def, uint32_t index) {
    nfk_vec3 metres = nfk_world_to_metres(stage->world, def->points[index % def->point_count]);
    return V3((float)metres.x, 0, (float)metres.z);
}

vec3s obstacle_reach(const Stage *stage, const nfk_obstacle_def *def) {
    vec3s reach = V3(stage_length(stage, def->length) / 2, stage_length(stage, def->height) / 2,
                     stage_length(stage, def->width) / 2);
    if (def->shape == NFK_SHAPE_BOX) return reach;
    reach.x = reach.z = def->shape == NFK_SHAPE_CYLINDER ? stage_length(stage, def->radius) : 0;
    for (uint32_t i = 0; def->shape == NFK_SHAPE_POLYGON && i < def->point_count; i++) {
        reach = glms_vec3_maxv(reach, glms_vec3_abs(corner_of(stage, def, i)));
    }
    return reach;
}

bool is_door(const Stage *stage, const nfk_obstacle_def *def) {
    vec3s reach = obstacle_reach(stage, def);
    return def->open_to || (def->blocks_walking && def->blocks_sight && def->shape == NFK_SHAPE_BOX &&
                            2 * fminf(reach.x, reach.z) <= DOOR_THICKNESS && fmaxf(reach.x, reach.z) >= DOOR_THICKNESS);
}

static Place door_post(const Stage *stage, const nfk_obstacle_def *def, int side) {
    Place place = obstacle_place(stage, def);
    vec3s reach = obstacle_reach(stage, def);
    if (reach.z > reach.x) place = place_yawed(place, TURN / 4);
    return place_moved(place, V3((float)side * fmaxf(reach.x, reach.z), 0, 0));
}

DoorLeaf door_leaf(const Stage *stage, const nfk_obstacle_def *def, int side) {
    vec3s reach = glms_vec3_maxv(obstacle_reach(stage, def), V3(0.01f, 0.01f, 0.01f));
    float swing = (side > 0 ? GLM_PIf : 0) + (def->open_to == NFK_ALL_TEAMS ? (float)side * OPEN_ANGLE : 0);
    return (DoorLeaf){place_yawed(door_post(stage, def, side), swing), fmaxf(reach.x, reach.z), 2 * reach.y};
}

// One that only some may pass stays shut, in the colour of the first of them.
static void draw_door(const Stage *stage, Draw *draw, const nfk_obstacle_def *def) {
    bool is_open = def->open_to == NFK_ALL_TEAMS;
    Colour colour = def->open_to && !is_open ? team_colour((uint32_t)__builtin_ctzll(def->open_to)) : WOOD;
    for (int side = -1; side <= 1; side += 2) {
        Place post = door_post(stage, def, side);
        DoorLeaf leaf = door_leaf(stage, def, side);
        float top = leaf.height + 0.2f;
        draw_model(draw, slab, place_stretched(post, V3(0.35f, top, 0.5f)), DARK_WOOD);
        draw_model(draw, slab, place_scaled(place_moved(post, V3(0, top, 0)), 0.28f), is_open ? GREEN : RED);
        draw_model(draw, gate_leaf, place_stretched(leaf.hinge, V3(leaf.width, leaf.height, 1)), colour);
    }
}

static void draw_smoke(Draw *draw, Place place, vec3s reach, float time) {
    for (uint32_t i = 0; i < 16; i++) {
        float drift = 0.15f * sinf(time + (float)i);
        vec3s at = V3(reach.x * (1.5f * scatter(3 * i) - 0.75f + drift), reach.y * (0.6f + scatter(3 * i + 1)),
                      reach.z * (1.5f * scatter(3 * i + 2) - 0.75f));
        draw_puff(draw, place_point(place, at), 0.55f * fmaxf(reach.x, reach.z), faded(CREAM, 0.5f));
    }
}

static void draw_glass(Draw *draw, Place place, vec3s reach) {
    for (int side = 0; side < 4; side++) {
        vec3s a = place_point(place, V3(side % 3 ? -reach.x : reach.x, 0, side < 2 ? reach.z : -reach.z));
        vec3s b = place_point(place, V3(side < 2 ? -reach.x : reach.x, 0, side % 3 ? -reach.z : reach.z));
        const vec3s rim[] = {b, raised(b, 2 * reach.y), raised(a, 2 * reach.y)};
        draw_fan(draw, a, rim, 3, faded(GLASS, 0.3f), faded(GLASS, 0.3f));
        draw_line(draw, rim[1], rim[2], 1.5f, WHITE);
    }
}

static void draw_block(const Stage *stage, Draw *draw, const nfk_obstacle_def *def, float height) {
    Place place = obstacle_place(stage, def);
    vec3s top[NFK_MAX_OBSTACLE_POINTS];
    for (uint32_t i = 0; i < def->point_count; i++) {
        vec3s a = place_point(place, corner_of(stage, def, i)), b = place_point(place, corner_of(stage, def, i + 1));
        Place side = place_facing(glms_vec3_center(a, b), heading_to(a, b));
        draw_model(draw, slab, place_stretched(side, V3(glms_vec3_distance(a, b) + 0.01f, height, 0.06f)), STONE);
        top[i] = raised(a, height);
    }
    draw_fan(draw, top[0], top + 1, def->point_count - 1, STONE, STONE);
}

void draw_obstacle(const Stage *stage, Draw *draw, const nfk_obstacle_def *def) {
    Place place = obstacle_place(stage, def);
    vec3s reach = glms_vec3_maxv(obstacle_reach(stage, def), V3(0.01f, 0.01f, 0.01f));
    if (is_door(stage, def)) {
        draw_door(stage, draw, def);
    } else if (!def->blocks_walking && def->blocks_sight && !def->blocks_shots) {
        draw_smoke(draw, place, reach, (float)stage->time);
    } else if (!def->blocks_sight && def->shape == NFK_SHAPE_BOX) {
        draw_glass(draw, place, reach);
    } else if (def->shape == NFK_SHAPE_POLYGON) {
        draw_block(stage, draw, def, 2 * reach.y);
    } else {
        draw_model(draw, def->shape == NFK_SHAPE_BOX ? slatted_crate : cask,
                   place_stretched(place, glms_vec3_scale(reach, 2)), CARDBOARD);
    }
}

#include "games/kit/gunfire.h"

#include "games/kit/agents.h"

#define MOST_SHOTS 64
#define AFTERGLOW 0.5f // seconds

typedef struct {
    nfk_shot items[MOST_SHOTS];
    uint32_t count;
} Shots;

static Shots shots_in(const Stage *stage) {
    Shots shots;
    shots.count = nfk_shot_list(stage->world, shots.items, MOST_SHOTS, sizeof *shots.items);
    if (shots.count > MOST_SHOTS) shots.count = MOST_SHOTS;
    return shots;
}

static ShotLook look_of(const Stage *stage, nfk_agent shooter) {
    nfk_agent_def def = def_of(stage, shooter);
    if (def.projectile_speed == 0) return def.weapon_range < 4 ? SHOT_CLAW : SHOT_TRACER;
    return def.projectile_speed >= 30 ? SHOT_BOLT : SHOT_FIREBALL;
}

void gunfire_note(Gunfire *gunfire, const Stage *stage) {
    Shots shots = shots_in(stage);
    for (const nfk_shot *shot = shots.items; shot < shots.items + shots.count; shot++) {
        if (shot->flying) continue;
        gunfire->spent[gunfire->count++ % COUNT_OF(gunfire->spent)] =
            (SpentShot){stage_point(stage, shot->from), stage_point(stage, shot->to), nfk_world_time(stage->world),
                        look_of(stage, shot->shooter), shot->team};
    }
}

static void fireball(Mesh *mesh) {
    mesh_sphere(mesh, V3(0, 0, 0), V3(0.34f, 0.3f, 0.3f), 6, GLOWING(0xffe27affU));
    mesh_cone(mesh, V3(-0.05f, 0, 0), V3(-1.3f, 0, 0), 0.34f, 6, GLOWING(0xff7a26ffU));
}

static void draw_flying(const Stage *stage, Draw *draw, const nfk_shot *shot) {
    vec3s from = stage_point(stage, shot->from), to = stage_point(stage, shot->to);
    vec3s at = glms_vec3_lerp(from, to, stage->between), way = heading_to(from, to);
    if (look_of(stage, shot->shooter) == SHOT_BOLT) {
        draw_line(draw, stepped(at, way, -2), at, 2, faded(WHITE, 0.6f));
        draw_line(draw, stepped(at, way, -0.8f), at, 3.5f, DARK_WOOD);
        return;
    }
    draw_model(draw, fireball, place_facing(at, way), WHITE);
    for (int i = 1; i <= 4; i++) {
        float back = (float)i;
        draw_puff(draw, stepped(at, way, -0.4f - 0.5f * back), 0.3f + 0.07f * back,
                  faded(blended(ORANGE, SLATE, back / 4), 0.7f - 0.13f * back));
    }
    draw_glow(draw, at, 1.3f, faded(ORANGE, 0.8f));
}

static void draw_claw_marks(Draw *draw, const SpentShot *shot, float age) {
    Place place = place_facing(shot->from, heading_to(shot->from, shot->to));
    for (int claw = -1; claw <= 1; claw++) {
        float x = 1.2f + 0.22f * (float)claw;
        vec3s top = place_point(place, V3(x - 0.3f, 1, 0.8f)), bottom = place_point(place, V3(x, -0.2f, -0.7f));
        draw_line(draw, top, glms_vec3_lerp(top, bottom, fminf(5 * age, 1)), 3, faded(WHITE, 1 - age));
    }
}

static void draw_spent(Draw *draw, const SpentShot *shot, float age, uint32_t seed) {
    if (shot->look == SHOT_CLAW) {
        draw_claw_marks(draw, shot, age);
    } else if (shot->look == SHOT_FIREBALL) {
        draw_glow(draw, shot->to, 1.2f + 1.5f * age, faded(ORANGE, 1 - age));
        draw_burst(draw, shot->to, 1.8f, age, seed, ORANGE);
    } else {
        draw_burst(draw, shot->to, 0.7f, age, seed, CREAM);
    }
    if (shot->look != SHOT_TRACER) return;
    vec3s tail = glms_vec3_lerp(shot->from, shot->to, age * age);
    draw_line(draw, tail, shot->to, 3, faded(team_colour(shot->team), 1 - age));
    draw_line(draw, tail, shot->to, 1, faded(WHITE, 1 - age));
    if (age < 0.3f) draw_glow(draw, stepped(shot->from, heading_to(shot->from, shot->to), 1.3f), 0.8f, GOLD);
}

void gunfire_draw(const Gunfire *gunfire, const Stage *stage, Draw *draw) {
    Shots shots = shots_in(stage);
    for (const nfk_shot *shot = shots.items; shot < shots.items + shots.count; shot++) {
        if (shot->flying) draw_flying(stage, draw, shot);
    }
    for (uint32_t i = 0; i < gunfire->count && i < COUNT_OF(gunfire->spent); i++) {
        const SpentShot *shot = &gunfire->spent[i];
        float age = (float)(stage->time + stage->step_seconds - shot->time) / AFTERGLOW;
        if (age >= 0 && age < 1) draw_spent(draw, shot, age, i + (uint32_t)(100 * shot->time));
    }
}

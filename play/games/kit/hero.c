#include "games/kit/hero.h"

#include "games/kit/agents.h"

#define ACCELERATION 40.0f   // m/s²
#define TURN_RATE (2 * TURN) // radians a second
#define CROUCH_SECONDS 0.2f
#define SNEAK_VISIBILITY 0.6f
#define ARRIVAL 0.25f // metres from its goal

Hero hero_take(Stage *stage, nfk_agent agent) {
    nfk_agent_def def = def_of(stage, agent);
    def.mover = NFK_MOVER_PLAYER;
    def.brain = NULL;
    nfk_agent_set_def(stage->world, agent, &def);
    if (def.weapon_range > 0) nfk_agent_attack(stage->world, agent, (nfk_agent){0});
    stage->steers = true;
    return (Hero){.agent = agent};
}

nfk_query *hero_query(Stage *stage, nfk_agent agent) {
    nfk_query_def def = nfk_query_defaults(stage->world);
    def.radius = def_of(stage, agent).radius;
    def.sight = 1;
    nfk_query *query = NULL;
    nfk_query_create(stage->world, &def, &query);
    return query;
}

void hero_close(Stage *stage) {
    nfk_query_destroy(stage->own);
}

bool hero_takes_right_click(const Hero *hero, const Stage *stage, Input *input) {
    bool sends_another = stage->selected.agent.id && stage->selected.agent.id != hero->agent.id;
    return !sends_another && input_take_click(input, MOUSE_RIGHT);
}

// Clicks on characters are left to the inspector.
void hero_listen(Hero *hero, Stage *stage, Input *input, bool left_walks) {
    hero->way = camera_way(&stage->camera, input_arrows(input));
    hero->holds_sneak = input->held[KEY_SHIFT];
    if (glms_vec3_norm2(hero->way) > 0) hero->has_goal = false;
    vec3s point;
    if (!camera_ground(&stage->camera, input->mouse, 0, &point)) return;
    bool is_on_ground = !stage_figure_at(stage, input->mouse);
    if (hero_takes_right_click(hero, stage, input) ||
        (left_walks && is_on_ground && input_take_click(input, MOUSE_LEFT))) {
        stage->selected = (Subject){0};
        hero->goal = glms_vec3_minv(glms_vec3_maxv(point, stage->bounds.low), stage->bounds.high);
        hero->goal.y = 0;
        hero->has_goal = true;
    }
}

float hero_visibility(const Hero *hero) {
    return glm_lerp(1, SNEAK_VISIBILITY, hero->crouch);
}

void hero_mind_stealth(Hero *hero, Stage *stage, double footstep_range) {
    float change = (float)stage->step_seconds / CROUCH_SECONDS;
    hero->crouch = glm_clamp_zo(hero->crouch + (hero_sneaks(hero) ? change : -change));
    nfk_agent_crouch(stage->world, hero->agent, hero_sneaks(hero));
    nfk_agent_def def = def_of(stage, hero->agent);
    double visibility = hero_visibility(hero), footsteps = hero_sneaks(hero) ? 0 : footstep_range;
    if (def.visibility == visibility && def.footstep_range == footsteps) return;
    def.visibility = visibility;
    def.footstep_range = footsteps;
    nfk_agent_set_def(stage->world, hero->agent, &def);
}

static vec3s turned_towards(vec3s facing, vec3s wanted, float most) {
    float angle = atan2f(glms_vec3_dot(right_hand(facing), wanted), glms_vec3_dot(facing, wanted));
    return place_yawed(place_facing(V3(0, 0, 0), facing), -glm_clamp(angle, -most, most)).forward;
}

nfk_pose hero_stride(const Hero *hero, Stage *stage, vec3s way, float speed) {
    nfk_pose pose = pose_of(stage, hero->agent);
    float seconds = (float)stage->step_seconds;
    vec3s velocity = stage_point(stage, pose.velocity), facing = stage_point(stage, pose.facing);
    vec3s lacking = glms_vec3_sub(glms_vec3_scale(way, speed), velocity);
    velocity = stepped(velocity, lacking, fminf(ACCELERATION * seconds / (glms_vec3_norm(lacking) + 1e-6f), 1));
    vec3s look = nfk_world_time(stage->world) < hero->aims_until ? hero->aim : way;
    if (glms_vec3_norm2(look) > 0) facing = turned_towards(facing, look, TURN_RATE * seconds);
    return (nfk_pose){stage_world_point(stage, stepped(stage_point(stage, pose.position), velocity, seconds)),
                      stage_world_point(stage, facing), stage_world_point(stage, velocity)};
}

// Its velocity is what it made good, so it does not run on the spot against a wall, nor shoot off when shoved.
void hero_place(const Hero *hero, Stage *stage, nfk_pose pose) {
    vec3s moved = glms_vec3_sub(stage_point(stage, pose.position), feet_of(stage, hero->agent));
    float speed =
        fminf(glms_vec3_norm(moved) / (float)stage->step_seconds, glms_vec3_norm(stage_point(stage, pose.velocity)));
    pose.velocity = stage_world_point(stage, glms_vec3_scale(glms_vec3_normalize(moved), speed));
    nfk_agent_set_poses(stage->world, &hero->agent, 1, &pose, sizeof pose);
}

// The direction to the next corner on the way to its goal, or none once it is there.
static vec3s way_to_goal(Hero *hero, Stage *stage) {
    nfk_path_def def = nfk_path_defaults();
    def.or_nearest = 1;
    const nfk_path *path = NULL;
    vec3s feet = feet_of(stage, hero->agent);
    nfk_status status =
        nfk_query_path(stage->own, stage_world_point(stage, feet), stage_world_point(stage, hero->goal), &def, &path);
    hero->has_goal = status == NFK_OK && path->length > ARRIVAL;
    if (!hero->has_goal) return V3(0, 0, 0);
    hero->goal = stage_point(stage, path->points[path->point_count - 1]);
    uint32_t next = 1;
    while (next + 1 < path->point_count && glms_vec3_distance(feet, stage_point(stage, path->points[next])) < 0.1f)
        next++;
    return heading_to(feet, stage_point(stage, path->points[next]));
}

// It is pushed a little to the right as well, so that it slips round one whom it meets head on.
static vec3s clear_of_bodies(const Hero *hero, const Stage *stage, vec3s at) {
    Group others = others_of(stage, hero->agent);
    double radius = def_of(stage, hero->agent).radius;
    for (uint32_t i = 0; i < others.count; i++) {
        vec3s other = feet_of(stage, others.agents[i]), away = heading_to(other, at);
        float overlap = (float)(radius + def_of(stage, others.agents[i]).radius) - glms_vec3_distance(at, other);
        if (overlap > 0) at = stepped(at, stepped(away, right_hand(away), -0.2f), fminf(overlap, 0.2f));
    }
    return at;
}

void hero_walk(Hero *hero, Stage *stage, float speed) {
    if (!vitals_of(stage, hero->agent).alive) {
        hero->has_goal = false;
        return;
    }
    nfk_pose pose = hero_stride(hero, stage, hero->has_goal ? way_to_goal(hero, stage) : hero->way, speed);
    vec3s wanted = clear_of_bodies(hero, stage, stage_point(stage, pose.position));
    if (nfk_query_nearest(stage->own, stage_world_point(stage, wanted), 1, &pose.position, NULL) != NFK_OK) return;
    hero_place(hero, stage, pose);
}

void hero_draw_marks(const Hero *hero, const Stage *stage, Draw *draw, Colour colour) {
    const Figure *figure = figure_of(stage, hero->agent);
    if (!figure || figure->fallen > 0) return;
    draw_ring(draw, raised(figure->at, GROUND_LIFT), figure->width / 2 + 0.4f, 0.13f, 1, colour);
    if (!hero->has_goal) return;
    float pulse = 0.45f + 0.08f * sinf(8 * (float)stage->time);
    draw_ring(draw, raised(hero->goal, GROUND_LIFT), pulse, 0.1f, 1, colour);
    draw_disc(draw, raised(hero->goal, GROUND_LIFT), 0.14f, colour);
}

void hero_report(const Hero *hero, const Stage *stage, Report *report, vec3s way) {
    if (!hero->agent.id) return;
    vec3s feet = feet_of(stage, hero->agent);
    report_value(report, "hero x", "%.2f", feet.x);
    report_value(report, "hero z", "%.2f", feet.z);
    report_point(report, "ahead", stepped(feet, way, 4));
}

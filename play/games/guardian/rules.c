#include "rules.h"

#include "games/kit/agents.h"

// Metres a second.
#define RUN_SPEED 4.5f
#define SNEAK_SPEED 2.5f
#define FALL_SECONDS 0.6 // for the loser to hit the ground
#define FOOTSTEP_RANGE 9 // metres
#define HEALTH 100       // half that of the scene's own demon, which neither hides nor dodges

void hunt_begin(Stage *stage) {
    Hunt *hunt = stage->state;
    hunt->demon.agent = nfk_agent_find(stage->world, "demon");
    hunt->monk = nfk_agent_find(stage->world, "monk");
    stage->own = hero_query(stage, hunt->demon.agent);
    if (stage->is_backdrop) return;

    hunt->demon = hero_take(stage, hunt->demon.agent);
    nfk_agent_def demon = def_of(stage, hunt->demon.agent);
    demon.health = HEALTH;
    nfk_agent_set_def(stage->world, hunt->demon.agent, &demon);
    nfk_rules_def rules;
    nfk_world_get_rules(stage->world, &rules, sizeof rules);
    rules.respawn = -1;
    nfk_world_set_rules(stage->world, &rules);
}

float hunt_stone_readiness(const Stage *stage) {
    const Stone *stone = &((const Hunt *)stage->state)->stone;
    return stone->time == 0 ? 1 : (float)fmin((nfk_world_time(stage->world) - stone->time) / STONE_RELOAD, 1);
}

static void turn_to(Hunt *hunt, const Stage *stage, vec3s point) {
    hunt->demon.aim = heading_to(feet_of(stage, hunt->demon.agent), point);
    hunt->demon.aims_until = nfk_world_time(stage->world) + 0.3;
}

void hunt_throw(Stage *stage, vec3s point) {
    Hunt *hunt = stage->state;
    vec3s from = feet_of(stage, hunt->demon.agent);
    nfk_vec3 to = stage_world_point(
        stage, stepped(from, heading_to(from, point), fminf(glms_vec3_distance(from, point), STONE_RANGE)));
    if (hunt_stone_readiness(stage) < 1 || nfk_query_nearest(stage->own, to, STONE_RANGE, &to, NULL) != NFK_OK) return;
    hunt->stone = (Stone){from, stage_point(stage, to), nfk_world_time(stage->world) + stage->step_seconds, false};
    turn_to(hunt, stage, point);
}

static void land_stone(Stone *stone, Stage *stage) {
    if (stone->time == 0 || stone->has_landed || nfk_world_time(stage->world) < stone->time + STONE_FLIGHT) return;
    nfk_noise_def noise = nfk_noise_defaults(stage->world);
    noise.position = stage_world_point(stage, stone->to);
    noise.range = STONE_NOISE;
    stone->has_landed = nfk_world_make_noise(stage->world, &noise) == NFK_OK;
}

static bool is_in_reach(const Stage *stage, nfk_agent demon, nfk_agent prey) {
    if (!vitals_of(stage, prey).alive || distance_between(stage, demon, prey) > def_of(stage, demon).weapon_range)
        return false;
    nfk_vec3 from = stage_world_point(stage, raised(feet_of(stage, demon), 1));
    return nfk_query_sight(stage->own, from, stage_world_point(stage, raised(feet_of(stage, prey), 1)), NULL) == NFK_OK;
}

// The monk is clawed as soon as he is in reach; others only when the player asks.
static void claw(Hunt *hunt, Stage *stage) {
    nfk_agent demon = hunt->demon.agent, prey = is_in_reach(stage, demon, hunt->monk) ? hunt->monk : (nfk_agent){0};
    if (!prey.id && !hunt->wants_to_claw) return;
    hunt->wants_to_claw = false;
    Group enemies = enemies_of(stage, demon);
    for (uint32_t i = 0; i < enemies.count && !prey.id; i++) {
        if (is_in_reach(stage, demon, enemies.agents[i])) prey = enemies.agents[i];
    }
    vec3s ahead = stepped(feet_of(stage, demon), stage_point(stage, pose_of(stage, demon).facing), 1);
    vec3s point = prey.id ? feet_of(stage, prey) : ahead;
    if (nfk_agent_fire_at(stage->world, demon, stage_world_point(stage, raised(point, 1))) != NFK_OK) return;
    hunt->clawed_time = nfk_world_time(stage->world);
    turn_to(hunt, stage, point);
}

void hunt_before_step(Stage *stage) {
    Hunt *hunt = stage->state;
    if (stage->is_backdrop) return;
    hero_mind_stealth(&hunt->demon, stage, FOOTSTEP_RANGE);
    float speed = hero_sneaks(&hunt->demon) ? SNEAK_SPEED : RUN_SPEED;
    hero_walk(&hunt->demon, stage, hunt->is_won ? 0 : speed);
    land_stone(&hunt->stone, stage);
    if (hunt->decided_time == 0) claw(hunt, stage);
}

void hunt_after_step(Stage *stage) {
    Hunt *hunt = stage->state;
    gunfire_note(&hunt->gunfire, stage);
    nfk_events events = nfk_world_events(stage->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        bool is_demon = event->who.id == hunt->demon.agent.id, is_monk = event->who.id == hunt->monk.id;
        if (event->type == NFK_EVENT_HIT && is_demon && !hunt->is_won) hunt->hurt_time = event->time;
        if (event->type != NFK_EVENT_DIED || !(is_demon || is_monk)) continue;
        hunt->is_won |= is_monk;
        if (hunt->decided_time == 0) hunt->decided_time = event->time;
    }
}

Outcome hunt_outcome(const Stage *stage, const char **why) {
    const Hunt *hunt = stage->state;
    if (hunt->decided_time == 0 || nfk_world_time(stage->world) < hunt->decided_time + FALL_SECONDS)
        return OUTCOME_NONE;
    if (!hunt->is_won) {
        *why = "The abbey's guards have banished you.";
        return OUTCOME_LOST;
    }
    *why = hunt->hurt_time > 0 ? "You reached the monk." : "You reached the monk without a scratch.";
    return OUTCOME_WON;
}

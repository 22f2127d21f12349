#include "rules.h"

#include <stdio.h>

#include "games/kit/agents.h"

#define PLAYER_PACE 1.25f // times the speed of the soldier's kind
#define CHEST_HEIGHT 1.1f // metres

void war_begin(Stage *stage) {
    stage->own = hero_query(stage, nfk_agent_find(stage->world, "red1"));
}

nfk_rules_def war_rules(const Stage *stage) {
    nfk_rules_def rules = {0};
    nfk_world_get_rules(stage->world, &rules, sizeof rules);
    return rules;
}

const char *team_name(uint32_t team) {
    return team == 1 ? "Red" : "Blue";
}

void war_play(Stage *stage, nfk_agent soldier) {
    War *war = stage->state;
    if (war->soldier.agent.id) {
        nfk_agent_def def = def_of(stage, war->soldier.agent);
        def.mover = NFK_MOVER_NAVFOLK;
        def.brain = nfk_symbol_text(stage->world, war->brain);
        nfk_agent_set_def(stage->world, war->soldier.agent, &def);
        nfk_agent_crouch(stage->world, war->soldier.agent, 0);
    }
    nfk_thought thought = {0};
    if (soldier.id) nfk_agent_get_thought(stage->world, soldier, &thought, sizeof thought);
    war->brain = thought.brain;
    war->soldier = soldier.id ? hero_take(stage, soldier) : (Hero){0};
    war->pulls_trigger = false;
    if (soldier.id) war->side = vitals_of(stage, soldier).team;
}

static nfk_vec3 chest_of(const Stage *stage, nfk_agent agent) {
    return stage_world_point(stage, raised(feet_of(stage, agent), CHEST_HEIGHT));
}

nfk_agent war_nearest_target(const Stage *stage) {
    nfk_agent soldier = ((const War *)stage->state)->soldier.agent, nearest = {0};
    nfk_agent_def def = def_of(stage, soldier);
    Group enemies = enemies_of(stage, soldier);
    double least = def.weapon_range;
    for (uint32_t i = 0; i < enemies.count; i++) {
        nfk_agent enemy = enemies.agents[i];
        double distance = distance_between(stage, soldier, enemy);
        if (distance > least || !(def.weapon_hurts >> def_of(stage, enemy).unit_class & 1)) continue;
        if (nfk_query_sight(stage->own, chest_of(stage, soldier), chest_of(stage, enemy), NULL) != NFK_OK) continue;
        least = distance;
        nearest = enemy;
    }
    return nearest;
}

// With nothing to aim at, it fires straight ahead.
static vec3s point_of_aim(const War *war, const Stage *stage) {
    if (war->has_sights) return war->sights;
    nfk_agent soldier = war->soldier.agent, target = war_nearest_target(stage);
    if (target.id) return feet_of(stage, target);
    return stepped(feet_of(stage, soldier), stage_point(stage, pose_of(stage, soldier).facing), 10);
}

void war_before_step(Stage *stage) {
    War *war = stage->state;
    nfk_agent soldier = war->soldier.agent;
    if (!soldier.id) return;
    nfk_agent_def def = def_of(stage, soldier);
    bool ducks = war->soldier.holds_sneak;
    nfk_agent_crouch(stage->world, soldier, ducks);
    hero_walk(&war->soldier, stage, PLAYER_PACE * (float)(def.speed * (ducks ? def.crouch_speed : 1)));
    if (!war->pulls_trigger) return;
    war->pulls_trigger = false;
    vec3s point = point_of_aim(war, stage);
    double now = nfk_world_time(stage->world);
    war->soldier.aim = heading_to(feet_of(stage, soldier), point);
    war->soldier.aims_until = now + 0.6;
    if (nfk_agent_fire_at(stage->world, soldier, stage_world_point(stage, raised(point, CHEST_HEIGHT))) == NFK_OK)
        war->fired_time = now;
}

void war_after_step(Stage *stage) {
    War *war = stage->state;
    gunfire_note(&war->gunfire, stage);
    nfk_events events = nfk_world_events(stage->world);
    for (uint32_t i = 0; i < events.count && war->soldier.agent.id; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        if (event->type != NFK_EVENT_DIED) continue;
        war->kills += event->other.id == war->soldier.agent.id;
        if (event->who.id == war->soldier.agent.id) war->died_time = event->time;
    }
}

// One who only watched neither wins nor loses.
Outcome war_outcome(const Stage *stage, const char **why) {
    static char sentence[96];
    const War *war = stage->state;
    uint32_t winner = nfk_world_winner(stage->world);
    if (!winner) return OUTCOME_NONE;
    (void)snprintf(sentence, sizeof sentence, "%s takes the town, by %.0f to %.0f.", team_name(winner),
                   floor(nfk_world_score(stage->world, winner) + 1e-6),
                   floor(nfk_world_score(stage->world, 3 - winner)));
    *why = sentence;
    if (!war->side) return OUTCOME_ENDED;
    return war->side == winner ? OUTCOME_WON : OUTCOME_LOST;
}

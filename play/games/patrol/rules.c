#include "rules.h"

#include <stdio.h>

#include "games/kit/agents.h"

// Metres a second.
#define RUN_SPEED 4.6f
#define SNEAK_SPEED 2.4f
// Metres.
#define FOOTSTEP_RANGE 5
#define CHEST_REACH 2.2f
#define REACH 1.1f

const vec3s COINS[COIN_COUNT] = {{{7.5f, 0, 24}}, {{2, 0, 2}}, {{26, 0, 32.5f}}, {{50.5f, 0, 32.5f}}, {{30, 0, 2}}};

void patrol_begin(Stage *stage) {
    Patrol *patrol = stage->state;
    nfk_agent thief = nfk_agent_find(stage->world, "thief");
    stage->own = hero_query(stage, thief);
    patrol->thief = stage->is_backdrop ? (Hero){.agent = thief} : hero_take(stage, thief);
}

void patrol_before_step(Stage *stage) {
    Patrol *patrol = stage->state;
    if (stage->is_backdrop) return;
    hero_mind_stealth(&patrol->thief, stage, FOOTSTEP_RANGE);
    hero_walk(&patrol->thief, stage, hero_sneaks(&patrol->thief) ? SNEAK_SPEED : RUN_SPEED);
}

// Whoever has seen her, or whom she has bumped into.
static nfk_agent find_captor(const Stage *stage, nfk_agent thief) {
    Group guards = enemies_of(stage, thief);
    for (uint32_t i = 0; i < guards.count; i++) {
        nfk_agent guard = guards.agents[i];
        double touching = def_of(stage, guard).radius + def_of(stage, thief).radius + 0.05;
        if (sighting_of(stage, guard, thief).spotted || distance_between(stage, guard, thief) < touching) return guard;
    }
    return (nfk_agent){0};
}

static void take(const Stage *stage, double *time, vec3s feet, vec3s place, float reach) {
    if (*time == 0 && glms_vec3_distance(feet, place) < reach) *time = nfk_world_time(stage->world);
}

void patrol_after_step(Stage *stage) {
    Patrol *patrol = stage->state;
    if (stage->is_backdrop) return;
    vec3s feet = feet_of(stage, patrol->thief.agent);
    take(stage, &patrol->key_time, feet, CHEST, CHEST_REACH);
    for (int i = 0; i < COIN_COUNT; i++) take(stage, &patrol->coin_times[i], feet, COINS[i], REACH);
    patrol->has_escaped = patrol->key_time > 0 && glms_vec3_distance(feet, EXIT) < REACH;
    if (!patrol->has_escaped) patrol->captor = find_captor(stage, patrol->thief.agent);
}

int patrol_coins(const Patrol *patrol) {
    int count = 0;
    for (int i = 0; i < COIN_COUNT; i++) count += patrol->coin_times[i] > 0;
    return count;
}

Outcome patrol_outcome(const Stage *stage, const char **why) {
    static char sentence[96];
    const Patrol *patrol = stage->state;
    if (!patrol->has_escaped && !patrol->captor.id) return OUTCOME_NONE;
    if (patrol->has_escaped) {
        (void)snprintf(sentence, sizeof sentence, "You got away with %d of the %d coins.", patrol_coins(patrol),
                       COIN_COUNT);
    } else {
        (void)snprintf(sentence, sizeof sentence, "The %s caught you.", nfk_agent_name(stage->world, patrol->captor));
    }
    *why = sentence;
    return patrol->has_escaped ? OUTCOME_WON : OUTCOME_LOST;
}

// The rules of Patrol: take the key from the chest and reach the exit, unseen.
#pragma once

#include "games/kit/hero.h"

#define COIN_COUNT 5

// Places in scenes/patrol.yaml.
#define CHEST V3(26, 0, 17)
#define EXIT V3(50, 0, 0.8f)
extern const vec3s COINS[COIN_COUNT];

typedef struct {
    Hero thief;
    double key_time, coin_times[COIN_COUNT]; // when each was taken, or 0
    bool has_escaped;
    nfk_agent captor;
} Patrol;

void patrol_begin(Stage *stage);
void patrol_before_step(Stage *stage);
void patrol_after_step(Stage *stage);
Outcome patrol_outcome(const Stage *stage, const char **why);

int patrol_coins(const Patrol *patrol);

// The rules of Guardian: the demon must reach the monk, and live to strike him down.
#pragma once

#include "games/kit/gunfire.h"
#include "games/kit/hero.h"

#define STONE_RANGE 16.0f // metres
#define STONE_NOISE 13.0f // metres of walking
#define STONE_FLIGHT 0.6  // seconds
#define STONE_RELOAD 2.5  // seconds

typedef struct {
    vec3s from, to;
    double time; // at which it was thrown, or 0
    bool has_landed;
} Stone;

typedef struct {
    Hero demon;
    nfk_agent monk;
    bool wants_to_claw;
    Stone stone;
    double clawed_time, hurt_time; // when the demon last did, and was; or 0
    double decided_time;           // when the demon or the monk fell, or 0
    bool is_won;
    Gunfire gunfire;
} Hunt;

void hunt_begin(Stage *stage);
void hunt_before_step(Stage *stage);
void hunt_after_step(Stage *stage);
Outcome hunt_outcome(const Stage *stage, const char **why);

// From 0, just after a throw, to 1 when there is another stone to hand.
float hunt_stone_readiness(const Stage *stage);

// Lobs a stone over any wall, as near to a point as it can.
void hunt_throw(Stage *stage, vec3s point);

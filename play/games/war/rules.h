// The rules of Cardboard War: the scene's own match, in which the player may take a soldier over at any time.
#pragma once

#include "games/kit/gunfire.h"
#include "games/kit/hero.h"

#define MOST_ZONES 8

typedef struct {
    nfk_symbol brain; // that the player's soldier gets back
    Hero soldier;     // its agent is null while the player watches
    uint32_t side;    // the team that the player last fought for, or 0
    bool pulls_trigger;
    bool has_sights; // the mouse gives a point to fire at; otherwise it is the nearest enemy
    vec3s sights;
    double fired_time, died_time;
    int kills;
    Gunfire gunfire;
} War;

void war_begin(Stage *stage);
void war_before_step(Stage *stage);
void war_after_step(Stage *stage);
Outcome war_outcome(const Stage *stage, const char **why);

// Plays that soldier, or with null hands the last one back to its brain.
void war_play(Stage *stage, nfk_agent soldier);

// The nearest enemy whom the player's soldier could hit and hurt now, or null.
nfk_agent war_nearest_target(const Stage *stage);

nfk_rules_def war_rules(const Stage *stage);
const char *team_name(uint32_t team);

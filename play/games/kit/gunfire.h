// Shots as the player sees them: fireballs, bolts, tracers and claws, and the sparks where they end.
#pragma once

#include "stage/stage.h"

typedef enum { SHOT_CLAW, SHOT_TRACER, SHOT_BOLT, SHOT_FIREBALL } ShotLook;

typedef struct {
    vec3s from, to;
    double time;
    ShotLook look;
    uint32_t team;
} SpentShot;

// The shots that ended last, since an instant one lasts a step and a frame may hold several. It is plain data.
typedef struct {
    SpentShot spent[24];
    uint32_t count; // ever
} Gunfire;

// Call it after each step.
void gunfire_note(Gunfire *gunfire, const Stage *stage);
void gunfire_draw(const Gunfire *gunfire, const Stage *stage, Draw *draw);

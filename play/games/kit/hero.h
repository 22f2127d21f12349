// The character whom the player moves. navfolk's others see it, avoid it and shoot at it, but only the game moves it.
#pragma once

#include "stage/stage.h"

typedef struct {
    nfk_agent agent; // null while nobody is played
    vec3s way;       // that the keys ask for
    vec3s goal;      // that the mouse asked for
    bool has_goal;
    bool holds_sneak, locked_sneak;
    float crouch;      // from 0 to 1
    vec3s aim;         // a direction that it faces whichever way it walks, until...
    double aims_until; // the world's time
} Hero;

// Takes an agent over from its brain.
Hero hero_take(Stage *stage, nfk_agent agent);

// A query for the agent's navmesh and for lines of sight. Games keep it at `stage->own`, where hero_walk finds it and
// hero_close frees it.
nfk_query *hero_query(Stage *stage, nfk_agent agent);
void hero_close(Stage *stage);

// The arrows walk, and Shift sneaks. A right click on the ground walks there, as does a left one if `left_walks`.
void hero_listen(Hero *hero, Stage *stage, Input *input, bool left_walks);

// While another character is selected, a right click is left to the stage, which sends that one.
bool hero_takes_right_click(const Hero *hero, const Stage *stage, Input *input);

static inline bool hero_sneaks(const Hero *hero) {
    return hero->holds_sneak || hero->locked_sneak;
}

// Crouches or stands up, by a step. A sneak makes no footsteps, and must be nearer to be seen.
void hero_mind_stealth(Hero *hero, Stage *stage, double footstep_range);
float hero_visibility(const Hero *hero);

// Moves it by a step: at up to that many metres a second, along walls and round other bodies.
void hero_walk(Hero *hero, Stage *stage, float speed);

// For ground without a navmesh: the pose that a step towards `way` would give, and putting it there.
nfk_pose hero_stride(const Hero *hero, Stage *stage, vec3s way, float speed);
void hero_place(const Hero *hero, Stage *stage, nfk_pose pose);

// A ring at its feet, and another where it has been sent.
void hero_draw_marks(const Hero *hero, const Stage *stage, Draw *draw, Colour colour);

// "hero" is where it stands, and "ahead" is a pixel some metres along `way` from there.
void hero_report(const Hero *hero, const Stage *stage, Report *report, vec3s way);

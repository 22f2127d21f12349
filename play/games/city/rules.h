// The rules of City: the player walks or drives among the traffic, which has to cope. There is no end.
#pragma once

#include "games/kit/hero.h"

#define TOP_SPEED 22.0f // metres a second, of the player's car

typedef struct {
    Hero walker;     // its agent is null unless the player is on foot. Its goal also steers the car
    nfk_vehicle car; // null unless the player drives
    vec2s pedals;    // x steers to the right; y is forwards
    float speed;     // negative in reverse
    float steering;  // radians to the right
    int bumps;
    double bump_time;
    nfk_vehicle parked; // left by the player, and waiting for a gap to rejoin the traffic
    double parked_time;
} Visit;

// Each ends the others. The walker appears beside the pedestrian nearest to a point, and the car is the nearest one.
void visit_watch(Stage *stage);
void visit_walk(Stage *stage, vec3s near);
void visit_drive(Stage *stage, vec3s near);

void visit_before_step(Stage *stage);

// How many vehicles wait for the player, or queue behind one that does.
int visit_held_up(const Stage *stage);
bool visit_holds_up(const Stage *stage, nfk_vehicle vehicle);

// ground.c

// The height of the road under a point, or of the land.
float ground_height(const Stage *stage, vec3s point);

// Whether a house, the sea, or any figure but the player's is within `margin` of a point.
bool is_obstructed(const Stage *stage, vec3s point, float margin);

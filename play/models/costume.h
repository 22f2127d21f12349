// A character is a costume in a posture: a body, with limbs that swing from it and something in its hand.
// Costumes are made COSTUME_HEIGHT tall, with large heads that read from above.
#pragma once

#include "stage/figure.h"

#define COSTUME_HEIGHT 1.8f

typedef struct {
    Model *body;
    Model *arm, *leg;         // they hang from the origin
    Model *held;              // in the right hand, pointing along +X; may be null
    Colour sleeves, trousers; // 0 for the posture's colour
    vec2s hip, shoulder;      // how high, and how far to each side
    float carry;              // the angle at which the right arm is held forwards; 0 if it swings
    float stoop;              // the angle at which it leans forwards
} Costume;

typedef struct {
    Place place;
    Colour colour;
    float stride; // radians through the cycle of two steps
    float gait;   // from 0 at rest to 1 at a run
    float reach;  // from 0 to 1: the right arm goes up, to strike or throw
    float cheer;  // from 0 to 1: both do
    float crouch; // from 0 to 1
    float fallen; // from 0 to 1
} Posture;

// How a figure stands or walks in this frame, at its own height.
Posture posture_of(const Figure *figure, Colour colour);

void draw_costume(Draw *draw, const Costume *costume, Posture posture);

// Parts that costumes share.
void sleeved_arm(Mesh *mesh);
void bare_arm(Mesh *mesh);
void booted_leg(Mesh *mesh);
void add_head(Mesh *mesh, vec3s centre, float radius, Colour skin, Colour eyes);

// Adds a model's parts twice: as they are, and mirrored from right to left.
void add_pair(Mesh *mesh, Model *right_side);

// folk.c
extern const Costume townsman, townswoman, farmhand, priest, monk, thief, guardian, sentry;

// monsters.c
extern const Costume devil, demon, goblin;

// soldiers.c
extern const Costume rifleman, marksman, rocketeer, golem;

// What can change in play, drawn in any world: obstacles, doors, links, jumps, areas and the player's pieces.
#pragma once

#include "stage/stage.h"

Fixtures *fixtures_create(void);
void fixtures_destroy(Fixtures *fixtures);
void fixtures_draw(Stage *stage, Draw *draw);

void draw_obstacle(const Stage *stage, Draw *draw, const nfk_obstacle_def *def);
void draw_link(const Stage *stage, Draw *draw, const nfk_link_def *def);
void draw_jump(const Stage *stage, Draw *draw, const nfk_jump *jump);

// A shut door is an obstacle like any other, so one is known by its shape too: long and thin.
bool is_door(const Stage *stage, const nfk_obstacle_def *def);

typedef struct {
    Place hinge; // on the ground, and facing along the leaf as it now hangs
    float width, height;
} DoorLeaf;

// `side` is -1 or 1.
DoorLeaf door_leaf(const Stage *stage, const nfk_obstacle_def *def, int side);

// Its base, turned as it is.
Place obstacle_place(const Stage *stage, const nfk_obstacle_def *def);

// Half its length, half its height and half its width, in metres.
vec3s obstacle_reach(const Stage *stage, const nfk_obstacle_def *def);

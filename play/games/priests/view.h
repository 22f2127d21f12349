// The view of Priests and Devils: where everything stands, and how it is drawn. The river runs along Z, with the near
// bank towards -X, and its surface is at y = 0.
#pragma once

#include "draw/draw.h"
#include "ferry.h"

#define SHORE 5.4f       // metres from the middle of the river to each bank, where the boat lands
#define BANK_HEIGHT 0.7f // metres

// layout.c

float boat_length(const Ferry *ferry);
vec3s boat_position(const Ferry *ferry);
vec3s passenger_position(const Ferry *ferry, int passenger);

// The game as it was a share of the way from one step to the next.
Ferry ferry_between(const Ferry *before, const Ferry *after, float share);

// valley.c

void build_banks(Mesh *mesh);
void build_river(Mesh *mesh);
void add_woods_and_buildings(Mesh *mesh);

// view.c

enum { PICKED_NOTHING = -2, PICKED_BOAT = -1 }; // or a passenger's index

int pick_at(const Ferry *ferry, const Camera *camera, vec2s screen);

// Where a click is sure to pick a passenger or the boat.
vec3s handle_of(const Ferry *ferry, int picked);

// `time` is in seconds, and runs on after the game has ended.
void draw_ferry(Draw *draw, const Ferry *ferry, int hovered, float time);

// What the page of Cardboard War shares with its panels.
#pragma once

#include "models/costume.h"
#include "rules.h"

// Of the camera, in metres.
#define WATCHING_DISTANCE 70.0f
#define PLAYING_DISTANCE 50.0f

const Costume *costume_of(const Stage *stage, nfk_agent soldier);
void war_hud(Stage *stage, Ui *ui, Rect area);

// cardboard.c
bool build_cardboard_wall(Mesh *mesh, const WallShape *wall);

// The roads that are drawn on the board, and what lies about on the table round it.
void draw_stationery(Draw *draw);

// Things that only look good: nobody bumps into them, and they hide nothing.
#pragma once

#include "draw/draw.h"

#define PAINT_LEVEL 0.025f // metres above the floor, and under GROUND_LIFT

// A worn track through (x, z) points.
void add_track(Mesh *mesh, const vec2s *points, uint32_t count, float width, Colour colour);

// A level rectangle between two (x, z) corners.
void add_paving(Mesh *mesh, vec2s low, vec2s high, float level, Colour colour);

// Tufts of grass, scattered between two (x, z) corners.
void add_tufts(Mesh *mesh, vec2s low, vec2s high, uint32_t count);

// Flickering torches on posts, at (x, z) points.
void draw_torches(Draw *draw, const vec2s *points, uint32_t count, float time);

// What one frame shows in 3D. These calls only fill lists, which gl/ then renders, so pages run without a window.
// All copies of a model are drawn in one instanced call, and those out of sight are dropped.
#pragma once

#include "draw/camera.h"
#include "draw/mesh.h"

typedef struct Draw Draw;

// Solid things, which are lit and cast shadows.
void draw_model(Draw *draw, Model *model, Place place, Colour tint);

// A mesh of the caller's own, which must last until the frame is rendered. Ground takes shadows but casts none.
void draw_mesh(Draw *draw, Mesh *mesh, Place place, Colour tint);
void draw_ground(Draw *draw, Mesh *mesh);

// Level faces that ripple and glint, in their own colour.
void draw_water(Draw *draw, Mesh *mesh);

// The rest are unlit, may be translucent, and are drawn in order after everything solid. Lift those that lie on the
// ground by GROUND_LIFT.
#define GROUND_LIFT 0.06f

void draw_triangle(Draw *draw, vec3s a, vec3s b, vec3s c, Colour colour);

// From the centre out to each point of the rim in turn, fading from one colour to the other: a sight cone.
void draw_fan(Draw *draw, vec3s centre, const vec3s *rim, uint32_t count, Colour inner, Colour outer);

void draw_disc(Draw *draw, vec3s centre, float radius, Colour colour);

// A level band inside `radius`, for a share of a whole turn from 0 to 1.
void draw_ring(Draw *draw, vec3s centre, float radius, float width, float share, Colour colour);

// Its width is in the interface's points, at any distance.
void draw_line(Draw *draw, vec3s from, vec3s to, float width, Colour colour);

// Round and soft, and facing the camera. A puff covers what is behind it; a glow adds light to it.
void draw_puff(Draw *draw, vec3s centre, float radius, Colour colour);
void draw_glow(Draw *draw, vec3s centre, float radius, Colour colour);

// Particles that fly out from a point, fall and fade as `age` goes from 0 to 1. They follow from the seed and the age
// alone, so they pause and rewind with the game.
void draw_burst(Draw *draw, vec3s centre, float radius, float age, uint32_t seed, Colour colour);

// How many of the interface's points a metre covers there, or 0 if a sphere of that radius can neither be seen nor
// cast a shadow into view. Use it to leave out limbs and wheels that would be too small to see.
float draw_detail(const Draw *draw, vec3s centre, float radius);

// The light. Each frame starts as a clear day; a page may change it while it draws.
typedef struct {
    vec3s sun; // the direction towards it
    Colour sunlight, shade, sky, haze;
} Weather;

Weather *draw_weather(Draw *draw);

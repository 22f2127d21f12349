// A camera that orbits a point. Change `wanted` and it glides there.
#pragma once

#include "base/input.h"

typedef struct {
    vec3s target;
    float yaw;      // 0 looks towards -Z, with +X to the right; it grows as the camera goes round to its right
    float pitch;    // above the horizon; TURN / 4 looks straight down
    float distance; // metres
} View;

typedef struct {
    View wanted, shown;
    vec2s size;   // of the window, in the interface's points, without the margin
    float margin; // at the window's left, under the menu: it is drawn, but the view is centred in the rest
} Camera;

#define CAMERA_FOV 0.66f // radians from top to bottom

// Goes there at once.
void camera_jump(Camera *camera, View view);

// Backs away as the window narrows, so that what was in view stays there.
void camera_resize(Camera *camera, vec2s size);

// The view from that side that just shows the whole box.
View camera_view_of(const Camera *camera, Bounds bounds, float yaw, float pitch);

// The yaw from which the camera looks along a direction, by the shortest turn from where it is.
float camera_yaw_behind(const Camera *camera, vec3s facing);

void camera_glide(Camera *camera, float seconds);

// What pans: nothing; a drag with Shift, or with the right or middle button; or W A S D and the arrows too.
typedef enum { PAN_NEVER, PAN_BY_DRAGS, PAN_BY_DRAGS_AND_ARROWS } Panning;

// Any other drag orbits, as Q and E do. The wheel, Page Up and Page Down zoom. Returns whether it panned.
bool camera_control(Camera *camera, const Input *input, float seconds, Panning panning);

// Its eye, and the unit axes along which it looks.
Place camera_place(const Camera *camera);

// Turns input_arrows into a direction along the ground, as the player sees it. Its length is 1, or 0.
vec3s camera_way(const Camera *camera, vec2s arrows);

// Where a point shows, in the interface's points. False if it is behind the camera.
bool camera_project(const Camera *camera, vec3s point, vec2s *screen);

// The unit direction from the eye through a point of the screen.
vec3s camera_ray(const Camera *camera, vec2s screen);

// Where that ray meets the level plane at a height. False if it never does.
bool camera_ground(const Camera *camera, vec2s screen, float height, vec3s *point);

// How far along that ray it enters a sphere, or a negative number if it misses.
float camera_hit(const Camera *camera, vec2s screen, vec3s centre, float radius);

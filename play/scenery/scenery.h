// The look of any world: its level and roads as they are, in a landscape that is made up round them.
#pragma once

#include "stage/stage.h"

// `bounds` gets those of the level and roads.
Scenery *scenery_create(Stage *stage, Bounds *bounds);
void scenery_destroy(Scenery *scenery);

// The line from the camera to whom it follows. Houses and trees that would hide that figure are drawn cut down.
typedef struct {
    vec3s eye, target;
} Sightline;

// `sightline` may be null.
void scenery_draw(Scenery *scenery, Draw *draw, const Sightline *sightline);
bool scenery_is_water(const Scenery *scenery, vec3s point);

// The ground under a point of the screen.
bool scenery_ground_at(const Scenery *scenery, const Camera *camera, vec2s screen, vec3s *point);

// Whether the level is drawn from triangles, and so may slope.
bool scenery_is_3d(const Scenery *scenery);

bool scenery_is_built_on(const Scenery *scenery, vec3s point);

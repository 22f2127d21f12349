// What stops sight and shots: the level, in a tree of boxes, and blockers that can move.
#pragma once

#include "nav/level.h"
#include "navfolk/sense.h"

// A triangle, or an upright panel from the first corner to the second, which is at its top.
typedef struct {
    Point3 corners[3];
    bool is_panel;
} Occluder;

typedef struct {
    float low[3], high[3]; // metres
    uint32_t first, count; // of its occluders; with a count of 0, `first` is the first of its two children
} Branch;

// Derived from the level, when first needed.
typedef struct {
    ARRAY(Occluder) occluders;
    ARRAY(Branch) branches;
    bool built;
} Scenery;

bool nf_scenery_build(const Memory *memory, Scenery *scenery, const Level *level);
void nf_scenery_free(const Memory *memory, Scenery *scenery);

typedef enum { RAY_SIGHT = 1, RAY_SHOT = 2 } RayKind;

typedef struct {
    uint32_t id;
    uint32_t stops; // a mask of RayKind
    Vec3 position;
    Vec2 facing;
    double length, width, height;
} Blocker;

typedef ARRAY(Blocker) Blockers;

typedef struct {
    const Scenery *scenery;
    const Blockers *blockers;
} Obstructions;

typedef struct {
    double share;     // of the way at which the ray ends; 1 if nothing stops it
    uint32_t blocker; // the id of the one that does, or 0
} RayEnd;

RayEnd nf_cast_ray(Obstructions obstructions, RayKind kind, Vec3 from, Vec3 to);

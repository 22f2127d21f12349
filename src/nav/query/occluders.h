// What stops sight and shots: the level's parts, obstacles and vehicles.
#pragma once

#include "nav/carve/dynamic_level.h"
#include "nav/level/level.h"
#include "navfolk/sense.h"

// Only a fall is stopped by the ground of a flat level, which has nothing under it.
typedef enum { RAY_SIGHT = STOPS_SIGHT, RAY_SHOT = STOPS_SHOTS, RAY_FALL = STOPS_WALKING } RayKind;

typedef struct {
    const Level *level;
    const Obstacles *obstacles;
    const nfk_world *world; // whose vehicles stop the ray, or null
} Obstructions;

typedef struct {
    double share;      // of the way at which the ray ends; 1 if nothing stops it
    uint32_t obstacle; // the id of the obstacle that stops the ray, or 0
    uint32_t vehicle;  // likewise
} RayEnd;

// The share of the way at which a ray meets a part; 1 if it meets none.
double nf_cast_at_parts(const Level *level, RayKind kind, Vec3 from, Vec3 to);

// Shortens a ray that a vehicle stops sooner.
RayEnd nf_cast_at_vehicles(const nfk_world *world, RayKind kind, Vec3 from, Vec3 to, RayEnd end);

RayEnd nf_cast_ray(Obstructions obstructions, RayKind kind, Vec3 from, Vec3 to);

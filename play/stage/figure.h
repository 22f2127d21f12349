// An agent, a vehicle or a wagon, as it is to be drawn in this frame.
#pragma once

#include <navfolk/navfolk.h>

#include "draw/draw.h"

typedef struct {
    nfk_agent agent;     // null for a vehicle
    nfk_vehicle vehicle; // null for an agent. A pedestrian has both
    uint32_t type;       // a vehicle's NFK_VEHICLE_ value
    uint32_t wagon;      // counted from 1; 0 for the locomotive and everything else
    uint32_t number;     // among those of its kind, in the order that they appeared, counted from 1
    uint32_t seed;       // its own for life: give it to `scatter` to choose its colours

    vec3s at, facing;            // between two steps: the middle of its footprint, and a direction along the ground
    float speed;                 // metres a second
    float length, width, height; // an agent's length and width are its diameter
    float travelled;             // metres, to swing legs and turn wheels by

    uint32_t team;
    float health; // from 0 to 1
    float fallen; // from 0 while it lives to 1, half a second after it dies
    bool winding_up, crouched;

    float pitch, roll, steering; // as in nfk_vehicle_pose
    uint32_t lights;
} Figure;

// Its position and facing, with a vehicle's pitch and roll.
Place figure_place(const Figure *figure);

// Whether it goes on foot: an agent or a pedestrian.
static inline bool figure_walks(const Figure *figure) {
    return figure->agent.id || figure->type == NFK_VEHICLE_PEDESTRIAN;
}

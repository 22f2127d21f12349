// The room that a formation has. It flows round pillars, trees and crates, so only larger things count as walls.
#pragma once

#include "nav/links/connectivity.h"

// A mesh, as a formation of some width sees it.
typedef struct {
    const Mesh *mesh;
    double girth; // metres round the largest hole in the mesh that counts as a pillar
} Ground;

Ground nf_ground_for(const Mesh *mesh, double formation_width);

// As nf_walk, except that it goes on behind pillars.
bool nf_walk_past_pillars(Ground ground, NavLocation *location, Vec2 to);

// How many metres such a walk gets in a unit direction, up to `reach`.
double nf_clearance(Ground ground, NavLocation from, Vec2 direction, double reach);

// How many metres of a straight walk in a unit direction, up to `reach`, come before any ground that costs more than
// this.
double nf_reach_within_cost(const QueryFilter *filter, NavLocation from, Vec2 direction, double reach, double cost);

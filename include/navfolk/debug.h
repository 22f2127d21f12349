// Debug drawing: the world as plain lines and triangles, for any renderer.
#ifndef NAVFOLK_DEBUG_H
#define NAVFOLK_DEBUG_H

#include "navfolk/base.h"

// Layers, to be combined with |.
enum {
    NFK_DRAW_LEVEL = 1 << 0,   // the ground and walls, or the 3D triangles
    NFK_DRAW_NAVMESH = 1 << 1, // polygons; edges along walls are opaque, and the others faint
    NFK_DRAW_AGENTS =
        1 << 2,              // a disc in the colour of its activity, its facing and its velocity; faint with low detail
    NFK_DRAW_PATHS = 1 << 3, // each agent's corners ahead and whom it waits for; groups' paths and places
    NFK_DRAW_SENSES = 1 << 4,    // sight cones as walls cut them, and a line that grows with awareness
    NFK_DRAW_WAYPOINTS = 1 << 5, // open links in green, shut ones of up to 30 m in red, and agents' routes
    NFK_DRAW_COMBAT = 1 << 6,    // zones and shots, in their teams' colours
    NFK_DRAW_OBSTACLES = 1 << 7, // brown; orange if open to some teams, and faint if it stops nobody
    NFK_DRAW_LINKS = 1 << 8,     // in the colour of their kind; grey if disabled, red if an end is off the navmesh
    NFK_DRAW_TERRAIN = 1 << 9,   // by its usual cost: sand if cheap, brown if dear, blue if forbidden, else green
    NFK_DRAW_INDEX = 1 << 10,    // the path index: its top hubs, and the shortest paths to the first
    NFK_DRAW_GATES = 1 << 11,    // the coarse graph that gives agents rough paths: its gates, and the ways between them
    NFK_DRAW_INTERESTS = 1 << 12, // a circle round each point of interest
    NFK_DRAW_TACTICS = 1 << 14,   // spots, claims, squads, and the candidates of picks: greener and taller if better
    NFK_DRAW_ROADS = 1 << 16,     // lanes, rails, footpaths and trajectories
    NFK_DRAW_SIGNALS = 1 << 17,   // a lamp for each turn and crosswalk
    NFK_DRAW_VEHICLES = 1 << 18,  // a box for each; a car that stands is orange
    NFK_DRAW_CLAIMS = 1 << 19,    // the turns that each vehicle may take, and a line to what it waits for
    NFK_DRAW_ALL = 0x7fffffff
};

typedef struct nfk_line {
    nfk_vec3 a, b;
    uint32_t colour; // 0xRRGGBBAA
    uint32_t layer;
} nfk_line;

typedef struct nfk_triangle {
    nfk_vec3 a, b, c; // in no set winding
    uint32_t colour;
    uint32_t layer;
} nfk_triangle;

// Owned by the world, until its next nfk_world_draw.
typedef struct nfk_drawing {
    const nfk_line *lines;
    const nfk_triangle *triangles;
    uint32_t line_count;
    uint32_t triangle_count;
} nfk_drawing;

// The colour that drawing gives a team, as 0xRRGGBBAA.
NFK_API uint32_t nfk_team_colour(uint32_t team);

// `navmesh` is the index, as in nfk_navmesh_list, of the one to draw. Drawing never changes the simulation.
NFK_API nfk_status nfk_world_draw(nfk_world *world, uint32_t layers, uint32_t navmesh, const nfk_drawing **drawing);

#endif

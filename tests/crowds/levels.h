// Random levels of several families, in which a crowd can always get everywhere.
#pragma once

#include "base/random.h"
#include "base/vector.h"
#include "navfolk/navfolk.h"

typedef enum { ROOMS, STREETS, BENDS, MAZE, STOREYS, LINKS, FAMILY_COUNT } Family;

typedef struct {
    nfk_world *world;
    Random *random;
    double width;  // metres: of the largest agent, by which all lengths are scaled
    Vec2 turn;     // of the whole level, as a cosine and a sine
    Vec2 half;     // the level reaches this far from the origin, before it is turned
    double top;    // the height of its upper storey, or 0
    uint32_t room; // how many of the largest agents it may hold, and still let each get everywhere
} Level;

// Builds a level in an empty world. The first three fields must be set.
void build_level(Level *level, Family family);

// A point of the level, which is given before the turn.
nfk_vec3 level_point(const Level *level, double x, double y, double z);

const char *family_name(Family family);

// The world's spots, which are found by their handles or by where they are.
#pragma once

#include "base/compact.h"
#include "base/memory.h"
#include "navfolk/tactics.h"

typedef struct {
    uint32_t id;
    nfk_symbol name, tags; // both are held
    Point3 at;
    Vec2f facing; // zero for any
    uint64_t teams;
    uint32_t holder; // derived from the claims: a slot, or NONE
    bool is_enabled;
} Spot;

typedef struct {
    ARRAY(Spot) all;  // by rising id
    Indices by_place; // derived: indices into `all`, by rising row of the ground, then x, then id
    uint32_t last_id;
} Spots;

// Null if there is none.
Spot *nf_find_spot(const Spots *spots, nfk_spot handle);

// Adds a spot of `all` to `by_place`, which must have room, or takes it out. A spot must not move while it is there.
void nf_spot_index(Spots *spots, const Spot *spot);
void nf_spot_unindex(Spots *spots, const Spot *spot);

// The spot must have no holder.
void nf_spot_remove(Spots *spots, Spot *spot);

// The next spot that may be in a box, or null. `next` starts as 0. The box may shrink between calls.
const Spot *nf_next_spot_in(const Spots *spots, Box box, uint32_t *next);

// Whether `by_place` lists every spot, in order.
bool nf_spots_are_indexed(const Spots *spots);

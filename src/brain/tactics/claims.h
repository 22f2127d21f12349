// Claims on spots or on positions in the open. An agent has at most one claim.
//
// A node's claim ends with the node, so death, a transition, a pause and a new brain all end it, and none can leak.
// The game's own claim ends with its owner.
#pragma once

#include "brain/tactics/spots.h"

typedef struct Brains Brains;

typedef struct {
    uint32_t slot;
    uint32_t node; // that holds it, counted from the brain's first; NONE if the game made it
    nfk_spot spot; // or null
    Point3 at;     // where its owner is to stand
} PlaceClaim;

// Null if there is none.
const PlaceClaim *nf_place_claim_of(const Brains *brains, uint32_t slot);

// Ends the agent's last claim, and any other agent's on the spot. Without memory, returns false and changes nothing.
bool nf_place_claim_take(const Memory *memory, Brains *brains, PlaceClaim claim);

// The slot may be NONE, and need not have a claim.
void nf_place_claim_drop(Brains *brains, uint32_t slot);

// An escort takes one agent, its passer, through others that are in its way. See resolver.c.
#pragma once

#include "base/archive.h"
#include "base/lattice.h"
#include "navfolk/agent.h"

#define MAX_ESCORTS 32

typedef struct {
    uint32_t grade; // the greater comes first,
    uint32_t since; // and then the older order: the step in which it began
} Rank;

typedef struct {
    nfk_agent passer;
    Rank rank;             // the higher is planned first, and may take over the agents of the lower
    float until;           // it has succeeded when this many metres of the passer's route are left
    float best;            // the fewest that have been left since it began
    uint16_t idle_rounds;  // since that last fell
    uint16_t still_rounds; // for which none of its agents has moved
    bool evacuates;        // others are sent out of the way; until then, the passer only has the right to push
    bool retreats;         // the passer must first back off, to this place
    Point3 retreat;
} Escort;

// In order of rank.
typedef struct {
    Escort items[MAX_ESCORTS];
    uint32_t count;
} Escorts;

void nf_escorts_serialise(Archive *archive, Escorts *escorts);

// The bytes of the arena that the resolver needs.
uint64_t nf_crowd_resolve_scratch_bytes(uint32_t slot_count);

// An agent's claim on the next narrow passage of its route: see turns.c. Places on the route are given in metres from
// its end, so they fall as the agent walks. A claim names nothing in the mesh, which may change: a new route is simply
// scouted again.
#pragma once

#include "base/compact.h"

typedef enum {
    CLAIM_NONE,
    CLAIM_NEW,     // not decided yet, or still far away; the agent walks on
    CLAIM_QUEUED,  // its direction may go, but enough agents are already on their way in
    CLAIM_REFUSED, // agents are coming the other way
    CLAIM_NEXT,    // the same, but their turn is over, and no more may follow them in
    CLAIM_GRANTED
} PassageClaimStatus;

typedef struct {
    uint8_t status;
    bool is_door;         // the passage is so short that its mouth stands for all of it
    uint8_t alert_checks; // checks of the way for which it still knows of a queue nearby
    float scouted;        // how far its route has been scouted, or UNSCOUTED
    float entry, exit;
    float gap;      // between the walls, where they are nearest
    float hold_off; // metres from the entry at which it waits
    Point3 mouth;   // the middle of the entry
    Heading inward;
    uint32_t since;      // the step in which its status last changed
    uint32_t turn_start; // the step in which the first of its convoy was granted
} PassageClaim;

#define UNSCOUTED 1e12F
#define PASSING_ROOM 1.1 // times their summed widths: the gap that two agents need to pass each other

static inline bool is_waiting(const PassageClaim *claim) {
    return claim->status >= CLAIM_QUEUED && claim->status <= CLAIM_NEXT;
}

static inline bool is_opposed(const PassageClaim *claim) {
    return claim->status == CLAIM_REFUSED || claim->status == CLAIM_NEXT;
}

static inline bool knows_queue(const PassageClaim *claim) {
    return claim->alert_checks > 0;
}

static inline Vec2 inward_of(const PassageClaim *claim) {
    return unit_of(claim->inward);
}

// The radius of the forecourt: the ground round the mouth that is kept clear for agents coming out.
static inline double forecourt_of(const PassageClaim *claim, double radius) {
    return claim->gap / 2 + 4 * radius;
}

void nf_passage_claim_serialise(Archive *archive, PassageClaim *claim);

#include "brain/tactics/claims.h"

#include <string.h>

#include "brain/tactics/tactics.h"

static uint32_t claims_before(const Brains *brains, uint32_t slot) {
    uint32_t low = 0;
    for (uint32_t high = brains->claims.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (brains->claims.items[middle].slot < slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const PlaceClaim *nf_place_claim_of(const Brains *brains, uint32_t slot) {
    uint32_t at = claims_before(brains, slot);
    return at < brains->claims.count && brains->claims.items[at].slot == slot ? &brains->claims.items[at] : NULL;
}

const PlaceClaim *nf_place_claim_by(const AgentContext *agent, const Node *node) {
    const PlaceClaim *claim = nf_place_claim_of(agent->step->brains, agent->slot);
    return claim && claim->node == number_of(agent, node) ? claim : NULL;
}

void nf_place_claim_drop(Brains *brains, uint32_t slot) {
    if (!nf_place_claim_of(brains, slot)) return;
    uint32_t at = claims_before(brains, slot);
    PlaceClaim *claim = &brains->claims.items[at];
    if (claim->spot.id) nf_find_spot(&brains->spots, claim->spot)->holder = NONE;
    memmove(claim, claim + 1, (--brains->claims.count - at) * sizeof *claim);
}

bool nf_place_claim_take(const Memory *memory, Brains *brains, PlaceClaim claim) {
    if (!ARRAY_MAKE_ROOM(memory, &brains->claims, 1)) return false;
    nf_place_claim_drop(brains, claim.slot);
    if (claim.spot.id) {
        Spot *spot = nf_find_spot(&brains->spots, claim.spot);
        nf_place_claim_drop(brains, spot->holder);
        spot->holder = claim.slot;
    }
    uint32_t at = claims_before(brains, claim.slot);
    PlaceClaim *place = &brains->claims.items[at];
    memmove(place + 1, place, (brains->claims.count++ - at) * sizeof *place);
    *place = claim;
    return true;
}

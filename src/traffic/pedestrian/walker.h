// All that traffic asks of the crowd about a pedestrian's body, which is named by its slot.
#pragma once

#include "base/vector.h"
#include "navfolk/base.h"

typedef struct Crowd Crowd;

// What a body is doing since it was sent on an errand.
typedef enum { ERRAND_UNDER_WAY, ERRAND_ENDED, ERRAND_OVERRULED } Errand;

uint8_t nf_mover_of(const Crowd *crowd, uint32_t slot);
nfk_status nf_set_mover(nfk_world *world, nfk_agent agent, uint32_t mover);

// A player is sent nowhere, and its errand ends at once.
void nf_errand_begin(Crowd *crowd, uint32_t slot, Vec3 goal);
Errand nf_errand_of(const Crowd *crowd, uint32_t slot);

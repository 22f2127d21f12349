// The place on the next stretch of a way where an agent would wait longest: the narrowest gap between walls, or a link.
#pragma once

#include "crowd/crowd.h"

typedef struct {
    double wait;     // seconds beyond the walk there; 0 if there is none, and then the rest means nothing
    double along;    // metres from the agent
    Barrier barrier; // that keeps a search out of it
} Bottleneck;

// For an agent's own route, and for a path that it might take. They add to `work`.
Bottleneck nf_bottleneck_of_route(const CrowdStep *step, uint32_t slot, uint64_t *work);
Bottleneck nf_bottleneck_of_path(const CrowdStep *step, uint32_t slot, Path path, uint64_t *work);

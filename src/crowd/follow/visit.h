// How steering, the review and moving go through the agents that are awake.
#pragma once

#include "base/prefetch.h"
#include "base/tasks.h"
#include "crowd/sleep.h"

#define VISITS_AHEAD 5

typedef void Visit(const CrowdStep *step, uint32_t slot);

// `walker_bytes` is how much of each walker to prefetch.
static inline void visit_walkers(const CrowdStep *step, const uint32_t *slots, uint32_t count, size_t walker_bytes,
                                 Visit *visit) {
    for (uint32_t i = 0; i < count; i++) {
        if (i + VISITS_AHEAD < count) {
            uint32_t coming = slots[i + VISITS_AHEAD];
            prefetch(&step->crowd->walkers.items[coming], walker_bytes);
            prefetch(&step->context.entities->bodies.items[coming], sizeof(Body));
            prefetch(avoidance_input_of(step, coming), sizeof(AvoidanceInput));
            PREFETCH(avoidance_work_of(step, coming));
            PREFETCH(&step->scratch->avoidance.clearings.items[coming]);
        }
        visit(step, slots[i]);
    }
}

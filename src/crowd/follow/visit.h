// Steering, the review and moving go through agents whose records lie far apart, and ask for them ahead of time.
#pragma once

#include "base/prefetch.h"
#include "crowd/sleep.h"

// What any of them reads of a walker ends with the status of its claim.
static inline void prefetch_agent(const CrowdStep *step, uint32_t slot) {
    prefetch(&step->crowd->walkers.items[slot], offsetof(Walker, claim.scouted));
    PREFETCH(&step->context.entities->bodies.items[slot]);
    PREFETCH(&step->scratch->avoidance.clearings.items[slot]);
    prefetch_line(avoidance_input_of(step, slot));
}

#define FETCHED_TOGETHER 16

// Where nothing can be prefetched, a batch that reaches the start of a run of agents fetches the whole run.
static inline void fetch_agents(const CrowdStep *step, const uint32_t *slots, uint32_t begin, uint32_t count,
                                uint32_t end) {
    uint32_t first = (begin + FETCHED_TOGETHER - 1) / FETCHED_TOGETHER * FETCHED_TOGETHER;
    if (first >= begin + count) return;
    for (uint32_t i = first; i < first + FETCHED_TOGETHER && i < end; i++) {
        fetch(&step->crowd->walkers.items[slots[i]], offsetof(Walker, claim.scouted));
        fetch(&step->context.entities->bodies.items[slots[i]], sizeof(Body));
        fetch(&step->scratch->avoidance.clearings.items[slots[i]], sizeof(Clearing));
    }
}

static inline void prefetch_ground(const CrowdStep *step, const Walker *walker) {
    if (walker->mesh != NONE)
        prefetch_line(&step->meshes->items[walker->mesh].polygons.items[walker->location.polygon]);
}

#define SURROUNDING_EDGES 128 // to either side of an agent's own, in the order of the mesh

// A walk over the mesh learns of each polygon only from the last, so it would wait for memory at every one. Polygons
// that are near on the ground are mostly near in memory, and asking for them all at once is much quicker.
static inline void prefetch_surroundings(const CrowdStep *step, const Walker *walker) {
    if (!is_under_way(walker)) return;
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    uint32_t polygon = walker->location.polygon;
    PREFETCH_AROUND(&mesh->edges, mesh->polygons.items[polygon].first_edge, SURROUNDING_EDGES);
    PREFETCH_AROUND(&mesh->polygons, polygon, SURROUNDING_EDGES / 6);
}

#define AGENTS_AHEAD 12 // at which their records are asked for

// The agents whose records are to be asked for. A processor drops such requests if too many come at once, so a batch
// makes them a quarter at a time.
typedef struct {
    const uint32_t *next, *end;
} Coming;

static inline void prefetch_some(const CrowdStep *step, Coming *coming, uint32_t count) {
    for (; count > 0 && coming->next < coming->end; count--) prefetch_agent(step, *coming->next++);
}

// Those that are AGENTS_AHEAD later in a list than a batch.
static inline Coming coming_after(const uint32_t *slots, uint32_t begin, uint32_t count, uint32_t end) {
    uint32_t first = begin + AGENTS_AHEAD < end ? begin + AGENTS_AHEAD : end;
    return (Coming){&slots[first], &slots[first + count < end ? first + count : end]};
}

static inline void prefetch_first(const CrowdStep *step, const uint32_t *slots, uint32_t begin, uint32_t end) {
    prefetch_some(step, &(Coming){&slots[begin], &slots[end]}, AGENTS_AHEAD);
}

// The cheapest way from one spot to another, on foot and over links. Queries and the crowd ask this, not the search.
#pragma once

#include "nav/portals.h"

// What leads from a point of a path to the next.
typedef struct {
    nfk_link link; // null for a walk
    double cost;   // of the link, in metres
} Leg;

typedef struct {
    Atlas atlas;
    Search search; // its path is the journey's
    Portals portals;
    uint64_t work, opening_work; // all so far, and the part of it before the search
    bool out_of_memory;
    ARRAY(Leg) legs; // by point of the path; empty if it is all walked
} Journey;

void nf_journey_init(Journey *journey, const Memory *memory);

// The goal must be reachable: see nf_atlas_reaches.
void nf_journey_begin(Journey *journey, const Ways *ways, Spot start, Spot goal);

// As nf_search_run. The links and the mesh must not have changed since it began.
nfk_status nf_journey_run(Journey *journey, const Ways *ways, uint64_t work_limit);

static inline Leg leg_after(const Journey *journey, uint32_t point) {
    return point < journey->legs.count ? journey->legs.items[point] : (Leg){0};
}

void nf_journey_free(Journey *journey);

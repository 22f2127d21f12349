// The sections of a save, in the order that they are written, read and hashed. Each area owns its own.
#pragma once

#include "world/world.h"

typedef void SectionSerialiser(Archive *archive, nfk_world *world);

typedef struct {
    const char *tag; // of 4 capitals; its resume section has the same in lower case

    // All that the API and the docs show, as named fields. Every later release opens it. Reading may use what the
    // durable sections above it have read.
    SectionSerialiser *durable;

    // Working state and caches, by position, so that the same release goes on bit for bit. It is read after all the
    // durable sections. Null if there is none.
    SectionSerialiser *resume;

    // Runs in place of `resume` when another release wrote the save: it plans again and rebuilds caches. Returns
    // NFK_OK, NFK_NO_MEMORY or NFK_BAD_DATA. Null if what the durable section leaves will do.
    nfk_status (*restart)(nfk_world *world);

    bool is_level; // it is large and seldom changes, so its hash is kept
} Section;

// Null past the last.
const Section *nf_section(uint32_t index);

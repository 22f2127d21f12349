// How far sound has to go through the air. It passes whatever a shot would pass, such as a pit or a low rail, and bends
// round corners and over ledges. It does not go through a wall, nor over one that is higher than a head.
#pragma once

#include "sense/sense.h"

// A place that a walk from a noise is known to reach.
typedef struct {
    NavLocation location;
    double metres; // of that walk
} Outpost;

// A noise on its way to its listeners.
typedef struct {
    const SenseStep *step;
    Obstructions obstructions;
    uint32_t mesh; // of the smallest agents, which has the most openings; NONE if the world has none
    Vec3 feet;     // of whatever made the noise
    Vec3 origin;   // above those
    bool is_located, is_on_mesh;
    NavLocation location;
    PathQuery *query;
    Outpost outposts[2]; // the last bend and the end of the latest walk that was found
    uint32_t outpost_count;
    uint64_t work; // in polygons of search
    bool out_of_memory;
} Sound;

// The noise leaves from the height of its source's head. `source` is a slot, or NONE.
Sound nf_sound_begin(const SenseStep *step, PathQuery *query, uint32_t mesh, Vec3 position, uint32_t source);

// Whether the sound reaches a body by a way of at most `range` metres. It changes only the sound and its query.
bool nf_sound_reaches(Sound *sound, const Body *listener, double range);

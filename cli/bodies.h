// Everyone alive at one instant, in metres with Y up: what traces, pictures and summaries are made from.
// A new type of body needs only a reader in bodies.c.
#pragma once

#include "stage.h"

#define LABEL_SIZE 24

typedef struct {
    uint32_t id;      // the same for as long as it lives
    const char *name; // perhaps empty; good until the world next changes
    const char *type;
    const char *state;
    uint32_t team;
    bool is_vehicle;
    uint32_t wagon;  // counted from 1; 0 for all else
    bool in_trouble; // stuck, or with no path
    nfk_vec3 position;
    double facing_x, facing_z;
    double speed, length, width;
    double pitch, roll; // degrees
} Body;

// All zeros is an empty list.
typedef struct {
    Body *items;
    size_t count, capacity;
} Bodies;

// Replaces the list's content.
void bodies_read(Bodies *bodies, const Stage *stage);
void bodies_free(Bodies *bodies);

// The brain's state, or for an agent with no brain, its activity.
const char *state_name(const nfk_world *world, const nfk_thought *thought, const nfk_steering *steering);

// The name, or for one who has none, as a game's own saves may hold, "#" and the id, written into `label`.
const char *name_or_label(const char *name, uint32_t id, char label[LABEL_SIZE]);

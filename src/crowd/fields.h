// What passes between the crowd's phases. Walkers are visited by slot, in the order that they lie in memory, and each
// writes a Stance. Avoidance turns those into an array for each field, by rank, so that SIMD lanes load neighbouring
// agents, and answers each with a Choice. Lengths are metres and speeds metres a second.
#pragma once

#include "base/memory.h"
#include "nav/walk.h"

#define STANCE_FIELDS(EACH) \
    EACH(bottom) \
    EACH(top) \
    EACH(radius) \
    EACH(velocity_x) \
    EACH(velocity_z) \
    EACH(wish_x) /* the velocity that its route asks for */ \
    EACH(wish_z) \
    EACH(urge_x) /* how it presses on those in its way; length 1 is full force */ \
    EACH(urge_z) \
    EACH(yields)   /* 1 if that urge is a shove that it follows */ \
    EACH(speed)    /* its top speed; 0 if it will not move for anyone */ \
    EACH(agility)  /* the change of velocity that its acceleration allows in a step */ \
    EACH(range)    /* the gap within which it heeds another */ \
    EACH(urgency)  /* one over the seconds for which it keeps its course clear */ \
    EACH(sidestep) /* the tangent of the angle by which it bears aside when hindered */ \
    EACH(standing) /* who gives way to whom: the lower to the higher */ \
    EACH(wall_x)   /* the nearest wall allows velocities v with v . wall <= wall_limit */ \
    EACH(wall_z) \
    EACH(wall_limit) \
    EACH(other_wall_x) \
    EACH(other_wall_z) \
    EACH(other_wall_limit)

#define AS_VALUE(name) float name;
#define AS_COLUMN(name) float *name; // NOLINT(bugprone-macro-parentheses): it is a declaration

typedef struct {
    STANCE_FIELDS(AS_VALUE)
    int32_t authority; // who may shove whom: the higher the lower
} Stance;

typedef struct {
    float velocity_x, velocity_z;
    float headway; // the share of the wished speed that others leave it
    float heeded;  // every body with a smaller gap than this was taken into account
    float shove_x, shove_z;
    int32_t shove_authority;
} Choice;

typedef struct {
    STANCE_FIELDS(AS_COLUMN)
    ARRAY(int32_t) authority;
    ARRAY(float) columns; // the storage of those above
    ARRAY(Stance) stances;
    ARRAY(Choice) choices;
} Fields;

bool nf_fields_reserve(const Memory *memory, Fields *fields, uint32_t slot_count);
void nf_fields_free(const Memory *memory, Fields *fields);

// Fills the columns for some ranks. `slots` gives the slot of each rank.
void nf_fields_gather(const Fields *fields, const uint32_t *slots, uint32_t begin, uint32_t end);

// What passes between steering, avoidance and moving. Steering writes each agent's AvoidanceInput at its sorted index,
// so that neighbours lie close in memory. Lengths are in metres, and speeds in metres a second.
#pragma once

#include <stddef.h>

#include "crowd/walker.h"
#include "entity/spatial_index.h"
#include "nav/query/clearing.h"
#include "nav/query/walk.h"

// An agent's authority is its role, then its priority, then its merit. Merit wraps round, so
// only differences count. Its team comes last.
#define ROLE_SHIFT 29
#define PRIORITY_SHIFT 18
#define MERIT_SHIFT 6
#define MERIT_MASK ((1 << (PRIORITY_SHIFT - MERIT_SHIFT)) - 1)
#define TEAM_MASK ((1 << MERIT_SHIFT) - 1)

// The parts of an agent's news. The lowest are its jammed steps.
#define NEWS_MOMENTUM_SHIFT 16 // in quarters of a metre
#define NEWS_CONTEST_SHIFT 24
#define NEWS_HAS_ORDER (1 << 29)
#define NEWS_IS_DISPLACED (1 << 30)
#define NEWS_STRIDES_LONG INT32_MIN // this one is for avoidance: its stride may cover a whole period of turns

#define PRESSES_NOBODY (-1e9F)

typedef enum {
    ROLE_STANDS, // others walk round it, and it moves only when they push
    ROLE_DEFERS, // it waits for its turn, or has no order
    ROLE_WALKS,
    ROLE_PASSES // it has its turn at a passage, or is in an escort
} Role;

// Two blocks of eight words, which avoidance turns into SIMD lanes a block at a time.
typedef struct {
    // The first block holds all that avoidance reads of a neighbour.
    int32_t x, z; // on the lattice
    float radius;
    float velocity_x, velocity_z;
    float push_x, push_z; // the velocity at which it presses on others; if it does not, a faint one shows its direction
    int32_t authority;

    float bottom, top;
    float preferred_x, preferred_z; // the velocity that its route asks for
    float speed;                    // its top speed; 0 if it will not move for anyone
    union {
        float comfort;      // the share of the usual personal space that it wants
        float pressing_gap; // once it has moved: within which those who stand must heed it, or PRESSES_NOBODY
    };
    float inverse_horizon; // one over the seconds for which it keeps its course clear
    int32_t news;          // for the review, which may not read what other threads write: see NEWS_
} AvoidanceInput;

static inline Role role_of(const AvoidanceInput *input) {
    return (Role)(input->authority >> ROLE_SHIFT);
}

static inline int32_t input_priority(const AvoidanceInput *input) {
    return ((input->authority & ((1 << ROLE_SHIFT) - 1)) >> PRIORITY_SHIFT) - MAX_PRIORITY;
}

static inline bool input_has_order(const AvoidanceInput *input) {
    return input->news & NEWS_HAS_ORDER;
}

static inline bool input_is_displaced(const AvoidanceInput *input) {
    return input->news & NEWS_IS_DISPLACED;
}

static inline uint16_t input_jammed_steps(const AvoidanceInput *input) {
    return (uint16_t)input->news;
}

// Whether an agent neither avoids nor is avoided: it is dead, is buried in a pile, or has avoidance turned off.
static inline bool is_ghost(const AvoidanceInput *input) {
    return input->bottom > input->top;
}

// Whether two agents share a storey, and neither is a ghost.
static inline bool can_touch(const AvoidanceInput *a, const AvoidanceInput *b) {
    return (a != b) & (a->bottom < b->top) & (a->top > b->bottom);
}

static inline Vec2 offset_between(const AvoidanceInput *from, const AvoidanceInput *to) {
    return metres_of(offset((Point){from->x, from->z}, (Point){to->x, to->z}));
}

#define INPUT_WORDS (sizeof(AvoidanceInput) / sizeof(float))

// A field of the avoidance inputs that were loaded into the SIMD lanes of `words`.
#define WORD(words, field) (words)[offsetof(AvoidanceInput, field) / sizeof(float)]

typedef struct {
    AvoidanceInput *inputs;              // by sorted index, each in one cache line; a sleeper's lasts from step to step
    ARRAY(AvoidanceInput) input_storage; // which holds them
    ARRAY(Clearing) clearings;           // by slot; emptied whenever a mesh changes
} AvoidanceBuffers;

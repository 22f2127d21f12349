// What every character has, whatever else it can do. A body's slot also indexes its parts in the other areas.
#pragma once

#include "base/codec.h"

#define SLOT_BITS 20 // of a handle; the rest are its generation
#define LAST_GENERATION ((1U << (32 - SLOT_BITS)) - 1)

typedef struct {
    Vec3 position; // of its feet
    Vec2 facing;   // a unit vector
} Pose;

typedef struct {
    Pose pose;
    Vec2 velocity;
    double radius, height;
    Pose last_pose; // a step ago, for smooth drawing
    uint64_t user;
    uint32_t name;       // where it starts in `names`; NONE without one
    uint16_t generation; // of its handle, counted from 1
    bool exists;
    bool dead;
} Body;

#define MOST_HEALTH 1e12

// As in nfk_agent_def, in metres.
typedef struct {
    double full_health, visibility, footstep_range;
    uint32_t team, unit_class, captures, conspicuous;
} Presence;

// The rest of a body. It is apart so that moving a crowd need not read it.
typedef struct {
    Presence presence;
    double health;
    double died_at; // negative to respawn at once
    Pose home;      // where it started
} Life;

typedef struct {
    ARRAY(Body) slots;
    ARRAY(Life) lives;   // by slot
    ARRAY(char) names;   // each with its terminator
    uint32_t count;      // of those that exist
    uint32_t first_free; // no slot below it can be taken
    uint32_t dead_name_bytes;
} Bodies;

static inline nfk_agent handle_of(const Bodies *bodies, uint32_t slot) {
    return (nfk_agent){(uint32_t)bodies->slots.items[slot].generation << SLOT_BITS | slot};
}

// NONE if the handle is null or stale.
static inline uint32_t slot_of(const Bodies *bodies, nfk_agent handle) {
    uint32_t slot = handle.id & ((1U << SLOT_BITS) - 1);
    bool live = slot < bodies->slots.count && bodies->slots.items[slot].exists;
    return live && handle_of(bodies, slot).id == handle.id ? slot : NONE;
}

static inline const char *name_of(const Bodies *bodies, uint32_t slot) {
    uint32_t name = bodies->slots.items[slot].name;
    return name == NONE ? "" : &bodies->names.items[name];
}

static inline uint32_t team_of(const Bodies *bodies, uint32_t slot) {
    return bodies->lives.items[slot].presence.team;
}

static inline bool are_rivals(uint32_t team, uint32_t other) {
    return team != other && team != 0 && other != 0;
}

// Whether `other` is a living enemy.
static inline bool is_threat(const Bodies *bodies, uint32_t slot, uint32_t other) {
    return !bodies->slots.items[other].dead && are_rivals(team_of(bodies, slot), team_of(bodies, other));
}

static inline bool is_at_rest(const Body *body) {
    return dot(body->velocity, body->velocity) < 0.01;
}

// Whether their heights overlap.
static inline bool share_storey(const Body *a, const Body *b) {
    return a->pose.position.y < b->pose.position.y + b->height && b->pose.position.y < a->pose.position.y + a->height;
}

// The slot that the next body will take: the lowest that is free, perhaps one past the last.
uint32_t nf_bodies_next_slot(Bodies *bodies);

// Puts a copy of `body` in that slot. Without memory, returns false and changes nothing.
bool nf_bodies_add(const Memory *memory, Bodies *bodies, const Body *body, const char *name);
void nf_bodies_remove(const Memory *memory, Bodies *bodies, uint32_t slot);

void nf_bodies_code(Codec *codec, Bodies *bodies);

// A text of at most NFK_MAX_NAME bytes, in a buffer with room for that and the terminator.
void nf_code_name(Codec *codec, char *name);

// The entity table: the handle, name and user value of every agent and vehicle, and the body of every agent.
//
// Each kind numbers its slots from 0, since a slot also indexes that kind's arrays in the other areas, and a world of
// cars should not pay for walkers' records. A vehicle's pose is not stored: traffic works it out when asked.
#pragma once

#include "base/shared.h"
#include "entity/body.h"

#define SLOT_BITS 20 // of a handle; the rest are its generation
#define LAST_GENERATION ((1U << (32 - SLOT_BITS)) - 1)

typedef enum { ENTITY_AGENT, ENTITY_VEHICLE, ENTITY_KINDS } EntityKind;

typedef struct {
    uint64_t user;
    uint32_t name;       // where it starts in `names`; NONE without one
    uint16_t generation; // of its handle, counted from 1
    bool exists;
} Entity;

// The entities of one kind.
typedef struct {
    ARRAY(Entity) slots;
    uint32_t count;      // of those that exist
    uint32_t first_free; // no slot below it can be taken
    bool is_located;     // its locator is up to date; see note_moves
} Roster;

typedef struct {
    Roster rosters[ENTITY_KINDS];
    ARRAY(char) names; // each with its terminator
    uint32_t dead_name_bytes;

    ARRAY(Body) bodies; // by an agent's slot, as are the lives
    ARRAY(Life) lives;
    SHARED(Presence) presences;
} Entities;

#define ENTITY_ARRAYS(EACH) \
    EACH(entities.rosters[ENTITY_AGENT].slots) \
    EACH(entities.rosters[ENTITY_VEHICLE].slots) \
    EACH(entities.names) \
    EACH(entities.bodies) \
    EACH(entities.lives) \
    SHARED_ARRAYS(EACH, entities.presences)

Entities *nf_entities_of(const nfk_world *world);

static inline Entity *entity_at(const Entities *entities, EntityKind kind, uint32_t slot) {
    NF_ASSERT(slot < entities->rosters[kind].slots.count);
    return &entities->rosters[kind].slots.items[slot];
}

// The id of an entity's handle.
static inline uint32_t entity_id(const Entities *entities, EntityKind kind, uint32_t slot) {
    return (uint32_t)entity_at(entities, kind, slot)->generation << SLOT_BITS | slot;
}

// NONE if the handle is null or stale.
static inline uint32_t entity_slot(const Entities *entities, EntityKind kind, uint32_t id) {
    uint32_t slot = id & ((1U << SLOT_BITS) - 1);
    bool exists = slot < entities->rosters[kind].slots.count && entity_at(entities, kind, slot)->exists;
    return exists && entity_id(entities, kind, slot) == id ? slot : NONE;
}

static inline const char *entity_name(const Entities *entities, EntityKind kind, uint32_t slot) {
    uint32_t name = entity_at(entities, kind, slot)->name;
    return name == NONE ? "" : &entities->names.items[name];
}

// Call this after moving an entity between steps, since entity/locator.h caches positions. An agent may take a
// vehicle with it: a pedestrian that is off the pavement is wherever its body is.
static inline void note_moves(Entities *entities, EntityKind kind) {
    entities->rosters[kind].is_located = false;
    if (kind == ENTITY_AGENT) entities->rosters[ENTITY_VEHICLE].is_located = false;
}

static inline void note_all_moves(Entities *entities) {
    for (EntityKind kind = 0; kind < ENTITY_KINDS; kind++) note_moves(entities, kind);
}

// The slot that the next entity will take: the lowest that is free, perhaps one past the last.
uint32_t nf_entity_next_slot(Entities *entities, EntityKind kind);

// Makes room for one more entity with any name, so that adding it cannot fail. Returns false without memory.
bool nf_entity_reserve(const Memory *memory, Entities *entities, EntityKind kind);

// Returns its slot. The name must not lie in the table itself.
uint32_t nf_entity_add(Entities *entities, EntityKind kind, const char *name, uint64_t user);

// It allocates nothing, so a step may call it.
void nf_entity_remove(Entities *entities, EntityKind kind, uint32_t slot);

// The slot of the first entity with this name, or NONE.
uint32_t nf_entity_find(const Entities *entities, EntityKind kind, const char *name);

// Passes the fields of one slot, within its owner's record. Reading appends the slot. Returns whether it exists.
bool nf_entity_serialise(Archive *archive, Entities *entities, EntityKind kind, uint32_t slot);

Flaw nf_entities_validate(const Entities *entities);

// Agents.

static inline uint32_t agent_count(const Entities *entities) {
    return entities->rosters[ENTITY_AGENT].count;
}

static inline nfk_agent handle_of(const Entities *entities, uint32_t slot) {
    return (nfk_agent){entity_id(entities, ENTITY_AGENT, slot)};
}

static inline uint32_t slot_of(const Entities *entities, nfk_agent handle) {
    return entity_slot(entities, ENTITY_AGENT, handle.id);
}

static inline const Presence *presence_of(const Entities *entities, uint32_t slot) {
    return &entities->presences.records.items[entities->bodies.items[slot].presence];
}

static inline uint32_t team_of(const Entities *entities, uint32_t slot) {
    return entities->bodies.items[slot].team;
}

// Whether `other` is a living enemy.
static inline bool is_threat(const Entities *entities, uint32_t slot, uint32_t other) {
    return !entities->bodies.items[other].dead && are_rivals(team_of(entities, slot), team_of(entities, other));
}

// Adds an agent with a copy of `body`, in the next slot. Without memory, returns false and changes nothing.
bool nf_body_add(const Memory *memory, Entities *entities, const Body *body, const char *name, uint64_t user);
void nf_body_remove(Entities *entities, uint32_t slot);

// The presences must have room for one more.
void nf_body_set_presence(Entities *entities, uint32_t slot, const Presence *presence);

void nf_bodies_serialise(Archive *archive, nfk_world *world);
void nf_bodies_resume(Archive *archive, nfk_world *world);

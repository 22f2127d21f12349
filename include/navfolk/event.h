// Events: what happened in the last nfk_world_step or nfk_world_advance, in order of time.
#ifndef NAVFOLK_EVENT_H
#define NAVFOLK_EVENT_H

#include "navfolk/symbol.h"

// Values of nfk_event.type.
enum {
    NFK_EVENT_ARRIVED = 1, // at its goal, or as near as a crowd allows; a follower, each time it catches up
    NFK_EVENT_NO_PATH = 2, // once for each goal that cannot be reached
    NFK_EVENT_STUCK = 3    // it has stopped getting nearer. It keeps trying; the event recurs only after progress
};

// Of senses, combat and brains. A brain's own orders cause neither `arrived` nor `no_path`.
enum {
    NFK_EVENT_STATE = 4,          // its brain went from the state `former` to `name`
    NFK_EVENT_SPOTTED = 5,        // it became aware of the enemy `other`
    NFK_EVENT_LOST = 6,           // it no longer sees the enemy `other`
    NFK_EVENT_NOTICED = 7,        // it became aware of the corpse or prop `other`
    NFK_EVENT_HEARD = 8,          // a noise or an alert from `other`, which may be null
    NFK_EVENT_WIND_UP = 9,        // it began a shot at `other`
    NFK_EVENT_FIRED = 10,         // the shot left the weapon
    NFK_EVENT_WANTS_TO_FIRE = 11, // replaces `fired` under `host_combat`
    NFK_EVENT_HIT = 12,           // it took `amount` of damage from `other`
    NFK_EVENT_DIED = 13,          // `other` struck last
    NFK_EVENT_RESPAWNED = 14,
    NFK_EVENT_CAPTURED = 15, // `team` took the zone `name`; `who` is null
    NFK_EVENT_WON = 16,      // `team` won the match; `who` is null
    NFK_EVENT_ACTION = 17,   // its brain asks the host to do `name`, and to answer with `ticket`
    NFK_EVENT_CANCELLED = 18 // that action is no longer wanted
};

// Of links. They carry the `link` and its `name`.
enum {
    NFK_EVENT_CROSSING = 19, // it set off. With NFK_CAUSE_HOST, the host animates it and must finish the crossing
    NFK_EVENT_CROSSED = 20   // it is off the link
};

// Of an agent whose ground has changed. Its position is where it is afterwards.
enum {
    NFK_EVENT_DISPLACED = 21, // an edit covered it, and it was moved to the nearest ground that it could have walked to
    NFK_EVENT_FELL = 22,      // its floor was removed, and it was put on the ground below
    NFK_EVENT_STRANDED = 23,  // it has no ground, for the `cause`. It stays where it is, and keeps its order
    NFK_EVENT_RECOVERED = 24  // there is ground at its feet again, and it goes on
};

// Values of nfk_event.cause.
enum {
    NFK_CAUSE_NONE = 0,
    NFK_CAUSE_OFF_MESH = 1,    // the goal is too far from the navmesh
    NFK_CAUSE_UNREACHABLE = 2, // the goal is on another island
    NFK_CAUSE_LEADER_GONE = 3, // the agent it followed was destroyed
    NFK_CAUSE_CROWD = 4,       // other agents are in the way, or stand on the goal
    NFK_CAUSE_HOST = 5,        // the host does not move it as it asks
    NFK_CAUSE_BLOCKED = 6,     // `other` stands in the only way, and will not move for it
    NFK_CAUSE_INTERRUPTED = 7, // it died on a link, or the host moved it elsewhere
    NFK_CAUSE_LINK = 8         // it is stuck for want of room at the far end of a link
};

// Why an agent is stranded.
enum {
    NFK_CAUSE_UNLOADED = 9,  // its tile has been unloaded. Its brain waits too
    NFK_CAUSE_NO_FLOOR = 10, // its floor is gone, and there is no ground below
    NFK_CAUSE_COVERED = 11   // it is covered, and every way out leads through a wall
};

// Traffic's types. A vehicle also gets NFK_EVENT_ARRIVED at the end of a trip, and NFK_EVENT_NO_PATH. It gets
// NFK_EVENT_STUCK once it has stood for 3 minutes against its will, waiting for `other` or `other_vehicle`.
enum {
    NFK_EVENT_DEPARTED = 100,   // a vehicle entered the world
    NFK_EVENT_CHECKPOINT = 101, // a car or train reached checkpoint `index`
    NFK_EVENT_SIGNAL = 102,     // signal `index` changed phase
    NFK_EVENT_COLLISION = 103,  // a car could not stop for the agent `other`, or for the host's car `other_vehicle`
    NFK_EVENT_REROUTED = 104,   // a car took another way
    NFK_EVENT_VANISHED = 105,   // nfk_traffic_keep_density took a car away, or a pedestrian's body was destroyed
    // A change of the roads has taken over, and lanes and signals have new numbers. With a cause, one that was due at a
    // set time has been refused.
    NFK_EVENT_ROADS_CHANGED = 106
};

// Traffic's causes. NFK_CAUSE_UNREACHABLE says that no road leads there.
enum {
    NFK_CAUSE_NO_DESTINATION = 100, // there is nowhere far enough away to roam to
    NFK_CAUSE_CLOSED = 101,         // its way is closed
    NFK_CAUSE_GRIDLOCK = 102        // it was in a circle of cars that wait for each other
};

// A vehicle is stuck for what holds up the head of its queue: this, NFK_CAUSE_GRIDLOCK, NFK_CAUSE_UNREACHABLE,
// NFK_CAUSE_BLOCKED for something that stands in the road, or NFK_CAUSE_CROWD for traffic that moves.
enum {
    NFK_CAUSE_ROADS_CHANGED = 103, // a road of its route was changed or removed
    NFK_CAUSE_SIGNAL = 110         // a light stays red
};

typedef struct nfk_event {
    uint32_t type;
    uint32_t cause;
    double time;   // the world's time at the end of the step
    uint64_t user; // the `user` value of `who`
    nfk_agent who;
    nfk_agent other;     // as the type says; for a follower, its leader
    nfk_vec3 position;   // of `who`
    nfk_vehicle vehicle; // in place of `who`, in traffic's events
    uint32_t index;      // of a checkpoint or signal
    nfk_symbol name, former;
    uint32_t team, ticket;
    double amount; // of damage
    nfk_link link;
    nfk_group group;           // in place of `who`, in a group's `arrived` and `no_path`, which carry its `name` too
    nfk_vehicle other_vehicle; // in place of `other`
} nfk_event;

typedef struct nfk_events {
    const nfk_event *items; // read them with nfk_event_at
    uint32_t count;
    uint32_t stride;
} nfk_events;

// Good until the next step, restore or load.
NFK_API nfk_events nfk_world_events(const nfk_world *world);

static inline const nfk_event *nfk_event_at(nfk_events events, uint32_t index) {
    return (const nfk_event *)(const void *)((const char *)events.items + (uint64_t)index * events.stride);
}

// A type or a cause as one word, such as "no_path" and "unreachable".
NFK_API const char *nfk_event_name(uint32_t type);
NFK_API const char *nfk_cause_name(uint32_t cause);

#endif

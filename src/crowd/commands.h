// What the game, brains, groups and combat may ask of a walker, and read back. Nothing outside the crowd writes a
// walker's fields. A command changes only its own agent's walker and wakefulness, unless the long search is at work for
// that agent, so brains and weapons give commands on any thread.
#pragma once

#include "crowd/walker.h"

typedef struct Crowd Crowd;

typedef struct {
    Vec3 goal;
    nfk_agent leader; // null to go to `goal`, and otherwise `goal` is where the leader is now
    float speed;      // m/s at most; 0 for the agent's top speed
    bool is_quiet;    // the agent goes as near as it can, and the only event that it posts is `stuck`
    bool passes;      // it will be sent on from the goal, so it need not stop there
} Command;

// A command may be repeated in every step, with the same goal or one that moves.
void nf_crowd_send(Crowd *crowd, uint32_t slot, Command command);
void nf_crowd_stop(Crowd *crowd, uint32_t slot);

// Has the agent face a unit direction, wherever it walks. With zero, it faces the way that it goes.
void nf_crowd_look(Crowd *crowd, uint32_t slot, Vec2 direction);

// A rooted agent stays where it is, and steps aside for nobody.
void nf_crowd_root(Crowd *crowd, uint32_t slot, bool is_rooted);

// Stops an agent dead and faces it this way, as when it dies or is put somewhere else.
void nf_crowd_halt(Crowd *crowd, uint32_t slot, Vec2 facing);

// Moves a walker to another location, perhaps on another mesh, and has its order planned again.
void nf_crowd_relocate(Crowd *crowd, uint32_t slot, uint32_t mesh, NavLocation location);

// Call this after moving an agent's body. If it is stranded, it looks for ground at its feet.
void nf_crowd_seek_ground(Crowd *crowd, uint32_t slot);

static inline Vec3 goal_of(const Walker *walker) {
    return metres_of3(walker->order.goal);
}

// Metres of route that are left; 0 without a route.
static inline double distance_left(const Walker *walker) {
    return route_left(&walker->route, metres_of(walker->location.at));
}

static inline Vec2 desired_velocity(const Walker *walker) {
    return widen(walker->avoidance.velocity);
}

// Whether other agents have lately cost it much of its speed.
static inline bool is_hindered(const Walker *walker) {
    return walker->avoidance.frustration > HINDERED;
}

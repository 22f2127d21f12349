// Combat, zones and the match. Teams, health and weapons are fields of nfk_agent_def.
// The shots and damage of one step land together, so the order of agents gives none an advantage.
#ifndef NAVFOLK_COMBAT_H
#define NAVFOLK_COMBAT_H

#include "navfolk/symbol.h"

#define NFK_MAX_ZONES 256

typedef struct nfk_rules_def {
    uint32_t size;
    uint32_t friendly_fire; // 1: a shot hurts any agent that it meets; default 0: only enemies
    uint32_t host_combat;   // 1: no shots fly. The game gets `wants_to_fire`, and reports damage; default 0
    uint32_t host_rays;     // 1: the game casts sight rays (see sense.h); default 0
    double respawn;         // seconds until the dead return where they started; default -1: never
    double winning_score;   // a held zone scores 1 a second; default 0: no end. A tie is settled at random
} nfk_rules_def;

// The rules in force: get them, edit them and set them.
NFK_API nfk_status nfk_world_get_rules(const nfk_world *world, nfk_rules_def *def, uint32_t size);
NFK_API nfk_status nfk_world_set_rules(nfk_world *world, const nfk_rules_def *def);

// The agent turns to the target, and winds up and fires whenever the target is in range with a clear line of fire. The
// attack lasts until either dies, or a null target calls it off. A brain's `attack` node does the same.
NFK_API nfk_status nfk_agent_attack(nfk_world *world, nfk_agent agent, nfk_agent target);

// Fires at a point in the next step, as a player does. NFK_BLOCKED while the weapon's interval lasts.
NFK_API nfk_status nfk_agent_fire_at(nfk_world *world, nfk_agent agent, nfk_vec3 point);

// With `host_release`, releases the shot that the `wind_up` event began. NFK_STALE if the shot has been called off.
NFK_API nfk_status nfk_agent_release_shot(nfk_world *world, nfk_agent agent);

// Hurts an agent in the next step; a negative amount heals. `by` may be null.
NFK_API nfk_status nfk_agent_damage(nfk_world *world, nfk_agent agent, double amount, nfk_agent by);

// Brings a dead agent back in the next step, where it started.
NFK_API nfk_status nfk_agent_respawn(nfk_world *world, nfk_agent agent);

// The dead keep their handles. They can be seen, but do not move, think or stand in the way.
typedef struct nfk_vitals {
    double health;  // that the agent has left
    uint32_t alive; // 1 or 0
    uint32_t team;
    nfk_agent target;    // of its weapon, or null
    uint32_t winding_up; // 1 from the `wind_up` event until the shot leaves
    uint32_t crouched;   // 1 or 0
} nfk_vitals;

NFK_API nfk_status nfk_agent_get_vitals(nfk_world *world, const nfk_agent *agents, uint32_t count, nfk_vitals *vitals,
                                        uint32_t stride);

typedef struct nfk_shot {
    nfk_vec3 from, to; // the stretch that it flew in the last step
    nfk_agent shooter;
    uint32_t team;
    uint32_t flying; // 1 if it goes on from `to`; 0 if it ended there
    double splash;   // the radius within which it hurts where it ends
} nfk_shot;

// Copies up to `capacity` shots, for drawing. Returns how many there are.
NFK_API uint32_t nfk_shot_list(const nfk_world *world, nfk_shot *shots, uint32_t capacity, uint32_t stride);

// A capture point: a team that is alone in a zone captures it. While several teams are in it, the capture pauses.
typedef struct nfk_zone_def {
    uint32_t size;
    uint32_t team;    // that holds it at first; default 0
    const char *name; // copied; no two may share one
    nfk_vec3 position;
    double radius;          // default 5 m
    double capture_seconds; // default 5
} nfk_zone_def;

NFK_API void nfk_zone_def_init(const nfk_world *world, nfk_zone_def *def, uint32_t size);

static inline nfk_zone_def nfk_zone_defaults(const nfk_world *world) {
    nfk_zone_def def;
    nfk_zone_def_init(world, &def, sizeof def);
    return def;
}

NFK_API nfk_status nfk_zone_add(nfk_world *world, const nfk_zone_def *def);

typedef struct nfk_zone_info {
    nfk_symbol name;
    uint32_t team;      // that holds it, or 0
    uint32_t taker;     // the team that is taking it, or 0
    uint32_t contested; // 1 while several teams are in it
    double progress;    // of the taker, from 0 to 1
    nfk_vec3 position;
    double radius;
} nfk_zone_info;

// Copies up to `capacity` zones, oldest first. Returns how many there are.
NFK_API uint32_t nfk_zone_list(const nfk_world *world, nfk_zone_info *zones, uint32_t capacity, uint32_t stride);

// The seconds for which the team has held each zone, summed.
NFK_API double nfk_world_score(const nfk_world *world, uint32_t team);

// The team that has won, or 0. Scores and zones then stay as they are.
NFK_API uint32_t nfk_world_winner(const nfk_world *world);

#endif

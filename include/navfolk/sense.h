// Senses: sight, hearing and memory. An agent has them if its definition gives it sight or a brain.
//
// An agent looks five times a second for enemies, corpses and conspicuous props, and remembers up to NFK_MAX_CONTACTS
// of them, living enemies first. Walls block sight up to their height, so a wall of height 0 is a pit. In a 3D level,
// every triangle blocks sight.
#ifndef NAVFOLK_SENSE_H
#define NAVFOLK_SENSE_H

#include "navfolk/obstacle.h"
#include "navfolk/query.h"

#define NFK_MAX_CONTACTS 8
#define NFK_MAX_SENSE_RANGE 1000 // metres, for sight, noises and weapons

// Whether one point can be seen from another: NFK_OK or NFK_BLOCKED. `end`, which may be null, is where the ray ends.
// The query's definition must set `sight`.
NFK_API nfk_status nfk_query_sight(nfk_query *query, nfk_vec3 from, nfk_vec3 to, nfk_vec3 *end);

// Places and aims an agent's eyes, as when its head turns. `offset` is from its feet. `direction` may point up or down,
// and the field of view becomes a cone round it. A zero direction returns the eyes to `eye_height` and the facing.
NFK_API nfk_status nfk_agent_set_eyes(nfk_world *world, nfk_agent agent, nfk_vec3 offset, nfk_vec3 direction);

// Values of nfk_sighting.reason, in the order that they are checked.
enum {
    NFK_SIGHT_CLEAR = 0,
    NFK_SIGHT_BLIND = 1,       // the observer has no sight, or is dead
    NFK_SIGHT_NO_INTEREST = 2, // the target is no enemy, corpse or conspicuous prop
    NFK_SIGHT_TOO_FAR = 3,
    NFK_SIGHT_TOO_DIM = 4, // in range, but too far for the target's visibility
    NFK_SIGHT_OUT_OF_VIEW = 5,
    NFK_SIGHT_WALL = 6,     // the level is in the way
    NFK_SIGHT_OBSTACLE = 7, // an obstacle is in the way
    NFK_SIGHT_HOST = 8,     // the host answered that the ray is blocked
    NFK_SIGHT_VEHICLE = 9   // a vehicle is in the way
};

// What an observer knows of a target, and whether the target is in sight now.
typedef struct nfk_sighting {
    nfk_agent target;
    uint32_t reason;
    uint32_t spotted;       // 1 from the `spotted` event until `lost`
    nfk_obstacle obstacle;  // that is in the way, or null
    double awareness;       // from 0 to 1; at 1 the observer spots the target
    double distance;        // now
    double angle;           // now, between the gaze and the target
    nfk_vec3 blocked_at;    // where the gaze meets the wall or obstacle
    double last_time;       // when the observer last saw, heard or was hit by the target; -1 if it has no memory
    nfk_vec3 last_position; // where the target was then, to 1/64 m
    nfk_vehicle vehicle;    // that is in the way, or null
} nfk_sighting;

NFK_API nfk_status nfk_agent_get_sighting(nfk_world *world, nfk_agent observer, nfk_agent target,
                                          nfk_sighting *sighting, uint32_t size);

// Copies up to `capacity` sightings of the agents that the observer remembers. `count` gets how many there are.
NFK_API nfk_status nfk_agent_get_sightings(nfk_world *world, nfk_agent observer, nfk_sighting *sightings,
                                           uint32_t capacity, uint32_t stride, uint32_t *count);

// Tells an observer where another agent is, as an ally's alert would: it remembers that, and its brain hears a noise
// from there. It need not be true.
NFK_API nfk_status nfk_agent_tell(nfk_world *world, nfk_agent observer, nfk_agent about, nfk_vec3 position);

// A reason as one word, such as "out_of_view".
NFK_API const char *nfk_sight_reason_name(uint32_t reason);

// With `host_rays` in the rules (combat.h), observers ask the game what blocks their sight. After a step, read the
// rays, cast them, and answer them all before you change the world. The next step applies the answers.
typedef struct nfk_ray {
    nfk_vec3 from, to;
    nfk_agent observer, target;
} nfk_ray;

// Copies up to `capacity` unanswered rays. Returns how many there are: at most NFK_MAX_CONTACTS per observer.
NFK_API uint32_t nfk_ray_list(const nfk_world *world, nfk_ray *rays, uint32_t capacity, uint32_t stride);

// Answers the rays of nfk_ray_list. `blocked` has a byte for each, in order: 0 if the ray is clear.
NFK_API nfk_status nfk_world_answer_rays(nfk_world *world, const uint8_t *blocked, uint32_t count);

// A noise travels through the air: over pits and low walls, round corners, and not through walls.
typedef struct nfk_noise_def {
    uint32_t size;
    nfk_agent source; // the agent that makes the noise, and does not hear it; default null
    nfk_vec3 position;
    double range; // for a hearing of 1; default 20 m
} nfk_noise_def;

NFK_API void nfk_noise_def_init(const nfk_world *world, nfk_noise_def *def, uint32_t size);

static inline nfk_noise_def nfk_noise_defaults(const nfk_world *world) {
    nfk_noise_def def;
    nfk_noise_def_init(world, &def, sizeof def);
    return def;
}

// The noise is heard in the next step.
NFK_API nfk_status nfk_world_make_noise(nfk_world *world, const nfk_noise_def *def);

#endif

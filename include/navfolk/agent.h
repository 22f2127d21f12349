// Agents: characters who walk the navmesh and avoid each other.
#ifndef NAVFOLK_AGENT_H
#define NAVFOLK_AGENT_H

#include "navfolk/base.h"

// Who moves an agent: values of nfk_agent_def.mover.
enum {
    NFK_MOVER_NAVFOLK = 0,
    NFK_MOVER_HOST = 1,  // navfolk steers; the host applies `desired_velocity` and calls nfk_agent_set_poses
    NFK_MOVER_PLAYER = 2 // the host alone moves it. Others avoid it, and it avoids nobody. It needs no navmesh
};

typedef struct nfk_agent_def {
    uint32_t size;
    uint32_t mover;       // default NFK_MOVER_NAVFOLK
    const char *name;     // copied; default none
    uint64_t user;        // the host's own value, carried by events and saves but never hashed; default 0
    nfk_vec3 position;    // of its feet; default the origin. Snaps to the navmesh from 1 m, or its radius if more
    nfk_vec3 facing;      // a direction along the ground; default +X
    double radius;        // default 0.5 m
    double height;        // default 1.8 m
    double speed;         // top speed; default 3 m/s
    double acceleration;  // default 0: top speed in a quarter of a second, and 8 m/s² at least
    double turn_rate;     // radians a second; default 3 pi. An agent slows while it faces away from its path
    double stop_distance; // how far short of its goal it stops; default 0
    int32_t priority;     // agents give way to those of higher priority; default 0; -1,000 to 1,000
    uint32_t or_nearest;  // 1: given a goal it cannot reach, it goes as near as it can; default 0: it stays

    uint32_t team;       // two different teams above 0 are enemies; default 0; at most NFK_MAX_TEAM
    uint32_t unit_class; // which weapons hurt it: see weapon_hurts; from 0 to 31; default 0
    double health;       // at full health; default 100. Changing it keeps the share that the agent has left
    uint32_t captures;   // 0 if it does not help to capture zones; default 1

    // How others sense it.
    uint32_t conspicuous;  // 1 if agents of any team notice it, as they would a prop out of place; default 0
    double visibility;     // scales others' sight range, from 0 to 1, as for darkness or crouching; default 1
    double footstep_range; // how far away enemies hear its footsteps; default 0

    // How it senses: see sense.h.
    double sight_range;    // default 0: none
    double sight_fov;      // the full angle; default 2 pi / 3
    double eye_height;     // default 0: nine tenths of its height
    double notice_seconds; // to spot a target at full range; instant within a quarter of it; default 0.6
    double fade_seconds;   // for full awareness to fade; default 4
    double memory_seconds; // for which it remembers where a target was; default 30
    double hearing;        // multiplies the range of noises, from 0 to 10; default 1
    double alert_range;    // allies within earshot of this range learn of each enemy it spots; default 0

    // Its weapon: see combat.h. Melee is an instant weapon of short range.
    double weapon_range;       // default 0: none
    double weapon_interval;    // the least time between shots; default 1.4 s
    double weapon_wind_up;     // default 0.35 s
    double weapon_damage;      // default 25
    double weapon_most_damage; // if above weapon_damage, each shot's damage is random between the two; default 0
    double weapon_spread;      // the widest angle by which a shot strays; default 0
    double weapon_noise_range; // default 20 m
    double projectile_speed;   // default 20 m/s; 0 is instant
    double muzzle_forward;     // from its feet; default 0
    double muzzle_right;       // default 0
    double muzzle_height;      // default 1 m
    uint32_t weapon_hurts;     // a bit for each unit class; default all
    uint32_t host_release;     // 1: after the `wind_up` event, the shot waits for nfk_agent_release_shot; default 0

    // Its brain: see brain.h and patrol.h.
    const char *brain;        // a stock one, or one that nfk_brain_set has defined; default none
    const char *patrol_group; // of waypoints, which may be set later; default the unnamed one

    const char *cost_profile; // its costs of terrain: see terrain.h; default none, for the usual costs

    // While it crouches: see nfk_agent_crouch.
    double crouch_height; // the share of its height that it keeps, from 0.05 to 0.95; default 0.55
    double crouch_speed;  // the share of its top speed, from 0.05 to 1; default 0.5

    // More of its weapon.
    double weapon_lead;            // how much of a target's motion it allows for in aiming, from 0 to 1; default 0
    double weapon_splash;          // the radius within which a shot hurts where it bursts; default 0: no burst
    uint32_t weapon_passes_allies; // 1: its shots pass through its own team; default 0

    // How it gets past others.
    uint32_t avoids;            // 0: it walks through other agents, and they through it; default 1
    uint32_t takes_turns;       // 0: it never waits at a narrow passage, nor makes others wait there; default 1
    uint32_t yields_to_enemies; // 1: it and its enemies give way to each other as allies do; default 0
} nfk_agent_def;

NFK_API void nfk_agent_def_init(const nfk_world *world, nfk_agent_def *def, uint32_t size);

static inline nfk_agent_def nfk_agent_defaults(const nfk_world *world) {
    nfk_agent_def def;
    nfk_agent_def_init(world, &def, sizeof def);
    return def;
}

// The agent walks on the navmesh of the least radius that is at least its own. `agent` may be null.
NFK_API nfk_status nfk_agent_create(nfk_world *world, const nfk_agent_def *def, nfk_agent *agent);
NFK_API nfk_status nfk_agent_destroy(nfk_world *world, nfk_agent agent);

// The agent as it is now. Its texts are good until the world next changes.
NFK_API nfk_status nfk_agent_get_def(nfk_world *world, nfk_agent agent, nfk_agent_def *def, uint32_t size);

// Changes an agent: get its definition, edit it and set it. Its name, position and facing stay as they are. An agent
// without senses does not keep the other sensing fields, and likewise for a weapon. Changing the brain resets its
// variables, and removing the brain also drops the route. To keep both, use nfk_agent_pause_brain.
NFK_API nfk_status nfk_agent_set_def(nfk_world *world, nfk_agent agent, const nfk_agent_def *def);

// Copies up to `capacity` handles. Returns how many agents there are.
NFK_API uint32_t nfk_agent_list(const nfk_world *world, nfk_agent *agents, uint32_t capacity);

// The first agent of that name, or null. It looks at every agent, so keep the handle.
NFK_API nfk_agent nfk_agent_find(const nfk_world *world, const char *name);

// Good until the world next changes. Empty if the agent has no name or is gone.
NFK_API const char *nfk_agent_name(const nfk_world *world, nfk_agent agent);

// Kinds are named definitions that the world keeps and saves, to create agents from. Setting a name again replaces it.
NFK_API nfk_status nfk_kind_set(nfk_world *world, const char *name, const nfk_agent_def *def);
NFK_API nfk_status nfk_kind_get(nfk_world *world, const char *name, nfk_agent_def *def, uint32_t size);

// The name of the kind at `index`, counted from 0, or null past the last. Good until the world next changes.
NFK_API const char *nfk_kind_name(const nfk_world *world, uint32_t index);

// Orders. Each replaces the one before, and its outcome is an event: see event.h. Unless it is paused, a brain that
// makes the agent walk or stand may overrule an order, with no event.
NFK_API nfk_status nfk_agent_go_to(nfk_world *world, nfk_agent agent, nfk_vec3 goal);
NFK_API nfk_status nfk_agent_follow(nfk_world *world, nfk_agent agent, nfk_agent leader);
NFK_API nfk_status nfk_agent_stop(nfk_world *world, nfk_agent agent);

// Moves the agent somewhere else at once, and leaves it at rest. It keeps its order.
NFK_API nfk_status nfk_agent_teleport(nfk_world *world, nfk_agent agent, nfk_vec3 position);

// A held agent keeps its order but neither moves nor gives way, as during an animation. 0 lets it go.
NFK_API nfk_status nfk_agent_hold(nfk_world *world, nfk_agent agent, uint32_t held);

// A crouched agent walks more slowly, and is lower to sight and shots, as are its eyes and its muzzle. It keeps its
// navmesh. 0 stands it up, and so does its death. nfk_vitals tells which it is doing.
NFK_API nfk_status nfk_agent_crouch(nfk_world *world, nfk_agent agent, uint32_t crouched);

typedef struct nfk_pose {
    nfk_vec3 position;
    nfk_vec3 facing;   // a unit direction along the ground. When setting, zero keeps the facing
    nfk_vec3 velocity; // along the ground
} nfk_pose;

// Poses as the last step left them.
NFK_API nfk_status nfk_agent_get_poses(nfk_world *world, const nfk_agent *agents, uint32_t count, nfk_pose *poses,
                                       uint32_t stride);

// Poses for drawing: between the last two steps, by the time that nfk_world_advance has carried over.
NFK_API nfk_status nfk_agent_get_smooth_poses(nfk_world *world, const nfk_agent *agents, uint32_t count,
                                              nfk_pose *poses, uint32_t stride);

// Tells navfolk where the host has moved its agents, on the navmesh or off it. If one pose is refused, none is taken.
NFK_API nfk_status nfk_agent_set_poses(nfk_world *world, const nfk_agent *agents, uint32_t count, const nfk_pose *poses,
                                       uint32_t stride);

// Values of nfk_steering.activity.
enum {
    NFK_ACTIVITY_IDLE = 0,     // it has no order
    NFK_ACTIVITY_PLANNING = 1, // it waits for its first path
    NFK_ACTIVITY_WALKING = 2,
    NFK_ACTIVITY_STUCK = 3, // it still tries, but has stopped getting nearer
    NFK_ACTIVITY_ARRIVED = 4,
    NFK_ACTIVITY_NO_PATH = 5,
    NFK_ACTIVITY_QUEUEING = 6, // it waits for its turn at a link
    NFK_ACTIVITY_CROSSING = 7, // it is on a link
    NFK_ACTIVITY_WAITING = 8,  // it is as near to its goal as the loaded tiles let it get
    NFK_ACTIVITY_STRANDED = 9  // it has no ground: see NFK_EVENT_STRANDED
};

// Why an agent is not simply walking its path, or standing where it stopped: values of nfk_steering.delay.
enum {
    NFK_DELAY_NONE = 0,
    NFK_DELAY_CROWD = 1,      // others slow it down
    NFK_DELAY_TURN = 2,       // it waits at a narrow place while `awaited` comes the other way
    NFK_DELAY_QUEUE = 3,      // it waits behind `awaited` and others going its way
    NFK_DELAY_LANE = 4,       // it has left the shortest way, to keep to its side or get round a crowd
    NFK_DELAY_GIVING_WAY = 5, // it has stepped aside for another agent
    NFK_DELAY_RETURNING = 6,  // it walks back to where it stood before that
    NFK_DELAY_BLOCKED = 7     // `awaited` is in its way and will not move for it
};

// What an agent means to do.
typedef struct nfk_steering {
    nfk_vec3 desired_velocity; // after avoidance
    nfk_vec3 desired_facing;   // within its turn rate of its facing
    double distance_left;      // along its path; 0 without one
    uint32_t activity;
    uint32_t delay;
    nfk_agent awaited; // null unless the delay names one
} nfk_steering;

NFK_API nfk_status nfk_agent_get_steering(nfk_world *world, const nfk_agent *agents, uint32_t count,
                                          nfk_steering *steering, uint32_t stride);

// An activity as one word, such as "walking".
NFK_API const char *nfk_activity_name(uint32_t activity);

// A delay as one word, such as "giving_way".
NFK_API const char *nfk_delay_name(uint32_t delay);

// Copies up to `capacity` of the corners still ahead; the last is the goal. `count` gets how many there are.
NFK_API nfk_status nfk_agent_get_corners(nfk_world *world, nfk_agent agent, nfk_vec3 *corners, uint32_t capacity,
                                         uint32_t *count);

#endif

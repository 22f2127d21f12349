// Where agents patrol: routes of their own, and graphs of waypoints that they share. Brains walk them.
#ifndef NAVFOLK_PATROL_H
#define NAVFOLK_PATROL_H

#include "navfolk/base.h"

#define NFK_MAX_LEGS 10000           // in one route
#define NFK_MAX_GROUP_WAYPOINTS 1024 // in one group
#define NFK_MAX_WAYPOINT_GROUPS 10000

typedef struct nfk_leg {
    nfk_vec3 point;  // where the leg ends; with a distance or a duration, its direction from the leg before
    double distance; // 0 for none
    double duration; // seconds at the agent's speed as it is now; 0 for none
    double wait;     // seconds, at its end
} nfk_leg;

// Values of nfk_route_def.mode.
enum { NFK_ROUTE_LOOP = 0, NFK_ROUTE_BACK_AND_FORTH = 1, NFK_ROUTE_ONCE = 2 };

typedef struct nfk_route_def {
    uint32_t size;
    uint32_t mode;       // default NFK_ROUTE_LOOP
    const nfk_leg *legs; // copied
    uint32_t leg_count;
    uint32_t leg_stride; // default sizeof(nfk_leg)
} nfk_route_def;

NFK_API void nfk_route_def_init(nfk_route_def *def, uint32_t size);

static inline nfk_route_def nfk_route_defaults(void) {
    nfk_route_def def;
    nfk_route_def_init(&def, sizeof def);
    def.leg_stride = sizeof(nfk_leg);
    return def;
}

// Gives an agent with a brain the route that its `follow_route` node walks. Every leg becomes a fixed point, so laps
// never drift. A route that begins with a direction begins where the agent stands, and that is a point of it too.
NFK_API nfk_status nfk_agent_set_route(nfk_world *world, nfk_agent agent, const nfk_route_def *def);

// Sets the waypoints of a patrol area; null or "" names the one that agents keep to by default. Two are linked where an
// agent can walk straight between them; one under 0.25 m in radius goes by the next navmesh of 0.25 m or more.
NFK_API nfk_status nfk_waypoints_set(nfk_world *world, const char *group, const nfk_vec3 *points, uint32_t count);

// Copies up to `capacity` of a group's waypoints. Returns how many it has.
NFK_API uint32_t nfk_waypoints_get(const nfk_world *world, const char *group, nfk_vec3 *points, uint32_t capacity);

#endif

// Groups: agents that take one order, walk in formation, narrow for gaps, and form up at their goal.
//
//     nfk_group_def def = nfk_group_defaults(world);
//     def.formation = NFK_FORMATION_WEDGE;
//     nfk_group riders;
//     nfk_group_create(world, &def, &riders);
//     nfk_group_add(world, riders, selected, selected_count);
//     nfk_group_go_to(world, riders, goal, (nfk_vec3){0});
#ifndef NAVFOLK_GROUP_H
#define NAVFOLK_GROUP_H

#include "navfolk/base.h"

#define NFK_MAX_GROUPS 50000
#define NFK_MAX_GROUP_MEMBERS 5000  // in one group, and the slots of its own formation
#define NFK_MAX_GROUP_SPACING 100   // metres
#define NFK_MAX_FORMATION_SIZE 2000 // metres: a width, or how far a slot is from the origin along each axis

// Values of nfk_group_def.formation.
enum {
    NFK_FORMATION_BOX = 0,    // about as wide as it is deep
    NFK_FORMATION_LINE = 1,   // one rank of up to 64, two of up to 128 each, three of up to 192 each, and so on
    NFK_FORMATION_COLUMN = 2, // one file, and more in the same way
    NFK_FORMATION_WEDGE = 3,  // each rank has one more than the rank before it
    NFK_FORMATION_LOOSE = 4,  // an uneven box, with twice the room each way
    NFK_FORMATION_CUSTOM = 5  // the definition's `slots`
};

typedef struct nfk_group_def {
    uint32_t size;
    uint32_t formation;   // default NFK_FORMATION_BOX
    const char *name;     // copied; default none
    uint64_t user;        // the host's own value, carried by events and saves but never hashed; default 0
    double spacing;       // the gap between neighbours' bodies; default 0.6 m
    double width;         // of the widest rank; default 0: the formation decides
    double speed;         // at which it marches, at most; default 0: no limit
    uint32_t match_speed; // 0 lets each member walk at its own speed, and form up only at the goal; default 1
    uint32_t or_nearest;  // 1: given a goal it cannot reach, it forms up as near as it can; default 0: it stays

    // For NFK_FORMATION_CUSTOM: where members would stand if the goal were the origin and the group faced +X. Copied.
    // A smaller group uses the first slots, and a larger one adds ranks behind them.
    const nfk_vec3 *slots;
    uint32_t slot_count;
} nfk_group_def;

NFK_API void nfk_group_def_init(const nfk_world *world, nfk_group_def *def, uint32_t size);

static inline nfk_group_def nfk_group_defaults(const nfk_world *world) {
    nfk_group_def def;
    nfk_group_def_init(world, &def, sizeof def);
    return def;
}

// A new group has no members. `group` may be null.
NFK_API nfk_status nfk_group_create(nfk_world *world, const nfk_group_def *def, nfk_group *group);

// Its members remain, and those that were carrying out its order stop.
NFK_API nfk_status nfk_group_destroy(nfk_world *world, nfk_group group);

// To change a group, get its definition, edit it and set it. A group that has an order takes up the new formation. The
// name and the slots are good until the world next changes, or this is next called.
NFK_API nfk_status nfk_group_get_def(nfk_world *world, nfk_group group, nfk_group_def *def, uint32_t size);
NFK_API nfk_status nfk_group_set_def(nfk_world *world, nfk_group group, const nfk_group_def *def);

// Copies up to `capacity` handles. Returns how many groups there are.
NFK_API uint32_t nfk_group_list(const nfk_world *world, nfk_group *groups, uint32_t capacity);

// The first group of that name in nfk_group_list, or a null handle.
NFK_API nfk_group nfk_group_find(const nfk_world *world, const char *name);

// An agent is in one group at most, so adding it takes it out of any other. It takes up the group's order, if there is
// one. Adding a member again calls it back from an order of its own.
NFK_API nfk_status nfk_group_add(nfk_world *world, nfk_group group, const nfk_agent *agents, uint32_t count);

// Members that were carrying out the group's order stop. Agents that are not its members are passed over.
NFK_API nfk_status nfk_group_remove(nfk_world *world, nfk_group group, const nfk_agent *agents, uint32_t count);

// Copies up to `capacity` members, in an order that changes as they change slots. `count` gets how many there are.
NFK_API nfk_status nfk_group_get_members(nfk_world *world, nfk_group group, nfk_agent *agents, uint32_t capacity,
                                         uint32_t *count);

// Has the group form up round `goal`. With a `facing` of zero, it faces the way that it came. The outcome is one event,
// `arrived` or `no_path`, which names the group; its members raise neither. The order may be repeated in every frame,
// with the same goal or one that moves.
NFK_API nfk_status nfk_group_go_to(nfk_world *world, nfk_group group, nfk_vec3 goal, nfk_vec3 facing);
NFK_API nfk_status nfk_group_stop(nfk_world *world, nfk_group group);

typedef struct nfk_group_info {
    nfk_vec3 position;    // the mean of its living members' positions; zero if it has none
    nfk_vec3 goal;        // of its latest order
    nfk_vec3 facing;      // that it will have at its goal; zero until its first order has been planned
    double distance_left; // along its path, from the middle of the formation
    uint32_t activity;    // NFK_ACTIVITY_IDLE, _PLANNING, _WALKING, _ARRIVED, _NO_PATH or _WAITING
    uint32_t member_count;
    nfk_agent awaited; // the member that holds it up most, or null
} nfk_group_info;

NFK_API nfk_status nfk_group_get_info(nfk_world *world, nfk_group group, nfk_group_info *info, uint32_t size);

// What a member is doing for its group: values of nfk_membership.status.
enum {
    NFK_MEMBER_IDLE = 0,     // it has no slot: the group has no order for it yet, or it is dead or cannot walk
    NFK_MEMBER_DETACHED = 1, // the game has given it an order of its own, so it sits out the group's
    NFK_MEMBER_MARCHING = 2,
    NFK_MEMBER_WAITING = 3, // it is ahead of its slot, and waits for the others
    NFK_MEMBER_FORMING = 4, // it walks to its place at the goal
    NFK_MEMBER_PLACED = 5,  // it is at its place, or as near as it can get
    NFK_MEMBER_BUSY = 6     // it is held or stranded, or its brain has taken over. It keeps its slot, and will be back
};

typedef struct nfk_membership {
    nfk_group group; // null if it is in none
    uint32_t status;
    nfk_vec3 place; // where it is to stand at the goal; zero if it has no slot
} nfk_membership;

NFK_API nfk_status nfk_agent_get_memberships(nfk_world *world, const nfk_agent *agents, uint32_t count,
                                             nfk_membership *memberships, uint32_t stride);

// A formation or a member's status as one word, such as "wedge" and "marching".
NFK_API const char *nfk_formation_name(uint32_t formation);
NFK_API const char *nfk_member_status_name(uint32_t status);

#endif

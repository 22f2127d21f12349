// All that groups read of their members' walkers, and all that they ask of them.
#pragma once

#include "crowd/groups/groups.h"

// What has become of a group's last command to a member.
typedef enum {
    COMMAND_NONE,      // the agent is idle, or has ended someone else's order
    COMMAND_OVERRULED, // the agent is held, stranded or rooted, or walks for its brain
    COMMAND_PENDING,   // it waits for a path
    COMMAND_UNDER_WAY,
    COMMAND_AT_LINK, // it queues for a link, or crosses one
    COMMAND_STUCK,
    COMMAND_DONE,
    COMMAND_SHORT // the goal is out of its reach, and it goes as near as it can
} CommandState;

// A member, as the crowd has it now.
typedef struct {
    const Mesh *mesh; // null while it is stranded
    NavLocation location;
    Vec3 position;        // while it is on a link, that of its landing
    double radius, speed; // its top speed
    double left;          // metres of its route
    uint32_t agent;
    uint32_t opponent; // the agent that is in its way where the two cannot pass, or NONE
    CommandState command;
    bool is_moving_on; // it has a route, or waits for one
} WalkerView;

// Whether an agent is alive and can take orders.
bool nf_member_can_walk(const GroupStep *step, uint32_t agent);

WalkerView nf_member_view(const GroupStep *step, uint32_t agent);

// The ground and the links that a member may use. It must not be stranded.
QueryFilter nf_member_filter(const GroupStep *step, uint32_t agent);

// `passes` says that the member will be sent on before it gets there.
void nf_member_send(const GroupStep *step, uint32_t agent, Point3 goal, double speed, bool passes);

// Stops a member, unless it is walking for someone other than its group.
void nf_member_halt(const GroupStep *step, uint32_t agent);

// Turns a member towards its group's facing, unless its brain or weapon has it look elsewhere.
void nf_member_turn(const GroupStep *step, uint32_t agent);
void nf_member_stop_turning(const GroupStep *step, uint32_t agent);

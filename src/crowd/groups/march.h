// A march, which each group has five times a second: observe.c looks where each member has got to; march.c lets members
// whose ways cross exchange slots, and sets the formation's pace; and command.c sends each member on.
#pragma once

#include "crowd/groups/ribbon.h"
#include "crowd/groups/walkers.h"

#define LOOK_SECONDS 1.6 // of walking, to the point that a member is sent to. It is longer than avoidance looks ahead
#define LOOK_PITCHES 2   // to that point, at least
#define HURRY 1.5        // times the group's speed, at which a member may catch up
#define NEAR_PLACE 0.5   // metres: a member that is farther off is there only as nearly as the crowd allows

// What a march has seen of a member.
typedef struct {
    WalkerView view;
    Vec2 from, to;  // the member and its slot: unrolled while it marches, and on the ground once it forms up
    double stretch; // metres of its lane to a metre of the formation's depth
    double lag;     // metres of depth by which it is behind its slot
    uint8_t league; // members exchange slots only within one; 0 is none
} Marcher;

typedef struct {
    const GroupStep *step;
    Group *group;
    Ribbon ribbon; // it has no stations once the group has formed up
    Marcher *marchers;
    double speed;     // of the group, in m/s; 0 if each member has its own
    double mean_left; // metres, of the members that walk to their places
} March;

static inline Member *member_at(const March *march, uint32_t index) {
    return member_in(march->step->groups, march->group, index);
}

// The fastest that a member walks while it is with its group.
static inline double top_speed(const March *march, const WalkerView *view) {
    double limit = march->speed > 0 ? HURRY * march->speed : march->group->settings.speed;
    return limit > 0 ? min_of(view->speed, limit) : view->speed;
}

static inline double look_ahead(const March *march, const WalkerView *view) {
    return max_of(LOOK_SECONDS * top_speed(march, view),
                  LOOK_PITCHES * closed_pitch(&march->group->settings, view->radius));
}

// Metres that a member has yet to walk to its place, as far as is known.
static inline double way_to_place(const Member *member, const WalkerView *view) {
    double away = distance3(view->position, metres_of3(member->slot.place));
    return same_point3(member->sent, member->slot.place) ? max_of(view->left, away) : away;
}

// Updates a member's status and progress, and fills in the rest of its marcher from the view.
void nf_march_observe(const March *march, uint32_t index);

// Finds how a member stands to its slot, or to its place.
void nf_march_compare(const March *march, const Member *member, Marcher *marcher);

void nf_march_command(const March *march, uint32_t index);

// Commands a group's members, and notices its arrival. Returns false without memory.
bool nf_group_march(const GroupStep *step, Group *group);

// In steps, and in seconds.
static inline uint32_t march_period(const StepContext *context) {
    return (uint32_t)max_of(MARCH_SECONDS / context->seconds + 0.5, 1);
}

static inline double march_seconds(const StepContext *context) {
    return march_period(context) * context->seconds;
}

// Groups. A group only sends commands to its members' walkers (walkers.h), so members avoid, queue and give way like
// any other agent.
//
// An order is planned once for all the members (plan.c):
//   way.c        finds one path, for the largest member that can reach the goal;
//   formation.c  lays out the slots;
//   ribbon.c     widens the path into a ribbon, with a lane for each slot, that narrows where walls leave less room;
//   places.c     finds where each slot ends up at the goal;
//   matching.c   gives the members slots so that their ways do not cross.
// Five times a second, a march (march.h) then sends each member to a point ahead on its lane, at a speed that keeps it
// by its slot.
//
// Why a group arrives: the formation never moves at less than a fixed share of its speed, and a member waits only while
// it is ahead of its slot. So every member is sent on until it is near the goal, where it gets an ordinary order to its
// place. Each exchange of places shortens the sum of the members' squared distances, so the exchanges come to an end.
#pragma once

#include "crowd/crowd.h"
#include "navfolk/group.h"

#define GROUP_SLOT_BITS 16  // of a handle; the rest are its generation
#define DEFAULT_SPACING 0.6 // metres
#define LEAST_PITCH 0.1     // metres between neighbours, however small they are
#define MARCH_SECONDS 0.2   // between a group's commands to its members
#define MAX_BANDS 24        // each band's radii are half as large again as the last's, and the last band takes the rest

// As in nfk_group_def, in metres.
typedef struct {
    double spacing, width, speed;
    uint8_t formation;
    bool matches_speed, or_nearest;
} GroupSettings;

// A position in a formation. Members exchange slots whole.
typedef struct {
    Vec2f offset;       // metres: x ahead of the formation's middle, and z to the left of it
    float pitch;        // metres from it to its neighbours
    float forming_from; // metres along the ribbon, from where its member heads straight for `place`
    Point3 place;       // at the goal
    uint8_t band;       // members of about one size share a band of ranks, and exchange slots only within it
} Slot;

// An agent's part in its group.
typedef struct {
    double progress; // metres along the ribbon
    nfk_group group; // null if it is in none
    Slot slot;
    Point3 sent;     // the goal of the group's last command, which tells that command from a brain's
    uint32_t target; // the station that it walks to
    uint8_t status;  // an NFK_MEMBER_ value
    uint8_t count;   // while it is busy, the marches for which it has been free; later, its tries to reach its place
    bool is_far;     // it has yet to catch up with the group, which does not wait for it
    bool is_leaving; // only within a call that removes members
} Member;

// A cross-section of a ribbon.
typedef struct {
    double metres;   // along the path. A link counts as its cost, as it does in a route
    double depth;    // metres of the formation, at its full width, that fit on the ribbon up to here
    double span;     // metres from station to station in straight lines, which bounds how far apart two are
    Point3 at;       // on the path
    Vec2f left;      // a unit vector across the ribbon
    float low, high; // the formation's right and left edges, in metres to the left of `at`
    float room;      // metres between the walls; 0 at either end of a link
    float density;   // metres of depth to a metre of path: below 1 where the formation is drawn out
    bool by_link;    // a link leads to the next station
} Station;

typedef struct {
    uint64_t user;
    nfk_symbol name;
    uint16_t generation; // of its handle, counted from 1
    bool exists;
    GroupSettings settings;
    Range own_slots; // the offsets of a custom formation
    Range members;   // agents' slots, band by band and from front to back; those without a slot come last

    // Its order.
    Point3 goal;
    Vec2f given_facing; // zero if the game left that open
    uint8_t activity;
    bool needs_plan; // the old plan serves meanwhile
    Tick planned;

    // Its plan.
    Vec2f facing;   // at the goal
    bool is_split;  // some members' places are cut off from the goal
    Range stations; // empty once it has formed up
    float width;    // of the formation, in metres
    float radius;   // of a circle round the formation

    // Its march.
    double depth; // of the formation's middle along the ribbon
    float pace;   // by which that grows in a second
    float distance_left;
    nfk_agent awaited;
} Group;

// The groups' state, which is saved, hashed and rolled back. Each group owns a range of the last three arrays.
typedef struct {
    ARRAY(Group) slots;
    uint32_t count;        // of the slots that are in use
    uint32_t next_to_plan; // the slot at which the round of planning goes on
    ARRAY(Member) members; // by an agent's slot; it may be shorter than the entity table
    Indices rosters;
    ARRAY(Vec2f) own_slots;
    ARRAY(Station) stations;
} Groups;

#define GROUP_ARRAYS(EACH) \
    EACH(groups.slots) \
    EACH(groups.members) \
    EACH(groups.rosters) \
    EACH(groups.own_slots) \
    EACH(groups.stations)

typedef struct GroupScratch GroupScratch;

// All that groups see of the world.
typedef struct {
    CrowdStep *crowd;
    Groups *groups;
    GroupScratch **scratch; // null until a group needs it
} GroupStep;

Groups *nf_groups_of(const nfk_world *world);
GroupStep nf_group_step(nfk_world *world, CrowdStep *crowd);

static inline nfk_group group_handle(const Groups *groups, const Group *group) {
    return (nfk_group){(uint32_t)group->generation << GROUP_SLOT_BITS | (uint32_t)(group - groups->slots.items)};
}

// Null if the handle is null or stale.
static inline Group *group_named(const Groups *groups, nfk_group handle) {
    uint32_t slot = handle.id & ((1U << GROUP_SLOT_BITS) - 1);
    Group *group = slot < groups->slots.count ? &groups->slots.items[slot] : NULL;
    return group && group->exists && group_handle(groups, group).id == handle.id ? group : NULL;
}

// The slot of the agent at this index of a group's members.
static inline uint32_t agent_in(const Groups *groups, const Group *group, uint32_t index) {
    NF_ASSERT(index < group->members.count);
    return groups->rosters.items[group->members.first + index];
}

static inline Member *member_in(const Groups *groups, const Group *group, uint32_t index) {
    return &groups->members.items[agent_in(groups, group, index)];
}

// Null if the agent is in no group.
static inline Member *membership_of(const Groups *groups, uint32_t agent) {
    return agent < groups->members.count && groups->members.items[agent].group.id ? &groups->members.items[agent]
                                                                                  : NULL;
}

static inline bool has_slot(const Member *member) {
    return member->status >= NFK_MEMBER_MARCHING;
}

static inline bool is_on_ribbon(const Member *member) {
    return member->status == NFK_MEMBER_MARCHING || member->status == NFK_MEMBER_WAITING;
}

// The distance between neighbours of this radius in a formation that has closed up for a gap.
static inline double closed_pitch(const GroupSettings *settings, double radius) {
    return max_of(2 * radius + min_of(settings->spacing, DEFAULT_SPACING), LEAST_PITCH);
}

static inline void outdate_plan(Group *group) {
    group->needs_plan = group->activity != NFK_ACTIVITY_IDLE;
}

// After a member has lost its slot. A group that has formed up leaves the gap, so that losses in a fight do not keep it
// shuffling.
static inline void close_ranks(Group *group) {
    if (group->activity == NFK_ACTIVITY_WALKING) outdate_plan(group);
}

// The groups' phase of a step, which comes before the crowd plans. No plan is begun once `budget` polygons are spent.
void nf_groups_run(GroupStep step, uint64_t budget);

// The game has given an agent an order of its own, or is about to destroy it.
void nf_groups_detach(nfk_world *world, uint32_t agent);
void nf_groups_forget(nfk_world *world, uint32_t agent);

// Has the groups plan again that a change within this box may concern. Null stands for a change of links or costs.
void nf_groups_review(Groups *groups, const Box *changed);

void nf_group_scratch_free(const Memory *memory, GroupScratch *scratch);

void nf_groups_serialise(Archive *archive, nfk_world *world);
void nf_groups_resume(Archive *archive, nfk_world *world);
nfk_status nf_groups_restart(nfk_world *world);

Flaw nf_groups_validate(const Groups *groups, const Entities *entities);
void nf_groups_draw(Canvas *canvas, nfk_world *world);

// Planning a group's order. A plan is drafted in scratch memory, and changes the group only once it is whole.
#pragma once

#include "base/heap.h"
#include "crowd/groups/clearance.h"
#include "crowd/groups/march.h"
#include "crowd/groups/matching.h"

// A member that is to have a slot.
typedef struct {
    WalkerView view;
    bool is_far;     // from the rest
    bool is_cut_off; // from the goal
} Recruit;

// The recruits of about one size, and their slots.
typedef struct {
    Range range;
    double radius; // of the largest
    double pitch;
} Band;

// A stretch of a line, in metres.
typedef struct {
    double low, high;
} Interval;

// The measures of a formation, in metres.
typedef struct {
    Interval along, across; // what its slots take up, with half a pitch round each
    double bulk;            // the width below which it must be drawn out, since it cannot close up any further
} Shape;

// A polygon that the flood round a goal has come to.
typedef struct {
    NavLocation entry;
    NavLocation source; // the last bend of the way there
    double metres;      // of that way, up to the bend
} Flooded;

typedef struct {
    double key;
    Point3 at;
} Candidate;

// A place that has been given out, in a chain of a hash table by position.
typedef struct {
    Vec3 at;
    double pitch;
    uint32_t next;
} TakenPlace;

struct GroupScratch {
    PathQuery query;
    CoarseSearch coarse;
    ARRAY(Recruit) recruits;
    ARRAY(Slot) slots;       // as the group marches
    ARRAY(Slot) final_slots; // as it stands at the goal
    Indices holders;         // by slot: its recruit
    ARRAY(Matched) sources;
    ARRAY(Matched) targets;
    ARRAY(Station) stations;
    NavLocations locations; // by station
    ARRAY(double) turns;    // by station: radians by which the ribbon's heading differs from the path's

    ARRAY(Flooded) flooded;
    Heap open;
    Bytes is_flooded; // by polygon; all zeros between floods
    ARRAY(Candidate) candidates;
    ARRAY(TakenPlace) taken;
    Indices buckets;

    ARRAY(Marcher) marchers;
    ARRAY(nfk_vec3) lent_slots; // what nfk_group_get_def last gave out
};

#define GROUP_SCRATCH_ARRAYS(EACH) \
    EACH(recruits) \
    EACH(slots) \
    EACH(final_slots) \
    EACH(holders) \
    EACH(sources) \
    EACH(targets) \
    EACH(stations) \
    EACH(locations) \
    EACH(turns) \
    EACH(flooded) \
    EACH(open) \
    EACH(is_flooded) \
    EACH(candidates) \
    EACH(taken) \
    EACH(buckets) \
    EACH(marchers) \
    EACH(lent_slots)

// Null without memory.
GroupScratch *nf_group_scratch(const GroupStep *step);

typedef struct {
    const GroupStep *step;
    const Group *group;
    const Memory *memory;
    GroupScratch *scratch;
    Band bands[MAX_BANDS];
    uint32_t band_count;
    uint64_t work; // in polygons of search

    // From nf_plan_way.
    QueryFilter filter; // of the guide, the member for whom the path is found
    Path path;          // empty if the group is to stay where it is
    uint8_t shortfall;  // the cause that the goal cannot be reached, or 0
    bool awaits_tiles;  // which may yet open a way there

    Shape shape; // as the group marches
    Vec2 facing;
    bool is_split;
} Plan;

// The stages of a plan, in order. Those that return a bool return false without memory.
bool nf_plan_way(Plan *plan);
Shape nf_plan_formation(const Plan *plan, bool largest_first, Slot *slots);
bool nf_plan_ribbon(Plan *plan);
bool nf_plan_places(Plan *plan, Shape shape, Slot *slots);

// A band's own ground, and the lattice on which its ranks lie.
typedef struct {
    Ground ground;
    NavLocation origin;
    Vec2 anchor; // a point of the lattice
    Vec2 middle; // of the band's slots
    double pitch;
} Site;

// Marks a recruit that cannot get to the goal, and so all those of its size, team and cost profile on its island.
void nf_plan_cut_off(const Plan *plan, const Recruit *model);

// For nf_plan_places: lists the candidates for a band within a walk of `reach` metres, the best first. `is_whole` gets
// whether a longer reach would find no more. Returns false without memory.
bool nf_list_candidates(Plan *plan, const Site *site, double reach, bool *is_whole);

// Plans a group's order, and adds to `work`. Without memory, returns false and changes nothing.
bool nf_group_plan(const GroupStep *step, Group *group, uint64_t *work);

// How far a group's goal may be from a mesh, in metres. The corner of a room is more than a radius away.
static inline double goal_reach(const Mesh *mesh) {
    return snap_reach(2 * mesh->radius);
}

static inline double extent_of(Interval interval) {
    return interval.high - interval.low;
}

static inline double radius_of(Shape shape) {
    return length((Vec2){extent_of(shape.along), extent_of(shape.across)}) / 2;
}

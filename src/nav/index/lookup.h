// Lookups in the path index. Lengths are whole numbers of a quantum that each index chooses to suit its mesh.
#pragma once

#include "nav/search/landmarks.h"

#define NO_WAY (1U << 31) // quanta: over twice the longest path from any point to a hub

// A pivot at which a path from one end could first bend.
typedef struct {
    uint32_t pivot;
    uint32_t turn;   // coarse, towards the end
    uint32_t quanta; // to the end
} PivotView;

// The labels of that pivot which keep such a path taut.
typedef struct {
    uint32_t view;
    uint32_t first, end;
} LabelRun;

typedef struct {
    NavLocation location;
    Indices polygons; // the polygons that touch the location
    ARRAY(PivotView) views;
    ARRAY(LabelRun) runs;
} LookupEnd;

// The two labels whose paths, from the start and from the goal, meet at one hub.
typedef struct {
    uint32_t quanta;
    uint32_t start_label, goal_label;
} Meeting;

#define NO_MEETING ((Meeting){NO_WAY, NONE, NONE})

// The shortest path from a pivot to the goal that is tangent to the pivot as it leaves.
typedef struct {
    Meeting meeting;
    bool is_measured;
} Onward;

// Working memory, kept from one lookup to the next. All zeros is ready to use.
typedef struct {
    LookupEnd start, goal;
    bool knows_goal;         // the goal's paths to the hubs have been noted
    uint32_t goal_reach;     // but only through the windows that have this reach
    ARRAY(uint64_t) to_hubs; // by hub: the length from the goal, or NO_WAY, in the high half; the label in the low half
    Indices reached_hubs;    // the hubs that have a path, some more than once
    ARRAY(Onward) onward;    // by pivot
    Indices measured_pivots;
    Meeting meeting; // of the last lookup
    uint64_t reads;  // of windows and labels, in the last lookup
} IndexLookup;

// Call this before the first lookup of a new goal.
void nf_index_forget_goal(IndexLookup *lookup);

// Finds the shortest of the paths that bend. The caller gives each end its location and polygons. Returns NFK_OK,
// NFK_UNREACHABLE or NFK_NO_MEMORY.
nfk_status nf_index_look_up(const Memory *memory, IndexLookup *lookup, const Mesh *baked);

// The same lookup, for one of many starts that lie near each other. The goal's landmark bounds may be null.
nfk_status nf_index_look_up_again(const Memory *memory, IndexLookup *lookup, const Mesh *baked, NavLocation start,
                                  const LandmarkBounds *bounds);

// The location of a fan's vertex, in whichever of its polygons has the fewest windows to read.
NavLocation nf_index_quickest_location(const Mesh *baked, uint32_t first);

// The length of a meeting's path in lattice units, rounded down.
double nf_index_length_bound(const Mesh *baked, Meeting meeting);

// Lists a path's ends and the pivots between them. With NO_MEETING the path is straight.
bool nf_index_trace(const Memory *memory, const Mesh *baked, Meeting meeting, NavLocation start, NavLocation goal,
                    NavLocations *path);

void nf_index_lookup_free(const Memory *memory, IndexLookup *lookup);

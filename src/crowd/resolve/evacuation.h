// Works out how to clear the way of one agent. This is motion planning among movable obstacles (Papadimitriou,
// Raghavan, Sudan and Tamaki, 1994), on a roadmap of the place.
//
// Each body on the way needs a free spot beside it, which it can reach without going through the passer. Bodies between
// it and that spot each move up one place, so it does not matter that they cannot pass each other. If some body has no
// such spot, as in a dead end, the passer must back off first. Places for that are tried from the nearest: one will do
// if both the way there and the way on from there can be cleared.
#pragma once

#include "crowd/crowd.h"
#include "crowd/resolve/roadmap.h"

#define MAX_OCCUPANTS 64
#define WAY_POINTS 192

// A body near the jam. Planning moves it about, as a token that stands for whichever body ends up there.
typedef struct {
    Vec3 at;
    double radius;
    NavLocation location;
    uint32_t slot, mesh;
    bool is_firm;        // it cannot be moved
    bool goes_along;     // it is getting on in the passer's direction, and so clears the way by itself
    bool belongs_on_way; // short of the passer's goal, so it is not to be put beyond that
    bool has_moved;      // `at` is no longer where its agent is
    bool has_duty;       // its agent is to walk to `target`, or to stand if that is where it is
    Point target;
    float to_spot; // metres from its agent to the spot that this move fills
} Occupant;

typedef struct {
    Occupant items[MAX_OCCUPANTS];
    uint32_t count;
} Occupants;

// A line of points, about a cell apart, that the passer will walk. No body may be put on it, and those on its first
// `cleared` points must leave.
typedef struct {
    Vec3 points[2 * WAY_POINTS];
    uint32_t count, cleared;
    Vec2 heading; // at its start, which is finer than the points tell
} Tube;

typedef struct {
    const CrowdStep *step;
    uint32_t slot; // of the passer
    double radius;
    double known_reach; // metres from the passer, within which all bodies are occupants
    uint64_t work_limit;
    Occupants occupants;
    Tube route;
    uint32_t free_points; // of the way that the passer is on: those that it may walk before others have cleared off
    Point retreat_target; // where it heads for now, if it must back off
    Roadmap roadmap;
} Evacuation;

typedef enum { EVACUATION_FAILED, EVACUATION_AHEAD, EVACUATION_RETREAT } EvacuationResult;

// Takes stock of the passer's route and of the bodies near it, of which those on the next `metres` are to go.
// Returns false if one of those is busy in another escort.
bool nf_evacuation_survey(Evacuation *evacuation, uint32_t slot, double metres);

// Gives duties to the occupants. A retreat that was chosen before is kept while it still serves.
EvacuationResult nf_evacuation_plan(Evacuation *evacuation, Escort *escort);

#define WAY_MARGIN 0.15 // radii of gap, within which a body counts as being on a way

static inline double way_spacing(const Evacuation *evacuation) {
    return CELL_RADII * evacuation->radius;
}

static inline bool is_near_place(Vec3 a, Vec3 b, double reach) {
    Vec2 away = sub(ground_of(a), ground_of(b));
    return dot(away, away) < reach * reach && fabs(a.y - b.y) < 1 + reach;
}

// The first of a way's points, before `end`, that is within reach of a place. `end` if there is none.
static inline uint32_t first_point_near(const Tube *way, uint32_t end, Vec3 place, double reach) {
    uint32_t index = 0;
    while (index < end && !is_near_place(way->points[index], place, reach)) index++;
    return index;
}

// The same for a body, which is not in the way if it is only close behind the passer.
static inline uint32_t first_point_hit(const Tube *way, uint32_t end, Vec3 place, double reach) {
    Vec2 away = sub(ground_of(place), ground_of(way->points[0]));
    return first_point_near(way, end, place, dot(away, way->heading) > 0 ? reach : min_of(reach, length(away) - 1e-6));
}

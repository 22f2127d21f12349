// Pedestrians. They walk footpaths (walk.c), keep clear of each other (avoid.c) and of obstacles (blocks.c), and
// cross roads and rails under claims, just as cars take junctions (cross.c). Their bodies may leave the pavement for
// the navmesh (away.c).
#pragma once

#include "traffic/drive/drive.h"
#include "traffic/pedestrian/walker.h"

// A lane on a pedestrian's way.
typedef struct {
    uint32_t lane, leg;
    double start; // metres from the pedestrian to the lane's start
} LaneAhead;

static inline LaneAhead lane_underfoot(const Vehicle *pedestrian) {
    return (LaneAhead){pedestrian->lane, pedestrian->leg, -pedestrian->at};
}

// Returns false at the end of the pedestrian's route.
static inline bool next_lane_ahead(const TrafficContext *context, const Vehicle *pedestrian, LaneAhead *ahead) {
    const Lane *lane = lane_of(context, ahead->lane);
    uint32_t next = is_connector(lane) ? lane->to : nf_choose_exit(context, pedestrian, ahead->lane, ahead->leg);
    if (next == NONE) return false;
    *ahead = (LaneAhead){next, ahead->leg + !is_connector(lane), ahead->start + lane->length};
    return true;
}

// Whether a lane is the corner at a dead end, where a pedestrian turns on the spot. Left and right then change places.
static inline bool is_turnabout(const TrafficContext *context, const Lane *lane) {
    if (lane->kind != CONNECTOR_CORNER || lane->length > 1e-6) return false;
    const Lane *from = lane_of(context, lane->from), *to = lane_of(context, lane->to);
    return dot(nf_lane_direction(context->network, from, from->length), nf_lane_direction(context->network, to, 0)) < 0;
}

// cross.c

// Takes and gives up the pedestrian's claims. Returns the metres that it may walk, of which it wants `reach`, and sets
// its wait to whatever ends them.
double nf_room_to_cross(TrafficContext *context, Vehicle *pedestrian, double reach);

// blocks.c

#define PEDESTRIAN_SIGHT 3.0 // metres
#define SIDE_STEP 0.125      // metres between the places across a footpath that a pedestrian tries
#define SQUEEZE 1.5          // seconds for which a pedestrian that has been held up pushes on
#define MAX_BLOCKS 16

// Where an obstacle keeps a pedestrian's middle out: in metres ahead of the pedestrian, and to the right of its lane.
typedef struct {
    double begin, end, left, right;
    const LaneObstacle *mark;
} Block;

typedef struct {
    Block items[MAX_BLOCKS];
    uint32_t count;
} Blocks;

// Metres to each side of a footway's middle within which the middle of a pedestrian stays.
double nf_room_aside(const Lane *lane, double along, double radius);

// Whether a pedestrian of the usual size has no room beside this mark and its neighbours.
bool nf_bars_footway(const TrafficContext *context, const LaneObstacle *mark);

// Such a mark within so many metres along the pedestrian's way, or null.
const LaneObstacle *nf_barrier_ahead(const TrafficContext *context, const Vehicle *pedestrian, double metres);

// Finds the blocks that are beside the pedestrian, or in sight ahead of it.
void nf_find_blocks(const TrafficContext *context, const Vehicle *pedestrian, double radius, Blocks *blocks);

// How much the blocks count against stepping from one place across the footway to another.
double nf_cost_of_blocks(const Blocks *blocks, double from, double to);

// Returns how much of the speed that the pedestrian wants the blocks leave it.
double nf_slow_for_blocks(const TrafficContext *context, Vehicle *pedestrian, const Blocks *blocks, double speed);

// Turns round a pedestrian that stands before an obstacle, if that gives it a free way.
void nf_turn_from_blocks(TrafficContext *context, Vehicle *pedestrian);

// avoid.c

// Steps the pedestrian aside, and returns how much of the speed that it wants people and obstacles leave it. `room` is
// the metres after which it must stop in any case.
double nf_avoid_others(TrafficContext *context, Vehicle *pedestrian, double speed, double room);

// The bytes of the arena that it needs in a step with so many vehicles.
uint64_t nf_people_scratch_bytes(const TrafficContext *context, uint32_t present);

// away.c

// Takes the pedestrian off the pavement if its body, which must exist, has been given to the crowd.
void nf_note_if_away(TrafficContext *context, Vehicle *pedestrian);

// Takes the pedestrian off a pavement that is about to go, where it stands. One that has no body vanishes.
void nf_pedestrian_strand(nfk_world *world, TrafficContext *context, Vehicle *pedestrian);

// The same, but only if it is in no crossing, and the crowd can move its body from there.
void nf_pedestrian_walk_off(nfk_world *world, TrafficContext *context, Vehicle *pedestrian);

// Returns false if there is none within NFK_MAX_PAVEMENT_DISTANCE.
bool nf_nearest_pavement(const Network *network, Vec3 from, Vec3 *point);

// Sends the stranded to a pavement, and puts those whose bodies have reached one back on it. It changes agents, so it
// comes last in the step.
void nf_pedestrians_come_back(nfk_world *world, TrafficContext *context);

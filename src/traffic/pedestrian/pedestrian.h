// Pedestrians. They walk footpaths (walk.c), keep clear of each other (avoid.c), and cross roads and rails under
// claims, just as cars take junctions (cross.c). Their bodies may leave the pavement for the navmesh (away.c).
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

// cross.c

// Takes and gives up the pedestrian's claims. Returns the metres that it may walk, of which it wants `reach`, and sets
// its wait to whatever ends them.
double nf_room_to_cross(TrafficContext *context, Vehicle *pedestrian, double reach);

// avoid.c

// Steps the pedestrian aside, and returns how much of the speed that it wants the others leave it.
double nf_avoid_others(TrafficContext *context, Vehicle *pedestrian, double speed);

// The bytes of the arena that it needs in a step with so many vehicles.
uint64_t nf_people_scratch_bytes(const TrafficContext *context, uint32_t present);

// away.c

// Takes the pedestrian off the pavement if its body, which must exist, has been given to the crowd.
void nf_note_if_away(TrafficContext *context, Vehicle *pedestrian);

// Leaves the pedestrian where it stands, off a pavement that is about to go. One that has no body vanishes.
void nf_pedestrian_strand(nfk_world *world, TrafficContext *context, Vehicle *pedestrian);

// Returns false if there is none within NFK_MAX_PAVEMENT_DISTANCE.
bool nf_nearest_pavement(const Network *network, Vec3 from, Vec3 *point);

// Puts those whose bodies have reached a pavement back on it. It changes agents, so it comes last in the step.
void nf_pedestrians_come_back(nfk_world *world, TrafficContext *context);

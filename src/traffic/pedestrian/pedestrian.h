// Pedestrians. They walk footpaths (walk.c), and cross roads and rails under claims, just as cars take junctions
// (cross.c).
#pragma once

#include "traffic/drive/drive.h"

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

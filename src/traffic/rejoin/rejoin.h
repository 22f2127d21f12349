// Getting a car back onto the lanes, after a change of the roads has left it on none. The car plans its way round all
// that stands, forwards and backwards, to a berth: a place on a lane that has a gap for it.
//
// Why it gets there. It waits only for what moves, and plans again round whatever has come to stand in its way. Cars on
// the lanes may wait for it, but it never waits for them to move off. Where several such cars meet, those with higher
// handles hold still, so the lowest has a scene that stands, and each that leaves makes room for the rest.
#pragma once

#include "traffic/obstacles/obstacles.h"

// Metres.
#define MOVE_LENGTH 0.75
#define BERTH_REACH 60.0
#define PLANNED_ROOM 0.3 // that a plan leaves round the car

static inline int gear_of(uint8_t move) {
    return move < MOVE_KINDS / 2 ? 1 : -1;
}

// -1 to the left, 1 to the right, or 0.
static inline int steering_of(uint8_t move) {
    return move % 3 - 1;
}

static inline double turning_radius(const Vehicle *car) {
    return max_of(car->length / 2, 4);
}

static inline Pose pose_of_free_car(const TrafficContext *context, const Vehicle *car) {
    return (Pose){free_pose_of(context, car)->position, free_pose_of(context, car)->facing};
}

// clearance.c

// Something that a car on no lane must keep clear of.
typedef struct {
    Outline outline;
    Vec2 centre;
    double radius;
    double berth; // metres that it is given beyond the usual room
    uint32_t who; // a handle, or 0 for an obstacle of the level
    bool is_agent;
    bool moves; // it is waited for, and not planned round
} Hindrance;

typedef void HindranceVisit(void *argument, const Hindrance *hindrance);

// Visits at least those within reach of the car's middle, some of them more than once.
void nf_visit_hindrances(const TrafficContext *context, const Vehicle *car, double reach, HindranceVisit *visit,
                         void *argument);

// Whether a car that goes from one pose to another close by keeps so much room from the hindrance. One that has less
// room than that already may go wherever it loses none.
bool nf_keeps_clear(const Vehicle *car, Pose from, Pose to, const Hindrance *hindrance, double room);

// shunt.c

// A car's pose after so many metres of a move.
Pose nf_pose_after(const Vehicle *car, Pose pose, uint8_t move, double metres);

typedef struct {
    uint32_t lane; // NONE if there is none
    double front;  // metres along the lane
    Pose pose;
} Berth;

// The berth that a car in this pose is near enough to settle into, whether or not it has a gap.
Berth nf_berth_at(const TrafficContext *context, const Vehicle *car, Pose pose);

// Gives the car new moves, or none if it finds no way. Returns false if no lane is in reach.
bool nf_plan_shunt(TrafficContext *context, Vehicle *car);

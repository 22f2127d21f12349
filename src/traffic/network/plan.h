// The centre lines and junction settings that a network was laid out from. They are kept so that one can be changed.
#pragma once

#include "base/archive.h"
#include "navfolk/roads.h"

// A run of items in another array.
typedef struct {
    uint32_t first, count;
} Span;

typedef ARRAY(char) Texts;
typedef ARRAY(Vec3) Polyline;

// The fields are those of nfk_road_def, in metres.
typedef struct {
    double speed;
    uint32_t lanes;
    int32_t priority;
    bool one_way, pavements, rail;
} RoadStyle;

typedef struct {
    uint32_t name; // in the texts of its network or schedule
    Span points;   // with any curve drawn out
    RoadStyle style;
} PlannedRoad;

// The fields are those of nfk_junction_def, in metres.
typedef struct {
    uint32_t name; // as a road's; empty for the default
    uint32_t control;
    Vec3 position;
    double green, offset, radius;
    bool no_crosswalks;
} PlannedJunction;

typedef struct {
    ARRAY(PlannedRoad) roads;
    ARRAY(PlannedJunction) junctions;
    Polyline points;
} Plan;

// Saves hold these numbers, so they never change.
typedef enum { CHANGE_SET_ROAD = 0, CHANGE_REMOVE_ROAD = 1, CHANGE_SET_JUNCTION = 2 } ChangeKind;

// A change to one road or junction. A road with no name is a new one, and one with no points keeps those that it has.
typedef struct {
    double time;
    uint8_t kind;
    PlannedRoad road;
    PlannedJunction junction;
} PlanChange;

// Changes that are yet to be made, in order of time, with the pools of their names and points.
typedef struct {
    ARRAY(PlanChange) changes;
    Texts texts;
    Polyline points;
} Schedule;

// save.c
void nf_schedule_serialise(Archive *archive, Schedule *schedule);

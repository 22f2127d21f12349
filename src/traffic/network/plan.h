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
    uint32_t name; // in the network's texts
    Span points;   // with any curve drawn out
    RoadStyle style;
} PlannedRoad;

// The fields are those of nfk_junction_def, in metres.
typedef struct {
    uint32_t name; // in the network's texts; empty for the default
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

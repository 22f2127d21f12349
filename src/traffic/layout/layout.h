// Laying out a network from centre lines: where they meet, then the lanes, turns, crosswalks and signals.
#pragma once

#include <string.h>

#include "base/error.h"
#include "base/random.h"
#include "traffic/network/network.h"

#define OVERRIDE_REACH 20      // metres from a junction's settings to the junction
#define SAME_LEVEL 2.5         // metres of height
#define PEDESTRIAN_ROOM 3.0    // metres for a crosswalk, and so that a bus does not cut across the pavement
#define MAX_ARMS 12            // of one junction
#define RAIL_SPEED (120 / 3.6) // metres a second

// Street i has lane i of the sketch as its centre line, and the name of road i.
typedef struct {
    uint32_t lanes;
    double speed;
    int32_t priority;
    bool one_way, pavements, rail;
    bool is_ring;       // of a roundabout
    uint32_t stretches; // named so far
    uint32_t overlaps;  // the first of them, plus 1; or 0
    uint64_t signature; // of its centre line and style
    Vec2 low, high;     // the box round its roadway and pavements
} Street;

// A stretch of a street on which its users could touch those of another.
typedef struct {
    double begin, end; // metres along it
    uint32_t next;     // as a street's `overlaps`
} Overlap;

// The part of a street between two nodes.
typedef struct {
    uint32_t street;
    uint32_t nodes[2];
    double along[2];       // metres along the street, at each end
    double trim[2];        // metres that the junction at each end takes
    double taken[2];       // metres more that it takes over, since they lie on another street
    Span lanes[2];         // the lanes that leave each end
    uint32_t pavements[2]; // on its left and right: the lane that runs from end 0, or NONE
    uint64_t signature;
    bool is_all_taken;
    bool is_copy; // of a block of the old network
} RoadSection;

typedef struct {
    Vec3 at;
    uint32_t ends[MAX_ARMS]; // each is twice a section's index, plus which end it is
    uint32_t end_count;
    nfk_junction_def rule; // in metres
    uint32_t next;         // in its bucket
} RoadNode;

typedef struct {
    nfk_error *error;
    NetworkBuilder sketch, result;
    ARRAY(Street) streets;
    ARRAY(RoadSection) sections;
    ARRAY(RoadNode) nodes;
    ARRAY(Overlap) overlaps;
    Indices buckets;          // of nodes, by place
    Polyline points, shifted; // scratch
} Layout;

// One end of a section, as its junction sees it.
typedef struct {
    RoadSection *section;
    const Street *street;
    uint32_t end;
    Vec2 outward;
    double angle;
} Arm;

static inline Layout empty_layout(const Memory *memory, nfk_error *error) {
    return (Layout){.error = error, .sketch.memory = memory, .result.memory = memory};
}

static inline const Lane *centre_line(const Layout *layout, uint32_t street) {
    return lane_at(&layout->sketch.network, street);
}

static inline const char *street_name(const Layout *layout, uint32_t street) {
    return road_name(&layout->sketch.network, street);
}

// Metres from the centre line to the kerb.
static inline double half_width(const Street *street) {
    if (street->rail) return 2.5;
    return street->lanes * LANE_WIDTH * (street->one_way ? 0.5 : 1);
}

static inline double outer_width(const Street *street) {
    return half_width(street) + (street->pavements ? PAVEMENT_WIDTH : 0);
}

// Adds numbers to a signature, to the bit.
static inline uint64_t signed_with(uint64_t signature, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        signature = scramble(signature + 1) ^ bits;
    }
    return scramble(signature);
}

// nearby.c

bool nf_layout_add_node(Layout *layout, RoadNode node);

// Visits at least the nodes within OVERRIDE_REACH of a point, seen from above.
typedef void NodeVisit(void *argument, uint32_t node);
void nf_layout_visit_nodes(const Layout *layout, Vec3 point, NodeVisit *visit, void *argument);

// Lists in order each street, as a key, with each street whose box meets its own, itself too.
bool nf_layout_pair_streets(const Layout *layout, KeyedList *pairs);

// graph.c
nfk_status nf_layout_street(Layout *layout, const char *name, Street street, const Vec3 *points, uint32_t count);
nfk_status nf_layout_meet(Layout *layout);
nfk_status nf_layout_override(Layout *layout, const nfk_junction_def *rule);

// Gives a node's arms in the order of their angles. Returns how many there are.
uint32_t nf_layout_arms(const Layout *layout, const RoadNode *node, Arm arms[MAX_ARMS]);
void nf_layout_free(Layout *layout);

// overlaps.c

// Notes where a segment of one street lies on a segment of another, within 45° of it. Returns false without memory.
bool nf_layout_note_overlap(Layout *layout, uint32_t one, const Vertex *a, uint32_t other, const Vertex *b);

// Fills in the trimmed sections' `taken`.
void nf_layout_take_over(Layout *layout);

// plan.c

// Records the streets in the result's plan. Call it before any roundabout adds its own.
nfk_status nf_layout_keep_streets(Layout *layout);

// As nf_layout_override, and records the settings in the result's plan.
nfk_status nf_layout_keep_junction(Layout *layout, const nfk_junction_def *rule);

// All but its name.
PlannedJunction nf_planned_junction(const nfk_junction_def *rule);

RoadStyle nf_style_of(const Street *street);
nfk_junction_def nf_planned_rule(const Texts *texts, const PlannedJunction *junction);

// Lays out a network's plan with one change, whose names and points are in the schedule's pools.
nfk_status nf_layout_change(Layout *layout, const Network *network, const Schedule *schedule, const PlanChange *change);

// tiles.c
nfk_status nf_layout_tiles(Layout *layout, const char *tiles, double size, Street style);

// lanes.c
nfk_status nf_layout_lanes(Layout *layout);

// junction.c

// Lays a junction's signal, turns, crosswalks and corners.
bool nf_layout_junction(Layout *layout, uint32_t node);

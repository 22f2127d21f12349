// SUMO's networks, signal programs, vehicle types and demand (https://sumo.dlr.de/docs), as calls to the core.
#pragma once

#include <math.h>

#include "navfolk/navfolk.h"
#include "text/lookup.h"
#include "text/xml.h"

#define NO_INDEX UINT32_MAX
#define SUMO_SECONDS 1e9

typedef enum EdgeFunction { EDGE_NORMAL, EDGE_INTERNAL, EDGE_CROSSING, EDGE_WALKING_AREA, EDGE_OTHER } EdgeFunction;

typedef struct SumoJunction {
    uint32_t number; // counted from 1
} SumoJunction;

typedef struct SumoEdge {
    const char *id;
    SumoJunction *ends[2]; // null if the file names none
    EdgeFunction function;
    uint32_t first_lane, lane_count;
    bool has_priority; // some way out of it has
} SumoEdge;

typedef struct SumoLane {
    SumoEdge *edge;
    uint32_t first_point, point_count;
    uint32_t users;
    double width, speed;      // metres
    uint32_t index, footpath; // among those of the core, if it is one
    uint32_t onward;          // the internal lane that follows this one, or NO_INDEX
} SumoLane;

typedef struct SumoConnection {
    uint32_t from, to, via; // lanes
    const char *signal;     // null without one
    uint32_t light, users;
    char state;
} SumoConnection;

typedef struct SumoProgram {
    const char *id;
    double offset;
    uint32_t first_phase, phase_count;
    uint32_t number; // as the core counts signals
} SumoProgram;

// A vType or route is a distribution of one.
typedef struct Distribution {
    List members; // Member
    double total;
} Distribution;

typedef struct Member {
    const void *item; // a type's nfk_vehicle_def, or a route's edges as text
    double probability;
} Member;

typedef struct Sumo {
    nfk_world *world;
    nfk_error *error;
    double begin, metre;
    List kept; // void *: all else that must be freed

    List points; // nfk_vec3, in the world's units
    List lanes;  // SumoLane
    List connections;
    List phases; // nfk_signal_phase
    Lookup junctions, edges, programs, lanes_by_id;
    bool left_hand;

    Lookup types, routes, vehicles;
    List distributions; // Distribution *
    uint64_t draws;
    char unmodelled[768]; // what was met and is not modelled, as a list
} Sumo;

// sumo.c

// Zeroed memory, or a copy, that lasts until nf_sumo_free. Null if memory has run out.
void *nf_sumo_allocate(Sumo *sumo, size_t size);
const char *nf_sumo_keep(Sumo *sumo, Text text);
nfk_status nf_sumo_keep_attribute(Sumo *sumo, const Element *element, const char *name, const char **value);
void nf_sumo_unmodelled(Sumo *sumo, const char *what);
void nf_sumo_free(Sumo *sumo);

// classes.c

// The users that `allow` or `disallow` let in.
uint32_t nf_sumo_permissions(Sumo *sumo, const Element *element);

// Gives the definition the users, size and limits that SUMO gives that vClass. Returns false for an unknown one.
bool nf_sumo_class(const Sumo *sumo, const char *name, nfk_vehicle_def *def);

// net.c
nfk_status nf_sumo_read_network(Sumo *sumo, const char *path);

// The signal programs of an additional file, which replace the network's.
nfk_status nf_sumo_read_programs(Sumo *sumo, const char *path);

// build.c
nfk_status nf_sumo_build(Sumo *sumo, const char *path);

// As the core counts signals; 0 for none.
uint32_t nf_sumo_signal_of(const Sumo *sumo, const SumoConnection *connection);

// footpaths.c. Returns false without memory.
bool nf_sumo_build_footpaths(Sumo *sumo, nfk_network_def *def);

// demand.c: types, routes and vehicles, from a file of either kind.
nfk_status nf_sumo_read_demand(Sumo *sumo, const char *path);

static inline SumoLane *sumo_lane(const Sumo *sumo, uint32_t index) {
    return (SumoLane *)sumo->lanes.items + index;
}

static inline nfk_vec3 *sumo_points(const Sumo *sumo, const SumoLane *lane) {
    return (nfk_vec3 *)sumo->points.items + lane->first_point;
}

static inline double sumo_distance(nfk_vec3 a, nfk_vec3 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static inline bool is_for_vehicles(const SumoLane *lane) {
    return lane->edge->function == EDGE_NORMAL && lane->users & ~(uint32_t)NFK_USER_PEDESTRIAN;
}

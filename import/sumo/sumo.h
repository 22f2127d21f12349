// SUMO's networks, signal programs, vehicle types and demand (https://sumo.dlr.de/docs), as calls to the core.
//
// A file that SUMO runs is never refused for what navfolk does not model. Such a part is left out, and noted with
// nf_sumo_unmodelled.
#pragma once

#include <math.h>

#include "navfolk/navfolk.h"
#include "text/lookup.h"
#include "text/xml.h"

#define NO_INDEX UINT32_MAX
#define SUMO_SECONDS 1e9

typedef enum EdgeFunction { EDGE_NORMAL, EDGE_INTERNAL, EDGE_CROSSING, EDGE_WALKING_AREA, EDGE_OTHER } EdgeFunction;

typedef struct SumoEdge SumoEdge;

typedef struct EdgeLink {
    SumoEdge *edge;
    struct EdgeLink *next;
} EdgeLink;

// Where a trip may start or end: a traffic assignment zone, or a junction.
typedef struct District {
    EdgeLink *sources, *sinks;
} District;

typedef struct SumoJunction {
    District district;
    uint32_t number; // counted from 1
    bool is_left_before_right;
} SumoJunction;

// The speed limits that a type of edge sets for some classes, in metres a second.
typedef struct EdgeType {
    nfk_speed_limit limits[NFK_MAX_LANE_LIMITS - 1];
    uint32_t limit_count;
} EdgeType;

typedef struct SumoConnection {
    uint32_t from, to, via; // lanes
    uint32_t next_of_edge;  // the connection before it that leaves the same edge, counted from 1; or 0
    const char *signal;     // null without one
    uint32_t light, users;
    char state;
} SumoConnection;

struct SumoEdge {
    const char *id;
    const char *name;      // as the core knows it
    const char *opposite;  // the id of the edge that shares its track, or null
    SumoJunction *ends[2]; // null if the file names none
    const EdgeType *type;  // null without limits
    EdgeFunction function;
    uint32_t first_lane, lane_count;
    uint32_t last_connection;        // counted from 1
    uint32_t search, goal_of_search; // the last searches between districts that reached it, and that were for it
    bool has_priority;               // some way out of it has
};

typedef struct SumoLane {
    SumoEdge *edge;
    uint32_t first_point, point_count;
    uint32_t users;
    uint32_t moved_users;     // of those, the ones that keep to the lane before, since this one is shared
    double width, speed;      // metres
    double length;            // metres along its shape
    double stated_length;     // which SUMO's positions refer to
    uint32_t index, footpath; // among those of the core, if it is one
    uint32_t onward;          // the internal lane that follows this one, or NO_INDEX
} SumoLane;

typedef struct SumoProgram {
    const char *id, *program_id;
    double offset;
    uint32_t first_phase, phase_count; // no phases if it is off
    uint32_t number;                   // as the core counts signals; 0 if it is off
} SumoProgram;

typedef struct Sumo {
    nfk_world *world;
    const Source *scene;
    double begin, metre;
    List kept; // void *: all else that must be freed

    List points; // nfk_vec3, in the world's units
    List lanes;  // SumoLane
    List connections;
    List phases; // nfk_signal_phase
    Lookup junctions, edge_types, edges, programs, lanes_by_id;
    bool left_hand;
    bool has_roaming_cars;

    Lookup types, built_in_types, routes, vehicles, districts;
    Lookup stopping_places[4]; // by kind
    List distributions;        // Distribution *
    List stops;                // Stop
    List departures;           // Departure
    uint32_t searches;
    uint64_t draws;

    uint32_t include_depth, includes;
    char unmodelled[768]; // what was met and is not modelled, as a list
} Sumo;

// sumo.c

// Zeroed memory, or a copy, that lasts until nf_sumo_free. Null if memory has run out.
void *nf_sumo_allocate(Sumo *sumo, size_t size);
const char *nf_sumo_keep(Sumo *sumo, Text text);
nfk_status nf_sumo_keep_attribute(Sumo *sumo, const Element *element, const char *name, const char **value);

// Enters the value under the element's id, which must be new.
nfk_status nf_sumo_define(Sumo *sumo, const Element *element, Lookup *known, const void *value);

// SUMO joins ids without limit. One that is too long for the core keeps its start, and ends in a hash of the whole.
void nf_sumo_shorten(const char *id, char name[NFK_MAX_NAME + 1]);
const char *nf_sumo_name(Sumo *sumo, const char *id);

// From 0 up to 1, by the world's seed.
double nf_sumo_random(Sumo *sumo);

// As nf_xml_read, but an <include> is replaced by the file that it names.
nfk_status nf_sumo_read(Sumo *sumo, const char *path, XmlReader reader);
void nf_sumo_free(Sumo *sumo);

// notes.c

void nf_sumo_unmodelled(Sumo *sumo, const char *what);

// These note an element, or each attribute that is not in `known`, unless it has no bearing on traffic. `known` has a
// space before and after each name.
void nf_sumo_note_element(Sumo *sumo, const Element *element);
void nf_sumo_note_attributes(Sumo *sumo, const Element *element, const char *known);

// classes.c

// The users that a list of classes names, or that `allow` or `disallow` let in.
uint32_t nf_sumo_users(Sumo *sumo, const char *classes);
uint32_t nf_sumo_permissions(Sumo *sumo, const Element *element);

// Gives the definition the users, size and limits that SUMO gives that vClass. Returns false for an unknown one.
bool nf_sumo_class(const Sumo *sumo, const char *name, nfk_vehicle_def *def);

// net.c
nfk_status nf_sumo_read_network(Sumo *sumo, const char *path);

// Puts an edge at the head of a district's list. Returns false without memory.
bool nf_sumo_link_edge(Sumo *sumo, EdgeLink **list, SumoEdge *edge);

// The lane of an edge nearest to the kerb that those users may drive on, or null.
const SumoLane *nf_sumo_first_lane(const Sumo *sumo, const SumoEdge *edge, uint32_t users);

// programs.c

typedef struct ProgramReading {
    Sumo *sumo;
    SumoProgram *program; // that is open
    bool is_actuated;
} ProgramReading;

// An XmlReader's functions for <tlLogic> and what is in it. Their context is a ProgramReading.
nfk_status nf_sumo_open_program_part(void *context, const Element *element);
nfk_status nf_sumo_close_program_part(void *context, const Element *element);

// The signal programs of an additional file, which replace the network's.
nfk_status nf_sumo_read_programs(Sumo *sumo, const char *path);

// Returns false without memory.
bool nf_sumo_build_signals(Sumo *sumo, nfk_network_def *def);

// As the core counts signals; 0 for none.
uint32_t nf_sumo_signal_of(const Sumo *sumo, const SumoConnection *connection);

// footpaths.c. Returns false without memory.
bool nf_sumo_build_footpaths(Sumo *sumo, nfk_network_def *def);

// build.c
nfk_status nf_sumo_build(Sumo *sumo, const char *path);

// demand.c: types, routes, places and vehicles, from a file of either kind.
nfk_status nf_sumo_read_demand(Sumo *sumo, const char *path);

// vehicles.c: creates the vehicles of all the demand that has been read.
nfk_status nf_sumo_create_vehicles(Sumo *sumo);

static inline SumoLane *sumo_lane(const Sumo *sumo, uint32_t index) {
    return (SumoLane *)sumo->lanes.items + index;
}

static inline nfk_vec3 *sumo_points(const Sumo *sumo, const SumoLane *lane) {
    return (nfk_vec3 *)sumo->points.items + lane->first_point;
}

static inline double sumo_distance(nfk_vec3 a, nfk_vec3 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

// A share of 0 gives `from`, and 1 gives `to`.
static inline nfk_vec3 sumo_mix(nfk_vec3 from, nfk_vec3 to, double share) {
    return (nfk_vec3){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
                      from.z + share * (to.z - from.z)};
}

static inline bool is_for_vehicles(const SumoLane *lane) {
    return lane->edge->function == EDGE_NORMAL && lane->users & ~(uint32_t)NFK_USER_PEDESTRIAN;
}

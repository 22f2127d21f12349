// What the readers of demand share. demand.c reads a file and hands its parts to the others, and vehicles.c creates the
// vehicles once every file has been read.
#pragma once

#include "sumo/sumo.h"

// A vType or route is a distribution of one.
typedef struct Distribution {
    List members; // Member
    double total;
    uint32_t depth; // of the distributions within it
    bool is_type;   // it is one vType, whose probability is the total
    bool is_open;   // members may still be added, so nothing may refer to it yet
} Distribution;

typedef struct Member {
    const void *item;           // a type's nfk_vehicle_def, or a Route
    const Distribution *nested; // in place of an item
    double probability;
} Member;

// A place where a vehicle halts, or only passes.
typedef struct Stop {
    const SumoLane *lane;
    double along;   // metres of its shape, to the vehicle's front
    double seconds; // 0 if it only passes
    double until;   // SUMO's time; negative without one
} Stop;

typedef struct StopSpan {
    uint32_t first, count; // in Sumo.stops
} StopSpan;

typedef struct Route {
    const char *edges;
    StopSpan stops; // their times count from the vehicle's departure
    uint32_t repeats;
    double cycle; // seconds by which each repeat puts off its stops' times
} Route;

typedef enum ChoiceKind { CHOICE_USUAL, CHOICE_NUMBER, CHOICE_RANDOM, CHOICE_BEST, CHOICE_LAST } ChoiceKind;

// An attribute such as departLane, which is a number or a word.
typedef struct Choice {
    ChoiceKind kind;
    double number;
} Choice;

// A vehicle, trip or flow.
typedef struct Order {
    const char *id, *path;
    uint32_t line;
    bool is_flow;
    const Distribution *types, *routes; // a trip has no routes
    const char *from, *to, *via;        // of a trip: edges, or null
    const char *via_junctions;
    const District *origin, *destination; // in place of `from` and `to`
    StopSpan stops;
    double begin;
    Choice lane, position, speed, first_edge, last_edge;
} Order;

typedef struct Departure {
    const Order *order;
    double time;
    uint32_t index;  // within its flow
    uint32_t serial; // in the order of reading
} Departure;

// distributions.c

// The distribution is defined under the element's id in `known`, unless that is null.
nfk_status nf_sumo_new_distribution(Sumo *sumo, const Element *element, Lookup *known, Distribution **made);

// Does nothing if the distribution is null.
nfk_status nf_sumo_add_member(const Element *element, Distribution *distribution, Member member);

// Adds the members that an attribute lists by name.
nfk_status nf_sumo_add_listed(Sumo *sumo, const Element *element, const Lookup *known, Distribution *distribution);

// Finds a type or a route, by whether `known` is Sumo.types.
nfk_status nf_sumo_find(Sumo *sumo, const Element *element, const Lookup *known, const char *id,
                        const Distribution **found);
const void *nf_sumo_draw(Sumo *sumo, const Distribution *distribution);

// Reads a <vType>, which joins the group unless that is null.
nfk_status nf_sumo_read_type(Sumo *sumo, const Element *element, Distribution *group);

// places.c

// A <busStop> or its like, and a <stop>, which goes at the end of Sumo.stops and of the span.
bool nf_sumo_is_stopping_place(const Element *element);
nfk_status nf_sumo_read_stopping_place(Sumo *sumo, const Element *element);
nfk_status nf_sumo_read_stop(Sumo *sumo, const Element *element, StopSpan *stops);

// A <taz>, and a <tazSource> or <tazSink> within it.
nfk_status nf_sumo_read_district(Sumo *sumo, const Element *element, District **district);
nfk_status nf_sumo_read_district_edge(Sumo *sumo, const Element *element, District *district);

// A zone of that id, or else a junction; or null.
const District *nf_sumo_district(const Sumo *sumo, const char *id);

// Metres along a lane's shape, for one of SUMO's positions. A negative position counts from the lane's end.
double nf_sumo_along(const SumoLane *lane, double position);
nfk_vec3 nf_sumo_lane_point(const Sumo *sumo, const SumoLane *lane, double along);

// router.c

// Of the routes from one list of edges to another, finds the ends of the quickest on empty roads. If there is none, the
// ends are any that the users may drive on, or null. Returns false without memory.
bool nf_sumo_quickest_ends(Sumo *sumo, const EdgeLink *sources, const EdgeLink *sinks, uint32_t users,
                           SumoEdge *ends[2]);

// flows.c

typedef struct Interval {
    double begin, end; // the end is not a number if none was given
} Interval;

// Lists the departures of an order. A flow's times default to those of the interval.
nfk_status nf_sumo_read_departures(Sumo *sumo, const Element *element, Order *order, Interval interval);

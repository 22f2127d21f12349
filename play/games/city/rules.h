// The rules of City: the player walks, drives, rides and builds among the traffic, which has to cope.
// There is no end.
#pragma once

#include "games/kit/hero.h"

#define TOP_SPEED 22.0f // metres a second, of the player's car
#define BUS_STOP_COUNT 5
#define MOST_BARRICADES 64

typedef enum { RIDE_WAITING, RIDE_ABOARD, RIDE_ALIGHTING } RideStage;

typedef struct {
    nfk_vehicle vehicle; // null without a ride
    RideStage stage;     // one who is alighting gets out when the vehicle next stops
    bool is_taxi;
    vec3s goal; // of a taxi that has been sent
} Ride;

typedef struct {
    nfk_vehicle police; // null without a chase
    Subject quarry;
    double began;
    bool has_caught;
} Chase;

// What a click on the ground builds.
typedef enum { TOOL_NONE, TOOL_BARRICADE, TOOL_ROAD } CityTool;

typedef struct {
    Hero walker;     // its agent is null unless the player is on foot. Its goal also steers the car
    nfk_vehicle car; // null unless the player drives
    vec2s pedals;    // x steers to the right; y is forwards
    float speed;     // negative in reverse
    float steering;  // radians to the right
    int bumps;
    double bump_time;
    nfk_vehicle parked; // left by the player, and waiting for a gap to rejoin the traffic
    double parked_time;
    Ride ride;
    Chase chase;
    CityTool tool;
    vec3s road_start;
    vec3s new_road[2]; // the ends of the last one drawn
    bool has_road_start;
} Visit;

static inline bool is_aboard(const Visit *visit) {
    return visit->ride.vehicle.id && visit->ride.stage != RIDE_WAITING;
}

static inline Subject visit_player(const Visit *visit) {
    return (Subject){visit->walker.agent, is_aboard(visit) ? visit->ride.vehicle : visit->car};
}

// Each ends the others. The walker appears beside the pedestrian nearest to a point, and the car is the nearest one.
void visit_watch(Stage *stage);
void visit_walk(Stage *stage, vec3s near);
void visit_walk_from(Stage *stage, vec3s point);
void visit_drive(Stage *stage, vec3s near);

void visit_before_step(Stage *stage);

// How many vehicles wait for the player, or queue behind one that does.
int visit_held_up(const Stage *stage);
bool visit_holds_up(const Stage *stage, nfk_vehicle vehicle);

// rides.c

extern const vec3s bus_stops[BUS_STOP_COUNT];

void rides_open(Stage *stage);
void rides_before_step(Stage *stage);

// The player must be on foot.
void ride_hail_taxi(Stage *stage);
void ride_send_taxi(Stage *stage, vec3s goal);

// Puts the player at the stop that the bus comes to next.
void ride_catch_bus(Stage *stage);
void ride_end(Stage *stage);

void chase_begin(Stage *stage);
void chase_end(Stage *stage);

// works.c

void works_toggle_barricade(Stage *stage, vec3s point);

// Where a road would end: on the middle of a street that is near, or else at the point.
vec3s works_snap(const Stage *stage, vec3s point);

// The first call marks a road's start, and the second its end.
void works_mark_road(Stage *stage, vec3s point);

// ground.c

typedef struct {
    vec3s at, forward;
    nfk_lane_info info;
} LanePlace;

// The nearest point of a lane for cars. Returns false if there is none within 30 m.
bool lane_place_near(const Stage *stage, vec3s point, LanePlace *place);

// Whether a point is at sea, or far from every road.
bool is_out_of_town(const Stage *stage, vec3s point);

// The height of the road under a point, or of the land.
float ground_height(const Stage *stage, vec3s point);

// Whether a house, the sea, a barricade, or any figure but the player's is within `margin` of a point.
bool is_obstructed(const Stage *stage, vec3s point, float margin);

// All of traffic that changes: vehicles, their order on each lane, their claims on junctions, and signals.
//
// A vehicle enters a turn, crosswalk or level crossing only with a claim on it. Each claim has a sequence number, and
// where two lanes conflict the lower number goes first. A car claims a whole chain of turns under one number. It gets
// that number only after the car ahead of it, and only with room booked on its destination lane, where the chain ends.
// junction/waits.c says why claims cannot deadlock.
#pragma once

#include "base/heap.h"
#include "entity/step_context.h"
#include "navfolk/event.h"
#include "navfolk/traffic.h"
#include "traffic/network/network.h"

#define MAX_CHAIN_TURNS 12  // turns that are claimed under one sequence number
#define MAX_CLAIMS 32       // turns that one car holds at a time
#define HARD_BRAKING 8.5    // m/s², in an emergency
#define EMERGENCY_HASTE 1.5 // the multiple of a speed limit at which an emergency vehicle drives
#define LAST_WAIT NFK_WAIT_AWAY
#define STANDING 0.3 // metres a second, below which a vehicle counts as waiting

// Saves hold these numbers, so they never change.
typedef enum {
    STAGE_FREE = 0,    // the slot has no vehicle
    STAGE_WAITING = 1, // a car that has yet to depart
    STAGE_DRIVING = 2,
    STAGE_HOSTED = 3, // a car that the host drives
    STAGE_GONE = 4,   // it has left the world in this step, whose end frees its slot
    STAGE_PARKED = 5  // a car that stands at a stop, or is turning round. It is in no lane's list
} VehicleStage;

// A node's neighbours in its lane's list. A car is node 2 * slot. While it changes lane, node 2 * slot + 1 is its
// shadow, which keeps its place in the old lane.
typedef struct {
    uint32_t ahead, behind;
} Neighbours;

typedef struct {
    uint32_t destination_lane; // where the car's claims end; its own lane if it has none
    int8_t shift;              // the side that it wants to change to: -1 kerbwards, 1 inwards, or 0
    bool finishing;            // it leaves the world at that lane's end, so it books no room
    uint16_t segment;          // a guess at the segment of its lane that it is on; changes no result
    Neighbours nodes[2];
    uint32_t exit;        // the connector that it means to take from its destination lane, or NONE
    uint32_t shadow_lane; // the lane that a car is changing out of, or a pedestrian came from; or NONE
    double lane_length;   // derived, so that a car in mid-lane need not look its lane up
    double lane_speed;    // derived likewise; 0 on a connector or a lane with bends
    double aside;         // metres to the right of its lane
    double shadow_lead;   // metres to add to `at` for its shadow's place
    // Metres along the route's last road to the next checkpoint, or negative until that route has been found. For a
    // trip that waits to depart, it is 0 once the trip has its route. For a train, it is 0 while the train stands at a
    // terminus.
    double goal_at;
} Driver;

// A point that a vehicle heads for. It stands there for `wait` seconds, and until the world's time is `until`.
typedef struct {
    Vec3 at;
    double wait, until;
} Checkpoint;

typedef struct {
    double leave_at;       // the world's time at which it may leave its stop
    uint32_t last_road;    // of a trip, while its route ends sooner; otherwise NONE
    uint32_t roads_beyond; // of a fixed route that ends at a stop for now; they follow it in `route_pool`
    uint32_t quarry;       // the handle of the vehicle or agent that it pursues
    uint32_t siren;        // the handle of the emergency vehicle that it makes way for
    float set_speed;       // the top speed that it is slowing to, or 0
    bool quarry_is_agent, has_caught_up, is_pulling_over;
} Orders;

// A car's use of the oncoming lane: to pass if it is driving, and to turn round if it is parked.
typedef struct {
    uint32_t oncoming; // NONE without one
    float offset;      // metres to the right of its own lane
    float until;       // metres along its own lane, beyond which its front will not go
    float turned;      // from 0 to 1: of a turn, or of the nose coming round for a passer's return
    bool is_returning; // to its own lane
} Manoeuvre;

// Saves hold these numbers, so they never change.
typedef enum {
    STROLL_ON_PAVEMENT = 0,
    STROLL_AWAY = 1,
    STROLL_RETURNING = 2,
    STROLL_STRANDED = 3 // it has yet to find a pavement to return to, and waits while the roads change
} StrollState;

// What only a pedestrian has.
typedef struct {
    float hindered, squeezing; // seconds for which others have held it up; seconds for which it will push past them
    uint8_t state;
    uint8_t mover;         // of its body, off the pavement
    bool is_body_borrowed; // the body is an agent of the game's, and outlives the pedestrian
} Stroll;

#define MOVE_KINDS 6 // forwards or backwards, and left, straight or right
#define MAX_SHUNT_MOVES 47

// The way by which a car that is on no lane gets back to one: see rejoin/rejoin.h.
typedef struct {
    uint8_t moves[MAX_SHUNT_MOVES]; // the last is made first
    uint8_t count;
    double gone; // metres of that move
} Shunt;

// The pose of a vehicle that is in no lane's list: a ship, a plane, or a car that is parked or that the host drives.
typedef struct {
    Vec3 position;
    Vec2 facing;
    double pitch, roll, climb, turn; // radians, but climb is metres a second and turn is radians a second
    Shunt shunt;
} FreePose;

// The fields that other cars read come first, and then the fields that a step reads of every car.
typedef struct {
    double at; // metres of its front along its lane, or a train's along its track
    double speed;
    float length, braking;
    uint16_t generation; // a copy from the entity table, so naming a blocker needs no lookup
    uint8_t type, stage;
    uint32_t slot;       // in the entity table; sorting moves a vehicle, but keeps its slot
    uint32_t claims;     // the first of its claims, in the order that it passes them; or NONE
    uint32_t merge_lane; // derived: the lane that it must change to for its route, or NONE
    double odometer;     // metres
    double claims_due;   // derived: until the odometer reads this, moving changes no claim
    Driver driver;
    uint32_t lane;
    float width, top_speed, acceleration, gap;
    uint32_t steps_stood;     // in a row, slower than STANDING
    uint32_t blocker;         // the handle of the vehicle that it waits for, or of the agent
    uint32_t refusal_blocker; // the handle of the vehicle for whose sake it was refused
    uint8_t job;
    uint8_t wait;    // what holds it back most
    uint8_t refusal; // why it was refused its next claim
    bool blocker_is_agent;
    bool is_braking;
    bool returning;  // it is going back through its checkpoints
    bool is_ambient; // nfk_traffic_keep_density made it, and the game has given it no job
    bool is_new;     // it has yet to report that it departed
    bool has_failed; // it has reported that it has no route
    bool has_hit;    // it has reported the collision that it is in
    bool is_emergency;
    bool has_duty; // derived: see note_duties
    Span route;    // in `route_pool`: roads, or a train's lanes
    uint32_t leg;  // the place in the route of its destination lane's road
    uint32_t users;
    uint32_t next;       // the point that it is heading for
    uint32_t free_pose;  // in `free_poses`, or NONE
    Span points;         // in `point_pool`
    Span train_measures; // in `route_pool`, in centimetres: wagon lengths, then checkpoints along the track
    nfk_agent body;
    float tilt;
    float height; // 0: as tall as it is wide
    Stroll stroll;
    Manoeuvre manoeuvre;
    Orders orders;
} Vehicle;

typedef struct {
    double start;      // the vehicle's odometer when its front is at the start of the lane
    uint64_t sequence; // 0 in a free claim
    uint32_t slot, lane;
    uint32_t next_on_lane; // in order of sequence number
    uint32_t next;         // the same vehicle's next claim, or the next free claim
    bool committed;        // granted in spite of an amber or red light
    // Derived.
    bool has_tail;      // the car has entered the connector, and its tail is still on the lane before
    uint32_t contested; // a bit for each conflict that an earlier claim may still hold
    double length;      // of the lane
} Claim;

// Why a lane is closed. A lane that is closed only for works may still be entered from another such lane, so that all
// of them can drain. Saves hold these bits.
enum { CLOSED_BY_GAME = 1, CLOSED_FOR_WORKS = 2 };

typedef struct {
    uint32_t first, last; // nodes
    uint32_t claims;
    uint32_t booked; // centimetres, by the cars that have this destination lane
    uint16_t tails;  // claims on its exits whose `has_tail` is set
    char light;      // as light_of gave it when this step began
    uint8_t closed;
} LaneState;

typedef struct {
    uint32_t phase;
    bool held;
    bool is_shown;                // the states of its lanes have this phase's lights
    double began, extended_until; // of an actuated signal: the world's times for this phase
    double steady_until;          // derived: a time before which a fixed plan cannot change
} SignalState;

typedef struct {
    double time;
    uint32_t slot;
} Departure;

typedef struct {
    Vec3 centre;
    double inner, outer;
    uint32_t count;
} Density;

typedef struct {
    ARRAY(Vehicle) vehicles;  // in an order that no result depends on: see order.c
    Indices index_by_slot;    // by slot: its place in `vehicles`
    Indices present;          // slots, in the order that they move
    ARRAY(Departure) waiting; // in order of time
    ARRAY(Claim) claims;
    ARRAY(LaneState) lanes;
    ARRAY(SignalState) signals;
    ARRAY(FreePose) free_poses;
    Indices free_pose_slots; // whose each of those is
    Indices trains;          // slots, in no order
    Indices route_pool;
    ARRAY(Checkpoint) point_pool;
    uint64_t last_sequence;                   // of the latest claim
    uint32_t free_claim;                      // the first free claim, if there are any
    uint32_t free_claims, gone, closed_lanes; // how many there are
    double works_began;                       // the time since which a new network has waited to take over
    bool works_have_closed;                   // the lanes that it takes away
    bool may_have_passers;                    // derived: false only if no car is passing
    Density density;
    Schedule schedule;
} Traffic;

#define TRAFFIC_ARRAYS(EACH) \
    EACH(traffic.vehicles) \
    EACH(traffic.index_by_slot) \
    EACH(traffic.present) \
    EACH(traffic.waiting) \
    EACH(traffic.claims) \
    EACH(traffic.lanes) \
    EACH(traffic.signals) \
    EACH(traffic.free_poses) \
    EACH(traffic.free_pose_slots) \
    EACH(traffic.trains) \
    EACH(traffic.route_pool) \
    EACH(traffic.point_pool) \
    EACH(traffic.schedule.changes) \
    EACH(traffic.schedule.texts) \
    EACH(traffic.schedule.points)

// In order of how likely an obstacle is to stay.
typedef enum {
    OBSTACLE_MOVING,   // an agent, or a car that the host drives
    OBSTACLE_RESERVED, // a stretch that a car needs to pass or turn round
    OBSTACLE_LEAVING,  // a parked car that is about to pull out
    OBSTACLE_STANDING, // an agent or a host's car at rest
    OBSTACLE_FIXED     // an obstacle of the level, or a parked car
} ObstacleKind;

// A mark on a lane, of something that is not in its list.
typedef struct {
    double along, aside; // metres along the lane to its near side, and from the lane's middle to its edge
    double depth;
    float left, right; // metres to the right of the lane's middle, between which the obstacle lies
    float lag;         // of the place where an agent is about to be: metres by which the agent is behind that
    uint32_t lane, next;
    uint32_t who; // a handle, or 0 for an obstacle of the level
    bool is_agent;
    uint8_t kind;
} LaneObstacle;

// What one step knows about a lane. Each part holds only while its stamp equals TrafficScratch.stamp.
typedef struct {
    uint32_t obstacle_stamp, obstacles;
    uint32_t approach_stamp, approacher;
    float arrival;            // seconds until the approaching car reaches this connector
    uint32_t held_room_stamp; // the lane's room is held for a car that has waited long
    uint32_t stop_stamp;
    float stop_at; // of the first car that is going to stop on the lane
    uint32_t barred_stamp;
    float barred_at;      // see nf_lane_barred_at
    uint32_t entry_stamp; // a car has tried to enter the world here
} LaneScratch;

// The foremost car that needs to change into a lane. Every car looks this up, so these have a small array of their own,
// which stays in the cache.
typedef struct {
    uint32_t stamp, slot;
    float at;
} Merger;

typedef struct {
    double cost;
    uint32_t previous, stamp;
} RoadVisit;

typedef struct {
    uint32_t stamp, search_stamp;
    ARRAY(LaneScratch) lanes;
    ARRAY(Merger) mergers; // by lane
    ARRAY(RoadVisit) roads;
    Heap open;
    Indices found; // the last search's route
    ARRAY(LaneObstacle) obstacles;
    Indices obstructed;           // the lanes with a mark that may stay, footways aside
    bool has_obstructions;        // some mark may stay, on any lane
    ARRAY(LaneObstacle) outlines; // the marks of the level's obstacles, and then this step's of cars on footways
    uint32_t fixture_count;       // of those marks, how many are the level's
    uint64_t fixtures_revision;   // of the obstacles when those were made, plus 1; or 0 if they are stale
    uint32_t fixtures_obstacles;  // how many obstacles there were
    uint32_t last_found;          // the slot of the pedestrian that was last looked up by its body
    Bytes spare;
} TrafficScratch;

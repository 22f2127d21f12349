// What a vehicle does beyond following its route: stopping at places, pursuing, and making way for a siren.
//
// A car that stops leaves its lane's list and is parked. To other cars it is then an obstacle like any other.
#pragma once

#include "traffic/drive/drive.h"

#define FOR_GOOD LONGEST_TIME // as a time to leave
#define JOB_RETRY 3.0         // seconds between searches that found nothing
#define AT_REST 0.05          // metres a second

// A car that has no route, and no turn left to take, pulls up where others can pass it.
static inline bool is_lost(const TrafficContext *context, const Vehicle *car) {
    return car->has_failed && car->driver.exit == NONE && car->driver.shift == 0 &&
           (car->job != NFK_JOB_ROAM || lane_state(context, car->lane)->closed & CLOSED_FOR_WORKS);
}

// jobs.c

// The place from which a route is wanted. `at` is the front's metres along the road, or 0 before it gets there.
typedef struct {
    uint32_t road;
    double at;
} RouteStart;

RouteStart nf_route_start(const TrafficContext *context, const Vehicle *vehicle);

// Searches for the way to the job's next place, and leaves it in the scratch's `found`. Returns why there is none, or
// NFK_CAUSE_NONE.
uint8_t nf_job_search(TrafficContext *context, const Vehicle *vehicle, RouteStart start);

// The same for a roaming vehicle that has found no goal: it takes a near one, or a round trip if it is cut off from the
// streets where the others roam.
bool nf_job_search_nearby(TrafficContext *context, const Vehicle *vehicle, uint32_t from);

// Gives the vehicle the route that nf_job_search has found.
void nf_job_adopt(TrafficContext *context, Vehicle *vehicle);

// Metres along a road at which the vehicle's front is when it reaches its next point.
double nf_goal_along(const TrafficContext *context, const Vehicle *vehicle, uint32_t road);

// Reports the place that the vehicle has reached, and turns it to the next.
void nf_job_reach(TrafficContext *context, Vehicle *vehicle);

// Drops the route beyond the destination lane, so that the next step plans again. A trip remembers its last road.
void nf_route_cut(const TrafficContext *context, Vehicle *vehicle);

// Cuts a trip's whole route in the same way, but keeps what is cut off a fixed one, to give it out stop by stop.
void nf_route_hold_back(const TrafficContext *context, Vehicle *car);

// stops.c

// Makes a vehicle rest at a checkpoint for as long as that asks.
void nf_begin_rest(const TrafficContext *context, Vehicle *vehicle, const Checkpoint *checkpoint);

// Metres along its lane before which a car may not stop, since a car that has been let in behind it would then stand in
// the junction, or one that is passing could not pull in.
double nf_first_stopping_place(const TrafficContext *context, const Vehicle *car);

// Keeps cars that would not fit behind the car's stop from being let into its lane, for this step.
void nf_announce_stop(TrafficContext *context, const Vehicle *car);

// Metres from a car's front to its stop, or infinity unless that is on its destination lane.
double nf_to_stop(const TrafficContext *context, const Vehicle *car);

// Whether a car that stands can leave its lane's list now.
bool nf_may_park(TrafficContext *context, const Vehicle *car);

// Returns false without memory, and the car must then wait to park.
bool nf_reserve_parking(TrafficContext *context);
void nf_car_park(TrafficContext *context, Vehicle *car, uint8_t wait);

// Puts a parked car on a lane, with a route that goes no further.
void nf_car_unpark(TrafficContext *context, Vehicle *car, uint32_t lane, double along);

// The `aside` at which a car's middle is so many metres to the right of a lane's.
double nf_aside_for(const Lane *lane, double metres);
void nf_parked_step(TrafficContext *context, Vehicle *car);

// rejoin/rejoin.c

// Parks a car that stands anywhere, even in a junction or the oncoming lane. There must be room for its free pose.
void nf_car_leave_lanes(TrafficContext *context, Vehicle *car);
void nf_rejoin(TrafficContext *context, Vehicle *car);

// duties.c. Cars with a duty get two more calls in a step, so that other cars pay nothing for it.

void nf_duties_limit_speeds(TrafficContext *context);
void nf_duties_finish(TrafficContext *context);

// pursuit.c

// Moves a pursuer's goal after its quarry. Returns whether the goal has changed.
bool nf_pursuit_aim(TrafficContext *context, Vehicle *car);

// The pursuer's quarry if that is a car in traffic, or null.
const Vehicle *nf_quarry_in_traffic(const TrafficContext *context, const Vehicle *car);

// A pursuer roams for as long as its quarry has yet to depart.
bool nf_awaits_quarry(const TrafficContext *context, const Vehicle *car);

// Metres from the car's front to its quarry's, if both are on one road; otherwise infinity.
double nf_lead_of_quarry(const TrafficContext *context, const Vehicle *car);

// sirens.c

// Tells the cars ahead of an emergency vehicle to make way.
void nf_siren_sound(TrafficContext *context, const Vehicle *emergency);

// Whether the emergency vehicle that the car makes way for has yet to get past it.
bool nf_siren_is_behind(const TrafficContext *context, const Vehicle *car);
bool nf_should_pull_over(const TrafficContext *context, const Vehicle *car);

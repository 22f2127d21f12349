// What stands in the lanes, and how cars get past it: by another lane, by the oncoming lane, by turning round, or by
// another route.
//
// Before each step, everything that is not in a lane's list marks the lanes that it touches. A car that uses the
// oncoming lane marks its stretch of that lane too. It begins only if every oncoming car can stop short of the stretch,
// and if its own lane has room for it beyond the obstacle. So it can always finish, and then the oncoming cars go on.
#pragma once

#include "traffic/orders/orders.h"

#define WIDEST_CAR 2.0 // metres from a lane's middle within which something may block a car
#define HEADROOM 2.5
#define KERB_DEPTH 0.5 // metres below a lane, down to which an obstacle's top counts as being on it
#define SIDE_ROOM 0.3  // metres that a car leaves beside an obstacle
#define STAND_OFF 4.5  // metres before what may stay, which leave a car room to pull out or turn

// A stretch of a lane, in metres along it.
typedef struct {
    double begin, end;
} LaneStretch;

static inline bool may_stay(const LaneObstacle *obstacle) {
    return obstacle->kind >= OBSTACLE_LEAVING;
}

static inline double far_side(const LaneObstacle *obstacle) {
    return obstacle->along + obstacle->depth;
}

static inline bool has_marks(const TrafficContext *context, uint32_t lane) {
    return context->scratch->lanes.items[lane].obstacle_stamp == context->scratch->stamp;
}

static inline const LaneObstacle *first_mark(const TrafficContext *context, uint32_t lane) {
    const TrafficScratch *scratch = context->scratch;
    return has_marks(context, lane) ? &scratch->obstacles.items[scratch->lanes.items[lane].obstacles] : NULL;
}

static inline const LaneObstacle *next_mark(const TrafficContext *context, const LaneObstacle *mark) {
    return mark->next == NONE ? NULL : &context->scratch->obstacles.items[mark->next];
}

static inline bool is_in_way(const LaneObstacle *mark, double car_width) {
    return mark->aside <= car_width / 2 + SIDE_ROOM;
}

// Whether a mark is in the way of a car only as it moves out of the lane: to the right if `side` is positive.
static inline bool is_on_line(const LaneObstacle *mark, double car_width, double side) {
    return !is_in_way(mark, car_width) && (mark->left + mark->right) * side > 0;
}

// The side on which the oncoming lane lies: 1 for the right, or -1.
static inline double inward_side(const TrafficContext *context) {
    return context->network->left_hand ? 1 : -1;
}

// An agent that comes up from behind a stretch does not count yet.
static inline bool overlaps(const LaneObstacle *mark, LaneStretch stretch) {
    return mark->along < stretch.end && far_side(mark) - mark->lag > stretch.begin;
}

// A free car is on no lane: the host drives it, or it has been left by a change of the roads.
static inline bool is_free_car(const Vehicle *car) {
    return car->stage == STAGE_HOSTED || (car->stage == STAGE_PARKED && car->lane == NONE);
}

static inline ObstacleKind kind_of_free_car(const Vehicle *car) {
    return car->speed < STANDING || car->stage == STAGE_PARKED ? OBSTACLE_STANDING : OBSTACLE_MOVING;
}

// Metres from a point to the car's footprint, if the car had that pose.
static inline double gap_to_car(const Vehicle *car, const FreePose *pose, Vec3 point) {
    Vec2 away = sub(ground_of(point), ground_of(pose->position));
    return length((Vec2){max_of(fabs(dot(away, pose->facing)) - car->length / 2, 0),
                         max_of(fabs(cross(pose->facing, away)) - car->width / 2, 0)});
}

// Vehicles have no team, so a door stops them unless it is open to team 0.
static inline bool stops_traffic(const Obstacle *obstacle) {
    return teams_stopped_by(obstacle) & 1;
}

static inline bool stops_traffic_near(const Obstacle *obstacle, Vec3 point, double reach) {
    Vec2 low = metres_of(obstacle->box.low), high = metres_of(obstacle->box.high);
    return stops_traffic(obstacle) && within(point.x, low.x - reach, high.x + reach) &&
           within(point.z, low.z - reach, high.z + reach);
}

#define MAX_CORNERS (NFK_MAX_OBSTACLE_POINTS + 4)

// A convex polygon, seen from above.
typedef struct {
    Vec2 corners[MAX_CORNERS];
    uint32_t count;
} Outline;

// `half` is half the box's length and half its width.
static inline Outline box_outline(Vec2 middle, Vec2 facing, Vec2 half) {
    Vec2 ahead = scale(facing, half.x), side = scale(right_of(facing), half.z);
    Vec2 front = add(middle, ahead), rear = sub(middle, ahead);
    return (Outline){{add(front, side), sub(front, side), sub(rear, side), add(rear, side)}, 4};
}

// marks.c

// The marks must have room for one more.
void nf_lane_mark(TrafficScratch *scratch, LaneObstacle obstacle);

// The nearest mark of at least that kind that reaches into a stretch, and is in the way of a car so wide; or null.
const LaneObstacle *nf_mark_within(const TrafficContext *context, uint32_t lane, LaneStretch stretch, double width,
                                   ObstacleKind least);

// The same, of the marks on the line at that side of the lane.
const LaneObstacle *nf_mark_on_line(const TrafficContext *context, uint32_t lane, LaneStretch stretch, double width,
                                    ObstacleKind least, double side);

// The stretch of line that a car may cross before it could stop, if it moved aside now.
static inline LaneStretch crossing_stretch(const Vehicle *car) {
    return (LaneStretch){car->at - car->length, car->at + stopping_distance(car->speed, car->braking) + OBSTACLE_GAP};
}

static inline const LaneObstacle *nearer_mark(const LaneObstacle *one, const LaneObstacle *other) {
    return !one || (other && other->along < one->along) ? other : one;
}

// An agent or a free car that is in a stretch of a lane, or null.
const LaneObstacle *nf_intruder_within(const TrafficContext *context, uint32_t lane, LaneStretch stretch);

// Whether a slow car would press against an agent if it moved aside: to the right if `side` is positive. The agent is
// looked for on that lane.
bool nf_agent_is_at_flank(const TrafficContext *context, const Vehicle *car, uint32_t lane, double side);

// For a car that is parked on a lane, or is turning. The marks must have room for two more.
void nf_mark_parked_car(TrafficContext *context, const Vehicle *car);

// fixtures.c

// Brings the scratch's `outlines` up to date. Returns false without memory.
bool nf_outlines_update(TrafficContext *context);

// A cylinder gets a polygon that just holds it.
Outline nf_obstacle_outline(const Obstacle *obstacle);

// passing.c

// The lane that runs the other way, right beside a stretch of a car's own.
typedef struct {
    uint32_t lane; // NONE if there is none
    LaneStretch stretch;
    double offset; // metres to the right of the car's lane
} Oncoming;

Oncoming nf_oncoming_beside(const TrafficContext *context, uint32_t lane, LaneStretch stretch, uint32_t users);

// Whether a car may take a stretch of the oncoming lane. It leaves `seconds` free before the next car gets there.
// The stretch may overlap those of other cars that are passing.
bool nf_oncoming_is_free(const TrafficContext *context, const Vehicle *car, Oncoming oncoming, double seconds);

// The mark by which a car that passes or turns holds the oncoming lane.
LaneObstacle nf_oncoming_mark(const TrafficContext *context, const Vehicle *car);

// Where the row of obstacles ends that starts with this one, and has no gap that would hold the car. What stands on the
// line at `side` counts too, unless that is 0.
double nf_end_of_row(const TrafficContext *context, const Vehicle *car, const LaneObstacle *first, double side);

// Whether the road would let a car get from `tail` to beyond `end` by the oncoming lane, if no other car were about.
bool nf_road_allows_pass(const TrafficContext *context, const Vehicle *car, uint32_t lane, double tail, double end);

// The same, with the traffic that there is.
bool nf_could_be_passed(const TrafficContext *context, const Vehicle *car, uint32_t lane, double tail, double end);
bool nf_try_passing(TrafficContext *context, Vehicle *car, const LaneObstacle *obstacle);
double nf_passing_speed(const TrafficContext *context, Vehicle *car, double speed);
void nf_passing_step(TrafficContext *context, Vehicle *car);

// Holds back the queue for an obstacle, where it would stand in the way of oncoming cars that pass one of their own.
// Otherwise each queue could come to block the other. The marks must have room for one more.
void nf_keep_clear(TrafficContext *context, const LaneObstacle *obstacle);

// A car that is passing beside a stretch of its lane, or will pull in there; or null.
const Vehicle *nf_passer_over(const TrafficContext *context, uint32_t lane, LaneStretch stretch);

// Such a car that must get by before a parked one pulls out, or null.
const Vehicle *nf_passer_to_await(const TrafficContext *context, const Vehicle *parked);

// Whether the car is held up by what stands at its stop, so that it is as near as it can get.
bool nf_stop_is_taken(const TrafficContext *context, const Vehicle *car);

// turning.c

// The stretch of its own lane that a car sweeps as it turns round.
LaneStretch nf_turning_stretch(const Vehicle *car);
bool nf_try_turning(TrafficContext *context, Vehicle *car);
void nf_turning_step(TrafficContext *context, Vehicle *car);

// detours.c

// Metres along a lane to the first obstacle that cannot be passed, or infinity. A call between steps sees none.
double nf_lane_barred_at(const TrafficContext *context, uint32_t lane);
double nf_road_barred_at(const TrafficContext *context, uint32_t road);

static inline bool is_barred(const TrafficContext *context, uint32_t lane) {
    return context->has_obstructions && has_marks(context, lane) && nf_lane_barred_at(context, lane) < INFINITY;
}

// Seconds that obstacles add to the cost of a route that takes this turn and the lane after it.
double nf_obstacle_cost(const TrafficContext *context, uint32_t connector);

// Whether the route that was just found is free of such obstacles, beyond its first road.
bool nf_found_route_is_free(const TrafficContext *context, const Vehicle *car);
void nf_detours_step(TrafficContext *context);

// It comes last in a step, and takes the searches that are left.
void nf_reroute_early(TrafficContext *context);

// Passing an obstacle by the oncoming lane. The car stays in its own lane's list, and only moves aside.
#include "traffic/obstacles/obstacles.h"

// Metres.
#define MARGIN 1.0   // before and behind the car
#define SWING 12.0   // over which a car pulls back in, if there is room
#define PARALLEL 0.5 // by which the distance between two lanes may vary
#define LAST_GAP 0.5 // before the obstacle, until the car is right out

// Metres a second.
#define PASSING_SPEED 8.0
#define SLOWEST_SWING 0.7
#define FASTEST_SWING 2.2
#define SWING_SLOPE 0.45 // metres aside for each metre ahead

#define QUEUE_SIGHT 200.0 // metres before an obstacle, over which its queue keeps clear of others

// Seconds.
#define PATIENCE 15.0 // of standing, after which a car takes any gap that is safe
#define STEERING 0.8  // in which a car that breaks off its swing brings its nose round
#define CONVOY 10.0   // for which an oncoming car waits while more cars follow the first one past

Oncoming nf_oncoming_beside(const TrafficContext *context, uint32_t lane, LaneStretch stretch, uint32_t users) {
    const Network *network = context->network;
    const Lane *own = lane_of(context, lane);
    Oncoming none = {.lane = NONE};
    if (own->kind != LANE_ROAD) return none;
    Vec3 tail = nf_lane_point(network, own, max_of(stretch.begin, 0));
    Vec3 front = nf_lane_point(network, own, min_of(stretch.end, own->length));
    Vec2 ahead = nf_lane_direction(network, own, stretch.begin);
    double inward = inward_side(context) * own->width;
    LaneSearch near = {moved(tail, scale(right_of(ahead), inward)), scale(ahead, -1), users, own->width / 4, 0};
    uint32_t index = nf_lane_nearest(network, near);
    if (index == NONE || index == lane) return none;
    Projection begin = nf_lane_project(network, lane_of(context, index), front);
    Projection end = nf_lane_project(network, lane_of(context, index), tail);
    if (fabs(begin.distance - end.distance) > PARALLEL || fabs(end.rise) > PARALLEL || begin.along > end.along)
        return none;
    return (Oncoming){index, {begin.along, end.along}, copysign(end.distance, inward)};
}

// `front` is where the other car's front is on the oncoming lane. It is negative for one that has yet to turn in.
static bool leaves_stretch_free(const TrafficContext *context, const Vehicle *other, double front, Oncoming oncoming,
                                double seconds) {
    double metres = oncoming.stretch.begin - front;
    double needed = stopping_distance(other->speed, other->braking) + other->speed * context->step.seconds;
    if (is_passing(other) && other->manoeuvre.until > oncoming.stretch.begin) return false;
    if (other->driver.destination_lane != oncoming.lane || other->driver.finishing) return false;
    if (other->is_emergency) seconds = max_of(seconds, CONVOY);
    bool has_waited = other->wait == NFK_WAIT_GIVING_WAY && seconds_stood(context, other) > CONVOY;
    return metres >= needed && metres >= other->speed * seconds && !(has_waited && metres < 2 * OBSTACLE_GAP);
}

// The cars that will stop for the stretch must all fit before it, or one would stand in the junction.
bool nf_oncoming_is_free(const TrafficContext *context, const Vehicle *car, Oncoming oncoming, double seconds) {
    const Lane *lane = lane_of(context, oncoming.lane);
    const LaneState *state = lane_state(context, oncoming.lane);
    for (const LaneObstacle *mark = first_mark(context, oncoming.lane); mark; mark = next_mark(context, mark)) {
        bool is_passer = mark->kind == OBSTACLE_RESERVED && mark->who && is_passing(vehicle_by_id(context, mark->who));
        if (!is_passer && is_in_way(mark, car->width) && overlaps(mark, oncoming.stretch)) return false;
    }
    if (state->tails && oncoming.stretch.end > lane->length - 2 * SWING) return false;
    double room = oncoming.stretch.begin - OBSTACLE_GAP;
    for (uint32_t node = state->last; node != NONE; node = neighbours_of(context, node)->ahead) {
        const Vehicle *other = node_car(context, node);
        if (node_at(context, node) - other->length > oncoming.stretch.end) break;
        room -= other->length + other->gap;
        if (!leaves_stretch_free(context, other, node_at(context, node), oncoming, seconds)) return false;
        if (other->claims != NONE && room + other->gap < 0) return false;
    }
    for (uint32_t i = 0; i < lane->entries.count; i++) {
        const Claim *claim =
            claim_at(context, lane_state(context, connector_in(context->network, lane->entries, i))->claims);
        for (; claim; claim = claim_at(context, claim->next_on_lane)) {
            const Vehicle *other = vehicle_at(context, claim->slot);
            double front = progress_of(context, claim) - claim->length;
            if (front > 0 || other->type != NFK_VEHICLE_CAR) continue;
            room -= other->length + other->gap;
            if (room < 0 || !leaves_stretch_free(context, other, front, oncoming, seconds)) return false;
        }
    }
    return true;
}

LaneObstacle nf_oncoming_mark(const TrafficContext *context, const Vehicle *car) {
    LaneStretch own =
        is_turning(car) ? nf_turning_stretch(car) : (LaneStretch){car->at - car->length - MARGIN, car->manoeuvre.until};
    const Lane *lane = lane_of(context, car->lane), *other = lane_of(context, car->manoeuvre.oncoming);
    double begin = nf_lane_project(context->network, other, nf_lane_point(context->network, lane, own.end)).along;
    double end = nf_lane_project(context->network, other, nf_lane_point(context->network, lane, own.begin)).along;
    return (LaneObstacle){
        begin, 0, end - begin, .lane = car->manoeuvre.oncoming, .who = id_of(car), .kind = OBSTACLE_RESERVED};
}

static double room_to_pull_in(const Vehicle *car) {
    return car->length + 2 * MARGIN + STAND_OFF;
}

// One pass finds the whole row, unless a car has parked in it since the marks were sorted.
double nf_end_of_row(const TrafficContext *context, const Vehicle *car, const LaneObstacle *first, double side) {
    double end = far_side(first), former_end;
    do {
        former_end = end;
        for (const LaneObstacle *other = first_mark(context, first->lane); other; other = next_mark(context, other)) {
            bool is_in_row = may_stay(other) && (is_in_way(other, car->width) || is_on_line(other, car->width, side));
            if (is_in_row && other->along < end + room_to_pull_in(car)) end = max_of(end, far_side(other));
        }
    } while (end > former_end);
    return end;
}

// From the car's tail to where its front is once it has pulled back in.
static LaneStretch passing_stretch(const TrafficContext *context, const Vehicle *car, uint32_t lane, double tail,
                                   double end) {
    return (LaneStretch){tail - MARGIN, min_of(end + car->length + MARGIN + SWING, lane_of(context, lane)->length)};
}

// A car that waits before an obstacle of its own must not stand in the stretch either.
static Oncoming way_past(const TrafficContext *context, const Vehicle *car, uint32_t lane, double tail, double end) {
    Oncoming oncoming = nf_oncoming_beside(context, lane, passing_stretch(context, car, lane, tail, end), car->users);
    if (oncoming.lane == NONE) return oncoming;
    bool fits = end + car->length + 2 * MARGIN + STOP_SHORT <= lane_of(context, lane)->length &&
                car->width <= fabs(oncoming.offset) && !(lane_state(context, oncoming.lane)->closed & CLOSED_BY_GAME);
    LaneStretch wider = {oncoming.stretch.begin, oncoming.stretch.end + room_to_pull_in(car)};
    if (!fits || nf_mark_within(context, oncoming.lane, wider, car->width, OBSTACLE_STANDING)) oncoming.lane = NONE;
    return oncoming;
}

bool nf_road_allows_pass(const TrafficContext *context, const Vehicle *car, uint32_t lane, double tail, double end) {
    return way_past(context, car, lane, tail, end).lane != NONE;
}

static const LaneObstacle *obstacle_beyond(const TrafficContext *context, const Vehicle *car, uint32_t lane,
                                           double end) {
    return nf_mark_within(context, lane, (LaneStretch){end + MARGIN, INFINITY}, car->width, OBSTACLE_RESERVED);
}

// Whether the car fits beyond `end`, even if every car between there and the next obstacle or stop line comes to rest.
static bool has_room_beyond(const TrafficContext *context, const Vehicle *car, uint32_t lane, double from, double end) {
    const LaneObstacle *next = obstacle_beyond(context, car, lane, end);
    double limit = next ? next->along - STAND_OFF : lane_of(context, lane)->length - STOP_SHORT;
    double room = limit - end - car->length - 2 * MARGIN;
    for (uint32_t node = nf_lane_gap(context, lane, from).ahead; node != NONE;
         node = neighbours_of(context, node)->ahead) {
        const Vehicle *other = node_car(context, node);
        if (other == car) continue;
        if (node_at(context, node) - other->length > limit) break;
        if (!is_passing(other) && node_at(context, node) < end) return false;
        room -= other->length + car->gap;
        if (node % 2 == 0 && nf_to_stop(context, other) < INFINITY)
            room = min_of(room, other->driver.goal_at - other->length - end - room_to_pull_in(car));
    }
    return room >= 0;
}

bool nf_could_be_passed(const TrafficContext *context, const Vehicle *car, uint32_t lane, double tail, double end) {
    Oncoming oncoming = way_past(context, car, lane, tail, end);
    return oncoming.lane != NONE && has_room_beyond(context, car, lane, end, end) &&
           nf_oncoming_is_free(context, car, oncoming, 0);
}

// The stretch of the lane that oncoming cars need, to pass their nearest obstacle before this one. It is empty without.
static LaneStretch needed_by_oncoming(const TrafficContext *context, const LaneObstacle *obstacle, const Vehicle *car) {
    const Lane *lane = lane_of(context, obstacle->lane);
    LaneStretch before = {max_of(obstacle->along - QUEUE_SIGHT, 0), obstacle->along};
    Oncoming oncoming = nf_oncoming_beside(context, obstacle->lane, before, car->users);
    const LaneObstacle *theirs =
        oncoming.lane == NONE ? NULL
                              : nf_mark_within(context, oncoming.lane, oncoming.stretch, car->width, OBSTACLE_STANDING);
    if (!theirs) return (LaneStretch){0, 0};
    double ends[2] = {nf_end_of_row(context, car, theirs, inward_side(context)) + 2 * car->length + 2 * MARGIN + SWING,
                      theirs->along - room_to_pull_in(car)};
    for (int i = 0; i < 2; i++)
        ends[i] = nf_lane_project(context->network, lane,
                                  nf_lane_point(context->network, lane_of(context, theirs->lane), ends[i]))
                      .along;
    return (LaneStretch){ends[0], ends[1]};
}

void nf_keep_clear(TrafficContext *context, const LaneObstacle *obstacle) {
    uint32_t node = nf_lane_gap(context, obstacle->lane, obstacle->along).behind;
    if (node == NONE || neighbours_of(context, node)->behind == NONE) return;
    LaneStretch needed = needed_by_oncoming(context, obstacle, node_car(context, node));
    double room = obstacle->along - STAND_OFF - needed.end;
    if (needed.begin <= 0 || room < node_car(context, node)->length) return;
    for (; node != NONE; node = neighbours_of(context, node)->behind) {
        const Vehicle *car = node_car(context, node);
        if (!is_passing(car)) room -= car->length + car->gap;
        if (node_at(context, node) + stopping_distance(car->speed, HARD_BRAKING) > needed.begin) continue;
        if (room + car->gap < 0)
            nf_lane_mark(context->scratch,
                         (LaneObstacle){needed.begin, .lane = obstacle->lane, .kind = OBSTACLE_RESERVED});
        return;
    }
}

static bool stops_within(const TrafficContext *context, const Vehicle *car, double end) {
    return car->at + nf_to_stop(context, car) < end + car->length + 2 * MARGIN;
}

bool nf_stop_is_taken(const TrafficContext *context, const Vehicle *car) {
    const LaneObstacle *obstacle = nf_obstacle_ahead(context, car, car->lane, car->at);
    return obstacle && may_stay(obstacle) && obstacle->along - car->at < STAND_OFF + MARGIN &&
           stops_within(context, car, nf_end_of_row(context, car, obstacle, 0));
}

static bool take_oncoming_lane(TrafficContext *context, Vehicle *car, double end, double seconds) {
    double tail = car->at - car->length;
    Oncoming oncoming = way_past(context, car, car->lane, tail, end);
    if (oncoming.lane == NONE || !has_room_beyond(context, car, car->lane, car->at, end) ||
        !nf_oncoming_is_free(context, car, oncoming, seconds))
        return false;
    LaneStretch stretch = passing_stretch(context, car, car->lane, tail, end);
    // The car must be slow enough to pull in before the next obstacle, since it may get no more of the oncoming lane.
    const LaneObstacle *next = obstacle_beyond(context, car, car->lane, end);
    if (next) stretch.end = min_of(stretch.end, next->along - STAND_OFF);
    car->manoeuvre =
        (Manoeuvre){.oncoming = oncoming.lane, .offset = (float)oncoming.offset, .until = (float)stretch.end};
    return true;
}

// A car leaves oncoming cars time to keep their speed, but less the longer that it has waited.
bool nf_try_passing(TrafficContext *context, Vehicle *car, const LaneObstacle *obstacle) {
    double side = inward_side(context), end = nf_end_of_row(context, car, obstacle, side);
    if (obstacle->along < car->at || stops_within(context, car, end) ||
        nf_mark_on_line(context, car->lane, crossing_stretch(car), car->width, OBSTACLE_MOVING, side))
        return false;
    double seconds = (end + car->length + SWING - car->at) / min_of(PASSING_SPEED, car->top_speed) +
                     max_of(PASSING_SPEED - car->speed, 0) / car->acceleration;
    uint32_t ahead = car->driver.nodes[0].ahead;
    bool is_led = ahead != NONE && is_passing(node_car(context, ahead));
    double caution = car->is_emergency || is_led ? 0 : max_of(1 - seconds_stood(context, car) / PATIENCE, 0);
    if (!take_oncoming_lane(context, car, end, caution * seconds)) return false;
    nf_lane_mark(context->scratch, nf_oncoming_mark(context, car));
    note_duties(car);
    return true;
}

static const LaneObstacle *in_lane_or_on_line(const TrafficContext *context, const Vehicle *car, LaneStretch stretch,
                                              ObstacleKind least) {
    return nearer_mark(nf_mark_within(context, car->lane, stretch, car->width, least),
                       nf_mark_on_line(context, car->lane, stretch, car->width, least, car->manoeuvre.offset));
}

// The first obstacle in its own lane, or on the line, that the car has yet to leave behind.
static const LaneObstacle *being_passed(const TrafficContext *context, const Vehicle *car) {
    LaneStretch stretch = {car->at - car->length - LAST_GAP, car->at + STAND_OFF};
    const LaneObstacle *beside = in_lane_or_on_line(context, car, stretch, OBSTACLE_MOVING);
    stretch.end = car->manoeuvre.until - car->length - MARGIN;
    return beside ? beside : in_lane_or_on_line(context, car, stretch, OBSTACLE_LEAVING);
}

static const LaneObstacle *in_passing_line(const TrafficContext *context, const Vehicle *car, double *metres) {
    LaneObstacle own = nf_oncoming_mark(context, car);
    double front = far_side(&own) - car->length - MARGIN;
    const LaneObstacle *nearest = NULL;
    for (const LaneObstacle *mark = first_mark(context, own.lane); mark; mark = next_mark(context, mark)) {
        if (mark->kind == OBSTACLE_RESERVED || !is_in_way(mark, car->width)) continue;
        if (mark->along < front + car->length / 2 && far_side(mark) > own.along &&
            (!nearest || far_side(mark) > far_side(nearest)))
            nearest = mark;
    }
    if (nearest) *metres = front - far_side(nearest);
    return nearest;
}

double nf_passing_speed(const TrafficContext *context, Vehicle *car, double speed) {
    const Manoeuvre *pass = &car->manoeuvre;
    double seconds = context->step.seconds, eased = car->speed - car->braking * seconds, metres = 0;
    double left = fabs(pass->is_returning ? car->driver.aside : pass->offset - car->driver.aside);
    const LaneObstacle *passed = pass->is_returning ? NULL : being_passed(context, car);
    double room = passed && left > 0 ? passed->along - LAST_GAP - car->at : pass->until - car->at;
    speed = min_of(speed, max_of(PASSING_SPEED * (car->is_emergency ? EMERGENCY_HASTE : 1), eased));
    if (left > 0) speed = min_of(speed, max_of(FASTEST_SWING * room / left, eased));
    if (!pass->is_returning) speed = min_of(speed, safe_speed(room, left > 0 ? HARD_BRAKING : car->braking, seconds));
    if (passed && room < LAST_GAP) wait_for_obstacle(car, passed);
    const LaneObstacle *obstacle = in_passing_line(context, car, &metres);
    double limit = obstacle ? safe_speed(metres - OBSTACLE_GAP, car->braking, seconds) : INFINITY;
    if (obstacle && limit < speed) wait_for_obstacle(car, obstacle);
    return max_of(min_of(speed, limit), 0);
}

// The car pulls in once nothing is beside it or close ahead, or to give up before an obstacle that it cannot pass after
// all. If more has come to stand in its way, it takes more of the oncoming lane.
void nf_passing_step(TrafficContext *context, Vehicle *car) {
    Manoeuvre *pass = &car->manoeuvre;
    const LaneObstacle *passed = pass->is_returning ? NULL : being_passed(context, car);
    double metres = 0, end = passed ? nf_end_of_row(context, car, passed, inward_side(context)) : 0;
    const LaneObstacle *in_line = passed ? in_passing_line(context, car, &metres) : NULL;
    bool is_short = passed && end + car->length + MARGIN > pass->until && !take_oncoming_lane(context, car, end, 0);
    bool gives_up = (is_short || (in_line && may_stay(in_line))) &&
                    passed->along > car->at + stopping_distance(car->speed, car->braking);
    if (!passed || gives_up) pass->is_returning = true;
    if (pass->is_returning)
        pass->turned =
            car->driver.aside == pass->offset ? 1 : (float)min_of(pass->turned + context->step.seconds / STEERING, 1);
    double way = (pass->is_returning ? 0 : pass->offset) - car->driver.aside;
    if (nf_agent_is_at_flank(context, car, pass->is_returning ? car->lane : pass->oncoming, way)) return;
    double most = clamp(SWING_SLOPE * car->speed, SLOWEST_SWING, FASTEST_SWING) * context->step.seconds;
    car->driver.aside =
        fabs(way) <= most ? (pass->is_returning ? 0 : pass->offset) : car->driver.aside + copysign(most, way);
    if (pass->is_returning && car->driver.aside == 0) *pass = (Manoeuvre){.oncoming = NONE};
}

// It leaves out those that stand in a queue with their fronts before `queued_before`.
static const Vehicle *find_passer(const TrafficContext *context, uint32_t lane, LaneStretch stretch,
                                  double queued_before) {
    for (uint32_t node = lane_state(context, lane)->last; node != NONE; node = neighbours_of(context, node)->ahead) {
        const Vehicle *car = node_car(context, node);
        if (node_at(context, node) - car->length > stretch.end) break;
        bool is_queued = car->steps_stood > 0 && car->wait == NFK_WAIT_FOLLOWING && car->at + car->gap < queued_before;
        if (car->has_duty && is_passing(car) && car->manoeuvre.until > stretch.begin && !is_queued) return car;
    }
    return NULL;
}

const Vehicle *nf_passer_over(const TrafficContext *context, uint32_t lane, LaneStretch stretch) {
    return find_passer(context, lane, stretch, -INFINITY);
}

// One that queues short of the parked car may be behind a third, which waits for the parked one.
const Vehicle *nf_passer_to_await(const TrafficContext *context, const Vehicle *parked) {
    LaneStretch body = {parked->at - parked->length, parked->at};
    return find_passer(context, parked->lane, body, body.begin);
}

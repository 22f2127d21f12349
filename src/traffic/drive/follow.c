// Choosing a car's speed: the lowest that the road, the cars ahead, conflicts, obstacles and its stop line allow. Each
// of these is a separate limit, so when one ends, the others still hold the car.
#include "traffic/drive/drive.h"

#define COURTESY 0.4      // the share of its braking that a car uses to make a gap
#define ZONE_MARGIN 0.2   // metres before a conflict
#define CLEARING_TIME 0.5 // seconds between one car leaving a conflict and the next arriving

typedef struct {
    const TrafficContext *context;
    Vehicle *car;
    double speed;   // the lowest limit so far
    double horizon; // metres beyond which nothing can slow the car
} SpeedChoice;

static inline void limit_speed(SpeedChoice *choice, double speed, uint8_t wait, const Vehicle *other) {
    if (speed >= choice->speed) return;
    choice->speed = speed;
    set_wait(choice->car, wait, other ? id_of(other) : 0);
}

static double stopping_speed(const SpeedChoice *choice, double metres) {
    return safe_speed(metres, choice->car->braking, choice->context->step.seconds);
}

// `front` is the metres from this car's front to the leader's.
static inline void follow(SpeedChoice *choice, const Vehicle *leader, double front) {
    NF_ASSERT(leader->type == NFK_VEHICLE_CAR);
    double gap = front - leader->length;
    if (gap < choice->horizon)
        limit_speed(choice, following_speed(choice->context, choice->car, leader, gap, choice->speed),
                    NFK_WAIT_FOLLOWING, leader);
}

static void slow_to(SpeedChoice *choice, double speed, double metres) {
    if (speed >= choice->speed) return;
    double ahead = max_of(metres - choice->speed * choice->context->step.seconds, 0);
    limit_speed(choice, sqrt(speed * speed + choice->car->braking * ahead), NFK_WAIT_NONE, NULL); // at half its braking
}

// As nf_lane_segment, but quicker: a car is mostly on the same segment as a step ago, or on the next.
static const Vertex *segment_at(SpeedChoice *choice, const Lane *lane, double along) {
    const Vertex *first = &choice->context->network->vertices.items[lane->shape.first];
    uint32_t guess = choice->car->driver.segment;
    bool holds = guess + 2 < lane->shape.count && first[guess].along <= along && along < first[guess + 2].along;
    const Vertex *found = holds ? &first[guess + (first[guess + 1].along <= along)]
                                : nf_lane_segment(choice->context->network, lane, along);
    choice->car->driver.segment = (uint16_t)(found - first);
    return found;
}

// From here on, `start` is the metres from the car's front to the start of the lane. It is negative once the car is on
// the lane.
static void obey_speed_limits(SpeedChoice *choice, const Lane *lane, double start) {
    double limit = speed_limit_for(choice->context->network, lane, choice->car->users);
    if (start > 0) {
        slow_to(choice, min_of(lane->entry_speed, limit), start);
        return;
    }
    limit_speed(choice, limit, NFK_WAIT_NONE, NULL);
    if (!lane->has_bends) return;
    const Vertex *next = segment_at(choice, lane, -start) + 1;
    slow_to(choice, next->speed, next->along + start);
}

static inline void stop_for_obstacles(SpeedChoice *choice, uint32_t lane, double start) {
    const LaneObstacle *obstacle = nf_obstacle_ahead(choice->context, choice->car, lane, -start);
    if (!obstacle) return;
    double speed = nf_obstacle_speed(choice->context, choice->car, obstacle, start + obstacle->along);
    if (speed >= choice->speed) return;
    choice->speed = speed;
    wait_for_obstacle(choice->car, obstacle);
}

// Follows the cars that have turned out of a lane while their tails are still on it.
static void follow_leaving_tails(SpeedChoice *choice, const Lane *lane, double end) {
    const TrafficContext *context = choice->context;
    for (uint32_t i = 0; end < choice->horizon + 20 && i < lane->exits.count; i++) {
        const Claim *claim =
            claim_at(context, lane_state(context, connector_in(context->network, lane->exits, i))->claims);
        for (; claim; claim = claim_at(context, claim->next_on_lane)) {
            if (claim->has_tail && claim->slot != choice->car->slot) {
                follow(choice, vehicle_at(context, claim->slot), end + progress_of(context, claim));
            }
        }
    }
}

static void follow_on_lane(SpeedChoice *choice, uint32_t lane, uint32_t ahead, double start) {
    const TrafficContext *context = choice->context;
    if (ahead == NONE) {
        if (lane_state(context, lane)->tails)
            follow_leaving_tails(choice, lane_of(context, lane), start + lane_of(context, lane)->length);
        return;
    }
    follow(choice, node_car(context, ahead), start + node_at(context, ahead));
}

uint8_t nf_wait_for(const Vehicle *other) {
    if (other->type == NFK_VEHICLE_CAR) return NFK_WAIT_GIVING_WAY;
    return other->type == NFK_VEHICLE_TRAIN ? NFK_WAIT_TRAIN : NFK_WAIT_PEDESTRIAN;
}

// Metres that the claim's holder must still go to clear the conflict. A train blocks the conflict for as long as it has
// the claim.
static double left_to_clear(const TrafficContext *context, const Claim *claim, const Conflict *conflict) {
    const Vehicle *holder = vehicle_at(context, claim->slot);
    return holder->type == NFK_VEHICLE_TRAIN ? INFINITY
                                             : conflict->foe_end + holder->length - progress_of(context, claim);
}

const Vehicle *nf_conflict_blocker(const TrafficContext *context, const Conflict *conflict, uint64_t sequence) {
    const Claim *claim = claim_at(context, lane_state(context, conflict->foe)->claims);
    for (; claim && claim->sequence < sequence; claim = claim_at(context, claim->next_on_lane)) {
        if (left_to_clear(context, claim, conflict) > 0) return vehicle_at(context, claim->slot);
    }
    return NULL;
}

// Whether the other car is too fast to stop in the conflict, and will be out of it well before this car arrives.
static bool will_have_cleared(const SpeedChoice *choice, const Vehicle *other, double left, double metres) {
    if (stopping_distance(other->speed, HARD_BRAKING) < left || other->type != NFK_VEHICLE_CAR) return false;
    return (2 * left / other->speed + CLEARING_TIME) * choice->speed < metres;
}

static void yield_to_foe(SpeedChoice *choice, double start, const Conflict *conflict, const Claim *foe, double left) {
    const TrafficContext *context = choice->context;
    const Vehicle *other = vehicle_at(context, foe->slot);
    double metres = start + conflict->begin;
    if (conflict->kind == CONFLICT_FORK && other->type == NFK_VEHICLE_CAR) {
        if (start + progress_of(context, foe) > 0) follow(choice, other, start + progress_of(context, foe));
        return;
    }
    double speed = stopping_speed(choice, metres - ZONE_MARGIN);
    if (conflict->kind == CONFLICT_MERGE && other->type == NFK_VEHICLE_CAR) {
        double lead = start + conflict->end - (conflict->foe_end - progress_of(context, foe));
        if (lead > other->length)
            speed = max_of(speed, following_speed(context, choice->car, other, lead - other->length, choice->speed));
    } else if (will_have_cleared(choice, other, left, metres)) {
        return;
    }
    limit_speed(choice, speed, nf_wait_for(other), other);
}

// Returns whether an earlier claim still contests the conflict. Sequence numbers only rise and no car backs up, so a
// conflict that is clear stays clear.
static bool yield_at_conflict(SpeedChoice *choice, const Claim *claim, const Conflict *conflict, double start) {
    const TrafficContext *context = choice->context;
    if (conflict->kind != CONFLICT_FORK && start + conflict->end < 0) return false;
    bool is_contested = false;
    const Claim *foe = claim_at(context, lane_state(context, conflict->foe)->claims);
    for (; foe && foe->sequence < claim->sequence; foe = claim_at(context, foe->next_on_lane)) {
        double left = left_to_clear(context, foe, conflict);
        if (left <= 0 || foe->slot == claim->slot || pass_clear(conflict, choice->car, vehicle_at(context, foe->slot)))
            continue;
        yield_to_foe(choice, start, conflict, foe, left);
        is_contested = true;
    }
    return is_contested;
}

static void yield_on_claim(SpeedChoice *choice, Claim *claim, double start) {
    NF_ASSERT(claim->slot == choice->car->slot);
    const TrafficContext *context = choice->context;
    const Claim *earlier = claim_at(context, lane_state(context, claim->lane)->claims);
    for (; earlier->sequence < claim->sequence; earlier = claim_at(context, earlier->next_on_lane)) {
        const Vehicle *other = vehicle_at(context, earlier->slot);
        double front = start + progress_of(context, earlier);
        if (other->type == NFK_VEHICLE_CAR && front > 0) follow(choice, other, front);
    }
    if (!claim->contested) return;
    Span conflicts = lane_of(context, claim->lane)->conflicts;
    uint32_t contested = 0;
    for (uint32_t i = 0; i < conflicts.count; i++) {
        uint32_t bit = 1U << i % 32; // conflicts past the 32nd share their bits
        if (!(claim->contested & bit)) continue;
        if (yield_at_conflict(choice, claim, &context->network->conflicts.items[conflicts.first + i], start))
            contested |= bit;
    }
    claim->contested = contested;
}

// Follows the last car on a lane beyond a turn. If that car's tail is still in the junction, it is followed through its
// claim there and is skipped here.
static void follow_beyond(SpeedChoice *choice, uint32_t lane, double start) {
    const TrafficContext *context = choice->context;
    uint32_t last = lane_state(context, lane)->last;
    if (last != NONE) {
        const Vehicle *other = node_car(context, last);
        const Claim *behind = claim_at(context, other->claims);
        bool is_entering = other->at < other->length && behind && behind->start <= other->odometer;
        if (other == choice->car || (last % 2 == 0 && is_entering)) return;
    }
    follow_on_lane(choice, lane, last, start);
}

// Applies the limits of each claimed turn and of the lane after it. Returns the metres to the car's stop line.
static double check_claimed_way(SpeedChoice *choice) {
    const TrafficContext *context = choice->context;
    const Vehicle *car = choice->car;
    double end = car->driver.lane_length - car->at;
    for (Claim *claim = claim_at(context, car->claims); claim; claim = claim_at(context, claim->next)) {
        const Lane *connector = lane_of(context, claim->lane), *to = lane_of(context, connector->to);
        double start = claim->start - car->odometer;
        if (start < 0 && claim->lane != car->lane) continue;
        yield_on_claim(choice, claim, start);
        if (claim->lane != car->lane) {
            obey_speed_limits(choice, connector, start + 1e-9);
            stop_for_obstacles(choice, claim->lane, start);
        }
        start += connector->length;
        obey_speed_limits(choice, to, start + 1e-9);
        stop_for_obstacles(choice, connector->to, start);
        follow_beyond(choice, connector->to, start);
        end = start + to->length;
    }
    return end;
}

static inline void ease_behind(SpeedChoice *choice, const Vehicle *other, double front) {
    const Vehicle *car = choice->car;
    double gentle = car->speed - COURTESY * car->braking * choice->context->step.seconds;
    double speed = following_speed(choice->context, car, other, front - other->length, choice->speed);
    limit_speed(choice, max_of(speed, gentle), NFK_WAIT_FOLLOWING, other);
}

static bool has_merger(const TrafficContext *context, uint32_t lane) {
    return context->scratch->mergers.items[lane].stamp == context->scratch->stamp;
}

// Only a car without claims makes a gap. One that stopped with its tail in a junction would hold its claim for as long
// as the merger waits, which may be for a later claim. For the same reason, the gap is never room that others have
// booked, and a car that holds the oncoming lane makes none.
static inline void let_merger_in(SpeedChoice *choice) {
    const TrafficContext *context = choice->context;
    const Vehicle *car = choice->car;
    if (!has_merger(context, car->lane) || car->claims != NONE || is_passing(car)) return;
    const Vehicle *merger = vehicle_at(context, context->scratch->mergers.items[car->lane].slot);
    double front = car->driver.lane_length - car->at - (merger->driver.lane_length - merger->at);
    if (front > merger->length + 1 && nf_has_room(context, merger, car->lane)) ease_behind(choice, merger, front);
}

// A car that must change lane falls in behind a car in that lane, and the next car there lets it in.
static void cooperate_in_merges(SpeedChoice *choice) {
    const TrafficContext *context = choice->context;
    const Vehicle *car = choice->car;
    let_merger_in(choice);
    uint32_t wanted = lane_needed(context, car);
    if (wanted == NONE) return;
    double along = car->at + lane_of(context, wanted)->length - lane_of(context, car->lane)->length;
    uint32_t ahead = nf_lane_gap(context, wanted, along).ahead;
    if (ahead != NONE && node_car(context, ahead)->speed > STANDING)
        ease_behind(choice, node_car(context, ahead), node_at(context, ahead) - along);
}

static double free_speed(const Vehicle *car, double seconds) {
    return min_of(car->speed + car->acceleration * seconds, car->top_speed);
}

// Applies the last limit, which is the stop line `end` metres ahead. No limit makes a car brake harder than it can.
static inline double final_speed(Vehicle *car, double speed, double end, double seconds) {
    bool overruns = speed * speed > 2 * car->braking * (end - STOP_SHORT - speed * seconds);
    if (overruns && speed > 0 && !car->driver.finishing) {
        speed = safe_speed(end - STOP_SHORT, car->braking, seconds);
        set_wait(car, car->refusal, car->refusal_blocker);
    }
    return max_of(speed, car->speed - max_of(HARD_BRAKING, car->braking) * seconds);
}

static double speed_of_any_car(const TrafficContext *context, Vehicle *car) {
    const Driver *driver = &car->driver;
    SpeedChoice choice = {context, car, .speed = free_speed(car, context->step.seconds)};
    choice.horizon = stopping_distance(choice.speed, car->braking) + choice.speed * reaction_of(context) + car->gap;
    set_wait(car, NFK_WAIT_NONE, 0);
    bool is_on_road = driver->lane_speed > 0 || !is_connector(lane_of(context, car->lane));
    if (driver->lane_speed > 0) {
        limit_speed(&choice, driver->lane_speed, NFK_WAIT_NONE, NULL);
    } else {
        obey_speed_limits(&choice, lane_of(context, car->lane), -car->at);
    }
    stop_for_obstacles(&choice, car->lane, -car->at);
    if (is_on_road) follow_on_lane(&choice, car->lane, driver->nodes[0].ahead, -car->at);
    if (driver->shadow_lane != NONE) {
        double start = -car->at - driver->shadow_lead;
        follow_on_lane(&choice, driver->shadow_lane, driver->nodes[1].ahead, start);
        stop_for_obstacles(&choice, driver->shadow_lane, start);
    }
    if (is_on_road) cooperate_in_merges(&choice);
    double end = check_claimed_way(&choice);
    return final_speed(car, choice.speed, end, context->step.seconds);
}

// Most cars need to heed only the speed limit, the car ahead, a merging car and the stop line.
static inline bool is_plain(const TrafficContext *context, const Vehicle *car) {
    const Driver *driver = &car->driver;
    if (car->claims != NONE || lane_needed(context, car) != NONE || driver->shadow_lane != NONE ||
        driver->lane_speed == 0)
        return false;
    if (driver->nodes[0].ahead == NONE && lane_state(context, car->lane)->tails) return false;
    return !nf_obstacle_ahead(context, car, car->lane, car->at);
}

static inline double speed_of_plain_car(const TrafficContext *context, Fleet fleet, Vehicle *car) {
    SpeedChoice choice = {context, car,
                          .speed = min_of(free_speed(car, context->step.seconds), car->driver.lane_speed)};
    uint32_t ahead = car->driver.nodes[0].ahead;
    set_wait(car, NFK_WAIT_NONE, 0);
    if (ahead != NONE) {
        const Vehicle *leader = in_slot(fleet, ahead / 2);
        double front = ahead % 2 ? leader->at + leader->driver.shadow_lead : leader->at;
        double gap = front - car->at - leader->length;
        limit_speed(&choice, following_speed(context, car, leader, gap, choice.speed), NFK_WAIT_FOLLOWING, leader);
    }
    let_merger_in(&choice);
    return final_speed(car, choice.speed, car->driver.lane_length - car->at, context->step.seconds);
}

// The loop runs backwards. It then starts with the cars that the step's previous loop left in the cache, and ends with
// the cars that the next loop starts with.
void nf_choose_speeds(void *argument, uint32_t begin, uint32_t end) {
    const TrafficContext context = *(const TrafficContext *)argument; // a copy, which no write to a car can change
    Fleet fleet = fleet_of(&context);
    NF_ASSERT(end <= fleet.count);
    double *speeds = context.speeds;
    for (uint32_t place = end; place-- > begin;) {
        Vehicle *car = moving_at(fleet, place);
        if (!is_driving_car(car)) continue;
        speeds[place] =
            is_plain(&context, car) ? speed_of_plain_car(&context, fleet, car) : speed_of_any_car(argument, car);
    }
}

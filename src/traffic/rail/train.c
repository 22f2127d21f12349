// Trains. Each runs to and fro on a fixed track of lanes, closes level crossings by claiming them, and keeps clear of
// other trains, and of cars that a change of the roads has left on the rails.
#include "traffic/obstacles/obstacles.h"

#define WARNING 15.0  // seconds by which a crossing closes before the train would have to brake for it
#define DWELL 10.0    // seconds at an end that has no wait of its own
#define STANDOFF 20.0 // seconds after which one of two trains that block each other backs away
// Metres.
#define CROSSING_GAP 5.0
#define CLEARANCE 3.4 // between tracks on which trains could touch
#define TRAIN_GAP 20.0
#define PROBE 3.0

double nf_train_length(const TrafficContext *context, const Vehicle *train) {
    double metres = train->length;
    for (uint32_t i = 0; i < wagon_count(train); i++) metres += train->gap + train_measure(context, train, i);
    return metres;
}

static double mark_of(const TrafficContext *context, const Vehicle *train, uint32_t checkpoint) {
    return train_measure(context, train, wagon_count(train) + checkpoint);
}

// A stretch of a train's track.
typedef struct {
    double low, high;
} Stretch;

// The stretch that the train covers, with `ahead` more metres before whichever end leads.
static Stretch stretch_of(const TrafficContext *context, const Vehicle *train, double ahead) {
    Stretch stretch = {train->at - nf_train_length(context, train), train->at};
    return train->returning ? (Stretch){stretch.low - ahead, stretch.high}
                            : (Stretch){stretch.low, stretch.high + ahead};
}

static bool is_near_stretch(const TrafficContext *context, const Vehicle *train, Stretch stretch, Vec3 point) {
    for (double along = stretch.low; along < stretch.high + PROBE;) {
        double away = distance3(nf_track_point(context, train, min_of(along, stretch.high)), point);
        if (away < CLEARANCE) return true;
        along += max_of(PROBE, away - CLEARANCE);
    }
    return false;
}

// Returns `other` if it is another train that stands on the point or could not stop short of it; otherwise null.
static const Vehicle *train_near(const TrafficContext *context, const Vehicle *train, Vec3 point,
                                 const Vehicle *other) {
    if (other->type != NFK_VEHICLE_TRAIN || other == train || other->stage != STAGE_DRIVING) return NULL;
    double braking = stopping_distance(other->speed, other->braking) + other->speed * context->step.seconds;
    return is_near_stretch(context, other, stretch_of(context, other, braking), point) ? other : NULL;
}

const Vehicle *nf_train_bearing_on(const TrafficContext *context, Vec3 point) {
    const Vehicle *first = NULL;
    for (uint32_t i = 0; i < context->traffic->trains.count; i++) {
        const Vehicle *train = train_near(context, NULL, point, vehicle_at(context, context->traffic->trains.items[i]));
        if (train && (!first || train->slot < first->slot)) first = train;
    }
    return first;
}

bool nf_train_touches_another(const TrafficContext *context, const Vehicle *train) {
    Stretch own = stretch_of(context, train, 0);
    for (uint32_t i = 0; i < context->traffic->present.count; i++) {
        const Vehicle *other = vehicle_at(context, context->traffic->present.items[i]);
        for (uint32_t j = 0; other->type == NFK_VEHICLE_TRAIN && own.low + j * PROBE <= own.high; j++) {
            if (train_near(context, train, nf_track_point(context, train, own.low + j * PROBE), other)) return true;
        }
    }
    return false;
}

bool nf_train_covers_used_crossing(const TrafficContext *context, const Vehicle *train) {
    Stretch own = stretch_of(context, train, 0);
    double start = 0;
    for (uint32_t leg = 0; leg < train->route.count && start <= own.high; leg++) {
        const Lane *lane = lane_of(context, route_at(context, train, leg));
        start += lane->length;
        for (uint32_t i = 0; start >= own.low && i < lane->conflicts.count; i++) {
            uint32_t foe = context->network->conflicts.items[lane->conflicts.first + i].foe;
            const Claim *claim = claim_at(context, lane_state(context, foe)->claims);
            if (claim && vehicle_at(context, claim->slot)->type != NFK_VEHICLE_TRAIN) return true;
        }
    }
    return false;
}

static double room_to_trains(const TrafficContext *context, Vehicle *train, double room, double reach) {
    Stretch own = stretch_of(context, train, 0);
    for (uint32_t i = 0; i < context->traffic->present.count; i++) {
        const Vehicle *other = vehicle_at(context, context->traffic->present.items[i]);
        if (other->type != NFK_VEHICLE_TRAIN || other == train) continue;
        for (uint32_t j = 1; j * PROBE < min_of(reach, room) + TRAIN_GAP; j++) {
            Vec3 point = nf_track_point(context, train, train->returning ? own.low - j * PROBE : own.high + j * PROBE);
            if (!train_near(context, train, point, other)) continue;
            room = j * PROBE - TRAIN_GAP;
            set_wait(train, NFK_WAIT_TRAIN, id_of(other));
        }
    }
    return room;
}

// Such a car holds no claim, so the train knows of it by its marks.
static double room_to_cars(const TrafficContext *context, Vehicle *train, double room) {
    Stretch own = stretch_of(context, train, 0);
    double start = 0;
    for (uint32_t leg = 0; context->has_obstructions && leg < train->route.count; leg++) {
        uint32_t lane = route_at(context, train, leg);
        for (const LaneObstacle *mark = first_mark(context, lane); mark; mark = next_mark(context, mark)) {
            const Vehicle *car = mark->is_agent ? NULL : vehicle_by_id(context, mark->who);
            double ahead = train->returning ? own.low - start - far_side(mark) : start + mark->along - own.high;
            if (!car || car->stage != STAGE_PARKED || ahead < 0 || ahead - 2 * CROSSING_GAP >= room) continue;
            room = ahead - 2 * CROSSING_GAP;
            wait_for_obstacle(train, mark);
        }
        start += lane_of(context, lane)->length;
    }
    return room;
}

static uint32_t *claim_on(const TrafficContext *context, Vehicle *train, uint32_t lane, double start) {
    uint32_t *cursor = &train->claims;
    while (*cursor != NONE && (claim_at(context, *cursor)->lane != lane || claim_at(context, *cursor)->start != start))
        cursor = &claim_at(context, *cursor)->next;
    return cursor;
}

static bool is_on_track(const TrafficContext *context, const Vehicle *train, const Claim *claim) {
    double start = 0;
    for (uint32_t leg = 0; leg < train->route.count; leg++) {
        if (route_at(context, train, leg) == claim->lane && start == claim->start) return true;
        start += lane_of(context, route_at(context, train, leg))->length;
    }
    return false;
}

void nf_train_drop_stray_claims(TrafficContext *context, Vehicle *train) {
    for (uint32_t *cursor = &train->claims; *cursor != NONE;) {
        if (is_on_track(context, train, claim_at(context, *cursor))) {
            cursor = &claim_at(context, *cursor)->next;
        } else {
            nf_claim_drop(context, cursor);
        }
    }
}

// A car or pedestrian that has yet to clear the claimed crossing, or null.
static const Vehicle *crossing_user(const TrafficContext *context, const Claim *claim) {
    const Lane *lane = lane_of(context, claim->lane);
    for (uint32_t i = 0; i < lane->conflicts.count; i++) {
        const Vehicle *holder = nf_conflict_blocker(
            context, &context->network->conflicts.items[lane->conflicts.first + i], claim->sequence);
        if (holder && holder->type != NFK_VEHICLE_TRAIN) return holder;
    }
    return NULL;
}

// Claims the crossings under the train and ahead of it, and lowers `*speed` to the lanes' limits. Returns the metres
// that the train may go.
static double claim_track(TrafficContext *context, Vehicle *train, double room, double reach, double *speed) {
    Stretch own = stretch_of(context, train, 0);
    double start = 0, warning = min_of(reach + WARNING * (train->speed + 2), room + CROSSING_GAP);
    for (uint32_t leg = 0; leg < train->route.count; leg++) {
        uint32_t index = route_at(context, train, leg);
        const Lane *lane = lane_of(context, index);
        double end = start + lane->length, ahead = train->returning ? own.low - end : start - own.high;
        bool is_behind = train->returning ? start > own.high + 1 : end < own.low - 1;
        uint32_t *cursor = claim_on(context, train, index, start);
        if (!is_behind)
            *speed = min_of(*speed, sqrt(lane->speed * lane->speed + train->braking * max_of(ahead - reach / 10, 0)));
        if (*cursor != NONE && (is_behind || ahead > 2 * warning)) nf_claim_drop(context, cursor);
        cursor = claim_on(context, train, index, start);
        if (!is_behind && ahead < warning && lane->conflicts.count) {
            if (*cursor == NONE && context->claims_left) {
                context->claims_left--;
                nf_claim_add(context, train,
                             (Claim){.start = start, .sequence = ++context->traffic->last_sequence, .lane = index});
            }
            const Vehicle *user = *cursor == NONE ? train : crossing_user(context, claim_at(context, *cursor));
            if (user && ahead > 0 && ahead - CROSSING_GAP < room) {
                room = ahead - CROSSING_GAP;
                set_wait(train, nf_wait_for(user), id_of(user));
            }
        }
        start = end;
    }
    return room;
}

static void turn_back(Vehicle *train) {
    NF_ASSERT(train->next != (train->returning ? train->points.count - 1 : 0));
    train->returning = !train->returning;
    train->next = train->returning ? train->next - 1 : train->next + 1;
    train->steps_stood = 0;
}

// `next` is the checkpoint ahead. At a terminus, `next` stays on the checkpoint just reached and `goal_at` is 0, until
// the train turns back.
static void pass_checkpoints(TrafficContext *context, Vehicle *train) {
    double beyond = (train->at - mark_of(context, train, train->next)) * (train->returning ? -1 : 1);
    if (beyond < -0.05 || train->driver.goal_at == 0) return;
    if (is_stop(checkpoint_at(context, train, train->next)) && train->speed >= STANDING) return;
    nf_post_traffic_event(context, train, NFK_EVENT_CHECKPOINT, NFK_CAUSE_NONE, train->next);
    nf_begin_rest(context, train, checkpoint_at(context, train, train->next));
    if (train->next == (train->returning ? 0 : train->points.count - 1)) {
        train->driver.goal_at = 0;
    } else {
        train->next = train->returning ? train->next - 1 : train->next + 1;
    }
}

static void end_standstill(const TrafficContext *context, Vehicle *train) {
    const Vehicle *other = train->wait == NFK_WAIT_TRAIN ? vehicle_by_id(context, train->blocker) : NULL;
    bool is_standoff = other && other->steps_stood > 0 && other->wait != NFK_WAIT_CHECKPOINT &&
                       seconds_stood(context, train) > STANDOFF;
    bool can_back = train->next != (train->returning ? train->points.count - 1 : 0);
    bool has_dwelt = is_stop(checkpoint_at(context, train, train->next)) || seconds_stood(context, train) >= DWELL;
    if (can_back && (train->driver.goal_at == 0 ? has_dwelt : is_standoff)) {
        turn_back(train);
        train->driver.goal_at = -1;
    }
}

// The next checkpoint at which the train stands.
static uint32_t next_stop(const TrafficContext *context, const Vehicle *train) {
    uint32_t stop = train->next, end = train->returning ? 0 : train->points.count - 1;
    while (stop != end && !is_stop(checkpoint_at(context, train, stop))) stop = train->returning ? stop - 1 : stop + 1;
    return stop;
}

void nf_train_step(TrafficContext *context, Vehicle *train) {
    if (!nf_keeps_resting(context, train)) {
        end_standstill(context, train);
        pass_checkpoints(context, train);
    }
    bool is_resting = nf_keeps_resting(context, train);
    const Checkpoint *stop = checkpoint_at(context, train, next_stop(context, train));
    double speed = min_of(train->speed + train->acceleration * context->step.seconds,
                          max_of(train->top_speed, train->speed - train->braking * context->step.seconds));
    double reach = stopping_distance(speed, train->braking) + 2 * speed * context->step.seconds + CROSSING_GAP;
    double room = is_resting ? 0 : fabs(mark_of(context, train, next_stop(context, train)) - train->at);
    set_wait(train, is_resting || is_stop(stop) ? NFK_WAIT_CHECKPOINT : NFK_WAIT_TERMINUS, 0);
    room = room_to_cars(context, train, room_to_trains(context, train, room, reach));
    room = claim_track(context, train, room, reach, &speed);
    double safe = safe_speed(room, train->braking, context->step.seconds);
    if (safe >= speed) set_wait(train, NFK_WAIT_NONE, 0);
    speed = max_of(min_of(speed, safe), train->speed - 2 * train->braking * context->step.seconds);
    if (is_resting) set_wait(train, NFK_WAIT_CHECKPOINT, 0);
    train->is_braking = speed < train->speed || speed < STANDING;
    train->speed = speed;
    train->at += (train->returning ? -speed : speed) * context->step.seconds;
}

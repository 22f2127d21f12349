// Seating trains on a new network. A new track is found by following the old one's shape, since a new level crossing or
// switch cuts the same rails into other lanes.
#include "traffic/works/works.h"

// Metres.
#define ON_TRACK 0.5
#define SAMPLE 5.0
#define MAX_TURN 100.0 // that is searched back through for a plain lane to start on

#define NOTICE 2.0 // seconds before a train must brake for a new crossing

// A new track: where its first lane starts, in metres along the old one, and how far it must reach.
typedef struct {
    double start, end;
} Course;

static bool follows_track(const Works *works, const Vehicle *train, const Lane *lane, double start, Course needed) {
    double from = max_of(needed.start - start, 0), to = min_of(needed.end - start, lane->length);
    uint32_t samples = (uint32_t)(max_of(to - from, 0) / SAMPLE) + 1;
    for (uint32_t i = 0; from <= to && i <= samples; i++) {
        double along = from + (to - from) * i / samples;
        if (distance3(nf_lane_point(works->next, lane, along), nf_track_point(works->context, train, start + along)) >
            ON_TRACK)
            return false;
    }
    return true;
}

static bool renumber_track(Works *works, const Vehicle *train) {
    for (uint32_t leg = 0; leg < train->route.count; leg++) {
        works->track.items[leg] = successor_of(works, route_at(works->context, train, leg));
        if (works->track.items[leg] == NONE) return false;
    }
    works->track.count = train->route.count;
    return true;
}

static uint32_t first_lane(const Works *works, const Vehicle *train, double needed, double *start) {
    for (uint32_t i = 0; i * SAMPLE < MAX_TURN; i++) {
        double along = max_of(needed - i * SAMPLE, 0);
        Vec3 point = nf_track_point(works->context, train, along);
        LaneSearch near = {point, heading(point, nf_track_point(works->context, train, along + 1)), NFK_USER_TRAIN,
                           0.01, 0};
        uint32_t lane = nf_lane_nearest(works->next, near);
        if (lane == NONE) continue;
        *start = along - nf_lane_project(works->next, lane_at(works->next, lane), point).along;
        return lane;
    }
    return NONE;
}

static uint32_t next_turn(const Works *works, const Vehicle *train, const Lane *lane, double start, Course needed) {
    for (uint32_t i = 0; i < lane->exits.count; i++) {
        uint32_t index = connector_in(works->next, lane->exits, i);
        const Lane *turn = lane_at(works->next, index);
        if (turn->users & NFK_USER_TRAIN && follows_track(works, train, turn, start, needed) &&
            follows_track(works, train, lane_at(works->next, turn->to), start + turn->length, needed))
            return index;
    }
    return NONE;
}

// `*start` gets the metres along the old track at which the new one starts.
static bool find_track(Works *works, const Vehicle *train, double *start) {
    const TrafficContext *context = works->context;
    *start = 0;
    if (renumber_track(works, train)) return true;
    double first = train_measure(context, train, wagon_count(train)),
           last = train_measure(context, train, train->train_measures.count - 1);
    Course needed = {min_of(first, train->at) - nf_train_length(context, train), max_of(last, train->at)};
    uint32_t lane = first_lane(works, train, needed.start, start);
    if (lane == NONE || !follows_track(works, train, lane_at(works->next, lane), *start, needed)) return false;
    works->track.items[0] = lane;
    works->track.count = 1;
    for (double end = *start + lane_at(works->next, lane)->length; end < needed.end - ON_TRACK;) {
        uint32_t turn = next_turn(works, train, lane_at(works->next, lane), end, needed);
        if (turn == NONE || works->track.count + 2 > max_track(works, train)) return false;
        lane = lane_at(works->next, turn)->to;
        works->track.items[works->track.count++] = turn;
        works->track.items[works->track.count++] = lane;
        end += lane_at(works->next, turn)->length + lane_at(works->next, lane)->length;
    }
    return true;
}

bool nf_has_track(Works *works, const Vehicle *train) {
    double start = 0;
    return find_track(works, train, &start);
}

// The train's claim on a new lane that starts so many metres along its old track, or null.
static Claim *claim_for(const Works *works, const Vehicle *train, uint32_t lane, double start) {
    Claim *claim = claim_at(works->context, train->claims);
    while (claim && !(successor_of(works, claim->lane) == lane && fabs(claim->start - start) < ON_TRACK))
        claim = claim_at(works->context, claim->next);
    return claim;
}

// Whether the train is on a lane that starts so many metres along its track, or could not stop for it.
static bool must_hold(const TrafficContext *context, const Vehicle *train, const Lane *lane, double start) {
    double ahead = stopping_distance(train->speed, train->braking) + NOTICE * train->speed;
    double low = train->at - nf_train_length(context, train) - (train->returning ? ahead : 0);
    double high = train->at + (train->returning ? 0 : ahead);
    return lane->conflicts.count > 0 && start < high && start + lane->length > low;
}

// Whether a car or pedestrian has been let onto what will cross a lane of the new network.
static bool is_crossed(const Works *works, const Lane *lane) {
    const Traffic *traffic = works->context->traffic;
    for (uint32_t index = 0; index < traffic->claims.count; index++) {
        const Claim *claim = &traffic->claims.items[index];
        if (claim->sequence == 0 || vehicle_at(works->context, claim->slot)->type == NFK_VEHICLE_TRAIN) continue;
        for (uint32_t i = 0; i < lane->conflicts.count; i++) {
            if (works->next->conflicts.items[lane->conflicts.first + i].foe == successor_of(works, claim->lane))
                return true;
        }
    }
    return false;
}

// The train will be given the crossings that it must hold and does not, so nobody may be on those.
bool nf_train_has_seat(Works *works, const Vehicle *train) {
    double start = 0;
    if (!find_track(works, train, &start)) return false;
    for (uint32_t leg = 0; leg < works->track.count; leg++) {
        const Lane *lane = lane_at(works->next, works->track.items[leg]);
        if (must_hold(works->context, train, lane, start) && !claim_for(works, train, works->track.items[leg], start) &&
            is_crossed(works, lane))
            return false;
        start += lane->length;
    }
    return true;
}

// Metres along the new track to a claim's lane, or a negative number if that is not on it. The new track starts `shift`
// metres along the old one.
static double new_start_of(const Works *works, const Claim *claim, double shift) {
    double start = 0;
    for (uint32_t leg = 0; leg < works->track.count; leg++) {
        uint32_t lane = works->track.items[leg];
        if (lane == successor_of(works, claim->lane) && fabs(claim->start - shift - start) < ON_TRACK) return start;
        start += lane_at(works->next, lane)->length;
    }
    return -1;
}

void nf_train_drop_lost_claims(Works *works, Vehicle *train) {
    double shift = 0;
    find_track(works, train, &shift);
    for (uint32_t *cursor = &train->claims; *cursor != NONE;) {
        Claim *claim = claim_at(works->context, *cursor);
        if (new_start_of(works, claim, shift) < 0) {
            nf_claim_drop(works->context, cursor);
        } else {
            cursor = &claim->next;
        }
    }
}

void nf_train_take_seat(Works *works, Vehicle *train) {
    TrafficContext *context = works->context;
    double shift = 0;
    find_track(works, train, &shift);
    for (Claim *claim = claim_at(context, train->claims); claim; claim = claim_at(context, claim->next)) {
        claim->start = new_start_of(works, claim, shift);
        claim->lane = successor_of(works, claim->lane);
    }
    for (uint32_t i = wagon_count(train); shift != 0 && i < train->train_measures.count; i++) {
        double mark = clamp(100 * (train_measure(context, train, i) - shift) + 0.5, 0, NONE - 1);
        context->traffic->route_pool.items[train->train_measures.first + i] = (uint32_t)mark;
    }
    train->at -= shift;
    train->route = nf_route_pool_append(context, works->track.items, works->track.count);
}

void nf_train_claim_new_crossings(TrafficContext *context, Vehicle *train) {
    double start = 0;
    for (uint32_t leg = 0; leg < train->route.count; leg++) {
        uint32_t lane = route_at(context, train, leg);
        const Claim *held = claim_at(context, train->claims);
        while (held && (held->lane != lane || held->start != start)) held = claim_at(context, held->next);
        if (!held && must_hold(context, train, lane_of(context, lane), start))
            nf_claim_add(context, train,
                         (Claim){.start = start, .sequence = ++context->traffic->last_sequence, .lane = lane});
        start += lane_of(context, lane)->length;
    }
}

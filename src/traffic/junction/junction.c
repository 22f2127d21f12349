// Granting claims on junctions: which car may ask, which gives way to which, and when a signal takes a claim back.
#include "base/tasks.h"
#include "traffic/drive/drive.h"

#define REQUESTS_A_TASK 32

// Seconds.
#define PATIENCE 25.0 // of standing, after which a car no longer gives way
#define SIGNAL_PATIENCE 12.0
#define INNER_RED_PATIENCE 100.0 // before a car passes a red within its chain, which may never be all green
#define NOTICE 7.0               // before a car arrives, from which other cars see it coming
#define SAFETY_GAP 1.0
#define RECHECK 1.0

// Metres.
#define AT_THE_LINE 2.5
#define SHORT_LANE 50.0

// Whether every car ahead on the way to this car's stop line already has its claim beyond that line.
static bool is_first_in_line(const TrafficContext *context, const Vehicle *car) {
    uint32_t destination_lane = car->driver.destination_lane;
    uint32_t ahead =
        car->lane == destination_lane ? car->driver.nodes[0].ahead : lane_state(context, destination_lane)->last;
    while (ahead != NONE && ahead % 2) ahead = neighbours_of(context, ahead)->ahead;
    const Driver *leader = ahead == NONE ? NULL : &node_car(context, ahead)->driver;
    if (leader && leader->destination_lane == destination_lane && !leader->finishing) return false;
    if (car->lane == destination_lane) return true;

    const Claim *own = last_claim(context, car);
    NF_ASSERT(own); // only claims take a car's destination lane beyond its own lane
    Span entries = lane_of(context, destination_lane)->entries;
    for (uint32_t i = 0; i < entries.count; i++) {
        const Claim *claim = claim_at(context, lane_state(context, connector_in(context->network, entries, i))->claims);
        for (; claim && claim->sequence < own->sequence; claim = claim_at(context, claim->next_on_lane)) {
            const Driver *other = &vehicle_at(context, claim->slot)->driver;
            if (other->destination_lane == destination_lane && !other->finishing) return false;
        }
    }
    return true;
}

// Takes back a car's claims from that sequence number on.
static void withdraw(TrafficContext *context, Vehicle *car, uint64_t sequence) {
    NF_ASSERT(car->claims != NONE && last_claim(context, car)->sequence >= sequence);
    uint32_t *cursor = &car->claims;
    while (claim_at(context, *cursor)->sequence < sequence) cursor = &claim_at(context, *cursor)->next;
    nf_set_destination_lane(context, car, lane_of(context, claim_at(context, *cursor)->lane)->from, false);
    for (; *cursor != NONE; car->leg--) nf_claim_drop(context, cursor);
    car->refusal = NFK_WAIT_SIGNAL;
    car->refusal_blocker = 0;
    nf_choose_lane_and_exit(context, car);
}

// Whether a car that claimed its way over this lane after that sequence number is already in the junction before it.
static bool is_followed_through(const TrafficContext *context, const Lane *lane, uint64_t sequence) {
    for (uint32_t i = 0; i < lane->exits.count; i++) {
        const Claim *claim =
            claim_at(context, lane_state(context, connector_in(context->network, lane->exits, i))->claims);
        for (; claim; claim = claim_at(context, claim->next_on_lane)) {
            if (claim->sequence <= sequence || progress_of(context, claim) >= 0) continue;
            const Claim *opening = claim_at(context, vehicle_at(context, claim->slot)->claims);
            while (opening->sequence != claim->sequence) opening = claim_at(context, opening->next);
            if (progress_of(context, opening) >= 0) return true;
        }
    }
    return false;
}

// Takes back the claims of a lane's queue from that sequence number on. A car that kept its claim behind a standing car
// would block the junction. If one cannot give its claim back, all keep theirs, or the car ahead would come to hold
// the later one.
static void withdraw_queue(TrafficContext *context, const Lane *lane, uint64_t sequence) {
    if (is_followed_through(context, lane, sequence)) return;
    for (uint32_t i = 0; i < lane->exits.count; i++) {
        const LaneState *state = lane_state(context, connector_in(context->network, lane->exits, i));
        for (const Claim *claim = claim_at(context, state->claims); claim;) {
            Vehicle *car = vehicle_at(context, claim->slot);
            bool loses = claim->sequence >= sequence && car->type == NFK_VEHICLE_CAR && progress_of(context, claim) < 0;
            for (const Claim *own = claim_at(context, car->claims); loses && own; own = claim_at(context, own->next)) {
                loses = own->sequence != claim->sequence || progress_of(context, own) < 0;
            }
            if (loses) withdraw(context, car, claim->sequence);
            claim = claim_at(context, loses ? state->claims : claim->next_on_lane);
        }
    }
}

static bool must_stop(const TrafficContext *context, const Vehicle *car, char light, double metres) {
    double braking = is_red(light) ? max_of(0.8 * HARD_BRAKING, car->braking) : car->braking;
    return is_stop_light(light) &&
           stopping_distance(car->speed, braking) + car->speed * context->step.seconds / 2 < metres;
}

// Cars that lost their claims now stay on their lane, and may overbook it. Cars that were to follow them there then
// lose their claims too, if they can still stop.
static void relieve_overbooking(TrafficContext *context, uint32_t index) {
    const Lane *lane = lane_of(context, index);
    for (uint32_t i = 0; i < lane->entries.count; i++) {
        const LaneState *state = lane_state(context, connector_in(context->network, lane->entries, i));
        for (const Claim *claim = claim_at(context, state->claims); claim;
             claim = claim_at(context, claim->next_on_lane)) {
            const Vehicle *car = vehicle_at(context, claim->slot);
            if (car->driver.destination_lane != index ||
                (lane_state(context, index)->booked / 100.0) - car->gap + STOP_SHORT <= lane->length)
                continue;
            const Claim *opening = claim_at(context, car->claims);
            while (opening->sequence != claim->sequence) opening = claim_at(context, opening->next);
            if (!must_stop(context, car, 'y', opening->start - car->odometer)) continue;
            withdraw_queue(context, lane_of(context, lane_of(context, opening->lane)->from), opening->sequence);
            break;
        }
    }
}

// An obstacle before the stop line counts as a red light.
const Claim *nf_claim_to_withdraw(const TrafficContext *context, const Vehicle *car) {
    const Claim *opening = NULL;
    for (const Claim *claim = claim_at(context, car->claims); claim; claim = claim_at(context, claim->next)) {
        if (!opening || opening->sequence != claim->sequence) opening = claim;
        char light = lane_state(context, claim->lane)->light;
        if (!is_stop_light(light) && context->scratch->obstacles.count == 0) continue;
        uint32_t lane = lane_of(context, opening->lane)->from;
        if (claim == opening && lane == car->lane && nf_obstacle_ahead(context, car, lane, car->at)) light = 'r';
        if (claim->committed && (claim != opening || light == 'y')) continue;
        if (car->has_duty && (car->is_emergency || car->orders.siren) &&
            is_stop_light(lane_state(context, claim->lane)->light))
            continue;
        if (must_stop(context, car, light, opening->start - car->odometer)) return opening;
    }
    return NULL;
}

void nf_heed_signals(TrafficContext *context, const Vehicle *car) {
    const Claim *opening = nf_claim_to_withdraw(context, car);
    if (!opening) return;
    uint32_t lane = lane_of(context, opening->lane)->from;
    withdraw_queue(context, lane_of(context, lane), opening->sequence);
    relieve_overbooking(context, lane);
}

// Seconds that a car needs for a distance, speeding up as far as `limit`.
static double seconds_for(const Vehicle *car, double metres, double limit) {
    double top = max_of(min_of(limit, car->top_speed), max_of(car->speed, 1));
    double reached = min_of(sqrt(car->speed * car->speed + 2 * car->acceleration * max_of(metres, 0)), top);
    double gain = reached - car->speed;
    return (max_of(metres, 0) + gain * gain / (2 * car->acceleration)) / max_of(reached, 1e-3);
}

static Approach seen_coming(const TrafficContext *context, const Vehicle *car, double metres) {
    NF_ASSERT(car->driver.exit != NONE);
    bool knows_limit = car->driver.destination_lane == car->lane && car->driver.lane_speed > 0;
    double limit = knows_limit ? car->driver.lane_speed : lane_of(context, car->driver.destination_lane)->speed;
    return (Approach){.exit = car->driver.exit, .arrival = (float)seconds_for(car, metres, limit)};
}

// The room on a short lane is soon booked. A car with a clear way ahead asks early, and so gives up its booking sooner.
static bool asks_early(const TrafficContext *context, const Vehicle *car) {
    if (destination_length(context, car) >= SHORT_LANE || car->driver.shift) return false;
    const Lane *exit = lane_of(context, car->driver.exit);
    return exit->signal == NONE && exit->rule == NFK_RULE_PRIORITY && exit->kind == CONNECTOR_TURN;
}

static bool is_stopped_by_light(const TrafficContext *context, const Vehicle *car, double metres) {
    char light = lane_state(context, car->driver.exit)->light;
    bool may_clear = light == 'y' && car->refusal == NFK_WAIT_GIVING_WAY && metres < AT_THE_LINE;
    return is_stop_light(light) && !may_clear && !may_cross_on_red(car);
}

Approach nf_junction_approach(const TrafficContext *context, Vehicle *car) {
    NF_ASSERT(is_driving_car(car));
    const Driver *driver = &car->driver;
    Approach approach = {.exit = NONE};
    double metres = nf_to_stop_line(context, car), asking = asking_distance(context, car);
    if (driver->finishing || metres > asking + SHORT_LANE / 2 + NOTICE * car->speed || !is_first_in_line(context, car))
        return approach;
    if (nf_obstacle_ahead(context, car, driver->destination_lane, car->lane == driver->destination_lane ? car->at : 0))
        return approach;
    if (driver->exit == NONE) {
        bool is_done = is_trip(car) && car->orders.last_road == NONE && car->leg + 1 == car->route.count;
        approach.finishes = is_done && metres <= asking;
        refuse(car, car->has_failed ? NFK_WAIT_NO_ROUTE : NFK_WAIT_NONE, NULL);
        return approach;
    }
    if (is_stopped_by_light(context, car, metres)) {
        refuse(car, NFK_WAIT_SIGNAL, NULL);
        return car->is_emergency ? seen_coming(context, car, metres) : approach;
    }
    // No car gives way to a car that is itself held up. Otherwise four cars at a crossroads would wait for each other.
    bool is_held = car->steps_stood > 0 && car->refusal != NFK_WAIT_NONE && car->refusal != NFK_WAIT_SIGNAL;
    if (!is_held && car->refusal != NFK_WAIT_NO_ROOM) approach = seen_coming(context, car, metres);
    approach.asks = metres <= asking || (metres <= asking + SHORT_LANE / 2 && asks_early(context, car));
    approach.steps_stood = car->steps_stood;
    return approach;
}

// Another car may have taken this one's claims back since, and its trip then no longer ends before the next junction.
static void finish_trip(TrafficContext *context, Vehicle *car) {
    if (car->leg + 1 == car->route.count && is_first_in_line(context, car))
        nf_set_destination_lane(context, car, car->driver.destination_lane, true);
}

void nf_junction_file(TrafficContext *context, uint32_t slot, Approach approach) {
    if (approach.exit != NONE) {
        LaneScratch *note = &context->scratch->lanes.items[approach.exit];
        note->approach_stamp = context->scratch->stamp;
        note->approacher = slot;
        note->arrival = approach.arrival;
    }
    if (approach.finishes) finish_trip(context, vehicle_at(context, slot));
    if (!approach.asks) return;
    NF_ASSERT(context->request_count < context->traffic->present.count);
    context->requests[context->request_count++] = (Keyed){-(int64_t)approach.steps_stood, slot};
}

static uint8_t rule_now(const TrafficContext *context, const Lane *connector) {
    switch (light_of(context, connector)) {
    case 'G': return NFK_RULE_PRIORITY;
    case 'g': return NFK_RULE_FILTER;
    case 'o': return NFK_RULE_GIVE_WAY;
    case 's': return NFK_RULE_STOP;
    default: return connector->rule;
    }
}

static bool gives_way(const TrafficContext *context, const Lane *connector, const Conflict *conflict) {
    uint8_t ours = rule_now(context, connector), theirs = rule_now(context, lane_of(context, conflict->foe));
    if (conflict->kind == CONFLICT_FORK || (ours == NFK_RULE_PRIORITY && theirs == ours)) return false;
    return ours == theirs ? conflict->yields : ours > theirs;
}

// Seconds until the vehicles that already have claims on a conflict will have left it.
static double seconds_held(const TrafficContext *context, const Conflict *conflict) {
    double seconds = 0;
    const Claim *claim = claim_at(context, lane_state(context, conflict->foe)->claims);
    for (; claim; claim = claim_at(context, claim->next_on_lane)) {
        const Vehicle *holder = vehicle_at(context, claim->slot);
        double left = conflict->foe_end + holder->length - progress_of(context, claim);
        seconds = max_of(seconds, seconds_for(holder, left, lane_of(context, conflict->foe)->speed));
    }
    return seconds;
}

// The train that has closed a crossing on this connector, or the car that this car must give way to, or null.
static const Vehicle *foe_to_await(const TrafficContext *context, const Vehicle *car, const Lane *connector,
                                   double metres) {
    double patience = connector->signal == NONE ? PATIENCE : SIGNAL_PATIENCE;
    double caution = light_of(context, connector) == 'y' ? 0 : 1 - seconds_stood(context, car) / patience;
    for (uint32_t i = 0; i < connector->conflicts.count; i++) {
        const Conflict *conflict = &context->network->conflicts.items[connector->conflicts.first + i];
        const Claim *claim = claim_at(context, lane_state(context, conflict->foe)->claims);
        if (claim && vehicle_at(context, claim->slot)->type == NFK_VEHICLE_TRAIN)
            return vehicle_at(context, claim->slot);
        const LaneScratch *note = &context->scratch->lanes.items[conflict->foe];
        if (caution <= 0 || note->approach_stamp != context->scratch->stamp || car->is_emergency) continue;
        bool is_siren = conflict->kind != CONFLICT_FORK && vehicle_at(context, note->approacher)->is_emergency;
        if (!is_siren && !gives_way(context, connector, conflict)) continue;
        if (pass_clear(conflict, car, vehicle_at(context, note->approacher))) continue;
        double through = (conflict->kind == CONFLICT_MERGE ? conflict->begin : conflict->end) + car->length;
        double needed = max_of(seconds_for(car, metres + through, connector->speed),
                               seconds_held(context, conflict) + through / connector->speed);
        if (note->arrival < caution * (needed + SAFETY_GAP)) return vehicle_at(context, note->approacher);
    }
    return NULL;
}

static bool check_rules(const TrafficContext *context, Vehicle *car, const TurnChain *chain) {
    NF_ASSERT(chain->count > 0 && chain->count <= MAX_CHAIN_TURNS);
    const Lane *first = lane_of(context, chain->connectors[0]);
    bool has_stopped = car->steps_stood > 0 && chain->metres < AT_THE_LINE;
    bool can_change =
        car->driver.shift != 0 && lane_of(context, car->driver.destination_lane)->length > car->length + 5;
    uint8_t why = NFK_WAIT_NONE;
    // A car in the wrong lane looks for a gap as it brakes, until it is slow enough to turn from where it is.
    if (first->kind == CONNECTOR_SWERVE && can_change && car->speed > first->speed) why = NFK_WAIT_WRONG_LANE;
    bool is_past_light = false;
    for (uint32_t i = 0; i < chain->count && !may_cross_on_red(car); i++) {
        const Lane *connector = lane_of(context, chain->connectors[i]);
        bool is_exempt = i == 0 || (is_past_light && seconds_stood(context, car) > INNER_RED_PATIENCE);
        is_past_light = is_past_light || connector->signal != NONE;
        if (rule_now(context, connector) == NFK_RULE_STOP && !has_stopped) why = NFK_WAIT_STOP_SIGN;
        if (is_stop_light(light_of(context, connector)) && !is_exempt) why = NFK_WAIT_SIGNAL;
    }
    if (why != NFK_WAIT_NONE) refuse(car, why, NULL);
    return why == NFK_WAIT_NONE;
}

static bool check_priority(const TrafficContext *context, Vehicle *car, const TurnChain *chain) {
    double metres = chain->metres;
    for (uint32_t i = 0; i < chain->count; i++) {
        const Lane *connector = lane_of(context, chain->connectors[i]);
        const Vehicle *foe = foe_to_await(context, car, connector, metres);
        if (foe) {
            refuse(car, nf_wait_for(foe), foe);
            return false;
        }
        metres += connector->length + lane_of(context, connector->to)->length;
    }
    return true;
}

static void consider_request(TrafficContext *context, Vehicle *car) {
    if (car->driver.exit == NONE || !is_first_in_line(context, car)) return; // the car may just have lost a claim
    if (car->refusal == NFK_WAIT_NO_ROOM && falls_due(context, car->slot, RECHECK))
        nf_choose_lane_and_exit(context, car);
    TurnChain chain = nf_next_chain(context, car);
    if (chain.count == 0 || chain.count > context->claims_left || claim_count(context, car) + chain.count > MAX_CLAIMS)
        return;
    if (is_stopped_by_light(context, car, chain.metres) || !check_rules(context, car, &chain) ||
        !nf_check_room(context, car, &chain) || !check_priority(context, car, &chain))
        return;

    Claim claim = {.start = car->odometer + chain.metres, .sequence = ++context->traffic->last_sequence};
    for (uint32_t i = 0; i < chain.count; i++) {
        const Lane *connector = lane_of(context, chain.connectors[i]);
        claim.lane = chain.connectors[i];
        claim.committed = is_stop_light(light_of(context, connector));
        nf_claim_add(context, car, claim);
        claim.start += connector->length + lane_of(context, connector->to)->length;
    }
    context->claims_left -= chain.count;
    car->leg += chain.count;
    NF_ASSERT(car->leg < car->route.count);
    nf_set_destination_lane(context, car, chain.destination_lane, false);
    refuse(car, NFK_WAIT_NONE, NULL);
    nf_choose_lane_and_exit(context, car);
}

static bool is_before(Keyed a, Keyed b) {
    return a.key != b.key ? a.key < b.key : a.index < b.index;
}

// Shell's sort. It runs in every step, so its comparison is inlined, which nf_sort's cannot be.
static void sort_requests(Keyed *items, uint32_t count) {
    for (uint32_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap / 3 | 1;
        for (uint32_t i = gap; i < count; i++) {
            Keyed request = items[i];
            uint32_t at = i;
            for (; at >= gap && is_before(request, items[at - gap]); at -= gap) items[at] = items[at - gap];
            items[at] = request;
        }
    }
}

// Whether the rules or another car's priority refuse the request. Granting other requests never lifts such a refusal.
static bool is_refused_anyway(const TrafficContext *context, Vehicle *car) {
    if (car->driver.exit == NONE || car->refusal == NFK_WAIT_NO_ROOM) return false;
    TurnChain chain = nf_next_chain(context, car);
    return !check_rules(context, car, &chain) ||
           (nf_has_room(context, car, chain.destination_lane) && !check_priority(context, car, &chain));
}

// It writes only each car's own refusal, which no other car reads.
static uint32_t sift_requests(void *argument, uint32_t begin, uint32_t end, uint32_t *kept) {
    const TrafficContext *context = argument;
    uint32_t count = 0;
    for (uint32_t i = begin; i < end; i++) {
        if (!is_refused_anyway(context, vehicle_at(context, context->requests[i].index))) kept[count++] = i;
    }
    return count;
}

// Most requests are refused, which is found in parallel. Of the rest, the cars that have stood longest come first.
void nf_junction_grant(TrafficContext *context) {
    Keyed *requests = context->requests;
    uint32_t *kept = ARENA_TAKE(context->step.arena, uint32_t, context->request_count);
    uint32_t count =
        nf_parallel_select(context->step.tasks, context->request_count, REQUESTS_A_TASK, sift_requests, context, kept);
    for (uint32_t i = 0; i < count; i++) requests[i] = requests[kept[i]];
    nf_arena_give_back(context->step.arena, kept);
    sort_requests(requests, count);
    for (uint32_t i = 0; i < count; i++) consider_request(context, vehicle_at(context, requests[i].index));
}

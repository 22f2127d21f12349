// Taking turns at narrow passages, such as doors. Start here to learn why an agent waits at one.
//
// How it works
//   1. An agent scouts its route for a gap in which two agents cannot pass, and makes a claim on it (scout.c).
//   2. Five times a second, a round decides all claims afresh, in the order of sort_key_of. A granted claim reserves
//      points along the whole of its passage, as a railway locks a route, so junctions need no rules of their own.
//   3. next_status decides each claim from the reservations made so far in the round:
//        CLAIM_REFUSED  an oncoming agent has reserved or booked the passage   (NFK_DELAY_TURN)
//        CLAIM_NEXT     the same, but the oncoming convoy's time is up         (NFK_DELAY_TURN)
//        CLAIM_QUEUED   enough agents on its own side are on their way in      (NFK_DELAY_QUEUE)
//        CLAIM_GRANTED  none of these holds, and the agent is near the mouth
//      Walker.awaited names the agent that it waits for.
//   4. A waiting agent stands beside the mouth (wait.c). It has less authority than a granted agent, which can
//      therefore push it out of the way (avoid/jostle.h).
//
// Why no agent waits for its turn for ever
//   - The first claim of a round meets no reservation, so it is never refused. A claim is refused only for one that was
//     decided before it, so the refusals of a round cannot form a cycle.
//   - Agents inside a passage are decided first, so a convoy that has entered keeps its grant until it is through. One
//     that has lost its grant there still comes before those outside, who would drive it all the way back.
//   - Neither side starves. After TURN_SECONDS a waiting claim becomes CLAIM_NEXT and books the passage. No further
//     agent then gets a grant against it, and it goes once the convoy has left.
//   - A grant that brings no progress for FORFEIT_SECONDS is decided last, so the other side can take the passage.
//
// A grant is only a right to go. An agent that then meets another inside, or cannot get through those who wait, is left
// to the resolver (resolve/resolver.c). Enemies take no turns with each other.
#include "base/prefetch.h"
#include "base/sort.h"
#include "crowd/passage/passage.h"
#include "crowd/sleep.h"

#define ROUND_SECONDS 0.2    // between rounds
#define TURN_SECONDS 25      // for which a convoy may grow while others wait, besides twice the time to walk through
#define FORFEIT_SECONDS 4    // without progress, after which a grant goes to any agent that wants it
#define MOVING_SECONDS 2     // an agent that has made progress in this time is worth waiting for
#define OPPOSITE (-0.6)      // the cosine below which two headings oppose each other
#define QUEUE_SPACING 2.9    // radii, times the square root of the place in the queue
#define ENTERING_PER_WIDTH 2 // agents that may be on their way in, for each that fits abreast
#define FRONT_RADII 3        // from a mouth, within which an agent would block those behind it if it queued
#define ALERT_RADII 12       // beyond the end of a queue, within which other agents learn of it
#define MAX_SAMPLES 192      // enough for the longest passage that scout.c claims

// The order in which claims are decided. An agent that "holds" has a grant from the round before.
typedef enum { ESCORTS, HOLDS_INSIDE, ASKS_INSIDE, HOLDS_OUTSIDE, IS_NEXT, ASKS, HAS_FORFEITED } Precedence;

typedef struct {
    const CrowdStep *step;
    uint32_t slot;
    Walker *walker;
    const Body *body;
    double left; // of its route
    Reservation samples[MAX_SAMPLES];
    uint32_t sample_count;
} Claimant;

// The slots of the agents whose reservations a claim meets, or NONE.
typedef struct {
    uint32_t oncoming, booked, ahead;
} Others;

static Precedence precedence_of(const CrowdStep *step, const Walker *walker, bool is_inside) {
    const PassageClaim *claim = &walker->claim;
    if (walker->duty.kind != DUTY_NONE) return walker->duty.kind == DUTY_MAKE_WAY ? HAS_FORFEITED : ESCORTS;
    if (walker->link_state == LINK_STATE_QUEUED) return HAS_FORFEITED; // agents that come off the link cannot back out
    if (claim->status != CLAIM_GRANTED) {
        if (is_inside && (!claim->is_door || claim->status == CLAIM_NEW)) return ASKS_INSIDE;
        return claim->status == CLAIM_NEXT ? IS_NEXT : ASKS;
    }
    double idle = min_of(walker->progress.stalled_steps * step->context.seconds, seconds_since(step, claim->since));
    if (idle > FORFEIT_SECONDS) return HAS_FORFEITED;
    return is_inside ? HOLDS_INSIDE : HOLDS_OUTSIDE;
}

// Claims are decided by precedence, then by priority, and then the nearest first or, with CLAIM_NEXT, the longest
// waiting.
static uint32_t sort_key_of(const CrowdStep *step, const Walker *walker, const Body *body) {
    const PassageClaim *claim = &walker->claim;
    double left = distance_left(walker);
    Precedence precedence = precedence_of(step, walker, left <= claim->entry + body->radius);
    double measure = left - (precedence == ASKS_INSIDE ? claim->exit : claim->entry);
    if (precedence == IS_NEXT) measure = -seconds_since(step, claim->since);
    uint32_t fine = (uint32_t)clamp(measure * 100 + (1 << 17), 0, (1 << 18) - 1);
    return (uint32_t)precedence << 29 | (uint32_t)(MAX_PRIORITY - priority_of(walker)) << 18 | fine;
}

static Reservation mouth_of(const Claimant *claimant) {
    const PassageClaim *claim = &claimant->walker->claim;
    return (Reservation){.at = metres_of3(claim->mouth), .heading = inward_of(claim), .slot = claimant->slot};
}

// Samples points a radius apart along what is left of the passage. An agent that is through gives only its own
// position.
static void sample_route(Claimant *claimant) {
    const PassageClaim *claim = &claimant->walker->claim;
    double radius = claimant->body->radius;
    double next = min_of(claimant->left, claim->entry + radius);
    double last = min_of(next, claim->exit - radius);
    Vec3 from = claimant->body->pose.position;
    const RoutePoint *point = &claimant->walker->route.point;
    for (;; point = &claimant->step->crowd->routes.points.items[point->next]) {
        Vec3 to = metres_of3(point->place);
        Vec2 way = sub(ground_of(to), ground_of(from));
        double leg = length(way);
        while (leg > 1e-4 && next >= max_of(point->left, last) && claimant->sample_count < MAX_SAMPLES) {
            Vec3 at = add3(to, scale3(sub3(from, to), min_of((next - point->left) / leg, 1)));
            claimant->samples[claimant->sample_count++] =
                (Reservation){at, scale(way, 1 / leg), .slot = claimant->slot};
            next -= radius;
        }
        if (ends_walk(point) || next < last) return;
        from = to;
    }
}

// Agents on the two sides of a door know different mouths of it, but the same middle.
static Reservation middle_of_door(const Claimant *claimant) {
    const PassageClaim *claim = &claimant->walker->claim;
    Reservation middle = mouth_of(claimant);
    middle.at = moved(middle.at, scale(middle.heading, (claim->entry - claim->exit) / 2));
    return middle;
}

static void take_samples(Claimant *claimant) {
    const PassageClaim *claim = &claimant->walker->claim;
    claimant->sample_count = 0;
    if (!claim->is_door) {
        sample_route(claimant);
    } else if (claimant->left > claim->exit - 2 * claimant->body->radius) {
        claimant->samples[claimant->sample_count++] = middle_of_door(claimant);
    }
}

static void find_reservations(const Claimant *claimant, const Reservation *at,
                              Reservation *nearest[RESERVATION_KINDS]) {
    double reach = max_of(2 * claimant->body->radius, claimant->walker->claim.gap - claimant->body->radius);
    nf_reservations_find(&claimant->step->scratch->reservations, at->at, at->heading, reach, claimant->body->height,
                         nearest);
}

// Such agents may come to the mouth along its wall from both sides, or leave it so, but they are one convoy.
static bool enter_alike(const PassageClaim *a, const PassageClaim *b) {
    return dot(inward_of(a), inward_of(b)) > -OPPOSITE &&
           distance3(metres_of3(a->mouth), metres_of3(b->mouth)) < min_of(a->gap, b->gap);
}

static bool clashes(const Claimant *claimant, const Reservation *sample, const Reservation *reservation) {
    if (!reservation || dot(sample->heading, reservation->heading) > OPPOSITE) return false;
    const PassageClaim *own = &claimant->walker->claim;
    const PassageClaim *theirs = &claimant->step->crowd->walkers.items[reservation->slot].claim;
    if (enter_alike(own, theirs)) return false;
    double radii = claimant->body->radius + claimant->step->context.entities->bodies.items[reservation->slot].radius;
    return !are_enemies(claimant->step->crowd, claimant->walker,
                        &claimant->step->crowd->walkers.items[reservation->slot]) &&
           min_of(own->gap, theirs->gap) <= 2 * PASSING_ROOM * radii;
}

static Others find_others(const Claimant *claimant) {
    Others found = {NONE, NONE, NONE};
    for (uint32_t i = 0; i < claimant->sample_count && found.oncoming == NONE; i++) {
        const Reservation *sample = &claimant->samples[i];
        Reservation *nearest[RESERVATION_KINDS];
        find_reservations(claimant, sample, nearest);
        const Reservation *granted = nearest[RESERVATION_GRANTED];
        if (clashes(claimant, sample, granted)) found.oncoming = granted->slot;
        if (found.booked == NONE && clashes(claimant, sample, nearest[RESERVATION_BOOKED]))
            found.booked = nearest[RESERVATION_BOOKED]->slot;
        if (found.ahead == NONE && granted && dot(sample->heading, granted->heading) > -OPPOSITE)
            found.ahead = granted->slot;
    }
    return found;
}

// Agents in a convoy share reservations, which keeps the grid small.
static bool reserve_samples(const Claimant *claimant, ReservationKind kind) {
    Reservations *reservations = &claimant->step->scratch->reservations;
    for (uint32_t i = 0; i < claimant->sample_count; i++) {
        Reservation reservation = claimant->samples[i];
        Reservation *nearest[RESERVATION_KINDS];
        nf_reservations_find(reservations, reservation.at, reservation.heading, 0.6 * claimant->body->radius,
                             claimant->body->height, nearest);
        bool is_shared =
            nearest[kind] && dot(nearest[kind]->heading, reservation.heading) > 0.9 &&
            claimant->step->context.entities->bodies.items[nearest[kind]->slot].radius >= claimant->body->radius;
        reservation.kind = kind;
        if (!is_shared && !nf_reservations_add(claimant->step->context.memory, reservations, reservation)) return false;
    }
    return true;
}

// Finds or adds the queue at the claim's mouth. Null without memory.
static Reservation *find_queue(const Claimant *claimant) {
    Reservations *reservations = &claimant->step->scratch->reservations;
    Reservation mouth = mouth_of(claimant);
    Reservation *nearest[RESERVATION_KINDS];
    find_reservations(claimant, &mouth, nearest);
    if (nearest[RESERVATION_QUEUE]) return nearest[RESERVATION_QUEUE];
    mouth.kind = RESERVATION_QUEUE;
    return nf_reservations_add(claimant->step->context.memory, reservations, mouth)
               ? &reservations->all.items[reservations->all.count - 1]
               : NULL;
}

static double count_abreast(const PassageClaim *claim, double radius) {
    return max_of(floor(claim->gap / (2 * PASSING_ROOM * radius)), 1);
}

static double queue_depth(const PassageClaim *claim, double radius, uint32_t place) {
    return forecourt_of(claim, radius) + QUEUE_SPACING * radius * (sqrt(place + 1.0) - 1);
}

// Whether the oncoming convoy has had its time, or has lower priority.
static bool is_overdue(const Claimant *claimant, uint32_t oncoming) {
    const Walker *walker = claimant->walker;
    const Walker *other = &claimant->step->crowd->walkers.items[oncoming];
    double walked = seconds_since(claimant->step, other->claim.turn_start) - TURN_SECONDS;
    return priority_of(walker) > priority_of(other) ||
           walked * other->speed > 2 * (walker->claim.entry - walker->claim.exit);
}

static PassageClaimStatus next_status(const Claimant *claimant, Others found, const Reservation *queue) {
    const PassageClaim *claim = &claimant->walker->claim;
    double radius = claimant->body->radius;
    double away = claimant->left - claim->entry;
    bool is_near = away <= forecourt_of(claim, radius) + 4 * radius + claimant->walker->speed;
    if (claimant->walker->duty.kind >= DUTY_RETREAT) return CLAIM_GRANTED;
    bool stays_next = claim->status == CLAIM_NEXT && is_near;
    if (found.oncoming != NONE)
        return stays_next || (is_near && is_overdue(claimant, found.oncoming)) ? CLAIM_NEXT : CLAIM_REFUSED;
    if (found.booked != NONE) return stays_next ? CLAIM_NEXT : CLAIM_REFUSED;
    if (claim->status == CLAIM_GRANTED || stays_next || away <= FRONT_RADII * radius) return CLAIM_GRANTED;
    if (knows_queue(claim) && queue->entering > ENTERING_PER_WIDTH * count_abreast(claim, radius)) return CLAIM_QUEUED;
    return is_near ? CLAIM_GRANTED : CLAIM_NEW;
}

// A waiting agent does not count as stuck while the agent that it waits for makes progress.
static void wait_for(const Claimant *claimant, uint32_t slot, Reservation *queue) {
    const CrowdStep *step = claimant->step;
    Walker *walker = claimant->walker;
    NF_ASSERT(is_waiting(&walker->claim) && queue->kind == RESERVATION_QUEUE);
    walker->claim.hold_off = (float)queue_depth(&walker->claim, claimant->body->radius, queue->waiting++);
    if (is_blocked(walker) || is_off_route(walker)) return;
    walker->progress.awaited = slot == NONE ? (nfk_agent){0} : handle_of(step->context.entities, slot);
    if (slot == NONE) return;
    borrow_priority(step, walker, priority_of(&step->crowd->walkers.items[slot]));
    const Progress *theirs = &step->crowd->walkers.items[slot].progress;
    if (theirs->jammed_steps < walker->progress.jammed_steps) walker->progress.jammed_steps = theirs->jammed_steps;
    if (theirs->stalled_steps * step->context.seconds < MOVING_SECONDS) excuse_wait(walker);
}

static bool decide_claim(Claimant *claimant) {
    const CrowdStep *step = claimant->step;
    PassageClaim *claim = &claimant->walker->claim;
    NF_ASSERT(claim->status != CLAIM_NONE);
    take_samples(claimant);
    Others found = find_others(claimant);
    Reservation *queue = find_queue(claimant);
    if (!queue) return false;
    PassageClaimStatus status = next_status(claimant, found, queue);
    if (status != claim->status) {
        bool joins = found.ahead != NONE && claim->status != CLAIM_NEXT;
        claim->since = (uint32_t)step->context.number;
        claim->turn_start = joins ? step->crowd->walkers.items[found.ahead].claim.turn_start : claim->since;
    }
    claim->status = (uint8_t)status;
    if (is_opposed(claim)) {
        wait_for(claimant, found.oncoming != NONE ? found.oncoming : found.booked, queue);
    } else if (status == CLAIM_QUEUED) {
        wait_for(claimant, found.ahead, queue);
    }
    if (status == CLAIM_GRANTED || (status == CLAIM_NEW && knows_queue(claim)))
        queue->entering += claimant->left > claim->entry;
    if (status == CLAIM_GRANTED) return reserve_samples(claimant, RESERVATION_GRANTED);
    return status != CLAIM_NEXT || reserve_samples(claimant, RESERVATION_BOOKED);
}

// Alerts the agents near a long queue, so that they join it at its end and do not press in until they stall.
static void alert_to_queue(const CrowdStep *step, const Reservation *queue) {
    const PassageClaim *claim = &step->crowd->walkers.items[queue->slot].claim;
    const Body *body = &step->context.entities->bodies.items[queue->slot];
    double abreast = count_abreast(claim, body->radius);
    if (queue->waiting <= abreast && queue->entering <= 2 * ENTERING_PER_WIDTH * abreast) return;
    double reach = queue_depth(claim, body->radius, queue->waiting) + ALERT_RADII * body->radius;
    SpatialScan scan = scan_box(step->context.spatial, box_around(ground_of(queue->at), reach));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        uint32_t slot = step->context.spatial->slots.items[sorted];
        Walker *other = &step->crowd->walkers.items[slot];
        if (!is_under_way(other) || !share_storey(body, &step->context.entities->bodies.items[slot])) continue;
        nf_crowd_alert(&other->claim);
    }
}

static uint32_t list_claims(const CrowdStep *step, uint64_t *entries) {
    uint32_t count = 0;
    FOR_EACH_WITH(slot, step->crowd, AWAKE) {
        Walker *walker = &step->crowd->walkers.items[slot];
        bool is_queued = walker->link_state == LINK_STATE_QUEUED && walker->route.ahead != NONE;
        if (walker->claim.status == CLAIM_NONE || !(is_under_way(walker) || is_queued)) continue;
        entries[count++] =
            (uint64_t)sort_key_of(step, walker, &step->context.entities->bodies.items[slot]) << 32 | slot;
    }
    return count;
}

static bool decide_claims(const CrowdStep *step, uint64_t *entries) {
    uint32_t count = list_claims(step, entries);
    if (count == 0) return true;
    Reservations *reservations = &step->scratch->reservations;
    if (!nf_reservations_clear(step->context.memory, reservations, step->crowd->walkers.count)) return false;
    const uint64_t *sorted = nf_sort_by_upper_half(entries, entries + count, count);
    Claimant claimant;
    claimant.step = step;
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 < count) {
            PREFETCH(&step->crowd->walkers.items[(uint32_t)sorted[i + 2]]);
            PREFETCH(&step->context.entities->bodies.items[(uint32_t)sorted[i + 2]]);
        }
        claimant.slot = (uint32_t)sorted[i];
        claimant.walker = &step->crowd->walkers.items[claimant.slot];
        claimant.body = &step->context.entities->bodies.items[claimant.slot];
        claimant.left = route_left(&claimant.walker->route, metres_of(claimant.walker->location.at));
        if (!decide_claim(&claimant)) return false;
    }
    for (uint32_t i = 0; i < reservations->all.count; i++) {
        if (reservations->all.items[i].kind == RESERVATION_QUEUE) alert_to_queue(step, &reservations->all.items[i]);
    }
    return true;
}

void nf_crowd_take_turns(CrowdStep *step) {
    if (step->context.number % ((uint32_t)(ROUND_SECONDS / step->context.seconds - 0.01) + 1) != 0) return;
    uint64_t *entries = ARENA_TAKE(step->context.arena, uint64_t, 2 * (uint64_t)step->crowd->walkers.count);
    step->context.out_of_memory |= !decide_claims(step, entries);
    nf_arena_give_back(step->context.arena, entries);
}

// The resolver gets agents past each other when jostling and turns cannot. Start here to learn why crowds arrive.
//
// How it works
//   1. The review (follow/review.c) gives each held-up agent an edge of the wait-for graph, to the agent in its way.
//   2. A few times a second, a round picks out the agents whose wait is not ending by itself. From each it follows the
//      graph to the head of its queue, or round a cycle. The agent there becomes the passer of an escort.
//   3. Each round plans every escort afresh, in order of rank (evacuation.h). It gives duties to the bodies in the
//      passer's way and beside it, which override their orders. They are free again once the passer has gone by.
//
// Why agents arrive
//   - An escort lasts until its passer is nearer to its goal than it has ever been on this route, by some radii. Later
//     escorts may move it back, but never undo that record. Routes are finite, and an order changes its route for a
//     queue only a few times, so it can take only so many escorts that succeed.
//   - The first escort of a round is planned as if there were no other, and none may move its agents. So it succeeds
//     if the evacuation finds a way.
//   - A jam in which nobody gets on asks for an escort at once. In one that moves, the agent that has got no nearer
//     for longest outranks every priority, once that is OVERDUE_SECONDS. No queue excuses such a wait. A wait for
//     oncoming agents is left to the turns, which bound it (passage/turns.c).
//   - Among equals the older order comes first, as in priority inheritance with backtracking (Okumura and others,
//     2019). So new orders cannot keep driving an old one back.
//
// Where they may not
//   - The evacuation backs the passer off once, and knows only the nearest bodies. In a place that is nearly full it
//     can miss a way that takes many moves. The passer then tries again later, after others have had their go, and
//     says `stuck` (follow/progress.c).
//   - Players, held agents and enemies are never moved. For those, see plan/bypass.c.
#include <string.h>

#include "crowd/follow/progress.h"
#include "crowd/resolve/evacuation.h"
#include "crowd/sleep.h"

#define JAMMED_SECONDS 3    // in which nobody in its jam has got on, before an agent asks for an escort
#define OVERDUE_SECONDS 90  // without progress, after which it does so however well others get on
#define PASSAGE_RADII 24    // of route that an escort clears where agents cannot pass each other,
#define OPEN_RADII 6        // and elsewhere
#define APART_RADII 40      // between escorts on open ground
#define PATIENCE_RADII 200  // that a passer could have walked in the time after which an escort is given up
#define PATIENCE_SECONDS 15 // besides
#define WEDGED 0.8          // the frustration at which an agent only shuffles
#define STILL_ROUNDS 6      // in which nobody moves, likewise
#define LONGEST_QUEUE 64    // agents, along which the wait-for graph is followed
#define MIN_RADIUS 0.02     // metres; a smaller agent is as good as a point
#define ESCORT_WORK 30000   // roadmap nodes that one plan may visit
#define ROUND_WORK 30000    // after which no further plan is begun in a round

#define OVERDUE_GRADE (1U << 31)

static bool is_inside_passage(const Walker *walker) {
    return walker->claim.status != CLAIM_NONE && within(distance_left(walker), walker->claim.exit, walker->claim.entry);
}

// Whether pushing will not do. Elsewhere an evacuation would only stop a crowd that flows.
static bool is_tangled(const CrowdStep *step, const Walker *walker) {
    return is_inside_passage(walker) || seconds_jammed(step, walker) >= JAMMED_SECONDS;
}

static bool is_overdue(const CrowdStep *step, const Walker *walker) {
    return has_waited(step, walker, OVERDUE_SECONDS) && !is_returning(walker);
}

// An agent with an order outranks one that only returns to its place. A follower has less rank than others of its
// priority, so that it cannot shut its leader in.
static uint32_t grade_of(const CrowdStep *step, const Walker *walker) {
    if (is_returning(walker)) return 0;
    if (is_overdue(step, walker)) return OVERDUE_GRADE + walker->progress.overdue_steps;
    return (uint32_t)(2 * (priority_of(walker) + MAX_PRIORITY) + (walker->order.leader.id ? 1 : 2));
}

static Rank rank_of(const CrowdStep *step, const Walker *walker) {
    return (Rank){grade_of(step, walker), walker->order.since};
}

static bool is_above(Rank a, Rank b) {
    return a.grade != b.grade ? a.grade > b.grade : (int32_t)(a.since - b.since) < 0;
}

// A passage is measured for the largest body that an agent may meet, and the one in its way may be smaller.
static bool has_room_to_pass(const CrowdStep *step, const Walker *walker) {
    const Body *bodies = step->context.entities->bodies.items;
    uint32_t other = slot_of(step->context.entities, walker->progress.awaited);
    double radius = bodies[walker - step->crowd->walkers.items].radius;
    return other != NONE && walker->claim.gap > 2 * PASSING_ROOM * (radius + bodies[other].radius);
}

// Inside a passage, pushing an agent only drives it ahead, past any bay into which it could have stepped.
static bool needs_escort(const CrowdStep *step, const Walker *walker) {
    const Progress *progress = &walker->progress;
    bool is_held_up =
        progress->hindrance != HINDRANCE_NONE || is_hindered(walker); // perhaps by one that it only grazes
    if (!is_held_up || is_blocked(walker) || !is_under_way(walker)) return false;
    double stalled = seconds_stalled(step, walker);
    if (walker->order.leader.id && progress->awaited.id == walker->order.leader.id) return false;
    if (walker->speed == 0 || walker->activity == NFK_ACTIVITY_PLANNING) return false;
    if (stalled < progress->escorts * progress->escorts) return false;
    if (is_overdue(step, walker) && !is_opposed(&walker->claim)) return true;
    bool is_inside = is_inside_passage(walker);
    if (is_waiting(&walker->claim) && !is_inside) return seconds_jammed(step, walker) >= 4 * JAMMED_SECONDS;
    if (is_inside && !walker->claim.is_door && progress->hindrance == HINDRANCE_OPPOSED &&
        !is_waiting(&walker->claim) && !has_room_to_pass(step, walker))
        return true;
    return seconds_jammed(step, walker) >= JAMMED_SECONDS;
}

// In a cycle there is no head, and the agent that asked is as good as any.
static uint32_t head_of_queue(const CrowdStep *step, uint32_t first) {
    uint32_t slot = first;
    for (int i = 0; i < LONGEST_QUEUE; i++) {
        const Walker *walker = &step->crowd->walkers.items[slot];
        uint32_t ahead = slot_of(step->context.entities, walker->progress.awaited);
        if (walker->progress.hindrance != HINDRANCE_QUEUE || ahead == NONE) return slot;
        const Walker *next = &step->crowd->walkers.items[ahead];
        if (!is_under_way(next) || next->speed == 0 || next->progress.escorts > walker->progress.escorts) return slot;
        slot = ahead;
    }
    return first;
}

static double stretch_of(const Walker *walker, double radius) {
    return (walker->claim.status == CLAIM_NONE ? OPEN_RADII : PASSAGE_RADII) * radius;
}

static void remove_escort(Escorts *escorts, uint32_t index) {
    NF_ASSERT(index < escorts->count);
    memmove(&escorts->items[index], &escorts->items[index + 1], (--escorts->count - index) * sizeof *escorts->items);
}

// On open ground, more escorts would only stir up a crowd. So they keep apart, and overdue agents go one at a time.
static bool must_wait_for(const CrowdStep *step, const Escort *other, uint32_t slot, Rank rank) {
    const Body *bodies = step->context.entities->bodies.items;
    const Walker *walker = &step->crowd->walkers.items[slot];
    if (is_inside_passage(walker) || (rank.grade >= OVERDUE_GRADE && other->rank.grade < OVERDUE_GRADE)) return false;
    if (!is_tangled(step, walker) && !other->evacuates) return true;
    return other->evacuates && is_near_place(bodies[slot_of(step->context.entities, other->passer)].pose.position,
                                             bodies[slot].pose.position, APART_RADII * bodies[slot].radius);
}

// A new escort goes after those of its rank, so it disturbs none of them. An overdue one never ousts another.
static void add_escort(const CrowdStep *step, uint32_t slot, Rank rank) {
    Escorts *escorts = &step->crowd->escorts;
    const Walker *walker = &step->crowd->walkers.items[slot];
    double radius = step->context.entities->bodies.items[slot].radius;
    nfk_agent passer = handle_of(step->context.entities, slot);
    uint32_t at = 0;
    for (uint32_t i = 0; i < escorts->count; i++) {
        const Escort *other = &escorts->items[i];
        if (other->passer.id == passer.id || must_wait_for(step, other, slot, rank)) return;
        if (!is_above(rank, other->rank) || (other->rank.grade >= OVERDUE_GRADE && other->idle_rounds > 0)) at = i + 1;
    }
    if (at == MAX_ESCORTS || radius < MIN_RADIUS || is_blocked(walker)) return;
    if (escorts->count < MAX_ESCORTS) escorts->count++;
    memmove(&escorts->items[at + 1], &escorts->items[at], (escorts->count - 1 - at) * sizeof *escorts->items);
    double until = min_of(walker->progress.least_left, distance_left(walker)) - stretch_of(walker, radius);
    escorts->items[at] = (Escort){passer, rank, (float)until, .best = (float)distance_left(walker)};
}

static bool has_passer(const CrowdStep *step, const Escort *escort) {
    uint32_t slot = slot_of(step->context.entities, escort->passer);
    const Walker *walker = slot == NONE ? NULL : &step->crowd->walkers.items[slot];
    return walker && walker->duty.kind >= DUTY_RETREAT && is_under_way(walker) && is_solid(step, slot) &&
           distance_left(walker) > escort->until && step->context.entities->bodies.items[slot].radius >= MIN_RADIUS;
}

// The agent that has been overdue for longest, or NONE.
static uint32_t most_overdue(const CrowdStep *step) {
    const Walker *walkers = step->crowd->walkers.items;
    uint32_t most = NONE;
    FOR_EACH_WITH(slot, step->crowd, AWAKE) {
        if (!is_overdue(step, &walkers[slot]) || !step->context.entities->bodies.items[slot].exists) continue;
        bool is_later = most == NONE || walkers[slot].progress.overdue_steps > walkers[most].progress.overdue_steps;
        if (is_later && needs_escort(step, &walkers[slot])) most = slot;
    }
    return most;
}

// Drops the escorts that have ended, begins new ones, and takes back all duties.
static void line_up(const CrowdStep *step) {
    Escorts *escorts = &step->crowd->escorts;
    for (uint32_t i = escorts->count; i-- > 0;) {
        if (!has_passer(step, &escorts->items[i])) remove_escort(escorts, i);
    }
    uint32_t overdue = most_overdue(step);
    if (overdue != NONE) add_escort(step, overdue, rank_of(step, &step->crowd->walkers.items[overdue]));
    FOR_EACH_WITH(slot, step->crowd, AWAKE) {
        Walker *walker = &step->crowd->walkers.items[slot];
        if (!step->context.entities->bodies.items[slot].exists) continue;
        if (needs_escort(step, walker)) add_escort(step, head_of_queue(step, slot), rank_of(step, walker));
        if (walker->duty.kind != DUTY_NONE) walker->duty = (Duty){0};
    }
}

static double seconds_idle(const CrowdStep *step, const Escort *escort) {
    return escort->idle_rounds * step->check_period * step->context.seconds;
}

// Bodies that press into one opening can hold each other there, while others in the escort still shuffle. So an escort
// that gains nothing for long asks for space in every other spell.
static bool is_wedged(const CrowdStep *step, const Escort *escort) {
    double idle = seconds_idle(step, escort);
    return escort->still_rounds > 0 || (idle >= PATIENCE_SECONDS && (uint32_t)(idle / JAMMED_SECONDS) % 2 == 1);
}

// Returns whether any of the agents is moving.
static bool give_duties(const Evacuation *evacuation, const Escort *escort, EvacuationResult result) {
    const CrowdStep *step = evacuation->step;
    const Body *bodies = step->context.entities->bodies.items;
    Walker *passer = &step->crowd->walkers.items[evacuation->slot];
    bool is_moving = !is_at_rest(&bodies[evacuation->slot]);
    bool is_held_back = evacuation->free_points < evacuation->route.count;
    double free_metres = (evacuation->free_points - 1.0) * way_spacing(evacuation);
    passer->duty =
        result == EVACUATION_RETREAT
            ? (Duty){evacuation->retreat_target, .kind = DUTY_RETREAT}
            : (Duty){.metres = is_held_back ? (float)(distance_left(passer) - free_metres) : 0, .kind = DUTY_PASS};
    passer->duty.is_wedged = is_wedged(step, escort);
    for (uint32_t i = 0; i < evacuation->occupants.count; i++) {
        const Occupant *occupant = &evacuation->occupants.items[i];
        Walker *walker = &step->crowd->walkers.items[occupant->slot];
        if (!occupant->has_duty) continue;
        wake(step->crowd, occupant->slot);
        walker->duty = (Duty){occupant->target, occupant->to_spot, DUTY_MAKE_WAY, passer->duty.is_wedged};
        walker->progress.awaited = escort->passer;
        if (passer->progress.escorts == 0) walker->progress.jammed_steps = 0;
        is_moving |= !is_at_rest(&bodies[occupant->slot]) && walker->avoidance.frustration < WEDGED;
    }
    if (passer->progress.escorts == 0) passer->progress.jammed_steps = 0;
    return is_moving;
}

static bool is_given_up(const CrowdStep *step, const Escort *escort, const Walker *passer, double radius) {
    return escort->still_rounds >= STILL_ROUNDS || escort->idle_rounds == UINT16_MAX ||
           (seconds_idle(step, escort) - PATIENCE_SECONDS) * passer->speed > PATIENCE_RADII * radius;
}

// Returns whether the escort goes on. One that a greater has cut across has not failed, and may begin again.
static bool plan_escort(Evacuation *evacuation, Escort *escort) {
    const CrowdStep *step = evacuation->step;
    uint32_t slot = slot_of(step->context.entities, escort->passer);
    Walker *passer = &step->crowd->walkers.items[slot];
    double radius = step->context.entities->bodies.items[slot].radius;
    double left = distance_left(passer);
    double stretch = max_of(left - escort->until + 2 * radius, OPEN_RADII * radius);
    if (passer->duty.kind != DUTY_NONE) return false;
    wake(step->crowd, slot);
    escort->idle_rounds = left < escort->best - radius ? 1 : escort->idle_rounds + 1;
    if (left < escort->best - radius) escort->best = (float)left;
    escort->evacuates |= is_tangled(step, passer) || seconds_idle(step, escort) >= PATIENCE_SECONDS;
    if (!escort->evacuates) {
        passer->duty.kind = DUTY_PASS;
        return true;
    }
    if (!nf_evacuation_survey(evacuation, slot, stretch)) return false;
    evacuation->work_limit = evacuation->roadmap.work + ESCORT_WORK;
    EvacuationResult result =
        is_given_up(step, escort, passer, radius) ? EVACUATION_FAILED : nf_evacuation_plan(evacuation, escort);
    if (result == EVACUATION_FAILED) {
        if (passer->progress.escorts < UINT8_MAX) passer->progress.escorts++;
        return false;
    }
    escort->still_rounds = give_duties(evacuation, escort, result) ? 0 : escort->still_rounds + 1;
    return true;
}

void nf_crowd_resolve(CrowdStep *step) {
    Escorts *escorts = &step->crowd->escorts;
    if (step->context.number % step->check_period != 0) return;
    line_up(step);
    if (escorts->count == 0) return;
    Evacuation *evacuation = ARENA_TAKE(step->context.arena, Evacuation, 1);
    evacuation->step = step;
    evacuation->roadmap.work = 0;
    for (uint32_t i = 0; i < escorts->count;) {
        if (evacuation->roadmap.work < ROUND_WORK && plan_escort(evacuation, &escorts->items[i])) {
            i++;
        } else {
            remove_escort(escorts, i);
        }
    }
    nf_arena_give_back(step->context.arena, evacuation);
}

uint64_t nf_crowd_resolve_scratch_bytes(uint32_t slot_count) {
    return slot_count > 0 ? arena_bytes(1, sizeof(Evacuation)) : 0;
}

void nf_escorts_serialise(Archive *archive, Escorts *escorts) {
    nf_serialise_u32(archive, &escorts->count, MAX_ESCORTS);
    for (Escort *escort = escorts->items; escort < escorts->items + escorts->count; escort++) {
        nf_serialise_u32(archive, &escort->passer.id, UINT32_MAX);
        nf_serialise_u32(archive, &escort->rank.grade, UINT32_MAX);
        nf_serialise_u32(archive, &escort->rank.since, UINT32_MAX);
        nf_serialise_float(archive, &escort->until, -2 * LONGEST_ROUTE, LONGEST_ROUTE);
        nf_serialise_float(archive, &escort->best, 0, LONGEST_ROUTE);
        nf_serialise_u16(archive, &escort->idle_rounds, UINT16_MAX);
        nf_serialise_u16(archive, &escort->still_rounds, STILL_ROUNDS);
        nf_serialise_bool(archive, &escort->evacuates);
        nf_serialise_bool(archive, &escort->retreats);
        nf_serialise_point3(archive, &escort->retreat);
    }
}

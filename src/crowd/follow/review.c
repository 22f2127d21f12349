// The review of each agent among its neighbours. It changes only that agent's walker. Of other walkers it reads only
// their orders, activities and what makes them unyielding, which no review changes, and takes the rest from their
// avoidance inputs.
#include "crowd/flow/outlook.h"
#include "crowd/follow/progress.h"
#include "crowd/follow/rest.h"
#include "crowd/follow/visit.h"
#include "crowd/plan/plan.h"

#define HELD_UP \
    0.15 // the frustration from which an agent looks for who is in its way, in a passage or near a goal that is taken
#define IN_WAY_RADII 1.5     // of gap, within which a body ahead is in the way
#define JAM_RADII 4          // of gap, within which two agents are in one jam
#define QUEUEING 0.3         // the cosine above which an agent ahead is only a queue
#define BYPASS_SECONDS 1.5   // without progress, before the first try for a way round a blocker
#define FARTHEST_SETTLING 64 // radii from a goal that is taken, within which the packing round it is measured
#define QUEUED_SECONDS 4     // without progress behind an agent that has settled, after which an agent settles too

typedef struct {
    uint32_t in_way, blocker; // slots, or NONE
    uint16_t jammed_steps;    // the least of the agent and its walking neighbours ahead
} Neighbours;

static Neighbours look_around(const CrowdStep *step, uint32_t slot, Vec2 direction) {
    const SpatialIndex *spatial = step->context.spatial;
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    Neighbours found = {NONE, NONE, input_jammed_steps(own)};
    double least_gap = IN_WAY_RADII * own->radius + 0.1;
    double least_firm_gap = least_gap;
    SpatialScan scan = scan_bodies(spatial, metres_of((Point){own->x, own->z}), (JAM_RADII + 1) * own->radius);
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        Vec2 way = metres_of(offset((Point){own->x, own->z}, sorted_point(spatial, sorted)));
        if (dot(way, direction) <= 0) continue;
        const AvoidanceInput *other = &step->scratch->avoidance.inputs[sorted];
        double gap = length(way) - own->radius - other->radius;
        if (!can_touch(own, other) || gap > JAM_RADII * own->radius) continue;
        if (input_has_order(other) && other->speed > 0 && input_jammed_steps(other) < found.jammed_steps)
            found.jammed_steps = input_jammed_steps(other);
        bool may_stand_firm = other->speed == 0 || (other->authority ^ own->authority) & TEAM_MASK;
        if (may_stand_firm && gap < least_firm_gap &&
            stands_firm(step, spatial->slots.items[sorted], &step->crowd->walkers.items[slot])) {
            least_firm_gap = gap;
            found.blocker = spatial->slots.items[sorted];
        }
        if (gap < least_gap && fabs(cross(direction, way)) < own->radius + other->radius) {
            least_gap = gap;
            found.in_way = spatial->slots.items[sorted];
        }
    }
    return found;
}

// Asks for a bypass less and less often. There is no way round a blocker that stands at the goal.
static void note_blocker(const CrowdStep *step, uint32_t slot, uint32_t blocker, bool is_known) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const Body *bodies = step->context.entities->bodies.items;
    Progress *progress = &walker->progress;
    progress->hindrance = HINDRANCE_BLOCKED;
    progress->awaited = handle_of(step->context.entities, blocker);
    bool is_by_goal = distance_left(walker) < 2 * (bodies[slot].radius + bodies[blocker].radius);
    if (seconds_stalled(step, walker) < BYPASS_SECONDS * (1 + progress->bypasses * progress->bypasses) || is_by_goal)
        return;
    if (!is_known && !is_hindered(walker) && walker->activity != NFK_ACTIVITY_STUCK) return;
    if (walker->planning.need != NEED_NOTHING || progress->bypasses == UINT8_MAX) return;
    walker->planning.need = NEED_BYPASS;
    progress->bypasses++;
}

static Hindrance hindrance_by(const AvoidanceInput *other, Vec2 direction) {
    Vec2 wish = {other->preferred_x, other->preferred_z};
    bool goes_along = role_of(other) >= ROLE_WALKS && dot(wish, direction) > QUEUEING * length(wish);
    return goes_along ? HINDRANCE_QUEUE : HINDRANCE_OPPOSED;
}

// Finds the agent's edge of the wait-for graph. Returns the slot of the agent that is in its way, or NONE.
static uint32_t find_awaited(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    Progress *progress = &walker->progress;
    bool has_stalled = seconds_stalled(step, walker) >= 1;
    progress->hindrance = HINDRANCE_NONE;
    bool is_watchful = walker->claim.status != CLAIM_NONE || progress->may_settle;
    if (!has_stalled && walker->avoidance.frustration < (is_watchful ? HELD_UP : HINDERED)) return NONE;
    Vec2 direction = unit_or(metres_of(offset(walker->location.at, walker->route.point.place.at)), (Vec2){0});
    Neighbours near = look_around(step, slot, direction);
    progress->jammed_steps = near.jammed_steps;
    uint32_t known =
        has_stalled ? nf_crowd_blocker_ahead(step, walker, &step->context.entities->bodies.items[slot]) : NONE;
    if (has_stalled && (known != NONE || near.blocker != NONE)) {
        note_blocker(step, slot, known != NONE ? known : near.blocker, known != NONE);
    } else if (near.in_way != NONE) {
        const AvoidanceInput *other = avoidance_input_of(step, near.in_way);
        progress->hindrance = (uint8_t)hindrance_by(other, direction);
        if (input_has_order(other) && input_priority(other) < MAX_PRIORITY)
            borrow_priority(step, walker, input_priority(other));
        if (!is_waiting(&walker->claim)) progress->awaited = handle_of(step->context.entities, near.in_way);
    }
    return near.in_way;
}

// Whether the bodies that are nearer to the goal would reach out to this one even if they were closely packed.
static bool is_at_rim(const CrowdStep *step, const AvoidanceInput *own, Point goal) {
    double away = to_metres(units_between(goal, (Point){own->x, own->z}));
    double squared_radii = 0;
    if (away > FARTHEST_SETTLING * own->radius) return false;
    SpatialScan scan = scan_box(step->context.spatial, box_around(metres_of(goal), away));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        const AvoidanceInput *other = &step->scratch->avoidance.inputs[sorted];
        Vec2 from_goal = metres_of(offset(goal, (Point){other->x, other->z}));
        if (dot(from_goal, from_goal) < away * away && can_touch(own, other))
            squared_radii += other->radius * other->radius;
    }
    return away <= 1.6 * own->radius + 1.4 * sqrt(squared_radii);
}

// A leader that is only being jostled is not going anywhere.
static bool is_staying(const CrowdStep *step, uint32_t slot) {
    const AvoidanceInput *input = avoidance_input_of(step, slot);
    return is_at_rest(&step->context.entities->bodies.items[slot]) ||
           (input_is_displaced(input) && !input_has_order(input));
}

// An agent settles at the rim of those round a goal that is taken. Where walls keep them from packing into a disc, it
// settles once it has queued in vain behind another that was sent there.
static void consider_settling(const CrowdStep *step, uint32_t slot, uint32_t in_way) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    bool has_leader = walker->order.leader.id && walker->rest.status != REST_RETURNING;
    uint32_t leader = has_leader ? slot_of(step->context.entities, walker->order.leader) : NONE;
    bool may_end = !walker->order.passes && !walker->event && walker->activity != NFK_ACTIVITY_PLANNING &&
                   (leader == NONE || is_staying(step, leader));
    bool is_last_leg = walker->route.point.next == NONE && distance_left(walker) < FARTHEST_SETTLING * own->radius;
    bool is_behind_settler = in_way != NONE && walker->rest.status != REST_RETURNING &&
                             !input_has_order(avoidance_input_of(step, in_way)) &&
                             step->crowd->walkers.items[in_way].activity != NFK_ACTIVITY_IDLE &&
                             have_same_goal(walker, &step->crowd->walkers.items[in_way]);
    Point3 goal = is_last_leg ? walker->route.point.place : walker->order.goal;
    walker->progress.may_settle =
        may_end && (is_last_leg || is_behind_settler) && (leader != NONE || nf_rest_is_taken(step, slot, goal));
    if (!walker->progress.may_settle || (in_way == NONE && !is_hindered(walker))) return;
    bool has_queued = is_behind_settler && seconds_stalled(step, walker) >= QUEUED_SECONDS;
    if (has_queued ||
        (is_last_leg && is_at_rim(step, own, goal.at) && nf_crowd_sees_way(step, walker, 2 * NFK_MAX_COORDINATE)))
        set_pending_event(walker, NFK_EVENT_ARRIVED, NFK_CAUSE_CROWD);
}

static void review(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    if (is_under_way(walker)) nf_crowd_check_way(step, walker, &step->context.entities->bodies.items[slot]);
    if (is_off_route(walker) || is_fixed(walker) || is_ghost(own)) {
        walker->flow.lane = (Heading){0};
        if (is_ghost(own) || is_fixed(walker)) walker->progress.hindrance = HINDRANCE_NONE;
    } else if (is_under_way(walker)) {
        consider_settling(step, slot, find_awaited(step, slot));
        nf_crowd_look_ahead(step, slot);
    } else if (walker->route.ahead == NONE) {
        nf_rest_review(step, slot);
    }
}

// A sleeper that has made up its mind has a new input.
static void review_any(const CrowdStep *step, uint32_t slot) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    RestPlace before = walker->rest;
    review(step, slot);
    if (walker->rest.status != before.status || walker->rest.tries != before.tries) wake(step->crowd, slot);
}

typedef struct {
    const CrowdStep *step;
    uint32_t *slots;
} Reviews;

static void review_share(void *data, uint32_t begin, uint32_t end) {
    const Reviews *reviews = data;
    for (uint32_t i = begin; i < end; i++) {
        fetch_agents(reviews->step, reviews->slots, i, 1, end);
        if (i + 2 < end) prefetch_agent(reviews->step, reviews->slots[i + 2]);
        if (i + 1 < end)
            prefetch_surroundings(reviews->step, &reviews->step->crowd->walkers.items[reviews->slots[i + 1]]);
        review_any(reviews->step, reviews->slots[i]);
    }
}

// Those who are awake come in sorted order, in which neighbours share much of what they read.
void nf_crowd_review(CrowdStep *step) {
    Reviews reviews = {step, ARENA_TAKE(step->context.arena, uint32_t, step->crowd->walkers.count + 1)};
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->awake.count; i++) {
        reviews.slots[count] = step->awake.sorted_slots[i];
        count += step->awake.is_due[step->awake.sorted[i]];
    }
    FOR_EACH_WITH(slot, step->crowd, WATCHFUL) {
        if (has_turn(&step->context, slot, step->check_period)) reviews.slots[count++] = slot;
    }
    nf_parallel_for(step->context.tasks, count, AGENTS_A_TASK / 4, review_share, &reviews);
    nf_arena_give_back(step->context.arena, reviews.slots);
}

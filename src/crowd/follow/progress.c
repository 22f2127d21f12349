#include "crowd/follow/progress.h"

#define AT_GOAL 0.03     // metres
#define NEAR_PLACE 0.2   // metres from its rest place that are near enough for an agent that is hindered
#define FAILED_ESCORTS 5 // after which an agent is stuck, however well others get on round it

static bool has_arrived(const CrowdStep *step, const Walker *walker, const Body *body, const Aim *aim) {
    double near = walker->rest.status == REST_RETURNING ? NEAR_PLACE : NEAR_GOAL;
    if (aim->room > (is_hindered(walker) || seconds_stalled(step, walker) > 1 ? near : AT_GOAL)) return false;
    if (walker->planning.drift > 0 || needs_path(walker) || (aim->leader && !is_at_rest(aim->leader))) return false;
    return distance(ground_of(body->pose.position), metres_of(walker->location.at)) <= snap_reach(body->radius) &&
           (walker->planning.snap > 0 || nf_crowd_sees_way(step, walker, 2 * NFK_MAX_COORDINATE));
}

// Time in which others hold an agent up does not count against the host that moves it.
static bool excuses_host(const Walker *walker) {
    bool is_held_up = is_hindered(walker) || is_waiting(&walker->claim) || walker->duty.kind != DUTY_NONE;
    return walker->mover == NFK_MOVER_HOST && is_held_up && !is_blocked(walker);
}

// An agent that keeps moving without getting nearer, as on a way round a blocker, is not stuck yet.
static uint8_t cause_of_being_stuck(const CrowdStep *step, const Walker *walker) {
    if (seconds_stalled(step, walker) < STUCK_SECONDS) return NFK_CAUSE_NONE;
    bool is_confined = walker->progress.confined_steps * step->context.seconds >= STUCK_SECONDS;
    if (is_blocked(walker) && is_confined) return NFK_CAUSE_BLOCKED;
    if (walker->mover == NFK_MOVER_HOST && is_confined) return NFK_CAUSE_HOST;
    bool knows_no_way = seconds_jammed(step, walker) >= HOPELESS_SECONDS || walker->progress.escorts > FAILED_ESCORTS;
    return knows_no_way ? NFK_CAUSE_CROWD : NFK_CAUSE_NONE;
}

static void count_stride(const Walker *walker, uint16_t *steps) {
    uint32_t sum = *steps + stride_steps(walker);
    *steps = (uint16_t)(sum < UINT16_MAX ? sum : UINT16_MAX);
}

static void stall(const CrowdStep *step, Walker *walker, const Body *body) {
    Progress *progress = &walker->progress;
    Vec2 from_centre = metres_of(offset(progress->stall_centre, walker->location.at));
    double confined_radius = CONFINED_RADII * body->radius + MIN_PROGRESS;
    count_stride(walker, &progress->jammed_steps);
    count_stride(walker, &progress->overdue_steps);
    if (progress->stalled_steps == 0 || dot(from_centre, from_centre) > confined_radius * confined_radius) {
        progress->stall_centre = walker->location.at;
        progress->confined_steps = 0;
        if (walker->avoidance.frustration < FREE && progress->escorts == 0) progress->jammed_steps = 0;
    }
    progress->stalled_steps = (uint32_t)min_of(progress->stalled_steps + stride_steps(walker), LONG_STALL);
    count_stride(walker, &progress->confined_steps);
    if (excuses_host(walker)) progress->confined_steps = 0;
    uint8_t cause = cause_of_being_stuck(step, walker);
    if (cause == NFK_CAUSE_NONE || walker->activity == NFK_ACTIVITY_STUCK) return;
    if (is_returning(walker)) { // that is no order, so the agent just gives up for now
        set_pending_event(walker, NFK_EVENT_ARRIVED, NFK_CAUSE_CROWD);
    } else {
        set_pending_event(walker, NFK_EVENT_STUCK, cause);
        walker->activity = NFK_ACTIVITY_STUCK;
    }
}

static bool makes_progress(const Walker *walker, const Body *body, const Aim *aim) {
    bool keeps_up =
        aim->leader && (aim->room < NEAR_GOAL || (!is_at_rest(body) && !is_hindered(walker) && !is_blocked(walker)));
    return keeps_up ||
           aim->left <= walker->progress.least_left - clamp(ordered_speed(walker), LEAST_PROGRESS, MIN_PROGRESS);
}

void nf_crowd_check_progress(const CrowdStep *step, uint32_t slot, const Aim *aim) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const Body *body = &step->context.entities->bodies.items[slot];
    NF_ASSERT(is_under_way(walker));
    if (walker->activity == NFK_ACTIVITY_PLANNING || walker->event) return;
    if (!is_off_route(walker) && has_arrived(step, walker, body, aim)) {
        set_pending_event(walker, NFK_EVENT_ARRIVED, NFK_CAUSE_NONE);
    } else if (makes_progress(walker, body, aim)) {
        note_progress(walker, aim->left);
        if (aim->room < NEAR_GOAL) walker->order.since = (uint32_t)step->context.number;
        if (walker->activity == NFK_ACTIVITY_STUCK) walker->activity = NFK_ACTIVITY_WALKING;
    } else {
        stall(step, walker, body);
    }
}

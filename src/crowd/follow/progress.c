// Decides whether an agent has arrived or is stuck.
#include "crowd/follow/follow.h"
#include "crowd/plan/plan.h"

#define AT_GOAL 0.03         // metres
#define NEAR_GOAL 0.45       // metres: near enough for an agent that is hindered
#define FARTHEST_SETTLING 64 // radii from a crowded goal, within which an agent may count as arrived
#define STUCK_SECONDS 5      // without progress, when a blocker or the host is the cause
#define JAMMED_SECONDS 20    // the same, among agents that can give way
#define LOST_SECONDS 60      // the same, however far the crowd has carried it
#define FLOW_RADII 8         // within which a moving neighbour shows that a jam is clearing
#define BYPASS_SECONDS 1.5   // without progress, before the first try for a way round a blocker
#define CONFINED_RADII 4     // an agent that stays within this distance is getting nowhere
#define BLOCKING_RADII 1     // of gap, within which a firm body ahead is a blocker
#define RETURN_PATIENCE 3    // seconds without progress, after which a return is given up
#define MIN_PROGRESS 0.25    // metres nearer that count as progress, or a second's walk if that is less

// The other bodies within some distance of a goal.
typedef struct {
    double squared_radii;
    bool is_taken; // one of them is at rest on the goal
} Cluster;

static Cluster cluster_within(const CrowdStep *step, const Body *body, Point goal, double metres) {
    Cluster cluster = {0};
    SpatialScan scan = scan_box(step->context.spatial, box_around(metres_of(goal), metres));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        double away = to_metres(units_between(goal, sorted_point(step->context.spatial, sorted)));
        if (away >= metres) continue;
        const Body *other = &step->context.entities->bodies.items[step->context.spatial->slots.items[sorted]];
        if (other == body || !share_storey(body, other) || other->dead) continue;
        cluster.squared_radii += other->radius * other->radius;
        cluster.is_taken |= away < body->radius + other->radius && is_at_rest(other);
    }
    return cluster;
}

// Whether the goal is taken, and the bodies nearer to it would reach out to this one even if closely packed.
static bool is_crowded_out(const CrowdStep *step, const Body *body, Point goal) {
    double away = distance(metres_of(goal), ground_of(body->pose.position));
    return cluster_within(step, body, goal, min_of(away, body->radius + step->context.spatial->largest_radius))
               .is_taken &&
           away <= 1.6 * body->radius + 1.4 * sqrt(cluster_within(step, body, goal, away).squared_radii);
}

static bool has_arrived(const CrowdStep *step, const Walker *walker, const Body *body, const Aim *aim) {
    bool hindered = walker->avoidance.frustration > HINDERED;
    bool may_settle = hindered && !walker->order.passes && walker->route.point.next == NONE &&
                      aim->room < FARTHEST_SETTLING * body->radius;
    bool is_close =
        aim->room <= (hindered || walker->progress.stalled_steps * step->context.seconds > 1 ? NEAR_GOAL : AT_GOAL);
    if ((!is_close && !may_settle) || (aim->leader && !is_at_rest(aim->leader))) return false;
    if (distance(ground_of(body->pose.position), metres_of(walker->location.at)) > snap_reach(body->radius))
        return false;
    return (is_close || is_crowded_out(step, body, walker->route.point.place.at)) &&
           nf_crowd_sees_way(step, walker, 2 * NFK_MAX_COORDINATE);
}

static bool makes_progress(const Walker *walker, const Aim *aim) {
    return aim->left <= walker->progress.least_left - min_of(MIN_PROGRESS, walker->speed);
}

// The slot of the nearest firm body that is close in front of the agent, or NONE.
static uint32_t find_blocker(const CrowdStep *step, const Body *body, Vec2 direction) {
    Vec2 here = ground_of(body->pose.position);
    double least_gap = BLOCKING_RADII * body->radius + 0.1;
    uint32_t blocker = NONE;
    SpatialScan scan = scan_box(step->context.spatial,
                                box_around(here, least_gap + body->radius + step->context.spatial->largest_radius));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        uint32_t slot = step->context.spatial->slots.items[sorted];
        const Body *other = &step->context.entities->bodies.items[slot];
        Vec2 way = sub(ground_of(other->pose.position), here);
        double gap = length(way) - body->radius - other->radius;
        if (gap >= least_gap || dot(way, direction) <= 0 || !stands_firm(step, slot) || !share_storey(body, other))
            continue;
        least_gap = gap;
        blocker = slot;
    }
    return blocker;
}

// Whether a neighbour moves at half the agent's top speed, which suggests that the agent's own chance will come.
static bool is_flowing_near(const CrowdStep *step, const Body *body, double speed) {
    SpatialScan scan =
        scan_box(step->context.spatial, box_around(ground_of(body->pose.position), FLOW_RADII * body->radius));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        const Body *other = &step->context.entities->bodies.items[step->context.spatial->slots.items[sorted]];
        if (other != body && dot(widen(other->velocity), other->pose.facing) > speed / 2 && share_storey(body, other))
            return true;
    }
    return false;
}

// An agent that a crowd carries about, or that is going round something, is not stuck yet.
static uint8_t cause_of_being_stuck(const CrowdStep *step, const Walker *walker) {
    double stalled = walker->progress.stalled_steps * step->context.seconds;
    double confined = walker->progress.confined_steps * step->context.seconds;
    if (stalled < STUCK_SECONDS) return NFK_CAUSE_NONE;
    if (walker->progress.is_blocked && confined >= STUCK_SECONDS) return NFK_CAUSE_BLOCKED;
    bool is_free = walker->avoidance.frustration < HINDERED && !is_waiting(&walker->claim) &&
                   walker->avoidance.shove_authority == 0;
    if (walker->mover == NFK_MOVER_HOST && is_free && confined >= STUCK_SECONDS) return NFK_CAUSE_HOST;
    return confined >= JAMMED_SECONDS || stalled >= LOST_SECONDS ? NFK_CAUSE_CROWD : NFK_CAUSE_NONE;
}

// Finds the agent's blocker, if any, and asks for a bypass less and less often. There is no way round a blocker that
// stands at the goal.
static void look_for_cause(const CrowdStep *step, Walker *walker, const Body *body, const Aim *aim) {
    bool is_long_confined = walker->progress.confined_steps * step->context.seconds > 0.75 * JAMMED_SECONDS;
    if (is_long_confined && is_flowing_near(step, body, walker->speed)) walker->progress.confined_steps /= 2;
    uint32_t known = nf_crowd_blocker_ahead(step, walker, body);
    uint32_t blocker = known != NONE ? known : find_blocker(step, body, aim->direction);
    walker->progress.is_blocked = blocker != NONE;
    if (!walker->progress.is_blocked) return;
    walker->progress.awaited = handle_of(step->context.entities, blocker);
    double due = BYPASS_SECONDS * (1 + walker->progress.bypasses * walker->progress.bypasses);
    bool is_by_goal = aim->left < 2 * (body->radius + step->context.entities->bodies.items[blocker].radius);
    if (walker->progress.stalled_steps * step->context.seconds < due || is_by_goal) return;
    if (known == NONE && walker->avoidance.frustration < HINDERED && walker->activity != NFK_ACTIVITY_STUCK) return;
    if (walker->planning.need != NEED_NOTHING || walker->progress.bypasses == UINT8_MAX) return;
    walker->planning.need = NEED_BYPASS;
    walker->progress.bypasses++;
}

static void stall(const CrowdStep *step, uint32_t slot, Walker *walker, const Aim *aim) {
    const Body *body = &step->context.entities->bodies.items[slot];
    Vec2 from_centre = metres_of(offset(walker->progress.stall_centre, walker->location.at));
    double confined_radius = CONFINED_RADII * body->radius + MIN_PROGRESS;
    if (walker->progress.stalled_steps++ == 0 || dot(from_centre, from_centre) > confined_radius * confined_radius) {
        walker->progress.stall_centre = walker->location.at;
        walker->progress.confined_steps = 0;
    }
    walker->progress.confined_steps++;
    if (walker->progress.stalled_steps * step->context.seconds < 1) return;
    if (is_due_to_check(step, slot)) look_for_cause(step, walker, body, aim);
    uint8_t cause = cause_of_being_stuck(step, walker);
    if (cause == NFK_CAUSE_NONE || walker->activity == NFK_ACTIVITY_STUCK) return;
    set_pending_event(walker, NFK_EVENT_STUCK, cause);
    walker->activity = NFK_ACTIVITY_STUCK;
}

static void watch_for_stalling(const CrowdStep *step, uint32_t slot, Walker *walker, const Aim *aim) {
    const Body *body = &step->context.entities->bodies.items[slot];
    bool keeps_up =
        aim->leader && (aim->room < NEAR_GOAL || (!is_at_rest(body) && walker->avoidance.frustration < HINDERED));
    if (keeps_up || makes_progress(walker, aim)) {
        note_progress(walker, aim->left);
        walker->activity = NFK_ACTIVITY_WALKING;
    } else {
        stall(step, slot, walker, aim);
    }
}

// A returning agent has no order, so it gives up early, and its arrival is not passed on to the game.
static void check_return(const CrowdStep *step, Walker *walker, const Aim *aim) {
    NF_ASSERT(is_returning(walker));
    walker->progress.stalled_steps++;
    if (makes_progress(walker, aim)) note_progress(walker, aim->left);
    if (aim->left <= AT_GOAL || walker->progress.stalled_steps * step->context.seconds > RETURN_PATIENCE)
        set_pending_event(walker, NFK_EVENT_ARRIVED, NFK_CAUSE_NONE);
}

void nf_crowd_check_progress(const CrowdStep *step, uint32_t slot, const Aim *aim) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const Body *body = &step->context.entities->bodies.items[slot];
    NF_ASSERT(is_under_way(walker));
    if (walker->activity == NFK_ACTIVITY_PLANNING || walker->event) return;
    if (is_returning(walker)) {
        check_return(step, walker, aim);
    } else if (has_arrived(step, walker, body, aim)) {
        set_pending_event(walker, NFK_EVENT_ARRIVED, aim->room > NEAR_GOAL ? NFK_CAUSE_CROWD : NFK_CAUSE_NONE);
    } else {
        watch_for_stalling(step, slot, walker, aim);
    }
}

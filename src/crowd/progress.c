// Who has arrived, and who is stuck.
#include "crowd/crowd.h"

#define AT_GOAL 0.03         // metres
#define NEAR_GOAL 0.45       // metres: near enough for one who is hindered
#define HINDERED 0.4         // frustration
#define FARTHEST_SETTLING 64 // radii from the goal
#define STUCK_SECONDS 5
#define HEADWAY 0.25 // metres nearer that count as progress, or a second's walk if that is less

static bool is_at_rest(const Body *body) {
    return dot(body->velocity, body->velocity) < 0.01;
}

// Whether someone stands on the goal, and those nearer to it than this body would, closely packed, reach out to it.
static bool is_crowded_out(const CrowdStep *step, const Body *body, Vec2 goal) {
    double away = distance(goal, ground_of(body->pose.position));
    double squared_radii = 0;
    bool taken = false;
    NearbyScan scan = scan_nearby(step->nearby, box_around(goal, away));
    for (uint32_t rank = next_rank(&scan); rank != NONE; rank = next_rank(&scan)) {
        const Body *other = &step->bodies->slots.items[step->nearby->slots.items[rank]];
        double others_away = distance(goal, ground_of(other->pose.position));
        if (others_away >= away || !share_storey(body, other) || other->dead) continue;
        squared_radii += other->radius * other->radius;
        taken |= others_away < body->radius + other->radius && is_at_rest(other);
    }
    return taken && away <= 1.6 * body->radius + 1.4 * sqrt(squared_radii);
}

static bool has_arrived(const CrowdStep *step, const Walker *walker, const Body *body, const Aim *aim) {
    if (distance(ground_of(body->pose.position), metres_of(walker->spot.at)) > snap_reach(body->radius)) return false;
    bool hindered = walker->frustration > HINDERED;
    bool may_settle = hindered && !walker->errand.passes && walker->route.point.next == NONE &&
                      aim->room < FARTHEST_SETTLING * body->radius;
    bool is_close = aim->room <= (hindered || walker->stalled_steps * step->seconds > 1 ? NEAR_GOAL : AT_GOAL);
    if ((!is_close && !may_settle) || (aim->leader && !is_at_rest(aim->leader))) return false;
    return (is_close || is_crowded_out(step, body, metres_of(walker->route.point.place.at))) &&
           nf_crowd_sees_way(step, walker, 2 * NFK_MAX_COORDINATE);
}

static void watch_for_stalling(const CrowdStep *step, Walker *walker, const Body *body, const Aim *aim) {
    bool keeps_up = aim->leader && (aim->room < NEAR_GOAL || (!is_at_rest(body) && walker->frustration < HINDERED));
    if (keeps_up || aim->left <= walker->least_left - lesser(HEADWAY, walker->gait.speed)) {
        walker->least_left = aim->left;
        walker->stalled_steps = 0;
        walker->activity = NFK_ACTIVITY_WALKING;
    } else if (++walker->stalled_steps * step->seconds >= STUCK_SECONDS && walker->activity != NFK_ACTIVITY_STUCK) {
        bool by_host = walker->gait.mover == NFK_MOVER_HOST && walker->frustration < HINDERED;
        announce(walker, NFK_EVENT_STUCK, by_host ? NFK_CAUSE_HOST : NFK_CAUSE_CROWD);
        walker->activity = NFK_ACTIVITY_STUCK;
    }
}

void nf_crowd_judge(const CrowdStep *step, Walker *walker, const Body *body, const Aim *aim) {
    if (walker->activity == NFK_ACTIVITY_PLANNING || walker->news) return;
    if (has_arrived(step, walker, body, aim)) {
        announce(walker, NFK_EVENT_ARRIVED, aim->room > NEAR_GOAL ? NFK_CAUSE_CROWD : NFK_CAUSE_NONE);
    } else {
        watch_for_stalling(step, walker, body, aim);
    }
}

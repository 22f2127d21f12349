// After everyone has moved: who has arrived, and who is stuck.
#include "base/tasks.h"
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

// Whether someone is on the goal, and those nearer to it than this walker would, closely packed, reach out to it.
static bool is_crowded_out(const CrowdStep *step, uint32_t rank, Vec2 goal) {
    const Fields *fields = &step->scratch->fields;
    double radius = fields->radius[rank];
    double away = distance(goal, metres_of(point_at_rank(step->nearby, rank)));
    double squared_radii = 0;
    bool taken = false;
    NearbyScan scan = scan_nearby(step->nearby, box_around(goal, away));
    for (uint32_t other = next_rank(&scan); other != NONE; other = next_rank(&scan)) {
        double others_away = distance(goal, metres_of(point_at_rank(step->nearby, other)));
        if (others_away >= away || !share_storey(fields, rank, other)) continue;
        squared_radii += fields->radius[other] * fields->radius[other];
        taken |= others_away < radius + fields->radius[other] && fields->standing[other] > MOST_PRIORITY;
    }
    return taken && away <= 1.6 * radius + 1.4 * sqrt(squared_radii);
}

static bool has_arrived(const CrowdStep *step, uint32_t rank, const Walker *walker, double room) {
    uint32_t slot = step->nearby->slots.items[rank];
    const Waypoint *ahead = &step->crowd->routes.points.items[walker->route.ahead];
    bool hindered = walker->frustration > HINDERED;
    bool may_settle =
        hindered && ahead->next == NONE && room < FARTHEST_SETTLING * step->bodies->slots.items[slot].radius;
    bool is_close = room <= (hindered || walker->stalled_steps * step->seconds > 1 ? NEAR_GOAL : AT_GOAL);
    if (!is_close && !may_settle) return false;
    uint32_t leader = slot_of(step->bodies, walker->leader);
    if (leader != NONE && !is_at_rest(&step->bodies->slots.items[leader])) return false;
    return (is_close || is_crowded_out(step, rank, metres_of(ahead->place.at))) &&
           nf_crowd_sees_way(step, walker, 2 * NFK_MAX_COORDINATE);
}

static void watch_for_stalling(const CrowdStep *step, Walker *walker, const Body *body, double room) {
    double left = route_left(&step->crowd->routes, walker->route, metres_of(walker->spot.at));
    bool keeps_up = walker->leader.id && (room < NEAR_GOAL || (!is_at_rest(body) && walker->frustration < HINDERED));
    if (keeps_up || left <= walker->least_left - lesser(HEADWAY, walker->gait.speed)) {
        walker->least_left = left;
        walker->stalled_steps = 0;
        walker->activity = NFK_ACTIVITY_WALKING;
    } else if (++walker->stalled_steps * step->seconds >= STUCK_SECONDS && walker->activity != NFK_ACTIVITY_STUCK) {
        bool by_host = walker->gait.mover == NFK_MOVER_HOST && walker->frustration < HINDERED;
        announce(walker, NFK_EVENT_STUCK, by_host ? NFK_CAUSE_HOST : NFK_CAUSE_CROWD);
        walker->activity = NFK_ACTIVITY_STUCK;
    }
}

static void judge(const CrowdStep *step, uint32_t rank) {
    uint32_t slot = step->nearby->slots.items[rank];
    Walker *walker = &step->crowd->walkers.items[slot];
    if (!is_under_way(walker) || walker->activity == NFK_ACTIVITY_PLANNING || walker->news) return;
    double room = nf_crowd_room_left(step, slot);
    if (has_arrived(step, rank, walker, room)) {
        announce(walker, NFK_EVENT_ARRIVED, room > NEAR_GOAL ? NFK_CAUSE_CROWD : NFK_CAUSE_NONE);
    } else {
        watch_for_stalling(step, walker, &step->bodies->slots.items[slot], room);
    }
}

static void judge_ranks(void *step, uint32_t begin, uint32_t end) {
    for (uint32_t rank = begin; rank < end; rank++) {
        if (rank + 4 < end) prefetch_rank(step, rank + 4);
        judge(step, rank);
    }
}

void nf_crowd_judge(CrowdStep *step) {
    nf_parallel_for(step->tasks, step->nearby->count, RANKS_A_TASK, judge_ranks, step);
}

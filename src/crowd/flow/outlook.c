#include <stddef.h>
#include <string.h>

#include "crowd/flow/front.h"
#include "crowd/flow/lane.h"
#include "crowd/flow/side.h"
#include "crowd/kernels.h"

#define RANGE_RADII 18    // that an agent looks ahead, besides a second's walk
#define PAST_RADII 10     // that it looks beyond its next corner
#define NEAR_GOAL_RADII 4 // within which it just heads for its goal
#define OPEN_CHECKS 3     // from one look to the next; in a street an agent glances at those between
#define CONTEST 14        // checks, or hops back through a queue, for which word of a contested jam lasts
#define CONTESTING 3      // agents in sight that go another way, from which a jam can be contested
#define STALLING 0.05     // the share of its momentum that an agent loses with each check while it stands
#define RIGHT_OF_WAY 15   // metres of momentum that an agent has at least, on its own side of a street
#define FADING 0.15       // metres of momentum that an agent loses for each that it walks freely

static double range_of(const Walker *walker, double radius, double ahead) {
    double walk = ahead + (walker->route.point.link.id ? walker->route.point.to_link : walker->route.point.left);
    return min_of(min_of(ahead + PAST_RADII * radius, RANGE_RADII * radius + walker->speed), walk);
}

// A stream shares its momentum backwards, so that it keeps the upper hand for as long as it flows.
static double next_momentum(const CrowdStep *step, const Walker *walker, const Outlook *outlook, uint32_t checks) {
    double seconds = checks * step->check_period * step->context.seconds;
    double walked = max_of(dot(desired_velocity(walker), outlook->forward), 0) * seconds;
    bool is_contested = outlook->opponents > 0 && (outlook->is_close || is_hindered(walker));
    double own = walker->flow.momentum + (is_contested ? walked : -FADING * walked);
    own *= 1 - STALLING * checks * walker->avoidance.frustration;
    return clamp(outlook->is_close ? max_of(own, outlook->momentum) : own, 0, MAX_MOMENTUM);
}

// A jam is contested if those who go another way hinder the agent, or mostly come against it.
static uint8_t next_contest(const Walker *walker, const Outlook *outlook, uint32_t checks) {
    if (outlook->opponents >= CONTESTING && (is_hindered(walker) || 2 * outlook->oncoming > outlook->opponents))
        return (uint8_t)CONTEST;
    uint32_t known = walker->flow.contest > outlook->contest ? walker->flow.contest : outlook->contest;
    return (uint8_t)(known > checks ? known - checks : 0);
}

static void take_outlook(const CrowdStep *step, const Walker *walker, const AvoidanceInput *own, Outlook *outlook) {
    Vec2 way = metres_of(offset(walker->location.at, walker->route.point.place.at));
    memset(outlook, 0, offsetof(Outlook, seen.x));
    outlook->here = metres_of(walker->location.at);
    outlook->forward = unit_or(way, (Vec2){1, 0});
    outlook->turn = ends_walk(&walker->route.point) ? 0 : walker->route.point.turn;
    outlook->radius = own->radius;
    outlook->pace = max_of(ordered_speed(walker), 1e-3);
    outlook->keeps_pace = walker->order.speed > 0;
    outlook->range = range_of(walker, own->radius, length(way));
    bool looks = walker->duty.kind == DUTY_NONE && own->speed > 0 && own->radius > 0;
    if (looks && outlook->range > NEAR_GOAL_RADII * own->radius) step->scratch->kernels->view.see(step, own, outlook);
}

// Turns a lane until the sine of its angle from the straight way, towards a side, is at least `least`. The side is 1
// for that of left_of, or -1.
static Heading veer(const Outlook *outlook, Heading lane, double side, double least) {
    if (side * cross(outlook->forward, unit_of(lane)) >= least) return lane;
    return heading_of(rotate(outlook->forward, (Vec2){sqrt(1 - least * least), side * least}));
}

void nf_crowd_look_ahead(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    Flow *flow = &walker->flow;
    bool is_between = flow->skipped_looks > 0 && stride_steps(walker) == 1; // one that naps has few checks anyway
    if (is_between) flow->skipped_looks--;
    if (is_between && !flow->is_in_street) return;
    uint32_t checks = flow->is_in_street ? 1 : OPEN_CHECKS; // since its last look
    Outlook outlook;
    take_outlook(step, walker, avoidance_input_of(step, slot), &outlook);
    outlook.is_glance = is_between;
    uint8_t contest = next_contest(walker, &outlook, checks);
    bool may_meet =
        outlook.seen.count > 0 && (contest > 0 || outlook.oncoming > 0.5) && walker->claim.status == CLAIM_NONE;
    Street street = may_meet ? nf_measure_street(step, walker, &outlook) : (Street){0};
    outlook.is_in_street = street.exists;
    LaneChoice choice = nf_choose_lane(step, walker, &outlook);
    if (street.exists && contest > 0) {
        choice.lane = veer(&outlook, choice.lane, 1, street.least_aside);
    } else if (contest == 0) {
        double aside = nf_front_aside(step, walker, &outlook);
        if (aside > 0) choice.lane = veer(&outlook, choice.lane, -outlook.turn, aside);
    }
    double momentum = next_momentum(step, walker, &outlook, checks);
    if (street.is_in_place) momentum = max_of(momentum, RIGHT_OF_WAY);
    if (street.is_astray) momentum = min_of(momentum, RIGHT_OF_WAY / 2.0);
    *flow = (Flow){choice.lane,
                   (float)momentum,
                   contest,
                   .skipped_looks = street.exists && is_between ? flow->skipped_looks : OPEN_CHECKS - 1,
                   .is_in_street = street.exists,
                   .sees_crowd = choice.straight_delay > outlook.range / 2};
}

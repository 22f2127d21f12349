#include <stddef.h>
#include <string.h>

#include "crowd/flow/lane.h"
#include "crowd/flow/side.h"

#define RANGE_RADII 18    // that an agent looks ahead, besides a second's walk
#define PAST_RADII 10     // that it looks beyond its next corner
#define NEAR_GOAL_RADII 4 // within which it just heads for its goal
#define CLOSE 1.6F        // times the two radii
#define CONTEST 24        // looks, or hops back through a queue, for which word of a contested jam lasts
#define CONTESTING \
    3 // agents in sight that go another way: a jam is contested if they hinder it, or mostly come against it
#define FOLLOWING 3       // times the two radii, within which an agent takes on the momentum of one ahead,
#define STREAMING 0.3F    // if that moves at this share of its pace
#define STALLING 0.05     // the share of its momentum that an agent loses with each look while it stands
#define MILLING_COUNT 8   // walking agents in sight, from which they can be seen to form no streams
#define STREAM_SHARE 0.55 // of those, that must agree for that
#define MILLING_LOOKS 5   // that an agent skips in such a crowd, since no lane through it is better than another,
#define JAMMED 0.7        // unless its frustration rises above this
#define FADING 0.5        // metres of momentum that an agent loses for each that it walks freely

// The ground that it sees is a disc that reaches a little way behind it.
static void gather(const CrowdStep *step, const AvoidanceInput *own, double pace, Outlook *outlook) {
    Vec2 middle = add(outlook->here, scale(outlook->forward, outlook->range / 3));
    double reach = outlook->range * 2 / 3;
    SpatialScan scan = scan_box(step->context.spatial, box_around(middle, reach));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        Vec2 from_middle = sub(metres_of(sorted_point(step->context.spatial, sorted)), middle);
        const AvoidanceInput *other = &step->scratch->avoidance.inputs[sorted];
        if (dot(from_middle, from_middle) >= reach * reach || !can_touch(own, other)) continue;
        if (role_of(other) != ROLE_STANDS && input_priority(other) < input_priority(own)) continue; // it is to give way
        Seen seen = {in_outlook(outlook, offset_between(own, other)),
                     in_outlook(outlook, scale((Vec2){other->velocity_x, other->velocity_z}, 1 / pace)),
                     in_outlook(outlook, unit_or((Vec2){other->preferred_x, other->preferred_z}, (Vec2){0})),
                     own->radius + other->radius};
        outlook->oncoming += max_of(-seen.wish.x, 0);
        double away = length(widen(seen.at));
        outlook->opponents += !is_zero(seen.wish) && seen.wish.x < SAME_WAY;
        outlook->is_close |= away < CLOSE * seen.radii;
        if (seen.wish.x >= SAME_WAY && seen.at.x > 0) {
            if (other->contest > outlook->contest) outlook->contest = other->contest;
            if (seen.velocity.x > STREAMING && away < FOLLOWING * seen.radii)
                outlook->momentum = max_of(outlook->momentum, other->momentum / 4.0 - away / 2);
        }
        outlook->seen[outlook->count++] = seen;
        if (outlook->count == MAX_SEEN) return;
    }
}

// Whether the agents in sight go all ways alike. One stream or two opposed ones agree once their angles are doubled,
// and two that cross once they are doubled again.
static bool is_milling(const Outlook *outlook) {
    Vec2 doubled = {0};
    Vec2 quadrupled = {0};
    double walking = 0;
    for (const Seen *seen = outlook->seen; seen < outlook->seen + outlook->count; seen++) {
        Vec2 twice = rotate(widen(seen->wish), widen(seen->wish));
        doubled = add(doubled, twice);
        quadrupled = add(quadrupled, rotate(twice, twice));
        walking += !is_zero(seen->wish);
    }
    return walking >= MILLING_COUNT && 4 * outlook->opponents > walking &&
           max_of(length(doubled), length(quadrupled)) < STREAM_SHARE * walking;
}

static double range_of(const Walker *walker, double radius, double ahead) {
    double walk = ahead + (walker->route.point.link.id ? walker->route.point.to_link : walker->route.point.left);
    return min_of(min_of(ahead + PAST_RADII * radius, RANGE_RADII * radius + walker->speed), walk);
}

// A stream shares its momentum backwards, so that it keeps the upper hand for as long as it flows.
static float next_momentum(const CrowdStep *step, const Walker *walker, const Outlook *outlook) {
    double walked =
        max_of(dot(desired_velocity(walker), outlook->forward), 0) * step->check_period * step->context.seconds;
    bool is_contested = outlook->opponents > 0 && (outlook->is_close || is_hindered(walker));
    double own = walker->flow.momentum + (is_contested ? walked : -FADING * walked);
    own *= 1 - STALLING * walker->avoidance.frustration;
    return (float)clamp(outlook->is_close ? max_of(own, outlook->momentum) : own, 0, MAX_MOMENTUM);
}

static uint8_t next_contest(const Walker *walker, const Outlook *outlook) {
    if (outlook->opponents >= CONTESTING && (is_hindered(walker) || 2 * outlook->oncoming > outlook->opponents))
        return (uint8_t)CONTEST;
    uint8_t known = walker->flow.contest > outlook->contest ? walker->flow.contest : outlook->contest;
    return known > 0 ? (uint8_t)(known - 1) : 0;
}

void nf_crowd_look_ahead(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    bool is_jammed = walker->avoidance.frustration > JAMMED;
    if (walker->flow.skipped_looks > 0 && !is_jammed) {
        walker->flow.skipped_looks--;
        return;
    }
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    Vec2 way = metres_of(offset(walker->location.at, walker->route.point.place.at));
    Outlook outlook;
    memset(&outlook, 0, offsetof(Outlook, seen));
    outlook.here = metres_of(walker->location.at);
    outlook.forward = unit_or(way, (Vec2){1, 0});
    outlook.radius = own->radius;
    outlook.keeps_pace = walker->order.speed > 0;
    outlook.range = range_of(walker, own->radius, length(way));
    bool looks = walker->duty.kind == DUTY_NONE && own->speed > 0 && own->radius > 0;
    if (looks && outlook.range > NEAR_GOAL_RADII * own->radius) gather(step, own, ordered_speed(walker), &outlook);
    if (!is_jammed && is_milling(&outlook)) {
        walker->flow = (Flow){.momentum = next_momentum(step, walker, &outlook), .skipped_looks = MILLING_LOOKS};
        return;
    }
    uint8_t contest = next_contest(walker, &outlook);
    bool may_meet = outlook.count > 0 && (contest > 0 || outlook.oncoming > 0.5) && walker->claim.status == CLAIM_NONE;
    Street street = may_meet ? nf_measure_street(step, walker, &outlook) : (Street){0};
    outlook.is_in_street = street.exists;
    LaneChoice choice = nf_choose_lane(step, walker, &outlook);
    if (street.exists && contest > 0)
        choice.lane = heading_of(nf_keep_side(street, outlook.forward, unit_or(unit_of(choice.lane), outlook.forward)));
    walker->flow = (Flow){choice.lane, next_momentum(step, walker, &outlook), contest,
                          .sees_crowd = choice.straight_delay > outlook.range / 2};
}

// Jostling keeps a dense crowd liquid. Part of the avoidance kernel.
//
// Each agent wants some personal space, as in the collision-free speed model (Tordeux, Chraibi and Seyfried, 2016).
// That space is a soft constraint on its velocity, and how soft depends on the neighbour:
//   - It keeps well behind an agent that goes the same way, and barely feels one behind it. So a queue holds itself
//     back from the rear, no pressure builds up, and there is room between agents for others to squeeze through.
//   - Of two agents that go different ways, the one with less authority gives way, and the other presses on.
//   - An agent that stands feels only those that push. It steps aside, and passes their push on.
//   - An enemy is never a reason to move, only to stop.
// The constraints are solved together, as compliant ones are in XPBD (Macklin, Müller and Chentanez, 2016).
#pragma once

#include "crowd/avoid/linear_program.h"

#define JOSTLE_PASSES 3
#define JOSTLE_RATE 4.5F // a second: the share of a lack of space that an agent makes up
#define TOLERANCE 0.18F // m/s for each metre of the two radii: a slower retreat is left out, so that queues stand still
#define MIN_PUSH 0.02F  // m/s: a fainter push only shows a direction

#define OVERLAP 0.01F // metres: agents that were put down overlapping by more push each other

// Personal space, as a share of the two radii.
#define SPACE_AHEAD 0.26F
#define SPACE_OPPOSED 0.16F
#define SPACE_OTHERWISE 0.08F

// The shares of a neighbour's velocity, and of its push, that an agent counts on. All of them would make queues surge.
#define VELOCITY_TRUST 0.8F
#define PUSH_TRUST 0.3F

// Compliance: 0 is a hard constraint, and at 1 an agent meets it half way.
#define FIRM 0.025F
#define LENIENT 6.0F
#define LENIENT_BEHIND 2.0F

typedef struct {
    HalfPlane plane;
    Floats compliance, stiffness, force;
    Ints gives_way;
} SoftPlane;

static inline SoftPlane soft_plane(HalfPlane plane, Floats compliance, Ints gives_way) {
    return (SoftPlane){plane, compliance, 1.0F / (1.0F + compliance), all(0), gives_way};
}

static inline Ints are_on_rival_teams(Ints authority, Ints other) {
    Ints team = authority & TEAM_MASK;
    Ints other_team = other & TEAM_MASK;
    return (team != other_team) & (team != 0) & (other_team != 0);
}

static inline Ints outranks(Ints authority, Ints other) {
    Ints lead = (authority >> PRIORITY_SHIFT) - (other >> PRIORITY_SHIFT);
    Ints merit = ((authority >> MERIT_SHIFT) - (other >> MERIT_SHIFT) - 1) & MERIT_MASK;
    return (lead > 0) | ((lead == 0) & (merit < MERIT_MASK / 2));
}

static inline SoftPlane personal_space(const Agents *agents, const Neighbour *other) {
    Ints is_standing = stands(agents->authority);
    Ints is_opposed = (other->is_aligned | is_standing | stands(other->authority)) == 0;
    Ints follows = other->is_aligned & other->is_ahead;
    Ints gives_way = is_standing | (is_opposed & outranks(other->authority, agents->authority));
    Floats radii = other->distance - other->gap;
    Floats share = choose(follows, all(SPACE_AHEAD), choose(is_opposed, all(SPACE_OPPOSED), all(SPACE_OTHERWISE)));

    Floats push = dots(other->push, other->direction);
    Ints obeys = gives_way & ((push < -MIN_PUSH) | (other->gap < -OVERLAP));
    Floats receding = dots(other->velocity, other->direction) * VELOCITY_TRUST;
    receding = choose(obeys, min(choose(is_standing, push, push * PUSH_TRUST), receding), receding);
    Floats bound = (other->gap - share * OWN(agents, comfort) * radii) * JOSTLE_RATE + receding;
    bound = choose(obeys, bound, max(bound, min(bound + TOLERANCE * radii, all(0))));
    bound = choose(are_on_rival_teams(agents->authority, other->authority), max(bound, all(0)), bound);

    Ints may_bind = other->present & ((is_standing == 0) | obeys) & (bound < agents->speed);
    return soft_plane(
        (HalfPlane){other->direction, choose(may_bind, bound, all(UNBOUNDED))},
        choose(follows | gives_way, all(FIRM), choose(other->is_aligned, all(LENIENT_BEHIND), all(LENIENT))),
        gives_way);
}

// An agent that is pushed steps out of the pusher's line, or it would be swept along in front of it.
static inline Vectors sidestep(const Neighbour *other, Floats bound) {
    Floats size = bound / max(lengths(other->push), all(MIN_PUSH));
    size = choose(crosses(other->push, other->direction) > 0.0F, size, -size);
    return times(lefts(other->push), size);
}

// The velocity that an agent would like, given its own and its neighbours' need of space. `walls` are hard.
static inline Vectors jostle(const Agents *agents, const HalfPlane walls[NEAR_WALLS], Vectors preferred) {
    SoftPlane planes[NEIGHBOURS + NEAR_WALLS];
    int count = 0;
    for (int k = agents->neighbour_count - 1; k >= 0; k--) {
        const Neighbour *other = &agents->neighbours[k];
        planes[count] = personal_space(agents, other);
        Floats bound = planes[count].plane.bound;
        Ints steps_aside = planes[count].gives_way & (stands(other->authority) == 0) & (bound < 0.0F) &
                           (dots(other->push, other->direction) < -MIN_PUSH);
        if (any(steps_aside))
            preferred = choose_vectors(steps_aside, plus(preferred, sidestep(other, bound)), preferred);
        count += any(bound < UNBOUNDED);
    }
    for (int i = NEAR_WALLS - 1; i >= 0; i--) {
        if (any(walls[i].bound < UNBOUNDED)) planes[count++] = soft_plane(walls[i], all(0), (Ints){0});
    }
    for (int pass = 0; pass < JOSTLE_PASSES; pass++) {
        for (SoftPlane *soft = planes; soft < planes + count; soft++) {
            Floats excess = dots(preferred, soft->plane.normal) - soft->plane.bound - soft->compliance * soft->force;
            Floats change = max(excess * soft->stiffness, -soft->force);
            soft->force += change;
            preferred = minus(preferred, times(soft->plane.normal, change));
        }
    }
    return plus(preferred, (Vectors){all(0), all(0)}); // makes -0 into 0, whichever planes the other SIMD lanes needed
}

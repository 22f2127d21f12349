// Which way agents face, with one in each SIMD lane. Part of the kernel of moving.
#pragma once

#include "crowd/follow/lineup.h"

#define AT_REST 1e-3F           // m/s
#define STEADYING_SECONDS 0.25F // over which an agent among others makes a small turn
#define AMONG_OTHERS 0.02F      // the frustration from which it is
#define TURN_A_RADIUS 2.0F      // radians, for each radius that an agent walks to make room
#define NO_TURN 3e-7F           // radians that rounding may seem to turn an agent

typedef struct {
    Vectors velocity, preferred;
    Floats frustration;
} Gait;

static inline Vectors rotated(Vectors v, Vectors turn) {
    return plus(times(v, turn.x), times(lefts(v), turn.z));
}

// The cosine and sine of the most that each may turn in its stride, up to half a turn.
static INLINED Vectors turn_limits_of(const Lineup *lineup) {
    Vectors each = {FLOAT_FIELD(lineup->settings, MoveSettings, turn_limit.x),
                    FLOAT_FIELD(lineup->settings, MoveSettings, turn_limit.z)};
    Vectors limit = each;
    for (int32_t i = 1; any(lineup->steps > i); i++)
        limit = choose_vectors((lineup->steps > i) & (limit.x > -each.x), rotated(limit, each), limit);
    return limit;
}

// A cosine in floats cannot tell small angles apart, so the sine decides those.
static inline Vectors turned_towards(Vectors from, Vectors to, Vectors limit) {
    Floats cosine = dots(from, to), sine = crosses(from, to);
    Ints arrives = choose_ints(limit.x > 0.5F, (cosine > 0.0F) & (magnitudes(sine) <= limit.z), cosine >= limit.x);
    Vectors turned = rotated(from, (Vectors){limit.x, choose(sine < 0.0F, -limit.z, limit.z)});
    return choose_vectors(arrives, to, times(turned, 1.0F / lengths(turned)));
}

// The sine of the most that each agent cares to turn towards a direction. Avoidance changes a velocity a little in
// every step, so an agent among others takes small turns slowly. One that only makes room turns as far as it walks.
static INLINED Floats readiness_to_turn(const Lineup *lineup, Gait gait, Ints stands_by, Vectors facing,
                                        Vectors wanted) {
    Floats cosine = dots(facing, wanted);
    Floats steadying = STEADYING_SECONDS * min(gait.frustration * (1 / AMONG_OTHERS), all(1)) * cosine;
    Floats walking =
        magnitudes(crosses(facing, wanted)) * (lineup->seconds / (lineup->seconds + max(steadying, all(0))));
    Floats radius = max(DOUBLE_FIELD(lineup->bodies, Body, radius), all(1e-3F));
    Floats making_room = TURN_A_RADIUS * lengths(gait.velocity) * lineup->seconds / radius;
    return choose(stands_by, making_room, choose(steadying > 0.0F, walking, all(1)));
}

// An agent faces between its actual and its preferred velocity, so that jostling does not spin it. Returns which
// agents have a direction to turn to.
static INLINED Ints choose_facings(const Lineup *lineup, Gait gait, Vectors *chosen) {
    Vectors preferred = gait.preferred;
    Ints claim = WALKER_INT(lineup, claim.status), duty = WALKER_INT(lineup, duty.kind);
    Ints stands_by = are_zero(preferred) | ((claim >= CLAIM_QUEUED) & (claim <= CLAIM_NEXT)) | (duty == DUTY_MAKE_WAY) |
                     (duty == DUTY_RETREAT);
    Vectors heading = plus(gait.velocity, times(preferred, choose(stands_by, all(0), 1.5F + 3.0F * gait.frustration)));
    Floats least_speed = choose(stands_by, 0.5F * WALKER_FLOAT(lineup, speed), all(0)) + AT_REST;
    Vectors look = WALKER_VECTOR(lineup, look), facing = facings_of(lineup);
    Ints turns = (are_zero(look) == 0) | (dots(heading, heading) >= least_speed * least_speed);
    Vectors wanted = choose_vectors(are_zero(look), times(heading, 1.0F / lengths(heading)), look);
    Vectors limit = turn_limits_of(lineup);
    Floats sine = min(readiness_to_turn(lineup, gait, stands_by, facing, wanted), all(1));
    Vectors gentler = {root(1.0F - sine * sine), sine};
    limit = choose_vectors(are_zero(look) & (sine < 1.0F) & ((sine < limit.z) | (limit.x < 0.0F)), gentler, limit);
    *chosen = choose_vectors(turns, turned_towards(facing, wanted, limit), facing);
    return turns & (magnitudes(chosen->x - facing.x) + magnitudes(chosen->z - facing.z) > NO_TURN);
}

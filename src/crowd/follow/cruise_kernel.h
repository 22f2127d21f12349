// Cruising. In most steps an agent just walks on at its pace: it has no corner to pass, nothing to brake for and no
// turn to wait for. This kernel steers such agents with one in each SIMD lane, by the rules of follow.c, progress.c and
// steer.c, and hands every other agent to those. tests/core/test_cruising.c holds the two to the same results.
#pragma once

#include "crowd/follow/lineup.h"
#include "crowd/follow/steer.h"

#define SIDE_ERROR 1e-6F // of a cross product in floats, as a share of its terms
#define LONG_WAIT 60000  // steps, near which the counters of progress stop

// Where each agent is, and where it heads, in metres.
typedef struct {
    Ints x, z; // on the lattice
    Vectors direction;
    Floats ahead, left, room, radius, pace;
    Ints follows;
} Aims;

// As is_due_to_check. A float holds every slot exactly, and no SIMD unit divides whole numbers.
static INLINED Ints are_due(const CrowdStep *step, const Lineup *lineup) {
    uint32_t number = (uint32_t)step->context.number, longer = NAPPERS_CHECKS * step->check_period;
    Ints period = choose_ints(lineup->steps > 1, all_ints((int32_t)longer), all_ints((int32_t)step->check_period));
    Ints sum = lineup->slots + (int32_t)(number % longer);
    return sum - period * truncated((to_floats(sum) + 0.5F) / to_floats(period)) < lineup->steps;
}

static INLINED Ints walk_undisturbed(const Lineup *lineup) {
    Ints troubles = WALKER_INT(lineup, link_state) | WALKER_INT(lineup, event) | WALKER_INT(lineup, held) |
                    WALKER_INT(lineup, rooted) | WALKER_INT(lineup, lost_sight) | WALKER_INT(lineup, duty.kind) |
                    WALKER_INT(lineup, claim.status) | WALKER_INT(lineup, rest.status) |
                    WALKER_INT(lineup, progress.may_settle) | WALKER_INT(lineup, progress.bypasses) |
                    WALKER_INT(lineup, progress.escorts) | INT_FIELD(lineup->bodies, Body, dead);
    return (troubles == 0) & (WALKER_INT(lineup, activity) == NFK_ACTIVITY_WALKING) &
           (WALKER_INT(lineup, route.ahead) != (int32_t)NONE) & (WALKER_INT(lineup, avoidance.is_clear) != 0) &
           (WALKER_INT(lineup, progress.hindrance) != HINDRANCE_BLOCKED) &
           (WALKER_FLOAT(lineup, planning.drift) == 0.0F) & (WALKER_FLOAT(lineup, speed) > 0.0F) &
           (FLOAT_FIELD(lineup->bodies, Body, stoop) == 0.0F) &
           (INT_FIELD(lineup->settings, MoveSettings, avoids) != 0);
}

// Whether no agent could be found stuck after this stride.
static INLINED Ints have_patience(const CrowdStep *step, const Lineup *lineup) {
    float seconds = SURELY * (float)step->context.seconds;
    Floats jammed = to_floats(WALKER_INT(lineup, progress.jammed_steps) + lineup->steps) * seconds;
    Floats confined = to_floats(WALKER_INT(lineup, progress.confined_steps) + lineup->steps) * seconds;
    return (jammed < (float)HOPELESS_SECONDS) & (WALKER_INT(lineup, progress.overdue_steps) < LONG_WAIT) &
           ((WALKER_INT(lineup, mover) == NFK_MOVER_NAVFOLK) |
            ((confined < (float)STUCK_SECONDS) & (WALKER_FLOAT(lineup, avoidance.frustration) < (float)HINDERED)));
}

// Whether each has certainly not passed its corner, and has no link to get ready for.
static INLINED Ints keep_their_points(const Lineup *lineup, Vectors way) {
    Vectors on = metres_between(WALKER_INT(lineup, route.point.place.at.x), WALKER_INT(lineup, route.point.place.at.z),
                                WALKER_INT(lineup, route.after.x), WALKER_INT(lineup, route.after.z));
    Floats turn = to_floats(signed_short(WALKER_INT(lineup, route.point.turn)));
    Floats error = SIDE_ERROR * (magnitudes(way.x * on.z) + magnitudes(way.z * on.x));
    Ints is_before = (crosses(way, on) * turn > error) & (dots(way, way) > (float)(2 * ON_POINT * ON_POINT));
    Ints is_entry =
        (WALKER_INT(lineup, route.point.link.id) != 0) & (WALKER_FLOAT(lineup, route.point.to_link) == 0.0F);
    return (is_before | (WALKER_INT(lineup, route.point.next) == (int32_t)NONE)) & (is_entry == 0);
}

// The slot of each agent's leader, or its own if it has none, or one that is gone or on a link.
static inline Ints find_leaders(const CrowdStep *step, Ints slots, Ints handles) {
    for (int i = 0; i < LANES; i++) {
        uint32_t slot = slot_of(step->context.entities, (nfk_agent){(uint32_t)LANE(handles, i)});
        if (slot != NONE && step->crowd->walkers.items[slot].link_state != LINK_STATE_CROSSING)
            LANE(slots, i) = (int32_t)slot;
    }
    return slots;
}

// Has followers head for their leaders on the last leg, and adds to their stopping distances. Returns which agents need
// no new path.
static INLINED Ints watch_leaders(const CrowdStep *step, const Lineup *lineup, const Aims *aims, Vectors *way,
                                  Floats *stop_distance) {
    const SpatialIndex *spatial = step->context.spatial;
    Ints slots = find_leaders(step, lineup->slots, WALKER_INT(lineup, order.leader.id));
    Ints sorted = ints_at(spatial->sorted_indices.items, slots);
    Ints x = ints_at(spatial->x.items, sorted), z = ints_at(spatial->z.items, sorted);
    Records leaders = RECORDS_OF(step->context.entities->bodies.items, slots);
    Vectors drift = metres_between(WALKER_INT(lineup, order.goal.at.x), WALKER_INT(lineup, order.goal.at.z), x, z);
    Floats rise = DOUBLE_FIELD(leaders, Body, pose.position.y) -
                  to_floats(WALKER_INT(lineup, order.goal.y)) * (float)to_metres(1);
    Floats allowed =
        max(all(LEADER_DRIFT), (float)STALE_SHARE * (lengths(*way) + WALKER_FLOAT(lineup, route.point.left)));
    Ints is_last_leg = WALKER_INT(lineup, route.point.next) == (int32_t)NONE;
    *way = choose_vectors(aims->follows & is_last_leg, metres_between(aims->x, aims->z, x, z), *way);
    *stop_distance +=
        choose(aims->follows, DOUBLE_FIELD(leaders, Body, radius) + aims->radius + (float)FOLLOWING_GAP, all(0));
    return (aims->follows == 0) | ((slots != lineup->slots) & (WALKER_INT(lineup, order.falls_short) == 0) &
                                   (SURELY * (dots(drift, drift) + rise * rise) < allowed * allowed));
}

// Returns which agents stand on the mesh, keep their points, and need not brake.
static INLINED Ints take_aims(const CrowdStep *step, const Lineup *lineup, Aims *aims) {
    aims->x = ints_at(step->context.spatial->x.items, lineup->sorted);
    aims->z = ints_at(step->context.spatial->z.items, lineup->sorted);
    aims->radius = DOUBLE_FIELD(lineup->bodies, Body, radius);
    aims->follows = WALKER_INT(lineup, order.leader.id) != 0;
    Vectors way = metres_between(aims->x, aims->z, WALKER_INT(lineup, route.point.place.at.x),
                                 WALKER_INT(lineup, route.point.place.at.z));
    Ints goes_on = (aims->x == WALKER_INT(lineup, location.at.x)) & (aims->z == WALKER_INT(lineup, location.at.z)) &
                   keep_their_points(lineup, way);
    Floats stop_distance = DOUBLE_FIELD(lineup->settings, MoveSettings, stop_distance);
    stop_distance = choose(WALKER_INT(lineup, order.is_quiet) == 0, stop_distance, all(0));
    if (any(aims->follows)) goes_on &= watch_leaders(step, lineup, aims, &way, &stop_distance);
    aims->ahead = lengths(way);
    aims->direction = times(way, 1.0F / aims->ahead);
    aims->left = aims->ahead + WALKER_FLOAT(lineup, route.point.left);
    aims->room = aims->left - stop_distance;
    Floats speed = WALKER_FLOAT(lineup, speed), ordered = WALKER_FLOAT(lineup, order.speed);
    aims->pace = choose(ordered > 0.0F, min(ordered, speed), speed);
    Floats runout = min(aims->room, aims->ahead + WALKER_FLOAT(lineup, route.point.runout));
    Floats braking = (float)BRAKING_SHARE * accelerations_of(lineup);
    return goes_on & ((stop_distance == 0.0F) | (WALKER_FLOAT(lineup, planning.snap) == 0.0F)) &
           (aims->room > SURELY * (float)NEAR_GOAL) &
           (braking * (runout - aims->pace * lineup->seconds) > aims->pace * aims->pace / 2.0F);
}

static INLINED Vectors preferred_velocities(const Lineup *lineup, const Aims *aims) {
    Vectors lane = {to_floats(signed_short(WALKER_INT(lineup, flow.lane.x))),
                    to_floats(signed_short(WALKER_INT(lineup, flow.lane.z)))};
    Vectors heading =
        choose_vectors(dots(lane, aims->direction) > 0.0F, times(lane, all(1.0F / INT16_MAX)), aims->direction);
    Floats alignment = clamped((float)FACING_SHARE + (float)FACING_GAIN * dots(facings_of(lineup), aims->direction),
                               (float)BACKWARD_SHARE, 1);
    return times(heading, aims->pace * choose(are_zero(WALKER_VECTOR(lineup, look)), alignment, all(1)));
}

#define PROGRESS_WORDS (sizeof(Progress) / sizeof(float))

static INLINED void count_stalls(const Lineup *lineup, const Aims *aims, Floats *progress) {
    Ints centre_x = PART_OF(progress, Progress, stall_centre.x), centre_z = PART_OF(progress, Progress, stall_centre.z);
    Vectors from_centre = metres_between(centre_x, centre_z, aims->x, aims->z);
    Floats confined_radius = (float)CONFINED_RADII * aims->radius + (float)MIN_PROGRESS;
    Ints stalled = PART_OF(progress, Progress, stalled_steps);
    Ints breaks_out = (stalled == 0) | (dots(from_centre, from_centre) > confined_radius * confined_radius);
    Ints is_free = breaks_out & (WALKER_FLOAT(lineup, avoidance.frustration) < (float)FREE);
    SET_PART(progress, Progress, stall_centre.x, choose_ints(breaks_out, aims->x, centre_x));
    SET_PART(progress, Progress, stall_centre.z, choose_ints(breaks_out, aims->z, centre_z));
    SET_PART(progress, Progress, confined_steps,
             choose_ints(breaks_out, (Ints){0}, PART_OF(progress, Progress, confined_steps)) + lineup->steps);
    SET_PART(progress, Progress, jammed_steps,
             choose_ints(is_free, (Ints){0}, PART_OF(progress, Progress, jammed_steps) + lineup->steps));
    SET_PART(progress, Progress, overdue_steps, PART_OF(progress, Progress, overdue_steps) + lineup->steps);
    SET_PART(progress, Progress, stalled_steps, stalled + lineup->steps);
}

// Gives each agent's progress as it is after this stride, or as it was if the agent does not cruise.
static INLINED void judge_progress(const Lineup *lineup, const Aims *aims, Ints cruises, Floats *progress) {
    Floats before[PROGRESS_WORDS], stalling[PROGRESS_WORDS];
    load_words(&lineup->walkers, offsetof(Walker, progress), sizeof(Progress), before);
    UNROLLED
    for (size_t i = 0; i < PROGRESS_WORDS; i++) stalling[i] = progress[i] = before[i];
    count_stalls(lineup, aims, stalling);
    SET_PART(progress, Progress, stalled_steps, (Ints){0});
    SET_PART(progress, Progress, overdue_steps, (Ints){0});
    SET_PART(progress, Progress, jammed_steps, (Ints){0});
    WORD_OF(progress, Progress, least_left) = aims->left;
    Vectors velocity = {FLOAT_FIELD(lineup->bodies, Body, velocity.x), FLOAT_FIELD(lineup->bodies, Body, velocity.z)};
    Ints keeps_up = aims->follows & (dots(velocity, velocity) >= (float)(RESTING * RESTING)) &
                    (WALKER_FLOAT(lineup, avoidance.frustration) <= (float)HINDERED);
    Ints gains = keeps_up | (aims->left <= WORD_OF(before, Progress, least_left) -
                                               clamped(aims->pace, (float)LEAST_PROGRESS, MIN_PROGRESS));
    choose_words(gains, progress, stalling, PROGRESS_WORDS);
    choose_words(cruises, progress, before, PROGRESS_WORDS);
}

// Merit wraps round, so the part that all agents share is wrapped first, and the rest fits a float.
static INLINED Ints authorities_of(const CrowdStep *step, const Lineup *lineup, const Aims *aims) {
    uint32_t now = (uint32_t)step->context.number;
    double each_step = AGE_MERIT * MERIT_STEPS * step->context.seconds;
    double shared = each_step * now - (double)((int64_t)(each_step * now) & ~(int64_t)MERIT_MASK) + MERIT_BIAS;
    Floats age = to_floats((int32_t)(now & INT32_MAX) - (WALKER_INT(lineup, order.since) & INT32_MAX));
    Floats metres = WALKER_FLOAT(lineup, flow.momentum) - (float)NEARNESS_MERIT * min(aims->left, all(NEAR_METRES));
    Ints merit =
        truncated(metres * (float)MERIT_STEPS + min(age * (float)each_step, all(1e9F)) - (float)shared) & MERIT_MASK;
    Ints priority = signed_short(WALKER_INT(lineup, priority)) + WALKER_INT(lineup, progress.borrowed_priority);
    priority = choose_ints(priority < MAX_PRIORITY, priority, all_ints(MAX_PRIORITY));
    Ints team = choose_ints(INT_FIELD(lineup->settings, MoveSettings, yields_to_enemies) == 0,
                            WALKER_INT(lineup, access.team), (Ints){0});
    return ROLE_WALKS << ROLE_SHIFT | (priority + MAX_PRIORITY) << PRIORITY_SHIFT | merit << MERIT_SHIFT | team;
}

static INLINED Floats inverse_horizons_of(const CrowdStep *step, const Lineup *lineup, const Aims *aims,
                                          Ints stalled_steps) {
    Floats horizon = min(all((float)HORIZON_SECONDS), aims->left / max(WALKER_FLOAT(lineup, speed), all(1e-20F)));
    Floats boldness = (1.0F + 2.0F * WALKER_FLOAT(lineup, avoidance.frustration)) *
                      max(all(1), to_floats(stalled_steps) * (float)step->context.seconds);
    return boldness / max(horizon, boldness * max(all(SHORTEST_HORIZON), lineup->seconds));
}

static INLINED void describe_cruisers(const CrowdStep *step, const Lineup *lineup, const Aims *aims,
                                      const Floats *progress, Floats *input) {
    Vectors preferred = preferred_velocities(lineup, aims);
    Floats force = clamped((WALKER_FLOAT(lineup, avoidance.frustration) - (float)PUSHING) / (float)PUSH_RANGE,
                           (float)FAINT_PUSH, 1);
    WORD(input, x) = as_floats(aims->x);
    WORD(input, z) = as_floats(aims->z);
    WORD(input, radius) = aims->radius;
    WORD(input, velocity_x) = WALKER_FLOAT(lineup, avoidance.velocity.x);
    WORD(input, velocity_z) = WALKER_FLOAT(lineup, avoidance.velocity.z);
    WORD(input, push_x) = preferred.x * force;
    WORD(input, push_z) = preferred.z * force;
    WORD(input, authority) = as_floats(authorities_of(step, lineup, aims));
    WORD(input, bottom) = DOUBLE_FIELD(lineup->bodies, Body, pose.position.y);
    WORD(input, top) = WORD(input, bottom) + DOUBLE_FIELD(lineup->bodies, Body, height);
    WORD(input, preferred_x) = preferred.x;
    WORD(input, preferred_z) = preferred.z;
    WORD(input, speed) = WALKER_FLOAT(lineup, speed);
    WORD(input, comfort) = min(aims->left / max((float)COMFORT_RADII * aims->radius, all(1e-20F)), all(1));
    WORD(input, inverse_horizon) = inverse_horizons_of(step, lineup, aims, PART_OF(progress, Progress, stalled_steps));
    WORD(input, news) = as_floats(PART_OF(progress, Progress, jammed_steps) |
                                  truncated(4.0F * WALKER_FLOAT(lineup, flow.momentum)) << NEWS_MOMENTUM_SHIFT |
                                  WALKER_INT(lineup, flow.contest) << NEWS_CONTEST_SHIFT | NEWS_HAS_ORDER |
                                  choose_ints(lineup->steps > 1, all_ints(NEWS_STRIDES_LONG), (Ints){0}));
}

// Returns which of the agents it has steered. The inputs of the others are left undefined.
static Ints cruise(const CrowdStep *step, const uint32_t *slots, uint32_t count, Coming *coming) {
    Lineup lineup = line_up(step, slots, count);
    Ints cruises = walk_undisturbed(&lineup);
    if (!any(cruises)) return cruises;
    Aims aims;
    Floats progress[PROGRESS_WORDS], input[INPUT_WORDS];
    prefetch_some(step, coming, LANES / 4);
    cruises &= take_aims(step, &lineup, &aims) & have_patience(step, &lineup);
    prefetch_some(step, coming, LANES / 4);
    judge_progress(&lineup, &aims, cruises, progress);
    describe_cruisers(step, &lineup, &aims, progress, input);
    prefetch_some(step, coming, LANES / 4);
    uint32_t due = lanes_where(are_due(step, &lineup), count);
    Records inputs = RECORDS_OF(step->scratch->avoidance.inputs, lineup.sorted);
    store_words(&lineup.walkers, offsetof(Walker, progress), sizeof(Progress), progress);
    store_words(&inputs, 0, sizeof(AvoidanceInput), input);
    prefetch_some(step, coming, LANES / 4);
    FOR_EACH_LANE(i, due) step->awake.is_due[step->context.spatial->sorted_indices.items[slots[i]]] = true;
    return cruises;
}

static void steer_batch(const CrowdStep *step, const uint32_t *slots, uint32_t count, Coming coming) {
    for (uint32_t i = 0; step->crowd->uses_detail && i < count; i++)
        end_nap(step, &step->crowd->walkers.items[slots[i]].nap);
    Ints cruises = step->with_vehicles || !step->scratch->cruises ? (Ints){0} : cruise(step, slots, count, &coming);
    FOR_EACH_LANE(i, lanes_where(cruises == 0, count)) {
        prefetch_some(step, &coming, 1);
        nf_crowd_steer_one(step, slots[i]);
    }
    prefetch_some(step, &coming, LANES);
}

static void steer_range(void *data, uint32_t begin, uint32_t end) {
    const CrowdStep *step = data;
    const uint32_t *slots = step->awake.slots;
    prefetch_first(step, slots, begin, end);
    for (; begin < end; begin += LANES) {
        uint32_t count = end - begin < LANES ? end - begin : LANES;
        steer_batch(step, &slots[begin], count, coming_after(slots, begin, count, end));
    }
}

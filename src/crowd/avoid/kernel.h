// Avoidance, with one agent in each SIMD lane. It has three layers:
//   jostling bends the preferred velocity so that a dense crowd keeps some space, and gives way (jostle.h);
//   ORCA     (van den Berg, Guy, Lin and Manocha, 2011) picks the nearest velocity that stays clear for a while;
//   contact  after the acceleration limit, no agent may use more than half of the gap to another in one step.
// Standing still always satisfies the last layer, so agents never come to overlap, however dense the crowd.
#pragma once

#include "crowd/avoid/jostle.h"
#include "crowd/avoid/near_walls.h"
#include "crowd/follow/move_kernel.h"

#define COMFORT 0.04F         // metres that ORCA leaves between agents
#define PARTING_SECONDS 0.25F // in which agents that were placed overlapping aim to be apart
#define ALIGNED 0.3F          // the cosine above which two agents count as going the same way
#define MERGING (-0.9F)       // the same, if both have their turn at a passage: they can only be merging into it
#define ALIGNED_HORIZON 0.2F  // seconds: the shorter horizon between such agents
#define DENSE_HORIZON 0.06F   // seconds: the horizon in a dense crowd, where no course stays clear for longer
#define PRESSING_SECONDS 1.2F // of its push or velocity, within which an agent wakes others,
#define PRESSING_RADII 0.5F   // besides this many of its radii
#define HOST_LAG 0.25F        // seconds that a host's physics or animation may take to follow the steering
#define BATCH_SPAN 24         // of sorted indices
#define LOOSE_GAP 3.3F        // radii to the third nearest neighbour, below which the horizon starts to shrink

// The least change of relative velocity that avoids a collision within the horizon: `bound` along `normal`, which
// points into the velocity obstacle. The bound is negative when the two agents are on course to collide.
static inline HalfPlane least_change(const Neighbour *other, Vectors closing, Floats inverse_horizon) {
    Floats clearance = other->gap - COMFORT;
    Floats reach = other->distance - clearance;
    Vectors from_centre = minus(closing, times(other->direction, other->distance * inverse_horizon));
    Floats off_centre = lengths(from_centre);
    HalfPlane by_cap = {times(from_centre, -1.0F / off_centre), off_centre - reach * inverse_horizon};

    Floats sine = min(reach / other->distance, all(1));
    Floats cosine = root(1.0F - sine * sine) * choose(crosses(other->direction, closing) >= 0.0F, all(-1), all(1));
    Vectors leg_normal = plus(times(other->direction, sine), times(lefts(other->direction), cosine));
    HalfPlane by_leg = {leg_normal, -dots(closing, leg_normal)};

    Floats touching = min(other->gap, all(0)) * (2 / PARTING_SECONDS) - dots(closing, other->direction);
    Ints at_cap = dots(by_cap.normal, other->direction) > sine;
    Ints apart = clearance > 0.0F;
    return (HalfPlane){choose_vectors(apart, choose_vectors(at_cap, by_cap.normal, by_leg.normal), other->direction),
                       choose(apart, choose(at_cap, by_cap.bound, by_leg.bound), touching)};
}

// Walking agents steer round standing ones. Between walking agents priority decides, and an agent that defers has less
// right of way than others of its priority.
static inline Ints right_of_way(Ints authority) {
    Ints priority = (authority & ((1 << ROLE_SHIFT) - 1)) >> PRIORITY_SHIFT;
    Floats by_priority = to_floats((priority << 1) + (authority >> (ROLE_SHIFT + 1)));
    return truncated(choose(stands(authority), all(4 * MAX_PRIORITY + 2), by_priority));
}

// Agents with equal right of way share the change, unless one follows the other. Otherwise the agent with less makes
// all of it, unless the two overlap, and may also use all of the slack.
static inline HalfPlane orca_half_plane(const Agents *agents, const Neighbour *other, Ints own_right) {
    HalfPlane out = least_change(other, minus(agents->velocity, other->velocity),
                                 choose(other->is_aligned, agents->aligned_inverse_horizon, agents->inverse_horizon));
    Floats lead = to_floats(own_right - right_of_way(other->authority));
    lead = choose(other->is_aligned & (lead == 0.0F), choose(other->is_ahead, all(-1), all(1)), lead);
    Ints excused = (lead > 0.0F) & (out.bound < 0.0F) & (other->gap > -1e-3F);
    Floats share = choose(lead < 0.0F, all(1), choose(excused, all(0), all(0.5F)));
    Floats limit = dots(agents->velocity, out.normal) + share * out.bound;
    Ints holds_ground = are_on_rival_teams(agents->authority, other->authority) & (other->gap > -1e-3F);
    limit = choose(excused | holds_ground, max(limit, all(0)), limit); // it may always stop
    return (HalfPlane){out.normal, choose(other->present, limit, all(UNBOUNDED))};
}

static inline void add_walls(LinearProgram *program, const HalfPlane walls[NEAR_WALLS]) {
    for (int i = 0; i < NEAR_WALLS && any(walls[i].bound < UNBOUNDED); i++) add_half_plane(program, walls[i]);
}

static inline Vectors solve_orca(const Agents *agents, const HalfPlane walls[NEAR_WALLS], Vectors preferred) {
    LinearProgram program;
    Ints own_right = right_of_way(agents->authority);
    begin_program(&program, preferred, agents->speed);
    add_walls(&program, walls);
    for (int k = 0; k < agents->neighbour_count; k++)
        add_half_plane(&program, orca_half_plane(agents, &agents->neighbours[k], own_right));
    return program.best;
}

// A body that lags goes on for a while at its old velocity, so it must be slower by the time that the gap closes. It
// may count on a neighbour that walks away, or a crowd of such bodies could only creep.
static inline Floats contact_limit(const Agents *agents, const Neighbour *other) {
    Floats lag = agents->lag;
    Floats receding = max(dots(other->velocity, other->direction), all(0));
    Floats limit = max(other->gap + receding * lag, all(0)) * (0.5F / (agents->batch.seconds + 2.0F * lag));
    return choose(other->present & (limit < agents->speed), limit, all(UNBOUNDED));
}

static inline Vectors keep_apart(const Agents *agents, const HalfPlane walls[NEAR_WALLS], Vectors preferred) {
    LinearProgram program;
    begin_program(&program, preferred, agents->speed);
    add_walls(&program, walls);
    Ints failed = (Ints){0};
    for (int k = 0; k < agents->neighbour_count; k++) {
        HalfPlane plane = {agents->neighbours[k].direction, contact_limit(agents, &agents->neighbours[k])};
        if (!any(plane.bound < UNBOUNDED)) continue;
        add_half_plane(&program, plane);
        failed |= dots(program.best, plane.normal) > plane.bound + 1e-4F; // only by rounding, in a wedge of no width
    }
    return choose_vectors(failed, (Vectors){all(0), all(0)}, program.best);
}

static inline void compare_directions(const Agents *agents, Vectors push, Floats push_length, Neighbour *other) {
    Floats other_length = lengths(other->push);
    Ints both_walk = (agents->authority >> ROLE_SHIFT >= ROLE_WALKS) & (other->authority >> ROLE_SHIFT >= ROLE_WALKS);
    Ints share_turn = (agents->authority & other->authority) >> ROLE_SHIFT == ROLE_PASSES;
    Floats least = choose(share_turn, all(MERGING), all(ALIGNED));
    other->is_aligned = both_walk & (dots(push, other->push) > least * push_length * other_length);
    Vectors mean = plus(times(other->push, push_length), times(push, other_length));
    Floats larger_by = other->distance - other->gap - 2.0F * agents->batch.radius;
    other->is_ahead = dots(mean, other->direction) * other->distance + larger_by * root(dots(mean, mean)) > 0.0F;
}

static inline void choose_horizons(Agents *agents) {
    Floats seconds = agents->batch.seconds;
    agents->inverse_horizon = OWN(agents, inverse_horizon);
    if (agents->neighbour_count >= 3) {
        const Neighbour *third = &agents->neighbours[2];
        Floats density = min(max(LOOSE_GAP - third->gap / max(agents->batch.radius, all(1e-3F)), all(0)), all(1));
        Floats inverse = density / max(seconds, all(DENSE_HORIZON));
        agents->inverse_horizon = max(agents->inverse_horizon, choose(third->present, inverse, all(0)));
    }
    agents->aligned_inverse_horizon = max(agents->inverse_horizon, 1.0F / max(seconds, all(ALIGNED_HORIZON)));
}

static inline void load_agents(const CrowdStep *step, Ints sorted, Agents *agents) {
    const AvoidanceBuffers *buffers = &step->scratch->avoidance;
    load_batch(step, sorted, &agents->batch);
    agents->velocity = (Vectors){OWN(agents, velocity_x), OWN(agents, velocity_z)};
    agents->speed = OWN(agents, speed);
    agents->authority = as_ints(OWN(agents, authority));
    Floats keys[NEIGHBOURS];
    find_nearest_keys(step->context.spatial, buffers, &agents->batch, keys);
    agents->checked_gap = checked_gap_of(&agents->batch, keys[NEIGHBOURS - 1]);
    Vectors push = {OWN(agents, push_x), OWN(agents, push_z)};
    Floats push_length = lengths(push);
    int k = 0;
    for (; k < NEIGHBOURS && any(as_ints(keys[k]) != NO_KEY); k++) {
        load_neighbour(buffers, &agents->batch, keys[k], &agents->neighbours[k]);
        compare_directions(agents, push, push_length, &agents->neighbours[k]);
    }
    agents->neighbour_count = k;
    choose_horizons(agents);
}

// The gap within which a neighbour that stands heeds the agent. It ignores one that walks without pushing.
static inline Floats pressing_gap_of(const Agents *agents) {
    Vectors push = {OWN(agents, push_x), OWN(agents, push_z)};
    Floats pace = max(lengths(push), choose(stands(agents->authority), lengths(agents->velocity), all(0)));
    return choose(pace > MIN_PUSH, PRESSING_SECONDS * pace + PRESSING_RADII * agents->batch.radius, all(-1e-3F));
}

static inline Ints presses_on_standers(const Agents *agents, Floats gap) {
    Ints presses = {0};
    for (const Neighbour *other = agents->neighbours; other < agents->neighbours + agents->neighbour_count; other++)
        presses |= other->present & stands(other->authority) & (other->gap < gap);
    return presses;
}

static inline Results results_of(const Agents *agents, Vectors jostled, Vectors foreseen, Vectors chosen) {
    Vectors preferred = {OWN(agents, preferred_x), OWN(agents, preferred_z)};
    Floats preferred_squared = dots(preferred, preferred);
    Ints stands_by = preferred_squared <= 1e-8F;
    Floats pressing_gap = pressing_gap_of(agents);
    const Neighbour *nearest = agents->neighbours;
    return (Results){
        .velocity = chosen,
        .shove = choose_vectors(stands_by, shortened(jostled, agents->speed), (Vectors){all(0), all(0)}),
        .preferred = preferred,
        .speed_share = choose(stands_by, all(1), dots(foreseen, preferred) / max(preferred_squared, all(1e-8F))),
        .checked_gap = agents->checked_gap,
        .pressing_gap = choose(presses_on_standers(agents, pressing_gap), pressing_gap, all(PRESSES_NOBODY)),
        .overlaps = agents->neighbour_count > 0 ? nearest->present & (nearest->gap < -OVERLAP) : (Ints){0},
        .is_ghost = agents->batch.bottom > agents->batch.top};
}

// Avoidance reads little memory and moving much, so the one asks for what the other will need in the next batch.
static INLINED Results avoid_batch(const CrowdStep *step, const Lineup *lineup, Coming *coming) {
    Agents agents;
    HalfPlane walls[NEAR_WALLS];
    prefetch_some(step, coming, LANES / 4);
    load_agents(step, lineup->sorted, &agents);
    agents.lag = choose(WALKER_INT(lineup, mover) == NFK_MOVER_HOST, all(HOST_LAG), all(0));
    prefetch_some(step, coming, LANES / 4);
    find_walls(step, lineup, agents.speed, walls);
    prefetch_some(step, coming, LANES / 4);
    Vectors jostled = jostle(&agents, walls, (Vectors){OWN(&agents, preferred_x), OWN(&agents, preferred_z)});
    prefetch_some(step, coming, LANES);
    Vectors foreseen = solve_orca(&agents, walls, jostled);
    Vectors change = shortened(minus(foreseen, agents.velocity), accelerations_of(lineup) * lineup->seconds);
    return results_of(&agents, jostled, foreseen, keep_apart(&agents, walls, plus(agents.velocity, change)));
}

// A batch stops at the end of a row or at a stretch of sleepers, so that its agents share their candidates.
static inline uint32_t count_in_batch(const SpatialIndex *spatial, const uint32_t *sorted, uint32_t most) {
    uint32_t row_end = whole_row(spatial, spatial->keys.items[*sorted] >> KEY_COLUMN_BITS).end;
    uint32_t limit = row_end < *sorted + BATCH_SPAN ? row_end : *sorted + BATCH_SPAN;
    uint32_t count = most < LANES ? most : LANES;
    while (sorted[count - 1] >= limit) count--;
    return count;
}

// An agent can move as soon as it has its velocity, since others read only its input.
static uint32_t avoid_and_move(void *data, uint32_t begin, uint32_t end, uint32_t *eventful) {
    const CrowdStep *step = data;
    const uint32_t *slots = step->awake.sorted_slots;
    uint32_t kept = 0;
    prefetch_first(step, slots, begin, end);
    while (begin < end) {
        uint32_t count = count_in_batch(step->context.spatial, &step->awake.sorted[begin], end - begin);
        Coming coming = coming_after(slots, begin, count, end);
        fetch_agents(step, slots, begin, count, end);
        Lineup lineup = line_up(step, &slots[begin], count);
        Results results = avoid_batch(step, &lineup, &coming);
        kept += move_batch(step, &lineup, &results, &eventful[kept]);
        begin += count;
    }
    return kept;
}

// The kernel of moving, with one agent in each SIMD lane. See move.h.
#pragma once

#include "crowd/detail.h"
#include "crowd/follow/move.h"
#include "crowd/follow/rest.h"
#include "crowd/follow/turn_kernel.h"

#define FRUSTRATION_SECONDS 0.4F // over which frustration rises and falls
#define SHOVE_SECONDS 0.1F       // over which a shove builds up and dies away, so that agents do not vibrate
#define UNHINDERED 1e-4F         // a frustration that counts as none

#define AVOIDANCE_WORDS (sizeof(Avoidance) / sizeof(float))

// What avoidance has found.
typedef struct {
    Vectors velocity, shove, preferred;
    Floats speed_share;  // of its preferred speed, that others leave it
    Floats checked_gap;  // every body with a smaller gap than this was taken into account
    Floats pressing_gap; // as in its input
    Ints overlaps;       // its nearest neighbour
    Ints is_ghost;
} Results;

// Avoidance, as each agent is to keep it.
typedef struct {
    Vectors velocity, facing, shove;
    Floats frustration;
    Ints calm_steps, is_clear;
} Outcomes;

static inline Vectors or_zero_below(Vectors v, Floats least) {
    return choose_vectors(dots(v, v) < least * least, (Vectors){all(0), all(0)}, v);
}

static INLINED void take_results(const Lineup *lineup, const Results *results, Outcomes *outcomes) {
    Floats least = min(all(AT_REST), accelerations_of(lineup) * lineup->seconds / 2.0F);
    outcomes->velocity = or_zero_below(results->velocity, least);
    Floats frustration = WALKER_FLOAT(lineup, avoidance.frustration);
    Floats hindrance = clamped(1.0F - results->speed_share, 0, 1);
    frustration += (hindrance - frustration) * min(lineup->seconds * (1 / FRUSTRATION_SECONDS), all(1));
    outcomes->frustration = choose(frustration < UNHINDERED, all(0), min(frustration, all(1)));
    Vectors shove = WALKER_VECTOR(lineup, avoidance.shove), push = results->shove;
    shove = plus(shove, times(minus(push, shove), min(lineup->seconds * (1 / SHOVE_SECONDS), all(1))));
    outcomes->shove = or_zero_below(shove, all(AT_REST));
    Ints calm_steps = WALKER_INT(lineup, avoidance.calm_steps);
    Ints is_calm = are_zero(push) & (WALKER_INT(lineup, duty.kind) != DUTY_MAKE_WAY);
    outcomes->calm_steps = choose_ints(is_calm, calm_steps + ((calm_steps < LONG_CALM) & 1), (Ints){0});
}

// Changes only the agents that are `on_ground`.
static INLINED void keep_outcomes(const Lineup *lineup, const Outcomes *outcomes, Ints on_ground) {
    Floats before[AVOIDANCE_WORDS], words[AVOIDANCE_WORDS] = {0};
    load_words(&lineup->walkers, offsetof(Walker, avoidance), sizeof(Avoidance), before);
    WORD_OF(words, Avoidance, velocity.x) = outcomes->velocity.x;
    WORD_OF(words, Avoidance, velocity.z) = outcomes->velocity.z;
    WORD_OF(words, Avoidance, facing.x) = outcomes->facing.x;
    WORD_OF(words, Avoidance, facing.z) = outcomes->facing.z;
    WORD_OF(words, Avoidance, shove.x) = outcomes->shove.x;
    WORD_OF(words, Avoidance, shove.z) = outcomes->shove.z;
    WORD_OF(words, Avoidance, frustration) = outcomes->frustration;
    SET_PART(words, Avoidance, calm_steps, outcomes->calm_steps);
    SET_PART(words, Avoidance, is_clear, outcomes->is_clear & 1);
    choose_words(on_ground, words, before, AVOIDANCE_WORDS);
    store_words(&lineup->walkers, offsetof(Walker, avoidance), sizeof(Avoidance), words);
}

// Whether each agent's stride certainly stays in its polygon, and within the gaps that avoidance has checked.
static INLINED Ints have_clear_strides(const CrowdStep *step, const Lineup *lineup, const Results *results,
                                       Vectors velocity) {
    Records clearings = RECORDS_OF(step->scratch->avoidance.clearings.items, lineup->slots);
    Vectors move = times(velocity, lineup->seconds);
    Ints x = WALKER_INT(lineup, location.at.x), z = WALKER_INT(lineup, location.at.z);
    Vectors from_centre = metres_between(INT_FIELD(clearings, Clearing, inside.centre.x),
                                         INT_FIELD(clearings, Clearing, inside.centre.z), x, z);
    Floats reach = SURELY * lengths(plus(from_centre, move)) + (float)to_metres(4);
    Floats gap = results->checked_gap;
    return (reach < FLOAT_FIELD(clearings, Clearing, inside.radius) * (float)to_metres(1)) &
           fit_their_clearings(lineup, &clearings) & (x == ints_at(step->context.spatial->x.items, lineup->sorted)) &
           (z == ints_at(step->context.spatial->z.items, lineup->sorted)) &
           (SURELY * 4.0F * dots(move, move) < gap * gap);
}

// What nf_crowd_walk comes to for a clear stride.
static inline void walk_on(const CrowdStep *step, Walker *walker, Body *body) {
    Vec2 to =
        add(ground_of(body->pose.position), scale(widen(walker->avoidance.velocity), stride_seconds(step, walker)));
    walker->location.at = point_of(to);
    NF_ASSERT(polygon_holds(&step->meshes->items[walker->mesh], walker->location.polygon, walker->location.at));
    stride_to(body, at_height(to, height_of(&step->meshes->items[walker->mesh], walker->location)));
}

// One step of Newton's method makes a unit vector of floats into one of doubles.
static inline void turn_body(Body *body, Vec2f facing) {
    Vec2 unit = scale(widen(facing), 1.5 - 0.5 * dot(widen(facing), widen(facing)));
    body->stride.turn = narrow(sub(unit, body->pose.facing));
    body->pose.facing = unit;
}

// What is left to do for the agents of a batch, one by one. Each has a bit.
typedef struct {
    uint32_t is_ours; // navfolk moves its body, which
    uint32_t turns, walks_on, walks_carefully;
    uint32_t is_still, is_piled, is_eventful;
} Chores;

static INLINED Chores take_outcomes(const CrowdStep *step, const Lineup *lineup, const Results *results) {
    Ints on_ground = (WALKER_INT(lineup, mesh) != (int32_t)NONE) & (INT_FIELD(lineup->bodies, Body, dead) == 0);
    Ints is_ours = on_ground & (WALKER_INT(lineup, mover) == NFK_MOVER_NAVFOLK);
    Ints is_buried = results->is_ghost & (INT_FIELD(lineup->settings, MoveSettings, avoids) != 0);
    Outcomes outcomes;
    take_results(lineup, results, &outcomes);
    outcomes.is_clear = (results->overlaps | is_buried) == 0;
    Gait gait = {outcomes.velocity, results->preferred, outcomes.frustration};
    Ints turns = on_ground & choose_facings(lineup, gait, &outcomes.facing);
    Ints walks = on_ground & (are_zero(outcomes.velocity) == 0);
    Ints is_clear = step->with_vehicles ? (Ints){0} : have_clear_strides(step, lineup, results, outcomes.velocity);
    Ints is_eventful = (results->pressing_gap != PRESSES_NOBODY) | (WALKER_INT(lineup, event) != 0);
    uint32_t count = lineup->count;
    Chores chores = {.is_ours = lanes_where(is_ours, count),
                     .turns = lanes_where(is_ours & turns, count),
                     .walks_on = lanes_where(is_ours & walks & is_clear, count),
                     .walks_carefully = lanes_where(is_ours & walks & (is_clear == 0), count),
                     .is_still = lanes_where((walks | turns) == 0, count),
                     .is_piled = lanes_where(on_ground & (outcomes.is_clear == 0), count),
                     .is_eventful = lanes_where(is_eventful, count)};
    keep_outcomes(lineup, &outcomes, on_ground);
    return chores;
}

// Lists the agents that press on others or have an event, and returns how many they are.
static INLINED uint32_t move_batch(const CrowdStep *step, const Lineup *lineup, const Results *results,
                                   uint32_t *eventful) {
    Walker *walkers = step->crowd->walkers.items;
    Body *bodies = step->context.entities->bodies.items;
    const uint32_t *slots = lineup->listed;
    for (uint32_t i = 0; i < lineup->count; i++) {
        prefetch_ground(step, &walkers[slots[i]]);
        bodies[slots[i]].stride = (PoseChange){0};
    }
    Chores chores = take_outcomes(step, lineup, results);
    FOR_EACH_LANE(i, chores.is_piled) nf_rest_forget_place(&walkers[slots[i]]);
    FOR_EACH_LANE(i, chores.turns) turn_body(&bodies[slots[i]], walkers[slots[i]].avoidance.facing);
    FOR_EACH_LANE(i, chores.walks_on) walk_on(step, &walkers[slots[i]], &bodies[slots[i]]);
    FOR_EACH_LANE(i, chores.walks_carefully) nf_crowd_walk(step, slots[i], LANE(results->checked_gap, i));
    FOR_EACH_LANE(i, chores.is_ours) bodies[slots[i]].velocity = walkers[slots[i]].avoidance.velocity;
    FOR_EACH_LANE(i, chores.is_still) nf_crowd_consider_sleep(step, slots[i]);
    for (uint32_t i = 0; step->crowd->uses_detail && i < lineup->count; i++) {
        if (bodies[slots[i]].turn) nf_crowd_consider_nap(step, slots[i]);
    }
    uint32_t kept = 0;
    FOR_EACH_LANE(i, chores.is_eventful) {
        avoidance_input_of(step, slots[i])->pressing_gap = LANE(results->pressing_gap, i);
        eventful[kept++] = slots[i];
    }
    return kept;
}

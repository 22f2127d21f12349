// Avoidance, with an agent in each lane. It has three layers:
//   shoving   one who is in the way of a hindered agent with more authority wishes to step aside;
//   foresight ORCA (van den Berg, Guy, Lin and Manocha, 2011) picks the nearest velocity that stays clear for a while;
//   contact   after the acceleration limit, no agent may use more than half of the gap to another in one step.
// Standing still always obeys the last, so agents never overlap, however dense the crowd.
#pragma once

#include "crowd/programme.h"

#define COMFORT 0.04F         // metres that foresight leaves between agents
#define PARTING_SECONDS 0.25F // in which agents that were put down overlapping aim to be apart
#define SHOVING_GAP 0.7F      // metres
#define SHOVE_KEPT 1.2F       // of its force, from one agent to the next; over 1, since few stand in line
#define BRUSHING 0.25F        // of its force, with which it moves one that it squeezes past
#define HINDERING_GAP 0.9F    // metres
#define ALIKE 0.3F            // the cosine between the wishes of two who go the same way
#define FELLOW_SECONDS 0.2    // the horizon between them
#define LEAST_FORCE 0.1F

typedef struct {
    Batch batch;
    Vectors velocity;
    Floats speed, standing, urgency, closest_urgency, heeded;
    Neighbour neighbours[NEIGHBOURS];
    int neighbour_count; // the most that any lane has
} Agents;

typedef struct {
    Vectors force;
    Ints authority; // 0 if it is not shoved
} Shove;

static inline Vectors load_vectors(const float *x, const float *z, uint32_t first) {
    return (Vectors){load_floats(&x[first]), load_floats(&z[first])};
}

// Yields to the highest authority that presses on it, by backing away from that agent.
static inline Shove feel_shove(const Agents *agents, Ints own_authority) {
    Shove shove = {{all(0), all(0)}, (Ints){0}};
    for (int k = 0; k < agents->neighbour_count; k++) {
        const Neighbour *other = &agents->neighbours[k];
        Floats pressure = -dots(other->urge, other->direction);
        Floats brushing = choose(pressure > 0.0F, crosses(other->urge, other->direction), all(0));
        pressure = most(pressure, most(brushing, -brushing) * choose(other->gap < 2 * COMFORT, all(BRUSHING), all(0)));
        Ints shoves = other->present & (other->gap < SHOVING_GAP) & (pressure > LEAST_FORCE) &
                      (other->authority >= own_authority) & (other->authority > shove.authority);
        if (!any(shoves)) continue;
        Floats force = least(least(pressure * SHOVE_KEPT, all(1)), (SHOVING_GAP - other->gap) * (3 / SHOVING_GAP));
        shove.force = choose_vectors(shoves, times(other->direction, -force), shove.force);
        shove.authority = as_ints(choose(shoves, as_floats(other->authority - 1), as_floats(shove.authority)));
    }
    return shove;
}

// Everyone who is hindered bears the same way, which turns a standoff into a roundabout. A queue is no standoff.
static inline Vectors bear_aside(const Agents *agents, Vectors wish, Floats sidestep) {
    Ints hindered = (Ints){0};
    for (int k = 0; k < agents->neighbour_count; k++) {
        const Neighbour *other = &agents->neighbours[k];
        hindered |= other->present & (other->is_fellow == 0) & (dots(other->direction, wish) > 0.0F) &
                    (other->gap < HINDERING_GAP);
    }
    Vectors borne = times(plus(wish, times(lefts(wish), sidestep)), 1.0F / root(sidestep * sidestep + 1.0F));
    return choose_vectors(hindered, borne, wish);
}

// The least change of relative velocity that avoids a collision within the horizon: `most` along `normal`, which points
// into the obstacle. It is negative when they are on course to collide.
static inline Limit way_out(const Neighbour *other, Vectors closing, Floats urgency) {
    Floats clearance = other->gap - COMFORT;
    Floats reach = other->distance - clearance;
    Vectors from_centre = minus(closing, times(other->direction, other->distance * urgency));
    Floats off_centre = lengths(from_centre);
    Limit by_cap = {times(from_centre, -1.0F / off_centre), off_centre - reach * urgency};

    Floats sine = least(reach / other->distance, all(1));
    Floats cosine = root(1.0F - sine * sine) * choose(crosses(other->direction, closing) >= 0.0F, all(-1), all(1));
    Vectors leg_normal = plus(times(other->direction, sine), times(lefts(other->direction), cosine));
    Limit by_leg = {leg_normal, -dots(closing, leg_normal)};

    Floats touching = least(other->gap, all(0)) * (2 / PARTING_SECONDS) - dots(closing, other->direction);
    Ints at_cap = dots(by_cap.normal, other->direction) > sine;
    Ints apart = clearance > 0.0F;
    return (Limit){choose_vectors(apart, choose_vectors(at_cap, by_cap.normal, by_leg.normal), other->direction),
                   choose(apart, choose(at_cap, by_cap.most, by_leg.most), touching)};
}

// Equals share the change. Otherwise the lower makes all of it, unless they overlap, and may use all the slack.
static inline Limit foresight_limit(const Agents *agents, const Neighbour *other) {
    Limit out = way_out(other, minus(agents->velocity, other->velocity),
                        choose(other->is_fellow, agents->closest_urgency, agents->urgency));
    Ints excused = (agents->standing > other->standing) & (out.most < 0.0F) & (other->gap > -1e-3F);
    Floats share = choose(agents->standing < other->standing, all(1), choose(excused, all(0), all(0.5F)));
    Floats limit = dots(agents->velocity, out.normal) + share * out.most;
    limit = choose(excused, most(limit, all(0)), limit); // it is never asked to keep moving for a lesser
    return (Limit){out.normal, choose(other->present, limit, all(NO_LIMIT))};
}

static inline void add_walls(Programme *programme, const Fields *fields, uint32_t first) {
    Limit wall = {load_vectors(fields->wall_x, fields->wall_z, first), load_floats(&fields->wall_limit[first])};
    Limit other = {load_vectors(fields->other_wall_x, fields->other_wall_z, first),
                   load_floats(&fields->other_wall_limit[first])};
    add_limit(programme, wall);
    add_limit(programme, other);
}

static inline Vectors look_ahead(const Agents *agents, const Fields *fields, Vectors wish) {
    Programme programme;
    begin_programme(&programme, wish, agents->speed);
    add_walls(&programme, fields, agents->batch.first);
    for (int k = 0; k < agents->neighbour_count; k++)
        add_limit(&programme, foresight_limit(agents, &agents->neighbours[k]));
    return programme.best;
}

static inline Floats contact_limit(const Agents *agents, const Neighbour *other, float seconds) {
    Floats limit = most(other->gap, all(0)) * (0.5F / seconds);
    return choose(other->present & (limit < agents->speed), limit, all(NO_LIMIT));
}

static inline Vectors keep_apart(const Agents *agents, const Fields *fields, Vectors wish, float seconds) {
    Programme programme;
    begin_programme(&programme, wish, agents->speed);
    add_walls(&programme, fields, agents->batch.first);
    Ints failed = (Ints){0};
    for (int k = 0; k < agents->neighbour_count; k++) {
        Limit limit = {agents->neighbours[k].direction, contact_limit(agents, &agents->neighbours[k], seconds)};
        if (!any(limit.most < NO_LIMIT)) continue;
        add_limit(&programme, limit);
        failed |= dots(programme.best, limit.normal) > limit.most + 1e-4F; // only by rounding, in a wedge of no width
    }
    return choose_vectors(failed, (Vectors){all(0), all(0)}, programme.best);
}

static inline Ints goes_alike(Vectors a, Vectors b) {
    Floats agreement = dots(a, b);
    return (agreement > 0.0F) & (agreement * agreement > dots(a, a) * dots(b, b) * (ALIKE * ALIKE));
}

static inline void load_agents(const CrowdStep *step, uint32_t first, uint32_t count, Agents *agents) {
    const Fields *fields = &step->scratch->fields;
    agents->batch = load_batch(step->nearby, fields, first, count);
    agents->velocity = load_vectors(fields->velocity_x, fields->velocity_z, first);
    agents->speed = load_floats(&fields->speed[first]);
    agents->urgency = load_floats(&fields->urgency[first]);
    agents->standing = load_floats(&fields->standing[first]);
    Floats keys[NEIGHBOURS];
    find_nearest_keys(step->nearby, fields, &agents->batch, keys);
    agents->heeded = gap_heeded(&agents->batch, keys[NEIGHBOURS - 1]);
    Vectors wish = load_vectors(fields->wish_x, fields->wish_z, first);
    agents->closest_urgency = most(agents->urgency, all((float)(1 / greater(step->seconds, FELLOW_SECONDS))));
    int k = 0;
    for (; k < NEIGHBOURS && any(as_ints(keys[k]) != NO_KEY); k++) {
        agents->neighbours[k] = gather_neighbour(step->nearby, fields, &agents->batch, keys[k]);
        agents->neighbours[k].is_fellow = goes_alike(agents->neighbours[k].urge, wish);
    }
    agents->neighbour_count = k;
}

static inline void store_choices(const CrowdStep *step, const Agents *agents, Vectors velocity, Floats headway,
                                 Shove shove) {
    const uint32_t *slots = &step->nearby->slots.items[agents->batch.first];
    for (uint32_t i = 0; i < agents->batch.count; i++) {
        step->scratch->fields.choices.items[slots[i]] = (Choice){
            .velocity_x = LANE(velocity.x, i),
            .velocity_z = LANE(velocity.z, i),
            .headway = LANE(headway, i),
            .heeded = LANE(agents->heeded, i),
            .shove_x = LANE(shove.force.x, i),
            .shove_z = LANE(shove.force.z, i),
            .shove_authority = LANE(shove.authority, i),
        };
    }
}

static inline void avoid_batch(const CrowdStep *step, uint32_t first, uint32_t count) {
    const Fields *fields = &step->scratch->fields;
    Agents agents;
    load_agents(step, first, count, &agents);
    Vectors own_wish = load_vectors(fields->wish_x, fields->wish_z, first);
    Shove shove = feel_shove(&agents, load_ints(&fields->authority.items[first]));
    Vectors wish = bear_aside(&agents, own_wish, load_floats(&fields->sidestep[first]));
    Vectors urge = load_vectors(fields->urge_x, fields->urge_z, first);
    Ints yields = load_floats(&fields->yields[first]) > 0.0F;
    Floats kept = 1.0F - least(root(dots(urge, urge)), all(1));
    wish = choose_vectors(yields, plus(times(wish, kept), times(urge, agents.speed)), wish);

    Vectors foreseen = look_ahead(&agents, fields, wish);
    Vectors change = shortened(minus(foreseen, agents.velocity), load_floats(&fields->agility[first]));
    Vectors chosen = keep_apart(&agents, fields, plus(agents.velocity, change), (float)step->seconds);

    Floats wished = dots(own_wish, own_wish);
    Floats headway = choose(wished > 1e-8F, dots(foreseen, own_wish) / most(wished, all(1e-8F)), all(1));
    store_choices(step, &agents, chosen, headway, shove);
}

// A batch stops at the end of a row, so that its agents are close together and share their candidates.
static inline void avoid_ranks(const CrowdStep *step, uint32_t begin, uint32_t end) {
    while (begin < end) {
        uint32_t row_end = whole_row(step->nearby, step->nearby->keys.items[begin] >> KEY_COLUMN_BITS).end;
        uint32_t left = (row_end < end ? row_end : end) - begin;
        uint32_t count = left < LANES ? left : LANES;
        avoid_batch(step, begin, count);
        begin += count;
    }
}

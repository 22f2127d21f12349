// A batch of awake agents, one to a SIMD lane, as steering and moving go through them. Lanes past `count` repeat the
// first agent.
#pragma once

#include "base/records.h"
#include "crowd/follow/visit.h"

#define SURELY 1.001F // a margin for rounding, where a doubt only sends an agent the long way

typedef struct {
    const uint32_t *listed; // their slots
    uint32_t count;
    Ints slots, sorted;
    Records walkers, bodies, settings;
    Ints steps;     // that its stride covers,
    Floats seconds; // and their length
} Lineup;

#define WALKER_INT(lineup, field) INT_FIELD((lineup)->walkers, Walker, field)
#define WALKER_FLOAT(lineup, field) FLOAT_FIELD((lineup)->walkers, Walker, field)
// NOLINTNEXTLINE(bugprone-macro-parentheses): the second argument names a field
#define WALKER_VECTOR(lineup, field) ((Vectors){WALKER_FLOAT(lineup, field.x), WALKER_FLOAT(lineup, field.z)})

static INLINED Lineup line_up(const CrowdStep *step, const uint32_t *slots, uint32_t count) {
    Lineup lineup;
    lineup.listed = slots;
    lineup.count = count;
    lineup.slots = listed_ints(slots, count);
    lineup.sorted = ints_at(step->context.spatial->sorted_indices.items, lineup.slots);
    lineup.walkers = RECORDS_OF(step->crowd->walkers.items, lineup.slots);
    lineup.bodies = RECORDS_OF(step->context.entities->bodies.items, lineup.slots);
    lineup.settings = RECORDS_OF(step->crowd->shared_move_settings.records.items, WALKER_INT(&lineup, move_settings));
    lineup.steps = 1 + WALKER_INT(&lineup, nap.steps);
    lineup.seconds = to_floats(lineup.steps) * (float)step->context.seconds;
    return lineup;
}

static INLINED Floats accelerations_of(const Lineup *lineup) {
    Floats own = DOUBLE_FIELD(lineup->settings, MoveSettings, acceleration);
    return choose(own > 0.0F, own, max(all(USUAL_ACCELERATION), WALKER_FLOAT(lineup, speed) / (float)SPEEDING_SECONDS));
}

static INLINED Vectors facings_of(const Lineup *lineup) {
    return (Vectors){DOUBLE_FIELD(lineup->bodies, Body, pose.facing.x),
                     DOUBLE_FIELD(lineup->bodies, Body, pose.facing.z)};
}

static inline Vectors metres_between(Ints from_x, Ints from_z, Ints to_x, Ints to_z) {
    return times((Vectors){to_floats(to_x - from_x), to_floats(to_z - from_z)}, all((float)to_metres(1)));
}

static inline Ints are_zero(Vectors v) {
    return (v.x == 0.0F) & (v.z == 0.0F);
}

// Whether each agent's clearing is the one for where it stands.
static INLINED Ints fit_their_clearings(const Lineup *lineup, const Records *clearings) {
    return (INT_FIELD(*clearings, Clearing, polygon) == WALKER_INT(lineup, location.polygon)) &
           (INT_FIELD(*clearings, Clearing, mesh) == WALKER_INT(lineup, mesh));
}

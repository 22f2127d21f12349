// The walls that each agent of a batch must not steer into. Part of the avoidance kernel.
#pragma once

#include "crowd/avoid/linear_program.h"
#include "crowd/follow/lineup.h"

#define WALL_SECONDS 0.2F // avoidance may not steer at a wall faster than would reach it in this time

// Whether each agent's clearing shows that no wall is within this many metres.
static INLINED Ints are_in_open(const CrowdStep *step, const Lineup *lineup, Floats reach) {
    Records clearings = RECORDS_OF(step->scratch->avoidance.clearings.items, lineup->slots);
    Vectors away =
        metres_between(INT_FIELD(clearings, Clearing, open.centre.x), INT_FIELD(clearings, Clearing, open.centre.z),
                       WALKER_INT(lineup, location.at.x), WALKER_INT(lineup, location.at.z));
    Floats radius = (FLOAT_FIELD(clearings, Clearing, open.radius) - 2.0F) * (float)to_metres(1);
    return (SURELY * (lengths(away) + reach) < radius) & fit_their_clearings(lineup, &clearings);
}

// The route is known to be walkable, so no wall may forbid the preferred velocity itself. That would halt the agent at
// every corner.
static void find_walls_of(const CrowdStep *step, uint32_t slot, double seconds, uint32_t lane,
                          HalfPlane planes[NEAR_WALLS]) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    Clearing *clearing = &step->scratch->avoidance.clearings.items[slot];
    NearWall walls[NEAR_WALLS] = {{.distance = -1}, {.distance = -1}};
    clearing_move_to(clearing, walker->mesh, walker->location);
    if (!nf_clearing_walls(clearing, &step->meshes->items[walker->mesh], walker->location, own->speed * seconds, walls))
        return;
    bool is_on_route = !is_opposed(&walker->claim) && !has_lane(walker);
    Vec2 preferred = is_on_route ? (Vec2){own->preferred_x, own->preferred_z} : (Vec2){0};
    for (int i = 0; i < NEAR_WALLS && walls[i].distance >= 0; i++) {
        LANE(planes[i].normal.x, lane) = (float)walls[i].normal.x;
        LANE(planes[i].normal.z, lane) = (float)walls[i].normal.z;
        LANE(planes[i].bound, lane) = (float)max_of(walls[i].distance / seconds, dot(preferred, walls[i].normal));
    }
}

// `speed` is 0 for an agent that cannot move.
static INLINED void find_walls(const CrowdStep *step, const Lineup *lineup, Floats speed,
                               HalfPlane planes[NEAR_WALLS]) {
    Floats seconds = max(all(WALL_SECONDS), lineup->seconds);
    Ints has_way =
        (WALKER_INT(lineup, route.ahead) != (int32_t)NONE) & (WALKER_INT(lineup, link_state) != LINK_STATE_QUEUED);
    Ints may_move = (speed > 0.0F) & (has_way | (are_zero(WALKER_VECTOR(lineup, avoidance.velocity)) == 0));
    for (int i = 0; i < NEAR_WALLS; i++) planes[i] = (HalfPlane){{all(1), all(0)}, all(UNBOUNDED)};
    FOR_EACH_LANE(i, lanes_where(may_move & (are_in_open(step, lineup, speed * seconds) == 0), lineup->count))
    find_walls_of(step, lineup->listed[i], LANE(seconds, i), i, planes);
    for (uint32_t lane = lineup->count; lane < LANES; lane++) { // these repeat the first agent
        for (HalfPlane *plane = planes; plane < planes + NEAR_WALLS; plane++) {
            LANE(plane->normal.x, lane) = LANE(plane->normal.x, 0);
            LANE(plane->normal.z, lane) = LANE(plane->normal.z, 0);
            LANE(plane->bound, lane) = LANE(plane->bound, 0);
        }
    }
}

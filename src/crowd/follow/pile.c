#include "crowd/follow/pile.h"

#define STRAIGHT_SECONDS 8 // for which an agent keeps its direction, so that walls do not gather a new pile

bool nf_crowd_is_buried(const CrowdStep *step, uint32_t slot) {
    const SpatialIndex *spatial = step->context.spatial;
    const Body *bodies = step->context.entities->bodies.items;
    uint32_t sorted = spatial->sorted_indices.items[slot];
    Point here = sorted_point(spatial, sorted);
    int64_t reach = to_units(2 * BURIED_SHARE * bodies[slot].radius);
    uint32_t depth = 0;
    for (uint32_t back = 1; back <= PILE_LOOK && back <= sorted && depth < PILE_DEPTH; back++) {
        Point away = offset(here, sorted_point(spatial, sorted - back));
        if (away.x < -reach) break;
        if (exact_dot(away, away) >= reach * reach) continue;
        uint32_t other = spatial->slots.items[sorted - back];
        if (to_metres(length(units_of(away))) >= BURIED_SHARE * (bodies[slot].radius + bodies[other].radius)) continue;
        depth += is_solid(step, other) && share_storey(&bodies[slot], &bodies[other]);
    }
    return depth == PILE_DEPTH;
}

// Velocities are spread evenly over a disc, so that a pile becomes one.
Vec2 nf_crowd_leave_pile(const CrowdStep *step, uint32_t slot, Vec2 preferred) {
    Random random = {scramble((uint64_t)(step->context.now / STRAIGHT_SECONDS) << 32 | slot)};
    Vec2 direction = nf_direction(random_between(&random, 0, 2 * PI));
    double speed = step->crowd->walkers.items[slot].speed * sqrt(random_between(&random, 0.05, 1));
    return add(scale(preferred, 0.5), scale(direction, speed));
}

#include "crowd/follow/move.h"

#include "crowd/follow/vehicles.h"
#include "crowd/kernels.h"
#include "crowd/sleep.h"

#define SLIDE_ATTEMPTS 3
#define ROUNDING 2e-5 // metres: neighbours are seen on the lattice
#define HAIR (8 * ROUNDING)

// The share of a move that uses at most half of the gap to every other body. Avoidance ensures this only for the
// nearest few.
static double clear_share(const CrowdStep *step, uint32_t slot, Vec2 move) {
    const AvoidanceBuffers *buffers = &step->scratch->avoidance;
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    Point here = {own->x, own->z};
    double reach = 2 * length(move) + own->radius;
    double share = 1;
    if (is_ghost(own)) return share;
    SpatialScan scan = scan_bodies(step->context.spatial, metres_of(here), reach);
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        Vec2 away = metres_of(offset(here, sorted_point(step->context.spatial, sorted)));
        const AvoidanceInput *other = &buffers->inputs[sorted];
        if (dot(move, away) <= 0 || own->bottom >= other->top || own->top <= other->bottom) continue;
        double distance = length(away);
        double allowed = max_of(distance - own->radius - other->radius, 0) / 2 + ROUNDING;
        share = min_of(share, allowed * distance / dot(move, away));
    }
    return share;
}

// A sliver of a polygon may hold no lattice point along its wall, so a slide there stays where it is, or ends far off
// at a corner. This walks the part of a move that leads that way, a hair's breadth to either side.
static bool skirt_wall(const CrowdStep *step, uint32_t slot, Point to, Point slid, NavLocation *end) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    Vec2 from = metres_of(walker->location.at);
    Vec2 move = sub(metres_of(to), from);
    Vec2 slide = sub(metres_of(slid), from);
    Vec2 along = unit_or(length(slide) > HAIR ? slide : move, (Vec2){0});
    for (int side = -1; side <= 1; side += 2) {
        Vec2 way = add(scale(along, dot(move, along)), scale(left_of(along), side * HAIR / 2));
        *end = walker->location;
        if (nf_walk(&step->meshes->items[walker->mesh], end, point_of(add(from, way))) &&
            clear_share(step, slot, way) == 1)
            return true;
    }
    return false;
}

// Stopping at a wall is part of the move that avoidance allowed. Sliding along the wall is not, so a slide is checked
// against other bodies. A slide round a corner can end farther away than the move aimed, and is then tried shorter.
static NavLocation slide_or_stop(const CrowdStep *step, uint32_t slot, const Walker *walker, NavLocation blocked,
                                 Point to) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Point from = walker->location.at;
    double longest = length(metres_of(offset(from, to))) + HAIR;
    NavLocation slid = blocked;
    double slid_metres = 0;
    for (int attempt = 0; attempt < SLIDE_ATTEMPTS; attempt++) {
        slid = nf_slide(mesh, blocked, point_of(mix(metres_of(from), metres_of(to), 1 - 0.3 * attempt)));
        Vec2 move = metres_of(offset(from, slid.at));
        slid_metres = length(move);
        if (slid_metres <= HAIR) break;
        if (slid_metres <= longest && clear_share(step, slot, move) == 1) return slid;
    }
    NavLocation skirted;
    if ((slid_metres <= HAIR || slid_metres > longest) && skirt_wall(step, slot, to, slid.at, &skirted)) return skirted;
    if (slid_metres <= HAIR && clear_share(step, slot, metres_of(offset(from, slid.at))) == 1) return slid;
    return length(metres_of(offset(from, blocked.at))) <= longest ? blocked : walker->location;
}

void nf_crowd_walk(const CrowdStep *step, uint32_t slot, double checked_gap) {
    Walker *walker = &step->crowd->walkers.items[slot];
    Body *body = &step->context.entities->bodies.items[slot];
    NF_ASSERT(walker->mover == NFK_MOVER_NAVFOLK && !body->dead);
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    double seconds = stride_seconds(step, walker);
    Vec2 move = scale(widen(walker->avoidance.velocity), seconds);
    bool is_fended = step->with_vehicles && nf_crowd_keep_off_vehicles(step, body, &move);
    if (is_fended || 4 * dot(move, move) > checked_gap * checked_gap) {
        move = scale(move, clear_share(step, slot, move));
        walker->avoidance.velocity = narrow(scale(move, 1 / seconds));
    }
    Vec2 from = ground_of(body->pose.position);
    Vec2 to = add(from, move); // finer than the lattice, so that the slowest walk still adds up
    NavLocation location = walker->location;
    Point target = point_of(to);
    Clearing *clearing = &step->scratch->avoidance.clearings.items[slot];
    clearing_move_to(clearing, walker->mesh, location);
    if (!nf_clearing_walk(clearing, mesh, &location, target)) {
        location = slide_or_stop(step, slot, walker, location, target);
        walker->lost_sight = true;
    }
    if (!same_point(location.at, target)) {
        to = metres_of(location.at);
        walker->avoidance.velocity = narrow(shorten_to(scale(sub(to, from), 1 / seconds), walker->speed));
    }
    NF_ASSERT(polygon_holds(mesh, location.polygon, location.at));
    walker->location = location;
    stride_to(body, at_height(to, height_of(mesh, location)));
}

void nf_crowd_avoid_and_move(CrowdStep *step) {
    AwakeAgents *awake = &step->awake;
    awake->eventful_count = nf_parallel_select(step->context.tasks, awake->count, AGENTS_A_TASK,
                                               step->scratch->kernels->avoid_and_move, step, awake->eventful);
    nf_crowd_wake_pressed(step);
}

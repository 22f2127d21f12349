// Each walker takes the velocity that avoidance chose: it turns, and unless the host moves it, walks the mesh.
#include "base/tasks.h"
#include "crowd/crowd.h"

#define TEMPER_SECONDS 0.4 // over which frustration rises and falls
#define AT_REST 1e-3       // m/s
#define ROUNDING 2e-5      // metres: neighbours are seen on the lattice

// The share of a move that uses at most half of the gap to every other body: what avoidance ensures for the nearest.
static double clear_share(const CrowdStep *step, uint32_t rank, Vec2 move) {
    const Fields *fields = &step->scratch->fields;
    Point here = point_at_rank(step->nearby, rank);
    double reach = 2 * length(move) + fields->radius[rank] + step->nearby->largest_radius;
    double share = 1;
    NearbyScan scan = scan_nearby(step->nearby, box_around(metres_of(here), reach));
    for (uint32_t other = next_rank(&scan); other != NONE; other = next_rank(&scan)) {
        Vec2 away = metres_of(offset(here, point_at_rank(step->nearby, other)));
        if (dot(move, away) <= 0 || !share_storey(fields, rank, other)) continue;
        double distance = length(away);
        double allowed = greater(distance - fields->radius[rank] - fields->radius[other], 0) / 2 + ROUNDING;
        share = lesser(share, allowed * distance / dot(move, away));
    }
    return share;
}

// Stopping at the wall is a part of the move that avoidance allowed. Sliding along it is not, so that is checked.
static Spot slide_or_stop(const CrowdStep *step, uint32_t rank, const Walker *walker, Spot blocked, Point to) {
    Point from = walker->spot.at;
    double longest = length(metres_of(offset(from, to))) + 8 * ROUNDING;
    Spot slid = nf_slide(&step->meshes->items[walker->mesh], blocked, to);
    Vec2 move = metres_of(offset(from, slid.at));
    if (length(move) <= longest && clear_share(step, rank, move) == 1) return slid;
    return length(metres_of(offset(from, blocked.at))) <= longest ? blocked : walker->spot;
}

static void walk(const CrowdStep *step, uint32_t rank, Walker *walker, Body *body) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Vec2 move = scale(walker->velocity, step->seconds);
    double heeded = step->scratch->fields.heeded[rank];
    if (4 * dot(move, move) > heeded * heeded) {
        walker->velocity = scale(walker->velocity, clear_share(step, rank, move));
        move = scale(walker->velocity, step->seconds);
    }
    Vec2 from = ground_of(body->pose.position);
    Vec2 to = add(from, move); // finer than the lattice, so that the slowest walk still adds up
    Spot spot = walker->spot;
    Point target = point_of(to);
    if (!nf_walk(mesh, &spot, target)) {
        spot = slide_or_stop(step, rank, walker, spot, target);
        walker->lost_sight = true;
    }
    if (!same_point(spot.at, target)) {
        to = metres_of(spot.at);
        walker->velocity = shorten_to(scale(sub(to, from), 1 / step->seconds), walker->gait.speed);
    }
    walker->spot = spot;
    body->pose.position = at_height(to, height_of(mesh, spot));
}

// It looks between where it goes and where it wants to go, so that jostling does not spin it.
static Vec2 next_facing(const Fields *fields, uint32_t rank, const Walker *walker, Vec2 facing) {
    Vec2 wish = {fields->wish_x[rank], fields->wish_z[rank]};
    Vec2 heading = add(walker->velocity, scale(wish, 1.5));
    double least = is_under_way(walker) ? AT_REST : 0.2 * walker->gait.speed + AT_REST;
    if (dot(heading, heading) < least * least) return facing;
    return turn_towards(facing, unit_or(heading, facing), walker->turn_limit);
}

static void take_choice(const CrowdStep *step, uint32_t rank, Walker *walker) {
    const Fields *fields = &step->scratch->fields;
    Vec2 chosen = {fields->chosen_x[rank], fields->chosen_z[rank]};
    walker->velocity = dot(chosen, chosen) < AT_REST * AT_REST ? (Vec2){0} : chosen;
    double hindrance = clamp(1 - fields->headway[rank], 0, 1);
    double frustration = walker->frustration;
    frustration += (hindrance - frustration) * lesser(step->seconds * (1 / TEMPER_SECONDS), 1);
    walker->frustration = frustration < 1e-4 ? 0 : (float)frustration;
    walker->shove_x = fields->shove_x[rank];
    walker->shove_z = fields->shove_z[rank];
    walker->shove_authority = fields->shove_authority[rank];
}

static void move(const CrowdStep *step, uint32_t rank) {
    uint32_t slot = step->nearby->slots.items[rank];
    Walker *walker = &step->crowd->walkers.items[slot];
    Body *body = &step->bodies->slots.items[slot];
    body->last_pose = body->pose;
    if (walker->gait.mover == NFK_MOVER_PLAYER) return;
    take_choice(step, rank, walker);
    walker->facing = next_facing(&step->scratch->fields, rank, walker, body->pose.facing);
    if (walker->gait.mover != NFK_MOVER_NAVFOLK) return;
    if (walker->velocity.x != 0 || walker->velocity.z != 0) walk(step, rank, walker, body);
    body->velocity = walker->velocity;
    body->pose.facing = walker->facing;
}

static void move_ranks(void *step, uint32_t begin, uint32_t end) {
    for (uint32_t rank = begin; rank < end; rank++) {
        if (rank + 4 < end) prefetch_rank(step, rank + 4);
        move(step, rank);
    }
}

void nf_crowd_move(CrowdStep *step) {
    nf_parallel_for(step->tasks, step->nearby->count, RANKS_A_TASK, move_ranks, step);
}

// Moving: each agent takes the velocity that avoidance chose. It turns and, unless the host moves it, walks the mesh.
#include "crowd/detail.h"
#include "crowd/follow/rest.h"
#include "crowd/follow/vehicles.h"
#include "crowd/follow/visit.h"

#define FRUSTRATION_SECONDS 0.4 // over which frustration rises and falls
#define SHOVE_SECONDS 0.1       // over which a shove builds up and dies away, so that agents do not vibrate
#define SLIDE_ATTEMPTS 3
#define AT_REST 1e-3  // m/s
#define ROUNDING 2e-5 // metres: neighbours are seen on the lattice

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
        const AvoidanceInput *other = &buffers->inputs.items[sorted];
        if (dot(move, away) <= 0 || own->bottom >= other->top || own->top <= other->bottom) continue;
        double distance = length(away);
        double allowed = max_of(distance - own->radius - other->radius, 0) / 2 + ROUNDING;
        share = min_of(share, allowed * distance / dot(move, away));
    }
    return share;
}

// Stopping at a wall is part of the move that avoidance allowed. Sliding along the wall is not, so a slide is checked
// against other bodies. A slide round a corner can end farther away than the move aimed, and is then tried shorter.
static NavLocation slide_or_stop(const CrowdStep *step, uint32_t slot, const Walker *walker, NavLocation blocked,
                                 Point to) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Point from = walker->location.at;
    double longest = length(metres_of(offset(from, to))) + 8 * ROUNDING;
    for (int attempt = 0; attempt < SLIDE_ATTEMPTS; attempt++) {
        NavLocation slid = nf_slide(mesh, blocked, point_of(mix(metres_of(from), metres_of(to), 1 - 0.3 * attempt)));
        Vec2 move = metres_of(offset(from, slid.at));
        if (length(move) <= longest && clear_share(step, slot, move) == 1) return slid;
    }
    return length(metres_of(offset(from, blocked.at))) <= longest ? blocked : walker->location;
}

static void walk(const CrowdStep *step, uint32_t slot, Walker *walker, Body *body) {
    NF_ASSERT(walker->mover == NFK_MOVER_NAVFOLK && !body->dead);
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    double seconds = stride_seconds(step, walker);
    Vec2 move = scale(widen(walker->avoidance.velocity), seconds);
    double checked_gap = avoidance_work_of(step, slot)->result.checked_gap;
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
    body->pose.position = at_height(to, height_of(mesh, location));
}

// An agent faces between its actual and its preferred velocity, so that jostling does not spin it.
static Vec2 next_facing(const AvoidanceInput *input, const Walker *walker, Vec2 facing, Vec2 turn_limit) {
    if (is_looking(walker)) return turn_towards(facing, widen(walker->look), turn_limit);
    Vec2 preferred = {input->preferred_x, input->preferred_z};
    Vec2 heading = add(widen(walker->avoidance.velocity), scale(preferred, 1.5 + 3 * walker->avoidance.frustration));
    bool stands_by = (preferred.x == 0 && preferred.z == 0) || is_waiting(&walker->claim) || is_off_route(walker);
    if (stands_by) heading = widen(walker->avoidance.velocity);
    double least_speed = (stands_by ? 0.5 * walker->speed : 0) + AT_REST;
    if (dot(heading, heading) < least_speed * least_speed) return facing;
    return turn_towards(facing, unit_or(heading, facing), turn_limit);
}

static void take_result(const CrowdStep *step, const AvoidanceResult *result, Walker *walker) {
    double seconds = stride_seconds(step, walker);
    Vec2 chosen = widen(result->velocity);
    double least = min_of(AT_REST, acceleration_of(move_settings_of(step->crowd, walker)) * seconds / 2);
    walker->avoidance.velocity = dot(chosen, chosen) < least * least ? (Vec2f){0} : result->velocity;
    double hindrance = clamp(1 - result->speed_share, 0, 1);
    double frustration = walker->avoidance.frustration;
    frustration += (hindrance - frustration) * min_of(seconds * (1 / FRUSTRATION_SECONDS), 1);
    walker->avoidance.frustration = frustration < 1e-4 ? 0 : (float)frustration;
    Vec2 shove = mix(widen(walker->avoidance.shove), widen(result->shove), min_of(seconds / SHOVE_SECONDS, 1));
    walker->avoidance.shove = dot(shove, shove) < AT_REST * AT_REST ? (Vec2f){0} : narrow(shove);
    if (!is_zero(result->shove) || walker->duty.kind == DUTY_MAKE_WAY) {
        walker->avoidance.calm_steps = 0;
    } else if (walker->avoidance.calm_steps < LONG_CALM) {
        walker->avoidance.calm_steps++;
    }
}

static Vec2 turn_limit_of(const CrowdStep *step, const Walker *walker) {
    Vec2 each = widen(move_settings_of(step->crowd, walker)->turn_limit);
    Vec2 limit = each;
    for (uint32_t i = 1; i < stride_steps(walker) && limit.x > -each.x; i++) limit = rotate(limit, each);
    return limit;
}

// Returns whether the agent has moved or turned, or wants to.
static bool move_body(const CrowdStep *step, uint32_t slot, const AvoidanceResult *result) {
    const AvoidanceInput *input = avoidance_input_of(step, slot);
    Walker *walker = &step->crowd->walkers.items[slot];
    Body *body = &step->context.entities->bodies.items[slot];
    Pose before = body->pose;
    body->stride = (PoseChange){0};
    if (walker->mesh == NONE || body->dead) return false;
    take_result(step, result, walker);
    walker->avoidance.is_clear = !result->overlaps && !(is_ghost(input) && is_solid(step, slot));
    if (!walker->avoidance.is_clear) nf_rest_forget_place(walker);
    Vec2 facing = next_facing(input, walker, before.facing, turn_limit_of(step, walker));
    walker->avoidance.facing = narrow(facing);
    bool walks = !is_zero(walker->avoidance.velocity);
    if (walker->mover == NFK_MOVER_NAVFOLK) {
        if (walks) walk(step, slot, walker, body);
        body->velocity = walker->avoidance.velocity;
        body->pose.facing = facing;
        body->stride = stride_between(before, body->pose);
    }
    return walks || facing.x != before.facing.x || facing.z != before.facing.z;
}

static void move(const CrowdStep *step, uint32_t slot) {
    const AvoidanceResult *result = &avoidance_work_of(step, slot)->result;
    if (!move_body(step, slot, result)) nf_crowd_consider_sleep(step, slot);
    if (step->context.entities->bodies.items[slot].turn) nf_crowd_consider_nap(step, slot);
    if (result->presses) step->crowd->wakefulness.items[slot] |= PRESSING;
}

static void move_share(void *data, uint32_t begin, uint32_t end) {
    const CrowdStep *step = data;
    visit_walkers(step, &step->awake.slots[begin], end - begin, offsetof(Walker, rest), move);
}

void nf_crowd_move(CrowdStep *step) {
    nf_parallel_for(step->context.tasks, step->awake.count, AGENTS_A_TASK, move_share, step);
    nf_crowd_wake_pressed(step);
    nf_arena_give_back(step->context.arena, step->awake.slots);
}

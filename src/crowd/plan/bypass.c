#include <string.h>

#include "crowd/plan/plan.h"
#include "nav/query/locate.h"
#include "nav/query/walk.h"
#include "nav/query/walls.h"

#define KNOWN_RADII 30  // within which a stalled agent learns of blockers that others have found
#define WIDEST_RADII 10 // of a passage that a row may block
#define MARGIN 1.3      // times its radius, that an agent leaves as it rounds the end of a row

// Firm bodies that leave no room between them for a walker.
typedef struct {
    uint32_t slots[MAX_BLOCKERS];
    uint32_t count;
} Row;

static void join_row(Row *row, uint32_t slot) {
    for (uint32_t i = 0; i < row->count; i++) {
        if (row->slots[i] == slot) return;
    }
    if (row->count < MAX_BLOCKERS) row->slots[row->count++] = slot;
}

static Row find_row(const CrowdStep *step, uint32_t slot) {
    const Body *bodies = step->context.entities->bodies.items;
    const Walker *walker = &step->crowd->walkers.items[slot];
    uint32_t first = slot_of(step->context.entities, walker->progress.awaited);
    Row row = {{first}, first != NONE && stands_firm(step, first, walker)};
    for (uint32_t i = 0; i < row.count; i++) {
        const Body *member = &bodies[row.slots[i]];
        Vec2 at = ground_of(member->pose.position);
        double reach = member->radius + 2 * PASSING_ROOM * bodies[slot].radius;
        SpatialScan scan = scan_bodies(step->context.spatial, at, reach);
        for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
            uint32_t other = step->context.spatial->slots.items[sorted];
            bool is_close = distance(at, ground_of(bodies[other].pose.position)) < reach + bodies[other].radius;
            if (is_close && share_storey(member, &bodies[other]) && stands_firm(step, other, walker))
                join_row(&row, other);
        }
    }
    return row;
}

// The member of the row that is farthest round to one side. `hand` is 1 for the left, and -1 for the right.
static const Body *end_of_row(const CrowdStep *step, const Row *row, Vec2 here, double hand) {
    NF_ASSERT(row->count > 0);
    const Body *end = &step->context.entities->bodies.items[row->slots[0]];
    Vec2 ahead = sub(ground_of(end->pose.position), here);
    double widest = 0;
    for (uint32_t i = 1; i < row->count; i++) {
        const Body *member = &step->context.entities->bodies.items[row->slots[i]];
        Vec2 way = sub(ground_of(member->pose.position), here);
        double angle = hand * nf_angle((Vec2){dot(ahead, way), cross(ahead, way)});
        if (angle <= widest) continue;
        widest = angle;
        end = member;
    }
    return end;
}

// Fills in the two middle points of `path`, which pass the end of a row. Returns the rough length of that way, or
// infinity if a wall closes it.
static double round_end(const Mesh *mesh, const Body *body, const Body *end, double hand,
                        NavLocation path[BYPASS_POINTS]) {
    Vec2 here = metres_of(path[0].at);
    Vec2 centre = ground_of(end->pose.position);
    Vec2 towards = metres_of(path[BYPASS_POINTS - 1].at);
    double margin = end->radius + MARGIN * body->radius;
    Vec2 in = unit_or(sub(centre, here), body->pose.facing);
    Vec2 out = unit_or(sub(towards, centre), in);
    double lead = dot(in, out) < 0 ? margin : 0; // a hairpin needs the room
    const Vec2 points[] = {add(centre, add(scale(left_of(in), hand * margin), scale(in, lead))),
                           add(centre, sub(scale(left_of(out), hand * margin), scale(out, lead)))};
    for (int i = 0; i < 2; i++) {
        path[i + 1] = path[i];
        if (!nf_walk(mesh, &path[i + 1], point_of(points[i]))) return HUGE_VAL;
    }
    NavLocation beyond = path[2];
    if (!nf_walk(mesh, &beyond, point_of(add(points[1], shorten_to(sub(towards, points[1]), 2 * margin + lead)))))
        return HUGE_VAL;
    return distance(here, centre) + distance(centre, towards);
}

bool nf_crowd_find_bypass(const CrowdStep *step, uint32_t slot, NavLocation path[BYPASS_POINTS]) {
    const Mesh *mesh = &step->meshes->items[step->crowd->walkers.items[slot].mesh];
    Row row = find_row(step, slot);
    double shortest = HUGE_VAL;
    for (int hand = 1; hand >= -1 && row.count > 0; hand -= 2) {
        NavLocation tried[BYPASS_POINTS];
        memcpy(tried, path, sizeof tried);
        const Body *end = end_of_row(step, &row, metres_of(path[0].at), hand);
        double way = round_end(mesh, &step->context.entities->bodies.items[slot], end, hand, tried);
        if (way >= shortest) continue;
        shortest = way;
        memcpy(path, tried, sizeof tried);
    }
    return shortest < HUGE_VAL;
}

static void drop(KnownBlockers *blockers, uint32_t index) {
    NF_ASSERT(index < blockers->count);
    size_t after = --blockers->count - index;
    memmove(&blockers->agents[index], &blockers->agents[index + 1], after * sizeof *blockers->agents);
    memmove(&blockers->barriers[index], &blockers->barriers[index + 1], after * sizeof *blockers->barriers);
}

static void remember_blocker(KnownBlockers *blockers, nfk_agent handle, Barrier barrier) {
    for (uint32_t i = 0; i < blockers->count; i++) {
        if (blockers->agents[i].id == handle.id) return;
    }
    if (blockers->count == MAX_BLOCKERS) drop(blockers, 0);
    blockers->barriers[blockers->count] = barrier;
    blockers->agents[blockers->count++] = handle;
}

// Returns a known blocker's slot and sizes its barrier for `body`, or returns NONE if the blocker has moved.
static uint32_t still_blocking(const CrowdStep *step, uint32_t index, const Walker *walker, const Body *body,
                               Barrier *barrier) {
    uint32_t slot = slot_of(step->context.entities, step->crowd->blockers.agents[index]);
    if (slot == NONE || !stands_firm(step, slot, walker)) return NONE;
    const Body *other = &step->context.entities->bodies.items[slot];
    *barrier = step->crowd->blockers.barriers[index];
    barrier->radius = body->radius + other->radius;
    return distance3(metres_of3(barrier->centre), other->pose.position) < other->radius + 0.01 ? slot : NONE;
}

// The direction of the passage in which `other` stands, or else the direction from the agent to `other`.
static Vec2 axis_at(const CrowdStep *step, const Walker *walker, const Body *body, const Body *other) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Vec2 way = unit_or(sub(ground_of(other->pose.position), ground_of(body->pose.position)), body->pose.facing);
    NavLocation location;
    Chord chord;
    double clearance;
    if (nf_locate(mesh, other->pose.position, snap_reach(mesh->radius), &location) &&
        nf_find_chord(mesh, location, WIDEST_RADII * body->radius, &chord, &clearance))
        return left_of(unit_or(sub(chord.b, chord.a), left_of(way)));
    return walker->claim.status != CLAIM_NONE && walker->claim.is_door ? inward_of(&walker->claim) : way;
}

void nf_crowd_raise_barriers(const CrowdStep *step, uint32_t slot) {
    KnownBlockers *blockers = &step->crowd->blockers;
    const Walker *walker = &step->crowd->walkers.items[slot];
    const Body *body = &step->context.entities->bodies.items[slot];
    for (uint32_t i = blockers->count; i-- > 0;) {
        if (still_blocking(step, i, walker, body, &blockers->barriers[i]) == NONE) drop(blockers, i);
    }
    Row row = is_blocked(walker) ? find_row(step, slot) : (Row){0};
    for (uint32_t i = 0; i < row.count; i++) {
        const Body *member = &step->context.entities->bodies.items[row.slots[i]];
        Barrier barrier = {point3_of(member->pose.position), body->radius + member->radius,
                           axis_at(step, walker, body, member)};
        remember_blocker(blockers, handle_of(step->context.entities, row.slots[i]), barrier);
    }
}

uint32_t nf_crowd_blocker_ahead(const CrowdStep *step, const Walker *walker, const Body *body) {
    NF_ASSERT(walker->route.ahead != NONE);
    double until = distance_left(walker) - KNOWN_RADII * body->radius;
    for (uint32_t i = 0; i < step->crowd->blockers.count; i++) {
        Barrier barrier;
        uint32_t slot = still_blocking(step, i, walker, body, &barrier);
        Vec3 from = body->pose.position;
        if (slot == NONE || distance3(from, metres_of3(barrier.centre)) > KNOWN_RADII * body->radius) continue;
        for (const RoutePoint *point = &walker->route.point;; point = &step->crowd->routes.points.items[point->next]) {
            if (barrier_bars(&barrier, from, metres_of3(point->place))) return slot;
            if (ends_walk(point) || point->left < until) break;
            from = metres_of3(point->place);
        }
    }
    return NONE;
}

void nf_blockers_serialise(Archive *archive, KnownBlockers *blockers) {
    nf_serialise_u32(archive, &blockers->count, MAX_BLOCKERS);
    for (uint32_t i = 0; i < blockers->count; i++) {
        nf_serialise_u32(archive, &blockers->agents[i].id, NONE);
        nf_serialise_point3(archive, &blockers->barriers[i].centre);
        nf_serialise_double(archive, &blockers->barriers[i].radius, 0, 2 * NFK_MAX_RADIUS);
        nf_serialise_vec2(archive, &blockers->barriers[i].axis, 1.001);
    }
}

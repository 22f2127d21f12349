// Room to land at the far end of a link.
#include "crowd/links/links.h"

#define ELBOW_ROOM 0.02 // metres to leave between bodies
#define RINGS 2         // of places round an exit that is taken
#define PLACES_A_RING 12
#define MIN_RING 0.25 // metres

// Whether `body` would touch `other` on a straight way to its position from `from`.
static bool brushes(const Body *body, Vec2 from, const Body *other) {
    Vec2 to = ground_of(body->pose.position);
    Vec2 at = ground_of(other->pose.position);
    Vec2 nearest = mix(from, to, nearest_share(at, from, to));
    return share_storey(body, other) && distance(at, nearest) < body->radius + other->radius + ELBOW_ROOM;
}

// Whether the agent can land at `place`. The last `approach` metres of the way there must be free as well.
static bool is_free(const CrowdStep *step, uint32_t slot, Vec3 place, double approach) {
    const Body *bodies = step->context.entities->bodies.items;
    Body landed = bodies[slot];
    Vec2 here = ground_of(place);
    Vec2 from = add(here, shorten_to(sub(ground_of(landed.pose.position), here), approach));
    landed.pose.position = place;
    SpatialScan scan = scan_bodies(step->context.spatial, here, approach + landed.radius + ELBOW_ROOM);
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        uint32_t other = step->context.spatial->slots.items[sorted];
        if (other != slot && !bodies[other].dead && brushes(&landed, from, &bodies[other])) return false;
    }
    for (uint32_t i = 0; i < step->crowd->crossings.count; i++) {
        const Crossing *crossing = &step->crowd->crossings.items[i];
        Body expected = bodies[slot_of(step->context.entities, crossing->who)];
        expected.pose.position = crossing->motion.to;
        if (brushes(&landed, here, &expected)) return false;
    }
    return true;
}

bool nf_crowd_has_room(const CrowdStep *step, uint32_t slot, Vec3 place) {
    return is_free(step, slot, place, 0);
}

NavLocation nf_crowd_step_aside(const Mesh *mesh, NavLocation from, Vec2 shift) {
    Point aim = point_of(add(metres_of(from.at), shift));
    return nf_walk(mesh, &from, aim) ? from : nf_slide(mesh, from, aim);
}

static bool find_place_aside(const CrowdStep *step, uint32_t slot, NavLocation exit, bool clear_approach,
                             NavLocation *landing) {
    const Mesh *mesh = &step->meshes->items[step->crowd->walkers.items[slot].mesh];
    double spacing = max_of(2.2 * step->context.entities->bodies.items[slot].radius, MIN_RING);
    Vec2 turn = nf_direction(2 * PI / PLACES_A_RING);
    for (int ring = 1; ring <= RINGS; ring++) {
        Vec2 spoke = {ring * spacing, 0};
        for (int i = 0; i < PLACES_A_RING; i++, spoke = rotate(spoke, turn)) {
            *landing = nf_crowd_step_aside(mesh, exit, spoke);
            if (is_free(step, slot, position_of(mesh, *landing), clear_approach ? (ring + 1) * spacing : 0))
                return true;
        }
    }
    return false;
}

bool nf_crowd_find_landing(const CrowdStep *step, uint32_t slot, NavLocation exit, bool aside, NavLocation *landing) {
    const Mesh *mesh = &step->meshes->items[step->crowd->walkers.items[slot].mesh];
    *landing = exit;
    if (is_free(step, slot, position_of(mesh, exit), 0)) return true;
    return aside &&
           (find_place_aside(step, slot, exit, true, landing) || find_place_aside(step, slot, exit, false, landing));
}

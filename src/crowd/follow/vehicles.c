#include "crowd/follow/vehicles.h"

#include "entity/hull.h"

// Metres.
#define LOOK_AHEAD 6.0
#define ELBOW_ROOM 0.15  // beside a vehicle that stands
#define KERB_ROOM 0.7    // beside the path of one that moves; a car drives past whoever is that far from it
#define STOPPING_GAP 2.5 // that a car leaves before an agent, and a little more
#define QUEUE_REACH 3.0  // within which an agent near a vehicle minds the people who stand there

// Seconds.
#define FORESIGHT 8.0
#define SAFETY_GAP 1.5 // between an agent leaving a vehicle's path and the vehicle getting there
#define EASING 1.0     // over which an agent stops at the edge of that path; cars look as far ahead of an agent

// What an agent expects of a vehicle, in m/s².
#define PICKUP 2.6
#define BRAKING 4.5

#define STANDING 0.3 // metres a second
#define LOYALTY 1.5  // how much the way that an agent faces counts in its choice of side, beside the way to its goal
#define MAX_SHADOWS 16

// The directions in which a standing vehicle is in the way: radians from the preferred one, and the corners there.
typedef struct {
    double angles[2];
    Vec2 corners[2]; // from the agent
} Shadow;

typedef struct {
    const Body *body;
    Vec2 way; // a unit vector
    double speed, left;
    double share; // of its speed that moving vehicles leave it
    Shadow shadows[MAX_SHADOWS];
    uint32_t vehicles[MAX_SHADOWS], count;
    bool is_blocked;
    Vec2 escape; // out of the path of a vehicle that will not stop, or zero
} Lookout;

static bool shares_height(const Hull *hull, const Body *body) {
    return body->pose.position.y < hull->position.y + hull->height &&
           hull->position.y < body->pose.position.y + body->height;
}

static Vec2 from_hull(const Hull *hull, Vec2 local) {
    return rotate(local, hull->facing);
}

static Vec2 to_hull(const Hull *hull, Vec2 direction) {
    return (Vec2){dot(direction, hull->facing), cross(hull->facing, direction)};
}

// Metres that a vehicle needs before it, beyond what it covers at its present speed, if an agent is to step in after so
// many seconds. The vehicle may be gathering speed until it notices.
static double room_to_stop(double speed, double seconds) {
    double gathering = min_of(seconds, EASING), gained = PICKUP * gathering;
    return gained * (seconds - gathering / 2) + (speed + gained) * (speed + gained) / (2 * BRAKING) + STOPPING_GAP;
}

// Metres from the agent to where it waits, beside the path of a vehicle that moves.
static double gap_to_path(const Lookout *lookout, const Hull *hull, Vec2 at) {
    return fabs(at.z) - hull->half_width - lookout->body->radius - KERB_ROOM;
}

static void wait_for(Lookout *lookout, const Hull *hull, Vec2 at) {
    Vec2 way = to_hull(hull, lookout->way);
    double speed = dot(hull->velocity, hull->facing), edge = hull->half_width + lookout->body->radius;
    double gap = gap_to_path(lookout, hull, at), closing = at.z > 0 ? -way.z : way.z;
    if (closing <= 0 || gap > closing * min_of(lookout->left, LOOK_AHEAD)) return;
    double enters = max_of(gap, 0) / (closing * lookout->speed);
    double leaves = min_of(enters + 2 * (edge + KERB_ROOM) / (closing * lookout->speed), FORESIGHT) + SAFETY_GAP;
    double ahead = speed > 0 ? at.x : -at.x, gain = fabs(speed) - (speed > 0 ? way.x : -way.x) * lookout->speed;
    double reach = hull->half_length + lookout->body->radius;
    bool has_passed = max_of(ahead, ahead - gain * enters) < -reach;
    bool is_far = ahead - gain * leaves > reach && ahead - gain * enters > reach + room_to_stop(fabs(speed), enters);
    if (!has_passed && !is_far) lookout->share = min_of(lookout->share, enters / EASING);
}

// The box shrinks to leave out an agent that is already too near, so that there is always a way along its side.
static void add_shadow(Lookout *lookout, const Hull *hull, Vec2 at) {
    double outside = max_of(fabs(at.x) - hull->half_length, fabs(at.z) - hull->half_width);
    if (outside <= 0 || outside > LOOK_AHEAD || lookout->count == MAX_SHADOWS) return;
    double room = min_of(lookout->body->radius + ELBOW_ROOM, 0.99 * outside);
    Vec2 way = to_hull(hull, lookout->way), half = {hull->half_length + room, hull->half_width + room};
    Vec2 middle = unit_or(scale(at, -1), way),
         end = add(at, scale(way, min_of(lookout->left, LOOK_AHEAD + 2 * half.x)));
    Vec2 nearest = {clamp(at.x, -half.x, half.x), clamp(at.z, -half.z, half.z)};
    bool holds_goal = lookout->left < LOOK_AHEAD + 2 * half.x && fabs(end.x) < half.x && fabs(end.z) < half.z;
    if (holds_goal || distance(at, nearest) > lookout->left) return;
    double bearing = nf_angle((Vec2){dot(way, middle), cross(way, middle)});
    Shadow shadow = {.angles = {INFINITY, -INFINITY}};
    for (int i = 0; i < 4; i++) {
        Vec2 corner = sub((Vec2){i % 2 ? half.x : -half.x, i / 2 ? half.z : -half.z}, at);
        double angle = bearing + nf_angle((Vec2){dot(middle, corner), cross(middle, corner)});
        for (int side = 0; side < 2; side++) {
            if (side ? angle <= shadow.angles[1] : angle >= shadow.angles[0]) continue;
            shadow.angles[side] = angle;
            shadow.corners[side] = from_hull(hull, corner);
        }
    }
    for (uint32_t i = 0; i < lookout->count; i++) {
        if (lookout->vehicles[i] == hull->vehicle && lookout->shadows[i].angles[0] == shadow.angles[0]) return;
    }
    lookout->is_blocked |= shadow.angles[0] < 0 && shadow.angles[1] > 0;
    lookout->vehicles[lookout->count] = hull->vehicle;
    lookout->shadows[lookout->count++] = shadow;
}

// Sends the agent straight out of the path of a vehicle that will not stop, unless its own way is quick enough.
static void escape_from(Lookout *lookout, const Hull *hull, Vec2 at) {
    Vec2 way = to_hull(hull, lookout->way);
    double speed = dot(hull->velocity, hull->facing), ahead = speed > 0 ? at.x : -at.x;
    double left = min_of((ahead - hull->half_length) / fabs(speed) - SAFETY_GAP, FORESIGHT);
    double edge = hull->half_width + lookout->body->radius + KERB_ROOM;
    if (ahead < 0 || left == FORESIGHT || fabs(at.z + way.z * lookout->speed * max_of(left, 0)) > edge) return;
    lookout->escape = from_hull(hull, (Vec2){0, at.z < 0 ? -1 : 1});
}

// An agent that is already in a vehicle's path goes on, since that is its quickest way out, but it aims round the
// vehicle.
static void look_at(void *argument, const Hull *hull) {
    Lookout *lookout = argument;
    if (!shares_height(hull, lookout->body)) return;
    Vec2 at = ground_of(seen_from_hull(hull, lookout->body->pose.position));
    bool moves = length(hull->velocity) >= STANDING;
    if (moves && gap_to_path(lookout, hull, at) >= -KERB_ROOM / 2) {
        wait_for(lookout, hull, at);
        return;
    }
    if (moves && !hull->yields) escape_from(lookout, hull, at);
    add_shadow(lookout, hull, at);
}

// Pedestrians who wait for a car yield to no shove either. They and the car could pen in an agent that the car waits
// for.
static void look_at_people(const CrowdStep *step, Lookout *lookout) {
    const SpatialIndex *spatial = step->context.spatial;
    SpatialScan scan = scan_box(spatial, box_around(ground_of(lookout->body->pose.position), QUEUE_REACH));
    for (uint32_t sorted; (sorted = next_in_scan(&scan)) != NONE;) {
        uint32_t slot = spatial->slots.items[sorted];
        const Body *other = &step->context.entities->bodies.items[slot];
        if (step->crowd->walkers.items[slot].mover != NFK_MOVER_PLAYER || other->dead || !is_at_rest(other)) continue;
        Vec2 towards =
            unit_or(sub(ground_of(other->pose.position), ground_of(lookout->body->pose.position)), lookout->way);
        Hull hull = {other->pose.position, towards, .half_length = other->radius, other->radius, other->height};
        look_at(lookout, &hull);
    }
}

// The outermost corner, on one side, of the shadows that overlap from straight ahead on.
static Vec2 way_round(const Lookout *lookout, int side, double *angle) {
    Vec2 corner = lookout->way;
    *angle = 0;
    for (uint32_t i = 0; i < lookout->count;) {
        const Shadow *shadow = &lookout->shadows[i];
        bool covers = shadow->angles[0] < *angle && *angle < shadow->angles[1];
        if (covers) {
            *angle = shadow->angles[side];
            corner = shadow->corners[side];
        }
        i = covers ? 0 : i + 1;
    }
    return corner;
}

// A side on which a wall leaves no way round is taken only if the other has none either.
static Vec2 choose_way(const CrowdStep *step, const Walker *walker, const Lookout *lookout) {
    Vec2 best = lookout->way, facing = lookout->body->pose.facing;
    double least = INFINITY;
    for (int side = 0; side < 2; side++) {
        double angle = 0;
        Vec2 corner = way_round(lookout, side, &angle), way = unit_or(corner, lookout->way);
        Point target = point_of(add(metres_of(walker->location.at), corner));
        Point reached = nf_slide(&step->meshes->items[walker->mesh], walker->location, target).at;
        bool is_walled = length(metres_of(offset(reached, target))) > ELBOW_ROOM;
        double cost = fabs(angle) + LOYALTY * fabs(nf_angle((Vec2){dot(facing, way), cross(facing, way)})) +
                      (is_walled ? 4 * PI : 0);
        if (cost >= least) continue;
        least = cost;
        best = way;
    }
    return best;
}

Vec2 nf_crowd_mind_vehicles(const CrowdStep *step, const Walker *walker, const Body *body, Vec2 preferred,
                            double left) {
    double speed = length(preferred);
    if (speed == 0 || walker->mesh == NONE) return preferred;
    Lookout lookout = {body, scale(preferred, 1 / speed), speed, left > 0 ? left : speed, .share = 1};
    Vec3 here = body->pose.position;
    nf_visit_hulls(step->with_vehicles, (HullSearch){here, here, LOOK_AHEAD + body->radius, FORESIGHT + SAFETY_GAP},
                   look_at, &lookout);
    if (lookout.escape.x != 0 || lookout.escape.z != 0) return scale(lookout.escape, walker->speed);
    if (lookout.count > 0) look_at_people(step, &lookout);
    if (!lookout.is_blocked) return scale(preferred, lookout.share);
    // Following slows an agent that is not heading along its route, as this one will not be.
    return scale(choose_way(step, walker, &lookout), max_of(speed, min_of(walker->speed, left)) * lookout.share);
}

typedef struct {
    const Body *body;
    Vec2 move;
    bool is_cut;
} Fender;

static void fend_off(void *argument, const Hull *hull) {
    Fender *fender = argument;
    Vec2 at = ground_of(seen_from_hull(hull, fender->body->pose.position));
    Vec2 away = sub(
        (Vec2){clamp(at.x, -hull->half_length, hull->half_length), clamp(at.z, -hull->half_width, hull->half_width)},
        at);
    double gap = length(away);
    if (gap == 0 || !shares_height(hull, fender->body)) return; // one that has been run over may leave by any side
    Vec2 normal = from_hull(hull, scale(away, 1 / gap));
    double excess = dot(fender->move, normal) - max_of(gap - fender->body->radius, 0);
    if (excess <= 1e-9) return;
    // A slide along one vehicle could lead into the next, so a second one stops the move.
    fender->move = fender->is_cut ? (Vec2){0} : sub(fender->move, scale(normal, excess));
    fender->is_cut = true;
}

bool nf_crowd_keep_off_vehicles(const CrowdStep *step, const Body *body, Vec2 *move) {
    Fender fender = {body, *move, false};
    HullSearch search = {body->pose.position, body->pose.position, body->radius + length(*move), 0};
    nf_visit_hulls(step->with_vehicles, search, fend_off, &fender);
    if (fender.is_cut) nf_visit_hulls(step->with_vehicles, search, fend_off, &fender);
    *move = fender.move;
    return fender.is_cut;
}

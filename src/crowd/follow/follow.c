// Following a route: passing its corners, checking the way ahead, and choosing a speed and a heading.
#include "crowd/follow/progress.h"
#include "crowd/follow/rest.h"
#include "crowd/passage/passage.h"
#include "entity/silhouette.h"

#define CHECK_AHEAD_SECONDS 1.5 // of walking that a check of the way covers
#define OFF_MESH 0.01           // metres from the mesh at which a host-moved agent steers back
#define RETURN_SECONDS 0.25     // in which a body that is off the mesh aims to be back
#define PASSING_RUNOUT 0.3      // metres that an agent may overrun a goal which it only passes
#define STRAYING 0.5            // metres into costlier terrain than its route's, at which an agent plans a way out
#define SWEPT_OFF 2       // metres of lost ground, as through another door, after which a chosen route is in doubt
#define TRY_SECONDS 2     // for which an agent at a dead end pushes on again
#define TRY_PERIODS 20    // of that length, from one try to the next
#define DEFERRING_RADII 2 // from its place, within which an agent that returns gives way to those with orders
#define DUTY_SECONDS 0.2  // in which an agent closes on the target of a duty

static void pass_corners(const Routes *routes, Route *route, Point here) {
    NF_ASSERT(route->ahead != NONE);
    while (route->point.next != NONE && !is_link_entry(&route->point)) {
        if (!has_passed_corner(&route->point, route->after, here)) return;
        aim_route_at(routes, route, route->point.next);
    }
}

bool nf_crowd_sees_way(const CrowdStep *step, const Walker *walker, double reach) {
    NF_ASSERT(walker->route.ahead != NONE && reach >= 0);
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Point3 ahead = walker->route.point.place;
    NavLocation location = walker->location;
    Vec2 way = metres_of(offset(location.at, ahead.at));
    if (dot(way, way) > reach * reach) {
        return nf_walk(mesh, &location, point_of(add(metres_of(location.at), shorten_to(way, reach))));
    }
    return nf_walk(mesh, &location, ahead.at) && is_on_storey(mesh, location, to_metres(ahead.y));
}

// Returns the leader's body, or null if there is none to aim at.
static const Body *watch_leader(const CrowdStep *step, Walker *walker) {
    if (!walker->order.leader.id) return NULL;
    uint32_t slot = slot_of(step->context.entities, walker->order.leader);
    if (slot == NONE) {
        set_pending_event(walker, NFK_EVENT_NO_PATH, NFK_CAUSE_LEADER_GONE);
        return NULL;
    }
    Vec3 place = place_to_follow(step, slot);
    if (distance3(place, goal_of(walker)) > max_of(LEADER_DRIFT, STALE_SHARE * distance_left(walker))) {
        walker->order.goal = point3_of(place);
        walker->rest.status = REST_NONE;
        note_new_goal(walker);
    }
    bool aims_elsewhere = walker->order.falls_short || walker->rest.status == REST_RETURNING;
    return aims_elsewhere ? NULL : &step->context.entities->bodies.items[slot];
}

// Routes run along the edges of costly terrain, so an agent has strayed only if it is well inside.
static bool has_strayed(const CrowdStep *step, const Walker *walker) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    if (!walker->route.point.dearer || !is_dearer_than_route(mesh, walker, walker->location)) return false;
    Vec2 way = metres_of(offset(walker->location.at, walker->route.point.place.at));
    Vec2 aside = scale(left_of(unit_or(way, (Vec2){0})), STRAYING);
    for (int sign = -1; sign <= 1; sign += 2) {
        NavLocation location = walker->location;
        nf_walk(mesh, &location, point_of(add(metres_of(location.at), scale(aside, sign))));
        if (!is_dearer_than_route(mesh, walker, location)) return false;
    }
    return true;
}

// Jostling can put a wall between a walker and its next corner.
static void look_along_route(const CrowdStep *step, Walker *walker, const Body *body) {
    const PassageClaim *claim = &walker->claim;
    walker->lost_sight = false;
    double reach = max_of(2, walker->speed * CHECK_AHEAD_SECONDS);
    if (knows_queue(claim)) reach = max_of(reach, nf_crowd_scout_range(walker, body->radius));
    if (claim->status != CLAIM_NONE) reach = max_of(reach, distance_left(walker) - claim->exit + 2 * body->radius);
    if (walker->duty.kind != DUTY_NONE) reach = 2 * NFK_MAX_COORDINATE; // the resolver reads the whole route
    if (walker->planning.need != NEED_NOTHING) return;
    if (walker->planning.is_chosen && lost_ground(walker) > SWEPT_OFF) raise_doubt(walker, DOUBT_OUTDATED);
    if (!nf_crowd_sees_way(step, walker, reach) || has_strayed(step, walker) || nears_sketch(walker))
        walker->planning.need = NEED_DETOUR;
}

void nf_crowd_check_way(const CrowdStep *step, Walker *walker, const Body *body) {
    nf_crowd_scout(step, walker, body);
    look_along_route(step, walker, body);
}

// A stopping distance counts from the goal that was given. Where that is off the navmesh, the route may go round the
// obstacle to its nearest point, and the straight line tells the distance better.
static double room_before(const Walker *walker, Vec2 goal, double left, double stop_distance) {
    if (walker->planning.snap == 0 || walker->order.falls_short) return left - stop_distance;
    double by_line = distance(metres_of(walker->location.at), goal) - stop_distance;
    return min_of(left, max_of(by_line, left - stop_distance - PI * walker->planning.snap));
}

// On its last leg a follower heads for where the leader is now, not where it was when the path was planned.
static Aim take_aim(const MoveSettings *move_settings, const Walker *walker, const Body *body, const Body *leader) {
    const RoutePoint *point = &walker->route.point;
    Vec2 goal = leader ? ground_of(leader->pose.position) : metres_of(walker->order.goal.at);
    bool heads_for_leader = leader && point->next == NONE && walker->planning.snap == 0;
    Vec2 way = sub(heads_for_leader ? goal : metres_of(point->place.at), metres_of(walker->location.at));
    Aim aim = {.leader = leader, .ahead = length(way)};
    aim.direction = aim.ahead > 0 ? scale(way, 1 / aim.ahead) : way;
    aim.left = aim.room = aim.ahead + point->left;
    double stop_distance =
        walker->rest.status == REST_RETURNING ? 0 : stop_distance_of(move_settings, walker, body, leader);
    if (stop_distance > 0) aim.room = room_before(walker, goal, aim.left, stop_distance);
    return aim;
}

// The highest speed from which an agent that brakes in whole steps stops within `room` metres.
static double braking_speed(double room, double braking, double seconds) {
    NF_ASSERT(room >= 0 && braking > 0);
    double half_step = braking * seconds / 2;
    return sqrt(half_step * half_step + 2 * braking * room) - half_step;
}

static double pace_for(const CrowdStep *step, const Walker *walker, const Body *body, const Aim *aim) {
    double top = ordered_speed(walker);
    if (is_crouched(body)) top = min_of(top, crouched_pace(step->context.entities, body) * walker->speed);
    double room = max_of(aim->room, 0);
    if (walker->duty.kind == DUTY_PASS) room = clamp(aim->left - walker->duty.metres, 0, room);
    double runout = min_of(room, aim->ahead + walker->route.point.runout);
    if (walker->order.passes && walker->route.point.next == NONE) runout += PASSING_RUNOUT;
    double seconds = stride_seconds(step, walker);
    double braking = BRAKING_SHARE * acceleration_of(move_settings_of(step->crowd, walker));
    if (braking * (runout - top * seconds) > top * top / 2) return top;
    double speed = min_of(braking_speed(runout, braking, seconds), runout / seconds);
    if (aim->leader && room > 0) speed += max_of(dot(widen(aim->leader->velocity), aim->direction), 0);
    return min_of(speed, top);
}

static Vec2 heading_for(const Walker *walker, const Aim *aim) {
    Vec2 lane = unit_of(walker->flow.lane);
    return dot(lane, aim->direction) > 0 ? lane : aim->direction;
}

// A blocked agent with no way round stands still. It tries again now and then, and at once if its blocker leaves.
static bool is_at_dead_end(const CrowdStep *step, const Walker *walker) {
    if (walker->activity != NFK_ACTIVITY_STUCK || !is_blocked(walker)) return false;
    if (walker->progress.confined_steps * step->context.seconds < 2 * TRY_SECONDS)
        return false; // it may be on a bypass
    return ((uint32_t)(walker->progress.stalled_steps * step->context.seconds / TRY_SECONDS) + 1) % TRY_PERIODS != 0;
}

static PreferredVelocity preferred_velocity(const CrowdStep *step, const Walker *walker, const Body *body,
                                            const Aim *aim) {
    if (is_at_dead_end(step, walker)) return (PreferredVelocity){{0}, aim->left, true};
    double pace = pace_for(step, walker, body, aim);
    if (is_waiting(&walker->claim)) return (PreferredVelocity){nf_crowd_wait(walker, body, aim, pace), aim->left, true};
    double alignment = is_looking(walker) ? 1
                                          : clamp(FACING_SHARE + FACING_GAIN * dot(body->pose.facing, aim->direction),
                                                  BACKWARD_SHARE, 1);
    bool defers = (is_returning(walker) && aim->left < DEFERRING_RADII * body->radius) ||
                  (is_blocked(walker) && walker->progress.bypasses > 1);
    return (PreferredVelocity){scale(heading_for(walker, aim), pace * alignment), aim->left, defers};
}

static Vec2 duty_velocity(const CrowdStep *step, const Walker *walker) {
    Vec2 way = metres_of(offset(walker->location.at, walker->duty.target));
    double braking = BRAKING_SHARE * acceleration_of(move_settings_of(step->crowd, walker));
    double speed = min_of(walker->speed, braking_speed(length(way), braking, step->context.seconds));
    return shorten_to(scale(way, 1 / max_of(DUTY_SECONDS, step->context.seconds)), speed);
}

PreferredVelocity nf_crowd_follow(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const Body *body = &step->context.entities->bodies.items[slot];
    const Body *leader = watch_leader(step, walker);
    PreferredVelocity preferred = {0};
    if (is_under_way(walker)) {
        pass_corners(&step->crowd->routes, &walker->route, walker->location.at);
        if (walker->planning.drift > 0) note_drift(walker, 0);
        if (walker->claim.scouted == UNSCOUTED && walker->claim.status != CLAIM_NONE)
            nf_crowd_scout(step, walker, body);
        if (walker->lost_sight || walker->duty.kind == DUTY_RETREAT) look_along_route(step, walker, body);
        Aim aim = take_aim(move_settings_of(step->crowd, walker), walker, body, leader);
        nf_crowd_check_progress(step, slot, &aim);
        preferred = preferred_velocity(step, walker, body, &aim);
    } else if (walker->route.ahead == NONE && walker->mesh != NONE) {
        if (walker->avoidance.calm_steps == 0 || is_off_route(walker)) nf_rest_note_shove(walker, body);
    }
    if (is_off_route(walker) && !is_fixed(walker)) preferred.velocity = duty_velocity(step, walker);
    if (walker->mover != NFK_MOVER_HOST || is_fixed(walker) || body->dead) return preferred;
    Vec2 back = sub(metres_of(walker->location.at), ground_of(body->pose.position));
    if (length(back) > OFF_MESH) {
        preferred.velocity = shorten_to(add(preferred.velocity, scale(back, 1 / RETURN_SECONDS)), walker->speed);
    }
    return preferred;
}

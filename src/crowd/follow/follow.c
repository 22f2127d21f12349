// Following a route: passing its corners, checking the way ahead, and choosing a speed and a heading.
#include "crowd/follow/follow.h"
#include "crowd/passage/passage.h"
#include "entity/silhouette.h"

#define CHECK_AHEAD_SECONDS 1.5 // of walking that a check of the way covers
#define ON_POINT 5e-5           // metres from a corner that count as on it; more could be the wrong side of a sharp one
#define OFF_MESH 0.01           // metres from the mesh at which a host-moved agent steers back
#define BRAKING_SHARE 0.8       // of the acceleration, leaving some for steering
#define RETURN_SECONDS 0.25     // in which a body that is off the mesh aims to be back
#define FOLLOWING_GAP 0.3       // metres that a follower leaves, besides its stopping distance
#define LEADER_DRIFT 0.5   // metres that a leader may move, or a tenth of the way, before the path is planned again
#define PASSING_RUNOUT 0.3 // metres that an agent may overrun a goal which it only passes
#define STRAYING 0.5       // metres into costlier terrain than its route's, at which an agent plans a way out
#define TRY_SECONDS 2      // for which an agent at a dead end pushes on again
#define TRY_PERIODS 20     // of that length, from one try to the next
#define WIDEST_MARGIN 4    // radii by which a fully frustrated agent aims outside a corner

// An agent has passed a corner once it is on the open side of the leg after that corner.
static void pass_corners(const Routes *routes, Route *route, Point here) {
    NF_ASSERT(route->ahead != NONE);
    while (route->point.next != NONE && !is_link_entry(&route->point)) {
        Vec2 away = metres_of(offset(here, route->point.place.at));
        bool inside_turn = COMPARE(side(route->point.place.at, route->after, here), 0) == route->point.turn;
        if (inside_turn && dot(away, away) > ON_POINT * ON_POINT) return;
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

// Asks for a new path when the leader has moved far enough. Returns the leader's body, or null if there is none to aim
// at.
static const Body *watch_leader(const CrowdStep *step, Walker *walker) {
    if (!walker->order.leader.id) return NULL;
    uint32_t slot = slot_of(step->context.entities, walker->order.leader);
    if (slot == NONE) {
        set_pending_event(walker, NFK_EVENT_NO_PATH, NFK_CAUSE_LEADER_GONE);
        return NULL;
    }
    const Body *leader = &step->context.entities->bodies.items[slot];
    double left = distance_left(walker);
    Vec3 place = place_to_follow(step, slot);
    if (distance3(place, metres_of3(walker->order.goal)) > max_of(LEADER_DRIFT, 0.1 * left)) {
        walker->order.goal = point3_of(place);
        walker->rest.status = REST_NONE;
        note_new_goal(walker);
    }
    return walker->order.falls_short || is_returning(walker) ? NULL : leader;
}

static bool is_dearer_than_route(const Mesh *mesh, const Walker *walker, NavLocation location) {
    return walker->route.point.dearer >> mesh->polygons.items[location.polygon].terrain & 1;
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
static void check_way(const CrowdStep *step, uint32_t slot, Walker *walker, const Body *body) {
    bool is_due = is_due_to_check(step, slot);
    const PassageClaim *claim = &walker->claim;
    if (is_due || (claim->scouted == UNSCOUTED && claim->status != CLAIM_NONE)) nf_crowd_scout(step, walker, body);
    if (!walker->lost_sight && !is_due) return;
    walker->lost_sight = false;
    double reach = max_of(2, walker->speed * CHECK_AHEAD_SECONDS);
    if (claim->queues) reach = max_of(reach, nf_crowd_scout_range(walker, body->radius));
    if (claim->status != CLAIM_NONE) reach = max_of(reach, distance_left(walker) - claim->exit + 2 * body->radius);
    if (walker->planning.need != NEED_NOTHING) return;
    if (!nf_crowd_sees_way(step, walker, reach) || has_strayed(step, walker) || nears_sketch(walker))
        walker->planning.need = NEED_DETOUR;
}

// On its last leg a follower heads for where the leader is now, not where it was when the path was planned.
static Aim take_aim(const MoveSettings *move_settings, const Walker *walker, const Body *body, const Body *leader) {
    const RoutePoint *point = &walker->route.point;
    Vec2 target = leader && point->next == NONE ? ground_of(leader->pose.position) : metres_of(point->place.at);
    Vec2 way = sub(target, metres_of(walker->location.at));
    Aim aim = {.leader = leader, .ahead = length(way)};
    aim.direction = aim.ahead > 0 ? scale(way, 1 / aim.ahead) : way;
    aim.left = aim.ahead + point->left;
    aim.room = aim.left - (walker->order.is_quiet || is_returning(walker) ? 0 : move_settings->stop_distance) -
               (leader ? leader->radius + body->radius + FOLLOWING_GAP : 0);
    return aim;
}

// The highest speed from which an agent that brakes in whole steps stops within `room` metres.
static double braking_speed(double room, double braking, double seconds) {
    NF_ASSERT(room >= 0 && braking > 0);
    double half_step = braking * seconds / 2;
    return sqrt(half_step * half_step + 2 * braking * room) - half_step;
}

static double pace_for(const CrowdStep *step, const Walker *walker, const Body *body, const Aim *aim) {
    double top = walker->order.speed > 0 ? min_of(walker->order.speed, walker->speed) : walker->speed;
    if (is_crouched(body)) top = min_of(top, crouched_pace(step->context.entities, body) * walker->speed);
    double room = max_of(aim->room, 0);
    double runout = min_of(room, aim->ahead + walker->route.point.runout);
    if (walker->order.passes && walker->route.point.next == NONE) runout += PASSING_RUNOUT;
    double braking = BRAKING_SHARE * acceleration_of(move_settings_of(step->crowd, walker));
    if (braking * (runout - top * step->context.seconds) > top * top / 2) return top;
    double speed = min_of(braking_speed(runout, braking, step->context.seconds), runout / step->context.seconds);
    if (aim->leader && room > 0) speed += max_of(dot(widen(aim->leader->velocity), aim->direction), 0);
    return min_of(speed, top);
}

// Every shortest path touches the same corner, so a crowd would queue for that one point. A hindered agent aims wide of
// it.
static Vec2 heading_for(const Walker *walker, const Body *body, const Aim *aim) {
    double margin = WIDEST_MARGIN * body->radius * walker->avoidance.frustration * -walker->route.point.turn;
    if (margin == 0) return aim->direction;
    return unit_or(add(scale(aim->direction, aim->ahead + fabs(margin)), scale(left_of(aim->direction), margin)),
                   aim->direction);
}

// A blocked agent with no way round stands still. It tries again now and then, and at once if its blocker leaves.
static bool is_at_dead_end(const CrowdStep *step, const Walker *walker) {
    if (walker->activity != NFK_ACTIVITY_STUCK || !walker->progress.is_blocked) return false;
    if (walker->progress.confined_steps * step->context.seconds < 2 * TRY_SECONDS)
        return false; // it may be on a bypass
    return ((uint32_t)(walker->progress.stalled_steps * step->context.seconds / TRY_SECONDS) + 1) % TRY_PERIODS != 0;
}

static PreferredVelocity preferred_velocity(const CrowdStep *step, const Walker *walker, const Body *body,
                                            const Aim *aim) {
    const PassageClaim *claim = &walker->claim;
    if (is_at_dead_end(step, walker)) return (PreferredVelocity){{0}, aim->left, true};
    double pace = pace_for(step, walker, body, aim);
    if (is_waiting(claim)) return (PreferredVelocity){nf_crowd_wait(walker, body, aim, pace), aim->left, true};
    bool is_keeping_side = keeps_side(claim) && aim->left > 2 * claim->gap;
    Course course =
        is_keeping_side ? nf_crowd_keep_side(step, walker, body, aim) : (Course){heading_for(walker, body, aim), false};
    double alignment = is_looking(walker) ? 1 : clamp(0.5 + 0.6 * dot(body->pose.facing, aim->direction), 0.1, 1);
    bool defers =
        course.intrudes || is_returning(walker) || (walker->progress.is_blocked && walker->progress.bypasses > 1);
    return (PreferredVelocity){scale(course.heading, pace * alignment), aim->left, defers};
}

PreferredVelocity nf_crowd_follow(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    const Body *body = &step->context.entities->bodies.items[slot];
    const Body *leader = watch_leader(step, walker);
    PreferredVelocity preferred = {0};
    if (is_under_way(walker)) {
        pass_corners(&step->crowd->routes, &walker->route, walker->location.at);
        check_way(step, slot, walker, body);
        Aim aim = take_aim(move_settings_of(step->crowd, walker), walker, body, leader);
        nf_crowd_check_progress(step, slot, &aim);
        preferred = preferred_velocity(step, walker, body, &aim);
    } else if (walker->route.ahead == NONE && walker->mesh != NONE) {
        nf_crowd_keep_rest_place(step, slot, walker);
    }
    if (walker->mover != NFK_MOVER_HOST || is_fixed(walker) || body->dead) return preferred;
    Vec2 back = sub(metres_of(walker->location.at), ground_of(body->pose.position));
    if (length(back) > OFF_MESH) {
        preferred.velocity = shorten_to(add(preferred.velocity, scale(back, 1 / RETURN_SECONDS)), walker->speed);
    }
    return preferred;
}

// Each walker works out the velocity that its route asks for, and tells avoidance about itself and its walls.
#include "base/tasks.h"
#include "crowd/crowd.h"

#define CHECK_SECONDS 0.4   // between looks at whether the way ahead is still in sight
#define LOOK_SECONDS 1.5    // of walking that a look covers, and within which others are heeded
#define LONGEST_RANGE 8     // metres
#define WALL_SECONDS 0.2    // avoidance may not steer at a wall faster than would reach it in this time
#define ON_POINT 0.01       // metres from a corner that count as past it
#define BRAKING_SHARE 0.8   // of the acceleration, leaving some for steering
#define RETURN_SECONDS 0.25 // in which a body that is off the mesh aims to be back
#define FOLLOWING_GAP 0.3   // metres that a follower leaves, besides its stopping distance
#define LEADER_DRIFT 0.5    // metres that a leader may move, or a tenth of the way, before the path is planned again
#define MOST_SIDESTEP 1.7   // tan 60°
#define SIDE_SECONDS 4.0    // a walker that gets nowhere tries its other side this often
#define PRESSING 0.35       // the frustration at which a walker starts to shove
#define NO_WALL 1e9F

// A corner is behind once the walker is on the open side of the leg after it.
static void pass_corners(const Routes *routes, Walker *walker) {
    Point here = walker->spot.at;
    for (const Waypoint *ahead = &routes->points.items[walker->route.ahead]; ahead->next != NONE;) {
        const Waypoint *next = &routes->points.items[ahead->next];
        Vec2 away = metres_of(offset(here, ahead->place.at));
        bool inside_turn = side(ahead->place.at, next->place.at, here) * ahead->turn > 0;
        if (inside_turn && dot(away, away) > ON_POINT * ON_POINT) break;
        walker->route.ahead = ahead->next;
        ahead = next;
    }
}

bool nf_crowd_sees_way(const CrowdStep *step, const Walker *walker, double reach) {
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Point3 ahead = step->crowd->routes.points.items[walker->route.ahead].place;
    Spot spot = walker->spot;
    Vec2 way = metres_of(offset(spot.at, ahead.at));
    if (dot(way, way) > reach * reach)
        return nf_walk(mesh, &spot, point_of(add(metres_of(spot.at), shorten_to(way, reach))));
    return nf_walk(mesh, &spot, ahead.at) && fabs(height_of(mesh, spot) - to_metres(ahead.y)) <= 2 * mesh->step + 0.01;
}

static const Body *leader_of(const CrowdStep *step, const Walker *walker) {
    uint32_t slot = walker->leader.id ? slot_of(step->bodies, walker->leader) : NONE;
    return slot == NONE ? NULL : &step->bodies->slots.items[slot];
}

// On its last leg a follower heads for where the leader is now, not where it was when the path was planned.
static Vec2 target_of(const CrowdStep *step, const Walker *walker, const Body *leader) {
    const Waypoint *ahead = &step->crowd->routes.points.items[walker->route.ahead];
    bool homes_in = leader && ahead->next == NONE && !walker->falls_short;
    return homes_in ? ground_of(leader->pose.position) : metres_of(ahead->place.at);
}

double nf_crowd_room_left(const CrowdStep *step, uint32_t slot) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    const Body *leader = leader_of(step, walker);
    double stop = walker->gait.stop_distance;
    if (leader && !walker->falls_short) stop += leader->radius + step->bodies->slots.items[slot].radius + FOLLOWING_GAP;
    double after = step->crowd->routes.points.items[walker->route.ahead].left;
    return distance(metres_of(walker->spot.at), target_of(step, walker, leader)) + after - stop;
}

static void watch_leader(const CrowdStep *step, Walker *walker) {
    const Body *leader = leader_of(step, walker);
    if (!leader) {
        announce(walker, NFK_EVENT_NO_PATH, NFK_CAUSE_LEADER_GONE);
        return;
    }
    double left = route_left(&step->crowd->routes, walker->route, metres_of(walker->spot.at));
    if (distance3(leader->pose.position, walker->goal) <= greater(LEADER_DRIFT, 0.1 * left)) return;
    walker->goal = leader->pose.position;
    walker->need = NEED_PATH;
}

// Jostling can put a wall between a walker and its next corner. Walkers take turns to look, by slot.
static void check_way(const CrowdStep *step, uint32_t slot, Walker *walker) {
    uint32_t period = (uint32_t)(CHECK_SECONDS / step->seconds) + 1;
    if (!walker->lost_sight && ((uint32_t)step->number + slot) % period != 0) return;
    walker->lost_sight = false;
    double reach = greater(2, walker->gait.speed * LOOK_SECONDS);
    if (walker->need == NEED_NOTHING && !nf_crowd_sees_way(step, walker, reach)) walker->need = NEED_DETOUR;
}

// The speed from which, slowing by whole steps, it stops within `room` metres.
static double braking_speed(double room, double braking, double seconds) {
    double half_step = braking * seconds / 2;
    return sqrt(half_step * half_step + 2 * braking * room) - half_step;
}

static Vec2 route_velocity(const CrowdStep *step, uint32_t slot, const Walker *walker, const Body *body) {
    const Body *leader = leader_of(step, walker);
    Vec2 way = sub(target_of(step, walker, leader), metres_of(walker->spot.at));
    double ahead = length(way);
    if (ahead == 0) return way;
    Vec2 direction = scale(way, 1 / ahead);
    double room = greater(nf_crowd_room_left(step, slot), 0);
    double runout = ahead + step->crowd->routes.points.items[walker->route.ahead].runout;
    double braking = BRAKING_SHARE * acceleration_of(&walker->gait);
    double speed = lesser(braking_speed(lesser(room, runout), braking, step->seconds), room / step->seconds);
    if (leader && room > 0) speed += greater(dot(leader->velocity, direction), 0);
    double alignment = clamp(0.5 + 0.6 * dot(body->pose.facing, direction), 0.1, 1);
    return scale(direction, lesser(speed, walker->gait.speed) * alignment);
}

static Vec2 wished_velocity(const CrowdStep *step, uint32_t slot, Walker *walker, const Body *body) {
    Vec2 wish = {0};
    if (walker->leader.id) watch_leader(step, walker);
    if (is_under_way(walker)) {
        pass_corners(&step->crowd->routes, walker);
        check_way(step, slot, walker);
        wish = route_velocity(step, slot, walker, body);
    }
    if (walker->gait.mover != NFK_MOVER_HOST || walker->held) return wish;
    Vec2 back = sub(metres_of(walker->spot.at), ground_of(body->pose.position));
    if (length(back) <= ON_POINT) return wish;
    return shorten_to(add(wish, scale(back, 1 / RETURN_SECONDS)), walker->gait.speed);
}

// The route is known to be walkable, so no wall may forbid the wish itself: that would halt it at every corner.
static void describe_walls(const CrowdStep *step, uint32_t rank, const Walker *walker, Vec2 wish, double speed) {
    const Fields *fields = &step->scratch->fields;
    double seconds = greater(WALL_SECONDS, step->seconds);
    NearWall walls[NEAR_WALLS];
    uint32_t count =
        speed > 0 ? nf_near_walls(&step->meshes->items[walker->mesh], walker->spot, speed * seconds, walls) : 0;
    for (uint32_t i = 0; i < NEAR_WALLS; i++) {
        NearWall wall = i < count ? walls[i] : (NearWall){{1, 0}, NO_WALL};
        fields->wall_x[i][rank] = (float)wall.normal.x;
        fields->wall_z[i][rank] = (float)wall.normal.z;
        fields->wall_limit[i][rank] = (float)greater(wall.distance / seconds, dot(wish, wall.normal));
    }
}

// By priority; then the nearer its goal the higher, which only grows for the one who wins; then by slot.
static int32_t own_authority(const CrowdStep *step, uint32_t slot, const Walker *walker) {
    int32_t authority = (walker->gait.priority + MOST_PRIORITY) << 20;
    if (!is_under_way(walker)) return authority;
    double left = route_left(&step->crowd->routes, walker->route, metres_of(walker->spot.at));
    int32_t nearness = 1 + (int32_t)(16000 / (1 + left / 256));
    return authority + (nearness << 6) + (int32_t)(slot % 64);
}

// A walker that is being shoved passes that on, with the authority of whoever began it.
static void describe_pressure(const CrowdStep *step, uint32_t rank, const Walker *walker, Vec2 wish) {
    const Fields *fields = &step->scratch->fields;
    int32_t authority = own_authority(step, step->nearby->slots.items[rank], walker);
    Vec2 urge = {walker->shove_x, walker->shove_z};
    if (walker->shove_authority > authority) {
        authority = walker->shove_authority;
    } else {
        urge = walker->frustration > PRESSING ? scale(unit_or(wish, wish), walker->frustration) : (Vec2){0};
    }
    fields->urge_x[rank] = (float)urge.x;
    fields->urge_z[rank] = (float)urge.z;
    fields->authority[rank] = authority;
    bool other_side = (uint32_t)(walker->stalled_steps * step->seconds * (1 / SIDE_SECONDS)) % 2;
    fields->sidestep[rank] = (float)(other_side ? -MOST_SIDESTEP : MOST_SIDESTEP) * walker->frustration;
}

static void steer(const CrowdStep *step, uint32_t rank) {
    const Fields *fields = &step->scratch->fields;
    uint32_t slot = step->nearby->slots.items[rank];
    Walker *walker = &step->crowd->walkers.items[slot];
    const Body *body = &step->bodies->slots.items[slot];
    bool is_player = walker->gait.mover == NFK_MOVER_PLAYER;
    double speed = is_player || walker->held ? 0 : walker->gait.speed;
    Vec2 velocity = is_player ? body->velocity : walker->velocity;
    Vec2 wish = wished_velocity(step, slot, walker, body);

    fields->bottom[rank] = (float)body->pose.position.y;
    fields->top[rank] = (float)(body->pose.position.y + body->height);
    fields->radius[rank] = (float)body->radius;
    fields->velocity_x[rank] = (float)velocity.x;
    fields->velocity_z[rank] = (float)velocity.z;
    fields->wish_x[rank] = (float)wish.x;
    fields->wish_z[rank] = (float)wish.z;
    fields->speed[rank] = (float)speed;
    fields->agility[rank] = (float)(acceleration_of(&walker->gait) * step->seconds);
    fields->range[rank] = (float)greater(clamp(speed * LOOK_SECONDS, 1, LONGEST_RANGE), 2.1 * speed * step->seconds);
    // Walkers go round those who stand, and those who stand wait to be shoved.
    fields->standing[rank] = (float)(speed > 0 && is_under_way(walker) ? walker->gait.priority : MOST_PRIORITY + 1);
    describe_walls(step, rank, walker, wish, speed);
    describe_pressure(step, rank, walker, wish);
}

static void steer_ranks(void *step, uint32_t begin, uint32_t end) {
    for (uint32_t rank = begin; rank < end; rank++) {
        if (rank + 4 < end) prefetch_rank(step, rank + 4);
        steer(step, rank);
    }
}

void nf_crowd_steer(CrowdStep *step) {
    nf_parallel_for(step->tasks, step->nearby->count, RANKS_A_TASK, steer_ranks, step);
}

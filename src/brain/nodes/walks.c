// Nodes that walk. Each gives the crowd an order, and then watches the agent's activity to learn how that ends.
#include "brain/nodes/walks.h"

#include "brain/tactics/tactics.h"
#include "nav/query/locate.h"

#define WANDER_WORK 16     // polygons that drawing a point counts for
#define GOAL_DRIFT 0.5     // metres that a place may move before the path to it is planned again
#define PASSING_SHARE 0.8  // of an agent's radius: so near to a waypoint or a leg's end, the agent goes on to the next
#define ZONE_SHARE 0.7     // of a zone's radius, within which an agent wanders
#define REFUGE_SECONDS 1.5 // after which a fleeing agent looks for a better refuge, if the threat has kept up

void nf_start_walking(AgentContext *agent, Vec3 goal, double speed, bool passes) {
    NF_ASSERT(can_walk(agent) && speed >= 0);
    Command command = {.goal = goal, .speed = (float)min_of(speed, NFK_MAX_SPEED), .is_quiet = true, .passes = passes};
    nf_crowd_send(nf_crowd_to_command(agent), agent->slot, command);
}

Outcome nf_order_outcome(const AgentContext *agent) {
    switch (agent->walker->activity) {
    case NFK_ACTIVITY_ARRIVED: return SUCCEEDED;
    case NFK_ACTIVITY_PLANNING:
    case NFK_ACTIVITY_WALKING: return RUNNING;
    default: return FAILED;
    }
}

// Whether the agent is near enough to its goal to go on, or its order has ended. A hindered agent need not get as near,
// since others may be standing on the goal.
static bool has_passed(const AgentContext *agent) {
    const Walker *walker = agent->walker;
    if (walker->activity != NFK_ACTIVITY_WALKING || walker->route.ahead == NONE)
        return nf_order_outcome(agent) != RUNNING;
    if (awaits_ground(walker)) return false;
    double reach = max_of(PASSING_SHARE * agent->body->radius, 0.05) * (is_hindered(walker) ? 3 : 1);
    return distance_left(walker) <= reach;
}

Outcome nf_pursue(AgentContext *agent, Vec3 place, double speed, uint32_t *progress) {
    const Walker *walker = agent->walker;
    double drift = max_of(GOAL_DRIFT, 0.1 * distance3(place, agent->body->pose.position));
    if (*progress == 0 || walker->activity == NFK_ACTIVITY_IDLE || distance3(place, goal_of(walker)) > drift) {
        nf_start_walking(agent, place, speed, false);
    }
    *progress = 1;
    return nf_order_outcome(agent);
}

bool nf_is_within(const AgentContext *agent, Vec3 place, double reach) {
    if (distance3(place, agent->body->pose.position) > reach) return false;
    NavLocation location = agent->walker->location;
    nf_walk(navmesh_of(agent), &location, point_of(ground_of(place)));
    return distance(metres_of(location.at), ground_of(place)) <= agent->body->radius + 0.01;
}

static Outcome run_move_to(AgentContext *agent, const Node *node, uint32_t *progress) {
    Vec3 place;
    if (!can_walk(agent) || !nf_place(agent, node, 0, &place)) return FAILED;
    if (nf_is_within(agent, place, max_of(nf_number(agent, node, 1), 0.05))) return SUCCEEDED;
    return nf_pursue(agent, place, nf_number(agent, node, 2), progress);
}

// The chase ends early by the distance that the agent needs to brake, so that it comes to rest where it should.
Outcome nf_chase(AgentContext *agent, double keep, double pace, uint32_t *progress) {
    uint32_t target = target_slot(agent);
    if (!can_walk(agent) || target == NONE) return FAILED;
    const Body *other = &agent->context->entities->bodies.items[target];
    Vec3 place = other->pose.position;
    if (agent->instance->target_source != TARGET_AUTOMATIC) nf_named_place(agent, PLACE_TARGET, &place);
    const Walker *walker = agent->walker;
    if (agent->fighter) keep = min_of(keep, RANGE_SHARE * agent->weapon->range + other->radius);
    keep = max_of(keep, agent->body->radius + other->radius + 0.1);
    Vec2 way = unit_or(sub(ground_of(place), ground_of(agent->body->pose.position)), (Vec2){0});
    double speed = max_of(length(desired_velocity(walker)) - max_of(dot(widen(other->velocity), way), 0), 0);
    double acceleration = acceleration_of(move_settings_of(agent->step->crowd, walker));
    double braking = speed * speed / (2 * acceleration) + speed * thought_seconds(agent);
    // Without slack, a chase that is repeated would creep up on the target a step at a time.
    double slack = *progress ? 0 : min_of(0.1 * keep, GOAL_DRIFT);
    double enough = keep + braking + slack;
    if (agent->fighter) enough = min_of(enough, agent->weapon->range + other->radius);
    if (distance3(agent->body->pose.position, place) <= enough) return SUCCEEDED;
    return nf_pursue(agent, place, pace, progress);
}

static Outcome run_chase(AgentContext *agent, const Node *node, uint32_t *progress) {
    return nf_chase(agent, nf_number(agent, node, 0), nf_number(agent, node, 1), progress);
}

// NOLINTBEGIN(readability-non-const-parameter): every node has the same signature
static Outcome run_find_line(AgentContext *agent, const Node *node, uint32_t *progress) {
    if (*progress) return nf_order_outcome(agent);
    if (!can_walk(agent) || !agent->fighter || target_slot(agent) == NONE) return FAILED;
    const Zone *zone = agent->instance->objective ? nf_objective(agent) : NULL;
    Vec3 location;
    if (!nf_find_firing_location(agent, zone && is_in_zone(zone, agent->body) ? zone : NULL, &location)) return FAILED;
    nf_start_walking(agent, location, nf_number(agent, node, 0), false);
    return RUNNING;
}

// Walks to one random point around a place. If the place moves far from that point, the node picks another.
static Outcome run_wander(AgentContext *agent, const Node *node, uint32_t *progress) {
    Vec3 anchor;
    if (!can_walk(agent) || !nf_place(agent, node, 0, &anchor)) return FAILED;
    const Argument *around = &node->arguments[0];
    bool in_place = around->kind == ARGUMENT_PLACE && around->index == PLACE_HERE;
    double radius = min_of(nf_number(agent, node, 1), NFK_MAX_COORDINATE);
    if (around->kind == ARGUMENT_PLACE && around->index == PLACE_ZONE)
        radius = ZONE_SHARE * nf_objective(agent)->radius;
    bool has_goal = *progress && agent->walker->activity != NFK_ACTIVITY_IDLE;
    if (has_goal && (in_place || distance3(anchor, goal_of(agent->walker)) <= 1.5 * radius + 3))
        return nf_order_outcome(agent);
    if (!nf_may_search(agent)) { // the choice waits for a later step
        if (*progress == 0) nf_crowd_stop(nf_crowd_to_command(agent), agent->slot);
        return RUNNING;
    }
    const Mesh *mesh = navmesh_of(agent);
    NavLocation centre = in_place ? agent->walker->location : nf_nearest_reachable(agent, anchor);
    if (has_goal && distance3(position_of(mesh, centre), goal_of(agent->walker)) <= 1.5 * radius + 3)
        return nf_order_outcome(agent);
    *agent->step->work += WANDER_WORK;
    NavLocation end = nf_random_location(mesh, centre, NULL, radius, &agent->random);
    nf_start_walking(agent, position_of(mesh, end), nf_number(agent, node, 2), false);
    return RUNNING;
}
// NOLINTEND(readability-non-const-parameter)

static Outcome run_flee(AgentContext *agent, const Node *node, uint32_t *progress) {
    Vec3 threat;
    const BrainInstance *instance = agent->instance;
    if (!can_walk(agent) || !nf_place(agent, node, 1, &threat)) return FAILED;
    double reach = min_of(nf_number(agent, node, 0), NFK_MAX_SENSE_RANGE);
    bool first = *progress == 0 || agent->walker->activity == NFK_ACTIVITY_IDLE;
    bool is_chased = instance->target.id && distance3(threat, agent->body->pose.position) < reach / 3;
    if (!first && (count_step(agent, progress) < REFUGE_SECONDS || !is_chased)) return nf_order_outcome(agent);
    if (!nf_may_search(agent)) return RUNNING; // the search waits for a later step
    *progress = 1;
    nf_start_walking(agent, nf_find_refuge(agent, threat, reach), nf_number(agent, node, 2), false);
    return RUNNING;
}

// A patrol ends only if the agent can reach no other waypoint. The first is chosen within the budget, since a whole
// garrison may start at once.
static Outcome run_patrol(AgentContext *agent, const Node *node, uint32_t *progress) {
    Patrols *patrols = &agent->step->brains->patrols;
    BrainInstance *instance = agent->instance;
    if (*progress == 0) instance->waypoint = 0;
    if (instance->waypoint && !has_passed(agent)) return RUNNING;
    PatrolGroup *group = nf_patrol_group(patrols, instance->group);
    if (!group || !can_walk(agent)) return FAILED;
    bool goes_on = instance->waypoint - 1U < group->count;
    if (goes_on ? !may_share(agent) : !nf_may_search(agent)) return RUNNING;
    const Mesh *mesh = navmesh_of(agent);
    Patroller patroller = {filter_of(agent),
                           connectivity_of(agent),
                           nf_edge_mesh(agent->step->meshes, mesh, agent->walker->access.team),
                           agent->walker->location,
                           agent->body->pose.facing,
                           &agent->context->out_of_memory};
    uint32_t next = goes_on ? nf_next_waypoint(patrols, group, &patroller, instance->waypoint - 1U)
                            : nf_nearest_waypoint(patrols, group, &patroller, agent->step->work);
    if (next == NONE) return goes_on ? SUCCEEDED : FAILED;
    NF_ASSERT(next < group->count);
    instance->waypoint = (uint16_t)(next + 1);
    nf_start_walking(agent, metres_of3(patrols->waypoints.items[group->first + next].place), nf_number(agent, node, 0),
                     true);
    *progress = 1;
    return RUNNING;
}

// Only a route that is walked once goes past its last leg.
static void next_leg(BrainInstance *instance) {
    NF_ASSERT(instance->leg < instance->leg_count);
    bool turns = instance->goes_back ? instance->leg == 0 : instance->leg + 1 == instance->leg_count;
    if (turns && instance->route_mode == NFK_ROUTE_BACK_AND_FORTH) {
        if (instance->leg_count == 1) return;
        instance->goes_back = !instance->goes_back;
    }
    instance->leg = (uint16_t)(instance->goes_back ? instance->leg - 1 : instance->leg + 1);
    if (instance->route_mode == NFK_ROUTE_LOOP) instance->leg %= instance->leg_count;
}

static nfk_leg present_leg(const AgentContext *agent) {
    return nf_read_leg(leg_cells(agent->step->brains, agent->instance, agent->instance->leg));
}

// A stuck agent keeps trying. If the host gives the agent an order, the route goes on from the same leg once that ends.
static Outcome run_follow_route(AgentContext *agent, const Node *node, uint32_t *progress) {
    BrainInstance *instance = agent->instance;
    const Walker *walker = agent->walker;
    if (!can_walk(agent) || instance->leg_count == 0) return FAILED;
    if (instance->leg >= instance->leg_count) return SUCCEEDED;
    bool sent_away = *progress && !walker->order.is_quiet;
    if (sent_away && nf_order_outcome(agent) == RUNNING) return RUNNING;
    if (*progress && !sent_away && walker->activity != NFK_ACTIVITY_IDLE) {
        bool reached = walker->order.passes ? has_passed(agent) : nf_order_outcome(agent) != RUNNING;
        if (!reached || walker->activity == NFK_ACTIVITY_STUCK) return RUNNING;
        if (count_step(agent, progress) - agent->context->seconds < present_leg(agent).wait) return RUNNING;
        next_leg(instance);
        if (instance->leg == instance->leg_count) return SUCCEEDED;
    }
    nfk_leg leg = present_leg(agent);
    bool stops = leg.wait > 0 || (instance->route_mode == NFK_ROUTE_ONCE && instance->leg + 1 == instance->leg_count);
    nf_start_walking(agent, leg.point, nf_number(agent, node, 0), !stops);
    *progress = 1;
    return RUNNING;
}

const NodeType nf_walk_nodes[] = {
    {"move_to", .run = run_move_to, .uses = USES_ORDER,
     .parameters = {{"place", TAKES_PLACE, REQUIRED}, {"within", TAKES_AMOUNT, 0}, SPEED}},
    {"chase", .run = run_chase, .uses = USES_ORDER, .parameters = {{"distance", TAKES_AMOUNT, 5}, SPEED}},
    {"surround", .run = nf_run_surround, .progress = PROGRESS_STAGE, .uses = USES_ORDER | USES_ROOTING | USES_CLAIM,
     .parameters = {{"distance", TAKES_AMOUNT, 5}, SPEED}},
    {"find_line", .run = run_find_line, .uses = USES_ORDER, .parameters = {SPEED}},
    {"wander", .run = run_wander, .uses = USES_ORDER,
     .parameters = {{"around", TAKES_PLACE, PLACE_HERE}, {"radius", TAKES_AMOUNT, 10}, SPEED}},
    {"flee", .run = run_flee, .progress = PROGRESS_WAITED, .uses = USES_ORDER,
     .parameters = {{"distance", TAKES_AMOUNT, 15}, {"from", TAKES_PLACE, PLACE_LAST_SEEN}, SPEED}},
    {"patrol", .run = run_patrol, .uses = USES_ORDER, .parameters = {SPEED}},
    {"follow_route", .run = run_follow_route, .progress = PROGRESS_WAITED, .uses = USES_ORDER, .parameters = {SPEED}},
    {0},
};

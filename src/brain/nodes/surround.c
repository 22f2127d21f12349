// The node `surround`. Attackers claim positions on a ring round their target, and those that find it full wait on a
// wider one, from which they step in. An attacker keeps its claim for as long as that still lies on a ring, so nothing
// need be stored about the target.
//
// Nobody can be shut out: a lane stays free outside each ring, by which attackers go round to their positions, and
// neighbours leave enough room between them for a position to be entered from that lane. Two attackers whose ways
// would cross trade positions. Each trade lowers the sum of the squares of their distances, so trading comes to an end.
#include "brain/nodes/walks.h"
#include "brain/tactics/pick.h"
#include "nav/query/locate.h"

#define RINGS 4
#define MAX_POSITIONS 64      // on one ring
#define SPACING 2.5           // of an attacker's radius, between neighbours on a ring
#define LANE 2.6              // of its radius, from a ring to the middle of the lane outside it
#define MELEE_SHARE 0.25      // of a short weapon's reach, that is left between its wielder and the target
#define CLAIM_DISTANCE 6.0    // metres outside the innermost ring within which an attacker claims a position
#define MAX_DRIFT 0.4         // metres by which a claim may come to lie off its ring
#define STANDING_SPEED 0.5    // m/s above which a target is chased and not surrounded
#define STEP_IN_LOOKS 3       // an attacker that waits tries for an inner ring at every third look
#define MAX_TURN (2 * PI / 9) // round the target, between an attacker and the next point of the lane that it makes for
#define SAME_GOAL 0.01        // metres
#define IN_POSITION 0.3       // of its radius

typedef struct {
    Vec3 centre;
    double radius, gap; // of the innermost ring, and from one to the next
    double drift;       // that a claim may have
    double lane;        // from a ring to its lane
} Rings;

// An attacker whose weapon would not reach from the distance that it is to keep comes in close, and so keeps some of
// its range in hand.
static Rings rings_round(AgentContext *agent, const Body *target, double keep) {
    double own = max_of(agent->body->radius, 0.05);
    double touching = own + target->radius;
    double reach = agent->weapon ? agent->weapon->range + target->radius : HUGE_VAL;
    Rings rings = {.radius = min_of(keep, NFK_MAX_SENSE_RANGE), .gap = 2 * LANE * own, .lane = LANE * own};
    if (agent->weapon && RANGE_SHARE * agent->weapon->range + target->radius < keep)
        rings.radius = touching + MELEE_SHARE * (reach - touching);
    rings.radius = max_of(rings.radius, touching + 0.1);
    rings.drift = clamp((reach - rings.radius) / 2, 0.05, MAX_DRIFT);
    nf_named_place(agent, PLACE_TARGET, &rings.centre);
    return rings;
}

// RINGS if the claim is null, or lies on none.
static uint32_t ring_of(const Rings *rings, const PlaceClaim *claim) {
    double away = claim ? distance(metres_of(claim->at.at), ground_of(rings->centre)) : HUGE_VAL;
    uint32_t ring = 0;
    while (ring < RINGS && fabs(away - (rings->radius + ring * rings->gap)) > rings->drift) ring++;
    return ring;
}

// Lists the positions of a ring that a straight walk from its middle reaches.
static uint32_t list_positions(const AgentContext *agent, NavLocation middle, Vec2 centre, double radius,
                               Candidate *positions) {
    const Mesh *mesh = navmesh_of(agent);
    uint32_t whole = (uint32_t)clamp(2 * PI * radius / (SPACING * max_of(agent->body->radius, 0.05)), 1, MAX_POSITIONS);
    Vec2 turn = nf_direction(2 * PI / whole);
    Vec2 spoke = {radius, 0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < whole; i++, spoke = rotate(spoke, turn)) {
        NavLocation end = middle;
        if (nf_walk(mesh, &end, point_of(add(centre, spoke))))
            positions[count++] = candidate_at(mesh, end, agent->body->pose.position);
    }
    *agent->step->work += whole;
    return count;
}

static bool locate_middle(const AgentContext *agent, const Rings *rings, NavLocation *middle) {
    return nf_locate(navmesh_of(agent), rings->centre, snap_reach(agent->body->radius), middle);
}

// Claims the nearest free position of the innermost ring that has one, short of the ring `present`.
static bool claim_position(AgentContext *agent, const Node *node, const Rings *rings, uint32_t present) {
    NavLocation middle;
    if (!locate_middle(agent, rings, &middle) || !nf_can_reach(agent, middle)) return false;
    for (uint32_t ring = 0; ring < present; ring++) {
        Candidate positions[MAX_POSITIONS];
        double radius = rings->radius + ring * rings->gap;
        uint32_t count = list_positions(agent, middle, ground_of(rings->centre), radius, positions);
        if (count == 0) return false; // there is no room to stand round the target, so it is chased
        nf_measure_room(agent, positions, count);
        const Candidate *nearest = NULL;
        for (const Candidate *each = positions; each < positions + count; each++) {
            if (each->room >= 0 && (!nearest || each->away < nearest->away)) nearest = each;
        }
        if (!nearest) continue;
        PlaceClaim claim = {agent->slot, number_of(agent, node), .at = point3_of(nearest->position)};
        bool is_taken = nf_place_claim_take(agent->context->memory, agent->step->brains, claim);
        agent->context->out_of_memory |= !is_taken;
        return is_taken;
    }
    return false;
}

static double squared_distance(Vec3 position, const PlaceClaim *claim) {
    Vec3 way = sub3(metres_of3(claim->at), position);
    return dot3(way, way);
}

// Whether a claim is on the same rings, and its owner an attacker of the same size. One that already stands gives up
// its position only to an attacker that cannot get by.
static bool would_trade(const AgentContext *agent, const Node *node, const PlaceClaim *claim) {
    const BrainInstance *other = instance_at(agent->step->brains, claim->slot);
    if (claim->node == NONE || other->target.id != agent->instance->target.id) return false;
    const Node *own = &agent->nodes[brain_of(agent->step->brains, other)->first_node + claim->node];
    if (own != node || agent->context->entities->bodies.items[claim->slot].radius != agent->body->radius) return false;
    return cells_of(agent->step->brains, other)[own->cell] != CLAIM_THERE || is_hindered(agent->walker);
}

static void trade_positions(AgentContext *agent, const Node *node) {
    Brains *brains = agent->step->brains;
    PlaceClaim *own = &brains->claims.items[nf_place_claim_by(agent, node) - brains->claims.items];
    Vec3 here = agent->body->pose.position;
    PlaceClaim *best = NULL;
    double best_gain = agent->body->radius * agent->body->radius;
    *agent->step->work += brains->claims.count / ITEMS_A_WORK;
    for (PlaceClaim *claim = brains->claims.items; claim < brains->claims.items + brains->claims.count; claim++) {
        double own_gain = squared_distance(here, own) - squared_distance(here, claim);
        if (own_gain <= 0 || !would_trade(agent, node, claim)) continue;
        Vec3 there = agent->context->entities->bodies.items[claim->slot].pose.position;
        double gain = own_gain + squared_distance(there, claim) - squared_distance(there, own);
        if (gain <= best_gain) continue;
        best = claim;
        best_gain = gain;
    }
    if (!best) return;
    Point3 at = own->at;
    own->at = best->at;
    best->at = at;
}

// Sends the agent along the lane until it is outside its position, and then in. Where a wall cuts the lane, the path
// finds its own way.
static void head_for(AgentContext *agent, const Rings *rings, Vec3 position, double speed) {
    Vec2 centre = ground_of(rings->centre);
    Vec2 here = sub(ground_of(agent->body->pose.position), centre);
    Vec2 there = sub(ground_of(position), centre);
    double angle = nf_angle((Vec2){dot(here, there), cross(here, there)});
    NavLocation next;
    if (fabs(angle) * length(there) > 2 * agent->body->radius && locate_middle(agent, rings, &next)) {
        double most = MAX_TURN * clamp((length(here) - length(there)) / rings->lane, 0.25, 1); // it backs out first
        Vec2 way = rotate(unit_or(here, (Vec2){1, 0}), nf_direction(clamp(angle, -most, most)));
        if (nf_walk(navmesh_of(agent), &next, point_of(add(centre, scale(way, length(there) + rings->lane))))) {
            nf_start_walking(agent, position_of(navmesh_of(agent), next), speed, true);
            return;
        }
    }
    if (agent->walker->activity == NFK_ACTIVITY_IDLE || distance3(goal_of(agent->walker), position) > SAME_GOAL)
        nf_start_walking(agent, position, speed, false);
}

static void enter_stage(AgentContext *agent, uint32_t *progress, ClaimStage stage) {
    if (*progress == stage) return;
    if (stage != CLAIM_GOING) nf_crowd_stop(nf_crowd_to_command(agent), agent->slot);
    nf_crowd_root(nf_crowd_to_command(agent), agent->slot, stage == CLAIM_THERE);
    *progress = stage;
}

static bool is_time_to_step_in(const AgentContext *agent) {
    return had_turn(agent->context, agent->observer->phase, STEP_IN_LOOKS * look_period(agent->context), agent->steps);
}

// An agent that is stuck gives up its position, and claims afresh at its next look. One that the crowd has stopped
// short stands, and tries again now and then.
static void go_to_position(AgentContext *agent, const Rings *rings, Vec3 position, double speed, uint32_t *progress) {
    bool is_final = distance3(goal_of(agent->walker), position) <= SAME_GOAL;
    double off = distance3(agent->body->pose.position, position);
    double allowed = (is_time_to_step_in(agent) ? IN_POSITION : 2) * agent->body->radius;
    if (*progress == CLAIM_THERE && off <= allowed) return;
    enter_stage(agent, progress, CLAIM_GOING);
    Outcome outcome = nf_order_outcome(agent);
    if (nf_is_within(agent, position, IN_POSITION * agent->body->radius) || (is_final && outcome == SUCCEEDED)) {
        enter_stage(agent, progress, CLAIM_THERE);
    } else if (outcome == FAILED && agent->walker->activity != NFK_ACTIVITY_IDLE) {
        nf_drop_own_claim(agent);
        enter_stage(agent, progress, CLAIM_CHOOSING);
    } else if (outcome != RUNNING || is_looking_now(agent)) {
        head_for(agent, rings, position, speed);
    }
}

static bool wants_claim(const AgentContext *agent, const Rings *rings, const Body *target, uint32_t ring) {
    return ring > 0 && (ring == RINGS ? is_looking_now(agent) : is_time_to_step_in(agent)) &&
           length(widen(target->velocity)) < STANDING_SPEED &&
           (ring < RINGS || distance3(agent->body->pose.position, rings->centre) < rings->radius + CLAIM_DISTANCE) &&
           nf_may_search(agent);
}

Outcome nf_run_surround(AgentContext *agent, const Node *node, uint32_t *progress) {
    if (!can_walk(agent)) return FAILED;
    if (target_slot(agent) == NONE) return *progress ? SUCCEEDED : FAILED;
    const Body *target = &agent->context->entities->bodies.items[target_slot(agent)];
    Rings rings = rings_round(agent, target, nf_number(agent, node, 0));
    double speed = nf_number(agent, node, 1);
    uint32_t ring = ring_of(&rings, nf_place_claim_by(agent, node));
    if (wants_claim(agent, &rings, target, ring) && claim_position(agent, node, &rings, ring)) {
        enter_stage(agent, progress, CLAIM_GOING);
        head_for(agent, &rings, metres_of3(nf_place_claim_by(agent, node)->at), speed);
    } else if (ring == RINGS) {
        if (nf_place_claim_by(agent, node)) nf_drop_own_claim(agent);
        enter_stage(agent, progress, CLAIM_CHOOSING);
        uint32_t is_chasing = agent->walker->activity != NFK_ACTIVITY_IDLE;
        if (nf_chase(agent, rings.radius, speed, &is_chasing) == SUCCEEDED && is_chasing)
            nf_crowd_stop(nf_crowd_to_command(agent), agent->slot);
    } else {
        if (*progress == CLAIM_GOING && is_looking_now(agent) && nf_may_search(agent)) trade_positions(agent, node);
        go_to_position(agent, &rings, metres_of3(nf_place_claim_by(agent, node)->at), speed, progress);
    }
    return RUNNING;
}

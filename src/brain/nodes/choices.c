// The nodes that choose by score: among options, and among candidates. docs/brains.md and docs/tactics.md say what each
// does.
#include "brain/nodes/walks.h"
#include "brain/tactics/pick.h"

#define AT_CLAIM 0.1 // metres within which an agent has reached its claim

static const Node *last_child(const AgentContext *agent, const Node *node) {
    const Node *last = NULL;
    FOR_EACH_CHILD(child, agent, node) last = child;
    return last;
}

// An option cools from when it last failed.
bool nf_score_option(AgentContext *agent, const Node *utility, const Node *option, double *score) {
    *score = 0;
    if (is_cooling(agent, option, nf_number(agent, utility, 1))) return false;
    const Node *tree = last_child(agent, option);
    for (const Node *child = option + 1; child != tree; child = &agent->nodes[child->end]) {
        if (!(child->type->measure ? nf_measure_self(agent, child, score) : child->type->test(agent, child)))
            return false;
    }
    return true;
}

static Outcome run_option(AgentContext *agent, const Node *node, uint32_t *progress) {
    *progress = 1;
    Outcome outcome = nf_tick(agent, last_child(agent, node));
    if (outcome == FAILED) start_cooling(agent, node);
    return outcome;
}

// Options are counted from 1, and 0 is none. `failed` has a bit for each that has failed in this step.
static uint32_t best_option(AgentContext *agent, const Node *node, uint32_t running, uint32_t failed) {
    uint32_t best = 0;
    uint32_t number = 0;
    double best_score = -HUGE_VAL;
    FOR_EACH_CHILD(option, agent, node) {
        double score;
        if (failed >> ++number & 1 || !nf_score_option(agent, node, option, &score)) continue;
        if (number == running) score += nf_number(agent, node, 0);
        if (score <= best_score) continue;
        best = number;
        best_score = score;
    }
    return best;
}

static const Node *child_numbered(const AgentContext *agent, const Node *node, uint32_t number) {
    const Node *child = node + 1;
    while (--number > 0) child = &agent->nodes[child->end];
    return child;
}

// The running option makes way only for one that can start. A better one that cannot counts as having failed.
static uint32_t reconsider(AgentContext *agent, const Node *node, uint32_t running, uint32_t *failed) {
    for (;;) {
        uint32_t best = best_option(agent, node, running, *failed);
        if (best == 0 || best == running) return best;
        const Node *option = child_numbered(agent, node, best);
        if (can_start(agent, last_child(agent, option))) return best;
        start_cooling(agent, option);
        *failed |= 1U << best;
    }
}

// An option that fails makes way for the next best at once. Each is tried at most once in a step.
static Outcome run_utility(AgentContext *agent, const Node *node, uint32_t *progress) {
    uint32_t failed = 0;
    uint32_t chosen = *progress ? *progress : best_option(agent, node, 0, 0);
    if (*progress && is_looking_now(agent)) chosen = reconsider(agent, node, *progress, &failed);
    if (*progress && chosen != *progress) nf_cancel(agent, child_numbered(agent, node, *progress));
    for (; chosen != 0; chosen = best_option(agent, node, 0, failed)) {
        *progress = chosen;
        Outcome outcome = nf_tick(agent, child_numbered(agent, node, chosen));
        if (outcome != FAILED) return outcome;
        failed |= 1U << chosen;
    }
    return FAILED;
}

// A target is picked over and over, so that pick does not displace another of the present states as the one to explain.
static bool pick_for(AgentContext *agent, const Node *node, Candidate *best) {
    const Node *last = last_pick_of(agent);
    bool yields = picks_target(node) && last && !picks_target(last) &&
                  is_within_state(&agent->step->brains->library, agent->instance->state, last->state);
    if (!yields) agent->instance->last_pick = (uint16_t)(number_of(agent, node) + 1);
    return nf_pick_best(agent, node, best);
}

// NOLINTNEXTLINE(readability-non-const-parameter): every node has the same signature
static Outcome run_pick(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)progress;
    if (!nf_may_search(agent)) return RUNNING;
    Candidate best = {.agent = NONE};
    nfk_value value = {.is_set = pick_for(agent, node, &best)};
    value.point = best.position;
    if (best.agent != NONE) value.agent = handle_of(agent->context->entities, best.agent);
    if (picks_target(node)) {
        nf_choose_target(agent, value.agent);
    } else {
        nf_set_variable(agent, variable_of(agent, &node->arguments[0]), &value);
    }
    return value.is_set ? SUCCEEDED : FAILED;
}

static bool make_claim(AgentContext *agent, const Node *node) {
    Candidate best;
    if (!pick_for(agent, node, &best)) return false;
    PlaceClaim claim = {agent->slot, number_of(agent, node), best.spot, point3_of(best.position)};
    bool is_taken = nf_place_claim_take(agent->context->memory, agent->step->brains, claim);
    agent->context->out_of_memory |= !is_taken;
    return is_taken;
}

// Succeeds once the agent faces its spot's way, or at once if there is none.
static Outcome turn_to_spot(AgentContext *agent, const PlaceClaim *claim) {
    const Spot *spot = nf_find_spot(&agent->step->brains->spots, claim->spot);
    if (!spot || is_zero(spot->facing)) return SUCCEEDED;
    bool faces = dot(widen(spot->facing), agent->body->pose.facing) >= COS_FACING;
    nf_crowd_look(nf_crowd_to_command(agent), agent->slot, faces ? (Vec2){0} : widen(spot->facing));
    return faces ? SUCCEEDED : RUNNING;
}

// An agent at a spot steps aside for nobody, unless its own tree walks it away.
static Outcome run_at_claim(AgentContext *agent, const Node *node, bool is_at_spot) {
    const Node *tree = last_child(agent, node);
    if (!tree || tree->type->measure || is_source(tree->type)) return SUCCEEDED;
    Outcome outcome = nf_tick(agent, tree);
    uint8_t activity = agent->walker->activity;
    if (is_at_spot)
        nf_crowd_root(nf_crowd_to_command(agent), agent->slot,
                      activity == NFK_ACTIVITY_IDLE || activity == NFK_ACTIVITY_ARRIVED);
    return outcome;
}

static Outcome occupy(AgentContext *agent, const Node *node, uint32_t *progress, double speed) {
    if (!can_walk(agent)) return FAILED;
    uint32_t has_set_off = *progress > CLAIM_CHOOSING;
    if (!has_set_off) {
        if (!nf_may_search(agent)) return RUNNING;
        if (!make_claim(agent, node)) return FAILED;
        *progress = CLAIM_GOING;
    }
    const PlaceClaim *claim = nf_place_claim_by(agent, node);
    if (!claim) return FAILED;
    if (*progress == CLAIM_GOING) {
        Vec3 at = metres_of3(claim->at);
        Outcome outcome = nf_is_within(agent, at, AT_CLAIM) ? SUCCEEDED : nf_pursue(agent, at, speed, &has_set_off);
        if (outcome != SUCCEEDED) return outcome;
        nf_crowd_stop(nf_crowd_to_command(agent), agent->slot);
        *progress = CLAIM_TURNING;
    }
    if (*progress == CLAIM_TURNING && turn_to_spot(agent, claim) == RUNNING) return RUNNING;
    *progress = CLAIM_THERE;
    return run_at_claim(agent, node, claim->spot.id != 0);
}

// While the budget is used up, it is assumed that there is something to pick.
static bool can_occupy(AgentContext *agent, const Node *node) {
    Candidate best;
    return can_walk(agent) && (!nf_may_search(agent) || nf_pick_best(agent, node, &best));
}

static Outcome run_occupy(AgentContext *agent, const Node *node, uint32_t *progress) {
    return occupy(agent, node, progress, nf_number(agent, node, 0));
}

static Outcome run_use(AgentContext *agent, const Node *node, uint32_t *progress) {
    return occupy(agent, node, progress, nf_number(agent, node, 3));
}

#define OCCUPIES \
    .can_start = can_occupy, .max_children = NFK_MAX_CHILDREN, .children = CHILDREN_PICK_THEN_TREE, \
    .progress = PROGRESS_STAGE, .uses = USES_CLAIM | USES_ORDER | USES_LOOK | USES_ROOTING

const NodeType nf_choice_nodes[] = {
    {"utility", .run = run_utility, .progress = PROGRESS_CHILD, MANY, .children = CHILDREN_OPTIONS,
     .parameters = {{"inertia", TAKES_AMOUNT, 0.1}, {"retry", TAKES_AMOUNT, 2}}},
    {"option", .run = run_option, MANY, .children = CHILDREN_CONDITIONS_THEN_TREE, .uses = USES_TIMER},
    {"pick", .run = run_pick, MANY, .children = CHILDREN_PICK,
     .parameters = {{"into", TAKES_RESULT, REQUIRED}, {"inertia", TAKES_AMOUNT, 0}}},
    {"occupy", .run = run_occupy, .min_children = 1, OCCUPIES, .parameters = {SPEED}},
    {"use", .run = run_use, .source = nf_offer_spots, OCCUPIES, .parameters = {SPOT_PARAMETERS, SPEED}},
    {0},
};

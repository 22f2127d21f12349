// Composites and decorators: the nodes that run other nodes. docs/brains.md says what each does.
#include "brain/tactics/squads.h"

// Runs the children in order for as long as each ends as `continues_on`. It resumes at the child that was running.
static Outcome run_in_turn(AgentContext *agent, const Node *node, uint32_t *progress, Outcome continues_on) {
    uint32_t number = 0;
    FOR_EACH_CHILD(child, agent, node) {
        if (++number < *progress) continue;
        Outcome outcome = nf_tick(agent, child);
        if (outcome == RUNNING) *progress = number;
        if (outcome != continues_on) return outcome;
    }
    return continues_on;
}

static Outcome run_sequence(AgentContext *agent, const Node *node, uint32_t *progress) {
    return run_in_turn(agent, node, progress, SUCCEEDED);
}

static Outcome run_selector(AgentContext *agent, const Node *node, uint32_t *progress) {
    return run_in_turn(agent, node, progress, FAILED);
}

// A child that has succeeded is not ticked again. The lowest bit of the progress only says that the node is running.
static Outcome run_parallel(AgentContext *agent, const Node *node, uint32_t *progress) {
    Outcome whole = SUCCEEDED;
    uint32_t bit = 1;
    *progress |= bit;
    FOR_EACH_CHILD(child, agent, node) {
        bit <<= 1;
        Outcome outcome = *progress & bit ? SUCCEEDED : nf_tick(agent, child);
        if (outcome == FAILED) return FAILED;
        if (outcome == SUCCEEDED) *progress |= bit;
        if (outcome == RUNNING) whole = RUNNING;
    }
    return whole;
}

static Outcome run_race(AgentContext *agent, const Node *node, uint32_t *progress) {
    *progress = 1;
    FOR_EACH_CHILD(child, agent, node) {
        Outcome outcome = nf_tick(agent, child);
        if (outcome != RUNNING) return outcome;
    }
    return RUNNING;
}

static Outcome run_random(AgentContext *agent, const Node *node, uint32_t *progress) {
    uint32_t count = 0;
    FOR_EACH_CHILD(child, agent, node) count++;
    if (*progress == 0) *progress = 1 + random_below(&agent->random, count);
    NF_ASSERT(*progress <= count);
    const Node *chosen = node + 1;
    for (uint32_t number = 1; number < *progress; number++) chosen = &agent->nodes[chosen->end];
    return nf_tick(agent, chosen);
}

// The child runs at most one round in a step, so repeating for ever cannot hang the game. Without an `until`, that
// parameter is RUNNING, which no round ends as.
static Outcome run_repeat(AgentContext *agent, const Node *node, uint32_t *progress) {
    double times = nf_number(agent, node, 0);
    Outcome until = (Outcome)nf_number(agent, node, 1);
    if (*progress == 0) *progress = 1;
    Outcome outcome = nf_tick(agent, node + 1);
    if (outcome == RUNNING) return RUNNING;
    if (outcome == until) return SUCCEEDED;
    if (times == 0 || (*progress)++ < times) return RUNNING;
    return until == RUNNING ? SUCCEEDED : FAILED;
}

static Outcome run_timeout(AgentContext *agent, const Node *node, uint32_t *progress) {
    return count_step(agent, progress) >= nf_number(agent, node, 0) ? FAILED : nf_tick(agent, node + 1);
}

// A child that fails at once does not start the cooldown.
static Outcome run_cooldown(AgentContext *agent, const Node *node, uint32_t *progress) {
    if (*progress == 0 && is_cooling(agent, node, nf_number(agent, node, 0))) return FAILED;
    Outcome outcome = nf_tick(agent, node + 1);
    if (outcome != FAILED || *progress != 0) start_cooling(agent, node);
    *progress = 1;
    return outcome;
}

static Outcome run_while(AgentContext *agent, const Node *node, uint32_t *progress) {
    *progress = 1;
    return nf_tick(agent, node + 1) == SUCCEEDED ? nf_tick(agent, &agent->nodes[node[1].end]) : FAILED;
}

static Outcome run_try(AgentContext *agent, const Node *node, uint32_t *progress) {
    *progress = 1;
    return nf_tick(agent, node + 1) == RUNNING ? RUNNING : SUCCEEDED;
}

// Without a child, the agent crouches until the node is cancelled.
static Outcome run_crouch(AgentContext *agent, const Node *node, uint32_t *progress) {
    *progress = 1;
    nf_set_stance(agent, true);
    return node + 1 < &agent->nodes[node->end] ? nf_tick(agent, node + 1) : RUNNING;
}

static bool is_token_free(const AgentContext *agent, const Node *node) {
    return nf_token_holders(agent, node->arguments[0].index) + 1 <= nf_number(agent, node, 1);
}

static Outcome run_token(AgentContext *agent, const Node *node, uint32_t *progress) {
    if (*progress == 0 && !is_token_free(agent, node)) return FAILED;
    *progress = 1;
    return nf_tick(agent, node + 1);
}

// Looks no further than the first child that acts, since that may change what the others find.
static bool can_start_in_turn(AgentContext *agent, const Node *node) {
    FOR_EACH_CHILD(child, agent, node) {
        if (!can_start(agent, child)) return false;
        if (!child->type->test) break;
    }
    return true;
}

static bool can_start_any(AgentContext *agent, const Node *node) {
    FOR_EACH_CHILD(child, agent, node) {
        if (can_start(agent, child)) return true;
    }
    return false;
}

static bool can_start_cooldown(AgentContext *agent, const Node *node) {
    return !is_cooling(agent, node, nf_number(agent, node, 0)) && can_start(agent, node + 1);
}

static bool can_start_token(AgentContext *agent, const Node *node) {
    return is_token_free(agent, node) && can_start(agent, node + 1);
}

static bool test_all(AgentContext *agent, const Node *node) {
    FOR_EACH_CHILD(child, agent, node) {
        if (!child->type->test(agent, child)) return false;
    }
    return true;
}

static bool test_any(AgentContext *agent, const Node *node) {
    FOR_EACH_CHILD(child, agent, node) {
        if (child->type->test(agent, child)) return true;
    }
    return false;
}

static bool test_not(AgentContext *agent, const Node *node) {
    return !node[1].type->test(agent, node + 1);
}

_Static_assert(NFK_MAX_CHILDREN < 32, "a parallel has one bit of its progress for each child");

#define ONE .min_children = 1, .max_children = 1

const NodeType nf_flow_nodes[] = {
    {"sequence", .run = run_sequence, .can_start = can_start_in_turn, .progress = PROGRESS_CHILD, MANY},
    {"selector", .run = run_selector, .can_start = can_start_any, .progress = PROGRESS_CHILD, MANY},
    {"parallel", .run = run_parallel, .can_start = can_start_in_turn, .progress = PROGRESS_SUCCEEDED, MANY},
    {"race", .run = run_race, MANY},
    {"random", .run = run_random, .progress = PROGRESS_CHILD, MANY},
    {"repeat", .run = run_repeat, .progress = PROGRESS_ROUNDS, ONE,
     .parameters = {{"times", TAKES_AMOUNT, 0}, {"until", TAKES_OUTCOME, RUNNING}}},
    {"timeout", .run = run_timeout, .can_start = can_start_in_turn, .progress = PROGRESS_STEPS, ONE,
     .parameters = {{"seconds", TAKES_AMOUNT, REQUIRED}}},
    {"cooldown", .run = run_cooldown, .can_start = can_start_cooldown, ONE, .uses = USES_TIMER,
     .parameters = {{"seconds", TAKES_AMOUNT, REQUIRED}}},
    {"try", .run = run_try, ONE},
    {"while", .run = run_while, .can_start = can_start_in_turn, .min_children = 2, .max_children = 2,
     .children = CHILDREN_CONDITIONS_THEN_TREE},
    {"crouch", .run = run_crouch, .can_start = can_start_in_turn, .max_children = 1, .uses = USES_STANCE},
    {"token", .run = run_token, .can_start = can_start_token, ONE, .uses = USES_TOKEN,
     .parameters = {{"name", TAKES_NAME, REQUIRED}, {"limit", TAKES_AMOUNT, 1}}},
    {"all", .test = test_all, MANY, .children = CHILDREN_CONDITIONS},
    {"any", .test = test_any, MANY, .children = CHILDREN_CONDITIONS},
    {"not", .test = test_not, ONE, .children = CHILDREN_CONDITIONS},
    {0},
};

// Leaf nodes that act without walking. docs/brains.md says what each does.
#include "brain/nodes/node.h"

#define SWEEP_SECONDS 4    // for a scan to go from one side to the other and back
#define MIN_SCAN_SPEED 0.3 // m/s below which an agent's velocity is too unsteady to centre a scan on

// NOLINTBEGIN(readability-non-const-parameter): every node has the same signature
static Outcome run_wait(AgentContext *agent, const Node *node, uint32_t *progress) {
    return count_step(agent, progress) >= nf_number(agent, node, 0) ? SUCCEEDED : RUNNING;
}

static Outcome run_stand(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)node;
    if (*progress == 0) nf_crowd_stop(nf_crowd_to_command(agent), agent->slot);
    if (!agent->walker->rooted) nf_crowd_root(nf_crowd_to_command(agent), agent->slot, true);
    return RUNNING;
}

static Outcome run_face(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)progress;
    Vec3 place;
    const Pose *pose = &agent->body->pose;
    if (!nf_place(agent, node, 0, &place)) return FAILED;
    Vec2 way = unit_or(sub(ground_of(place), ground_of(pose->position)), pose->facing);
    if (dot(way, pose->facing) >= COS_FACING) return SUCCEEDED;
    nf_crowd_look(nf_crowd_to_command(agent), agent->slot, way);
    return RUNNING;
}

// Turns one full circle, by at most a quarter in a step so that the direction of the turn is clear.
static Outcome run_look_around(AgentContext *agent, const Node *node, uint32_t *progress) {
    double seconds = nf_number(agent, node, 0);
    if (count_step(agent, progress) >= seconds) return SUCCEEDED;
    double angle = min_of(2 * PI * thought_seconds(agent) / seconds, PI / 2);
    nf_crowd_look(nf_crowd_to_command(agent), agent->slot, rotate(agent->body->pose.facing, nf_direction(angle)));
    return RUNNING;
}

// The sweep is centred on the agent's velocity. If the agent stands, it is centred on the way that it faced at home.
static Outcome run_scan(AgentContext *agent, const Node *node, uint32_t *progress) {
    Vec2 velocity = desired_velocity(agent->walker);
    Vec2 ahead = unit_of(agent->context->entities->lives.items[agent->slot].home_facing);
    if (is_under_way(agent->walker))
        ahead = length(velocity) > MIN_SCAN_SPEED ? unit_or(velocity, ahead) : agent->body->pose.facing;
    double turns = count_step(agent, progress) / SWEEP_SECONDS;
    double swing = nf_direction(2 * PI * (turns - floor(turns))).z;
    bool is_starting = is_under_way(agent->walker) && length(velocity) <= MIN_SCAN_SPEED;
    double angle = is_starting ? 0 : swing * min_of(nf_number(agent, node, 0), 360) * (PI / 360);
    nf_crowd_look(nf_crowd_to_command(agent), agent->slot, rotate(ahead, nf_direction(angle)));
    return RUNNING;
}

static Outcome run_attack(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)node;
    if (!agent->fighter) return FAILED;
    if (!agent->instance->target.id) return *progress ? SUCCEEDED : FAILED;
    if (nf_fighter_set_target(agent->fighter, agent->instance->target))
        nf_crowd_look(nf_crowd_to_command(agent), agent->slot, (Vec2){0});
    return RUNNING;
}

static Outcome run_set(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)progress;
    nfk_value value = nf_value_for_variable(agent, node);
    nf_set_variable(agent, variable_of(agent, &node->arguments[0]), &value);
    return SUCCEEDED;
}

static Outcome run_clear(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)progress;
    nf_set_variable(agent, variable_of(agent, &node->arguments[0]), &(nfk_value){0});
    return SUCCEEDED;
}

static Outcome run_add(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)progress;
    nfk_value sum = {.number = nf_number(agent, node, 0) + nf_number(agent, node, 1)};
    nf_set_variable(agent, variable_of(agent, &node->arguments[0]), &sum);
    return SUCCEEDED;
}

static Outcome run_ramp(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)progress;
    double from = nf_number(agent, node, 0);
    double to = nf_number(agent, node, 1);
    double most = nf_number(agent, node, 2) * thought_seconds(agent);
    nfk_value value = {.number = clamp(to, from - most, from + most)};
    nf_set_variable(agent, variable_of(agent, &node->arguments[0]), &value);
    return value.number == to ? SUCCEEDED : RUNNING;
}

static Outcome run_raise(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)progress;
    return nf_add_signal(agent->raised, node->arguments[0].index) ? SUCCEEDED : FAILED;
}

static Outcome run_make_noise(AgentContext *agent, const Node *node, uint32_t *progress) {
    (void)progress;
    Noise noise = {agent->body->pose.position, min_of(nf_number(agent, node, 0), NFK_MAX_SENSE_RANGE),
                   .source = handle_of(agent->context->entities, agent->slot)};
    if (may_share(agent)) nf_sense_make_noise(agent->context, agent->step->senses, noise);
    return SUCCEEDED;
}
// NOLINTEND(readability-non-const-parameter)

// Asks the host to run an action, and waits for the answer. The progress holds the ticket, so the timer counts the
// steps.
static Outcome run_action(AgentContext *agent, const Node *node, uint32_t *progress) {
    uint32_t *steps = &agent->cells[node->timer_cell];
    if (*progress == 0) {
        BrainInstance *instance = agent->instance;
        instance->last_ticket = instance->last_ticket % MAX_TICKET + 1;
        *progress = instance->last_ticket << ANSWER_BITS;
        *steps = 0;
        nf_post_own_event(
            agent,
            (Event){.type = NFK_EVENT_ACTION, .name = node->arguments[0].index, .ticket = instance->last_ticket});
    }
    uint32_t answer = *progress % (1 << ANSWER_BITS);
    NF_ASSERT(answer <= FAILED);
    if (answer != RUNNING) return (Outcome)answer;
    double seconds = nf_number(agent, node, 1);
    return count_step(agent, steps) >= seconds && seconds > 0 ? SUCCEEDED : RUNNING;
}

const NodeType nf_action_nodes[] = {
    {"wait", .run = run_wait, .progress = PROGRESS_STEPS, .parameters = {{"seconds", TAKES_AMOUNT, REQUIRED}}},
    {"stand", .run = run_stand, .uses = USES_ROOTING},
    {"face", .run = run_face, .uses = USES_LOOK, .parameters = {{"place", TAKES_PLACE, REQUIRED}}},
    {"look_around", .run = run_look_around, .progress = PROGRESS_STEPS, .uses = USES_LOOK,
     .parameters = {{"seconds", TAKES_AMOUNT, 3}}},
    {"scan", .run = run_scan, .progress = PROGRESS_STEPS, .uses = USES_LOOK,
     .parameters = {{"angle", TAKES_AMOUNT, 70}}},
    {"attack", .run = run_attack, .uses = USES_WEAPON},
    {"set", .run = run_set, .parameters = {{"variable", TAKES_VARIABLE, REQUIRED}, {"value", TAKES_VALUE, REQUIRED}}},
    {"clear", .run = run_clear, .parameters = {{"variable", TAKES_VARIABLE, REQUIRED}}},
    {"add", .run = run_add, .parameters = {{"variable", TAKES_COUNTER, REQUIRED}, {"value", TAKES_NUMBER, 1}}},
    {"ramp", .run = run_ramp,
     .parameters = {{"variable", TAKES_COUNTER, REQUIRED}, {"to", TAKES_NUMBER, REQUIRED}, {"rate", TAKES_AMOUNT, 1}}},
    {"raise", .run = run_raise, .parameters = {{"name", TAKES_NAME, REQUIRED}}},
    {"make_noise", .run = run_make_noise, .parameters = {{"range", TAKES_AMOUNT, 20}}},
    {"action", .run = run_action, .progress = PROGRESS_TICKET, .uses = USES_TICKET | USES_TIMER,
     .parameters = {{"name", TAKES_NAME, REQUIRED}, {"seconds", TAKES_AMOUNT, 0}}},
    {0},
};

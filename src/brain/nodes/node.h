// The types of behaviour tree node, and what a node sees of the agent that ticks it.
//
// To add a type, write its function and add a row to the table at the end of one of the files here. Saves name types,
// so a released type keeps its name, its parameters and its kind of progress.
#pragma once

#include "brain/brains.h"

// A thought that runs beside others. It stands only if it keeps to its own agent: see think.c.
typedef struct {
    bool is_void;    // it has needed something that agents share
    bool has_walker; // it has given a command, before which the next two were copied
    uint8_t wakefulness;
    Walker walker;
} Trial;

// One agent's records in every area, gathered once for all the nodes that it ticks.
typedef struct {
    const BrainStep *step;
    StepContext *context;
    const Node *nodes; // all of the library's
    uint32_t slot;
    uint32_t steps; // that this thought stands for: several if the agent has low detail
    BrainInstance *instance;
    uint32_t *cells;
    const Body *body;
    const Walker *walker;
    Observer *observer;
    Fighter *fighter; // these two are null without a weapon
    const Weapon *weapon;
    Trial *trial;                   // null unless the thought runs beside others
    Random random;                  // its own stream, for this thought
    nfk_symbol raised[MAX_SIGNALS]; // signals that the tree has raised for the next step
} AgentContext;

// Every parameter that takes a number also takes a number variable.
typedef enum {
    TAKES_AMOUNT,   // a number of 0 or more
    TAKES_SHARE,    // a number from 0 to 1
    TAKES_NUMBER,   // any number
    TAKES_PLACE,    // a named place, or a point or agent variable
    TAKES_VARIABLE, // of any type
    TAKES_COUNTER,  // a number variable
    TAKES_VALUE,    // whatever suits the variable that the node's first parameter names
    TAKES_NAME,     // of a signal, an action, a token, a tag or a terrain
    TAKES_OUTCOME,  // "success" or "failure"
    TAKES_CURVE,    // a Curve, by name
    TAKES_FLAG,     // true, false or a flag variable
    TAKES_RESULT    // "target", or a point or agent variable
} ParameterType;

typedef struct {
    const char *name;
    ParameterType takes;
    double default_value; // a number, a Place, an Outcome or a Curve; or one of these two
} Parameter;

#define REQUIRED (-1)
#define MAY_OMIT (-2) // its argument is then ARGUMENT_ABSENT

// What a node controls. It releases all but the cells when it ends or is cancelled.
enum {
    USES_ORDER = 1,     // the agent's order to walk
    USES_LOOK = 2,      // the direction in which the agent faces
    USES_ROOTING = 4,   // the agent's refusal to be pushed
    USES_WEAPON = 8,    // the weapon's target
    USES_TICKET = 16,   // an action that the host runs
    USES_TIMER = 32,    // a second cell, which keeps its value when the node ends
    USES_CLAIM = 64,    // the agent's claim
    USES_STANCE = 128,  // whether the agent crouches
    USES_SIGNALS = 256, // cells for the signals that wait, which only a brain that listens has
    USES_TOKEN = 512    // one of its squad's tokens, which is held for as long as the node runs
};

// What a running node's progress cell holds. A save stores the meaning and not the cell: see brain/save/progress.c.
typedef enum {
    PROGRESS_NONE,      // always 1
    PROGRESS_STEPS,     // the steps that the node has run
    PROGRESS_CHILD,     // the running child, counted from 1
    PROGRESS_SUCCEEDED, // 1, with a higher bit for each child that has succeeded
    PROGRESS_ROUNDS,    // 1 plus the times that the child has ended
    PROGRESS_WAITED,    // 1 plus the steps that the node has waited to choose its next goal
    PROGRESS_TICKET,    // the ticket, shifted left by ANSWER_BITS, and the host's answer
    PROGRESS_STAGE,     // a ClaimStage
} ProgressKind;

// How far a node that claims has got. Saves hold these numbers.
typedef enum { CLAIM_CHOOSING = 1, CLAIM_GOING = 2, CLAIM_TURNING = 3, CLAIM_THERE = 4 } ClaimStage;

// What may stand under a node.
typedef enum {
    CHILDREN_TREES,
    CHILDREN_CONDITIONS,
    CHILDREN_CONDITIONS_THEN_TREE,
    CHILDREN_OPTIONS,
    CHILDREN_PICK,          // sources and measures
    CHILDREN_PICK_THEN_TREE // the tree may be left out
} ChildRule;

// See tactics/pick.h.
typedef struct Pick Pick;
typedef struct Measure Measure;
typedef struct Candidate Candidate;

// What a measure costs, and so which values it can give. A pick takes the cheapest first.
typedef enum {
    GIVES_NUMBER,      // at once
    GIVES_YES_OR_NO,   // at once
    GIVES_YES_BY_RAYS, // or no
    GIVES_COUNT_BY_RAYS,
    GIVES_PATH_LENGTH, // at least the straight distance
    GIVES_PART_OF_PATH,
    MEASURE_KINDS
} MeasureKind;

typedef struct NodeType {
    const char *name;
    // A condition has a `test`, which answers at once and has no cell. A node that takes time has a `run`, whose
    // `progress` is 0 in its first step. From then until the node ends, that cell keeps its value and is never 0.
    bool (*test)(AgentContext *agent, const Node *node);
    Outcome (*run)(AgentContext *agent, const Node *node, uint32_t *progress);
    // Optional. False if `run` would fail in its first step. It takes nothing, so another node may still be running.
    bool (*can_start)(AgentContext *agent, const Node *node);
    // A source offers candidates to a pick. A measure gives each a value, and is also a condition on the agent itself.
    void (*source)(Pick *pick, const Node *node);
    double (*measure)(Pick *pick, const Measure *measure, const Candidate *candidate);
    uint8_t min_children, max_children;
    uint16_t uses;
    bool offers_agents;
    ChildRule children;
    MeasureKind gives;
    ProgressKind progress;
    Parameter parameters[NFK_MAX_PARAMETERS];
} NodeType;

#define MANY .min_children = 1, .max_children = NFK_MAX_CHILDREN

// Each list ends with a null name.
extern const NodeType nf_flow_nodes[], nf_condition_nodes[], nf_action_nodes[], nf_walk_nodes[], nf_choice_nodes[],
    nf_source_nodes[], nf_measure_nodes[];

// Null past the last, and for an unknown name.
const NodeType *nf_node_list(uint32_t index);
const NodeType *nf_find_node_type(const char *name);

// `use` offers its own candidates, but is no source.
static inline bool is_source(const NodeType *type) {
    return type->source && !type->run;
}

static inline bool is_picker(const NodeType *type) {
    return type->children == CHILDREN_PICK || type->children == CHILDREN_PICK_THEN_TREE;
}

static inline bool picks_target(const Node *node) {
    return node->type->parameters[0].takes == TAKES_RESULT && node->arguments[0].kind == ARGUMENT_PLACE;
}

static inline bool is_option(const NodeType *type) {
    return type->children == CHILDREN_CONDITIONS_THEN_TREE && type->uses == USES_TIMER;
}

// Whether the node's timer holds the step in which it last ran or failed.
static inline bool is_cooldown(const NodeType *type) {
    return type->uses == USES_TIMER;
}

// The node's parent, if it has one, must be running.
static inline bool is_running(const Node *node, const uint32_t *cells) {
    return node->type->run && cells[node->cell] && (!node->turn || cells[node->turn_cell] == node->turn);
}

// The first running node from `node` on, or `end`. It skips the descendants of a node that is not running.
static inline uint32_t next_running(const Node *nodes, const uint32_t *cells, uint32_t node, uint32_t end) {
    while (node < end && !is_running(&nodes[node], cells)) node = nodes[node].end;
    return node;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define FOR_EACH_RUNNING(index, nodes, cells, state) \
    for (uint32_t index = next_running(nodes, cells, (state)->root, (state)->end); index < (state)->end; \
         index = next_running(nodes, cells, index + 1, (state)->end))
// NOLINTEND(bugprone-macro-parentheses)

#define FOR_EACH_CHILD(child, agent, node) \
    for (const Node *(child) = (node) + 1; (child) < &(agent)->nodes[(node)->end]; \
         (child) = &(agent)->nodes[(child)->end])

// The slot must have a brain.
AgentContext nf_agent_context(const BrainStep *step, uint32_t slot);

// The same for an agent that may have no brain or senses, and whose brain must not change. `instance` gets a copy of
// its own. Both that and `no_senses` start zeroed.
AgentContext nf_any_agent_context(const BrainStep *step, uint32_t slot, BrainInstance *instance, Observer *no_senses);

// A node must ask this before it changes anything outside its own agent, searches, or reads another's brain. If it may
// not, it can go on in any harmless way: the thought is undone, and runs again on the calling thread.
static inline bool may_share(const AgentContext *agent) {
    if (agent->trial) agent->trial->is_void = true;
    return !agent->trial;
}

// These ask for themselves.
void nf_post_own_event(const AgentContext *agent, Event event);
void nf_drop_own_claim(const AgentContext *agent);
void nf_set_stance(const AgentContext *agent, bool crouches);

// The crowd, for a command to the agent's own walker.
Crowd *nf_crowd_to_command(const AgentContext *agent);

// Runs a node for one step. A node that ends releases what it uses, and cancels its running children.
void nf_end_node(AgentContext *agent, const Node *node, Outcome outcome);

static inline Outcome nf_tick(AgentContext *agent, const Node *node) {
    const NodeType *type = node->type;
    if (type->test) return type->test(agent, node) ? SUCCEEDED : FAILED;
    uint32_t *progress = &agent->cells[node->cell];
    Outcome outcome = type->run(agent, node, progress);
    if (outcome != RUNNING) {
        nf_end_node(agent, node, outcome);
    } else if (*progress == 0) {
        *progress = 1;
    }
    return outcome;
}

// False only if the node is sure to fail in its first step.
static inline bool can_start(AgentContext *agent, const Node *node) {
    if (node->type->test) return node->type->test(agent, node);
    return !node->type->can_start || node->type->can_start(agent, node);
}

// These stop a node, or the trees of all the agent's states, if they are running. The host is told of cancelled
// actions.
void nf_cancel(AgentContext *agent, const Node *node);
void nf_cancel_state(AgentContext *agent);

// Whether the agent may start a search in this step, within the budget. Those that may not go first in the next.
bool nf_may_search(const AgentContext *agent);

// The value of one of a node's parameters, by its index in the node's type.
double nf_number_in_variable(const AgentContext *agent, const Node *node, int parameter);

static inline double nf_number(const AgentContext *agent, const Node *node, int parameter) {
    const Argument *argument = &node->arguments[parameter];
    NF_ASSERT(argument->kind == ARGUMENT_NUMBER || argument->kind == ARGUMENT_VARIABLE);
    return argument->kind == ARGUMENT_VARIABLE ? nf_number_in_variable(agent, node, parameter) : argument->number;
}

// The same for a place. Returns false if the place is not known.
bool nf_place(AgentContext *agent, const Node *node, int parameter, Vec3 *place);
bool nf_named_place(AgentContext *agent, Place name, Vec3 *place);

// The agent that a place stands for; null if it is a point, or is not known.
nfk_agent nf_agent_at_place(AgentContext *agent, const Node *node, int parameter);

bool nf_flag(const AgentContext *agent, const Node *node, int parameter);

// The second argument of `set` or `equals`, as a value for the variable that is the first.
nfk_value nf_value_for_variable(AgentContext *agent, const Node *node);

// Changes one of the agent's variables, and its squad's if the variable is shared.
void nf_set_variable(AgentContext *agent, const Variable *variable, const nfk_value *value);

static inline bool is_given(const Node *node, int parameter) {
    return node->arguments[parameter].kind != ARGUMENT_ABSENT;
}

static inline const char *name_given(const AgentContext *agent, const Node *node, int parameter) {
    NF_ASSERT(node->arguments[parameter].kind == ARGUMENT_NAME);
    return nf_symbol_text(agent->step->names, node->arguments[parameter].index);
}

// Counted from the first of the agent's brain.
static inline uint32_t number_of(const AgentContext *agent, const Node *node) {
    return (uint32_t)(node - agent->nodes) - brain_of(agent->step->brains, agent->instance)->first_node;
}

// Whether the agent was due to look since its last thought. Nodes make their dearer choices only then.
static inline bool is_looking_now(const AgentContext *agent) {
    return had_turn(agent->context, agent->observer->phase, look_period(agent->context), agent->steps);
}

// NONE if the agent has no target.
static inline uint32_t target_slot(const AgentContext *agent) {
    return slot_of(agent->context->entities, agent->instance->target);
}

static inline bool can_walk(const AgentContext *agent) {
    return agent->walker->mesh != NONE;
}

static inline const Mesh *navmesh_of(const AgentContext *agent) {
    NF_ASSERT(agent->walker->mesh < agent->step->meshes->count);
    return &agent->step->meshes->items[agent->walker->mesh];
}

static inline QueryFilter filter_of(const AgentContext *agent) {
    return (QueryFilter){navmesh_of(agent),
                         agent->walker->mesh,
                         agent->step->links,
                         .team = agent->walker->access.team,
                         .dynamic = agent->step->dynamic,
                         .profile = agent->walker->access.profile};
}

static inline LinkConnectivity *connectivity_of(const AgentContext *agent) {
    NF_ASSERT(!agent->trial);
    return &agent->step->scratch->path_query.connectivity;
}

static inline const Variable *variable_of(const AgentContext *agent, const Argument *argument) {
    NF_ASSERT(argument->kind == ARGUMENT_VARIABLE);
    return &agent->step->brains->library.variables.items[argument->index];
}

static inline double thought_seconds(const AgentContext *agent) {
    return agent->steps * agent->context->seconds;
}

// Adds this thought to a cell that counts steps, and returns the seconds that the cell stood for before.
static inline double count_step(const AgentContext *agent, uint32_t *progress) {
    uint32_t steps = *progress;
    // Wrapping round to 0 would say that the node has stopped.
    if (steps <= UINT32_MAX - agent->steps) *progress += agent->steps;
    return steps * agent->context->seconds + SOON;
}

// The timer of a cooldown or an option holds the step in which it began to cool, counted from 1, or 0 if it never has.
static inline void start_cooling(AgentContext *agent, const Node *node) {
    agent->cells[node->timer_cell] = (uint32_t)agent->context->number + 1;
}

static inline bool is_cooling(const AgentContext *agent, const Node *node, double seconds) {
    uint32_t began = agent->cells[node->timer_cell];
    return began != 0 && ((uint32_t)agent->context->number + 1 - began) * agent->context->seconds + SOON < seconds;
}

#define COS_FACING 0.996 // within 5 degrees, an agent counts as facing a place

// The low bits of an action's progress hold the host's answer, which is RUNNING until the host gives one.
#define ANSWER_BITS 2
#define MAX_TICKET (UINT32_MAX >> ANSWER_BITS)

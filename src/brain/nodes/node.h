// The types of behaviour tree node, and what a node sees of the agent that ticks it.
//
// To add a type, write its function and add a row to the table at the end of flow.c, conditions.c, actions.c or
// walks.c. Saves name types, so a released type keeps its name, its parameters and its kind of progress.
#pragma once

#include "brain/brains.h"

// One agent's records in every area, gathered once for all the nodes that it ticks.
typedef struct {
    const BrainStep *step;
    StepContext *context;
    const Node *nodes; // all of the library's
    uint32_t slot;
    BrainInstance *instance;
    uint32_t *cells;
    const Body *body;
    const Walker *walker;
    Observer *observer;
    Fighter *fighter; // these two are null without a weapon
    const Weapon *weapon;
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
    TAKES_NAME,     // of a signal or an action
    TAKES_OUTCOME   // "success" or "failure"
} ParameterType;

typedef struct {
    const char *name;
    ParameterType takes;
    double default_value; // a number, a Place or an Outcome; REQUIRED if the definition must give one
} Parameter;

#define REQUIRED (-1)

// What a node controls. It releases the first five when it ends or is cancelled.
enum {
    USES_ORDER = 1,   // the agent's order to walk
    USES_LOOK = 2,    // the direction in which the agent faces
    USES_ROOTING = 4, // the agent's refusal to be pushed
    USES_WEAPON = 8,  // the weapon's target
    USES_TICKET = 16, // an action that the host runs
    USES_TIMER = 32   // a second cell, which keeps its value when the node ends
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
} ProgressKind;

typedef struct {
    const char *name;
    // A condition has a `test`, which answers at once and has no cell. Every other node has a `run`, whose `progress`
    // is 0 in its first step. From then until the node ends, that cell keeps its value and is never 0.
    bool (*test)(AgentContext *agent, const Node *node);
    Outcome (*run)(AgentContext *agent, const Node *node, uint32_t *progress);
    uint8_t min_children, max_children;
    uint8_t uses;
    ProgressKind progress;
    Parameter parameters[MAX_PARAMETERS];
} NodeType;

// Each list ends with a null name.
extern const NodeType nf_flow_nodes[], nf_condition_nodes[], nf_action_nodes[], nf_walk_nodes[];

// A type's number is its list times 256, plus its index in that list.
#define NODE_LISTS 4

static inline const NodeType *nf_node_type(uint32_t type) {
    static const NodeType *const lists[NODE_LISTS] = {nf_flow_nodes, nf_condition_nodes, nf_action_nodes,
                                                      nf_walk_nodes};
    NF_ASSERT(type >> 8 < NODE_LISTS);
    return &lists[type >> 8][type & 0xff];
}

static inline bool is_cooldown(const NodeType *type) {
    return type->uses == USES_TIMER;
}

static inline bool is_running(const Node *node, const uint32_t *cells) {
    return nf_node_type(node->type)->run && cells[node->cell];
}

#define FOR_EACH_CHILD(child, agent, node) \
    for (const Node *(child) = (node) + 1; (child) < &(agent)->nodes[(node)->end]; \
         (child) = &(agent)->nodes[(child)->end])

// The slot must have a brain.
AgentContext nf_agent_context(const BrainStep *step, uint32_t slot);

// Runs a node for one step. A node that ends releases what it uses, and cancels its running children.
Outcome nf_tick(AgentContext *agent, const Node *node);

// Stops the tree of the present state, if it is running. The host is told of cancelled actions.
void nf_cancel_state(AgentContext *agent);

// The value of one of a node's parameters, by its index in the node's type.
double nf_number(const AgentContext *agent, const Node *node, int parameter);

// The same for a place. Returns false if the place is not known.
bool nf_place(AgentContext *agent, const Node *node, int parameter, Vec3 *place);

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
    return (QueryFilter){navmesh_of(agent), agent->walker->mesh, agent->step->links, .team = agent->walker->access.team,
                         .dynamic = agent->step->dynamic};
}

static inline const Variable *variable_of(const AgentContext *agent, const Argument *argument) {
    NF_ASSERT(argument->kind == ARGUMENT_VARIABLE);
    return &agent->step->brains->library.variables.items[argument->index];
}

// Adds this step to a cell that counts steps, and returns the seconds that the cell stood for before.
static inline double count_step(const AgentContext *agent, uint32_t *progress) {
    uint32_t steps = *progress;
    *progress += steps < UINT32_MAX; // wrapping round to 0 would say that the node has stopped
    return steps * agent->context->seconds + SOON;
}

// The low bits of an action's progress hold the host's answer, which is RUNNING until the host gives one.
#define ANSWER_BITS 2
#define MAX_TICKET (UINT32_MAX >> ANSWER_BITS)

// Brains: state machines whose states run behaviour trees. One definition serves any number of agents.
//
// A definition is an array of lines, and docs/brains.md lists the nodes that they can name. Its numbers are metres,
// seconds and degrees whatever the world's units, so that one brain serves any game.
//
//     const nfk_brain_line lines[] = {
//         NFK_BRAIN_START("idle"),
//         NFK_BRAIN_STATE("idle"),
//         NFK_BRAIN_GO("greet"), NFK_BRAIN_NODE(0, "sees_enemy"), NFK_BRAIN_NUMBER("within", 3),
//         NFK_BRAIN_STATE("greet"),
//         NFK_BRAIN_NODE(0, "sequence"),
//         NFK_BRAIN_NODE(1, "face"), NFK_BRAIN_WORD("place", "target"),
//         NFK_BRAIN_NODE(1, "action"), NFK_BRAIN_WORD("name", "wave"),
//         NFK_BRAIN_GO("idle"), NFK_BRAIN_NODE(0, "done"),
//     };
#ifndef NAVFOLK_BRAIN_H
#define NAVFOLK_BRAIN_H

#include "navfolk/symbol.h"

#define NFK_MAX_BRAINS 256
#define NFK_MAX_BRAIN_LINES 4096 // and nodes, counting those of a subtree wherever it is used
#define NFK_MAX_TREE_DEPTH 24
#define NFK_MAX_CHILDREN 30 // of one node
#define NFK_MAX_STATE_DEPTH 8
#define NFK_MAX_SUBTREES 64
#define NFK_MAX_PARAMETERS 8 // of one node or subtree

// Values of nfk_brain_line.type. The brain is itself the outermost state, so a tree and transitions that come before
// the first state or subtree apply in every state.
enum {
    NFK_LINE_START = 0,     // `name` is the state in which agents start, or the substate in which its parent does
    NFK_LINE_VARIABLE = 1,  // `word` is "number", "flag", "point" or "agent". A number or a flag starts as `number`
    NFK_LINE_STATE = 2,     // declares the state `name`; the nodes that follow, if any, are its tree
    NFK_LINE_GO = 3,        // a transition from the last state to `name`; the nodes that follow are its condition
    NFK_LINE_NODE = 4,      // a node or subtree `name`. A root has depth 0, and a child follows its parent, one deeper
    NFK_LINE_PARAMETER = 5, // sets the last node's parameter `name`, or its first if null, to `word` or else `number`
    NFK_LINE_SUBSTATE = 6,  // as a state, but inside the state `word`, which comes earlier
    NFK_LINE_SHARED = 7,    // as a variable, but the members of a squad share it: see tactics.h
    NFK_LINE_SUBTREE = 8 // declares the subtree `name`. Its parameters follow, with their defaults, and then its nodes
};

typedef struct nfk_brain_line {
    uint32_t type;
    uint32_t depth;
    const char *name;
    const char *word;
    double number;
} nfk_brain_line;

// clang-format off
#define NFK_BRAIN_START(state) {NFK_LINE_START, 0, state, 0, 0}
#define NFK_BRAIN_VARIABLE(name, type, first_value) {NFK_LINE_VARIABLE, 0, name, type, first_value}
#define NFK_BRAIN_STATE(name) {NFK_LINE_STATE, 0, name, 0, 0}
#define NFK_BRAIN_SUBSTATE(name, parent) {NFK_LINE_SUBSTATE, 0, name, parent, 0}
#define NFK_BRAIN_SHARED(name, type, first_value) {NFK_LINE_SHARED, 0, name, type, first_value}
#define NFK_BRAIN_SUBTREE(name) {NFK_LINE_SUBTREE, 0, name, 0, 0}
#define NFK_BRAIN_NEEDS(parameter) {NFK_LINE_PARAMETER, 0, 0, parameter, 0} // of a subtree, with no default
#define NFK_BRAIN_GO(state) {NFK_LINE_GO, 0, state, 0, 0}
#define NFK_BRAIN_NODE(depth, type) {NFK_LINE_NODE, depth, type, 0, 0}
#define NFK_BRAIN_NUMBER(parameter, number) {NFK_LINE_PARAMETER, 0, parameter, 0, number}
#define NFK_BRAIN_WORD(parameter, word) {NFK_LINE_PARAMETER, 0, parameter, word, 0}
// clang-format on

// Where a definition is wrong; nfk_world_error says what is wrong.
typedef struct nfk_brain_fault {
    uint32_t line;                  // counted from 0
    char unknown[NFK_MAX_NAME + 1]; // the name that is not known, if that is the fault; otherwise empty
    char choices[4096];             // the names that are valid there, each ended by a newline
} nfk_brain_fault;

// Defines a brain, or replaces one between steps. Agents that run a replaced brain have their running nodes cancelled,
// and keep their state and variables where the new definition has the same names. A bad definition changes nothing.
// `fault` may be null.
NFK_API nfk_status nfk_brain_set(nfk_world *world, const char *name, const nfk_brain_line *lines, uint32_t count,
                                 uint32_t stride, nfk_brain_fault *fault);

// Copies up to `capacity` lines of a brain, which may be a stock brain. Returns how many lines the brain has, or 0 if
// there is no such brain. The texts are valid until the world next changes.
NFK_API uint32_t nfk_brain_get(const nfk_world *world, const char *name, nfk_brain_line *lines, uint32_t capacity,
                               uint32_t stride);

// The name of the brain at `index`, or null past the last. The stock brains come first: route, guard, sentry,
// civilian, soldier and skirmisher. A world that has used one keeps that definition, even in a later release.
NFK_API const char *nfk_brain_name(const nfk_world *world, uint32_t index);

// A type of node, for editors and readers of definitions.
typedef struct nfk_node_type {
    const char *name;
    uint32_t max_children;
    uint32_t needs_parameter; // 1 if one of its parameters has no default
    char parameters[128];     // their names, each ended by a newline
} nfk_node_type;

// Describes the type of that name. Returns 1, or 0 if there is none.
NFK_API uint32_t nfk_node_type_find(const char *name, nfk_node_type *type, uint32_t size);

// Values of nfk_value.type.
enum { NFK_VALUE_NUMBER = 0, NFK_VALUE_FLAG = 1, NFK_VALUE_POINT = 2, NFK_VALUE_AGENT = 3 };

// A variable on an agent's blackboard, such as (nfk_value){.type = NFK_VALUE_POINT, .is_set = 1, .point = bell}.
// To give a brain a condition of its own, a game sets a flag.
typedef struct nfk_value {
    uint32_t type;
    uint32_t is_set; // a flag's value, or whether there is a point or an agent. Ignored when setting a number
    double number;
    nfk_vec3 point;
    nfk_agent agent;
} nfk_value;

NFK_API nfk_status nfk_agent_get_variable(nfk_world *world, nfk_agent agent, const char *name, nfk_value *value);

// The value must have the variable's type.
NFK_API nfk_status nfk_agent_set_variable(nfk_world *world, nfk_agent agent, const char *name, const nfk_value *value);

// Makes the agent's `signal` conditions of that name hold in the next step. An agent takes up to 4 names in a step.
NFK_API nfk_status nfk_agent_signal(nfk_world *world, nfk_agent agent, const char *name);

// Answers the `action` event that had this ticket. Returns NFK_STALE if the action has ended or has been answered.
NFK_API nfk_status nfk_agent_finish_action(nfk_world *world, nfk_agent agent, uint32_t ticket, uint32_t succeeded);

// Pauses an agent's brain, so that the game can give the orders, as in a cutscene. The running nodes are cancelled, and
// the agent misses signals and noises. Passing 0 restarts the state's tree, with the same variables and route.
NFK_API nfk_status nfk_agent_pause_brain(nfk_world *world, nfk_agent agent, uint32_t paused);

// What an agent's brain is doing. All zeros for an agent without a brain.
typedef struct nfk_thought {
    nfk_symbol brain;
    nfk_symbol state;  // the innermost
    nfk_agent target;  // the enemy that the agent has picked, or null
    nfk_symbol zone;   // the name of the agent's objective, or 0
    double since;      // the time at which the agent entered the state
    char running[256]; // the running nodes, such as "parallel > attack, repeat > chase"
    char failed[256];  // the action that last failed, such as "move_to bell"; empty if none has
    uint32_t paused;   // 1 while paused by nfk_agent_pause_brain
    nfk_symbol squad;  // or 0
} nfk_thought;

NFK_API nfk_status nfk_agent_get_thought(nfk_world *world, nfk_agent agent, nfk_thought *thought, uint32_t size);

// A state, transition or node of an agent's brain, as it is now.
typedef struct nfk_brain_part {
    uint32_t type;         // NFK_LINE_STATE, NFK_LINE_GO or NFK_LINE_NODE
    uint32_t depth;        // of a state among states, from 0 for the brain itself; of a node in its tree
    nfk_symbol state;      // a state's name, which is 0 for the brain itself; where a transition leads
    uint32_t active;       // 1 if the agent is in the state, the node is running, or the condition holds
    uint32_t is_condition; // 1 for a node that answers at once, and for a transition
    uint32_t is_option;    // 1 for an option of a utility
    uint32_t has_score;    // 1 for an option that may be chosen, and for the measures that give its score
    double score;
    char text[128]; // such as "move_to bell", or a transition's condition
} nfk_brain_part;

// Copies up to `capacity` parts, for drawing the brain as a graph. Each state is followed by its nodes, depth first, if
// the agent is in it, and then by its transitions. `count` gets how many parts there are.
NFK_API nfk_status nfk_agent_get_brain_parts(nfk_world *world, nfk_agent agent, nfk_brain_part *parts,
                                             uint32_t capacity, uint32_t stride, uint32_t *count);

#define NFK_MAX_TRANSITIONS 4 // that an agent remembers

typedef struct nfk_transition {
    double time;
    nfk_symbol from, to;
    char cause[256]; // the condition that held, such as "target_dead and not sees_enemy"
} nfk_transition;

// Copies up to `capacity` of an agent's last transitions, the latest first. `count` gets how many there are.
NFK_API nfk_status nfk_agent_get_transitions(nfk_world *world, nfk_agent agent, nfk_transition *transitions,
                                             uint32_t capacity, uint32_t stride, uint32_t *count);

#endif

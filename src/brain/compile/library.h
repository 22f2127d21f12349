// The library of brain definitions. It holds the lines that the game gave, and the states, transitions and nodes that
// they compile to. Only the lines are saved, so the compiled form is free to change.
#pragma once

#include "base/symbols.h"
#include "navfolk/brain.h"

#define MAX_NUMBER 1e15 // the largest magnitude of any number in a brain

// An nfk_brain_line with its texts as symbols.
typedef struct {
    uint32_t type, depth;
    nfk_symbol name, word;
    double number;
} Line;

// The places that every brain can name. From PLACE_SPOT on, they are newer than some stored definitions, so a variable
// of the same name hides them.
typedef enum {
    PLACE_HOME,
    PLACE_HERE,
    PLACE_TARGET,
    PLACE_LAST_SEEN,
    PLACE_NOISE,
    PLACE_ZONE,
    PLACE_SPOT,
    PLACE_ALLY,
    PLACE_COUNT
} Place;

typedef enum { ARGUMENT_NUMBER, ARGUMENT_VARIABLE, ARGUMENT_PLACE, ARGUMENT_NAME, ARGUMENT_ABSENT } ArgumentKind;

// The value that a definition gives to one of a node's parameters.
typedef struct {
    uint32_t kind;
    uint32_t index; // by kind: an index into the library's variables, a Place, or a symbol
    double number;
} Argument;

// A tree's nodes are stored depth first, so a node's first child is the next node, and its next sibling is at `end`.
typedef struct {
    const struct NodeType *type;
    uint32_t end;        // the node after its last descendant
    uint32_t cell;       // that holds its progress, which is 0 unless it is running; a condition has none
    uint32_t turn;       // its number, from 1, among children that run one at a time and so share cells; otherwise 0
    uint32_t turn_cell;  // its parent's, which holds the number of the one that runs
    uint32_t timer_cell; // only if its type has USES_TIMER
    uint32_t state;      // whose tree or transition it is part of
    uint32_t line;       // counted from the brain's first; in a subtree, that of the outermost use
    uint32_t offset;     // from the first node that this line made
    nfk_symbol label;    // the name of the subtree whose root it is, or 0
    Argument arguments[NFK_MAX_PARAMETERS];
} Node;

typedef struct {
    nfk_symbol name;
    uint32_t type; // NFK_VALUE_...
    uint32_t cell; // the first that holds its value
    bool is_shared;
    double initial_value;
} Variable;

typedef struct {
    uint32_t to;        // an index into the library's states
    uint32_t condition; // an index into the library's nodes
    bool leads_inward;  // to a state that is deeper than the one whose transition it is
} Transition;

// A brain's first state has no name, and is the brain itself. An agent is always in an innermost state, and so in all
// the states round that one.
typedef struct {
    nfk_symbol name;
    uint32_t root, end; // of its tree; both NONE if it has no tree
    uint32_t first_transition, transition_count;
    uint32_t parent;     // NONE for the brain itself
    uint32_t start;      // the substate that entering it leads to; NONE if it is innermost
    uint32_t depth;      // 0 for the brain itself
    uint32_t tree_cells; // that its tree and those round it need
} BrainState;

// One compiled definition. Its indices are into the library's arrays.
typedef struct {
    nfk_symbol name;
    uint32_t first_line, line_count;
    uint32_t first_state, state_count;
    uint32_t start; // an innermost state
    uint32_t first_variable, variable_count;
    uint32_t first_node, node_count; // in the order of their lines
    uint32_t cooldown_count;
    uint32_t first_since_cell; // see brain/instance.h for the order of the cells
    uint32_t signal_cell;      // NONE if no node listens for a signal
    uint32_t first_tree_cell;
    uint32_t cell_count; // that an instance needs, without its route
} Brain;

typedef struct {
    ARRAY(Brain) brains;
    ARRAY(Line) lines;
    ARRAY(BrainState) states;
    ARRAY(Transition) transitions;
    ARRAY(Variable) variables;
    ARRAY(Node) nodes;
} BrainLibrary;

#define LIBRARY_ARRAYS(EACH) \
    EACH(brains.library.brains) \
    EACH(brains.library.lines) \
    EACH(brains.library.states) \
    EACH(brains.library.transitions) \
    EACH(brains.library.variables) \
    EACH(brains.library.nodes)

// From an agent's innermost state outwards.
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define FOR_EACH_STATE_ROUND(state, library, innermost) \
    for (const BrainState *state = &(library)->states.items[innermost]; state; \
         state = state->parent == NONE ? NULL : &(library)->states.items[state->parent])
// NOLINTEND(bugprone-macro-parentheses)

// Whether a state is `outer`, or inside it.
static inline bool is_within_state(const BrainLibrary *library, uint32_t state, uint32_t outer) {
    while (state != NONE && state != outer) state = library->states.items[state].parent;
    return state == outer;
}

// The innermost state that entering a state leads to.
static inline uint32_t innermost_of(const BrainLibrary *library, uint32_t state) {
    while (library->states.items[state].start != NONE) state = library->states.items[state].start;
    return state;
}

// The cell that holds the Tick at which an agent entered a state that has both a name and substates.
static inline uint32_t since_cell(const Brain *brain, const BrainState *state) {
    NF_ASSERT(state->depth > 0 && state->start != NONE);
    return brain->first_since_cell + state->depth - 1;
}

// A definition that is to be compiled.
typedef struct {
    nfk_symbol name;
    const Line *lines;
    uint32_t count;
} BrainSource;

typedef struct {
    const Memory *memory;
    const Symbols *symbols;
    nfk_error *error;       // may be null
    nfk_brain_fault *fault; // may be null
} CompileContext;

// Checks a line that a game gives, and adds its texts to `symbols`.
nfk_status nf_take_line(nfk_world *world, Symbols *symbols, nfk_brain_line given, Line *line);

// Compiles a definition and adds it to the library. After a failure, the library can only be freed.
nfk_status nf_library_add(BrainLibrary *library, BrainSource source, const CompileContext *context);

// Compiles a copy of `old` into `made`, which must be empty. `source` replaces the brain of its name, or comes last.
nfk_status nf_library_with(const BrainLibrary *old, BrainSource source, const CompileContext *context,
                           BrainLibrary *made);

// These return an index into the library's arrays, or NONE.
uint32_t nf_find_brain(const BrainLibrary *library, nfk_symbol name);
uint32_t nf_find_state(const BrainLibrary *library, const Brain *brain, nfk_symbol name);
uint32_t nf_find_variable(const BrainLibrary *library, const Brain *brain, nfk_symbol name);
uint32_t nf_find_node(const BrainLibrary *library, const Brain *brain, uint32_t line, uint32_t offset);

void nf_library_free(const Memory *memory, BrainLibrary *library);

extern const char *const nf_place_names[PLACE_COUNT];

typedef struct {
    const char *name;
    const nfk_brain_line *lines;
    uint32_t count;
} StockBrain;

// Null past the last.
const StockBrain *nf_stock_brain(uint32_t index);

// Checks a definition's lines, and turns them into variables, states and transitions.
#include <string.h>

#include "brain/compile/compile.h"

// Both are indexed by the NFK_VALUE_ types.
static const char *const TYPE_NAMES[] = {"number", "flag", "point", "agent"};
static const uint32_t TYPE_CELLS[] = {2, 1, 4, 1};

void nf_offer_choice(const Compiler *compiler, const char *name) {
    nfk_brain_fault *fault = compiler->context->fault;
    if (!fault || strlen(fault->choices) + strlen(name) + 2 > sizeof fault->choices) return;
    size_t used = strlen(fault->choices);
    memcpy(fault->choices + used, name, strlen(name));
    memcpy(fault->choices + used + strlen(name), "\n", 2);
}

nfk_status nf_refuse_unknown(const Compiler *compiler, const char *noun, nfk_symbol name) {
    const char *text = text_of(compiler, name);
    if (compiler->context->fault) memcpy(compiler->context->fault->unknown, text, strlen(text) + 1);
    return REFUSE(compiler, "unknown %s \"%s\"", noun, text);
}

static nfk_status declare_variable(Compiler *compiler, const Line *line) {
    Brain *brain = &compiler->brain;
    const char *name = text_of(compiler, line->name);
    if (nf_find_variable(compiler->library, brain, line->name) != NONE)
        return REFUSE(compiler, "duplicate variable \"%s\"", name);
    for (size_t i = 0; i < PLACE_SPOT; i++) {
        if (strcmp(name, nf_place_names[i]) == 0)
            return REFUSE(compiler, "\"%s\" is a place, and cannot be a variable", name);
    }
    Variable variable = {.name = line->name,
                         .cell = brain->first_tree_cell,
                         .is_shared = line->type == NFK_LINE_SHARED,
                         .initial_value = line->number};
    for (; strcmp(text_of(compiler, line->word), TYPE_NAMES[variable.type]) != 0;) {
        if (++variable.type < COUNT_OF(TYPE_NAMES)) continue;
        for (size_t i = 0; i < COUNT_OF(TYPE_NAMES); i++) nf_offer_choice(compiler, TYPE_NAMES[i]);
        return nf_refuse_unknown(compiler, "type", line->word);
    }
    brain->first_tree_cell += TYPE_CELLS[variable.type];
    brain->variable_count++;
    return STORE(compiler, variables, variable);
}

static void offer_states(const Compiler *compiler) {
    for (uint32_t i = compiler->brain.first_state + 1; i < compiler->library->states.count; i++) {
        nf_offer_choice(compiler, text_of(compiler, compiler->library->states.items[i].name));
    }
}

static nfk_status take_state(const Compiler *compiler, nfk_symbol name, uint32_t *state) {
    *state = nf_find_state(compiler->library, &compiler->brain, name);
    if (*state != NONE) return NFK_OK;
    offer_states(compiler);
    return nf_refuse_unknown(compiler, "state", name);
}

static nfk_status add_state(Compiler *compiler, nfk_symbol name, uint32_t parent, uint32_t depth) {
    compiler->brain.state_count++;
    BrainState state = {.name = name, .root = NONE, .end = NONE, .parent = parent, .start = NONE, .depth = depth};
    return STORE(compiler, states, state);
}

// A state starts in its first substate, unless a line says otherwise.
static nfk_status declare_state(Compiler *compiler, const Line *line) {
    uint32_t parent = compiler->brain.first_state;
    if (nf_find_state(compiler->library, &compiler->brain, line->name) != NONE) {
        return REFUSE(compiler, "duplicate state \"%s\"", text_of(compiler, line->name));
    }
    if (line->type == NFK_LINE_SUBSTATE) TRY(take_state(compiler, line->word, &parent));
    BrainState *outer = &compiler->library->states.items[parent];
    if (outer->depth == NFK_MAX_STATE_DEPTH)
        return REFUSE(compiler, "states nest deeper than the limit of %d", NFK_MAX_STATE_DEPTH);
    if (outer->depth > 0 && outer->start == NONE) outer->start = compiler->library->states.count;
    return add_state(compiler, line->name, parent, outer->depth + 1);
}

// Variables, states and subtrees are declared in a first pass, so that a line may name one that a later line declares.
static nfk_status declare_names(Compiler *compiler) {
    TRY(add_state(compiler, 0, NONE, 0));
    for (compiler->at = 0; compiler->at < compiler->source.count; compiler->at++) {
        const Line *line = &compiler->source.lines[compiler->at];
        if (line->type > NFK_LINE_SUBTREE) return REFUSE(compiler, "%u is no kind of line", line->type);
        if (!line->name && line->type != NFK_LINE_PARAMETER) return REFUSE(compiler, "a name is missing");
        if (line->type == NFK_LINE_VARIABLE || line->type == NFK_LINE_SHARED) TRY(declare_variable(compiler, line));
        if (line->type == NFK_LINE_STATE || line->type == NFK_LINE_SUBSTATE) TRY(declare_state(compiler, line));
        if (line->type == NFK_LINE_SUBTREE) TRY(nf_declare_subtree(compiler));
    }
    return NFK_OK;
}

// One cell for each level of named states that have substates.
static void add_since_cells(Compiler *compiler) {
    Brain *brain = &compiler->brain;
    uint32_t depth = 1;
    for (uint32_t i = brain->first_state; i < compiler->library->states.count; i++) {
        if (compiler->library->states.items[i].depth > depth) depth = compiler->library->states.items[i].depth;
    }
    brain->first_since_cell = brain->first_tree_cell;
    brain->first_tree_cell += depth - 1;
}

static nfk_status compile_transition(Compiler *compiler, BrainState *state) {
    Transition transition = {.condition = compiler->library->nodes.count};
    TRY(take_state(compiler, compiler->source.lines[compiler->at].name, &transition.to));
    transition.leads_inward = compiler->library->states.items[transition.to].depth > state->depth;
    compiler->at++;
    if (!is_at(compiler, NFK_LINE_NODE)) {
        compiler->at--;
        return REFUSE(compiler, "the transition has no condition");
    }
    TRY(nf_compile_tree(compiler, true));
    if (state->transition_count++ == 0) state->first_transition = compiler->library->transitions.count;
    return STORE(compiler, transitions, transition);
}

// Reads a state's tree and its transitions. Its tree runs along with those round it, so its cells come after theirs.
static nfk_status compile_state(Compiler *compiler, uint32_t index) {
    BrainLibrary *library = compiler->library;
    BrainState *state = &library->states.items[index];
    compiler->state = index;
    compiler->tree_cells = state->parent == NONE ? 0 : library->states.items[state->parent].tree_cells;
    if (is_at(compiler, NFK_LINE_NODE)) {
        state->root = library->nodes.count;
        TRY(nf_compile_tree(compiler, false));
        state->end = library->nodes.count;
    }
    state->tree_cells = compiler->tree_cells;
    if (compiler->tree_cells > compiler->max_tree_cells) compiler->max_tree_cells = compiler->tree_cells;
    while (is_at(compiler, NFK_LINE_GO)) TRY(compile_transition(compiler, state));
    return NFK_OK;
}

static nfk_status compile_start(Compiler *compiler) {
    uint32_t start;
    TRY(take_state(compiler, compiler->source.lines[compiler->at].name, &start));
    compiler->at++;
    BrainState *states = compiler->library->states.items;
    states[states[start].parent].start = start;
    return NFK_OK;
}

static void skip_subtree(Compiler *compiler) {
    compiler->at++;
    while (is_at(compiler, NFK_LINE_NODE) || is_at(compiler, NFK_LINE_PARAMETER)) compiler->at++;
}

// Reads the present line, and those that belong to it. `has_begun` says that a state, a subtree or the brain's own
// tree and transitions have been read, so that no node or transition can be the brain's own any more.
static nfk_status compile_line(Compiler *compiler, bool *has_begun) {
    const Line *line = &compiler->source.lines[compiler->at];
    bool had_begun = *has_begun;
    if (line->type == NFK_LINE_START) return compile_start(compiler);
    if (line->type == NFK_LINE_VARIABLE || line->type == NFK_LINE_SHARED) {
        compiler->at++;
        return NFK_OK;
    }
    *has_begun = true;
    if (line->type == NFK_LINE_SUBTREE) {
        skip_subtree(compiler);
        return NFK_OK;
    }
    if (line->type == NFK_LINE_STATE || line->type == NFK_LINE_SUBSTATE) {
        compiler->at++;
        return compile_state(compiler, nf_find_state(compiler->library, &compiler->brain, line->name));
    }
    if (line->type != NFK_LINE_PARAMETER && !had_begun) return compile_state(compiler, compiler->brain.first_state);
    if (line->type == NFK_LINE_NODE)
        return REFUSE(compiler, "a state or a transition has one root node; put several in a sequence");
    return REFUSE(compiler, "this line belongs after a %s", line->type == NFK_LINE_GO ? "state" : "node");
}

static nfk_status compile_lines(Compiler *compiler) {
    bool has_begun = false;
    for (compiler->at = 0; compiler->at < compiler->source.count;) TRY(compile_line(compiler, &has_begun));
    compiler->at = 0;
    compiler->brain.start = innermost_of(compiler->library, compiler->brain.first_state);
    if (compiler->brain.start != compiler->brain.first_state) return NFK_OK;
    offer_states(compiler);
    return REFUSE(compiler, "the brain has no start state");
}

static nfk_status compile(Compiler *compiler) {
    BrainLibrary *library = compiler->library;
    Brain *brain = &compiler->brain;
    if (library->brains.count == NFK_MAX_BRAINS)
        return FAIL(compiler->context->error, NFK_LIMIT, "more than %d brains", NFK_MAX_BRAINS);
    TRY(declare_names(compiler));
    add_since_cells(compiler);
    TRY(compile_lines(compiler));
    // Only now is the number of timers known, and so where the trees' cells start.
    for (uint32_t i = brain->first_node; i < library->nodes.count; i++) {
        library->nodes.items[i].cell += brain->first_tree_cell;
        library->nodes.items[i].turn_cell += brain->first_tree_cell;
    }
    brain->node_count = library->nodes.count - brain->first_node;
    brain->cell_count = brain->first_tree_cell + compiler->max_tree_cells;
    for (uint32_t i = 0; i < brain->line_count; i++) TRY(STORE(compiler, lines, compiler->source.lines[i]));
    return STORE(compiler, brains, *brain);
}

nfk_status nf_library_add(BrainLibrary *library, BrainSource source, const CompileContext *context) {
    NF_ASSERT(source.name != 0 && source.count <= NFK_MAX_BRAIN_LINES);
    Compiler compiler = {.library = library, .source = source, .context = context};
    compiler.brain = (Brain){.name = source.name,
                             .first_line = library->lines.count,
                             .line_count = source.count,
                             .first_state = library->states.count,
                             .signal_cell = NONE,
                             .first_variable = library->variables.count,
                             .first_node = library->nodes.count};
    nfk_status status = compile(&compiler);
    if (status != NFK_OK && context->fault) context->fault->line = compiler.at;
    return status;
}

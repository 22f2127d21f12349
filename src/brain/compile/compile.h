// The compiler of brains. compile.c reads a definition's variables, states and transitions, trees.c its nodes, and
// arguments.c each node's parameters. A subtree is compiled afresh wherever it is used, so it costs nothing in play.
// Loading compiles the lines of a save, so the compiler must accept whatever an earlier release did.
#pragma once

#include "base/error.h"
#include "brain/nodes/node.h"

// One use of a subtree.
typedef struct Scope {
    const struct Scope *outer; // the use that this one is inside, or null
    uint32_t subtree;          // the line that declares it
    uint32_t first_node;       // of the outermost use
    uint32_t first_line;       // likewise
    uint32_t count;
    nfk_symbol names[NFK_MAX_PARAMETERS];
    uint32_t values[NFK_MAX_PARAMETERS]; // the lines that give them
} Scope;

typedef struct {
    BrainLibrary *library;
    BrainSource source;
    const CompileContext *context;
    Brain brain;
    uint32_t at;             // the line that is being read, and that an error names
    uint32_t state;          // whose tree or transitions are being read
    uint32_t depth;          // of the node that is being read, with subtrees put in
    const Scope *scope;      // null outside subtrees
    uint32_t tree_cells;     // that the trees of that state and those round it need so far
    uint32_t max_tree_cells; // that any state needs
    uint32_t subtree_count;
    uint32_t subtrees[NFK_MAX_SUBTREES]; // the lines that declare them
} Compiler;

#define REFUSE(compiler, ...) FAIL((compiler)->context->error, NFK_INVALID, __VA_ARGS__)
#define STORE(compiler, array, ...) \
    (ARRAY_PUSH((compiler)->context->memory, &(compiler)->library->array, __VA_ARGS__) \
         ? NFK_OK \
         : FAIL_NO_MEMORY((compiler)->context->error))

static inline const char *text_of(const Compiler *compiler, nfk_symbol symbol) {
    return nf_symbol_text(compiler->context->symbols, symbol);
}

static inline bool is_at(const Compiler *compiler, uint32_t type) {
    return compiler->at < compiler->source.count && compiler->source.lines[compiler->at].type == type;
}

// The line that holds a parameter's value. It is another line if this one names a parameter of the present subtree.
static inline uint32_t value_line(const Compiler *compiler, uint32_t line) {
    const Scope *scope = compiler->scope;
    for (uint32_t i = 0; scope && i < scope->count; i++) {
        if (scope->names[i] == compiler->source.lines[line].word) return scope->values[i];
    }
    return line;
}

// To report an unknown name, offer each valid name for nfk_brain_fault.choices, and then refuse the given one.
void nf_offer_choice(const Compiler *compiler, const char *name);
nfk_status nf_refuse_unknown(const Compiler *compiler, const char *noun, nfk_symbol name);

// Checks the declaration at the present line, and notes it.
nfk_status nf_declare_subtree(Compiler *compiler);

// These two read from the present line, and leave the compiler at the line after what they have read.
nfk_status nf_compile_tree(Compiler *compiler, bool needs_condition);
nfk_status nf_compile_arguments(Compiler *compiler, Node *node);

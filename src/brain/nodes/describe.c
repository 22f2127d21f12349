#include "brain/nodes/describe.h"

#include <string.h>

#include "brain/nodes/node.h"

// Writes text into a buffer, and leaves out what does not fit.
typedef struct {
    const BrainLibrary *library;
    const Node *nodes;
    const Symbols *symbols;
    const uint32_t *cells;
    char *end;
    size_t room;
} Writer;

static void put(Writer *writer, const char *text) {
    size_t size = strlen(text);
    if (size >= writer->room) return; // cutting a text could split a UTF-8 character
    memcpy(writer->end, text, size);
    writer->end += size;
    writer->room -= size;
    *writer->end = '\0';
}

static Writer writer_for(const Brains *brains, const BrainInstance *instance, const Symbols *symbols, char *text,
                         size_t size) {
    *text = '\0';
    return (Writer){&brains->library, brains->library.nodes.items, symbols, cells_of(brains, instance), text, size};
}

// Writes a node's type, and its first argument unless that is a number.
static void put_node(Writer *writer, const Node *node) {
    const Argument *first = &node->arguments[0];
    put(writer, node->type->name);
    if (first->kind == ARGUMENT_NUMBER || first->kind == ARGUMENT_ABSENT) return;
    put(writer, " ");
    if (first->kind == ARGUMENT_PLACE) put(writer, nf_place_names[first->index]);
    if (first->kind == ARGUMENT_NAME) put(writer, nf_symbol_text(writer->symbols, first->index));
    if (first->kind == ARGUMENT_VARIABLE)
        put(writer, nf_symbol_text(writer->symbols, writer->library->variables.items[first->index].name));
}

// The root of a subtree is written after the subtree's name.
static void put_labelled_node(Writer *writer, const Node *node) {
    put(writer, nf_symbol_text(writer->symbols, node->label));
    if (node->label) put(writer, ": ");
    put_node(writer, node);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than NFK_MAX_TREE_DEPTH
static void put_running(Writer *writer, const Node *node) {
    const char *separator = " > ";
    put_labelled_node(writer, node);
    FOR_EACH_CHILD(child, writer, node) {
        if (!is_running(child, writer->cells)) continue;
        put(writer, separator);
        put_running(writer, child);
        separator = ", ";
    }
}

static void put_condition(Writer *writer, const Node *node, bool bracketed) {
    const NodeType *type = node->type;
    if (node->label) {
        put(writer, nf_symbol_text(writer->symbols, node->label));
        return;
    }
    if (type->max_children == 0) {
        put_node(writer, node);
        return;
    }
    NF_ASSERT(type->test);
    const char *separator = strcmp(type->name, "all") == 0 ? " and " : " or ";
    if (type->max_children == 1) put(writer, "not ");
    bracketed = bracketed && type->max_children > 1;
    if (bracketed) put(writer, "(");
    FOR_EACH_CHILD(child, writer, node) {
        if (child > node + 1) put(writer, separator);
        put_condition(writer, child, true);
    }
    if (bracketed) put(writer, ")");
}
// NOLINTEND(misc-no-recursion)

void nf_describe_running(const Brains *brains, const BrainInstance *instance, const Symbols *symbols, char *text,
                         size_t size) {
    Writer writer = writer_for(brains, instance, symbols, text, size);
    uint32_t roots[NFK_MAX_STATE_DEPTH + 1];
    uint32_t count = 0;
    FOR_EACH_STATE_ROUND(state, &brains->library, instance->state) {
        if (state->root != NONE && is_running(&writer.nodes[state->root], writer.cells)) roots[count++] = state->root;
    }
    while (count > 0) {
        put_running(&writer, &writer.nodes[roots[--count]]);
        if (count > 0) put(&writer, "; ");
    }
}

void nf_describe_node(const Brains *brains, const BrainInstance *instance, const Symbols *symbols, const Node *node,
                      char *text, size_t size) {
    Writer writer = writer_for(brains, instance, symbols, text, size);
    if (node->type->test) {
        put_condition(&writer, node, false);
    } else {
        put_labelled_node(&writer, node);
    }
}

void nf_describe_failure(const Brains *brains, const BrainInstance *instance, const Symbols *symbols, char *text,
                         size_t size) {
    Writer writer = writer_for(brains, instance, symbols, text, size);
    const Brain *brain = brain_of(brains, instance);
    if (instance->failure) put_node(&writer, &writer.nodes[brain->first_node + instance->failure - 1]);
}

// The innermost state that a transition leads to, given a node of its condition; 0 if the node is in no condition.
static nfk_symbol destination_of(const BrainLibrary *library, uint32_t node) {
    const BrainState *state = &library->states.items[library->nodes.items[node].state];
    for (uint32_t i = 0; i < state->transition_count; i++) {
        const Transition *transition = &library->transitions.items[state->first_transition + i];
        if (node >= transition->condition && node < library->nodes.items[transition->condition].end)
            return library->states.items[innermost_of(library, transition->to)].name;
    }
    return 0;
}

void nf_describe_transition(const Brains *brains, const BrainInstance *instance, TransitionRecord record,
                            const Symbols *symbols, nfk_transition *transition) {
    Writer writer = writer_for(brains, instance, symbols, transition->cause, sizeof transition->cause);
    const Brain *brain = brain_of(brains, instance);
    if (cause_of(record) != TRANSITION_BY_CONDITION) {
        transition->from = record.what >> CAUSE_BITS;
        transition->to = brains->library.states.items[brain->start].name;
        put(&writer, cause_of(record) == TRANSITION_BY_RESPAWN ? "respawned" : "the brain was replaced");
    } else {
        uint32_t condition = brain->first_node + condition_of(record);
        NF_ASSERT(condition_of(record) < brain->node_count);
        transition->from = brains->library.states.items[brain->first_state + state_left_by(record)].name;
        transition->to = destination_of(&brains->library, condition);
        put_condition(&writer, &writer.nodes[condition], false);
    }
}

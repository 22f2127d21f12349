#include "brain/compile/library.h"

#include "base/error.h"

const char *const nf_place_names[PLACE_COUNT] = {"home",  "here", "target", "last_seen",
                                                 "noise", "zone", "spot",   "ally"};

uint32_t nf_find_brain(const BrainLibrary *library, nfk_symbol name) {
    for (uint32_t i = 0; i < library->brains.count; i++) {
        if (library->brains.items[i].name == name) return i;
    }
    return NONE;
}

uint32_t nf_find_state(const BrainLibrary *library, const Brain *brain, nfk_symbol name) {
    for (uint32_t i = brain->first_state + 1; i < brain->first_state + brain->state_count; i++) {
        if (library->states.items[i].name == name) return i;
    }
    return NONE;
}

uint32_t nf_find_variable(const BrainLibrary *library, const Brain *brain, nfk_symbol name) {
    for (uint32_t i = brain->first_variable; i < brain->first_variable + brain->variable_count; i++) {
        if (library->variables.items[i].name == name) return i;
    }
    return NONE;
}

uint32_t nf_find_node(const BrainLibrary *library, const Brain *brain, uint32_t line, uint32_t offset) {
    uint32_t low = brain->first_node;
    for (uint32_t high = low + brain->node_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const Node *node = &library->nodes.items[middle];
        if (node->line == line && node->offset == offset) return middle;
        if (node->line < line || (node->line == line && node->offset < offset)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NONE;
}

nfk_status nf_library_with(const BrainLibrary *old, BrainSource source, const CompileContext *context,
                           BrainLibrary *made) {
    NF_ASSERT(made->brains.count == 0);
    for (uint32_t i = 0; i < old->brains.count; i++) {
        const Brain *brain = &old->brains.items[i];
        BrainSource kept = {brain->name, &old->lines.items[brain->first_line], brain->line_count};
        TRY(nf_library_add(made, brain->name == source.name ? source : kept, context));
    }
    return nf_find_brain(old, source.name) == NONE ? nf_library_add(made, source, context) : NFK_OK;
}

void nf_library_free(const Memory *memory, BrainLibrary *library) {
    ARRAY_FREE(memory, &library->brains);
    ARRAY_FREE(memory, &library->lines);
    ARRAY_FREE(memory, &library->states);
    ARRAY_FREE(memory, &library->transitions);
    ARRAY_FREE(memory, &library->variables);
    ARRAY_FREE(memory, &library->nodes);
}

// Finds the types of node by name.
#include <string.h>

#include "brain/nodes/node.h"

const NodeType *nf_node_list(uint32_t index) {
    static const NodeType *const lists[] = {nf_flow_nodes,   nf_condition_nodes, nf_action_nodes, nf_walk_nodes,
                                            nf_choice_nodes, nf_source_nodes,    nf_measure_nodes};
    return index < COUNT_OF(lists) ? lists[index] : NULL;
}

const NodeType *nf_find_node_type(const char *name) {
    for (uint32_t list = 0; nf_node_list(list); list++) {
        for (const NodeType *type = nf_node_list(list); type->name; type++) {
            if (type->name[0] == name[0] && strcmp(type->name, name) == 0) return type;
        }
    }
    return NULL;
}

uint32_t nfk_node_type_find(const char *name, nfk_node_type *type, uint32_t size) {
    const NodeType *found = name && type && size == sizeof *type ? nf_find_node_type(name) : NULL;
    if (!found) return 0;
    *type = (nfk_node_type){.name = found->name, .max_children = found->max_children};
    char *end = type->parameters;
    for (const Parameter *each = found->parameters; each < found->parameters + NFK_MAX_PARAMETERS; each++) {
        if (!each->name) continue;
        type->needs_parameter |= each->default_value == REQUIRED;
        size_t length = strlen(each->name);
        NF_ASSERT(end + length + 1 < type->parameters + sizeof type->parameters);
        memcpy(end, each->name, length);
        end[length] = '\n';
        end += length + 1;
    }
    return 1;
}

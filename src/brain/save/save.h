// The section BRAN, which holds definitions as their lines and never their compiled form. States and variables are
// named by their symbols, and a node by the number of its line, counted from 0. A node of a subtree has the line of
// the outermost use, and an "offset": how many nodes of that use come before it, depth first. So a later release may
// compile the lines in any way that it likes, as long as it accepts every definition that an earlier one accepted.
#pragma once

#include "brain/nodes/node.h"

// Passes a node of `brain` as its line. `node` is an index into the library's nodes. Returns whether all is still well.
static inline bool serialise_node(Archive *archive, const BrainLibrary *library, const Brain *brain, uint32_t *node) {
    uint32_t line = is_reading(archive) ? NONE : library->nodes.items[*node].line;
    nf_named_u32(archive, "line", &line, NFK_MAX_BRAIN_LINES - 1);
    uint32_t offset = is_reading(archive) ? 0 : library->nodes.items[*node].offset;
    if (is_reading(archive) || offset > 0) nf_named_u32(archive, "offset", &offset, NFK_MAX_BRAIN_LINES - 1);
    if (is_reading(archive)) *node = nf_find_node(library, brain, line, offset);
    return nf_archive_require(archive, *node != NONE);
}

// An agent's record. Reading needs the definitions and the zones.
void nf_instance_serialise(Archive *archive, const BrainStep *step, BrainInstance *instance);

// Parts of that record. Reading needs the agent's state, and zeroed cells.
void nf_running_nodes_serialise(Archive *archive, const Brains *brains, const BrainInstance *instance);
void nf_cooldowns_serialise(Archive *archive, const Brains *brains, const BrainInstance *instance);

// The spots, and then the claims. Reading needs the agents' records.
void nf_place_claims_serialise(Archive *archive, const BrainStep *step);

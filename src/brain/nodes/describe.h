// Puts running nodes, failures and transitions into text, for a game that asks an agent why.
#pragma once

#include "brain/brains.h"

// These write the `running` and the `failed` of an nfk_thought.
void nf_describe_running(const Brains *brains, const BrainInstance *instance, const Symbols *symbols, char *text,
                         size_t size);
void nf_describe_failure(const Brains *brains, const BrainInstance *instance, const Symbols *symbols, char *text,
                         size_t size);

// Writes one node, or the whole of a condition.
void nf_describe_node(const Brains *brains, const BrainInstance *instance, const Symbols *symbols, const Node *node,
                      char *text, size_t size);

// Fills in all of a transition but its time.
void nf_describe_transition(const Brains *brains, const BrainInstance *instance, TransitionRecord record,
                            const Symbols *symbols, nfk_transition *transition);

// Flattens the trees of a scene's brain into the core's outline. The core checks what the nodes mean.
#pragma once

#include "document/field.h"
#include "navfolk/brain.h"

// It starts zeroed, and its owner frees the items of both lists.
typedef struct Outline {
    List lines;       // nfk_brain_line
    List scene_lines; // uint32_t: where each came from, for faults
    Field brain;
    Field parameters; // of the subtree that is being read, if one is
} Outline;

nfk_status nf_outline_add(Outline *outline, Field origin, nfk_brain_line line);

// A null name is the node's first parameter.
nfk_status nf_outline_add_parameter(Outline *outline, const char *name, Field value);

// A node and all below it. An absent field adds nothing.
nfk_status nf_outline_add_tree(Outline *outline, Field root);

// Any number that a brain may hold, or a speed with its unit.
nfk_status nf_brain_read_number(Field field, double *number);

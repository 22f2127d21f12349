// The selected agent's brain as it is in this frame. It is read afresh from the world, so it follows the timeline.
#pragma once

#include "app/facts.h"

typedef struct {
    LIST(nfk_brain_part) parts; // empty if the agent has no brain
    LIST(Name) variables;       // each as its name and its value
    nfk_symbol brain;
} BrainView;

BrainView brain_view_of(const Stage *stage, nfk_agent agent);
void brain_view_free(BrainView *view);

// The index after the last descendant of a node.
uint32_t brain_view_end_of(const BrainView *view, uint32_t node);

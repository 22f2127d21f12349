// Lanes: how an agent uses the width of its way. About once a second it compares a fan of headings with the straight
// one, and takes the quickest. That is the idea of continuum crowds (Treuille, Cooper and Popović, 2006), applied to
// what one agent sees, as in Moussaïd, Helbing and Theraulaz (2011), so that it needs no grid and no shared goal.
//
// A heading costs its length, plus a delay for each body on it. Nothing depends on the width of a passage:
//   - A body that is slow or comes the other way costs more than one that goes along, so streams form.
//   - In a street, passing an oncoming body on the wrong side costs something even from afar, so streams keep right.
//   - Cutting in on a neighbour costs something, so a stream keeps its width.
// An agent that sees nobody keeps to its route.
#pragma once

#include "crowd/flow/outlook.h"

typedef struct {
    Heading lane;          // zero for the straight way
    double straight_delay; // metres
} LaneChoice;

LaneChoice nf_choose_lane(const CrowdStep *step, const Walker *walker, const Outlook *outlook);

// Keeping right. A queue that fills a street from wall to wall leaves no room for those who come the other way, and a
// deep one cannot make any. So word of a contested jam is passed back through the queue, ahead of its tail. An agent
// that has heard it leaves the far side of the street free.
//
// Doors are left alone: there the waiting crowd would have to cross those who come out, and it is quicker for one side
// to stream through at a time, which momentum brings about (follow/steer.c).
#pragma once

#include "crowd/flow/outlook.h"

typedef struct {
    bool exists;        // there are walls on both sides, here and a little ahead
    double least_aside; // the sine of the least angle towards its own side, at which the agent keeps off the other
} Street;

Street nf_measure_street(const CrowdStep *step, const Walker *walker, const Outlook *outlook);

// Turns a heading, which is a unit vector, as far as the street needs.
Vec2 nf_keep_side(Street street, Vec2 forward, Vec2 heading);

// Keeping right. A queue that fills a street from wall to wall leaves no room for those who come the other way, and a
// deep one cannot make any. So word of a contested jam is passed back through the queue, ahead of its tail. An agent
// that has heard it leaves the far side of the street free. An agent on its own side has right of way over the crowd
// at the far end, or two full lanes could each be stopped by the other's queue. It also has right of way over
// those who are astray in its lane, or they would drive it back the whole length of the street.
//
// Doors are left alone: there the waiting crowd would have to cross those who come out, and it is quicker for one side
// to stream through at a time, which momentum brings about (follow/steer.c).
#pragma once

#include "crowd/flow/outlook.h"

typedef struct {
    bool exists;        // there are walls on both sides, here and a little ahead
    bool is_in_place;   // the agent is between them, and on its own side to within a radius
    bool is_astray;     // it is between them, and well over on the other side
    double least_aside; // the sine of the least angle towards its own side, at which the agent keeps off the other
} Street;

Street nf_measure_street(const CrowdStep *step, const Walker *walker, const Outlook *outlook);

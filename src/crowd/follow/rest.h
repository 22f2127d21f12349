// Where an agent without an order belongs, and how it gets back there.
//
// An agent that has reached its goal belongs on it, and an idler belongs where it stood. Either steps aside when it is
// pushed, and walks back when things are calm. An agent that shares its goal with others has no place of its own, since
// going back to one would keep them all moving. It closes in on the goal whenever there is room in front of it.
#pragma once

#include "crowd/crowd.h"

#define SWEPT_RADII 4 // from its place, beyond which an agent stops giving way to a crowd that carries it off

// The transitions. A walk ends with an arrival, which is `short_of_end` if others were in the way.
void nf_rest_note_shove(Walker *walker, const Body *body);
void nf_rest_forget_place(Walker *walker); // it was put down on another agent, so that was no place to go back to
RestPlace nf_rest_after_walk(const Walker *walker, bool short_of_end);

// For the review: whether an agent that belongs there stands on this place; and whether the agent should walk again.
bool nf_rest_is_taken(const CrowdStep *step, uint32_t slot, Point3 place);
void nf_rest_review(const CrowdStep *step, uint32_t slot);

static inline Vec3 rest_position(const Walker *walker) {
    return metres_of3(point3_at(walker->rest.place));
}

// Whether the last shove was so long ago that the agent may go back to its place.
bool nf_rest_has_calmed(const CrowdStep *step, const Walker *walker);

// Whether the agent is off its place or short of its goal, and would go there if it could.
bool nf_rest_awaits_room(const Walker *walker);

// Rounding a corner on a broad front. Every route of a crowd touches the same corner, so those on the outside would cut
// across the rest, who would wait by the wall until all had gone. So an agent aims as far wide of the corner as those
// on its inside need, to pass it at a walk.
#pragma once

#include "crowd/flow/outlook.h"

// The sine of the least angle by which an agent must head away from the turn at its next point; 0 if it need not.
double nf_front_aside(const CrowdStep *step, const Walker *walker, const Outlook *outlook);

// What the tests of links share.
#pragma once

#include "support.h"

// A room of 40 by 20 m that a wall from x = 19 to 21 cuts in two, baked for the default agent.
nfk_world *make_split_room(void);

nfk_link_def link_between(uint32_t kind, nfk_vec3 from, nfk_vec3 to);
nfk_link add_link(nfk_world *world, nfk_link_def def);

// Over the wall of the split room, at this z.
nfk_link add_link_across(nfk_world *world, uint32_t kind, double z);

nfk_crossing crossing_of(nfk_world *world, nfk_agent agent);

// Level of detail. Agents that no player is near can look, think and move less often. They still arrive, keep apart
// and replay. By default every agent has full detail.
#ifndef NAVFOLK_DETAIL_H
#define NAVFOLK_DETAIL_H

#include "navfolk/agent.h"

#define NFK_MAX_INTERESTS 256

// A circle on the ground, at any height, within which agents have full detail.
typedef struct nfk_interest {
    nfk_vec3 position;
    double radius;
    nfk_agent agent; // unless null, the circle is round this agent instead of `position`, for as long as it exists
} nfk_interest;

// Replaces the points of interest. While there are any, agents outside all of them have low detail. A change reaches
// every agent within 8 steps.
NFK_API nfk_status nfk_world_set_interests(nfk_world *world, const nfk_interest *interests, uint32_t count,
                                           uint32_t stride);

// Copies up to `capacity` of them. Returns how many there are.
NFK_API uint32_t nfk_interest_list(const nfk_world *world, nfk_interest *interests, uint32_t capacity, uint32_t stride);

// What a game can ask for one agent: values of nfk_detail.asked.
enum {
    NFK_DETAIL_AUTO = 0, // as the points of interest say
    NFK_DETAIL_FULL = 1,
    NFK_DETAIL_LOW = 2
};

NFK_API nfk_status nfk_agent_set_detail(nfk_world *world, nfk_agent agent, uint32_t detail);

typedef struct nfk_detail {
    uint32_t asked;  // as given to nfk_agent_set_detail
    uint32_t is_low; // at present
} nfk_detail;

NFK_API nfk_status nfk_agent_get_detail(nfk_world *world, nfk_agent agent, nfk_detail *detail, uint32_t size);

#endif

// Sleep. An agent that has nothing to do and is left in peace falls asleep, and no phase of the crowd visits it. It
// keeps its place in the spatial index and its avoidance input, so others still walk round it.
//
// Whatever changes an agent's body, settings or order must wake it. So does a neighbour that presses on it. An edit may
// ask a napper to plan again without waking it, since it does that before its next stride.
#pragma once

#include <string.h>

#include "crowd/crowd.h"

// The bits of an agent's wakefulness. With none, it is fast asleep.
enum {
    AWAKE = 1,
    WATCHFUL = 2, // it sleeps, but is still reviewed, since it waits for room at its place
    SETTLING = 4, // it sleeps, but its place in the index and its input are yet to be written. This is not saved
    NAPPING = 16  // it sleeps on its way, until the phase that the higher bits give: see detail.h
};

#define NAP_PHASE_SHIFT 5

static inline void wake(Crowd *crowd, uint32_t slot) {
    crowd->wakefulness.items[slot] = AWAKE;
}

static inline bool is_awake(const Crowd *crowd, uint32_t slot) {
    return crowd->wakefulness.items[slot] & AWAKE;
}

// The first slot from this one on that has any of these bits, or `end` if there is none before that.
static inline uint32_t next_with(const Crowd *crowd, uint32_t slot, uint32_t end, uint8_t bits) {
    const uint8_t *each = crowd->wakefulness.items;
    if (slot < end && each[slot] & bits) return slot;
    for (uint64_t eight; slot + sizeof eight <= end; slot += sizeof eight) {
        memcpy(&eight, &each[slot], sizeof eight);
        if (eight & bits * UINT64_C(0x0101010101010101)) break;
    }
    while (slot < end && !(each[slot] & bits)) slot++;
    return slot;
}

// Goes through slots in rising order. A slot may be awake for a step after its agent has been destroyed.
#define FOR_EACH_WITH(slot, crowd, bits) \
    for (uint32_t slot = next_with(crowd, 0, (crowd)->wakefulness.count, bits); (slot) < (crowd)->wakefulness.count; \
         (slot) = next_with(crowd, (slot) + 1, (crowd)->wakefulness.count, bits))

// Whether no phase has work to do for an agent, for as long as it stands still.
static inline bool is_unoccupied(const Crowd *crowd, uint32_t slot) {
    const Walker *walker = &crowd->walkers.items[slot];
    return !is_searched_for(crowd, slot) && walker->route.ahead == NONE && walker->planning.need == NEED_NOTHING &&
           !walker->event && walker->duty.kind == DUTY_NONE && walker->link_state == LINK_STATE_NONE &&
           !walker->order.leader.id && walker->mover != NFK_MOVER_PLAYER;
}

// Fills in `step->awake`, from the arena.
void nf_crowd_list_awake(CrowdStep *step);

// The input that others see while an agent sleeps. It depends on the state alone, so it can be written again at any
// time.
void nf_crowd_describe_sleeper(const CrowdStep *step, uint32_t slot, AvoidanceInput *input);

// For an agent that has neither moved nor turned in this step. It changes only that agent.
void nf_crowd_consider_sleep(const CrowdStep *step, uint32_t slot);

// Wakes those on whom the agents that have just moved press.
void nf_crowd_wake_pressed(CrowdStep *step);

// Has the next step write the index and the inputs afresh, after a load or a restore.
void nf_crowd_unsettle(Crowd *crowd, SpatialIndex *spatial);

#include "traffic/pedestrian/walker.h"

#include "base/api.h"
#include "crowd/crowd.h"
#include "navfolk/agent.h"

uint8_t nf_mover_of(const Crowd *crowd, uint32_t slot) {
    return (uint8_t)crowd->walkers.items[slot].mover;
}

nfk_status nf_set_mover(nfk_world *world, nfk_agent agent, uint32_t mover) {
    nfk_agent_def def;
    TRY(nfk_agent_get_def(world, agent, &def, sizeof def));
    def.mover = mover;
    return nfk_agent_set_def(world, agent, &def);
}

// The order is a quiet one, which tells it from any that the game gives later.
void nf_errand_begin(Crowd *crowd, uint32_t slot, Vec3 goal) {
    if (nf_mover_of(crowd, slot) != NFK_MOVER_PLAYER)
        nf_crowd_send(crowd, slot, (Command){.goal = goal, .is_quiet = true});
}

Errand nf_errand_of(const Crowd *crowd, uint32_t slot) {
    const Walker *walker = &crowd->walkers.items[slot];
    if (walker->activity == NFK_ACTIVITY_IDLE || walker->activity == NFK_ACTIVITY_ARRIVED ||
        walker->activity == NFK_ACTIVITY_NO_PATH)
        return ERRAND_ENDED;
    return walker->order.is_quiet ? ERRAND_UNDER_WAY : ERRAND_OVERRULED;
}

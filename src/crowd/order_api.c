// The API for giving agents orders.
#include "crowd/crowd.h"
#include "crowd/groups/groups.h"
#include "crowd/sleep.h"
#include "entity/api.h"

// This may take a pedestrian off the pavement, so it comes after every other check.
static nfk_status make_orderable(nfk_world *world, uint32_t slot) {
    if (nf_crowd_of(world)->walkers.items[slot].mover == NFK_MOVER_PLAYER) TRY(nf_leave_pavement(world, slot));
    if (nf_crowd_of(world)->walkers.items[slot].mover != NFK_MOVER_PLAYER) return nf_check_alive(world, slot);
    return FAIL(nf_error_of(world), NFK_INVALID, "a player takes no orders");
}

nfk_status nfk_agent_go_to(nfk_world *world, nfk_agent agent, nfk_vec3 goal) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    TRY(nf_take_point(nf_api(world), "the goal", goal, &goal));
    TRY(make_orderable(world, slot));
    nf_groups_detach(world, slot);
    nf_crowd_send(nf_crowd_of(world), slot, (Command){.goal = goal});
    return NFK_OK;
}

nfk_status nfk_agent_follow(nfk_world *world, nfk_agent agent, nfk_agent leader) {
    uint32_t slot;
    uint32_t leader_slot;
    TRY(nf_take_agent(world, agent, &slot));
    TRY(nf_take_agent(world, leader, &leader_slot));
    if (slot == leader_slot) return FAIL(nf_error_of(world), NFK_INVALID, "an agent cannot follow itself");
    TRY(make_orderable(world, slot));
    Vec3 place = nf_entities_of(world)->bodies.items[leader_slot].pose.position;
    nf_groups_detach(world, slot);
    nf_crowd_send(nf_crowd_of(world), slot, (Command){.goal = place, .leader = leader});
    return NFK_OK;
}

nfk_status nfk_agent_stop(nfk_world *world, nfk_agent agent) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    nf_groups_detach(world, slot);
    nf_crowd_stop(nf_crowd_of(world), slot);
    return NFK_OK;
}

nfk_status nfk_agent_hold(nfk_world *world, nfk_agent agent, uint32_t held) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    nf_crowd_of(world)->walkers.items[slot].held = held != 0;
    wake(nf_crowd_of(world), slot);
    return NFK_OK;
}

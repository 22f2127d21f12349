#include "stage/stage.h"

static void finish(Stage *stage, nfk_agent *sent) {
    if (sent->id) nfk_agent_pause_brain(stage->world, *sent, 0);
    sent->id = 0;
}

static void pause_brain(Stage *stage, nfk_agent agent) {
    nfk_thought thought = {0};
    nfk_agent_get_thought(stage->world, agent, &thought, sizeof thought);
    if (!thought.brain || thought.paused) return;
    nfk_agent *sent = &stage->errands.agents[stage->errands.next++ % MOST_ERRANDS];
    finish(stage, sent);
    *sent = agent;
    nfk_agent_pause_brain(stage->world, agent, 1);
}

bool errand_send(Stage *stage, nfk_agent agent, vec3s goal) {
    nfk_vec3 point = stage_world_point(stage, goal);
    if (nfk_agent_go_to(stage->world, agent, point) != NFK_OK) {
        stage_say(stage, "It cannot be sent: %s", nfk_world_error(stage->world));
        return false;
    }
    pause_brain(stage, agent);
    return nfk_agent_go_to(stage->world, agent, point) == NFK_OK; // pausing may have stopped it
}

void errands_follow(Stage *stage) {
    for (nfk_agent *sent = stage->errands.agents; sent < stage->errands.agents + MOST_ERRANDS; sent++) {
        if (!sent->id) continue;
        nfk_steering steering = {0};
        nfk_agent_get_steering(stage->world, sent, 1, &steering, sizeof steering);
        uint32_t activity = steering.activity;
        if (activity == NFK_ACTIVITY_IDLE || activity == NFK_ACTIVITY_ARRIVED || activity == NFK_ACTIVITY_NO_PATH) {
            finish(stage, sent);
        }
    }
}

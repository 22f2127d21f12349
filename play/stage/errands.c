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

static bool is_accepted(Stage *stage, nfk_status status) {
    if (status == NFK_OK) return true;
    stage_say(stage, "It cannot go: %s", status == NFK_INVALID ? "it takes no such orders" : refusal_in_words(status));
    return false;
}

bool errand_send(Stage *stage, nfk_agent agent, vec3s goal) {
    nfk_vec3 point = stage_world_point(stage, goal);
    if (!is_accepted(stage, nfk_agent_go_to(stage->world, agent, point))) return false;
    pause_brain(stage, agent);
    stage->errands.last_agent = agent;
    return nfk_agent_go_to(stage->world, agent, point) == NFK_OK; // pausing may have stopped it
}

void errand_send_vehicle(Stage *stage, nfk_vehicle vehicle, vec3s goal) {
    if (is_accepted(stage, nfk_vehicle_go_to(stage->world, vehicle, stage_world_point(stage, goal))))
        stage->errands.last_vehicle = vehicle;
}

static uint32_t activity_of(const Stage *stage, nfk_agent agent) {
    nfk_steering steering = {0};
    nfk_agent_get_steering(stage->world, &agent, 1, &steering, sizeof steering);
    return steering.activity;
}

static bool has_ended(uint32_t activity) {
    return activity == NFK_ACTIVITY_IDLE || activity == NFK_ACTIVITY_ARRIVED || activity == NFK_ACTIVITY_NO_PATH;
}

static bool last_vehicle_has_no_path(const Stage *stage) {
    nfk_events events = nfk_world_events(stage->world);
    for (uint32_t i = 0; i < events.count && stage->errands.last_vehicle.id; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        if (event->type == NFK_EVENT_NO_PATH && event->vehicle.id == stage->errands.last_vehicle.id) return true;
    }
    return false;
}

void errands_follow(Stage *stage) {
    Errands *errands = &stage->errands;
    uint32_t activity = errands->last_agent.id ? activity_of(stage, errands->last_agent) : NFK_ACTIVITY_IDLE;
    if (activity == NFK_ACTIVITY_NO_PATH || last_vehicle_has_no_path(stage))
        stage_say(stage, "It cannot go: %s", refusal_in_words(NFK_UNREACHABLE));
    if (has_ended(activity)) errands->last_agent.id = 0;
    for (nfk_agent *sent = errands->agents; sent < errands->agents + MOST_ERRANDS; sent++) {
        if (sent->id && has_ended(activity_of(stage, *sent))) finish(stage, sent);
    }
}

#include "games/kit/agents.h"

#include <string.h>

static Group gather(const Stage *stage, nfk_agent agent, bool only_enemies) {
    Group group = {0};
    uint32_t listed = nfk_agent_list(stage->world, group.agents, GROUP_MOST), team = vitals_of(stage, agent).team;
    for (uint32_t i = 0; i < listed && i < GROUP_MOST; i++) {
        nfk_vitals vitals = vitals_of(stage, group.agents[i]);
        bool is_wanted = !only_enemies || (vitals.team && vitals.team != team);
        if (is_wanted && vitals.alive && group.agents[i].id != agent.id) group.agents[group.count++] = group.agents[i];
    }
    return group;
}

Group others_of(const Stage *stage, nfk_agent agent) {
    return gather(stage, agent, false);
}

Group enemies_of(const Stage *stage, nfk_agent agent) {
    return gather(stage, agent, true);
}

nfk_agent_def def_of(const Stage *stage, nfk_agent agent) {
    nfk_agent_def def = {0};
    nfk_agent_get_def(stage->world, agent, &def, sizeof def);
    return def;
}

nfk_vitals vitals_of(const Stage *stage, nfk_agent agent) {
    nfk_vitals vitals = {0};
    nfk_agent_get_vitals(stage->world, &agent, 1, &vitals, sizeof vitals);
    return vitals;
}

nfk_pose pose_of(const Stage *stage, nfk_agent agent) {
    nfk_pose pose = {0};
    nfk_agent_get_poses(stage->world, &agent, 1, &pose, sizeof pose);
    return pose;
}

nfk_sighting sighting_of(const Stage *stage, nfk_agent observer, nfk_agent target) {
    nfk_sighting sighting = {0};
    nfk_agent_get_sighting(stage->world, observer, target, &sighting, sizeof sighting);
    return sighting;
}

vec3s feet_of(const Stage *stage, nfk_agent agent) {
    return stage_point(stage, pose_of(stage, agent).position);
}

float distance_between(const Stage *stage, nfk_agent a, nfk_agent b) {
    return glms_vec3_distance(feet_of(stage, a), feet_of(stage, b));
}

bool is_named(const Stage *stage, nfk_agent agent, const char *name) {
    return strcmp(nfk_agent_name(stage->world, agent), name) == 0;
}

bool is_in_state(const Stage *stage, nfk_agent agent, const char *state) {
    nfk_thought thought = {0};
    nfk_agent_get_thought(stage->world, agent, &thought, sizeof thought);
    return strcmp(nfk_symbol_text(stage->world, thought.state), state) == 0;
}

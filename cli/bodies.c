#include "bodies.h"

#include <math.h>
#include <stdlib.h>

#include "fail.h"
#include "traffic.h"

const char *state_name(const nfk_world *world, const nfk_thought *thought, const nfk_steering *steering) {
    return thought->brain ? nfk_symbol_text(world, thought->state) : nfk_activity_name(steering->activity);
}

static Body read_agent(const Stage *stage, nfk_agent agent) {
    nfk_agent_def def;
    nfk_pose pose;
    nfk_steering steering;
    nfk_thought thought;
    stage_require(stage, nfk_agent_get_def(stage->world, agent, &def, sizeof def));
    stage_require(stage, nfk_agent_get_poses(stage->world, &agent, 1, &pose, sizeof pose));
    stage_require(stage, nfk_agent_get_steering(stage->world, &agent, 1, &steering, sizeof steering));
    stage_require(stage, nfk_agent_get_thought(stage->world, agent, &thought, sizeof thought));

    double units = stage->def.units_per_metre;
    nfk_vec3 facing = nfk_world_to_metres(stage->world, pose.facing);
    nfk_vec3 velocity = nfk_world_to_metres(stage->world, pose.velocity);
    return (Body){
        .id = agent.id,
        .name = nfk_agent_name(stage->world, agent),
        .type = "agent",
        .state = state_name(stage->world, &thought, &steering),
        .team = def.team,
        .in_trouble = steering.activity == NFK_ACTIVITY_STUCK || steering.activity == NFK_ACTIVITY_NO_PATH,
        .position = nfk_world_to_metres(stage->world, pose.position),
        .facing_x = facing.x * units, // a direction has no unit, so the scaling is undone
        .facing_z = facing.z * units,
        .speed = sqrt(velocity.x * velocity.x + velocity.z * velocity.z),
        .length = 2 * def.radius / units,
        .width = 2 * def.radius / units,
    };
}

static void add_body(Bodies *bodies, Body body) {
    bodies->items = make_room(bodies->items, bodies->count, &bodies->capacity, sizeof body);
    bodies->items[bodies->count++] = body;
}

static void add_agents(Bodies *bodies, const Stage *stage) {
    uint32_t count = nfk_agent_list(stage->world, NULL, 0);
    nfk_agent *agents = allocate(count, sizeof *agents);
    nfk_agent_list(stage->world, agents, count);
    for (uint32_t i = 0; i < count; i++) {
        nfk_vitals vitals;
        stage_require(stage, nfk_agent_get_vitals(stage->world, &agents[i], 1, &vitals, sizeof vitals));
        if (vitals.alive) add_body(bodies, read_agent(stage, agents[i]));
    }
    free(agents);
}

void bodies_read(Bodies *bodies, const Stage *stage) {
    bodies->count = 0;
    add_agents(bodies, stage);
    traffic_add_bodies(bodies, stage);
}

void bodies_free(Bodies *bodies) {
    free(bodies->items);
    *bodies = (Bodies){0};
}

const char *name_or_label(const char *name, uint32_t id, char label[LABEL_SIZE]) {
    if (*name) return name;
    snprintf(label, LABEL_SIZE, "#%u", id);
    return label;
}

#include <stdio.h>
#include <string.h>

#include "stage/stage.h"

#define ERRAND_BRAIN "errand"

// Copies the variables of a brain out of an agent, or back into it.
static void carry_variables(nfk_world *world, nfk_agent agent, const char *brain, nfk_value *values, bool restores) {
    nfk_brain_line *lines = allocate_zeroed(NFK_MAX_BRAIN_LINES, sizeof *lines);
    uint32_t count = nfk_brain_get(world, brain, lines, NFK_MAX_BRAIN_LINES, sizeof *lines), kept = 0;
    for (uint32_t i = 0; i < count && kept < MOST_KEPT_VARIABLES; i++) {
        if (lines[i].type != NFK_LINE_VARIABLE) continue;
        if (restores) {
            nfk_agent_set_variable(world, agent, lines[i].name, &values[kept++]);
        } else {
            nfk_agent_get_variable(world, agent, lines[i].name, &values[kept++]);
        }
    }
    free(lines);
}

// Changing one brain for another keeps the agent's route, which taking its brain away would not.
static bool set_brain(nfk_world *world, nfk_agent agent, const char *brain) {
    nfk_agent_def def;
    if (nfk_agent_get_def(world, agent, &def, sizeof def) != NFK_OK) return false;
    def.brain = brain;
    return nfk_agent_set_def(world, agent, &def) == NFK_OK;
}

static void finish(Stage *stage, Errand *errand) {
    if (errand->agent.id && set_brain(stage->world, errand->agent, errand->brain)) {
        carry_variables(stage->world, errand->agent, errand->brain, errand->variables, true);
    }
    errand->agent.id = 0;
}

static void set_brain_aside(Stage *stage, nfk_agent agent, const char *brain) {
    static const nfk_brain_line obedient[] = {NFK_BRAIN_START("sent"), NFK_BRAIN_STATE("sent")};
    Errand begun = {.agent = agent};
    snprintf(begun.brain, sizeof begun.brain, "%s", brain);
    Errand *errand = &stage->errands.items[stage->errands.next++ % MOST_ERRANDS];
    finish(stage, errand);
    carry_variables(stage->world, agent, begun.brain, begun.variables, false);
    if (!nfk_brain_get(stage->world, ERRAND_BRAIN, NULL, 0, sizeof *obedient)) {
        nfk_brain_set(stage->world, ERRAND_BRAIN, obedient, COUNT_OF(obedient), sizeof *obedient, NULL);
    }
    if (set_brain(stage->world, agent, ERRAND_BRAIN)) *errand = begun;
}

bool errand_send(Stage *stage, nfk_agent agent, vec3s goal) {
    nfk_agent_def def;
    nfk_vec3 point = stage_world_point(stage, goal);
    if (nfk_agent_go_to(stage->world, agent, point) != NFK_OK ||
        nfk_agent_get_def(stage->world, agent, &def, sizeof def) != NFK_OK) {
        stage_say(stage, "It cannot be sent: %s", nfk_world_error(stage->world));
        return false;
    }
    if (def.brain && def.brain[0] && strcmp(def.brain, ERRAND_BRAIN) != 0) set_brain_aside(stage, agent, def.brain);
    return nfk_agent_go_to(stage->world, agent, point) == NFK_OK; // a change of brain may have stopped it
}

void errands_follow(Stage *stage) {
    for (Errand *errand = stage->errands.items; errand < stage->errands.items + MOST_ERRANDS; errand++) {
        if (!errand->agent.id) continue;
        nfk_steering steering = {0};
        nfk_agent_get_steering(stage->world, &errand->agent, 1, &steering, sizeof steering);
        uint32_t activity = steering.activity;
        if (activity == NFK_ACTIVITY_IDLE || activity == NFK_ACTIVITY_ARRIVED || activity == NFK_ACTIVITY_NO_PATH) {
            finish(stage, errand);
        }
    }
}
